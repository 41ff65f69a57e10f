//! The brawler's rules. They know no brain: every character moves by its seat's actions.

mod action;
mod arrivals;
mod body;
mod bottle;
mod combat;
mod cue;
mod figures;
mod gang;
mod hero;
mod legality;
mod motion;
mod numeric;
mod partner;
mod scene;
mod stage;
mod tally;
#[cfg(test)]
pub mod tests;
mod validation;
mod view;

use std::sync::Arc;

use cunning_core::games::{
    AgentId, AgentInfo, Checksum, Game, Incident, Journal, MeasureInfo, Outcome, RuleValues, Seat, Setup,
};
use cunning_core::{Problem, Problems, Stream, Ticks};
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use action::{Action, Deed, Order, Pad};
use arrivals::Arrivals;
pub use body::{Body, Facing, Pose};
use bottle::ThrownBottle;
use cue::Cues;
pub use cue::{Cue, CueKind};
pub use figures::{Class, Mode, Role, Rules, Stage};
use hero::Hero;
pub use partner::SITTING_REACH;
use scene::Scene;
use tally::Tally;
pub use view::View;

pub const RULES_FILE: &str = "brawler.toml";
pub const TICKS_PER_SECOND: u32 = 60;
pub const TICK_SECONDS: f32 = 1.0 / TICKS_PER_SECOND as f32;

pub const HERO_SEAT: Seat = Seat(0);
pub const GANG_SEAT: Seat = Seat(1);
pub const PARTNER_SEAT: Seat = Seat(2);
pub const HERO: AgentId = AgentId(0);
pub const PARTNER: AgentId = AgentId(1);

pub const MEASURES: &[MeasureInfo] = &[
    MeasureInfo { name: "demolished", summary: "enemies that the hero demolished" },
    MeasureInfo { name: "knockouts", summary: "times that the hero was out cold" },
    MeasureInfo { name: "best_combo", summary: "the most blows that he landed in a row" },
    MeasureInfo { name: "wave", summary: "the wave that he reached" },
    MeasureInfo { name: "partner_gone", summary: "1 if she was carried out" },
];

/// A beat 'em up: a hero, his partner, and a gang that has come to wreck his gym.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Brawler {
    rules: Arc<Rules>,
    tick: Ticks,
    random: Stream,
    hero: Hero,
    partner: Body,
    /// In order of arrival, which is the order of id.
    enemies: Vec<Body>,
    bottle: Option<ThrownBottle>,
    /// The enemy who has the partner.
    carrier: Option<AgentId>,
    /// The hero's health below which she wants to throw a bottle.
    risk_level: u32,
    arrivals: Arrivals,
    tally: Tally,
    cues: Cues,
}

impl Brawler {
    fn public_view(&self) -> View<'_> {
        self.view(HERO_SEAT)
    }

    fn is_lost(&self) -> bool {
        self.partner.pose == Pose::Gone && self.hero.body.pose == Pose::OutCold
    }

    fn read_rules(setup: &mut Setup) -> Result<Arc<Rules>, Problems> {
        Rules::read(&setup.files.open(RULES_FILE)?, &setup.set).map(Arc::new)
    }

    fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Body> {
        [&mut self.hero.body, &mut self.partner].into_iter().chain(&mut self.enemies)
    }

    fn obey(&mut self, actions: &[Option<Action>], rules: &Rules) {
        let (mut pad, mut gang, mut partner) = (Pad::default(), &[][..], Order::default());
        for action in actions.iter().flatten() {
            match action {
                Action::Hero(given) => pad = *given,
                Action::Gang(given) => gang = given,
                Action::Partner(given) => partner = *given,
            }
        }
        let health = self.hero.body.health;
        self.hero.control(pad, rules, &mut self.bottle, &mut self.cues);
        if health > 0 {
            self.tally.healed = self.tally.healed.saturating_add(self.hero.body.health - health);
        }
        for index in 0..self.enemies.len() {
            let order = gang.iter().find(|order| order.0 == self.enemies[index].id);
            self.command_enemy(index, order.map_or_else(Order::default, |order| order.1), rules);
        }
        self.command_partner(partner, rules);
    }
}

/// The name that commands and the studio know an agent by.
pub fn agent_name(id: AgentId) -> String {
    match id {
        HERO => "hero".to_owned(),
        PARTNER => "partner".to_owned(),
        AgentId(id) => format!("enemy-{}", id - PARTNER.0),
    }
}

impl Game for Brawler {
    type View<'a> = View<'a>;
    type Action = Action;
    type Scene = Scene;

    const RULES_READ_AT_START: &'static [&'static str] = &["partner.risk_floor", "partner.risk_ceilings"];

    fn start(setup: &mut Setup) -> Result<Brawler, Problems> {
        if setup.map.is_some() {
            let help = "the size of the gym is under [stage] in the rules file";
            return Err(Problem::new("the brawler has no maps").with_help(help).into());
        }
        let rules = Self::read_rules(setup)?;
        let mut random = setup.seed.derive("world", 0).stream();
        let floor = rules.partner.risk_floor;
        let ceiling = *random.pick(&rules.partner.risk_ceilings).unwrap_or(&floor);
        let beside_him = Vec3::new(-1.5, 0.0, -0.5);
        Ok(Brawler {
            tick: Ticks::ZERO,
            hero: Hero::new(Body::new(HERO, Role::Hero, Vec3::ZERO, &rules)),
            partner: Body::new(PARTNER, Role::Partner, beside_him, &rules),
            enemies: Vec::new(),
            bottle: None,
            carrier: None,
            risk_level: floor + random.below((ceiling - floor) as usize) as u32,
            arrivals: Arrivals::default(),
            tally: Tally::default(),
            cues: Cues::default(),
            random,
            rules,
        })
    }

    fn reload(&mut self, setup: &mut Setup) -> Result<(), Problems> {
        let new = Self::read_rules(setup)?;
        let old = std::mem::replace(&mut self.rules, new.clone());
        for body in self.bodies_mut() {
            if let Role::Enemy(class) = &mut body.role {
                let same = new.classes.find(old.classes.name(*class));
                *class =
                    same.or(new.classes.find(&new.classic.class)).expect("the classic class was checked");
            }
            if let Some(blow) = &mut body.blow {
                match new.moves.find(old.moves.name(blow.row)) {
                    Some(row) => blow.row = row,
                    None => body.hold(if body.is_airborne() { Pose::Jump } else { Pose::Stand }),
                }
            }
            body.health = body.health.min(new.full_health(body.role));
        }
        Ok(())
    }

    fn must_act(&self, _seat: Seat) -> bool {
        true
    }

    fn view(&self, seat: Seat) -> View<'_> {
        View {
            seat,
            rules: &self.rules,
            hero: &self.hero.body,
            partner: &self.partner,
            enemies: &self.enemies,
            bottle: self.bottle.as_ref().map(|bottle| &bottle.seen),
            carrier: self.carrier,
            power: self.hero.power(&self.rules),
            wake: self.hero.wake,
            wave: self.arrivals.wave,
            demolished: self.tally.demolished,
            cues: self.cues.latest(),
            risk_level: (seat == PARTNER_SEAT).then_some(self.risk_level),
        }
    }

    fn check(&self, seat: Seat, action: &Action) -> Result<(), String> {
        action.check(seat, &self.view(seat))
    }

    fn step(&mut self, actions: &[Option<Action>], _journal: &mut Journal) {
        let rules = &*self.rules.clone();
        self.tick += Ticks::ONE;
        self.cues.begin_tick(self.tick);
        self.tally.age();
        self.hero.body.age(rules);
        self.partner.age(rules);
        self.age_enemies(rules);

        self.obey(actions, rules);

        for body in [&mut self.hero.body, &mut self.partner].into_iter().chain(&mut self.enemies) {
            body.travel(rules, &mut self.cues);
        }
        motion::make_room(&mut self.enemies, &self.hero.body, rules);
        self.carry_partner(rules);
        self.resolve_blows(rules);
        self.fly_bottle(rules);
        self.admit_enemies(rules);
        if self.is_lost() {
            self.cues.add(CueKind::Lost, &self.hero.body);
        }
    }

    fn without_input(&self, seat: Seat, last: Option<&Action>) -> Option<Action> {
        Some(match (seat, last) {
            (HERO_SEAT, Some(held)) => held.clone(),
            _ => Action::nothing(seat),
        })
    }

    fn seconds(&self) -> f64 {
        self.tick.seconds(TICKS_PER_SECOND)
    }

    fn tick_limit(&self) -> Ticks {
        self.rules.tick_limit
    }

    fn is_over(&self) -> bool {
        self.is_lost()
    }

    fn outcome(&self) -> Outcome {
        Outcome {
            winner: Some(if self.is_lost() { GANG_SEAT } else { HERO_SEAT }),
            scores: [self.tally.score, self.tally.damage_taken, self.tally.healed].map(i64::from).into(),
        }
    }

    fn measures(&self) -> Vec<f64> {
        let gone = u32::from(self.partner.pose == Pose::Gone);
        [self.tally.demolished, self.hero.knockouts, self.tally.best_combo, self.arrivals.wave, gone]
            .map(f64::from)
            .into()
    }

    /// They all tell how the hero did.
    fn measures_for(&self, seat: Seat) -> Vec<Option<f64>> {
        self.measures().into_iter().map(|measure| (seat == HERO_SEAT).then_some(measure)).collect()
    }

    fn agents(&self) -> Vec<AgentInfo> {
        let enemies = self.enemies.iter().map(|enemy| (enemy.id, GANG_SEAT));
        let all = [(HERO, HERO_SEAT), (PARTNER, PARTNER_SEAT)].into_iter().chain(enemies);
        all.map(|(id, seat)| AgentInfo { id, seat: Some(seat), name: agent_name(id) }).collect()
    }

    fn incidents(&self) -> Vec<Incident> {
        self.cues.latest().iter().filter_map(Cue::incident).collect()
    }

    fn checksum(&self, sum: &mut Checksum) {
        sum.add(&(self.tick, self.random.clone().unit(), self.risk_level, self.carrier));
        sum.add(&(self.tally.score, self.tally.damage_taken, self.tally.healed, self.arrivals.wave));
        sum.add(&(self.hero.wake, self.hero.power(&self.rules)));
        sum.add(&self.bottle.as_ref().map(|bottle| (bottle.heals, bottle.seen.position)));
        for body in [&self.hero.body, &self.partner].into_iter().chain(&self.enemies) {
            sum.add(&(body.id, body.position, body.facing, body.pose, body.pose_ticks, body.health));
            sum.add(&body.blow.as_ref().map(|blow| self.rules.moves.name(blow.row)));
        }
    }

    fn scene(&self, _viewer: Option<Seat>) -> Scene {
        Scene::of(self)
    }

    fn observe(view: &View<'_>) -> Vec<f32> {
        numeric::observe(view)
    }

    fn choices(view: &View<'_>) -> Vec<Vec<bool>> {
        numeric::choices(view)
    }

    fn action(view: &View<'_>, chosen: &[usize]) -> Action {
        numeric::action(view, chosen)
    }
}
