//! A game's breakpoints: they are kept in the folder, follow their lines through edits, and count their hits.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use cunning_core::{Problem, Source};
use cunning_debugger::{Hit, LineAnchor, Search, Step, Trigger};

use crate::folder::Folder;
use crate::messages::{BreakpointStatus, Update};
use crate::state::{State, StoredBreakpoint};
use crate::subject::Subject;

const MOST_BREAKPOINTS: usize = 32;

struct Breakpoint {
    stored: StoredBreakpoint,
    /// The text that its line was last looked for in.
    source: Option<Source>,
    has_lost_its_line: bool,
    /// Why it may never stop anything.
    doubt: Option<Problem>,
    tally: Search,
}

pub struct Breakpoints {
    game: &'static str,
    all: Vec<Breakpoint>,
    pub is_armed: bool,
    have_moved: bool,
    are_new: bool,
}

impl Breakpoints {
    /// If the folder's state cannot be read there are none, and the page hears why with the values that it remembers.
    pub fn load(game: &'static str, folder: &Folder) -> Breakpoints {
        let stored = State::read(folder).ok().and_then(|mut state| state.breakpoints.remove(game));
        let fitting = stored.into_iter().flatten().filter(|it| it.trigger.check_length().is_ok());
        let all = fitting.take(MOST_BREAKPOINTS).map(Breakpoint::new).collect();
        Breakpoints { game, all, is_armed: true, have_moved: false, are_new: true }
    }

    /// It is set even if it cannot be saved.
    pub fn add(&mut self, trigger: Trigger, subject: &dyn Subject, folder: &Folder) -> Result<(), Problem> {
        if self.all.iter().any(|other| other.stored.trigger == trigger && !other.has_lost_its_line) {
            return Ok(());
        }
        if self.all.len() >= MOST_BREAKPOINTS {
            return Err(Problem::new(format!("there can be at most {MOST_BREAKPOINTS} breakpoints")));
        }
        trigger.check_length()?;
        let mut known = subject.known_names();
        subject.sources().iter().for_each(|source| known.add_functions(&subject.offers(source.name())));
        known.check(&trigger)?;
        let anchor =
            line_of(&trigger, &subject.sources()).and_then(|(source, line)| LineAnchor::at(source, line));
        let stored = StoredBreakpoint { id: RandomState::new().hash_one(0) as u32, trigger, anchor };
        self.all.push(Breakpoint::new(stored.clone()));
        self.are_new = true;
        self.review(subject, folder);
        let stored = stored.portable();
        self.save(folder, |all| {
            all.retain(|other| other.trigger != stored.trigger);
            all.push(stored);
        })
    }

    pub fn remove(&mut self, id: u32, folder: &Folder) -> Result<(), Problem> {
        let removed: Vec<_> =
            self.all.extract_if(.., |it| it.stored.id == id).map(|it| it.stored.portable().trigger).collect();
        self.are_new = true;
        self.save(folder, |all| all.retain(|other| other.id != id && !removed.contains(&other.trigger)))
    }

    /// Those that can stop the subject now.
    pub fn armed(&self) -> Vec<Trigger> {
        let armed = self.all.iter().filter(|breakpoint| self.is_armed && !breakpoint.has_lost_its_line);
        armed.map(|breakpoint| breakpoint.stored.trigger.clone()).collect()
    }

    pub fn needs_facts(&self) -> bool {
        self.is_armed && self.all.iter().any(|breakpoint| breakpoint.stored.trigger.needs_facts())
    }

    /// Counts a tick that the subject has just played, and gives the first hit in it.
    pub fn take_in(&mut self, step: &Step, subject: &dyn Subject) -> Option<Hit> {
        self.follow_lines(subject);
        let mut first = None;
        for Breakpoint { stored, tally, .. } in
            self.all.iter_mut().filter(|breakpoint| self.is_armed && !breakpoint.has_lost_its_line)
        {
            let before = (tally.count, tally.passed_over, tally.problem.is_some());
            tally.take_in(&stored.trigger, step);
            self.are_new |= before != (tally.count, tally.passed_over, tally.problem.is_some());
            first = first.or(tally.hits.drain(..).next());
        }
        first
    }

    /// Looks again at the files and names that they depend on.
    pub fn review(&mut self, subject: &dyn Subject, folder: &Folder) {
        self.follow_lines(subject);
        if std::mem::take(&mut self.have_moved) {
            let moved: Vec<_> = self.all.iter().map(|breakpoint| breakpoint.stored.portable()).collect();
            // If this fails, the next run finds the lines from where they were.
            let _ = self.save(folder, |all| {
                for stored in all {
                    if let Some(now) = moved.iter().find(|now| now.id == stored.id) {
                        stored.clone_from(now);
                    }
                }
            });
        }
        if self.all.is_empty() || !self.is_armed {
            return;
        }
        let known = subject.known_names();
        for breakpoint in &mut self.all {
            let has_come_up = breakpoint.tally.count + breakpoint.tally.passed_over > 0;
            let doubt = match breakpoint.has_lost_its_line {
                true => Some(Problem::new("its line is no longer in the file")),
                false => known.unknown(&breakpoint.stored.trigger).filter(|_| !has_come_up),
            };
            let doubt = doubt.map(Problem::into_warning);
            self.are_new |= doubt != breakpoint.doubt;
            breakpoint.doubt = doubt;
        }
    }

    pub fn take_news(&mut self) -> Option<Update> {
        let status =
            |Breakpoint { stored, has_lost_its_line, doubt, tally, .. }: &Breakpoint| BreakpointStatus {
                id: stored.id,
                trigger: stored.trigger.clone(),
                has_lost_its_line: *has_lost_its_line,
                count: tally.count,
                passed_over: tally.passed_over,
                problem: doubt.clone().or(tally.problem.clone()),
            };
        std::mem::take(&mut self.are_new)
            .then(|| Update::Breakpoints { breakpoints: self.all.iter().map(status).collect() })
    }

    fn follow_lines(&mut self, subject: &dyn Subject) {
        if self.all.iter().all(|breakpoint| breakpoint.stored.anchor.is_none()) {
            return;
        }
        let sources = subject.sources();
        for Breakpoint { stored, source: seen, has_lost_its_line, .. } in &mut self.all {
            let Some((anchor, (source, _))) = stored.anchor.as_ref().zip(line_of(&stored.trigger, &sources))
            else {
                continue;
            };
            if seen.replace(source.clone()).as_ref() == Some(source) {
                continue;
            }
            let line = anchor.find(source);
            (*has_lost_its_line, self.are_new) = (line.is_none(), true);
            if let Some(line) = line {
                stored.trigger.name = format!("{}:{line}", source.name());
                (stored.anchor, self.have_moved) = (LineAnchor::at(source, line), true);
            }
        }
    }

    fn save(&self, folder: &Folder, change: impl FnOnce(&mut Vec<StoredBreakpoint>)) -> Result<(), Problem> {
        let saved = State::change(folder, |state| {
            change(state.breakpoints.entry(self.game.to_owned()).or_default());
            state.breakpoints.retain(|_, all| !all.is_empty());
        });
        saved.map_err(|problem| {
            problem.into_warning().with_help("this change lasts only until the match ends")
        })
    }
}

impl Breakpoint {
    fn new(stored: StoredBreakpoint) -> Breakpoint {
        Breakpoint { stored, source: None, has_lost_its_line: false, doubt: None, tally: Search::default() }
    }
}

impl StoredBreakpoint {
    /// An attached game may call a file by its whole path, which is not to be written down.
    fn portable(&self) -> StoredBreakpoint {
        let mut stored = self.clone();
        if Path::new(&self.trigger.name).has_root() {
            stored.trigger.name = base_name(&self.trigger.name).to_owned();
        }
        stored
    }
}

/// The file and the line that a trigger is named by, if it is.
fn line_of<'a>(trigger: &Trigger, sources: &'a [Source]) -> Option<(&'a Source, u32)> {
    let (file, line) = trigger.name.trim().rsplit_once(':')?;
    let exact = sources.iter().find(|source| source.name() == file);
    exact.or_else(|| sources.iter().find(|it| base_name(it.name()) == base_name(file))).zip(line.parse().ok())
}

fn base_name(name: &str) -> &str {
    name.rsplit(std::path::is_separator).next().unwrap_or(name)
}
