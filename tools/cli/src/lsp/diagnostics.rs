//! Problems as the client shows them.

use cunning_core::{Problem, Severity, Source};
use lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Position, Range};

use super::documents::Documents;
use super::positions::Text;

/// The message and the help on one line.
pub fn sentence(problem: &Problem) -> String {
    problem.help.as_ref().map_or(problem.message.clone(), |help| format!("{}; {help}", problem.message))
}

/// An error in another file of the same brain may hide those of this one, so it is shown on this one's first line.
pub fn diagnostics(problems: Vec<Problem>, text: &Text, documents: &Documents) -> Vec<Diagnostic> {
    let first_line = text.range(&(0..text.offset(Position::new(0, u32::MAX))));
    let convert = |problem: Problem| {
        let is_error = problem.severity == Severity::Error;
        let severity = Some(if is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING });
        let (message, source) = (sentence(&problem), Some("cunning".to_owned()));
        let plain = Diagnostic { range: first_line, severity, source, message, ..Diagnostic::default() };
        let Some(file) = problem.file.as_deref().filter(|file| *file != text.source.name()) else {
            return Some(Diagnostic {
                range: problem.excerpt.map_or(first_line, |it| text.range_of(&it)),
                ..plain
            });
        };
        let other =
            documents.open.get(file).map(|open| open.text.source.clone()).or_else(|| Source::read(file).ok());
        let related = other.and_then(|source| documents.describe(&source)).map(|(uri, _, text)| {
            let range = problem.excerpt.as_ref().map_or(Range::default(), |it| text.range_of(it));
            vec![DiagnosticRelatedInformation {
                location: Location { uri, range },
                message: problem.message.clone(),
            }]
        });
        let line = problem.excerpt.as_ref().map(|it| format!(":{}", it.line)).unwrap_or_default();
        let message = format!("in {}{line}: {}", file.rsplit(['/', '\\']).next()?, plain.message);
        is_error.then_some(Diagnostic { message, related_information: related, ..plain })
    };
    problems.into_iter().filter_map(convert).collect()
}
