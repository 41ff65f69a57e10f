//! The draws of a battle. This works out the facts and offers the tickets; the weights file decides.

use cunning_core::Seed;
use cunning_lottery::{Text, Ticket};

use super::opponent::{Opponent, Plan};
use super::words::Facts;
use crate::rules::{Action, Battle, Fighter, MOST_ENERGY, Order, Side, View};
use crate::sim::duel;
use crate::sim::playout::{Choice, play_out};
use crate::sim::scenario::{self, NO_BAIT, SCENARIOS, contenders};
use crate::sim::tactics::Bout;

/// Milliseconds before a replacement comes in: in a hurry, and the range when it stalls.
const HURRIED: i32 = 1000;
const STALLED: (f32, f32) = (2000.0, 7000.0);
/// The most that one decision may run, whatever the weights file asks for.
const MOST_PLAYOUTS: f64 = 20_000.0;

type Tactic<'a> = (Ticket<'a, Facts>, Choice);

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
        let is_foe_ready = bout.foe.in_flight == 0 && bout.reversed().affordable().next().is_some();
        let could_catch = may_switch && is_foe_ready && !self.memory.was_foe_ready;
        self.memory.was_foe_ready =
            is_foe_ready || self.memory.was_foe_ready && bout.reversed().affordable().next().is_some();
        if could_catch
            && self.can("catching")
            && !self.can("search")
            && let Some(place) = self.catch(view, bout)
        {
            return Order::Switch(place);
        }

        let mut offers = self.attacks(view, bout);
        if may_switch && (is_fresh || could_catch) && self.can("search") {
            let switch = |place| {
                (
                    Ticket::new("switch", self.facts(bout))
                        .named(format!("switch to {}", name(view, bout.own, place))),
                    Choice::Order(Order::Switch(place)),
                )
            };
            offers.extend(bout.own.reserves().map(switch));
        }
        match (offers.len() > 1).then(|| self.decide("move", view, offers)).flatten() {
            Some(Choice::Order(order)) => order,
            _ => Order::Fast,
        }
    }

    pub(super) fn shield(&mut self, view: &View<'_>, battle: &Battle) -> bool {
        if battle.sides[view.side].shields == 0 {
            return false;
        }
        let (mut battle, error) = (*battle, self.dial("energyError") as f32);
        let foe = battle.sides[1 - view.side].fighter_mut();
        let cheapest = foe.charged().iter().map(|blow| blow.energy).min().unwrap_or(0);
        foe.energy = foe
            .energy
            .saturating_add(self.memory.dice.between(-error, error).round() as i32)
            .clamp(cheapest, MOST_ENERGY);

        let bout = Bout::of(&battle, view.side);
        let blows =
            || bout.reversed().affordable().map(|(_, blow)| (bout.reversed().damage(blow), blow.energy));
        let ((worst, cost), (mildest, _)) =
            (blows().max().unwrap_or_default(), blows().min().unwrap_or_default());
        let (own, mut foe) = (self.usable(bout.own.fighter()), *bout.foe.fighter());
        foe.energy -= cost;
        let rating = |damage: i32, shields: u8| {
            let mut own = own;
            own.hp = (own.hp - damage).max(0);
            f64::from(
                duel::ratings(
                    bout.physics,
                    contenders([&own, &foe], [shields, bout.foe.shields.min(1)], NO_BAIT),
                )[0],
            )
        };
        let share = |damage: i32| f64::from(damage) / f64::from(own.full_hp);
        let facts = Facts {
            threat: share(worst),
            least_threat: share(mildest),
            swing: rating(1, 0) - rating(worst, 0),
            ..self.facts(bout)
        };
        let offers = vec![
            (Ticket::new("take", facts), Choice::Shield(false)),
            (Ticket::new("block", facts), Choice::Shield(true)),
        ];
        self.decide("shield", view, offers) == Some(Choice::Shield(true))
    }

    pub(super) fn replace(&mut self, view: &View<'_>, battle: &Battle) -> Action {
        let bout = Bout::of(battle, view.side);
        let offer = |place| {
            (
                Ticket::new("send", Facts { prospect: self.prospect(bout, place), ..self.facts(bout) })
                    .named(name(view, bout.own, place)),
                Choice::Replace(place),
            )
        };
        let offers: Vec<_> = bout.own.reserves().map(offer).collect();
        let place = match (offers.len() > 1).then(|| self.decide("replace", view, offers)).flatten() {
            Some(Choice::Replace(place)) => place,
            _ => bout.own.reserves().next().unwrap_or(0),
        };
        let facts = self.facts(bout);
        let stalls =
            self.draw("pause", &[Ticket::new("hurry", facts), Ticket::new("stall", facts)]) == Some(1);
        let pause = if stalls { self.memory.dice.between(STALLED.0, STALLED.1) as i32 } else { HURRIED };
        Action::Replace { place, pause: pause.min(bout.physics.replacement) }
    }

    /// Scores the matchup in each scenario, and commits to a strategy.
    fn evaluate(&mut self, view: &View<'_>, bout: Bout<'_>) {
        let weights = self.weights.clone();
        let Ok(lottery) = weights.lottery("strategy") else { return };
        let places =
            [bout.own.active].into_iter().chain(bout.own.reserves().filter(|_| bout.own.switch_clock == 0));
        let mut tried: Vec<_> = places
            .map(|place| Ticket::new(if place == bout.own.active { "plain" } else { "switch" }, place))
            .collect();
        lottery.rehearse(&self.memory.chooser, &mut tried, 0, |run| {
            let scenario =
                SCENARIOS.into_iter().find(|scenario| scenario.0 == run.scenario).unwrap_or(NO_BAIT);
            scenario::score(
                bout.physics,
                [&self.usable(&bout.own.team[*run.context]), bout.foe.fighter()],
                [bout.own.shields, bout.foe.shields],
                scenario,
            )
        });
        self.notebook.rate(bout, lottery.scenarios(), &tried);
        self.memory.plan = Plan { matchup: tried[0].score().unwrap_or(500.0), ..Plan::default() };

        let facts = self.facts(bout);
        let stays =
            ["plain", "bait", "farm"].map(|option| (Ticket::new(option, facts).scored_as(&tried[0]), None));
        let switch = |place| {
            let ticket =
                Ticket::new("switch", facts).named(format!("switch to {}", name(view, bout.own, place)));
            (tried.iter().filter(|tried| tried.context == place).fold(ticket, Ticket::scored_as), Some(place))
        };
        let (tickets, reserves): (Vec<_>, Vec<_>) =
            stays.into_iter().chain(bout.own.reserves().map(switch)).unzip();
        if let Some(winner) = self.draw("strategy", &tickets) {
            self.memory.plan.option = tickets[winner].option().to_owned();
            self.memory.plan.switch = reserves[winner]
                .map(|place| (place, view.time().0.saturating_add(self.dial("reaction").round() as u32)));
        }
    }

    fn attacks<'a>(&self, view: &View<'a>, bout: Bout<'_>) -> Vec<Tactic<'a>> {
        let label = |id| view.league().named_move(id).name.as_str();
        let (own, usable) = (bout.own.fighter(), self.usable(bout.own.fighter()));
        let share = |blow| f64::from(bout.damage(blow)) / f64::from(bout.foe.fighter().hp.max(1));
        let best = usable
            .charged()
            .iter()
            .max_by(|a, b| bout.worth(a).total_cmp(&bout.worth(b)))
            .unwrap_or(&own.charged()[0]);
        let cheapest = usable.charged().iter().min_by_key(|blow| blow.energy).unwrap_or(best);
        let hardest = usable
            .charged()
            .iter()
            .filter(|blow| blow.energy <= own.energy)
            .map(|blow| bout.damage(blow))
            .max()
            .unwrap_or(0);
        let facts = Facts {
            best_ready: best.energy <= own.energy,
            cheap_damage: share(cheapest),
            ..self.facts(bout)
        };
        let throw = |(slot, blow)| {
            let facts = Facts {
                second: slot == 1,
                damage: share(blow),
                efficiency: bout.worth(blow) / bout.worth(best),
                cheapest: blow.energy <= cheapest.energy,
                hardest: bout.damage(blow) >= hardest,
                hurts_self: blow.chance > 0.5 && blow.own_stages.iter().any(|&stage| stage < 0),
                ..facts
            };
            (Ticket::new("throw", facts).named(label(blow.id)), Choice::Order(Order::Charged(slot)))
        };
        [(Ticket::new("fast", facts).named(label(own.fast.id)), Choice::Order(Order::Fast))]
            .into_iter()
            .chain(bout.affordable().map(throw))
            .collect()
    }

    /// The reserve to switch to, if it tries to catch the throw that it sees coming.
    fn catch(&mut self, view: &View<'_>, bout: Bout<'_>) -> Option<usize> {
        let (_, coming) =
            bout.reversed().affordable().max_by_key(|(_, blow)| bout.reversed().damage(blow))?;
        let threat = |fighter: &Fighter| {
            f64::from(bout.physics.damage(coming, bout.foe.fighter(), fighter)) / f64::from(fighter.full_hp)
        };
        let staying = Facts {
            threat: threat(bout.own.fighter()),
            staying_threat: threat(bout.own.fighter()),
            ..self.facts(bout)
        };
        let catcher = |place: usize| {
            let facts = Facts {
                threat: threat(&bout.own.team[place]),
                prospect: self.prospect(bout, place),
                ..staying
            };
            Ticket::new("switch", facts).named(format!("catch with {}", name(view, bout.own, place)))
        };
        let tickets: Vec<_> =
            [Ticket::new("stay", staying)].into_iter().chain(bout.own.reserves().map(catcher)).collect();
        bout.own.reserves().nth(self.draw("catch", &tickets)?.checked_sub(1)?)
    }

    /// Draws one of the offers. If it can search, it first plays each out in the same imagined battles.
    fn decide(&mut self, lottery: &str, view: &View<'_>, offers: Vec<Tactic<'_>>) -> Option<Choice> {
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
    fn usable(&self, fighter: &Fighter) -> Fighter {
        if self.can("secondMove") { *fighter } else { fighter.with_one_move() }
    }

    fn prospect(&self, bout: Bout<'_>, place: usize) -> f64 {
        scenario::score(
            bout.physics,
            [&self.usable(&bout.own.team[place]), bout.foe.fighter()],
            [bout.own.shields, bout.foe.shields],
            NO_BAIT,
        )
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
            overflows: own.energy + own.fast.energy > MOST_ENERGY,
            farm_cost: bout.cost_of_farming(),
            turns_saved: bout.turns_saved_by_waiting(),
            foe_ready: bout.is_foe_about_to_throw(),
            ..Facts::default()
        }
    }
}

fn name<'a>(view: &View<'a>, side: &Side, place: usize) -> &'a str {
    &view.league().species(side.team[place].species).name
}
