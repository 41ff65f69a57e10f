//! Gives each key of each blackboard its slot, so that an agent looks nothing up by name.

use std::collections::BTreeMap;
use std::ops::Range;

use cunning_core::{Problem, Role, Source, is_misspelling};
use cunning_engine::Words;

use super::port_type::PortType;
use crate::model::Slot;
use crate::script::Expr;

pub const MAIN: usize = 0;

/// The blackboard of the main tree, or of one use of a subtree.
#[derive(Default)]
pub struct Scope {
    /// The scope that it passes other keys on to.
    pub shares_with: Option<usize>,
    /// Whether it passes on even the keys that begin with `_`.
    pub shares_all: bool,
    /// Its `SubTree` node.
    pub owner: Option<usize>,
    /// Each is an entry or a fact.
    pub names: BTreeMap<String, Expr>,
}

/// How much a reader needs an entry to be set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// A port that may be empty.
    Optional,
    /// A port that must have a value, which the host may give.
    Port,
    Script,
}

#[derive(Default)]
struct Usage {
    /// The reader that needs it most, with its file and its place.
    reader: Option<(Need, usize, Range<usize>)>,
    /// Whether a node, a literal or a model gives it a first value.
    is_provided: bool,
    /// That of the first port that has one.
    port_type: Option<String>,
}

pub struct Blackboards {
    pub scopes: Vec<Scope>,
    pub slots: Vec<Slot>,
    usage: Vec<Usage>,
}

impl Blackboards {
    pub fn new() -> Blackboards {
        Blackboards { scopes: vec![Scope::default()], slots: Vec::new(), usage: Vec::new() }
    }

    pub fn add_slot(&mut self, name: &str, owner: Option<usize>) -> usize {
        let name = name.to_owned();
        self.slots.push(Slot { name, owner, initial: None, kind: None, is_written: false, is_port: false });
        self.usage.push(Usage::default());
        self.slots.len() - 1
    }

    /// An entry of this scope's own, which has a value before any node runs.
    pub fn declare(&mut self, scope: usize, name: &str) -> usize {
        let slot = self.add_slot(name, self.scopes[scope].owner);
        self.scopes[scope].names.insert(name.to_owned(), Expr::Entry(slot));
        self.usage[slot].is_provided = true;
        slot
    }

    /// The entry that a key stands for, or else the host's fact of that name.
    pub fn resolve(&mut self, scope: usize, key: &str, words: &Words) -> Expr {
        let (mut scope, key) = key.strip_prefix('@').map_or((scope, key), |key| (MAIN, key));
        loop {
            let own = &self.scopes[scope];
            if let Some(known) = own.names.get(key) {
                return known.clone();
            }
            match own.shares_with.filter(|_| own.shares_all || !key.starts_with('_')) {
                Some(parent) => scope = parent,
                None => break,
            }
        }
        let found = match words.find(Role::Fact, key) {
            Some(fact) => Expr::Read(fact, Box::default(), Box::default()),
            None => Expr::Entry(self.add_slot(key, self.scopes[scope].owner)),
        };
        self.scopes[scope].names.insert(key.to_owned(), found.clone());
        found
    }

    pub fn note_read(&mut self, slot: usize, need: Need, file: usize, span: impl FnOnce() -> Range<usize>) {
        let reader = &mut self.usage[slot].reader;
        if reader.as_ref().is_none_or(|reader| reader.0 < need) {
            *reader = Some((need, file, span()));
        }
    }

    pub fn note_write(&mut self, slot: usize, creates: bool) {
        self.slots[slot].is_written = true;
        self.usage[slot].is_provided |= creates;
    }

    /// Refuses a port whose type differs from that of another port with the same entry.
    pub fn note_port(&mut self, slot: usize, declared: &str) -> Result<(), Problem> {
        self.slots[slot].is_port = true;
        let port_type = PortType::named(declared);
        if port_type.takes_anything() {
            return Ok(());
        }
        let first = self.usage[slot].port_type.get_or_insert_with(|| declared.to_owned());
        self.slots[slot].kind = PortType::named(first).kind();
        match PortType::named(first).agrees_with(port_type) {
            true => Ok(()),
            false => Err(Problem::new(format!(
                "`{}` is a `{declared}` here, but a `{first}` at another port",
                self.slots[slot].name
            ))),
        }
    }

    /// The errors and warnings about what is read and never written.
    pub fn check<'a>(&'a self, sources: &'a [Source], words: &'a Words) -> impl Iterator<Item = Problem> {
        let slots = || self.slots.iter().zip(&self.usage);
        let provided =
            slots().filter(|it| it.1.is_provided && !it.0.is_hidden()).map(|it| it.0.name.as_str());
        let mut known: Vec<&str> =
            provided.chain(words.with_role(Role::Fact).map(|fact| &*fact.1.name)).collect();
        known.sort_unstable();
        known.dedup();
        // Looking for a near name takes time, and nobody reads this many.
        slots().filter(|it| !it.1.is_provided).take(200).filter_map(move |(slot, usage)| {
            let ((need, file, span), name) = (usage.reader.clone()?, slot.name.as_str());
            let problem = sources[file].error(span, format!("nothing writes `{name}`, and the game has no such fact"));
            let problem = match (known.contains(&name), known.iter().find(|known| is_misspelling(name, known))) {
                (true, _) => problem.with_help(format!("each subtree has a blackboard of its own; pass it on with `{name}=\"{{{name}}}\"`")),
                (_, Some(near)) => problem.with_help(format!("did you mean `{near}`?")),
                _ if need == Need::Optional => return None,
                _ => problem.with_help(format!("create it with `:=`; if the game gives it, list it as a port of the tree in `<TreeNodesModel>`: `<SubTree ID=\"TREE\"><input_port name=\"{name}\"/></SubTree>`")),
            };
            Some(match need {
                Need::Script => problem,
                Need::Port => words.undeclared(problem, name, known.iter().copied()),
                Need::Optional => problem.into_warning(),
            })
        })
    }
}
