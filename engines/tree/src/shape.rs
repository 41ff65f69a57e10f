//! What a node is known by, since its number changes with an edit.

use cunning_logic::machine::fingerprint;
use serde::{Deserialize, Serialize};

/// A node's place, and hashes of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub parent: u16,
    pub kind: u32,
    /// 0 if it has none.
    pub name: u32,
    pub ports: u32,
    /// Of all that is written in it and below it.
    pub whole: u32,
}

fn hash(text: &str) -> u32 {
    let wide = fingerprint(text);
    (wide ^ wide >> 32) as u32
}

impl Shape {
    pub fn new(
        parent: usize,
        kind: &str,
        name: Option<&str>,
        ports: &str,
        attributes: &[(String, String)],
    ) -> Shape {
        let all = attributes
            .iter()
            .fold(format!("{ports} {}", name.unwrap_or_default()), |text, it| text + &it.0 + &it.1);
        Shape {
            parent: parent as u16,
            kind: hash(kind),
            name: name.map_or(0, hash),
            ports: hash(ports),
            whole: hash(&all),
        }
    }

    pub fn add_child(&mut self, child: Shape) {
        self.whole = hash(&format!("{} {}", self.whole, child.whole));
    }
}
