//! Makes the diagram of a chart or a tree.

use crate::diagram::{Diagram, ElementView, Item};
use crate::tree::palette::NodeKind;
use crate::utf16::Offsets;
use crate::xml::{Language, Xml};
use crate::{chart, layout, svg, tree};

/// With no arrows yet.
pub fn placed_items(xml: &Xml, palette: &[NodeKind]) -> Vec<Item> {
    let mut items = match xml.language {
        Language::Chart => chart::items::read(xml),
        Language::Tree => tree::items::read(xml, palette),
    };
    match xml.language {
        Language::Chart => layout::chart::place(&mut items),
        Language::Tree => layout::tree::place(&mut items),
    }
    items
}

pub fn diagram(xml: &Xml, palette: &[NodeKind]) -> Diagram {
    let mut items = placed_items(xml, palette);
    match xml.language {
        Language::Chart => layout::chart::route(&mut items),
        Language::Tree => layout::tree::route(&mut items),
    }
    let (bounds, offsets) = (layout::bounds(&items), Offsets::new(xml.text()));
    let view = |index: usize| ElementView {
        tag: xml[index].tag.clone(),
        attributes: xml[index].attributes.iter().map(|it| (it.name.clone(), it.value.clone())).collect(),
        children: xml.children(index).collect(),
        text: xml.inner_text(index),
        span: offsets.span(&xml[index].range),
    };
    let (svg, elements) = (svg::write(&items, bounds, xml.file_name()), xml.within(0).map(view).collect());
    Diagram { language: xml.language, svg, bounds, items, elements }
}
