//! A chart's states and transitions, as a debugger counts and names them.

use cunning_core::{BrainElement, BrainElementKind};
use cunning_expr::Host;

use crate::Chart;
use crate::model::{Model, ROOT, Transition};

impl Model {
    pub(crate) fn state_part(&self, state: usize) -> BrainElement {
        let state = &self.states[state];
        BrainElement::new(BrainElementKind::State, &state.id, self.source.place(state.span.start))
    }

    fn transition_part(&self, transition: &Transition) -> BrainElement {
        let part = BrainElement::new(
            BrainElementKind::Transition,
            self.label(transition),
            self.source.place(transition.span.start),
        );
        match (&self.states[transition.source].id, transition.event.as_str()) {
            (source, "") => part.considered(format!("in {source}")),
            (source, event) => part.considered(format!("in {source}, on `{event}`")),
        }
    }
}

impl<H: Host> Chart<H> {
    /// Its states, but for the histories, and its transitions.
    pub fn parts(&self) -> Vec<BrainElement> {
        let model = &self.model;
        let states = (ROOT + 1..model.states.len()).filter(|&state| !model.states[state].kind.is_history());
        let transitions = model.transitions.iter().map(|transition| model.transition_part(transition));
        states.map(|state| model.state_part(state)).chain(transitions).collect()
    }
}
