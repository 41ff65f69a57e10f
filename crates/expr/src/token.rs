use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"\s+")]
pub(crate) enum Token {
    #[regex(r"([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")]
    Number,
    #[regex(r#"'([^'\\]|\\.)*'|"([^"\\]|\\.)*""#)]
    String,
    /// A dotted path is one name, so that `_event.name` and `Math.abs` need no objects.
    #[regex(r"[a-zA-Z_$]|[^\x00-\x7F\s]", rest_of_path)]
    Name,
    #[regex(r"\.([a-zA-Z_$]|[^\x00-\x7F\s])", rest_of_name)]
    Member,
    #[regex(r"=|===?|!==?|~=|<=?|>=?|&&?|\|\|?|\*\*|\+\+|--|--\[\[|//|/\*|\.\.|[-+*/%]=?|[!?:(),;\[\]{}^#]")]
    Symbol,
}

fn starts_name(letter: char) -> bool {
    letter.is_alphabetic() || letter == '_' || letter == '$'
}

/// A pattern for all of Unicode's letters would compile to 200 KB.
fn rest_of_name(lexer: &mut Lexer<Token>) -> bool {
    let (is_name, rest) = (lexer.slice().ends_with(starts_name), lexer.remainder());
    if is_name {
        lexer.bump(rest.find(|next: char| !starts_name(next) && !next.is_numeric()).unwrap_or(rest.len()));
    }
    is_name
}

fn rest_of_path(lexer: &mut Lexer<Token>) -> bool {
    let is_name = rest_of_name(lexer);
    while is_name
        && let Some(first) = lexer.remainder().strip_prefix('.').and_then(|rest| rest.chars().next())
        && starts_name(first)
    {
        lexer.bump(1 + first.len_utf8());
        rest_of_name(lexer);
    }
    is_name
}

/// The text between a string literal's quotes.
pub(crate) fn unquote(literal: &str) -> String {
    let (mut rest, mut units) = (&literal[1..literal.len() - 1], Vec::new());
    while let Some((before, escaped)) = rest.split_once('\\') {
        units.extend(before.encode_utf16());
        let code =
            |digits: usize| Some((u16::from_str_radix(escaped.get(1..=digits)?, 16).ok()?, digits + 1));
        let known = match escaped.chars().next() {
            Some('u') => code(4),
            Some('x') => code(2),
            Some(letter) => "btnvfr".find(letter).map(|index| (8 + index as u16, 1)),
            None => None,
        };
        // Any other letter stands for itself.
        let length = known.map_or(escaped.chars().next().map_or(0, char::len_utf8), |known| known.1);
        units.extend(known.map_or(escaped[..length].encode_utf16().collect(), |known| vec![known.0]));
        rest = &escaped[length..];
    }
    String::from_utf16_lossy(&units) + rest
}
