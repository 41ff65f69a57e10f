use cunning_core::Problems;
use cunning_core::games::{Brain, Files, Game, Journal};

use super::opponent::Opponent;
use crate::rules::{Action, Order, Question, Trainer, View};

/// The baseline. It holds a novice only to draw its roster in the same way.
#[derive(Clone)]
pub struct Random(pub Opponent);

impl Brain<Trainer> for Random {
    fn act(&mut self, view: &View<'_>, _: &mut Journal) -> Action {
        if view.question() == Some(Question::Roster) {
            return Action::Roster(self.0.draw_roster(view));
        }
        let mut pick = |legal: &Vec<bool>| {
            *self
                .0
                .memory
                .dice
                .pick(&(0..legal.len()).filter(|&at| legal[at]).collect::<Vec<_>>())
                .unwrap_or(&0)
        };
        match Trainer::action(view, &Trainer::choices(view).iter().map(&mut pick).collect::<Vec<_>>()) {
            Action::Order(Order::Wait) => Action::Order(Order::Fast),
            action => action,
        }
    }

    fn reload(&mut self, view: &View<'_>, files: &mut Files) -> Result<(), Problems> {
        self.0.reload(view, files)
    }

    fn duplicate(&self) -> Box<dyn Brain<Trainer>> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        self.0.save()
    }

    fn restore(&mut self, view: &View<'_>, saved: &[u8]) -> Result<(), Problems> {
        self.0.restore(view, saved)
    }
}
