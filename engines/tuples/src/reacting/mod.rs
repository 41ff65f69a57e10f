//! A chain of reactions: all that follows from one outside event at one centre, breadth first.

mod body;
mod explain;
mod guard;
mod pure;

use std::collections::VecDeque;
use std::sync::Arc;

use body::{Barred, Body, Effect};
use cunning_core::{EXPLAINS, Problem};
use cunning_logic::machine::Bindings;
use cunning_logic::{Symbol, Term};
pub use explain::Notes;
pub use pure::{PURE, Pure, UNIV_OF_ITEMS};

use crate::centre::Centre;
use crate::error::Error;
use crate::event::Event;
use crate::laws::Reaction;
use crate::space::fits;
use crate::{Primitive, Request};

/// The parts of the events and links that have yet to be dealt with, and also of those that one body may handle.
const MOST_IN_FLIGHT: usize = 3_000_000;
/// The memory of an entry in a queue, in parts of a term.
const PARTS_AN_ENTRY: usize = 2;
/// When this little of the budget is left, the reactions that still run are taken to be the loop.
const LAST_WORK: i64 = 2000;
/// To look through so many reactions costs one unit of the budget.
const REACTIONS_A_UNIT: usize = 16;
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
    /// All the fuel that it has been given, less what was left over from each call but the last.
    given: i64,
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
    pub fn has_links(&self) -> bool {
        !self.links.is_empty()
    }

    /// Whether an invocation need not be raised, because no reaction could answer it and none is to be explained.
    /// A long list of reactions is raised to all the same, so that the budget pays for the look.
    #[inline]
    pub fn passes_over_invocation(&self, centre: &Centre, primitive: Primitive) -> bool {
        let reactions = &centre.store.reactions;
        !(EXPLAINS && self.explains)
            && reactions.len() < REACTIONS_A_UNIT
            && reactions.iter().all(|it| it.primitive != Some(primitive) || it.guards.need_completion)
    }

    #[inline]
    pub fn begin(&mut self, budget: u64, explains: bool) {
        let fuel = i64::try_from(budget).unwrap_or(i64::MAX);
        self.given = self.spent().wrapping_add(fuel);
        (self.bindings.fuel, self.explains, self.is_halted) = (fuel, explains, false);
        self.looping.clear();
    }

    /// Over all calls. It wraps round, so only a difference means anything.
    #[inline]
    pub fn spent(&self) -> i64 {
        self.given.wrapping_sub(self.bindings.fuel)
    }

    #[cold]
    pub fn report(&mut self, problem: Problem) {
        let is_room = self.problems.len()
            < MOST_PROBLEMS + usize::from(problem.severity == cunning_core::Severity::Error);
        if is_room && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// `now` is the host's clock.
    pub fn raise(&mut self, centre: &mut Centre, event: &Event, now: f64) {
        if centre.store.reactions.iter().all(|reaction| reaction.guards.goals.is_empty()) {
            self.trigger(centre.name, &centre.store.reactions, event, &[]);
        } else {
            self.test_and_trigger(&centre.store.reactions.clone(), centre, event, now - centre.born);
        }
        if EXPLAINS && self.explains || !self.queue.is_empty() {
            self.run(centre, event, now - centre.born);
        }
    }

    /// Fires a timer, which has been taken out of the centre.
    pub fn ring(&mut self, centre: &mut Centre, timer: Arc<Reaction>, event: &Event, now: f64) {
        self.test_and_trigger(&[timer], centre, event, now - centre.born);
        self.run(centre, event, now - centre.born);
    }

    fn body<'a>(
        &'a mut self,
        centre: &'a mut Centre,
        reactions: &'a [Arc<Reaction>],
        (event, start): (&'a Event, &'a Event),
        now: f64,
    ) -> (Body<'a>, &'a mut Bindings, &'a mut Notes) {
        let Centre { name, laws, store, .. } = centre;
        let body = Body {
            here: *name,
            laws,
            store,
            reactions,
            now,
            event,
            start,
            effects: &mut self.effects,
            explains: self.explains,
            handled: 0,
            error: None,
            is_guard: false,
            endless_guard: None,
        };
        (body, &mut self.bindings, &mut self.notes)
    }

    fn test_and_trigger(
        &mut self,
        reactions: &[Arc<Reaction>],
        centre: &mut Centre,
        event: &Event,
        now: f64,
    ) {
        if self.is_halted {
            return;
        }
        let (mut body, bindings, _) = self.body(centre, reactions, (event, event), now);
        let barred = body.test_guards(event, &mut bindings.fuel).unwrap_or_default();
        match body.endless_guard {
            Some(reaction) => self.halt(&reaction, event),
            None => self.trigger(centre.name, reactions, event, &barred),
        }
    }

    fn trigger(&mut self, here: Symbol, reactions: &[Arc<Reaction>], event: &Event, barred: &[Barred]) {
        let (key, mut question, mut barred) = (event.subject.term.key(), None, barred.iter().peekable());
        self.bindings.fuel -= (reactions.len() / REACTIONS_A_UNIT) as i64;
        let is_halted = self.is_halted;
        for reaction in reactions.iter().filter(|reaction| !is_halted && reaction.may_hear(event, key, here))
        {
            let by_name = reaction.guards.first_false(event, here);
            let by_goal = barred.next_if(|barred| Arc::ptr_eq(&barred.reaction, reaction));
            if let Some(error) = by_goal.and_then(|barred| barred.error.as_ref()) {
                let message = format!("this reaction's guard raised an error, and counts as false: {error}");
                self.report(reaction.problem(message).into_warning());
            }
            // Whether its pattern fits is found when it runs. Explaining must know now, and pays for that itself.
            let is_told = EXPLAINS
                && self.explains
                && fits(&reaction.pattern, &event.subject, &mut Bindings::fuelled(i64::MAX)) == Ok(true);
            let note = is_told
                .then(|| self.notes.weigh(&mut question, here, event, reaction, (by_name, by_goal)))
                .flatten();
            if by_name.is_none() && by_goal.is_none() && self.in_flight <= MOST_IN_FLIGHT {
                self.in_flight += parts_in_flight(&event.subject.term);
                self.queue.push_back(Triggered { reaction: reaction.clone(), event: event.clone(), note });
            }
        }
    }

    fn run(&mut self, centre: &mut Centre, start: &Event, now: f64) {
        let mut reactions = centre.store.reactions.clone();
        while let Some(Triggered { reaction, event, note }) = self.queue.pop_front() {
            let is_overfull = self.in_flight > MOST_IN_FLIGHT;
            self.in_flight -= parts_in_flight(&event.subject.term);
            let (dice, fuel) = (note.map(|_| centre.store.dice.clone()), self.bindings.fuel);
            if !Arc::ptr_eq(&reactions, &centre.store.reactions) {
                reactions = centre.store.reactions.clone();
            }
            let (mut body, bindings, notes) = self.body(centre, &reactions, (&event, start), now);
            let proved = bindings
                .spend(1)
                .map_err(Error::from)
                .and_then(|()| body.prove(&reaction, &reaction.body, bindings));
            let endless_guard = body.endless_guard.take();
            if let Some((note, dice)) = note.zip(dice) {
                notes.conclude(note, &reaction, &proved, &mut body, (dice, fuel));
            }
            let reaction = endless_guard.unwrap_or(reaction);
            let is_ending = self.bindings.fuel < LAST_WORK || self.in_flight > MOST_IN_FLIGHT - 1000;
            if is_ending
                && !matches!(proved, Ok(false))
                && self.looping.len() < MOST_NAMED
                && !self.looping.iter().any(|known| known.term == reaction.term)
            {
                self.looping.push(reaction.clone());
            }
            match proved {
                Ok(true) => self.commit(centre, &reactions),
                failed => {
                    centre.store.roll_back();
                    self.effects.clear();
                    match failed {
                        Err(error) if error.is_endless() => self.halt(&reaction, start),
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
        if EXPLAINS && self.explains {
            self.notes.publish();
        }
    }

    fn commit(&mut self, centre: &mut Centre, reactions: &[Arc<Reaction>]) {
        centre.store.commit();
        if self.effects.is_empty() {
            return;
        }
        let mut effects = std::mem::take(&mut self.effects);
        for effect in effects.drain(..) {
            match effect {
                Effect::Raised(event, barred) => self.trigger(centre.name, reactions, &event, &barred),
                Effect::Link(to, request) => {
                    self.in_flight += parts_in_flight(&request.subject.term);
                    self.links.push_back(Link { from: centre.name, to, request });
                }
                Effect::Unheard(_) | Effect::Wrote(_) => {}
            }
        }
        self.effects = effects;
    }

    #[cold]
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
