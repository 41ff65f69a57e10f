//! Reads one line: `TYPE {Key value} {Key value}`.

/// No number of the protocol comes near this, and sums of such numbers stay finite as an `f32`.
const LARGEST_NUMBER: f64 = 1e9;

/// A line that has been split into its type and fields. Keys are matched whatever their case, as Unreal does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message<'a> {
    line: &'a str,
    kind: &'a str,
    /// Each key and value, and the byte at which the value starts.
    fields: Vec<(&'a str, &'a str, usize)>,
}

/// Why a line, or a value in it, cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected} at column {column}")]
pub struct ParseError {
    /// In characters, from 1.
    pub column: usize,
    /// What should have been there.
    pub expected: &'static str,
}

fn error_at(line: &str, byte: usize, expected: &'static str) -> ParseError {
    ParseError { column: line[..byte].chars().count() + 1, expected }
}

/// Splits off the letters, digits and underscores that a text starts with.
fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(text.len()))
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= LARGEST_NUMBER)
}

impl<'a> Message<'a> {
    /// Reads a line, with or without its ending. A value runs from the first space to the closing brace.
    pub fn parse(line: &'a str) -> Result<Message<'a>, ParseError> {
        let offset = |rest: &str| line.len() - rest.len();
        let error = |rest: &str, expected| error_at(line, offset(rest), expected);
        let (kind, mut rest) = split_word(line.trim_start());
        if kind.is_empty() {
            return Err(error(rest, "a message's type"));
        }
        let mut fields = Vec::new();
        loop {
            rest = rest.trim_start();
            if rest.is_empty() {
                return Ok(Message { line, kind, fields });
            }
            let (key, after) = split_word(rest.strip_prefix('{').ok_or_else(|| error(rest, "`{`"))?);
            let value = match after.strip_prefix(' ') {
                _ if key.is_empty() => return Err(error(after, "a key")),
                Some(value) => value,
                None if after.starts_with('}') => after,
                None => return Err(error(after, "a space")),
            };
            let (text, next) = value.split_once('}').ok_or_else(|| error("", "`}`"))?;
            fields.push((key, text, offset(value)));
            rest = next;
        }
    }

    /// Its type, such as `MOVE`.
    pub fn kind(&self) -> &'a str {
        self.kind
    }

    /// Its keys and values, in order.
    pub fn fields(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.fields.iter().map(|field| (field.0, field.1))
    }

    /// A value as it is written. An empty one counts as absent.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.field(key).map(|field| field.0)
    }

    /// A finite number, of up to a billion either way.
    pub fn number(&self, key: &str) -> Result<Option<f64>, ParseError> {
        self.read(key, "a number", number)
    }

    /// Three such numbers with commas between: a location, a velocity or a rotation.
    pub fn vector(&self, key: &str) -> Result<Option<[f32; 3]>, ParseError> {
        self.read(key, "three numbers", |text| {
            let mut parts = text.splitn(3, ',').map(|part| number(part).map(|number| number as f32));
            Some([parts.next()??, parts.next()??, parts.next()??])
        })
    }

    /// `True` or `False`, in any case. An absent one is false.
    pub fn flag(&self, key: &str) -> Result<bool, ParseError> {
        let read = |text: &str| text.trim().to_ascii_lowercase().parse().ok();
        Ok(self.read(key, "`True` or `False`", read)?.unwrap_or(false))
    }

    fn field(&self, key: &str) -> Option<(&'a str, usize)> {
        let field = self.fields.iter().find(|field| field.0.eq_ignore_ascii_case(key) && !field.1.is_empty());
        field.map(|field| (field.1, field.2))
    }

    fn read<T>(
        &self,
        key: &str,
        expected: &'static str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, ParseError> {
        self.field(key)
            .map(|(text, at)| read(text).ok_or_else(|| error_at(self.line, at, expected)))
            .transpose()
    }
}
