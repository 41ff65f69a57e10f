use std::ops::RangeInclusive;
use std::sync::Arc;

use cunning_core::{Host, HostDeclaration, Parameter, Problem, Role, Scale};
use cunning_expr::{Arguments, Callback, Doer, Handle, Namer, Reader, Type, Typed, Value};
use cunning_logic::{Misfit, Term, Verdict, answer};

use crate::{
    ActionCall, ArgumentCheck, Environment, NodeCall, NodeOrder, NodeStatus, Progress, Row, Strictness,
    WordId, Words, declare_node, from_term,
};

type Asker<H> =
    Arc<dyn for<'a> Fn(&<H as Host>::Context<'a>, &[Term]) -> Result<Vec<Term>, Misfit> + Send + Sync>;
type Runner<H> =
    Arc<dyn for<'a> Fn(&mut <H as Host>::Context<'a>, &[Value], ActionCall) -> Progress + Send + Sync>;
type TermDoer<H> =
    Arc<dyn for<'a> Fn(&mut <H as Host>::Context<'a>, &[Term]) -> Result<Verdict, Misfit> + Send + Sync>;

/// The function behind one of the host's own nodes of a tree.
pub type NodeFunction<H> =
    Arc<dyn for<'a> Fn(&mut <H as Host>::Context<'a>, &mut NodeCall<'_>) -> NodeOrder + Send + Sync>;

/// What a word runs, for a vocabulary that is built while the program runs.
pub enum Binding<H: Host> {
    /// An event, a goal, a choice, a tuple, or a percept that the host passes in itself.
    None,
    /// A fact or a function.
    Read(Reader<H>),
    /// A query or a percept, which gives [answers](cunning_logic::answer).
    Ask(Asker<H>),
    /// An action that is over at once.
    Do(Doer<H>),
    /// An action that runs.
    Run(Runner<H>),
    /// An action that takes any terms.
    DoWithTerms(TermDoer<H>),
    /// A leaf, a decorator or a control of a tree.
    Node(NodeFunction<H>),
}

/// What the brain files of every engine may use of a game, with the functions behind it.
///
/// A word replaces an earlier one of the same name and kind. The methods that take a signature, such as
/// `walkTo(place)`, panic if it has not as many parameters as their function: that is a mistake in the game's own code.
pub struct Vocabulary<H: Host> {
    words: Arc<Words>,
    bindings: Vec<Binding<H>>,
    namer: Option<Namer<H>>,
}

impl<H: Host> Vocabulary<H> {
    /// A vocabulary with no words.
    pub fn new() -> Self {
        Vocabulary { words: Arc::default(), bindings: Vec::new(), namer: None }
    }

    /// A value that is read by name, such as `health`. Plans believe it as `health(Value)`, and cases can have it as
    /// a feature.
    pub fn fact<R: Typed>(
        self,
        name: &str,
        about: &str,
        read: impl for<'a> Fn(&H::Context<'a>) -> R + Send + Sync + 'static,
    ) -> Self {
        let binding = Binding::Read(Arc::new(move |context, _| read(context).into()));
        self.with(typed(Role::Fact, name, &[], Some(R::TYPE), about), binding)
    }

    /// A fact with its usual range, and the weight that a difference of 1 has in the distance between two cases.
    pub fn feature(
        self,
        name: &str,
        (range, weight): (RangeInclusive<f32>, f32),
        about: &str,
        read: impl for<'a> Fn(&H::Context<'a>) -> f32 + Send + Sync + 'static,
    ) -> Self {
        let mut word = typed(Role::Fact, name, &[], Some(Type::Number), about);
        word.scale = Some(Scale { least: *range.start(), most: *range.end(), weight });
        self.with(word, Binding::Read(Arc::new(move |context, _| read(context).into())))
    }

    /// A function, such as `distanceTo(who)`. Plans call it as `host.distanceTo(Who, Result)`. Explanations call it
    /// again, so it must have no effect.
    pub fn function<A: Arguments, R: Typed>(
        self,
        signature: &str,
        about: &str,
        call: impl for<'a> Fn(&H::Context<'a>, A) -> R + Send + Sync + 'static,
    ) -> Self {
        let binding =
            Binding::Read(Arc::new(move |context, values| call(context, A::from_values(values)).into()));
        self.with(typed(Role::Function, signature, A::TYPES, Some(R::TYPE), about), binding)
    }

    /// A question with any number of answers, such as `near(Radius, Who)`. Its inputs come first, and then its
    /// outputs. Plans call it as `host.near(…)`, unless its name has a dot already.
    pub fn query<A: Arguments, R: IntoIterator<Item: Row>>(
        self,
        signature: &str,
        about: &str,
        answers: impl for<'a> Fn(&H::Context<'a>, A) -> R + Send + Sync + 'static,
    ) -> Self {
        self.asking(Role::Query, signature, about, answers)
    }

    /// A belief such as `sees(Who, Distance)`, with all its instances. Plans read it afresh at each step.
    pub fn percept<R: IntoIterator<Item: Row>>(
        self,
        signature: &str,
        about: &str,
        read: impl for<'a> Fn(&H::Context<'a>) -> R + Send + Sync + 'static,
    ) -> Self {
        self.asking(Role::Percept, signature, about, move |context, ()| read(context))
    }

    /// Something that a brain can do at once, such as `shout()`.
    pub fn action<A: Arguments>(
        self,
        signature: &str,
        about: &str,
        act: impl for<'a> Fn(&mut H::Context<'a>, A) + Send + Sync + 'static,
    ) -> Self {
        let binding = Binding::Do(Arc::new(move |context, values| act(context, A::from_values(values))));
        self.with(typed(Role::Action, signature, A::TYPES, None, about), binding)
    }

    /// Something that takes time or can fail, such as `walkTo(place)`. `run` is called when it starts, at each later
    /// step until it has ended, and once if it is cancelled.
    pub fn running_action<A: Arguments>(
        self,
        signature: &str,
        about: &str,
        run: impl for<'a> Fn(&mut H::Context<'a>, A, ActionCall) -> Progress + Send + Sync + 'static,
    ) -> Self {
        let mut word = typed(Role::Action, signature, A::TYPES, None, about);
        word.runs = true;
        self.with(
            word,
            Binding::Run(Arc::new(move |context, values, call| run(context, A::from_values(values), call))),
        )
    }

    /// An action for trees alone, whose ports may have defaults and be written to, such as
    /// `FindCover(within: number = 10, out place: vector)`. It is called as a running action is.
    pub fn leaf(
        self,
        signature: &str,
        about: &str,
        run: impl for<'a> Fn(&mut H::Context<'a>, &mut NodeCall<'_>) -> Progress + Send + Sync + 'static,
    ) -> Self {
        let answer: NodeFunction<H> =
            Arc::new(move |context, call| NodeOrder::Answer(run(context, call).into()));
        self.node(Role::Leaf, signature, about, answer)
    }

    /// A tree's node with one child, such as `Cooldown(seconds: number = 1)`. It is called as a [control](Self::control) is.
    pub fn decorator(
        self,
        signature: &str,
        about: &str,
        order: impl for<'a> Fn(&mut H::Context<'a>, &mut NodeCall<'_>) -> NodeOrder + Send + Sync + 'static,
    ) -> Self {
        self.node(Role::Decorator, signature, about, Arc::new(order))
    }

    /// A tree's node with children, such as `RoundRobin()`. `order` is called when the node is ticked, and again
    /// after each child that it ticks or halts, until it gives the node's answer.
    pub fn control(
        self,
        signature: &str,
        about: &str,
        order: impl for<'a> Fn(&mut H::Context<'a>, &mut NodeCall<'_>) -> NodeOrder + Send + Sync + 'static,
    ) -> Self {
        self.node(Role::Control, signature, about, Arc::new(order))
    }

    /// An event that the host or another agent sends, with the names and types of its data. Once one is declared,
    /// waiting for an event that nobody sends is an error.
    pub fn event(self, name: &str, data: &[(&str, Type)], about: &str) -> Self {
        let parameters = data.iter().map(|(name, kind)| Parameter::new(name, kind)).collect();
        self.with(HostDeclaration::new(Role::Event, name, parameters, about), Binding::None)
    }

    /// A belief that another agent tells, or that the host passes in as a percept.
    pub fn belief(self, signature: &str, about: &str) -> Self {
        self.with(of_terms(Role::Percept, signature, 0, about), Binding::None)
    }

    /// A goal that the host or another agent gives, such as `guard(Place)`.
    pub fn goal(self, signature: &str, about: &str) -> Self {
        self.with(of_terms(Role::Goal, signature, 0, about), Binding::None)
    }

    /// A tuple that the host or an agent writes to a centre, or reads from one.
    pub fn tuple(self, signature: &str, about: &str) -> Self {
        self.with(of_terms(Role::Tuple, signature, 0, about), Binding::None)
    }

    /// A lottery or a base of cases that the host asks, with the options that it knows. With none, any will do.
    pub fn choice(self, name: &str, options: &[&str], about: &str) -> Self {
        let choices = options.iter().map(|&option| option.to_owned()).collect();
        let option = Parameter { choices, ..Parameter::new("option", Type::Text) };
        self.with(HostDeclaration::new(Role::Choice, name, vec![option], about), Binding::None)
    }

    /// Lists the strings that may be written for each parameter called `parameter` of the words so far, so that a
    /// misspelt one is an error.
    pub fn one_of(mut self, parameter: &str, allowed: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let allowed: Vec<String> = allowed.into_iter().map(Into::into).collect();
        let parameters =
            Arc::make_mut(&mut self.words).declared_mut().iter_mut().flat_map(|it| &mut it.parameters);
        parameters.filter(|it| it.name == parameter).for_each(|it| it.choices = allowed.clone());
        self
    }

    /// Says how explanations name a handle. Without it they show an agent's name, or else the number.
    pub fn naming(
        self,
        name: impl for<'a> Fn(&H::Context<'a>, Handle) -> String + Send + Sync + 'static,
    ) -> Self {
        Vocabulary { namer: Some(Arc::new(name)), ..self }
    }

    /// Says what becomes of a belief, a lottery or a tuple that is not declared.
    pub fn strictness(mut self, strictness: Strictness) -> Self {
        Arc::make_mut(&mut self.words).strictness = strictness;
        self
    }

    /// Adds a word that is not known until the program runs, as in a binding to another language.
    pub fn declare(&mut self, word: HostDeclaration, binding: Binding<H>) -> Result<WordId, Problem> {
        self.declare_checked(word, binding, None)
    }

    /// The same, with a test of the arguments that a file writes out for it.
    pub fn declare_checked(
        &mut self,
        word: HostDeclaration,
        binding: Binding<H>,
        check: Option<ArgumentCheck>,
    ) -> Result<WordId, Problem> {
        let fits = match binding {
            Binding::None => {
                matches!(word.role, Role::Event | Role::Percept | Role::Goal | Role::Choice | Role::Tuple)
            }
            Binding::Read(_) => matches!(word.role, Role::Fact | Role::Function),
            Binding::Ask(_) => matches!(word.role, Role::Query | Role::Percept),
            Binding::Do(_) => word.role == Role::Action && !word.runs,
            Binding::Run(_) => word.role == Role::Action && word.runs,
            Binding::Node(_) => word.role.is_node(),
            Binding::DoWithTerms(_) => word.role == Role::Deed,
        };
        if !fits {
            return Err(Problem::new(format!(
                "`{}` is given a function for another kind of word",
                word.name
            )));
        }
        let id = Arc::make_mut(&mut self.words).add(word, check)?;
        match self.bindings.get_mut(id.0) {
            Some(earlier) => *earlier = binding,
            None => self.bindings.push(binding),
        }
        Ok(id)
    }

    /// Its declarations, which are all that compiling needs.
    pub fn words(&self) -> &Arc<Words> {
        &self.words
    }

    /// The world as one agent's brain meets it.
    pub fn bind<'a, 'c>(&'a self, context: &'a mut H::Context<'c>) -> impl Environment + use<'a, 'c, H> {
        Bound { vocabulary: self, context }
    }

    fn asking<A: Arguments, R: IntoIterator<Item: Row>>(
        self,
        role: Role,
        signature: &str,
        about: &str,
        answers: impl for<'a> Fn(&H::Context<'a>, A) -> R + Send + Sync + 'static,
    ) -> Self {
        let word = of_terms(role, signature, A::TYPES.len(), about);
        assert!(
            word.parameters.len() == A::TYPES.len() + R::Item::COUNT,
            "`{signature}` does not fit its function"
        );
        let ask: Asker<H> = Arc::new(move |context, terms| {
            let read = |(index, (term, &kind))| from_term(term, kind).map_err(|expected| (index, expected));
            let values: Vec<Value> =
                terms.iter().zip(A::TYPES).enumerate().map(read).collect::<Result<_, _>>()?;
            Ok(answers(context, A::from_values(&values)).into_iter().map(|row| answer(row.terms())).collect())
        });
        self.with(word, Binding::Ask(ask))
    }

    fn node(self, role: Role, signature: &str, about: &str, function: NodeFunction<H>) -> Self {
        let word =
            declare_node(role, signature, about).unwrap_or_else(|problem| panic!("{}", problem.message));
        self.with(word, Binding::Node(function))
    }

    fn with(mut self, word: HostDeclaration, binding: Binding<H>) -> Self {
        self.declare(word, binding).expect("the typed methods make sound declarations");
        self
    }
}

fn split(signature: &str) -> (&str, Vec<&str>) {
    let mut names = signature.split(['(', ',', ')']).map(str::trim).filter(|name| !name.is_empty());
    (names.next().unwrap_or_default(), names.collect())
}

fn typed(role: Role, signature: &str, types: &[Type], gives: Option<Type>, about: &str) -> HostDeclaration {
    let (name, names) = split(signature);
    assert!(names.len() == types.len(), "`{signature}` does not fit its function");
    let parameters = names.into_iter().zip(types).map(|(name, kind)| Parameter::new(name, kind)).collect();
    let mut word = HostDeclaration::new(role, name, parameters, about);
    word.gives = gives.map(|kind| kind.to_string());
    word
}

fn of_terms(role: Role, signature: &str, inputs: usize, about: &str) -> HostDeclaration {
    let (name, names) = split(signature);
    let parameter = |(index, name)| Parameter::new(name, if index < inputs { "in" } else { "out" });
    HostDeclaration::new(role, name, names.into_iter().enumerate().map(parameter).collect(), about)
}

impl<H: Host> Default for Vocabulary<H> {
    fn default() -> Self {
        Self::new()
    }
}

/// From the vocabulary of the typed calls of charts and lotteries.
impl<H: Host> From<cunning_expr::Vocabulary<H>> for Vocabulary<H> {
    fn from(typed: cunning_expr::Vocabulary<H>) -> Self {
        let (words, namer) = typed.into_parts();
        let empty = Vocabulary { namer, ..Vocabulary::new() }.strictness(Strictness::Lenient);
        words.into_iter().fold(empty, |vocabulary, (word, callback)| {
            let binding = match callback {
                Callback::Read(read) => Binding::Read(read),
                Callback::Do(act) => Binding::Do(act),
                Callback::None => Binding::None,
            };
            vocabulary.with(word, binding)
        })
    }
}

struct Bound<'a, 'c, H: Host> {
    vocabulary: &'a Vocabulary<H>,
    context: &'a mut H::Context<'c>,
}

impl<H: Host> Environment for Bound<'_, '_, H> {
    fn read(&self, word: WordId, arguments: &[Value]) -> Value {
        match &self.vocabulary.bindings[word.0] {
            Binding::Read(read) => read(self.context, arguments),
            _ => Type::Number.unset(),
        }
    }

    fn query(&self, word: WordId, arguments: &[Term]) -> Result<Option<Vec<Term>>, Misfit> {
        match &self.vocabulary.bindings[word.0] {
            Binding::Ask(ask) => ask(self.context, arguments).map(Some),
            _ => Ok(None),
        }
    }

    #[inline]
    fn act(&mut self, word: WordId, arguments: &[Value], call: ActionCall) -> Progress {
        match &self.vocabulary.bindings[word.0] {
            Binding::Do(act) => {
                act(self.context, arguments);
                Progress::Succeeded
            }
            Binding::Run(run) => run(self.context, arguments, call),
            Binding::Node(node) => {
                node(self.context, &mut NodeCall::cancelling(call, arguments));
                Progress::Failed
            }
            _ => Progress::Failed,
        }
    }

    fn act_on_terms(&mut self, word: WordId, arguments: &[Term]) -> Result<Verdict, Misfit> {
        match &self.vocabulary.bindings[word.0] {
            Binding::DoWithTerms(act) => act(self.context, arguments),
            _ => Ok(Verdict::Refused),
        }
    }

    fn tick_node(&mut self, word: WordId, call: &mut NodeCall<'_>) -> NodeOrder {
        match &self.vocabulary.bindings[word.0] {
            Binding::Node(node) => node(self.context, call),
            _ => NodeOrder::Answer(NodeStatus::Failure),
        }
    }

    fn name(&self, handle: Handle) -> Option<String> {
        self.vocabulary.namer.as_ref().map(|name| name(self.context, handle))
    }
}
