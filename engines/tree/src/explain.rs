//! Puts a tick's [`Trace`] in the form that every engine reports: each node is an option.
//!
//! A node is chosen when it starts work. One that goes on running, or that its parent has already passed, is left out,
//! so that what was last said of it stands.

use cunning_core::{Candidate, Decision, Reading, ReadingKind, Status};
use cunning_engine::NodeStatus::{self, *};

use crate::model::{Model, Op, ROOT};
use crate::trace::{Test, Trace, Visit};

struct Explainer<'a> {
    model: &'a Model,
    visits: &'a [Visit],
    /// For each node, whether it or one below it did more than test something.
    has_acted: Vec<bool>,
    /// By element, since a subtree's nodes are one element however often it is used.
    options: Vec<Option<Candidate>>,
}

#[derive(Clone)]
struct Verdict<'a> {
    status: Status,
    reason: String,
    test: Option<&'a Test>,
}

pub fn decision(model: &Model, trace: &Trace) -> Decision {
    let (visits, mut has_acted) = (&trace.visits[..], vec![false; model.nodes.len()]);
    for (index, (node, visit)) in model.nodes.iter().zip(visits).enumerate().rev() {
        let is_work = if node.count == 0 { !model.is_condition(index) } else { visit.answer == Running };
        has_acted[index] = visit.answer != Idle
            && !visit.is_barred
            && (is_work || node.children().any(|child| has_acted[child]));
    }
    let mut explainer = Explainer { model, visits, has_acted, options: vec![None; model.elements.len()] };
    explainer.judge(ROOT, false);
    Decision::new("Which nodes run?", explainer.options.into_iter().flatten().collect())
}

fn values(readings: &[Reading], condition: &str) -> String {
    let others = readings.iter().filter(|it| it.name != condition);
    let values: Vec<String> = others.map(|it| format!("{} is {}", it.name, it.value)).collect();
    if values.is_empty() { String::new() } else { format!(" ({})", values.join(", ")) }
}

fn describe(test: &Test) -> String {
    format!("`{}` is {}{}", test.condition, test.holds, values(&test.readings, &test.condition))
}

fn outcome(answer: NodeStatus) -> &'static str {
    match answer {
        Running => "is still running",
        Success => "succeeded",
        Failure => "failed",
        _ => "was skipped",
    }
}

impl<'a> Explainer<'a> {
    fn name(&self, node: usize) -> String {
        let origin = &self.model.origins[node];
        format!("`{}` (line {})", origin.label, self.model.elements[origin.element].source.line)
    }

    /// For a node that was ticked. A condition that holds is chosen only if it `lets_start` some work.
    fn judge(&mut self, index: usize, lets_start: bool) {
        let (node, visit) = (&self.model.nodes[index], &self.visits[index]);
        let is_new = |node: usize| self.has_acted[node] && self.visits[node].has_started;
        let has_passed =
            visit.answer == Success && !visit.is_barred && (node.count == 0 || visit.last_child.is_some());
        let lets_start = match self.has_acted[index] {
            true => is_new(index) || node.children().any(is_new),
            false => lets_start && has_passed,
        };
        if is_new(index) || lets_start && !self.has_acted[index] {
            self.report(
                index,
                &Verdict {
                    status: Status::Chosen,
                    reason: self.reason_for(index),
                    test: visit.test.as_ref(),
                },
            );
        } else if !self.has_acted[index] && !has_passed {
            self.report(index, &self.cause(index, true));
        }
        for child in node.children() {
            if self.visits[child].answer != Idle {
                self.judge(child, lets_start);
            } else if let Some(verdict) = self.unreached(index, child) {
                self.report_all(child, &verdict);
            }
        }
    }

    fn report(&mut self, index: usize, verdict: &Verdict<'_>) {
        let (element, visit) = (self.model.origins[index].element, &self.visits[index]);
        if self.options[element]
            .as_ref()
            .is_some_and(|other| other.status == Status::Chosen || visit.answer == Idle)
        {
            return;
        }
        let mut option = Candidate::of(&self.model.elements[element], verdict.status, &verdict.reason);
        option.condition = verdict.test.map(|test| test.condition.clone());
        option.miss = verdict
            .test
            .filter(|test| !test.holds && verdict.status == Status::Blocked)
            .map(|test| test.miss);
        option.readings = match verdict.status {
            Status::Outscored => {
                vec![Reading::shown_as(ReadingKind::Unrecorded, "its conditions", "not tested", None)]
            }
            _ => verdict.test.map_or(&visit.readings, |test| &test.readings).clone(),
        };
        self.options[element] = Some(option);
    }

    fn report_all(&mut self, index: usize, verdict: &Verdict<'_>) {
        self.report(index, verdict);
        self.model.nodes[index].children().for_each(|child| self.report_all(child, verdict));
    }

    fn reason_for(&self, index: usize) -> String {
        let (parent, visit) = (self.model.origins[index].parent, &self.visits[index]);
        let earlier = index.checked_sub(1).filter(|it| self.model.nodes[parent].children().contains(it));
        match (&visit.test, earlier.filter(|&it| self.visits[it].answer.is_finished())) {
            (Some(test), _) => describe(test),
            _ if index == ROOT => "the tree starts".to_owned(),
            _ if self.model.is_condition(index) => self.cause(index, true).reason,
            (_, Some(earlier)) => format!("it comes next, after {}", self.ending(earlier)),
            _ => format!("{} starts it{}", self.name(parent), values(&self.visits[parent].readings, "")),
        }
    }

    /// Such as "`Flee` (line 4) failed, because `isWatched` is false".
    fn ending(&self, index: usize) -> String {
        let (cause, plain) = (
            self.cause(index, false),
            format!("{} {}", self.name(index), outcome(self.visits[index].answer)),
        );
        if cause.reason == plain { plain } else { format!("{plain}, because {}", cause.reason) }
    }

    /// What decided a node's answer. The node itself is called "it" if it `is_the_subject`.
    fn cause(&self, index: usize, is_the_subject: bool) -> Verdict<'a> {
        let (node, visit) = (&self.model.nodes[index], &self.visits[index]);
        let (name, test) =
            (if is_the_subject { "it".to_owned() } else { self.name(index) }, visit.test.as_ref());
        let reason = match (test, visit.last_child, &node.op) {
            (Some(test), ..) if visit.is_barred => {
                format!("{name} has `{}`, and {}", test.attribute, describe(test))
            }
            (_, Some(child), _) => return self.cause(child, false),
            (Some(test), ..) => describe(test),
            (.., Op::Heard(..)) if visit.answer == Failure => {
                format!("the event of {} has not come", self.name(index))
            }
            (.., &Op::IfUpdated { slot, .. }) if visit.answer != Success => {
                format!("`{}` has not been written since {name} last looked", self.model.slots[slot].name)
            }
            (.., Op::RunOnce(_)) => format!("{name} has run its child once"),
            (.., Op::Delay(_)) => format!("{name} is still waiting"),
            (.., Op::Timeout(_)) => format!("{name} ran out of time"),
            (.., Op::Loop(_)) => format!("{name} has no items left"),
            (.., Op::Choose { .. }) => format!("{name} found every option ruled out"),
            _ => format!("{name} {}{}", outcome(visit.answer), values(&visit.readings, "")),
        };
        Verdict { status: Status::Blocked, reason, test }
    }

    /// Why a node that was ticked did not tick this child. `None` if it has dealt with the child before.
    fn unreached(&self, parent: usize, child: usize) -> Option<Verdict<'a>> {
        let (node, visit) = (&self.model.nodes[parent], &self.visits[parent]);
        let Some(last) = visit.last_child else { return Some(self.cause(parent, false)) };
        let (first, answer) = (node.children().start, self.visits[last].answer);
        let blocked = |reason: String, test| Some(Verdict { status: Status::Blocked, reason, test });
        match node.op {
            Op::Switch(_) | Op::Choose { .. } if visit.readings.is_empty() && !visit.has_started => None,
            Op::Switch(_) | Op::Choose { .. } => blocked(
                format!("{} took {}{}", self.name(parent), self.name(last), values(&visit.readings, "")),
                None,
            ),
            Op::IfThenElse | Op::WhileDoElse if self.visits[first].answer == Idle => None,
            Op::IfThenElse | Op::WhileDoElse => blocked(
                format!("in {}, the test {}", self.name(parent), self.ending(first)),
                self.cause(first, false).test,
            ),
            Op::TryCatch(_) if child + 1 == node.children().end => {
                blocked(format!("nothing in {} has failed", self.name(parent)), None)
            }
            Op::Host { .. } => {
                blocked(format!("{} did not tick it, and {}", self.name(parent), self.ending(last)), None)
            }
            _ if child < last || visit.answer == Running && answer != Running => None,
            Op::Sequence { goes_on: Failure, .. } | Op::Reactive { goes_on: Failure } => Some(Verdict {
                status: Status::Outscored,
                reason: format!(
                    "{} comes before it in {}, and {}",
                    self.name(last),
                    self.name(parent),
                    outcome(answer)
                ),
                test: None,
            }),
            _ if answer == Running => blocked(
                format!("{} comes before it in {}, and is still running", self.name(last), self.name(parent)),
                None,
            ),
            _ => blocked(
                format!("before it in {}, {}", self.name(parent), self.ending(last)),
                self.cause(last, false).test,
            ),
        }
    }
}
