//! A game that is not here, for brains that are run by its manifest's words alone.

use std::collections::BTreeMap;
use std::sync::Arc;

use cunning_core::{HostDeclaration, Problem, Role};
use cunning_runtime::{
    Binding, In, Me, NodeOrder, NodeStatus, Phase, Progress, Term, ToTerm, Type, Value, Verdict, Vocabulary,
    WordId, Words, answer,
};

#[derive(Default)]
pub struct StubHost {
    /// Of facts, and of functions whatever their arguments. One that is left out is 0, false or empty.
    pub values: BTreeMap<String, Value>,
    /// A query has those of these that match it, such as `map.free(2, 3)`.
    pub answers: Vec<Term>,
    /// Each call of an action takes the next of these, round and round. One that is left out succeeds.
    pub outcomes: BTreeMap<String, Vec<Progress>>,
    /// The actions that have been started or cancelled, and those that have been left running.
    pub calls: Vec<(Phase, String)>,
    pub is_running: bool,
    /// Every call, as a tree's tick lists it: `walk=R`, or `halt(walk)`.
    pub ticked: Vec<String>,
}

impl StubHost {
    pub fn vocabulary(words: &Words) -> Result<Vocabulary<In<StubHost>>, Problem> {
        let mut vocabulary = Vocabulary::new().strictness(words.strictness);
        for (id, word) in (0..).map(WordId).zip(words.declared()) {
            vocabulary.declare(word.clone(), binding(word, words.gives(id)))?;
        }
        Ok(vocabulary)
    }

    /// A tree's leaf may have a `label` of its own, whose outcomes come before those of its kind.
    fn act(
        &mut self,
        (name, label): (&str, &str),
        arguments: impl Iterator<Item = Term>,
        phase: Phase,
    ) -> Progress {
        let arguments: Vec<String> = arguments.map(|argument| argument.to_string()).collect();
        if phase != Phase::Continue {
            self.calls.push((phase, format!("{label}({})", arguments.join(", "))));
        }
        if phase == Phase::Cancel {
            self.ticked.push(format!("halt({label})"));
            return Progress::Succeeded;
        }
        let key = if self.outcomes.contains_key(label) { label } else { name };
        let outcome = self.outcomes.get_mut(key).map_or(Progress::Succeeded, |outcomes| {
            outcomes.rotate_left(1);
            outcomes[outcomes.len() - 1]
        });
        self.is_running |= outcome == Progress::Running;
        self.ticked.push(format!("{label}={}", NodeStatus::from(outcome).name()[..1].to_uppercase()));
        outcome
    }
}

fn binding(word: &HostDeclaration, gives: Option<Type>) -> Binding<In<StubHost>> {
    let name = word.name.clone();
    match (word.role, gives) {
        (_, Some(kind)) => {
            let unset = if kind == Type::Number { Value::Number(0.0) } else { kind.unset() };
            Binding::Read(Arc::new(move |me: &Me<'_, StubHost>, _| {
                me.world.values.get(&name).copied().unwrap_or(unset)
            }))
        }
        (Role::Query, _) => {
            let inputs = word.parameters.iter().take_while(|parameter| parameter.kind == "in").count();
            Binding::Ask(Arc::new(move |me: &Me<'_, StubHost>, asked| {
                let is_its_own = |known: &&Term| {
                    known.name().is_some_and(|it| it.name().trim_start_matches("host.") == name)
                };
                let own = me.world.answers.iter().filter(is_its_own).map(Term::arguments);
                let fitting =
                    own.filter(|known| known.len() == asked.len() && known[..inputs] == asked[..inputs]);
                Ok(fitting.map(|known| answer(known[inputs..].iter().cloned())).collect())
            }))
        }
        (Role::Action, _) if word.runs => {
            Binding::Run(Arc::new(move |me: &mut Me<'_, StubHost>, arguments, call| {
                me.world.act((&name, &name), arguments.iter().map(|it| it.to_term()), call.phase)
            }))
        }
        (Role::Action, _) => Binding::Do(Arc::new(move |me: &mut Me<'_, StubHost>, arguments| {
            me.world.act((&name, &name), arguments.iter().map(|it| it.to_term()), Phase::Start);
        })),
        (Role::Deed, _) => Binding::DoWithTerms(Arc::new(move |me: &mut Me<'_, StubHost>, arguments| {
            Ok(match me.world.act((&name, &name), arguments.iter().cloned(), Phase::Start) {
                Progress::Running => Verdict::Underway,
                Progress::Succeeded => Verdict::Done,
                Progress::Failed => Verdict::Refused,
            })
        })),
        (Role::Leaf, _) => Binding::Node(Arc::new(move |me: &mut Me<'_, StubHost>, call| {
            let arguments = call.values.iter().flatten().map(|it| it.to_term());
            NodeOrder::Answer(me.world.act((&name, call.label.as_str()), arguments, call.action.phase).into())
        })),
        (Role::Decorator | Role::Control, _) => {
            Binding::Node(Arc::new(|_: &mut Me<'_, StubHost>, call| call.stand_in()))
        }
        _ => Binding::None,
    }
}
