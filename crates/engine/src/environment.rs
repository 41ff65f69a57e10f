use std::sync::Arc;

use cunning_core::Host;
use cunning_expr::{Handle, Text, Value};
use cunning_logic::{Misfit, Term, Verdict};

use crate::{ActionCall, Addressee, Directory, NodeCall, NodeOrder, Progress, WordId, Words};

/// All that a brain learns of the world, and all that it does there. [`Vocabulary::bind`](crate::Vocabulary::bind)
/// makes one; a binding to another language may implement it.
pub trait Environment {
    /// A fact, or a function's value. It must have no effect, since explaining asks again.
    fn read(&self, word: WordId, arguments: &[Value]) -> Value;

    /// The [answers](cunning_logic::answer) to a query, or what is perceived of one percept. `None` for a percept
    /// that the host passes in itself.
    fn query(&self, word: WordId, arguments: &[Term]) -> Result<Option<Vec<Term>>, Misfit>;

    /// Does an action. One that is over at once is only ever started, and has succeeded.
    fn act(&mut self, word: WordId, arguments: &[Value], call: ActionCall) -> Progress;

    /// Does an action that takes any terms.
    fn act_on_terms(&mut self, word: WordId, arguments: &[Term]) -> Result<Verdict, Misfit>;

    /// Asks one of the host's own nodes of a tree what to do next. Unless this is implemented, the call is made as an
    /// action on terms, which is also how a recording and a kept test hold it.
    fn tick_node(&mut self, word: WordId, call: &mut NodeCall<'_>) -> NodeOrder {
        let verdict = self.act_on_terms(word, &call.to_terms());
        call.take_verdict(verdict.unwrap_or(Verdict::Refused))
    }

    /// The option that an inner brain picks for a choice. Only the runtime implements this.
    #[doc(hidden)]
    fn choose_within(&mut self, _file: Text, _choice: Text) -> Option<String> {
        None
    }

    /// How explanations name a handle, if the host has a name for it.
    fn name(&self, _handle: Handle) -> Option<String> {
        None
    }

    /// The names of the agents that mail could reach. It passes through here so that a recording has it.
    fn look_up(&self, addressee: &Addressee, directory: &Directory) -> Vec<Arc<str>> {
        directory.look_up(addressee)
    }
}

impl Directory {
    /// How explanations name a handle: as the host does, or else as [`describe`](Directory::describe) does.
    pub fn name_in(&self, environment: &dyn Environment, handle: Handle) -> String {
        environment.name(handle).unwrap_or_else(|| self.describe(handle))
    }
}

/// For a brain that has no words, or a call that does not reach the host.
pub struct NoEnvironment;

impl Environment for NoEnvironment {
    fn read(&self, _: WordId, _: &[Value]) -> Value {
        Value::Number(f64::NAN)
    }

    fn query(&self, _: WordId, _: &[Term]) -> Result<Option<Vec<Term>>, Misfit> {
        Ok(None)
    }

    fn act(&mut self, _: WordId, _: &[Value], _: ActionCall) -> Progress {
        Progress::Failed
    }

    fn act_on_terms(&mut self, _: WordId, _: &[Term]) -> Result<Verdict, Misfit> {
        Ok(Verdict::Refused)
    }
}

/// The host of expressions that read and never act.
pub struct Sensing;

impl Host for Sensing {
    type Context<'a> = Overridden<'a>;
}

/// An environment in which some facts have other values, as for one ticket of a draw.
pub struct Overridden<'a> {
    /// The rest come from here.
    pub environment: &'a dyn Environment,
    /// The last of a word counts.
    pub facts: Vec<(WordId, Value)>,
    /// Names a handle.
    pub name: &'a dyn Fn(Handle) -> String,
}

impl Overridden<'_> {
    /// A fact, or a function's value.
    pub fn read(&self, word: WordId, arguments: &[Value]) -> Value {
        let given = self.facts.iter().rfind(|fact| fact.0 == word);
        given.map_or_else(|| self.environment.read(word, arguments), |fact| fact.1)
    }
}

impl Words {
    /// Its facts, functions and events, for expressions that only read.
    pub fn sensing(&self) -> cunning_expr::Vocabulary<Sensing> {
        self.expressions::<Sensing>(|facts, word, arguments| facts.read(word, arguments), |_, _, _| {})
            .naming(|facts, handle| (facts.name)(handle))
    }

    /// Finds the facts that are given by name.
    pub fn resolve_facts(
        &self,
        facts: &[(Text, Value)],
    ) -> Result<Vec<(WordId, Value)>, cunning_core::Problem> {
        facts.iter().map(|&(name, value)| Ok((self.fact_for(name.as_str(), value)?, value))).collect()
    }
}
