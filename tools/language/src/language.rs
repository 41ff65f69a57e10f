//! The languages by name, and how each writes a comment.

use cunning_core::Source;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Chart,
    Tree,
    Plans,
    Reactions,
    Weights,
    /// Any TOML that is not weights.
    Rules,
    Cases,
}

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

/// The comment that ends on the line above an offset, without its marks.
pub fn comment_above(source: &Source, at: usize, language: Language) -> String {
    let before = &source.text()[..line_start(source.text(), at)];
    let (mark, (open, close)) = match language {
        Language::Chart | Language::Tree => ("\0", ("<!--", "-->")),
        Language::Plans => ("//", ("/*", "*/")),
        Language::Reactions => ("%", ("/*", "*/")),
        Language::Weights | Language::Rules | Language::Cases => ("#", ("\0", "\0")),
    };
    let block = before.strip_suffix('\n').and_then(|it| it.trim_end_matches([' ', '\t']).strip_suffix(close));
    let block = block.and_then(|it| it.rsplit_once(open));
    // A comment at the end of a line is about that line.
    if let Some((_, inside)) =
        block.filter(|(ahead, _)| ahead[line_start(ahead, ahead.len())..].trim().is_empty())
    {
        return inside.lines().map(str::trim).collect::<Vec<_>>().join("\n").trim().to_owned();
    }
    let is_label = |line: &&str| line.starts_with('@') && !line.contains(' ');
    let lines = before.lines().rev().map(str::trim).skip_while(is_label);
    let mut lines: Vec<&str> = lines.map_while(|line| Some(line.strip_prefix(mark)?.trim())).collect();
    lines.reverse();
    lines.join("\n")
}
