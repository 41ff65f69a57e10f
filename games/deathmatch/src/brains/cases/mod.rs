//! The bot that reasons from cases: it describes its situation, recalls a case, runs that behaviour for a
//! while, and judges the result.

mod embodied;
mod load;
mod memory;
mod repertoire;
mod tactician;
mod tastes;

use std::sync::Arc;

use cunning_cases::{CaseBase, History, Learning, MarkerRule, Recall, Schema};
use cunning_core::games::{AgentId, BrainSpec, Files, Journal, Mind, decode, encode};
use cunning_core::{BrainElement, Problem, Problems, Seed, Source, Stream};
use embodied::{Embodied, Tally};
pub use load::load;
pub use memory::{favourites, keeper};
use repertoire::{Behaviour, Measure, Repertoire, Step};
use serde::{Deserialize, Serialize};
pub use tactician::Tactician;
use tastes::{Hunch, Tastes};

use super::bot::Thinker;
use super::words::Situation;
use crate::rules::{Score, ticks};

pub const BEHAVIOURS: &str = "behaviours.toml";
pub const CASES: &str = "cases.csv";
/// For a base that has no window, this stands for none.
pub const WIDEST_WINDOW: usize = 1000;
const CLASSIC: &str = "cases-classic";
const FROZEN: &str = "cases-frozen";
const FROZEN_MARKERS: &str = "frozen";
/// How often `cases` tries any case at all, in case it proves lucky.
const OFF_CHANCE: f64 = 0.03;
/// The damage that a frag takes, on average.
const DAMAGE_TO_A_FRAG: f64 = 150.0;

#[derive(Clone)]
pub struct Reasoner {
    temper: Temper,
    repertoire: Arc<Repertoire>,
    /// The starting cases as they were last read, to tell what an edit has changed. A memory owes nothing to them.
    sheet: Option<Source>,
    state: State,
    history: History,
    path: Vec<Step>,
    last_reward: Vec<(String, f64)>,
}

/// What the brain's name and options settle.
#[derive(Clone)]
struct Temper {
    /// Whether it has the extra features and traits, and makes variants.
    is_ours: bool,
    learns: bool,
    scheme: String,
    metric: String,
    /// `None` if its markers never change.
    rule: Option<MarkerRule>,
    window: usize,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    base: CaseBase<String>,
    tastes: Tastes,
    hunch: Option<Hunch>,
    stream: Stream,
    trial: Option<Trial>,
}

/// A behaviour that is running.
#[derive(Clone, Serialize, Deserialize)]
struct Trial {
    recall: Recall,
    situation: Vec<f32>,
    behaviour: Behaviour,
    luck: f64,
    ends_at: u32,
    score: Score,
    health: f32,
    damage: f32,
}

impl Temper {
    fn measures<'a>(&self, repertoire: &'a Repertoire) -> impl Iterator<Item = &'a Measure> {
        repertoire.features.iter().filter(|measure| self.is_ours || !measure.is_extra)
    }

    /// `unchanged` is the rule to keep if the markers are frozen.
    fn learning(&self, seed: Seed, unchanged: MarkerRule) -> Learning {
        let mut learning = Learning::new(seed);
        (learning.rule, learning.window) = (self.rule.unwrap_or(unchanged), Some(self.window));
        learning.most_learnt = if self.is_ours { learning.most_learnt } else { 0 };
        learning
    }

    /// Brings a base into line with the files and the options.
    fn fit(&self, base: &mut CaseBase<String>, repertoire: &Repertoire) -> Result<(), Problem> {
        let blame = |problem: Problem| problem.in_file(repertoire.source.name());
        if !repertoire.rewards.contains_key(&self.scheme) {
            return Err(blame(Problem::new(format!("there is no reward `{}`", self.scheme))));
        }
        let weighed = |measure: &Measure| {
            let mut feature = measure.feature.clone();
            feature.weight *= f32::from(measure.counts_in(&self.metric));
            feature
        };
        let schema = Schema::new(self.measures(repertoire).map(weighed)).map_err(blame)?;
        let mut learning = self.learning(base.learning().seed, base.learning().rule);
        learning.window.take_if(|window| *window == WIDEST_WINDOW && base.learning().window.is_none());
        base.retune(schema, learning)?;
        base.cases().iter().try_for_each(|case| repertoire.behaviour(case.solution()).map(drop))
    }
}

/// Reads starting cases, and checks their solutions.
pub fn read_cases(
    source: &Source,
    learning: Learning,
    repertoire: &Repertoire,
) -> Result<CaseBase<String>, Problem> {
    let base = CaseBase::<String>::from_csv(source, learning)?;
    let at_first = |text: &str, problem| {
        let start = source.text().find(text).unwrap_or(0);
        source.at(start..start + text.len(), problem)
    };
    let known = || repertoire.features.iter().map(|measure| &measure.feature.name);
    let mut columns = base.schema().features().iter().map(|feature| &feature.name);
    if let Some(name) = columns.find(|name| !known().any(|known| known.eq_ignore_ascii_case(name))) {
        let problem = Problem::new(format!("{} has no feature `{name}`", repertoire.source.name()));
        return Err(at_first(name, problem.suggesting(name, known())));
    }
    for solution in base.cases().iter().map(|case| case.solution()) {
        repertoire.behaviour(solution).map_err(|problem| at_first(solution, problem))?;
    }
    Ok(base)
}

impl Reasoner {
    pub fn new(
        spec: &BrainSpec,
        seed: Seed,
        memory: Option<&[u8]>,
        files: &mut Files,
    ) -> Result<Reasoner, Problem> {
        let temper = Temper {
            is_ours: spec.name() != CLASSIC,
            learns: spec.name() != FROZEN,
            scheme: spec.word("reward").to_owned(),
            metric: (spec.number("metric").round() as u32).to_string(),
            rule: Some(spec.word("markers"))
                .filter(|&rule| rule != FROZEN_MARKERS)
                .map(str::parse)
                .transpose()?,
            window: spec.number("window").round() as usize,
        };
        let repertoire = Arc::new(load(&files.open(BEHAVIOURS)?)?);
        let mut base = match memory {
            Some(memory) => decode(memory)?,
            None => {
                let usual = if temper.is_ours { MarkerRule::Optimistic } else { MarkerRule::Classic };
                read_cases(&files.open(CASES)?, temper.learning(seed.derive("ties", 0), usual), &repertoire)?
            }
        };
        temper.fit(&mut base, &repertoire).map_err(|problem| match problem.file {
            Some(_) => problem,
            None => problem.in_file(spec.memory().filter(|_| memory.is_some()).unwrap_or(CASES)),
        })?;
        let tastes = match base.notes() {
            "" => Tastes::default(),
            notes => serde_json::from_str(notes)
                .map_err(|error| Problem::new(format!("the memory's notes are damaged: {error}")))?,
        };
        let state = State { base, tastes, hunch: None, stream: seed.stream(), trial: None };
        Ok(Reasoner {
            temper,
            repertoire,
            sheet: memory.is_none().then(|| files.open(CASES)).transpose()?,
            state,
            history: History::default(),
            path: Vec::new(),
            last_reward: Vec::new(),
        })
    }

    fn begin(&mut self, now: &impl Embodied, agent: AgentId, journal: &mut Journal) -> Option<Trial> {
        let (State { base, tastes, hunch, stream, .. }, repertoire) = (&mut self.state, &self.repertoire);
        let situation: Vec<f32> =
            self.temper.measures(repertoire).map(|measure| measure.read(now, stream)).collect();
        let recall = match self.temper.is_ours && stream.chance(OFF_CHANCE) {
            true => base.recall(
                *stream.pick(&base.ranked().iter().map(|case| case.id()).collect::<Vec<_>>())?,
                &situation,
            ),
            false => base.retrieve(&situation),
        }?;
        let own = repertoire.behaviour(base.reuse(recall)?).ok()?;
        let has_tastes = self.temper.is_ours && (self.temper.learns || !base.notes().is_empty());
        let behaviour = if has_tastes {
            hunch.get_or_insert_with(|| tastes.hunch(repertoire, stream)).vary(&own, repertoire)
        } else {
            own.clone()
        };
        if journal.watches(agent) {
            let mut decision = base
                .explain(&situation, recall, |solution| (solution.clone(), repertoire.place_of(solution)));
            if behaviour != own {
                decision.options[0].reason +=
                    &format!("; run as the variant `{}`", repertoire.solution(&behaviour));
            }
            journal.decided(agent, decision);
            repertoire.parts(repertoire.styles(&behaviour)).for_each(|style| journal.entered(agent, style));
        }
        let Tally { tick, score, health, damage, .. } = now.tally();
        let ends_at = tick + ticks(repertoire.seconds);
        Some(Trial { recall, situation, behaviour, luck: stream.unit(), ends_at, score, health, damage })
    }

    fn judge(&mut self, trial: &Trial, Tally { score, health, damage, .. }: Tally) {
        let State { base, tastes, stream, .. } = &mut self.state;
        let frags = (score.frags - trial.score.frags).max(0);
        let outcome = [
            frags.into(),
            (score.deaths - trial.score.deaths).into(),
            f64::from(health - trial.health) / 100.0,
        ];
        self.last_reward = self.repertoire.judge(&self.temper.scheme, outcome, stream);
        if !self.temper.learns {
            return;
        }
        let reward: f64 = self.last_reward.iter().map(|part| part.1).sum();
        let has_markers = self.temper.rule.is_some();
        if has_markers {
            base.revise(trial.recall, &trial.situation, reward);
        }
        if self.temper.is_ours {
            // Who lands the last blow is mostly luck, so tastes count damage as fractions of a frag.
            let mut reward_with = |frags: f64| -> f64 {
                let parts =
                    self.repertoire.judge(&self.temper.scheme, [frags, outcome[1], outcome[2]], stream);
                parts.iter().map(|part| part.1).sum()
            };
            let (none, one) = (reward_with(0.0), reward_with(1.0));
            let frags = f64::from(damage - trial.damage) / DAMAGE_TO_A_FRAG;
            let was_good = tastes.learn(&trial.behaviour, &self.repertoire, none + (one - none) * frags);
            if was_good {
                let child = tastes.hunch(&self.repertoire, stream).breed(&trial.behaviour, &self.repertoire);
                let (situation, solution) = (&trial.situation, self.repertoire.solution(&child));
                match has_markers {
                    true => base.retain(situation, solution, reward),
                    false => base.retain_untried(situation, solution),
                };
            }
            base.set_notes(serde_json::json!(tastes).to_string());
        }
        self.history.record(base);
    }

    fn reason(&mut self, now: &mut impl Embodied, agent: AgentId, journal: &mut Journal) {
        let Tally { is_alive, tick, .. } = now.tally();
        // A run that a death cut short would pay for that twice, as a death and as all of its health.
        if let Some(trial) = self.state.trial.take_if(|trial| is_alive && tick >= trial.ends_at) {
            self.judge(&trial, now.tally());
        }
        self.state.hunch.take_if(|_| !is_alive);
        if is_alive && self.state.trial.is_none() {
            self.state.trial = self.begin(now, agent, journal);
        }
        let State { trial, stream, .. } = &mut self.state;
        self.path = trial
            .iter()
            .filter(|_| is_alive)
            .flat_map(|trial| self.repertoire.act(&trial.behaviour, trial.luck, now, stream))
            .collect();
    }
}

impl Thinker for Reasoner {
    fn think(&mut self, now: &mut Situation<'_>, agent: AgentId, journal: &mut Journal) {
        self.reason(now, agent, journal);
    }

    fn reload(&mut self, _: &mut Situation<'_>, files: &mut Files) -> Result<(), Problems> {
        let edited = Arc::new(load(&files.open(BEHAVIOURS)?)?);
        let (sheet, learning) =
            (files.open(CASES)?, self.temper.learning(Seed(0), self.state.base.learning().rule));
        let is = read_cases(&sheet, learning, &edited)?;
        let State { base, trial, .. } = &mut self.state;
        let features = base.schema().features().to_vec();
        if let Some(read) = &mut self.sheet {
            base.follow_edit(&CaseBase::from_csv(&std::mem::replace(read, sheet), learning)?, &is)?;
        }
        self.temper.fit(base, &edited).map_err(|problem| problem.in_file(BEHAVIOURS))?;
        let is_alike =
            features.iter().map(|it| &it.name).eq(base.schema().features().iter().map(|it| &it.name));
        *trial =
            trial.take().filter(|trial| is_alike && base.reuse(trial.recall).is_some()).and_then(|trial| {
                Some(Trial {
                    behaviour: edited.behaviour(&self.repertoire.solution(&trial.behaviour)).ok()?,
                    ..trial
                })
            });
        (self.repertoire, self.path) = (edited, Vec::new());
        Ok(())
    }

    fn mind(&self) -> Option<Mind> {
        let State { base, trial, .. } = &self.state;
        let in_use = trial.as_ref().map(|trial| (trial.recall, trial.situation.as_slice()));
        let mut picture = base.picture(in_use, &self.history, String::clone);
        if let Some(Trial { recall, behaviour, .. }) = trial {
            let case = base.cases().iter().find(|case| case.id() == recall.id);
            picture.adapted = self.repertoire.variations(behaviour, case.map_or("", |case| case.solution()));
        }
        picture.path = self.path.iter().map(|&step| self.repertoire.tell(step)).collect();
        picture.reward = self.last_reward.clone();
        Some(Mind::new("cases", &picture))
    }

    fn doing(&self) -> Option<String> {
        let trial = self.state.trial.as_ref()?;
        Some(format!("{} {}", trial.recall.id, self.repertoire.solution(&trial.behaviour)))
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.repertoire.parts(self.repertoire.traits.iter().flat_map(|it| &it.styles)).collect()
    }

    fn save(&self) -> Vec<u8> {
        encode(&self.state)
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), Problem> {
        self.state = decode(saved)?;
        Ok(())
    }

    fn finish(&mut self, now: &Situation<'_>) {
        if let Some(trial) = self.state.trial.take() {
            let tally = now.tally();
            self.judge(
                &trial,
                Tally {
                    health: if tally.is_alive { tally.health } else { now.view.rules.player.health },
                    ..tally
                },
            );
        }
    }

    fn memory(&self) -> Option<Vec<u8>> {
        self.temper.learns.then(|| encode(&self.state.base))
    }
}
