//! Gives a name a new spelling everywhere, or refuses and changes nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use cunning_core::{Problem, Source};

use crate::analysis::{Found, Home};
use crate::index::{Kind, Mention, NEW_NAME, Rewrite};
use crate::language::Language;
use crate::{Analysis, builtins};

const LONGEST_NAME: usize = 200;
const PAST_A_LIMIT: &str = "its file is past a limit of size or nesting";
const EXPRESSION_KEYWORDS: &str = "true false null undefined Infinity NaN typeof in var let const and or not nil local \
    eq ne lt le gt ge Math JSON Array SUCCESS FAILURE RUNNING SKIPPED";
const CLAUSE_KEYWORDS: &str = "true false not div mod rem is if elif else for while begin end reaction _";

/// What a rename does to one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileEdit {
    /// The file as it is before.
    pub source: Source,
    /// Each range of bytes with the text that replaces it. They are in order, and none overlaps another.
    pub splices: Vec<(Range<usize>, String)>,
}

impl FileEdit {
    /// The file as it is afterwards.
    pub fn apply(&self) -> Source {
        let (before, mut text, mut done) = (self.source.text(), String::new(), 0);
        for (span, new) in &self.splices {
            text.extend([&before[done..span.start], new]);
            done = span.end;
        }
        Source::new(self.source.name(), &(text + &before[done..]))
    }
}

/// The splices that rename what is at byte `at`, such as a state, a variable or a tree, and mend every reference to it in
/// this one file. They are in order, and none overlaps another. A name that is illegal or taken is refused.
pub fn rename_in_file(
    source: &Source,
    at: usize,
    name: &str,
) -> Result<Vec<(Range<usize>, String)>, Problem> {
    let edits = Analysis::new(source, &[], |_| [].into(), None).rename(at, name)?;
    Ok(edits.into_iter().flat_map(|edit| edit.splices).collect())
}

/// As [`rename_in_file`] for many states or trees, in one reading. `names` has each new name under the byte at which the
/// old one's definition starts.
pub fn rename_each_in_file(
    source: &Source,
    names: &BTreeMap<usize, String>,
) -> Result<Vec<(Range<usize>, String)>, Problem> {
    let analysis = Analysis::new(source, &[], |_| [].into(), None);
    let Some(language) = analysis.file().language.filter(|_| !analysis.file().index.is_partial) else {
        return Err(Problem::new(format!("nothing can be renamed: {PAST_A_LIMIT}")));
    };
    let mut by_name: HashMap<_, Vec<Found<'_>>> = HashMap::new();
    for found in analysis.mentions() {
        by_name.entry((found.1.kind, analysis.home(found), &*found.1.name)).or_default().push(found);
    }
    let mut splices = Vec::new();
    for (file, mention) in analysis.mentions().filter(|found| found.1.is_definition) {
        let Some(name) = names.get(&mention.span.start) else { continue };
        let (kind, home) = (mention.kind, analysis.home((file, mention)));
        let refuse = |message: String| source.error(mention.span.clone(), message);
        // One that is defined twice has been renamed already.
        let Some(found) = by_name.remove(&(kind, home, &*mention.name)) else { continue };
        if let Some(reason) = analysis.refusal(&found) {
            return Err(refuse(format!("`{}` cannot be renamed: {reason}", mention.name)));
        } else if let Err(rule) = check_spelling(language, kind, name) {
            return Err(
                refuse(format!("`{name:.60}` cannot be the name of this {}", kind.noun())).with_help(rule)
            );
        } else if by_name.contains_key(&(kind, home, &**name)) {
            return Err(refuse(format!("the name `{name}` is already used")));
        }
        splices.extend(analysis.edits(&found, name).into_iter().flat_map(|edit| edit.splices));
    }
    splices.sort_by_key(|splice| (splice.0.start, splice.0.end));
    match splices.is_sorted_by(|a, b| a.0.end <= b.0.start) {
        true => Ok(splices),
        false => Err(Problem::new("with the new names, some of the text would mean something else")),
    }
}

impl Analysis {
    /// The name at an offset and its place, or why it cannot be renamed.
    pub fn renamable(&self, at: usize) -> Result<(String, Range<usize>), Problem> {
        self.subject(at).map(|(mention, _)| (mention.name.clone(), mention.span.clone()))
    }

    /// The edits that rename what is at an offset, in each file that has it.
    pub fn rename(&self, at: usize, name: &str) -> Result<Vec<FileEdit>, Problem> {
        let (mention, found) = self.subject(at)?;
        if name == mention.name {
            return Ok(Vec::new());
        }
        let refuse = |message: String| self.file().source.error(mention.span.clone(), message);
        let homes: BTreeSet<Home<'_>> = found.iter().filter_map(|&found| self.home(found)).collect();
        let (renamed, noun) = (Mention { name: name.to_owned(), ..mention.clone() }, mention.kind.noun());
        for file in
            homes.iter().map(|home| home.0).collect::<BTreeSet<_>>().into_iter().map(|it| &self.files[it])
        {
            let Some(language) = file.language else { continue };
            if let Err(rule) = check_spelling(language, mention.kind, name) {
                return Err(refuse(format!("`{name:.60}` cannot be the name of this {noun}")).with_help(rule));
            }
            for kind in rivals(language, mention.kind) {
                if file.host_word(&Mention { kind, ..renamed.clone() }).is_some() {
                    return Err(refuse(format!("`{name}` is one of the game's words")));
                } else if builtins::find(language, kind, "", name).is_some() {
                    return Err(refuse(format!("`{name}` is a built-in {}", kind.noun())));
                }
            }
        }
        let relatives = self.related_events(&renamed).filter(|it| it.1.name != mention.name);
        if let Some((file, other)) =
            self.look_up(mention.kind, name, homes).into_iter().chain(relatives).next()
        {
            let place = self.files[file].source.place(other.span.start);
            return Err(refuse(format!("the name `{}` is already used, at {place}", other.name)));
        }
        let edits = self.edits(&found, name);
        let is_sound = edits
            .iter()
            .all(|edit| edit.splices.is_sorted_by(|a, b| a.0.end <= b.0.start && a.0 != b.0))
            && self.after(&edits).look_up(mention.kind, name, self.home((0, mention))).len() == found.len();
        match is_sound {
            true => Ok(edits),
            false => {
                Err(refuse(format!("with the name `{name}`, some of the text would mean something else")))
            }
        }
    }

    /// What is at an offset and all its mentions, if they are all known and can all be changed.
    fn subject(&self, at: usize) -> Result<(&Mention, Vec<Found<'_>>), Problem> {
        let source = &self.file().source;
        let mention = self.mention_at(at).ok_or_else(|| source.error(at..at, "there is no name here"))?;
        let (found, name) = (self.occurrences(mention), &mention.name);
        let refusal = self.refusal(&found);
        let namesakes = || self.mentions().filter(|it| it.1.name == *name && is_message(it.1.kind));
        let reason = match mention.kind {
            _ if found.iter().any(|&(file, it)| self.files[file].host_word(it).is_some()) => {
                "it is the game's word"
            }
            _ if self.file().index.is_partial || found.iter().any(|it| self.files[it.0].index.is_partial) => {
                PAST_A_LIMIT
            }
            _ if let Some(limit) = &self.passed_limit => {
                &format!("the files around it are past the limit of {limit}")
            }
            Kind::Tuple => "the game and other agents know a tuple by its name",
            Kind::Setting | Kind::Column | Kind::Node | Kind::Port => {
                "the game or the engine reads it by that name"
            }
            _ if found.iter().all(|it| !it.1.is_definition) => "these files do not define it",
            _ if let Some(reason) = &refusal => reason,
            _ if self.related_events(mention).next().is_some() => {
                "one event's name is the start of another's"
            }
            kind if is_message(kind)
                && namesakes().any(|it| it.1.is_mail)
                && namesakes().any(|it| self.files[it.0].language != self.file().language) =>
            {
                "it is mail between brains in two languages"
            }
            _ => return Ok((mention, found)),
        };
        Err(source.error(mention.span.clone(), format!("`{name}` cannot be renamed: {reason}")))
    }

    /// Why one of these mentions cannot be rewritten.
    fn refusal(&self, found: &[Found<'_>]) -> Option<String> {
        found.iter().find_map(|&(file, it)| match it.rewrite {
            Rewrite::Refused(reason) => {
                Some(format!("{reason}, at {}", self.files[file].source.place(it.span.start)))
            }
            _ => None,
        })
    }

    /// A transition on `hit` also takes `hit.hard`, so neither name stands alone.
    fn related_events<'a>(&'a self, event: &'a Mention) -> impl Iterator<Item = Found<'a>> {
        let refines =
            |long: &str, short: &str| long.strip_prefix(short).is_some_and(|rest| rest.starts_with('.'));
        let files = self.compiled_with(0);
        self.mentions().filter(move |(file, other)| {
            (event.kind, other.kind) == (Kind::Event, Kind::Event)
                && files.contains(file)
                && (refines(&event.name, &other.name) || refines(&other.name, &event.name))
        })
    }

    fn edits(&self, found: &[Found<'_>], name: &str) -> Vec<FileEdit> {
        let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
        let mut by_file: BTreeMap<usize, Vec<(Range<usize>, String)>> = BTreeMap::new();
        for &(file, Mention { span, rewrite, .. }) in found {
            by_file.entry(file).or_default().extend(match rewrite {
                Rewrite::Splices(all) => {
                    all.iter().map(|it| (it.0.clone(), it.1.replace(NEW_NAME, name))).collect()
                }
                Rewrite::Bare if !is_plain => vec![(span.clone(), format!("\"{name}\""))],
                _ => vec![(span.clone(), name.to_owned())],
            });
        }
        let edit = |(file, mut splices): (usize, Vec<(Range<usize>, String)>)| {
            splices.sort_by_key(|splice| (splice.0.start, splice.0.end));
            splices.dedup();
            FileEdit { source: self.files[file].source.clone(), splices }
        };
        by_file.into_iter().map(edit).collect()
    }

    /// The same files, in the same order, as these edits leave them.
    fn after(&self, edits: &[FileEdit]) -> Analysis {
        let edited =
            |source: &Source| edits.iter().find(|it| it.source.name() == source.name()).map(FileEdit::apply);
        let sources: Vec<Source> =
            self.files.iter().map(|it| edited(&it.source).unwrap_or(it.source.clone())).collect();
        let words =
            |name: &str| self.files.iter().find(|it| it.source.name() == name).map(|it| it.words.clone());
        Analysis::new(&sources[0], &sources, |name| words(name).unwrap_or_default(), self.game)
    }
}

fn is_message(kind: Kind) -> bool {
    matches!(kind, Kind::Event | Kind::Belief | Kind::Goal | Kind::Tuple)
}

/// The kinds of the host's words and the built-in ones that a name would hide, or be hidden by.
fn rivals(language: Language, kind: Kind) -> [Kind; 2] {
    match (language, kind) {
        (Language::Chart, Kind::Variable) | (_, Kind::Dial | Kind::Key) => [kind, Kind::Fact],
        (_, Kind::Tree) => [kind, Kind::Node],
        _ => [kind; 2],
    }
}

/// An error is the rule that the name breaks. None lets in a letter that XML, TOML or an expression would need escaped.
fn check_spelling(language: Language, kind: Kind, name: &str) -> Result<(), &'static str> {
    let has_only =
        |signs: &str| name.chars().all(|it| it.is_alphanumeric() || it == '_' || signs.contains(it));
    let is_among = |keywords: &str| keywords.split_whitespace().any(|keyword| keyword == name);
    let is_term = name.is_ascii() && has_only("") && !is_among(CLAUSE_KEYWORDS);
    let (is_legal, rule) = match (language, kind) {
        _ if name.is_empty() || name.len() > LONGEST_NAME => (false, "a name has from 1 to 200 bytes"),
        (Language::Plans | Language::Reactions, Kind::Variable) => (
            is_term && name.starts_with(|it: char| it.is_uppercase() || it == '_'),
            "start it with a capital, and use only A to Z, digits and `_`",
        ),
        (_, Kind::Goal | Kind::Belief | Kind::Predicate) => (
            is_term && name.starts_with(char::is_lowercase),
            "start it with a small letter, use only A to Z, digits and `_`, and avoid keywords",
        ),
        (_, Kind::Variable | Kind::Key | Kind::Dial) => (
            has_only("") && !name.starts_with(char::is_numeric) && !is_among(EXPRESSION_KEYWORDS),
            "use only letters, digits and `_`, with no digit first, and avoid keywords",
        ),
        (_, Kind::Tree | Kind::Option) => (
            name.trim() == name && !name.contains(|it: char| it.is_control() || "<>&\"\\@".contains(it)),
            "leave out `<`, `>`, `&`, `\"`, `\\` and `@`, and spaces at its ends",
        ),
        (_, Kind::Invocation) => {
            (has_only("-") && !is_among("parent internal"), "use only letters, digits, `_` and `-`")
        }
        _ => (
            has_only("-.") && !name.split('.').any(str::is_empty),
            "use only letters, digits, `_`, `-`, and `.` between them",
        ),
    };
    if is_legal { Ok(()) } else { Err(rule) }
}
