//! Runs scripts and reads ports, for the node in hand.

use cunning_core::{Miss, ReadingKind};
use cunning_engine::{Environment, WordId, reading};
use cunning_expr::{MOST_ARGUMENTS, Type, Value};

use super::{Expr, Operator, Script};
use crate::datum::Datum;
use crate::tick::{Fault, Run};
use crate::trace::Test;
use crate::world::World;

pub type Arguments = [Value; MOST_ARGUMENTS];

impl<W: World> Run<'_, W> {
    pub fn evaluate(&mut self, node: usize, expr: &Expr) -> Result<Datum, Fault> {
        Ok(match expr {
            Expr::Literal(datum) => datum.clone(),
            Expr::Absent => return Err(self.fail(node, "a port is missing")),
            Expr::Entry(slot) => self.entry(*slot).ok_or_else(|| self.unset(node, *slot))?,
            Expr::Read(word, arguments, written) => self.read(node, *word, arguments, written)?.into(),
            Expr::Pure(function, types, _, arguments) => {
                function(&self.arguments(node, arguments, types)?).into()
            }
            Expr::Random => {
                let drawn = self.stream.unit();
                self.note(|| (ReadingKind::Derived, "random()"), drawn.into());
                drawn.into()
            }
            Expr::Negate(operand) => {
                let operand = self.evaluate(node, operand)?;
                let negated = Operator::Multiply.apply(&operand, &Datum::Whole(-1));
                negated.map_err(|_| self.fail(node, format!("`-` cannot take {}", operand.describe())))?
            }
            Expr::Not(operand) => (!self.evaluate(node, operand)?.holds()).into(),
            Expr::Complement(operand) => (!(self.number(node, operand)? as i64) as f64).into(),
            Expr::Axis(axis, operand) => match self.typed(node, operand, Type::Vector)? {
                Value::Vector(vector) => vector[*axis].into(),
                other => other.into(),
            },
            Expr::Binary(operator, operands) => {
                let (a, b) = (self.evaluate(node, &operands[0])?, self.evaluate(node, &operands[1])?);
                operator.apply(&a, &b).map_err(|message| self.fail(node, message))?
            }
            Expr::Compare(first, rest) => self.compare(node, first, rest)?.into(),
            Expr::All(parts) => self.first_that_is(false, node, parts)?.is_none().into(),
            Expr::Any(parts) => self.first_that_is(true, node, parts)?.is_some().into(),
            Expr::If(parts) => {
                let holds = self.evaluate(node, &parts[0])?.holds();
                self.evaluate(node, &parts[if holds { 1 } else { 2 }])?
            }
            Expr::Assign { slot, creates, operator, value } => {
                let value = self.evaluate(node, value)?;
                self.assign(node, *slot, (*creates, *operator), value)?
            }
            Expr::Statements(statements) => {
                statements.iter().try_fold(Datum::Whole(0), |_, statement| self.evaluate(node, statement))?
            }
        })
    }

    /// Whether a script holds. A trace gets the part of it that decided that.
    pub fn test(&mut self, node: usize, script: &Script) -> Result<bool, Fault> {
        let Some(trace) = self.world.trace() else { return Ok(self.evaluate(node, &script.body)?.holds()) };
        let mut from = trace.here().readings.len();
        let parts =
            if let Expr::All(parts) = &script.body { parts } else { std::slice::from_ref(&script.body) };
        let mut passed = 0;
        for part in parts {
            let before = self.world.trace().map_or(0, |trace| trace.here().readings.len());
            if !self.evaluate(node, part)?.holds() {
                from = before;
                break;
            }
            passed += 1;
        }
        let holds = passed == parts.len();
        if let Some(trace) = self.world.trace() {
            let condition = script.parts.get(passed).map_or(&*script.text, |span| &script.text[span.clone()]);
            let short_by = trace.gap.filter(|_| matches!(parts.get(passed), Some(Expr::Compare(..))));
            let (miss, readings) =
                (Miss { passed, of: parts.len(), short_by }, trace.here().readings[from..].to_vec());
            let condition = condition.trim().to_owned();
            trace.here().test = Some(Test { attribute: script.attribute, condition, holds, readings, miss });
        }
        Ok(holds)
    }

    /// A port that need not have a value.
    pub fn optional(&mut self, node: usize, port: &Expr) -> Result<Option<Datum>, Fault> {
        match port {
            Expr::Absent => Ok(None),
            Expr::Entry(slot) => Ok(self.entry(*slot)),
            _ => self.evaluate(node, port).map(Some),
        }
    }

    #[inline]
    pub fn number(&mut self, node: usize, port: &Expr) -> Result<f64, Fault> {
        if let Expr::Literal(Datum::Plain(Value::Number(number))) = port {
            return Ok(*number);
        }
        let datum = self.evaluate(node, port)?;
        datum.number().ok_or_else(|| self.misfit(node, &datum, Type::Number))
    }

    pub fn arguments(&mut self, node: usize, arguments: &[Expr], types: &[Type]) -> Result<Arguments, Fault> {
        let mut values = [Value::Boolean(false); MOST_ARGUMENTS];
        for ((value, argument), &kind) in values.iter_mut().zip(arguments).zip(types) {
            *value = self.typed(node, argument, kind)?;
        }
        Ok(values)
    }

    pub fn misfit(&mut self, node: usize, datum: &Datum, kind: Type) -> Fault {
        self.fail(node, format!("a {kind} is needed here, not {}", datum.describe()))
    }

    /// Tells the trace, if there is one, of a value that was read.
    #[inline]
    pub fn note<'n>(&mut self, what: impl FnOnce() -> (ReadingKind, &'n str), value: Value) {
        if self.world.trace().is_some() {
            let (kind, name) = what();
            let read = reading(kind, name, value, &|handle| self.world.name(handle));
            self.world.trace().into_iter().for_each(|trace| trace.here().readings.push(read.clone()));
        }
    }

    fn typed(&mut self, node: usize, expr: &Expr, kind: Type) -> Result<Value, Fault> {
        let datum = self.evaluate(node, expr)?;
        datum.to(kind).ok_or_else(|| self.misfit(node, &datum, kind))
    }

    fn entry(&mut self, slot: usize) -> Option<Datum> {
        let (datum, model) = (self.entries[slot].value.clone()?, self.model);
        if self.world.trace().is_some() {
            let read = datum.reading(&model.slots[slot].name, &|handle| self.world.name(handle));
            self.world.trace()?.here().readings.push(read);
        }
        Some(datum)
    }

    fn unset(&mut self, node: usize, slot: usize) -> Fault {
        self.fail(node, format!("the entry `{}` is not set", self.model.slots[slot].name))
    }

    fn read(&mut self, node: usize, word: WordId, arguments: &[Expr], written: &str) -> Result<Value, Fault> {
        let words = &*self.model.words;
        let values = self.arguments(node, arguments, words.parameters(word))?;
        let value = self.world.host().read(word, &values[..arguments.len()]);
        let kind = || match words.get(word) {
            fact if fact.role == cunning_core::Role::Fact => (ReadingKind::Fact, &*fact.name),
            function => (ReadingKind::Call(function.name.clone()), written),
        };
        self.note(kind, value);
        Ok(value)
    }

    fn first_that_is(&mut self, wanted: bool, node: usize, parts: &[Expr]) -> Result<Option<usize>, Fault> {
        for (index, part) in parts.iter().enumerate() {
            if self.evaluate(node, part)?.holds() == wanted {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn compare(&mut self, node: usize, first: &Expr, rest: &[(Operator, Expr)]) -> Result<bool, Fault> {
        let mut left = self.evaluate(node, first)?;
        for (operator, right) in rest {
            let right = self.evaluate(node, right)?;
            if !operator.compare(&left, &right).map_err(|message| self.fail(node, message))? {
                if let Some(trace) = self.world.trace() {
                    let is_a_margin = !matches!(operator, Operator::Equal | Operator::Unequal);
                    trace.gap =
                        left.number().zip(right.number()).filter(|_| is_a_margin).map(|(a, b)| (a - b).abs());
                }
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    fn assign(
        &mut self,
        node: usize,
        slot: usize,
        (creates, operator): (bool, Option<Operator>),
        value: Datum,
    ) -> Result<Datum, Fault> {
        let (entry, declared) = (&self.entries[slot], &self.model.slots[slot]);
        let result = match (&entry.value, operator) {
            (None, None) if creates || declared.is_port => Ok(value),
            (None, _) => return Err(self.unset(node, slot)),
            (Some(old), _) => operator.map_or(Ok(value.clone()), |it| it.apply(old, &value)).and_then(|new| {
                match new.clone().in_place_of(old) {
                    Some(kept) if !(entry.is_stale && creates) => Ok(kept),
                    _ if entry.is_stale => Ok(new),
                    _ if matches!(old, Datum::Whole(_)) && new.kind() == Type::Number => Err(format!(
                        "`{}` holds whole numbers, so it cannot take {}; create it with a fraction, such as `0.0`",
                        declared.name,
                        new.value()
                    )),
                    _ => Err(format!("`{}` holds a {}, so it cannot take {}", declared.name, old.kind(), new.describe())),
                }
            }),
        };
        let value = result.map_err(|message| self.fail(node, message))?;
        self.entries[slot].write(value.clone());
        Ok(value)
    }
}
