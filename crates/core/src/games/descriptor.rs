use std::path::Path;
use std::sync::Arc;

use super::matches::{Playback, Read, SAVE_FORMAT, Saved, Tape};
use super::table::{AnyTable, Fill, Table};
use super::{BrainSpec, Files, GameInfo, Limit, Match, MemoryFile, Playable, Replay, Setup, TunableValue};
use crate::{HostDeclaration, Problem, Problems, Source, Ticks};

const LARGEST_MEMORY: usize = 8 << 20;
const MOST_CHANGES: usize = 256;
/// For a seat or a change of the rules.
const LONGEST_SETTING: usize = 16 << 10;

type SetUp = fn(&mut Setup, Fill<'_>) -> Result<Box<dyn AnyTable>, Problems>;
type OpenMemoryFile = fn(&Path, &BrainSpec, &mut Files) -> Result<Box<dyn MemoryFile>, Problem>;

/// A game in a list of games: all that a tool needs in order to play it.
#[derive(Clone, Copy)]
pub struct GameDescriptor {
    info: &'static GameInfo,
    build: &'static str,
    tunable: &'static [&'static str],
    curve: Option<&'static str>,
    limits: &'static [Limit],
    offers: fn(&str) -> Vec<HostDeclaration>,
    set_up: SetUp,
    validate: fn(&mut Setup) -> Result<(), Problems>,
    pub(super) inspect: fn(&Source, Files) -> Option<Vec<Problem>>,
    vocabulary: fn() -> String,
    usual_seats: fn(&mut Setup) -> Result<usize, Problems>,
    favourites: fn(&[u8]) -> Vec<String>,
    pub(super) keeper: OpenMemoryFile,
}

impl GameDescriptor {
    /// The descriptor of a game.
    pub const fn of<G: Playable>() -> GameDescriptor {
        GameDescriptor {
            info: G::INFO,
            build: "",
            tunable: G::TUNABLE,
            curve: G::CURVE,
            limits: G::LIMITS,
            offers: G::offers,
            set_up: Table::<G>::set_up,
            validate: G::validate,
            inspect: G::inspect,
            vocabulary: G::vocabulary,
            usual_seats: G::usual_seats,
            favourites: G::favourites,
            keeper: G::keeper,
        }
    }

    /// Names the code that it was compiled from, so that results of other code are not taken for its own.
    pub const fn with_build(self, build: &'static str) -> GameDescriptor {
        GameDescriptor { build, ..self }
    }

    /// See [`GameDescriptor::with_build`].
    pub fn build(&self) -> &'static str {
        self.build
    }

    /// Finds a game by name.
    pub fn find(games: &[GameDescriptor], name: &str) -> Result<GameDescriptor, Problem> {
        games.iter().find(|game| game.info.name == name).copied().ok_or_else(|| {
            Problem::new(format!("there is no game `{name}`"))
                .suggesting(name, games.iter().map(|game| game.info.name))
        })
    }

    /// Its description.
    pub fn info(&self) -> &'static GameInfo {
        self.info
    }

    /// See [`Playable::TUNABLE`].
    pub fn tunable(&self) -> &'static [&'static str] {
        self.tunable
    }

    /// See [`Playable::CURVE`].
    pub fn curve(&self) -> Option<&'static str> {
        self.curve
    }

    /// See [`Playable::vocabulary`].
    pub fn vocabulary(&self) -> String {
        (self.vocabulary)()
    }

    /// See [`Playable::offers`].
    #[doc(hidden)]
    pub fn offers(&self, file: &str) -> Vec<HostDeclaration> {
        (self.offers)(file)
    }

    /// The numbers in one of its TOML files, with their ranges if it is the rules file.
    #[doc(hidden)]
    pub fn figures(&self, source: &Source) -> Vec<TunableValue> {
        source.figures(if source.name() == self.info.rules_file { self.limits } else { &[] })
    }

    /// See [`Playable::favourites`].
    #[doc(hidden)]
    pub fn favourites(&self, memory: &[u8]) -> Vec<String> {
        (self.favourites)(memory)
    }

    /// Starts a match that keeps no replay.
    pub fn start(&self, mut setup: Setup) -> Result<Match, Problems> {
        let table = self.set_up_new(&mut setup)?;
        Ok(Match::new(self.info, table, setup, Tape::Off, Ticks::ZERO))
    }

    /// Starts a match that keeps a replay.
    pub fn record(&self, mut setup: Setup) -> Result<Match, Problems> {
        let table = self.set_up_new(&mut setup)?;
        let replay = Replay {
            game: self.info.name.to_owned(),
            setup: setup.clone(),
            ticks: Ticks::ZERO,
            actions: Vec::new(),
            reloads: Vec::new(),
            checksums: Vec::new(),
            last_checksum: table.game().checksum(),
            outcome: table.game().outcome(),
            handovers: Vec::new(),
        };
        Ok(Match::new(self.info, table, setup, Tape::Recording(Box::new(replay)), Ticks::ZERO))
    }

    /// Plays a replay back by the rules alone, so that no change to a brain can break it.
    pub fn play_back(&self, replay: Arc<Replay>) -> Result<Match, Problems> {
        self.open(replay, Fill::RulesOnly)
    }

    /// Plays a replay back with its brains thinking alongside, so that they can explain themselves.
    /// The recorded actions still drive the game; see [`Match::divergence`].
    pub fn re_run(&self, replay: Arc<Replay>) -> Result<Match, Problems> {
        self.open(replay, Fill::Players)
    }

    /// Goes on, live, from [`Match::save`].
    pub fn restore(&self, saved: &[u8]) -> Result<Match, Problems> {
        let Saved { game, mut setup, tick, table, recording } = SAVE_FORMAT.unpack(saved)?;
        self.accept(&game, &setup)?;
        let format = SAVE_FORMAT.header(saved).map_or(SAVE_FORMAT.version, |header| header.0);
        let table = (self.set_up)(&mut setup, Fill::Saved(&table, format))?;
        Ok(Match::new(self.info, table, setup, recording.map_or(Tape::Off, Tape::Recording), tick))
    }

    fn set_up_new(&self, setup: &mut Setup) -> Result<Box<dyn AnyTable>, Problems> {
        setup.files.shipped = self.info.files;
        // One that has a version was validated when it first started, perhaps by an earlier release, and keeps its rules.
        if setup.rules_version == 0 {
            setup.rules_version = self.info.rules_version;
            (self.validate)(setup)?;
        }
        let unnamed = self.info.seats.iter().take((self.usual_seats)(setup)?).skip(setup.seats.len());
        setup.seats.extend(unnamed.map(|seat| seat.default_brain.to_owned()));
        self.accept(self.info.name, setup)?;
        (self.set_up)(setup, Fill::Players)
    }

    fn open(&self, replay: Arc<Replay>, fill: Fill<'_>) -> Result<Match, Problems> {
        self.accept(&replay.game, &replay.setup)?;
        if replay.ticks > Match::MAX_TICKS {
            return Err(Problem::new(format!("the replay is longer than {} ticks", Match::MAX_TICKS)).into());
        }
        let mut setup = replay.setup.clone();
        let table = (self.set_up)(&mut setup, fill)?;
        let playback = Playback { replay, read: Read::default(), divergence: None };
        Ok(Match::new(self.info, table, setup, Tape::Playing(playback), Ticks::ZERO))
    }

    fn accept(&self, game: &str, setup: &Setup) -> Result<(), Problem> {
        let GameInfo { name, rules_version, seats, .. } = *self.info;
        if game != name {
            return Err(Problem::new(format!("this is a match of {game}, not of {name}")));
        }
        if setup.rules_version > rules_version {
            let message = format!("this match needs version {} of the rules of {name}", setup.rules_version);
            return Err(Problem::new(message).with_help("open it with a newer release of Cunning"));
        }
        if setup.memories.iter().flatten().any(|memory| memory.len() > LARGEST_MEMORY) {
            return Err(Problem::new(format!(
                "a brain's memory is larger than {} MiB",
                LARGEST_MEMORY >> 20
            )));
        }
        let mut settings = setup.seats.iter().chain(&setup.set).chain(&setup.map);
        if setup.set.len() > MOST_CHANGES || settings.any(|setting| setting.len() > LONGEST_SETTING) {
            let message =
                format!("a match has at most {MOST_CHANGES} settings, of {LONGEST_SETTING} bytes each");
            return Err(Problem::new(message));
        }
        if !(1..=seats.len()).contains(&setup.seats.len()) {
            let names: Vec<&str> = seats.iter().map(|seat| seat.name).collect();
            let message = format!("{name} has {} seats, not {}", seats.len(), setup.seats.len());
            return Err(Problem::new(message).with_help(format!("in order: {}", names.join(", "))));
        }
        Ok(())
    }
}
