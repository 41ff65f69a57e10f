//! Joins a way of thinking to a body that a GameBots server moves.

use cunning_core::games::{AgentId, Brain, Journal, Mind, decode, encode};
use cunning_core::{BrainElement, Problems, Reading, Seed};

use super::Venue;
use super::bot::{Bot, Thinker};
use crate::body::Pilot;
use crate::gamebots::RemoteMatch;

/// A match on a server, as a place to play.
pub struct OverSocket<'a>(pub &'a RemoteMatch);

#[derive(Clone)]
struct ClientBot<T> {
    bot: Bot<T>,
    pilot: Pilot,
}

impl Venue for OverSocket<'_> {
    type Game = RemoteMatch;

    fn seat<T: Thinker>(self, thinker: T, skill: f32, seed: Seed) -> Box<dyn Brain<RemoteMatch>> {
        let bot = Bot::new(thinker, skill, seed, &self.0.bots_view(), self.0.arena().atlas.clone());
        Box::new(ClientBot { bot, pilot: Pilot::default() })
    }
}

impl<T: Thinker> Brain<RemoteMatch> for ClientBot<T> {
    /// Its commands, in answer to a batch.
    fn act(&mut self, remote: &&RemoteMatch, journal: &mut Journal) -> String {
        let (view, arena) = (remote.bots_view(), remote.arena());
        self.pilot.take_in(&mut self.bot.body, &view, &arena.graph, &arena.atlas);
        self.bot.think(&view, journal);
        if !remote.has_new_batch() || !view.me.is_alive() {
            return String::new();
        }
        let (maps, lift_rise) = ((&arena.graph, &*arena.atlas), |mover| remote.rise_of(mover));
        remote.commands(&self.pilot.instruct(&mut self.bot.body, &view, maps, lift_rise))
    }

    fn mind(&self, agent: AgentId) -> Option<Mind> {
        self.bot.mind(agent)
    }

    fn doing(&self, agent: AgentId) -> Option<String> {
        self.bot.doing(agent)
    }

    fn knows(&self, remote: &&RemoteMatch, _: AgentId) -> Vec<Reading> {
        let (view, arena, mut body) = (remote.bots_view(), remote.arena(), self.bot.body.clone());
        if self.bot.tick != view.tick {
            self.pilot.clone().take_in(&mut body, &view, &arena.graph, &arena.atlas);
        }
        self.bot.readings(body, &view, |seat| remote.name_of(seat))
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.bot.parts()
    }

    fn duplicate(&self) -> Box<dyn Brain<RemoteMatch>> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        encode(&(self.bot.save(), &self.pilot))
    }

    fn restore(&mut self, remote: &&RemoteMatch, saved: &[u8]) -> Result<(), Problems> {
        let bot: Vec<u8>;
        (bot, self.pilot) = decode(saved)?;
        self.bot.restore(&remote.bots_view(), &bot)
    }

    fn finish(&mut self, remote: &&RemoteMatch) {
        self.bot.finish(&remote.bots_view());
    }

    fn memory(&self) -> Option<Vec<u8>> {
        self.bot.memory()
    }
}
