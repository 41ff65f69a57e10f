//! Parses XML within limits, and places its mistakes.

use roxmltree::Document;

use crate::{Problem, Source};

/// The parser compares each with all the others.
const MOST_NAMESPACES: usize = 1000;

/// The length and the letter of the reference that a text starts with, such as `&lt;` or `&#233;`.
pub fn reference(text: &str) -> Option<(usize, char)> {
    let length = text.bytes().take(12).position(|byte| byte == b';')? + 1;
    let read = html_escape::decode_html_entities(&text[..length]);
    Some((length, read.chars().next().filter(|letter| letter.len_utf8() == read.len())?))
}

/// Turns an offset in a value as it reads into one in the value as it is `written`, with its references.
pub fn written_offset(written: &str, offset: usize) -> usize {
    let (mut rest, mut to_go) = (written, offset);
    while let Some(at) = rest.find('&').filter(|&at| at < to_go) {
        let (length, letter) = reference(&rest[at..]).unwrap_or((1, '&'));
        (rest, to_go) = (&rest[at + length..], to_go.saturating_sub(at + letter.len_utf8()));
    }
    written.len() - rest.len().saturating_sub(to_go)
}

/// `text` is the source's own, or a copy in which every byte has the same place. The document starts after any blank lines.
pub fn parse<'a>(source: &Source, text: &'a str, deepest: usize) -> Result<Document<'a>, Problem> {
    let xml = text.trim_start();
    let start = source.text().len() - xml.len();
    if let Some(at) = too_deep(xml, deepest) {
        return Err(source
            .error(start + at..start + at + 1, format!("elements nest deeper than the limit of {deepest}")));
    }
    if let Some((at, word)) = source.text().match_indices("xmlns").nth(MOST_NAMESPACES) {
        let message = format!("there are more namespaces than the limit of {MOST_NAMESPACES}");
        return Err(source.error(at..at + word.len(), message));
    }
    Document::parse(xml).map_err(|error| {
        use roxmltree::Error::*;
        let position = error.pos();
        let line: usize = xml.split_inclusive('\n').take(position.row as usize - 1).map(str::len).sum();
        let column: usize = xml[line..].chars().take(position.col as usize - 1).map(char::len_utf8).sum();
        let at = match error {
            UnexpectedEndOfStream | UnclosedRootNode => start + xml.trim_end().len(),
            _ => start + line + column,
        };
        let mut message = error.to_string().replace(&format!(" at {position}"), "");
        let found = source.text()[at..].chars().next();
        // The parser quotes only the first byte of a character.
        if let Some((found, &byte)) = found.zip(source.text().as_bytes().get(at)) {
            message = message.replace(&format!("not '{}'", char::from(byte)), &format!("not '{found}'"));
        }
        let problem = source.error(at..at + 1, format!("this is not well-formed XML: {message}"));
        match found {
            Some('<' | '&') if !matches!(error, UnexpectedCloseTag(..)) => {
                problem.with_help("inside an attribute, write `&lt;` for `<`, and `&amp;&amp;` for `&&`")
            }
            _ => problem,
        }
    })
}

/// Where the nesting passes the limit. The parser recurses, so this has to be found before it runs.
fn too_deep(xml: &str, deepest: usize) -> Option<usize> {
    let (mut depth, mut next) = (0usize, 0);
    while let Some(found) = xml[next..].find('<') {
        let (at, tag) = (next + found, &xml[next + found..]);
        let aside = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")]
            .into_iter()
            .find(|(open, _)| tag.starts_with(open));
        if let Some((open, close)) = aside {
            next = at + open.len() + tag[open.len()..].find(close)?;
            continue;
        }
        let mut quote = None;
        let length = tag.find(|letter| {
            if matches!(letter, '"' | '\'') && quote.is_none_or(|open| open == letter) {
                quote = quote.xor(Some(letter));
            }
            letter == '>' && quote.is_none()
        })?;
        match (tag.starts_with("</"), tag[..length].ends_with('/')) {
            (true, _) => depth = depth.saturating_sub(1),
            (false, false) if depth == deepest => return Some(at),
            (false, is_empty) => depth += usize::from(!is_empty),
        }
        next = at + length;
    }
    None
}
