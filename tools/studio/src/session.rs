//! One page's thread: it answers requests, and keeps the page told of what it shows.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Instant;

use cunning_core::games::{Entry, PERSON, Setup};
use cunning_core::{Problem, Problems, Seed};
use tokio::sync::mpsc::Sender;

use crate::attached::Attached;
use crate::desk::{Desk, FILES_EVERY, Opened};
use crate::errand::Errand;
use crate::folder::Folder;
use crate::messages::{Request, Update};
use crate::picked::Picked;
use crate::refusal::{Refusal, RequestKind};
use crate::remembered::Remembered;
use crate::showing::Showing;
use crate::transport::Transport;

pub struct Session {
    folder: Arc<Folder>,
    updates: Sender<Update>,
    picked: Option<Picked>,
    remembered: Remembered,
    refusal: Option<Refusal>,
    lab: Option<Errand>,
    desk: Option<Desk>,
    are_breakpoints_armed: bool,
    problems_shown: Vec<Problem>,
}

impl Session {
    pub fn new(folder: Arc<Folder>, updates: Sender<Update>) -> Session {
        let (picked, remembered, refusal, lab, desk, problems_shown) = Default::default();
        Session {
            folder,
            updates,
            picked,
            remembered,
            refusal,
            lab,
            desk,
            are_breakpoints_armed: true,
            problems_shown,
        }
    }

    /// Runs until the page goes.
    pub fn run(mut self, requests: &Receiver<String>) {
        self.follow_folder();
        self.send(self.folder.home());
        let mut followed_at = Instant::now();
        loop {
            match requests.recv_timeout(self.desk.as_mut().map_or(FILES_EVERY, Desk::time_to_spare)) {
                Ok(first) => self.answer_all([first].into_iter().chain(requests.try_iter().take(256))),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if followed_at.elapsed() >= FILES_EVERY {
                self.follow_folder();
                followed_at = Instant::now();
            }
            let news = self.desk.as_mut().map(|desk| desk.advance(&self.folder, self.are_breakpoints_armed));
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

    fn follow_folder(&mut self) {
        self.remembered.follow(&self.folder).into_iter().for_each(|update| self.send(update));
        if self.refusal.take_if(|refusal| refusal.has_edited_file(&self.folder)).is_some() {
            self.send(Update::RefusalLifted);
        }
    }

    fn answer_all(&mut self, texts: impl Iterator<Item = String>) {
        let mut requests = texts.map(|text| serde_json::from_str::<Request>(&text)).peekable();
        while let Some(request) = requests.next() {
            match (request, requests.peek()) {
                // Dragging and typing ask for many, and only the last matters.
                (Ok(Request::Seek { .. }), Some(Ok(Request::Seek { .. })))
                | (Ok(Request::CheckFile { .. }), Some(Ok(Request::CheckFile { .. }))) => {}
                (Ok(request), _) => self.answer_or_refuse(request),
                (Err(error), _) => {
                    let problem = Problem::new(format!("the request is not understood: {error}"));
                    self.send(Update::Refused { problems: vec![problem] });
                }
            }
        }
    }

    fn answer_or_refuse(&mut self, request: Request) {
        let kind = RequestKind::of(&request);
        match self.answer(request) {
            Ok(()) if self.refusal.take_if(|refusal| refusal.is_lifted_by(kind)).is_some() => {
                self.send(Update::RefusalLifted)
            }
            Ok(()) => {}
            Err(Problems(problems)) => {
                if kind.is_start {
                    self.send(Update::StartAnswered { is_accepted: false });
                }
                self.refusal = Some(Refusal::new(kind, &problems, &self.folder));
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
                setup.endless = seats.iter().any(|brain| brain == PERSON);
                (setup.seats, setup.set, setup.files) = (seats, set, self.folder.files());
                self.start(Entry::find(self.folder.games, &game)?, setup, paused)?;
            }
            Request::Supply { name, text } => {
                // If this one is refused, the one before must not stand in for it.
                self.picked = None;
                self.picked = Some(Picked::new(name, text.as_deref())?);
            }
            Request::Remember { id, values, revision } => {
                let update = self.remembered.write(id, values, revision, &self.folder);
                self.send(update);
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
            Request::ArmBreakpoints { is_armed } => self.are_breakpoints_armed = is_armed,
            request => match (&mut self.desk, request) {
                (Some(desk), request) => desk
                    .answer(request, &self.folder, &self.updates)?
                    .into_iter()
                    .for_each(|update| self.send(update)),
                (None, Request::Speed { factor }) => _ = Transport::checked_speed(factor)?,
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

    fn start(&mut self, game: Entry, mut setup: Setup, paused: bool) -> Result<(), Problems> {
        let (name, mut picked) = (game.info().name, self.picked.as_mut().filter(|it| it.is_named_by(&setup)));
        if let Some(picked) = &mut picked {
            let source = picked.source(name, &self.folder)?;
            setup.files.insert(source.name(), source.clone());
        }
        let before = self.desk.as_mut().and_then(|desk| desk.opened.showing().ok());
        let mut showing = Showing::live(game, setup, &self.folder, before)?;
        if let Some(Err(problem)) = picked.map(|picked| picked.keep(name, &self.folder)) {
            showing.warning = Some(problem.into_warning().with_help("load the file again after a reload"));
        }
        self.send(Update::StartAnswered { is_accepted: true });
        self.open(Opened::Match(Box::new(showing)), paused);
        Ok(())
    }

    fn open(&mut self, mut opened: Opened, paused: bool) {
        opened.subject().take_news().into_iter().for_each(|update| self.send(update));
        // The page forgets the old match's problems, so those that remain are sent again.
        if !std::mem::take(&mut self.problems_shown).is_empty() {
            self.send(Update::Problems { problems: Vec::new() });
        }
        self.desk = Some(Desk::new(opened, paused, &self.folder));
    }

    fn send(&self, update: Update) {
        // This fails only when the page has gone, and then the requests end too.
        let _ = self.updates.blocking_send(update);
    }
}
