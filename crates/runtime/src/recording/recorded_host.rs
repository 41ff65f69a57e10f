//! Answers a brain from one recorded call, and notes where the brain leaves it.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use cunning_core::{Candidate, Reading, ReadingKind, Status, words_in};
use cunning_engine::{
    ActionCall, Addressee, Content, Directory, Environment, Output, Phase, Progress, WordId, Words, encode,
};
use cunning_expr::{Handle, Text, Type, Value};
use cunning_logic::prolog::Spelt;
use cunning_logic::{Misfit, Term, Verdict};

use super::call::is_same;
use super::{Answer, Call, Effect, Recording};
use crate::{CompiledBrain, Runner, StepContext};

/// What came of giving a recorded call to a brain.
pub struct Played {
    pub outputs: Vec<Output>,
    /// The first way in which it left the recording.
    pub difference: Option<Difference>,
    /// The names of the words that it asked in vain.
    pub unknown: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Difference {
    /// It asked this, such as `health` or `distanceTo(bob)`, which the recorded brain did not. While it explains, that
    /// is not reported, since explaining asks more than deciding does.
    Unknown { asked: String, is_a_fact: bool },
    /// It did or said something else. Each is the end of a sentence such as "bob starts `walk(2)`"; `None` is nothing.
    Deed { was: Option<String>, now: Option<String> },
}

/// Gives a recorded call to a runner, which may have other files than were recorded, but has the same words.
pub fn replay(runner: &mut Runner, call: &Call, recording: &Recording, explains: bool) -> Played {
    // If the host gave two answers to one question, the brain must ask exactly as it did.
    if explains != call.explained && has_two_answers(call, runner.brain().words()) {
        let explained = explains.then(|| replay_once(&mut runner.clone(), call, recording, true).outputs);
        let played = replay_once(runner, call, recording, call.explained);
        return Played { outputs: explained.unwrap_or(played.outputs), ..played };
    }
    replay_once(runner, call, recording, explains)
}

/// Has a runner take up edited files just before a recorded call. Any action that this leads to is a difference.
pub fn take_up(runner: &mut Runner, brain: &CompiledBrain, next: &Call, recording: &Recording) -> Played {
    let answers = next.answers.iter().filter(|answer| !answer.is_an_action()).cloned().collect();
    let call = Call { answers, effects: Vec::new(), ..next.clone() };
    answer(runner, (&call, recording), false, |runner, context| _ = runner.reload(brain, context))
}

fn replay_once(runner: &mut Runner, call: &Call, recording: &Recording, explains: bool) -> Played {
    answer(runner, (call, recording), explains, |runner, context| {
        runner.play(call.inputs.clone(), &call.ended, call.elapsed, context)
    })
}

fn answer(
    runner: &mut Runner,
    (call, recording): (&Call, &Recording),
    explains: bool,
    work: impl FnOnce(&mut Runner, &mut StepContext<'_>),
) -> Played {
    let (words, mut outputs) = (runner.brain().words().clone(), Vec::new());
    let (used, (unknown, difference)) = (vec![Cell::new(false); call.answers.len()], Default::default());
    let mut host = RecordedHost {
        call,
        words: &words,
        recording,
        explains,
        from: 0,
        next: 0.into(),
        used,
        unknown,
        difference,
    };
    let (was_stopped, mut context) = (runner.fault().is_some(), StepContext::new(&mut host, &mut outputs));
    (context.explains, context.tick) = (explains, call.tick);
    work(runner, &mut context);

    if let Some(undone) = host.next_action() {
        host.differ(Difference::Deed { was: Some(host.describe(&call.answers[undone])), now: None });
    }
    let effects = Effect::all(&outputs, !was_stopped && runner.fault().is_some());
    let same = call.effects.iter().zip(&effects).take_while(|(was, now)| encode(was) == encode(now)).count();
    if same < effects.len().max(call.effects.len()) {
        let [was, now] = [&call.effects, &effects].map(|all| all.get(same).map(describe_effect));
        // An edit may number the variables of a request otherwise.
        if was != now || !matches!(effects[same], Effect::Reply(..)) {
            host.differ(Difference::Deed { was, now });
        }
    }
    let unknown = host.unknown.take();
    for output in outputs.iter_mut().filter(|_| !unknown.is_empty()) {
        if let Output::Decided(decision) = output {
            decision.options.iter_mut().for_each(|option| disclaim(option, &unknown));
        }
    }
    Played { outputs, difference: host.difference.take(), unknown }
}

/// Whether an option's condition or score uses the host's word of this name.
pub fn uses_word(option: &Candidate, name: &str) -> bool {
    let is_read = |reading: &Reading| match &reading.kind {
        ReadingKind::Call(function) => function == name,
        kind => *kind == ReadingKind::Fact && reading.name == name,
    };
    let last = name.rsplit('.').next().unwrap_or(name);
    option.readings.iter().any(is_read)
        || option.condition.iter().any(|it| it == last || words_in(it).iter().any(|word| word == last))
}

/// An option that was weighed only to explain it must not be judged by values that nobody has.
fn disclaim(option: &mut Candidate, unknown: &[String]) {
    let unrecorded = |name: &String| Reading::shown_as(ReadingKind::Unrecorded, name, "not recorded", None);
    let readings: Vec<_> = unknown.iter().filter(|name| uses_word(option, name)).map(unrecorded).collect();
    let Some(Reading { name, .. }) = readings.first() else { return };
    if option.status != Status::Chosen {
        option.reason = format!("another came first, so it was not tested, and `{name}` was not recorded");
        (option.status, option.miss, option.score) = (Status::Outscored, None, None);
    }
    option.readings = readings;
}

fn has_two_answers(call: &Call, words: &Words) -> bool {
    call.answers.split(Answer::is_an_action).any(|answers| {
        let mut asked: Vec<_> =
            answers.iter().filter_map(|answer| question_and_answer(answer, words)).collect();
        asked.sort_unstable();
        asked.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1)
    })
}

fn question_and_answer(answer: &Answer<'_>, words: &Words) -> Option<(Vec<u8>, Vec<u8>)> {
    match answer {
        Answer::Read(word, arguments, value) => Some((encode(&(word, arguments)), encode(value))),
        Answer::Query(word, terms, rows) => {
            Some((encode(&(word, inputs(words, *word, terms))), encode(rows)))
        }
        _ => None,
    }
}

/// The arguments of a query that are not for its answers.
fn inputs<'a>(words: &Words, word: WordId, terms: &'a [Term]) -> &'a [Term] {
    let count = words.get(word).parameters.iter().take_while(|parameter| parameter.kind == "in").count();
    &terms[..count.min(terms.len())]
}

fn describe_effect(effect: &Effect) -> String {
    match effect {
        Effect::Mail(mail) => match &mail.content {
            Content::Event(event) => {
                let data: Vec<_> = event.data().map(|(name, value)| format!("{name}: {value}")).collect();
                format!("sends `{}({})` to {}", event.name, data.join(", "), mail.to).replace("()`", "`")
            }
            Content::Message { literal, .. } => format!("sends `{:.80}` to {}", literal.to_string(), mail.to),
            Content::Withdrawal(_) => "withdraws a question".to_owned(),
        },
        Effect::Chose(choice, option) => {
            format!("picks `{}` for `{choice}`", option.as_deref().unwrap_or("nothing"))
        }
        Effect::Reply(who, call, is_done) => {
            let verb = is_done.map_or("holds", |is_done| if is_done { "serves" } else { "fails" });
            format!("{verb} `{:.80}` for {who}", Spelt(call).to_string())
        }
        Effect::Fault => "has a fault".to_owned(),
    }
}

struct RecordedHost<'a> {
    call: &'a Call,
    words: &'a Words,
    recording: &'a Recording,
    explains: bool,
    /// The index of the first answer after the last action that was done.
    from: usize,
    /// That of the answer after the last one given, which is most often the next to be asked for.
    next: Cell<usize>,
    used: Vec<Cell<bool>>,
    /// The names of the words that had no answer.
    unknown: RefCell<Vec<String>>,
    difference: RefCell<Option<Difference>>,
}

impl RecordedHost<'_> {
    fn next_action(&self) -> Option<usize> {
        self.call.answers[self.from..].iter().position(Answer::is_an_action).map(|index| self.from + index)
    }

    /// The first that has not been given since the last action; else the latest up to the next action; else any.
    fn find<T>(&self, fits: impl Fn(&Answer<'static>) -> Option<T>) -> Option<T> {
        let answers = &self.call.answers;
        let take = |index: usize| {
            let found = fits(answers.get(index)?).filter(|_| !self.used[index].replace(true))?;
            self.next.set(index + 1);
            Some(found)
        };
        take(self.next.get()).or_else(|| {
            let to = self.next_action().unwrap_or(answers.len());
            (self.from..to)
                .find_map(take)
                .or_else(|| answers[..to].iter().rev().chain(&answers[to..]).find_map(&fits))
        })
    }

    fn lack(&self, word: WordId, arguments: Vec<String>) {
        let declared = self.words.get(word);
        if !self.explains {
            let (asked, is_a_fact) =
                (spell(&declared.name, arguments), declared.role == cunning_core::Role::Fact);
            self.differ(Difference::Unknown { asked, is_a_fact });
        }
        let mut unknown = self.unknown.borrow_mut();
        if !unknown.contains(&declared.name) {
            unknown.push(declared.name.clone());
        }
    }

    fn differ(&self, difference: Difference) {
        self.difference.borrow_mut().get_or_insert(difference);
    }

    /// The recorded action that is next, if it is this one.
    fn expect<T>(&mut self, now: Answer<'_>, fits: impl Fn(&Answer<'static>) -> Option<T>) -> Option<T> {
        let next = self.next_action();
        let Some((index, found)) = next.and_then(|index| Some((index, fits(&self.call.answers[index])?)))
        else {
            let was = next.map(|index| self.describe(&self.call.answers[index]));
            self.differ(Difference::Deed { was, now: Some(self.describe(&now)) });
            return None;
        };
        (self.from, self.next) = (index + 1, Cell::new(index + 1));
        Some(found)
    }

    fn show(&self, values: &[Value]) -> Vec<String> {
        let show = |value: &Value| match value {
            Value::Handle(Some(handle)) => self.recording.name(*handle, self.call.tick),
            _ => value.to_string(),
        };
        values.iter().map(show).collect()
    }

    fn describe(&self, action: &Answer<'_>) -> String {
        let (verb, word, arguments) = match action {
            Answer::Act(word, values, call, _) => match call.phase {
                Phase::Start if self.words.get(*word).runs => ("starts", word, self.show(values)),
                Phase::Start => ("does", word, self.show(values)),
                Phase::Continue => ("goes on with", word, self.show(values)),
                Phase::Cancel => ("cancels", word, self.show(values)),
            },
            Answer::ActOnTerms(word, terms, _) => ("does", word, terms.iter().map(Term::to_string).collect()),
            _ => return String::new(),
        };
        format!("{verb} `{}`", spell(&self.words.get(*word).name, arguments))
    }
}

fn spell(name: &str, arguments: Vec<String>) -> String {
    if arguments.is_empty() { name.to_owned() } else { format!("{name}({:.120})", arguments.join(", ")) }
}

fn misfit((index, expected): &(usize, String)) -> Misfit {
    (*index, Text::new(expected).as_str())
}

impl Environment for RecordedHost<'_> {
    fn read(&self, word: WordId, arguments: &[Value]) -> Value {
        let kind = self.words.gives(word).unwrap_or(Type::Number);
        let asked = self.find(|answer| match answer {
            Answer::Read(known, given, value) if *known == word && is_same(given, arguments) => Some(*value),
            _ => None,
        });
        let found = asked.or_else(|| Some(self.call.facts.iter().find(|fact| fact.0 == word)?.1));
        found.filter(|value| value.kind() == kind).unwrap_or_else(|| {
            self.lack(word, self.show(arguments));
            kind.unset()
        })
    }

    fn query(&self, word: WordId, arguments: &[Term]) -> Result<Option<Vec<Term>>, Misfit> {
        let asked = inputs(self.words, word, arguments);
        let found = self.find(|answer| match answer {
            Answer::Query(known, given, rows)
                if *known == word && is_same(inputs(self.words, word, given), asked) =>
            {
                Some(rows.as_ref().map(|rows| rows.as_deref().map(<[Term]>::to_vec)).map_err(misfit))
            }
            _ => None,
        });
        found.unwrap_or_else(|| {
            self.lack(word, asked.iter().map(Term::to_string).collect());
            Ok(None)
        })
    }

    fn act(&mut self, word: WordId, arguments: &[Value], call: ActionCall) -> Progress {
        let guess = if self.words.get(word).runs { Progress::Running } else { Progress::Succeeded };
        let fits = |answer: &Answer<'static>| match answer {
            Answer::Act(known, given, was, progress)
                if (*known, *was) == (word, call) && is_same(given, arguments) =>
            {
                Some(*progress)
            }
            _ => None,
        };
        self.expect(Answer::Act(word, arguments.into(), call, guess), fits).unwrap_or(guess)
    }

    fn act_on_terms(&mut self, word: WordId, arguments: &[Term]) -> Result<Verdict, Misfit> {
        // An edit may number a plan's variables otherwise.
        let is_alike =
            |(a, b): (&Term, &Term)| matches!((a, b), (Term::Variable(..), Term::Variable(..))) || a == b;
        let fits = |answer: &Answer<'static>| match answer {
            Answer::ActOnTerms(known, given, verdict)
                if *known == word
                    && (is_same(given, arguments) || given.iter().zip(arguments).all(is_alike)) =>
            {
                Some(verdict.as_ref().cloned().map_err(misfit))
            }
            _ => None,
        };
        self.expect(Answer::ActOnTerms(word, arguments.into(), Ok(Verdict::Done)), fits)
            .unwrap_or(Ok(Verdict::Done))
    }

    fn name(&self, handle: Handle) -> Option<String> {
        Some(self.recording.name(handle, self.call.tick))
    }

    fn look_up(&self, addressee: &Addressee, _: &Directory) -> Vec<Arc<str>> {
        let found = self.find(|answer| match answer {
            Answer::LookUp(known, names) if known == addressee => Some(names.clone()),
            _ => None,
        });
        found.unwrap_or_else(|| {
            let (mut directory, tick) = (Directory::default(), self.call.tick);
            for track in self.recording.tracks().filter(|track| track.is_alive_at(tick)) {
                track.handle_at(tick).map(|handle| directory.add(handle, &track.agent));
            }
            directory.look_up(addressee)
        })
    }
}
