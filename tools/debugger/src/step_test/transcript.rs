//! Writes a brain's recorded calls as the steps of a test, each with only what has changed.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use cunning_core::Problem;
use cunning_runtime::recording::{Answer, Call};
use cunning_runtime::{ActionId, Phase, Progress, Term, Value, Verdict, WordId, Words, answer};

use super::inputs::spell_input;
use super::terms::Syntax;
use super::values::{array, entry, inline_table, quoted, spell_number, spell_value};
use super::world::{Changes, fact_key, query_key, usual_verdict};

const TIMES_A_LINE: usize = 8;
const FACTS: &str = "facts";
const QUERIES: &str = "queries";
/// For a percept that the host passes in itself.
const NO_ANSWER: &str = "false";

/// Values in TOML, by their table and then their key.
pub type Tables = BTreeMap<&'static str, BTreeMap<String, String>>;

pub struct Transcript {
    words: Arc<Words>,
    /// What the test says by the end of its last step.
    now: Tables,
    /// What it says before its first.
    pub opening: Tables,
    steps: Vec<Run>,
    /// Roughly, of its text.
    pub bytes: usize,
}

/// Calls that follow one another, and differ only in their times.
struct Run {
    first_tick: u32,
    /// Empty for one call in which no time passed.
    times: Vec<Duration>,
    lines: String,
}

/// A call of an action, and what was different after it.
struct Action {
    word: WordId,
    phase: Option<Phase>,
    /// `None` if it is the usual one.
    result: Option<String>,
    changes: Tables,
}

/// One call's answers, sorted into those that hold from its start and those that an action led to.
#[derive(Default)]
struct Sorted {
    changes: Tables,
    actions: Vec<Action>,
    /// How many actions had been called when each key was last read.
    last_read: BTreeMap<(&'static str, String), usize>,
}

pub fn entries(table: &BTreeMap<String, String>) -> impl Iterator<Item = String> {
    table.iter().map(|(key, value)| entry(key, value))
}

fn inline_tables(tables: &Tables) -> impl Iterator<Item = String> {
    tables.iter().map(|(name, table)| entry(name, inline_table(entries(table))))
}

/// A list of several has a line for each.
fn list(key: &str, items: Vec<String>) -> Option<String> {
    match items.len() {
        0 => None,
        1 => Some(entry(key, array(items))),
        _ => Some(entry(key, format!("[\n  {},\n]", items.join(",\n  ")))),
    }
}

fn misfit((index, expected): &(usize, String)) -> String {
    inline_table([entry("argument", (index + 1).to_string()), entry("expected", quoted(expected))])
}

fn row(terms: &[Term]) -> String {
    quoted(&Syntax::Row.spell(&answer(terms.iter().cloned())))
}

impl Transcript {
    pub fn new(words: &Arc<Words>) -> Transcript {
        let (now, opening, steps, bytes) = Default::default();
        Transcript { words: words.clone(), now, opening, steps, bytes }
    }

    /// `running` are the brain's actions before the call, and `agents` is a line for those if they have changed.
    pub fn add(
        &mut self,
        call: &Call,
        running: Vec<(ActionId, String)>,
        agents: Option<String>,
    ) -> Result<(), Problem> {
        let Sorted { mut changes, actions, .. } = self.sort(call);
        if self.steps.is_empty() {
            self.opening = std::mem::take(&mut changes);
        }
        let inputs = call.inputs.iter().map(|input| spell_input(input, &self.words));
        let lists = [
            list("finished", finished(call, running)),
            list("inputs", inputs.collect::<Result<_, _>>()?),
            list("actions", self.spell_actions(&actions)),
        ];
        let lines = agents.into_iter().chain(inline_tables(&changes));
        let lines: String = lines.chain(lists.into_iter().flatten()).map(|line| line + "\n").collect();
        match (self.steps.last_mut(), call.elapsed) {
            (Some(last), Some(time)) if last.lines == lines && !last.times.is_empty() => {
                last.times.push(time)
            }
            _ => {
                self.bytes += lines.len();
                self.steps.push(Run { first_tick: call.tick, times: Vec::from_iter(call.elapsed), lines });
            }
        }
        Ok(())
    }

    pub fn steps(&self) -> impl Iterator<Item = String> {
        let spell = |time: &Duration| spell_number(time.as_nanos() as f64 / 1e9);
        self.steps.iter().map(move |Run { first_tick, times, lines }| {
            let time = match &times[..] {
                [] => entry("inputs_only", "true"),
                [time] => entry("seconds", spell(time)),
                [first, rest @ ..] if rest.iter().all(|time| time == first) => {
                    format!("seconds = {}\nrepeat = {}", spell(first), times.len())
                }
                _ => {
                    let rows = times
                        .chunks(TIMES_A_LINE)
                        .map(|row| Vec::from_iter(row.iter().map(spell)).join(", "));
                    list("seconds", rows.collect()).unwrap_or_default()
                }
            };
            format!("[[steps]] # tick {first_tick}\n{time}\n{lines}")
        })
    }

    fn sort(&mut self, call: &Call) -> Sorted {
        let (mut sorted, words) = (Sorted::default(), self.words.clone());
        let fact = |word, arguments: &[Value], value| {
            let key = fact_key(&words, word, Changes::read_key(&words, word, arguments).1.as_deref());
            (FACTS, key, spell_value(value, words.gives(word)))
        };
        call.facts.iter().for_each(|&(word, value)| self.note(fact(word, &[], value), &mut sorted));
        for answer in &call.answers {
            match answer {
                Answer::Read(word, arguments, value) => {
                    self.note(fact(*word, arguments, *value), &mut sorted)
                }
                Answer::Query(word, arguments, rows) => {
                    let key = query_key(&words, *word, &Changes::query_key(*word, arguments).1);
                    let rows = match rows {
                        Ok(Some(rows)) => array(rows.iter().map(|it| row(it.arguments()))),
                        Ok(None) => NO_ANSWER.to_owned(),
                        Err(refusal) => misfit(refusal),
                    };
                    let is_percept = words.get(*word).role == cunning_core::Role::Percept;
                    if rows != NO_ANSWER
                        || !is_percept
                        || self.now.get(QUERIES).is_some_and(|it| it.contains_key(&key))
                    {
                        self.note((QUERIES, key, rows), &mut sorted);
                    }
                }
                Answer::Act(word, _, call, progress) => {
                    let phase = words.get(*word).runs.then_some(call.phase);
                    let has_ended =
                        phase.is_some_and(|it| it != Phase::Cancel) && *progress != Progress::Running;
                    let result = has_ended.then(|| spell_result(*progress));
                    sorted.actions.push(Action { word: *word, phase, result, changes: Tables::new() });
                }
                Answer::ActOnTerms(word, _, verdict) => {
                    let result = match verdict {
                        Ok(verdict) if *verdict == usual_verdict(&words, *word) => None,
                        Ok(Verdict::Found(terms)) => Some(entry("found", row(terms))),
                        Ok(Verdict::Underway) => Some(spell_result(Progress::Running)),
                        Ok(Verdict::Done) => Some(spell_result(Progress::Succeeded)),
                        Ok(_) => Some(spell_result(Progress::Failed)),
                        Err(refusal) => Some(entry("misfit", misfit(refusal))),
                    };
                    sorted.actions.push(Action { word: *word, phase: None, result, changes: Tables::new() });
                }
                Answer::LookUp(..) => {}
            }
        }
        sorted
    }

    /// An answer that differs from one earlier in the call is put down to the action between them. With no action
    /// between, the host has broken its promise that reading has no effect, and the first answer stands.
    fn note(&mut self, (table, key, value): (&'static str, String, String), sorted: &mut Sorted) {
        let (now, count) = (self.now.entry(table).or_default(), sorted.actions.len());
        let changes = match (sorted.last_read.insert((table, key.clone()), count), sorted.actions.last_mut())
        {
            _ if now.get(&key) == Some(&value) => return,
            (None, _) => &mut sorted.changes,
            (Some(before), Some(action)) if before < count => &mut action.changes,
            _ => return,
        };
        changes.entry(table).or_default().insert(key.clone(), value.clone());
        now.insert(key, value);
    }

    /// A call with nothing to say is left out, unless it holds the place of a later one of its kind.
    fn spell_actions(&self, actions: &[Action]) -> Vec<String> {
        let last_to_say: BTreeMap<_, _> = (actions.iter().enumerate())
            .filter(|(_, action)| action.result.is_some() || !action.changes.is_empty())
            .map(|(index, action)| (self.kind_of(action), index))
            .collect();
        let is_needed =
            |(index, action): &(usize, &Action)| last_to_say.get(&self.kind_of(action)) >= Some(index);
        let spell = |(_, action): (usize, &Action)| {
            let (name, phase) = self.kind_of(action);
            let keys = [
                Some(entry("action", quoted(name))),
                phase.map(|it| entry("phase", quoted(it))),
                action.result.clone(),
            ];
            inline_table(keys.into_iter().flatten().chain(inline_tables(&action.changes)))
        };
        actions.iter().enumerate().filter(is_needed).map(spell).collect()
    }

    fn kind_of(&self, action: &Action) -> (&str, Option<&'static str>) {
        let phase = action.phase.map(|phase| match phase {
            Phase::Start => "start",
            Phase::Continue => "continue",
            Phase::Cancel => "cancel",
        });
        (&self.words.get(action.word).name, phase)
    }
}

fn spell_result(progress: Progress) -> String {
    let result = match progress {
        Progress::Running => "running",
        Progress::Succeeded => "succeeded",
        Progress::Failed => "failed",
    };
    entry("result", quoted(result))
}

/// The actions that the host ended between calls. They go by name, since an edit changes their ids.
fn finished(call: &Call, mut running: Vec<(ActionId, String)>) -> Vec<String> {
    let spell = |&(id, progress): &(ActionId, Progress)| {
        let index = running.iter().position(|action| action.0 == id)?;
        let (_, name) = running.remove(index);
        let older = running[..index].iter().filter(|action| action.1 == name).count();
        let nth = (older > 0).then(|| entry("nth", (older + 1).to_string()));
        Some(inline_table(
            [entry("action", quoted(&name))].into_iter().chain(nth).chain([spell_result(progress)]),
        ))
    };
    call.ended.iter().filter_map(spell).collect()
}
