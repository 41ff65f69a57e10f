//! One page's thread: it answers requests, and keeps the page told of what it shows.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Instant;

use cunning_core::games::{GameDescriptor, PERSON, Setup};
use cunning_core::{Problem, Problems, Seed};
use tokio::sync::mpsc::Sender;

use crate::adaptive::AdaptiveMatch;
use crate::attached::{RecordedGame, TracedGame};
use crate::background_job::BackgroundJob;
use crate::clip;
use crate::debug_session::{DebugSession, FILES_EVERY, Opened};
use crate::file_guard::FileGuard;
use crate::folder::Folder;
use crate::match_subject::MatchSubject;
use crate::messages::questions::Answer;
use crate::messages::{Request, Update};
use crate::picked::Picked;
use crate::refusal::{Refusal, RequestKind};
use crate::remembered::Remembered;
use crate::transport::Transport;

pub struct Session {
    folder: Arc<Folder>,
    updates: Sender<Update>,
    picked: Option<Picked>,
    remembered: Remembered,
    refusal: Option<Refusal>,
    adaptive: Option<AdaptiveMatch>,
    lab: Option<BackgroundJob>,
    clip: Option<BackgroundJob>,
    debug_session: Option<DebugSession>,
    are_breakpoints_armed: bool,
    problems_shown: Vec<Problem>,
}

impl Session {
    pub fn new(folder: Arc<Folder>, updates: Sender<Update>) -> Session {
        let (picked, remembered, refusal, lab, clip, debug_session, problems_shown) = Default::default();
        Session {
            folder,
            updates,
            picked,
            remembered,
            refusal,
            adaptive: None,
            lab,
            clip,
            debug_session,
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
            match requests
                .recv_timeout(self.debug_session.as_mut().map_or(FILES_EVERY, DebugSession::time_to_spare))
            {
                Ok(first) => self.answer_all([first].into_iter().chain(requests.try_iter().take(256))),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if followed_at.elapsed() >= FILES_EVERY {
                self.follow_folder();
                followed_at = Instant::now();
            }
            let news = self
                .debug_session
                .as_mut()
                .map(|debug_session| debug_session.advance(&self.folder, self.are_breakpoints_armed));
            news.into_iter().flatten().for_each(|update| self.send(update));
            let problems = self.debug_session.as_mut().map(DebugSession::problems).unwrap_or_default();
            if problems != self.problems_shown {
                self.problems_shown = problems.clone();
                self.send(Update::Problems { problems });
            }
            self.debug_session.iter_mut().for_each(|debug_session| debug_session.report(&self.updates));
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
                (self.debug_session, self.clip) = (None, None);
                self.send(self.folder.home());
            }
            Request::Start { game, mut seats, set, seed, paused, adaptation } => {
                let game = GameDescriptor::find(self.folder.games, &game)?;
                let adaptive = adaptation
                    .map(|it| AdaptiveMatch::seat(game, &mut seats, it, &self.folder))
                    .transpose()?;
                let seed = seed.map_or_else(|| RandomState::new().hash_one(0) % 1_000_000, u64::from);
                let mut setup = Setup::new(Seed(seed));
                setup.endless = seats.iter().any(|brain| brain == PERSON);
                (setup.seats, setup.set, setup.files) = (seats, set, self.folder.files());
                self.start(game, setup, paused)?;
                self.adaptive = adaptive;
            }
            Request::Rate { winner } => {
                let rated = self.adaptive.take().map(|it| it.count(winner, &self.folder)).transpose()?;
                self.follow_folder();
                rated.into_iter().for_each(|update| self.send(update));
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
            Request::OpenReplay { name } => self.open_file(&name)?,
            Request::Clip { game } => {
                let (game, folder) = (GameDescriptor::find(self.folder.games, &game)?, self.folder.clone());
                let mut stream = Seed(RandomState::new().hash_one(0)).stream();
                let work = move |_: &_| {
                    Ok(Update::Clip { clip: clip::cut(game, &folder, &mut stream)?.map(Box::new) })
                };
                (self.debug_session, self.clip) =
                    (None, Some(BackgroundJob::start(Box::new(work), &self.updates)));
            }
            Request::Attach => {
                self.open(Opened::Traced(Box::new(TracedGame::open(&self.folder)?)), false, None)
            }
            Request::Follow => {
                let broadcast =
                    self.folder.broadcast.clone().ok_or_else(|| Problem::new("no match is being served"))?;
                self.open(Opened::Match(Box::new(MatchSubject::following(broadcast)?)), false, None);
            }
            Request::Lab { run, task, shown_command } => {
                self.lab = Some(BackgroundJob::start(
                    crate::lab::work(run, task, shown_command, self.folder.clone()),
                    &self.updates,
                ))
            }
            Request::StopLab => self.lab = None,
            Request::ArmBreakpoints { is_armed } => self.are_breakpoints_armed = is_armed,
            request => match (&mut self.debug_session, request) {
                (Some(debug_session), request) => debug_session
                    .answer(request, &self.folder, &self.updates)?
                    .into_iter()
                    .for_each(|update| self.send(update)),
                (None, Request::Ask { id, .. }) => {
                    self.send(Update::Answered { id, answer: Answer::Nothing })
                }
                (None, Request::Speed { factor }) => _ = Transport::checked_speed(factor)?,
                // A page that is leaving a match may still be putting its panels away.
                (
                    None,
                    Request::Pause { .. }
                    | Request::Select { .. }
                    | Request::Inquire { .. }
                    | Request::Draw { .. }
                    | Request::TryField { .. }
                    | Request::Look { .. },
                ) => {}
                (None, _) => return Err(Problem::new("no match is open").into()),
            },
        }
        Ok(())
    }

    fn start(&mut self, game: GameDescriptor, mut setup: Setup, paused: bool) -> Result<(), Problems> {
        let (name, mut picked) = (game.info().name, self.picked.as_mut().filter(|it| it.is_named_by(&setup)));
        if let Some(picked) = &mut picked {
            let source = picked.source(name, &self.folder)?;
            setup.files.insert(source.name(), source.clone());
        }
        let before =
            self.debug_session.as_mut().and_then(|debug_session| debug_session.opened.match_subject().ok());
        let mut match_subject = MatchSubject::live(game, setup, &self.folder, before)?;
        if let Some(Err(problem)) = picked.map(|picked| picked.keep(name, &self.folder)) {
            match_subject.warning =
                Some(problem.into_warning().with_help("load the file again after a reload"));
        }
        self.send(Update::StartAnswered { is_accepted: true });
        self.open(Opened::Match(Box::new(match_subject)), paused, None);
        Ok(())
    }

    fn open_file(&mut self, name: &str) -> Result<(), Problems> {
        // The file before gives up its memory first.
        self.debug_session.take_if(|debug_session| debug_session.is_of_a_file());
        let guard = FileGuard::new(name, self.folder.limits);
        let (opened, paused) = if name.ends_with(cunning_runtime::recording::ENDING) {
            let game = RecordedGame::of_file(self.folder.open_recording(name, &guard)?);
            let paused = game.opens_at_a_fault();
            (Opened::Recorded(Box::new(game)), paused)
        } else {
            let replay = self.folder.open_replay(name, &guard)?;
            let game = GameDescriptor::find(self.folder.games, replay.game())?;
            (Opened::Match(Box::new(MatchSubject::replay(game, replay)?)), false)
        };
        self.open(opened, paused, Some(guard));
        Ok(())
    }

    fn open(&mut self, mut opened: Opened, paused: bool, guard: Option<FileGuard>) {
        let working = guard.as_ref().map(FileGuard::working);
        let news = opened.subject().take_news();
        drop(working);
        news.into_iter().for_each(|update| self.send(update));
        // The page forgets the old match's problems, so those that remain are sent again.
        if !std::mem::take(&mut self.problems_shown).is_empty() {
            self.send(Update::Problems { problems: Vec::new() });
        }
        self.debug_session = Some(DebugSession::new(opened, paused, guard, &self.folder));
    }

    fn send(&self, update: Update) {
        // This fails only when the page has gone, and then the requests end too.
        let _ = self.updates.blocking_send(update);
    }
}
