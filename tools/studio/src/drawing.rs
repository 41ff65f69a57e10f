//! Answers the page's drawing editor. The page holds the text, so nothing is kept here.

use cunning_core::{Problem, Source};
use cunning_drawing::Edit;

use crate::editor::draft;
use crate::folder::Folder;
use crate::messages::Update;
use crate::subject::Subject;

const CURSOR: char = '\u{e000}';

pub fn draw(id: u32, (file, text): (&str, &str), edit: Option<&Edit>, subject: &dyn Subject) -> Update {
    let words = subject.offers(file);
    let answer = || {
        let source = draft(file, text)?;
        let edited = edit.map(|edit| cunning_drawing::edit(&source, &words, edit)).transpose()?;
        let source = edited.as_ref().map_or(source, |edited| Source::new(file, &edited.text));
        let (drawing, focus) =
            (Some(cunning_drawing::draw(&source, &words)?), edited.as_ref().and_then(|it| it.focus));
        Ok(Update::Drawn { id, text: edited.map(|edited| edited.text), focus, drawing, problem: None })
    };
    answer().unwrap_or_else(|problem: Problem| Update::Drawn {
        id,
        text: None,
        focus: None,
        drawing: None,
        problem: Some(problem),
    })
}

pub fn try_field(
    id: u32,
    (file, text): (&str, &str),
    edit: &Edit,
    subject: &dyn Subject,
    folder: &Folder,
) -> Update {
    match draft(file, text).and_then(|source| cunning_drawing::edit(&source, &subject.offers(file), edit)) {
        Ok(edited) => {
            let cursor = edited.text.find(CURSOR).map(|at| edited.text[..at].encode_utf16().count());
            let text = edited.text.replacen(CURSOR, "", 1);
            Update::FieldTried {
                id,
                problems: subject.inspect(&Source::new(file, &text), folder).0,
                text,
                cursor,
            }
        }
        Err(problem) => Update::FieldTried { id, text: String::new(), cursor: None, problems: vec![problem] },
    }
}
