//! Simulations of a battle that is known or guessed at. The opponent, the coach and the commands use them.

pub mod coach;
pub mod duel;
pub mod forecast;
pub mod playout;
pub mod scenario;
pub mod tactics;
