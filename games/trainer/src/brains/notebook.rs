//! What the opponent keeps only to show in the studio.

use cunning_lottery::{Draw, Ticket};

use crate::data::SpeciesId;
use crate::rules::{Battle, Fighter, View};
use crate::sim::tactics::Bout;

const KEPT_DRAWS: usize = 4;

#[derive(Clone, Default)]
pub struct Notebook {
    /// The latest of each lottery, newest first.
    pub draws: Vec<Draw>,
    /// Each of their creatures that it has seen, as it believes it to be.
    pub foes: Vec<Option<Fighter>>,
    pub rated_against: Option<SpeciesId>,
    pub scenarios: Vec<String>,
    pub ratings: Vec<(SpeciesId, Vec<f64>)>,
}

impl Notebook {
    pub fn keep(&mut self, draw: Draw) {
        self.draws.retain(|kept| {
            kept.lottery != draw.lottery && !matches!(kept.lottery.as_str(), "slot" | "member")
        });
        self.draws.truncate(KEPT_DRAWS - 1);
        self.draws.insert(0, draw);
    }

    pub fn believe(&mut self, view: &View<'_>, battle: &Battle) {
        let seen = view.foe().into_iter().flat_map(|foe| foe.team);
        self.foes =
            seen.zip(battle.sides[1 - view.side].team).map(|(seen, fighter)| seen.map(|_| fighter)).collect();
    }

    pub fn rate<'a>(
        &mut self,
        bout: Bout<'_>,
        scenarios: impl Iterator<Item = &'a str>,
        tried: &[Ticket<'_, usize>],
    ) {
        self.rated_against = Some(bout.foe.fighter().species);
        self.scenarios = scenarios.map(str::to_owned).collect();
        let rated = tried.iter().filter(|ticket| ticket.score().is_some());
        self.ratings = rated
            .map(|ticket| (bout.own.team[ticket.context].species, ticket.scenario_scores().to_vec()))
            .collect();
    }
}
