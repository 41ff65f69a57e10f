//! The types that a chart does not write down. A variable with no `expr` takes the type of what is assigned to it, and
//! an event's field that of its `<param>`. Each may depend on others, so the chart is read until nothing more is learnt.

use std::collections::BTreeMap;

use cunning_expr::Type;

/// After this many readings, whatever still changes is checked while running.
const MOST_ROUNDS: usize = 8;

/// A type goes from `None` to a plain one, and from there to [`Type::Any`].
#[derive(Default)]
pub(super) struct Inferred {
    pub(super) variables: BTreeMap<String, Option<Type>>,
    /// Those of the chart's own events.
    pub(super) fields: BTreeMap<String, Option<Type>>,
    pub(super) has_envelopes: bool,
    /// Whether this reading has learnt something that it may already have needed.
    has_changed: bool,
    round: usize,
}

/// Whether the type has changed.
pub(super) fn widen(known: &mut Option<Type>, kind: Type) -> bool {
    let wider = Some(if known.is_none_or(|known| known == kind) { kind } else { Type::Any });
    std::mem::replace(known, wider) != wider
}

impl Inferred {
    pub(super) fn variable(&self, name: &str) -> Option<Type> {
        self.variables.get(name).copied().flatten()
    }

    pub(super) fn learn_variable(&mut self, name: &str, kind: Type) {
        self.has_changed |= widen(self.variables.entry(name.to_owned()).or_default(), kind);
    }

    pub(super) fn learn_field(&mut self, name: &str, kind: Type) {
        self.has_changed |= widen(self.fields.entry(name.to_owned()).or_default(), kind);
    }

    pub(super) fn need_envelopes(&mut self) {
        self.has_changed |= !std::mem::replace(&mut self.has_envelopes, true);
    }

    /// Whether the chart has lists, records or the like anyway.
    pub(super) fn has_data(&self) -> bool {
        self.has_envelopes || self.variables.values().any(|&kind| kind == Some(Type::Any))
    }

    /// Ends a reading, and says whether there must be another.
    pub(super) fn needs_another_round(&mut self) -> bool {
        self.round += 1;
        if std::mem::take(&mut self.has_changed) {
            if self.round == MOST_ROUNDS {
                self.variables
                    .values_mut()
                    .chain(self.fields.values_mut())
                    .for_each(|it| *it = Some(Type::Any));
            }
            return true;
        }
        // What nothing gives a type is a number, so that a host can set it.
        [(&mut self.variables, Type::Number), (&mut self.fields, Type::Any)].into_iter().any(
            |(types, usual)| {
                types.values_mut().filter(|kind| kind.is_none()).map(|kind| *kind = Some(usual)).count() > 0
            },
        )
    }
}
