//! The nodes that every host has.

use std::ops::RangeInclusive;

use cunning_core::Problem;
use cunning_engine::NodeStatus::*;
use cunning_engine::short_name;
use cunning_expr::{Text, Type};

use super::blackboard::Need;
use super::ports::Ports;
use crate::datum::Datum;
use crate::model::{Goal, Loop, Op};
use crate::script::Expr;

/// Each list of kinds, with how many children they have.
const KINDS: [(&str, RangeInclusive<usize>); 5] = [
    (
        "AlwaysSuccess AlwaysFailure Script ScriptCondition SetBlackboard UnsetBlackboard Sleep WasEntryUpdated Achieve",
        0..=0,
    ),
    (
        "Inverter ForceSuccess ForceFailure KeepRunningUntilFailure Repeat RetryUntilSuccessful RetryUntilSuccesful \
         RunOnce Timeout Delay Precondition LoopInt LoopBool LoopDouble LoopString SkipUnlessUpdated WaitValueUpdate \
         BlackboardCheckInt BlackboardCheckDouble BlackboardCheckString BlackboardCheckBool",
        1..=1,
    ),
    (
        "Sequence Fallback AsyncSequence AsyncFallback SequenceWithMemory SequenceStar ReactiveSequence \
         ReactiveFallback Parallel ParallelAll Choose",
        1..=usize::MAX,
    ),
    ("IfThenElse WhileDoElse", 2..=3),
    ("TryCatch", 2..=usize::MAX),
];
const SWITCHES: [&str; 5] = ["Switch2", "Switch3", "Switch4", "Switch5", "Switch6"];

pub fn names() -> impl Iterator<Item = &'static str> {
    KINDS.iter().flat_map(|kinds| kinds.0.split_whitespace()).chain(SWITCHES)
}

/// How many children a built-in node has. `None` if there is no such node.
pub fn children_of(kind: &str) -> Option<RangeInclusive<usize>> {
    let switch = SWITCHES.iter().position(|&it| it == kind).map(|index| index + 3..=index + 3);
    switch.or_else(|| {
        KINDS.into_iter().find(|kinds| kinds.0.split_whitespace().any(|it| it == kind)).map(|it| it.1)
    })
}

impl Ports<'_, '_> {
    /// `None` after a mistake.
    pub fn built_in(&mut self, kind: &str) -> Option<Op> {
        let is_old = self.loader.documents[self.site.file].is_old;
        let goes_on = if kind.ends_with("Fallback") { Failure } else { Success };
        Some(match kind {
            "Sequence" | "Fallback" => Op::Sequence { goes_on, yields: false },
            "AsyncSequence" | "AsyncFallback" => Op::Sequence { goes_on, yields: true },
            "ReactiveSequence" | "ReactiveFallback" => Op::Reactive { goes_on },
            "SequenceWithMemory" | "SequenceStar" => {
                Op::SequenceWithMemory { is_old: is_old && kind == "SequenceStar" }
            }
            "Parallel" => {
                let has_thresholds =
                    is_old && self.element.ports().all(|port| !port.name.ends_with("_count"));
                let names = if has_thresholds {
                    ["success_threshold", "failure_threshold"]
                } else {
                    ["success_count", "failure_count"]
                };
                Op::Parallel(Box::new([self.count(names[0], -1.0), self.count(names[1], 1.0)]))
            }
            "ParallelAll" => Op::ParallelAll(Box::new(self.count("max_failures", 1.0))),
            "IfThenElse" => Op::IfThenElse,
            "WhileDoElse" => Op::WhileDoElse,
            "TryCatch" => Op::TryCatch(Box::new(self.input("catch_on_halt", "bool", Some(false.into())))),
            "Choose" => {
                let (file, choice) = (self.file(), self.required("choice")?);
                Op::Choose { file: file?, choice: Text::new(choice.text.trim()) }
            }
            "Inverter" => Op::Map([Failure, Success, Skipped]),
            "ForceSuccess" => Op::Map([Success, Success, Skipped]),
            "ForceFailure" => Op::Map([Failure, Failure, Skipped]),
            "KeepRunningUntilFailure" => Op::Map([Running, Failure, Running]),
            "Repeat" => Op::Repeat {
                counts: Success,
                yields: !is_old,
                rounds: Box::new(self.input("num_cycles", "int", None)),
            },
            "RetryUntilSuccessful" | "RetryUntilSuccesful" => Op::Repeat {
                counts: Failure,
                yields: !is_old,
                rounds: Box::new(self.input("num_attempts", "int", None)),
            },
            "RunOnce" => Op::RunOnce(Box::new(self.input("then_skip", "bool", Some(true.into())))),
            "Timeout" => Op::Timeout(Box::new(self.input("msec", "unsigned", None))),
            "Delay" => Op::Delay(Box::new(self.input("delay_msec", "unsigned", None))),
            "Sleep" => Op::Sleep(Box::new(self.input("msec", "unsigned", None))),
            "Precondition" => Op::Precondition(Box::new((self.script("if"), self.status("else", "FAILURE")))),
            "LoopInt" => self.each_item(None),
            "LoopBool" => self.each_item(Some(Type::Boolean)),
            "LoopDouble" => self.each_item(Some(Type::Number)),
            "LoopString" => self.each_item(Some(Type::Text)),
            "SkipUnlessUpdated" => Op::IfUpdated { slot: self.watched("entry")?, otherwise: Skipped },
            "WaitValueUpdate" => Op::IfUpdated { slot: self.watched("entry")?, otherwise: Running },
            "WasEntryUpdated" => Op::IfUpdated { slot: self.watched("entry")?, otherwise: Failure },
            "AlwaysSuccess" => Op::Constant(Success),
            "AlwaysFailure" => Op::Constant(Failure),
            "Script" => Op::Script(Box::new(self.script("code"))),
            "ScriptCondition" => Op::Condition(Box::new(self.script("code"))),
            "SetBlackboard" => {
                let (value, key) =
                    (Box::new(self.loose_input("value", "string")), self.required("output_key")?);
                Op::Set { slot: self.output(key, "")?, value }
            }
            "UnsetBlackboard" => {
                let slot = self.watched("key")?;
                self.loader.blackboards.note_write(slot, false);
                Op::Unset(slot)
            }
            "Achieve" => {
                let (file, (name, arguments)) = (self.file(), self.goal()?);
                Op::Achieve(Box::new(Goal { file: file?, name: Text::new(&name), arguments }))
            }
            _ if kind.starts_with("Switch") => {
                let cases = (1..self.element.children.len()).map(|case| format!("case_{case}"));
                Op::Switch(
                    ["variable".to_owned()]
                        .into_iter()
                        .chain(cases)
                        .map(|it| self.loose_input(&it, "string"))
                        .collect(),
                )
            }
            _ => {
                let [a, b] = ["value_A", "value_B"].map(|name| self.loose_input(name, "string"));
                Op::BlackboardCheck(Box::new([a, b, self.status("return_on_mismatch", "FAILURE")]))
            }
        })
    }

    /// A number of children.
    fn count(&mut self, name: &str, default: f64) -> Expr {
        let (port, children) = (self.input(name, "int", Some(default.into())), self.element.children.len());
        if let (Expr::Literal(count), Some(found)) = (&port, self.element.attribute(name))
            && count.number() > Some(children as f64)
        {
            self.report(
                found.span.clone(),
                Problem::new(format!("`{name}` is more than its {children} children")),
            );
        }
        port
    }

    fn watched(&mut self, name: &str) -> Option<usize> {
        let found = self.required(name)?;
        let slot = self.entry(found)?;
        self.loader.blackboards.note_read(slot, Need::Optional, self.site.file, || found.span.clone());
        Some(slot)
    }

    fn each_item(&mut self, kind: Option<Type>) -> Op {
        let queue = self.loose_input("queue", "string");
        if let (Expr::Literal(items), Some(found)) = (&queue, self.required("queue"))
            && let Some(odd) =
                items.spelt().split_terminator(';').find(|item| Datum::item(item, kind).is_none())
        {
            self.report(
                found.span.clone(),
                Problem::new(format!("`{odd:.60}` is not an item for this loop")),
            );
        }
        let value = self
            .optional("value")
            .and_then(|found| self.output(found, &kind.unwrap_or(Type::Number).to_string()));
        Op::Loop(Box::new(Loop { queue, kind, value, if_empty: self.status("if_empty", "SUCCESS") }))
    }

    /// The name by which the runtime knows an inner brain.
    fn file(&mut self) -> Option<Text> {
        let (path, sources) = (self.required("file")?, self.loader.sources);
        Some(short_name(&sources[0], &sources[self.site.file], path.text.trim()))
    }
}
