//! Facts that come from an array, and actions that go to one, so that a crowd needs no callbacks.

use std::sync::Arc;

use cunning_runtime::{
    ActionCall, ActionId, Binding, Handle, In, Me, Phase, Problem, Progress, Text, Type, Value,
};

use crate::signature::Signature;
use crate::status::Outcome;
use crate::value::{EXACT, whole};
use crate::world::{Columns, CunningAction, World};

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
