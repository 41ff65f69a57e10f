//! Terms in Prolog's spelling. An operator is an ordinary structure here, and arithmetic waits for `is`.
//!
//! As in AgentSpeak, an atom that needs quotes keeps them in its name, so the two languages share their terms.

mod read;
mod write;

pub use read::Reader;
pub use write::Spelt;

use crate::Symbol;

const TOP: u16 = 1200;
const ARGUMENT: u16 = 999;
const SIGNS: &str = "+-*/\\^<>=~:.?@#&$";

/// An operator's priority, and the highest that its left and right operands may have.
fn infix(name: &str) -> Option<(u16, u16, u16)> {
    let (priority, left, right) = match name {
        ":-" => (TOP, 1, 1),
        ";" => (1100, 1, 0),
        "->" => (1050, 1, 0),
        "," => (1000, 1, 0),
        "=" | "\\=" | "==" | "\\==" | "@<" | "@>" | "@=<" | "@>=" | "=.." | "is" => (700, 1, 1),
        "=:=" | "=\\=" | "<" | ">" | "=<" | ">=" => (700, 1, 1),
        "?" => (600, 1, 1),
        "@" => (550, 1, 1),
        "+" | "-" => (500, 0, 1),
        "*" | "/" | "//" | "mod" | "rem" | "div" => (400, 0, 1),
        "**" => (200, 1, 1),
        "^" | ":" => (200, 1, 0),
        _ => return None,
    };
    Some((priority, priority - left, priority - right))
}

fn prefix(name: &str) -> Option<u16> {
    match name {
        ":-" => Some(TOP),
        "\\+" | "not" => Some(900),
        "-" | "+" => Some(200),
        _ => None,
    }
}

/// The atom that has this text.
pub fn atom(text: &str) -> Symbol {
    let is_word = text.starts_with(|first: char| first.is_ascii_lowercase())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    let is_sign = !text.is_empty() && text.chars().all(|letter| SIGNS.contains(letter));
    if is_word || is_sign || matches!(text, "," | ";" | "!") {
        return Symbol::new(text);
    }
    Symbol::new(&format!("'{}'", escaped(text, '\'')))
}

/// An atom's text, without its quotes.
pub fn text_of(atom: Symbol) -> String {
    if atom.name().starts_with('\'') { unquoted(atom.name()) } else { atom.name().to_owned() }
}

fn escaped(text: &str, quote: char) -> String {
    text.replace('\\', "\\\\").replace('\n', "\\n").replace(quote, &format!("\\{quote}"))
}

fn unquoted(quoted: &str) -> String {
    let mut letters = quoted.chars();
    let (quote, _) = (letters.next(), letters.next_back());
    std::iter::from_fn(|| match letters.next()? {
        '\\' => letters.next().map(|letter| match letter {
            'n' => '\n',
            't' => '\t',
            other => other,
        }),
        doubled if Some(doubled) == quote => letters.next(),
        plain => Some(plain),
    })
    .collect()
}
