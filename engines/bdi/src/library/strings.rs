//! The internal actions on strings.

use cunning_logic::Term;
use cunning_logic::machine::{
    Answers, BYTES_A_PART, Bindings, Detached, LARGEST, SolveError, room_for_names,
};
use regex_lite::RegexBuilder;

use super::{ArgumentError, Given, Primitive, each, misfit};

const LONGEST: usize = LARGEST as usize * BYTES_A_PART;
/// Of a compiled regular expression.
const PATTERN_BYTES: usize = 1 << 16;

/// Terms as `.print` joins them.
pub fn joined(terms: &[Term]) -> Result<String, SolveError> {
    let mut line = String::new();
    for term in terms {
        match term {
            Term::Text(text) => line.push_str(text),
            Term::Variable(_, name) => line.extend([name.name(), "<no-value>"]),
            _ => line.push_str(&term.to_string()),
        }
        if line.len() > LONGEST {
            return Err(SolveError::TooLarge);
        }
    }
    Ok(line)
}

/// A string's contents, or any other term as it prints.
pub fn spelt(term: &Term) -> String {
    term.as_text().map_or_else(|| term.to_string(), str::to_owned)
}

pub fn compute(
    primitive: Primitive,
    given: Given<'_>,
    bindings: &mut Bindings,
) -> Result<Answers, ArgumentError> {
    let terms = given.0;
    Ok(match primitive {
        Primitive::Substring => substring(given)?,
        Primitive::Delete => given.result(replaced(&spelt(&terms[1]), (given, 0), "", bindings)?),
        Primitive::Replace => {
            let with = terms[2].as_text().ok_or(misfit(2, "a string"))?;
            given.result(replaced(&spelt(&terms[0]), (given, 1), with, bindings)?)
        }
        Primitive::TermToString if terms[1].is_variable() => given.result(terms[0].to_string()),
        Primitive::TermToString => {
            room_for_names()?;
            let parsed = joined(&terms[1..])?.parse::<Term>().map_err(|_| misfit(1, "the text of a term"))?;
            Answers::Unify(terms[0].clone(), bindings.attach(&Detached::from(parsed)))
        }
        Primitive::UpperCase => given.result(joined(&terms[..1])?.to_uppercase()),
        _ => given.result(joined(&terms[..1])?.to_lowercase()),
    })
}

/// Replaces each match of a regular expression. In `with`, `$1` is a group and a backslash quotes, as in Java.
fn replaced(
    text: &str,
    (given, index): (Given<'_>, usize),
    with: &str,
    bindings: &mut Bindings,
) -> Result<String, ArgumentError> {
    let pattern = given.0[index].as_text().ok_or(misfit(index, "a string"))?;
    let regex = RegexBuilder::new(pattern).size_limit(PATTERN_BYTES).build();
    let regex =
        regex.map_err(|_| misfit(index, "a regular expression with no look-around or back-reference"))?;
    // A repetition may stand for many states, and one that has no end may read all the rest for each match.
    let states = if pattern.contains('{') { PATTERN_BYTES / 32 } else { pattern.len() + 1 };
    let work = |bytes: usize| u32::try_from(bytes.saturating_mul(states) / 8).unwrap_or(u32::MAX);
    bindings.spend(work(text.len()))?;
    let (mut result, mut copied) = (String::new(), 0);
    for groups in regex.captures_iter(text) {
        let Some(found) = groups.get(0) else { continue };
        let may_reread = pattern.contains(['*', '+', '{']) && pattern.contains(['|', '?']);
        bindings.spend(work(if may_reread { text.len() - copied } else { 0 }).max(8 + with.len() as u32))?;
        result.push_str(&text[copied..found.start()]);
        copied = found.end();
        let mut letters = with.chars();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => result.extend(letters.next()),
                '$' => {
                    let group = letters.next().and_then(|digit| digit.to_digit(10)).map(|it| it as usize);
                    let group = group.filter(|&group| group < groups.len());
                    let group = group.ok_or(misfit(2, "a string in which each `$` names a group"))?;
                    result.push_str(groups.get(group).map_or("", |it| it.as_str()));
                }
                _ => result.push(letter),
            }
            if result.len() > LONGEST {
                return Err(SolveError::TooLarge.into());
            }
        }
    }
    Ok(result + &text[copied..])
}

fn substring(given: Given<'_>) -> Result<Answers, ArgumentError> {
    let terms = given.0;
    if terms[1].is_variable() && terms.len() > 2 {
        let letters: Vec<char> = spelt(&terms[0]).chars().collect();
        let end = if terms.len() == 4 { given.number(3)? } else { letters.len() as f64 };
        let part = Some(given.number(2)?).filter(|start| *start >= 0.0);
        let part = part.and_then(|start| letters.get(start as usize..end as usize));
        let part = part.ok_or(misfit(2, "the start of a range within the string"))?;
        return Ok(Answers::Unify(terms[1].clone(), Term::text(String::from_iter(part))));
    }
    let (part, whole) = (joined(&terms[..1])?, joined(&terms[1..2])?);
    let (mut byte, mut position, length, count) = (0, 0, part.chars().count(), terms.len() - 2);
    // Occurrences may overlap, so each search begins one character after the last find.
    let places = std::iter::from_fn(move || {
        let gap = whole.get(byte..)?.find(&part)?;
        position += whole[byte..byte + gap].chars().count() + 1;
        byte += gap + whole[byte + gap..].chars().next().map_or(1, char::len_utf8);
        let (first, last) = (position as f64 - 1.0, (position + length) as f64 - 2.0);
        Some(Term::list([first, last].into_iter().take(count)))
    });
    // With no position asked for, it is a test.
    Ok(each(&terms[2..].to_vec().into(), places.take(if count == 0 { 1 } else { usize::MAX })))
}
