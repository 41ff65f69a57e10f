//! The account of a round that is over.

use serde::Serialize;
use ts_rs::TS;

use super::catalog::Kind;
use super::log::{LoggedEvent, has_shown};
use super::{Battle, Deed, TEAM_SIZE};
use crate::data::{Element, League};
use crate::sim::coach::{self, Advice, Moment};

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export_to = "trainer.ts")]
pub struct Report {
    /// A turn, and the share of its HP that each team then had.
    timeline: Vec<(u32, [f32; 2])>,
    marks: Vec<Mark>,
    /// For each creature that fought.
    tallies: [Vec<Tally>; 2],
    /// Each side's costliest decisions, worst first.
    advice: [Vec<Advice>; 2],
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export_to = "trainer.ts")]
struct Mark {
    turn: u32,
    side: usize,
    kind: MarkKind,
    element: Element,
    text: String,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
enum MarkKind {
    Hit,
    Shielded,
    Switch,
    Faint,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
struct Tally {
    kind: Kind,
    damage: i32,
    shields_used: u32,
    shields_drawn: u32,
    energy_gained: i32,
    /// Gained past the cap, or held when it fainted.
    energy_wasted: i32,
}

impl Report {
    pub fn of(league: &League, battle: &Battle, log: &[LoggedEvent], moments: &[Moment]) -> Report {
        let teams = battle.sides.map(|side| side.team);
        let blank = |kind| Tally {
            kind,
            damage: 0,
            shields_used: 0,
            shields_drawn: 0,
            energy_gained: 0,
            energy_wasted: 0,
        };
        let mut tallies: [[Tally; TEAM_SIZE]; 2] =
            teams.map(|team| team.map(|fighter| blank(Kind::of(league, fighter.species))));
        let (mut timeline, mut marks) = (vec![(0, [1.0; 2])], Vec::new());
        for entry in log {
            let (side, place, turn) = (entry.event.side, entry.event.place, entry.turn);
            let (tally, name) = (&mut tallies[side][place], &league.species(teams[side][place].species).name);
            let mut mark = |kind, element, text| marks.push(Mark { turn, side, kind, element, text });
            match entry.event.deed {
                Deed::Landed { damage, gained, wasted, .. } => {
                    tally.damage += damage;
                    tally.energy_gained += gained + wasted;
                    tally.energy_wasted += wasted;
                }
                Deed::Threw { blow, damage, shielded, .. } => {
                    tally.damage += damage;
                    tally.shields_drawn += u32::from(shielded);
                    tallies[1 - side][entry.facing].shields_used += u32::from(shielded);
                    let blow = league.named_move(blow);
                    let (kind, result) = if shielded {
                        (MarkKind::Shielded, "shielded".to_owned())
                    } else {
                        (MarkKind::Hit, format!("{damage} damage"))
                    };
                    mark(kind, blow.figures.element, format!("{name}: {}, {result}", blow.name));
                }
                Deed::Entered { by_choice: true } => {
                    mark(MarkKind::Switch, Element::None, format!("{name} switched in"))
                }
                Deed::Fainted { energy } => {
                    tally.energy_wasted += energy;
                    mark(MarkKind::Faint, Element::None, format!("{name} fainted"));
                }
                _ => {}
            }
            if timeline.last().is_some_and(|last| last.1 != entry.health) {
                timeline.push((turn, entry.health));
            }
        }
        let fought = |side: usize| {
            (0..TEAM_SIZE)
                .filter(|&place| has_shown(log, side, place))
                .map(|place| tallies[side][place].clone())
                .collect()
        };
        Report {
            timeline,
            marks,
            tallies: [0, 1].map(fought),
            advice: [0, 1].map(|side| coach::advise(league, moments, side)),
        }
    }

    /// Advice to the other side would name moves that it has not shown.
    pub fn for_viewer(&self, viewer: Option<usize>) -> Report {
        let mut report = self.clone();
        viewer.into_iter().for_each(|side| report.advice[1 - side].clear());
        report
    }
}
