//! Plans among other brains: `run_tree`, and the goals that a tree gives and waits for.

use cunning_core::{Problem, Source};
use cunning_engine::{ActionId, FileUse, InnerCall, Progress, Purpose, Turn, from_term, short_name};
use cunning_expr::{Text, Type};
use cunning_logic::machine::{Bindings, Key};
use cunning_logic::syntax::{Parser, Token};
use cunning_logic::{Misfit, Symbol, Term};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::code::Kind;
use crate::mind::intention::{Event, Intention};
use crate::mind::sourced;
use crate::{Agent, Word, WordKind};

const RUN_TREE: &str = "run_tree";
const A_FILE: &str = "the name of a tree's file, written out in quotes";

pub fn uses(source: &Source) -> Vec<FileUse> {
    let parser = source.text().contains(RUN_TREE).then(|| Parser::new(source, 0).ok()).flatten();
    let (Some(mut parser), mut found) = (parser, Vec::new()) else { return Vec::new() };
    while parser.token() != Token::End {
        let start = parser.at;
        let call = (parser.text() == RUN_TREE).then(|| parser.literal().ok()).flatten();
        parser.at = start + 1;
        let Some(call) = call else { continue };
        if let [file, given @ ..] = call.term.arguments()
            && let Some(path) = file.as_text()
        {
            let names =
                given.iter().flat_map(Term::items).filter_map(|it| Some(it.name()?.name().to_owned()));
            let (span, purpose) = (call.parts[0].span.range(), Purpose::Run(names.collect()));
            found.push(FileUse { path: path.to_owned(), span, owner: String::new(), purpose });
        }
    }
    found
}

/// The files that a program's `run_tree` names: each as written, and as the runtime knows it.
#[derive(Clone, Default)]
pub struct Trees(Vec<(String, Text)>);

impl Trees {
    pub fn of(sources: &[Source]) -> Trees {
        let named =
            |source| uses(source).into_iter().map(move |it| (short_name(&sources[0], source, &it.path), it));
        Trees(sources.iter().flat_map(named).map(|(name, used)| (used.path, name)).collect())
    }

    /// None for a program that runs no tree.
    pub fn words(&self) -> impl Iterator<Item = Word> {
        let forms = [(1, "run_tree(File)"), (2, "run_tree(File, Parameters)")];
        forms.into_iter().filter(|_| !self.0.is_empty()).map(|(arity, signature)| Word {
            signature: signature.to_owned(),
            kind: WordKind::Action,
            about: "Runs a behaviour tree until it succeeds or fails.".to_owned(),
            inputs: arity,
            key: Key { name: Symbol::new(RUN_TREE), arity: arity as u32, negated: false },
            misfit: |arguments| arguments[0].as_text().is_none().then_some((0, A_FILE)),
        })
    }

    pub fn start(&self, arguments: &[Term], turn: &mut Turn<'_>) -> Result<ActionId, Misfit> {
        let known = self.0.iter().find(|known| Some(&*known.0) == arguments[0].as_text());
        let read = |given: &Term| {
            let ([value], Some(name)) = (given.arguments(), given.name()) else { return None };
            let kinds = [Type::Number, Type::Boolean, Type::Vector, Type::Handle, Type::Text];
            Some((Text::new(name.name()), kinds.into_iter().find_map(|kind| from_term(value, kind).ok())?))
        };
        let given = arguments.get(1).unwrap_or(&Term::Nil);
        let values = given.items().map(read).collect::<Option<_>>().filter(|_| given.is_list());
        let values = values.ok_or((1, "a list of parameters, such as `[post(P), pace(2)]`"))?;
        let file = known.ok_or((0, A_FILE))?.1;
        Ok(turn.act_within(file.as_str(), &InnerCall { file, name: Text::default(), values }))
    }
}

/// A goal that an outer brain waits for.
#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    action: ActionId,
    pub intention: u64,
    pub is_achieved: bool,
}

/// The goal has its intention from the start, so that its end can be told from that of any other.
pub fn adopt(agent: &mut Agent, action: ActionId, goal: Term) -> Result<Task, Problem> {
    let goal = goal.checked().map_err(|error| Problem::new(error.to_string()))?;
    let (literal, id) = (sourced(goal, &agent.program.code.from_self), agent.mind.agenda.number());
    let intention = Some(Box::new(Intention { id, bindings: Bindings::fuelled(0), ..Intention::default() }));
    agent.mind.announce(Kind::Achieve, &literal);
    agent.mind.agenda.post(Event { kind: Kind::Achieve, literal, intention, replaces: false });
    Ok(Task { action, intention: id, is_achieved: false })
}

/// One whose intention has ended in any other way than by finishing its plans has failed.
pub fn progress(agent: &mut Agent, tasks: &mut Vec<Task>, action: ActionId) -> Progress {
    let Some(index) = tasks.iter().position(|task| task.action == action) else { return Progress::Failed };
    let (agenda, id) = (&mut agent.mind.agenda, tasks[index].intention);
    match !agenda.branches(id).is_empty() || agenda.intentions().any(|intention| intention.id == id) {
        true => Progress::Running,
        false if tasks.remove(index).is_achieved => Progress::Succeeded,
        false => Progress::Failed,
    }
}

pub fn abandon(agent: &mut Agent, tasks: &mut Vec<Task>, action: ActionId, turn: &mut Turn<'_>) {
    for task in tasks.extract_if(.., |task| task.action == action) {
        let (agenda, mut ids) = (&mut agent.mind.agenda, FxHashSet::from_iter([task.intention]));
        ids.extend(agenda.branches(task.intention));
        turn.cancel(|action| ids.contains(&action.owner));
        agenda.extract(&ids, &Term::Nil);
        ids.into_iter().for_each(|id| agenda.forget(id));
    }
}
