//! Who should be in: the strategy for a matchup, which may be to leave it, and the replacement after a faint.

use cunning_lottery::Ticket;

use super::fighting::name;
use super::opponent::{Opponent, Plan};
use super::words::Facts;
use crate::rules::{Action, Battle, Order, View, unwitnessed};
use crate::sim::forecast::Line;
use crate::sim::playout::Choice;
use crate::sim::scenario::{self, NO_BAIT, SCENARIOS};
use crate::sim::tactics::Bout;

/// Milliseconds before a replacement comes in: in a hurry, and the range when it stalls.
const HURRIED: i32 = 1000;
const STALLED: (f32, f32) = (2000.0, 7000.0);

impl Opponent {
    /// Scores the matchup in each scenario, and commits to a strategy.
    pub(super) fn evaluate(&mut self, view: &View<'_>, bout: Bout<'_>) {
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
        let switch = |(place, facts)| {
            let ticket =
                Ticket::new("switch", facts).named(format!("switch to {}", name(view, bout.own, place)));
            (tried.iter().filter(|tried| tried.context == place).fold(ticket, Ticket::scored_as), Some(place))
        };
        let counts = bout.own.switch_clock == 0 && self.can("clock");
        let (tickets, reserves): (Vec<_>, Vec<_>) =
            stays.into_iter().chain(self.switches(bout, counts).map(switch)).unzip();
        if let Some(winner) = self.draw("strategy", &tickets) {
            self.memory.plan.option = tickets[winner].option().to_owned();
            self.memory.plan.switch = reserves[winner]
                .map(|place| (place, view.time().0.saturating_add(self.dial("reaction").round() as u32)));
        }
    }

    /// Each reserve's place, with the facts of a switch to it. Only if it `counts` are the matchups counted out.
    pub(super) fn switches(&self, bout: Bout<'_>, counts: bool) -> impl Iterator<Item = (usize, Facts)> {
        let facts = self.facts(bout);
        let staying = (counts && facts.reserves > 0).then(|| self.outlook(bout, Line::default()));
        bout.own.reserves().map(move |place| {
            let gain = |staying| self.outlook(bout, Line::opening(&[Order::Switch(place)])) - staying;
            let incoming_health = bout.own.team[place].health();
            (place, Facts { switch_gain: staying.map_or(0.0, gain), incoming_health, ..facts })
        })
    }

    pub(super) fn replace(&mut self, view: &View<'_>, battle: &Battle) -> Action {
        let bout = Bout::of(battle, view.side);
        let has_choice = bout.own.reserves().count() > 1;
        let lead = |place| {
            let mut battle = *battle;
            battle.replace(
                [0, 1].map(|side| (side == view.side).then_some(place)),
                HURRIED,
                &mut unwitnessed,
            );
            self.outlook(Bout::of(&battle, view.side), Line::default())
        };
        let leads: Vec<f64> = bout
            .own
            .reserves()
            .map(|place| if has_choice && self.farms(bout) { lead(place) } else { 0.0 })
            .collect();
        let offer = |(index, place): (usize, usize)| {
            let facts = Facts {
                prospect: self.prospect(bout, place),
                farm_gain: leads[index] - leads[leads.len() - 1 - index],
                incoming_health: bout.own.team[place].health(),
                ..self.facts(bout)
            };
            (Ticket::new("send", facts).named(name(view, bout.own, place)), Choice::Replace(place))
        };
        let offers = has_choice.then(|| bout.own.reserves().enumerate().map(offer).collect());
        let place = match offers.and_then(|offers| self.decide("replace", view, offers)) {
            Some(Choice::Replace(place)) => place,
            _ => bout.own.reserves().next().unwrap_or(0),
        };
        let facts = self.facts(bout);
        let stalls =
            self.draw("pause", &[Ticket::new("hurry", facts), Ticket::new("stall", facts)]) == Some(1);
        let pause = if stalls { self.memory.dice.between(STALLED.0, STALLED.1) as i32 } else { HURRIED };
        Action::Replace { place, pause: pause.min(bout.physics.replacement) }
    }
}
