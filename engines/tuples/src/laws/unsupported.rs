//! What TuCSoN and its Prolog have and this engine lacks, with what to do in its place; and what they
//! work out otherwise.

use cunning_core::{Problem, Source};
use cunning_logic::syntax::Syntax;

use super::{MOST_ERRORS, Mistake};
use crate::spelling::is_named;

const PLACES: &str = "centres have no position: keep places in tuples, or read them with `getEnv`";
const DATABASE: &str = "clauses cannot change: keep facts as tuples, with `out`, `rd` and `in`";
const JAVA: &str = "there is no Java: reach the game with `getEnv` and `setEnv`";

const ADVICE: &[(&[&str], &str)] = &[
    (
        &["spawn/1", "spawn/2"],
        "a centre starts no agents: `out` a tuple that one of the game's agents waits for",
    ),
    (&["at/2", "near/3", "current_place/2", "event_place/2", "start_place/2", "from/2", "to/2"], PLACES),
    (&["env/2"], "an event has no properties: `event_source` gives the sensor, and its `getEnv` the value"),
    (&["assert/1", "asserta/1", "assertz/1", "retract/1", "retractall/1", "abolish/1"], DATABASE),
    (&["java_object/3", "java_call/3", "new_object/3"], JAVA),
    (
        &["out/2", "in/2", "rd/2", "inp/2", "rdp/2", "no/2", "nop/2"],
        "name the centre first, as in `Centre ? out(T)`",
    ),
    (&["catch/3", "throw/1"], "an error rolls its reaction back: test first, or `fail`"),
    (&["bagof/3", "setof/3"], "use `findall`, and then `sort` for a set"),
];

/// `None` unless this goal or event is one of them.
pub fn refusal(syntax: &Syntax) -> Option<Mistake> {
    let key = syntax.term.key()?.to_string();
    let advice = ADVICE.iter().find(|row| row.0.contains(&key.as_str()))?.1;
    let Mistake { span, problem } = Mistake::at(syntax, format!("`{key}` is not supported"));
    Some(Mistake { span, problem: problem.with_help(advice) })
}

/// TuCSoN calls Java with `Object <- method`, which the reader knows only as an operator that it lacks.
pub fn advised(problem: Problem) -> Problem {
    match problem.message.ends_with("`<-`") {
        true => problem.with_help(format!("{JAVA}, and print with `write`")),
        false => problem,
    }
}

/// A warning for each `/` that may divide whole numbers. TuCSoN drops the fraction then, and here no number is marked as whole.
pub fn divisions(clause: &Syntax, source: &Source) -> Vec<Problem> {
    let (mut open, mut found) = (vec![(clause, false)], Vec::new());
    while let Some((syntax, is_evaluated)) = open.pop().filter(|_| found.len() < MOST_ERRORS) {
        let is_among = |names: &[&str]| names.iter().any(|name| is_named(&syntax.term, name));
        if is_evaluated && is_among(&["/"]) && syntax.parts.len() == 2 && !has_fraction(syntax, source) {
            let problem = source
                .error(syntax.span.range(), "this keeps the fraction, which TuCSoN drops from whole numbers");
            found.push(
                problem
                    .with_help("write `//` to drop it, or a side as `2.0` or `float(X)` to keep it")
                    .into_warning(),
            );
            continue;
        }
        let evaluates = is_evaluated || is_among(&["is", "=:=", "=\\=", "<", "=<", ">", ">="]);
        open.extend(syntax.parts.iter().rev().map(|part| (part, evaluates)));
    }
    found
}

/// Whether a sum is a float in any Prolog, by how it is written.
fn has_fraction(sum: &Syntax, source: &Source) -> bool {
    match sum.term.name().map(|name| name.name()) {
        Some("float" | "sqrt" | "sin" | "cos" | "exp" | "log" | "pi") => true,
        Some("+" | "-" | "*" | "/" | "abs") => sum.parts.iter().any(|part| has_fraction(part, source)),
        _ => sum.term.number().is_some() && source.text()[sum.span.range()].contains(['.', 'e', 'E']),
    }
}
