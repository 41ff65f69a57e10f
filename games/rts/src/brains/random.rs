use cunning_core::Problems;
use cunning_core::games::{Brain, Journal, decode, encode};

use super::pace::Pace;
use crate::rules::{Action, Kind, Rts, View};

/// Builds any kind on any cell that it powers, as soon as it can afford the dearest.
#[derive(Clone)]
pub struct Random(pub Pace);

impl Brain<Rts> for Random {
    fn act(&mut self, view: &View<'_>, _journal: &mut Journal) -> Action {
        if !self.0.is_due(view) {
            return Action::Wait;
        }
        let affords_any = Kind::BUILT.iter().all(|&kind| view.rules.of(kind).cost <= view.resources);
        let (sites, dice) = (if affords_any { view.sites() } else { Vec::new() }, &mut self.0.dice);
        let build =
            dice.pick(&sites).zip(dice.pick(&Kind::BUILT)).map(|(&cell, &kind)| Action::Build(kind, cell));
        self.0.rest_after(view, build.unwrap_or(Action::Wait))
    }

    fn duplicate(&self) -> Box<dyn Brain<Rts>> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        encode(&self.0)
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), Problems> {
        self.0 = decode(saved)?;
        Ok(())
    }
}
