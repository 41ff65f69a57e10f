//! Terms as Jason prints them.

use std::fmt::{self, Display, Formatter};

use crate::term::{Compound, Form, Term};

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Term::Number(number) => write_number(*number, f),
            Term::Atom(name) | Term::Variable(_, name) => name.fmt(f),
            Term::Text(text) => write!(f, "\"{text}\""),
            Term::Nil | Term::List(_) => write_list(self, f),
            Term::Compound(compound) => write_compound(compound, f),
        }
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

fn write_number(number: f64, f: &mut Formatter<'_>) -> fmt::Result {
    match number.abs() {
        f64::INFINITY => f.write_str(if number < 0.0 { "-Infinity" } else { "Infinity" }),
        size if number.fract() == 0.0 && size <= i64::MAX as f64 => write!(f, "{}", number as i64),
        size if size.is_nan() || (1e-3..1e7).contains(&size) => write!(f, "{number}"),
        _ => {
            let digits = format!("{number:E}");
            f.write_str(&if digits.contains('.') { digits } else { digits.replace('E', ".0E") })
        }
    }
}

fn write_all<'a>(terms: impl Iterator<Item = &'a Term>, f: &mut Formatter<'_>) -> fmt::Result {
    terms.enumerate().try_for_each(|(index, term)| {
        f.write_str(if index == 0 { "" } else { "," })?;
        term.fmt(f)
    })
}

fn write_list(list: &Term, f: &mut Formatter<'_>) -> fmt::Result {
    f.write_str("[")?;
    write_all(list.items(), f)?;
    match list.ending() {
        Term::Nil => f.write_str("]"),
        tail => write!(f, "|{tail}]"),
    }
}

fn write_compound(
    Compound { name, form, arguments, annotations, .. }: &Compound,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    let is_sign = !name.name().contains(char::is_alphabetic);
    match (form, &arguments[..]) {
        (Form::Trigger, [literal]) => write!(f, "{{ {name}{literal} }}")?,
        (Form::Unnamed { negated }, [variable]) => {
            write!(f, "{}{variable}", if *negated { "~" } else { "" })?
        }
        (Form::Operator, [operand]) => write!(f, "{name} ({operand})")?,
        (Form::Function(_), [operand]) if is_sign => write!(f, "({name}{operand})")?,
        (Form::Function(_), [left, right]) if is_sign => write!(f, "({left}{name}{right})")?,
        (Form::Operator | Form::Function(_), [left, right]) if !name.name().starts_with("math.") => {
            write!(f, "({left} {name} {right})")?;
        }
        _ => {
            write!(f, "{}{name}", if *form == Form::Negated { "~" } else { "" })?;
            if !arguments.is_empty() {
                f.write_str("(")?;
                write_all(arguments.iter(), f)?;
                f.write_str(")")?;
            }
        }
    }
    if annotations.is_nil() { Ok(()) } else { write_list(annotations, f) }
}
