//! The brain that runs one statechart for each of a seat's characters.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use cunning_core::games::{AgentId, Brain, Files, Journal, Mind, decode, encode};
use cunning_core::{BrainElement, Problem, Problems, Reading, Seed};
use cunning_statechart::{Agent, Chart, Detail, Saved, Scratch, Trail};

use super::casting::Cast;
use super::huddle::Huddle;
use super::motor::Motor;
use super::words::{self, Gym, Situation};
use crate::rules::{Action, Body, Brawler, HERO_SEAT, PARTNER_SEAT, TICKS_PER_SECOND, View};

/// Rounded up, so that 60 of them are not less than a second.
const TICK: Duration = Duration::from_nanos(1_000_000_000u64.div_ceil(TICKS_PER_SECOND as u64));

#[derive(Clone)]
pub struct Troupe {
    file: Option<String>,
    skill: f64,
    seed: Seed,
    cast: Cast,
    tick: u32,
    actors: BTreeMap<AgentId, Actor>,
    scratch: Scratch,
    pub(super) huddle: Option<Huddle>,
}

#[derive(Clone, Default)]
struct Actor {
    life: Life,
    motor: Motor,
    trail: Trail,
}

#[derive(Clone, Default)]
enum Life {
    #[default]
    Unborn,
    /// Restoring needs a view, so it waits for the next one.
    Stored(Box<Saved>),
    Running(Arc<Chart<Gym>>, Agent),
    /// Its chart failed to start. A reload tries again.
    Failed,
}

/// With no save, its chart had failed to start.
type StoredActor = (AgentId, Option<Saved>, Motor);

impl Troupe {
    pub fn new(
        view: &View<'_>,
        file: Option<&str>,
        skill: f64,
        seed: Seed,
        files: &mut Files,
    ) -> Result<Troupe, Problems> {
        Ok(Troupe {
            file: file.map(str::to_owned),
            skill,
            seed,
            cast: Cast::load(view.seat, file, view.rules, files)?,
            tick: 0,
            actors: BTreeMap::new(),
            scratch: Scratch::new(),
            huddle: Huddle::open(None, file, view, seed, files)?,
        })
    }

    /// Lets one character think, and gives its wishes.
    fn think(&mut self, view: &View<'_>, me: &Body, journal: &mut Journal) -> &mut Motor {
        let Troupe { scratch, tick, .. } = self;
        let actor = self.actors.entry(me.id).or_default();
        scratch.detail = if journal.watches(me.id) { Detail::Decisions } else { Detail::Trace };
        if words::blows_on(view, me).next().is_some() {
            actor.motor.deed = None;
        }
        let mut situation = Situation {
            view: *view,
            me,
            motor: &mut actor.motor,
            skill: self.skill,
            huddle: self.huddle.as_mut(),
        };
        let seed = || self.seed.derive("agent", me.id.0.into());
        if let Some(chart) = self.cast.chart(me.role, view.rules)
            && let Err(problem) = actor.life.live_a_tick(chart, seed, &mut situation, scratch)
        {
            actor.motor = Motor::default();
            journal.fault(problem);
        }
        actor.trail.record(scratch, *tick);
        scratch.drain_decisions().for_each(|decision| journal.decided(me.id, decision));
        scratch.drain_entered().for_each(|state| journal.entered(me.id, state));
        &mut actor.motor
    }
}

impl Life {
    fn live_a_tick(
        &mut self,
        chart: &Arc<Chart<Gym>>,
        seed: impl FnOnce() -> Seed,
        situation: &mut Situation<'_>,
        scratch: &mut Scratch,
    ) -> Result<(), Problem> {
        if let Life::Unborn | Life::Stored(_) = self {
            let agent = match std::mem::replace(self, Life::Failed) {
                Life::Stored(saved) => chart.restore(&saved, situation, scratch)?,
                _ => chart.start(seed(), situation, scratch)?,
            };
            *self = Life::Running(chart.clone(), agent);
        }
        let Life::Running(chart, agent) = self else { return Ok(()) };
        for event in words::events(situation.view, situation.me) {
            chart.send(agent, &event, situation, scratch)?;
        }
        chart.advance(agent, TICK, situation, scratch)
    }
}

impl Brain<Brawler> for Troupe {
    fn act(&mut self, view: &View<'_>, journal: &mut Journal) -> Action {
        self.actors.retain(|&id, _| view.body(id).is_some());
        self.huddle.iter_mut().for_each(|huddle| huddle.begin_tick(view, TICK, journal));
        let mut order = |body: &Body| self.think(view, body, journal).order(body, view);
        let action = match view.seat {
            HERO_SEAT => Action::Hero(self.think(view, view.hero, journal).pad(view.hero, view)),
            PARTNER_SEAT => Action::Partner(order(view.partner)),
            _ => Action::Gang(view.enemies.iter().map(|enemy| (enemy.id, order(enemy))).collect()),
        };
        self.huddle.iter_mut().for_each(|huddle| huddle.report(view, journal));
        self.tick = self.tick.saturating_add(1);
        action
    }

    fn reload(&mut self, view: &View<'_>, files: &mut Files) -> Result<(), Problems> {
        self.cast = Cast::load(view.seat, self.file.as_deref(), view.rules, files)?;
        self.huddle = Huddle::open(self.huddle.take(), self.file.as_deref(), view, self.seed, files)?;
        self.scratch.detail = Detail::Nothing;
        for (&id, actor) in &mut self.actors {
            let Some(me) = view.body(id) else { continue };
            match (&mut actor.life, self.cast.chart(me.role, view.rules)) {
                (Life::Running(chart, agent), Some(edited)) => {
                    let mut situation = Situation {
                        view: *view,
                        me,
                        motor: &mut actor.motor,
                        skill: self.skill,
                        huddle: self.huddle.as_mut(),
                    };
                    edited.adopt(agent, chart, &mut situation, &mut self.scratch)?;
                    if edited.source() != chart.source() {
                        actor.trail = Trail::default();
                    }
                    *chart = edited.clone();
                }
                (Life::Failed, _) => actor.life = Life::Unborn,
                _ => {}
            }
        }
        Ok(())
    }

    fn mind(&self, id: AgentId) -> Option<Mind> {
        let actor = self.actors.get(&id)?;
        let Life::Running(chart, agent) = &actor.life else { return None };
        Some(Mind::new("statechart", &chart.picture(agent, &actor.trail, words::name)))
    }

    fn doing(&self, id: AgentId) -> Option<String> {
        let Life::Running(chart, agent) = &self.actors.get(&id)?.life else { return None };
        Some(chart.doing(agent))
    }

    fn knows(&self, view: &View<'_>, id: AgentId) -> Vec<Reading> {
        let Some(me) = view.body(id) else { return Vec::new() };
        let mut motor = self.actors.get(&id).map(|actor| actor.motor.clone()).unwrap_or_default();
        let mut huddle = self.huddle.clone();
        let situation =
            Situation { view: *view, me, motor: &mut motor, skill: self.skill, huddle: huddle.as_mut() };
        self.cast.chart(me.role, view.rules).map(|chart| chart.facts(&situation)).unwrap_or_default()
    }

    fn parts(&self) -> Vec<BrainElement> {
        let charts = self.cast.charts().into_iter().flat_map(|chart| chart.parts());
        charts.chain(self.huddle.iter().flat_map(Huddle::parts)).collect()
    }

    fn duplicate(&self) -> Box<dyn Brain<Brawler>> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        let stored = |(&id, actor): (&AgentId, &Actor)| {
            let saved = match &actor.life {
                Life::Running(chart, agent) => Some(chart.save(agent)),
                Life::Stored(saved) => Some(Saved::clone(saved)),
                Life::Unborn => return None,
                Life::Failed => None,
            };
            Some((id, saved, actor.motor.clone()))
        };
        encode(&(
            self.tick,
            self.actors.iter().filter_map(stored).collect::<Vec<StoredActor>>(),
            &self.huddle,
        ))
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), Problems> {
        let (tick, actors, huddle): (u32, Vec<StoredActor>, _) = decode(saved)?;
        let actor = |(id, saved, motor): StoredActor| {
            let life = saved.map_or(Life::Failed, |saved| Life::Stored(Box::new(saved)));
            (id, Actor { life, motor, ..Actor::default() })
        };
        self.huddle = huddle;
        (self.tick, self.actors) = (tick, actors.into_iter().map(actor).collect());
        Ok(())
    }
}
