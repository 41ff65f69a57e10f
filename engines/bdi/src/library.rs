//! The internal actions, and the workings of those that depend on their arguments alone.

use std::ops::RangeInclusive;

use cunning_logic::Term;
use cunning_logic::machine::{
    Answers, BYTES_A_PART, Bindings, Collection, Detached, Form, LARGEST, SolveError, room_for_names,
};

use crate::code::Effect;
use cunning_logic::Misfit;

#[derive(Clone, Copy)]
pub enum Meaning {
    Primitive(Primitive),
    Collect(Collection),
    Effect(Effect),
    /// The index of one of the host's words.
    Host(usize),
}

const ANY: usize = usize::MAX;

macro_rules! actions {
    (primitives: $($name:literal $counts:expr => $variant:ident),*; others: $($other:literal $other_counts:expr => $meaning:expr),*) => {
        /// An internal action that a condition may use.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Primitive { $($variant),* }

        /// Each with the counts of arguments that it takes. A primitive's id is its index.
        pub const ACTIONS: &[(&str, RangeInclusive<usize>, Meaning)] =
            &[$(($name, $counts, Meaning::Primitive(Primitive::$variant)),)* $(($other, $other_counts, $meaning)),*];
    };
}

actions! {
    primitives:
        ".print" 0..=ANY => Print, ".println" 0..=ANY => Println, ".length" 2..=2 => Length, ".empty" 1..=1 => Empty,
        ".member" 2..=2 => Member, ".nth" 3..=3 => Nth, ".range" 3..=4 => Range, ".concat" 2..=ANY => Concat,
        ".reverse" 2..=2 => Reverse, ".delete" 3..=3 => Delete, ".sort" 2..=2 => Sort, ".min" 2..=2 => Min,
        ".max" 2..=2 => Max, ".union" 3..=3 => Union, ".intersection" 3..=3 => Intersection,
        ".difference" 3..=3 => Difference, ".substring" 2..=3 => Substring, ".term2string" 2..=2 => TermToString,
        ".upper_case" 2..=2 => UpperCase, ".lower_case" 2..=2 => LowerCase, ".atom" 1..=1 => IsAtom,
        ".number" 1..=1 => IsNumber, ".string" 1..=1 => IsString, ".list" 1..=1 => IsList, ".literal" 1..=1 => IsLiteral,
        ".structure" 1..=1 => IsStructure, ".ground" 1..=1 => IsGround, ".random" 1..=1 => Random,
        ".shuffle" 2..=2 => Shuffle, ".my_name" 1..=1 => MyName, ".fail" 0..=ANY => Fail, ".intend" 1..=1 => Intend,
        ".desire" 1..=1 => Desire, "=.." 2..=2 => Univ;
    others:
        ".findall" 3..=3 => Meaning::Collect(Collection::List), ".setof" 3..=3 => Meaning::Collect(Collection::Set),
        ".count" 2..=2 => Meaning::Collect(Collection::Count), ".abolish" 1..=1 => Meaning::Effect(Effect::Abolish),
        ".wait" 1..=3 => Meaning::Effect(Effect::Wait), ".drop_intention" 1..=1 => Meaning::Effect(Effect::DropIntention),
        ".drop_desire" 1..=1 => Meaning::Effect(Effect::DropDesire), ".succeed_goal" 1..=1 => Meaning::Effect(Effect::SucceedGoal),
        ".fail_goal" 1..=1 => Meaning::Effect(Effect::FailGoal), ".send" 3..=5 => Meaning::Effect(Effect::Send),
        ".broadcast" 2..=2 => Meaning::Effect(Effect::Broadcast)
}

impl Primitive {
    pub const FIRST_OF_HOST: u32 = ACTIONS.len() as u32;

    pub fn id(self) -> u32 {
        self as u32
    }
}

/// Why an internal action gives no answer.
pub enum ArgumentError {
    Misfit(Misfit),
    Limit(SolveError),
}

impl From<SolveError> for ArgumentError {
    fn from(error: SolveError) -> ArgumentError {
        ArgumentError::Limit(error)
    }
}

/// The resolved arguments of a call.
#[derive(Clone, Copy)]
pub struct Given<'a>(pub &'a [Term]);

impl<'a> Given<'a> {
    pub fn list(self, index: usize) -> Result<Vec<Term>, ArgumentError> {
        let list = Some(&self.0[index]).filter(|term| term.is_list());
        Ok(list.ok_or(ArgumentError::Misfit((index, "a list")))?.items().cloned().collect())
    }

    fn number(self, index: usize) -> Result<f64, ArgumentError> {
        self.0[index]
            .number()
            .filter(|number| !number.is_nan())
            .ok_or(ArgumentError::Misfit((index, "a number")))
    }

    /// Its items, or a string's characters.
    fn sequence(self, index: usize) -> Result<Vec<Term>, ArgumentError> {
        match self.0[index].as_text() {
            Some(text) if text.len() > LARGEST as usize / 2 => Err(SolveError::TooLarge.into()),
            Some(text) => Ok(text.chars().map(Term::text).collect()),
            None => self.list(index).map_err(|_| ArgumentError::Misfit((index, "a list or a string"))),
        }
    }

    /// A list of these items, or their string if the argument is a string.
    fn like(self, index: usize, items: Vec<Term>) -> Term {
        match self.0[index].as_text() {
            Some(_) => Term::text(items.iter().filter_map(Term::as_text).collect::<String>()),
            None => items.into(),
        }
    }

    /// The last argument must unify with this.
    pub fn result(self, value: impl Into<Term>) -> Answers {
        Answers::Unify(self.0[self.0.len() - 1].clone(), value.into())
    }
}

/// Terms as `.print` joins them.
pub fn joined(terms: &[Term]) -> Result<String, SolveError> {
    let mut line = String::new();
    for term in terms {
        match term {
            Term::Text(text) => line.push_str(text),
            Term::Variable(_, name) => line.extend([name.name(), "<no-value>"]),
            _ => line.push_str(&term.to_string()),
        }
        if line.len() > LARGEST as usize * BYTES_A_PART {
            return Err(SolveError::TooLarge);
        }
    }
    Ok(line)
}

fn each(pattern: &Term, terms: impl Iterator<Item = Term> + 'static) -> Answers {
    Answers::Each(pattern.clone(), Box::new(terms))
}

/// The items of a list, without copying it.
fn walk(list: &Term) -> impl Iterator<Item = Term> + use<> {
    let mut rest = list.clone();
    std::iter::from_fn(move || {
        let Term::List(link) = std::mem::take(&mut rest) else { return None };
        rest = link.tail.clone();
        Some(link.head.clone())
    })
}

pub fn test(primitive: Primitive, term: &Term) -> Option<bool> {
    Some(match primitive {
        Primitive::Empty => term.is_nil() || term.as_text() == Some(""),
        Primitive::IsAtom => matches!(term, Term::Atom(_)),
        Primitive::IsNumber => term.number().is_some(),
        Primitive::IsString => term.as_text().is_some(),
        Primitive::IsList => term.is_list(),
        Primitive::IsLiteral => term.key().is_some(),
        Primitive::IsStructure => term.is_list() || matches!(term, Term::Compound(_)),
        Primitive::IsGround => term.is_ground(),
        _ => return None,
    })
}

pub fn compute(
    primitive: Primitive,
    given: Given<'_>,
    bindings: &mut Bindings,
) -> Result<Answers, ArgumentError> {
    let terms = given.0;
    if primitive != Primitive::Member {
        terms.iter().try_for_each(|term| bindings.spend(term.size()))?;
    }
    if matches!(primitive, Primitive::Nth | Primitive::Reverse | Primitive::Delete | Primitive::Substring) {
        // These take a string apart, or hold a copy of it while they have more answers.
        terms.iter().filter_map(Term::as_text).try_for_each(|text| bindings.spend(4 * text.len() as u32))?;
    }
    Ok(match primitive {
        Primitive::Length if terms[0].is_list() => given.result(terms[0].items().count()),
        Primitive::Length => given.result(
            terms[0].as_text().ok_or(ArgumentError::Misfit((0, "a list or a string")))?.chars().count(),
        ),
        Primitive::Member if terms[1].is_list() => each(&terms[0], walk(&terms[1])),
        Primitive::Member => return Err(ArgumentError::Misfit((1, "a list"))),
        Primitive::Nth => nth(given)?,
        Primitive::Range => range(given)?,
        Primitive::Concat if terms[0].is_list() => {
            let lists = (0..terms.len() - 1).map(|index| given.list(index)).collect::<Result<Vec<_>, _>>()?;
            given.result(lists.concat())
        }
        Primitive::Concat => given.result(joined(&terms[..terms.len() - 1])?),
        Primitive::Reverse => given.result(given.like(0, given.sequence(0)?.into_iter().rev().collect())),
        Primitive::Delete => given.result(delete(given, bindings)?),
        Primitive::Sort => {
            let mut items = given.list(0)?;
            items.sort();
            given.result(items)
        }
        Primitive::Min | Primitive::Max => {
            let items = given.list(0)?.into_iter();
            let extreme = if primitive == Primitive::Min { items.min() } else { items.max() };
            extreme.map_or(Answers::Holds(false), |extreme| given.result(extreme))
        }
        Primitive::Union => given.result(Term::set([given.list(0)?, given.list(1)?].concat(), Term::Nil)),
        Primitive::Intersection | Primitive::Difference => {
            let (mut items, mut others) = (given.list(0)?, given.list(1)?);
            others.sort();
            items.retain(|item| others.binary_search(item).is_ok() == (primitive == Primitive::Intersection));
            given.result(Term::set(items, Term::Nil))
        }
        Primitive::Substring => substring(terms)?,
        Primitive::TermToString if terms[1].is_variable() => given.result(terms[0].to_string()),
        Primitive::TermToString => {
            room_for_names()?;
            let parsed = joined(&terms[1..])?
                .parse::<Term>()
                .map_err(|_| ArgumentError::Misfit((1, "the text of a term")))?;
            Answers::Unify(terms[0].clone(), bindings.attach(&Detached::from(parsed)))
        }
        Primitive::UpperCase => given.result(joined(&terms[..1])?.to_uppercase()),
        Primitive::LowerCase => given.result(joined(&terms[..1])?.to_lowercase()),
        Primitive::Univ => univ(&terms[0], given)?,
        _ => Answers::Holds(false),
    })
}

fn nth(given: Given<'_>) -> Result<Answers, ArgumentError> {
    let mut items: Box<dyn Iterator<Item = Term>> = match given.0[1].clone() {
        Term::Text(text) => {
            let mut at = 0;
            Box::new(std::iter::from_fn(move || {
                text[at..].chars().next().inspect(|letter| at += letter.len_utf8()).map(Term::text)
            }))
        }
        list if list.is_list() => Box::new(walk(&list)),
        _ => return Err(ArgumentError::Misfit((1, "a list or a string"))),
    };
    if given.0[0].is_variable() {
        let pairs = items.enumerate().map(|(index, item)| Term::list([index.into(), item]));
        return Ok(each(&Term::list([given.0[0].clone(), given.0[2].clone()]), pairs));
    }
    let item =
        Some(given.number(0)?).filter(|&index| index >= 0.0).and_then(|index| items.nth(index as usize));
    Ok(given.result(item.ok_or(ArgumentError::Misfit((0, "an index within the list")))?))
}

fn range(given: Given<'_>) -> Result<Answers, ArgumentError> {
    let (from, to) = (given.number(1)?, given.number(2)?);
    let step = if given.0.len() == 4 { given.number(3)? } else { 1.0 };
    if step == 0.0 {
        return Err(ArgumentError::Misfit((3, "a step other than 0")));
    }
    let is_within = move |number: &f64| {
        if step > 0.0 { (from..=to).contains(number) } else { (to..=from).contains(number) }
    };
    Ok(match &given.0[0] {
        Term::Variable(..) => each(
            &given.0[0],
            (0_u64..).map(move |count| from + count as f64 * step).take_while(is_within).map(Term::Number),
        ),
        known => Answers::Holds(
            known.number().is_some_and(|number| is_within(&number) && (number - from) % step == 0.0),
        ),
    })
}

fn delete(given: Given<'_>, bindings: &mut Bindings) -> Result<Term, ArgumentError> {
    if let [Term::Text(part), Term::Text(whole), _] = given.0 {
        return Ok(Term::text(whole.replace(part.as_str(), "")));
    }
    let mut kept = Vec::new();
    for (index, item) in given.sequence(1)?.into_iter().enumerate() {
        let goes = match given.0[0].number() {
            Some(number) => number.trunc() == index as f64,
            None => bindings.would_unify((&given.0[0], 0), (&item, 0))?,
        };
        kept.extend((!goes).then_some(item));
    }
    Ok(given.like(1, kept))
}

fn substring(terms: &[Term]) -> Result<Answers, SolveError> {
    let (part, whole) = (joined(&terms[..1])?, joined(&terms[1..2])?);
    let (mut byte, mut position) = (0, 0);
    // Occurrences may overlap, so each search begins one character after the last find.
    let positions = std::iter::from_fn(move || {
        let gap = whole.get(byte..)?.find(&part)?;
        position += whole[byte..byte + gap].chars().count() + 1;
        byte += gap + whole[byte + gap..].chars().next().map_or(1, char::len_utf8);
        Some(Term::from(position - 1))
    });
    Ok(match terms.get(2) {
        Some(wanted) => each(wanted, positions),
        None => each(&Term::Nil, positions.map(|_| Term::Nil)),
    })
}

fn univ(literal: &Term, given: Given<'_>) -> Result<Answers, ArgumentError> {
    if let (Some(key), Some(form)) = (literal.key(), literal.form()) {
        let name = Term::compound(key.name, form, Default::default(), Term::Nil);
        return Ok(given.result(vec![
            name,
            literal.arguments().to_vec().into(),
            literal.annotations().clone(),
        ]));
    }
    let misfit = ArgumentError::Misfit((1, "a list of a name, its arguments and its annotations"));
    let [name, arguments, annotations] = &given.list(1)?[..] else { return Err(misfit) };
    let (name, form) = match (name.key(), name.as_text()) {
        _ if !arguments.is_list() || !annotations.is_list() => return Err(misfit),
        (Some(key), _) => (key.name, if key.negated { Form::Negated } else { Form::Plain }),
        (_, Some(text)) => (room_for_names().map(|()| text.into())?, Form::Plain),
        _ => return Err(misfit),
    };
    let annotations = Term::set(annotations.items().cloned().collect(), Term::Nil);
    Ok(Answers::Unify(
        literal.clone(),
        Term::compound(name, form, arguments.items().cloned().collect(), annotations),
    ))
}
