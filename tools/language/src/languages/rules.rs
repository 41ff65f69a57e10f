//! A game's TOML files. They have no schema here, so the file as shipped stands for one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use cunning_core::games::GameDescriptor;
use cunning_core::{HostDeclaration, Source};
use cunning_runtime::engine_for;

use super::expressions;
use crate::completer::Completer;
use crate::file::File;
use crate::host_words;
use crate::index::{Index, Kind, MAIN_TREE, Mention, OUTER_CHART, Rewrite};
use crate::language::{Language, comment_above};
use crate::syntax::expression::{self, Spelling, items};
use crate::syntax::toml::{Spot, Toml, Value};

/// Of a file's tables, no more are tried as what its strings refer to.
const MOST_TABLES: usize = 64;

/// The name and the text of the game's TOML file that this one stands for: by its name, or else by most of its keys.
pub fn shipped(source: &Source, game: GameDescriptor) -> Option<(&'static str, &'static str)> {
    let files = || game.info().files.iter().copied().filter(|file| file.0.ends_with(".toml"));
    let top_keys = |text: &str| -> BTreeSet<String> {
        Toml::parse(text)
            .keys
            .into_iter()
            .filter(|key| key.parent.is_none())
            .map(|key| key.name.text)
            .collect()
    };
    files().find(|file| Path::new(source.name()).ends_with(file.0)).or_else(|| {
        let own = top_keys(source.text());
        files().find(|file| 2 * own.intersection(&top_keys(file.1)).count() > own.len())
    })
}

/// A path with its row left out, so that `classes.fast.moves` and `classes.heavy.moves` are one column.
fn column(path: &[&str]) -> Vec<String> {
    let is_row = |place: usize| place == 1 && path.len() > 2;
    path.iter().enumerate().map(|(place, key)| if is_row(place) { "*" } else { key }.to_owned()).collect()
}

/// For each column whose strings are all names of the rows of one table, that table. One that is half typed is let pass.
fn references(toml: &Toml, cursor: Option<usize>) -> BTreeMap<Vec<String>, &str> {
    let mut rows: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for key in 0..toml.keys.len() {
        if let [table, row, _] = toml.path(key)[..] {
            rows.entry(table).or_default().insert(row);
        }
    }
    let mut columns: BTreeMap<Vec<String>, BTreeSet<&str>> = BTreeMap::new();
    let is_typed =
        |value: &Value| cursor.is_some_and(|at| value.text.span.start <= at && at <= value.text.span.end);
    for value in toml.values.iter().filter(|value| value.is_string && !is_typed(value)) {
        columns.entry(column(&toml.path(value.key))).or_default().insert(&value.text.text);
    }
    let table_of = |values: BTreeSet<&str>| {
        Some(*rows.iter().take(MOST_TABLES).find(|table| values.is_subset(table.1))?.0)
    };
    columns.into_iter().filter_map(|(column, values)| Some((column, table_of(values)?))).collect()
}

pub fn index(text: &str, words: &[HostDeclaration]) -> Index {
    let toml = Toml::parse(text);
    let (mut index, references) =
        (Index { is_partial: toml.is_partial, ..Index::default() }, references(&toml, None));
    let (tables, mut defined): (BTreeSet<&str>, _) =
        (references.values().copied().collect(), BTreeSet::new());
    let strings = || {
        toml.values.iter().filter(|value| value.is_string).map(|value| (toml.path(value.key), &value.text))
    };
    let brain_files: BTreeMap<&str, &str> =
        strings()
            .filter_map(|(path, value)| {
                if let ["brains", brain, "file"] = path[..] { Some((brain, &*value.text)) } else { None }
            })
            .collect();
    for (place, key) in toml.keys.iter().enumerate() {
        let (path, name, span) = (toml.path(place), &key.name.text, key.name.span.clone());
        let mention = index.add(Kind::Setting, name, span.clone()).within(path[..path.len() - 1].join("\n"));
        mention.defining(defined.insert(path.clone())).rewritten(if key.is_bare {
            Rewrite::Bare
        } else {
            Rewrite::InPlace
        });
        match path[..] {
            [table, _] if tables.contains(table) => mention.kind = Kind::Entry,
            // In `cunning.toml`, an option is a variable of its chart, or a key of its tree.
            ["brains", brain, "options", _] if let Some(file) = brain_files.get(brain) => {
                let is_tree = file.to_lowercase().ends_with(".xml");
                mention.kind = if is_tree { Kind::Key } else { Kind::Variable };
                mention
                    .within(if is_tree { MAIN_TREE } else { OUTER_CHART })
                    .of_file(Some(file))
                    .defining(false);
            }
            _ => {}
        }
        if let Some(extent) = &key.extent {
            index.list(
                Kind::Setting,
                (&text[extent.start..span.end].replace('"', ""), ""),
                span,
                extent.clone(),
            );
        }
    }
    for (path, value) in strings() {
        if let Some(table) = references.get(&column(&path)) {
            index.add(Kind::Entry, &value.text, value.span.clone()).within(table);
        } else if engine_for(&value.text).is_ok() || value.text.ends_with(".map") {
            index.link(&value.text, value.span.clone(), false);
        } else if !words.is_empty() {
            for item in items(&value.text, Spelling::JavaScript) {
                let is_a_fact =
                    |name: &&str| host_words::find(words, Language::Rules, Kind::Fact, name).is_some();
                if let Some(fact) = expressions::index_item(&mut index, value, item, words).filter(is_a_fact)
                {
                    index.add(Kind::Fact, fact, value.span_of(fact));
                }
            }
        }
    }
    index
}

/// Where a brain gives the host one of a list of strings, and most of those are rows of a table, the string names a row.
pub fn claim_values(files: &mut [File]) {
    let mut tables: BTreeMap<(String, String), BTreeSet<String>> = BTreeMap::new();
    for File { source, index, .. } in files.iter() {
        for row in index.mentions.iter().filter(|it| it.kind == Kind::Entry && it.is_definition) {
            tables.entry((source.name().to_owned(), row.scope.clone())).or_default().insert(row.name.clone());
        }
    }
    for File { source, index, .. } in files.iter_mut().filter(|_| !tables.is_empty()) {
        let folder = Path::new(source.name()).parent();
        for value in index.mentions.iter_mut().filter(|it| it.kind == Kind::Value) {
            let holds_most = |rows: &BTreeSet<String>| {
                2 * value.scope.lines().filter(|it| rows.contains(*it)).count() > value.scope.lines().count()
            };
            let mut beside = tables.iter().filter(|it| Path::new(&it.0.0).parent() == folder);
            if let Some(((file, table), _)) = beside.find(|it| holds_most(it.1)) {
                value.within(table).of_file(file.rsplit(['/', '\\']).next()).kind = Kind::Entry;
            }
        }
    }
}

/// The comment at the end of a key's line, or else the one above it.
fn comment_on(source: &Source, toml: &Toml, key: usize) -> String {
    let (text, at) = (source.text(), toml.keys[key].name.span.start);
    let next = toml.comments.get(toml.comments.partition_point(|comment| comment.start < at));
    match next.filter(|comment| !text[at..comment.start].contains('\n')) {
        Some(comment) => text[comment.clone()].trim_start_matches('#').trim().to_owned(),
        None => comment_above(source, at, Language::Rules),
    }
}

fn template(source: &Source, game: Option<GameDescriptor>) -> Option<Source> {
    game.and_then(|game| shipped(source, game)).map(|(name, text)| Source::new(name, text))
}

/// A title and a text for a key: its comment here or as shipped, its range, and its value as shipped.
pub fn describe(source: &Source, mention: &Mention, game: Option<GameDescriptor>) -> (String, String) {
    let path: Vec<&str> = mention.scope.lines().chain([&*mention.name]).collect();
    let (template, dotted) = (template(source, game), path.join("."));
    let comment = [source].into_iter().chain(&template).find_map(|source| {
        let toml = Toml::parse(source.text());
        let own = (0..toml.keys.len()).find(|&key| toml.path(key) == path)?;
        Some(comment_on(source, &toml, own)).filter(|comment| !comment.is_empty())
    });
    let figures = game.zip(template).map(|(game, template)| game.figures(&template)).unwrap_or_default();
    let in_column = |key: &str| column(&key.split('.').collect::<Vec<_>>()) == column(&path);
    let range =
        figures.iter().find(|it| it.key == dotted).map(|it| (it, format!(", and {} as shipped", it.value)));
    let range = range.or_else(|| figures.iter().find(|it| in_column(&it.key)).map(|it| (it, String::new())));
    let range = range.map(|(it, shipped)| format!("From {} to {}{shipped}.", it.least, it.most));
    (dotted, [comment, range].into_iter().flatten().collect::<Vec<_>>().join("\n"))
}

pub fn complete(completer: &mut Completer<'_>) -> Option<usize> {
    let (source, at) = (completer.source, completer.at);
    let (typed, whole) = (Toml::parse(&source.text()[..at]), Toml::parse(source.text()));
    let template = template(source, completer.analysis.game);
    let shipped = template.as_ref().map(|template| (template, Toml::parse(template.text())));
    let known = shipped.iter().map(|(source, toml)| (*source, toml)).chain([(source, &whole)]);
    match typed.spot(at)? {
        Spot::Key(table, from) => {
            let is_in = |toml: &Toml, key: usize| toml.path(toml.keys[key].parent) == table;
            let given =
                (0..whole.keys.len()).filter(|&key| is_in(&whole, key) && whole.keys[key].extent.is_some());
            let given: BTreeSet<&str> = given
                .map(|key| &whole.keys[key].name)
                .filter(|it| it.span.start != from)
                .map(|it| &*it.text)
                .collect();
            // One row of a table has the keys that the others have, if they have some in common.
            let wanted = column(&[&table[..], &[""]].concat());
            for (source, toml) in known {
                for (key, name) in toml.keys.iter().map(|key| &key.name).enumerate() {
                    let is_typed = std::ptr::eq(toml, &whole) && name.span.start == from;
                    let fits = column(&toml.path(key)).split_last().map(|it| it.1)
                        == wanted.split_last().map(|it| it.1)
                        && (table.len() != 1 || is_in(toml, key));
                    if fits && !is_typed && !given.contains(&*name.text) {
                        completer.add(Kind::Setting, &name.text, "", &comment_on(source, toml, key));
                    }
                }
            }
            Some(from)
        }
        Spot::Text(path, value) => {
            let (wanted, mut others) = (column(&path), Vec::new());
            for (_, toml) in known {
                let cursor = std::ptr::eq(toml, &whole).then_some(at);
                if let Some(table) = references(toml, cursor).get(&wanted) {
                    let rows = (0..whole.keys.len()).map(|key| whole.path(key));
                    completer.values(
                        Kind::Entry,
                        rows.filter(|it| it.len() == 2 && it[0] == *table).map(|it| it[1]),
                    );
                }
                let alike =
                    toml.values.iter().filter(|it| it.is_string && column(&toml.path(it.key)) == wanted);
                others.extend(
                    alike
                        .filter(|it| cursor.is_none() || it.text.span.start != value.span.start)
                        .map(|it| &it.text.text),
                );
            }
            if !completer.words.is_empty() && completer.is_empty() {
                completer.host(Kind::Action);
                return Some(expressions::complete(
                    completer,
                    value,
                    expression::spot(&value.text, Spelling::JavaScript)?,
                ));
            }
            let ending = others
                .iter()
                .find_map(|other| engine_for(other).ok())
                .map(|engine| format!(".{}", engine.extension));
            completer.paths(ending.as_deref().as_slice());
            completer.values(Kind::Value, others);
            Some(value.span.start)
        }
    }
}
