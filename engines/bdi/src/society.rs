use std::ops::ControlFlow;
use std::time::Duration;

use cunning_core::{Host, Problem};
use cunning_logic::{Lifecycle, Symbol};

use crate::{Agent, Output, Thought};

/// A millisecond passes for each of these, so that an agent which polls cannot keep another's timer from ringing.
const STEPS_A_MILLISECOND: u64 = 10_000;

/// Runs agents, which take turns and can message one another, until none has anything left to do. Their clock is
/// virtual: when all are idle it jumps to the next alarm. `hear` gets what each says, and can stop the run. It obeys
/// `.stopMAS` and `.kill_agent`, but reads no file, so `.create_agent` is an error.
///
/// It is an error if they use more than `budget` steps between them, or one passes a limit.
pub fn run_together<H: Host>(
    agents: &mut [Agent<H>],
    budget: u64,
    context: &mut H::Context<'_>,
    mut hear: impl FnMut(Symbol, Output) -> ControlFlow<()>,
) -> Result<(), Problem> {
    let names: Vec<Symbol> = agents.iter().map(Agent::name).collect();
    for (index, agent) in agents.iter_mut().enumerate() {
        if names[..index].contains(&agent.name()) {
            return Err(Problem::new(format!("two agents are called `{}`", agent.name())));
        }
        names.iter().for_each(|&name| agent.meet(name));
    }
    let turn = if agents.len() == 1 { STEPS_A_MILLISECOND.min(budget).max(1) as u32 } else { 1 };
    let (mut used, mut elapsed) = (0, Duration::ZERO);
    let mut is_alive = vec![true; agents.len()];
    loop {
        let (mut is_busy, before, mut killed) = (false, used, Vec::new());
        for index in (0..agents.len()).filter(|&index| is_alive[index]) {
            let (steps, agent) = (agents[index].steps(), &mut agents[index]);
            let thought = agent.think(elapsed, turn, context);
            for output in agent.drain_output() {
                match output {
                    Output::Lifecycle(Lifecycle::Stop) => return Ok(()),
                    Output::Lifecycle(Lifecycle::Kill(name)) => killed.push(Symbol::new(&name)),
                    Output::Lifecycle(Lifecycle::Create { file, .. }) => {
                        let problem = Problem::new(format!("no agent can be made from `{file}` here"));
                        return Err(problem.with_help("start it beside the others, or use `cunning run`"));
                    }
                    _ if hear(names[index], output).is_break() => return Ok(()),
                    _ => {}
                }
            }
            is_busy |= thought? == Thought::Busy;
            used += agent.steps() - steps;
            if used > budget {
                let problem =
                    agent.error_here(format!("`{}` is still at work after {budget} steps", agent.name()));
                return Err(problem.with_help("if it is not an endless loop, raise the budget"));
            }
            for message in agent.drain_mail().collect::<Vec<_>>() {
                if let Some(receiver) = names.iter().position(|&name| name == message.to()) {
                    agents[receiver].deliver(message);
                    is_busy = true;
                }
            }
        }
        for (agent, is_alive) in agents.iter_mut().zip(&mut is_alive) {
            *is_alive &= !killed.contains(&agent.name());
            killed.iter().for_each(|&name| agent.mind.forget_agent(name));
        }
        let living = agents.iter().zip(&is_alive).filter(|it| *it.1).map(|it| it.0);
        elapsed = match is_busy {
            true => Duration::from_millis(used / STEPS_A_MILLISECOND - before / STEPS_A_MILLISECOND),
            false => match living.filter_map(Agent::next_alarm).min() {
                Some(alarm) => alarm,
                None => return Ok(()),
            },
        };
    }
}
