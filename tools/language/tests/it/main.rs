//! The language tools from outside.

mod marked;
mod rename;
