//! The one list of engines. Nothing else knows an engine by its name, or by the extension of its files.

use std::path::Path;

#[cfg(feature = "bdi")]
pub use cunning_bdi::PlansInstance;
#[cfg(feature = "cases")]
pub use cunning_cases::CasesInstance;
use cunning_core::{Problem, Source};
use cunning_engine::Engine;
#[cfg(feature = "lottery")]
pub use cunning_lottery::ChooserInstance;
#[cfg(feature = "statechart")]
pub use cunning_statechart::ChartInstance;
#[cfg(feature = "tree")]
pub use cunning_tree::{TreeInstance, read_nodes_model, write_nodes_model};
#[cfg(feature = "tuples")]
pub use cunning_tuples::CentresInstance;

/// The engines of this build. Each has a Cargo feature of its name.
pub static ENGINES: &[Engine] = &[
    #[cfg(feature = "statechart")]
    cunning_statechart::ENGINE,
    #[cfg(feature = "tree")]
    cunning_tree::ENGINE,
    #[cfg(feature = "bdi")]
    cunning_bdi::ENGINE,
    #[cfg(feature = "lottery")]
    cunning_lottery::ENGINE,
    #[cfg(feature = "cases")]
    cunning_cases::ENGINE,
    #[cfg(feature = "tuples")]
    cunning_tuples::ENGINE,
];

/// The engine whose files end as this name does.
pub fn engine_for(file: &str) -> Result<&'static Engine, Problem> {
    let extension = Path::new(file).extension().unwrap_or_default();
    ENGINES.iter().find(|engine| extension.eq_ignore_ascii_case(engine.extension)).ok_or_else(|| {
        Problem::new("no engine reads this kind of file")
            .in_file(file)
            .with_help(format!("a brain is {}", file_kinds()))
    })
}

/// Whether one engine reads the files of these two names.
pub fn share_an_engine(file: &str, other: &str) -> bool {
    engine_for(file).is_ok_and(|engine| engine_for(other).is_ok_and(|other| other.name == engine.name))
}

/// Whether a file is a brain, and not some other file that ends as one does.
pub fn is_brain(source: &Source) -> bool {
    engine_for(source.name()).is_ok_and(|engine| (engine.recognises)(source))
}

/// Such as "a chart (.scxml) or plans (.asl)", for messages.
pub fn file_kinds() -> String {
    let kinds: Vec<_> =
        ENGINES.iter().map(|engine| format!("{} (.{})", engine.holds, engine.extension)).collect();
    match kinds.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => kinds.concat(),
    }
}
