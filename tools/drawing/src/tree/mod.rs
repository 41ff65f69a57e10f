//! What is particular to behaviour trees.

mod built_in;
pub mod edits;
pub mod items;
pub mod palette;
