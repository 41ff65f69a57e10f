//! How a brain's file names another, and how it sets that inner brain to work.

use std::ops::Range;

use cunning_core::{Source, name_in_folder, resolve_path};
use cunning_expr::{Text, Typed, Value};

/// A place where a brain's file names another file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileUse {
    /// As written, which is from the folder of the file that names it.
    pub path: String,
    /// Where it is written.
    pub span: Range<usize>,
    /// The id of the element that uses it. If it is empty, that is the last to begin at or before this line.
    pub owner: String,
    /// What it is named for.
    pub purpose: Purpose,
}

/// What a brain wants of a file that it names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It is a part of the same brain.
    Include,
    /// It runs as an action, from the start each time, and is given the parameters of these names.
    Run(Vec<String>),
    /// It is given goals of this name and number of arguments. It lives as long as the outer brain.
    Achieve(String, usize),
    /// It is asked this choice, and may answer with these options. It lives as long as the outer brain.
    Choose(String, Vec<String>),
}

/// An action that an inner brain does.
#[derive(Clone, Debug, PartialEq)]
pub struct InnerCall {
    /// The [`short_name`] of its file.
    pub file: Text,
    /// The name of a goal. For a brain that is run, it is empty if its end is the action's end. Otherwise it starts
    /// again, and each end is told as this event, with `.success` or `.failure` added.
    pub name: Text,
    /// A goal's arguments, whose names are ignored, or the parameters of a brain that is run.
    pub values: Vec<(Text, Value)>,
}

impl InnerCall {
    pub(crate) fn to_arguments(&self) -> Vec<Value> {
        let pairs = self.values.iter().flat_map(|&(name, value)| [name.into(), value]);
        [self.file.into(), self.name.into()].into_iter().chain(pairs).collect()
    }

    /// From the arguments of its [`RunningAction`](crate::RunningAction).
    pub fn from_arguments(arguments: &[Value]) -> Option<InnerCall> {
        let [Value::Text(file), Value::Text(name), pairs @ ..] = arguments else { return None };
        let values =
            pairs.as_chunks().0.iter().map(|&[name, value]| (Text::from_value(name), value)).collect();
        Some(InnerCall { file: *file, name: *name, values })
    }
}

/// The name of the file that `path` leads to, from the folder of `outermost`.
pub fn short_name(outermost: &Source, source: &Source, path: &str) -> Text {
    Text::new(name_in_folder(outermost, &resolve_path(outermost, source, path).unwrap_or_default()))
}
