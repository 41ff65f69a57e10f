use cunning_core::{Miss, Reading, ReadingKind, Stream};

use crate::builtin::number;
use crate::tree::{Arithmetic, Node, Operation};
use crate::value::MOST_ARGUMENTS;
use crate::{Call, Expr, Host, Local, Text, Type, Value, Vocabulary};

/// What an engine provides while an expression runs.
pub trait Frame {
    /// The value of a name that its [`Scope`](crate::Scope) resolved.
    fn local(&self, local: Local) -> Value;

    /// What sort of thing that name is, for explanations.
    fn kind_of(&self, _local: Local) -> ReadingKind {
        ReadingKind::Variable
    }

    /// Where `random()` and `chance(p)` draw from.
    fn stream(&mut self) -> &mut Stream;
}

/// Why a condition held or failed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether it held.
    pub holds: bool,
    /// The whole condition if it held, or else the first part between `&&`s that failed.
    pub condition: String,
    /// What that read, in order.
    pub readings: Vec<Reading>,
    /// How near it came, if it failed.
    pub miss: Option<Miss>,
}

struct Evaluator<'a, 'c, H: Host, F, R> {
    vocabulary: &'a Vocabulary<H>,
    context: &'a H::Context<'c>,
    frame: &'a mut F,
    on_reading: R,
}

fn unobserved(_: &Node, _: Value) {}

impl<H: Host, F: Frame, R: FnMut(&Node, Value)> Evaluator<'_, '_, H, F, R> {
    /// Most operands are leaves, which this spares a call.
    #[inline(always)]
    fn value(&mut self, node: &Node) -> Value {
        match node.operation {
            Operation::Constant(value) => value,
            Operation::Local(local) => {
                let value = self.frame.local(local);
                self.read(node, value)
            }
            _ => self.branch(node),
        }
    }

    fn branch(&mut self, node: &Node) -> Value {
        let operands = &*node.operands;
        match node.operation {
            Operation::Constant(_) | Operation::Local(_) => self.value(node),
            Operation::Read(reader) => {
                let arguments = self.arguments(operands);
                self.read(node, self.vocabulary.readers[reader](self.context, &arguments))
            }
            Operation::Random => {
                let drawn = self.frame.stream().unit();
                self.read(node, drawn.into())
            }
            Operation::Chance => {
                let probability = number(self.value(&operands[0]));
                let drawn = self.frame.stream().chance(probability);
                self.read(node, drawn.into())
            }
            Operation::Not => (!self.value(&operands[0]).holds()).into(),
            Operation::And => (self.value(&operands[0]).holds() && self.value(&operands[1]).holds()).into(),
            Operation::Or => (self.value(&operands[0]).holds() || self.value(&operands[1]).holds()).into(),
            Operation::Choose => {
                let side = if self.value(&operands[0]).holds() { 1 } else { 2 };
                self.value(&operands[side])
            }
            Operation::Equal(wanted) => {
                ((self.value(&operands[0]) == self.value(&operands[1])) == wanted).into()
            }
            Operation::Compare(comparison) => {
                let (left, right) = (number(self.value(&operands[0])), number(self.value(&operands[1])));
                comparison.holds(left, right).into()
            }
            Operation::Arithmetic(arithmetic) => {
                let (left, right) = (number(self.value(&operands[0])), number(self.value(&operands[1])));
                Value::Number(match arithmetic {
                    Arithmetic::Add => left + right,
                    Arithmetic::Subtract => left - right,
                    Arithmetic::Multiply => left * right,
                    Arithmetic::Divide => left / right,
                })
            }
            Operation::Join => Text::new(&self.render(node)).into(),
            Operation::Pure(function) => function(&self.arguments(operands)),
        }
    }

    /// Whether it holds and, for a comparison of numbers, how far apart they are.
    fn test(&mut self, node: &Node) -> (bool, Option<f64>) {
        if !matches!(node.operation, Operation::Compare(_) | Operation::Equal(true)) {
            return (self.value(node).holds(), None);
        }
        let (left, right) = (self.value(&node.operands[0]), self.value(&node.operands[1]));
        let holds = match node.operation {
            Operation::Compare(comparison) => comparison.holds(number(left), number(right)),
            _ => left == right,
        };
        let gap = (left.kind() == Type::Number).then(|| (number(left) - number(right)).abs());
        (holds, gap.filter(|gap| gap.is_finite()))
    }

    fn arguments(&mut self, nodes: &[Node]) -> [Value; MOST_ARGUMENTS] {
        let mut values = [Value::Boolean(false); MOST_ARGUMENTS];
        for (value, node) in values.iter_mut().zip(nodes) {
            *value = self.value(node);
        }
        values
    }

    fn render(&mut self, node: &Node) -> String {
        match node.operation {
            Operation::Join => node.operands.iter().map(|part| self.render(part)).collect(),
            Operation::Choose => {
                let side = if self.value(&node.operands[0]).holds() { 1 } else { 2 };
                self.render(&node.operands[side])
            }
            _ => match self.value(node) {
                Value::Text(text) => text.to_string(),
                other => self.vocabulary.show(other, self.context),
            },
        }
    }

    #[inline(always)]
    fn read(&mut self, node: &Node, value: Value) -> Value {
        (self.on_reading)(node, value);
        value
    }
}

/// Each method must be given the vocabulary that the expression was compiled with.
impl Expr {
    /// Its value. This does not allocate.
    #[inline]
    pub fn value<H: Host>(
        &self,
        frame: &mut impl Frame,
        vocabulary: &Vocabulary<H>,
        context: &H::Context<'_>,
    ) -> Value {
        Evaluator { vocabulary, context, frame, on_reading: unobserved }.value(&self.root)
    }

    /// Its value, written for a person.
    pub fn render<H: Host>(
        &self,
        frame: &mut impl Frame,
        vocabulary: &Vocabulary<H>,
        context: &H::Context<'_>,
    ) -> String {
        Evaluator { vocabulary, context, frame, on_reading: unobserved }.render(&self.root)
    }

    /// Tests it as a condition, with the same reads and draws as [`Expr::value`], and says what decided.
    pub fn explain<H: Host>(
        &self,
        frame: &mut impl Frame,
        vocabulary: &Vocabulary<H>,
        context: &H::Context<'_>,
    ) -> Verdict {
        let mut all = Vec::new();
        let add = |readings: &mut Vec<Reading>, reading: Reading| {
            if !readings.contains(&reading) {
                readings.push(reading);
            }
        };
        let parts = self.root.conjuncts();
        for (passed, part) in parts.iter().enumerate() {
            let (mut read, mut readings) = (Vec::new(), Vec::new());
            let on_reading = |node: &Node, value| read.push((node.operation, node.span.clone(), value));
            let (holds, short_by) =
                Evaluator { vocabulary, context, frame: &mut *frame, on_reading }.test(part);
            for (operation, span, value) in read {
                let name = without_brackets(&self.text[span]);
                let kind = match (operation, name.split_once('(')) {
                    (Operation::Local(local), _) => frame.kind_of(local),
                    (Operation::Read(_), Some((function, _))) => {
                        ReadingKind::Call(function.trim().to_owned())
                    }
                    (Operation::Read(_), None) => ReadingKind::Fact,
                    _ => ReadingKind::Derived,
                };
                add(&mut readings, vocabulary.reading(kind, name, value, context));
            }
            if !holds {
                return Verdict {
                    holds: false,
                    condition: self.text[part.span.clone()].to_owned(),
                    readings,
                    miss: Some(Miss { passed, of: parts.len(), short_by }),
                };
            }
            readings.into_iter().for_each(|reading| add(&mut all, reading));
        }
        Verdict { holds: true, condition: self.text().to_owned(), readings: all, miss: None }
    }
}

/// The span of a name or a call takes in any brackets round it.
fn without_brackets(mut text: &str) -> &str {
    while let Some(inner) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        text = inner.trim();
    }
    text
}

impl Call {
    /// The name of its action.
    pub fn name<'v, H: Host>(&self, vocabulary: &'v Vocabulary<H>) -> &'v str {
        let mut words = vocabulary.words.iter();
        let found = words.find(|(word, index)| word.kind == crate::WordKind::Action && *index == self.action);
        found.map_or("", |(word, _)| &word.name)
    }

    /// Does the action. `vocabulary` must be the one that it was compiled with.
    pub fn run<H: Host>(
        &self,
        frame: &mut impl Frame,
        vocabulary: &Vocabulary<H>,
        context: &mut H::Context<'_>,
    ) {
        let arguments =
            Evaluator { vocabulary, context, frame, on_reading: unobserved }.arguments(&self.arguments);
        vocabulary.doers[self.action](context, &arguments);
    }
}
