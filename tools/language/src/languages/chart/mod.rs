//! SCXML.

mod complete;
mod index;

use std::collections::BTreeMap;

use cunning_expr::Dialect;

use crate::syntax::expression::Spelling;
use crate::syntax::xml::{Element, Xml};
pub use complete::complete;
pub use index::index;

const NAMESPACES: [&str; 2] = ["http://www.w3.org/2005/07/scxml", "urn:cunning"];

/// A file may have more charts inside its `<invoke>`s, each with names of its own.
#[derive(Clone, Copy)]
struct Chart {
    /// Its place among them, which is the scope of its names.
    number: usize,
    dialect: Dialect,
}

impl Chart {
    fn spelling(self) -> Spelling {
        if self.dialect == Dialect::Lua { Spelling::Lua } else { Spelling::JavaScript }
    }
}

/// The chart of each element. An editor's own element, and all in it, has none.
fn charts(xml: &Xml<'_>) -> Vec<Option<Chart>> {
    let attributes = xml.elements.iter().rev().flat_map(|element| &element.attributes);
    let prefixes: BTreeMap<&str, &str> =
        attributes.filter_map(|it| Some((it.name.strip_prefix("xmlns:")?, &*it.value.text))).collect();
    let namespace = |element: &Element<'_>| match element.tag.split_once(':') {
        Some((prefix, _)) => prefixes.get(prefix).map(|&uri| uri.to_owned()),
        None => element.value("xmlns").map(str::to_owned),
    };
    let own = xml.elements.first().and_then(namespace);
    let (mut charts, mut count) = (Vec::<Option<Chart>>::new(), 0);
    for element in &xml.elements {
        let is_foreign =
            namespace(element).is_some_and(|uri| !NAMESPACES.contains(&&*uri) && Some(uri) != own);
        charts.push(match element.parent.map(|parent| charts[parent]) {
            Some(None) => None,
            _ if is_foreign => None,
            Some(outer) if element.name() != "scxml" => outer,
            _ => {
                count += usize::from(element.name() == "scxml");
                let dialect = element.value("datamodel").map(Dialect::named).unwrap_or_default();
                Some(Chart { number: count.saturating_sub(1), dialect })
            }
        });
    }
    charts
}

fn holds_expression(attribute: &str) -> bool {
    attribute.ends_with("expr")
        || matches!(attribute, "cond" | "action" | "array" | "location" | "idlocation")
}

/// The path of the file that an `<invoke>` runs, and whether that is a chart.
fn invoked_file<'e>(invoke: &'e Element<'_>) -> Option<(&'e str, bool)> {
    let src = invoke.value("src")?;
    let path = ["file://", "file:"].iter().find_map(|scheme| src.strip_prefix(scheme)).unwrap_or(src);
    let is_chart = |text: &str| text.to_lowercase().trim_end_matches('/').ends_with("scxml");
    Some((path, is_chart(path) || invoke.value("type").is_some_and(is_chart)))
}

/// What an `<invoke>` is called in the event of its end.
fn invocation_name<'e>(invoke: &'e Element<'_>) -> Option<&'e str> {
    let tree =
        || invoked_file(invoke).filter(|file| !file.1)?.0.rsplit(['/', '\\']).next()?.split('.').next();
    invoke.value("id").or_else(tree)
}
