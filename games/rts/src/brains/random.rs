use cunning_core::games::Journal;

use super::pace::Pace;
use crate::rules::{Action, Kind, View};

/// Builds any kind on any cell that it powers, as soon as it can afford the dearest.
pub fn act(pace: &mut Pace, view: &View<'_>, _journal: &mut Journal) -> Action {
    if !pace.is_due(view) {
        return Action::Wait;
    }
    let affords_any = Kind::BUILT.iter().all(|&kind| view.rules.of(kind).cost <= view.resources);
    let (sites, dice) = (if affords_any { view.sites() } else { Vec::new() }, &mut pace.dice);
    let build =
        dice.pick(&sites).zip(dice.pick(&Kind::BUILT)).map(|(&cell, &kind)| Action::Build(kind, cell));
    pace.rest_after(view, build.unwrap_or(Action::Wait))
}
