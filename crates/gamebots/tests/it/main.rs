//! The protocol's lines, and its socket.

mod connections;
mod messages;
