//! Matches in which some seats are played from outside, by numbers. Every kind of environment is built on these.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use cunning_catalog::GAMES;
use cunning_core::games::{Files, GameDescriptor, Match, Output, PERSON, Progress, Replay, Seat, Setup};
use cunning_core::{Problem, Problems, Seed};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::convert::{plain, raise};
use crate::memories::Memories;

const MOST_AT_ONCE: usize = 65_536;

#[pyfunction]
pub fn games(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    plain(py, &GAMES.iter().map(GameDescriptor::info).collect::<Vec<_>>())
}

/// The shipped game, with a folder's files in place of its own and some rule values changed.
pub fn set_up(set: Vec<String>, folder: Option<PathBuf>) -> Result<Setup, Problem> {
    let mut setup = Setup::new(Seed(1));
    setup.set = set;
    match folder {
        Some(folder) if !folder.is_dir() => {
            return Err(Problem::new("this is not a folder").in_file(&folder.display().to_string()));
        }
        folder => setup.files = folder.map(Files::in_folder).unwrap_or_default(),
    }
    Ok(setup)
}

/// What all of a batch's episodes have in common.
struct Plan {
    game: GameDescriptor,
    /// With its files open, so that a new episode reads none.
    setup: Setup,
    outside: Vec<Seat>,
    /// For each outside seat, the length of its observation and of each of its lists of choices.
    shapes: Vec<(usize, Vec<usize>)>,
    rewards_score: bool,
    record: Option<PathBuf>,
    memories: Memories,
}

struct Episode {
    playing: Match,
    is_over: bool,
    scores: Vec<i64>,
    /// For each outside seat, as last told.
    legal: Vec<Vec<Vec<bool>>>,
}

/// Flat, by episode and then by outside seat.
#[derive(Default)]
struct Told {
    observations: Vec<f32>,
    masks: Vec<bool>,
    /// For each seat: whether it must act, and whether its last action had to be mended. Then whether the episode
    /// was ended by the rules, and whether by its tick limit.
    flags: Vec<bool>,
    rewards: Vec<f32>,
    /// The last observations of the episodes that were started again.
    finals: Vec<f32>,
    /// For each episode that ended: the winner's seat or -1, and then every seat's score.
    outcomes: Vec<i64>,
}

/// When an episode that has ended starts again, and how many seeds on.
#[derive(Clone, Copy, PartialEq)]
enum Restart {
    Never,
    SameStep(u64),
    NextStep(u64),
}

type Array<'py, T> = Bound<'py, PyArray1<T>>;
type Arrays<'py> =
    (Array<'py, f32>, Array<'py, bool>, Array<'py, bool>, Array<'py, f32>, Array<'py, f32>, Array<'py, i64>);

#[pyclass(module = "cunning")]
pub struct Episodes {
    plan: Plan,
    /// In a mutex only so that the class is `Sync`.
    episodes: Mutex<Vec<Episode>>,
    pool: Option<rayon::ThreadPool>,
}

#[pymethods]
impl Episodes {
    #[new]
    fn new(
        game: &str,
        brains: Vec<Option<String>>,
        set: Vec<String>,
        folder: Option<PathBuf>,
        rewards_score: bool,
        record: Option<PathBuf>,
        threads: usize,
    ) -> PyResult<Episodes> {
        let (game, mut setup) =
            (GameDescriptor::find(GAMES, game).map_err(raise)?, set_up(set, folder.clone()).map_err(raise)?);
        setup.seats = brains.into_iter().map(|brain| brain.unwrap_or(PERSON.to_owned())).collect();
        let mut setup = game.start(setup).map_err(raise)?.setup().clone();
        let memories = Memories::open(&game, &mut setup, &folder.unwrap_or_default()).map_err(raise)?;
        let trial = game.start(setup.clone()).map_err(raise)?;
        let outside: Vec<Seat> =
            (0..setup.seats.len()).filter(|&seat| setup.seats[seat] == PERSON).map(Seat).collect();
        let shape =
            |&seat: &Seat| (trial.observe(seat).len(), trial.choices(seat).iter().map(Vec::len).collect());
        let pool =
            (threads != 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build()).transpose();
        Ok(Episodes {
            plan: Plan {
                game,
                setup,
                shapes: outside.iter().map(shape).collect(),
                outside,
                rewards_score,
                record,
                memories,
            },
            episodes: Mutex::default(),
            pool: pool.map_err(|error| raise(Problem::new(format!("cannot start threads: {error}"))))?,
        })
    }

    #[getter]
    fn seats(&self) -> Vec<(&'static str, usize, Vec<usize>)> {
        let seats = self.plan.outside.iter().zip(self.plan.shapes.clone());
        seats
            .map(|(seat, (length, lists))| (self.plan.game.info().seats[seat.0].name, length, lists))
            .collect()
    }

    /// An episode with no seed goes on as it is.
    fn reset<'py>(&mut self, py: Python<'py>, seeds: Vec<Option<u64>>) -> PyResult<Arrays<'py>> {
        if !(1..=MOST_AT_ONCE).contains(&seeds.len()) {
            return Err(PyValueError::new_err(format!("a batch has from 1 to {MOST_AT_ONCE} environments")));
        }
        let (plan, mut told) = (&self.plan, Told::default());
        if seeds.len() > 1 && plan.memories.are_written() {
            let problem = Problem::new("the matches of a batch cannot all teach one memory");
            return Err(raise(
                problem.with_help("use one environment, or `cases-frozen`, which only reads it"),
            ));
        }
        let episodes = self.episodes.get_mut().unwrap_or_else(PoisonError::into_inner);
        if seeds.contains(&None) && seeds.len() != episodes.len() {
            return Err(raise(Problem::new("the first reset must be of every environment")));
        }
        if let Some(abandoned) = episodes.first().filter(|_| seeds[0].is_some()) {
            plan.memories.follow(&abandoned.playing, true).map_err(raise)?;
        }
        let start = |seed: Option<u64>| seed.map(|seed| plan.start(Seed(seed))).transpose();
        let started: Vec<_> =
            py.detach(|| seeds.into_iter().map(start).collect::<Result<_, Problems>>()).map_err(raise)?;
        let mut before = std::mem::take(episodes).into_iter();
        *episodes = started.into_iter().filter_map(|started| started.or(before.next())).collect();
        episodes.iter_mut().for_each(|episode| told.add_first_view(plan, episode));
        Ok(told.into_arrays(py))
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'_, i64>,
        autoreset_mode: &str,
        stride: u64,
    ) -> PyResult<Arrays<'py>> {
        let restart = match autoreset_mode {
            "SameStep" => Restart::SameStep(stride),
            "NextStep" => Restart::NextStep(stride),
            _ => Restart::Never,
        };
        let (plan, episodes) = (&self.plan, self.episodes.get_mut().unwrap_or_else(PoisonError::into_inner));
        if episodes.is_empty() || restart == Restart::Never && episodes.iter().any(|episode| episode.is_over)
        {
            return Err(raise(Problem::new("no episode is in play").with_help("call reset() first")));
        }
        let (actions, count) = (plan.checked(actions.as_slice()?, episodes.len())?, episodes.len());
        let width = actions.len() / count;
        let play = |(episodes, actions): (&mut [Episode], &[usize])| {
            let mut told = Told::default();
            for (episode, actions) in episodes.iter_mut().zip(actions.chunks(width)) {
                plan.step(episode, actions, restart, &mut told)?;
            }
            Ok::<Told, Problems>(told)
        };
        let told = py.detach(|| match &self.pool {
            None => play((episodes, &actions)),
            Some(pool) => pool.install(|| {
                let share = count.div_ceil(4 * pool.current_num_threads());
                let parts = episodes.par_chunks_mut(share).zip(actions.par_chunks(share * width)).map(play);
                parts.try_reduce(Told::default, |all, more| Ok(all.joined(more)))
            }),
        });
        Ok(told.map_err(raise)?.into_arrays(py))
    }

    fn close(&mut self) -> PyResult<()> {
        let first = self.episodes.get_mut().unwrap_or_else(PoisonError::into_inner).first();
        self.plan.memories.close(first.map(|episode| &episode.playing)).map_err(raise)
    }
}

impl Drop for Episodes {
    fn drop(&mut self) {
        // Only a call of `close` can report a failure.
        let _ = self.close();
    }
}

impl Plan {
    fn checked(&self, actions: &[i64], episodes: usize) -> PyResult<Vec<usize>> {
        let lengths = self.shapes.iter().flat_map(|shape| &shape.1);
        if actions.len() != lengths.clone().count() * episodes {
            let expected = lengths.count() * episodes;
            return Err(PyValueError::new_err(format!(
                "expected {expected} choices in all, not {}",
                actions.len()
            )));
        }
        let check = |(&choice, &length): (&i64, &usize)| {
            let within = usize::try_from(choice).ok().filter(|&choice| choice < length);
            within.ok_or_else(|| {
                PyValueError::new_err(format!("the choice {choice} is not from 0 to {}", length - 1))
            })
        };
        actions.iter().zip(lengths.cycle()).map(check).collect()
    }

    fn start(&self, seed: Seed) -> Result<Episode, Problems> {
        let mut setup = self.setup.clone();
        setup.seed = seed;
        self.memories.recall(&mut setup)?;
        let mut playing =
            if self.record.is_some() { self.game.record(setup) } else { self.game.start(setup) }?;
        self.play_until_asked(&mut playing)?;
        Ok(Episode { scores: playing.outcome().scores, playing, is_over: false, legal: Vec::new() })
    }

    /// Says whether all the outside seats have left the game, so that the rest of it is not worth playing.
    fn play_until_asked(&self, playing: &mut Match) -> Result<bool, Problems> {
        let (began, mut have_left) = (playing.tick(), false);
        while !have_left
            && !self.outside.iter().any(|&seat| playing.must_act(seat))
            && playing.step()? == Progress::Played
        {
            let is_long = (playing.tick() - began).0 as usize > 2 * self.setup.seats.len();
            have_left = is_long
                && playing
                    .agents()
                    .iter()
                    .filter_map(|agent| agent.seat)
                    .all(|seat| !self.outside.contains(&seat));
        }
        playing.faults().first().map_or(Ok(have_left), |fault| Err(fault.problem.clone().into()))
    }

    fn start_again(&self, episode: &mut Episode, stride: u64) -> Result<(), Problems> {
        *episode = self.start(Seed(episode.playing.setup().seed.0.wrapping_add(stride)))?;
        Ok(())
    }

    fn step(
        &self,
        episode: &mut Episode,
        mut actions: &[usize],
        restart: Restart,
        told: &mut Told,
    ) -> Result<(), Problems> {
        if let (Restart::NextStep(stride), true) = (restart, episode.is_over) {
            self.start_again(episode, stride)?;
            told.rewards.extend(self.outside.iter().map(|_| 0.0));
            told.add_first_view(self, episode);
            return Ok(());
        }
        let (Episode { playing, legal, scores, is_over }, mut mended) = (&mut *episode, Vec::new());
        for (&seat, legal) in self.outside.iter().zip(&*legal) {
            let chosen = actions.split_off(..legal.len()).expect("the actions have been counted");
            mended.push(playing.must_act(seat) && !playing.is_over() && choose(playing, seat, chosen, legal));
        }
        playing.step()?;
        let have_left = self.play_until_asked(playing)?;

        *is_over = have_left || playing.is_over();
        let (is_over, outcome) = (*is_over, (self.rewards_score || *is_over).then(|| playing.outcome()));
        told.rewards.extend(self.outside.iter().map(|&seat| match &outcome {
            Some(outcome) if self.rewards_score => (outcome.scores[seat.0] - scores[seat.0]) as f32,
            Some(_) if have_left => -1.0,
            Some(outcome) => {
                outcome.winner.map_or(0.0, |winner| if winner == self.side_of(seat) { 1.0 } else { -1.0 })
            }
            None => 0.0,
        }));
        if let Some(outcome) = outcome.as_ref().filter(|_| is_over) {
            told.outcomes.push(outcome.winner.map_or(-1, |winner| winner.0 as i64));
            told.outcomes.extend(&outcome.scores);
        }
        outcome.into_iter().for_each(|outcome| *scores = outcome.scores);
        let ending = [is_over && !playing.is_out_of_time(), playing.is_out_of_time()];
        self.memories.follow(playing, is_over)?;
        if let Some(folder) = self.record.as_deref().filter(|_| is_over) {
            save(playing, folder)?;
        }
        if let (Restart::SameStep(stride), true) = (restart, is_over) {
            told.finals.extend(self.outside.iter().flat_map(|&seat| playing.observe(seat)));
            self.start_again(episode, stride)?;
        }
        told.add_view(self, episode, &mended, ending);
        Ok(())
    }

    /// The brawler's partner wins when the hero does.
    fn side_of(&self, seat: Seat) -> Seat {
        let info = self.game.info();
        if (info.name, info.seats[seat.0].name) == ("brawler", "partner") { Seat(0) } else { seat }
    }
}

/// Plays these choices, with the first legal one in place of each that is not. Says whether that was needed.
fn choose(playing: &mut Match, seat: Seat, chosen: &[usize], legal: &[Vec<bool>]) -> bool {
    let first = |legal: &Vec<bool>| legal.iter().position(|&is_legal| is_legal).unwrap_or(0);
    let mend = |(&choice, legal): (&usize, &Vec<bool>)| if legal[choice] { choice } else { first(legal) };
    let mended: Vec<usize> = chosen.iter().zip(legal).map(mend).collect();
    if playing.choose(seat, &mended).is_ok() {
        return mended != chosen;
    }
    // If this is refused too, the seat does what a person does who presses nothing.
    let _ = playing.choose(seat, &legal.iter().map(first).collect::<Vec<_>>());
    true
}

fn save(playing: &Match, folder: &Path) -> Result<(), Problem> {
    let failed = |error| {
        Problem::new(format!("cannot make the folder: {error}")).in_file(&folder.display().to_string())
    };
    std::fs::create_dir_all(folder).map_err(failed)?;
    // A seed may come round again, and with other actions.
    let stem = format!("{}-{}", playing.info().name, playing.setup().seed.0);
    let name =
        |number| if number == 1 { format!("{stem}.replay") } else { format!("{stem}-{number}.replay") };
    let write =
        |replay: Replay| Output::claim_new(|number| folder.join(name(number)))?.write(&replay.to_bytes());
    playing.replay().map_or(Ok(()), write)
}

impl Told {
    fn add_view(&mut self, plan: &Plan, episode: &mut Episode, mended: &[bool], ending: [bool; 2]) {
        let playing = &episode.playing;
        episode.legal = plan.outside.iter().map(|&seat| playing.choices(seat)).collect();
        episode.legal.iter().flatten().for_each(|legal| self.masks.extend_from_slice(legal));
        for (&seat, &was_mended) in plan.outside.iter().zip(mended) {
            self.observations.extend_from_slice(&playing.observe(seat));
            self.flags.extend([playing.must_act(seat) && !playing.is_over(), was_mended]);
        }
        self.flags.extend(ending);
    }

    fn add_first_view(&mut self, plan: &Plan, episode: &mut Episode) {
        self.add_view(plan, episode, &vec![false; plan.outside.len()], [false; 2]);
    }

    fn joined(mut self, more: Told) -> Told {
        self.observations.extend(more.observations);
        self.masks.extend(more.masks);
        self.flags.extend(more.flags);
        self.rewards.extend(more.rewards);
        self.finals.extend(more.finals);
        self.outcomes.extend(more.outcomes);
        self
    }

    fn into_arrays(self, py: Python<'_>) -> Arrays<'_> {
        let [observations, rewards, finals] =
            [self.observations, self.rewards, self.finals].map(|all| PyArray1::from_vec(py, all));
        (
            observations,
            PyArray1::from_vec(py, self.masks),
            PyArray1::from_vec(py, self.flags),
            rewards,
            finals,
            PyArray1::from_vec(py, self.outcomes),
        )
    }
}
