//! `^!g[state(S)]`: the events that tell how a goal is getting on. A program with no plan for one raises none.

use cunning_logic::Term;
use cunning_logic::machine::Detached;
use rustc_hash::FxHashSet;

use super::intention::{Event, Intention};
use super::{Mind, Thinker};
use crate::code::{Code, Kind};

/// For finding the values of one goal's variables.
const RESOLVING_WORK: i64 = 10_000;

impl Mind {
    /// These events go before all others, in their own order.
    pub fn goal_state(&mut self, code: &Code, goal: &Term, state: &str, reason: Term) {
        if !code.features.goal_states || code.relevant(Kind::GoalState, goal.key()).is_empty() {
            return;
        }
        let state = Term::literal("state", (state,)).annotated([Term::literal("reason", (reason,))]);
        let (literal, agenda) = (Detached::from(goal.annotated([state])).term, &mut self.agenda);
        let is_holders =
            |event: &Event| event.intention.as_ref().is_some_and(|it| Some(it.id) == agenda.holder);
        let place =
            agenda.events.iter().take_while(|it| it.kind == Kind::GoalState || is_holders(it)).count();
        agenda
            .events
            .insert(place, Event { kind: Kind::GoalState, literal, intention: None, replaces: false });
    }
}

/// The goals from a frame upward, innermost first.
fn goals(intention: &mut Intention, first: usize) -> Vec<Term> {
    let Intention { frames, bindings, .. } = intention;
    let fuel = bindings.fuel;
    let resolve = |goal: &Term| {
        bindings.fuel = RESOLVING_WORK;
        bindings.resolve(goal, 0).unwrap_or_else(|_| goal.clone())
    };
    let goals = frames
        .iter()
        .skip(first)
        .rev()
        .filter(|it| it.pursues(None))
        .map(|it| &it.goal)
        .map(resolve)
        .collect();
    bindings.fuel = fuel;
    goals
}

impl Thinker<'_> {
    /// Each goal from a frame upward has passed through these states.
    #[inline(always)]
    pub fn report(&mut self, intention: &mut Intention, first: usize, states: &[&str], reason: &str) {
        if self.code.features.goal_states {
            self.report_goals(goals(intention, first), states, reason);
        }
    }

    /// The same, for its innermost goal.
    #[inline(always)]
    pub fn report_top(&mut self, intention: &mut Intention, states: &[&str], reason: &str) {
        self.report(intention, intention.frames.len().saturating_sub(1), states, reason);
    }

    /// The same, for every goal of some intentions that are in their queues.
    pub fn report_all(&mut self, ids: &FxHashSet<u64>, state: &str, reason: &str) {
        if self.code.features.goal_states {
            let intentions = self.mind.agenda.intentions().filter(|it| ids.contains(&it.id));
            let goals = intentions.flat_map(|it| goals(it, 0)).collect();
            self.report_goals(goals, &[state], reason);
        }
    }

    /// A call in tail position ends the goal whose place it takes.
    #[cold]
    pub fn report_call(&mut self, intention: &mut Intention, (kind, literal): (Kind, &Term), replaces: bool) {
        if replaces {
            self.report_top(intention, &["achieved", "finished"], "");
        }
        self.report_goals(Vec::from_iter((kind == Kind::Achieve).then(|| literal.clone())), &["pending"], "");
    }

    #[cold]
    pub fn report_goals(&mut self, goals: Vec<Term>, states: &[&str], reason: &str) {
        let reason = if reason.is_empty() { Term::text("") } else { reason.into() };
        for goal in goals.iter().filter(|_| self.code.features.goal_states) {
            self.credit -=
                (super::WORK_A_STEP + self.mind.agenda.events.len() as i64 / 8) * states.len() as i64;
            states.iter().for_each(|state| self.mind.goal_state(self.code, goal, state, reason.clone()));
        }
    }
}
