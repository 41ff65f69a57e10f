//! `getEnv` and `setEnv` by the host's words. The key `temp` is read from the fact or function `temp`, and set by the
//! action `setTemp` or `set_temp`. A word with one parameter more than that needs is given the resource's name first.

use cunning_core::{HostDeclaration, Parameter, Problem, Role, Source};
use cunning_engine::{Strictness, ToTerm, Turn, WordId, Words};
use cunning_expr::Type;
use cunning_logic::prolog::{Spelt, text_of};
use cunning_logic::syntax::{Span, Syntax};
use cunning_logic::{Misfit, Term, Verdict};

use crate::EnvRequest;
use crate::address::Address;
use crate::laws::clauses;

const MOST_PROBLEMS: usize = 20;

/// A place where a file asks for a key that is written out.
struct Use<'a> {
    source: &'a Source,
    span: Span,
    resource: Term,
    key: Term,
    value: Option<Term>,
}

fn name_of(term: &Term) -> &'static str {
    term.name().map_or("", |name| name.name())
}

fn uses(source: &Source) -> Vec<Use<'_>> {
    let (clauses, mut found) = (clauses(source).unwrap_or_default(), Vec::new());
    let mut open: Vec<&Syntax> = clauses.iter().rev().map(|clause| &clause.0).collect();
    while let Some(syntax) = open.pop() {
        open.extend(syntax.parts.iter().rev());
        let (name, resource, key, value) = match (name_of(&syntax.term), &syntax.parts[..]) {
            ("?", [resource, Syntax { term, parts, .. }]) if parts.len() == 2 => {
                (name_of(term), resource, &parts[0], &parts[1])
            }
            (name, [resource, key, value]) => (name, resource, key, value),
            _ => continue,
        };
        if matches!(name, "getEnv" | "setEnv") && !key.term.is_variable() {
            let resource = Address::of(&resource.term).map_or(resource.term.clone(), |it| it.name);
            let value = (name == "setEnv").then(|| value.term.clone());
            found.push(Use { source, span: key.span, resource, key: key.term.clone(), value });
        }
    }
    found
}

/// The names that a key's word may have, the usual one first.
fn word_names(key: &Term, sets: bool) -> Vec<String> {
    let name = key.name().map_or_else(|| Spelt(key).to_string(), text_of);
    let mut letters = name.chars();
    let capitalised: String =
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    if sets { vec![format!("set{capitalised}"), format!("set_{name}")] } else { vec![name] }
}

/// The word for a key, and its arguments.
fn call_for(
    words: &Words,
    resource: &Term,
    key: &Term,
    value: Option<&Term>,
) -> Result<(WordId, Vec<Term>), Problem> {
    let (roles, noun) = match value {
        Some(_) => ([Role::Action, Role::Deed], "action"),
        None => ([Role::Fact, Role::Function], "fact or function"),
    };
    let (names, known) = (word_names(key, value.is_some()), roles.map(|role| words.with_role(role)));
    let mut known = known.into_iter().flatten();
    let all = known.clone().map(|word| &word.1.name);
    let (word, declared) = known.find(|word| names.contains(&word.1.name)).ok_or_else(|| {
        Problem::new(format!("the host has no {noun} `{:.60}`", names[0])).suggesting(&names[0], all)
    })?;
    let mut terms: Vec<Term> = key.arguments().iter().chain(value).cloned().collect();
    let (name, count) = (&declared.name, declared.parameters.len());
    if count == terms.len() + 1 {
        terms.insert(0, resource.clone());
    }
    if count != terms.len() {
        return Err(Problem::new(format!("`{name}` has {count} parameters, and is given {}", terms.len())));
    }
    if declared.runs {
        return Err(Problem::new(format!(
            "`{name}` takes time, and `setEnv` needs an action that is over at once"
        )));
    }
    Ok((word, terms))
}

fn misfit(words: &Words, word: WordId, terms: &[Term], (index, expected): Misfit) -> String {
    let given = terms.get(index).cloned().unwrap_or_default();
    format!("`{}` needs {expected}, and is given `{:.60}`", words.get(word).name, Spelt(&given))
}

fn is_hostless(words: &Words) -> bool {
    words.strictness == Strictness::Lenient && words.declared().is_empty()
}

/// An error for each key that the host cannot serve. A file that is checked with no game has none.
pub fn inspect(sources: &[Source], words: &Words) -> Vec<Problem> {
    let check = |Use { source, span, resource, key, value }: Use<'_>| {
        let problem = match call_for(words, &resource, &key, value.as_ref()) {
            Ok((word, terms)) => {
                let wrong = words.arguments(word, &terms).err().filter(|it| terms[it.0].is_ground())?;
                Problem::new(misfit(words, word, &terms, wrong))
            }
            Err(problem) => problem,
        };
        Some(source.at(span.range(), problem))
    };
    let checked = sources.iter().filter(|_| !is_hostless(words)).flat_map(uses);
    checked.filter_map(check).take(MOST_PROBLEMS).collect()
}

/// With no game, each key that is read is a number, and each that is set takes any term.
pub fn stand_ins(sources: &[Source], words: &Words) -> Vec<HostDeclaration> {
    let is_ours = |source: &&Source| is_hostless(words) && source.name().to_lowercase().ends_with(".rsp");
    let declare = |Use { key, value, .. }: Use<'_>| {
        let kind_of = |term: &Term| if matches!(term, Term::Atom(_)) { Type::Text } else { Type::Number };
        let parameters = key.arguments().iter().chain(&value).map(|it| Parameter::new("value", kind_of(it)));
        let role = match (&value, key.arguments()) {
            (Some(_), _) => Role::Deed,
            (None, []) => Role::Fact,
            (None, _) => Role::Function,
        };
        let mut word =
            HostDeclaration::new(role, &word_names(&key, value.is_some())[0], parameters.collect(), "");
        word.gives = value.is_none().then(|| Type::Number.to_string());
        word
    };
    sources.iter().filter(is_ours).flat_map(uses).map(declare).collect()
}

/// Returns the value that was read or set.
pub fn serve(request: &EnvRequest, turn: &mut Turn<'_>) -> Result<Term, String> {
    let (words, resource) = (turn.words, Address::named(request.resource).name);
    let (word, terms) =
        call_for(words, &resource, &request.key, request.value.as_ref()).map_err(|it| it.message)?;
    let (name, unfit) = (&words.get(word).name, |wrong| misfit(words, word, &terms, wrong));
    let values = words.arguments(word, &terms).map_err(unfit)?;
    let Some(value) = &request.value else {
        let read = turn.environment.read(word, &values).to_term();
        let is_finite = read.number().is_none_or(f64::is_finite);
        return if is_finite { Ok(read) } else { Err(format!("`{name}` has no finite value")) };
    };
    if words.get(word).role == Role::Action {
        turn.act(word, &values);
    } else if !matches!(
        turn.environment.act_on_terms(word, &terms).map_err(unfit)?,
        Verdict::Done | Verdict::Found(_)
    ) {
        return Err(format!("`{name}` did not succeed"));
    }
    Ok(value.clone())
}
