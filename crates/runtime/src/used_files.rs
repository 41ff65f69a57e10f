//! Finds the files that a brain's files name.

use std::path::Path;

use cunning_core::{Problem, Source};
use cunning_engine::{Engine, FileUse, Purpose, resolve_path};

use crate::engine_for;

/// Of one brain, with all that it names.
pub(crate) const MOST_FILES: usize = 256;

/// Gives the file of a name.
pub type Open<'a> = dyn FnMut(&str) -> Result<Source, Problem> + 'a;

struct Walk<'a, 'o> {
    open: &'a mut Open<'o>,
    found: Vec<Source>,
    /// The files that led to the one in hand.
    chain: Vec<String>,
}

impl Walk<'_, '_> {
    fn visit(&mut self, engine: &Engine, outermost: &Source, source: &Source) -> Result<(), Problem> {
        self.chain.push(source.name().to_owned());
        for FileUse { path, span, purpose, .. } in (engine.uses)(source) {
            let error = |message: String| source.error(span.clone(), message);
            let name = resolve_path(outermost, source, &path)
                .ok_or_else(|| error(format!("`{path}` is outside the folder of `{}`", outermost.name())))?;
            if let Some(first) = self.chain.iter().position(|earlier| *earlier == name) {
                let circle = [&self.chain[first..], &[name]].concat().join("` uses `");
                return Err(error(format!("these files make a circle: `{circle}`")));
            }
            if self.found.iter().any(|known| known.name() == name) {
                continue;
            }
            if self.found.len() >= MOST_FILES {
                return Err(error(format!("this brain has more files than the limit of {MOST_FILES}")));
            }
            let placed = |problem: Problem| match problem.excerpt {
                Some(_) => problem,
                None => source.at(span.clone(), problem),
            };
            let is_included = purpose == Purpose::Include;
            let its_engine = if is_included { engine } else { engine_for(&name).map_err(placed)? };
            let other = (self.open)(&name).map_err(placed)?.renamed(&name);
            self.found.push(other.clone());
            self.visit(its_engine, if is_included { outermost } else { &other }, &other)?;
        }
        self.chain.pop();
        Ok(())
    }
}

/// A brain's own files, and after them all that they name, for [`CompiledBrain::new`](crate::CompiledBrain::new). `open` gives a file by its
/// name, which is its path from the file that names it added to that one's folder.
pub fn with_used_files(
    own: &[Source],
    mut open: impl FnMut(&str) -> Result<Source, Problem>,
) -> Result<Vec<Source>, Problem> {
    match own.first() {
        Some(first) => gather(engine_for(first.name())?, own, &mut open),
        None => Ok(Vec::new()),
    }
}

pub(crate) fn gather(engine: &Engine, own: &[Source], open: &mut Open<'_>) -> Result<Vec<Source>, Problem> {
    let mut walk = Walk { open, found: own.to_vec(), chain: Vec::new() };
    own.iter().try_for_each(|source| walk.visit(engine, &own[0], source)).map(|()| walk.found)
}

/// The same from the disk, for sources that are named by their paths. A link that leads out of the folder is refused.
pub fn with_used_files_on_disk(own: &[Source]) -> Result<Vec<Source>, Problem> {
    with_used_files(own, |name| open_on_disk(own, name))
}

/// Reads a file that one of these names, unless a link leads out of their folders.
pub fn open_on_disk(own: &[Source], name: &str) -> Result<Source, Problem> {
    let folder_of = |source: &Source| Path::new(".").join(source.name()).parent()?.canonicalize().ok();
    match Path::new(name).canonicalize() {
        Ok(real) if own.iter().filter_map(folder_of).all(|folder| !real.starts_with(folder)) => {
            Err(Problem::new(format!("`{name}` leads out of the brain's folder")))
        }
        Ok(real) if real.is_file() => Source::read(name),
        _ => Err(missing(name)),
    }
}

pub(crate) fn missing(name: &str) -> Problem {
    Problem::new(format!("there is no file `{name}`"))
}

pub(crate) fn find<'a>(name: &str, among: impl IntoIterator<Item = &'a Source>) -> Result<Source, Problem> {
    among.into_iter().find(|source| source.name() == name).cloned().ok_or_else(|| missing(name))
}

/// The names of the files that a file names.
pub(crate) fn named_by(engine: &Engine, outermost: &Source, source: &Source) -> impl Iterator<Item = String> {
    (engine.uses)(source).into_iter().filter_map(|used| resolve_path(outermost, source, &used.path))
}
