use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Place;

/// A piece of a brain file that can run. Coverage counts parts, and breakpoints name them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[non_exhaustive]
pub struct BrainElement {
    /// What it is.
    pub kind: BrainElementKind,
    /// Unique within its file. It holds no line number, so it stays the same when the rest of the file is edited.
    pub id: String,
    /// As a [`Candidate`](crate::Candidate) is labelled, or a state's id.
    pub name: String,
    /// What else a person may call it, such as a transition's targets, a plan's goal or the words of a solution.
    pub names: Vec<String>,
    /// Where it is written.
    pub source: Place,
    /// When it is considered, as the end of a sentence: "in Move, on `hit`". Empty if there is nothing to say.
    pub when: String,
    /// In a brain that another runs, the file and the id of each element there that runs it.
    #[serde(default, rename = "runBy")]
    pub run_by: Vec<(Arc<str>, String)>,
}

/// What a [`BrainElement`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum BrainElementKind {
    /// Of a chart.
    State,
    /// Of a chart.
    Transition,
    /// In AgentSpeak.
    Plan,
    /// Of a tuple centre.
    Reaction,
    /// Of a lottery.
    Option,
    /// Of a case base.
    Case,
    /// What a case's solution is made of.
    Behaviour,
    /// Of a behaviour tree.
    Node,
}

impl BrainElement {
    /// An element whose id is its name, and which is called by any word of that.
    pub fn new(kind: BrainElementKind, name: impl Into<String>, source: Place) -> BrainElement {
        let name = name.into();
        let (when, run_by) = Default::default();
        BrainElement { kind, id: name.clone(), names: words_in(&name), name, source, when, run_by }
    }

    /// Gives it an id apart from its name.
    pub fn with_id(self, id: impl Into<String>) -> BrainElement {
        BrainElement { id: id.into(), ..self }
    }

    /// Says what else a person may call it, in place of the words of its name.
    pub fn with_names(self, names: impl IntoIterator<Item = impl Into<String>>) -> BrainElement {
        BrainElement { names: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Says when it is considered.
    pub fn considered(self, when: impl Into<String>) -> BrainElement {
        BrainElement { when: when.into(), ..self }
    }
}

/// The words of a name that a brain's author wrote, apart from that name itself. The last also counts with its punctuation.
#[doc(hidden)]
pub fn words_in(name: &str) -> Vec<String> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_#-".contains(letter);
    let last = name.rsplit(' ').next().filter(|last| !last.chars().all(is_in_word));
    let words = name.split(|letter| !is_in_word(letter)).chain(last);
    words.filter(|word| word.contains(char::is_alphanumeric) && *word != name).map(str::to_owned).collect()
}

/// Makes the ids of one file's elements that have no unique name.
#[doc(hidden)]
#[derive(Default)]
pub struct ElementIds(BTreeMap<String, u32>);

impl ElementIds {
    /// Such as `Move -> Attack/5f3a09c1`. The digits are a hash of the text that tells an element from its namesakes,
    /// without its spaces, so that adding a namesake changes no id. Only exact twins are numbered, as `~2` and so on.
    pub fn make(&mut self, name: &str, text: &str) -> String {
        let bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
        let fnv =
            bytes.fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        let id = if text.trim().is_empty() { name.to_owned() } else { format!("{name}/{fnv:08x}") };
        let twins = self.0.entry(id.clone()).or_default();
        *twins += 1;
        if *twins == 1 { id } else { format!("{id}~{twins}") }
    }
}
