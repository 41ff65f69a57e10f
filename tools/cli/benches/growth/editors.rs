//! Jobs that an editor does at each change.

use cunning_core::Source;
use cunning_drawing::{Drawing, draw};
use cunning_language::Analysis;

use crate::{Done, lines, ring};

/// Rings of ten states, each inside a state of one great ring.
pub fn drawing(count: usize) -> Done {
    let groups = count / 10;
    let group = |group: usize| {
        let state = |at: usize| {
            format!(
                r#"<state id="s{group}_{at}"><transition event="go" target="s{group}_{}"/></state>"#,
                (at + 1) % 9
            )
        };
        let next = (group + 1) % groups;
        format!(
            r#"<state id="g{group}"><transition event="next" target="g{next}"/>{}</state>"#,
            lines(9, state)
        )
    };
    let source = Source::new("rings.scxml", &format!("<scxml>{}</scxml>", lines(groups, group)));
    let Drawing::Diagram { diagram, .. } = draw(&source, &[])? else { unreachable!() };
    assert_eq!(diagram.items.iter().filter(|item| item.kind.is_state()).count(), count);
    Ok(())
}

pub fn names(count: usize) -> Done {
    let source = ring(count);
    let analysis = Analysis::new(&source, &[], |_| [].into(), None);
    assert_eq!(analysis.outline().len(), count);
    let edits = analysis.rename(source.text().find("s1").unwrap(), "Second")?;
    assert_eq!(edits[0].apply().text().matches("Second").count(), 2);
    Ok(())
}
