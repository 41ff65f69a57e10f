//! The editor's questions about a place in a text, which `cunning-language` answers as it does for `cunning lsp`.

use std::ops::Range;

use cunning_core::games::GameDescriptor;
use cunning_core::{Problem, Source};
use cunning_language::{Analysis, FileEdit, Location};

use crate::editor::draft;
use crate::folder::Folder;
use crate::messages::questions::{Answer, FileChange, FoundPlace, Question, Suggestion, TextSplice};
use crate::spare_files;
use crate::subject::Subject;

const MOST_PLACES: usize = 2000;
/// In bytes, of a line that is shown in a list.
const LONGEST_LINE: usize = 200;

/// The files that a question is asked among.
pub struct Asked<'a> {
    pub subject: &'a dyn Subject,
    pub game: Option<GameDescriptor>,
    pub folder: &'a Folder,
    pub unsaved: &'a [(String, String)],
}

/// Turns offsets in bytes into UTF-16 units. It is quick for offsets that rise.
fn units(text: &str) -> impl FnMut(usize) -> u32 {
    let (mut bytes, mut units) = (0, 0);
    move |at| {
        if at < bytes {
            (bytes, units) = (0, 0);
        }
        (bytes, units) = (at, units + text[bytes..at].encode_utf16().count() as u32);
        units
    }
}

impl Asked<'_> {
    pub fn answer(&self, (file, text): (&str, &str), at: u32, question: Question) -> Answer {
        let answer = draft(file, text).and_then(|source| self.about(&source, at as usize, question));
        answer.unwrap_or_else(|problem| Answer::Refused { problem })
    }

    fn about(&self, source: &Source, at: usize, question: Question) -> Result<Answer, Problem> {
        let (text, mut running) = (source.text(), self.subject.sources());
        let spare = spare_files::list(self.subject, self.folder);
        running.extend(spare.iter().filter_map(|file| self.folder.stored(file).ok()?));
        let newest = |running: &Source| match self.unsaved.iter().find(|it| it.0 == running.name()) {
            Some((file, text)) => draft(file, text).ok(),
            None => self.folder.stored(running.name()).ok()?,
        };
        let others: Vec<Source> = running.iter().map(|it| newest(it).unwrap_or_else(|| it.clone())).collect();
        let analysis = Analysis::new(source, &others, |file| self.subject.offers(file).into(), self.game);
        let mut passed = 0;
        let is_after = |letter: char| {
            passed += letter.len_utf16();
            passed > at
        };
        let (at, mut units) = (text.find(is_after).unwrap_or(text.len()), units(text));
        Ok(match question {
            Question::Complete => analysis.complete(at).map_or(Answer::Nothing, |found| {
                let options = found.options.into_iter();
                let options =
                    options.map(|it| Suggestion { label: it.label, detail: it.detail, about: it.about });
                Answer::Completions { from: units(found.from), options: options.collect() }
            }),
            Question::Hover => analysis.hover(at).map_or(Answer::Nothing, |it| Answer::Hover {
                from: units(it.span.start),
                to: units(it.span.end),
                title: it.title,
                about: it.about,
            }),
            Question::Definition => places(&analysis.definitions(at)),
            Question::References => places(&analysis.references(at, true)),
            Question::Renamable => Answer::Renamable { name: analysis.renamable(at)?.0 },
            Question::Rename { name } => {
                Answer::Changes { changes: analysis.rename(at, &name)?.into_iter().map(change).collect() }
            }
        })
    }
}

fn change(FileEdit { source, splices }: FileEdit) -> FileChange {
    let mut units = units(source.text());
    let splice = |(span, insert): (Range<usize>, _)| TextSplice {
        from: units(span.start),
        to: units(span.end),
        insert,
    };
    let (file, before) = (source.name().to_owned(), source.text().to_owned());
    FileChange { file, before, splices: splices.into_iter().map(splice).collect() }
}

fn places(found: &[Location]) -> Answer {
    let mut places = Vec::new();
    for of_one_file in
        found[..found.len().min(MOST_PLACES)].chunk_by(|a, b| a.source.name() == b.source.name())
    {
        let source = &of_one_file[0].source;
        let (text, mut units) = (source.text(), units(source.text()));
        for Location { span, .. } in of_one_file {
            let line = text[text[..span.start].rfind('\n').map_or(0, |end| end + 1)..]
                .trim_start_matches([' ', '\t']);
            places.push(FoundPlace {
                file: source.name().to_owned(),
                from: units(span.start),
                to: units(span.end),
                line: source.place(span.start).line,
                text: line[..line.floor_char_boundary(LONGEST_LINE)]
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .to_owned(),
            });
        }
    }
    Answer::Places { places, count: found.len() as u32 }
}
