use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\n\f\u{a0}]+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
pub enum Token {
    #[regex(r"[a-z][A-Za-z0-9_]*")]
    #[regex(r"'[^'\n]*'")]
    Name,
    /// The name of an internal action or a function.
    #[regex(r"\.?[a-z][A-Za-z0-9_]*(\.[A-Za-z_][A-Za-z0-9_]*)+|\.[a-z][A-Za-z0-9_]*")]
    Dotted,
    /// Any name at all, which only generated text may hold.
    #[regex(r"`[^`\n]*`")]
    Raw,
    #[regex(r"[A-Z_][A-Za-z0-9_]*")]
    Variable,
    #[regex(r"([0-9]+|[0-9]*\.[0-9]+)([eE][+-]?[0-9]+)?")]
    Number,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    Text,
    #[regex(r"[()\[\]{},;.:!?@~^&|+*/<>=-]|:-|<-|<=|>=|==|\\==|=\.\.|\*\*|::|<:|\|&\||\|\|\|")]
    Sign,
    #[token("/*", block_comment)]
    Comment,
    End,
}

fn block_comment(lexer: &mut Lexer<'_, Token>) -> bool {
    lexer.remainder().find("*/").inspect(|length| lexer.bump(length + 2)).is_some()
}
