//! A turn's order, and what the draws of a battle share. The code works out the facts and offers the tickets;
//! the weights file decides.

use cunning_core::Seed;
use cunning_lottery::{Text, Ticket};

use super::opponent::Opponent;
use super::words::Facts;
use crate::rules::{Battle, Fighter, Order, Side, View};
use crate::sim::forecast::{Line, forecast};
use crate::sim::playout::{Choice, play_out};
use crate::sim::scenario::{self, NO_BAIT};
use crate::sim::tactics::Bout;

/// The most that one decision may run, whatever the weights file asks for.
const MOST_PLAYOUTS: f64 = 20_000.0;

pub(super) type Tactic<'a> = (Ticket<'a, Facts>, Choice);

impl Opponent {
    pub(super) fn order(&mut self, view: &View<'_>, battle: &Battle) -> Order {
        let bout = Bout::of(battle, view.side);
        let is_fresh = self.memory.chooser.commitment("strategy").is_none();
        if is_fresh {
            self.evaluate(view, bout);
        }
        let may_switch = bout.own.switch_clock == 0 && bout.own.reserves().next().is_some();
        if let Some((place, _)) = self.memory.plan.switch.filter(|&(place, turn)| {
            battle.turn >= turn && battle.refusal(view.side, Order::Switch(place)).is_none()
        }) {
            return Order::Switch(place);
        }
        let could_catch = self.sees_throw_coming(bout) && may_switch && self.can("catching");
        if could_catch
            && !self.can("search")
            && let Some(place) = self.catch(view, bout)
        {
            return Order::Switch(place);
        }

        let mut offers = self.attacks(view, bout);
        if may_switch && (is_fresh || could_catch) && self.can("search") {
            let switch = |(place, facts)| {
                let facts = Facts { prospect: self.prospect(bout, place), ..facts };
                let label = format!("switch to {}", name(view, bout.own, place));
                (Ticket::new("switch", facts).named(label), Choice::Order(Order::Switch(place)))
            };
            offers.extend(self.switches(bout, true).map(switch));
        }
        match (offers.len() > 1).then(|| self.decide("move", view, offers)).flatten() {
            Some(Choice::Order(order)) => order,
            _ => Order::Fast,
        }
    }

    /// Draws one of the offers. If it can search, it first plays each out in the same imagined battles.
    pub(super) fn decide(
        &mut self,
        lottery: &str,
        view: &View<'_>,
        offers: Vec<Tactic<'_>>,
    ) -> Option<Choice> {
        let mut tried: Vec<_> =
            offers.iter().map(|(ticket, choice)| Ticket::new(ticket.option(), *choice)).collect();
        if self.can("search") {
            let seed = Seed(self.memory.dice.below(u32::MAX as usize) as u64);
            let mut world = None;
            self.weights.lottery(lottery).ok()?.rehearse(
                &self.memory.chooser,
                &mut tried,
                self.dial("playouts").min(MOST_PLAYOUTS) as usize,
                |run| {
                    world.take_if(|(round, _, _)| *round != run.round);
                    let (_, battle, dice) = world.get_or_insert_with(|| {
                        let mut dice = Seed(seed.0 << 32 | run.round as u64).stream();
                        (run.round, self.imagined(view, &mut dice), dice)
                    });
                    battle.map_or(0.0, |battle| {
                        play_out(battle, view.side, *run.context, &mut dice.clone()).score()
                    })
                },
            );
        }
        let tickets: Vec<_> =
            offers.into_iter().zip(&tried).map(|((ticket, _), tried)| ticket.scored_as(tried)).collect();
        Some(tried[self.draw(lottery, &tickets)?].context)
    }

    /// A fighter with the moves that this level knows how to use.
    pub(super) fn usable(&self, fighter: &Fighter) -> Fighter {
        if self.can("secondMove") { *fighter } else { fighter.with_one_move() }
    }

    pub(super) fn prospect(&self, bout: Bout<'_>, place: usize) -> f64 {
        scenario::score(
            bout.physics,
            [&self.usable(&bout.own.team[place]), bout.foe.fighter()],
            [bout.own.shields, bout.foe.shields],
            NO_BAIT,
        )
    }

    /// The forecast of a line. One that can farm goes on in that way if it does better.
    pub(super) fn outlook(&self, bout: Bout<'_>, line: Line<'_>) -> f64 {
        let usual = forecast(bout, line);
        if self.farms(bout) { usual.max(forecast(bout, Line { farms: true, ..line })) } else { usual }
    }

    /// Energy is worth farming only for a foe still to come.
    pub(super) fn farms(&self, bout: Bout<'_>) -> bool {
        self.can("farming") && bout.foe.reserves().next().is_some()
    }

    pub(super) fn facts(&self, bout: Bout<'_>) -> Facts {
        let (own, foe) = (bout.own.fighter(), bout.foe.fighter());
        Facts {
            health: own.health(),
            energy: own.energy,
            shields: bout.own.shields.into(),
            reserves: bout.own.reserves().count(),
            switch_clock: f64::from(bout.own.switch_clock) / 1e3,
            foe_health: foe.health(),
            foe_energy: foe.energy,
            foe_shields: bout.foe.shields.into(),
            foe_reserves: bout.foe.reserves().count(),
            foe_switch_clock: f64::from(bout.foe.switch_clock) / 1e3,
            matchup: self.memory.plan.matchup,
            plan: Text::new(&self.memory.plan.option),
            doomed: bout.is_doomed(),
            overflows: bout.overflows(),
            farm_cost: bout.cost_of_farming(),
            turns_saved: bout.turns_saved_by_waiting(),
            foe_ready: bout.is_foe_about_to_throw(),
            reserve_health: bout.own.reserve_health(),
            ..Facts::default()
        }
    }
}

pub(super) fn name<'a>(view: &View<'a>, side: &Side, place: usize) -> &'a str {
    &view.league().species(side.team[place].species).name
}
