//! The TOML files that hold a curve or a player.

use cunning_core::{Problem, Source};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

pub const FORMAT: u32 = 1;

fn parse<T: DeserializeOwned>(source: &Source) -> Result<T, Problem> {
    toml::from_str(source.toml_text()?)
        .map_err(|error| source.error(error.span().unwrap_or(0..0), error.message()))
}

/// The format is checked first, so that a later release's file is not blamed for its other keys.
pub fn read<T: DeserializeOwned>(source: &Source) -> Result<T, Problem> {
    #[derive(Deserialize)]
    struct Header {
        format: Spanned<u32>,
    }
    let Header { format } = parse(source)?;
    if *format.get_ref() != FORMAT {
        let message =
            format!("this file has format {format}; this release reads {FORMAT}", format = format.get_ref());
        return Err(source.error(format.span(), message));
    }
    parse(source)
}
