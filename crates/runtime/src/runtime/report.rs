use std::fmt;
use std::sync::Arc;

use cunning_core::Status;
use cunning_engine::{Output, Reply, ReplyStatus};
use cunning_expr::Handle;

/// Something that an agent has said, or that became of a file. It prints as a line for a log.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// `None` for a file.
    pub agent: Option<Handle>,
    /// The agent's name, or the file's.
    pub about: Arc<str>,
    /// What it says.
    pub output: Output,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let about = &self.about;
        match &self.output {
            Output::Printed(line) | Output::Logged(_, line) => write!(f, "{about}: {line}"),
            Output::Problem(problem) if self.agent.is_none() => problem.fmt(f),
            Output::Problem(problem) | Output::Refused(problem) => write!(f, "{about}: {problem}"),
            Output::Fault(problem) => write!(f, "{about} is stopped until its next reload: {problem}"),
            Output::Reloaded(file, report) => write!(f, "{file} is reloaded: {report}"),
            Output::Chose { choice, option, .. } => {
                write!(f, "{about}: {choice}: {}", option.as_deref().unwrap_or("nothing"))
            }
            Output::Reply(reply @ Reply { who, status, .. }) => {
                let status = match status {
                    ReplyStatus::Done(_) => "done",
                    ReplyStatus::Failed => "failed",
                    ReplyStatus::Waiting => "waiting",
                    ReplyStatus::Served(_) => "served",
                };
                write!(f, "{about}: {status}: {} for {who}", reply.spelt())
            }
            Output::Decided(decision) => {
                match decision.options.iter().find(|option| option.status == Status::Chosen) {
                    Some(chosen) => {
                        write!(f, "{about}: {} {}: {}", decision.question, chosen.label, chosen.reason)
                    }
                    None => write!(f, "{about}: {} Nothing applies.", decision.question),
                }
            }
            Output::Entered(element) => write!(f, "{about}: begins {}", element.name),
            other => write!(f, "{about}: {other:?}"),
        }
    }
}
