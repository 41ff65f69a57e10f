//! Values and terms, as C has them.

use std::collections::HashMap;
use std::ffi::{CString, c_char};
use std::ptr::null;
use std::sync::{LazyLock, PoisonError, RwLock};

use cunning_logic::machine::Form;
use cunning_logic::prolog::{atom, text_of};
use cunning_runtime::{Handle, Problem, Term, Text, ToTerm, Type, Value, from_term};

use crate::status::{Error, Outcome, array, c_string, member, text};

/// The handle of nobody, which brains know as `null`.
pub const CUNNING_NOBODY: u64 = 0xFFFF_FFFF_FFFF_FFFF;

const DEEPEST: u32 = 64;
const MOST_PARTS: usize = 1_000_000;
/// Of all the answers to one query, or all the percepts of one call.
const MOST_PARTS_IN_ALL: usize = 4_000_000;
/// Text is read at each place that points to it, so so many of its bytes count as a part.
const BYTES_A_PART: usize = 32;
/// A double holds every whole number up to here.
pub(crate) const EXACT: u64 = 1 << 53;

/// Says which fields of a CunningValue count.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CunningType {
    /// Not set. Where a handle is wanted it is nobody.
    CunningNone,
    /// `number`. Where a handle is declared, a whole one will do for it.
    CunningNumber,
    /// `boolean`.
    CunningBoolean,
    /// `text`. In a term it is an atom. Brains keep each string for ever, so use them for names and not for chat.
    CunningText,
    /// `vector`.
    CunningVector,
    /// `handle`: your game's own number for an entity, or CUNNING_NOBODY.
    CunningHandle,
    /// `count` of `items`. Only plans and reactions have lists and terms.
    CunningList,
    /// The name `text`, with `count` arguments in `items`.
    CunningTerm,
}

const TYPES: [CunningType; 8] = {
    use CunningType::*;
    [
        CunningNone,
        CunningNumber,
        CunningBoolean,
        CunningText,
        CunningVector,
        CunningHandle,
        CunningList,
        CunningTerm,
    ]
};

/// Whatever passes between a game and a brain.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "`CunningType` describes the fields")]
pub struct CunningValue {
    /// A CunningType.
    pub r#type: u32,
    pub count: u32,
    pub number: f64,
    pub handle: u64,
    pub vector: [f32; 3],
    pub boolean: bool,
    pub text: *const c_char,
    pub items: *const CunningValue,
}

/// A value with a name.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the type's own sentence names them")]
pub struct CunningField {
    pub name: *const c_char,
    pub value: CunningValue,
}

/// Bytes, such as a save.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the type's own sentence names them")]
pub struct CunningBytes {
    pub data: *const u8,
    pub count: u32,
}

/// Counts the parts of terms that are given together. One array may stand for a great many, since items can be shared.
#[derive(Default)]
pub(crate) struct PartCount {
    of_term: usize,
    in_all: usize,
}

impl PartCount {
    /// `depth` is that of the value that has these parts.
    fn add(&mut self, parts: usize, depth: u32) -> Outcome {
        (self.of_term, self.in_all) = (self.of_term.saturating_add(parts), self.in_all.saturating_add(parts));
        if depth > DEEPEST || self.of_term > MOST_PARTS {
            Err(Error::argument(format!("a term has at most {DEEPEST} levels and {MOST_PARTS} parts")))
        } else if self.in_all > MOST_PARTS_IN_ALL {
            Err(Error::argument(format!("answers or percepts have at most {MOST_PARTS_IN_ALL} parts in all")))
        } else {
            Ok(())
        }
    }
}

impl CunningValue {
    pub(crate) const NONE: CunningValue = CunningValue {
        r#type: CunningType::CunningNone as u32,
        count: 0,
        number: f64::NAN,
        handle: CUNNING_NOBODY,
        vector: [0.0; 3],
        boolean: false,
        text: null(),
        items: null(),
    };

    #[inline]
    pub(crate) const fn blank(kind: CunningType) -> CunningValue {
        CunningValue { r#type: kind as u32, ..CunningValue::NONE }
    }

    /// Its text lasts as long as the process, as a [`Text`] does.
    #[inline]
    pub(crate) fn of(value: Value) -> CunningValue {
        use CunningType::*;
        match value {
            Value::Number(number) => CunningValue { number, ..Self::blank(CunningNumber) },
            Value::Boolean(boolean) => CunningValue { boolean, ..Self::blank(CunningBoolean) },
            Value::Text(text) => CunningValue { text: lasting(text), ..Self::blank(CunningText) },
            Value::Vector(vector) => CunningValue { vector, ..Self::blank(CunningVector) },
            Value::Handle(who) => {
                CunningValue { handle: who.map_or(CUNNING_NOBODY, u64::from), ..Self::blank(CunningHandle) }
            }
            _ => CunningValue::NONE,
        }
    }

    /// `name` is for messages. With no type `wanted`, any will do.
    #[inline]
    pub(crate) unsafe fn to_value(self, name: &str, wanted: Option<Type>) -> Outcome<Value> {
        use CunningType::*;
        let value = match (member("type", &TYPES, self.r#type)?, wanted) {
            (CunningNumber, Some(Type::Handle)) if let Some(handle) = whole(self.number) => handle.into(),
            (CunningNumber, _) => self.number.into(),
            (CunningBoolean, _) => self.boolean.into(),
            (CunningText, _) => unsafe { text(name, self.text) }?.into(),
            (CunningVector, _) => self.vector.into(),
            (CunningHandle, _) => (self.handle != CUNNING_NOBODY).then_some(Handle(self.handle)).into(),
            (CunningNone, None | Some(Type::Handle)) => Value::Handle(None),
            (other, _) => {
                return Err(misfit(name, wanted, if other == CunningNone { "nothing" } else { "a term" }));
            }
        };
        match wanted {
            Some(kind) if kind != value.kind() => Err(misfit(name, wanted, &format!("a {}", value.kind()))),
            _ => Ok(value),
        }
    }

    /// Text that stands alone is source text for `parse`.
    pub(crate) unsafe fn to_whole_term(
        self,
        parse: impl Fn(&str) -> Result<Term, Problem>,
        parts: &mut PartCount,
    ) -> Outcome<Term> {
        if self.r#type != CunningType::CunningText as u32 {
            return unsafe { self.to_term(parts) };
        }
        let term = parse(unsafe { text("text", self.text) }?)?;
        // The parser has its own limit for one term.
        (parts.of_term, parts.in_all) = (0, parts.in_all + term.size() as usize);
        parts.add(0, 0).map(|()| term)
    }

    pub(crate) unsafe fn to_term(self, parts: &mut PartCount) -> Outcome<Term> {
        parts.of_term = 0;
        parts.add(1, 0)?;
        unsafe { self.build(0, parts) }
    }

    /// It has been counted itself, but not its text or its items.
    unsafe fn build(self, depth: u32, parts: &mut PartCount) -> Outcome<Term> {
        let kind = member("type", &TYPES, self.r#type)?;
        let has_text = matches!(kind, CunningType::CunningTerm | CunningType::CunningText);
        let name = if has_text { unsafe { text("text", self.text) }? } else { "" };
        let has_items = matches!(kind, CunningType::CunningTerm | CunningType::CunningList);
        let count = if has_items { self.count as usize } else { 0 };
        parts.add(count.saturating_add(name.len() / BYTES_A_PART), depth)?;
        let mut items = || -> Outcome<Vec<Term>> {
            let items = unsafe { array("items", self.items, self.count) }?;
            items.iter().map(|item| unsafe { item.build(depth + 1, parts) }).collect()
        };
        Ok(match kind {
            CunningType::CunningList => Term::list(items()?),
            CunningType::CunningTerm => Term::compound(atom(name), Form::Plain, items()?.into(), Term::Nil),
            CunningType::CunningNumber if !self.number.is_finite() => {
                return Err(Error::argument("a number in a term must be finite"));
            }
            _ => unsafe { self.to_value("text", None) }?.to_term(),
        })
    }
}

#[cold]
fn misfit(name: &str, wanted: Option<Type>, given: &str) -> Error {
    let wanted =
        wanted.map_or("number, boolean, string, vector or handle".to_owned(), |kind| kind.to_string());
    Error::argument(format!("`{name}` must be a {wanted}, not {given}"))
}

pub(crate) fn whole(number: f64) -> Option<Handle> {
    (number.fract() == 0.0 && (0.0..=EXACT as f64).contains(&number)).then_some(Handle(number as u64))
}

pub(crate) fn lasting(text: Text) -> *const c_char {
    static TEXTS: LazyLock<RwLock<HashMap<Text, CString>>> = LazyLock::new(RwLock::default);
    let known = TEXTS.read().unwrap_or_else(PoisonError::into_inner).get(&text).map(|known| known.as_ptr());
    known.unwrap_or_else(|| {
        let mut texts = TEXTS.write().unwrap_or_else(PoisonError::into_inner);
        texts.entry(text).or_insert_with(|| c_string(text.as_str())).as_ptr()
    })
}

/// Values by name. `wanted` gives the type that is declared for a name.
pub(crate) unsafe fn named_values(
    (fields, count): (*const CunningField, u32),
    wanted: impl Fn(&str) -> Option<Type>,
) -> Outcome<Vec<(Text, Value)>> {
    let read = |field: &CunningField| unsafe {
        let name = text("name", field.name)?;
        Ok((Text::new(name), field.value.to_value(name, wanted(name))?))
    };
    unsafe { array("fields", fields, count) }?.iter().map(read).collect()
}

/// Keeps what has been lent to C. Nothing in it moves until it is dropped.
#[derive(Default)]
pub(crate) struct Arena(Vec<Box<dyn std::any::Any>>);

// Its pointers lead only into itself, or to text that lasts.
unsafe impl Send for Arena {}

impl Arena {
    pub(crate) fn array<T: 'static>(&mut self, items: Vec<T>) -> (*const T, u32) {
        let lent = (items.as_ptr(), items.len() as u32);
        self.0.push(Box::new(items));
        lent
    }

    pub(crate) fn text(&mut self, text: &str) -> *const c_char {
        self.array(c_string(text).into_bytes_with_nul()).0.cast()
    }

    pub(crate) fn optional_text(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(null(), |text| self.text(text))
    }

    pub(crate) fn bytes(&mut self, bytes: Vec<u8>) -> Outcome<CunningBytes> {
        u32::try_from(bytes.len()).map_err(|_| Error::argument("the result is larger than 4 GiB"))?;
        let (data, count) = self.array(bytes);
        Ok(CunningBytes { data, count })
    }

    pub(crate) fn text_value(&mut self, text: &str) -> CunningValue {
        CunningValue { text: self.text(text), ..CunningValue::blank(CunningType::CunningText) }
    }

    pub(crate) fn list(&mut self, items: Vec<CunningValue>) -> CunningValue {
        let (items, count) = self.array(items);
        CunningValue { items, count, ..CunningValue::blank(CunningType::CunningList) }
    }

    /// What has no other form, such as a variable, is given as its source text.
    pub(crate) fn term(&mut self, term: &Term) -> CunningValue {
        let kinds = [Type::Number, Type::Boolean, Type::Handle, Type::Vector];
        if let Some(value) = kinds.into_iter().find_map(|kind| from_term(term, kind).ok()) {
            return CunningValue::of(value);
        }
        let all = |this: &mut Arena, terms: &mut dyn Iterator<Item = &Term>| {
            let items = terms.map(|term| this.term(term)).collect();
            this.list(items)
        };
        match (term.as_text(), term.name().map(text_of)) {
            (Some(text), _) => self.text_value(text),
            _ if term.is_list() => all(self, &mut term.items()),
            (_, Some(name)) if term.arguments().is_empty() => self.text_value(&name),
            (_, Some(name)) if term.form() == Some(Form::Plain) => CunningValue {
                r#type: CunningType::CunningTerm as u32,
                text: self.text(&name),
                ..all(self, &mut term.arguments().iter())
            },
            _ => self.text_value(&term.to_string()),
        }
    }
}
