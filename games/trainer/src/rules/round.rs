//! One battle of a match, with the record that the views, the timeline and the coach are made from.

use std::sync::{Arc, OnceLock};

use cunning_core::Stream;
use serde::{Deserialize, Serialize};

use super::log::LoggedEvent;
use super::report::Report;
use super::{Action, Battle, Deed, Event, Order, Pace, Prompt};
use crate::sim::coach::Moment;
use crate::sim::playout::Choice;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    pub battle: Battle,
    pub log: Vec<LoggedEvent>,
    pub moments: Vec<Moment>,
    /// Whether each side has yet to give an order since someone came in.
    is_fresh: [bool; 2],
    #[serde(skip)]
    pub report: Arc<OnceLock<Report>>,
}

impl Round {
    pub fn new(battle: Battle) -> Round {
        Round { battle, log: Vec::new(), moments: Vec::new(), is_fresh: [true; 2], report: Arc::default() }
    }

    /// Answers the battle's prompt. Returns the steps for which play then rests.
    pub fn play(&mut self, actions: [Option<&Action>; 2], dice: &mut Stream, step: u32, pace: Pace) -> u32 {
        self.remember(actions);
        let (battle, log, logged) = (&mut self.battle, &mut self.log, &mut Vec::new());
        let mut witness = |battle: &Battle, event: Event| {
            let health = battle.sides.each_ref().map(|side| {
                side.hp() as f32 / side.team.iter().map(|fighter| fighter.full_hp).sum::<i32>() as f32
            });
            log.push(LoggedEvent {
                event,
                step,
                turn: battle.turn,
                clock: battle.clock,
                health,
                facing: battle.sides[1 - event.side].active,
            });
            logged.push(event.deed);
        };
        match battle.prompt {
            Prompt::Turn => battle.play_turn(
                actions
                    .map(|action| if let Some(Action::Order(order)) = action { *order } else { Order::Wait }),
                &mut witness,
            ),
            Prompt::Charged { side, slot } => {
                let quality = if let Some(Action::Charge(quality)) = actions[side] {
                    f64::from(*quality) / 100.0
                } else {
                    0.0
                };
                let charge = 1.0 - (1.0 - battle.physics.least_charge) * (1.0 - quality);
                let effect = dice.chance(battle.sides[side].fighter().charged()[slot].chance);
                battle.land_charged(
                    charge,
                    actions[1 - side] == Some(&Action::Shield(true)),
                    effect,
                    &mut witness,
                );
            }
            Prompt::Replace => {
                let picks = actions.map(|action| {
                    if let Some(Action::Replace { place, pause }) = action {
                        Some((*place, *pause))
                    } else {
                        None
                    }
                });
                let pause =
                    picks.iter().flatten().map(|pick| pick.1).max().unwrap_or(battle.physics.replacement);
                battle.replace(picks.map(|pick| Some(pick?.0)), pause, &mut witness);
            }
            Prompt::Over => {}
        }
        if logged.iter().any(|deed| matches!(deed, Deed::Entered { .. })) {
            self.is_fresh = [true; 2];
        }
        let rest = |deed: &Deed| match deed {
            Deed::Threw { .. } => pace.after_charged,
            Deed::Fainted { .. } => pace.after_faint,
            _ => 0,
        };
        logged.iter().map(rest).sum()
    }

    /// Keeps the decisions that had a real alternative.
    fn remember(&mut self, actions: [Option<&Action>; 2]) {
        for (index, action) in actions.into_iter().enumerate() {
            let side = &self.battle.sides[index];
            let choice = match action {
                Some(&Action::Order(order)) => {
                    let could_throw =
                        side.fighter().charged().iter().any(|blow| blow.energy <= side.fighter().energy);
                    let is_fresh = std::mem::take(&mut self.is_fresh[index]);
                    (could_throw || is_fresh || matches!(order, Order::Switch(_)))
                        .then_some(Choice::Order(order))
                }
                Some(&Action::Shield(shield)) if side.shields > 0 => Some(Choice::Shield(shield)),
                Some(&Action::Replace { place, .. }) if side.reserves().count() > 1 => {
                    Some(Choice::Replace(place))
                }
                _ => None,
            };
            self.moments.extend(choice.map(|choice| Moment { battle: self.battle, side: index, choice }));
        }
    }
}
