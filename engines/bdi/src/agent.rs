use std::sync::Arc;
use std::time::Duration;

use cunning_core::{BrainElement, Decision, Host, Problem, Reading, Seed};
use cunning_logic::machine::{MOST_BYTES, known};
use cunning_logic::syntax::Span;
use cunning_logic::{Symbol, Term};

use crate::code::Kind;
use crate::library::is_source;
use crate::mind::{Mind, Notes, Thinker, WORK_A_STEP, source, sourced};
use crate::vocabulary::Outside;
use crate::{DebugView, Message, Output, Program, Saved, Thought, Vocabulary};

const LINES_KEPT: usize = 8;

/// One agent: its beliefs, events and intentions. A clone goes on exactly as the original would.
pub struct Agent<H: Host = ()> {
    /// Whether it explains its choices of plan. That changes neither the choices nor what they cost of the budget.
    pub explains: bool,
    /// The most that one step or one choice of plan may cost, in steps of the budget; past it, a query counts as
    /// endless. It is 4,000,000 at first, which suits a program run alone; a game wants less.
    pub step_limit: u32,
    /// Roughly the bytes that it may hold beside its percepts, 192 MiB at first. Past it, all its intentions are dropped,
    /// and if that is not enough its facts too.
    pub memory_limit: usize,
    pub(crate) program: Program<H>,
    pub(crate) mind: Mind,
    notes: Notes,
    steps: u64,
    /// The work that is left before its memory is next counted.
    until_count: i64,
    span: Span,
}

impl<H: Host> Program<H> {
    /// A new agent. Its name is an atom, by which others send it messages.
    pub fn start(&self, name: &str, seed: Seed) -> Agent<H> {
        Agent::new(self.clone(), Saved::blank(name.into(), seed).into_mind(&self.code))
    }

    /// An agent that goes on from [`Agent::save`]. If the files have changed since, this is a [`reload`](Agent::reload).
    pub fn restore(&self, mut saved: Saved) -> Result<Agent<H>, Problem> {
        let program = self.with_plans_of(&mut saved);
        saved.check(&program.code)?;
        let (limits, mind) = (saved.limits, saved.into_mind(&program.code));
        let mut agent = Agent::new(program, mind);
        (agent.step_limit, agent.memory_limit) = limits.unwrap_or((agent.step_limit, agent.memory_limit));
        Ok(agent)
    }
}

impl<H: Host> Agent<H> {
    fn new(program: Program<H>, mind: Mind) -> Agent<H> {
        Agent {
            explains: false,
            step_limit: 4_000_000,
            memory_limit: MOST_BYTES,
            until_count: 0,
            program,
            mind,
            notes: Notes::default(),
            steps: 0,
            span: Span::default(),
        }
    }

    /// The name that it was started with.
    pub fn name(&self) -> Symbol {
        self.mind.name
    }

    /// Gives it all that it perceives now. What differs from last time raises `+` and `-` events.
    /// It is an error, and nothing changes, if a percept is not a literal without variables.
    pub fn perceive(&mut self, percepts: impl IntoIterator<Item = Term>) -> Result<(), Problem> {
        let perceived = Term::list([source(known::PERCEPT)]);
        let mut percepts: Vec<Term> = percepts.into_iter().collect();
        for percept in &mut percepts {
            percept.check().map_err(|error| Problem::new(error.to_string()))?;
            if percept.key().is_none() || !percept.is_ground() {
                return Err(Problem::new(format!(
                    "the percept `{percept}` is not a literal without variables"
                )));
            }
            if !percept.annotations().items().any(is_source) {
                *percept = sourced(std::mem::take(percept), &perceived);
            }
        }
        self.mind.perceive(&self.program.code, percepts).map_err(|error| Problem::new(error.to_string()))
    }

    /// Gives it a goal, for a new intention. It is an error if the goal is not a literal.
    pub fn adopt(&mut self, goal: Term) -> Result<(), Problem> {
        let goal = goal.checked().ok().filter(|goal| goal.key().is_some());
        let goal = goal.ok_or_else(|| Problem::new("a goal must be a literal, within the limits of size"))?;
        self.mind.raise(&self.program.code, Kind::Achieve, sourced(goal, &self.program.code.from_self));
        Ok(())
    }

    /// Moves its clock on, and reasons for at most `budget` steps. A step is one reasoning cycle, and a long query counts as
    /// many; what a query overspends is taken from the next budgets.
    ///
    /// An error means that an intention passed a limit of depth, size or work, and was dropped. The others can go on.
    pub fn think(
        &mut self,
        elapsed: Duration,
        budget: u32,
        context: &mut H::Context<'_>,
    ) -> Result<Thought, Problem> {
        self.think_with(elapsed, budget, |vocabulary| (vocabulary, context))
    }

    pub(crate) fn think_with<'a, O: Outside>(
        &'a mut self,
        elapsed: Duration,
        budget: u32,
        host: impl FnOnce(&'a Vocabulary<H>) -> O,
    ) -> Result<Thought, Problem> {
        let host = &mut host(&self.program.vocabulary);
        self.notes.output.clear();
        self.notes.decisions.clear();
        self.notes.entered.clear();
        self.mind.agenda.sleeping.given_up.clear();
        self.mind.clock = self.mind.clock.saturating_add(elapsed);
        let credit = i64::from(budget) * WORK_A_STEP - self.mind.debt;
        let (mut left, mut count_at, mut edited) = (credit, credit - self.until_count, None);
        let thought = loop {
            let mut thinker = Thinker::new(&self.program.code, &mut self.mind, &mut self.notes, host);
            (thinker.explains, thinker.step_limit) =
                (self.explains, i64::from(self.step_limit) * WORK_A_STEP);
            (thinker.credit, thinker.span) = (left, self.span);
            (thinker.memory_limit, thinker.count_at) = (self.memory_limit, count_at);
            let thought = thinker.think(edited.take());
            (left, count_at, self.span) = (thinker.credit, thinker.count_at, thinker.span);
            let Some(editing) = thinker.editing else { break thought };
            let code = Arc::make_mut(&mut self.program.code);
            let result = editing.edit.apply(code, &mut self.mind, &editing.intention);
            edited = Some((editing, result));
        };
        self.until_count = left - count_at;
        if self.mind.holdings.collections.is_due_a_sweep() {
            self.mind.sweep_collections();
        }
        if self.explains {
            let lines = self
                .notes
                .output
                .iter()
                .filter_map(|output| if let Output::Line(line) = output { Some(line) } else { None });
            self.notes.printed.extend(lines.map(|line| format!("{line:.200}")));
            self.notes.printed.drain(..self.notes.printed.len().saturating_sub(LINES_KEPT));
        }
        self.mind.debt = (-left).max(0);
        self.steps +=
            (i64::from(budget) * WORK_A_STEP - left.max(0)).unsigned_abs().div_ceil(WORK_A_STEP as u64);
        // Every thought looks these up. To take that from a small budget could leave none for the plans.
        self.steps += (self.mind.holdings.services.work_of_looking() / WORK_A_STEP) as u64;
        thought
    }

    /// What it printed and warned of in the last `think`.
    pub fn drain_output(&mut self) -> impl Iterator<Item = Output> {
        self.notes.output.drain(..)
    }

    /// Its choices of plan in the last `think`, if it [`explains`](Self::explains).
    pub fn drain_decisions(&mut self) -> impl Iterator<Item = Decision> {
        self.notes.decisions.drain(..)
    }

    /// The plans that it took up in the last `think` with nothing to decide, if it [`explains`](Self::explains).
    pub fn drain_entered(&mut self) -> impl Iterator<Item = BrainElement> {
        let code = &self.program.code;
        self.notes.entered.drain(..).filter_map(|plan| code.part(&code.plans[plan as usize]))
    }

    /// The goals of its deepest intention, such as `play ▸ defend`, for a timeline.
    pub fn doing(&self) -> Option<String> {
        crate::debug_view::doing(&self.mind)
    }

    /// Its first two thousand beliefs, each as a name and its arguments, for a debugger.
    pub fn facts(&self) -> Vec<Reading> {
        self.beliefs().take(crate::debug_view::MOST_BELIEFS).map(crate::debug_view::reading).collect()
    }

    /// Its facts, by name and then in order, with their annotations.
    pub fn beliefs(&self) -> impl Iterator<Item = &Term> {
        let clauses = self.mind.beliefs.tables().into_iter().flat_map(|table| table.1.iter());
        clauses.filter(|clause| clause.body.is_none()).map(|clause| &clause.head)
    }

    /// How long until one of its waits ends by itself, if any will.
    pub fn next_alarm(&self) -> Option<Duration> {
        let alarms =
            [&self.mind.agenda.sleeping, &self.mind.agenda.listening].map(|waits| waits.next_alarm());
        let own = self.mind.agenda.aside.alarms.front().map(|alarm| alarm.0);
        alarms.into_iter().flatten().chain(own).min().map(|alarm| alarm.saturating_sub(self.mind.clock))
    }

    /// Lets it send messages to the agent of this name, and includes that one in its broadcasts. It mails that one
    /// the services that it registers.
    pub fn meet(&mut self, name: Symbol) {
        if name != self.mind.name && !self.mind.acquaintances.contains(&name) {
            self.mind.acquaintances.push(name);
            let offered = self.mind.holdings.services.offered.clone();
            offered.iter().for_each(|service| self.mind.send_notice(name, service, true));
        }
    }

    /// The messages that it has sent to others since this was last called.
    pub fn drain_mail(&mut self) -> impl Iterator<Item = Message> {
        self.mind.outbox.drain(..)
    }

    /// Hands it a message. It reads one in each cycle.
    pub fn deliver(&mut self, message: Message) {
        if !self.mind.take_notice(&message) {
            self.mind.inbox.push_back(message);
        }
    }

    /// Its whole state, for any serde format and [`Program::restore`].
    pub fn save(&self) -> Saved {
        Saved::of(&self.mind, &self.program.code, (self.step_limit, self.memory_limit))
    }

    /// Takes up changed plans and rules, and keeps its beliefs. An intention finishes the plans that it is in, and takes
    /// the new ones for its later goals. But if it is in a `while` of a changed plan, or in a wait with no timeout that
    /// the edit took out, that plan's goal is tried again, unless that would leave its work half done.
    pub fn reload(&mut self, program: &Program<H>) {
        let mut saved = self.save();
        (self.program, self.span) = (program.with_plans_of(&mut saved), Span::default());
        self.mind = saved.into_mind(&self.program.code);
        self.notes.latest.clear();
        self.notes.entered.clear();
    }

    /// What a debugger shows of it.
    pub fn picture(&self) -> DebugView {
        DebugView::of(&self.program.code, &self.mind, &self.notes)
    }

    /// The steps that it has used, of its budgets and on its subscriptions.
    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    /// An error placed at the step that it took last, for a host that finds it looping.
    pub fn error_here(&self, message: impl Into<String>) -> Problem {
        self.program.code.error(self.span, message)
    }
}

impl<H: Host> Clone for Agent<H> {
    fn clone(&self) -> Self {
        Agent { program: self.program.clone(), mind: self.mind.clone(), notes: self.notes.clone(), ..*self }
    }
}
