//! Which facts can make an awaited condition true.

use cunning_logic::Term;
use cunning_logic::machine::{Bindings, Goal, Proof, Table};

use super::Thinker;
use super::intention::{Awaited, Intention};
use super::topic::{Topic, hash_if_ground};
use crate::code::{Code, Step, Work};

/// For all the conditions of an agent that is restored. Those that it does not reach are solved at the next event.
const REFILING_WORK: i64 = 10_000_000;
/// For building one argument.
const RESOLVING_WORK: i64 = 256;

/// The `.wait` that an intention is at, with its condition and the base of its variables.
pub fn awaited_condition<'a>(code: &'a Code, intention: &Intention) -> Option<(&'a Step, &'a [Goal], u32)> {
    let frame = intention.frames.last()?;
    let step = code.step(frame.plan, frame.at)?;
    let Work::Wait(condition) = &step.work else { return None };
    Some((step, condition, frame.entered.slots))
}

impl Thinker<'_> {
    /// The facts that its condition reads. It is empty if a rule, an internal action or the host has a say.
    pub fn facts_read(&self, intention: &mut Intention) -> Vec<Topic> {
        let Some((_, condition, base)) = awaited_condition(self.code, intention) else { return Vec::new() };
        let (mut topics, mut is_plain) = (Vec::new(), true);
        let mut note = |goal: &Goal| match &goal.proof {
            Proof::Call(literal) => match literal.key() {
                Some(key) if !self.mind.beliefs.table(key).is_some_and(Table::has_rules) => {
                    let first = literal.arguments().first();
                    topics.push(Topic(
                        key,
                        first.and_then(|first| hash_of_value(first, base, &mut intention.bindings)),
                    ));
                }
                _ => is_plain = false,
            },
            Proof::Builtin(..) => is_plain = false,
            _ => {}
        };
        condition.iter().for_each(|goal| goal.each_goal(&mut note));
        if is_plain { topics } else { Vec::new() }
    }

    /// Files the conditions of an agent whose rules and facts may have changed unannounced, as in a reload.
    pub fn refile_conditions(&mut self) {
        self.credit -= 4 * self.mind.agenda.listening.len() as i64;
        let mut fuel = REFILING_WORK;
        for mut waiting in std::mem::take(&mut self.mind.agenda.listening).into_waiting() {
            let is_condition = matches!(waiting.awaited, Awaited::Condition);
            waiting.reads = if is_condition { self.facts_read(&mut waiting.intention) } else { Vec::new() };
            let mut may_hold = false;
            if !waiting.reads.is_empty()
                && let Some((_, condition, base)) = awaited_condition(self.code, &waiting.intention)
            {
                let mut bindings = waiting.intention.bindings.clone();
                bindings.fuel = fuel;
                may_hold = self.holds(condition, base, &[], &mut bindings) != Ok(false);
                fuel = bindings.fuel;
            }
            let place = self.mind.agenda.listening.push(waiting);
            if may_hold {
                self.mind.agenda.listening.stir(place);
            }
        }
        self.credit -= REFILING_WORK - fuel;
        // So that the next event costs what it would have without the save.
        for (_, fact) in self.mind.unheard.iter().filter(|event| event.0.is_belief()) {
            self.mind.agenda.listening.note_change(&fact.term);
        }
    }
}

/// It costs the intention nothing, and gives up on a large term.
fn hash_of_value(term: &Term, base: u32, bindings: &mut Bindings) -> Option<u64> {
    let fuel = std::mem::replace(&mut bindings.fuel, RESOLVING_WORK);
    let value = bindings.resolve(term, base);
    bindings.fuel = fuel;
    hash_if_ground(&value.ok()?)
}
