//! How the values of expressions are spelt as terms: a vector is `vec(X, Y, Z)`, and a handle `handle(N)` or `null`.

use cunning_expr::{Handle, Text, Type, Value};
use cunning_logic::machine::Form;
use cunning_logic::prolog::{atom, text_of};
use cunning_logic::{FromTerm, FromTerms, Symbol, Term};

/// A float holds whole numbers exactly up to here. A larger handle is `handle(High, Low)`.
const EXACT: u64 = 1 << 53;

/// What can be an argument of a percept, or an output of a query.
pub trait ToTerm {
    /// As AgentSpeak and reactions see it.
    fn to_term(self) -> Term;
}

/// One answer: a single value, or a tuple of up to six.
pub trait Row {
    /// How many values it has.
    const COUNT: usize;

    /// In order.
    fn terms(self) -> Vec<Term>;
}

/// A literal with these arguments, such as `literal("sees", (thief, 7.5))`.
pub fn literal(name: &str, arguments: impl Row) -> Term {
    literal_of(Symbol::new(name), arguments.terms())
}

pub(crate) fn literal_of(name: Symbol, arguments: impl IntoIterator<Item = Term>) -> Term {
    Term::compound(name, Form::Plain, arguments.into_iter().collect(), Term::Nil)
}

/// The value that a term spells, or what was expected in its place.
pub fn from_term(term: &Term, kind: Type) -> Result<Value, &'static str> {
    let (name, arguments) = (term.name().map_or("", Symbol::name), term.arguments());
    let whole = |term: &Term, limit: u64| {
        term.number().filter(|it| it.fract() == 0.0 && (0.0..limit as f64).contains(it)).map(|it| it as u64)
    };
    match kind {
        Type::Boolean => bool::from_term(term).map(Value::from).ok_or(bool::EXPECTED),
        Type::Text => {
            let text = Symbol::from_term(term).map(text_of).or_else(|| String::from_term(term));
            text.map(|text| text.as_str().into()).ok_or("an atom or a string")
        }
        Type::Vector => match (name, arguments.len(), <(f32, f32, f32)>::from_terms(arguments)) {
            ("vec", 3, Ok(parts)) => Ok(Value::Vector(parts.into())),
            _ => Err("a vector, as `vec(X, Y, Z)`"),
        },
        Type::Handle => match (name, arguments) {
            ("null", []) => Some(Value::Handle(None)),
            ("handle", [id]) => whole(id, EXACT).map(|id| Handle(id).into()),
            ("handle", [high, low]) => whole(high, 1 << 32)
                .zip(whole(low, 1 << 32))
                .map(|(high, low)| Handle(high << 32 | low).into()),
            _ => None,
        }
        .ok_or("a handle or `null`"),
        _ => term.number().map(Value::from).ok_or(f64::EXPECTED),
    }
}

impl ToTerm for Value {
    fn to_term(self) -> Term {
        match self {
            Value::Number(number) => number.into(),
            Value::Boolean(truth) => truth.into(),
            Value::Vector([x, y, z]) => Term::literal("vec", (x, y, z)),
            Value::Handle(None) => "null".into(),
            Value::Handle(Some(Handle(id @ ..EXACT))) => Term::literal("handle", (id as f64,)),
            Value::Handle(Some(Handle(id))) => Term::literal("handle", ((id >> 32) as u32, id as u32)),
            text => atom(&text.to_string()).into(),
        }
    }
}

impl ToTerm for Term {
    fn to_term(self) -> Term {
        self
    }
}

impl ToTerm for Symbol {
    fn to_term(self) -> Term {
        self.into()
    }
}

impl ToTerm for &str {
    fn to_term(self) -> Term {
        atom(self).into()
    }
}

impl<T: ToTerm> ToTerm for Vec<T> {
    fn to_term(self) -> Term {
        Term::list(self.into_iter().map(ToTerm::to_term))
    }
}

macro_rules! by_value {
    ($($rust:ty),*) => {$(
        impl ToTerm for $rust {
            fn to_term(self) -> Term {
                Value::from(self).to_term()
            }
        }
    )*};
}

by_value!(f64, f32, i32, u32, usize, bool, Text, [f32; 3], Handle, Option<Handle>);

impl<T: ToTerm> Row for T {
    const COUNT: usize = 1;

    fn terms(self) -> Vec<Term> {
        vec![self.to_term()]
    }
}

macro_rules! rows {
    ($($count:literal: ($($name:ident $index:tt),*))*) => {$(
        impl<$($name: ToTerm),*> Row for ($($name,)*) {
            const COUNT: usize = $count;

            fn terms(self) -> Vec<Term> {
                vec![$(self.$index.to_term()),*]
            }
        }
    )*};
}

rows! {
    0: ()
    1: (A 0)
    2: (A 0, B 1)
    3: (A 0, B 1, C 2)
    4: (A 0, B 1, C 2, D 3)
    5: (A 0, B 1, C 2, D 3, E 4)
    6: (A 0, B 1, C 2, D 3, E 4, F 5)
}
