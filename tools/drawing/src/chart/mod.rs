//! What is particular to SCXML.

pub mod edits;
pub mod grammar;
pub mod items;
