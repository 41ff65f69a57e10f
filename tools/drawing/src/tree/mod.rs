//! What is particular to behaviour trees.

pub mod edits;
pub mod items;
pub mod palette;
