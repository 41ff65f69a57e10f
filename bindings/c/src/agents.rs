//! Agents: adding them, taking them out, and reading how they stand.

use std::ffi::c_char;

use cunning_runtime::{Agent, Handle, Limits, Problem, Runner, Value};

use crate::runtime::{CunningRuntime, on};
use crate::status::{CunningStatus, Error, array, give, one, text};
use crate::value::{CUNNING_NOBODY, CunningField, CunningValue, named_values};

/// An agent to spawn. Leave what you do not need as zero.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CunningAgent {
    /// Your game's own number for it. No two living agents share this, or their name.
    pub handle: u64,
    /// The work that one event or query may lead to before it counts as endless.
    pub endless_after: u64,
    /// Roughly the bytes of beliefs or tuples that it may hold.
    pub most_memory: u64,
    /// The reasoning of one step, after which it goes on at its next. It is usually 1,000.
    pub steps_a_turn: u32,
    /// From 1 to 16.
    pub brain_count: u32,
    /// Others send it mail by this, which also decides its random numbers.
    pub name: *const c_char,
    /// The names of files that have been loaded.
    pub brains: *const *const c_char,
    /// Its own values for a chart's variables, a fact that plans state, a lottery's `level`, and the like.
    pub parameters: *const CunningField,
    /// Of those.
    pub parameter_count: u32,
}

/// Adds an agent with one brain, which starts at its first turn. `agent` is your game's own number for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_spawn(
    runtime: CunningRuntime,
    agent: u64,
    name: *const c_char,
    brain: *const c_char,
) -> CunningStatus {
    let agent =
        CunningAgent { handle: agent, name, brains: &brain, brain_count: 1, ..unsafe { std::mem::zeroed() } };
    unsafe { cunning_spawn_agent(runtime, &agent) }
}

/// The same, with several brains, parameters or limits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_spawn_agent(
    runtime: CunningRuntime,
    agent: *const CunningAgent,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let given = one("agent", agent)?;
        if given.handle == CUNNING_NOBODY {
            return Err(Error::argument("an agent cannot have the handle of nobody"));
        }
        let mut agent = Agent::new(Handle(given.handle), text("name", given.name)?).limits(Limits {
            steps_a_turn: if given.steps_a_turn == 0 {
                Limits::default().steps_a_turn
            } else {
                given.steps_a_turn
            },
            endless: Some(given.endless_after).filter(|&limit| limit > 0),
            memory: Some(given.most_memory).filter(|&limit| limit > 0),
        });
        for &brain in array("brains", given.brains, given.brain_count)? {
            agent = agent.brain(text("brain", brain)?);
        }
        for (name, value) in named_values((given.parameters, given.parameter_count), |_| None)? {
            agent = agent.parameter(name.as_str(), value);
        }
        Ok(host.runtime.spawn(agent).map(drop)?)
    })
}

/// Cancels an agent's running actions, and takes it out.
#[unsafe(no_mangle)]
pub extern "C" fn cunning_despawn(runtime: CunningRuntime, agent: u64) -> CunningStatus {
    on(runtime, |host| host.agent(agent).map(|agent| _ = host.runtime.despawn(agent, &mut host.world)))
}

/// Every agent's handle, in the order spawned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_agents(
    runtime: CunningRuntime,
    agents: *mut *const u64,
    count: *mut u32,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let lent = host.lent.array(host.runtime.agents().map(u64::from).collect());
        give(agents, lent.0);
        give(count, lent.1);
        Ok(())
    })
}

/// Whether the steps report an agent's decisions, with their reasons. That changes none of them.
#[unsafe(no_mangle)]
pub extern "C" fn cunning_explain(runtime: CunningRuntime, agent: u64, explains: bool) -> CunningStatus {
    on(runtime, |host| Ok(host.runtime.explain(Handle(agent), explains)?))
}

/// A few words on what an agent's first brain is about, such as its states or its goals. It may be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_doing(
    runtime: CunningRuntime,
    agent: u64,
    doing: *mut *const c_char,
) -> CunningStatus {
    on(runtime, |host| {
        let words = host.runtime.doing(host.agent(agent)?).unwrap_or_default();
        unsafe { give(doing, host.lent.text(&words)) };
        Ok(())
    })
}

/// What has stopped one of an agent's brains, or NULL if nothing has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_fault(
    runtime: CunningRuntime,
    agent: u64,
    fault: *mut *const c_char,
) -> CunningStatus {
    on(runtime, |host| {
        let problem = host.runtime.brains(host.agent(agent)?).find_map(Runner::fault).map(Problem::to_string);
        unsafe { give(fault, host.lent.optional_text(problem.as_deref())) };
        Ok(())
    })
}

/// Whether one of an agent's charts is in this state, at any depth.
#[unsafe(no_mangle)]
#[cfg(feature = "statechart")]
pub unsafe extern "C" fn cunning_is_in(
    runtime: CunningRuntime,
    agent: u64,
    state: *const c_char,
    is_in: *mut bool,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let mut charts = host
            .runtime
            .brains(host.agent(agent)?)
            .filter_map(Runner::instance_as::<cunning_runtime::ChartInstance>);
        let state = text("state", state)?;
        give(is_in, charts.any(|chart| chart.is_in(state)));
        Ok(())
    })
}

/// A variable of an agent's chart, or an entry of its tree's blackboard. A list or a record is given as JSON text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_variable(
    runtime: CunningRuntime,
    agent: u64,
    name: *const c_char,
    value: *mut CunningValue,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let name = text("name", name)?;
        let found = host.runtime.brains(host.agent(agent)?).find_map(|brain| variable(brain, name));
        let found = found.ok_or_else(|| Problem::new(format!("there is no variable `{name}`")))?;
        give(value, found.map_or_else(|json| host.lent.text_value(&json), CunningValue::of));
        Ok(())
    })
}

/// It is an error, with the JSON, if no value can hold it.
#[cfg_attr(not(any(feature = "statechart", feature = "tree")), expect(unused_variables))]
fn variable(brain: &Runner, name: &str) -> Option<Result<Value, String>> {
    #[cfg(feature = "statechart")]
    if let Some(chart) = brain.instance_as::<cunning_runtime::ChartInstance>() {
        return chart.variable(name).map(Ok).or_else(|| chart.variable_text(name).map(Err));
    }
    #[cfg(feature = "tree")]
    if let Some(tree) = brain.instance_as::<cunning_runtime::TreeInstance>() {
        return tree.get(name).map(Ok);
    }
    None
}
