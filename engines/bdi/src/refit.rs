//! What becomes of intentions when their plans are edited.
//!
//! A plan that is cut off leaves its work half done: one that began with `+busy` never reaches its `-busy`. So an
//! intention finishes the plans that it is in, and takes the new ones for its later goals.

use std::collections::BTreeSet;

use cunning_logic::Term;
use cunning_logic::machine::Key;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{Code, END, Effect, Kind, Plan, Step, Work};
use crate::mind::Mind;
use crate::mind::intention::{Event, Frame, Intention, RETIRED};

/// Points each frame at its plan in the new code. Where that has none, or would never end, the goal is tried again.
pub fn refit_intentions(mind: &mut Mind, code: &Code, same_plans: &[Option<u32>]) {
    let replacing = mind.agenda.events.iter().chain(&mind.agenda.aside.events).filter(|event| event.replaces);
    let about_to_go: FxHashSet<u64> =
        replacing.filter_map(|event| Some(event.intention.as_ref()?.id)).collect();
    let untimed = mind.agenda.listening.iter().filter(|waiting| waiting.deadline.is_none());
    let untimed: FxHashSet<u64> = untimed.map(|waiting| waiting.intention.id).collect();
    let branches: FxHashSet<u64> = mind.agenda.aside.forks.keys().copied().collect();
    let (mut broken, mut rejoined) = (FxHashMap::default(), FxHashSet::default());
    for intention in mind.agenda.intentions() {
        let count = intention.frames.len();
        let same_plan = |frame: &Frame| same_plans.get(frame.plan as usize).copied().flatten();
        let has_more_to_do =
            |frame: &Frame| same_plan(frame).is_some_and(|it| is_half_done(code, it, frame.at));
        // To try a goal again is to cut off its frame, and every one above it.
        let last_half_done = intention.frames.iter().rposition(has_more_to_do);
        for index in 0..count {
            if intention.frames[index].plan == RETIRED {
                continue;
            }
            let is_waiting = index + 1 == count && untimed.contains(&intention.id);
            let plan = same_plan(&intention.frames[index]).filter(|&plan| {
                last_half_done >= Some(index)
                    || branches.contains(&intention.id)
                    || !may_never_end(code, plan, intention, index, is_waiting)
            });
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
        let index = broken[&intention.id];
        // In a damaged save, a shorter intention may have the same id.
        if index >= intention.frames.len() || !mind.agenda.rejoin(&mut intention, index, &mut rejoined) {
            continue;
        }
        let frame = intention.cut_to(index);
        frame.chosen = frame.entered;
        let (kind, literal, entered) = (frame.kind, frame.goal.clone(), frame.entered);
        intention.bindings.undo(entered);
        mind.agenda.post(Event { kind, literal, intention: Some(intention), replaces: true });
    }
}

/// Whether a frame is in a replaced plan, and there in a `while` or in a wait that the edit took out. Either may be the
/// very fault that was mended, and to finish the plan would then be never to take up the edit.
fn may_never_end(code: &Code, plan: u32, intention: &Intention, index: usize, is_waiting: bool) -> bool {
    let mut loops = intention.loops.iter().filter(|inner| inner.place.0 == index + 1);
    let is_a_while = |step: &Step| matches!(step.work, Work::While { .. });
    let is_still_written = |wait: &Step| {
        let mut steps =
            code.plans.iter().filter(|plan| code.is_written(plan.span)).flat_map(|plan| &plan.steps);
        steps.any(|step| matches!(step.work, Work::Wait(_)) && code.text(step.span) == code.text(wait.span))
    };
    is_replaced(code, plan)
        && (loops.any(|inner| code.step(plan, inner.place.1).is_some_and(is_a_while))
            || is_waiting && !code.step(plan, intention.frames[index].at).is_some_and(is_still_written))
}

/// Whether no event can choose this plan any more.
pub fn is_replaced(code: &Code, index: u32) -> bool {
    let plan = &code.plans[index as usize];
    code.is_outdated(plan.span) && !code.relevant(plan.kind, plan.trigger.key()).contains(&index)
}

/// Whether a plan has changed something on its way to a step, which its later steps may undo or its context refuse.
pub fn is_half_done(code: &Code, plan: u32, step: u32) -> bool {
    let (Some(at), plan) = (code.step(plan, step), &code.plans[plan as usize]) else { return false };
    let changes = |step: &Step| {
        matches!(
            step.work,
            Work::Add { .. }
                | Work::Remove(_)
                | Work::Replace
                | Work::Achieve
                | Work::Effect(Effect::Abolish | Effect::Send)
        )
    };
    (at.next != END || !plan.context.is_empty())
        && plan.steps.iter().any(|earlier| earlier.span.start < at.span.start && changes(earlier))
}

/// The goals that a plan calls, but for its own: a loop that kept its old plan would never take up an edit.
fn subgoals(plan: &Plan) -> impl Iterator<Item = (Kind, Option<Key>)> {
    let called =
        plan.steps.iter().filter(|step| matches!(step.work, Work::Achieve)).map(|step| step.term.key());
    let others = called.filter(|&key| (Kind::Achieve, key) != (plan.kind, plan.trigger.key()));
    others.flat_map(|key| [(Kind::Achieve, key), (Kind::AchieveFailed, key)])
}

/// These plans, and all that they may call.
pub fn with_subgoals(mut plans: BTreeSet<u32>, code: &Code) -> BTreeSet<u32> {
    let (mut unread, mut read): (Vec<u32>, FxHashSet<_>) =
        (plans.iter().copied().collect(), Default::default());
    while let Some(plan) = unread.pop() {
        let goals =
            code.plans.get(plan as usize).into_iter().flat_map(subgoals).filter(|&goal| read.insert(goal));
        let called = goals.flat_map(|(kind, key)| code.relevant(kind, key));
        unread.extend(called.filter(|&&plan| plans.insert(plan)));
    }
    plans
}

/// A replaced plan may call a goal that the edit has renamed or deleted. It gets the plans that the goal had.
pub fn keep_lost_subgoals(code: &mut Code, in_use: &FxHashSet<u64>) {
    let old = || (0..).zip(&code.plans).filter(|plan| code.is_outdated(plan.1.span));
    let mut unread: Vec<&Plan> =
        old().map(|it| it.1).filter(|plan| in_use.contains(&plan.fingerprint)).collect();
    let mut lost = FxHashMap::<_, Vec<u32>>::default();
    while let Some(caller) = unread.pop() {
        for goal in subgoals(caller).filter(|goal| code.relevant(Kind::Achieve, goal.1).is_empty()) {
            let plans = old().filter(|(_, plan)| (plan.kind, plan.trigger.key()) == goal);
            lost.entry(goal)
                .or_insert_with(|| plans.inspect(|it| unread.push(it.1)).map(|it| it.0).collect());
        }
    }
    code.lost.extend(lost.into_iter().filter(|goal| !goal.1.is_empty()));
    code.index_plans();
}
