//! The internal actions that tell kinds of term apart, and that take literals and plans apart.

use cunning_core::Source;
use cunning_logic::Term;
use cunning_logic::machine::{Answers, Bindings, Detached, Form, known, room_for_names};
use cunning_logic::syntax::{Parser, Token};

use super::{ArgumentError, Given, Primitive, each, misfit};
use crate::code::Kind;

#[inline]
pub fn is_source(annotation: &Term) -> bool {
    annotation.name() == Some(known::SOURCE) && annotation.arguments().len() == 1
}

pub fn test(primitive: Primitive, term: &Term) -> Option<bool> {
    Some(match primitive {
        Primitive::Empty => term.is_nil() || term.as_text() == Some(""),
        Primitive::IsAtom => matches!(term, Term::Atom(_)),
        Primitive::IsNumber => term.number().is_some(),
        Primitive::IsString => term.as_text().is_some(),
        Primitive::IsList => term.is_list(),
        Primitive::IsLiteral => term.key().is_some() || term.form() == Some(Form::Rule),
        Primitive::IsStructure => {
            term.is_list()
                || matches!(term, Term::Compound(it) if it.form != Form::Object && !term.is_unnamed())
        }
        Primitive::IsInternalAction => match (term.form(), term.arguments()) {
            (Some(Form::Body), [only]) => only.dotted_name().is_some(),
            _ => term.dotted_name().is_some(),
        },
        Primitive::IsGround => term.is_ground(),
        _ => return None,
    })
}

/// Changes a literal, the label of a plan, the head of a rule, or each of those in a list.
fn each_literal(term: &Term, change: &impl Fn(&Term) -> Term) -> Term {
    match (term.name(), term.form(), term.arguments()) {
        _ if term.is_list() => Term::list(term.items().map(|item| each_literal(item, change))),
        (Some(name), Some(form @ (Form::Plan | Form::Rule)), [first, others @ ..]) => {
            let parts = [each_literal(first, change)].into_iter().chain(others.iter().cloned());
            Term::compound(name, form, parts.collect(), Term::Nil)
        }
        _ if term.key().is_some() => change(term),
        _ => term.clone(),
    }
}

/// Takes away the sources that `goes` picks.
pub fn without_sources(term: &Term, goes: impl Fn(&Term) -> bool) -> Term {
    each_literal(term, &|literal| {
        let kept = literal.annotations().items().filter(|it| !(is_source(it) && goes(&it.arguments()[0])));
        literal.with_annotations(Term::list(kept.cloned()))
    })
}

/// Gives it one source, whose annotations are the sources that it had.
pub fn nested_source(term: &Term, source: &Term) -> Term {
    each_literal(term, &|literal| {
        let (earlier, mut others): (Vec<Term>, _) =
            literal.annotations().items().cloned().partition(is_source);
        others.push(Term::literal(known::SOURCE, (source.clone(),)).into_annotated(earlier.into()));
        literal.with_annotations(Term::set(others, Term::Nil))
    })
}

fn parsed(text: &str, read: impl FnOnce(&mut Parser<'_>) -> Option<Term>) -> Option<Detached> {
    room_for_names().ok()?;
    let source = Source::new("", text);
    let mut parser = Parser::new(&source, 0).ok()?;
    let term = read(&mut parser)?;
    parser.eat(".");
    (parser.token() == Token::End).then(|| term.into())
}

/// The event that `{+!g}` or `"+!g"` stands for.
pub fn trigger_of(term: &Term, bindings: &mut Bindings) -> Option<(Kind, Term)> {
    let trigger = match term.as_text() {
        Some(text) => bindings.attach(&parsed(text, |parser| Some(parser.trigger().ok()?.term))?),
        None => term.clone(),
    };
    let (Some(Form::Trigger), Some(signs), [literal]) = (trigger.form(), trigger.name(), trigger.arguments())
    else {
        return None;
    };
    Some((Kind::written(signs.name())?, literal.clone()))
}

/// The plan that a term or a string stands for.
pub fn parsed_plan(term: &Term) -> Option<Term> {
    match (term.as_text(), term.form()) {
        (Some(text), _) => parsed(text, |parser| Some(parser.plan().ok()?.whole.term)).map(Term::from),
        (_, Some(Form::Plan)) if term.arguments().len() == 4 => Some(Detached::from(term.clone()).term),
        _ => None,
    }
}

pub fn compute(
    primitive: Primitive,
    given: Given<'_>,
    bindings: &mut Bindings,
) -> Result<Answers, ArgumentError> {
    let terms = given.0;
    Ok(match primitive {
        Primitive::Type => each(&terms[1], types(&terms[0]).into_iter()),
        Primitive::AddAnnotation => {
            given.result(each_literal(&terms[0], &|it| it.annotated([terms[1].clone()])))
        }
        Primitive::AddNestedSource => given.result(nested_source(&terms[0], &terms[1])),
        Primitive::RemoveSources => given.result(without_sources(&terms[0], |_| true)),
        Primitive::CopyTerm => given.result(bindings.attach(&terms[0].clone().into())),
        _ if terms[0].is_unnamed() => Answers::Unify(terms[0].clone(), assembled(given)?),
        _ => given.result(parts(&terms[0], &terms[1])?),
    })
}

fn types(term: &Term) -> Vec<Term> {
    let is = |primitive| test(primitive, term) == Some(true);
    let object = term.name().filter(|_| term.form() == Some(Form::Object));
    let all = [
        ("number", is(Primitive::IsNumber)),
        ("atom", is(Primitive::IsAtom)),
        ("literal", is(Primitive::IsLiteral)),
        ("string", is(Primitive::IsString)),
        ("list", term.is_list()),
        (object.map_or("", |name| name.name()), object.is_some()),
        ("structure", is(Primitive::IsStructure)),
        ("rule", term.form() == Some(Form::Rule)),
        ("plan", term.form() == Some(Form::Body)),
        ("ground", term.is_ground()),
        ("free", term.is_unnamed()),
    ];
    all.into_iter().filter(|kind| kind.1).map(|kind| kind.0.into()).collect()
}

/// The right side of `=..`. A literal's begins with its namespace, unless a list of three is wanted.
fn parts(whole: &Term, wanted: &Term) -> Result<Vec<Term>, ArgumentError> {
    let bare = whole.in_namespace(known::DEFAULT);
    let (name, form) = match (bare.name(), bare.form()) {
        (_, Some(Form::Plan)) => return Ok(whole.arguments().to_vec()),
        (Some(name), Some(form)) => (name, if form == Form::Negated { form } else { Form::Plain }),
        _ => return Err(misfit(0, "a literal or a plan")),
    };
    let name = Term::compound(name, form, Default::default(), Term::Nil);
    let all =
        [whole.namespace().into(), name, whole.arguments().to_vec().into(), whole.annotations().clone()];
    Ok(all[usize::from(wanted.items().count() == 3)..].to_vec())
}

fn assembled(given: Given<'_>) -> Result<Term, ArgumentError> {
    let wrong = || misfit(1, "a list of a name, its arguments and its annotations");
    room_for_names()?;
    let list = given.list(1)?;
    let (namespace, name, lists) = match &list[..] {
        [label, trigger, context, body] if trigger.form() == Some(Form::Trigger) => {
            let context = match (context.form(), context.arguments()) {
                (Some(Form::Body), [only]) => only,
                _ => context,
            };
            let parts = [label.clone(), trigger.clone(), context.clone(), Term::body([body.clone()])];
            return Ok(Term::compound(known::PLAN, Form::Plan, parts[..].into(), Term::Nil));
        }
        [Term::Atom(namespace), name, lists @ ..] if lists.len() == 2 => (Some(*namespace), name, lists),
        [name, lists @ ..] if lists.len() <= 2 => (None, name, lists),
        _ => return Err(wrong()),
    };
    let (name, form) = match (name.key(), name.as_text()) {
        _ if !lists.iter().all(Term::is_list) => return Err(wrong()),
        (Some(key), _) => (key.name, if key.negated { Form::Negated } else { Form::Plain }),
        (_, Some(text)) => (text.into(), Form::Plain),
        _ => return Err(wrong()),
    };
    let items = |index: usize| lists.get(index).into_iter().flat_map(Term::items).cloned();
    let literal = Term::compound(name, form, items(0).collect(), Term::set(items(1).collect(), Term::Nil));
    Ok(literal.in_namespace(namespace.unwrap_or(known::DEFAULT)))
}
