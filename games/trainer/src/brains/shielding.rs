//! Whether to spend a shield.

use cunning_lottery::Ticket;

use super::opponent::Opponent;
use super::words::Facts;
use crate::rules::{Battle, MOST_ENERGY, Prompt, View};
use crate::sim::duel;
use crate::sim::forecast::Line;
use crate::sim::playout::Choice;
use crate::sim::scenario::{NO_BAIT, contenders};
use crate::sim::tactics::Bout;

impl Opponent {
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
            shield_gain: if self.can("judgement") { self.shield_gain(bout) } else { 0.0 },
            ..self.facts(bout)
        };
        let offers = vec![
            (Ticket::new("take", facts), Choice::Shield(false)),
            (Ticket::new("block", facts), Choice::Shield(true)),
        ];
        self.decide("shield", view, offers) == Some(Choice::Shield(true))
    }

    /// It is not told the move, so this is the mean over those that could be coming.
    fn shield_gain(&self, bout: Bout<'_>) -> f64 {
        let gain = |(slot, _)| {
            let mut battle = *bout.battle;
            battle.prompt = Prompt::Charged { side: 1 - bout.side, slot };
            let after = |shield| {
                self.outlook(Bout::of(&battle, bout.side), Line { shield: Some(shield), ..Line::default() })
            };
            after(true) - after(false)
        };
        bout.reversed().affordable().map(gain).sum::<f64>() / bout.reversed().affordable().count() as f64
    }
}
