//! An open match or attached game, with all that ends with it, and the requests about it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cunning_core::{Problem, Problems};
use tokio::sync::mpsc::Sender;

use crate::attached::{RecordedGame, TracedGame};
use crate::background_job::{BackgroundJob, Work};
use crate::breakpoints::Breakpoints;
use crate::drawing;
use crate::editor::{self, Editor};
use crate::file_guard::{FileGuard, Working};
use crate::folder::Folder;
use crate::fork::Draft;
use crate::kept_test;
use crate::match_subject::MatchSubject;
use crate::messages::{Request, Update};
use crate::questions::Asked;
use crate::spare_files;
use crate::subject::Subject;
use crate::subscription::Subscription;
use crate::transport::{SHORTEST_FRAME, Transport};

pub const FILES_EVERY: Duration = Duration::from_millis(200);
const ANSWERS_EVERY: Duration = Duration::from_millis(100);
/// For work between ticks, before requests are looked at again.
const SLICE: Duration = Duration::from_millis(8);
const MOST_COVERED: u32 = 10_000;

pub enum Opened {
    Match(Box<MatchSubject>),
    Traced(Box<TracedGame>),
    Recorded(Box<RecordedGame>),
}

pub struct DebugSession {
    pub opened: Opened,
    /// A replay or a recording that was opened from a file has one.
    guard: Option<FileGuard>,
    transport: Transport,
    subscription: Subscription,
    editor: Editor,
    search: Option<BackgroundJob>,
    coverage: Option<BackgroundJob>,
    test: Option<BackgroundJob>,
    trial: Option<BackgroundJob>,
    next_answers: Instant,
    next_files: Instant,
    frame_owed: bool,
    answers_owed: bool,
    /// Work is shown only when answers are due, so the last of it must be remembered until then.
    has_unshown_work: bool,
}

impl Opened {
    pub fn subject(&mut self) -> &mut dyn Subject {
        match self {
            Opened::Match(match_subject) => &mut **match_subject,
            Opened::Traced(game) => &mut **game,
            Opened::Recorded(game) => &mut **game,
        }
    }

    pub fn match_subject(&mut self) -> Result<&mut MatchSubject, Problem> {
        match self {
            Opened::Match(match_subject) => Ok(match_subject),
            _ => Err(Problem::new("this cannot be done with an attached game")),
        }
    }

    /// A user's game says whether it records only when it answers, and another may answer later on the same port.
    fn follow_game(&mut self) {
        let other = match self {
            Opened::Match(_) => None,
            Opened::Traced(game) => game.give_way().map(|game| Opened::Recorded(Box::new(game))),
            Opened::Recorded(game) => {
                TracedGame::in_place_of(game).map(|game| Opened::Traced(Box::new(game)))
            }
        };
        other.into_iter().for_each(|other| *self = other);
    }
}

impl DebugSession {
    pub fn new(opened: Opened, paused: bool, guard: Option<FileGuard>, folder: &Folder) -> DebugSession {
        // Where one game's files are says nothing of another's.
        folder.subfolders.forget();
        let game = match &opened {
            Opened::Match(match_subject) => match_subject.game().info().name,
            _ => "attached",
        };
        let ((subscription, editor, search, coverage, test, trial), now) =
            (Default::default(), Instant::now());
        let (transport, next_answers, next_files) =
            (Transport::new(paused, Breakpoints::load(game, folder)), now, now + FILES_EVERY);
        DebugSession {
            opened,
            guard,
            transport,
            subscription,
            editor,
            search,
            coverage,
            test,
            trial,
            next_answers,
            next_files,
            frame_owed: true,
            answers_owed: true,
            has_unshown_work: false,
        }
    }

    pub fn is_of_a_file(&self) -> bool {
        self.guard.is_some()
    }

    fn find_files(&mut self, folder: &Folder) {
        if !matches!(self.opened, Opened::Match(_)) {
            folder.subfolders.find(folder.path(), self.opened.subject().sources(), !self.is_of_a_file());
        }
    }

    fn working(&self) -> Option<Working> {
        self.guard.as_ref().map(FileGuard::working)
    }

    fn reason_given_up(&self) -> Option<Problem> {
        self.guard.as_ref()?.cancellation.check().err()
    }

    pub fn time_to_spare(&mut self) -> Duration {
        let is_listening = !matches!(self.opened, Opened::Match(_));
        let subject = self.opened.subject();
        let idle =
            if self.frame_owed || self.answers_owed || is_listening { SHORTEST_FRAME } else { FILES_EVERY };
        if subject.is_busy() {
            Duration::ZERO
        } else {
            self.transport.time_to_spare(subject).map_or(idle, |spare| spare.min(FILES_EVERY))
        }
    }

    pub fn answer(
        &mut self,
        request: Request,
        folder: &Arc<Folder>,
        updates: &Sender<Update>,
    ) -> Result<Option<Update>, Problems> {
        if !matches!(
            request,
            Request::Act { .. } | Request::SaveReplay | Request::CheckFile { .. } | Request::Ask { .. }
        ) {
            (self.frame_owed, self.answers_owed, self.next_answers) = (true, true, Instant::now());
        }
        let _working = self.working();
        self.find_files(folder);
        let DebugSession { opened, guard, transport, subscription, .. } = self;
        let start = |work: Work| match &*guard {
            Some(guard) => BackgroundJob::start(guard.counted(work), updates),
            None => BackgroundJob::start(work, updates),
        };
        if let (
            Opened::Match(match_subject),
            Request::SaveReplay
            | Request::Keep { .. }
            | Request::Cover { matches: 1.. }
            | Request::Fork { .. },
        ) = (&*opened, &request)
        {
            match_subject.broadcast.iter().try_for_each(|broadcast| broadcast.needs_one_of(folder.games))?;
        }
        match request {
            Request::Act { action } => return Ok(opened.match_subject()?.act(action)?),
            Request::Pause { paused } => transport.paused = paused,
            Request::Speed { factor } => transport.speed = Transport::checked_speed(factor)?,
            Request::Step => {
                opened.subject().step_once();
                transport.paused = true;
            }
            Request::StepToChoice { is_forward } => {
                transport.step_to_choice(opened.subject(), subscription.selected, is_forward)
            }
            Request::Seek { tick } => transport.seek(opened.subject(), tick),
            Request::AddBreakpoint { trigger } => {
                let problem = transport.breakpoints.add(trigger, opened.subject(), folder).err();
                return Ok(problem.map(|problem| Update::BreakpointRefused { problem }));
            }
            Request::RemoveBreakpoint { id } => {
                let problem = transport.breakpoints.remove(id, folder).err();
                return Ok(problem.map(|problem| Update::BreakpointRefused { problem }));
            }
            Request::Select { agent } => {
                subscription.selected = agent;
                opened.subject().select(agent);
            }
            Request::Find { text } => opened.subject().find(text),
            Request::Inquire { topic } => subscription.topic = topic,
            Request::Look { span, columns } => (subscription.span, subscription.columns) = (span, columns),
            Request::Search { trigger } => self.search = Some(start(opened.subject().search(trigger))),
            Request::Cover { matches: 0 } => self.coverage = None,
            Request::Cover { matches } if matches > MOST_COVERED => {
                return Err(
                    Problem::new(format!("coverage is counted over at most {MOST_COVERED} matches")).into()
                );
            }
            // These are new matches, as many as were asked for, so their time is not the file's.
            Request::Cover { matches } if let Opened::Match(subject) = opened => {
                self.coverage = Some(BackgroundJob::start(subject.cover(matches, folder)?, updates))
            }
            Request::Cover { matches } => {
                self.coverage = Some(start(opened.subject().cover(matches, folder)?))
            }
            Request::TryEdits { unsaved } => {
                let Opened::Recorded(game) = opened else {
                    return Err(Problem::new("only a game on the runtime is recorded").into());
                };
                self.trial = Some(start(game.try_edits(&Draft::all(&unsaved, folder)?, folder)?));
                transport.paused = true;
            }
            Request::Fork { unsaved, .. } if let Opened::Recorded(game) = opened => {
                game.fork(Draft::all(&unsaved, folder)?, folder)?;
                transport.paused = false;
            }
            Request::Fork { taken, unsaved } => {
                opened.match_subject()?.fork(taken, Draft::all(&unsaved, folder)?, folder)?;
                (transport.paused, transport.speed) =
                    (true, if taken.is_some() { 1.0 } else { transport.speed });
            }
            Request::LeaveFork => {
                match opened {
                    Opened::Recorded(game) => game.leave_fork(),
                    _ => opened.match_subject()?.leave_fork(),
                }
                transport.paused = true;
            }
            Request::Keep { expectation, must_pass } => {
                let work = kept_test::keep(
                    opened.subject(),
                    subscription.selected,
                    expectation,
                    must_pass,
                    folder.clone(),
                );
                self.test = Some(start(work))
            }
            Request::SaveReplay => {
                let name = match opened {
                    Opened::Recorded(game) => game.save(folder)?,
                    _ => folder.save_replay(&*opened.match_subject()?.recording()?)?,
                };
                return Ok(Some(Update::Saved { name }));
            }
            Request::OpenFile { file } => return Ok(self.editor.open(file, opened.subject(), folder)?),
            Request::CheckFile { file, text, edition } => {
                let (problems, figures) = opened.subject().inspect(&editor::draft(&file, &text)?, folder);
                return Ok(Some(Update::Checked { file, edition, problems, figures }));
            }
            Request::Draw { id, file, text, edit } => {
                return Ok(Some(drawing::draw(id, (&file, &text), edit.as_ref(), opened.subject())));
            }
            Request::TryField { id, file, text, edit } => {
                return Ok(Some(drawing::try_field(id, (&file, &text), &edit, opened.subject(), folder)));
            }
            Request::CreateFile { file } => {
                self.next_files = Instant::now();
                return Ok(Some(Update::Created { problem: spare_files::create(&file, folder).err(), file }));
            }
            Request::Ask { id, file, text, at, question, unsaved } => {
                let game = opened.match_subject().ok().map(|it| it.game());
                let files = Asked { subject: opened.subject(), game, folder, unsaved: &unsaved };
                return Ok(Some(Update::Answered { id, answer: files.answer((&file, &text), at, question) }));
            }
            Request::SaveFile { file, text, base } => {
                let saved = editor::draft(&file, &text)
                    .and_then(|source| editor::save(&source, base.as_deref(), opened.subject(), folder));
                self.next_files = Instant::now();
                return Ok(Some(Update::Written { file, problem: saved.err() }));
            }
            Request::Home
            | Request::Start { .. }
            | Request::Supply { .. }
            | Request::Remember { .. }
            | Request::Rate { .. }
            | Request::ArmBreakpoints { .. }
            | Request::OpenReplay { .. }
            | Request::Attach
            | Request::Follow
            | Request::Clip { .. }
            | Request::Lab { .. }
            | Request::StopLab => {}
        }
        Ok(None)
    }

    /// Lets time pass, and gives what the page must not miss.
    pub fn advance(&mut self, folder: &Folder, are_breakpoints_armed: bool) -> Vec<Update> {
        let _working = self.working();
        if !self.transport.paused && self.reason_given_up().is_some() {
            (self.transport.paused, self.frame_owed) = (true, true);
        }
        self.transport.breakpoints.is_armed = are_breakpoints_armed;
        self.opened.follow_game();
        self.find_files(folder);
        let (subject, now, mut news) = (self.opened.subject(), Instant::now(), Vec::new());
        if now >= self.next_files {
            subject.reload(folder);
            self.transport.breakpoints.review(subject, folder);
            news.extend(self.editor.follow_folder(subject, folder));
            news.extend(self.editor.follow(subject, folder));
            self.next_files = Instant::now() + FILES_EVERY;
        }
        let has_played = self.transport.play_due_ticks(subject);
        let (tick, was_busy) = (subject.tick(), subject.is_busy());
        let has_worked = subject.work(Instant::now() + SLICE);
        let is_due = now >= self.next_answers;
        news.extend(subject.take_news());
        let is_sudden = !news.is_empty() || subject.tick() != tick || was_busy && !subject.is_busy();
        news.extend(self.transport.take_news(is_due));
        if is_sudden || has_played && (self.transport.paused || subject.has_ended()) {
            self.next_answers = now;
        }
        self.has_unshown_work |= has_worked;
        let shows_work = is_due && std::mem::take(&mut self.has_unshown_work);
        self.frame_owed |= has_played || is_sudden || shows_work;
        self.answers_owed |= has_played || is_sudden || has_worked;
        news
    }

    pub fn problems(&mut self) -> Vec<Problem> {
        let _working = self.working();
        let mut problems = self.opened.subject().problems();
        problems.extend(self.reason_given_up().filter(|reason| !problems.contains(reason)));
        problems
    }

    /// Frames and answers are sent only when the page has room for them, and are owed until then.
    pub fn report(&mut self, updates: &Sender<Update>) {
        let (working, subject) = (self.working(), self.opened.subject());
        if self.frame_owed && updates.capacity() > 0 {
            let ((view, twin), (first, end)) = (subject.views(self.subscription.eyes()), subject.range());
            let Transport { paused, speed, .. } = self.transport;
            self.frame_owed =
                updates.try_send(Update::Frame { view, twin, first, end, paused, speed }).is_err();
        }
        if self.answers_owed && Instant::now() >= self.next_answers && updates.capacity() > 2 {
            self.answers_owed = self
                .subscription
                .answers(subject)
                .into_iter()
                .any(|answer| updates.try_send(answer).is_err());
            self.next_answers = Instant::now() + ANSWERS_EVERY;
        }
        drop(working);
        self.guard.iter().filter(|_| !subject.is_busy()).for_each(FileGuard::rest);
    }
}
