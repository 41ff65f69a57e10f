//! What an agent asks of a centre, and what it is told.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use cunning_core::{Problem, Source};
use cunning_logic::machine::{Form, known};
use cunning_logic::prolog::{Reader, Spelt};
use cunning_logic::syntax::Syntax;
use cunning_logic::{Symbol, Term};
use serde::{Deserialize, Serialize};

use crate::address::address;
use crate::spelling::is_named;

pub static REACTION: LazyLock<Symbol> = LazyLock::new(|| Symbol::new("reaction"));

macro_rules! primitives {
    ($($(#[$about:meta])* $variant:ident $name:literal $arity:literal)*) => {
        /// An operation on a centre. Of several matches, the oldest is taken.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Primitive { $($(#[$about])* $variant),* }

        pub(crate) const PRIMITIVES: &[(Primitive, &str, usize)] = &[$((Primitive::$variant, $name, $arity)),*];
    };
}

primitives! {
    /// Adds a tuple.
    Out "out" 1
    /// Reads a match, and waits for one.
    Rd "rd" 1
    /// Removes a match, and waits for one.
    In "in" 1
    /// Reads a match, or fails.
    Rdp "rdp" 1
    /// Removes a match, or fails.
    Inp "inp" 1
    /// Waits until nothing matches.
    No "no" 1
    /// Fails if anything matches.
    Nop "nop" 1
    /// Reads all the tuples, as a list.
    Get "get" 1
    /// Replaces all the tuples with those of a list.
    Set "set" 1
    /// Adds each tuple of a list.
    OutAll "out_all" 1
    /// Reads all the matches, as a list.
    RdAll "rd_all" 2
    /// Removes all the matches, as a list.
    InAll "in_all" 2
    /// `Rd`, choosing evenly among the matches.
    Urd "urd" 1
    /// `In`, choosing evenly.
    Uin "uin" 1
    /// `Rdp`, choosing evenly.
    Urdp "urdp" 1
    /// `Inp`, choosing evenly.
    Uinp "uinp" 1
    /// `Out`, for a term `reaction(Event, Guards, Body)`.
    OutS "out_s" 3
    /// `Rd`, for a reaction.
    RdS "rd_s" 3
    /// `In`, for a reaction.
    InS "in_s" 3
    /// `Rdp`, for a reaction.
    RdpS "rdp_s" 3
    /// `Inp`, for a reaction.
    InpS "inp_s" 3
    /// `No`, for a reaction.
    NoS "no_s" 3
    /// `Nop`, for a reaction.
    NopS "nop_s" 3
    /// `Get`, for the reactions.
    GetS "get_s" 1
    /// `Set`, for the reactions.
    SetS "set_s" 1
    /// `No`, by the name that goes with `Urd`.
    Uno "uno" 1
    /// `Nop`, by the name that goes with `Urdp`.
    Unop "unop" 1
    /// Gives the empty list, or fails if anything matches.
    NoAll "no_all" 2
    /// A sensor tells the centre what it has read. The term is the list of a key and its value.
    GetEnv "getEnv" 2
    /// An actuator tells it what it has set, in the same way.
    SetEnv "setEnv" 2
}

impl Primitive {
    /// Also by the spellings of 2004, such as `out_r`.
    pub(crate) fn named(name: &str, arity: usize) -> Option<Primitive> {
        let name =
            name.strip_suffix("_r").filter(|bare| ["out", "in", "rd", "no"].contains(bare)).unwrap_or(name);
        let arity = if name.starts_with("get") { arity.max(1) } else { arity };
        PRIMITIVES.iter().find(|known| (known.1, known.2) == (name, arity)).map(|known| known.0)
    }

    pub(crate) fn name(self) -> &'static str {
        PRIMITIVES[self as usize].1
    }

    pub(crate) fn waits(self) -> bool {
        use Primitive::*;
        matches!(self, Rd | In | No | Urd | Uin | Uno | RdS | InS | NoS)
    }

    pub(crate) fn lists_matches(self) -> bool {
        matches!(self, Primitive::RdAll | Primitive::InAll | Primitive::NoAll)
    }

    pub(crate) fn is_of_environment(self) -> bool {
        matches!(self, Primitive::GetEnv | Primitive::SetEnv)
    }

    /// Whether its event is about a list of its two arguments.
    pub(crate) fn has_pair(self) -> bool {
        self.lists_matches() || self.is_of_environment()
    }

    pub(crate) fn changes(self) -> bool {
        use Primitive::*;
        matches!(self, Out | In | Inp | Set | OutAll | InAll | Uin | Uinp | OutS | InS | InpS | SetS)
    }

    /// For a probe of absence, the primitive that reads what made it fail.
    pub(crate) fn opposite(self) -> Option<Primitive> {
        use Primitive::*;
        [(Nop, Rdp), (Unop, Urdp), (NopS, RdpS), (NoAll, RdAll)].iter().find(|it| it.0 == self).map(|it| it.1)
    }

    /// Whether it raises events when an agent asks it.
    pub(crate) fn is_heard(self) -> bool {
        !matches!(self, Primitive::Get | Primitive::Set | Primitive::GetS | Primitive::SetS)
    }

    /// The event that it raises inside a reaction.
    pub(crate) fn inside(self) -> Option<Primitive> {
        use Primitive::*;
        let event = match self {
            Rdp => Rd,
            Inp => In,
            Nop => No,
            Urdp => Urd,
            Uinp => Uin,
            Unop => Uno,
            RdpS => RdS,
            InpS => InS,
            NopS => NoS,
            other => other,
        };
        (self.is_heard() && !self.lists_matches()).then_some(event)
    }
}

/// A primitive with its tuple, template or list. It parses from text such as `in(job(X))`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub(crate) primitive: Primitive,
    /// Its variables are numbered from 0.
    pub(crate) subject: cunning_logic::machine::Detached,
}

impl Request {
    /// For `Get` and `GetS` the term does not matter.
    #[inline]
    pub fn new(primitive: Primitive, term: Term) -> Request {
        Request { primitive, subject: term.into() }
    }

    /// What it asks for.
    pub fn primitive(&self) -> Primitive {
        self.primitive
    }

    /// Its tuple, template or list.
    pub fn term(&self) -> &Term {
        &self.subject.term
    }

    pub(crate) fn with_arguments(primitive: Primitive, arguments: &[Term]) -> Request {
        let is_whole = primitive.is_of_environment();
        Request::new(primitive, if is_whole { Term::list(arguments.to_vec()) } else { subject_of(arguments) })
    }

    /// From a term such as `out(alarm)`, or why it is not one.
    pub fn of(call: &Term) -> Result<Request, String> {
        let primitive = call.name().and_then(|name| Primitive::named(name.name(), call.arguments().len()));
        let primitive = primitive.ok_or_else(|| format!("`{:.60}` is not a primitive", Spelt(call)))?;
        Ok(Request::with_arguments(primitive, call.arguments()))
    }

    /// Reads one from text, which may name its centre, as in `barracks ? out(alarm)`.
    pub fn read(source: &Source) -> Result<(Option<Symbol>, Request), Problem> {
        let whole = Reader::new(source)?.only_term()?;
        let (centre, call) = match &whole.parts[..] {
            [centre, call] if is_named(&whole.term, "?") => (Some(centre), call),
            _ => (None, &whole),
        };
        let at = |syntax: &Syntax, message| source.error(syntax.span.range(), message);
        let request = Request::of(&call.term).map_err(|message| {
            let name = format!("{}/{}", call.term.name().map_or("", Symbol::name), call.parts.len());
            at(call, message)
                .suggesting(&name, PRIMITIVES.iter().map(|known| format!("{}/{}", known.1, known.2)))
        })?;
        let centre = centre.map(|centre| address(&centre.term).map_err(|message| at(centre, message)));
        Ok((centre.transpose()?, request))
    }

    /// As a call, with its result in place of its template if there is one: `in(job(3))`.
    pub fn call(&self, result: Option<&Term>) -> Term {
        let arguments = self.arguments(result).into_iter().collect();
        Term::compound(Symbol::new(self.primitive.name()), Form::Plain, arguments, Term::Nil)
    }

    pub(crate) fn arguments(&self, result: Option<&Term>) -> Vec<Term> {
        let subject = &self.subject;
        match PRIMITIVES[self.primitive as usize].2 {
            2 if self.primitive.is_of_environment() => subject.term.items().cloned().collect(),
            2 => {
                let list = result
                    .unwrap_or(&Term::Variable(0, known::ANYTHING))
                    .renumbered(&mut |slot| slot + subject.variables);
                vec![subject.term.clone(), list]
            }
            3 => result.unwrap_or(&subject.term).arguments().to_vec(),
            _ => vec![result.unwrap_or(&subject.term).clone()],
        }
    }
}

/// What a primitive with these arguments is about.
#[inline(always)]
pub(crate) fn subject_of(arguments: &[Term]) -> Term {
    match arguments {
        [] => Term::Variable(0, known::ANYTHING),
        [event, guards, body] => reaction_of(event, guards, body),
        [first, ..] => first.clone(),
    }
}

#[cold]
fn reaction_of(event: &Term, guards: &Term, body: &Term) -> Term {
    Term::literal(*REACTION, (event.clone(), guards.clone(), body.clone()))
}

impl FromStr for Request {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Request, Problem> {
        match Request::read(&Source::new("request", text))? {
            (None, request) => Ok(request),
            (Some(_), _) => Err(Problem::new("a request that names its centre needs `Request::read`")),
        }
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Spelt(&self.call(None)).fmt(f)
    }
}

/// Stands for a request that is waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ticket(pub(crate) u64);

/// What became of a request.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// With the tuple that it read, took or added, or the list of them.
    Done(Term),
    /// A probe, such as `inp`, found the centre otherwise.
    Failed,
    /// It stays in the centre until it can be served. Ask again with [`Centres::claim`](crate::Centres::claim).
    Waiting(Ticket),
}
