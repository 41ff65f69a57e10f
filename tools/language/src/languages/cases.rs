//! Sheets of cases.

use cunning_core::Source;

use crate::completer::Completer;
use crate::host_words;
use crate::index::{Index, Kind, Rewrite};
use crate::language::Language;
use crate::programs::file_name;
use crate::syntax::csv::{Row, SOLUTION, rows};

/// A sheet may have many thousands, and an outline that long is of no use.
const MOST_LISTED: usize = 1000;

/// The choice that a sheet makes is called by its file's name, up to the first dot.
fn choice(source: &Source) -> &str {
    file_name(source.name()).split('.').next().unwrap_or_default()
}

fn solution_column(headings: &Row) -> Option<usize> {
    headings.cells.iter().position(|cell| cell.value.trimmed().eq_ignore_ascii_case(SOLUTION))
}

pub fn index(source: &Source) -> Index {
    let (mut index, mut rows) = (Index::default(), rows(source.text()));
    let Some(headings) = rows.next() else { return index };
    for heading in headings.cells.iter().map(|cell| &cell.value).filter(|it| !it.trimmed().is_empty()) {
        let span = heading.span_of(heading.trimmed());
        index.add(Kind::Column, &heading.trimmed().to_lowercase(), span.clone());
        index.list(Kind::Column, (heading.trimmed(), "column"), span.clone(), span);
    }
    let Some(column) = solution_column(&headings) else { return index };
    let named_by_file = Rewrite::Refused("it is the name of a file");
    index.add(Kind::Lottery, choice(source), 0..0).defining(true).rewritten(named_by_file);
    for (number, row) in rows.enumerate() {
        let Some(cell) = row.cells.get(column).filter(|cell| !cell.value.trimmed().is_empty()) else {
            continue;
        };
        let (solution, rewrite) =
            (cell.value.trimmed(), if cell.is_bare { Rewrite::Bare } else { Rewrite::InPlace });
        let span = cell.value.span_of(solution);
        index
            .add(Kind::Option, solution, span.clone())
            .within(choice(source))
            .defining(true)
            .rewritten(rewrite);
        if number < MOST_LISTED {
            index.list(Kind::Option, (solution, "case"), span, row.span.clone());
        }
    }
    index
}

pub fn complete(completer: &mut Completer<'_>) -> Option<usize> {
    let (at, choice, mut rows) = (completer.at, choice(completer.source), rows(completer.text()).peekable());
    let (solutions, top) = rows.peek().map(|headings| (solution_column(headings), headings.span.start))?;
    let row = rows.find(|row| at <= row.span.end)?;
    let column =
        row.cells.iter().position(|cell| cell.value.span.start <= at && at <= cell.value.span.end)?;
    if row.span.start == top {
        let numbers =
            completer.words.iter().filter(|word| matches!(word.gives.as_deref(), Some("number" | "boolean")));
        for word in numbers {
            let fact = host_words::spell(Language::Cases, Kind::Column, word).unwrap_or_default();
            completer.add(Kind::Column, &fact, "fact", &word.about);
        }
        completer.builtins(Kind::Column);
    } else if Some(column) == solutions {
        let word = host_words::find(completer.words, Language::Cases, Kind::Lottery, choice);
        completer.values(Kind::Option, word.iter().flat_map(|it| &it.parameters).flat_map(|it| &it.choices));
        completer.own(Kind::Option, None);
    }
    let cell = &row.cells[column].value;
    Some(cell.span_of(cell.before(at).trim_start()).start)
}
