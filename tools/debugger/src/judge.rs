//! Judges what an agent chose against what a test of any format expects.

use cunning_core::games::AgentId;
use cunning_core::{BrainElement, Candidate, Problem, Source, Status, Ticks};
use cunning_runtime::UnknownName;
use cunning_runtime::recording::uses_word;
use serde::Serialize;
use ts_rs::TS;

use crate::names::{Identity, stem_of};
use crate::{DecisionLog, Reason, Step, is_called};

pub const LONGEST_WITHIN: u32 = 100_000;

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export_to = "debugger.ts")]
pub struct Verdict {
    pub passed: bool,
    /// What was expected, and what happened.
    pub summary: String,
    /// For a failure, why.
    pub reasons: Vec<Reason>,
}

pub struct Judge<'a> {
    source: &'a Source,
    wanted: &'a str,
    should: bool,
    pub parts: Vec<BrainElement>,
    pub account: DecisionLog,
    /// The first time that it chose the option.
    pub taken: Option<(Ticks, String)>,
    /// How the summary gives that time, such as "at tick". `None` if the test has only one moment.
    pub dated: Option<&'static str>,
    /// Where the match stopped, if that was before the test's time was up.
    pub cut_short_at: Option<Ticks>,
}

/// Refuses a name unless the test lists it as `undeclared`.
pub fn refuse_undeclared(unknown: UnknownName, undeclared: &[String]) -> Result<(), Problem> {
    let UnknownName { name, problem, .. } = unknown;
    let way_out = format!("if the name is meant, add `undeclared = [\"{name}\"]` to the test");
    match &problem.help {
        _ if undeclared.contains(&name) => Ok(()),
        Some(help) => Err(problem.clone().with_help(format!("{help}\n{way_out}"))),
        None => Err(problem.with_help(way_out)),
    }
}

impl<'a> Judge<'a> {
    /// From a test's keys of these names.
    pub fn new(
        source: &'a Source,
        (should, should_not): (&'a Option<String>, &'a Option<String>),
        within: Option<u32>,
    ) -> Result<Judge<'a>, Problem> {
        let at = |key: &str, message: &str| source.at_key(key, Problem::new(message));
        let (wanted, should) = match (should, should_not) {
            (Some(wanted), None) => (wanted, true),
            (None, Some(wanted)) => (wanted, false),
            _ => return Err(at("should_not", "a test has either `should` or `should_not`")),
        };
        if within.is_some_and(|within| !(1..=LONGEST_WITHIN).contains(&within)) {
            return Err(at("within", &format!("`within` is from 1 to {LONGEST_WITHIN}")));
        }
        let (parts, account, taken, dated, cut_short_at) = Default::default();
        Ok(Judge { source, wanted, should, parts, account, taken, dated, cut_short_at })
    }

    pub fn take_in(&mut self, step: &Step, agent: AgentId) {
        step.file_under(agent, &mut self.account);
        self.taken = self.taken_in(step, agent);
    }

    pub fn taken_in(&self, step: &Step, agent: AgentId) -> Option<(Ticks, String)> {
        let deed = step.deeds().find(|deed| deed.0 == agent && is_called(deed.1, self.wanted));
        deed.map(|deed| (step.tick, deed.1.label.to_owned()))
    }

    /// Whether any of these words of the host's was weighed in a step, up to the decision that took the option.
    pub fn rests_on(&self, step: &Step, words: &[String]) -> bool {
        let is_it = |option: &Candidate| option.status == Status::Chosen && is_called(option, self.wanted);
        let last = step.explanations.iter().position(|decision| decision.options.iter().any(is_it));
        let decisions = step.explanations.iter().take(last.map_or(usize::MAX, |last| last + 1));
        decisions.flat_map(|it| &it.options).any(|option| words.iter().any(|word| uses_word(option, word)))
    }

    /// A name that nothing has is an error, or a misspelt `should_not` would pass for ever.
    pub fn verdict(&self, who: &str) -> Result<Verdict, Problem> {
        let (wanted, reasons) = (self.wanted, self.account.why_not(self.wanted, &self.parts));
        let is_written = self.parts.iter().any(|part| is_called(part, wanted));
        if self.taken.is_none() && reasons.is_err() && !is_written {
            return Err(self
                .source
                .at_key(if self.should { "should" } else { "should_not" }, self.unknown()));
        }
        let passed = self.should == self.taken.is_some();
        let when = |tick: Ticks| self.dated.map(|dated| format!(" {dated} {tick}")).unwrap_or_default();
        let until = self
            .cut_short_at
            .map(|tick| format!(" before the match stopped at tick {tick}"))
            .unwrap_or_default();
        let summary = match (&self.taken, self.should) {
            (Some((tick, label)), true) => format!("{who} chose `{label}`{}", when(*tick)),
            (Some((tick, label)), false) => {
                format!("{who} should not choose `{wanted}`, but chose `{label}`{}", when(*tick))
            }
            (None, true) => format!("{who} should choose `{wanted}`, but did not{until}"),
            (None, false) => {
                let unweighed = self.never_weighed(reasons.as_deref().unwrap_or_default());
                format!("{who} did not choose `{wanted}`{until}{unweighed}")
            }
        };
        Ok(Verdict { passed, summary, reasons: reasons.ok().filter(|_| !passed).unwrap_or_default() })
    }

    /// Such a test passes whatever the option's condition is, which its author may not intend.
    fn never_weighed(&self, reasons: &[Reason]) -> String {
        let is_it = |part: &&BrainElement| is_called(*part, self.wanted) && !part.when.is_empty();
        let part = self.parts.iter().find(is_it).filter(|_| reasons.iter().all(|it| it.status.is_none()));
        part.map(|it| format!(", but never weighed it: it is considered only {}", it.when))
            .unwrap_or_default()
    }

    fn unknown(&self) -> Problem {
        let problem = Problem::new(format!("the brains have nothing called `{}`", self.wanted));
        let stem = stem_of(self.wanted);
        let namesakes = self.parts.iter().filter(|part| stem.is_some() && stem_of(&part.id) == stem);
        let namesakes: Vec<_> =
            namesakes.map(|part| format!("`{}` at {}", part.id, part.source)).take(8).collect();
        if !namesakes.is_empty() {
            return problem.with_help(format!(
                "an id changes when its line is edited; there is now {}",
                namesakes.join(", ")
            ));
        }
        let written = self.parts.iter().flat_map(|part| Identity::from(part).spellings());
        let labels = self.account.standings.keys().map(|label| &**label);
        problem.suggesting(self.wanted, written.chain(labels).collect::<std::collections::BTreeSet<_>>())
    }
}
