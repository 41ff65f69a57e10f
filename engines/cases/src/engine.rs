//! Cases behind the interface that every engine has. An agent keeps to a case until it is told a reward.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use cunning_core::{
    BrainElement, BrainElementKind, Decision, ElementIds, HostDeclaration, Problem, Problems, Role, Scale,
    Source,
};
use cunning_engine::{
    Activity, Compiled, Console, DebugView, Engine, Identity, Input, Instance, Output, ReloadReport,
    Strictness, TestFile, Turn, WordId, Words, decode, encode,
};
use cunning_expr::{Handle, Text, Type, Typed, Value};
use serde::{Deserialize, Serialize};

use crate::csv::row_starts;
use crate::{Case, CaseBase, Feature, History, Learning, Recall, Schema};

/// Runs sheets of cases.
pub const ENGINE: Engine = Engine {
    name: "cases",
    holds: "cases",
    extension: "csv",
    own_ending: "cases.csv",
    recognises,
    joins_files: false,
    uses: |_| Vec::new(),
    compile,
    remap_handles: |saved, _| Ok(saved.to_vec()),
    console: Console { usage: "`choose NAME FEATURE=NUMBER...`, `reward NUMBER`", ..Console::PLAIN },
};

const WINDOW: &str = "window";
const MOST_LEARNT: &str = "mostLearnt";
const MARKERS: &str = "markers";

struct CompiledCases {
    /// The file's name, up to its first dot.
    choice: String,
    sheet: CaseBase<String>,
    /// The host's fact for each feature.
    facts: Vec<Option<WordId>>,
    /// For each case of the sheet.
    elements: Vec<BrainElement>,
}

/// One agent's cases and what it has learnt of them, as the runtime holds them.
#[derive(Clone)]
pub struct CasesInstance {
    compiled: Arc<CompiledCases>,
    state: State,
    history: History,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    base: CaseBase<String>,
    /// With the situation that it was recalled in.
    in_use: Option<(Recall, Vec<f32>)>,
    /// The sum of the rewards that it has been told, and has yet to learn from.
    reward: Option<f64>,
}

/// Whether some cell is the heading `solution`, whatever separates the cells.
fn recognises(source: &Source) -> bool {
    let mut cells = source.text().split([',', ';', '\t', '|', '\r', '\n']);
    cells.any(|cell| cell.trim().trim_matches('"').trim().eq_ignore_ascii_case("solution"))
}

fn compile(sources: &[Source], words: &Arc<Words>) -> Result<Arc<dyn Compiled>, Problems> {
    let (source, mut problems) = (&sources[0], Vec::new());
    let (mut sheet, starts) = (CaseBase::<String>::import_csv(source)?, row_starts(source)?);
    let is_checked = words.strictness != Strictness::Lenient;
    let numbers = words
        .with_role(Role::Fact)
        .filter(|it| matches!(words.gives(it.0), Some(Type::Number | Type::Boolean)));
    let fact_of =
        |feature: &Feature| numbers.clone().find(|fact| fact.1.name.eq_ignore_ascii_case(&feature.name));
    for Feature { name, .. } in
        sheet.schema().features().iter().filter(|it| is_checked && fact_of(it).is_none())
    {
        let heading = &source.text()[..starts.first().map_or(source.text().len(), |&start| start)];
        let at = heading.rfind(name).unwrap_or(0);
        let problem =
            source.error(at..at + name.len(), format!("the host has no fact `{name}` that is a number"));
        problems.push(problem.suggesting(name, numbers.clone().map(|fact| &fact.1.name)));
    }
    let file = Path::new(source.name()).file_name().unwrap_or_default().to_string_lossy();
    let choice = file.split('.').next().unwrap_or_default().to_owned();
    let declared = words.find(Role::Choice, &choice).into_iter().flat_map(|word| &words.get(word).parameters);
    let known: Vec<&String> = declared.flat_map(|option| &option.choices).collect();
    let unknown =
        sheet.cases().iter().zip(&starts).find(|row| !known.is_empty() && !known.contains(&&row.0.solution));
    if let Some((Case { solution, .. }, &start)) = unknown {
        let at = start + source.text()[start..].find(solution).unwrap_or(0);
        let problem = source
            .error(at..at + solution.len(), format!("`{choice}` has no option `{solution}` in this game"));
        problems.push(problem.suggesting(solution, known));
    }
    if !problems.is_empty() {
        return Err(Problems(problems));
    }
    let facts: Vec<_> = sheet.schema().features().iter().map(fact_of).collect();
    let scaled = |(feature, fact): (&Feature, &Option<(WordId, &HostDeclaration)>)| match fact
        .and_then(|it| it.1.scale)
    {
        Some(Scale { least, most, weight }) => Feature::new(&feature.name, least..=most, weight),
        None => feature.clone(),
    };
    sheet.retune(Schema::new(sheet.schema().features().iter().zip(&facts).map(scaled))?, sheet.learning())?;
    // A row's number changes when another is put above it, so its id comes from what it says.
    let mut ids = ElementIds::default();
    let elements = sheet.cases().iter().zip(starts).map(|(case, start)| {
        BrainElement::new(
            BrainElementKind::Case,
            format!("{} {}", case.id, case.solution),
            source.place(start),
        )
        .with_id(ids.make(&case.solution, &format!("{:?}", case.situation)))
    });
    let (elements, facts) = (elements.collect(), facts.into_iter().map(|fact| Some(fact?.0)).collect());
    Ok(Arc::new(CompiledCases { choice, sheet, facts, elements }))
}

impl CompiledCases {
    fn learning(&self, identity: &Identity) -> Result<Learning, Problem> {
        let count = |name| match identity.parameter(name) {
            Some(Value::Number(number)) if number < 0.0 || number.fract() != 0.0 => Err(Problem::new(
                format!("the parameter `{name}` must be a whole number from 0, not {number}"),
            )),
            given => Ok(given.map(usize::from_value)),
        };
        let usual = self.sheet.learning();
        let rule = identity.parameter(MARKERS).map(|name| name.to_string().parse()).transpose()?;
        Ok(Learning {
            rule: rule.unwrap_or(usual.rule),
            window: count(WINDOW)?.map_or(usual.window, |window| (window > 0).then_some(window)),
            most_learnt: count(MOST_LEARNT)?.unwrap_or(usual.most_learnt),
            seed: identity.seed,
        })
    }

    /// The decision, with each case that came from the sheet as the element that it is there.
    fn explain(&self, base: &CaseBase<String>, situation: &[f32], recall: Recall) -> Decision {
        let key = |case: &Case<String>| {
            (case.solution.clone(), case.situation.iter().map(|it| it.to_bits()).collect())
        };
        let rows: BTreeMap<(String, Vec<u32>), _> =
            self.sheet.cases().iter().map(key).zip(&self.elements).rev().collect();
        let written = base.cases().iter().filter(|case| !case.learnt);
        let elements: BTreeMap<_, _> =
            written.filter_map(|it| Some((it.id.to_string(), *rows.get(&key(it))?))).collect();
        let mut decision = base.explain(situation, recall, |solution| (solution.clone(), None));
        for option in &mut decision.options {
            if let Some(element) = elements.get(&option.id) {
                (option.id, option.source) = (element.id.clone(), Some(element.source.clone()));
            }
        }
        decision
    }

    fn situation(&self, given: &[(Text, Value)], turn: &Turn<'_>) -> Result<Vec<f32>, Problem> {
        let features = self.sheet.schema().features();
        let is_called = |feature: &Feature, name: Text| feature.name.eq_ignore_ascii_case(name.as_str());
        if let Some((name, _)) = given.iter().find(|fact| !features.iter().any(|it| is_called(it, fact.0))) {
            let problem = Problem::new(format!("there is no feature `{name}`"));
            return Err(problem.suggesting(name.as_str(), features.iter().map(|feature| &feature.name)));
        }
        let read = |(feature, fact): (&Feature, &Option<WordId>)| {
            let given = given.iter().rfind(|fact| is_called(feature, fact.0)).map(|fact| fact.1);
            match given.or_else(|| fact.map(|word| turn.environment.read(word, &[]))) {
                Some(Value::Number(number)) => Ok(number as f32),
                Some(Value::Boolean(truth)) => Ok(truth.into()),
                _ => Err(Problem::new(format!("the feature `{}` needs a number", feature.name))),
            }
        };
        features.iter().zip(&self.facts).map(read).collect()
    }
}

impl Compiled for CompiledCases {
    fn elements(&self) -> Vec<BrainElement> {
        self.elements.clone()
    }

    fn warnings(&self) -> &[Problem] {
        &[]
    }

    fn parameters(&self) -> Vec<(String, Option<Type>)> {
        let all = [(WINDOW, Type::Number), (MOST_LEARNT, Type::Number), (MARKERS, Type::Text)];
        all.map(|(name, kind)| (name.to_owned(), Some(kind))).into()
    }

    fn choices(&self) -> Vec<String> {
        vec![self.choice.clone()]
    }

    fn takes(&self, input: &Input) -> bool {
        match input {
            Input::Choose { choice, tickets: None, .. } => *choice == self.choice,
            _ => matches!(input, Input::Reward(_)),
        }
    }

    fn start(self: Arc<Self>, turn: &mut Turn<'_>) -> Result<Box<dyn Instance>, Problem> {
        let mut base = self.sheet.clone();
        base.retune(self.sheet.schema().clone(), self.learning(turn.identity)?)?;
        let state = State { base, in_use: None, reward: None };
        Ok(Box::new(CasesInstance { compiled: self, state, history: History::default() }))
    }

    fn restore(
        self: Arc<Self>,
        saved: &[u8],
        report: &mut ReloadReport,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        let (mut state, was): (State, CaseBase<String>) = decode(saved)?;
        let edits = state.base.follow_edit(&was, &self.sheet)?;
        state.base.retune(self.sheet.schema().clone(), self.learning(turn.identity)?)?;
        let label = |case: &Case<String>| format!("{} {}", case.id, case.solution);
        edits.dropped.iter().for_each(|case| report.drop("case", label(case)));
        for case in state.base.cases() {
            match edits.restarted.binary_search(&case.id).is_ok() {
                true => report.restart("case", label(case)),
                false => report.keep("case", label(case)),
            }
        }
        let names = |base: &CaseBase<String>| {
            base.schema().features().iter().map(|it| it.name.clone()).collect::<Vec<_>>()
        };
        let is_alike = names(&was) == names(&self.sheet);
        state.in_use.take_if(|(recall, situation)| {
            !is_alike || situation.len() != self.facts.len() || state.base.reuse(*recall).is_none()
        });
        Ok(Box::new(CasesInstance { compiled: self, state, history: History::default() }))
    }

    fn run_test(
        self: Arc<Self>,
        test: &mut dyn TestFile,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        let features = self.sheet.schema().features().iter().zip(&self.facts);
        let situation =
            features.map(|(feature, fact)| match fact.map(|word| turn.environment.read(word, &[])) {
                Some(Value::Boolean(truth)) => Ok(truth.into()),
                _ => Ok(test.number(&feature.name)? as f32),
            });
        let situation = situation.collect::<Result<Vec<f32>, Problem>>()?;
        let decision =
            self.sheet.retrieve(&situation).map(|recall| self.explain(&self.sheet, &situation, recall));
        turn.outputs.extend(decision.map(Output::Decided));
        self.start(turn)
    }
}

impl CasesInstance {
    /// Its cases, with all that it has learnt.
    pub fn base(&self) -> &CaseBase<String> {
        &self.state.base
    }

    fn learn(&mut self, turn: &Turn<'_>) {
        let State { base, in_use, reward } = &mut self.state;
        if let Some((reward, (recall, situation))) =
            reward.take().and_then(|reward| Some((reward, in_use.take()?)))
        {
            base.revise(recall, &situation, reward);
            if turn.explains {
                self.history.record(base);
            }
        }
    }

    fn choose(&mut self, given: &[(Text, Value)], turn: &mut Turn<'_>) -> Result<(), Problem> {
        self.learn(turn);
        let (State { base, in_use, .. }, compiled) = (&mut self.state, &self.compiled);
        let is_new = in_use.is_none();
        if is_new {
            let situation = compiled.situation(given, turn)?;
            *in_use = base.retrieve(&situation).map(|recall| (recall, situation));
            let explained = in_use.iter().filter(|_| turn.explains);
            turn.outputs
                .extend(explained.map(|(recall, it)| Output::Decided(compiled.explain(base, it, *recall))));
        }
        let option = in_use.as_ref().and_then(|(recall, _)| base.reuse(*recall)).cloned();
        turn.outputs.push(Output::Chose { choice: compiled.choice.clone(), option, is_new });
        Ok(())
    }
}

impl Instance for CasesInstance {
    fn input(&mut self, input: Input, turn: &mut Turn<'_>) -> Result<(), Problem> {
        match input {
            Input::Choose { facts, .. } => {
                self.choose(&facts, turn).unwrap_or_else(|problem| turn.refuse(problem))
            }
            Input::Reward(reward) if reward.is_finite() => *self.state.reward.get_or_insert(0.0) += reward,
            Input::Reward(reward) => turn.refuse(Problem::new(format!("a reward cannot be {reward}"))),
            _ => {}
        }
        Ok(())
    }

    fn step(&mut self, _: Duration, turn: &mut Turn<'_>) -> Result<Activity, Problem> {
        self.learn(turn);
        Ok(Activity::default())
    }

    fn save(&self) -> Vec<u8> {
        encode(&(&self.state, &self.compiled.sheet))
    }

    fn duplicate(&self) -> Box<dyn Instance> {
        Box::new(self.clone())
    }

    fn debug_view(&self, _: &dyn Fn(Handle) -> String) -> DebugView {
        let in_use = self.state.in_use.as_ref().map(|(recall, situation)| (*recall, situation.as_slice()));
        DebugView::new(self.state.base.picture(in_use, &self.history, String::clone))
    }

    fn doing(&self) -> Option<String> {
        let (recall, _) = self.state.in_use.as_ref()?;
        Some(format!("{} {}", recall.id, self.state.base.reuse(*recall)?))
    }
}
