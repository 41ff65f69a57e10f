//! The boxes and arrows of a chart or a tree.

use serde::Serialize;
use ts_rs::TS;

use crate::geometry::{Point, Rect};
use crate::lettering::Line;
use crate::xml::{Language, Xml};

/// A chart or a tree, laid out.
#[derive(Debug, Serialize, TS)]
#[ts(export_to = "drawing.ts")]
pub struct Diagram {
    /// Which of the two it is.
    pub language: Language,
    /// A whole file, in which each item is a group with its number as `data-item`.
    pub svg: String,
    /// Of all that is drawn.
    pub bounds: Rect,
    /// In the order of the file, from the root.
    pub items: Vec<Item>,
    /// All the file's elements, for the fields that edit them.
    pub elements: Vec<ElementView>,
}

/// An XML element.
#[derive(Debug, Serialize, TS)]
#[ts(export_to = "drawing.ts")]
pub struct ElementView {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    /// But for those of other editors.
    pub children: Vec<usize>,
    /// If it holds nothing else.
    pub text: String,
    pub span: [usize; 2],
}

/// What an [`Item`] stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "drawing.ts")]
#[expect(missing_docs, reason = "these are the names of the two languages")]
pub enum ItemKind {
    #[default]
    Root,
    State,
    Parallel,
    Final,
    History,
    DeepHistory,
    Transition,
    Tree,
    Control,
    Decorator,
    Action,
    Condition,
    Subtree,
}

/// A box that can be selected.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "drawing.ts")]
pub struct Item {
    /// What it stands for.
    pub kind: ItemKind,
    /// The number of its XML element.
    pub element: usize,
    /// The item that holds it in the file. The root's is itself.
    pub parent: usize,
    /// As the debugger calls it.
    pub name: String,
    /// Its place in the drawing.
    pub rect: Rect,
    /// Its line in the file.
    pub line: u32,
    /// Of a state, or of the main tree.
    pub is_initial: bool,
    /// Whether a designer has placed it.
    pub is_pinned: bool,
    /// Whether it can take another state or node.
    pub has_room: bool,
    /// The items that a transition leads to. With none it is a row in its state, and has no arrow.
    pub targets: Vec<usize>,
    /// The corners of each arrow or wire that belongs to it. A transition's first runs from its state to its label.
    #[serde(skip)]
    pub paths: Vec<Vec<Point>>,
    /// The height of what is written on a state, below which its children lie.
    pub header: i32,
    /// What heads it, if its name is too long to.
    #[serde(skip)]
    pub(crate) title: Option<String>,
    #[serde(skip)]
    pub(crate) lines: Vec<Line>,
    /// A sign before a node's name, or a transition's turn among those of its state.
    #[serde(skip)]
    pub(crate) badge: String,
    /// A node's turn, if its place on the page may not show that.
    #[serde(skip)]
    pub(crate) turn: Option<usize>,
    #[serde(skip)]
    pub(crate) pin: Option<Point>,
    /// The item that its pin is measured in.
    #[serde(skip)]
    pub(crate) home: usize,
    /// Where the pins inside it are measured from.
    #[serde(skip)]
    pub(crate) origin: Point,
    /// How far it has grown left and up from its own pin, for what is pinned inside it.
    #[serde(skip)]
    pub(crate) overhang: Point,
}

impl ItemKind {
    /// Whether it is any kind of state.
    pub fn is_state(self) -> bool {
        use ItemKind::*;
        matches!(self, State | Parallel | Final | History | DeepHistory)
    }
}

impl Item {
    pub(crate) fn of(xml: &Xml, element: usize, kind: ItemKind, parent: usize) -> Item {
        let (pin, line) = (xml.pin(element), xml.source.place(xml[element].range.start).line);
        Item { kind, element, parent, line, pin, is_pinned: pin.is_some(), home: parent, ..Item::default() }
    }

    pub(crate) fn title(&self) -> &str {
        self.title.as_deref().unwrap_or(&self.name)
    }
}

/// An item, and then each that holds it, to the root.
pub fn lineage(items: &[Item], item: usize) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(Some(item), |&item| (item > 0).then(|| items[item].parent))
}
