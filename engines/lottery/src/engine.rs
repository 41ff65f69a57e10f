//! Lotteries behind the interface that every engine has.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use cunning_core::{BrainElement, Problem, Problems, Reading, ReadingKind, Role, Severity, Source};
use cunning_engine::{
    Activity, Compiled, Console, DebugView, Engine, Input, Instance, Output, Overridden, ReloadReport,
    Sensing, Strictness, TestFile, Turn, UnknownName, Words, decode, encode, reading,
};
use cunning_expr::{Handle, Text, Type, Typed, Value};
use toml::de::{DeTable, DeValue};

use crate::load::{SHARED_TABLES, is_lottery_key};
use crate::{Chooser, Draw, Ticket, Weights};

/// Runs weights files.
pub const ENGINE: Engine = Engine {
    name: "lottery",
    holds: "weights",
    extension: "toml",
    own_ending: "weights.toml",
    recognises,
    joins_files: false,
    uses: |_| Vec::new(),
    compile,
    remap_handles: |saved, _| Ok(saved.to_vec()),
    console: Console { usage: "`choose LOTTERY`, `event NAME`", ..Console::PLAIN },
};

const LEVEL: &str = "level";

struct CompiledWeights {
    weights: Weights<Sensing>,
    warnings: Vec<Problem>,
}

/// One agent's lotteries, as the runtime holds them.
#[derive(Clone)]
pub struct ChooserInstance {
    compiled: Arc<CompiledWeights>,
    chooser: Chooser,
    /// The file's option behind each commitment, by lottery.
    options: BTreeMap<String, String>,
    /// The last explained draw of each lottery, newest first.
    draws: Vec<Draw>,
    last_winner: Option<String>,
    curves: PresentInputs,
}

/// The inputs of a watched agent's curves, which the panel follows between draws.
#[derive(Clone, Default)]
struct PresentInputs {
    by_lottery: BTreeMap<String, Vec<Option<f64>>>,
    /// The lotteries that are asked with facts or tickets, whose inputs the world alone does not give.
    unreadable: BTreeSet<String>,
    /// A recording may lack what a curve reads, and would then doubt a decision of the same turn that read the like.
    has_just_decided: bool,
}

/// Weights are mostly tables of tables. A file that does not parse may be anything, and its error is the same.
fn recognises(source: &Source) -> bool {
    let Some(root) = source.toml_text().ok().and_then(|text| DeTable::parse(text).ok()) else { return true };
    let mut options_over_others = 0;
    for (name, value) in root.get_ref() {
        match value.get_ref() {
            DeValue::Table(_) if SHARED_TABLES.contains(&&**name.get_ref()) => return true,
            DeValue::Table(entries) => {
                let entries = entries.iter().filter(|(key, it)| !is_lottery_key(key.get_ref(), it.get_ref()));
                options_over_others +=
                    entries.map(|(_, it)| if it.get_ref().is_table() { 1 } else { -1 }).sum::<i32>();
            }
            _ => return false,
        }
    }
    options_over_others > 0
}

fn compile(sources: &[Source], words: &Arc<Words>) -> Result<Arc<dyn Compiled>, Problems> {
    let weights = Weights::compile(&sources[0], &words.sensing())?;
    let mut problems = check_choices(&weights, words);
    if problems.iter().any(|problem| problem.severity == Severity::Error) {
        problems.retain(|problem| problem.severity == Severity::Error);
        return Err(Problems(problems));
    }
    problems.extend_from_slice(weights.warnings());
    Ok(Arc::new(CompiledWeights { weights, warnings: problems }))
}

/// Finds the lotteries that the host never asks for, and the options that it would not know what to do with.
fn check_choices(weights: &Weights<Sensing>, words: &Words) -> Vec<Problem> {
    let declared = words.with_role(Role::Choice).map(|word| word.1);
    if declared.clone().next().is_none() || words.strictness == Strictness::Lenient {
        return Vec::new();
    }
    let check = |lottery: crate::Lottery<'_, Sensing>| {
        let terms = lottery.terms;
        let Some(choice) = declared.clone().find(|choice| choice.name == terms.name) else {
            let problem =
                weights.source.error(terms.span.clone(), format!("the host never asks for `{}`", terms.name));
            return Some(words.undeclared(problem, &terms.name, declared.clone().map(|it| it.name.as_str())));
        };
        let options: Vec<&str> =
            choice.parameters.iter().flat_map(|it| &it.choices).map(String::as_str).collect();
        let scenarios: Vec<&str> = lottery.scenarios().collect();
        lottery.restrict(&options, &scenarios).err().filter(|_| !options.is_empty())
    };
    weights.lotteries().filter_map(check).collect()
}

impl CompiledWeights {
    fn instance(self: Arc<Self>, chooser: Chooser, options: BTreeMap<String, String>) -> ChooserInstance {
        ChooserInstance {
            compiled: self,
            chooser,
            options,
            draws: Vec::new(),
            last_winner: None,
            curves: PresentInputs::default(),
        }
    }

    /// Drops the current choices and the cooldowns that the file no longer has.
    fn fit_histories(&self, chooser: &mut Chooser, report: &mut ReloadReport) {
        let mut note = |stays: bool, kind, name: &str| {
            if stays {
                report.keep(kind, name)
            } else {
                report.drop(kind, name)
            }
            stays
        };
        chooser.histories.retain(|name, history| {
            let terms =
                self.weights.lottery(name).ok().map(|it| it.terms).filter(|terms| terms.has_history());
            let find = |option: &str| terms.and_then(|terms| terms.option(option));
            history.current.take_if(|current| !note(find(&current.option).is_some(), "current choice", name));
            history.cooldowns.retain(|option, _| {
                note(
                    find(option).is_some_and(|it| it.cooldown.is_some()),
                    "cooldown",
                    &format!("{name}.{option}"),
                )
            });
            !history.is_empty()
        });
    }
}

impl Compiled for CompiledWeights {
    fn elements(&self) -> Vec<BrainElement> {
        self.weights.parts()
    }

    fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    fn parameters(&self) -> Vec<(String, Option<Type>)> {
        vec![(LEVEL.to_owned(), Some(Type::Number))]
    }

    fn choices(&self) -> Vec<String> {
        self.weights.model.lotteries.iter().map(|terms| terms.name.clone()).collect()
    }

    fn options(&self, choice: &str) -> Vec<String> {
        let options = self.weights.lottery(choice).into_iter().flat_map(|lottery| &lottery.terms.options);
        options.map(|option| option.name.clone()).collect()
    }

    fn takes(&self, input: &Input) -> bool {
        match input {
            Input::Choose { choice, .. } => {
                self.weights.model.lotteries.iter().any(|terms| terms.name == *choice)
            }
            _ => matches!(input, Input::Event(_)),
        }
    }

    fn start(self: Arc<Self>, turn: &mut Turn<'_>) -> Result<Box<dyn Instance>, Problem> {
        let level = turn.identity.parameter(LEVEL).map_or(0.0, f64::from_value);
        Ok(Box::new(self.instance(Chooser::new(turn.identity.seed, level), BTreeMap::new())))
    }

    fn restore(
        self: Arc<Self>,
        saved: &[u8],
        report: &mut ReloadReport,
        _: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        let (mut chooser, options, last_winner): (Chooser, BTreeMap<String, String>, _) = decode(saved)?;
        chooser.commitments.retain(|name, _| {
            let terms =
                self.weights.lottery(name).ok().map(|it| it.terms).filter(|terms| !terms.until.is_empty());
            let stays =
                terms.is_some_and(|terms| terms.options.iter().any(|it| Some(&it.name) == options.get(name)));
            if stays {
                report.keep("commitment", name)
            } else {
                report.drop("commitment", name)
            }
            stays
        });
        self.fit_histories(&mut chooser, report);
        Ok(Box::new(ChooserInstance { last_winner, ..self.instance(chooser, options) }))
    }

    /// A test must not hang on a draw, so the likeliest option of each lottery counts as chosen.
    fn run_test(
        self: Arc<Self>,
        test: &mut dyn TestFile,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        let mut chooser = Chooser::new(turn.identity.seed, test.number(LEVEL)?);
        chooser.explains = true;
        let facts = Overridden {
            environment: turn.environment,
            facts: Vec::new(),
            name: &|it| Value::from(it).to_string(),
        };
        self.weights.lotteries().for_each(|lottery| _ = lottery.choose(&mut chooser, &facts));
        for mut draw in chooser.drain_draws() {
            let open = draw.tickets.iter().enumerate().rev().filter(|ticket| ticket.1.blocked.is_none());
            draw.winner = open.max_by(|a, b| a.1.chance.total_cmp(&b.1.chance)).map(|ticket| ticket.0);
            turn.outputs.push(Output::Decided(draw.decision()));
        }
        self.start(turn)
    }

    fn unknown_names(&self, input: &Input, words: &Words) -> Vec<UnknownName> {
        let Input::Event(event) = input else { return Vec::new() };
        let awaited = self.weights.model.lotteries.iter().flat_map(|terms| &terms.until);
        Vec::from_iter(UnknownName::of_event(event.name.as_str(), awaited.map(String::as_str), words))
    }
}

impl ChooserInstance {
    /// Its level, what it is committed to, and its current choices.
    pub fn chooser(&self) -> &Chooser {
        &self.chooser
    }

    /// The winner's option and name.
    fn draw(
        &mut self,
        choice: &str,
        facts: &[(Text, Value)],
        tickets: Option<&[cunning_engine::Ticket]>,
        turn: &Turn<'_>,
    ) -> Result<Option<(String, String)>, Problem> {
        let (lottery, name) = (self.compiled.weights.lottery(choice)?, |handle| turn.name(handle));
        let context = |own: &[(Text, Value)]| -> Result<_, Problem> {
            let facts = turn.words.resolve_facts(&[facts, own].concat())?;
            Ok(Overridden { environment: turn.environment, facts, name: &name })
        };
        self.chooser.explains = turn.explains;
        if turn.explains && (tickets.is_some() || !facts.is_empty()) {
            self.curves.unreadable.insert(choice.to_owned());
        }
        let Some(tickets) = tickets else {
            return Ok(lottery
                .choose(&mut self.chooser, &context(&[])?)
                .map(|it| (it.to_owned(), it.to_owned())));
        };
        let entered =
            tickets.iter().map(|it| Ok(Ticket::new(&it.option, context(&it.facts)?).named(&it.name)));
        let winner = lottery.draw(&mut self.chooser, &entered.collect::<Result<Vec<_>, Problem>>()?);
        Ok(winner.map(|index| (tickets[index].option.clone(), tickets[index].name.clone())))
    }

    fn read_curves(&mut self, turn: &Turn<'_>) {
        let PresentInputs { by_lottery, unreadable, has_just_decided } = &mut self.curves;
        if std::mem::take(has_just_decided) {
            return;
        }
        by_lottery.clear();
        if turn.explains {
            let facts =
                Overridden { environment: turn.environment, facts: Vec::new(), name: &|it| turn.name(it) };
            let readable =
                self.compiled.weights.lotteries().filter(|it| !unreadable.contains(&it.terms.name));
            by_lottery
                .extend(readable.map(|it| (it.terms.name.clone(), it.curve_inputs(&self.chooser, &facts))));
        }
    }

    fn answer(
        &mut self,
        choice: String,
        winner: Option<(String, String)>,
        is_new: bool,
        turn: &mut Turn<'_>,
    ) {
        for draw in self.chooser.drain_draws() {
            turn.outputs.push(Output::Decided(draw.decision()));
            self.draws.retain(|earlier| earlier.lottery != draw.lottery);
            self.curves.by_lottery.remove(&draw.lottery);
            self.curves.has_just_decided = true;
            self.draws.insert(0, draw);
        }
        let (option, name) = winner.unzip();
        self.options.extend(option.filter(|_| is_new).map(|option| (choice.clone(), option)));
        self.last_winner.clone_from(&name);
        turn.outputs.push(Output::Chose { choice, option: name, is_new });
    }
}

impl Instance for ChooserInstance {
    fn input(&mut self, input: Input, turn: &mut Turn<'_>) -> Result<(), Problem> {
        match input {
            Input::Event(event) => self.compiled.weights.tell(&mut self.chooser, event.name.as_str()),
            Input::Choose { choice, facts, tickets } => {
                let committed = self.chooser.commitment(&choice).map(str::to_owned);
                match self.draw(&choice, &facts, tickets.as_deref(), turn) {
                    Ok(winner) => {
                        let is_new =
                            committed.is_none_or(|name| winner.as_ref().is_none_or(|it| it.1 != name));
                        self.answer(choice, winner, is_new, turn);
                    }
                    Err(problem) => turn.refuse(problem),
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn step(&mut self, elapsed: Duration, turn: &mut Turn<'_>) -> Result<Activity, Problem> {
        self.chooser.advance(elapsed);
        self.read_curves(turn);
        Ok(Activity::default())
    }

    fn save(&self) -> Vec<u8> {
        encode(&(&self.chooser, &self.options, &self.last_winner))
    }

    fn duplicate(&self) -> Box<dyn Instance> {
        Box::new(self.clone())
    }

    fn debug_view(&self, _: &dyn Fn(Handle) -> String) -> DebugView {
        let inputs = |it: &crate::Lottery<'_, Sensing>| {
            self.curves.by_lottery.get(&it.terms.name).cloned().unwrap_or_default()
        };
        DebugView::new(crate::DebugView {
            draws: self.draws.clone(),
            ..self.compiled.weights.picture_with(&self.chooser, inputs)
        })
    }

    fn doing(&self) -> Option<String> {
        self.last_winner.clone()
    }

    fn knows(&self, name: &dyn Fn(Handle) -> String) -> Vec<Reading> {
        vec![reading(ReadingKind::Variable, LEVEL, self.chooser.level().into(), name)]
    }
}
