//! The other files that a chart names.

use cunning_core::Source;
use cunning_engine::{FileUse, Purpose, resolve_path, short_name};
use cunning_expr::Text;

use crate::load::{Files, invoked_files};

/// A chart is compiled with the one that invokes it, and a tree is run by the runtime.
pub fn uses(source: &Source) -> Vec<FileUse> {
    let uses = invoked_files(source).into_iter().map(|it| FileUse {
        path: it.path,
        span: it.span,
        owner: it.state,
        purpose: it.tree_parameters.map_or(Purpose::Include, Purpose::Run),
    });
    uses.collect()
}

/// The outermost chart, and then those that it invokes.
pub struct Sources<'a>(pub &'a [Source]);

impl Files for Sources<'_> {
    fn chart(&self, from: &Source, path: &str) -> Option<&Source> {
        let name = resolve_path(&self.0[0], from, path)?;
        self.0.iter().find(|source| source.name() == name)
    }

    fn short_name(&self, from: &Source, path: &str) -> Text {
        short_name(&self.0[0], from, path)
    }
}
