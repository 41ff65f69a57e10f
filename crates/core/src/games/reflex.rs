use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Brain, Game, Journal, decode, encode};
use crate::Problems;

type Act<G, S> = fn(&mut S, &<G as Game>::View<'_>, &mut Journal) -> <G as Game>::Action;

struct Reflex<G: Game, S> {
    state: S,
    act: Act<G, S>,
}

/// A brain that is only a function and its state. It reads no file, and learns nothing between matches.
pub fn reflex<G: Game, S>(state: S, act: Act<G, S>) -> Box<dyn Brain<G>>
where
    S: Clone + Send + Serialize + DeserializeOwned + 'static,
{
    Box::new(Reflex { state, act })
}

impl<G: Game, S: Clone + Send + Serialize + DeserializeOwned + 'static> Brain<G> for Reflex<G, S> {
    fn act(&mut self, view: &G::View<'_>, journal: &mut Journal) -> G::Action {
        (self.act)(&mut self.state, view, journal)
    }

    fn duplicate(&self) -> Box<dyn Brain<G>> {
        reflex::<G, S>(self.state.clone(), self.act)
    }

    fn save(&self) -> Vec<u8> {
        encode(&self.state)
    }

    fn restore(&mut self, _: &G::View<'_>, saved: &[u8]) -> Result<(), Problems> {
        self.state = decode(saved)?;
        Ok(())
    }
}
