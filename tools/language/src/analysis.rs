//! A file among its neighbours, and which of their names are the same thing.

use std::collections::BTreeSet;
use std::ops::Range;

use cunning_core::Source;
use cunning_core::games::GameDescriptor;

use crate::file::File;
use crate::index::{Kind, Mention, Reach};
use crate::programs::follow_path;

/// A range of bytes in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file, with the text that `span` is of.
    pub source: Source,
    /// Empty, at the start, for the file as a whole.
    pub span: Range<usize>,
}

/// A mention, with the index of the file that it is written in.
pub(crate) type Found<'a> = (usize, &'a Mention);
/// A file's index, and a scope in it.
pub(crate) type Home<'a> = (usize, &'a str);

/// Answers an editor's questions about one file. No text is too broken for it, and it reads nothing from the disk.
pub struct Analysis {
    /// The first is the one that is asked about.
    pub(crate) files: Vec<File>,
    /// Each set of files that is compiled together.
    pub(crate) programs: Vec<BTreeSet<usize>>,
    pub(crate) game: Option<GameDescriptor>,
    pub(crate) manifest: Option<Source>,
    /// The limit, such as "1000 files", for which some that may share its names were left out.
    pub(crate) passed_limit: Option<String>,
}

impl Analysis {
    /// Says which file declares the host's words, so that [`Analysis::definitions`] can lead there.
    pub fn with_manifest(self, manifest: Option<Source>) -> Analysis {
        Analysis { manifest, ..self }
    }

    /// Where the name at an offset is defined, or the file that is named there.
    pub fn definitions(&self, at: usize) -> Vec<Location> {
        let links = self.file().index.links.iter().filter(|link| touches(&link.span, at));
        if let Some(file) = links.filter_map(|link| self.follow(0, &link.path)).next() {
            return vec![Location { source: self.files[file].source.clone(), span: 0..0 }];
        }
        let Some(mention) = self.mention_at(at) else { return Vec::new() };
        let own = self.locate(self.occurrences(mention).into_iter().filter(|found| found.1.is_definition));
        if own.is_empty() { self.in_manifest(mention).into_iter().collect() } else { own }
    }

    /// Every place that means the same as the name at an offset, by file and then in the order written.
    pub fn references(&self, at: usize, with_definitions: bool) -> Vec<Location> {
        let found = self.mention_at(at).into_iter().flat_map(|mention| self.occurrences(mention));
        self.locate(found.filter(|found| with_definitions || !found.1.is_definition))
    }

    pub(crate) fn file(&self) -> &File {
        &self.files[0]
    }

    /// The file that a path leads to from another.
    pub(crate) fn follow(&self, from: usize, path: &str) -> Option<usize> {
        follow_path(&self.files, from, path)
    }

    /// Where one text stands for two names, it is the first that the host or a file defines.
    pub(crate) fn mention_at(&self, at: usize) -> Option<&Mention> {
        let near = || self.file().index.mentions.iter().filter(|mention| touches(&mention.span, at));
        let first = near().find(|mention| at < mention.span.end).or_else(|| near().next())?;
        let is_known = |mention: &&Mention| {
            self.file().host_word(mention).is_some()
                || self.occurrences(mention).iter().any(|it| it.1.is_definition)
        };
        let twins = || near().filter(|mention| mention.span == first.span && mention.name == first.name);
        Some(twins().nth(1).and_then(|_| twins().find(is_known)).unwrap_or(first))
    }

    /// The file and the scope in which a mention is looked up.
    pub(crate) fn home<'a>(&self, (file, mention): Found<'a>) -> Option<Home<'a>> {
        Some((mention.path.as_ref().map_or(Some(file), |path| self.follow(file, path))?, &mention.scope))
    }

    /// All the mentions of the same thing as one in the first file.
    pub(crate) fn occurrences<'a>(&'a self, mention: &'a Mention) -> Vec<Found<'a>> {
        if self.file().host_word(mention).is_some() {
            let is_its = |found: &Found<'_>| found.1.scope == mention.scope;
            return self.named(mention.kind, &mention.name).filter(is_its).collect();
        }
        match self.home((0, mention)) {
            Some(home) => self.look_up(mention.kind, &mention.name, [home]),
            None => vec![(0, mention)],
        }
    }

    pub(crate) fn mentions(&self) -> impl Iterator<Item = Found<'_>> {
        let of_each = self.files.iter().enumerate();
        of_each.flat_map(|(place, file)| file.index.mentions.iter().map(move |mention| (place, mention)))
    }

    fn named<'a>(&'a self, kind: Kind, name: &str) -> impl Iterator<Item = Found<'a>> {
        self.mentions().filter(move |found| found.1.kind == kind && found.1.name == name)
    }

    /// The mentions of a name that can be seen from these homes.
    pub(crate) fn look_up<'a>(
        &'a self,
        kind: Kind,
        name: &str,
        homes: impl IntoIterator<Item = Home<'a>>,
    ) -> Vec<Found<'a>> {
        let named: Vec<(Found<'a>, Home<'a>)> =
            self.named(kind, name).filter_map(|found| Some((found, self.home(found)?))).collect();
        let mut reached: BTreeSet<Home<'a>> = homes.into_iter().collect();
        let used: BTreeSet<Home<'a>> = named.iter().map(|it| it.1).collect();
        if kind.reach() == Reach::Everywhere || named.iter().any(|it| it.0.1.is_mail) {
            let scopes: BTreeSet<&str> = reached.iter().map(|home| home.1).collect();
            reached.extend(used.iter().filter(|home| scopes.contains(home.1)));
        } else if kind.reach() == Reach::Program {
            // A file that two brains include joins only the names that it has itself.
            let mut waiting: Vec<Home<'a>> = reached.iter().copied().collect();
            let mut searched = BTreeSet::new();
            while let Some((file, scope)) = waiting.pop() {
                let programs = self.programs.iter().enumerate();
                let new = programs.filter(|it| it.1.contains(&file) && searched.insert((it.0, scope)));
                let mut is_among = vec![false; self.files.len()];
                new.flat_map(|it| it.1).for_each(|&other| is_among[other] = true);
                for other in (0..self.files.len()).filter(|&other| is_among[other]) {
                    let shared = self.files[other].index.shared.iter().filter(|_| kind == Kind::Key);
                    let scopes = shared.filter_map(|it| it.passes(scope, name));
                    let scopes = scopes.chain(used.contains(&(other, scope)).then_some(scope));
                    waiting.extend(scopes.map(|scope| (other, scope)).filter(|&home| reached.insert(home)));
                }
            }
        }
        named.into_iter().filter(|it| reached.contains(&it.1)).map(|it| it.0).collect()
    }

    /// The files of every program that has this one.
    pub(crate) fn compiled_with(&self, file: usize) -> BTreeSet<usize> {
        self.programs.iter().filter(|program| program.contains(&file)).flatten().copied().collect()
    }

    fn locate<'a>(&self, found: impl Iterator<Item = Found<'a>>) -> Vec<Location> {
        let places: BTreeSet<_> = found.map(|(file, it)| (file, it.span.start, it.span.end)).collect();
        let locate = |(file, start, end): (usize, _, _)| Location {
            source: self.files[file].source.clone(),
            span: start..end,
        };
        places.into_iter().map(locate).collect()
    }

    /// The place of a host's word in a manifest or a model. A parameter may have the same name, but has a `kind`.
    fn in_manifest(&self, mention: &Mention) -> Option<Location> {
        let (source, word) = (self.manifest.as_ref()?, self.file().host_word(mention)?);
        let text = source.text();
        let is_declared = |&at: &usize| {
            let key = text[..at].trim_end_matches(|it: char| it.is_whitespace() || ":=".contains(it));
            let object = || {
                let start = text[..at].rfind(['{', '}']).unwrap_or(0);
                &text[start..text[at..].find(['{', '}']).map_or(text.len(), |length| at + length)]
            };
            key.ends_with("ID") || key.ends_with("\"name\"") && !object().contains("\"kind\"")
        };
        let found = [&word.name, &mention.name].into_iter().find_map(|name| {
            let at = text.match_indices(&format!("\"{name}\"")).map(|it| it.0).find(is_declared)?;
            Some(at + 1..at + 1 + name.len())
        });
        Some(Location { source: source.clone(), span: found? })
    }
}

/// A cursor just after a name is still on it.
pub(crate) fn touches(span: &Range<usize>, at: usize) -> bool {
    span.start <= at && at <= span.end
}
