//! The languages that a chart's `datamodel` may name. What would mean something else there is refused.

/// Whose spelling and meaning a chart's expressions have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Ours.
    #[default]
    JavaScript,
    /// Only `nil` and `false` fail as conditions, and lists count from 1.
    Lua,
    /// JEXL and Groovy. JEXL divides whole numbers with no remainder.
    Java,
    /// Any other, of which only what all languages share is taken.
    Unknown,
}

impl Dialect {
    /// That of a `datamodel`.
    pub fn named(datamodel: &str) -> Dialect {
        match datamodel.to_ascii_lowercase().as_str() {
            "ecmascript" | "javascript" | "js" | "null" => Dialect::JavaScript,
            "lua" => Dialect::Lua,
            "jexl" | "groovy" => Dialect::Java,
            _ => Dialect::Unknown,
        }
    }

    /// A token as JavaScript has it.
    pub(crate) fn respell(self, token: &str) -> &str {
        match (self, token) {
            (Dialect::Lua | Dialect::Java, "and") => "&&",
            (Dialect::Lua | Dialect::Java, "or") => "||",
            (Dialect::Lua | Dialect::Java, "not") => "!",
            (Dialect::Lua, "==") => "===",
            (Dialect::Lua, "~=") => "!==",
            (Dialect::Lua, "^") => "**",
            (Dialect::Lua, "nil") => "undefined",
            (Dialect::Lua, "local") => "var",
            (Dialect::Java, "eq") => "==",
            (Dialect::Java, "ne") => "!=",
            (Dialect::Java, "lt") => "<",
            (Dialect::Java, "le") => "<=",
            (Dialect::Java, "gt") => ">",
            (Dialect::Java, "ge") => ">=",
            (_, "let" | "const") => "var",
            _ => token,
        }
    }

    /// What closes the comment that a token opens.
    pub(crate) fn comment_end(self, token: &str) -> Option<&'static str> {
        match (self, token) {
            (Dialect::JavaScript | Dialect::Java, "//") | (Dialect::Lua, "--") => Some("\n"),
            (Dialect::JavaScript | Dialect::Java, "/*") => Some("*/"),
            (Dialect::Lua, "--[[") => Some("]]"),
            _ => None,
        }
    }
}
