//! AgentSpeak agents. A brain is told goals.

use cunning_bdi::Output;
pub use cunning_bdi::{Agent, Program, Symbol, Term, Verdict, Vocabulary};
use cunning_core::{BrainElement, HostDeclaration, Problem, Problems, Seed, Source};

use crate::engine::Turn;
use crate::{Body, Engine, Kind, Of};

/// One query may cost this many turns' steps before it counts as endless.
const LONGEST_QUERY: u32 = 100;

type Perceive<K> = dyn Fn(&Body<'_, K>) -> Vec<Term> + Send + Sync;

/// Runs `.asl` files.
pub struct Bdi<K: Kind> {
    words: Vocabulary<Of<K>>,
    perceive: Box<Perceive<K>>,
    steps: u32,
}

impl<K: Kind> Bdi<K> {
    /// `perceive` gives all that an agent perceives at each turn.
    pub fn new(
        words: Vocabulary<Of<K>>,
        perceive: impl Fn(&Body<'_, K>) -> Vec<Term> + Send + Sync + 'static,
    ) -> Bdi<K> {
        Bdi { words, perceive: Box::new(perceive), steps: 1000 }
    }

    /// The most reasoning in one turn, at first 1,000 steps. An agent that needs more goes on at its next.
    pub fn steps(self, steps: u32) -> Bdi<K> {
        Bdi { steps, ..self }
    }
}

impl<K: Kind> Engine for Bdi<K> {
    type Kind = K;
    type News = Term;
    type Compiled = Program<Of<K>>;
    type Mind = Agent<Of<K>>;
    type Scratch = ();

    fn compile(
        &self,
        source: &Source,
    ) -> Result<(Self::Compiled, Vec<BrainElement>, Vec<Problem>), Problems> {
        let program = Program::compile(std::slice::from_ref(source), &self.words)?;
        let (parts, warnings) = (program.parts(), program.warnings().to_vec());
        Ok((program, parts, warnings))
    }

    fn offers(&self) -> Vec<HostDeclaration> {
        self.words.offers()
    }

    fn start(
        &self,
        program: &Self::Compiled,
        seed: Seed,
        _: &mut Turn<'_, Self>,
    ) -> Result<Self::Mind, Problem> {
        let mut agent = program.start("me", seed);
        agent.step_limit = self.steps.saturating_mul(LONGEST_QUERY);
        Ok(agent)
    }

    fn adopt(
        &self,
        _: &Self::Compiled,
        to: &Self::Compiled,
        agent: &mut Self::Mind,
        _: &mut Turn<'_, Self>,
    ) -> Result<(), Problem> {
        agent.reload(to);
        Ok(())
    }

    fn think(
        &self,
        _: &Self::Compiled,
        agent: &mut Self::Mind,
        turn: &mut Turn<'_, Self>,
    ) -> Result<(), Problem> {
        agent.explains = turn.trace.is_some();
        agent.perceive((self.perceive)(&turn.body))?;
        turn.warnings.extend(turn.news.drain(..).filter_map(|goal| agent.adopt(goal).err()));
        let thought = agent.think(turn.elapsed, self.steps, &mut turn.body);
        for output in agent.drain_output() {
            match output {
                Output::Warning(problem) => turn.warnings.push(problem),
                Output::Line(line) => log::info!("{}: {line}", turn.body.entity),
                _ => {}
            }
        }
        if let Some(trace) = &mut turn.trace {
            trace.decided(agent.drain_decisions()).entered(agent.drain_entered());
            trace
                .doing(|| agent.doing().unwrap_or_default())
                .knows(|| agent.facts())
                .mind("bdi", || agent.picture());
        }
        thought.map(drop)
    }
}
