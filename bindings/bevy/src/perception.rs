use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use cunning_runtime::senses::Senses;

/// What an entity has seen and heard. A system of the game's has it look and hear, and a vocabulary reads it through
/// [`SenseWords`](cunning_runtime::SenseWords). It is saved with the entity's brains, and the studio explains it.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Perception(pub Senses);

impl Deref for Perception {
    type Target = Senses;

    fn deref(&self) -> &Senses {
        &self.0
    }
}

impl DerefMut for Perception {
    fn deref_mut(&mut self) -> &mut Senses {
        &mut self.0
    }
}
