//! Reads a weights file, with a place for every mistake.

mod utility;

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
const LOTTERY_KEYS: [&str; 5] = ["question", "until", "floor", "cutoff", "scenarios"];
/// An option may have one of these names, since it is a table and they are not.
const PLAIN_KEYS: [&str; 2] = ["pick", "inertia"];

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

/// Whether an entry of a lottery is one of the engine's keys, and so not an option.
pub(crate) fn is_lottery_key(name: &str, value: &DeValue<'_>) -> bool {
    LOTTERY_KEYS.contains(&name) || PLAIN_KEYS.contains(&name) && !value.is_table()
}

fn written_number(node: &Node<'_>) -> Option<f64> {
    match node.get_ref() {
        DeValue::Integer(whole) => {
            i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64)
        }
        DeValue::Float(float) => float.as_str().parse().ok(),
        _ => None,
    }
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
    let never =
        never.map(|offer| source.error(offer.span.clone(), format!("`{}` can never be drawn", offer.name)));
    let mistaken = model.lotteries.iter().flat_map(|terms| &terms.options).filter_map(|offer| {
        let (_, Formula::Number(number)) = offer.factors.iter().find(|factor| factor.0 == "cooldown")? else {
            return None;
        };
        let message = format!(
            "this `cooldown` is a factor, which multiplies the weight of `{}` by {number}",
            offer.name
        );
        let help = format!("for a wait, write `cooldown = {{ seconds = {number} }}`");
        Some(source.error(offer.span.clone(), message).with_help(help))
    });
    never.chain(mistaken).map(Problem::into_warning).collect()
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
                "pick" if !entry.value.get_ref().is_table() => {
                    terms.picks_best = self.word(entry.value, &["random", "best"])? == "best"
                }
                "inertia" if !entry.value.get_ref().is_table() => {
                    terms.inertia = Some(self.formula(entry.value, &terms)?)
                }
                name if !entry.value.get_ref().is_table() => {
                    let problem = self.source.error(
                        entry.span.clone(),
                        format!("`{name}` is neither a key of a lottery nor an option's table"),
                    );
                    return Err(problem.suggesting(name, LOTTERY_KEYS.iter().chain(&PLAIN_KEYS)));
                }
                _ => match self.offer(entry, &terms) {
                    Ok(offer) => terms.options.push(offer),
                    Err(problem) => self.problems.push(problem),
                },
            }
        }
        let options: Vec<_> =
            entries.iter().filter(|entry| !is_lottery_key(entry.name, entry.value.get_ref())).collect();
        if options.is_empty() {
            return Err(self
                .source
                .error(terms.span, format!("the lottery `{}` has no options", terms.name)));
        }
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
        for entry @ TomlEntry { name, value, .. } in &self.entries(entry.value)? {
            let is_a_table = value.get_ref().is_table();
            match *name {
                "needs" => {
                    let ability = find(&self.model.abilities, "ability", self.string(value)?);
                    offer.needs = Some(ability.map_err(|problem| self.source.at(value.span(), problem))?);
                }
                "when" => offer.when = Some(self.expression(value, terms)?),
                "boosts" => offer.boosts = self.numbers(value)?,
                "cooldown" if is_a_table => offer.cooldown = Some(self.cooldown(entry, terms)?),
                name if is_a_table => {
                    offer.factors.push((name.to_owned(), Formula::Curve(self.curve(entry, terms)?.into())))
                }
                name => offer.factors.push((name.to_owned(), self.formula(value, terms)?)),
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
        if node.get_ref().is_str() {
            self.numeric(node, terms).map(Formula::Expression)
        } else {
            self.number(node).map(Formula::Number)
        }
    }

    fn numeric(&self, node: &Node<'_>, terms: &Terms) -> Result<Expr, Problem> {
        let expression = self.expression(node, terms)?;
        match expression.kind() {
            Type::Number => Ok(expression),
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
        written_number(node)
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
