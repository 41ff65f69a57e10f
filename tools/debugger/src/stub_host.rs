//! A game that is not here, for brains that are run by its manifest's words alone.

use std::collections::BTreeMap;
use std::sync::Arc;

use cunning_core::{HostDeclaration, Problem, Role};
use cunning_runtime::{
    Binding, In, Me, Phase, Progress, Term, ToTerm, Type, Value, Verdict, Vocabulary, WordId, Words, answer,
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
}

impl StubHost {
    pub fn vocabulary(words: &Words) -> Result<Vocabulary<In<StubHost>>, Problem> {
        let mut vocabulary = Vocabulary::new().strictness(words.strictness);
        for (id, word) in (0..).map(WordId).zip(words.declared()) {
            vocabulary.declare(word.clone(), binding(word, words.gives(id)))?;
        }
        Ok(vocabulary)
    }

    fn act(&mut self, name: &str, arguments: impl Iterator<Item = Term>, phase: Phase) -> Progress {
        let arguments: Vec<String> = arguments.map(|argument| argument.to_string()).collect();
        if phase != Phase::Continue {
            self.calls.push((phase, format!("{name}({})", arguments.join(", "))));
        }
        let Some(outcomes) = self.outcomes.get_mut(name).filter(|_| phase != Phase::Cancel) else {
            return Progress::Succeeded;
        };
        let outcome = outcomes[0];
        outcomes.rotate_left(1);
        self.is_running |= outcome == Progress::Running;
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
                me.world.act(&name, arguments.iter().map(|it| it.to_term()), call.phase)
            }))
        }
        (Role::Action, _) => Binding::Do(Arc::new(move |me: &mut Me<'_, StubHost>, arguments| {
            me.world.act(&name, arguments.iter().map(|it| it.to_term()), Phase::Start);
        })),
        (Role::Deed, _) => Binding::DoWithTerms(Arc::new(move |me: &mut Me<'_, StubHost>, arguments| {
            Ok(match me.world.act(&name, arguments.iter().cloned(), Phase::Start) {
                Progress::Running => Verdict::Underway,
                Progress::Succeeded => Verdict::Done,
                Progress::Failed => Verdict::Refused,
            })
        })),
        _ => Binding::None,
    }
}
