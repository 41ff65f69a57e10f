//! What every game in the catalog must do, tested through the contracts alone.

mod conformance;
mod reloading;
mod soak;
mod stored;
