use std::fmt::{self, Display, Formatter};

use super::{ARGUMENT, SIGNS, TOP, escaped, infix};
use crate::Term;

/// A term as Prolog reads it, with no space that it can do without.
pub struct Spelt<'a>(pub &'a Term);

impl Display for Spelt<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        write(self.0, TOP, &mut text);
        f.pad(&text)
    }
}

/// Two signs in a row would read as one.
fn append(piece: &str, text: &mut String) {
    let is_sign = |letter| SIGNS.contains(letter);
    if text.ends_with(is_sign) && piece.starts_with(is_sign) {
        text.push(' ');
    }
    text.push_str(piece);
}

fn write_all<'a>(terms: impl Iterator<Item = &'a Term>, text: &mut String) {
    for (index, term) in terms.enumerate() {
        text.push_str(if index == 0 { "" } else { "," });
        write(term, ARGUMENT, text);
    }
}

fn write(term: &Term, highest: u16, text: &mut String) {
    let name = term.name().map_or("", |name| name.name());
    match (term, term.arguments(), infix(name)) {
        (Term::Text(string), ..) => text.push_str(&format!("\"{}\"", escaped(string, '"'))),
        (Term::List(_), ..) => {
            text.push('[');
            write_all(term.items(), text);
            if !term.ending().is_nil() {
                text.push('|');
                write(term.ending(), ARGUMENT, text);
            }
            text.push(']');
        }
        (_, [left, right], Some((priority, left_highest, right_highest))) => {
            let (open, close) = if priority > highest { ("(", ")") } else { ("", "") };
            text.push_str(open);
            write(left, left_highest, text);
            append(
                &if name.contains(char::is_alphabetic) { format!(" {name} ") } else { name.to_owned() },
                text,
            );
            write(right, right_highest, text);
            text.push_str(close);
        }
        (Term::Compound(_) | Term::Atom(_), arguments, _) => {
            append(if name == "," { "','" } else { name }, text);
            if !arguments.is_empty() {
                text.push('(');
                write_all(arguments.iter(), text);
                text.push(')');
            }
        }
        _ => append(&term.to_string(), text),
    }
}
