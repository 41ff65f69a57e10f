//! Joins a way of thinking to the body.

use std::sync::Arc;

use cunning_core::games::{AgentId, Brain, Files, Journal, Mind, decode, encode};
use cunning_core::{BrainElement, Problem, Problems, Reading, Seed, Stream};
use cunning_senses::Explanation;

use super::words::{Situation, WORDS};
use crate::body::{Body, Goal, NEEDS, PREFERENCES, TARGETS};
use crate::nav::Atlas;
use crate::rules::{Action, Deathmatch, SEATS, TICKS_PER_SECOND, View};

pub const THINK_EVERY: u32 = TICKS_PER_SECOND / 4;

/// The part of a brain that gives the body its orders.
pub trait Thinker: Clone + Send + 'static {
    fn think(&mut self, situation: &mut Situation<'_>, agent: AgentId, journal: &mut Journal);

    fn reload(&mut self, _situation: &mut Situation<'_>, _files: &mut Files) -> Result<(), Problems> {
        Ok(())
    }

    fn mind(&self) -> Option<Mind>;

    fn doing(&self) -> Option<String> {
        None
    }

    fn knows(&self, situation: &mut Situation<'_>) -> Vec<Reading> {
        WORDS.readings(situation)
    }

    fn parts(&self) -> Vec<BrainElement> {
        Vec::new()
    }

    fn save(&self) -> Vec<u8>;

    fn restore(&mut self, saved: &[u8]) -> Result<(), Problem>;

    /// See [`Brain::migrate`].
    fn migrate(&self, saved: Vec<u8>) -> Result<Vec<u8>, Problem> {
        Ok(saved)
    }

    fn finish(&mut self, _situation: &Situation<'_>) {}

    fn memory(&self) -> Option<Vec<u8>> {
        None
    }
}

#[derive(Clone)]
pub struct Bot<T> {
    thinker: T,
    pub body: Body,
    atlas: Arc<Atlas>,
    pub tick: u32,
}

impl<T: Thinker> Bot<T> {
    pub fn new(thinker: T, skill: f32, seed: Seed, view: &View<'_>, atlas: Arc<Atlas>) -> Bot<T> {
        let mut body = Body::new(skill, seed.derive("body", 0));
        body.fit(view, true);
        Bot { thinker, body, atlas, tick: 0 }
    }

    /// Thinks if it is time to, once the body has taken in this view.
    pub fn think(&mut self, view: &View<'_>, journal: &mut Journal) {
        self.tick = view.tick;
        // Bots think on different ticks, which evens out the work.
        if (view.tick + 4 * view.seat as u32).is_multiple_of(THINK_EVERY) {
            let mut situation = Situation { view: *view, body: &mut self.body, atlas: &self.atlas };
            self.thinker.think(&mut situation, AgentId(view.seat as u32), journal);
            self.body.heed(view, &self.atlas);
        }
    }

    /// What it knows, given a copy of its body that has taken in this view, and the name of each seat.
    pub fn readings<'a>(
        &self,
        mut body: Body,
        view: &View<'_>,
        name: impl Fn(usize) -> &'a str,
    ) -> Vec<Reading> {
        let explain = |explanation: Explanation| {
            let about = explanation.target().map_or("hearing", |seat| name(seat as usize));
            Reading::remark(about, explanation.at_tick(view.tick, TICKS_PER_SECOND))
        };
        let mut known: Vec<Reading> = body.recollection.senses.explanations().map(explain).collect();
        known.extend(self.thinker.knows(&mut Situation { view: *view, body: &mut body, atlas: &self.atlas }));
        known
    }
}

impl<T: Thinker> Brain<Deathmatch> for Bot<T> {
    fn act(&mut self, view: &View<'_>, journal: &mut Journal) -> Action {
        self.body.take_in(view, &self.atlas);
        self.think(view, journal);
        self.body.act(view, &self.atlas)
    }

    fn reload(&mut self, view: &View<'_>, files: &mut Files) -> Result<(), Problems> {
        let before = std::mem::replace(&mut self.atlas, Atlas::of(view.level, &view.rules.movement));
        self.body.fit(view, !self.atlas.is_like(&before));
        self.thinker.reload(&mut Situation { view: *view, body: &mut self.body, atlas: &self.atlas }, files)
    }

    fn mind(&self, _: AgentId) -> Option<Mind> {
        Some(self.thinker.mind()?.with_overlay(&self.body.awareness(self.tick, &self.atlas)))
    }

    fn doing(&self, _: AgentId) -> Option<String> {
        self.thinker.doing()
    }

    fn knows(&self, view: &View<'_>, _: AgentId) -> Vec<Reading> {
        let mut body = self.body.clone();
        body.fit(view, false);
        if self.tick != view.tick || view.tick == 0 {
            body.take_in(view, &self.atlas);
        }
        self.readings(body, view, |seat| SEATS.get(seat).map_or("", |seat| seat.name))
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.thinker.parts()
    }

    fn duplicate(&self) -> Box<dyn Brain<Deathmatch>> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        encode(&(&self.body, self.tick, self.thinker.save()))
    }

    fn restore(&mut self, view: &View<'_>, saved: &[u8]) -> Result<(), Problems> {
        let thinker: Vec<u8>;
        (self.body, self.tick, thinker) = decode(saved)?;
        self.body.fit(view, false);
        Ok(self.thinker.restore(&thinker)?)
    }

    fn migrate(&self, saved: Vec<u8>) -> Result<Vec<u8>, Problem> {
        let (body, rest) = Body::migrate(&saved)?;
        let (tick, thinker): (u32, Vec<u8>) = decode(rest)?;
        Ok(encode(&(body, tick, self.thinker.migrate(thinker)?)))
    }

    fn finish(&mut self, view: &View<'_>) {
        self.thinker.finish(&Situation { view: *view, body: &mut self.body, atlas: &self.atlas });
    }

    fn memory(&self) -> Option<Vec<u8>> {
        self.thinker.memory()
    }
}

/// Gives any order, about once a second.
#[derive(Clone)]
pub struct Whim(pub Stream);

impl Thinker for Whim {
    fn think(&mut self, situation: &mut Situation<'_>, _: AgentId, _: &mut Journal) {
        let (Whim(stream), order) = (self, &mut situation.body.order);
        if stream.chance(0.25) {
            let need = NEEDS[stream.below(NEEDS.len())].1;
            let goals = [
                Goal::Roam,
                Goal::Fetch(need),
                Goal::Flee,
                Goal::Investigate,
                Goal::Engage(stream.between(0.0, 800.0)),
            ];
            order.goal = goals[stream.below(goals.len())];
            order.target = stream.pick(&TARGETS).map(|target| target.1).filter(|_| stream.chance(0.5));
            order.weapon = stream.pick(&PREFERENCES).map(|preference| preference.1);
        }
    }

    fn mind(&self) -> Option<Mind> {
        Some(Mind::new("none", &()))
    }

    fn save(&self) -> Vec<u8> {
        encode(&self.0)
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), Problem> {
        self.0 = decode(saved)?;
        Ok(())
    }
}
