//! Messages between agents.

use cunning_logic::machine::{Detached, SolveError, known};
use cunning_logic::{Symbol, Term};
use serde::{Deserialize, Serialize};

use super::agenda::{Awaited, Waiting};
use super::beliefs::is_source;
use super::steps::Outcome;
use super::waits::{Patience, duration};
use super::{Thinker, source};
use crate::code::{Effect, Kind};

pub const FORCES: [&str; 5] = ["tell", "untell", "achieve", "unachieve", "askOne"];

/// What one agent has sent another, for the host to [`deliver`](crate::Agent::deliver).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub(crate) from: Symbol,
    pub(crate) to: Symbol,
    /// `None` for the answer to a question.
    pub(crate) force: Option<Symbol>,
    pub(crate) content: Detached,
    /// Of a question whose asker waits, or 0.
    pub(crate) number: u64,
}

impl Message {
    pub(super) fn term(&self) -> &Term {
        &self.content.term
    }

    /// Who sent it.
    pub fn from(&self) -> Symbol {
        self.from
    }

    /// Whom it is for.
    pub fn to(&self) -> Symbol {
        self.to
    }

    /// What it says.
    pub fn content(&self) -> &Term {
        &self.content.term
    }
}

/// The literal with one source in place of any that it had.
fn marked(literal: &Term, sender: Option<Symbol>) -> Term {
    let others = literal.annotations().items().filter(|annotation| !is_source(annotation)).cloned();
    literal.with_annotations(Term::set(others.chain(sender.map(source)).collect(), Term::Nil))
}

fn items_or_itself(term: &Term) -> Vec<&Term> {
    if term.is_list() { term.items().collect() } else { vec![term] }
}

impl Thinker<'_> {
    pub fn send(&mut self, effect: Effect, arguments: &[Term]) -> Outcome {
        let sent = match (effect, arguments) {
            (Effect::Reply, [Term::Atom(asker), Term::Number(number), answer]) => {
                let force = (*number == 0.0).then(|| "tell".into());
                if force.is_none() || *answer != Term::Atom(known::FALSE) {
                    self.dispatch(*asker, force, answer, *number as u64);
                }
                Ok(Outcome::Proceed)
            }
            (Effect::Broadcast, [force, content]) => {
                let others = self.host.all_agents().into_iter().filter(|&name| name != self.mind.name);
                let everyone: Vec<_> = self.mind.acquaintances.iter().copied().chain(others).collect();
                self.send_to(&everyone, force, content, &[])
            }
            (_, [to, force, content, reply @ ..]) => {
                let receivers: Result<Vec<_>, _> =
                    items_or_itself(to).into_iter().map(|name| self.receiver(name)).collect();
                receivers.and_then(|receivers| self.send_to(&receivers, force, content, reply))
            }
            _ => Ok(Outcome::Proceed),
        };
        sent.unwrap_or_else(|message| Outcome::failure("ia_failed", message))
    }

    fn receiver(&self, name: &Term) -> Result<Symbol, String> {
        let spelt = name.as_text().map_or_else(|| name.to_string(), str::to_owned);
        let mut everyone = self.mind.acquaintances.iter().copied().chain([self.mind.name]);
        let own = (spelt == known::SELF.name()).then_some(self.mind.name);
        own.or_else(|| everyone.find(|known| known.name() == spelt))
            .or_else(|| self.host.find_agent(name))
            .ok_or_else(|| format!("there is no agent `{spelt:.60}`"))
    }

    fn send_to(
        &mut self,
        receivers: &[Symbol],
        force: &Term,
        content: &Term,
        reply: &[Term],
    ) -> Result<Outcome, String> {
        let force = force
            .name()
            .filter(|force| FORCES.contains(&force.name()))
            .ok_or_else(|| format!("there is no kind of message `{force}`"))?;
        let contents = items_or_itself(content);
        if contents.iter().any(|content| content.name().is_none()) {
            return Err(format!("a message must hold a literal, not `{:.60}`", content.to_string()));
        }
        if !reply.is_empty() && (force.name() != "askOne" || receivers.len() != 1 || contents.len() != 1) {
            return Err("only `askOne`, with one question for one agent, can wait for an answer".to_owned());
        }
        let number = if reply.is_empty() { 0 } else { self.mind.agenda.number() };
        for &receiver in receivers {
            contents.iter().for_each(|content| self.dispatch(receiver, Some(force), content, number));
        }
        let patience = Patience { timeout: reply.get(1).and_then(duration), elapsed: None };
        Ok(reply.first().map_or(Outcome::Proceed, |answer| {
            Outcome::wait(Awaited::Reply(number, answer.clone()), patience)
        }))
    }

    fn dispatch(&mut self, to: Symbol, force: Option<Symbol>, content: &Term, number: u64) {
        self.credit -= super::WORK_A_STEP;
        let message = Message { from: self.mind.name, to, force, content: content.clone().into(), number };
        if to == self.mind.name { self.mind.inbox.push_back(message) } else { self.mind.outbox.push(message) }
    }

    /// Whether there was one.
    pub fn read_message(&mut self) -> Result<bool, SolveError> {
        let Some(Message { from, force, content, number, .. }) = self.mind.inbox.pop_front() else {
            return Ok(false);
        };
        let Some(force) = force else { return self.take_answer(from, number, &content).map(|()| true) };
        let sender = if from == self.mind.name { known::SELF } else { from };
        let (bare, signed) = (marked(&content.term, None), marked(&content.term, Some(sender)));
        let goal = match force.name() {
            "askOne" => Term::literal(force, (from, number as f64, bare, signed)),
            "unachieve" => Term::literal(force, (bare,)),
            _ => Term::literal(force, (signed,)),
        };
        self.mind.raise(self.code, Kind::Message, goal);
        Ok(true)
    }

    fn take_answer(&mut self, from: Symbol, number: u64, answer: &Detached) -> Result<(), SolveError> {
        let waiting = self.mind.agenda.sleeping.take_asker(number);
        waiting.map_or(Ok(()), |waiting| self.give_answer(waiting, from, answer))
    }

    pub fn give_answer(
        &mut self,
        mut waiting: Waiting,
        from: Symbol,
        answer: &Detached,
    ) -> Result<(), SolveError> {
        self.take_up(&mut waiting.intention);
        let (bindings, is_no) = (&mut waiting.intention.bindings, answer.term == Term::Atom(known::FALSE));
        let answer = if is_no { answer.term.clone() } else { marked(&bindings.attach(answer), Some(from)) };
        if let Awaited::Reply(_, wanted) = &waiting.awaited
            && !bindings.unify((wanted, 0), (&answer, 0))?
        {
            let message = format!("the answer `{:.60}` does not fit", answer.to_string());
            return self.fail(waiting.intention, super::failure::Failure { error: "ia_failed", message });
        }
        self.wake(waiting)
    }
}
