use cunning_core::Place;

/// Whether a person who types `wanted` means this option or part: its whole label, its `FILE:LINE`, a state that it
/// leads to or, if it is no transition, any word of it.
pub fn is_called(label: &str, source: Option<&Place>, wanted: &str) -> bool {
    let wanted = wanted.trim();
    let is_here = |place: &Place| {
        let is_line = |(file, line): (&str, &str)| {
            line.parse() == Ok(place.line) && place.file.rsplit('/').next() == file.rsplit('/').next()
        };
        wanted.rsplit_once(':').is_some_and(is_line)
    };
    match wanted.contains('→') {
        true => label.eq_ignore_ascii_case(&wanted.replace('→', "->")),
        false => {
            [label].into_iter().chain(words(label)).any(|name| name.eq_ignore_ascii_case(wanted))
                || source.is_some_and(is_here)
        }
    }
}

/// Whether a person who types `wanted` means the agent of this name.
pub fn is_same_agent(name: &str, wanted: &str) -> bool {
    name.eq_ignore_ascii_case(wanted.trim())
}

/// The words that an option can be called by.
pub fn words(label: &str) -> impl Iterator<Item = &str> {
    let (text, is_transition) = match label.split_once(" -> ") {
        Some((_, targets)) => (targets, true),
        None => (if label.ends_with(" (stays)") { "" } else { label }, false),
    };
    let is_in_word = move |letter: char| {
        letter.is_alphanumeric() || "_#-".contains(letter) || is_transition && letter == '.'
    };
    let last = text.rsplit(' ').next().filter(|last| !last.chars().all(is_in_word));
    text.split(move |letter| !is_in_word(letter)).chain(last).filter(|word| !word.is_empty())
}
