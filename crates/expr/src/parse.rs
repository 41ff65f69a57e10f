use std::borrow::Cow;
use std::ops::Range;

use cunning_core::{Problem, Source};
use logos::Logos;

use crate::builtin::BUILTINS;
use crate::token::{Token, unquote};
use crate::tree::{Node, Operation};
use crate::{Call, Expr, Host, Local, Type, Value, Vocabulary, Word, WordKind, typing};

/// How deeply an expression may nest, counting each operator of a chain as one level.
const DEEPEST: usize = 100;
const LONGEST: usize = 16 << 10;

/// The names that an engine adds to the host's. They hide the host's words.
pub trait Scope {
    /// A value that is read by name. The name may have dots.
    fn name(&mut self, name: &str) -> Option<(Local, Type)>;

    /// A value that is written as a call with one literal string, such as `In('Attack')`.
    /// `None` if the engine has no such function.
    fn query(&mut self, _function: &str, _argument: &str) -> Option<Result<(Local, Type), Problem>> {
        None
    }

    /// The names to suggest for a misspelt one.
    fn names(&self) -> Vec<String>;

    /// Itself, if its values are an explanation's readings.
    fn recording(&mut self) -> Option<&mut dyn Recording> {
        None
    }
}

/// A scope with no host behind it, only a record of what a brain read.
pub trait Recording {
    /// What a call gave, found by all of its text. With `None` it is compiled as any other call is.
    fn call(&mut self, function: &str, text: &str) -> Option<Result<(Local, Type), Problem>>;

    /// A string that is a value as it was shown, so that a handle can be compared with its entity's name.
    fn shown(&mut self, local: Local) -> Local;
}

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

/// Parses one text, resolving its names and checking its types on the way.
pub struct Compiler<'a, H: Host> {
    text: &'a str,
    /// Those not yet read, last first.
    tokens: Vec<(Token, Range<usize>)>,
    read_to: usize,
    nesting: usize,
    may_join: bool,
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
        if text.len() > LONGEST {
            return Err(mistake(
                &(0..1),
                format!("the expression is longer than the limit of {LONGEST} bytes"),
            ));
        }
        let token = |(token, span): (Result<Token, ()>, Range<usize>)| match (
            token,
            text[span.start..].chars().next(),
        ) {
            (Ok(token), _) => Ok((token, span)),
            (_, Some('\'' | '"')) => Err(mistake(&span, "this string has no closing quote")),
            (_, Some('=')) => Err(mistake(&span, "`=` is not an operator; compare with `==`")),
            (_, letter) => Err(mistake(&span, format!("`{}` has no meaning here", letter.unwrap_or(' ')))),
        };
        let mut tokens = Token::lexer(text).spanned().map(token).collect::<Result<Vec<_>, _>>()?;
        tokens.reverse();
        Ok(Compiler { text, tokens, read_to: 0, nesting: 0, may_join: false, vocabulary, scope })
    }

    /// The text as one expression.
    pub fn expression(mut self) -> Result<Expr, Mistake> {
        let root = self.conditional()?;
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
            let Some((Token::Name, span)) = self.tokens.last().cloned() else {
                return Err(self.expected("an action"));
            };
            self.advance();
            let name = &self.text[span.clone()];
            let Some((word, action)) = self.word(name, |kind| kind == WordKind::Action) else {
                return Err(self.unknown("action", &span, self.word_names(|kind| kind == WordKind::Action)));
            };
            self.expect("(")?;
            let arguments = self.arguments()?;
            self.check_call(word, &arguments, span.start..self.read_to)?;
            calls.push(Call { action, arguments: arguments.into() });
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
        let then = self.nested(Self::conditional)?;
        self.expect(":")?;
        let otherwise = self.nested(Self::conditional)?;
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
            let mut right = self.nested(|this| this.binary(tighter))?;
            if matches!(symbol, "==" | "===" | "!=" | "!==") {
                self.compare_as_shown(&mut left, right.kind);
                self.compare_as_shown(&mut right, left.kind);
            }
            let typed = match typing::binary(symbol, left.kind, right.kind) {
                Some((Operation::Join, _)) if !self.may_join => {
                    return Err(mistake(&span, "`+` joins strings only in a log message"));
                }
                Some(typed) => typed,
                None => {
                    let message = format!("`{symbol}` cannot take a {} and a {}", left.kind, right.kind);
                    return Err(mistake(&span, message));
                }
            };
            left = self.node(typed, left.span.start, [left, right])?;
        }
        Ok(left)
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
        if !matches!(self.peek(), "!" | "-" | "+") {
            let mut node = self.primary()?;
            while matches!(self.tokens.last(), Some((Token::Member, _))) {
                let (member, span) = self.advance();
                node = self.member(node, &member[1..], span)?;
            }
            return Ok(node);
        }
        let (symbol, span) = self.advance();
        let operand = self.nested(|this| this.binary(typing::POWER))?;
        if let ("-", Operation::Constant(Value::Number(number))) = (symbol, operand.operation) {
            return self.constant(-number, span.start);
        }
        let typed = typing::unary(symbol, operand.kind)
            .ok_or_else(|| mistake(&span, format!("`{symbol}` cannot take a {}", operand.kind)))?;
        self.node(typed, span.start, [operand])
    }

    fn primary(&mut self) -> Result<Node, Mistake> {
        let token = self.tokens.last().map(|(token, _)| *token);
        if !matches!(token, Some(Token::Number | Token::String | Token::Name)) && self.peek() != "(" {
            return Err(self.expected("a value"));
        }
        let (text, span) = self.advance();
        match (token, text) {
            (_, "(") => {
                let inner = self.nested(Self::conditional)?;
                self.expect(")")?;
                Ok(Node { span: span.start..self.read_to, ..inner })
            }
            (Some(Token::Number), _) => self.constant(text.parse().unwrap_or(f64::NAN), span.start),
            (Some(Token::String), _) => self.constant(unquote(text).as_str(), span.start),
            (_, "true" | "false") => self.constant(text == "true", span.start),
            (_, "null") => self.constant(Value::Handle(None), span.start),
            (_, "Infinity") => self.constant(f64::INFINITY, span.start),
            (_, "Math.PI") => self.constant(std::f64::consts::PI, span.start),
            _ if self.take("(") => self.call(text, span),
            _ => self.name(span),
        }
    }

    fn name(&mut self, span: Range<usize>) -> Result<Node, Mistake> {
        let name = &self.text[span.clone()];
        if let Some((operation, kind)) = self.readable(name) {
            return self.node((operation, kind), span.start, []);
        }
        if let Some((owner, member)) = name.rsplit_once('.')
            && let Some(typed) = self.readable(owner)
        {
            let dot = span.start + owner.len();
            let owner = Node { span: span.start..dot, ..self.node(typed, span.start, [])? };
            return self.member(owner, member, dot..span.end);
        }
        let facts = self.word_names(|kind| matches!(kind, WordKind::Fact(_)));
        Err(self.unknown("name", &span, [self.scope.names(), facts].concat()))
    }

    fn readable(&mut self, name: &str) -> Option<(Operation, Type)> {
        if let Some((local, kind)) = self.scope.name(name) {
            return Some((Operation::Local(local), kind));
        }
        match self.word(name, |kind| matches!(kind, WordKind::Fact(_)))? {
            (&Word { kind: WordKind::Fact(kind), .. }, reader) => Some((Operation::Read(reader), kind)),
            _ => None,
        }
    }

    fn member(&self, owner: Node, name: &str, span: Range<usize>) -> Result<Node, Mistake> {
        let message =
            || format!("a {} has no `.{name}`; only a vector has parts: `.x`, `.y` and `.z`", owner.kind);
        let operation = typing::member(name, owner.kind).ok_or_else(|| mistake(&span, message()))?;
        self.node((operation, Type::Number), owner.span.start, [owner])
    }

    fn call(&mut self, name: &str, span: Range<usize>) -> Result<Node, Mistake> {
        if let Some((local, kind)) = self.recorded_call(name, span.start)? {
            return self.node((Operation::Local(local), kind), span.start, []);
        }
        let mut arguments = self.arguments()?;
        let whole = span.start..self.read_to;
        if let [Node { operation: Operation::Constant(Value::Text(text)), span: at, .. }] = &arguments[..]
            && let Some(answer) = self.scope.query(name, text.as_str())
        {
            let (local, kind) = answer.map_err(|problem| Mistake { span: at.clone(), problem })?;
            return self.node((Operation::Local(local), kind), span.start, []);
        }
        if let Some((word, reader)) = self.word(name, |kind| matches!(kind, WordKind::Function(_)))
            && let WordKind::Function(kind) = word.kind
        {
            self.check_call(word, &arguments, whole)?;
            return self.node((Operation::Read(reader), kind), span.start, arguments);
        }
        let bare = name.strip_prefix("Math.").unwrap_or(name);
        let Some(builtin) = BUILTINS.iter().find(|builtin| builtin.name == bare) else {
            if self.scope.query(name, "").is_some() {
                return Err(mistake(&whole, format!("`{name}` takes one name in quotes")));
            }
            let mut known = self.word_names(|kind| matches!(kind, WordKind::Function(_)));
            known.extend(BUILTINS.iter().map(|builtin| builtin.name.to_owned()));
            return Err(self.unknown("function", &span, known));
        };
        let typed = (builtin.operation, builtin.result);
        while matches!(bare, "min" | "max") && arguments.len() > 2 {
            let pair = arguments.split_off(arguments.len() - 2);
            check_types(name, builtin.parameters, &pair, &whole)?;
            arguments.push(self.node(typed, span.start, pair)?);
        }
        check_types(name, builtin.parameters, &arguments, &whole)?;
        self.node(typed, span.start, arguments)
    }

    /// Takes the rest of a call that the scope has a record of. Its arguments need not mean anything here.
    fn recorded_call(&mut self, name: &str, start: usize) -> Result<Option<(Local, Type)>, Mistake> {
        let (text, mut depth) = (self.text, 1);
        let Some(recording) = self.scope.recording() else { return Ok(None) };
        let is_closing = |(_, span): &(Token, Range<usize>)| {
            depth += i32::from(&text[span.clone()] == "(") - i32::from(&text[span.clone()] == ")");
            depth == 0
        };
        let Some(closing) = self.tokens.iter().rposition(is_closing) else { return Ok(None) };
        let span = start..self.tokens[closing].1.end;
        let Some(found) = recording.call(name, &text[span.clone()]) else { return Ok(None) };
        self.tokens.truncate(closing);
        self.read_to = span.end;
        found.map(Some).map_err(|problem| Mistake { span, problem })
    }

    /// The rest of a call, after its `(`.
    fn arguments(&mut self) -> Result<Vec<Node>, Mistake> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            if !arguments.is_empty() && !self.take(",") {
                return Err(self.expected("`,` or `)`"));
            }
            arguments.push(self.nested(Self::conditional)?);
        }
        Ok(arguments)
    }

    fn check_call(&self, word: &Word, arguments: &[Node], span: Range<usize>) -> Result<(), Mistake> {
        let types: Vec<Type> = word.parameters.iter().map(|(_, kind)| *kind).collect();
        check_types(&word.name, &types, arguments, &span)?;
        for ((parameter, _), argument) in word.parameters.iter().zip(arguments) {
            let Some((_, allowed)) = self.vocabulary.choices.iter().rfind(|(name, _)| name == parameter)
            else {
                continue;
            };
            for (text, span) in argument.literals() {
                if !allowed.iter().any(|name| name == text.as_str()) {
                    let problem = Problem::new(format!("there is no {parameter} called `{text}` here"));
                    return Err(Mistake { span, problem: problem.suggesting(text.as_str(), allowed) });
                }
            }
        }
        Ok(())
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
        self.tokens.last().map_or("", |(_, span)| &self.text[span.clone()])
    }

    fn advance(&mut self) -> (&'a str, Range<usize>) {
        let span = self.tokens.pop().map_or(self.read_to..self.read_to, |(_, span)| span);
        self.read_to = span.end;
        (&self.text[span.clone()], span)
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
            Some((_, span)) => mistake(span, format!("expected {what}, found `{}`", self.peek())),
            None => {
                mistake(&(self.read_to..self.read_to), format!("expected {what}, but the expression ends"))
            }
        }
    }
}

fn check_types(name: &str, wanted: &[Type], given: &[Node], call: &Range<usize>) -> Result<(), Mistake> {
    if wanted.len() != given.len() {
        let types: Vec<String> = wanted.iter().map(Type::to_string).collect();
        let takes = if types.is_empty() { "nothing".to_owned() } else { format!("({})", types.join(", ")) };
        return Err(mistake(call, format!("`{name}` takes {takes}, but is given {}", given.len())));
    }
    match wanted.iter().zip(given).find(|(wanted, given)| **wanted != given.kind) {
        Some((wanted, given)) => {
            Err(mistake(&given.span, format!("`{name}` wants a {wanted} here, but this is a {}", given.kind)))
        }
        None => Ok(()),
    }
}
