//! What the page draws. A person's scene holds no more than that seat's view.

use serde::Serialize;
use ts_rs::TS;

use super::catalog::{Catalog, Kind, MoveCard};
use super::log::{LoggedEvent, has_shown};
use super::report::Report;
use super::round::Round;
use super::view::health_bar;
use super::{Deed, Fighter, Format, Phase, Prompt, Question, Trainer};
use crate::data::{League, MoveId};

/// A cue stays in the scene for this many steps, so that a skipped frame loses nothing.
const CUE_STEPS: u32 = 4;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
pub struct Scene {
    phase: Phase,
    format: Format,
    /// What the viewer is asked for now.
    question: Option<Question>,
    /// While a person builds a roster.
    catalog: Option<Catalog>,
    /// Empty for a side whose roster is hidden.
    rosters: [Vec<Kind>; 2],
    /// The winner of each round that is over.
    results: Vec<Option<usize>>,
    field: Option<Field>,
    /// Once a round is over.
    report: Option<Report>,
}

/// Times are milliseconds.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
struct Field {
    turn: u32,
    time_left: i32,
    longest_pause: i32,
    /// Steps until play goes on.
    rest: u32,
    teams: [Team; 2],
    /// The side that is throwing a charged move, and the move if the viewer may know it.
    throwing: Option<(usize, Option<MoveCard>)>,
    cues: Vec<Cue>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
struct Team {
    /// `None` for one that the viewer has not seen.
    members: Vec<Option<Member>>,
    active: usize,
    shields: u8,
    switch_clock: i32,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
struct Member {
    kind: Kind,
    health: f64,
    stages: [i8; 2],
    /// Those that the viewer knows of, the fast one first, each with its potency against the fighter opposite.
    moves: Vec<(MoveCard, f64)>,
    /// Known to its own trainer alone.
    vitals: Option<Vitals>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
struct Vitals {
    cp: u32,
    hp: i32,
    full_hp: i32,
    energy: i32,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
struct Cue {
    /// Counts up through the round.
    number: usize,
    side: usize,
    kind: CueKind,
    blow: Option<MoveCard>,
    potency: f64,
    /// Whether a charged move's effect applied.
    effect: bool,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
enum CueKind {
    Began,
    Landed,
    Threw,
    Shielded,
    Entered,
    Fainted,
}

impl Scene {
    pub(super) fn of(game: &Trainer, viewer: Option<usize>) -> Scene {
        let league: &League = &game.league;
        let is_shown =
            |side| viewer.is_none_or(|viewer| viewer == side) || game.rules.format == Format::Tournament;
        let roster = |side: usize| {
            game.rosters[side]
                .iter()
                .filter(|_| is_shown(side))
                .map(|fighter| Kind::of(league, fighter.species))
                .collect()
        };
        let finished = game.round.as_ref().filter(|_| matches!(game.phase, Phase::Review | Phase::Over));
        let report = finished.map(|round| {
            round.report.get_or_init(|| Report::of(league, &round.battle, &round.log, &round.moments))
        });
        Scene {
            phase: game.phase,
            format: game.rules.format,
            question: viewer.and_then(|side| game.question(side)),
            catalog: (game.phase == Phase::Rosters && viewer.is_some()).then(|| Catalog::of(league)),
            rosters: [0, 1].map(roster),
            results: game.results.clone(),
            field: game.round.as_ref().map(|round| Field::of(game, round, viewer)),
            report: report.map(|report| report.for_viewer(viewer.filter(|_| game.phase != Phase::Over))),
        }
    }
}

impl Field {
    fn of(game: &Trainer, round: &Round, viewer: Option<usize>) -> Field {
        let (league, battle): (&League, _) = (&game.league, &round.battle);
        let knows = |side| viewer.is_none_or(|viewer| viewer == side);
        let card = |id| MoveCard::of(league.named_move(id));
        let member = |side: usize, place: usize, fighter: &Fighter| {
            let was_used = |id| {
                round.log.iter().any(|entry| {
                    (entry.event.side, entry.event.place) == (side, place) && blow_of(entry) == Some(id)
                })
            };
            let known = [&fighter.fast]
                .into_iter()
                .chain(fighter.charged())
                .filter(|blow| knows(side) || was_used(blow.id));
            Member {
                kind: Kind::of(league, fighter.species),
                health: health_bar(fighter),
                stages: fighter.stages,
                moves: known
                    .map(|blow| {
                        (card(blow.id), battle.physics.potency(blow, battle.sides[1 - side].fighter()))
                    })
                    .collect(),
                vitals: knows(side).then_some(Vitals {
                    cp: fighter.cp,
                    hp: fighter.hp,
                    full_hp: fighter.full_hp,
                    energy: fighter.energy,
                }),
            }
        };
        let team = |index: usize| {
            let side = &battle.sides[index];
            let members = side.team.iter().enumerate().map(|(place, fighter)| {
                (knows(index) || has_shown(&round.log, index, place)).then(|| member(index, place, fighter))
            });
            Team {
                members: members.collect(),
                active: side.active,
                shields: side.shields,
                switch_clock: side.switch_clock,
            }
        };
        let cue = |(number, entry): (usize, &LoggedEvent)| {
            let (kind, effect) = match entry.event.deed {
                Deed::Began(_) => (CueKind::Began, false),
                Deed::Landed { .. } => (CueKind::Landed, false),
                Deed::Threw { shielded, effect, .. } => {
                    (if shielded { CueKind::Shielded } else { CueKind::Threw }, effect)
                }
                Deed::Entered { .. } => (CueKind::Entered, false),
                Deed::Fainted { .. } => (CueKind::Fainted, false),
            };
            let (side, blow) = (entry.event.side, blow_of(entry));
            let potency = blow.map_or(1.0, |id| {
                battle
                    .physics
                    .potency(&league.named_move(id).figures, &battle.sides[1 - side].team[entry.facing])
            });
            Cue { number, side, kind, blow: blow.map(card), potency, effect }
        };
        Field {
            turn: battle.turn,
            time_left: (battle.physics.time_limit - battle.clock).max(0),
            longest_pause: battle.physics.replacement,
            rest: game.rest,
            teams: [0, 1].map(team),
            throwing: match battle.prompt {
                Prompt::Charged { side, slot } if game.rest == 0 => {
                    Some((side, knows(side).then(|| card(battle.sides[side].fighter().charged()[slot].id))))
                }
                _ => None,
            },
            cues: round
                .log
                .iter()
                .enumerate()
                .filter(|(_, entry)| entry.step + CUE_STEPS > game.steps)
                .map(cue)
                .collect(),
        }
    }
}

fn blow_of(entry: &LoggedEvent) -> Option<MoveId> {
    match entry.event.deed {
        Deed::Began(blow) | Deed::Landed { blow, .. } | Deed::Threw { blow, .. } => Some(blow),
        _ => None,
    }
}
