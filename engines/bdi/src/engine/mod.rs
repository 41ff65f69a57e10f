//! AgentSpeak behind the interface that every engine has.

mod inner;
mod reload;
mod test;
mod words;

use std::sync::Arc;
use std::time::Duration;

use cunning_core::{BrainElement, Problem, Problems, Reading, Source};
use cunning_engine::{
    ActionId, Activity, Compiled, Console, Content, DebugView, Engine, FileUse, Input, Instance, Mail,
    Output, Progress, Purpose, ReloadReport, SavedState, TestFile, ToTerm, Turn, UnknownName, Words, encode,
};
use cunning_expr::{Handle, Type};
use cunning_logic::machine::{Clause, Key, known};
use cunning_logic::{Symbol, Term};

use self::inner::Task;
use self::words::{Lexicon, Relay};
use crate::code::Kind;
use crate::load::includes::includes;
use crate::mind::{source, sourced};
use crate::{Agent, Message, Program, Saved, Thought};

/// Runs `.asl` files.
pub const ENGINE: Engine = Engine {
    name: "bdi",
    holds: "plans",
    extension: "asl",
    own_ending: "asl",
    recognises: |_| true,
    joins_files: true,
    uses,
    compile,
    remap_handles: reload::remap_handles,
    console: Console {
        budget: 20_000_000,
        is_autonomous: true,
        usage: "`perceive [PERCEPTS]`, `goal GOAL`, `event NAME`",
        ..Console::PLAIN
    },
};

/// One query may cost this many turns' steps before it counts as endless.
const LONGEST_QUERY: u64 = 100;

struct CompiledPlans {
    program: Program,
    lexicon: Lexicon,
}

/// One AgentSpeak agent, as the runtime holds it.
#[derive(Clone)]
pub struct PlansInstance {
    plans: Arc<CompiledPlans>,
    agent: Agent,
    tasks: Vec<Task>,
}

fn uses(source: &Source) -> Vec<FileUse> {
    let included = includes(source).into_iter();
    let included = included.map(|it| FileUse {
        path: it.path,
        span: it.span,
        owner: String::new(),
        purpose: Purpose::Include,
    });
    included.chain(inner::uses(source)).collect()
}

fn compile(sources: &[Source], words: &Arc<Words>) -> Result<Arc<dyn Compiled>, Problems> {
    let (program, lexicon) = words::compile(sources, words)?;
    Ok(Arc::new(CompiledPlans { program, lexicon }))
}

fn spells_an_event(literal: &Term, words: &Words) -> bool {
    words.literal_event(literal).is_some_and(|event| words.event(event.name.as_str()).is_some())
}

/// From a save of the typed calls.
impl From<Saved> for SavedState {
    fn from(saved: Saved) -> SavedState {
        SavedState { engine: ENGINE.name.to_owned(), bytes: encode(&saved) }
    }
}

impl CompiledPlans {
    fn instance(self: Arc<Self>, turn: &Turn<'_>) -> PlansInstance {
        let agent = self.program.start(&turn.identity.name, turn.identity.seed);
        let (facts, mut instance) =
            (self.parameter_facts(turn), PlansInstance { plans: self, agent, tasks: Vec::new() });
        facts.into_iter().for_each(|fact| instance.replace_stated(fact));
        instance
    }

    /// The facts of one argument that the files state, such as `bravery(0.5)`.
    fn settings(&self) -> impl Iterator<Item = Key> {
        let facts = self.program.code.beliefs.iter().filter(|belief| belief.clause.body.is_none());
        facts.filter_map(|fact| fact.clause.head.key()).filter(|key| key.arity == 1 && !key.negated)
    }

    /// The beliefs that an agent's parameters stand for.
    fn parameter_facts(&self, turn: &Turn<'_>) -> Vec<Term> {
        let fact = |key: Key| {
            let value = turn.identity.parameter(key.name.name())?;
            Some(sourced(Term::literal(key.name, (value.to_term(),)), &self.program.code.from_self))
        };
        if turn.identity.parameters.is_empty() {
            Vec::new()
        } else {
            self.settings().filter_map(fact).collect()
        }
    }

    fn has_a_plan_for(&self, goal: &Term) -> bool {
        let kinds = [Kind::Achieve, Kind::AchieveFailed];
        kinds.into_iter().any(|kind| !self.program.code.relevant(kind, goal.key()).is_empty())
    }
}

impl Compiled for CompiledPlans {
    fn elements(&self) -> Vec<BrainElement> {
        self.program.parts()
    }

    fn warnings(&self) -> &[Problem] {
        self.program.warnings()
    }

    fn parameters(&self) -> Vec<(String, Option<Type>)> {
        self.settings().map(|key| (key.name.to_string(), None)).collect()
    }

    fn takes(&self, input: &Input) -> bool {
        match input {
            Input::Goal(goal) => self.has_a_plan_for(goal),
            _ => matches!(input, Input::Event(_) | Input::Percepts(_) | Input::Mail(_)),
        }
    }

    fn start(self: Arc<Self>, turn: &mut Turn<'_>) -> Result<Box<dyn Instance>, Problem> {
        Ok(Box::new(self.instance(turn)))
    }

    fn restore(
        self: Arc<Self>,
        saved: &[u8],
        report: &mut ReloadReport,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        let (saved, tasks) = reload::decode_state(saved)?;
        Ok(Box::new(PlansInstance { tasks, ..reload::restore(self, saved, report, turn)? }))
    }

    fn start_in_test(
        self: Arc<Self>,
        test: &mut dyn TestFile,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        Ok(Box::new(test::start(self, test, turn)?))
    }

    fn run_test(
        self: Arc<Self>,
        test: &mut dyn TestFile,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        Ok(Box::new(test::run(self, test, turn)?))
    }

    fn unknown_names(&self, input: &Input, words: &Words) -> Vec<UnknownName> {
        test::unknown_names(self, input, words)
    }
}

impl PlansInstance {
    /// Its facts, by name and then in order, with their annotations.
    pub fn beliefs(&self) -> impl Iterator<Item = &Term> {
        self.agent.beliefs()
    }

    /// Puts a fact in the place of those of its name, and of the events that announce them.
    fn replace_stated(&mut self, fact: Term) {
        let (mind, Some(key)) = (&mut self.agent.mind, fact.key()) else { return };
        let table = mind.beliefs.table_mut(key);
        let stated = table.candidates(Default::default()).filter(|found| found.1.body.is_none());
        table.remove_all(&stated.map(|found| found.0).collect::<Vec<_>>());
        table.push_back(Clause::fact(fact.clone().into()));
        let mut replacement = Some(fact);
        mind.agenda.events.retain_mut(|event| {
            let announces =
                event.kind == Kind::Added && event.intention.is_none() && event.literal.key() == Some(key);
            !announces || replacement.take().map(|fact| event.literal = fact).is_some()
        });
    }

    /// `given` are from the host; with none, it keeps those that it was last given.
    fn perceive(&mut self, given: Option<Vec<Term>>, turn: &mut Turn<'_>) {
        let (keys, read) = self.plans.lexicon.read_percepts(turn);
        if given.is_none() && keys.is_empty() {
            return;
        }
        let earlier =
            self.agent.mind.percepts.iter().filter(|old| old.key().is_none_or(|key| !keys.contains(&key)));
        let mut all = given.unwrap_or_else(|| earlier.cloned().collect());
        all.extend(read);
        self.agent.perceive(all).unwrap_or_else(|problem| turn.refuse(problem));
    }

    /// Its plans are no longer just the program's, and may ask about other facts.
    fn follow_own_code(&mut self, words: &Words) {
        let lexicon = self.plans.lexicon.for_code(&self.agent.program.code, words);
        self.plans = Arc::new(CompiledPlans { program: self.plans.program.clone(), lexicon });
    }

    fn list_services(&self, is_offered: bool, turn: &mut Turn<'_>) {
        let offered = self.agent.mind.holdings.services.offered.iter();
        turn.outputs.extend(offered.map(|name| Output::Service { name: name.clone(), is_offered }));
    }

    /// The runner knows whom each question was for.
    fn withdraw_questions(&mut self, turn: &mut Turn<'_>) {
        let given_up = self.agent.mind.agenda.sleeping.given_up.drain(..);
        given_up.for_each(|number| turn.send("", Content::Withdrawal(number)));
    }

    fn hear(&mut self, event: Term, from: Symbol) {
        let literal = sourced(event, &Term::list([source(from)]));
        self.agent.mind.raise(&self.agent.program.code, Kind::Added, literal);
    }
}

impl Instance for PlansInstance {
    fn input(&mut self, input: Input, turn: &mut Turn<'_>) -> Result<(), Problem> {
        match input {
            Input::Event(event) => self.hear(turn.words.event_literal(&event), known::PERCEPT),
            Input::Percepts(percepts) => self.perceive(Some(percepts), turn),
            Input::Goal(goal) => self.agent.adopt(goal).unwrap_or_else(|problem| turn.refuse(problem)),
            Input::Mail(Mail { from, content: Content::Event(event), .. }) => {
                self.hear(turn.words.event_literal(&event), Symbol::new(&from))
            }
            Input::Mail(Mail {
                from, content: Content::Message { force: Some(force), literal, .. }, ..
            }) if force.name() == "tell" && spells_an_event(&literal, turn.words) => {
                self.hear(literal, Symbol::new(&from))
            }
            Input::Mail(Mail { from, content: Content::Message { force, literal, question }, .. }) => {
                let (from, to) = (Symbol::new(&from), self.agent.name());
                self.agent.deliver(Message { from, to, force, content: literal.into(), number: question });
            }
            _ => {}
        }
        Ok(())
    }

    fn step(&mut self, elapsed: Duration, turn: &mut Turn<'_>) -> Result<Activity, Problem> {
        self.perceive(None, turn);
        let (agent, limits) = (&mut self.agent, turn.identity.limits);
        let endless = limits.endless.unwrap_or(LONGEST_QUERY * u64::from(limits.steps_a_turn));
        (agent.explains, agent.step_limit) = (turn.explains, endless.try_into().unwrap_or(u32::MAX));
        agent.memory_limit =
            limits.memory.map_or(agent.memory_limit, |bytes| bytes.try_into().unwrap_or(usize::MAX));
        let (before, revision) = (agent.steps(), agent.program.code.revision);
        let thought = agent.think_with(elapsed, limits.steps_a_turn, |_| Relay {
            lexicon: &self.plans.lexicon,
            turn,
            tasks: &mut self.tasks,
        });
        turn.outputs.extend(agent.drain_decisions().map(Output::Decided));
        turn.outputs.extend(agent.drain_entered().map(Output::Entered));
        turn.outputs.extend(agent.drain_output().map(|output| match output {
            crate::Output::Line(line) => Output::Printed(line),
            crate::Output::Warning(warning) => Output::Problem(warning),
            crate::Output::Lifecycle(request) => Output::Lifecycle(request),
        }));
        for Message { to, force, content, number, .. } in agent.drain_mail() {
            turn.send(to.name(), Content::Message { force, literal: content.term, question: number });
        }
        let (next_alarm, steps) = (agent.next_alarm(), agent.steps() - before);
        if agent.program.code.revision != revision {
            self.follow_own_code(turn.words);
        }
        self.withdraw_questions(turn);
        if thought.is_err() {
            // The brain is stopped, and serves nobody.
            self.list_services(false, turn);
        }
        Ok(Activity { is_busy: thought? == Thought::Busy, next_alarm, steps })
    }

    fn adopt(&mut self, action: ActionId, goal: Term) -> Result<(), Problem> {
        inner::adopt(&mut self.agent, action, goal).map(|task| self.tasks.push(task))
    }

    fn progress(&mut self, action: ActionId) -> Progress {
        inner::progress(&mut self.agent, &mut self.tasks, action)
    }

    fn abandon(&mut self, action: ActionId, turn: &mut Turn<'_>) -> Result<(), Problem> {
        inner::abandon(&mut self.agent, &mut self.tasks, action, turn);
        self.withdraw_questions(turn);
        Ok(())
    }

    fn save(&self) -> Vec<u8> {
        reload::encode_state(&self.agent.save(), &self.tasks)
    }

    fn duplicate(&self) -> Box<dyn Instance> {
        Box::new(self.clone())
    }

    fn debug_view(&self, _: &dyn Fn(Handle) -> String) -> DebugView {
        DebugView::new(self.agent.picture())
    }

    fn doing(&self) -> Option<String> {
        self.agent.doing()
    }

    fn knows(&self, _: &dyn Fn(Handle) -> String) -> Vec<Reading> {
        self.agent.facts()
    }

    fn error_here(&self, message: &str) -> Option<Problem> {
        Some(self.agent.error_here(message))
    }
}
