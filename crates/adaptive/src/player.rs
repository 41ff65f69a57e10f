use cunning_core::{Problem, Source};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::Curve;
use crate::stored::{self, FORMAT};

/// The most that a result moves the rating: at first, and once the player is known.
const FIRST_STEP: f64 = 240.0;
const LEAST_STEP: f64 = 48.0;
/// A rating stays this near the curve, so that a long run at one end is soon undone.
const OVERHANG: f64 = 400.0;
/// Rating added to the opponent for each win of surplus. This makes up for a rating that lags behind a player who improves.
const CORRECTION: f64 = 30.0;
const MOST_SURPLUS: f64 = 10.0;
/// How far up the curve a new player is taken to be.
const FIRST_PLACE: f64 = 0.25;

/// What is known of a player's strength.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    /// On the curve's scale.
    pub rating: f64,
    /// The matches that the rating rests on. The more there are, the less each one moves it.
    pub results: u32,
    /// Wins beyond the share that was asked for; below 0 if they are owed some.
    pub surplus: f64,
}

/// The opposition for one match.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Opponent {
    /// What to set the curve's option to.
    pub value: f64,
    /// Its strength at that value.
    pub rating: f64,
    /// Whether the share that was asked for needs more strength than the curve has, or less.
    pub is_at_limit: bool,
    count: f64,
    wanted: f64,
}

/// How a match ended, for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The player won.
    Win,
    /// Nobody did.
    Draw,
    /// An opponent did.
    Loss,
}

impl Player {
    /// One who has not played yet.
    pub fn new(curve: &Curve) -> Player {
        let (least, most) = curve.ratings();
        Player { rating: least + FIRST_PLACE * (most - least), results: 0, surplus: 0.0 }
    }

    /// The opponent against which they should win the share `wanted`, which is between 0 and 1.
    pub fn opponent(&self, curve: &Curve, wanted: f64) -> Result<Opponent, Problem> {
        self.opponents(curve, wanted, 1)
    }

    /// The same for a match that only one can win, among the player and `count` opponents that are alike.
    pub fn opponents(&self, curve: &Curve, wanted: f64, count: u32) -> Result<Opponent, Problem> {
        if !(wanted > 0.0 && wanted < 1.0) {
            let problem = Problem::new(format!("the share of wins must be between 0 and 1, not {wanted}"));
            return Err(problem.with_help("for 65%, give 0.65"));
        }
        if count == 0 {
            return Err(Problem::new("a match needs at least one opponent"));
        }
        let (count, (least, most)) = (f64::from(count), curve.ratings());
        let lead = 400.0 * libm::log10((1.0 / wanted - 1.0) / count);
        let ideal = self.rating + lead + CORRECTION * self.surplus;
        let rating = ideal.clamp(least, most);
        Ok(Opponent { value: curve.value_at(rating), rating, is_at_limit: rating != ideal, count, wanted })
    }

    /// Counts a match, and returns the change in the rating.
    pub fn record(&mut self, curve: &Curve, opponent: &Opponent, outcome: Outcome) -> f64 {
        let score = match outcome {
            Outcome::Win => 1.0,
            Outcome::Draw => 1.0 / (1.0 + opponent.count),
            Outcome::Loss => 0.0,
        };
        let odds_against = opponent.count * libm::pow(10.0, (opponent.rating - self.rating) / 400.0);
        let step = LEAST_STEP.max(FIRST_STEP / (1.0 + f64::from(self.results) / 3.0));
        let ((least, most), before) = (curve.ratings(), self.rating);
        // A rating from another curve may start further out, and no result should move it the wrong way.
        let bounds = (before.min(least - OVERHANG), before.max(most + OVERHANG));
        self.rating = (before + step * (score - 1.0 / (1.0 + odds_against))).max(bounds.0).min(bounds.1);
        self.results = self.results.saturating_add(1);
        // What no skill can make up for is not saved up against the day when one can.
        let surplus = (self.surplus + score - opponent.wanted).clamp(-MOST_SURPLUS, MOST_SURPLUS);
        if !opponent.is_at_limit || surplus.abs() < self.surplus.abs() {
            self.surplus = surplus;
        }
        self.rating - before
    }

    /// A few lines of text, to keep with a saved game.
    pub fn save(&self) -> String {
        let Player { rating, results, surplus } = self;
        format!("format = {FORMAT}\nrating = {rating:?}\nresults = {results}\nsurplus = {surplus:?}\n")
    }

    /// Reads what [`Player::save`] gave.
    pub fn restore(saved: &Source) -> Result<Player, Problem> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct SavedPlayer {
            #[serde(rename = "format")]
            _format: IgnoredAny,
            rating: f64,
            results: u32,
            surplus: f64,
        }
        let SavedPlayer { rating, results, surplus, .. } = stored::read(saved)?;
        if !(rating + surplus).is_finite() {
            return Err(Problem::new("the rating and the surplus must be finite").in_file(saved.name()));
        }
        Ok(Player { rating, results, surplus })
    }
}
