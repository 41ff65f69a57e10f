//! From text to a typed tree.

mod calls;
mod data;
mod script;

use std::borrow::Cow;
use std::ops::Range;

use cunning_core::{Problem, Source};
use logos::Logos;

pub use self::script::{Assignment, Command, Path, names_set_by};
use crate::token::{Token, unquote};
use crate::tree::{Dynamic, Node, Operation};
use crate::{Call, Dialect, Expr, Host, Scope, Type, Value, Vocabulary, Word, WordKind, typing};

/// How deeply an expression may nest, counting each operator of a chain as one level.
const DEEPEST: usize = 100;
const LONGEST: usize = 16 << 10;

/// Whether two expressions differ only in their spacing and their kind of quotes.
pub fn is_same_text(a: &str, b: &str) -> bool {
    fn tokens(text: &str) -> impl Iterator<Item = (bool, Cow<'_, str>)> {
        Token::lexer(text).spanned().map(|(token, span)| match token {
            Ok(Token::String) => (true, unquote(&text[span]).into()),
            _ => (false, text[span].into()),
        })
    }
    tokens(a).eq(tokens(b))
}

/// An operator, and where it stands.
type Symbol<'a> = (&'a str, Range<usize>);

/// An error, and the bytes of the expression's text that it is about.
#[derive(Clone, Debug)]
pub struct Mistake {
    span: Range<usize>,
    problem: Problem,
}

impl Mistake {
    /// The error at its place in a file. `locate` turns an offset in the expression into one in the file.
    pub fn placed(self, source: &Source, locate: impl Fn(usize) -> usize) -> Problem {
        let mut placed = source.error(locate(self.span.start)..locate(self.span.end), self.problem.message);
        placed.help = self.problem.help;
        placed
    }

    /// The same, for an expression that is the `text` of a quoted string at `span`. A string with escapes is not in the
    /// file as it reads, and its errors point at its start.
    pub fn placed_in_string(self, source: &Source, span: Range<usize>, text: &str) -> Problem {
        let inset = source.text()[span.clone()].find(text);
        self.placed(source, |offset| span.start + inset.map_or(0, |inset| inset + offset))
    }
}

fn mistake(span: &Range<usize>, message: impl Into<String>) -> Mistake {
    Mistake { span: span.clone(), problem: Problem::new(message) }
}

/// With no comments.
fn tokens(text: &str, dialect: Dialect) -> Result<Vec<(Token, Range<usize>)>, Mistake> {
    if text.len() > LONGEST {
        return Err(mistake(&(0..1), format!("the expression is longer than the limit of {LONGEST} bytes")));
    }
    let (mut lexer, mut tokens) = (Token::lexer(text), Vec::new());
    while let Some(token) = lexer.next() {
        let (span, rest) = (lexer.span(), lexer.remainder());
        match (token, dialect.comment_end(lexer.slice()), text[span.start..].chars().next()) {
            (_, Some(end), _) => lexer.bump(rest.find(end).map_or(rest.len(), |at| at + end.len())),
            (Ok(token), ..) => tokens.push((token, span)),
            (.., Some('\'' | '"')) => return Err(mistake(&span, "this string has no closing quote")),
            (.., letter) => {
                return Err(mistake(&span, format!("`{}` has no meaning here", letter.unwrap_or(' '))));
            }
        }
    }
    Ok(tokens)
}

/// Parses one text, resolving its names and checking its types on the way.
pub struct Compiler<'a, H: Host> {
    text: &'a str,
    /// Those not yet read, last first.
    tokens: Vec<(Token, Range<usize>)>,
    read_to: usize,
    nesting: usize,
    may_join: bool,
    dialect: Dialect,
    vocabulary: &'a Vocabulary<H>,
    scope: &'a mut dyn Scope,
}

impl<'a, H: Host> Compiler<'a, H> {
    /// Splits the text into tokens.
    pub fn new(
        text: &'a str,
        vocabulary: &'a Vocabulary<H>,
        scope: &'a mut dyn Scope,
    ) -> Result<Self, Mistake> {
        let dialect = scope.dialect().unwrap_or_default();
        let mut tokens = tokens(text, dialect)?;
        tokens.reverse();
        Ok(Compiler { text, tokens, read_to: 0, nesting: 0, may_join: false, dialect, vocabulary, scope })
    }

    /// The text as one expression.
    pub fn expression(mut self) -> Result<Expr, Mistake> {
        let root = self.conditional()?;
        self.whole(root)
    }

    /// The text as an expression whose [`Value::holds`] is what its language makes of it.
    pub fn condition(mut self) -> Result<Expr, Mistake> {
        let root = self.conditional().and_then(|root| self.truth(root))?;
        self.whole(root)
    }

    fn whole(mut self, root: Node) -> Result<Expr, Mistake> {
        self.take(";");
        match self.tokens.is_empty() {
            true => Ok(Expr { root, text: self.text.into() }),
            false => Err(self.expected("an operator")),
        }
    }

    /// The text as an expression for [`Expr::render`], in which `+` also joins strings.
    pub fn message(self) -> Result<Expr, Mistake> {
        Compiler { may_join: true, ..self }.expression()
    }

    /// The text as calls of actions, with `;` between them.
    pub fn calls(mut self) -> Result<Vec<Call>, Mistake> {
        let mut calls = Vec::new();
        while calls.is_empty() || !self.tokens.is_empty() {
            calls.push(self.action()?);
            if !self.tokens.is_empty() {
                self.expect(";")?;
            }
        }
        Ok(calls)
    }

    fn conditional(&mut self) -> Result<Node, Mistake> {
        let condition = self.binary(0)?;
        if !self.take("?") {
            return Ok(condition);
        }
        let (condition, then) = (self.truth(condition)?, self.nested(Self::conditional)?);
        self.expect(":")?;
        let otherwise = self.nested(Self::conditional)?;
        if then.kind == Type::Any || otherwise.kind == Type::Any {
            return self.dynamic(Dynamic::Choose, condition.span.start, [condition, then, otherwise]);
        }
        if then.kind != otherwise.kind {
            let message = format!("one side of `:` is a {}, and the other a {}", then.kind, otherwise.kind);
            return Err(mistake(&(then.span.start..otherwise.span.end), message));
        }
        self.node((Operation::Choose, then.kind), condition.span.start, [condition, then, otherwise])
    }

    fn binary(&mut self, weakest: u8) -> Result<Node, Mistake> {
        let mut left = self.unary()?;
        while let Some(binding) = typing::binding(self.peek()).filter(|&binding| binding >= weakest) {
            let (symbol, span) = self.advance();
            let tighter = if binding == typing::POWER { binding } else { binding + 1 };
            let right = self.nested(|this| this.binary(tighter))?;
            left = self.combine(left, (symbol, span), right)?;
        }
        Ok(left)
    }

    fn combine(
        &mut self,
        mut left: Node,
        (symbol, span): Symbol<'_>,
        mut right: Node,
    ) -> Result<Node, Mistake> {
        if matches!(symbol, "==" | "===" | "!=" | "!==") {
            self.compare_as_shown(&mut left, right.kind);
            self.compare_as_shown(&mut right, left.kind);
        }
        let (start, kinds) = (left.span.start, (left.kind, right.kind));
        let (typed, operands) = match self.scope.dialect() {
            Some(_) => self.type_with_data((symbol, span.clone()), [left, right])?,
            None => (typing::binary(symbol, left.kind, right.kind), [left, right]),
        };
        match typed {
            Some((Operation::Join, _)) if !self.may_join => {
                Err(mistake(&span, "`+` joins strings only in a log message"))
            }
            Some(typed) => self.node(typed, start, operands),
            None => Err(mistake(&span, format!("`{symbol}` cannot take a {} and a {}", kinds.0, kinds.1))),
        }
    }

    /// A recorded handle or vector that is compared with a string stands for the text that it was shown as.
    fn compare_as_shown(&mut self, node: &mut Node, other: Type) {
        if let (Operation::Local(local), Type::Handle | Type::Vector, Type::Text) =
            (node.operation, node.kind, other)
            && let Some(recording) = self.scope.recording()
        {
            (node.operation, node.kind) = (Operation::Local(recording.shown(local)), Type::Text);
        }
    }

    fn unary(&mut self) -> Result<Node, Mistake> {
        if !matches!(self.peek(), "!" | "-" | "+" | "typeof" | "#") {
            return self.primary().and_then(|owner| self.parts(owner));
        }
        let (symbol, span) = self.advance();
        let operand = self.nested(|this| this.binary(typing::POWER))?;
        let operand = match symbol {
            "typeof" | "#" => return self.inspection((symbol, span), operand),
            "!" => self.truth(operand)?,
            _ => operand.cast(Type::Number),
        };
        if let ("-", Operation::Constant(Value::Number(number))) = (symbol, operand.operation) {
            return self.constant(-number, span.start);
        }
        let typed = typing::unary(symbol, operand.kind)
            .ok_or_else(|| mistake(&span, format!("`{symbol}` cannot take a {}", operand.kind)))?;
        self.node(typed, span.start, [operand])
    }

    fn primary(&mut self) -> Result<Node, Mistake> {
        let token = self.tokens.last().map(|(token, _)| *token);
        if !matches!(token, Some(Token::Number | Token::String | Token::Name))
            && !matches!(self.peek(), "(" | "[" | "{")
        {
            return Err(self.expected("a value"));
        }
        let (text, span) = self.advance();
        match (token, text) {
            (_, "(") => {
                let inner = self.nested(Self::conditional)?;
                self.expect(")")?;
                Ok(Node { span: span.start..self.read_to, ..inner })
            }
            (_, "[" | "{") => self.collection((text, span)),
            (Some(Token::Number), _) if matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) => {
                Err(mistake(&span, "a number that starts with 0 is octal in JavaScript; leave out the 0"))
            }
            (Some(Token::Number), _) => self.constant(text.parse().unwrap_or(f64::NAN), span.start),
            (Some(Token::String), _) => self.constant(unquote(text).as_str(), span.start),
            (_, "true" | "false") => self.constant(text == "true", span.start),
            (_, "undefined") => self.dynamic(Dynamic::Undefined, span.start, []),
            (_, "function" | "new" | "return" | "if" | "for" | "while") if self.readable(text).is_none() => {
                let problem = Problem::new(format!("`{text}` needs JavaScript, which Cunning does not run"));
                let help =
                    "use `<if>` or `<foreach>`, or give the work to one of the game's functions or actions";
                Err(Mistake { span, problem: problem.with_help(help) })
            }
            (_, "null") => self.constant(Value::Handle(None), span.start),
            (_, "Infinity") => self.constant(f64::INFINITY, span.start),
            (_, "Math.PI") => self.constant(std::f64::consts::PI, span.start),
            _ if self.take("(") => self.call(text, span),
            _ => self.name(span),
        }
    }

    fn name(&mut self, span: Range<usize>) -> Result<Node, Mistake> {
        if let Some(node) = self.path(span.clone())? {
            return Ok(node);
        }
        let facts = self.word_names(|kind| matches!(kind, WordKind::Fact(_)));
        Err(self.unknown("name", &span, [self.scope.names(), facts].concat()))
    }

    /// The longest start of a dotted name that can be read, with the rest as its parts.
    fn path(&mut self, span: Range<usize>) -> Result<Option<Node>, Mistake> {
        let name = &self.text[span.clone()];
        let ends = name.rmatch_indices('.').map(|dot| dot.0);
        for end in [name.len()].into_iter().chain(ends) {
            if end < name.len() && self.scope.lists_parts_of(&name[..end]) {
                break;
            }
            let Some(typed) = self.readable(&name[..end]) else { continue };
            let mut node = Node { span: span.start..span.start + end, ..self.node(typed, span.start, [])? };
            for member in name[end..].split('.').skip(1) {
                let own = node.span.end..node.span.end + 1 + member.len();
                node = Node { span: span.start..own.end, ..self.member(node, member, own)? };
            }
            return Ok(Some(node));
        }
        Ok(None)
    }

    fn readable(&mut self, name: &str) -> Option<(Operation, Type)> {
        if let Some((local, kind)) = self.scope.name(name) {
            let is_plain = kind != Type::Any;
            return Some((
                if is_plain { Operation::Local(local) } else { Operation::Dynamic(Dynamic::Local(local)) },
                kind,
            ));
        }
        match self.word(name, |kind| matches!(kind, WordKind::Fact(_)))? {
            (&Word { kind: WordKind::Fact(kind), .. }, reader) => Some((Operation::Read(reader), kind)),
            _ => None,
        }
    }

    fn member(&self, owner: Node, name: &str, span: Range<usize>) -> Result<Node, Mistake> {
        if owner.kind == Type::Any || (owner.kind, name) == (Type::Text, "length") {
            return self.dynamic(Dynamic::Part, owner.span.start, [owner, self.constant(name, span.start)?]);
        }
        let message =
            || format!("a {} has no `.{name}`; only a vector has parts: `.x`, `.y` and `.z`", owner.kind);
        let operation = typing::member(name, owner.kind).ok_or_else(|| mistake(&span, message()))?;
        self.node((operation, Type::Number), owner.span.start, [owner])
    }

    fn word(&self, name: &str, fits: impl Fn(WordKind) -> bool) -> Option<(&'a Word, usize)> {
        let mut words = self.vocabulary.words.iter();
        words.rfind(|(word, _)| word.name == name && fits(word.kind)).map(|(word, index)| (word, *index))
    }

    fn word_names(&self, fits: impl Fn(WordKind) -> bool) -> Vec<String> {
        self.vocabulary.words().filter(|word| fits(word.kind)).map(|word| word.name.clone()).collect()
    }

    fn unknown(&self, wanted: &str, span: &Range<usize>, known: Vec<String>) -> Mistake {
        let name = &self.text[span.clone()];
        let problem = Problem::new(format!("unknown {wanted} `{name}`"));
        let problem = match self.word(name, |_| true).map(|(word, _)| word.kind) {
            Some(WordKind::Fact(_)) => {
                problem.with_help(format!("`{name}` is a fact: read it with no brackets"))
            }
            Some(WordKind::Function(_)) => {
                problem.with_help(format!("`{name}(...)` is a function: it gives a value"))
            }
            Some(WordKind::Action) => {
                problem.with_help(format!("`{name}(...)` is an action: it gives no value"))
            }
            _ => problem.suggesting(name, known),
        };
        Mistake { span: span.clone(), problem }
    }

    fn constant(&self, value: impl Into<Value>, start: usize) -> Result<Node, Mistake> {
        let value = value.into();
        self.node((Operation::Constant(value), value.kind()), start, [])
    }

    fn node(
        &self,
        (operation, kind): (Operation, Type),
        start: usize,
        operands: impl Into<Box<[Node]>>,
    ) -> Result<Node, Mistake> {
        let operands = operands.into();
        let depth = 1 + operands.iter().map(|operand| operand.depth).max().unwrap_or(0);
        self.check_depth(depth)?;
        Ok(Node { operation, operands, kind, span: start..self.read_to, depth })
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Result<Node, Mistake>) -> Result<Node, Mistake> {
        self.nesting += 1;
        self.check_depth(self.nesting)?;
        let node = parse(self);
        self.nesting -= 1;
        node
    }

    fn check_depth(&self, depth: usize) -> Result<(), Mistake> {
        let message = || format!("the expression nests deeper than the limit of {DEEPEST}");
        if depth > DEEPEST { Err(mistake(&(self.read_to..self.read_to), message())) } else { Ok(()) }
    }

    fn peek(&self) -> &'a str {
        self.tokens.last().map_or("", |(_, span)| self.dialect.respell(&self.text[span.clone()]))
    }

    fn advance(&mut self) -> (&'a str, Range<usize>) {
        let span = self.tokens.pop().map_or(self.read_to..self.read_to, |(_, span)| span);
        self.read_to = span.end;
        (self.dialect.respell(&self.text[span.clone()]), span)
    }

    fn take(&mut self, symbol: &str) -> bool {
        let found = self.peek() == symbol;
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, symbol: &str) -> Result<(), Mistake> {
        if self.take(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn expected(&self, what: &str) -> Mistake {
        match self.tokens.last() {
            Some((_, span)) => match &self.text[span.clone()] {
                "=" => mistake(span, "`=` is not an operator; compare with `==`"),
                found @ ("++" | "--" | "+=" | "-=" | "*=" | "/=" | "%=") => {
                    let problem =
                        Problem::new(format!("`{found}` cannot change a value inside an expression"));
                    let help = "change it first, in an `<assign>` or a `<script>` of its own";
                    Mistake { span: span.clone(), problem: problem.with_help(help) }
                }
                found => mistake(span, format!("expected {what}, found `{found}`")),
            },
            None => {
                mistake(&(self.read_to..self.read_to), format!("expected {what}, but the expression ends"))
            }
        }
    }
}
