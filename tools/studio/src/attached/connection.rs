//! What the studio knows of a user's game apart from its past: the line to it, its files and its words.

use cunning_attach::wire::{Game, News, Order};
use cunning_core::games::TunableValue;
use cunning_core::{BrainElement, BrainKind, HostDeclaration, Problem, Source, Ticks};
use cunning_debugger::hosted;
use cunning_runtime::{engine_for, with_used_files};

use super::edits::Edits;
use super::line::{GameAddress, Heard, Line};
use crate::folder::Folder;
use crate::messages::{OwnGame, Update};

#[derive(Default)]
pub struct Connection {
    address: Option<GameAddress>,
    line: Option<Line>,
    pub game: Game,
    /// From `--host`, in place of the game's own.
    host: Option<Vec<BrainKind>>,
    edits: Edits,
    file_problems: Vec<Problem>,
    pub news: Vec<Update>,
    /// What the page was last told.
    told: Option<OwnGame>,
    /// Whether the game has answered on a new line, and so knows none of the studio's wishes.
    pub is_new: bool,
    /// Whether any of its files or their elements have changed.
    pub has_new_files: bool,
}

impl Connection {
    /// With no address, it has only the manifest and the folder's files.
    pub fn new(address: Option<GameAddress>, host: Option<Vec<BrainKind>>) -> Connection {
        let game = Game { ticks_per_second: 60, ..Game::default() };
        Connection {
            line: address.clone().map(Line::to),
            address,
            game,
            host,
            has_new_files: true,
            ..Connection::default()
        }
    }

    pub fn has_a_line(&self) -> bool {
        self.line.is_some()
    }

    pub fn is_connected(&self) -> bool {
        self.line.as_ref().is_some_and(|line| line.is_connected)
    }

    pub fn ticks_per_second(&self) -> u32 {
        self.game.ticks_per_second.clamp(1, 1000)
    }

    pub fn order(&mut self, order: &Order) {
        self.line.iter_mut().for_each(|line| line.order(order));
    }

    /// The next thing that the game has said. What it says of itself has been taken in. `end` is its latest tick.
    pub fn hear(&mut self, end: Ticks) -> Option<Heard> {
        let heard = self.line.as_mut()?.hear();
        if !self.is_connected() {
            self.edits.end_run(end, self.ticks_per_second());
        }
        if let Some(Heard { news: News::Game(game), .. }) = &heard {
            self.meet(game.clone());
        }
        heard
    }

    /// Sends the files that have been saved.
    pub fn send_edits(&mut self, folder: &Folder, end: Ticks) {
        self.file_problems.clear();
        for running in self.sources() {
            match folder.stored(running.name()) {
                Ok(stored) if self.is_connected() => {
                    let due = self.edits.due(&running, stored, end);
                    due.into_iter().for_each(|source| self.order(&Order::Reload(source)));
                }
                Ok(stored) => self.edits.forget_unless(&stored.unwrap_or(running)),
                Err(problem) => self.file_problems.push(problem.into_warning()),
            }
        }
    }

    pub fn status(&self) -> OwnGame {
        let (is_connected, Game { name, records, can_pause, forks_from, .. }) =
            (self.is_connected(), &self.game);
        let (port, web_address) = match &self.address {
            Some(GameAddress::Port(port)) => (Some(*port), None),
            Some(GameAddress::Web(games)) => (Some(games.port), Some(games.address())),
            None => (None, None),
        };
        OwnGame {
            name: name.clone(),
            port,
            web_address,
            is_connected,
            ticks_per_second: self.ticks_per_second(),
            is_recorded: *records,
            can_pause: is_connected && *can_pause,
            can_fork: is_connected && *can_pause && forks_from.is_some(),
            ..OwnGame::default()
        }
    }

    pub fn take_news(&mut self, status: OwnGame) -> Vec<Update> {
        let is_new = self.told.replace(status.clone()).as_ref() != Some(&status);
        self.news.extend(is_new.then_some(Update::Attached { game: status }));
        std::mem::take(&mut self.news)
    }

    pub fn problems(&self) -> Vec<Problem> {
        let Some(line) = &self.line else { return Vec::new() };
        // What a game complained of goes when it does.
        let own = [&self.game.refusal, &self.game.faults].into_iter().flatten().filter(|_| line.is_connected);
        own.chain(&line.problem)
            .chain(&self.file_problems)
            .cloned()
            .chain(self.edits.problems(line.is_connected))
            .collect()
    }

    pub fn sources(&self) -> Vec<Source> {
        self.game.files.iter().map(|file| file.0.clone()).collect()
    }

    pub fn elements(&self) -> Vec<BrainElement> {
        self.game.files.iter().flat_map(|file| file.1.clone()).collect()
    }

    pub fn kinds(&self) -> &[BrainKind] {
        self.host.as_ref().unwrap_or(&self.game.kinds)
    }

    pub fn offers(&self, file: &str) -> Vec<HostDeclaration> {
        let unnamed =
            || self.kinds().iter().filter(|kind| kind.files.is_empty()).flat_map(|kind| kind.words.clone());
        let own = self.kinds().iter().find(|kind| kind.has_file(file));
        own.map_or_else(|| unnamed().collect(), |kind| kind.words.clone())
    }

    pub fn inspect(&self, source: &Source) -> (Vec<Problem>, Vec<TunableValue>) {
        let figures = if source.name().ends_with(".toml") { source.figures(&[]) } else { Vec::new() };
        let files = [vec![source.clone()], self.sources()].concat();
        let open = |name: &str| {
            let found = files.iter().find(|file| file.name() == name).cloned();
            found.ok_or_else(|| Problem::new(format!("the game has loaded no file `{name}`")))
        };
        let gather = |file: &Source| with_used_files(&[open(file.name())?], open);
        let problems = match gather(source) {
            Err(problem) if engine_for(source.name()).is_ok() => Some(vec![problem]),
            _ => {
                let brains: Vec<_> = files.iter().flat_map(gather).collect();
                hosted::brain_with(source.name(), &brains)
                    .and_then(|sources| hosted::inspect(sources, self.kinds()))
            }
        };
        (problems.unwrap_or_default(), figures)
    }

    fn meet(&mut self, game: Game) {
        // A game that has started again may have other files, but it has reloaded nothing.
        let is_reload = self.is_connected();
        self.line.iter_mut().for_each(|line| line.is_connected = true);
        let was = |source: &Source| self.game.files.iter().find(|file| file.0.name() == source.name());
        for (source, _) in game.files.iter().filter(|file| was(&file.0).is_some_and(|was| was.0 != file.0)) {
            self.news.extend(is_reload.then(|| Update::Reloaded { file: source.name().to_owned() }));
        }
        self.has_new_files |= game.files != self.game.files;
        (self.game, self.is_new) = (game, self.is_new || !is_reload);
    }
}
