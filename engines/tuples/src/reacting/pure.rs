//! Prolog's ordinary goals: arithmetic, kinds of term, lists and atoms.

use cunning_logic::machine::{Answers, Arguments, Bindings, Detached, Form, known, room_for_names};
use cunning_logic::prolog::{Spelt, atom, text_of};
use cunning_logic::{FromTerm, Symbol, Term};

use crate::error::{Error, items};

/// Atoms are kept for the life of the process.
const LONGEST_ATOM: usize = 1000;
const MOST_ARGUMENTS: usize = 10_000;

/// No source can spell it.
pub const UNIV_OF_ITEMS: &str = "=.. items";

/// Its arguments are resolved.
pub type Pure = fn(&[Term], &mut Bindings) -> Result<Answers, Error>;

pub const PURE: &[(&str, usize, Pure)] = &[
    ("is", 2, |a, b| gives(&a[0], value(&a[1], b)?)),
    // The commonest sums are compiled to these, which spares building them. No source can name them.
    ("is +", 3, |a, b| gives(&a[0], finite(value(&a[1], b)? + value(&a[2], b)?)?)),
    ("is -", 3, |a, b| gives(&a[0], finite(value(&a[1], b)? - value(&a[2], b)?)?)),
    ("=:=", 2, |a, b| holds(value(&a[0], b)? == value(&a[1], b)?)),
    ("=\\=", 2, |a, b| holds(value(&a[0], b)? != value(&a[1], b)?)),
    ("<", 2, |a, b| holds(value(&a[0], b)? < value(&a[1], b)?)),
    ("=<", 2, |a, b| holds(value(&a[0], b)? <= value(&a[1], b)?)),
    (">", 2, |a, b| holds(value(&a[0], b)? > value(&a[1], b)?)),
    (">=", 2, |a, b| holds(value(&a[0], b)? >= value(&a[1], b)?)),
    ("var", 1, |a, _| holds(a[0].is_variable())),
    ("nonvar", 1, |a, _| holds(!a[0].is_variable())),
    ("ground", 1, |a, _| holds(a[0].is_ground())),
    ("atom", 1, |a, _| holds(matches!(a[0], Term::Atom(_) | Term::Nil))),
    ("number", 1, |a, _| holds(a[0].number().is_some())),
    ("integer", 1, |a, _| holds(a[0].number().is_some_and(|number| number.fract() == 0.0))),
    ("float", 1, |a, _| holds(a[0].number().is_some_and(|number| number.fract() != 0.0))),
    ("atomic", 1, |a, _| holds(!a[0].is_variable() && !is_compound(&a[0]))),
    ("compound", 1, |a, _| holds(is_compound(&a[0]))),
    ("is_list", 1, |a, _| holds(a[0].ending().is_nil())),
    ("nl", 0, |_, _| holds(true)),
    ("length", 2, |a, b| gives(&a[1], listed(&a[0], b)?.len())),
    ("reverse", 2, |a, b| gives(&a[1], Term::list(listed(&a[0], b)?.into_iter().rev()))),
    ("sort", 2, |a, b| gives(&a[1], Term::set(listed(&a[0], b)?, Term::Nil))),
    ("msort", 2, |a, b| {
        let mut all = listed(&a[0], b)?;
        all.sort();
        gives(&a[1], all)
    }),
    ("between", 3, |a, _| {
        let range = needed::<i32>(&a[0])?..=needed(&a[1])?;
        match a[2].is_variable() {
            true => Ok(Answers::Each(a[2].clone(), Box::new(range.map(Term::from)))),
            false => holds(range.contains(&needed(&a[2])?)),
        }
    }),
    ("copy_term", 2, |a, b| {
        b.spend(a[0].size())?;
        gives(&a[1], b.attach(&Detached::from(a[0].clone())))
    }),
    ("arg", 3, |a, _| {
        match needed::<usize>(&a[0])?.checked_sub(1).and_then(|index| a[1].arguments().get(index)) {
            Some(argument) => gives(&a[2], argument.clone()),
            None => holds(false),
        }
    }),
    ("functor", 3, |a, b| match &a[0] {
        Term::Variable(..) => {
            let arity = needed::<u32>(&a[2])?.min(MOST_ARGUMENTS as u32 + 1);
            b.spend(arity)?;
            let base = b.allocate(arity);
            gives(
                &a[0],
                structure(
                    &a[1],
                    (base..base + arity).map(|slot| Term::Variable(slot, known::ANYTHING)).collect(),
                )?,
            )
        }
        whole => gives(&Term::list(a[1..].to_vec()), vec![head(whole), whole.arguments().len().into()]),
    }),
    ("=..", 2, |a, b| match &a[0] {
        Term::Variable(..) => {
            let mut parts = listed(&a[1], b)?.into_iter();
            gives(&a[0], structure(&parts.next().unwrap_or_default(), parts.collect())?)
        }
        whole => {
            b.spend(whole.arguments().len() as u32)?;
            gives(&a[1], parts_of(whole))
        }
    }),
    // `Term =.. [Name, Argument, …]` is compiled to this, with the items as arguments, which spares building the list.
    (UNIV_OF_ITEMS, 2, |a, b| {
        let (whole, name, arguments) = (&a[0], &a[1], &a[2..]);
        if whole.is_variable() {
            b.spend(a[1..].iter().fold(0, |size, item| item.size().saturating_add(size)))?;
            return gives(whole, structure(name, arguments.into())?);
        }
        b.spend(whole.arguments().len() as u32)?;
        gives(&Term::list(a[1..].iter().cloned()), parts_of(whole))
    }),
    ("atom_length", 2, |a, _| gives(&a[1], text(&a[0])?.chars().count())),
    ("atom_concat", 3, |a, b| gives(&a[2], joined(&a[..2], b)?)),
    ("atomic_list_concat", 2, |a, b| gives(&a[1], joined(&listed(&a[0], b)?, b)?)),
];

fn holds(holds: bool) -> Result<Answers, Error> {
    Ok(Answers::Holds(holds))
}

pub fn gives(wanted: &Term, found: impl Into<Term>) -> Result<Answers, Error> {
    Ok(Answers::Unify(wanted.clone(), found.into()))
}

fn misfit(term: &Term, expected: &str) -> Error {
    match term.is_variable() {
        true => format!("`{term}` has no value, where {expected} is needed").into(),
        false => format!("`{:.60}` is not {expected}", Spelt(term)).into(),
    }
}

pub fn needed<T: FromTerm>(term: &Term) -> Result<T, Error> {
    T::from_term(term).ok_or_else(|| misfit(term, T::EXPECTED))
}

fn is_compound(term: &Term) -> bool {
    matches!(term, Term::Compound(_) | Term::List(_))
}

fn listed(list: &Term, bindings: &mut Bindings) -> Result<Vec<Term>, Error> {
    bindings.spend(list.size())?;
    Ok(items(list)?.cloned().collect())
}

fn head(whole: &Term) -> Term {
    whole.name().map_or_else(|| whole.clone(), Term::from)
}

fn parts_of(whole: &Term) -> Term {
    Term::list([head(whole)].into_iter().chain(whole.arguments().iter().cloned()))
}

fn structure(name: &Term, arguments: Arguments) -> Result<Term, Error> {
    match arguments.len() {
        0 => Ok(name.clone()),
        count if count > MOST_ARGUMENTS => {
            Err(format!("a structure has at most {MOST_ARGUMENTS} arguments").into())
        }
        _ => Ok(Term::compound(needed::<Symbol>(name)?, Form::Plain, arguments, Term::Nil)),
    }
}

fn text(term: &Term) -> Result<String, Error> {
    match term {
        Term::Atom(name) => Ok(text_of(*name)),
        Term::Text(text) => Ok(text.to_string()),
        Term::Number(_) => Ok(term.to_string()),
        _ => Err(misfit(term, "an atom or a number")),
    }
}

fn joined(parts: &[Term], bindings: &mut Bindings) -> Result<Symbol, Error> {
    let mut whole = String::new();
    for part in parts {
        whole += &text(part)?;
        if whole.len() > LONGEST_ATOM {
            return Err(format!("an atom has at most {LONGEST_ATOM} bytes").into());
        }
    }
    bindings.spend(whole.len() as u32)?;
    room_for_names()?;
    Ok(atom(&whole))
}

fn finite(sum: f64) -> Result<f64, Error> {
    if sum.is_finite() { Ok(sum) } else { Err("the sum has no finite value".to_owned().into()) }
}

#[inline(always)]
fn value(term: &Term, bindings: &mut Bindings) -> Result<f64, Error> {
    bindings.spend(term.size())?;
    term.number().map_or_else(|| evaluate(term), Ok)
}

fn evaluate(term: &Term) -> Result<f64, Error> {
    let result = match (term, term.name().map_or("", Symbol::name), term.arguments()) {
        (Term::Number(number), ..) => return Ok(*number),
        (_, "pi", []) => Some(std::f64::consts::PI),
        (_, name, [a]) => of_one(name, evaluate(a)?),
        (_, name, [a, b]) => of_two(name, evaluate(a)?, evaluate(b)?),
        _ => None,
    };
    match result.ok_or_else(|| misfit(term, "a number"))? {
        number if number.is_finite() => Ok(number),
        _ => Err(format!("`{:.60}` has no finite value", Spelt(term)).into()),
    }
}

fn of_one(name: &str, a: f64) -> Option<f64> {
    Some(match name {
        "-" => -a,
        "+" | "float" => a,
        "abs" => a.abs(),
        "sign" => f64::from(i8::from(a > 0.0) - i8::from(a < 0.0)),
        "sqrt" => a.sqrt(),
        "floor" => a.floor(),
        "ceiling" => a.ceil(),
        "round" | "integer" => a.round(),
        "truncate" => a.trunc(),
        "sin" => libm::sin(a),
        "cos" => libm::cos(a),
        "exp" => libm::exp(a),
        "log" => libm::log(a),
        _ => return None,
    })
}

fn of_two(name: &str, a: f64, b: f64) -> Option<f64> {
    Some(match name {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "//" => (a / b).trunc(),
        "div" => (a / b).floor(),
        "rem" => a % b,
        "mod" => (a % b + b) % b,
        "min" => a.min(b),
        "max" => a.max(b),
        "**" | "^" => libm::pow(a, b),
        _ => return None,
    })
}
