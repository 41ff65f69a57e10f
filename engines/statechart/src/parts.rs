//! A chart's states and transitions, as a debugger counts and names them.

use cunning_core::{BrainElement, BrainElementKind, ElementIds};
use cunning_expr::Host;

use crate::Chart;
use crate::model::{Elements, Model, ROOT, Transition};

impl Model {
    pub(crate) fn elements(&self) -> &Elements {
        self.elements.get_or_init(|| {
            let mut ids = ElementIds::default();
            let states: Vec<_> =
                (0..self.states.len()).map(|state| self.state_element(state, &mut ids)).collect();
            let transitions =
                self.transitions.iter().map(|it| self.transition_element(it, &states, &mut ids)).collect();
            Elements { states, transitions }
        })
    }

    fn state_element(&self, index: usize, ids: &mut ElementIds) -> BrainElement {
        let state = &self.states[index];
        let element =
            BrainElement::new(BrainElementKind::State, &state.id, self.source.place(state.span.start));
        if !state.is_anonymous {
            return element.with_id(state.key.clone());
        }
        // Its made-up name holds its number, which moves, so it is known by the nearest names above and within it.
        let written =
            |state: usize| Some(&self.states[state]).filter(|it| !it.is_anonymous).map(|it| it.id.as_str());
        let above = self.lineage(index).find_map(written).unwrap_or_default();
        let within = state.children.iter().copied().find_map(written).unwrap_or_default();
        element.with_id(ids.make(&format!("{}(no id)", self.prefix), &format!("{above}/{within}")))
    }

    fn transition_element(
        &self,
        transition: &Transition,
        states: &[BrainElement],
        ids: &mut ElementIds,
    ) -> BrainElement {
        let (source, event) = (&self.states[transition.source].id, transition.event.as_str());
        let targets = || transition.targets.iter().map(|&target| self.states[target].id.as_str());
        let route =
            format!("{} -> {}", states[transition.source].id, targets().collect::<Vec<_>>().join(" + "));
        let cause = transition
            .guard
            .as_ref()
            .map(|guard| guard.text())
            .map_or(event.to_owned(), |guard| format!("{event}:{guard}"));
        BrainElement::new(
            BrainElementKind::Transition,
            self.label(transition),
            self.source.place(transition.span.start),
        )
        .with_id(ids.make(route.trim_end(), &cause))
        .with_names(targets())
        .considered(if event.is_empty() {
            format!("in {source}")
        } else {
            format!("in {source}, on `{event}`")
        })
    }
}

impl<H: Host> Chart<H> {
    /// Its states, but for the histories, and its transitions; and then those of the charts that it invokes.
    pub fn parts(&self) -> Vec<BrainElement> {
        let parts = self.model.family().into_iter().flat_map(|model| {
            let Elements { states, transitions } = model.elements();
            let listed = (ROOT + 1..states.len()).filter(|&state| !model.states[state].kind.is_history());
            listed.map(|state| &states[state]).chain(transitions)
        });
        parts.cloned().collect()
    }
}
