//! Reads elements that were copied from a drawing, or from a text in any editor.

use cunning_core::{Problem, Source};

use crate::xml::draft::Draft;
use crate::xml::{Language, PIN_NAMESPACE, Xml};

/// The text as the children of a root like that of `into`, whose namespaces it may use. Their pins are dropped.
pub fn read(into: &Xml, text: &str) -> Result<Draft, Problem> {
    let root = &into.text()[into[0].range.start..into[0].tag_end.start];
    let prefix = into.pin_name.trim_end_matches(":at");
    let pins =
        if into.declares_pins { String::new() } else { format!(" xmlns:{prefix}=\"{PIN_NAMESPACE}\"") };
    let whole = format!("{root}{pins}>\n{}\n</{}>", text.trim_end(), &into.text()[into[0].name.clone()]);
    let what = if into.language == Language::Chart { "states or transitions" } else { "nodes" };
    let refusal = |why: &str| Problem::new(format!("the clipboard holds no {what}{why}"));
    let xml = Xml::parse(Source::new(into.source.name(), &whole), into.language)
        .map_err(|problem| refusal(&format!(", since {}", problem.message)))?;
    if xml.children(0).next().is_none() {
        return Err(refusal(""));
    }
    let mut draft = Draft { xml, focus: None };
    draft.unpin(draft.xml.within(0))?;
    Ok(draft)
}
