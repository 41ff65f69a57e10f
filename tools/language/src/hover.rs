//! What a name means.

use std::ops::Range;

use cunning_core::HostDeclaration;

use crate::host_words::describe_port;
use crate::index::{Kind, Mention, brief};
use crate::language::{Language, comment_above, line_start};
use crate::languages::rules;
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
