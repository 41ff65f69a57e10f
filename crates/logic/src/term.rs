use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::Symbol;
use crate::arithmetic::Function;
use crate::limits::{DEEPEST, LARGEST, SolveError};
use crate::symbol::known;

/// A string counts as one part for each of these many bytes.
pub const BYTES_A_PART: usize = 4;
/// A name counts as one more for each of these, so that a term within the limit can always be printed.
const NAME_BYTES_A_PART: usize = 32;

/// A number, an atom, a string, a list or a structure. It never changes, and is cheap to clone.
///
/// Make one with [`Term::literal`], [`Term::list`], [`Term::text`], `into` or `parse`.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum Term {
    /// Every number is a float.
    Number(f64),
    /// A bare name.
    Atom(Symbol),
    #[doc(hidden)]
    Text(Arc<String>),
    #[doc(hidden)]
    #[default]
    Nil,
    #[doc(hidden)]
    List(Arc<Link>),
    #[doc(hidden)]
    Compound(Arc<Compound>),
    /// Its slot, counted from some base, and its name.
    #[doc(hidden)]
    Variable(u32, Symbol),
}

#[doc(hidden)]
pub type Arguments = SmallVec<[Term; 3]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub enum Form {
    Plain,
    /// `~p`
    Negated,
    /// `X[a]` or `~X`, until the variable, which is the only argument, is bound.
    Unnamed {
        negated: bool,
    },
    /// A relation or a connective.
    Operator,
    /// `{+!g}`, named after its signs.
    Trigger,
    /// Arithmetic that waits for its variables.
    Function(Function),
    /// `N::p` or `n::X`, until the namespace and the literal, which are its arguments, are both known.
    Qualified,
    /// `{ @label +!g : c <- a }`. Its arguments are the label or `[]`, the trigger, the context and the body.
    Plan,
    /// `{ a; !g }`, whose arguments are its steps.
    Body,
    /// A step with a prefix, a keyword or the sign of a fork, which is its name.
    Step,
    /// `{ head :- body }`
    Rule,
    /// Stands for something that an agent holds apart from its terms, such as a set that it can change.
    Object,
}

pub struct Compound {
    pub name: Symbol,
    pub form: Form,
    pub arguments: Arguments,
    /// A sorted list, which in a pattern may end in a variable.
    pub annotations: Term,
    measure: Measure,
}

impl Compound {
    /// Becomes a copy of a literal, with arguments that `fill` makes from the literal's.
    #[inline(always)]
    pub(crate) fn rewrite(
        &mut self,
        model: &Compound,
        mut fill: impl FnMut(&Term, &mut Term) -> Result<(), SolveError>,
    ) -> Result<(), SolveError> {
        if self.arguments.len() != model.arguments.len() {
            self.arguments.resize(model.arguments.len(), Term::Nil);
        }
        if !matches!((&self.annotations, &model.annotations), (Term::List(a), Term::List(b)) if Arc::ptr_eq(a, b))
        {
            self.annotations = model.annotations.clone();
        }
        let mut measure = Measure::of_name(model.name).with(self.annotations.measure(), 0);
        for (argument, into) in model.arguments.iter().zip(&mut self.arguments) {
            fill(argument, into)?;
            measure = measure.with(into.measure(), 1);
        }
        (self.name, self.form, self.measure) = (model.name, model.form, measure);
        measure.check()
    }
}

pub struct Link {
    pub head: Term,
    pub tail: Term,
    measure: Measure,
}

// A long list would otherwise be dropped by one call for each link.
impl Drop for Link {
    fn drop(&mut self) {
        let mut rest = std::mem::take(&mut self.tail);
        while let Term::List(link) = rest {
            rest = Arc::into_inner(link).map_or(Term::Nil, |mut link| std::mem::take(&mut link.tail));
        }
    }
}

#[derive(Clone, Copy)]
struct Measure {
    size: u32,
    depth: u16,
    has_variables: bool,
}

impl Measure {
    const LEAF: Measure = Measure { size: 1, depth: 0, has_variables: false };

    #[inline(always)]
    fn of_name(name: Symbol) -> Measure {
        Measure { size: 1 + (name.name().len() / NAME_BYTES_A_PART) as u32, ..Measure::LEAF }
    }

    #[inline]
    fn with(self, part: Measure, levels_down: u16) -> Measure {
        Measure {
            size: self.size.saturating_add(part.size),
            depth: self.depth.max(part.depth.saturating_add(levels_down)),
            has_variables: self.has_variables | part.has_variables,
        }
    }

    #[inline]
    fn check(self) -> Result<(), SolveError> {
        match self {
            Measure { depth, .. } if depth > DEEPEST => Err(SolveError::TooDeep),
            Measure { size, .. } if size > LARGEST => Err(SolveError::TooLarge),
            _ => Ok(()),
        }
    }
}

/// What facts, rules and plans are filed under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Key {
    pub name: Symbol,
    pub arity: u32,
    pub negated: bool,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}/{}", if self.negated { "~" } else { "" }, self.name, self.arity)
    }
}

impl Term {
    /// A list of these items.
    pub fn list(items: impl IntoIterator<Item = impl Into<Term>>) -> Term {
        Term::chain(items.into_iter().map(Into::into).collect(), Term::Nil)
    }

    /// A string. A `&str` by itself converts to an atom.
    pub fn text(text: impl Into<String>) -> Term {
        Term::Text(Arc::new(text.into()))
    }

    /// Its value, if it is a number.
    #[inline]
    pub fn number(&self) -> Option<f64> {
        if let Term::Number(number) = self { Some(*number) } else { None }
    }

    /// Its contents, if it is a string.
    pub fn as_text(&self) -> Option<&str> {
        if let Term::Text(text) = self { Some(text) } else { None }
    }

    /// The name of an atom or a structure.
    #[inline]
    pub fn name(&self) -> Option<Symbol> {
        match self {
            Term::Atom(name) => Some(*name),
            Term::Compound(compound) => Some(compound.name),
            _ => None,
        }
    }

    /// A structure's arguments; none for any other term.
    #[inline]
    pub fn arguments(&self) -> &[Term] {
        if let Term::Compound(compound) = self { &compound.arguments } else { &[] }
    }

    /// A list's items; none for any other term.
    #[inline]
    pub fn items(&self) -> impl Iterator<Item = &Term> + Clone {
        let mut rest = self;
        std::iter::from_fn(move || {
            let Term::List(link) = rest else { return None };
            rest = &link.tail;
            Some(&link.head)
        })
    }

    /// The list of its annotations.
    #[inline]
    pub fn annotations(&self) -> &Term {
        static NONE: Term = Term::Nil;
        if let Term::Compound(compound) = self { &compound.annotations } else { &NONE }
    }

    /// Whether it has no variables.
    #[inline]
    pub fn is_ground(&self) -> bool {
        !self.measure().has_variables
    }

    #[inline]
    fn measure(&self) -> Measure {
        match self {
            Term::List(link) => link.measure,
            Term::Compound(compound) => compound.measure,
            Term::Atom(name) => Measure::of_name(*name),
            Term::Variable(_, name) => Measure { has_variables: true, ..Measure::of_name(*name) },
            Term::Text(text) => Measure {
                size: u32::try_from(1 + text.len() / BYTES_A_PART).unwrap_or(u32::MAX),
                ..Measure::LEAF
            },
            _ => Measure::LEAF,
        }
    }
}

#[doc(hidden)]
impl Term {
    /// `annotations` must be sorted already.
    #[inline]
    pub fn compound(name: Symbol, form: Form, arguments: Arguments, annotations: Term) -> Term {
        match form {
            Form::Plain if arguments.is_empty() && annotations.is_nil() => return Term::Atom(name),
            Form::Function(function) => {
                if let Some(value) = function.of_terms(&arguments) {
                    return Term::Number(value);
                }
            }
            Form::Qualified | Form::Body => {
                if let Some(simpler) = Term::simplified(form, &arguments) {
                    return simpler;
                }
            }
            _ => {}
        }
        Term::as_given(name, form, arguments, annotations)
    }

    /// A structure that is known to need no simplifying.
    #[inline(always)]
    pub(crate) fn as_given(name: Symbol, form: Form, arguments: Arguments, annotations: Term) -> Term {
        let own = Measure::of_name(name).with(annotations.measure(), 0);
        let measure = arguments.iter().fold(own, |sum, part| sum.with(part.measure(), 1));
        Term::Compound(Arc::new(Compound { name, form, arguments, annotations, measure }))
    }

    /// A literal whose namespace has become known, or a body that has been given another as a step.
    #[cold]
    fn simplified(form: Form, parts: &[Term]) -> Option<Term> {
        let is_a_body = |part: &Term| part.form() == Some(Form::Body);
        match (form, parts) {
            (Form::Qualified, [Term::Atom(namespace), literal]) if !literal.is_unnamed() => {
                Some(literal.in_namespace(*namespace))
            }
            (Form::Body, _) if parts.iter().any(is_a_body) => {
                Some(Term::body(parts.iter().flat_map(|part| {
                    if is_a_body(part) { part.arguments() } else { std::slice::from_ref(part) }
                        .iter()
                        .cloned()
                })))
            }
            _ => None,
        }
    }

    pub fn body(steps: impl IntoIterator<Item = Term>) -> Term {
        Term::compound(known::BODY, Form::Body, steps.into_iter().collect(), Term::Nil)
    }

    /// `[items | tail]`
    pub fn chain(items: Vec<Term>, tail: Term) -> Term {
        items.into_iter().rfold(tail, |tail, head| {
            let measure = tail.measure().with(head.measure(), 1);
            Term::List(Arc::new(Link { head, tail, measure }))
        })
    }

    /// A list in order and without repeats.
    pub fn set(mut items: Vec<Term>, tail: Term) -> Term {
        items.sort();
        items.dedup();
        Term::chain(items, tail)
    }

    /// What follows a list's last item.
    pub fn ending(&self) -> &Term {
        let mut rest = self;
        while let Term::List(link) = rest {
            rest = &link.tail;
        }
        rest
    }

    #[inline]
    pub fn is_nil(&self) -> bool {
        matches!(self, Term::Nil)
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Term::Nil | Term::List(_))
    }

    #[inline]
    pub fn is_variable(&self) -> bool {
        matches!(self, Term::Variable(..))
    }

    #[inline]
    pub fn form(&self) -> Option<Form> {
        match self {
            Term::Atom(_) => Some(Form::Plain),
            Term::Compound(compound) => Some(compound.form),
            _ => None,
        }
    }

    /// `None` unless it is a literal with a name.
    #[inline]
    pub fn key(&self) -> Option<Key> {
        match self {
            Term::Atom(name) => Some(Key { name: *name, arity: 0, negated: false }),
            Term::Compound(compound) if matches!(compound.form, Form::Plain | Form::Negated) => Some(Key {
                name: compound.name,
                arity: compound.arguments.len() as u32,
                negated: matches!(compound.form, Form::Negated),
            }),
            _ => None,
        }
    }

    /// The name of an internal action, if it is a call of one.
    pub fn dotted_name(&self) -> Option<&'static str> {
        self.key().map(|key| key.name.name()).filter(|name| name.contains('.') && !name.contains('\''))
    }

    /// The same literal with another sorted list of annotations. Any other term is left as it is.
    pub fn with_annotations(&self, annotations: Term) -> Term {
        match (self.name(), self.form()) {
            (Some(name), Some(form)) => {
                Term::compound(name, form, self.arguments().iter().cloned().collect(), annotations)
            }
            _ => self.clone(),
        }
    }

    /// Like [`Self::with_annotations`], but it makes no copy of a plain literal that has none and is not shared.
    pub fn into_annotated(mut self, annotations: Term) -> Term {
        if let Term::Compound(compound) = &mut self
            && let Some(bare @ Compound { form: Form::Plain, annotations: Term::Nil, .. }) =
                Arc::get_mut(compound)
        {
            // Its measure has counted the empty list.
            bare.measure.size -= Measure::LEAF.size;
            (bare.measure, bare.annotations) = (bare.measure.with(annotations.measure(), 0), annotations);
            return self;
        }
        self.with_annotations(annotations)
    }

    /// The same literal with these annotations as well.
    pub fn annotated(&self, more: impl IntoIterator<Item = Term>) -> Term {
        let own = self.annotations();
        self.with_annotations(Term::set(own.items().cloned().chain(more).collect(), own.ending().clone()))
    }

    #[inline]
    pub fn size(&self) -> u32 {
        self.measure().size
    }

    /// Whether it is within the limits of depth and size.
    #[inline(always)]
    pub fn check(&self) -> Result<(), SolveError> {
        self.measure().check()
    }

    /// Itself, unless it is past the limits of depth and size.
    #[inline(always)]
    pub fn checked(self) -> Result<Term, SolveError> {
        self.check().map(|()| self)
    }
}

impl Function {
    /// `None` while an operand waits for a variable, or is a function that only an engine can compute.
    fn of_terms(self, arguments: &[Term]) -> Option<f64> {
        let operand = |term: &Term| match term {
            Term::Number(number) => Some(*number),
            _ if term.is_variable() || matches!(term.form(), Some(Form::Function(_))) => None,
            _ if term.dotted_name().is_some() || term.is_unnamed() => None,
            _ => Some(f64::NAN),
        };
        match (self, arguments) {
            (Function::Pi, []) => Some(std::f64::consts::PI),
            (Function::E, []) => Some(std::f64::consts::E),
            (_, [a, b]) => Some(self.of_two(operand(a)?, operand(b)?)),
            (Function::Length, [Term::Text(text)]) => Some(text.chars().count() as f64),
            (_, [list]) if list.is_list() && list.ending().is_variable() => None,
            (Function::Length, [list]) if list.is_list() => Some(list.items().count() as f64),
            (_, [list]) if list.is_list() => {
                // What is no number is passed over.
                let counts = |item: &&Term| item.number().is_some() || operand(item).is_none();
                Some(self.of_many(list.items().filter(counts).map(operand).collect::<Option<_>>()?))
            }
            (_, [a]) => Some(self.of_one(operand(a)?)),
            _ => Some(f64::NAN),
        }
    }
}
