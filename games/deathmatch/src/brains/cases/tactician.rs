//! The case-based bot for a body in some other shooter, which answers the deathmatch's words and carries out its actions.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use cunning_core::games::{AgentId, BrainSpec, Files, Journal, Playable};
use cunning_core::{Problem, Seed};
use cunning_expr::{Call, Expr, Frame, Host, Type, Value, Vocabulary, Word, WordKind};

use super::Reasoner;
use super::embodied::{Embodied, Tally};
use crate::Deathmatch;
use crate::brains::bot::Thinker;
use crate::brains::words::WORDS;
use crate::rules::ticks;

/// It has the shipped cases and behaviours.
#[doc(hidden)]
pub struct Tactician {
    reasoner: Reasoner,
    given: Option<Vec<u8>>,
}

/// An action's name and arguments.
type Deed = (String, Vec<Value>);

struct Relay {
    facts: BTreeMap<String, f64>,
    /// A fact that was asked for and not given.
    missing: RefCell<Option<String>>,
    order: Vec<Deed>,
    tally: Tally,
}

impl Host for Relay {
    type Context<'a> = Relay;
}

static RELAYED: LazyLock<Vocabulary<Relay>> = LazyLock::new(|| {
    let read = |relay: &Relay, word: &Word, arguments: &[Value]| {
        let number = relay
            .fact(&arguments.iter().fold(word.name.clone(), |key, argument| format!("{key}:{argument}")));
        let is_boolean =
            matches!(word.kind, WordKind::Fact(Type::Boolean) | WordKind::Function(Type::Boolean));
        if is_boolean { Value::Boolean(number != 0.0) } else { Value::Number(number) }
    };
    WORDS.relayed::<Relay>(read, |relay, word, arguments| {
        relay.order.push((word.name.clone(), arguments.to_vec()))
    })
});

impl Relay {
    fn fact(&self, key: &str) -> f64 {
        self.facts.get(key).copied().unwrap_or_else(|| {
            self.missing.replace(Some(key.to_owned()));
            0.0
        })
    }
}

impl Embodied for Relay {
    fn value(&self, expression: &Expr, frame: &mut impl Frame) -> Value {
        expression.value(frame, &RELAYED, self)
    }

    fn run(&mut self, call: &Call, frame: &mut impl Frame) {
        call.run(frame, &RELAYED, self);
    }

    fn forget_order(&mut self) {
        self.order.clear();
    }

    fn tally(&self) -> Tally {
        self.tally
    }
}

impl Tactician {
    /// `brain` is `cases`, `cases-classic` or `cases-frozen`, with any options.
    pub fn new(brain: &str, seed: Seed, memory: Option<&[u8]>) -> Result<Tactician, Problem> {
        let (spec, mut files) =
            (BrainSpec::parse(Deathmatch::INFO, brain)?, Files::default().or_shipped(Deathmatch::INFO));
        if !spec.name().starts_with("cases") || spec.memory().is_some() {
            return Err(Problem::new(format!("`{brain}` is not a case-based brain without a memory file")));
        }
        Ok(Tactician {
            reasoner: Reasoner::new(&spec, seed, memory, &mut files)?,
            given: memory.map(Vec::from),
        })
    }

    /// The actions of its order, of which the later overrule the earlier. `damage` is all that it has dealt, and a
    /// function's answer is among the facts as `wayTo:health`.
    pub fn think(
        &mut self,
        seconds: f32,
        frags: i32,
        damage: f32,
        facts: BTreeMap<String, f64>,
    ) -> Result<Vec<Deed>, Problem> {
        let mut relay =
            Relay { facts, missing: RefCell::default(), order: Vec::new(), tally: Tally::default() };
        let mut tally = Tally { tick: ticks(seconds), damage, ..Tally::default() };
        (tally.is_alive, tally.health) = (relay.fact("alive") != 0.0, relay.fact("health") as f32);
        (tally.score.frags, tally.score.deaths) = (frags, relay.fact("deaths") as _);
        relay.tally = tally;
        self.reasoner.reason(&mut relay, AgentId(0), &mut Journal::default());
        relay.missing.take().map_or(Ok(relay.order), |key| {
            Err(Problem::new(format!("the body did not give the fact `{key}`")))
        })
    }

    /// What it has learnt, or else was given, for its next match.
    pub fn memory(&self) -> Option<Vec<u8>> {
        self.reasoner.memory().or_else(|| self.given.clone())
    }
}
