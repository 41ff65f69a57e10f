//! What brains say.

use std::ffi::c_char;
use std::ptr::null;

use cunning_logic::prolog::text_of;
use cunning_runtime::{Output, Reply, ReplyStatus, Report, Severity};

use crate::value::{Arena, CUNNING_NOBODY, CunningValue};

/// Why there is a report.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CunningReportKind {
    /// Plans called `.print`, or a chart has `<log>`.
    CunningPrinted,
    /// Something is probably a mistake.
    CunningWarning,
    /// Something went wrong, or an input made no sense, and everything goes on.
    CunningError,
    /// A brain has gone wrong, and is stopped until its next reload.
    CunningFaulted,
    /// An edit from a folder or from the studio was taken up.
    CunningReloaded,
    /// A request that was waiting is done. It has a `reply`.
    CunningServed,
    /// An agent that explains has made a decision. It has `json`.
    CunningDecided,
    /// It has begun something with no choice. It has `json`.
    CunningEntered,
}

/// Something that an agent has said, or that became of a file.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CunningReport {
    /// CUNNING_NOBODY for a file.
    pub agent: u64,
    /// Why there is one.
    pub kind: CunningReportKind,
    /// In `file`, from 1; or else 0.
    pub line: u32,
    /// The agent's name, or the file's.
    pub about: *const c_char,
    /// All of it, as a line for a log.
    pub text: *const c_char,
    /// NULL unless it has a place in a brain. So are the next two, unless its kind says otherwise.
    pub file: *const c_char,
    /// The decision with its options and reasons, or the element that was entered.
    pub json: *const c_char,
    /// What was served.
    pub reply: *const CunningReply,
}

/// In the order in which they were made.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the type's own sentence names them")]
pub struct CunningReports {
    pub items: *const CunningReport,
    pub count: u32,
}

/// What became of a request to a tuple centre.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CunningReply {
    /// The tuple that it read, took or added, or the list of them. It is CUNNING_NONE unless it has succeeded.
    pub result: CunningValue,
    /// A CunningProgress. It is CUNNING_RUNNING while it waits, and a report follows when it is served.
    pub progress: u32,
    /// Who asked.
    pub who: *const c_char,
    /// The request, with any match filled in.
    pub call: *const c_char,
}

pub(crate) fn lend_reply(reply: &Reply, arena: &mut Arena) -> CunningReply {
    use crate::CunningProgress::*;
    let (progress, result) = match &reply.status {
        ReplyStatus::Done(result) | ReplyStatus::Served(result) => (CunningSucceeded, arena.term(result)),
        ReplyStatus::Failed => (CunningFailed, CunningValue::NONE),
        ReplyStatus::Waiting => (CunningRunning, CunningValue::NONE),
    };
    let (who, call) = (arena.text(&text_of(reply.who)), arena.text(&reply.spelt()));
    CunningReply { result, progress: progress as u32, who, call }
}

pub(crate) fn lend_reports(reports: &[Report], arena: &mut Arena) -> CunningReports {
    if reports.is_empty() {
        return CunningReports { items: null(), count: 0 };
    }
    let all = reports.iter().map(|report| lend_report(report, arena)).collect();
    let (items, count) = arena.array(all);
    CunningReports { items, count }
}

fn lend_report(report: &Report, arena: &mut Arena) -> CunningReport {
    use CunningReportKind::*;
    let (kind, json) = match &report.output {
        Output::Problem(problem) if problem.severity == Severity::Warning => (CunningWarning, None),
        Output::Problem(_) | Output::Refused(_) => (CunningError, None),
        Output::Fault(_) => (CunningFaulted, None),
        Output::Reloaded(..) => (CunningReloaded, None),
        Output::Reply(_) => (CunningServed, None),
        Output::Decided(decision) => (CunningDecided, serde_json::to_string(decision).ok()),
        Output::Entered(element) => (CunningEntered, serde_json::to_string(element).ok()),
        _ => (CunningPrinted, None),
    };
    let (file, line) = match (&report.output, report.output.problem()) {
        (Output::Logged(place, _), _) => (Some(&*place.file), place.line),
        (_, Some(problem)) => (problem.file.as_deref(), problem.excerpt.as_ref().map_or(0, |it| it.line)),
        _ => (None, 0),
    };
    let reply = if let Output::Reply(reply) = &report.output { Some(lend_reply(reply, arena)) } else { None };
    CunningReport {
        agent: report.agent.map_or(CUNNING_NOBODY, u64::from),
        kind,
        line,
        about: arena.text(&report.about),
        text: arena.text(&report.to_string()),
        file: arena.optional_text(file),
        json: arena.optional_text(json.as_deref()),
        reply: reply.map_or(null(), |reply| arena.array(vec![reply]).0),
    }
}
