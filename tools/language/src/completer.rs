//! Each language says which kinds of name fit at the cursor, and this finds them.

use std::collections::BTreeSet;

use cunning_core::{HostDeclaration, Source, portable_path};

use crate::analysis::touches;
use crate::index::{Kind, Reach};
use crate::language::Language;
use crate::programs::join_path;
use crate::{Analysis, builtins, host_words};

/// One thing that may be typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The text to put in.
    pub label: String,
    /// What it names.
    pub kind: Kind,
    /// A few words to show beside it.
    pub detail: String,
    /// What it means, as plain text.
    pub about: String,
}

/// Gathers options. Of two with one label, the first stays.
pub(crate) struct Completer<'a> {
    pub analysis: &'a Analysis,
    pub language: Language,
    pub source: &'a Source,
    pub words: &'a [HostDeclaration],
    pub at: usize,
    pub options: Vec<Completion>,
    labels: BTreeSet<String>,
}

impl<'a> Completer<'a> {
    pub fn new(analysis: &'a Analysis, language: Language, at: usize) -> Completer<'a> {
        let (file, options, labels) = (analysis.file(), Vec::new(), BTreeSet::new());
        Completer { analysis, language, source: &file.source, words: &file.words, at, options, labels }
    }

    pub fn text(&self) -> &'a str {
        self.source.text()
    }

    /// Where the word before the cursor starts, if it may have these signs beside letters, digits and `_`.
    pub fn word_start(&self, signs: &str) -> usize {
        let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_' || signs.contains(letter);
        self.text()[..self.at].trim_end_matches(is_in_word).len()
    }

    pub fn is_empty(&self) -> bool {
        self.options.is_empty()
    }

    pub fn add(&mut self, kind: Kind, label: &str, detail: &str, about: &str) {
        if !label.is_empty() && self.labels.insert(label.to_owned()) {
            let [label, detail, about] = [label, detail, about].map(str::to_owned);
            self.options.push(Completion { label, kind, detail, about });
        }
    }

    pub fn values(&mut self, kind: Kind, labels: impl IntoIterator<Item = impl AsRef<str>>) {
        labels.into_iter().for_each(|label| self.add(kind, label.as_ref(), &kind.noun(), ""));
    }

    pub fn host(&mut self, kind: Kind) {
        for word in self.words {
            let detail = format!("{} {}", host_words::signature(word), host_words::role(word));
            let label = host_words::spell(self.language, kind, word).unwrap_or_default();
            self.add(kind, &label, detail.trim_start(), &word.about);
        }
    }

    pub fn builtins(&mut self, kind: Kind) {
        self.builtins_where(kind, |_| true);
    }

    pub fn builtins_where(&mut self, kind: Kind, fits: impl Fn(&str) -> bool) {
        for builtin in builtins::all(self.language, kind).filter(|it| it.scope.is_empty() && fits(it.name)) {
            self.add(kind, builtin.name, &builtin.signature[builtin.name.len()..], builtin.about);
        }
    }

    /// A built-in name, as it is meant within this element or node.
    pub fn builtin(&mut self, kind: Kind, scope: &str, name: &str) {
        let about = builtins::find(self.language, kind, scope, name).map_or("", |it| it.about);
        self.add(kind, name, &kind.noun(), about);
    }

    /// The names that this file can see in a scope, or in any.
    pub fn own(&mut self, kind: Kind, scope: Option<&str>) {
        self.names(kind, scope, Some(0))
            .into_iter()
            .for_each(|(name, detail)| self.add(kind, name, &detail, ""));
    }

    /// The same, of the file at a path.
    pub fn of_file(&mut self, kind: Kind, scope: Option<&str>, path: &str) {
        let names = self.names(kind, scope, self.analysis.follow(0, path));
        names.into_iter().for_each(|(name, detail)| self.add(kind, name, &detail, ""));
    }

    /// Each with its detail. The half-typed name at the cursor is left out.
    pub fn names(&self, kind: Kind, scope: Option<&str>, file: Option<usize>) -> Vec<(&'a str, String)> {
        let analysis = self.analysis;
        let files = match file {
            Some(file) if kind.reach() != Reach::File => analysis.compiled_with(file),
            _ => file.into_iter().collect(),
        };
        let mut scopes: BTreeSet<&str> = scope.into_iter().collect();
        let shared =
            files.iter().flat_map(|&file| &analysis.files[file].index.shared).filter(|_| kind == Kind::Key);
        let sharing: Vec<&str> = shared.filter_map(|it| it.passes(scope?, "")).collect();
        scopes.extend(sharing);
        let needs_definition = !matches!(kind, Kind::Key | Kind::Belief | Kind::Tuple);
        let found = analysis.mentions().filter(|&(written_in, it)| {
            it.kind == kind
                && (it.is_definition || !needs_definition && !it.is_guess)
                && it.path.is_none()
                && files.contains(&written_in)
                && (scope.is_none() || scopes.contains(&*it.scope))
                && !(written_in == 0 && touches(&it.span, self.at))
        });
        let has_arity = matches!(kind, Kind::Goal | Kind::Belief | Kind::Predicate | Kind::Tuple);
        let detail = |scope| if has_arity { format!("/{scope} {}", kind.noun()) } else { kind.noun() };
        found.map(|(_, it)| (&*it.name, detail(&it.scope))).collect()
    }

    /// The paths of the files in this one's folder, or below it, that end so.
    pub fn paths(&mut self, endings: &[&str]) {
        let folder = join_path(self.source.name(), "");
        let below = |name: &'a str| match folder.as_str() {
            "" => Some(name),
            _ => name.strip_prefix(&folder)?.strip_prefix(['/', '\\']),
        };
        let names = self.analysis.files[1..].iter().filter_map(|file| below(file.source.name()));
        let fitting = names.filter(|name| endings.iter().any(|ending| name.to_lowercase().ends_with(ending)));
        self.values(Kind::File, fitting.map(portable_path));
    }
}
