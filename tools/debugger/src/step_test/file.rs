//! The keys of a test of format 2, as they are written.

use std::collections::BTreeMap;

use cunning_core::{Problem, Source};
use serde::{Deserialize, Serialize};
use toml::{Spanned, Value};

/// Its keys may hold dots and brackets, so each carries its own place.
pub type Table = BTreeMap<Spanned<String>, Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestKeys {
    #[serde(rename = "format")]
    pub _format: u32,
    #[serde(rename = "about", default)]
    pub _about: String,
    #[serde(rename = "host", default)]
    pub _host: String,
    /// A file's name, or a list of them.
    pub brain: Value,
    pub agent: Option<String>,
    pub should: Option<String>,
    pub should_not: Option<String>,
    #[serde(default)]
    pub namesakes: Vec<String>,
    pub within: Option<u32>,
    #[serde(default)]
    pub undeclared: Vec<String>,
    pub seed: Option<u64>,
    pub parameters: Option<Table>,
    #[serde(rename = "in")]
    pub states: Option<Vec<String>>,
    pub time_in_state: Option<f64>,
    pub beliefs: Option<Vec<String>>,
    pub tuples: Option<Vec<String>>,
    #[serde(default)]
    pub agents: Table,
    #[serde(default)]
    pub facts: Table,
    #[serde(default)]
    pub queries: Table,
    #[serde(default)]
    pub steps: Vec<Spanned<StepKeys>>,
    pub state: Option<StateKeys>,
}

impl TestKeys {
    pub fn read(source: &Source) -> Result<TestKeys, Problem> {
        const OF_INPUTS: [&str; 6] = ["event", "goal", "percepts", "choose", "reward", "request"];
        source.toml().map_err(|problem| {
            let top: toml::Table = source.toml().unwrap_or_default();
            let misplaced = OF_INPUTS.iter().find_map(|key| top.get_key_value(*key));
            misplaced.map_or(problem, |(key, value)| {
                let help = format!("write `[[steps]]`, and under it `inputs = [{{ {key} = {value} }}]`");
                source.at_key(
                    key,
                    Problem::new(format!("`{key}` belongs to an input of a step")).with_help(help),
                )
            })
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StateKeys {
    pub saved: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepKeys {
    /// A number, or a list with one for each of several steps.
    pub seconds: Option<Spanned<Value>>,
    #[serde(default)]
    pub inputs_only: bool,
    pub repeat: Option<Spanned<u32>>,
    pub agents: Option<Table>,
    #[serde(default)]
    pub facts: Table,
    #[serde(default)]
    pub queries: Table,
    #[serde(default)]
    pub finished: Vec<Spanned<FinishedKeys>>,
    #[serde(default)]
    pub inputs: Vec<Spanned<InputKeys>>,
    #[serde(default)]
    pub actions: Vec<Spanned<ActionKeys>>,
}

/// One of the keys up to `unask` says what it is. The rest go with some of those.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InputKeys {
    pub event: Option<String>,
    pub goal: Option<String>,
    pub percepts: Option<Vec<String>>,
    pub choose: Option<String>,
    pub reward: Option<f64>,
    pub request: Option<String>,
    pub withdraw: Option<String>,
    pub mail: Option<String>,
    pub answer: Option<String>,
    pub unask: Option<u64>,
    pub data: Option<Table>,
    pub facts: Option<Table>,
    pub tickets: Option<Vec<Spanned<TicketKeys>>>,
    pub from: Option<String>,
    pub force: Option<String>,
    pub question: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TicketKeys {
    pub option: String,
    pub name: Option<String>,
    #[serde(default)]
    pub facts: Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FinishedKeys {
    pub action: String,
    /// Which of the running actions of that name, counting from the oldest as 1.
    pub nth: Option<usize>,
    pub result: Option<ResultKey>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActionKeys {
    pub action: String,
    pub phase: Option<PhaseKey>,
    pub result: Option<ResultKey>,
    pub found: Option<String>,
    pub misfit: Option<MisfitKeys>,
    #[serde(default)]
    pub facts: Table,
    #[serde(default)]
    pub queries: Table,
}

/// The host refused an argument, counted from 1.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MisfitKeys {
    pub argument: std::num::NonZeroUsize,
    pub expected: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PhaseKey {
    Start,
    Continue,
    Cancel,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ResultKey {
    Running,
    Succeeded,
    Failed,
}
