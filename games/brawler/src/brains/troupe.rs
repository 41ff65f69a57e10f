//! The brain that runs one chart or tree for each of a seat's characters.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use cunning_core::games::{AgentId, Brain, Files, Journal, Mind, decode, encode};
use cunning_core::{BrainElement, Problem, Problems, Reading, Seed};
use cunning_runtime::{Directory, Identity, Runner, SavedBrain};

use super::casting::{BoundChart, Cast, Casting};
use super::huddle::{Huddle, SavedHuddle};
use super::motor::Motor;
use super::words::{self, Situation};
use crate::rules::{
    Action, Body, Brawler, HERO_SEAT, PARTNER_SEAT, Role, TICKS_PER_SECOND, View, agent_name,
};

/// Rounded up, so that 60 of them are not less than a second.
const TICK: Duration = Duration::from_nanos(1_000_000_000u64.div_ceil(TICKS_PER_SECOND as u64));

#[derive(Clone)]
pub struct Troupe {
    casting: Casting,
    skill: f64,
    seed: Seed,
    cast: Cast,
    tick: u32,
    actors: BTreeMap<AgentId, Actor>,
    pub(super) huddle: Option<Huddle>,
}

#[derive(Clone)]
struct Actor {
    part: Arc<BoundChart>,
    runner: Runner,
    motor: Motor,
}

type Saved = (u32, Vec<(AgentId, SavedBrain, Motor)>, Option<SavedHuddle>);

impl Troupe {
    pub fn new(
        view: &View<'_>,
        casting: Casting,
        skill: f64,
        seed: Seed,
        files: &mut Files,
    ) -> Result<Troupe, Problems> {
        Ok(Troupe {
            skill,
            seed,
            cast: Cast::load(view.seat, &casting, view.rules, files)?,
            tick: 0,
            actors: BTreeMap::new(),
            huddle: Huddle::open(None, casting.file.as_deref(), view, seed, files)?,
            casting,
        })
    }

    fn identity(&self, id: AgentId) -> Identity {
        Identity::new(&agent_name(id), self.seed.derive("agent", id.0.into()))
    }

    fn new_actor(&self, id: AgentId, role: Role, view: &View<'_>) -> Actor {
        let part = self.cast.part(role, view.rules).clone();
        Actor { runner: Runner::new(part.brain.clone(), self.identity(id)), part, motor: Motor::default() }
    }

    /// Lets one character think, and gives its wishes.
    fn think(&mut self, view: &View<'_>, me: &Body, journal: &mut Journal) -> &mut Motor {
        let newcomer = (!self.actors.contains_key(&me.id)).then(|| self.new_actor(me.id, me.role, view));
        let Actor { part, runner, motor } =
            self.actors.entry(me.id).or_insert_with(|| newcomer.expect("it is new"));
        if words::blows_on(view, me).next().is_some() {
            motor.deed = None;
        }
        for event in words::events(*view, me) {
            runner.tell(event.into()).unwrap_or_else(|problem| journal.fault(problem));
        }
        let mut situation =
            Situation { view: *view, me, motor, skill: self.skill, huddle: self.huddle.as_mut() };
        runner.in_match(
            (me.id, self.tick),
            &mut part.vocabulary.bind(&mut situation),
            journal,
            |runner, context| runner.step(TICK, context),
        );
        if runner.fault().is_some() {
            *motor = Motor::default();
        }
        motor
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
        self.cast = Cast::load(view.seat, &self.casting, view.rules, files)?;
        self.huddle = Huddle::open(self.huddle.take(), self.casting.file.as_deref(), view, self.seed, files)?;
        for (&id, Actor { part, runner, motor }) in &mut self.actors {
            let Some(me) = view.body(id) else { continue };
            *part = self.cast.part(me.role, view.rules).clone();
            let mut situation =
                Situation { view: *view, me, motor, skill: self.skill, huddle: self.huddle.as_mut() };
            runner.reload_in_match(&part.brain, &mut part.vocabulary.bind(&mut situation))?;
        }
        Ok(())
    }

    fn mind(&self, id: AgentId) -> Option<Mind> {
        self.actors.get(&id)?.runner.mind(&words::name)
    }

    fn doing(&self, id: AgentId) -> Option<String> {
        self.actors.get(&id)?.runner.doing()
    }

    fn knows(&self, view: &View<'_>, id: AgentId) -> Vec<Reading> {
        let Some(me) = view.body(id) else { return Vec::new() };
        let actor = self.actors.get(&id).cloned().unwrap_or_else(|| self.new_actor(id, me.role, view));
        let (Actor { part, runner, mut motor }, mut huddle) = (actor, self.huddle.clone());
        let mut situation =
            Situation { view: *view, me, motor: &mut motor, skill: self.skill, huddle: huddle.as_mut() };
        runner.knows(&part.vocabulary.bind(&mut situation), Directory::EMPTY)
    }

    fn parts(&self) -> Vec<BrainElement> {
        let brains = self.cast.parts().map(|part| &part.brain).chain(self.huddle.iter().map(Huddle::brain));
        brains.flat_map(|brain| brain.elements()).collect()
    }

    fn duplicate(&self) -> Box<dyn Brain<Brawler>> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        let actors = self.actors.iter().map(|(&id, actor)| (id, actor.runner.save(), actor.motor.clone()));
        let saved: Saved = (self.tick, actors.collect(), self.huddle.as_ref().map(Huddle::save));
        encode(&saved)
    }

    fn restore(&mut self, view: &View<'_>, saved: &[u8]) -> Result<(), Problems> {
        let (tick, actors, huddle): Saved = decode(saved)?;
        for (id, saved, motor) in actors {
            let Some(me) = view.body(id) else { continue };
            let part = self.cast.part(me.role, view.rules).clone();
            self.actors
                .insert(id, Actor { runner: Runner::restore_in_match(&part.brain, saved)?, part, motor });
        }
        self.tick = tick;
        Ok(self.huddle.iter_mut().zip(huddle).try_for_each(|(huddle, saved)| huddle.restore(saved))?)
    }

    fn migrate(&self, saved: Vec<u8>) -> Result<Vec<u8>, Problem> {
        // With no save, its chart had failed to start.
        type Earlier = (AgentId, Option<cunning_statechart::Saved>, Motor);
        let (tick, actors, huddle): (u32, Vec<Earlier>, Option<_>) = decode(&saved)?;
        let actors = actors.into_iter().map(|(id, saved, motor)| {
            let saved = saved.filter(|saved| !saved.is_stopped());
            (id, SavedBrain::running_or_stopped(self.identity(id), saved.map(Into::into)), motor)
        });
        let saved: Saved =
            (tick, actors.collect(), self.huddle.as_ref().zip(huddle).map(|(own, old)| own.migrate(old)));
        Ok(encode(&saved))
    }
}
