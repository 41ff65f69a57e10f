//! A match: rosters, then one battle or a tournament of them.

mod action;
mod battle;
mod catalog;
mod fighter;
mod figures;
mod log;
mod numeric;
mod report;
mod round;
mod scene;
mod view;

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use cunning_core::games::{
    AgentId, AgentInfo, Checksum, Game, Incident, Journal, MeasureInfo, Outcome, RuleValues, Seat, Setup,
};
use cunning_core::{Problem, Problems, Seed, Stream, Ticks};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use action::{Action, Question};
pub use battle::{Battle, Deed, Event, Order, Prompt, unwitnessed};
pub use fighter::{Fighter, Side, TEAM_SIZE, rating};
pub use figures::{Format, MOST_ENERGY, Pace, Physics, RULES_FILE, Rosters, Rules, SHIPPED_RULES};
use round::Round;
pub use view::{Sighting, View};

use crate::data::teams::{self, Teams};
use crate::data::{Build, Charter, League, SpeciesId, keys};

pub const MEASURES: &[MeasureInfo] = &[
    MeasureInfo { name: "rounds", summary: "Battles fought." },
    MeasureInfo { name: "faints", summary: "Creatures that fainted in the last battle." },
    MeasureInfo { name: "switches", summary: "Switches by choice in the last battle." },
    MeasureInfo { name: "charged_moves", summary: "Charged moves that landed in the last battle." },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
pub enum Phase {
    Rosters,
    Picks,
    Battle,
    /// Between the rounds of a tournament.
    Review,
    Over,
}

/// A league that is stored as its charter.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Charter", into = "Charter")]
struct SharedLeague(Arc<League>);

/// The game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trainer {
    rules: Rules,
    league: SharedLeague,
    seed: Seed,
    dice: Stream,
    phase: Phase,
    steps: u32,
    /// Steps to come in which nothing happens.
    rest: u32,
    rosters: [Vec<Fighter>; 2],
    /// For the latest round.
    picks: [[usize; TEAM_SIZE]; 2],
    round: Option<Round>,
    /// The winner of each round that is over.
    results: Vec<Option<usize>>,
    earlier_milliseconds: i32,
    /// Under version 1 of the rules, which only replays have, a roster may hold a species and its shadow.
    #[serde(skip)]
    allows_shadow_pairs: bool,
    /// What its file of slots has that cannot be used.
    #[serde(skip)]
    left_out: Vec<Problem>,
}

/// The key that a species shares with its shadow, as PvPoke's data names them.
fn family(league: &League, id: SpeciesId) -> &str {
    let species = league.species(id);
    species.key.strip_suffix("_shadow").filter(|_| species.is_shadow).unwrap_or(&species.key)
}

impl Trainer {
    fn read(setup: &mut Setup) -> Result<(Rules, Arc<League>), Problems> {
        let source = setup.files.open(RULES_FILE)?;
        let mut rules = Rules::read(&source, &setup.set)?;
        let league = League::open(Charter {
            has_no_floors: setup.rules_version() < 2,
            ..rules.charter(&mut setup.files)?
        })?;
        rules.battle = rules.battle.with(league.settings);
        let group =
            |id| if setup.rules_version() < 2 { &league.species(id).key } else { family(&league, id) };
        let groups: BTreeSet<&str> = league.fieldable().map(|(id, _)| group(id)).collect();
        if groups.len() < rules.roster_size() {
            let message =
                format!("fewer than {} species fit a CP limit of {}", rules.roster_size(), rules.cp_limit);
            return Err(Problem::new(message).in_file(&rules.data).into());
        }
        Ok((rules, league))
    }

    fn question(&self, side: usize) -> Option<Question> {
        match (self.phase, self.round.as_ref().map(|round| &round.battle)) {
            _ if self.rest > 0 => None,
            (Phase::Rosters, _) => Some(Question::Roster),
            (Phase::Picks, _) => Some(Question::Pick),
            (Phase::Review, _) => Some(Question::Proceed),
            (Phase::Battle, Some(battle)) => match battle.prompt {
                Prompt::Turn => (battle.sides[side].in_flight == 0).then_some(Question::Order),
                Prompt::Charged { side: user, .. } => {
                    Some(if user == side { Question::Charge } else { Question::Shield })
                }
                Prompt::Replace => (!battle.sides[side].fighter().is_standing()).then_some(Question::Replace),
                Prompt::Over => None,
            },
            _ => None,
        }
    }

    /// Whether a roster may not hold both.
    fn clash(&self, a: SpeciesId, b: SpeciesId) -> bool {
        a == b || !self.allows_shadow_pairs && family(&self.league, a) == family(&self.league, b)
    }

    fn admit(&self, builds: &[Build]) -> Result<Vec<Fighter>, Problem> {
        if builds.len() != self.rules.roster_size() {
            return Err(Problem::new(format!(
                "a roster has {} creatures, not {}",
                self.rules.roster_size(),
                builds.len()
            )));
        }
        let mut roster: Vec<Fighter> = Vec::new();
        for build in builds {
            let fighter = Fighter::new(&self.league, build.admit(&self.league)?);
            if roster.iter().any(|other| other.species == fighter.species) {
                return Err(Problem::new(format!("`{}` is in the roster twice", build.species)));
            }
            if let Some(other) = roster.iter().find(|other| self.clash(other.species, fighter.species)) {
                let (key, other) = (&build.species, &self.league.species(other.species).key);
                return Err(Problem::new(format!("`{key}` and `{other}` are a creature and its own shadow"))
                    .with_help("a roster may have only one of them"));
            }
            roster.push(fighter);
        }
        Ok(roster)
    }

    /// A legal roster for a seat that names none.
    fn stock_roster(&self, side: usize) -> Vec<Build> {
        let (mut left, mut dice): (Vec<_>, _) =
            (self.league.fieldable().collect(), self.seed.derive("stock", side as u64).stream());
        let draw = |_| {
            let (drawn, _) = left.swap_remove(dice.below(left.len()));
            left.retain(|other| !self.clash(other.0, drawn));
            Build { species: self.league.species(drawn).key.clone(), ..Build::default() }
        };
        (0..self.rules.roster_size()).map(draw).collect()
    }

    fn take_rosters(&mut self, actions: [Option<&Action>; 2]) {
        self.rosters = [0, 1].map(|side| match actions[side] {
            Some(Action::Roster(builds)) => self.admit(builds).unwrap_or_default(),
            _ => self.admit(&self.stock_roster(side)).unwrap_or_default(),
        });
        match self.rules.format {
            Format::Single => self.begin_round([None, None]),
            Format::Tournament => self.phase = Phase::Picks,
        }
    }

    fn begin_round(&mut self, actions: [Option<&Action>; 2]) {
        self.picks =
            actions.map(|action| if let Some(Action::Pick(picks)) = action { *picks } else { [0, 1, 2] });
        let sides = [0, 1].map(|side| {
            Side::new(&self.picks[side].map(|place| self.rosters[side][place]), self.rules.battle.shields)
        });
        let first_on_ties = (self.seed.0 % 2) as usize ^ (self.results.len() % 2);
        self.earlier_milliseconds += self.round.as_ref().map_or(0, |round| round.battle.clock);
        self.round = Some(Round::new(Battle::new(self.rules.battle, sides, first_on_ties)));
        (self.phase, self.rest) = (Phase::Battle, self.rules.pace.before_round);
    }

    fn end_round(&mut self, winner: Option<usize>) {
        self.results.push(winner);
        let needed = if self.rules.format == Format::Single { 1 } else { self.rules.wins as usize };
        let is_decided = self.wins().contains(&needed) || self.results.len() >= 2 * needed - 1;
        self.phase = if is_decided { Phase::Over } else { Phase::Review };
    }

    fn wins(&self) -> [usize; 2] {
        [0, 1].map(|side| self.results.iter().filter(|&&winner| winner == Some(side)).count())
    }
}

impl Game for Trainer {
    type View<'a> = View<'a>;
    type Action = Action;
    type Scene = scene::Scene;

    const RULES_READ_AT_START: &'static [&'static str] = &[
        "data",
        "slots",
        "format",
        "wins",
        "cp_limit",
        "level_limit",
        "rosters",
        "same_difficulty",
        "spreads",
    ];
    const RULES_READ_EACH_ROUND: &'static [&'static str] = &["battle.shields"];

    fn validate(setup: &mut Setup) -> Result<(), Problems> {
        if setup.map.is_some() {
            return Err(Problem::new("the trainer has no maps").into());
        }
        let rules = Rules::read(&setup.files.open(RULES_FILE)?, &setup.set)?;
        keys::check_data(&setup.files.open(&rules.data)?)?;
        if !rules.slots.is_empty() {
            teams::check_keys(&setup.files.open(&rules.slots)?)?;
        }
        Ok(())
    }

    /// All but the weights are creatures or slots, which rosters are drawn from.
    fn takes_effect(file: &str) -> Option<&'static str> {
        (!file.to_lowercase().ends_with(".toml")).then_some("in the next match")
    }

    fn start(setup: &mut Setup) -> Result<Trainer, Problems> {
        let (rules, league) = Trainer::read(setup)?;
        // A file that cannot be read is the fault of a brain that needs it.
        let slots = (!rules.slots.is_empty()).then(|| Teams::open(&league, setup.files.open(&rules.slots)?));
        Ok(Trainer {
            left_out: slots.and_then(Result::ok).map(|teams| teams.warnings.clone()).unwrap_or_default(),
            rules,
            league: SharedLeague(league),
            seed: setup.seed,
            dice: setup.seed.derive("world", 0).stream(),
            phase: Phase::Rosters,
            steps: 0,
            rest: 0,
            rosters: Default::default(),
            picks: [[0, 1, 2]; 2],
            round: None,
            results: Vec::new(),
            earlier_milliseconds: 0,
            allows_shadow_pairs: setup.rules_version() < 2,
        })
    }

    fn reload(&mut self, setup: &mut Setup) -> Result<(), Problems> {
        let (rules, _) = Trainer::read(setup)?;
        (self.rules.battle, self.rules.pace) = (rules.battle, rules.pace);
        self.round.iter_mut().for_each(|round| round.battle.physics = rules.battle);
        Ok(())
    }

    fn must_act(&self, Seat(side): Seat) -> bool {
        side < 2 && self.question(side).is_some()
    }

    fn view(&self, Seat(side): Seat) -> View<'_> {
        View::new(self, side)
    }

    fn is_late(&self, Seat(side): Seat, action: &Action) -> bool {
        side > 1 || self.question(side) != Some(action.answers())
    }

    fn check(&self, Seat(side): Seat, action: &Action) -> Result<(), String> {
        if self.is_late(Seat(side), action) {
            return Err("that is not what is asked now".to_owned());
        }
        let battle = self.round.as_ref().map(|round| &round.battle);
        let refusal = match (action, battle) {
            (Action::Roster(builds), _) => {
                let advised = |problem: Problem| {
                    [problem.message].into_iter().chain(problem.help).collect::<Vec<_>>().join("; ")
                };
                return self.admit(builds).map(drop).map_err(advised);
            }
            (&Action::Pick([a, b, c]), _) => {
                (a == b || b == c || a == c || a.max(b).max(c) >= self.rosters[side].len())
                    .then_some("pick three different places in the roster")
            }
            (&Action::Order(order), Some(battle)) => battle.refusal(side, order),
            (Action::Charge(101..), _) => Some("a charge is from 0 to 100"),
            (Action::Shield(true), Some(battle)) if battle.sides[side].shields == 0 => {
                Some("there is no shield left")
            }
            (Action::Replace { pause, .. }, _) if !(0..=self.rules.battle.replacement).contains(pause) => {
                Some("that pause is longer than the rules allow")
            }
            (&Action::Replace { place, .. }, Some(battle))
                if battle.sides[side].reserves().all(|reserve| reserve != place) =>
            {
                Some("that creature cannot come in")
            }
            _ => None,
        };
        refusal.map_or(Ok(()), |why| Err(why.to_owned()))
    }

    fn step(&mut self, actions: &[Option<Action>], _: &mut Journal) {
        let actions = [0, 1].map(|side| actions.get(side).and_then(Option::as_ref));
        self.steps += 1;
        match (self.phase, &mut self.round) {
            _ if self.rest > 0 => self.rest -= 1,
            (Phase::Rosters, _) => self.take_rosters(actions),
            (Phase::Picks, _) => self.begin_round(actions),
            (Phase::Review, _) => self.phase = Phase::Picks,
            (Phase::Battle, Some(round)) if round.battle.prompt == Prompt::Over => {
                let winner = round.battle.leader();
                self.end_round(winner);
            }
            (Phase::Battle, Some(round)) => {
                self.rest = round.play(actions, &mut self.dice, self.steps, self.rules.pace)
            }
            _ => {}
        }
    }

    fn without_input(&self, Seat(side): Seat, _: Option<&Action>) -> Option<Action> {
        (self.question(side) == Some(Question::Order)).then_some(Action::Order(Order::Fast))
    }

    fn seconds(&self) -> f64 {
        f64::from(self.earlier_milliseconds + self.round.as_ref().map_or(0, |round| round.battle.clock))
            / 1000.0
    }

    /// The clock ends every battle first, even at the extremes of the rules file.
    fn tick_limit(&self) -> Ticks {
        Ticks(300_000)
    }

    fn is_over(&self) -> bool {
        self.phase == Phase::Over
    }

    fn outcome(&self) -> Outcome {
        let scores = match (self.rules.format, &self.round) {
            (Format::Single, Some(round)) => round.battle.sides.each_ref().map(|side| i64::from(side.hp())),
            _ => self.wins().map(|wins| wins as i64),
        };
        Outcome {
            winner: (scores[0] != scores[1]).then_some(Seat(usize::from(scores[1] > scores[0]))),
            scores: scores.into(),
        }
    }

    fn measures(&self) -> Vec<f64> {
        let count = |is_counted: fn(Deed) -> bool| {
            self.round
                .iter()
                .flat_map(|round| &round.log)
                .filter(|entry| is_counted(entry.event.deed))
                .count()
        };
        let counts = [
            self.results.len(),
            count(|deed| matches!(deed, Deed::Fainted { .. })),
            count(|deed| matches!(deed, Deed::Entered { by_choice: true })),
            count(|deed| matches!(deed, Deed::Threw { .. })),
        ];
        counts.map(|count| count as f64).into()
    }

    fn warnings(&self) -> Vec<Problem> {
        [self.league.warnings(), self.left_out.clone()].concat()
    }

    fn agents(&self) -> Vec<AgentInfo> {
        let agent = |(side, name): (usize, &str)| AgentInfo {
            id: AgentId(side as u32),
            seat: Some(Seat(side)),
            name: name.to_owned(),
        };
        ["near", "far"].into_iter().enumerate().map(agent).collect()
    }

    fn incidents(&self) -> Vec<Incident> {
        let Some(round) = &self.round else { return Vec::new() };
        let incident = |Event { side, place, deed }: Event| {
            let befell = match deed {
                Deed::Threw { blow, shielded, .. } => {
                    format!(
                        "throws {}{}",
                        self.league.named_move(blow).name,
                        if shielded { " into a shield" } else { "" }
                    )
                }
                Deed::Entered { by_choice: true } => "is switched in".to_owned(),
                Deed::Fainted { .. } => "faints".to_owned(),
                _ => return None,
            };
            let name = &self.league.species(round.battle.sides[side].team[place].species).name;
            Some(Incident { agent: Some(AgentId(side as u32)), text: format!("{name} {befell}") })
        };
        let latest = &round.log[round.log.partition_point(|entry| entry.step < self.steps)..];
        latest.iter().filter_map(|entry| incident(entry.event)).collect()
    }

    fn checksum(&self, sum: &mut Checksum) {
        sum.add(&(self.phase, self.rest, &self.results, &self.dice));
        for Battle { sides, turn, clock, .. } in self.round.iter().map(|round| &round.battle) {
            for side in sides {
                sum.add(&(turn, clock, side.active, side.shields, side.in_flight, side.switch_clock));
                sum.add(&side.team.each_ref().map(|fighter| {
                    (&self.league.species(fighter.species).key, fighter.hp, fighter.energy, fighter.stages)
                }));
            }
        }
    }

    fn scene(&self, viewer: Option<Seat>) -> scene::Scene {
        scene::Scene::of(self, viewer.map(|Seat(side)| side))
    }

    fn observe(view: &View<'_>) -> Vec<f32> {
        numeric::observe(view)
    }

    fn choices(view: &View<'_>) -> Vec<Vec<bool>> {
        numeric::choices(view)
    }

    fn action(view: &View<'_>, chosen: &[usize]) -> Action {
        numeric::action(view, chosen)
    }
}

impl Deref for SharedLeague {
    type Target = Arc<League>;

    fn deref(&self) -> &Arc<League> {
        &self.0
    }
}

impl TryFrom<Charter> for SharedLeague {
    type Error = Problem;

    fn try_from(charter: Charter) -> Result<SharedLeague, Problem> {
        League::open(charter).map(SharedLeague)
    }
}

impl From<SharedLeague> for Charter {
    fn from(league: SharedLeague) -> Charter {
        league.charter.clone()
    }
}
