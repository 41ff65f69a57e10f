//! Finds the files that a file includes.

use std::ops::Range;

use cunning_core::{Problem, Source, name_in_folder, resolve_path};
use cunning_logic::syntax::{Parser, Token};

/// Of one program.
const MOST_FILES: usize = 256;

/// A place where a file names another.
pub struct Include {
    pub path: String,
    pub span: Range<usize>,
    /// Whether it is `.include`, which is a step of a plan.
    pub is_late: bool,
}

/// Jason finds these inside its own program, or on the net.
pub fn is_outside_the_project(path: &str) -> bool {
    path.starts_with('$') || path.contains("://") || path.starts_with("jar:")
}

/// It finds none in a file that has a character out of place.
pub fn includes(source: &Source) -> Vec<Include> {
    let parser = source.text().contains("include").then(|| Parser::new(source, 0).ok()).flatten();
    let (Some(mut parser), mut found) = (parser, Vec::new()) else { return Vec::new() };
    for at in 2..parser.token_count() {
        parser.at = at;
        let (name, before) = (parser.text_at(at - 2), parser.text_at(at.wrapping_sub(3)));
        let is_late = name == ".include";
        if parser.token() == Token::Text
            && parser.text_at(at - 1) == "("
            && (is_late || (before, name) == ("{", "include"))
        {
            let (path, span) = (parser.text().trim_matches('"').to_owned(), parser.span().range());
            found.extend((!is_outside_the_project(&path)).then_some(Include { path, span, is_late }));
        }
    }
    found
}

/// The index of the file that a path leads to.
pub fn find(files: &[Source], from: &Source, path: &str) -> Result<u32, Problem> {
    let outside = || Problem::new(format!("`{path}` is outside the folder of `{}`", files[0].name()));
    let name = resolve_path(&files[0], from, path).ok_or_else(outside)?;
    let index = files.iter().position(|file| file.name() == name);
    Ok(index.ok_or_else(|| Problem::new(format!("there is no file `{name}`")))? as u32)
}

pub fn find_by_short_name(files: &[Source], name: &str) -> Option<u32> {
    files.iter().position(|file| name_in_folder(&files[0], file.name()) == name).map(|index| index as u32)
}

/// The files that no other includes, and those that a plan does.
pub fn roles(files: &[Source]) -> (Vec<u32>, Vec<u32>) {
    let (mut own, mut late): (Vec<u32>, Vec<u32>) = ((0..files.len() as u32).collect(), Vec::new());
    for (file, include) in files.iter().flat_map(|file| includes(file).into_iter().map(move |it| (file, it)))
    {
        if let Ok(index @ 1..) = find(files, file, &include.path) {
            own.retain(|&other| other != index);
            late.extend((include.is_late && !late.contains(&index)).then_some(index));
        }
    }
    (own, late)
}

/// A program's own files, and after them all that they include, for [`Program::compile`](crate::Program::compile).
/// `open` gives a file by its name, which is its path from the file that includes it added to that one's folder. It is
/// never asked for one outside the folder of the first file.
pub fn with_included_files(
    own: &[Source],
    mut open: impl FnMut(&str) -> Result<Source, Problem>,
) -> Result<Vec<Source>, Problem> {
    let (mut files, mut next) = (own.to_vec(), 0);
    while let Some(from) = files.get(next).cloned() {
        next += 1;
        for Include { path, span, .. } in includes(&from) {
            let Err(missing) = find(&files, &from, &path) else { continue };
            let placed = |problem| from.at(span.clone(), problem);
            let name = resolve_path(&own[0], &from, &path).ok_or_else(|| placed(missing))?;
            if files.len() >= MOST_FILES {
                return Err(
                    from.error(span, format!("this program has more files than the limit of {MOST_FILES}"))
                );
            }
            files.push(open(&name).map_err(placed)?.renamed(&name));
        }
    }
    Ok(files)
}
