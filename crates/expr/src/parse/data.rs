//! Lists, records and the other values whose types are checked while running, and the dialects that charts come in.

use std::ops::Range;

use cunning_core::Problem;

use super::{Compiler, Mistake, Symbol, mistake};
use crate::builtin::number;
use crate::token::{Token, unquote};
use crate::tree::{Dynamic, Node, Operation};
use crate::{Datum, Dialect, Host, Type, Value, dynamic, typing};

type Typed = Option<(Operation, Type)>;

fn differs(span: Range<usize>, message: &str) -> Mistake {
    let help = "write it as JavaScript would, and set `datamodel=\"ecmascript\"`";
    Mistake { span, problem: Problem::new(message).with_help(help) }
}

impl<H: Host> Compiler<'_, H> {
    pub(super) fn dynamic(
        &self,
        operation: Dynamic,
        start: usize,
        operands: impl Into<Box<[Node]>>,
    ) -> Result<Node, Mistake> {
        self.typed_dynamic((operation, Type::Any), start, operands)
    }

    fn typed_dynamic(
        &self,
        (operation, kind): (Dynamic, Type),
        start: usize,
        operands: impl Into<Box<[Node]>>,
    ) -> Result<Node, Mistake> {
        match self.scope.dialect() {
            Some(_) => self.node((Operation::Dynamic(operation), kind), start, operands),
            None => Err(mistake(&(start..self.read_to), "only a chart's expressions can do this")),
        }
    }

    fn loosen(&mut self, node: &Node) {
        if let Operation::Local(local) = node.operation {
            self.scope.loosen(local);
        }
    }

    fn holds(&self) -> fn(&Datum) -> bool {
        if self.dialect == Dialect::Lua { dynamic::holds_in_lua } else { Datum::holds }
    }

    /// The same as a condition.
    pub(super) fn truth(&mut self, node: Node) -> Result<Node, Mistake> {
        if let Operation::Dynamic(Dynamic::Either { stops_at, .. }) = node.operation {
            let operands = node.operands.into_iter().map(|it| self.truth(it)).collect::<Result<_, _>>()?;
            let operation = if stops_at { Operation::Or } else { Operation::And };
            return Ok(Node { operation, operands, kind: Type::Boolean, ..node });
        }
        match (node.kind, self.dialect) {
            (Type::Boolean, _) => return Ok(node),
            (_, Dialect::Unknown) => {
                return Err(differs(node.span, "this datamodel's conditions must be booleans"));
            }
            (_, Dialect::Lua) => self.loosen(&node),
            (Type::Any, _) => {}
            _ => return Ok(node),
        }
        Ok(Node::over(Dynamic::Holds(self.holds()), Type::Boolean, vec![node]))
    }

    /// The operation that an operator stands for, with its operands as that takes them.
    pub(super) fn type_with_data(
        &mut self,
        (symbol, span): Symbol<'_>,
        operands: [Node; 2],
    ) -> Result<(Typed, [Node; 2]), Mistake> {
        let [left, right] = &operands;
        self.check_dialect((symbol, span), &operands)?;
        let has = |kind: Type| left.kind == kind || right.kind == kind;
        let is_nothing = |it: &Node| {
            matches!(
                it.operation,
                Operation::Constant(Value::Handle(None)) | Operation::Dynamic(Dynamic::Undefined)
            )
        };
        let plain = typing::binary(symbol, left.kind, right.kind);
        let checked =
            dynamic::binary(symbol).map(|(it, kind)| (Operation::Dynamic(Dynamic::Binary(it)), kind));
        let typed = match (symbol, self.dialect) {
            ("&&" | "||", dialect) => {
                // `name || 'nobody'` is meant for its value, and `target && health > 3` is not.
                let has_default =
                    right.kind != Type::Boolean && matches!(right.operation, Operation::Constant(_));
                let is_boolean = (left.kind, right.kind) == (Type::Boolean, Type::Boolean);
                if !is_boolean && dialect == Dialect::Lua {
                    self.loosen(left);
                }
                let either = Dynamic::Either { stops_at: symbol == "||", holds: self.holds() };
                match has(Type::Any) || has_default || !is_boolean && dialect != Dialect::JavaScript {
                    true => Some((Operation::Dynamic(either), Type::Any)),
                    false => plain,
                }
            }
            ("==" | "===" | "!=" | "!==", _)
                if left.kind != right.kind && operands.iter().any(is_nothing) =>
            {
                operands.iter().for_each(|operand| self.loosen(operand));
                checked
            }
            ("..", Dialect::Lua) if self.may_join => Some((Operation::Join, Type::Text)),
            ("..", Dialect::Lua) | ("in", Dialect::JavaScript) => checked,
            (".." | "in", _) => None,
            ("+", Dialect::Lua) if has(Type::Text) => None,
            ("+", Dialect::Lua) if has(Type::Any) => {
                Some((Operation::Dynamic(Dynamic::Binary(|a, b| dynamic::calculate("+", a, b))), Type::Any))
            }
            ("+", _) if has(Type::Text) && self.may_join => plain,
            ("+", _) if has(Type::Text) => checked,
            _ if has(Type::Any) && checked.is_some() && !(symbol == "-" && has(Type::Number)) => checked,
            _ => {
                let [left, right] = operands.map(|operand| operand.cast(Type::Number));
                let typed = match (symbol, self.dialect, typing::binary(symbol, left.kind, right.kind)) {
                    ("%", Dialect::Lua, Some(_)) => Some((Operation::Pure(floored_remainder), Type::Number)),
                    (.., typed) => typed,
                };
                return Ok((typed, [left, right]));
            }
        };
        Ok((typed, operands))
    }

    fn check_dialect(&self, (symbol, span): Symbol<'_>, operands: &[Node]) -> Result<(), Mistake> {
        let is_decimal = |it: &Node| {
            matches!(it.operation, Operation::Constant(Value::Number(_)))
                && self.text[it.span.clone()].contains('.')
        };
        match (symbol, self.dialect) {
            ("/", Dialect::Java | Dialect::Unknown) if !operands.iter().any(is_decimal) => {
                let problem = Problem::new("in this datamodel, `/` may drop the remainder");
                let help =
                    "write one side with a decimal point, and put `floor` round it to drop the remainder";
                Err(Mistake { span, problem: problem.with_help(help) })
            }
            ("%" | "**" | "|" | "&", Dialect::Unknown) => {
                Err(differs(span, &format!("`{symbol}` may mean something else in this datamodel")))
            }
            _ => Ok(()),
        }
    }

    /// `typeof value`, or Lua's `#list`.
    pub(super) fn inspection(&mut self, (symbol, span): Symbol<'_>, operand: Node) -> Result<Node, Mistake> {
        if symbol == "typeof" {
            self.loosen(&operand);
            return self.typed_dynamic((Dynamic::Unary(dynamic::type_of), Type::Text), span.start, [operand]);
        }
        match self.dialect {
            Dialect::Lua => {
                let key = self.constant("length", span.start)?;
                self.typed_dynamic((Dynamic::Part, Type::Number), span.start, [operand, key])
            }
            _ => Err(mistake(&span, "`#` has no meaning here")),
        }
    }

    /// Takes each `.member`, `.method(…)` and `[key]` that follows a value.
    pub(super) fn parts(&mut self, mut owner: Node) -> Result<Node, Mistake> {
        loop {
            if matches!(self.tokens.last(), Some((Token::Member, _))) && self.peek() != ".push" {
                let (member, span) = self.advance();
                owner = match self.take("(") {
                    true => {
                        self.arguments().and_then(|it| self.method(owner, span.start + 1..span.end, it))?
                    }
                    false => self.member(owner, &member[1..], span)?,
                };
            } else if self.take("[") {
                let key = self.nested(Self::conditional)?;
                self.expect("]")?;
                owner = self.index(owner, key)?;
            } else {
                return Ok(owner);
            }
        }
    }

    fn index(&self, owner: Node, key: Node) -> Result<Node, Mistake> {
        if !matches!(owner.kind, Type::Any | Type::Text) {
            return Err(mistake(&owner.span, format!("a {} has no items", owner.kind)));
        }
        let operation = match self.dialect {
            _ if key.kind == Type::Text => Dynamic::Part,
            Dialect::JavaScript | Dialect::Java => Dynamic::Part,
            _ => {
                return Err(differs(
                    key.span,
                    "this datamodel may count a list's items from 1, and ours from 0",
                ));
            }
        };
        self.dynamic(operation, owner.span.start, [owner, key])
    }

    /// The rest of a list or a record, after its bracket. Lua writes both in braces.
    pub(super) fn collection(&mut self, (bracket, span): Symbol<'_>) -> Result<Node, Mistake> {
        let second = self.tokens.iter().nth_back(1).map(|token| &self.text[token.1.clone()]);
        let is_lua_list =
            self.dialect == Dialect::Lua && self.peek() != "}" && !matches!(second, Some("=" | ":"));
        let (is_list, close) = (bracket == "[" || is_lua_list, if bracket == "[" { "]" } else { "}" });
        let mut operands = Vec::new();
        while !self.take(close) {
            if !is_list {
                operands.push(self.key()?);
            }
            operands.push(self.nested(Self::conditional)?);
            if !self.take(",") && self.peek() != close {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        self.dynamic(if is_list { Dynamic::List } else { Dynamic::Record }, span.start, operands)
    }

    fn key(&mut self) -> Result<Node, Mistake> {
        let key = match self.tokens.last().map(|(token, span)| (token, &self.text[span.clone()])) {
            Some((Token::String, quoted)) => unquote(quoted),
            Some((Token::Name | Token::Number, name)) => name.to_owned(),
            _ => return Err(self.expected("a key")),
        };
        let start = self.advance().1.start;
        let key = self.constant(key.as_str(), start)?;
        if self.dialect == Dialect::Lua && self.take("=") { Ok(key) } else { self.expect(":").map(|()| key) }
    }

    /// A call of a method, or of a function that takes any value. `None` if the name is neither.
    pub(super) fn call_with_data(
        &mut self,
        name: Range<usize>,
        arguments: Vec<Node>,
    ) -> Result<Option<Node>, Mistake> {
        let text = &self.text[name.clone()];
        if let Some((function, kind)) = dynamic::function(text) {
            return match arguments.len() {
                1 => self.typed_dynamic((Dynamic::Unary(function), kind), name.start, arguments).map(Some),
                _ => Err(mistake(&name, format!("`{text}` takes one value"))),
            };
        }
        let Some(dot) = text.rfind('.').map(|dot| name.start + dot) else { return Ok(None) };
        self.path(name.start..dot)?.map(|owner| self.method(owner, dot + 1..name.end, arguments)).transpose()
    }

    fn method(&self, owner: Node, name: Range<usize>, arguments: Vec<Node>) -> Result<Node, Mistake> {
        let text = &self.text[name.clone()];
        let found = dynamic::method(text).filter(|_| matches!(owner.kind, Type::Any | Type::Text));
        let Some((method, kind)) = found else {
            let problem = Problem::new(format!("`.{text}()` is not supported here"));
            let help =
                format!("lists have `{}`, and in a `<script>` also `push`", dynamic::METHODS.join("`, `"));
            return Err(Mistake { span: name, problem: problem.with_help(help) });
        };
        if arguments.len() != 1 && text != "concat" {
            return Err(mistake(&name, format!("`.{text}()` takes one value")));
        }
        arguments.into_iter().try_fold(owner, |owner, argument| {
            self.typed_dynamic((Dynamic::Binary(method), kind), owner.span.start, [owner, argument])
        })
    }
}

/// Lua's `%`, which has the sign of the divisor.
fn floored_remainder(values: &[Value]) -> Value {
    let (dividend, divisor) = (number(values[0]), number(values[1]));
    (dividend - (dividend / divisor).floor() * divisor).into()
}
