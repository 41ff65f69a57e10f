//! Figures about a match that do not decide it.

use cunning_core::games::MeasureInfo;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Deathmatch;
use super::figures::TICKS_PER_SECOND;

pub const MEASURES: &[MeasureInfo] = &[
    MeasureInfo { name: "deaths", summary: "The first seat's deaths." },
    MeasureInfo { name: "suicides", summary: "Everyone's deaths by their own hand, by lava or by a fall." },
    MeasureInfo {
        name: "stuck",
        summary: "The percentage of living seconds in which a player stayed within 32 units.",
    },
    MeasureInfo {
        name: "spread",
        summary: "The percentage of items and spawn points that the average player came near.",
    },
];

const STUCK_WITHIN: f32 = 32.0;
const NEAR: f32 = 128.0;
const SAMPLE_EVERY: u32 = TICKS_PER_SECOND / 6;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub suicides: u32,
    seconds: u32,
    stuck_seconds: u32,
    tracks: Vec<Track>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Track {
    /// Where the second began, if the player has lived through it so far.
    anchor: Option<Vec3>,
    has_moved: bool,
    visited: Vec<bool>,
}

impl Deathmatch {
    pub(super) fn keep_tally(&mut self) {
        if !self.tick.is_multiple_of(SAMPLE_EVERY) {
            return;
        }
        let (tally, level) = (&mut self.tally, &self.level);
        tally.tracks.resize_with(self.players.len(), Track::default);
        for (player, track) in self.players.iter().zip(&mut tally.tracks) {
            let feet = player.position();
            let places = level
                .items
                .iter()
                .map(|item| item.position)
                .chain(level.spawns.iter().map(|spot| spot.position));
            track.visited.resize(level.items.len() + level.spawns.len(), false);
            for (visited, place) in track.visited.iter_mut().zip(places) {
                *visited |= place.distance_squared(feet) < NEAR * NEAR;
            }
            track.anchor = track.anchor.filter(|_| player.is_alive());
            track.has_moved |= track.anchor.is_some_and(|anchor| anchor.distance(feet) > STUCK_WITHIN);
            if self.tick.is_multiple_of(TICKS_PER_SECOND) {
                tally.seconds += u32::from(track.anchor.is_some());
                tally.stuck_seconds += u32::from(track.anchor.is_some() && !track.has_moved);
                (track.anchor, track.has_moved) = (player.is_alive().then_some(feet), false);
            }
        }
    }

    pub(super) fn tallied(&self, seat: usize) -> Vec<f64> {
        let tally = &self.tally;
        let percent =
            |part: usize, whole: usize| (part as f64 * 10_000.0 / whole.max(1) as f64).round() / 100.0;
        let visits = || tally.tracks.iter().flat_map(|track| &track.visited);
        vec![
            self.scores.get(seat).map_or(0.0, |score| score.deaths.into()),
            tally.suicides.into(),
            percent(tally.stuck_seconds as usize, tally.seconds as usize),
            percent(visits().filter(|visited| **visited).count(), visits().count()),
        ]
    }
}
