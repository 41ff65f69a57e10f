//! Reads a weights file, with a place for every mistake.

use std::ops::Range;

use cunning_core::{Problem, Problems, Source};
use cunning_expr::{Compiler, Expr, Host, Type, Vocabulary, WordKind};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::model::{Formula, LotteryOption, Model, Terms};
use crate::scope::{Names, find};

const MOST_ENTRIES: usize = 1024;
const MOST_PROBLEMS: usize = 20;
pub(crate) const SHARED_TABLES: [&str; 2] = ["abilities", "dials"];
pub(crate) const LOTTERY_KEYS: [&str; 5] = ["question", "until", "floor", "cutoff", "scenarios"];

type Node<'a> = Spanned<DeValue<'a>>;

struct TomlEntry<'a> {
    name: &'a str,
    span: Range<usize>,
    value: &'a Node<'a>,
}

struct Loader<'a, H: Host> {
    source: &'a Source,
    vocabulary: &'a Vocabulary<H>,
    model: Model,
    problems: Vec<Problem>,
}

/// The model, and warnings.
pub(crate) fn load<H: Host>(
    source: &Source,
    vocabulary: &Vocabulary<H>,
) -> Result<(Model, Vec<Problem>), Problems> {
    let root = DeTable::parse(source.toml_text()?)
        .map_err(|error| source.error(error.span().unwrap_or_default(), error.message()))?;
    let root = Spanned::new(0..0, DeValue::Table(root.into_inner()));
    let mut loader = Loader { source, vocabulary, model: Model::default(), problems: Vec::new() };
    let (shared, lotteries): (Vec<_>, Vec<_>) =
        loader.entries(&root)?.into_iter().partition(|entry| SHARED_TABLES.contains(&entry.name));
    for entry in shared {
        if entry.name == "abilities" {
            loader.model.abilities = loader.numbers(entry.value)?;
        } else {
            loader.model.dials = loader
                .entries(entry.value)?
                .iter()
                .map(|dial| loader.dial(dial))
                .collect::<Result<_, _>>()?;
        }
    }
    for entry in &lotteries {
        match loader.lottery(entry) {
            Ok(terms) => loader.model.lotteries.push(terms),
            Err(problem) => loader.problems.push(problem),
        }
    }
    if lotteries.is_empty() {
        return Err(source.error(0..0, "the file has no lottery").into());
    }
    if !loader.problems.is_empty() {
        loader.problems.truncate(MOST_PROBLEMS);
        return Err(Problems(loader.problems));
    }
    let warnings = lint(source, &loader.model);
    Ok((loader.model, warnings))
}

fn lint(source: &Source, model: &Model) -> Vec<Problem> {
    let is_never = |offer: &&LotteryOption| {
        offer.when.as_ref().and_then(Expr::constant).is_some_and(|value| !value.holds())
            || offer.factors.iter().any(|factor| matches!(factor.1, Formula::Number(0.0)))
    };
    let without_floor =
        model.lotteries.iter().filter(|terms| terms.floor.is_none() && terms.scenarios.is_empty());
    let never =
        without_floor.flat_map(|terms| {
            terms.options.iter().skip(1).filter(is_never).filter(|offer| {
                terms.options.iter().all(|other| find(&other.boosts, "", &offer.name).is_err())
            })
        });
    never
        .map(|offer| {
            source.error(offer.span.clone(), format!("`{}` can never be drawn", offer.name)).into_warning()
        })
        .collect()
}

impl<H: Host> Loader<'_, H> {
    fn lottery(&mut self, entry: &TomlEntry<'_>) -> Result<Terms, Problem> {
        let (name, span) = (entry.name.to_owned(), entry.span.clone());
        let mut terms = Terms { question: format!("Which {name}?"), name, span, ..Terms::default() };
        let entries = self.entries(entry.value)?;
        if let Some(scenarios) = entries.iter().find(|entry| entry.name == "scenarios") {
            terms.scenarios = self.numbers(scenarios.value)?;
            if terms.scenarios.iter().all(|scenario| scenario.1 == 0.0) {
                return Err(self
                    .source
                    .error(scenarios.span.clone(), "one scenario at least needs a weight above 0"));
            }
        }
        for entry in &entries {
            match entry.name {
                "scenarios" => {}
                "question" => terms.question = self.string(entry.value)?.to_owned(),
                "until" => {
                    terms.until = self
                        .list(entry.value)?
                        .iter()
                        .map(|event| self.event(event))
                        .collect::<Result<_, _>>()?
                }
                "floor" => terms.floor = Some(self.formula(entry.value, &terms)?),
                "cutoff" => terms.cutoff = Some(self.formula(entry.value, &terms)?),
                name if !entry.value.get_ref().is_table() => {
                    let problem = self.source.error(
                        entry.span.clone(),
                        format!("`{name}` is neither a key of a lottery nor an option's table"),
                    );
                    return Err(problem.suggesting(name, LOTTERY_KEYS));
                }
                _ => match self.offer(entry, &terms) {
                    Ok(offer) => terms.options.push(offer),
                    Err(problem) => self.problems.push(problem),
                },
            }
        }
        if entries.iter().all(|entry| LOTTERY_KEYS.contains(&entry.name)) {
            return Err(self
                .source
                .error(terms.span, format!("the lottery `{}` has no options", terms.name)));
        }
        let options: Vec<_> = entries.iter().filter(|entry| !LOTTERY_KEYS.contains(&entry.name)).collect();
        let names: Vec<_> = options.iter().map(|option| (option.name.to_owned(), ())).collect();
        for boosts in options.iter().filter_map(|option| option.value.get_ref().get("boosts")) {
            for boosted in self.entries(boosts)? {
                find(&names, "option", boosted.name)
                    .map_err(|problem| self.source.at(boosted.span, problem))?;
            }
        }
        Ok(terms)
    }

    fn offer(&self, entry: &TomlEntry<'_>, terms: &Terms) -> Result<LotteryOption, Problem> {
        let mut offer = LotteryOption {
            name: entry.name.to_owned(),
            span: entry.span.clone(),
            ..LotteryOption::default()
        };
        for TomlEntry { name, value, .. } in self.entries(entry.value)? {
            match name {
                "needs" => {
                    let ability = find(&self.model.abilities, "ability", self.string(value)?);
                    offer.needs = Some(ability.map_err(|problem| self.source.at(value.span(), problem))?);
                }
                "when" => offer.when = Some(self.expression(value, terms)?),
                "boosts" => offer.boosts = self.numbers(value)?,
                _ => offer.factors.push((name.to_owned(), self.formula(value, terms)?)),
            }
        }
        Ok(offer)
    }

    fn dial(&self, entry: &TomlEntry<'_>) -> Result<(String, Vec<f64>), Problem> {
        let values: Vec<f64> =
            self.list(entry.value)?.iter().map(|value| self.number(value)).collect::<Result<_, _>>()?;
        if values.is_empty() {
            return Err(self.source.error(entry.value.span(), "a dial needs a value for level 0 at least"));
        }
        Ok((entry.name.to_owned(), values))
    }

    fn event(&self, node: &Node<'_>) -> Result<String, Problem> {
        let name = self.string(node)?;
        let declared = self.vocabulary.words().filter(|word| word.kind == WordKind::Event);
        let declared: Vec<_> = declared.map(|word| (word.name.clone(), ())).collect();
        if !declared.is_empty() {
            find(&declared, "event", name).map_err(|problem| self.source.at(node.span(), problem))?;
        }
        Ok(name.to_owned())
    }

    fn formula(&self, node: &Node<'_>, terms: &Terms) -> Result<Formula, Problem> {
        if !node.get_ref().is_str() {
            return self.number(node).map(Formula::Number);
        }
        let expression = self.expression(node, terms)?;
        match expression.kind() {
            Type::Number => Ok(Formula::Expression(expression)),
            other => Err(self
                .source
                .error(node.span(), format!("this must be a number, not a {other}"))
                .with_help("put a condition under `when`, or write `condition ? 2 : 1`")),
        }
    }

    fn expression(&self, node: &Node<'_>, terms: &Terms) -> Result<Expr, Problem> {
        let text = self.string(node)?;
        let mut names = Names { model: &self.model, scenarios: &terms.scenarios };
        (Compiler::new(text, self.vocabulary, &mut names).and_then(Compiler::expression))
            .map_err(|mistake| mistake.placed_in_string(self.source, node.span(), text))
    }

    /// In the order of the file.
    fn entries<'n>(&self, node: &'n Node<'n>) -> Result<Vec<TomlEntry<'n>>, Problem> {
        let table = node.get_ref().as_table().ok_or_else(|| self.expected("a table", node))?;
        if table.len() > MOST_ENTRIES {
            return Err(self.source.error(
                node.span(),
                format!("this table has more entries than the limit of {MOST_ENTRIES}"),
            ));
        }
        let mut entries: Vec<_> = table
            .iter()
            .map(|(key, value)| TomlEntry { name: key.get_ref(), span: key.span(), value })
            .collect();
        entries.sort_by_key(|entry| entry.span.start);
        Ok(entries)
    }

    fn numbers(&self, node: &Node<'_>) -> Result<Vec<(String, f64)>, Problem> {
        self.entries(node)?
            .iter()
            .map(|entry| Ok((entry.name.to_owned(), self.number(entry.value)?)))
            .collect()
    }

    fn number(&self, node: &Node<'_>) -> Result<f64, Problem> {
        let number = match node.get_ref() {
            DeValue::Integer(whole) => {
                i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64)
            }
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => None,
        };
        number
            .filter(|number| (0.0..f64::INFINITY).contains(number))
            .ok_or_else(|| self.expected("a number, 0 or more", node))
    }

    fn string<'n>(&self, node: &'n Node<'_>) -> Result<&'n str, Problem> {
        node.get_ref().as_str().ok_or_else(|| self.expected("a string in quotes", node))
    }

    fn list<'n>(&self, node: &'n Node<'n>) -> Result<&'n [Node<'n>], Problem> {
        node.get_ref().as_array().map(|list| &list[..]).ok_or_else(|| self.expected("a list", node))
    }

    fn expected(&self, what: &str, node: &Node<'_>) -> Problem {
        self.source.error(node.span(), format!("expected {what}"))
    }
}
