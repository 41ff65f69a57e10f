//! Draws a chart, a tree or a file of weights, and edits it. The text is the truth: a drawing is made from it, and an
//! edit gives the text back with only the lines changed that must be. It is the command's alone, and may change in any
//! release.

mod chart;
mod clipboard;
mod diagram;
mod edit;
mod geometry;
mod layout;
mod lettering;
mod renaming;
mod svg;
mod tree;
mod utf16;
mod weights;
mod xml;
mod xml_diagram;
mod xml_edit;

use cunning_core::{HostDeclaration, Problem, Source};
use serde::Serialize;
use ts_rs::TS;

pub use diagram::{Diagram, Item, ItemKind};
pub use edit::{Edit, Edited, Slot};
pub use geometry::{Point, Rect};
pub use tree::palette::{NodeKind, Port};
pub use weights::{Entry, Value};
pub use xml::Language;

/// What a file looks like. Its places are counted in UTF-16 units, as the page counts them.
#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
#[ts(export_to = "drawing.ts")]
pub enum Drawing {
    /// Of a chart or a tree.
    Diagram {
        /// Its boxes and arrows.
        diagram: Box<Diagram>,
        /// The nodes that a tree can be given.
        palette: Vec<NodeKind>,
    },
    /// Of a TOML file.
    Table {
        /// Its top-level keys, in the order of the file.
        entries: Vec<Entry>,
    },
}

/// Draws a file, even one that would not load. Only one that cannot be parsed is an error.
pub fn draw(source: &Source, words: &[HostDeclaration]) -> Result<Drawing, Problem> {
    if is_toml(source) {
        return Ok(Drawing::Table { entries: weights::read(source)? });
    }
    let xml = xml::Xml::parse_or_start(source)?;
    let palette = tree::palette::of(&xml, words);
    Ok(Drawing::Diagram { diagram: Box::new(xml_diagram::diagram(&xml, &palette)), palette })
}

/// Makes an edit. It is refused if the file would no longer parse, or if it makes no sense there.
pub fn edit(source: &Source, words: &[HostDeclaration], edit: &Edit) -> Result<Edited, Problem> {
    let (text, focus) = match edit {
        Edit::SetKey { path, value } if is_toml(source) => (weights::set(source, path, value)?, None),
        Edit::RemoveKey { path } if is_toml(source) => (weights::remove(source, path)?, None),
        _ => xml_edit::apply(xml::Xml::parse_or_start(source)?, words, edit)?,
    };
    Ok(Edited { focus: focus.map(|at| utf16::Offsets::new(&text).of(at)), text })
}

fn is_toml(source: &Source) -> bool {
    source.name().to_lowercase().ends_with(".toml")
}
