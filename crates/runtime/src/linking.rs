//! Compiles a brain, and the brains that it runs.

use std::sync::Arc;

use cunning_core::{BrainElement, HostDeclaration, Parameter, Problem, Problems, Role, Source};
use cunning_engine::{Engine, FileUse, Input, Purpose, Strictness, Words, resolve_path, short_name};
use cunning_logic::machine::Form;
use cunning_logic::{Symbol, Term};

use crate::brain::{DEEPEST, InnerBrain};
use crate::used_files::{MOST_FILES, find, gather, named_by};
use crate::{CompiledBrain, engine_for};
impl CompiledBrain {
    /// The first file's extension says which engine reads them. The files that it includes or runs come after it;
    /// [`with_used_files`](crate::with_used_files) finds those.
    pub fn new(sources: &[Source], words: &Arc<Words>) -> Result<CompiledBrain, Problems> {
        let first = sources.first().ok_or_else(|| Problem::new("a brain needs a file"))?;
        CompiledBrain::with_engine(engine_for(first.name())?, sources, words)
    }

    /// For files whose names do not tell their engine.
    pub fn with_engine(
        engine: &'static Engine,
        sources: &[Source],
        words: &Arc<Words>,
    ) -> Result<CompiledBrain, Problems> {
        let [first, others @ ..] = sources else { return Err(Problem::new("a brain needs a file").into()) };
        let uses = |source: &Source| -> Vec<String> {
            named_by(
                engine_for(source.name()).ok().filter(|_| source != first).unwrap_or(engine),
                first,
                source,
            )
            .collect()
        };
        let used: Vec<String> = sources.iter().filter(|_| !others.is_empty()).flat_map(uses).collect();
        let others: Vec<Source> =
            others.iter().filter(|it| used.iter().all(|name| name != it.name())).cloned().collect();
        let own = [std::slice::from_ref(first), &others].concat();
        let all = gather(engine, &own, &mut |name| find(name, sources))?;
        let joins = |other: &&Source| {
            engine.joins_files && engine_for(other.name()).is_ok_and(|it| it.name == engine.name)
        };
        if let Some(odd) = others.iter().find(|other| !joins(other)) {
            return Err(Problem::new(format!("this cannot be one brain with `{}`", first.name()))
                .in_file(odd.name())
                .into());
        }
        Linker { all: &all, count: 0 }.compile((engine, &own), words, words, 0)
    }

    /// Compiles it again with some files edited. `edited` gives a file's new text, or one that an edit has come to name.
    pub fn with_edits(
        &self,
        mut edited: impl FnMut(&str) -> Option<Source>,
    ) -> Result<CompiledBrain, Problems> {
        let mut open = |name: &str| edited(name).map_or_else(|| find(name, self.sources()), Ok);
        let own =
            self.own_sources().iter().map(|source| open(source.name())).collect::<Result<Vec<_>, _>>()?;
        CompiledBrain::with_engine(self.engine(), &gather(self.engine(), &own, &mut open)?, self.words())
    }

    /// The errors in a brain's files, or else its warnings.
    pub fn inspect(sources: &[Source], words: &Arc<Words>) -> Vec<Problem> {
        CompiledBrain::new(sources, words)
            .map_or_else(|problems| problems.0, |brain| brain.warnings().to_vec())
    }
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

/// Compiles one brain and those inside it, from files in which [`gather`] has found no circle.
struct Linker<'a> {
    all: &'a [Source],
    /// How many brains it has compiled.
    count: usize,
}

impl Linker<'_> {
    fn compile(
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
