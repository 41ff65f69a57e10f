//! A step whose facts come from an array, and whose actions go to one.

use crate::reports::CunningReports;
use crate::runtime::{CunningRuntime, on};
use crate::status::{CunningStatus, Error, array, give, null};
use crate::world::{Crowd, CunningAction};

/// The actions of a crowd's step, in the order in which brains asked for them.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the type's own sentence names them")]
pub struct CunningActions {
    pub items: *const CunningAction,
    pub count: u32,
}

/// As cunning_step, for a vocabulary that has facts or actions with no function.
///
/// `facts` has a row for each of `agents`, and `fact_count` numbers in all. A row has those facts in the order declared.
/// A vector is three numbers, a boolean 0 or 1, a handle its number or -1 for nobody, and a string its place among its
/// choices. It is quickest if the agents are in the order spawned. Brains keep reading these facts until the next step.
///
/// `actions` also has those since the last step, and lasts until the next one. End one that runs with cunning_finish.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_step_crowd(
    runtime: CunningRuntime,
    seconds: f64,
    agents: *const u64,
    agent_count: u32,
    facts: *const f64,
    fact_count: u32,
    actions: *mut CunningActions,
    reports: *mut CunningReports,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let (agents, facts) = (array("agents", agents, agent_count)?, array("facts", facts, fact_count)?);
        let crowd = &mut host.world.crowd;
        if Some(facts.len()) != agents.len().checked_mul(crowd.columns.facts) {
            let each = crowd.columns.facts;
            return Err(Error::argument(format!(
                "there are {fact_count} facts, but {agent_count} agents have {each} each"
            )));
        } else if actions.is_null() {
            return Err(null("actions"));
        }
        if crowd.agents != agents {
            agents.clone_into(&mut crowd.agents);
            crowd.rows.take();
        }
        facts.clone_into(&mut crowd.facts);
        crowd.cursor.set(0);
        host.step(Some(seconds), reports)?;
        // After a failure they wait for the next step, as the reports do.
        let Crowd { actions: new, lent, .. } = &mut host.world.crowd;
        lent.clear();
        if !host.world.inbox.has_failed() {
            std::mem::swap(new, lent);
        }
        give(actions, CunningActions { items: lent.as_ptr(), count: lent.len() as u32 });
        Ok(())
    })
}
