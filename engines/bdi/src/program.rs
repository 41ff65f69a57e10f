use std::sync::Arc;

use cunning_core::{BrainElement, Host, Problem, Problems, Source};
use rustc_hash::FxHashSet;

use crate::code::Code;
use crate::load::lint::Lints;
use crate::plan_library::replay;
use crate::refit::keep_lost_subgoals;
use crate::{Saved, Vocabulary};

/// Compiled plans, rules, and initial beliefs and goals. Any number of agents can share one; it is cheap to clone.
pub struct Program<H: Host = ()> {
    pub(crate) code: Arc<Code>,
    pub(crate) vocabulary: Arc<Vocabulary<H>>,
}

impl<H: Host> Program<H> {
    /// Compiles files as if they were one, in order. One that another includes is read only where it is included;
    /// [`with_included_files`](crate::with_included_files) finds those.
    pub fn compile(sources: &[Source], vocabulary: &Vocabulary<H>) -> Result<Program<H>, Problems> {
        let code = crate::load::compile(
            sources,
            &vocabulary.words,
            &Lints { is_closed: vocabulary.is_closed, ..Lints::default() },
        )?;
        Ok(Program { code: Arc::new(code), vocabulary: Arc::new(vocabulary.clone()) })
    }

    /// What is probably not as its author meant, such as a plan that can never be chosen.
    pub fn warnings(&self) -> &[Problem] {
        &self.code.warnings
    }

    /// Its plans.
    pub fn parts(&self) -> Vec<BrainElement> {
        self.code.plans.iter().filter_map(|plan| self.code.part(plan)).collect()
    }

    /// This program with a saved agent's own changes, and those plans of an earlier version that it has yet to finish.
    pub(crate) fn with_plans_of(&self, saved: &mut Saved) -> Program<H> {
        // Other agents share this code, so the one that needs more gets a copy.
        let (mut program, in_use) = (self.clone(), saved.plans_in_use());
        if !saved.mind.holdings.changes.is_empty() {
            replay(Arc::make_mut(&mut program.code), &mut saved.mind.holdings.changes);
        }
        let present: FxHashSet<u64> = program.code.plans.iter().map(|plan| plan.fingerprint).collect();
        let gone = saved.running.iter().filter(|running| !present.contains(&running.fingerprint));
        if gone.clone().any(|plan| in_use.contains(&plan.fingerprint)) {
            let code = Arc::make_mut(&mut program.code);
            gone.for_each(|plan| plan.add_to(code));
            keep_lost_subgoals(code, &in_use);
        }
        program
    }
}

impl<H: Host> Clone for Program<H> {
    fn clone(&self) -> Self {
        Program { code: self.code.clone(), vocabulary: self.vocabulary.clone() }
    }
}
