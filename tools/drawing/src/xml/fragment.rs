//! Pieces of XML as text: writing, escaping and indenting them.

use cunning_core::Problem;

/// Of the tag that a text starts with.
pub fn tag_length(text: &str) -> usize {
    let mut quote = None;
    let end = text.find(|letter| {
        if matches!(letter, '"' | '\'') && quote.is_none_or(|open| open == letter) {
            quote = quote.xor(Some(letter));
        }
        letter == '>' && quote.is_none()
    });
    end.map_or(text.len(), |end| end + 1)
}

/// It leaves `>` and the other kind of quote as they are, as a person would.
pub fn escape(value: &str, quote: char) -> String {
    let entity = if quote == '"' { "&quot;" } else { "&apos;" };
    value.replace('&', "&amp;").replace('<', "&lt;").replace(quote, entity)
}

pub fn checked_name(name: &str) -> Result<&str, Problem> {
    let is_legal = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(|letter| letter.is_alphanumeric() || "_-.:".contains(letter));
    is_legal.then_some(name).ok_or_else(|| Problem::new(format!("`{name:.60}` cannot be a name in XML")))
}

/// An opening tag without its `>`.
pub fn opening(tag: &str, attributes: &[(String, String)]) -> Result<String, Problem> {
    attributes.iter().try_fold(format!("<{}", checked_name(tag)?), |text, (name, value)| {
        Ok(format!("{text} {}=\"{}\"", checked_name(name)?, escape(value, '"')))
    })
}

/// `close in` as `CloseIn`.
pub fn identifier(words: &str, otherwise: &str) -> String {
    let capitalised = words
        .split(|letter: char| !letter.is_alphanumeric())
        .flat_map(|word| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)));
    let name: String = capitalised.collect();
    if name.starts_with(char::is_alphabetic) { name } else { otherwise.to_owned() }
}

/// The name itself if that is free, and else with the least number that is.
pub fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = wanted.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// Swaps one indentation for another. A line that starts inside a value or a text is left alone, since its spaces count.
pub fn reindent(fragment: &str, from: &str, to: &str) -> String {
    let (mut result, mut rest) = (String::new(), fragment);
    let mut starts_line = true;
    while !rest.is_empty() {
        let closing = |close: &str| rest.find(close).map_or(rest.len(), |end| end + close.len());
        let (length, kind) = match rest.as_bytes() {
            [b'<', b'!', b'-', b'-', ..] => (closing("-->"), Piece::Loose),
            [b'<', b'!', b'[', ..] => (closing("]]>"), Piece::Text),
            [b'<', ..] => (tag_length(rest), Piece::Tag),
            _ => {
                let length = rest.find('<').unwrap_or(rest.len());
                (length, if rest[..length].trim().is_empty() { Piece::Loose } else { Piece::Text })
            }
        };
        let mut quote = None;
        for (number, line) in rest[..length].split_inclusive('\n').enumerate() {
            let is_free = quote.is_none() && (kind != Piece::Text || line.trim().is_empty());
            if starts_line && (is_free || number == 0) && line != "\n" {
                result += to;
                result += line.strip_prefix(from).unwrap_or(line.trim_start_matches([' ', '\t']));
            } else {
                result += line;
            }
            for letter in line.chars().filter(|it| kind == Piece::Tag && matches!(it, '"' | '\'')) {
                quote = if quote.is_none_or(|open| open == letter) { quote.xor(Some(letter)) } else { quote };
            }
            starts_line = line.ends_with('\n');
        }
        rest = &rest[length..];
    }
    result
}

#[derive(PartialEq)]
enum Piece {
    Tag,
    Text,
    /// Space or a comment.
    Loose,
}
