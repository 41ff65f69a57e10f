//! Proves the guards that are Prolog goals. They see the centre as it is at the instant of the event, which for an
//! internal one is in the middle of a body.

use cunning_core::EXPLAINS;
use cunning_logic::machine::Bindings;

use super::body::{Barred, Body};
use super::explain::obstacle;
use crate::error::Error;
use crate::event::Event;

impl Body<'_> {
    /// In the order of the reactions. It is an error only if a search never ends.
    pub fn test_guards(&mut self, event: &Event, fuel: &mut i64) -> Result<Vec<Barred>, Error> {
        let (mut barred, key, here) = (Vec::new(), event.subject.term.key(), self.here);
        let tested = self.reactions.iter().filter(|reaction| {
            !reaction.guards.goals.is_empty()
                && reaction.may_hear(event, key, here)
                && reaction.guards.first_false(event, here).is_none()
        });
        for reaction in tested {
            let (before, goals) = ((self.store.dice.clone(), *fuel), &reaction.guards.goals);
            let mut guard = Body {
                store: self.store,
                event,
                effects: &mut Vec::new(),
                is_guard: true,
                handled: 0,
                error: None,
                endless_guard: None,
                ..*self
            };
            let mut bindings = Bindings::fuelled(*fuel);
            let proved = guard.prove(reaction, goals, &mut bindings);
            *fuel = bindings.fuel;
            match proved {
                Ok(true) => {}
                Err(error) if error.is_endless() => {
                    self.endless_guard = Some(reaction.clone());
                    return Err(error);
                }
                failed => barred.push(Barred {
                    reaction: reaction.clone(),
                    error: failed.err().map(|error| error.to_string()),
                    obstacle: (EXPLAINS && guard.explains)
                        .then(|| obstacle(reaction, goals, &mut guard, before)),
                }),
            }
        }
        Ok(barred)
    }
}
