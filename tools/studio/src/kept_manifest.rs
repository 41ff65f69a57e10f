//! The one manifest beside the tests that are kept of a user's game.

use std::cmp::Reverse;

use cunning_core::BrainKind;

/// Gives a brain's files their own kind. They keep any words that they had and that it lacks, since an earlier test may
/// have been kept from another build of the game.
pub fn add_kind(kinds: &mut Vec<BrainKind>, mut new: BrainKind) {
    let earlier = kinds.iter().find(|kind| new.files.iter().any(|file| kind.has_file(file)));
    for old in earlier.into_iter().flat_map(|kind| &kind.words) {
        if new.words.iter().all(|word| (word.role, &word.name) != (old.role, &old.name)) {
            new.words.push(old.clone());
        }
    }
    kinds.retain_mut(|kind| {
        let moved = kind.files.extract_if(.., |file| new.files.contains(file)).count();
        moved == 0 || !kind.files.is_empty()
    });
    let is_alike = |kind: &&mut BrainKind| {
        (rank(kind), kind.closed, &kind.words) == (rank(&new), new.closed, &new.words)
    };
    match kinds.iter_mut().find(is_alike) {
        Some(alike) => alike.files.append(&mut new.files),
        None => kinds.push(new),
    }
    kinds.iter_mut().for_each(|kind| kind.files.sort());
    kinds.sort_by_key(rank);
}

/// The first kind that has a file counts, and `a.asl` also fits `orcs/a.asl`. So the deepest names go first, and patterns last.
fn rank(kind: &BrainKind) -> Reverse<Option<usize>> {
    let depth = |file: &String| (!file.contains('*')).then(|| file.matches(['/', '\\']).count());
    Reverse(kind.files.iter().map(depth).min().flatten())
}

#[cfg(test)]
mod tests {
    use cunning_core::{HostDeclaration, Role};

    use super::*;

    fn kind(file: &str, events: &[&str]) -> BrainKind {
        let words =
            events.iter().map(|name| HostDeclaration::new(Role::Event, name, Vec::new(), "")).collect();
        BrainKind { files: vec![file.to_owned()], words, ..BrainKind::default() }
    }

    #[test]
    fn each_file_keeps_its_own_words_and_files_with_the_same_share_a_kind() {
        let mut kinds = vec![kind("*", &[])];
        for (file, event) in [
            ("orcs/a.asl", "x"),
            ("a.asl", "y"),
            ("b.asl", "y"),
            ("c.asl", "y"),
            ("c.asl", "z"),
            ("b.asl", "y"),
        ] {
            add_kind(&mut kinds, kind(file, &[event]));
        }
        let words = |file| {
            let kind = kinds.iter().find(|kind| kind.has_file(file)).unwrap();
            kind.words.iter().map(|word| word.name.as_str()).collect::<String>()
        };
        assert_eq!(["orcs/a.asl", "a.asl", "b.asl", "c.asl", "d.asl"].map(words), ["x", "y", "y", "zy", ""]);
        assert_eq!(kinds.len(), 4);
    }
}
