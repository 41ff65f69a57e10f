//! The last good version of each file that an engine's brains run.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_asset::{AssetId, Assets};
use bevy_ecs::prelude::*;
use cunning_core::Source;

use crate::{BrainFile, Engine, Fault, Studio};

#[derive(Resource)]
pub struct Library<E: Engine> {
    pub engine: Arc<E>,
    pub files: BTreeMap<AssetId<BrainFile>, Shelved<E>>,
    is_described: bool,
}

pub struct Shelved<E: Engine> {
    /// The last text that was tried.
    tried: Option<Source>,
    pub compiled: Option<Arc<E::Compiled>>,
}

impl<E: Engine> Library<E> {
    pub fn new(engine: Arc<E>) -> Library<E> {
        Library { engine, files: BTreeMap::new(), is_described: false }
    }

    pub fn want(&mut self, file: AssetId<BrainFile>) {
        self.files.entry(file).or_insert(Shelved { tried: None, compiled: None });
    }
}

pub fn compile<E: Engine>(
    mut library: ResMut<Library<E>>,
    files: Res<Assets<BrainFile>>,
    mut studio: Option<ResMut<Studio>>,
    mut faults: MessageWriter<Fault>,
) {
    let Library { engine, files: shelves, is_described } = &mut *library;
    if let Some(studio) = studio.as_mut().filter(|_| !*is_described) {
        studio.link.describe(engine.offers());
        *is_described = true;
    }
    shelves.retain(|id, shelved| shelved.tried.is_none() || files.contains(*id));
    for (id, shelved) in shelves {
        let Some(BrainFile(source)) = files.get(*id).filter(|file| shelved.tried.as_ref() != Some(&file.0))
        else {
            continue;
        };
        shelved.tried = Some(source.clone());
        let problems = match engine.compile(source) {
            Ok((compiled, parts, warnings)) => {
                shelved.compiled = Some(Arc::new(compiled));
                studio.iter_mut().for_each(|studio| studio.link.offer(source, parts.clone()));
                warnings
            }
            Err(problems) => {
                if let Some(studio) = &mut studio {
                    // One that has never compiled is offered as it is, so that it can be mended there.
                    if shelved.compiled.is_none() {
                        studio.link.offer(source, Vec::new());
                    }
                    studio.link.refuse(problems.clone());
                }
                problems.0
            }
        };
        faults.write_batch(problems.into_iter().map(|problem| Fault::logged(None, problem)));
    }
}
