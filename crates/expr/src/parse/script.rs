//! Assignments, and scripts that are made of them.

use super::{Compiler, Mistake, mistake, tokens};
use crate::token::Token;
use crate::tree::{Dynamic, Node, Operation};
use crate::{Call, Dialect, Expr, Host, Local, Type, Value, WordKind, dynamic};

/// One statement of a script.
pub enum Command {
    /// Also `n += 1`, `n++` and `list.push(item)`.
    Assign(Assignment),
    /// Of one of the host's actions.
    Call(Call),
}

/// A change to a local, or to a part of one.
pub struct Assignment {
    /// What is changed.
    pub target: Path,
    /// The new value of the whole local.
    pub value: Expr,
    /// The locals, or their parts, whose lists and records it may copy.
    pub copied: Vec<Path>,
}

/// A local, or a part of one.
#[derive(Clone, Debug)]
pub struct Path {
    /// Where it starts.
    pub local: Local,
    /// `None` for a key that is worked out while running.
    pub keys: Vec<Option<Value>>,
}

/// The variables that a script declares, or with `is_implicit` all that it sets.
pub fn names_set_by(script: &str, dialect: Dialect, is_implicit: bool) -> Vec<&str> {
    let tokens = tokens(script, dialect).unwrap_or_default();
    let text = |index: usize| tokens.get(index).map_or("", |token| dialect.respell(&script[token.1.clone()]));
    let (mut depth, mut names) = (0, Vec::new());
    for (index, (token, _)) in tokens.iter().enumerate() {
        let (before, name, is_set) = (text(index.wrapping_sub(1)), text(index), text(index + 1) == "=");
        depth += i32::from(matches!(name, "(" | "[" | "{")) - i32::from(matches!(name, ")" | "]" | "}"));
        if (*token, depth) == (Token::Name, 0)
            && !name.contains('.')
            && (matches!(before, "var" | ",") || is_set && is_implicit)
        {
            names.push(name);
        }
    }
    names
}

impl Node {
    /// The local that it is a part of, and then the keys that lead to that part.
    fn as_path(&self) -> Option<Vec<&Node>> {
        match self.operation {
            Operation::Local(_) | Operation::Dynamic(Dynamic::Local(_)) => Some(vec![self]),
            Operation::Dynamic(Dynamic::Part) => {
                Some([self.operands[0].as_path()?, vec![&self.operands[1]]].concat())
            }
            _ => None,
        }
    }

    fn path(&self) -> Option<Path> {
        let nodes = self.as_path()?;
        let (Operation::Local(local) | Operation::Dynamic(Dynamic::Local(local))) = nodes[0].operation else {
            return None;
        };
        let key = |node: &&Node| if let Operation::Constant(key) = node.operation { Some(key) } else { None };
        Some(Path { local, keys: nodes[1..].iter().map(key).collect() })
    }

    fn copied(&self) -> Vec<Path> {
        match (self.operation, self.path()) {
            _ if self.kind != Type::Any => Vec::new(),
            (_, Some(path)) => vec![path],
            (
                Operation::Dynamic(
                    Dynamic::List | Dynamic::Record | Dynamic::Choose | Dynamic::Either { .. },
                ),
                _,
            ) => self.operands.iter().flat_map(Node::copied).collect(),
            _ => Vec::new(),
        }
    }
}

impl Expr {
    /// The local or the part that it reads, if that is all that it does.
    pub fn path(&self) -> Option<Path> {
        self.root.path()
    }

    /// `self = value`, if it is a local or a part of one.
    pub fn assign(&self, value: Expr) -> Option<Assignment> {
        let (nodes, copied) = (self.root.as_path()?, value.root.copied());
        let root = match nodes.len() {
            1 => value.root,
            _ => {
                Node::over(Dynamic::With, Type::Any, nodes.into_iter().cloned().chain([value.root]).collect())
            }
        };
        Some(Assignment { target: self.path()?, value: Expr { root, text: value.text }, copied })
    }
}

impl<H: Host> Compiler<'_, H> {
    /// The text as statements, each ended by `;` or by its line. Each comes with where it is in the text.
    pub fn script(mut self) -> Result<Vec<(Command, std::ops::Range<usize>)>, Mistake> {
        let (mut commands, mut is_declaring) = (Vec::new(), false);
        while let Some(start) = self.tokens.last().map(|token| token.1.start) {
            if self.take(";") {
                continue;
            }
            is_declaring |= self.take("var");
            let command = self.command(start, is_declaring)?;
            commands.extend(command.map(|command| (command, start..self.read_to)));
            is_declaring = is_declaring && self.take(",");
            let is_on_its_line = |next: &(Token, std::ops::Range<usize>)| {
                self.dialect != Dialect::Lua && !self.text[self.read_to..next.1.start].contains('\n')
            };
            if !is_declaring && self.tokens.last().is_some_and(is_on_its_line) {
                self.expect(";")?;
            }
        }
        Ok(commands)
    }

    /// `None` for a declaration with no value.
    fn command(&mut self, start: usize, is_declaring: bool) -> Result<Option<Command>, Mistake> {
        if self.word(self.peek(), |kind| kind == WordKind::Action).is_some() {
            return self.action().map(|call| Some(Command::Call(call)));
        }
        let prefix = matches!(self.peek(), "++" | "--").then(|| self.advance());
        // A dotted name is one token, so the method is split from its list.
        if let Some((Token::Name, span)) =
            self.tokens.last().cloned().filter(|_| self.peek().ends_with(".push"))
        {
            let dot = span.end - ".push".len();
            self.tokens.pop();
            self.tokens.extend([(Token::Member, dot..span.end), (Token::Name, span.start..dot)]);
        }
        let target = self.primary().and_then(|owner| self.parts(owner))?;
        let (mut pushed, is_on_its_line) = (None, |this: &Self| {
            this.tokens.last().is_some_and(|next| !this.text[this.read_to..next.1.start].contains('\n'))
        });
        let value = match prefix.as_ref().map_or(self.peek(), |prefix| prefix.0) {
            "=" => self.expect("=").and_then(|()| self.conditional())?,
            "+=" | "-=" | "*=" | "/=" | "%=" => {
                let ((symbol, span), amount) = (self.advance(), self.conditional()?);
                self.combine(target.clone(), (&symbol[..1], span), amount)?
            }
            "++" | "--" if prefix.is_some() || is_on_its_line(self) => {
                let (symbol, span) = prefix.unwrap_or_else(|| self.advance());
                let one = self.constant(1.0, span.start)?;
                self.combine(target.clone().cast(Type::Number), (&symbol[..1], span), one)?
            }
            ".push" => {
                self.expect(".push").and_then(|()| self.expect("("))?;
                let items = self.arguments()?;
                pushed = Some(items.iter().flat_map(Node::copied).collect());
                let push = Dynamic::Binary(dynamic::push);
                items
                    .into_iter()
                    .try_fold(target.clone(), |list, item| self.dynamic(push, start, [list, item]))?
            }
            _ if is_declaring => return Ok(None),
            _ => {
                return Err(mistake(
                    &target.span,
                    "a `<script>` holds only assignments and the game's actions",
                ));
            }
        };
        let expr = |root: Node| Expr { root, text: self.text[start..self.read_to].into() };
        let refusal = mistake(&target.span, "only a variable, or a part of a list or a record, can be set");
        let mut assignment = expr(target).assign(expr(value)).ok_or(refusal)?;
        if let Some(copied) = pushed {
            assignment.target.keys.push(None);
            assignment.copied = copied;
        }
        Ok(Some(Command::Assign(assignment)))
    }
}
