//! The engine, through its public surface.

mod learning;
mod retrieving;
mod sheets;
mod storing;

use cunning_cases::*;

fn learning(rule: MarkerRule, window: Option<usize>) -> Learning {
    let mut learning = Learning::new(Seed(1));
    (learning.rule, learning.window) = (rule, window);
    learning
}

/// Cases at 0, 10, 20 and so on, along one feature that runs to 100.
fn line(rule: MarkerRule, window: Option<usize>, names: &[&str]) -> CaseBase<String> {
    let schema = Schema::new([Feature::new("x", 0.0..=100.0, 2.0)]).unwrap();
    let cases = names.iter().enumerate().map(|(at, name)| ([at as f32 * 10.0], name.to_string()));
    CaseBase::new(schema, learning(rule, window), cases).unwrap()
}

fn reward(base: &mut CaseBase<String>, id: u32, at: f32, reward: f64) -> Option<CaseId> {
    base.revise(base.recall(CaseId(id), &[at]).unwrap(), &[at], reward)
}

fn marker(base: &CaseBase<String>, id: u32) -> f64 {
    base.marker(base.cases().iter().find(|case| case.id() == CaseId(id)).unwrap())
}

/// All that can be seen of a base.
fn summary(base: &CaseBase<String>) -> String {
    let row = |case: &&Case<String>| {
        let own = (case.id(), case.situation(), case.solution(), case.uses(), case.is_learnt());
        format!("{own:?} {:.9} {:.9}\n", base.marker(case), base.standing(case))
    };
    format!(
        "{:?} {:?} {}\n{}",
        base.schema(),
        base.learning(),
        base.notes(),
        base.ranked().iter().map(row).collect::<String>()
    )
}
