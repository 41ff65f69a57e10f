//! A chain of reactions: all that follows from one outside event at one centre, breadth first.

mod body;
mod explain;
mod pure;

use std::collections::VecDeque;
use std::sync::Arc;

use body::{Body, Effect};
use cunning_core::{EXPLAINS, Problem};
use cunning_logic::machine::{Bindings, SolveError};
use cunning_logic::{Symbol, Term};
pub use explain::Notes;
pub use pure::{PURE, Pure};

use crate::Request;
use crate::centre::{Centre, Error};
use crate::event::Event;
use crate::laws::Reaction;
use crate::space::fits;

/// The parts of the events and links that have yet to be dealt with, and also of those that one body may handle.
const MOST_IN_FLIGHT: usize = 3_000_000;
/// The memory of an entry in a queue, in parts of a term.
const PARTS_AN_ENTRY: usize = 2;
/// When this little of the budget is left, the reactions that still run are taken to be the loop.
const LAST_WORK: i64 = 2000;
const MOST_NAMED: usize = 6;
const MOST_PROBLEMS: usize = 20;

#[derive(Clone)]
struct Triggered {
    reaction: Arc<Reaction>,
    event: Event,
    /// Its place in the notes, if it is explained.
    note: Option<(usize, usize)>,
}

/// A request that one centre makes of another.
#[derive(Clone)]
pub struct Link {
    pub from: Symbol,
    pub to: Symbol,
    pub request: Request,
}

/// Runs reactions, within one budget for each call from the host.
#[derive(Clone, Default)]
pub struct Reactor {
    pub problems: Vec<Problem>,
    pub notes: Notes,
    /// The budget is spent, and nothing more reacts until the next call.
    pub is_halted: bool,
    explains: bool,
    bindings: Bindings,
    queue: VecDeque<Triggered>,
    links: VecDeque<Link>,
    /// The parts of the queue and the links.
    in_flight: usize,
    effects: Vec<Effect>,
    looping: Vec<Arc<Reaction>>,
}

fn parts_in_flight(subject: &Term) -> usize {
    subject.size() as usize + PARTS_AN_ENTRY
}

impl Reactor {
    #[inline]
    pub fn next_link(&mut self) -> Option<Link> {
        self.links.pop_front().inspect(|link| self.in_flight -= parts_in_flight(&link.request.subject.term))
    }

    #[inline]
    pub fn begin(&mut self, budget: u64, explains: bool) {
        (self.bindings.fuel, self.explains, self.is_halted) =
            (i64::try_from(budget).unwrap_or(i64::MAX), explains, false);
        self.looping.clear();
    }

    pub fn report(&mut self, problem: Problem) {
        let is_room = self.problems.len()
            < MOST_PROBLEMS + usize::from(problem.severity == cunning_core::Severity::Error);
        if is_room && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// `now` is the host's clock.
    pub fn raise(&mut self, centre: &mut Centre, event: &Event, now: f64) {
        self.trigger(centre, None, event, now - centre.born);
        if EXPLAINS && self.explains || !self.queue.is_empty() {
            self.run(centre, event, now - centre.born);
        }
    }

    /// Fires a timer, which has been taken out of the centre.
    pub fn ring(&mut self, centre: &mut Centre, timer: Arc<Reaction>, event: &Event, now: f64) {
        self.trigger(centre, Some(&[timer]), event, now - centre.born);
        self.run(centre, event, now - centre.born);
    }

    fn trigger(&mut self, centre: &Centre, only: Option<&[Arc<Reaction>]>, event: &Event, now: f64) {
        let (key, mut question) = (event.subject.term.key(), None);
        let reactions = only.unwrap_or(&centre.store.reactions);
        self.bindings.fuel -= reactions.len() as i64 / 16;
        for reaction in
            reactions.iter().filter(|reaction| !self.is_halted && reaction.may_answer(event.primitive, key))
        {
            let barred = reaction.guards.iter().find(|guard| !guard.0.holds(event, centre.name, now));
            // Whether its pattern fits is found when it runs. Explaining must know now, and pays for that itself.
            let is_told = EXPLAINS
                && self.explains
                && fits(&reaction.pattern, &event.subject, &mut Bindings::fuelled(i64::MAX)) == Ok(true);
            let note = is_told
                .then(|| self.notes.weigh(&mut question, centre.name, event, reaction, barred))
                .flatten();
            if barred.is_none() && self.in_flight <= MOST_IN_FLIGHT {
                self.in_flight += parts_in_flight(&event.subject.term);
                self.queue.push_back(Triggered { reaction: reaction.clone(), event: event.clone(), note });
            }
        }
    }

    fn run(&mut self, centre: &mut Centre, start: &Event, now: f64) {
        while let Some(Triggered { reaction, event, note }) = self.queue.pop_front() {
            let is_overfull = self.in_flight > MOST_IN_FLIGHT;
            self.in_flight -= parts_in_flight(&event.subject.term);
            let (dice, fuel) = (note.map(|_| centre.store.dice.clone()), self.bindings.fuel);
            let Centre { name, laws, store, .. } = centre;
            let mut body = Body {
                here: *name,
                laws,
                store,
                now,
                event: &event,
                start,
                effects: &mut self.effects,
                explains: self.explains,
                handled: 0,
                error: None,
            };
            let proved = self
                .bindings
                .spend(1)
                .map_err(Error::from)
                .and_then(|()| body.prove(&reaction, &reaction.body, &mut self.bindings));
            if let Some((note, dice)) = note.zip(dice) {
                self.notes.conclude(note, &reaction, &proved, &mut body, (dice, fuel));
            }
            let is_ending = self.bindings.fuel < LAST_WORK || self.in_flight > MOST_IN_FLIGHT - 1000;
            if is_ending
                && !matches!(proved, Ok(false))
                && self.looping.len() < MOST_NAMED
                && !self.looping.iter().any(|known| known.term == reaction.term)
            {
                self.looping.push(reaction.clone());
            }
            match proved {
                Ok(true) => self.commit(centre, now),
                failed => {
                    centre.store.roll_back();
                    self.effects.clear();
                    match failed {
                        Err(Error::Limit(
                            SolveError::Endless | SolveError::Recursion | SolveError::Memory,
                        )) => self.halt(&reaction, start),
                        Err(error) => self.report(
                            reaction
                                .problem(format!("this reaction was rolled back: {error}"))
                                .into_warning(),
                        ),
                        Ok(_) => {}
                    }
                }
            }
            if !self.is_halted && (is_overfull || self.in_flight > MOST_IN_FLIGHT) {
                self.halt(&reaction, start);
            }
        }
        self.notes.publish();
    }

    fn commit(&mut self, centre: &mut Centre, now: f64) {
        centre.store.commit();
        let mut effects = std::mem::take(&mut self.effects);
        for effect in effects.drain(..) {
            match effect {
                Effect::Raised(event) => self.trigger(centre, None, &event, now),
                Effect::Link(to, request) => {
                    self.in_flight += parts_in_flight(&request.subject.term);
                    self.links.push_back(Link { from: centre.name, to, request });
                }
                Effect::Unheard(_) | Effect::Wrote(_) => {}
            }
        }
        self.effects = effects;
    }

    fn halt(&mut self, last: &Arc<Reaction>, start: &Event) {
        (self.is_halted, self.in_flight) = (true, 0);
        (self.queue, self.links) = Default::default();
        if self.looping.is_empty() {
            self.looping.push(last.clone());
        }
        let named = |reaction: &Arc<Reaction>| {
            format!(
                "`{}`{}",
                reaction.event(),
                reaction.place().map(|place| format!(" ({place})")).unwrap_or_default()
            )
        };
        let names: Vec<String> = self.looping.iter().map(named).collect();
        let message = format!(
            "the reactions to `{:.80}` did not end within the budget, and were stopped",
            crate::spell(&start.call())
        );
        self.report(
            last.problem(message)
                .with_help(format!("still running were the reactions to {}", names.join(", "))),
        );
    }
}
