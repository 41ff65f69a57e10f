use std::sync::Arc;

use cunning_core::{BrainElement, Host, Problem, Problems, Seed, Source};

use crate::code::Code;
use crate::load::lint::Lints;
use crate::refit::keep_lost_subgoals;
use crate::saved::RunningPlan;
use crate::{Agent, Saved, Vocabulary};

/// Compiled plans, rules, and initial beliefs and goals. Any number of agents can share one; it is cheap to clone.
pub struct Program<H: Host = ()> {
    pub(crate) code: Arc<Code>,
    pub(crate) vocabulary: Arc<Vocabulary<H>>,
}

impl<H: Host> Program<H> {
    /// Compiles files as if they were one, in order.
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

    /// A new agent. Its name is an atom, by which others send it messages.
    pub fn start(&self, name: &str, seed: Seed) -> Agent<H> {
        Agent::new(self.clone(), Saved::blank(name.into(), seed).into_mind(&self.code))
    }

    /// An agent that goes on from [`Agent::save`]. If the files have changed since, this is a [`reload`](Agent::reload).
    pub fn restore(&self, mut saved: Saved) -> Result<Agent<H>, Problem> {
        let program = self.with_plans_of(&mut saved);
        saved.check(&program.code)?;
        let (limits, mind) = (saved.limits, saved.into_mind(&program.code));
        let mut agent = Agent::new(program, mind);
        (agent.step_limit, agent.memory_limit) = limits.unwrap_or((agent.step_limit, agent.memory_limit));
        Ok(agent)
    }

    /// This program, and those plans of an earlier version that a saved agent has yet to finish.
    pub(crate) fn with_plans_of(&self, saved: &mut Saved) -> Program<H> {
        let in_use = saved.plans_in_use();
        let is_gone = |running: &&RunningPlan| {
            self.code.plans.iter().all(|plan| plan.fingerprint != running.fingerprint)
        };
        let replaced: Vec<&RunningPlan> = saved.running.iter().filter(is_gone).collect();
        // Other agents share this code, so the one that needs more gets a copy.
        let files = &self.code.sources[..self.code.built_in as usize];
        let copy = (replaced.iter().any(|plan| in_use.contains(&plan.fingerprint)))
            .then(|| crate::load::compile(files, &self.code.words, &Lints::default()));
        let Some(Ok(mut code)) = copy else { return self.clone() };
        replaced.iter().for_each(|plan| crate::load::add_replaced_plan(&mut code, &plan.source()));
        keep_lost_subgoals(&mut code, &in_use);
        Program { code: Arc::new(code), vocabulary: self.vocabulary.clone() }
    }
}

impl<H: Host> Clone for Program<H> {
    fn clone(&self) -> Self {
        Program { code: self.code.clone(), vocabulary: self.vocabulary.clone() }
    }
}
