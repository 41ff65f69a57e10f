//! Centres' names. A full one is `name@host:port`, where the name is any ground term. No node is ever contacted:
//! the host and the port only tell centres apart.

use cunning_logic::machine::room_for_names;
use cunning_logic::prolog::{Spelt, atom, text_of};
use cunning_logic::{Symbol, Term};

use crate::spelling::operands_of;
use crate::{parse, spell};

const LOCALHOST: &str = "localhost";
/// TuCSoN's default.
const PORT: u16 = 20504;
/// In parts of a term. A name becomes a symbol, which is never freed.
const LONGEST_NAME: u32 = 100;

#[derive(Clone)]
pub struct Address {
    pub name: Term,
    /// `None` if it was not given, which stands for `localhost:20504`.
    node: Option<Node>,
}

#[derive(Clone, PartialEq)]
struct Node {
    host: String,
    port: u16,
}

impl Node {
    fn new(host: &str, port: Option<&str>) -> Option<Node> {
        let is_host = (1..=255).contains(&host.len())
            && host.chars().all(|letter| letter.is_alphanumeric() || ".-_".contains(letter));
        let port = port.map_or(Some(PORT), |port| port.parse().ok())?;
        is_host.then(|| Node { host: host.to_owned(), port })
    }

    fn read(text: &str) -> Option<Node> {
        let mut parts = text.splitn(2, ':').map(|part| part.trim().trim_matches('\''));
        Node::new(parts.next()?, parts.next())
    }

    fn local() -> Node {
        Node { host: LOCALHOST.to_owned(), port: PORT }
    }
}

impl Address {
    /// What the name that a centre was installed under spells.
    pub fn named(name: Symbol) -> Address {
        let plain = Address { name: name.into(), node: None };
        if !name.name().contains(['(', '@']) {
            return plain;
        }
        let text = Some(text_of(name)).filter(|text| atom(text) == name).unwrap_or(name.to_string());
        let split = text.rsplit_once('@').and_then(|(name, node)| Some((name.trim(), Node::read(node)?)));
        let (name, node) = split.map_or((text.as_str(), None), |(name, node)| (name, Some(node)));
        let is_name = |term: &Term| match term {
            Term::Compound(_) => name.ends_with(')') && term.is_ground(),
            _ => matches!(term, Term::Atom(_)),
        };
        match parse(name).ok().filter(is_name) {
            Some(name) => Address { name, node },
            None if node.is_some() => Address { name: atom(name).into(), node },
            None => plain,
        }
    }

    pub fn of(term: &Term) -> Result<Address, String> {
        let (name, node) = operands_of(term, "@").map_or((term, None), |(name, node)| (name, Some(node)));
        let address = match name {
            Term::Atom(name) => Address::named(*name),
            Term::Compound(_) if name.is_ground() && name.size() <= LONGEST_NAME => {
                Address { name: name.clone(), node: None }
            }
            _ => return Err(format!("`{:.60}` is not the name of a centre", Spelt(term))),
        };
        let Some(node) = node else { return Ok(address) };
        let read = Node::read(&spell(node)).filter(|_| node.is_ground());
        let node = read.ok_or_else(|| format!("`{:.60}` is not a node, as `host:20504` is", Spelt(node)))?;
        Ok(Address { node: Some(node), ..address })
    }

    pub fn has_node(&self) -> bool {
        self.node.is_some()
    }

    pub fn without_node(&self) -> Address {
        Address { name: self.name.clone(), node: None }
    }

    /// Its node in one spelling, or `None` for the default.
    fn other_node(&self) -> Option<Node> {
        let Node { host, port } = self.node.as_ref()?;
        let host = if host == "127.0.0.1" { LOCALHOST.to_owned() } else { host.to_lowercase() };
        Some(Node { host, port: *port }).filter(|node| *node != Node::local())
    }

    pub fn is_at_another_local_port(&self) -> bool {
        self.other_node().is_some_and(|node| node.host == LOCALHOST)
    }

    pub fn is(&self, other: &Address) -> bool {
        self.name == other.name && self.other_node() == other.other_node()
    }

    /// The same for every spelling of one address.
    pub fn symbol(&self) -> Symbol {
        match (&self.name, self.other_node()) {
            (Term::Atom(name), None) => *name,
            (name, None) => Symbol::new(&spell(name)),
            (name, Some(node)) => Symbol::new(&format!("{}@{}:{}", Spelt(name), atom(&node.host), node.port)),
        }
    }

    /// The term that an observation unifies with its argument. TuCSoN's is always the full name, with the port as an
    /// atom. Here a name with no node stays short, unless the argument or `prefers_full` asks for more.
    pub fn observed_as(&self, argument: &Term, prefers_full: bool) -> Term {
        if argument.is_ground() && Address::of(argument).is_ok_and(|meant| meant.is(self)) {
            return argument.clone();
        }
        let node_asked = operands_of(argument, "@").map(|operands| operands.1);
        let is_full = match argument.is_variable() {
            true => prefers_full || self.has_node(),
            false => node_asked.is_some() || self.other_node().is_some(),
        };
        if !is_full {
            return self.name.clone();
        }
        let Node { host, port } = self.node.clone().unwrap_or_else(Node::local);
        let port: Term = match node_asked.and_then(|node| operands_of(node, ":")) {
            Some((_, Term::Number(_))) => u32::from(port).into(),
            _ => atom(&port.to_string()).into(),
        };
        Term::literal("@", (self.name.clone(), Term::literal(":", (atom(&host), port))))
    }
}

/// The symbol that finds the centre which a term names.
pub fn address(term: &Term) -> Result<Symbol, String> {
    if !matches!(term, Term::Atom(_)) {
        room_for_names().map_err(|error| error.to_string())?;
    }
    Ok(Address::of(term)?.symbol())
}
