//! One client's side of a server with no socket and no clock, for the tests and the fuzzer.

use std::sync::LazyLock;

use cunning_core::Seed;
use cunning_core::games::{GameDescriptor, Setup};
use cunning_gamebots::{Lines, Message};

use super::handshake;
use super::player::RemotePlayer;
use super::world::World;
use crate::Deathmatch;
use crate::gamebots::commands::Command;
use crate::rules::Action;

const BATCH_EVERY: u32 = 6;

/// The client has the first seat.
pub struct Rehearsal {
    pub world: World,
    /// What everyone else does on every tick.
    pub others: Option<Action>,
    player: RemotePlayer,
    lines: Lines,
}

impl Rehearsal {
    pub fn new(world: World, skill: f32) -> Rehearsal {
        let (mut player, mut lines) = (RemotePlayer::new(0, skill, Seed(1), &world), Lines::default());
        player.report(BATCH_EVERY, &world, &mut lines);
        Rehearsal { world, others: None, player, lines }
    }

    /// Sends the commands on some lines, and plays on. Returns what the client has been told since the last call.
    pub fn play(&mut self, commands: &str, ticks: u32) -> String {
        let Rehearsal { world, others, player, lines } = self;
        for message in commands.lines().filter_map(|line| Message::parse(line).ok()) {
            match Command::read(&message, |id| world.named(id)) {
                Ok(Command::Instruct(instruction)) => player.obey(instruction, world),
                Ok(Command::GetPath { id, goal }) => player.path(&id, goal, world, lines),
                _ => {}
            }
        }
        let mut actions = vec![*others; world.game.players.len()];
        for _ in 0..ticks {
            actions[0] = Some(player.act(world));
            world.step(&actions);
            player.report(BATCH_EVERY, world, lines);
        }
        lines.take()
    }
}

/// The handshake of `sluice.map`, and then all that a client is told which sends each of these lines and waits a little.
pub fn rehearse(commands: &str) -> (&'static str, String) {
    static SLUICE: LazyLock<(World, String)> = LazyLock::new(|| {
        let mut setup = Setup::new(Seed(1));
        setup.map = Some("sluice.map".to_owned());
        let world = GameDescriptor::of::<Deathmatch>().start(setup).and_then(|it| World::twin_of(&it));
        let (world, mut lines) = (world.expect("the shipped files are tested"), Lines::default());
        handshake::write(&world, &mut lines);
        handshake::inited(0, &world, &mut lines);
        (world, lines.take())
    });
    let mut rehearsal = Rehearsal::new(SLUICE.0.clone(), 3.0);
    (&SLUICE.1, commands.lines().map(|line| rehearsal.play(line, BATCH_EVERY)).collect())
}
