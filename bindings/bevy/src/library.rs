//! The last good version of each file that a plugin's brains run.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use bevy_asset::{AssetId, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use cunning_runtime::{CompiledBrain, Input, Problem, Problems, Source, engine_for, with_used_files};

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
    /// The files that it includes or runs, by name. Each has a handle that keeps it loaded, and is as it was last tried.
    used: BTreeMap<String, (Option<Handle<BrainFile>>, Found)>,
    pub compiled: Option<Latest>,
}

/// The last good version of a file, with what it is asked at each turn.
pub type Latest = (CompiledBrain, Option<Input>);

#[derive(PartialEq)]
enum Found {
    Text(Source),
    Loading,
    Missing,
}

fn find(
    name: &str,
    handle: Option<&Handle<BrainFile>>,
    files: &Assets<BrainFile>,
    server: &AssetServer,
) -> Found {
    match files.iter().find(|file| file.1.0.name() == name) {
        Some((_, BrainFile(source))) => Found::Text(source.clone()),
        None if handle.is_some_and(|handle| server.load_state(handle).is_failed()) => Found::Missing,
        None => Found::Loading,
    }
}

impl Shelved {
    /// Its file and all that it names. `None` while one of those is loading.
    fn gather(
        &mut self,
        source: &Source,
        files: &Assets<BrainFile>,
        server: &AssetServer,
    ) -> Option<Result<Vec<Source>, Problem>> {
        let (own, mut before) = (std::slice::from_ref(source), std::mem::take(&mut self.used));
        // A plugin for one engine may be given a file of any name.
        if engine_for(source.name()).is_err() {
            return Some(Ok(own.to_vec()));
        }
        let gathered = with_used_files(own, |name| {
            let handle = before.remove(name).and_then(|used| used.0);
            let found = find(name, handle.as_ref(), files, server);
            let on_disk = found == Found::Loading || server.get_path_id(name.to_owned()).is_some();
            let handle = handle.or_else(|| on_disk.then(|| server.load(name.to_owned())));
            let source = if let Found::Text(source) = &found { Some(source.clone()) } else { None };
            self.used.insert(name.to_owned(), (handle, found));
            source.ok_or_else(|| Problem::new(format!("there is no file `{name}`")))
        });
        self.used.values().all(|used| used.1 != Found::Loading).then_some(gathered)
    }
}

impl<E: Engine> Library<E> {
    pub fn new(brains: Brains<E::Kind>) -> Library<E> {
        Library { brains, files: BTreeMap::new(), engine: PhantomData }
    }
}

fn compile_one<K: crate::Kind>(sources: &[Source], brains: &Brains<K>) -> Result<Latest, Problems> {
    let source = &sources[0];
    let engine = brains.engine.map_or_else(|| engine_for(source.name()), Ok)?;
    let brain = CompiledBrain::with_engine(engine, sources, brains.words.words())?;
    let choice = brains.question.clone().and_then(|name| name.or_else(|| brain.choices().into_iter().next()));
    let question = choice.map(|choice| brain.admit(Input::choose(&choice))).transpose();
    Ok((brain, question.map_err(|problem| problem.in_file(source.name()))?))
}

pub fn compile<E: Engine>(
    mut library: ResMut<Library<E>>,
    files: Res<Assets<BrainFile>>,
    server: Res<AssetServer>,
    mut studio: Option<ResMut<Studio>>,
    mut faults: MessageWriter<Fault>,
) {
    let Library { brains, files: shelves, .. } = &mut *library;
    shelves.retain(|id, shelved| shelved.tried.is_none() || files.contains(*id));
    for (id, shelved) in shelves {
        let is_changed = |source: &Source| {
            let mut used = shelved.used.iter();
            shelved.tried.as_ref() != Some(source)
                || used.any(|(name, it)| find(name, it.0.as_ref(), &files, &server) != it.1)
        };
        let Some(BrainFile(source)) = files.get(*id).filter(|file| is_changed(&file.0)) else {
            continue;
        };
        let mut studio = studio.as_mut().and_then(|studio| studio.recorder_mut());
        if shelved.tried.replace(source.clone()).is_none() {
            let kind = || brains.words.words().kind(source.name(), &[source.name()]);
            studio.iter_mut().for_each(|studio| studio.describe_kind(kind()));
        }
        let Some(sources) = shelved.gather(source, &files, &server) else { continue };
        let problems = match sources.map_err(Problems::from).and_then(|sources| compile_one(&sources, brains))
        {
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
