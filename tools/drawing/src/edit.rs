//! What a designer can do to a drawing. An element is named by its number in the file, where the root is 0.

use serde::Deserialize;
use ts_rs::TS;

use crate::geometry::Point;
use crate::weights::Value;

/// Where an element is to go.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "drawing.ts")]
pub enum Slot {
    /// Just before that element.
    Before(usize),
    /// Just after it.
    After(usize),
    /// In it, after the children of the same kind.
    Inside(usize),
}

/// One change, which is one step of undo.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
#[ts(export_to = "drawing.ts")]
#[expect(missing_docs, reason = "each variant's sentence explains its fields")]
pub enum Edit {
    /// Adds an element. A state or a tree gets a name that is free.
    Add { slot: Slot, tag: String, attributes: Vec<(String, String)> },
    /// Adds to a state's `onentry`, `onexit` or `datamodel`, which is made if it is not there.
    AddToBlock { element: usize, block: String, tag: String, attributes: Vec<(String, String)> },
    /// Sets an attribute, or removes it if the value is empty.
    Set { element: usize, name: String, value: String },
    /// Sets the text between an element's tags.
    SetText { element: usize, text: String },
    /// Renames a state, a variable, a node or a tree, and mends what refers to it.
    Rename { element: usize, name: String },
    /// Makes it another kind of node, or a `state`, `parallel`, `final`, `history` or `deepHistory`.
    SetKind { element: usize, kind: String },
    /// Makes a state its parent's initial one, or a tree the main one.
    SetInitial { element: usize },
    /// Draws a transition from a state, or turns a transition to another target.
    Connect { from: usize, to: usize },
    /// Deletes it, and the transitions that lead only into it.
    Delete { element: usize },
    /// Nests or reorders it, with the comments above and beside it. A state is then pinned `at` that corner, if given.
    Move { element: usize, slot: Slot, at: Option<Point> },
    /// Keeps its top left corner at that point of the drawing.
    Pin { element: usize, at: Point },
    /// Leaves it, and all inside it, to the automatic layout.
    Unpin { element: usize },
    /// Adds elements from their text. States whose ids are taken get others.
    Paste { slot: Slot, text: String },
    /// Puts a new state or node round it.
    Wrap { element: usize, tag: String, attributes: Vec<(String, String)> },
    /// Makes a node a tree of its own, which runs in its place.
    Extract { element: usize },
    /// Sets or adds a value of a TOML file. In a list, a key is an index.
    SetKey { path: Vec<String>, value: Value },
    /// Removes one.
    RemoveKey { path: Vec<String> },
}

/// A file after an edit.
#[derive(Debug)]
pub struct Edited {
    /// All of it.
    pub text: String,
    /// Where the element to select now starts, in UTF-16 units, if that is another than before.
    pub focus: Option<usize>,
}
