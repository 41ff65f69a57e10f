//! Facts that come from an array, and actions that go to one, so that a crowd needs no callbacks.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::sync::Arc;

use cunning_runtime::{
    ActionCall, ActionId, Binding, Handle, In, Me, Phase, Problem, Progress, Text, Type, Value,
};

use crate::callbacks::{CunningPhase, World};
use crate::reports::CunningReports;
use crate::runtime::{CunningRuntime, on};
use crate::signature::Signature;
use crate::status::{CunningStatus, Error, Outcome, array, give, null};
use crate::value::{EXACT, whole};

/// One action of a crowd's step.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CunningAction {
    /// Whose it is.
    pub agent: u64,
    /// Of an action that runs, for cunning_finish.
    pub id: u64,
    /// Its place among the actions that were declared with no function, from 0.
    pub word: u32,
    /// CUNNING_START or CUNNING_CANCEL.
    pub phase: CunningPhase,
    /// Written as the facts are.
    pub arguments: [f64; 12],
}

/// The actions of a crowd's step, in the order in which brains asked for them.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the type's own sentence names them")]
pub struct CunningActions {
    pub items: *const CunningAction,
    pub count: u32,
}

/// Counts the words that have no function, as a runtime is made.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Columns {
    facts: usize,
    actions: u32,
}

/// The last step's facts, which brains also read between steps, and the actions since.
#[derive(Default)]
pub(crate) struct Crowd {
    pub(crate) columns: Columns,
    agents: Vec<u64>,
    facts: Vec<f64>,
    /// The row that was read last. Agents usually take their turns in the order of their rows.
    cursor: Cell<usize>,
    rows: OnceCell<HashMap<u64, usize>>,
    actions: Vec<CunningAction>,
    /// Those that the game has been given.
    lent: Vec<CunningAction>,
}

impl Crowd {
    #[inline]
    fn row(&self, agent: Handle) -> Option<&[f64]> {
        let last = self.cursor.get();
        let near = [last, last + 1].into_iter().find(|&row| self.agents.get(row) == Some(&agent.0));
        let row = near.or_else(|| {
            self.rows.get_or_init(|| self.agents.iter().copied().zip(0..).collect()).get(&agent.0).copied()
        })?;
        self.cursor.set(row);
        Some(&self.facts[row * self.columns.facts..])
    }
}

#[inline]
fn read(cells: &[f64], kind: Type, choices: &[Text]) -> Option<Value> {
    Some(match kind {
        Type::Boolean => (cells[0] != 0.0).into(),
        Type::Vector => [cells[0] as f32, cells[1] as f32, cells[2] as f32].into(),
        Type::Handle if cells[0] == -1.0 => Value::Handle(None),
        Type::Handle => whole(cells[0])?.into(),
        Type::Text => (*choices.get(usize::try_from(whole(cells[0])?.0).ok()?)?).into(),
        _ => cells[0].into(),
    })
}

fn list(
    me: &mut Me<'_, World>,
    (word, signature): (u32, &Signature),
    values: &[Value],
    call: ActionCall,
) -> Progress {
    let mut action =
        CunningAction { agent: me.id.0, id: call.id.0, word, phase: call.phase.into(), arguments: [0.0; 12] };
    let mut cells = action.arguments.iter_mut();
    let mut add = |numbers: &[f64]| numbers.iter().zip(&mut cells).for_each(|(number, cell)| *cell = *number);
    for (value, parameter) in values.iter().zip(&signature.word.parameters) {
        match *value {
            Value::Number(number) => add(&[number]),
            Value::Boolean(truth) => add(&[u8::from(truth).into()]),
            Value::Vector(vector) => add(&vector.map(f64::from)),
            Value::Handle(None) => add(&[-1.0]),
            Value::Handle(Some(Handle(handle @ ..=EXACT))) => add(&[handle as f64]),
            Value::Text(text)
                if let Some(at) = parameter.choices.iter().position(|it| it == text.as_str()) =>
            {
                add(&[at as f64]);
            }
            other => {
                me.world.inbox.fail(
                    &signature.word.name,
                    Some(me.id),
                    &format!("an array has no number for `{other}`"),
                );
                return Progress::Failed;
            }
        }
    }
    me.world.crowd.actions.push(action);
    Progress::Running
}

impl Columns {
    /// A string can be a number only as its place among some choices.
    pub(crate) fn check(signature: &Signature) -> Outcome {
        let parameters = signature.inputs.iter().zip(signature.word.parameters.iter().map(|it| &it.choices));
        if parameters
            .chain([(&signature.gives, &signature.choices)])
            .any(|it| *it.0 == Some(Type::Text) && it.1.is_empty())
        {
            let problem = Problem::new(format!("`{}` has a string, and no function", signature.word.name));
            return Err(problem.with_help("list the strings that it may be, as in `'walk' | 'run'`").into());
        }
        Ok(())
    }

    pub(crate) fn binding(&mut self, signature: &Arc<Signature>) -> Binding<In<World>> {
        let (Columns { facts: column, actions: word }, signature) = (*self, signature.clone());
        let Some(kind) = signature.gives else {
            self.actions += 1;
            let instant = ActionCall { id: ActionId::default(), phase: Phase::Start };
            return match signature.word.runs {
                true => Binding::Run(Arc::new(move |me, values, call| match call.phase {
                    Phase::Continue => Progress::Running,
                    _ => list(me, (word, &signature), values, call),
                })),
                false => {
                    Binding::Do(Arc::new(move |me, values| _ = list(me, (word, &signature), values, instant)))
                }
            };
        };
        self.facts += if kind == Type::Vector { 3 } else { 1 };
        let choices: Vec<Text> = signature.choices.iter().map(|choice| Text::new(choice)).collect();
        Binding::Read(Arc::new(move |me, _| {
            let row = me.world.crowd.row(me.id);
            row.and_then(|row| read(&row[column..], kind, &choices)).unwrap_or_else(|| {
                let why = row.map_or("it has no row of facts".to_owned(), |row| {
                    format!("{} is no {kind}", row[column])
                });
                me.world.inbox.fail(&signature.word.name, Some(me.id), &why);
                kind.unset()
            })
        }))
    }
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
