//! The goals that the engine proves itself.

use crate::event::{GUARDS, Guard};
use crate::request::{PRIMITIVES, Primitive};

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Event,
    Start,
    Current,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Predicate,
    Tuple,
    Source,
    Target,
    Time,
}

#[derive(Clone, Copy)]
pub enum Builtin {
    Primitive(Primitive),
    Link,
    Observe(View, Field),
    Guard(Guard),
    /// A guard that takes times, by its name.
    Period(&'static str),
    RandomWhole,
    RandomShare,
    Write,
    /// An ordinary goal of Prolog's, which needs nothing of the centre.
    Pure(crate::reacting::Pure),
}

impl Builtin {
    /// Whether it changes a centre or the world, which no guard may.
    pub fn has_effect(self) -> bool {
        match self {
            Builtin::Primitive(primitive) => primitive.changes(),
            builtin => matches!(builtin, Builtin::Link),
        }
    }
}

pub struct BuiltinRow {
    pub name: String,
    pub arity: usize,
    pub builtin: Builtin,
}

fn entry(name: &str, arity: usize, builtin: Builtin) -> BuiltinRow {
    BuiltinRow { name: name.to_owned(), arity, builtin }
}

/// A goal's id is its index here.
pub static BUILTINS: std::sync::LazyLock<Vec<BuiltinRow>> = std::sync::LazyLock::new(|| {
    let mut all: Vec<BuiltinRow> = PRIMITIVES
        .iter()
        .map(|&(primitive, name, arity)| entry(name, arity, Builtin::Primitive(primitive)))
        .collect();
    let fields = [
        ("predicate", Field::Predicate),
        ("tuple", Field::Tuple),
        ("source", Field::Source),
        ("target", Field::Target),
        ("time", Field::Time),
    ];
    for (prefix, view) in [("event", View::Event), ("start", View::Start), ("current", View::Current)] {
        all.extend(
            fields.map(|(name, field)| entry(&format!("{prefix}_{name}"), 1, Builtin::Observe(view, field))),
        );
    }
    all.extend(
        GUARDS
            .iter()
            .flat_map(|&(guard, names)| names.iter().map(move |name| entry(name, 0, Builtin::Guard(guard)))),
    );
    all.extend(
        [("before", 1), ("after", 1), ("between", 2)]
            .map(|(name, arity)| entry(name, arity, Builtin::Period(name))),
    );
    all.extend(
        crate::reacting::PURE.iter().map(|&(name, arity, prove)| entry(name, arity, Builtin::Pure(prove))),
    );
    all.extend([
        entry("?", 2, Builtin::Link),
        entry("current_agent", 1, Builtin::Observe(View::Start, Field::Source)),
        entry("current_op", 1, Builtin::Observe(View::Event, Field::Predicate)),
        entry("current_tc", 1, Builtin::Observe(View::Current, Field::Target)),
        entry("rand_int", 2, Builtin::RandomWhole),
        entry("rand_float", 1, Builtin::RandomShare),
        entry("write", 1, Builtin::Write),
    ]);
    all
});

pub fn id_of(name: &str, arity: usize) -> Option<u32> {
    let primitive = Primitive::named(name, arity).map(|primitive| primitive as usize);
    primitive
        .or_else(|| BUILTINS.iter().position(|entry| (&*entry.name, entry.arity) == (name, arity)))
        .map(|id| id as u32)
}
