use serde::{Deserialize, Serialize};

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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
}

/// How a [`HostDeclaration`] is used. The first four are for expressions, and the rest for AgentSpeak.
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
    /// An internal action.
    Query,
    /// An action on the environment.
    Deed,
}

/// One parameter of a [`HostDeclaration`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    /// As declared.
    pub name: String,
    /// In an expression, its type. In AgentSpeak, `in` or `out`.
    pub kind: String,
    /// The strings that it may be; any, if there are none.
    #[serde(default)]
    pub choices: Vec<String>,
}

impl HostDeclaration {
    /// A word that gives no value.
    pub fn new(role: Role, name: &str, parameters: Vec<Parameter>, about: &str) -> HostDeclaration {
        HostDeclaration { role, name: name.to_owned(), parameters, gives: None, about: about.to_owned() }
    }
}
