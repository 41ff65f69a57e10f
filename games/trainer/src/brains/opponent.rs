//! The opponent at every level. The levels differ only by what the weights file unlocks and sets.

use std::sync::Arc;

use cunning_core::games::{AgentId, Brain, Files, Journal, Mind, Recent, decode, encode};
use cunning_core::{BrainElement, Problems, Reading, Seed, Source, Stream};
use cunning_lottery::{Chooser, Ticket, Weights};
use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::notebook::Notebook;
use super::slots;
use super::words::{self, Facts, Sparring};
use crate::data::League;
use crate::data::teams::Teams;
use crate::rules::{Action, Order, Question, Sighting, Trainer, View};

#[derive(Clone)]
pub struct Opponent {
    file: String,
    pub(super) weights: Arc<Weights<Sparring>>,
    pub(super) teams: Arc<Teams>,
    pub(super) league: Arc<League>,
    pub(super) memory: Memory,
    pub(super) notebook: Notebook,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Memory {
    pub chooser: Chooser,
    /// For its noise and its searches.
    pub dice: Stream,
    /// Decides its standing guesses.
    pub hunches: Seed,
    pub evidence: Evidence,
    /// The round that it is in, from 1, and how many of its sightings it has taken in.
    heard: (usize, usize),
    was_clock_running: bool,
    pub plan: Plan,
    /// Whether the foe could throw when it last looked.
    pub was_foe_ready: bool,
}

/// What came of the last evaluation.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Plan {
    pub option: String,
    pub matchup: f64,
    /// A reserve, and the turn from which it switches to it.
    pub switch: Option<(usize, u32)>,
}

fn compile(source: Source) -> Result<Arc<Weights<Sparring>>, Problems> {
    static COMPILED: Recent<Source, Weights<Sparring>> = Recent::new();
    COMPILED.get_or_make(source, words::compile)
}

impl Opponent {
    pub fn new(
        view: &View<'_>,
        file: &str,
        level: f64,
        seed: Seed,
        files: &mut Files,
    ) -> Result<Opponent, Problems> {
        Ok(Opponent {
            file: file.to_owned(),
            weights: compile(files.open(file)?)?,
            teams: slots::open(view.league(), view.rules(), files)?,
            league: view.league().clone(),
            memory: Memory {
                chooser: Chooser::new(seed.derive("lotteries", 0), level),
                dice: seed.derive("dice", 0).stream(),
                hunches: seed.derive("hunches", 0),
                evidence: Evidence::default(),
                heard: (0, 0),
                was_clock_running: false,
                plan: Plan::default(),
                was_foe_ready: false,
            },
            notebook: Notebook::default(),
        })
    }

    pub(super) fn can(&self, ability: &str) -> bool {
        self.weights.can(&self.memory.chooser, ability)
    }

    /// The file was checked for every dial when it loaded.
    pub(super) fn dial(&self, name: &str) -> f64 {
        self.weights.dial(&self.memory.chooser, name).unwrap_or_default()
    }

    pub(super) fn draw(&mut self, lottery: &str, tickets: &[Ticket<'_, Facts>]) -> Option<usize> {
        self.weights.lottery(lottery).ok()?.draw(&mut self.memory.chooser, tickets)
    }

    /// Takes in what has happened since it last looked.
    pub(super) fn review(&mut self, view: &View<'_>) {
        let (Some(own), Some(foe)) = (view.own(), view.foe()) else { return };
        let Memory { chooser, evidence, heard, was_clock_running, .. } = &mut self.memory;
        let is_between_rounds = matches!(view.question(), Some(Question::Pick | Question::Proceed));
        let round = view.results().len() + usize::from(!is_between_rounds);
        if heard.0 != round {
            (*heard, evidence.energy) = ((round, 0), Default::default());
            self.weights.tell(chooser, "start");
        }
        for (side, place, sighting) in view.sightings().skip(heard.1) {
            if let Some(glimpse) = foe.team[place].filter(|_| side != view.side) {
                evidence.note(view.league(), glimpse.species, place, sighting);
            }
            match sighting {
                Sighting::Threw(_) => self.weights.tell(chooser, "charged"),
                Sighting::Entered => self.weights.tell(chooser, "switch"),
                _ => {}
            }
        }
        heard.1 = view.sightings().len();
        if std::mem::replace(was_clock_running, own.switch_clock > 0) && own.switch_clock == 0 {
            self.weights.tell(chooser, "clockReady");
        }
    }

    fn answer(&mut self, view: &View<'_>) -> Option<Action> {
        Some(match view.question()? {
            Question::Roster => Action::Roster(self.draw_roster(view)),
            Question::Pick => Action::Pick(self.pick_team(view)),
            Question::Charge => Action::Charge(100),
            Question::Proceed => Action::Proceed,
            question => {
                self.review(view);
                let battle = self.believed(view)?;
                self.notebook.believe(view, &battle);
                match question {
                    Question::Shield => Action::Shield(self.shield(view, &battle)),
                    Question::Replace => self.replace(view, &battle),
                    _ => Action::Order(self.order(view, &battle)),
                }
            }
        })
    }
}

impl Brain<Trainer> for Opponent {
    fn act(&mut self, view: &View<'_>, journal: &mut Journal) -> Action {
        let agent = AgentId(view.side as u32);
        self.memory.chooser.explains = journal.watches(agent);
        let action = self.answer(view).unwrap_or(Action::Order(Order::Fast));
        for draw in self.memory.chooser.drain_draws() {
            journal.decided(agent, draw.decision());
            self.notebook.keep(draw);
        }
        action
    }

    fn reload(&mut self, view: &View<'_>, files: &mut Files) -> Result<(), Problems> {
        self.weights = compile(files.open(&self.file)?)?;
        self.teams = slots::open(view.league(), view.rules(), files)?;
        Ok(())
    }

    fn mind(&self, _: AgentId) -> Option<Mind> {
        Some(Mind::new("lottery", &self.picture()))
    }

    fn doing(&self, _: AgentId) -> Option<String> {
        self.memory.chooser.commitment("strategy").map(str::to_owned)
    }

    fn knows(&self, view: &View<'_>, _: AgentId) -> Vec<Reading> {
        self.clone().knowledge(view).unwrap_or_default()
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.weights.parts()
    }

    fn duplicate(&self) -> Box<dyn Brain<Trainer>> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        encode(&self.memory)
    }

    fn restore(&mut self, _: &View<'_>, saved: &[u8]) -> Result<(), Problems> {
        self.memory = decode(saved)?;
        Ok(())
    }
}
