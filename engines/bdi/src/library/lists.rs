//! The internal actions on lists, most of which take a string as a list of its characters.

use cunning_logic::Term;
use cunning_logic::machine::{Answers, Bindings};

use super::{ArgumentError, Given, Primitive, each, joined, like, misfit};

/// The items of a list, without copying it.
fn walk(list: &Term) -> impl Iterator<Item = Term> + use<> {
    let mut rest = list.clone();
    std::iter::from_fn(move || {
        let Term::List(link) = std::mem::take(&mut rest) else { return None };
        rest = link.tail.clone();
        Some(link.head.clone())
    })
}

pub fn compute(
    primitive: Primitive,
    given: Given<'_>,
    bindings: &mut Bindings,
) -> Result<Answers, ArgumentError> {
    let terms = given.0;
    Ok(match primitive {
        Primitive::Length if terms[0].is_list() => given.result(terms[0].items().count()),
        Primitive::Length => {
            given.result(terms[0].as_text().ok_or(misfit(0, "a list or a string"))?.chars().count())
        }
        Primitive::Member if terms[1].is_list() => each(&terms[0], walk(&terms[1])),
        Primitive::Member => return Err(misfit(1, "a list")),
        Primitive::Nth => nth(given)?,
        Primitive::Range => range(given)?,
        Primitive::Concat if terms[0].is_list() => {
            let lists = (0..terms.len() - 1).map(|index| given.list(index)).collect::<Result<Vec<_>, _>>()?;
            given.result(lists.concat())
        }
        Primitive::Concat => given.result(joined(&terms[..terms.len() - 1])?),
        Primitive::Reverse => given.result(like(&terms[0], given.sequence(0)?.into_iter().rev().collect())),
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
        Primitive::Prefix | Primitive::Suffix | Primitive::Sublist => slices(primitive, given)?,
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
        _ => return Err(misfit(1, "a list or a string")),
    };
    if given.0[0].is_variable() {
        let pairs = items.enumerate().map(|(index, item)| Term::list([index.into(), item]));
        return Ok(each(&Term::list([given.0[0].clone(), given.0[2].clone()]), pairs));
    }
    let item =
        Some(given.number(0)?).filter(|&index| index >= 0.0).and_then(|index| items.nth(index as usize));
    Ok(given.result(item.ok_or(misfit(0, "an index within the list"))?))
}

/// It counts in whole numbers, as Jason does.
fn range(given: Given<'_>) -> Result<Answers, ArgumentError> {
    let (from, to) = (given.number(1)?.trunc(), given.number(2)?.trunc());
    let step = if given.0.len() == 4 { given.number(3)?.trunc() } else { 1.0 };
    if step == 0.0 {
        return Err(misfit(3, "a whole step other than 0"));
    }
    let is_within = move |number: &f64| {
        if step > 0.0 { (from..=to).contains(number) } else { (to..=from).contains(number) }
    };
    Ok(match &given.0[0] {
        Term::Variable(..) => each(
            &given.0[0],
            (0_u64..).map(move |count| from + count as f64 * step).take_while(is_within).map(Term::Number),
        ),
        known => Answers::Holds(known.number().is_some_and(|number| is_within(&number.trunc()))),
    })
}

fn delete(given: Given<'_>, bindings: &mut Bindings) -> Result<Term, ArgumentError> {
    let place = given.0.len() - 2;
    let (mut items, whole) = (given.sequence(place)?, &given.0[place]);
    if place == 2 || given.0[0].number().is_some() {
        let start = given.number(0)?.trunc();
        let end = if place == 2 { given.number(1)?.trunc() } else { start + 1.0 };
        // A string is left whole unless all of the range is in it.
        if whole.is_list() || start >= 0.0 && end <= items.len() as f64 {
            let mut index = 0_u32..;
            items.retain(|_| index.next().is_none_or(|index| !(start..end).contains(&index.into())));
        }
        return Ok(like(whole, items));
    }
    // As in Jason, the first match fixes the pattern's variables for the later ones.
    let (mark, mut kept, mut has_matched) = (bindings.mark(), Vec::new(), false);
    for item in items {
        let before = bindings.mark();
        let goes = bindings.unify((&given.0[0], 0), (&item, 0))?;
        if has_matched || !goes {
            bindings.undo(before);
        }
        has_matched |= goes;
        kept.extend((!goes).then_some(item));
    }
    bindings.undo(mark);
    Ok(like(whole, kept))
}

/// Longest first, and the empty one last.
fn slices(primitive: Primitive, given: Given<'_>) -> Result<Answers, ArgumentError> {
    let (items, whole, wanted) = (given.sequence(1)?, given.0[1].clone(), &given.0[0]);
    let count = items.len();
    let length = wanted.as_text().map(|text| text.chars().count());
    let length = length.or_else(|| wanted.ending().is_nil().then(|| wanted.items().count()));
    let starts = 0..if primitive == Primitive::Prefix { count.min(1) } else { count };
    let ranges = starts.flat_map(move |start| {
        let least = if primitive == Primitive::Suffix { count } else { start + 1 };
        let ends =
            length.map_or(least..=count, |length| least.max(start + length)..=count.min(start + length));
        ends.rev().map(move |end| start..end)
    });
    let parts = ranges.chain(std::iter::once(0..0)).map(move |range| like(&whole, items[range].to_vec()));
    // A search estimates what a choice holds by its count of answers, so the copy of the items shows in that.
    let most =
        count.saturating_mul(if length.is_none() && primitive == Primitive::Sublist { count } else { 1 });
    Ok(Answers::EachBuilt(wanted.clone(), Box::new(parts.take(most.saturating_add(1)))))
}
