//! What every game in the catalog must do, tested through the contracts alone.

mod conformance;
mod soak;
mod stored;
