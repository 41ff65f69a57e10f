//! The order in which requests, links and timers are served.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use cunning_core::{Decision, Problem, Seed};
use cunning_logic::machine::{Bindings, Detached};
use cunning_logic::{Symbol, Term};

use crate::address::Address;
use crate::amendments::Amendments;
use crate::centre::{Centre, Store};
use crate::env_request::Unserved;
use crate::error::Error;
use crate::event::{Event, Party, Phase};
use crate::queue::Waiting;
use crate::reacting::Reactor;
use crate::{Laws, Primitive, Reply, Request, Ticket};

const MOST_WAITING: usize = 10_000;

/// Tuple centres that share a clock, and can link to one another. A clone goes on exactly as the original would, and so
/// does one that is saved and read back with serde.
#[derive(Clone)]
pub struct Centres {
    /// Whether it explains what became of each reaction. That changes no result.
    pub explains: bool,
    /// The work that may follow from one call, at about 20 for a short reaction. Past it, the chain counts as endless. It is
    /// 1,000,000 at first.
    pub budget: u64,
    /// The parts that all their tuples, waiting requests and added reactions may come to. A part takes up to 64 bytes, and
    /// `cell(1, 2)` counts as 5. It is 7,000,000 at first.
    pub capacity: usize,
    pub(crate) all: Vec<Centre>,
    pub(crate) seed: Seed,
    /// In milliseconds.
    pub(crate) now: f64,
    pub(crate) tickets: u64,
    /// For requests that waited, until they are claimed.
    pub(crate) answers: BTreeMap<Ticket, Term>,
    pub(crate) reactor: Reactor,
    pub(crate) unserved: Unserved,
    /// The addresses that another centre has stood in for, so that each is warned of once.
    pub(crate) stood_in_for: Vec<Symbol>,
    scratch: Bindings,
    /// Completions of links, on their way back to the centre at an index.
    returning: VecDeque<(usize, Event)>,
}

/// The request that a call is about, and once it is known what became of it.
pub(crate) type Asked = Option<(Ticket, Option<Result<Option<Term>, Error>>)>;

impl Centres {
    /// With no centre yet. The seed decides `urd` and its like.
    pub fn new(seed: Seed) -> Centres {
        let (all, answers, reactor, unserved, stood_in_for, scratch, returning) = Default::default();
        Centres {
            explains: false,
            budget: 1_000_000,
            capacity: 7_000_000,
            all,
            seed,
            now: 0.0,
            tickets: 0,
            answers,
            reactor,
            unserved,
            stood_in_for,
            scratch,
            returning,
        }
    }

    /// Makes a centre, or gives new laws to the one of this name, and returns the name as a symbol. A name may have
    /// arguments and a node, as `seat(1,2)@localhost:20505` does.
    ///
    /// New laws keep the tuples, the waiting requests and the reactions that `out_s` added. A reaction that has been
    /// removed, as a timer is when it fires, stays away unless it was edited.
    pub fn install(&mut self, name: &str, laws: &Laws) -> Symbol {
        let name = Symbol::new(name);
        let index = self.index_of(name).unwrap_or_else(|| self.found(name));
        let centre = &mut self.all[index];
        let (reactions, dropped) = Amendments::of(centre).applied_to(laws);
        (*centre.store.edit_reactions(), centre.laws) = (reactions, laws.clone());
        centre.store.commit();
        dropped
            .into_iter()
            .chain(laws.misnamed(centre.name))
            .for_each(|problem| self.reactor.report(problem));
        self.reactor.begin(self.budget, self.explains);
        self.serve(index, &mut None);
        self.settle(&mut None);
        name
    }

    /// Serves an agent's request, and all that follows from it. It is an error if there is no such centre, or the request
    /// makes no sense, as `out(X)` does. What goes wrong in reactions is in [`drain_problems`](Self::drain_problems).
    pub fn request(&mut self, agent: Symbol, centre: Symbol, request: Request) -> Result<Reply, Problem> {
        let index = self.index_of(centre).ok_or_else(|| {
            Problem::new(format!("there is no centre `{centre}`"))
                .suggesting(centre.name(), self.all.iter().map(|known| known.name.name()))
        })?;
        request.subject.term.check().map_err(|error| Problem::new(error.to_string()))?;
        self.reactor.begin(self.budget, self.explains);
        let ticket = Ticket(self.tickets + 1);
        let mut asked = Some((ticket, None));
        let source =
            if request.primitive.is_of_environment() { Party::Resource(agent) } else { Party::Agent(agent) };
        self.admit(index, source, request, &mut asked);
        self.settle(&mut asked);
        match asked.and_then(|asked| asked.1) {
            None => Ok(Reply::Waiting(ticket)),
            Some(Ok(result)) => Ok(result.map_or(Reply::Failed, Reply::Done)),
            Some(Err(error)) => Err(Problem::new(error.to_string())),
        }
    }

    /// What has become of a request that had to wait. Its result is given once; after that, or a cancel, it has failed.
    pub fn claim(&mut self, ticket: Ticket) -> Reply {
        match self.answers.remove(&ticket) {
            Some(result) => Reply::Done(result),
            None if self.all.iter().any(|centre| centre.store.waiting.has(ticket)) => Reply::Waiting(ticket),
            None => Reply::Failed,
        }
    }

    /// Withdraws a waiting request. If it has been served already, this returns its result, so that no tuple is lost.
    pub fn cancel(&mut self, ticket: Ticket) -> Option<Term> {
        self.all.iter_mut().find_map(|centre| centre.store.waiting.remove(ticket));
        self.answers.remove(&ticket)
    }

    /// Claims every request that has been served since it had to wait, oldest first.
    pub fn drain_served(&mut self) -> impl Iterator<Item = (Ticket, Term)> + use<> {
        std::mem::take(&mut self.answers).into_iter()
    }

    /// Moves the clock on, and fires each timer at its own instant.
    pub fn advance(&mut self, elapsed: Duration) {
        let end = self.now + elapsed.as_nanos() as f64 / 1e6;
        self.remind_of_environment();
        self.reactor.begin(self.budget, self.explains);
        while let Some((instant, ..)) =
            self.next_timer().filter(|timer| timer.0 <= end && !self.reactor.is_halted)
        {
            self.now = self.now.max(instant);
            self.settle(&mut None);
        }
        self.now = end;
    }

    /// A centre's tuples, oldest first. No reaction hears of it.
    pub fn tuples(&self, centre: Symbol) -> Vec<Term> {
        let all = self.index_of(centre).map(|index| self.all[index].store.space.all());
        all.into_iter().flatten().map(|entry| entry.1.term.clone()).collect()
    }

    /// Those of them that match a template. It may build an index, and so needs `&mut`.
    pub fn peek(&mut self, centre: Symbol, template: &Term) -> Vec<Term> {
        self.scratch.fuel = i64::MAX;
        let (template, mut found) = (template.clone().into(), Vec::new());
        let Some(index) = self.index_of(centre) else { return found };
        let keep = |_, tuple: &Detached| found.push(tuple.term.clone());
        self.all[index]
            .store
            .space
            .each_match(&template, &mut self.scratch, keep)
            .map_or(Vec::new(), |()| found)
    }

    /// A number that is different after every change to a centre, for a host that keeps a copy of what it read.
    pub fn revision(&self, centre: Symbol) -> u64 {
        self.index_of(centre).map_or(0, |index| self.all[index].store.revision)
    }

    /// An error for each chain that was stopped as endless, and a warning for each reaction that an error rolled back.
    pub fn drain_problems(&mut self) -> impl Iterator<Item = Problem> {
        self.reactor.problems.drain(..)
    }

    /// If it [`explains`](Self::explains): each event that matched a reaction, with its centre.
    pub fn drain_decisions(&mut self) -> impl Iterator<Item = (Symbol, Decision)> {
        self.reactor.notes.finished.drain(..)
    }

    #[inline]
    pub(crate) fn index_of(&self, name: Symbol) -> Option<usize> {
        let found = self.all.iter().position(|centre| centre.name == name || centre.address == name);
        found.or_else(|| self.index_by_address(name))
    }

    #[cold]
    fn index_by_address(&self, name: Symbol) -> Option<usize> {
        let address = Address::named(name).symbol();
        self.all.iter().position(|centre| centre.address == address)
    }

    pub(crate) fn found(&mut self, name: Symbol) -> usize {
        let store = Store::new(Vec::new(), self.seed.derive(name.name(), 0).stream());
        self.all.push(Centre::new(name, Laws::default(), self.now, store));
        self.all.len() - 1
    }

    /// A centre's own time, in milliseconds.
    #[inline]
    pub(crate) fn age_of(&self, index: usize) -> f64 {
        self.now - self.all[index].born
    }

    /// What counts towards the capacity.
    #[inline]
    pub(crate) fn parts_held(&self) -> usize {
        let held = self.all.iter().map(|centre| centre.store.space.parts() + centre.parts_beside_tuples());
        held.sum::<usize>() + self.unserved.parts
    }

    /// The earliest timer's instant on the shared clock, its centre and its place there.
    fn next_timer(&self) -> Option<(f64, usize, usize)> {
        let timers = self.all.iter().enumerate().flat_map(|(index, centre)| {
            let reactions = centre.store.reactions.iter().enumerate();
            reactions
                .filter_map(move |(place, reaction)| Some((centre.born + reaction.instant()?, index, place)))
        });
        timers.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Tells a centre how much it may hold, before anything is added to it.
    #[inline]
    fn allot(&mut self, index: usize) {
        let held_else = self.parts_held() - self.all[index].store.space.parts();
        self.all[index].store.room = self.capacity.saturating_sub(held_else);
    }

    /// With no reaction to its primitive there is no need to make the event.
    #[inline]
    pub(crate) fn raise(
        &mut self,
        index: usize,
        primitive: Option<Primitive>,
        event: impl FnOnce() -> Event,
    ) {
        if self.all[index].store.reactions.iter().any(|reaction| reaction.primitive == primitive) {
            self.allot(index);
            self.reactor.raise(&mut self.all[index], &event(), self.now);
        }
    }

    pub(crate) fn admit(&mut self, index: usize, source: Party, request: Request, asked: &mut Asked) {
        self.tickets += 1;
        let target = self.all[index].name;
        let waiting = Waiting { ticket: Ticket(self.tickets), source, request, time: self.age_of(index) };
        let primitive = waiting.request.primitive;
        if primitive.is_heard() && !self.reactor.passes_over_invocation(&self.all[index], primitive) {
            self.raise(index, Some(primitive), || waiting.event(target, Phase::Invocation, None));
        }
        // Those that were there first are served first.
        self.serve(index, asked);
        let only_looks = matches!(primitive, Primitive::Rd | Primitive::Rdp | Primitive::In | Primitive::Inp);
        if !only_looks {
            self.allot(index);
        }
        let Centre { laws, store, .. } = &mut self.all[index];
        let outcome = match store.attempt(&waiting.request, laws, &mut self.scratch) {
            Ok(None) if waiting.request.primitive.waits() && store.waiting.len() < MOST_WAITING => {
                self.allot(index);
                let store = &mut self.all[index].store;
                match store.check_room(waiting.request.subject.term.size() as usize) {
                    Ok(()) => return store.waiting.push(waiting),
                    Err(full) => Err(full),
                }
            }
            Ok(None) if waiting.request.primitive.waits() => {
                Err(format!("the centre has its limit of {MOST_WAITING} requests waiting").into())
            }
            outcome => outcome,
        };
        self.complete(index, &waiting, outcome, asked);
        self.serve(index, asked);
    }

    /// Serves the oldest waiting request that can be, until none can.
    #[inline(always)]
    pub(crate) fn serve(&mut self, index: usize, asked: &mut Asked) {
        if self.all[index].store.waiting.len() > 0 {
            self.serve_woken(index, asked);
        }
    }

    fn serve_woken(&mut self, index: usize, asked: &mut Asked) {
        while let Some(waiting) = self.all[index].store.waiting.next_woken() {
            let Centre { laws, store, .. } = &mut self.all[index];
            let dice = store.dice.clone();
            let outcome = store.attempt(&waiting.request, laws, &mut self.scratch);
            if matches!(outcome, Ok(None)) {
                // Which requests are tried in vain is not saved, so that must leave no trace.
                store.dice = dice;
            } else {
                store.waiting.remove(waiting.ticket);
                self.complete(index, &waiting, outcome, asked);
            }
        }
    }

    #[inline(always)]
    fn complete(
        &mut self,
        index: usize,
        served: &Waiting,
        outcome: Result<Option<Detached>, Error>,
        asked: &mut Asked,
    ) {
        let (target, result) = (self.all[index].name, outcome.as_ref().ok().and_then(Option::as_ref));
        let phase = if result.is_some() { Phase::Success } else { Phase::Failure };
        let found = if matches!(outcome, Ok(None)) { self.counterexample(index, served) } else { None };
        let event = || served.event(target, phase, result.or(found.as_ref()));
        if served.request.primitive.is_heard() {
            self.raise(index, Some(served.request.primitive), event);
            if let Party::Centre(sender) = served.source
                && sender != target
            {
                let back = self.index_of(sender).map(|at| (at, Event { time: self.age_of(at), ..event() }));
                self.returning.extend(back);
            }
        }
        match (asked, outcome) {
            (Some((ticket, reply)), outcome) if *ticket == served.ticket => {
                *reply = Some(outcome.map(|result| result.map(|result| result.term)));
            }
            (_, Ok(Some(result))) if matches!(served.source, Party::Agent(_)) => {
                drop(self.answers.insert(served.ticket, result.term))
            }
            (_, Err(error)) => self.reactor.report(
                Problem::new(format!("`{target} ? {:.80}` failed: {error}", served.request)).into_warning(),
            ),
            _ => {}
        }
    }

    /// What made a probe of absence fail, which its completion carries. It is looked for only if that may be heard.
    #[inline(never)]
    fn counterexample(&mut self, index: usize, failed: &Waiting) -> Option<Detached> {
        let (Request { primitive, subject }, Centre { laws, store, .. }) =
            (&failed.request, &mut self.all[index]);
        let opposite = Request { primitive: primitive.opposite()?, subject: subject.clone() };
        let is_heard = matches!(failed.source, Party::Centre(_))
            || store.reactions.iter().any(|reaction| reaction.primitive == Some(*primitive));
        is_heard.then(|| store.attempt(&opposite, laws, &mut self.scratch).ok().flatten()).flatten()
    }

    /// Delivers links, their completions and the timers that are due, until there are none.
    #[inline(always)]
    pub(crate) fn settle(&mut self, asked: &mut Asked) {
        let has_timers = |centre: &Centre| centre.store.reactions.iter().any(|it| it.primitive.is_none());
        if !self.returning.is_empty() || self.reactor.has_links() || self.all.iter().any(has_timers) {
            self.deliver_all(asked);
        }
    }

    fn deliver_all(&mut self, asked: &mut Asked) {
        loop {
            if let Some((index, event)) = self.returning.pop_front() {
                self.raise(index, event.primitive, || event);
                self.serve(index, asked);
            } else if let Some(link) = self.reactor.next_link() {
                self.deliver(link, asked);
            } else if let Some((_, index, place)) =
                self.next_timer().filter(|timer| timer.0 <= self.now && !self.reactor.is_halted)
            {
                self.allot(index);
                let centre = &mut self.all[index];
                let timer = centre.store.edit_reactions().remove(place);
                centre.store.commit();
                let (subject, here) = (timer.pattern.term.clone().into(), Party::Centre(centre.name));
                let (phase, time) = (Phase::Invocation, self.now - centre.born);
                let event = Event { primitive: None, subject, phase, source: here, target: here, time };
                self.reactor.ring(centre, timer, &event, self.now);
                self.serve(index, asked);
            } else {
                return;
            }
        }
    }
}

impl Waiting {
    #[inline]
    fn event(&self, target: Symbol, phase: Phase, result: Option<&Detached>) -> Event {
        self.request.event(self.source, target, phase, result, self.time)
    }
}
