//! What a name means.

use std::ops::Range;

use cunning_core::{Direction, HostDeclaration, Parameter, Source};

use crate::index::{Kind, Mention};
use crate::languages::{Language, rules};
use crate::outline::brief;
use crate::programs::file_name;
use crate::{Analysis, builtins, host_words};

/// What to show for a name that is pointed at. Both texts are plain, and never markup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    /// The name.
    pub span: Range<usize>,
    /// One line, such as `function distanceTo(who: handle): number`.
    pub title: String,
    /// Any number of lines.
    pub about: String,
}

impl Analysis {
    /// The meaning of the name at an offset, if anything is known of it.
    pub fn hover(&self, at: usize) -> Option<Hover> {
        let (mention, file) = (self.mention_at(at)?, self.file());
        let language = file.language?;
        let built_in = || {
            let found = builtins::find(language, mention.kind, &mention.scope, &mention.name)?;
            Some((format!("{} {}", mention.kind.noun(), found.signature), found.about.to_owned()))
        };
        let (title, about) = match file.host_word(mention) {
            _ if language == Language::Rules && matches!(mention.kind, Kind::Setting) => {
                rules::describe(&file.source, mention, self.game)
            }
            Some(word) if mention.kind == Kind::Port => {
                match word.parameters.iter().find(|it| it.name == mention.name) {
                    Some(port) => (format!("port {}", port.name), describe_port(port)),
                    None => built_in()?,
                }
            }
            Some(word) => describe_word(word),
            None => self.describe_own(mention).or_else(built_in)?,
        };
        Some(Hover { span: mention.span.clone(), title, about: about.trim().to_owned() })
    }

    /// The comment above its first definition, and the line of that.
    fn describe_own(&self, mention: &Mention) -> Option<(String, String)> {
        let definitions: Vec<_> =
            self.occurrences(mention).into_iter().filter(|it| it.1.is_definition).collect();
        let &(file, first) = definitions.first()?;
        let (source, at) = (&self.files[file].source, first.span.start);
        let has_arity = matches!(mention.kind, Kind::Goal | Kind::Belief | Kind::Predicate | Kind::Tuple);
        let arity = if has_arity { format!("/{}", mention.scope) } else { String::new() };
        let name = file_name(source.name());
        let line = source.text()[line_start(source.text(), at)..].lines().next().unwrap_or_default();
        let others = match definitions.len() - 1 {
            0 => String::new(),
            count => format!("\nand {count} more"),
        };
        let comment = self.files[file].language.map(|it| comment_above(source, at, it)).unwrap_or_default();
        let about = format!("{comment}\n{name}:{}: {}{others}", source.place(at).line, brief(line));
        Some((format!("{} {}{arity}", mention.kind.noun(), mention.name), about))
    }
}

fn describe_word(word: &HostDeclaration) -> (String, String) {
    let telling = word.parameters.iter().filter(|it| it.port.is_some() || !it.choices.is_empty());
    let about =
        telling.fold(word.about.clone(), |all, it| format!("{all}\n{}: {}", it.name, describe_port(it)));
    (format!("{} {}{}", host_words::role(word), word.name, host_words::signature(word)), about)
}

pub(crate) fn describe_port(Parameter { kind, choices, port, .. }: &Parameter) -> String {
    let direction = port.as_ref().map(|port| match port.direction {
        Direction::In => "input",
        Direction::Out => "output",
        Direction::InOut => "input and output",
    });
    let parts = [
        direction.map(str::to_owned),
        Some(kind.clone()).filter(|kind| !kind.is_empty()),
        (!choices.is_empty()).then(|| format!("one of {}", choices.join(", "))),
        port.as_ref().and_then(|port| Some(format!("by default {}", port.default.as_ref()?))),
    ];
    let about = port.as_ref().map_or("", |port| &port.about);
    format!("{}. {about}", parts.into_iter().flatten().collect::<Vec<_>>().join(", ")).trim().to_owned()
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

/// The comment that ends on the line above an offset, without its marks.
pub(crate) fn comment_above(source: &Source, at: usize, language: Language) -> String {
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
