//! One page's thread: it answers requests, and keeps the page told of what it shows.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};

use cunning_core::games::{Entry, Setup};
use cunning_core::{Problem, Problems, Seed, Source};
use tokio::sync::mpsc::Sender;

use crate::attached::Attached;
use crate::desk::{Desk, FILES_EVERY, Opened};
use crate::editor;
use crate::errand::Errand;
use crate::folder::{Folder, PICKED};
use crate::messages::{Request, Update};
use crate::showing::Showing;
use crate::transport::Transport;

pub struct Session {
    folder: Arc<Folder>,
    updates: Sender<Update>,
    picked: Option<Source>,
    lab: Option<Errand>,
    desk: Option<Desk>,
    problems_shown: Vec<Problem>,
}

impl Session {
    pub fn new(folder: Arc<Folder>, updates: Sender<Update>) -> Session {
        Session { folder, updates, picked: None, lab: None, desk: None, problems_shown: Vec::new() }
    }

    /// Runs until the page goes.
    pub fn run(mut self, requests: &Receiver<String>) {
        self.send(self.folder.home());
        loop {
            match requests.recv_timeout(self.desk.as_mut().map_or(FILES_EVERY, Desk::time_to_spare)) {
                Ok(first) => self.answer_all([first].into_iter().chain(requests.try_iter().take(256))),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let news = self.desk.as_mut().map(|desk| desk.advance(&self.folder));
            news.into_iter().flatten().for_each(|update| self.send(update));
            let problems =
                self.desk.as_mut().map(|desk| desk.opened.subject().problems()).unwrap_or_default();
            if problems != self.problems_shown {
                self.problems_shown = problems.clone();
                self.send(Update::Problems { problems });
            }
            self.desk.iter_mut().for_each(|desk| desk.report(&self.updates));
        }
    }

    fn answer_all(&mut self, texts: impl Iterator<Item = String>) {
        let mut requests = texts.map(|text| serde_json::from_str::<Request>(&text)).peekable();
        while let Some(request) = requests.next() {
            let result = match (request, requests.peek()) {
                // Dragging and typing ask for many, and only the last matters.
                (Ok(Request::Seek { .. }), Some(Ok(Request::Seek { .. })))
                | (Ok(Request::CheckFile { .. }), Some(Ok(Request::CheckFile { .. }))) => Ok(()),
                (Ok(request), _) => self.answer(request),
                (Err(error), _) => {
                    Err(Problem::new(format!("the request is not understood: {error}")).into())
                }
            };
            if let Err(Problems(problems)) = result {
                self.send(Update::Refused { problems });
            }
        }
    }

    fn answer(&mut self, request: Request) -> Result<(), Problems> {
        match request {
            Request::Home => {
                self.desk = None;
                self.send(self.folder.home());
            }
            Request::Start { game, seats, set, seed, paused } => {
                let seed = seed.map_or_else(|| RandomState::new().hash_one(0) % 1_000_000, u64::from);
                let mut setup = Setup::new(Seed(seed));
                (setup.seats, setup.set, setup.endless, setup.files) =
                    (seats, set, true, self.folder.files());
                let is_named =
                    |source: &&Source| setup.set.iter().any(|change| change.contains(source.name()));
                if let Some(source) = self.picked.as_ref().filter(is_named) {
                    setup.files.insert(source.name(), source.clone());
                }
                let before = self.desk.as_mut().and_then(|desk| desk.opened.showing().ok());
                let showing =
                    Showing::live(Entry::find(self.folder.games, &game)?, setup, &self.folder, before)?;
                self.open(Opened::Match(Box::new(showing)), paused);
            }
            Request::Supply { name, text } => {
                self.picked = Some(editor::draft(&name, &text)?.renamed(&format!("{PICKED}{name}")))
            }
            Request::OpenReplay { name } => {
                let replay = self.folder.open_replay(&name)?;
                let showing = Showing::replay(Entry::find(self.folder.games, replay.game())?, replay)?;
                self.open(Opened::Match(Box::new(showing)), false);
            }
            Request::Attach => self.open(Opened::Attached(Box::new(Attached::open(&self.folder)?)), false),
            Request::Lab { run, task } => {
                self.lab =
                    Some(Errand::start(crate::lab::work(run, task, self.folder.clone()), &self.updates))
            }
            Request::StopLab => self.lab = None,
            request => match (&mut self.desk, request) {
                (Some(desk), request) => desk
                    .answer(request, &self.folder, &self.updates)?
                    .into_iter()
                    .for_each(|update| self.send(update)),
                (None, Request::Speed { factor }) => Transport::new(true).set_speed(factor)?,
                // A page that is leaving a match may still be putting its panels away.
                (
                    None,
                    Request::Pause { .. }
                    | Request::Select { .. }
                    | Request::Inquire { .. }
                    | Request::Look { .. },
                ) => {}
                (None, _) => return Err(Problem::new("no match is open").into()),
            },
        }
        Ok(())
    }

    fn open(&mut self, mut opened: Opened, paused: bool) {
        opened.subject().take_news().into_iter().for_each(|update| self.send(update));
        // The page forgets the old match's problems, so those that remain are sent again.
        if !std::mem::take(&mut self.problems_shown).is_empty() {
            self.send(Update::Problems { problems: Vec::new() });
        }
        self.desk = Some(Desk::new(opened, paused));
    }

    fn send(&self, update: Update) {
        // This fails only when the page has gone, and then the requests end too.
        let _ = self.updates.blocking_send(update);
    }
}
