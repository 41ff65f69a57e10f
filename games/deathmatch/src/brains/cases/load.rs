//! Reads `behaviours.toml`, with a place for every mistake.

use std::collections::BTreeMap;

use cunning_cases::{Feature, Schema};
use cunning_core::{Problem, Source};
use cunning_expr::{Call, Compiler, Expr, Host, Local, Mistake, Scope, Type, Vocabulary};
use serde::Deserialize;
use toml::Spanned;

use super::repertoire::{Habit, Measure, Next, Repertoire, Style, Test, Trait};
use crate::brains::words::WORDS;

const MOST_ENTRIES: usize = 512;

type Text = Spanned<String>;
type Named<T> = BTreeMap<Text, T>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    seconds: Spanned<f32>,
    root: Text,
    features: Named<FeatureEntry>,
    metrics: BTreeMap<String, Vec<Text>>,
    rewards: Named<Named<Text>>,
    traits: Named<Named<StyleEntry>>,
    #[serde(default)]
    extras: Named<Named<StyleEntry>>,
    #[serde(default)]
    dials: BTreeMap<String, f64>,
    tests: Named<TestEntry>,
    actions: Named<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FeatureEntry {
    value: Text,
    range: [f32; 2],
    weight: f32,
    #[serde(default)]
    extra: bool,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct StyleEntry {
    branches: BTreeMap<String, Text>,
    dials: Named<f64>,
    habits: Vec<HabitEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HabitEntry {
    when: Option<Text>,
    r#do: Text,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TestEntry {
    r#if: Text,
    then: Text,
    r#else: Text,
}

/// Numbers that are read by name.
struct Numbers<'a>(&'a [&'a str]);

impl Scope for Numbers<'_> {
    fn name(&mut self, name: &str) -> Option<(Local, Type)> {
        self.0.iter().position(|known| *known == name).map(|at| (Local(at as u32), Type::Number))
    }

    fn names(&self) -> Vec<String> {
        self.0.iter().map(|&name| name.to_owned()).collect()
    }
}

/// In the order of the file.
fn in_order<T>(table: &Named<T>) -> Vec<(&Text, &T)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|entry| entry.0.span().start);
    entries
}

fn names<T>(table: &Named<T>) -> impl Iterator<Item = &str> {
    table.keys().map(|name| name.get_ref().as_str())
}

pub fn load(source: &Source) -> Result<Repertoire, Problem> {
    let file: File = source.toml()?;
    let styles = || file.traits.values().chain(file.extras.values()).flat_map(BTreeMap::values);
    let entries = [
        file.tests.len(),
        file.actions.len(),
        file.dials.len(),
        styles().map(|style| 1 + style.branches.len()).sum(),
    ];
    if entries.iter().any(|&count| count > MOST_ENTRIES) {
        return Err(source.error(
            0..0,
            format!("the file is past the limit of {MOST_ENTRIES} tests, actions, dials or options"),
        ));
    }
    if !(0.25..=600.0).contains(file.seconds.get_ref()) {
        return Err(source.error(file.seconds.span(), "`seconds` is from 0.25 to 600"));
    }
    let mut branches: Vec<&str> =
        styles().flat_map(|style| style.branches.keys()).map(String::as_str).collect();
    branches.sort_unstable();
    branches.dedup();
    let locals: Vec<&str> = file.dials.keys().map(String::as_str).chain(["luck"]).collect();
    let loader = Loader { source, file: &file, branches, locals };

    let test = |(name, entry): (&Text, &TestEntry)| {
        let next = [loader.next(&entry.r#else)?, loader.next(&entry.then)?];
        Ok(Test { span: name.span(), condition: loader.condition(&entry.r#if)?, next })
    };
    let action = |(name, calls): (&Text, &Text)| Ok((name.get_ref().clone(), loader.calls(calls)?));
    let repertoire = Repertoire {
        source: source.clone(),
        seconds: *file.seconds.get_ref(),
        root: loader.next(&file.root)?,
        features: loader.features()?,
        rewards: loader.rewards()?,
        traits: loader.traits()?,
        dials: file.dials.values().copied().collect(),
        tests: file.tests.iter().map(test).collect::<Result<_, Problem>>()?,
        actions: file.actions.iter().map(action).collect::<Result<_, Problem>>()?,
    };
    repertoire.refuse_loops()?;
    Ok(repertoire)
}

struct Loader<'a> {
    source: &'a Source,
    file: &'a File,
    branches: Vec<&'a str>,
    /// The dials, then `luck`.
    locals: Vec<&'a str>,
}

impl Loader<'_> {
    fn compile<H: Host, T>(
        &self,
        text: &Text,
        words: &Vocabulary<H>,
        locals: &[&str],
        finish: impl for<'c> FnOnce(Compiler<'c, H>) -> Result<T, Mistake>,
    ) -> Result<T, Problem> {
        (Compiler::new(text.get_ref(), words, &mut Numbers(locals)).and_then(finish))
            .map_err(|mistake| mistake.placed_in_string(self.source, text.span(), text.get_ref()))
    }

    fn condition(&self, text: &Text) -> Result<Expr, Problem> {
        self.compile(text, &WORDS, &self.locals, |compiler| compiler.expression())
    }

    fn calls(&self, text: &Text) -> Result<Vec<Call>, Problem> {
        self.compile(text, &WORDS, &self.locals, |compiler| compiler.calls())
    }

    fn number<H: Host>(&self, text: &Text, words: &Vocabulary<H>, locals: &[&str]) -> Result<Expr, Problem> {
        let expression = self.compile(text, words, locals, |compiler| compiler.expression())?;
        match expression.kind() {
            Type::Number | Type::Boolean => Ok(expression),
            other => Err(self.source.error(text.span(), format!("expected a number, not {other}"))),
        }
    }

    fn unknown<'n>(&self, kind: &str, name: &Text, known: impl Iterator<Item = &'n str>) -> Problem {
        self.source
            .error(name.span(), format!("there is no {kind} `{name}`"))
            .suggesting(name.get_ref(), known)
    }

    fn next(&self, name: &Text) -> Result<Next, Problem> {
        let (File { tests, actions, .. }, is_it) = (self.file, |known: &str| known == name.get_ref());
        let branches = || self.branches.iter().copied();
        (branches().position(is_it).map(Next::Branch))
            .or_else(|| names(tests).position(is_it).map(Next::Test))
            .or_else(|| names(actions).position(is_it).map(Next::Action))
            .ok_or_else(|| {
                self.unknown(
                    "test, branch or action",
                    name,
                    branches().chain(names(tests)).chain(names(actions)),
                )
            })
    }

    fn features(&self) -> Result<Vec<Measure>, Problem> {
        let File { features, metrics, .. } = self.file;
        if let Some(name) = metrics.values().flatten().find(|name| !features.contains_key(*name)) {
            return Err(self.unknown("feature", name, names(features)));
        }
        let mut measures: Vec<Measure> = Vec::new();
        for (name, entry) in in_order(features) {
            measures.push(Measure {
                feature: Feature::new(name.get_ref(), entry.range[0]..=entry.range[1], entry.weight),
                value: self.number(&entry.value, &WORDS, &[])?,
                is_extra: entry.extra,
                metrics: metrics
                    .iter()
                    .filter(|metric| metric.1.contains(name))
                    .map(|metric| metric.0.clone())
                    .collect(),
            });
            Schema::new(measures.iter().map(|measure| measure.feature.clone()))
                .map_err(|problem| self.source.at(name.span(), problem))?;
        }
        Ok(measures)
    }

    fn rewards(&self) -> Result<BTreeMap<String, Vec<(String, Expr)>>, Problem> {
        let part = |(name, text): (&Text, &Text)| {
            Ok((name.get_ref().clone(), self.number(text, &Vocabulary::<()>::new(), &["k", "d", "h"])?))
        };
        let scheme = |(name, parts): (&Text, _)| {
            Ok((
                name.get_ref().clone(),
                in_order(parts).into_iter().map(part).collect::<Result<_, Problem>>()?,
            ))
        };
        self.file.rewards.iter().map(scheme).collect()
    }

    fn traits(&self) -> Result<Vec<Trait>, Problem> {
        let mut traits: Vec<Trait> = Vec::new();
        let mut settled = vec![false; self.branches.len()];
        for (table, is_extra) in [(&self.file.traits, false), (&self.file.extras, true)] {
            for (name, options) in in_order(table) {
                let mut styles = if is_extra { vec![Style::default()] } else { Vec::new() };
                for (name, entry) in in_order(options) {
                    let is_taken = traits
                        .iter()
                        .flat_map(|other| &other.styles)
                        .any(|style| style.name == *name.get_ref());
                    if is_taken || name.get_ref().split_whitespace().ne([name.get_ref().as_str()]) {
                        return Err(self
                            .source
                            .error(name.span(), "an option needs a one-word name of its own"));
                    }
                    styles.push(self.style(name, entry)?);
                }
                if styles.is_empty() {
                    return Err(self.source.error(name.span(), "this trait has no options"));
                }
                for (branch, settled) in settled.iter_mut().enumerate() {
                    *settled |=
                        styles.iter().all(|style| style.branches.iter().any(|given| given.0 == branch));
                }
                traits.push(Trait { is_extra, styles });
            }
        }
        let mut styles = traits.iter().flat_map(|it| &it.styles);
        match styles.find_map(|style| Some((style, style.branches.iter().find(|given| !settled[given.0])?.0)))
        {
            Some((style, branch)) => {
                let message =
                    format!("every option of one trait must give the branch `{}`", self.branches[branch]);
                Err(self.source.error(style.span.clone(), message))
            }
            None => Ok(traits),
        }
    }

    fn style(&self, name: &Text, entry: &StyleEntry) -> Result<Style, Problem> {
        let branch = |(branch, next): (&String, &Text)| {
            Ok((self.branches.partition_point(|known| *known < branch.as_str()), self.next(next)?))
        };
        let dials = || self.file.dials.keys().map(String::as_str);
        let dial = |(dial, &value): (&Text, &f64)| {
            Ok((
                dials()
                    .position(|known| known == dial.get_ref())
                    .ok_or_else(|| self.unknown("dial", dial, dials()))?,
                value,
            ))
        };
        let habit = |habit: &HabitEntry| {
            let when = habit.when.as_ref().map(|when| self.condition(when)).transpose()?;
            Ok(Habit { when, calls: self.calls(&habit.r#do)?, text: habit.r#do.get_ref().clone() })
        };
        Ok(Style {
            name: name.get_ref().clone(),
            span: name.span(),
            branches: entry.branches.iter().map(branch).collect::<Result<_, Problem>>()?,
            dials: entry.dials.iter().map(dial).collect::<Result<_, Problem>>()?,
            habits: entry.habits.iter().map(habit).collect::<Result<_, Problem>>()?,
        })
    }
}
