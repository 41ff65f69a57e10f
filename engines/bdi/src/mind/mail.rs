//! Messages between agents.

use std::time::Duration;

use cunning_core::Problem;
use cunning_logic::machine::{Detached, Form, SolveError, known};
use cunning_logic::{Symbol, Term};
use serde::{Deserialize, Serialize};

use super::Thinker;
use super::alarms::duration;
use super::collections::find_collections;
use super::failure::Failure;
use super::intention::{Awaited, Waiting};
use super::outcome::{Outcome, Patience};
use crate::code::{Effect, Kind};
use crate::library::{items_or_itself, nested_source, spelt, without_sources};

/// The kinds of message that `.send` knows.
pub const FORCES: [&str; 10] = [
    "tell",
    "untell",
    "achieve",
    "unachieve",
    "askOne",
    "askAll",
    "askHow",
    "tellHow",
    "untellHow",
    "signal",
];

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

/// What a question's number is in a `kqml_received` plan, which gives it back to answer.
const MESSAGE_ID: &str = "mid";

fn question_number(id: &Term) -> u64 {
    let number =
        id.arguments().first().filter(|_| id.name() == Some(MESSAGE_ID.into())).and_then(Term::number);
    number.unwrap_or_default() as u64
}

impl Thinker<'_> {
    pub fn send(&mut self, effect: Effect, arguments: &[Term]) -> Outcome {
        let sent = match (effect, arguments) {
            (Effect::Reply, [Term::Atom(asker), Term::Number(number), answer, force @ ..]) => {
                let answer = without_sources(answer, |source| *source == Term::Atom(known::SELF));
                self.send_to(&[*asker], force.first().unwrap_or(&"tell".into()), &answer, *number as u64)
            }
            (Effect::Broadcast, [force, content]) => self.send_to(&self.others(), force, content, 0),
            (_, [to, force, content, rest @ ..]) => {
                let receivers: Result<Vec<_>, _> =
                    items_or_itself(to).into_iter().map(|name| self.receiver(name)).collect();
                receivers.and_then(|receivers| match (force.name().map(Symbol::name), rest) {
                    (Some(force @ ("askOne" | "askAll" | "askHow")), [wanted, timeout @ ..]) => {
                        self.ask((&receivers, to.is_list()), (force, content), wanted, timeout.first())
                    }
                    _ => self.send_to(&receivers, force, content, rest.first().map_or(0, question_number)),
                })
            }
            _ => Ok(Outcome::Proceed),
        };
        sent.unwrap_or_else(|message| Outcome::failure("ia_failed", message))
    }

    pub fn others(&self) -> Vec<Symbol> {
        let others = self.host.all_agents().into_iter().filter(|&name| name != self.mind.name);
        self.mind.acquaintances.iter().copied().chain(others).collect()
    }

    pub fn receiver(&self, name: &Term) -> Result<Symbol, String> {
        let spelt = spelt(name);
        let mut everyone = self.mind.acquaintances.iter().copied().chain([self.mind.name]);
        let own = (spelt == known::SELF.name()).then_some(self.mind.name);
        own.or_else(|| everyone.find(|known| known.name() == spelt))
            .or_else(|| self.host.find_agent(name))
            .ok_or_else(|| format!("there is no agent `{spelt:.60}`"))
    }

    fn check_content(&self, content: &Term) -> Result<(), String> {
        let mut held = Vec::new();
        if !self.mind.holdings.collections.is_empty() {
            find_collections(content, &mut held);
        }
        if held.is_empty() {
            Ok(())
        } else {
            Err("a set, a queue or a map cannot be sent; send a list".to_owned())
        }
    }

    /// It answers the question of this number, unless that is 0.
    fn send_to(
        &mut self,
        receivers: &[Symbol],
        force: &Term,
        content: &Term,
        question: u64,
    ) -> Result<Outcome, String> {
        let Term::Atom(force) = *force else {
            return Err(format!("the kind of a message must be an atom, not `{:.60}`", force.to_string()));
        };
        self.check_content(content)?;
        // Brains of other kinds take one literal at a time.
        let is_for_each = matches!(force.name(), "tell" | "untell" | "achieve" | "unachieve");
        for &receiver in receivers {
            match force.name() {
                "untell" if question > 0 => self.dispatch(receiver, None, &false.into(), question),
                _ if question > 0 => self.dispatch(receiver, None, content, question),
                _ if is_for_each => items_or_itself(content)
                    .into_iter()
                    .for_each(|it| self.dispatch(receiver, Some(force), it, 0)),
                _ => self.dispatch(receiver, Some(force), content, 0),
            }
        }
        Ok(Outcome::Proceed)
    }

    /// If it was given a list of receivers, the answer is a list of theirs, in the order that they come.
    fn ask(
        &mut self,
        (receivers, is_a_list): (&[Symbol], bool),
        (force, question): (&str, &Term),
        wanted: &Term,
        timeout: Option<&Term>,
    ) -> Result<Outcome, String> {
        self.check_content(question)?;
        let timeout =
            timeout.map(|it| duration(it).ok_or("the timeout of `.send` must be a number")).transpose()?;
        let numbers: Vec<u64> = receivers.iter().map(|_| self.mind.agenda.number()).collect();
        for (&receiver, &number) in receivers.iter().zip(&numbers) {
            self.dispatch(receiver, Some(force.into()), question, number);
        }
        let timeout = if receivers.is_empty() { Some(Duration::ZERO) } else { timeout };
        let awaited = match is_a_list {
            true => Awaited::Replies { numbers, answers: Vec::new(), wanted: wanted.clone() },
            false => Awaited::Reply(numbers[0], wanted.clone()),
        };
        Ok(Outcome::wait(awaited, Patience { timeout, elapsed: None }))
    }

    pub fn dispatch(&mut self, to: Symbol, force: Option<Symbol>, content: &Term, number: u64) {
        self.credit -= super::WORK_A_STEP;
        let message = Message { from: self.mind.name, to, force, content: content.clone().into(), number };
        if to == self.mind.name { self.mind.inbox.push_back(message) } else { self.mind.outbox.push(message) }
    }

    /// Whether there was one.
    pub fn read_message(&mut self) -> Result<bool, SolveError> {
        let Some(message) = self.mind.inbox.pop_front() else { return Ok(false) };
        let Some(force) = message.force else { return self.take_answer(&message).map(|()| true) };
        let (content, id) = (message.content.term, Term::literal(MESSAGE_ID, (message.number as f64,)));
        let sender = Term::Atom(if message.from == self.mind.name { known::SELF } else { message.from });
        self.current = 0;
        match force.name() {
            _ if self.code.features.own_kqml_plans => {
                let goal = Term::literal(known::KQML_RECEIVED, (sender, force, content, id));
                self.mind.raise(self.code, Kind::Achieve, goal);
            }
            // These two take effect at once, as they do in Jason.
            "tell" if content.key().is_some() => self.believe(nested_source(&content, &sender), false)?,
            "achieve" if content.key().is_some() => {
                self.mind.raise(self.code, Kind::Achieve, nested_source(&content, &sender))
            }
            _ => self.receive(&[sender, force.into(), content, id]),
        }
        Ok(true)
    }

    /// Does with a message what is done when the program has no plan of its own for it.
    pub fn receive(&mut self, message: &[Term]) {
        let [sender, force, content, id] = message else { return };
        let (name, signed) = (force.name().map_or("", Symbol::name), nested_source(content, sender));
        let asker = if *sender == Term::Atom(known::SELF) { self.mind.name.into() } else { sender.clone() };
        let (number, is_literal) =
            (question_number(id) as f64, content.key().is_some() || content.is_unnamed());
        let goal = match name {
            "tell" | "untell" if is_literal || content.form() == Some(Form::Rule) => {
                Term::literal(name, (signed,))
            }
            "achieve" if is_literal => Term::literal(name, (signed,)),
            "unachieve" if is_literal => Term::literal(name, (content.clone(),)),
            "askOne" => Term::literal(name, (asker, number, content.clone(), signed)),
            "askAll" | "askHow" => Term::literal(name, (asker, number, content.clone())),
            "tellHow" | "untellHow" => Term::literal(name, (sender.clone(), content.clone())),
            "signal" if content.key().is_some() => {
                return self.mind.raise(self.code, Kind::Added, signed.annotated(["signal".into()]));
            }
            _ => {
                let message =
                    format!("nothing takes `{force}` of `{:.60}` from `{sender}`", content.to_string());
                let help = "give the agent a plan for `+!kqml_received(Sender, Kind, Content, Id)`";
                return self.warn(Problem::new(message).with_help(help));
            }
        };
        self.mind.raise(self.code, Kind::Message, goal);
    }

    fn take_answer(&mut self, answer: &Message) -> Result<(), SolveError> {
        let Some(waiting) = self.mind.agenda.sleeping.take_asker(answer.number) else { return Ok(()) };
        self.give_answer(waiting, answer)?.map(|rest| self.mind.agenda.sleeping.push(rest));
        Ok(())
    }

    /// Gives the wait back if more answers are to come.
    pub fn give_answer(
        &mut self,
        mut waiting: Waiting,
        message: &Message,
    ) -> Result<Option<Waiting>, SolveError> {
        self.take_up(&mut waiting.intention);
        let bindings = &mut waiting.intention.bindings;
        let mut answer = bindings.attach(&message.content);
        if answer != Term::Atom(known::FALSE) {
            answer = nested_source(&answer, &message.from.into()).checked()?;
        }
        if let Awaited::Replies { numbers, answers, .. } = &mut waiting.awaited {
            self.credit -= numbers.len() as i64;
            numbers.retain(|&number| number != message.number);
            answers.push(answer);
            if !numbers.is_empty() {
                return Ok(Some(waiting));
            }
            answer = Term::from(std::mem::take(answers)).checked()?;
        }
        if !bindings.unify((waiting.awaited.terms().next().unwrap_or(&Term::Nil), 0), (&answer, 0))? {
            let message = format!("the answer `{:.60}` does not fit", answer.to_string());
            return self.fail(waiting.intention, Failure::new("ask_failed", message)).map(|()| None);
        }
        self.wake(waiting).map(|()| None)
    }
}
