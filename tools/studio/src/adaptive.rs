//! Seats the adaptive opponent, and keeps the player's rating among the folder's values.

use std::collections::BTreeMap;

use cunning_adaptive::{Curve, Opponent, Outcome, Player};
use cunning_core::games::{GameDescriptor, Seat};
use cunning_core::{Problem, Source};
use serde_json::Value;

use crate::folder::Folder;
use crate::messages::{Adaptation, Update};
use crate::state::State;

/// What a page calls the seats that are to be filled.
const ADAPTIVE: &str = "adaptive";

/// A match against it, whose result is yet to be counted.
pub struct AdaptiveMatch {
    game: &'static str,
    curve: Curve,
    player: Player,
    opponent: Opponent,
    wanted: f64,
    count: u32,
}

fn key(game: &str, name: &str) -> String {
    format!("{game}.{ADAPTIVE}.{name}")
}

fn player_in(values: &BTreeMap<String, Value>, game: &str, curve: &Curve) -> Player {
    let number = |name| values.get(&key(game, name)).and_then(Value::as_f64);
    Player {
        rating: number("rating").unwrap_or(Player::new(curve).rating),
        results: number("results").unwrap_or_default() as u32,
        surplus: number("surplus").unwrap_or_default(),
    }
}

impl AdaptiveMatch {
    /// Puts a brain in each adaptive seat, by the folder's curve or else the game's own.
    pub fn seat(
        game: GameDescriptor,
        seats: &mut [String],
        Adaptation { wanted, values }: Adaptation,
        folder: &Folder,
    ) -> Result<AdaptiveMatch, Problem> {
        let (name, file) = (game.info().name, format!("{}-curve.toml", game.info().name));
        let source = folder.stored(&file)?.or_else(|| Some(Source::new(&file, game.curve()?)));
        let curve =
            Curve::read(&source.ok_or_else(|| Problem::new(format!("{name} has no adaptive opponent")))?)?;
        let open: Vec<&mut String> = seats.iter_mut().filter(|seat| *seat == ADAPTIVE).collect();
        let (player, count) = (player_in(&values, name, &curve), open.len() as u32);
        let opponent = player.opponents(&curve, wanted, count)?;
        open.into_iter()
            .for_each(|seat| *seat = cunning_lab::with_option(curve.brain(), curve.option(), opponent.value));
        Ok(AdaptiveMatch { game: name, curve, player, opponent, wanted, count })
    }

    /// The player has the first seat. It starts from the folder's rating as it is now, which another page may have moved.
    pub fn count(self, winner: Option<Seat>, folder: &Folder) -> Result<Update, Problem> {
        let outcome =
            winner.map_or(Outcome::Draw, |seat| if seat.0 == 0 { Outcome::Win } else { Outcome::Loss });
        let after = |mut player: Player| {
            let change = player.record(&self.curve, &self.opponent, outcome);
            let figures =
                [("rating", player.rating), ("results", player.results.into()), ("surplus", player.surplus)];
            (
                player,
                change,
                BTreeMap::from(figures.map(|(name, figure)| (key(self.game, name), figure.into()))),
            )
        };
        let kept = State::change(folder, |state| {
            let counted = after(player_in(&state.values, self.game, &self.curve));
            state.values.extend(counted.2.clone());
            counted
        });
        let is_kept = kept.is_ok();
        let (player, change, values) = kept.unwrap_or_else(|_| after(self.player));
        let next = player.opponents(&self.curve, self.wanted, self.count)?;
        Ok(Update::Rated {
            rating: player.rating,
            change,
            option: self.curve.option().to_owned(),
            next: next.value,
            is_at_limit: next.is_at_limit,
            unkept: (!is_kept).then_some(values),
        })
    }
}
