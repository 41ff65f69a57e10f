//! Checks and runs the brain files of a game that is not here, by its manifest's words.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use cunning_bdi::{Program, Term};
use cunning_cases::{CaseBase, Learning};
use cunning_core::games::{AgentId, Explanation};
use cunning_core::{BrainElement, Decision, HostDeclaration, Problem, Problems, Role, Seed, Source, Ticks};
use cunning_expr::{Handle, Type, Value, Vocabulary};
use cunning_lottery::{Chooser, Weights};
use cunning_statechart::{Chart, Detail, Event, Scratch};
use cunning_tuples::{Centres, Laws, Primitive, Request};

use crate::{BrainTest, Step};

const SEED: Seed = Seed(1);
const TIME_IN_STATE: &str = "timeInState";
const EVENT_DATA: &str = "_event.data.";
const LEVEL: &str = "level";
const THOUGHTS: u32 = 20;

fn extension(name: &str) -> String {
    name.rsplit('.').next().unwrap_or_default().to_lowercase()
}

/// The errors and warnings in a brain file, or `None` if no engine reads that kind.
pub fn inspect(source: &Source, host: &[HostDeclaration]) -> Option<Vec<Problem>> {
    let words = || Vocabulary::from_manifest(host, |_, kind| Ok(kind.unset()));
    let check = || -> Result<Option<Vec<Problem>>, Problems> {
        Ok(Some(match extension(source.name()).as_str() {
            "scxml" => Chart::compile(source, &words()?)?.warnings().to_vec(),
            "toml" => Weights::compile(source, &words()?)?.warnings().to_vec(),
            "asl" => plans(source, host, &[])?.warnings().to_vec(),
            "rsp" => Laws::compile(source)?.warnings().to_vec(),
            "csv" => CaseBase::<String>::from_csv(source, Learning::new(SEED)).map(|_| Vec::new())?,
            _ => return Ok(None),
        }))
    };
    check().unwrap_or_else(|problems| Some(problems.0))
}

fn plans(source: &Source, host: &[HostDeclaration], answers: &[Term]) -> Result<Program, Problems> {
    Program::compile(std::slice::from_ref(source), &cunning_bdi::Vocabulary::from_manifest(host, answers)?)
}

/// What a test's file gives to its brain. It notes the facts that are used, so that a misspelt one is an error.
struct Given<'a> {
    moment: &'a BrainTest,
    file: &'a Source,
    host: &'a [HostDeclaration],
    used: BTreeSet<String>,
}

type Weighed = (Vec<Decision>, Vec<BrainElement>, Vec<BrainElement>);

/// Puts a brain in a moment. Gives what it decides there, and its parts.
pub(crate) fn run_test(
    brain: &Source,
    host: &[HostDeclaration],
    moment: &BrainTest,
    file: &Source,
) -> Result<(Step, Vec<BrainElement>), Problems> {
    let mut given = Given { moment, file, host, used: BTreeSet::new() };
    let (decisions, entered, parts) = match extension(brain.name()).as_str() {
        "scxml" => given.chart(brain)?,
        "toml" => given.weights(brain)?,
        "asl" => given.plans(brain)?,
        "rsp" => given.laws(brain)?,
        "csv" => given.cases(brain)?,
        _ => {
            return Err(given.at("brain", "a brain's file ends in .scxml, .toml, .asl, .rsp or .csv").into());
        }
    };
    if let Some(name) = moment.facts.keys().find(|name| !given.used.contains(*name)) {
        let problem = given.at(&format!("facts.{name}"), format!("this brain has no fact `{name}`"));
        return Err(problem.suggesting(name, &given.used).into());
    }
    let explain =
        |decision| Arc::new(Explanation::new(AgentId(0), brain.name().to_owned(), Ticks::ZERO, decision));
    let entered = entered.into_iter().map(|part| (AgentId(0), part)).collect();
    Ok((
        Step { explanations: decisions.into_iter().map(explain).collect(), entered, ..Step::default() },
        parts,
    ))
}

impl Given<'_> {
    fn at(&self, key: &str, message: impl Into<String>) -> Problem {
        self.file.at_key(key, Problem::new(message))
    }

    fn fact(&mut self, name: &str, kind: Type) -> Result<Option<Value>, Problem> {
        self.used.insert(name.to_owned());
        let Some(given) = self.moment.facts.get(name) else { return Ok(None) };
        let number = |value: &toml::Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
        let value = match kind {
            Type::Boolean => given.as_bool().map(Value::from),
            Type::Text => given.as_str().map(Value::from),
            Type::Handle if given.as_str() == Some("null") => Some(Value::Handle(None)),
            Type::Handle => given.as_integer().map(|id| Handle(id as u64).into()),
            Type::Vector => given.as_array().and_then(|parts| {
                let parts: Option<Vec<f32>> = parts.iter().map(|part| Some(number(part)? as f32)).collect();
                Some(Value::Vector(parts?.try_into().ok()?))
            }),
            _ => number(given).map(Value::from),
        };
        value.map(Some).ok_or_else(|| self.at(&format!("facts.{name}"), format!("`{name}` must be a {kind}")))
    }

    fn number(&mut self, name: &str) -> Result<f64, Problem> {
        Ok(if let Some(Value::Number(number)) = self.fact(name, Type::Number)? { number } else { 0.0 })
    }

    fn words(&mut self) -> Result<Vocabulary<()>, Problem> {
        let unset = |kind: Type| if kind == Type::Number { 0.0.into() } else { kind.unset() };
        Vocabulary::from_manifest(self.host, |name, kind| Ok(self.fact(name, kind)?.unwrap_or(unset(kind))))
    }

    fn chart(&mut self, brain: &Source) -> Result<Weighed, Problems> {
        let words = self.words()?;
        let (chart, mut scratch, moment) = (Chart::compile(brain, &words)?, Scratch::new(), self.moment);
        let time = Duration::try_from_secs_f64(self.number(TIME_IN_STATE)?);
        let time =
            time.map_err(|_| self.at(&format!("facts.{TIME_IN_STATE}"), "this must be 0 seconds or more"))?;
        let states: Vec<&str> = moment.states.iter().map(String::as_str).collect();
        // With no states given, starting is part of the moment.
        scratch.detail = Detail::Decisions;
        let started = chart.start_in(&states, time, SEED, &mut (), &mut scratch);
        let mut agent = started.map_err(|problem| {
            if problem.file.is_some() { problem } else { self.file.at_key("in", problem) }
        })?;
        for (name, kind) in moment
            .facts
            .keys()
            .filter_map(|name| Some((name, chart.variable(&agent, name)?.kind())))
            .collect::<Vec<_>>()
        {
            self.fact(name, kind)?
                .into_iter()
                .try_for_each(|value| chart.set_variable(&mut agent, name, value))?;
        }
        match &moment.event {
            None => chart.advance(&mut agent, Duration::ZERO, &mut (), &mut scratch)?,
            Some(name) => {
                let is_heard = |part: &BrainElement| {
                    part.when
                        .split(['`', ' '])
                        .any(|word| word.split('.').next() == name.split('.').next() || word == "*")
                };
                let declared = words.words().find(|word| word.name == *name);
                if declared.is_none() && !chart.parts().iter().any(is_heard) {
                    let known =
                        self.host.iter().filter(|offer| offer.role == Role::Event).map(|offer| &offer.name);
                    return Err(self
                        .at("event", format!("there is no event `{name}`"))
                        .suggesting(name, known)
                        .into());
                }
                let mut event = Event::new(name);
                for (field, kind) in
                    declared.into_iter().flat_map(|word| &word.parameters).take(Event::MOST_DATA)
                {
                    event = self
                        .fact(&format!("{EVENT_DATA}{field}"), *kind)?
                        .map_or(event, |value| event.with(field, value));
                }
                chart.send(&mut agent, &event, &mut (), &mut scratch)?;
            }
        }
        Ok((scratch.drain_decisions().collect(), scratch.drain_entered().collect(), chart.parts()))
    }

    /// A test must not hang on a draw, so the likeliest option of each lottery counts as chosen.
    fn weights(&mut self, brain: &Source) -> Result<Weighed, Problems> {
        let weights = Weights::compile(brain, &self.words()?)?;
        let mut chooser = Chooser::new(SEED, self.number(LEVEL)?);
        chooser.explains = true;
        weights.lotteries().for_each(|lottery| _ = lottery.choose(&mut chooser, &()));
        let likeliest = |mut draw: cunning_lottery::Draw| {
            let open = draw.tickets.iter().enumerate().rev().filter(|ticket| ticket.1.blocked.is_none());
            draw.winner = open.max_by(|a, b| a.1.chance.total_cmp(&b.1.chance)).map(|ticket| ticket.0);
            draw.decision()
        };
        Ok((chooser.drain_draws().map(likeliest).collect(), Vec::new(), weights.parts()))
    }

    fn plans(&mut self, brain: &Source) -> Result<Weighed, Problems> {
        let read = |key: String, text: &str| {
            text.parse::<Term>().map_err(|_| self.at(&key, format!("`{text}` is not an AgentSpeak literal")))
        };
        let beliefs = self
            .moment
            .beliefs
            .iter()
            .enumerate()
            .map(|(index, text)| read(format!("beliefs.{index}"), text));
        let (answers, percepts): (Vec<Term>, Vec<Term>) =
            (beliefs.collect::<Result<Vec<_>, _>>()?.into_iter())
                .partition(|belief| belief.name().is_some_and(|name| name.name().contains('.')));
        let program = plans(brain, self.host, &answers)?;
        let mut agent = program.start("me", SEED);
        (agent.explains, agent.step_limit) = (true, 100_000);
        agent.perceive(percepts).map_err(|problem| self.file.at_key("beliefs", problem))?;
        if let Some(event) = &self.moment.event {
            let goal = event.trim().trim_start_matches('+').strip_prefix('!');
            let goal = goal.ok_or_else(|| {
                self.at("event", "for plans, the event is a goal such as `!patrol`; beliefs raise their own")
            })?;
            agent
                .adopt(read("event".to_owned(), goal)?)
                .map_err(|problem| self.file.at_key("event", problem))?;
        }
        let (mut decisions, mut entered) = (Vec::new(), Vec::new());
        for _ in 0..THOUGHTS {
            agent.think(Duration::ZERO, 500, &mut ())?;
            decisions.extend(agent.drain_decisions());
            entered.extend(agent.drain_entered());
        }
        Ok((decisions, entered, program.parts()))
    }

    fn laws(&mut self, brain: &Source) -> Result<Weighed, Problems> {
        let (laws, mut centres) = (Laws::compile(brain)?, Centres::new(SEED));
        let (centre, me) = (centres.install("centre", &Laws::default()), cunning_tuples::atom("me"));
        let unplaced = |key: &str, problem: Problem| self.file.at_key(key, problem);
        for (index, text) in self.moment.tuples.iter().enumerate() {
            let tuple = cunning_tuples::parse(text)
                .map_err(|problem| unplaced(&format!("tuples.{index}"), problem))?;
            centres.request(me, centre, Request::new(Primitive::Out, tuple))?;
        }
        centres.explains = true;
        centres.install("centre", &laws);
        centres.advance(Duration::ZERO);
        if let Some(event) = &self.moment.event {
            centres.request(me, centre, event.parse().map_err(|problem| unplaced("event", problem))?)?;
        }
        if let Some(problem) =
            centres.drain_problems().find(|problem| problem.severity == cunning_core::Severity::Error)
        {
            return Err(problem.into());
        }
        Ok((centres.drain_decisions().map(|entry| entry.1).collect(), Vec::new(), laws.parts()))
    }

    fn cases(&mut self, brain: &Source) -> Result<Weighed, Problems> {
        let base = CaseBase::<String>::from_csv(brain, Learning::new(SEED))?;
        let situation = base.schema().features().iter().map(|feature| Ok(self.number(&feature.name)? as f32));
        let situation = situation.collect::<Result<Vec<f32>, Problem>>()?;
        let explain = |recall| base.explain(&situation, recall, |solution| (solution.clone(), None));
        Ok((base.retrieve(&situation).map(explain).into_iter().collect(), Vec::new(), Vec::new()))
    }
}
