use std::ops::Range;

use cunning_core::{Miss, Reading, ReadingKind, Stream};

use crate::builtin::number;
use crate::datum::Failure;
use crate::tree::{Dynamic, Node, Operation};
use crate::value::MOST_ARGUMENTS;
use crate::{Call, Datum, Expr, Host, Local, Text, Type, Value, Vocabulary};

/// What an engine provides while an expression runs.
pub trait Frame {
    /// The value of a name that its [`Scope`](crate::Scope) resolved.
    fn local(&self, local: Local) -> Value;

    /// The same for a name of [`Type::Any`].
    fn datum(&self, local: Local) -> Datum {
        self.local(local).into()
    }

    /// An expression that [may fail](Expr::may_fail) has, and what it gives means nothing.
    fn fail(&mut self, _failure: Failure) {}

    /// Whether [`Frame::fail`] was called.
    fn has_failed(&self) -> bool {
        false
    }

    /// Counts work that grows with the size of a value.
    fn spend(&mut self, _work: u32) {}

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
    observer: R,
}

/// Hears of each value that is read.
trait Observer {
    fn note(&mut self, _node: &Node, _value: impl FnOnce() -> Datum) {}
}

impl Observer for () {}

impl Observer for &mut Vec<(Operation, Range<usize>, Datum)> {
    /// Of `list[0].x` it keeps only the whole.
    fn note(&mut self, node: &Node, value: impl FnOnce() -> Datum) {
        let mut operation = node.operation;
        if let Operation::Dynamic(Dynamic::Part) = operation
            && let Some(owner) = self.iter().rposition(|read| read.1 == node.operands[0].span)
        {
            operation = self.remove(owner).0;
        }
        self.push((operation, node.span.clone(), value()));
    }
}

impl<H: Host, F: Frame, R: Observer> Evaluator<'_, '_, H, F, R> {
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
                Value::Number(arithmetic.of(left, right))
            }
            Operation::Join => Text::new(&self.render(node)).into(),
            Operation::Pure(function) => function(&self.arguments(operands)),
            Operation::Dynamic(_) => self.checked(node),
        }
    }

    #[inline(never)]
    fn checked(&mut self, node: &Node) -> Value {
        self.datum(node).to_value(node.kind).unwrap_or_else(|failure| {
            self.frame.fail(failure);
            node.kind.unset()
        })
    }

    fn datum(&mut self, node: &Node) -> Datum {
        let Operation::Dynamic(operation) = node.operation else { return self.value(node).into() };
        let result = self.dynamic(operation, &node.operands).unwrap_or_else(|failure| {
            self.frame.fail(failure);
            Datum::Undefined
        });
        if matches!(operation, Dynamic::Local(_) | Dynamic::Part) {
            self.observer.note(node, || result.clone());
        }
        result
    }

    /// An operand that will be copied or searched.
    fn weighed(&mut self, node: &Node) -> Datum {
        let datum = self.datum(node);
        self.frame.spend(datum.weight() as u32 / 16);
        datum
    }

    fn dynamic(&mut self, operation: Dynamic, operands: &[Node]) -> Result<Datum, Failure> {
        if self.frame.has_failed() {
            return Ok(Datum::Undefined);
        }
        Ok(match operation {
            Dynamic::Undefined => Datum::Undefined,
            Dynamic::Local(local) => self.frame.datum(local),
            Dynamic::List => Datum::list(operands.iter().map(|item| self.datum(item)).collect())?,
            Dynamic::Record => Datum::record(
                operands.chunks(2).map(|it| (self.datum(&it[0]).to_text(), self.datum(&it[1]))),
            )?,
            Dynamic::Part => {
                let owner = self.datum(&operands[0]);
                self.frame.spend(owner.items().map_or(owner.weight(), |items| items.keys.len()) as u32 / 16);
                owner.part(&self.weighed(&operands[1]))?
            }
            Dynamic::With => {
                let mut all: Vec<Datum> = operands.iter().map(|operand| self.weighed(operand)).collect();
                let value = all.pop().unwrap_or_default();
                all[0].with(&all[1..], value)?
            }
            Dynamic::Choose => {
                let side = if self.value(&operands[0]).holds() { 1 } else { 2 };
                self.datum(&operands[side])
            }
            Dynamic::Either { stops_at, holds } => match self.datum(&operands[0]) {
                first if holds(&first) == stops_at => first,
                _ => self.datum(&operands[1]),
            },
            Dynamic::Holds(holds) => Datum::Plain(holds(&self.datum(&operands[0])).into()),
            Dynamic::Cast => self.datum(&operands[0]),
            Dynamic::Unary(function) => function(&self.weighed(&operands[0]))?,
            Dynamic::Binary(function) => function(&self.weighed(&operands[0]), &self.weighed(&operands[1]))?,
        })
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
            _ => match self.datum(node) {
                Datum::Plain(value) if value.kind() != Type::Text => {
                    self.vocabulary.show(value, self.context)
                }
                other => other.as_str().map_or_else(|| other.to_string(), str::to_owned),
            },
        }
    }

    #[inline(always)]
    fn read(&mut self, node: &Node, value: Value) -> Value {
        self.observer.note(node, || value.into());
        value
    }
}

/// Each method must be given the vocabulary that the expression was compiled with.
impl Expr {
    /// Its value, of any type.
    pub fn datum<H: Host>(
        &self,
        frame: &mut impl Frame,
        vocabulary: &Vocabulary<H>,
        context: &H::Context<'_>,
    ) -> Datum {
        Evaluator { vocabulary, context, frame, observer: () }.datum(&self.root)
    }

    /// Its value. This allocates only for lists, records and strings that it makes.
    #[inline]
    pub fn value<H: Host>(
        &self,
        frame: &mut impl Frame,
        vocabulary: &Vocabulary<H>,
        context: &H::Context<'_>,
    ) -> Value {
        Evaluator { vocabulary, context, frame, observer: () }.value(&self.root)
    }

    /// Its value, written for a person.
    pub fn render<H: Host>(
        &self,
        frame: &mut impl Frame,
        vocabulary: &Vocabulary<H>,
        context: &H::Context<'_>,
    ) -> String {
        Evaluator { vocabulary, context, frame, observer: () }.render(&self.root)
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
            let (holds, short_by) =
                Evaluator { vocabulary, context, frame: &mut *frame, observer: &mut read }.test(part);
            for (operation, span, value) in read {
                let name = without_brackets(&self.text[span]);
                let kind = match (operation, name.split_once('(')) {
                    (Operation::Local(local) | Operation::Dynamic(Dynamic::Local(local)), _) => {
                        frame.kind_of(local)
                    }
                    (Operation::Read(_), Some((function, _))) => {
                        ReadingKind::Call(function.trim().to_owned())
                    }
                    (Operation::Read(_), None) => ReadingKind::Fact,
                    _ => ReadingKind::Derived,
                };
                let reading = match value {
                    Datum::Plain(value) => vocabulary.reading(kind, name, value, context),
                    other => other.reading(kind, name),
                };
                add(&mut readings, reading);
            }
            if !holds || frame.has_failed() {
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
        let arguments = Evaluator { vocabulary, context, frame, observer: () }.arguments(&self.arguments);
        if !frame.has_failed() {
            vocabulary.doers[self.action](context, &arguments);
        }
    }
}
