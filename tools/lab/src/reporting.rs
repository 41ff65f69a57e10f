//! Begins a job's report with the lab's matches, and finishes it for its readers.

use serde_json::Value;

use crate::lock::lock;
use crate::record::Record;
use crate::report::{Listed, ShortNames};
use crate::{Lab, Report};

impl Lab<'_> {
    /// Every report leaves the lab through this, whole or as a draft.
    pub(crate) fn publish(&self, report: Report) -> Report {
        let are_most_failed = lock(&self.failures).are_most();
        let mut report = if are_most_failed { report.withdrawn(self) } else { report };
        let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
        report.shorten_paths(&ShortNames::new(&lock(&self.file_names), &here));
        report
    }

    /// Shows the observer the report as it stands, if it wants that.
    pub(crate) fn draft(&self, report: impl FnOnce() -> Report) {
        if self.observer.wants_drafts() {
            self.observer.drafted(&self.publish(report()));
        }
    }
}

impl Report {
    pub(crate) fn new(lab: &Lab<'_>, title: String, headline: String) -> Report {
        let is_program = lock(&lab.program_run).is_some();
        let listed = |((lineup, ..), record): (&(String, u64, String), &Record)| {
            let length = record.seconds.map(|seconds| format!(" in {seconds:.0} s")).unwrap_or_default();
            let result = match (&record.forfeit, record.winner) {
                (Some(forfeit), _) if record.is_left_out => format!("left out, since {}", forfeit.reason),
                (Some(forfeit), _) => {
                    let who = forfeit
                        .seat
                        .map_or("the rules failed".to_owned(), |seat| format!("seat {} forfeits", seat + 1));
                    let when = if is_program { String::new() } else { format!(" at tick {}", record.ticks) };
                    format!("{who}{when}: {}", forfeit.reason)
                }
                (_, Some(seat)) => format!("seat {} wins{length}, {:?}", seat + 1, record.scores),
                _ => format!("a draw{length}, {:?}", record.scores),
            };
            let seed = record.seed.to_string();
            let replay = if is_program { String::new() } else { format!("{}@{}", lab.name, record.id) };
            Listed { lineup: lineup.clone(), seed, result, forfeited: record.forfeit.is_some(), replay }
        };
        let mut matches: Vec<Listed> = lock(&lab.log).iter().map(listed).collect();
        matches.sort_by_key(|listed| !listed.forfeited);
        let headline = match matches.iter().filter(|listed| listed.forfeited).count() {
            0 => headline,
            failed => format!("{headline} {failed} of the {} matches ended in a failure.", matches.len()),
        };
        Report {
            title,
            headline,
            tables: Vec::new(),
            plots: Vec::new(),
            facts: Value::Null,
            succeeded: true,
            rules: None,
            curve: None,
            matches,
        }
    }

    /// Takes back the findings, which rest on failures and not on play. The matches stay, since they show why.
    fn withdrawn(self, lab: &Lab<'_>) -> Report {
        let mut facts = self.facts;
        for (name, fact) in facts.as_object_mut().into_iter().flatten() {
            *fact = match fact {
                _ if name == "matches" => self.matches.len().into(),
                Value::Bool(_) => false.into(),
                _ => Value::Null,
            };
        }
        let game = if lock(&lab.program_run).is_some() { "program" } else { "rules" };
        let headline = format!("Nothing was measured: both brains, or the {game}, failed on most seeds.");
        Report { facts, succeeded: false, ..Report::new(lab, self.title, headline) }
    }
}
