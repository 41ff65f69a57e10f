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
    #[regex(r"\.[a-zA-Z_]+")]
    Member,
    #[regex(r"===?|!==?|<=?|>=?|&&|\|\||\*\*|[-+*/%!?:(),;]")]
    Symbol,
}

/// The text between a string literal's quotes.
pub(crate) fn unquote(literal: &str) -> String {
    let mut letters = literal[1..literal.len() - 1].chars();
    let mut text = String::new();
    while let Some(letter) = letters.next() {
        text.push(match letter {
            '\\' => match letters.next() {
                Some('n') => '\n',
                Some('t') => '\t',
                escaped => escaped.unwrap_or('\\'),
            },
            plain => plain,
        });
    }
    text
}
