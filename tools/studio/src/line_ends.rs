//! Gives an edited text the line ends and the byte-order mark that its file had. The editor knows only LF.

use std::collections::{HashMap, VecDeque};

/// Each line, and its end.
fn lines(mut text: &str) -> Vec<(&str, &str)> {
    let mut lines = Vec::new();
    while let Some(at) = text.find(['\r', '\n']) {
        let end = at + if text[at..].starts_with("\r\n") { 2 } else { 1 };
        lines.push((&text[..at], &text[at..end]));
        text = &text[end..];
    }
    lines.push((text, ""));
    lines
}

/// In a file that mixes them, a line that was not edited keeps its own end, and a new one gets the commonest.
pub fn restore(text: &str, before: &str) -> String {
    let bare = before.trim_start_matches('\u{feff}');
    let (old, new) = (lines(bare), lines(text));
    let count = |end: &&str| old.iter().filter(|line| line.1 == *end).count();
    let usual = ["\r", "\r\n", "\n"].into_iter().max_by_key(count).unwrap_or("\n");
    let head = old.iter().zip(&new).take_while(|(old, new)| old.0 == new.0).count();
    let tail = old[head..]
        .iter()
        .rev()
        .zip(new[head..].iter().rev())
        .take_while(|(old, new)| old.0 == new.0)
        .count();
    let mut between: HashMap<&str, VecDeque<&str>> = HashMap::new();
    old[head..old.len() - tail]
        .iter()
        .for_each(|&(line, end)| between.entry(line).or_default().push_back(end));
    let mut restored = before[..before.len() - bare.len()].to_owned();
    for (index, &(line, end)) in new.iter().enumerate() {
        let own = match new.len() - index {
            from_the_end if from_the_end <= tail => Some(old[old.len() - from_the_end].1),
            _ if index < head => Some(old[index].1),
            _ => between.get_mut(line).and_then(VecDeque::pop_front),
        };
        // A CR and then an empty line's LF would be read as one end.
        let is_sound =
            |own: &&str| !(own.is_empty() || *own == "\n" && line.is_empty() && restored.ends_with('\r'));
        let own = own.or(Some(usual)).filter(is_sound).unwrap_or(if restored.ends_with('\r') {
            "\r"
        } else {
            usual
        });
        restored.extend([line, if end.is_empty() { "" } else { own }]);
    }
    restored
}

#[cfg(test)]
mod tests {
    use cunning_core::Source;

    use super::restore;

    #[test]
    fn only_the_edited_lines_change_whatever_the_file_ends_its_lines_with() {
        for before in ["", "a", "a\nb\n", "\u{feff}a\r\nb\r\n", "a\rb\r", "a\r\nb\nc\r\n\n"] {
            assert_eq!(restore(Source::new("", before).text(), before), before);
        }
        assert_eq!(restore("new\na\nb\nc\nlast\n", "a\r\nb\nc\r\n"), "new\r\na\r\nb\nc\r\nlast\r\n");
        assert_eq!(restore("a\nb\nc", "\u{feff}a\rb"), "\u{feff}a\rb\rc");
        assert_eq!(Source::new("", &restore("a\n\nc\n", "a\rb\n\nc\n")).text(), "a\n\nc\n");
    }
}
