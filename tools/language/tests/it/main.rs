//! The language tools from outside.

mod completion;
mod marked;
mod navigation;
mod properties;
mod rename;
mod workspace;
