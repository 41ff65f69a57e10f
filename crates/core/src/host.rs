use serde::{Deserialize, Serialize};

use crate::portable_path;

/// Names what a game lends to a brain for the length of one call.
pub trait Host: 'static {
    /// What facts read and actions change. It may borrow from the game.
    type Context<'a>;
}

/// A host that offers nothing.
impl Host for () {
    type Context<'a> = ();
}

/// One word of a host's vocabulary, as plain data. With a list of them, tools check and complete brain files
/// without the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HostDeclaration {
    /// How it is used.
    pub role: Role,
    /// As a brain file spells it.
    pub name: String,
    /// A call's parameters, or an event's data.
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    /// The type of a fact or a function.
    #[serde(default)]
    pub gives: Option<String>,
    /// What it means, for a designer.
    #[serde(default)]
    pub about: String,
    /// Whether an action takes time, and so succeeds, fails or is cancelled later.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub runs: bool,
    /// How a fact counts in the distance between two cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<Scale>,
}

/// The usual range of a fact, and what a difference of 1 in it adds to the distance between two cases.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "the type's own sentence names them")]
pub struct Scale {
    pub least: f32,
    pub most: f32,
    pub weight: f32,
}

/// One kind of brain in a game, such as its guards, and the words that its files may use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BrainKind {
    /// For messages.
    #[serde(default)]
    pub name: String,
    /// Its files, where `*` stands for any text. With none, a file is of whichever kind it fits.
    #[serde(default)]
    pub files: Vec<String>,
    /// Whether beliefs, lotteries and tuples come only from the file and these words, so that any other is an error.
    #[serde(default)]
    pub closed: bool,
    /// What its files may use.
    pub words: Vec<HostDeclaration>,
}

/// How a [`HostDeclaration`] is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Role {
    /// Read by its name alone.
    Fact,
    /// Called inside an expression.
    Function,
    /// Called for its effect.
    Action,
    /// Sent by the host.
    Event,
    /// A belief that the host supplies.
    Percept,
    /// A question with any number of answers.
    Query,
    /// An action whose arguments are any terms, which only AgentSpeak can call.
    Deed,
    /// A goal that the host gives.
    Goal,
    /// A lottery or a base of cases that the host asks. Its one parameter lists the options.
    Choice,
    /// A tuple that the host or an agent writes to a centre, or reads from one.
    Tuple,
    /// A tree's leaf with ports that may be left out or written to. It is an action if it runs, and else a condition.
    Leaf,
    /// A tree's node that has one child.
    Decorator,
    /// A tree's node that has one child or more.
    Control,
}

/// Whether a tree's node reads a port or writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the type's own sentence names them")]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// What a [`Parameter`] of a tree's node has beside its name and type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(deny_unknown_fields)]
pub struct Port {
    /// Whether the node reads it or writes it.
    pub direction: Direction,
    /// What it holds if a tree leaves it out, as a tree would write that.
    #[serde(default)]
    pub default: Option<String>,
    /// What it means, for a designer.
    #[serde(default)]
    pub about: String,
}

/// One parameter of a [`HostDeclaration`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    /// As declared.
    pub name: String,
    /// Its type. Of a word that takes any terms, `in` or `out`.
    pub kind: String,
    /// The strings that it may be; any, if there are none.
    #[serde(default)]
    pub choices: Vec<String>,
    /// Only a tree's nodes have ports. Their types may have any name, and then hold any value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub port: Option<Port>,
}

impl Role {
    /// Whether it is a node of the host's own, which only trees can use.
    pub fn is_node(self) -> bool {
        matches!(self, Role::Leaf | Role::Decorator | Role::Control)
    }
}

impl HostDeclaration {
    /// A word that gives no value.
    pub fn new(role: Role, name: &str, parameters: Vec<Parameter>, about: &str) -> HostDeclaration {
        let (name, about) = (name.to_owned(), about.to_owned());
        HostDeclaration { role, name, parameters, gives: None, about, runs: false, scale: None }
    }
}

impl Parameter {
    /// One that may have any value of its kind.
    pub fn new(name: &str, kind: impl ToString) -> Parameter {
        Parameter { name: name.to_owned(), kind: kind.to_string(), choices: Vec::new(), port: None }
    }
}

impl BrainKind {
    /// Whether one of its patterns fits a file's name, in whatever folder and letter case.
    pub fn has_file(&self, name: &str) -> bool {
        let name = format!("/{}", portable_path(name).to_lowercase());
        let fits = |pattern: &String| {
            let pattern = format!("/{}", pattern.to_lowercase());
            let mut pieces = pattern.rsplit('*');
            let before_last = name.strip_suffix(pieces.next().unwrap_or_default());
            before_last
                .and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(&rest[..rest.rfind(piece)?])))
                .is_some()
        };
        self.files.iter().any(fits)
    }
}
