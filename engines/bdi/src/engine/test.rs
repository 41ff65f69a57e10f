//! Gives an agent the beliefs and the goal of a kept test, and lets it think.

use std::sync::Arc;
use std::time::Duration;

use cunning_core::Problem;
use cunning_engine::{Input, Instance, TestFile, Turn};
use cunning_logic::Term;

use super::{CompiledPlans, PlansInstance};
use crate::code::Kind;

/// An intention takes one action in each.
const THOUGHTS: u32 = 20;

pub fn run(plans: Arc<CompiledPlans>, test: &mut dyn TestFile, turn: &mut Turn<'_>) -> Result<(), Problem> {
    let (beliefs, event) = (test.list("beliefs"), test.event());
    let read = |key: &str, text: &str| {
        text.parse::<Term>()
            .map_err(|_| test.at(key, Problem::new(format!("`{text}` is not an AgentSpeak literal"))))
    };
    let beliefs = beliefs.iter().enumerate().map(|(index, text)| read(&format!("beliefs.{index}"), text));
    let mut percepts = beliefs.collect::<Result<Vec<_>, _>>()?;
    // These are the answers to queries, which the environment has.
    percepts.retain(|belief| belief.dotted_name().is_none());
    // A belief that the test gives takes the place of the host's fact of its name.
    let lexicon = plans.lexicon.without(&percepts);
    let plans = Arc::new(CompiledPlans { program: plans.program.clone(), lexicon });
    let mut instance = PlansInstance { agent: plans.program.start("me", turn.identity.seed), plans };
    instance.agent.perceive(percepts).map_err(|problem| test.at("beliefs", problem))?;
    if let Some(event) = event {
        let goal = event.trim().trim_start_matches('+').strip_prefix('!').ok_or_else(|| {
            test.at(
                "event",
                Problem::new("for plans, the event is a goal such as `!patrol`; beliefs raise their own"),
            )
        })?;
        let goal = read("event", goal)?;
        if !instance.plans.has_a_plan_for(&goal) {
            let plans = instance.plans.program.code.plans.iter().filter(|plan| plan.kind == Kind::Achieve);
            let known = plans.filter_map(|plan| Some(plan.trigger.key()?.to_string()));
            let key = goal.key().map_or_else(|| goal.to_string(), |key| key.to_string());
            return Err(test
                .at("event", Problem::new(format!("there is no plan for the goal `{key}`")))
                .suggesting(&key, known));
        }
        instance.input(Input::Goal(goal), turn)?;
    }
    (0..THOUGHTS).try_for_each(|_| instance.step(Duration::ZERO, turn).map(drop))
}
