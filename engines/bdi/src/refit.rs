//! What becomes of intentions when their plans are edited.
//!
//! A plan that is cut off leaves its work half done: one that began with `+busy` never reaches its `-busy`. So an
//! intention finishes the plans that it is in, and takes the new ones for its later goals.

use cunning_logic::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{Code, END, Step, Work};
use crate::mind::Mind;
use crate::mind::agenda::{Event, Intention, RETIRED};

/// Points each frame at its plan in the new code. Where that has none, or would never end, the goal is tried again.
pub fn refit_intentions(mind: &mut Mind, code: &Code, same_plans: &[Option<u32>]) {
    let replacing = mind.agenda.events.iter().filter(|event| event.replaces);
    let about_to_go: FxHashSet<u64> =
        replacing.filter_map(|event| Some(event.intention.as_ref()?.id)).collect();
    let untimed = mind.agenda.listening.iter().filter(|waiting| waiting.deadline.is_none());
    let untimed: FxHashSet<u64> = untimed.map(|waiting| waiting.intention.id).collect();
    let mut broken = FxHashMap::default();
    for intention in mind.agenda.intentions() {
        let count = intention.frames.len();
        for index in 0..count {
            if intention.frames[index].plan == RETIRED {
                continue;
            }
            let plan = same_plans.get(intention.frames[index].plan as usize).copied().flatten();
            let is_waiting = index + 1 == count && untimed.contains(&intention.id);
            let plan = plan.filter(|&plan| !may_never_end(code, plan, intention, index, is_waiting));
            let frame = &mut intention.frames[index];
            frame.plan = plan.unwrap_or(RETIRED);
            if frame.plan == RETIRED {
                let is_spent = (frame.at, frame.next) == (END, END)
                    || index + 1 == count && about_to_go.contains(&intention.id);
                (frame.at, frame.next) = (END, END);
                if !is_spent {
                    broken.entry(intention.id).or_insert(index);
                }
            }
        }
    }
    for mut intention in mind.agenda.extract(&broken.keys().copied().collect(), &Term::Nil) {
        let frame = intention.cut_to(broken[&intention.id]);
        frame.chosen = frame.entered;
        let (kind, literal, entered) = (frame.kind, frame.goal.clone(), frame.entered);
        intention.bindings.undo(entered);
        mind.agenda.post(Event { kind, literal, intention: Some(intention), replaces: true });
    }
}

/// Whether a frame is in a replaced plan, and there in a `while` or in a wait that the edit took out. Either may be the
/// very fault that was mended, and to finish the plan would then be never to take up the edit.
fn may_never_end(code: &Code, plan: u32, intention: &Intention, index: usize, is_waiting: bool) -> bool {
    let span = code.plans[plan as usize].span;
    if code.is_written(span) || code.is_built_in(span) {
        return false;
    }
    let mut loops = intention.loops.iter().filter(|inner| inner.place.0 == index + 1);
    let is_a_while = |step: &Step| matches!(step.work, Work::While { .. });
    let is_still_written = |wait: &Step| {
        let mut steps =
            code.plans.iter().filter(|plan| code.is_written(plan.span)).flat_map(|plan| &plan.steps);
        steps.any(|step| matches!(step.work, Work::Wait(_)) && code.text(step.span) == code.text(wait.span))
    };
    loops.any(|inner| code.step(plan, inner.place.1).is_some_and(is_a_while))
        || is_waiting && !code.step(plan, intention.frames[index].at).is_some_and(is_still_written)
}
