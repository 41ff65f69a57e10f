//! The names and strings in an expression or a script.

use super::{quoted, run, through};

/// What differs between the languages of expressions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    JavaScript,
    Lua,
    /// A tree's, which has `@key`, and no comments or escapes.
    Script,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Name,
    Text,
    Comment,
    Other,
}

/// A name with any dotted parts, or the inside of a string. Members and the keys of records are not listed.
#[derive(Clone, Copy, Default)]
pub struct Item<'a> {
    pub text: &'a str,
    pub is_string: bool,
    pub is_called: bool,
    /// Whether `:=` follows.
    pub is_created: bool,
    /// For a string, the function and the place of the argument that it is in.
    pub call: Option<(&'a str, usize)>,
    /// For a string, the name that it is compared with.
    pub compared: Option<&'a str>,
}

/// What is being typed at the end of an expression.
pub enum Spot<'a> {
    /// With what there is of it.
    Name(&'a str),
    Text(Item<'a>),
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// Each token's kind, its text (of a string, the inside) and whether the end of the code cut it short.
fn tokens(code: &str, spelling: Spelling) -> Vec<(Token, &str, bool)> {
    let (mut tokens, mut rest) = (Vec::new(), code.trim_start());
    let comments: &[(&str, &str)] = match spelling {
        Spelling::JavaScript => &[("//", "\n"), ("/*", "*/")],
        Spelling::Lua => &[("--[[", "]]"), ("--", "\n")],
        Spelling::Script => &[],
    };
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        tokens.push(if let Some((open, close)) = comments.iter().find(|it| rest.starts_with(it.0)) {
            length = open.len() + through(&rest[open.len()..], close);
            (Token::Comment, "", !rest[open.len()..length].ends_with(close))
        } else if matches!(first, '"' | '\'') {
            let inside;
            (inside, length) = quoted(rest, spelling != Spelling::Script);
            (Token::Text, inside, inside.len() + 1 == rest.len())
        } else if is_in_name(first) || first == '@' && spelling == Spelling::Script {
            length += run(&rest[length..], is_in_name);
            while rest[length..].strip_prefix('.').is_some_and(|after| after.starts_with(is_in_name)) {
                length += 1 + run(&rest[length + 1..], is_in_name);
            }
            (if first.is_ascii_digit() { Token::Other } else { Token::Name }, &rest[..length], false)
        } else {
            let long =
                ["===", "!==", "==", "!=", "~=", ":=", ".."].into_iter().find(|it| rest.starts_with(it));
            length = long.map_or(length, str::len);
            (Token::Other, &rest[..length], false)
        });
        rest = rest[length..].trim_start();
    }
    tokens
}

pub fn items(code: &str, spelling: Spelling) -> Vec<Item<'_>> {
    let mut tokens = tokens(code, spelling);
    tokens.retain(|token| token.0 != Token::Comment);
    let of_kind = |kind, at: usize| tokens.get(at).filter(|token| token.0 == kind).map(|token| token.1);
    let sign = |at: usize| of_kind(Token::Other, at).unwrap_or_default();
    // Each open bracket, with the name before it and its commas so far.
    let (mut open, mut items) = (Vec::<(&str, Option<&str>, usize)>::new(), Vec::new());
    for (at, &(token, text, _)) in tokens.iter().enumerate() {
        let (before, after) = (sign(at.wrapping_sub(1)), sign(at + 1));
        let is_key =
            open.last().is_some_and(|it| it.0 == "{") && matches!((before, after), ("{" | ",", ":" | "="));
        match (token, text) {
            (Token::Name, _) if before != "." && !is_key => items.push(Item {
                text,
                is_called: after == "(",
                is_created: after == ":=",
                ..Item::default()
            }),
            (Token::Text, _) => {
                let compares = |sign: &str| matches!(sign, "==" | "===" | "!=" | "!==" | "~=");
                let left = of_kind(Token::Name, at.wrapping_sub(2)).filter(|_| compares(before));
                let compared = left.or(of_kind(Token::Name, at + 2).filter(|_| compares(after)));
                let call = open.iter().rev().take(8).find_map(|it| Some((it.1?, it.2)));
                items.push(Item { text, is_string: true, call, compared, ..Item::default() })
            }
            (Token::Other, "(") => open.push((text, of_kind(Token::Name, at.wrapping_sub(1)), 0)),
            (Token::Other, "[" | "{") => open.push((text, None, 0)),
            (Token::Other, ")" | "]" | "}") => _ = open.pop(),
            (Token::Other, ",") => open.last_mut().into_iter().for_each(|it| it.2 += 1),
            _ => {}
        }
    }
    items
}

/// `None` in a comment or a number, and just after a string.
pub fn spot(code: &str, spelling: Spelling) -> Option<Spot<'_>> {
    match tokens(code, spelling).last() {
        Some((Token::Comment, _, true)) => None,
        Some((Token::Text, _, true)) => items(code, spelling).pop().map(Spot::Text),
        _ if code.ends_with(['"', '\'']) => None,
        _ => {
            let word = &code[code.trim_end_matches(|it| is_in_name(it) || it == '.').len()..];
            let word = word.rsplit("..").next().unwrap_or(word);
            (!word.starts_with(|it: char| it.is_ascii_digit() || it == '.')).then_some(Spot::Name(word))
        }
    }
}
