//! How the one vocabulary is spelt in AgentSpeak, and how a program's calls reach it.

use std::collections::BTreeSet;
use std::sync::Arc;

use cunning_core::{Host, Problems, Role, Source};
use cunning_engine::{
    Addressee, Binding, Output, Progress, Strictness, ToTerm, Turn, WordId, Words, from_term,
};
use cunning_expr::{Type, Value};
use cunning_logic::machine::{Form, Key};
use cunning_logic::prolog::text_of;
use cunning_logic::{Misfit, Symbol, Term, Verdict, answer};

use super::inner::{Task, Trees};
use crate::code::{Code, Work};
use crate::load::lint::{Lints, queries};
use crate::vocabulary::{Function, Outside};
use crate::{Program, Vocabulary, Word, WordKind};

/// The host's words, as one program uses them.
#[derive(Clone)]
pub struct Lexicon {
    /// For each of the program's words.
    ids: Vec<WordId>,
    /// The percepts, and the facts that the program asks about.
    perceived: Vec<(WordId, Key)>,
    /// The words for these come after the host's.
    trees: Trees,
}

/// A declared name may be strongly negated, as `~safe` is.
fn key(name: &str, arity: usize) -> Key {
    let plain = name.strip_prefix('~');
    Key { name: Symbol::new(plain.unwrap_or(name)), arity: arity as u32, negated: plain.is_some() }
}

fn spell(words: &Words, id: WordId) -> Option<Word> {
    let declared = words.get(id);
    let (name, count) = (declared.name.clone(), declared.parameters.len());
    let dotted = || if name.contains('.') { name.clone() } else { format!("host.{name}") };
    // What is true or false holds or does not, and has no argument for that.
    let result = usize::from(words.gives(id) != Some(Type::Boolean));
    let inputs = declared.parameters.iter().take_while(|parameter| parameter.kind == "in").count();
    let (kind, key, inputs) = match declared.role {
        Role::Fact => (WordKind::Percept, key(&name, result), 0),
        Role::Percept => (WordKind::Percept, key(&name, count), 0),
        Role::Event => (WordKind::Percept, key(&name.replace('.', "_"), count), 0),
        Role::Function => (WordKind::Query, key(&dotted(), count + result), count),
        Role::Query => (WordKind::Query, key(&dotted(), count), inputs),
        Role::Action | Role::Deed => (WordKind::Action, key(&name, count), count),
        _ => return None,
    };
    let mut names = declared.parameters.iter().map(|parameter| parameter.name.as_str()).chain(["Value"]);
    let arguments: Vec<&str> = names.by_ref().take(key.arity as usize).collect();
    let signature = if arguments.is_empty() {
        key.name.to_string()
    } else {
        format!("{}({})", key.name, arguments.join(", "))
    };
    let misfit = words.argument_check(id).unwrap_or(|_| None);
    Some(Word { signature, kind, about: declared.about.clone(), inputs, key, misfit })
}

/// The beliefs that a program states or adds. Each hides the host's fact of its name.
pub fn own_beliefs(code: &Code) -> impl Iterator<Item = Key> {
    let steps = code.plans.iter().filter(|plan| code.is_written(plan.span)).flat_map(|plan| &plan.steps);
    let added =
        steps.filter(|step| matches!(step.work, Work::Add { .. } | Work::Replace)).map(|step| &step.term);
    code.beliefs.iter().map(|belief| &belief.clause.head).chain(added).filter_map(Term::key)
}

pub fn compile(sources: &[Source], words: &Words) -> Result<(Program, Lexicon), Problems> {
    let all = (0..words.declared().len()).map(WordId);
    let (ids, mut spelt): (Vec<_>, Vec<_>) = all.filter_map(|id| Some((id, spell(words, id)?))).unzip();
    let trees = Trees::of(sources);
    spelt.extend(trees.words());
    let lints = Lints {
        is_closed: words.strictness == Strictness::Closed,
        refuses_misspellings: words.strictness != Strictness::Lenient,
        goals: words.with_role(Role::Goal).map(|(_, goal)| key(&goal.name, goal.parameters.len())).collect(),
    };
    let code = crate::load::compile(sources, &spelt, &lints)?;
    let lexicon = Lexicon { ids, perceived: Vec::new(), trees }.for_code(&code, words);
    Ok((Program { code: Arc::new(code), vocabulary: Arc::default() }, lexicon))
}

/// A fact's or a function's value, as the answers to a query.
fn answers(value: Value) -> Vec<Term> {
    match value {
        Value::Boolean(holds) => holds.then(|| answer([])).into_iter().collect(),
        _ => vec![answer([value.to_term()])],
    }
}

impl Lexicon {
    /// One that perceives what this code asks about.
    pub fn for_code(&self, code: &Code, words: &Words) -> Lexicon {
        let keyed = || self.ids.iter().zip(&code.words).map(|(&id, word)| (id, word.key));
        let percepts = || keyed().filter(|word| words.get(word.0).role == Role::Percept);
        let hidden: BTreeSet<Key> = own_beliefs(code).chain(percepts().map(|word| word.1)).collect();
        let asked: BTreeSet<Key> = queries(code).into_iter().map(|query| query.0).collect();
        let facts = keyed().filter(|(id, key)| {
            words.get(*id).role == Role::Fact && asked.contains(key) && !hidden.contains(key)
        });
        Lexicon { perceived: facts.chain(percepts()).collect(), ..self.clone() }
    }

    /// One that perceives nothing of the names of these beliefs.
    pub fn without(&self, beliefs: &[Term]) -> Lexicon {
        let others = self.perceived.iter().filter(|(_, key)| beliefs.iter().all(|it| it.key() != Some(*key)));
        Lexicon { perceived: others.copied().collect(), ..self.clone() }
    }

    /// What the host says is perceived now, and of which names it speaks.
    pub fn read_percepts(&self, turn: &Turn<'_>) -> (Vec<Key>, Vec<Term>) {
        let (mut keys, mut percepts) = (Vec::new(), Vec::new());
        for &(word, key) in &self.perceived {
            let rows = match turn.words.get(word).role {
                Role::Fact => Some(answers(turn.environment.read(word, &[]))),
                _ => turn.environment.query(word, &[]).ok().flatten(),
            };
            let Some(rows) = rows else { continue };
            let form = if key.negated { Form::Negated } else { Form::Plain };
            let named = |row: Term| Term::compound(key.name, form, row.arguments().into(), Term::Nil);
            keys.push(key);
            percepts.extend(rows.into_iter().map(named));
        }
        (keys, percepts)
    }
}

/// Passes a program's calls on to the environment.
pub struct Relay<'a, 't> {
    pub lexicon: &'a Lexicon,
    pub turn: &'a mut Turn<'t>,
    pub tasks: &'a mut [Task],
}

impl Outside for Relay<'_, '_> {
    fn ask(&self, word: usize, arguments: &[Term]) -> Result<Vec<Term>, Misfit> {
        let (word, Turn { words, environment, .. }) = (self.lexicon.ids[word], &*self.turn);
        match words.get(word).role {
            Role::Function => Ok(answers(environment.read(word, &words.arguments(word, arguments)?))),
            _ => environment.query(word, arguments).map(Option::unwrap_or_default),
        }
    }

    fn act(&mut self, word: usize, arguments: &[Term], intention: u64) -> Result<Verdict, Misfit> {
        let (word, turn) = (self.lexicon.ids.get(word).copied(), &mut *self.turn);
        if let Some(word) = word.filter(|&word| turn.words.get(word).role == Role::Deed) {
            return turn.environment.act_on_terms(word, arguments);
        }
        turn.owner = intention;
        let underway =
            turn.actions.running.iter().find(|action| action.owner == intention).map(|action| action.id);
        let id = match (underway, word) {
            (Some(id), _) => Some(id),
            (_, Some(word)) => turn.act(word, &turn.words.arguments(word, arguments)?),
            _ => Some(self.lexicon.trees.start(arguments, turn)?),
        };
        Ok(match id.map_or(Some(Progress::Succeeded), |id| turn.poll(id)) {
            Some(Progress::Running) => Verdict::Underway,
            Some(Progress::Succeeded) => Verdict::Done,
            Some(Progress::Failed) | None => Verdict::Refused,
        })
    }

    fn interrupt(&mut self, intention: u64) {
        self.turn.cancel(|action| action.owner == intention);
    }

    fn achieved(&mut self, intention: u64) {
        self.tasks.iter_mut().for_each(|task| task.is_achieved |= task.intention == intention);
    }

    fn find_agent(&self, name: &Term) -> Option<Symbol> {
        let addressee = match (name, from_term(name, Type::Handle)) {
            (_, Ok(Value::Handle(Some(handle)))) => Addressee::Handle(handle),
            (Term::Atom(name), _) => Addressee::Named(text_of(*name).to_string()),
            _ => Addressee::Named(name.as_text()?.to_owned()),
        };
        self.look_up(&addressee).pop()
    }

    fn all_agents(&self) -> Vec<Symbol> {
        self.look_up(&Addressee::Everyone)
    }

    fn providers(&self, service: &str) -> Vec<Symbol> {
        self.look_up(&Addressee::Providers(service.to_owned()))
    }

    fn list_service(&mut self, service: &str, is_offered: bool) {
        self.turn.outputs.push(Output::Service { name: service.to_owned(), is_offered });
    }
}

impl Relay<'_, '_> {
    fn look_up(&self, addressee: &Addressee) -> Vec<Symbol> {
        let names = self.turn.environment.look_up(addressee, self.turn.directory);
        names.iter().map(|name| Symbol::new(name)).collect()
    }
}

/// From the vocabulary of the typed calls.
impl<H: Host> From<Vocabulary<H>> for cunning_engine::Vocabulary<H> {
    fn from(typed: Vocabulary<H>) -> Self {
        let strictness = if typed.is_closed { Strictness::Closed } else { Strictness::Lenient };
        let mut vocabulary = cunning_engine::Vocabulary::new().strictness(strictness);
        for ((declared, word), function) in typed.offers().into_iter().zip(&typed.words).zip(&typed.functions)
        {
            let binding = match &**function {
                Function::None => Binding::None,
                Function::Ask(ask) => Binding::Ask(ask.clone()),
                Function::Do(act) => Binding::DoWithTerms(act.clone()),
            };
            vocabulary.declare_checked(declared, binding, Some(word.misfit)).expect("typed words are sound");
        }
        vocabulary
    }
}
