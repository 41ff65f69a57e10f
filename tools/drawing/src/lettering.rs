//! Lines of text and their widths. There is no font here to measure, so the widths are those of a wide one.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub const LINE_HEIGHT: i32 = 15;
const COLUMNS: usize = 32;
/// Of one guard or action. The rest is in the fields and the text.
const MOST_LINES: usize = 6;
const LONGEST_TITLE: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Event,
    Guard,
    Action,
    Quiet,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub text: String,
    pub style: Style,
}

/// Breaks a text at its spaces, and indents all but the first line.
pub fn wrap(text: &str, style: Style) -> Vec<Line> {
    wrap_at(COLUMNS, text, style)
}

pub fn wrap_at(columns: usize, text: &str, style: Style) -> Vec<Line> {
    let mut lines = vec![String::new()];
    for word in text.split_whitespace() {
        let mut line = lines.pop().unwrap_or_default();
        let fits_alone = word.width() + 2 <= columns;
        if !line.is_empty() && line.width() + 1 + word.width() > columns && (fits_alone || line.width() > 8) {
            lines.push(std::mem::replace(&mut line, " ".to_owned()));
        }
        line.extend((!line.is_empty()).then_some(' '));
        for letter in word.chars().take(columns * (MOST_LINES + 1)) {
            // A word may overrun a little, which reads better than a break in it.
            if line.width() >= columns + 12 {
                lines.push(std::mem::replace(&mut line, "  ".to_owned()));
            }
            line.push(letter);
        }
        lines.push(line);
        if lines.len() > MOST_LINES {
            lines.truncate(MOST_LINES);
            lines[MOST_LINES - 1].push('…');
            break;
        }
    }
    lines.into_iter().filter(|text| !text.is_empty()).map(|text| Line { text, style }).collect()
}

/// Keeps so many lines, and says that there are more.
pub fn at_most(count: usize, mut lines: Vec<Line>) -> Vec<Line> {
    if lines.len() > count {
        lines.truncate(count - 1);
        lines.push(Line { text: "…".to_owned(), style: Style::Quiet });
    }
    lines
}

/// In the fixed-width font of 11 pixels.
pub fn width(lines: &[Line]) -> i32 {
    (lines.iter().map(|line| line.text.width()).max().unwrap_or(0) as f64 * 6.7).ceil() as i32
}

pub fn title(name: &str) -> String {
    let cut = name.char_indices().nth(LONGEST_TITLE);
    cut.map_or_else(|| name.to_owned(), |(at, _)| format!("{}…", &name[..at]))
}

/// In the bold font of 13 pixels.
pub fn title_width(name: &str) -> i32 {
    let width = |letter: char| match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | '\'' => 5,
        'f' | 'r' | 't' | '-' | '_' | '(' | ')' => 7,
        'm' | 'w' | 'M' | 'W' => 14,
        'a'..='z' | '0'..='9' => 9,
        'A'..='Z' => 10,
        _ => 6 + 5 * letter.width().unwrap_or(0) as i32,
    };
    title(name).chars().map(width).sum()
}
