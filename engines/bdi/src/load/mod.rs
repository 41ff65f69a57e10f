//! From text to [`Code`].

mod bodies;
mod directives;
mod formulas;
pub mod includes;
pub mod lint;
mod patterns;
mod reader;

use cunning_core::{Problem, Problems, Severity, Source};
use cunning_logic::machine::known;
use cunning_logic::syntax::{Parser, Scope};
use cunning_logic::{Symbol, Term};
pub use formulas::Formulas;
use rustc_hash::FxHashSet;

use self::reader::Reader;
use crate::code::{Code, LateInclude, Origin, Plan};
use crate::mind::source;
use crate::{Word, WordKind};

const MOST_PROBLEMS: usize = 50;
/// For all that is included or that directives write, counted each time that it is read. What an agent includes while
/// it runs may have as many again.
pub const MOST_FURTHER_TOKENS: usize = 1_000_000;

/// What the readers of one program's files share.
struct Loader<'a> {
    code: &'a mut Code,
    problems: Vec<Problem>,
    /// The files that are being read, outermost first.
    chain: Vec<u32>,
    further_tokens: usize,
    /// For each goal pattern that has begun, the plans that it is to rewrite, with their lines.
    gathered: Vec<Vec<(Term, u32)>>,
    /// The fingerprints of the rules so far, which a second include of their file must not double.
    rules: FxHashSet<u64>,
}

fn is_error(problem: &Problem) -> bool {
    problem.severity == Severity::Error
}

impl<'a> Loader<'a> {
    fn new(code: &'a mut Code) -> Loader<'a> {
        let (problems, chain, further_tokens, gathered, rules) = Default::default();
        Loader { code, problems, chain, further_tokens, gathered, rules }
    }

    /// A fault of syntax ends the reading; a wrong name is noted, and it goes on.
    fn read(&mut self, file: u32, scope: Scope) -> Result<(), Problem> {
        let source = self.code.sources[file as usize].clone();
        let parser = Parser::in_scope(&source, file, scope)?;
        let tokens = parser.token_count().max(source.text().len() / 32).max(100);
        if !self.chain.is_empty() {
            self.further_tokens += tokens;
        }
        if self.further_tokens > MOST_FURTHER_TOKENS {
            let limit = format!("the limit of {MOST_FURTHER_TOKENS} words and signs");
            return Err(Problem::new(format!(
                "includes and directives make this program longer than {limit}"
            )));
        }
        self.chain.push(file);
        let before = self.further_tokens;
        let read = Reader::new(parser, self).program();
        self.chain.pop();
        if let Some(measure) = self.code.file_tokens.get_mut(file as usize) {
            *measure = tokens + self.further_tokens - before;
        }
        read
    }

    fn first_error(self, read: Result<(), Problem>) -> Result<(), Problem> {
        read.and_then(|()| self.problems.into_iter().find(is_error).map_or(Ok(()), Err))
    }
}

/// A name of the host's, such as `game.map.free`, does not count.
fn uses_collections(text: &str) -> bool {
    let mut places = [".set.", ".queue.", ".map."].into_iter().flat_map(|start| text.match_indices(start));
    places.any(|(at, _)| !text[..at].ends_with(|letter: char| letter.is_alphanumeric() || letter == '_'))
}

/// The sources are the program's own files, in order, and any that they include.
pub fn compile(sources: &[Source], words: &[Word], lints: &lint::Lints) -> Result<Code, Problems> {
    let mut code = Code {
        built_in: sources.len() as u32,
        file_tokens: vec![0; sources.len()],
        words: words.to_vec(),
        has_host: lints.refuses_misspellings || words.iter().any(|word| word.kind == WordKind::Action),
        from_self: Term::list([source(known::SELF)]),
        ..Code::default()
    };
    sources.iter().for_each(|source| _ = code.add_source(source.clone(), Origin::Written));
    code.add_source(Source::new("messages", include_str!("messages.asl")), Origin::BuiltIn);
    code.features.collections = sources.iter().any(|source| uses_collections(source.text()));

    let (own, late) = includes::roles(sources);
    let mut loader = Loader::new(&mut code);
    for file in own.into_iter().chain([sources.len() as u32]) {
        let read = loader.read(file, Scope::default());
        loader.problems.extend(read.err());
    }
    let (mut problems, further_tokens) = (loader.problems, loader.further_tokens);
    code.index_plans();
    if !late.is_empty() {
        // What `.include` will read is tried now, on a copy.
        let mut copy = code.clone();
        let mut trial = Loader { further_tokens, ..Loader::new(&mut copy) };
        for file in late {
            let read = trial.read(file, Scope::default());
            trial.problems.extend(read.err());
        }
        problems.extend(trial.problems);
        code.file_tokens = copy.file_tokens;
    }
    if !problems.iter().any(is_error) {
        problems.extend(lint::inspect(&code, lints, MOST_PROBLEMS));
    }
    // A file that is included twice has its mistakes once.
    let mut seen = FxHashSet::default();
    problems.retain(|problem| seen.insert(problem.to_string()));
    if problems.iter().any(is_error) {
        problems.retain(is_error);
        problems.truncate(MOST_PROBLEMS);
        return Err(Problems(problems));
    }
    Ok(Code { warnings: problems, ..code })
}

/// Compiles the one plan that is in one of the code's sources. No event can choose it yet.
pub fn compile_plan(code: &mut Code, file: u32, scope: Scope) -> Result<Plan, Problem> {
    let (source, mut loader) = (code.sources[file as usize].clone(), Loader::new(code));
    let plan = Reader::new(Parser::in_scope(&source, file, scope)?, &mut loader).plan()?;
    loader.first_error(Ok(())).map(|()| plan)
}

/// The words and signs that an `.include` of this file reads.
pub fn tokens_of(code: &Code, file: &str) -> usize {
    includes::find_by_short_name(code.files(), file).map_or(0, |index| code.file_tokens[index as usize])
}

/// Reads one of the program's files for `.include`. After an error the code is not to be used.
pub fn include_late(code: &mut Code, file: &str, namespace: Symbol) -> Result<(), Problem> {
    let index = includes::find_by_short_name(code.files(), file)
        .ok_or_else(|| Problem::new(format!("`{file:.60}` is not among the program's files")))?;
    let (beliefs, goals) = (code.beliefs.len(), code.goals.len());
    let mut loader = Loader::new(code);
    let read = loader.read(index, directives::scope_in(namespace));
    loader.first_error(read)?;
    let (beliefs, goals) = (beliefs..code.beliefs.len(), goals..code.goals.len());
    let tokens = code.file_tokens[index as usize];
    code.late_includes.push(LateInclude { file: file.to_owned(), namespace, beliefs, goals, tokens });
    Ok(())
}
