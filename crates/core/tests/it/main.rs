//! The core, and the contracts as a turn-based game with secrets uses them.

mod duel;
mod explanations;
mod files;
mod matches;
mod random;
mod sources;
