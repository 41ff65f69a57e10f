use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"\s+")]
pub(crate) enum Token {
    #[regex(r"([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")]
    Number,
    #[regex(r#"'([^'\\]|\\.)*'|"([^"\\]|\\.)*""#)]
    String,
    /// A dotted path is one name, so that `_event.name` and `Math.abs` need no objects.
    #[regex(r"[\p{L}_$][\p{L}\p{N}_$]*(\.[\p{L}_$][\p{L}\p{N}_$]*)*")]
    Name,
    #[regex(r"\.[\p{L}_$][\p{L}\p{N}_$]*")]
    Member,
    #[regex(r"=|===?|!==?|~=|<=?|>=?|&&?|\|\|?|\*\*|\+\+|--|--\[\[|//|/\*|\.\.|[-+*/%]=?|[!?:(),;\[\]{}^#]")]
    Symbol,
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
