//! Finds the files that a brain's files name, and compiles the brains that it runs.

use std::path::Path;
use std::sync::Arc;

use cunning_core::{BrainElement, HostDeclaration, Parameter, Problem, Problems, Role, Source};
use cunning_engine::{Engine, FileUse, Input, Purpose, Strictness, Words, resolve_path, short_name};
use cunning_expr::Text;
use cunning_logic::machine::Form;
use cunning_logic::{Symbol, Term};

use crate::{CompiledBrain, engine_for};

/// Of brains inside one another.
pub const DEEPEST: usize = 8;
/// Of one brain, with all that it names.
const MOST_FILES: usize = 256;

/// Gives the file of a name.
pub type Open<'a> = dyn FnMut(&str) -> Result<Source, Problem> + 'a;

/// A brain that another runs.
pub struct InnerBrain {
    /// By which the outer brain's actions and saves know it.
    pub name: Text,
    pub brain: CompiledBrain,
    /// Whether it lives as long as the outer brain, and is not started afresh for each action.
    pub is_resident: bool,
    /// The elements of the outer brain that use it.
    pub users: Vec<BrainElement>,
}

/// One place where a file names another.
struct Link {
    from: Source,
    to: Source,
    used: FileUse,
}

impl Link {
    fn error(&self, problem: Problem) -> Problem {
        self.from.at(self.used.span.clone(), problem)
    }
}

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

/// A brain's own files, and after them all that they name, for [`CompiledBrain::new`]. `open` gives a file by its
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

/// Compiles one brain and those inside it, from files in which [`gather`] has found no circle.
pub(crate) struct Linker<'a> {
    pub all: &'a [Source],
    /// How many brains it has compiled.
    pub count: usize,
}

impl Linker<'_> {
    pub fn compile(
        &mut self,
        (engine, own): (&'static Engine, &[Source]),
        words: &Arc<Words>,
        host: &Arc<Words>,
        depth: usize,
    ) -> Result<CompiledBrain, Problems> {
        let (mut sources, mut links, mut next) = (own.to_vec(), Vec::new(), 0);
        while let Some(from) = sources.get(next).cloned() {
            next += 1;
            for used in (engine.uses)(&from) {
                let to = find(&resolve_path(&own[0], &from, &used.path).unwrap_or_default(), self.all)?;
                match used.purpose {
                    Purpose::Include if sources.iter().any(|it| it.name() == to.name()) => {}
                    Purpose::Include => sources.push(to),
                    _ => links.push(Link { from: from.clone(), to, used }),
                }
            }
        }
        let (compiled, mut inner) = ((engine.compile)(&sources, words)?, Vec::new());
        let elements = if links.is_empty() { Vec::new() } else { compiled.elements() };
        while let Some(first) = links.first().map(|link| link.to.name().to_owned()) {
            let links: Vec<Link> = links.extract_if(.., |link| link.to.name() == first).collect();
            let (brain, link) = (self.compile_inner(&links, host, depth + 1)?, &links[0]);
            inner.push(InnerBrain {
                name: short_name(&own[0], &link.from, &link.used.path),
                brain,
                is_resident: !matches!(link.used.purpose, Purpose::Run(_)),
                users: links.iter().filter_map(|link| user(link, &elements)).collect(),
            });
        }
        let sources = if depth == 0 { self.all.to_vec() } else { sources };
        Ok(CompiledBrain::from_parts(engine, (sources, own.len()), words, compiled, inner))
    }

    /// All the links lead to one file.
    fn compile_inner(
        &mut self,
        links: &[Link],
        host: &Arc<Words>,
        depth: usize,
    ) -> Result<CompiledBrain, Problems> {
        self.count += 1;
        if depth >= DEEPEST || self.count > MOST_FILES {
            let message =
                format!("the limit is {DEEPEST} brains inside one another, and {MOST_FILES} in all");
            return Err(links[0].error(Problem::new(message)).into());
        }
        let (source, mut words) = (&links[0].to, Words::clone(host));
        for link in links {
            match &link.used.purpose {
                Purpose::Achieve(goal, count) => {
                    let arguments = vec![Parameter::new("_", "out"); *count];
                    words = words.with(HostDeclaration::new(Role::Goal, goal, arguments, ""))?;
                }
                // Its options are checked against the outer brain, and the host need not know them.
                Purpose::Choose(..) => words.strictness = Strictness::Lenient,
                _ => {}
            }
        }
        let own = (engine_for(source.name())?, std::slice::from_ref(source));
        let brain = self.compile(own, &Arc::new(words), host, depth)?;
        links.iter().try_for_each(|link| check_purpose(&brain, link).map_err(|it| link.error(it)))?;
        Ok(brain)
    }
}

fn user(link: &Link, elements: &[BrainElement]) -> Option<BrainElement> {
    let place = link.from.place(link.used.span.start);
    let is_named = |it: &BrainElement| link.used.owner.is_empty() || it.name == link.used.owner;
    let above = elements
        .iter()
        .filter(|it| it.source.file == place.file && it.source.line <= place.line && is_named(it));
    above.max_by_key(|element| element.source.line).cloned()
}

/// A goal with these arguments.
pub(crate) fn goal(name: &str, arguments: impl IntoIterator<Item = Term>) -> Term {
    Term::compound(Symbol::new(name), Form::Plain, arguments.into_iter().collect(), Term::Nil)
}

fn check_purpose(brain: &CompiledBrain, link: &Link) -> Result<(), Problem> {
    let (path, holds) = (&link.used.path, brain.engine().holds);
    match &link.used.purpose {
        Purpose::Run(_) if !brain.compiled().is_an_action() => {
            Err(Problem::new(format!("`{path}` holds {holds}, and only a tree can be run here")))
        }
        Purpose::Run(given) => {
            let known: Vec<String> = brain.parameters().into_iter().map(|parameter| parameter.0).collect();
            let refusal = |odd: &String| {
                Problem::new(format!("`{path}` has no parameter `{odd}`")).suggesting(odd, &known)
            };
            given.iter().find(|name| !known.contains(name)).map(refusal).map_or(Ok(()), Err)
        }
        Purpose::Achieve(name, count) => {
            brain.admit(Input::Goal(goal(name, vec!["_".into(); *count]))).map(drop)
        }
        Purpose::Choose(choice, children) => {
            brain.admit(Input::choose(choice))?;
            let options = brain.compiled().options(choice);
            if let Some(odd) = children.iter().find(|child| !options.is_empty() && !options.contains(child)) {
                return Err(Problem::new(format!("`{choice}` has no option for the child `{odd}`"))
                    .suggesting(odd, &options));
            }
            let refusal = |odd| Problem::new(format!("no child has the name of the option `{odd}`"));
            options.iter().find(|option| !children.contains(option)).map(refusal).map_or(Ok(()), Err)
        }
        Purpose::Include => Ok(()),
    }
}
