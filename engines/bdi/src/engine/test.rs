//! Gives an agent the beliefs and the goal of a kept test, and lets it think.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use cunning_core::Problem;
use cunning_engine::{Content, Input, Instance, Mail, TestFile, Turn, UnknownName, Words};
use cunning_logic::machine::Key;
use cunning_logic::{Symbol, Term};

use super::words::own_beliefs;
use super::{CompiledPlans, PlansInstance};
use crate::WordKind;
use crate::code::{Code, Kind};
use crate::load::lint::queries;

/// An intention takes one action in each.
const THOUGHTS: u32 = 20;

fn read(test: &dyn TestFile, key: &str, text: &str) -> Result<Term, Problem> {
    text.parse().map_err(|_| test.at(key, Problem::new(format!("`{text}` is not an AgentSpeak literal"))))
}

pub fn start(
    plans: Arc<CompiledPlans>,
    test: &mut dyn TestFile,
    turn: &mut Turn<'_>,
) -> Result<PlansInstance, Problem> {
    let (code, mut known, mut percepts) = (&plans.program.code, beliefs(&plans.program.code), Vec::new());
    // The answers to queries may be listed among the beliefs. The environment has those.
    for Key { name, arity, negated } in words_of(code, WordKind::Query) {
        let names = [name, Symbol::new(name.name().trim_start_matches("host."))];
        known.extend(names.map(|name| Key { name, arity, negated }));
    }
    for (index, text) in test.list("beliefs").iter().enumerate() {
        let key = format!("beliefs.{index}");
        let belief = read(test, &key, text)?;
        UnknownName::of_literal("belief", &belief, &known).map_or(Ok(()), |it| test.check_name(&key, it))?;
        percepts.extend(belief.dotted_name().is_none().then_some(belief));
    }
    // A belief that the test gives takes the place of the host's fact of its name.
    let lexicon = plans.lexicon.without(&percepts);
    let mut instance = Arc::new(CompiledPlans { program: plans.program.clone(), lexicon }).instance(turn);
    instance.agent.perceive(percepts).map_err(|problem| test.at("beliefs", problem))?;
    Ok(instance)
}

pub fn run(
    plans: Arc<CompiledPlans>,
    test: &mut dyn TestFile,
    turn: &mut Turn<'_>,
) -> Result<PlansInstance, Problem> {
    let mut instance = start(plans, test, turn)?;
    if let Some(event) = test.event() {
        let goal = event.trim().trim_start_matches('+').strip_prefix('!').ok_or_else(|| {
            test.at(
                "event",
                Problem::new("for plans, the event is a goal such as `!patrol`; beliefs raise their own"),
            )
        })?;
        let goal = read(test, "event", goal)?;
        if !instance.plans.has_a_plan_for(&goal) {
            let known = goals(&instance.plans.program.code).into_iter().map(|key| key.to_string());
            let key = goal.key().map_or_else(|| goal.to_string(), |key| key.to_string());
            return Err(test
                .at("event", Problem::new(format!("there is no plan for the goal `{key}`")))
                .suggesting(&key, known));
        }
        instance.input(Input::Goal(goal), turn)?;
    }
    (0..THOUGHTS).try_for_each(|_| instance.step(Duration::ZERO, turn).map(drop))?;
    Ok(instance)
}

pub fn unknown_names(plans: &CompiledPlans, input: &Input, words: &Words) -> Vec<UnknownName> {
    let code = &plans.program.code;
    let unknown = match input {
        Input::Percepts(percepts) => {
            let known = beliefs(code);
            return percepts.iter().filter_map(|it| UnknownName::of_literal("belief", it, &known)).collect();
        }
        Input::Goal(goal) if !plans.has_a_plan_for(goal) => {
            UnknownName::of_literal("goal", goal, &goals(code))
        }
        Input::Event(event) | Input::Mail(Mail { content: Content::Event(event), .. }) => {
            let unheard = UnknownName::of_literal("event", &words.event_literal(event), &beliefs(code));
            match words.event(event.name.as_str()) {
                Some(_) => unheard.and_then(|_| UnknownName::of_event(event.name.as_str(), [], words)),
                None => unheard,
            }
        }
        Input::Mail(Mail { content: Content::Message { force: Some(force), literal, .. }, .. }) => {
            match force.name() {
                "achieve" | "unachieve" => UnknownName::of_literal("goal", literal, &goals(code)),
                "tell" | "untell" | "askOne" | "askAll" => {
                    UnknownName::of_literal("belief", literal, &beliefs(code))
                }
                _ => None,
            }
        }
        _ => None,
    };
    Vec::from_iter(unknown)
}

fn words_of(code: &Code, kind: WordKind) -> impl Iterator<Item = Key> {
    code.words.iter().filter(move |word| word.kind == kind).map(|word| word.key)
}

/// Those that the host supplies, and those that the program states, adds, asks for or listens for.
fn beliefs(code: &Code) -> BTreeSet<Key> {
    let asked = queries(code).into_iter().filter(|query| !code.is_built_in(query.1)).map(|query| query.0);
    words_of(code, WordKind::Percept).chain(own_beliefs(code)).chain(asked).collect()
}

fn goals(code: &Code) -> BTreeSet<Key> {
    let plans = code.plans.iter().filter(|plan| plan.kind == Kind::Achieve && !code.is_built_in(plan.span));
    plans.filter_map(|plan| plan.trigger.key()).collect()
}
