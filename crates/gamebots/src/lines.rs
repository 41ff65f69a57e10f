//! Writes lines in the forms that Pogamut's lexer takes.

use std::fmt::Write;

/// Messages that are being written, each ended by CR LF.
#[derive(Clone, Debug, Default)]
pub struct Lines(String);

/// One message of [`Lines`]. Its line ends when this is dropped.
pub struct LineWriter<'a>(&'a mut String);

/// What can stand between a key and its closing brace.
pub trait FieldValue {
    /// Adds it to a line.
    fn write_to(&self, line: &mut String);
}

impl Lines {
    /// Starts a message of this type.
    pub fn message(&mut self, kind: &str) -> LineWriter<'_> {
        self.0.push_str(kind);
        LineWriter(&mut self.0)
    }

    /// All that has been written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The same, which is then forgotten.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.0)
    }
}

impl LineWriter<'_> {
    /// Adds a field.
    pub fn with(&mut self, key: &str, value: impl FieldValue) -> &mut Self {
        self.0.extend([" {", key, " "]);
        value.write_to(self.0);
        self.0.push('}');
        self
    }

    /// Adds a field if there is a value for it.
    pub fn with_some(&mut self, key: &str, value: Option<impl FieldValue>) -> &mut Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }
}

impl Drop for LineWriter<'_> {
    fn drop(&mut self) {
        self.0.push_str("\r\n");
    }
}

/// The protocol has no escapes, so whatever could end a field or a line becomes `_`.
impl FieldValue for str {
    fn write_to(&self, line: &mut String) {
        let is_syntax = |it: char| it.is_control() || matches!(it, '{' | '}' | '\u{2028}' | '\u{2029}');
        line.extend(self.chars().map(|it| if is_syntax(it) { '_' } else { it }));
    }
}

impl FieldValue for String {
    fn write_to(&self, line: &mut String) {
        self.as_str().write_to(line);
    }
}

impl FieldValue for bool {
    fn write_to(&self, line: &mut String) {
        line.push_str(if *self { "True" } else { "False" });
    }
}

/// To two decimals, with no exponent. A whole number has no point, so it also suits a key that Pogamut reads as an integer.
impl FieldValue for f64 {
    fn write_to(&self, line: &mut String) {
        let hundredths = (self * 100.0).round() as i64;
        let (sign, size) = (if hundredths < 0 { "-" } else { "" }, hundredths.unsigned_abs());
        _ = match size % 100 {
            0 => write!(line, "{sign}{}", size / 100),
            part if part.is_multiple_of(10) => write!(line, "{sign}{}.{}", size / 100, part / 10),
            part => write!(line, "{sign}{}.{part:02}", size / 100),
        };
    }
}

macro_rules! written_as_f64 {
    ($($number:ty),*) => {$(
        impl FieldValue for $number {
            fn write_to(&self, line: &mut String) {
                f64::from(*self).write_to(line);
            }
        }
    )*};
}

written_as_f64!(f32, i32, u32);

impl FieldValue for [f32; 3] {
    fn write_to(&self, line: &mut String) {
        for (part, after) in self.iter().zip([",", ",", ""]) {
            part.write_to(line);
            line.push_str(after);
        }
    }
}

impl<T: FieldValue + ?Sized> FieldValue for &T {
    fn write_to(&self, line: &mut String) {
        T::write_to(self, line);
    }
}
