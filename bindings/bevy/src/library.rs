//! The last good version of each file that a plugin's brains run.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use bevy_asset::{AssetId, Assets};
use bevy_ecs::prelude::*;
use cunning_runtime::{CompiledBrain, Input, Problems, Source, engine_for};

use crate::{BrainFile, Brains, Engine, Fault, Studio};

#[derive(Resource)]
pub struct Library<E: Engine> {
    pub brains: Brains<E::Kind>,
    pub files: BTreeMap<AssetId<BrainFile>, Shelved>,
    engine: PhantomData<fn() -> E>,
}

#[derive(Default)]
pub struct Shelved {
    /// The last text that was tried.
    tried: Option<Source>,
    /// With what it is asked at each turn.
    pub compiled: Option<(CompiledBrain, Option<Input>)>,
}

impl<E: Engine> Library<E> {
    pub fn new(brains: Brains<E::Kind>) -> Library<E> {
        Library { brains, files: BTreeMap::new(), engine: PhantomData }
    }
}

fn compile_one<K: crate::Kind>(
    source: &Source,
    brains: &Brains<K>,
) -> Result<(CompiledBrain, Option<Input>), Problems> {
    let engine = brains.engine.map_or_else(|| engine_for(source.name()), Ok)?;
    let brain = CompiledBrain::with_engine(engine, std::slice::from_ref(source), brains.words.words())?;
    let choice = brains.question.clone().and_then(|name| name.or_else(|| brain.choices().into_iter().next()));
    let question = choice.map(|choice| brain.admit(Input::choose(&choice))).transpose();
    Ok((brain, question.map_err(|problem| problem.in_file(source.name()))?))
}

pub fn compile<E: Engine>(
    mut library: ResMut<Library<E>>,
    files: Res<Assets<BrainFile>>,
    mut studio: Option<ResMut<Studio>>,
    mut faults: MessageWriter<Fault>,
) {
    let Library { brains, files: shelves, .. } = &mut *library;
    shelves.retain(|id, shelved| shelved.tried.is_none() || files.contains(*id));
    for (id, shelved) in shelves {
        let Some(BrainFile(source)) = files.get(*id).filter(|file| shelved.tried.as_ref() != Some(&file.0))
        else {
            continue;
        };
        let mut studio = studio.as_mut().and_then(|studio| studio.recorder_mut());
        if shelved.tried.replace(source.clone()).is_none() {
            let kind = || brains.words.words().kind(source.name(), &[source.name()]);
            studio.iter_mut().for_each(|studio| studio.describe_kind(kind()));
        }
        let problems = match compile_one(source, brains) {
            Ok(compiled) => {
                studio.iter_mut().for_each(|studio| studio.offer(&compiled.0));
                shelved.compiled.insert(compiled).0.warnings().to_vec()
            }
            Err(problems) => {
                studio
                    .iter_mut()
                    .for_each(|studio| studio.refuse(source, shelved.compiled.is_some(), &problems));
                problems.0
            }
        };
        faults.write_batch(problems.into_iter().map(|problem| Fault::logged(None, problem)));
    }
}
