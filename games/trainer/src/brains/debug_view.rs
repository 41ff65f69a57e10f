//! The opponent as the studio shows it.

use cunning_lottery::{Board, DebugView, Reading};

use super::notebook::Notebook;
use super::opponent::Opponent;
use super::words;
use crate::data::SpeciesId;
use crate::rules::{Fighter, MOST_ENERGY, View};
use crate::sim::tactics::Bout;

fn plain(text: &str) -> (String, Option<f64>) {
    (text.to_owned(), None)
}

impl Opponent {
    pub(super) fn picture(&self) -> DebugView {
        let mut picture = self.weights.picture(&self.memory.chooser);
        picture.draws = self.notebook.draws.clone();
        picture.boards = self.scores().into_iter().chain(self.beliefs()).collect();
        picture
    }

    /// The facts that every ticket shares, and its beliefs. It takes in the view, so it is for a copy.
    pub(super) fn knowledge(mut self, view: &View<'_>) -> Option<Vec<Reading>> {
        self.review(view);
        let battle = self.believed(view)?;
        self.notebook.believe(view, &battle);
        let mut known = words::vocabulary().readings(&self.facts(Bout::of(&battle, view.side)));
        known.truncate(words::SHARED_FACTS);
        for row in self.beliefs()?.rows.iter().skip(1) {
            if let [(name, _), (hp, _), (energy, _), (moves, _)] = &row[..] {
                known.push(Reading::remark(name, format!("{hp} HP, {energy} energy; {moves}")));
            }
        }
        Some(known)
    }

    fn scores(&self) -> Option<Board> {
        let Notebook { rated_against, scenarios, ratings, .. } = &self.notebook;
        let heading = [""].into_iter().chain(scenarios.iter().map(String::as_str)).map(plain).collect();
        let row = |(species, scores): &(SpeciesId, Vec<f64>)| {
            let cells = scores.iter().map(|score| (format!("{score:.0}"), Some(score / 1000.0)));
            [plain(&self.league.species(*species).name)].into_iter().chain(cells).collect()
        };
        let title = format!("Scenario scores against {}", self.league.species((*rated_against)?).name);
        Some(Board { title, rows: [heading].into_iter().chain(ratings.iter().map(row)).collect() })
    }

    fn beliefs(&self) -> Option<Board> {
        let row = |foe: &Option<Fighter>| {
            let Some(foe) = foe else { return vec![plain("not seen")] };
            let named = |id| {
                format!(
                    "{}{}",
                    self.league.named_move(id).name,
                    if self.memory.evidence.has_seen(foe.species, id) { "" } else { "?" }
                )
            };
            let moves: Vec<_> =
                [&foe.fast].into_iter().chain(foe.charged()).map(|blow| named(blow.id)).collect();
            let energy = (foe.energy.to_string(), Some(f64::from(foe.energy) / f64::from(MOST_ENERGY)));
            vec![
                plain(&self.league.species(foe.species).name),
                (foe.hp.to_string(), Some(foe.health())),
                energy,
                plain(&moves.join(", ")),
            ]
        };
        let heading = ["", "HP", "energy", "moves (? is a guess)"].map(plain).into();
        let rows = [heading].into_iter().chain(self.notebook.foes.iter().map(row)).collect();
        (!self.notebook.foes.is_empty())
            .then(|| Board { title: "What it believes of the other team".to_owned(), rows })
    }
}
