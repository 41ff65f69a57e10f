use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use cunning_catalog::GAMES;
use cunning_core::games::{BrainSpec, GameDescriptor, Match, MemoryFiles, PERSON, Seat, Setup};
use cunning_core::{Problem, Problems, Seed, Source};
use cunning_deathmatch::gamebots::{Client, RemoteMatch, RemoteSeats, Server, ServerOptions};
use cunning_debugger::seat_remote;
use cunning_lab::Simulator;
use cunning_studio::{Broadcast, Studio};

use crate::conditions::{Conditions, admit};
use crate::failure::{Done, Failure, print_warnings};
use crate::folder::{Folder, name_files_taken};
use crate::limit_options::LimitOptions;
use crate::match_report::MatchReport;
use crate::matches::Replays;
use crate::studio::Serve;

/// Speak GameBots2004, the protocol of Pogamut's bots, as the deathmatch's server or as a bot
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cunning gamebots serve --seat scripted:skill=4")]
pub struct GameBots {
    #[command(subcommand)]
    role: Role,
}

#[derive(clap::Subcommand)]
enum Role {
    Serve(ServeMatch),
    Play(Join),
}

/// Serve a deathmatch, which begins when its clients have joined
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cunning gamebots serve --map cistern.map --set players=2 --record bot.replay"
)]
struct ServeMatch {
    /// The port for bots; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 3000)]
    port: u16,
    /// The address to listen on. The protocol has no password, so anyone who can reach it can join
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    listen: IpAddr,
    /// How many clients to wait for. They take the first seats, in the order that they join
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=16))]
    clients: u8,
    /// A brain for each seat after the clients'. `person` is you, in the studio, ahead of them all
    #[arg(long = "seat", value_name = "BRAIN")]
    seats: Vec<String>,
    /// Every client's skill, from 1 to 8 [default: one more than its DesiredSkill, or else 3]
    #[arg(long, value_name = "N", value_parser = skill)]
    skill: Option<f32>,
    /// Run as fast as the clients answer each batch with PING, and not by the clock
    #[arg(long)]
    lock_step: bool,
    /// In lock-step, drop a client that takes longer than this to answer
    #[arg(long, value_name = "SECONDS", default_value_t = 10, requires = "lock_step")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    patience: u32,
    #[command(flatten)]
    conditions: Conditions,
    /// Write a replay. With several matches, each one's seed is added to the name
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    series: Series,
}

/// Join a GameBots server with one of the deathmatch's brains
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cunning gamebots play --address 127.0.0.1:3000 --brain cases:memory=bot.db"
)]
struct Join {
    /// The server's port for bots
    #[arg(long, value_name = "HOST:PORT")]
    address: String,
    /// A built-in name or a file, with options after a colon
    #[arg(long, value_name = "BRAIN", default_value = "cases")]
    brain: String,
    /// What the server calls it [default: the brain's name]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    /// The seed of the brain's own choices in the first match; each further match adds one
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    folder: Folder,
    #[command(flatten)]
    series: Series,
}

#[derive(clap::Args)]
struct Series {
    /// How many to play, one after another. Each has a connection of its own
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    matches: u64,
    /// Follow the match in the studio, which stays open after it
    #[arg(long, conflicts_with = "matches")]
    studio: bool,
    /// Print the studio's address, but do not open a browser
    #[arg(long)]
    no_open: bool,
    /// Print one line of JSON for each match
    #[arg(long)]
    json: bool,
}

/// What the matches of a series have in common, whichever end plays them.
struct Table<'a> {
    series: &'a Series,
    game: GameDescriptor,
    keeping: MemoryFiles,
    /// Until the match begins; and then the thread that serves it.
    studio: Option<Studio>,
    serving: Option<JoinHandle<Done>>,
    is_faulty: bool,
}

fn skill(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|skill| (1.0..=8.0).contains(skill)).ok_or("expected a number from 1 to 8")
}

impl GameBots {
    pub fn run(&self) -> Done {
        match &self.role {
            Role::Serve(command) => command.run(),
            Role::Play(command) => command.run(),
        }
    }
}

impl ServeMatch {
    fn run(&self) -> Done {
        let game = GameDescriptor::find(GAMES, "deathmatch")?;
        let (mut setup, options, person) = self.seat_players(game)?;
        // A trial start reports a mistake in a brain before a port is taken or a memory file is made.
        game.start(setup.clone())?;
        let replays =
            self.record.as_deref().map(|it| Replays::new(it, self.conditions.seed, self.series.matches));
        replays.iter().try_for_each(|replays| replays.claim(game.info(), &setup))?;
        let listener = TcpListener::bind((self.listen, self.port)).map_err(|error| {
            let problem =
                Problem::new(format!("cannot listen on port {} of {}: {error}", self.port, self.listen));
            problem.with_help("choose another with --port; 0 takes any free one")
        })?;
        let mut table = Table::new(&self.series, game, &mut setup, person.is_some())?;
        for index in 0..self.series.matches {
            setup.seed = Seed(self.conditions.seed.wrapping_add(index));
            let mut playing =
                if replays.is_some() { game.record(setup.clone())? } else { game.start(setup.clone())? };
            print_warnings(&playing.warnings());
            let mut server = Server::new(&listener, &playing, options.clone(), &|news| eprintln!("{news}"))?;
            let plural = if self.clients == 1 { "" } else { "s" };
            eprintln!("Waiting for {} GameBots client{plural} on {}", self.clients, listener.local_addr()?);
            table.play(&mut playing, &mut server, person)?;
            if let Some((replays, replay)) = replays.as_ref().zip(playing.replay()) {
                replay.write(&replays.path(setup.seed))?;
            }
            let seats = game.info().seats.iter().map(|seat| seat.name).zip(server.finish());
            let names =
                seats.map(|(seat, client)| client.map_or(seat.to_owned(), |name| format!("{seat} ({name})")));
            table.report(&playing, &names.collect::<Vec<_>>(), &mut setup)?;
        }
        table.close(Ok(()))
    }

    /// Also returns the person's seat, if there is one.
    fn seat_players(&self, game: GameDescriptor) -> Result<(Setup, ServerOptions, Option<Seat>), Problem> {
        let (people, brains): (Vec<_>, Vec<_>) = self.seats.iter().partition(|seat| seat.trim() == PERSON);
        if !people.is_empty() && (people.len() > 1 || self.lock_step || self.series.matches > 1) {
            return Err(Problem::new("only one person can play, in one match, and not in lock-step"));
        }
        let game = Simulator::Shipped(game);
        let mut setup = self.conditions.setup(&game)?;
        let brains = brains.into_iter().map(|brain| admit(&game, &mut setup, brain));
        setup.seats = people.iter().map(|_| Ok(PERSON.to_owned())).chain(brains).collect::<Result<_, _>>()?;
        let seats = people.len()..people.len() + usize::from(self.clients);
        seats.clone().for_each(|seat| seat_remote(&mut setup, Seat(seat)));
        let lock_step = self.lock_step.then(|| Duration::from_secs(self.patience.into()));
        Ok((setup, ServerOptions { seats, skill: self.skill, lock_step }, people.first().map(|_| Seat(0))))
    }
}

impl Join {
    fn run(&self) -> Done {
        let (game, deathmatch) =
            (GameDescriptor::of::<RemoteMatch>(), GameDescriptor::find(GAMES, "deathmatch")?);
        let mut setup = Setup::new(Seed(self.seed));
        setup.files = self.folder.files();
        setup.seats = vec![admit(&Simulator::Shipped(deathmatch), &mut setup, &self.brain)?];
        seat_remote(&mut setup, RemoteMatch::SERVER);
        let spec = BrainSpec::parse(game.info(), &setup.seats[0])?;
        // A trial start reports a mistake in the brain before a seat on the server is taken.
        setup.files.insert(RemoteMatch::HANDSHAKE, Source::new(RemoteMatch::HANDSHAKE, ""));
        setup.files = game.start(setup.clone())?.setup().files.clone();
        let mut table = Table::new(&self.series, game, &mut setup, false)?;
        // Another does so for a memory that no longer fits the brain.
        if !setup.memories.is_empty() {
            game.start(setup.clone())?;
        }
        let result = (0..self.series.matches).try_for_each(|index| {
            let name = self.name.as_deref().unwrap_or(spec.name());
            let (mut client, handshake) = Client::join(&self.address, name, spec.number("skill"))?;
            setup.seed = Seed(self.seed.wrapping_add(index));
            setup.files.insert(RemoteMatch::HANDSHAKE, handshake);
            let mut playing = game.start(setup.clone())?;
            table.play(&mut playing, &mut client, None)?;
            let kept = spec
                .memory()
                .filter(|_| playing.learns())
                .map(|file| format!("what it learnt is kept in {file}"));
            let left = client.leave().map_err(|problem| kept.into_iter().fold(problem, Problem::with_help));
            table.report(&playing, &RemoteMatch::names(&playing), &mut setup)?;
            Ok(left?)
        });
        table.close(result)
    }
}

impl<'a> Table<'a> {
    /// Puts each learner's memory into the set-up.
    fn new(
        series: &'a Series,
        game: GameDescriptor,
        setup: &mut Setup,
        has_person: bool,
    ) -> Result<Table<'a>, Failure> {
        let keeping = MemoryFiles::open(&game, setup, |name| Ok(name.into()))?;
        name_files_taken();
        let studio = (series.studio || has_person)
            .then(|| Serve::usual(series.no_open).bind(LimitOptions::default()))
            .transpose()?;
        Ok(Table { series, game, keeping, studio, serving: None, is_faulty: false })
    }

    fn play(
        &mut self,
        playing: &mut Match,
        remote: &mut dyn RemoteSeats,
        person: Option<Seat>,
    ) -> Result<(), Problems> {
        let broadcast = self.studio.take().map(|mut studio| {
            let (broadcast, no_open) =
                (Arc::new(Broadcast::new(self.game, playing, person)), self.series.no_open);
            studio.show_broadcast(broadcast.clone());
            self.serving = Some(std::thread::spawn(move || Serve::usual(no_open).serve(studio)));
            broadcast
        });
        while !playing.is_over() {
            let mut inputs = remote.actions(playing);
            inputs.extend(broadcast.iter().flat_map(|broadcast| broadcast.take_actions()));
            inputs.retain(|(seat, action)| playing.submit(*seat, action.clone()).is_ok());
            broadcast.iter().for_each(|broadcast| broadcast.publish(&inputs));
            playing.step()?;
            remote.follow(playing);
            self.keeping.follow(playing)?;
        }
        Ok(())
    }

    /// Prints a match's result, and passes what was learnt in it to the next.
    fn report(&mut self, played: &Match, names: &[String], next: &mut Setup) -> Done {
        let report = MatchReport::of(self.game.info(), played);
        report.print(&names.iter().map(String::as_str).collect::<Vec<_>>(), self.series.json)?;
        self.is_faulty |= report.is_faulty();
        next.memories = report.memories;
        Ok(())
    }

    /// Saves the memories, however the series ended. Then a studio runs until the user stops it.
    fn close(self, result: Done) -> Done {
        self.keeping.close()?;
        let result = result.and(if self.is_faulty { Err(Failure::Reported) } else { Ok(()) });
        let Some(serving) = self.serving else { return result };
        result.unwrap_or_else(|failure| _ = failure.report());
        eprintln!("The match is over. The studio stays open; press Ctrl+C to stop it.");
        serving.join().unwrap_or(Err(Failure::Reported))
    }
}
