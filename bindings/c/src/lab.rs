//! A game's end of the lab's two messages, on standard input and output.
#![cfg(not(target_family = "wasm"))]

use std::cell::RefCell;
use std::ffi::c_char;
use std::io::{self, Write};

use cunning_runtime::{Problem, Type, Value};
use cunning_serve::{Answer, Request};
use serde_json::Value as Json;

use crate::files::CunningFile;
use crate::handles::refuse_in_callback;
use crate::status::{CunningStatus, Error, array, give, guarded, null, one, optional_text};
use crate::value::{Arena, CunningField, CunningValue, named_values};

/// Who takes one seat of a match.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CunningSeat {
    /// One of the seat's `brains` in `cunning.toml`.
    pub brain: *const c_char,
    /// If the brain is a file, its name among the request's `files`; or else NULL.
    pub file: *const c_char,
    /// Every option of that brain, defaults included. They are numbers.
    pub options: *const CunningField,
    /// Of those.
    pub count: u32,
}

/// One match that the lab asks for.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CunningLabRequest {
    /// Take all of the match's randomness from this, so that it can be played again.
    pub seed: u64,
    /// In the order of `cunning.toml`.
    pub seats: *const CunningSeat,
    /// Every value of the rules file by its dotted key, such as "alarm.range". A table in a list is JSON text.
    pub rules: *const CunningField,
    /// Use these and not the disk, since the lab may send a file that is not there. cunning_load_all takes them.
    pub files: *const CunningFile,
    /// Of the seats.
    pub seat_count: u32,
    /// Of the rules.
    pub rule_count: u32,
    /// Of the files.
    pub file_count: u32,
}

/// How a match ended. Leave what you do not need as zero.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CunningLabAnswer {
    /// How long it took in game time.
    pub seconds: f64,
    /// One for each seat; higher is better.
    pub scores: *const f64,
    /// Numbers of the game's own, which an experiment averages.
    pub measures: *const CunningField,
    /// Why the brain of the seat `failed` forfeits the match, or NULL if none does.
    pub error: *const c_char,
    /// Of the scores.
    pub score_count: u32,
    /// Of the measures.
    pub measure_count: u32,
    /// A seat's index, or -1 for a draw.
    pub winner: i32,
    /// A seat's index.
    pub failed: u32,
}

fn lend_json(json: &Json, arena: &mut Arena) -> CunningValue {
    match json {
        Json::Bool(truth) => CunningValue::of((*truth).into()),
        Json::Number(number) => CunningValue::of(number.as_f64().unwrap_or(f64::NAN).into()),
        Json::String(text) => arena.text_value(text),
        Json::Array(items) => {
            let items = items.iter().map(|item| lend_json(item, arena)).collect();
            arena.list(items)
        }
        other => arena.text_value(&other.to_string()),
    }
}

fn lend_request(request: &Request, arena: &mut Arena) -> CunningLabRequest {
    let fields = |arena: &mut Arena, values: Vec<(&String, Json)>| {
        let fields =
            values.iter().map(|it| CunningField { name: arena.text(it.0), value: lend_json(&it.1, arena) });
        let fields = fields.collect();
        arena.array(fields)
    };
    let seats = request.seats.iter().map(|seat| {
        let (options, count) = fields(arena, seat.options.iter().map(|it| (it.0, (*it.1).into())).collect());
        CunningSeat {
            brain: arena.text(&seat.brain),
            file: arena.optional_text(seat.file.as_deref()),
            options,
            count,
        }
    });
    let seats = seats.collect();
    let files = request
        .files
        .iter()
        .map(|it| CunningFile { name: arena.text(it.0), text: arena.text(it.1) })
        .collect();
    let ((seats, seat_count), (files, file_count)) = (arena.array(seats), arena.array(files));
    let (rules, rule_count) = fields(arena, request.rules.iter().map(|it| (it.0, it.1.clone())).collect());
    CunningLabRequest { seed: request.seed, seats, rules, files, seat_count, rule_count, file_count }
}

/// Waits for the lab's next request on standard input, which lasts until this thread waits for another. It is NULL when
/// the lab has no more. Answer each with cunning_lab_answer. Whatever else the game prints is its log.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_lab_next(request: *mut *const CunningLabRequest) -> CunningStatus {
    thread_local!(static LENT: RefCell<Arena> = RefCell::default());
    guarded(|| {
        refuse_in_callback()?;
        if request.is_null() {
            return Err(null("request"));
        }
        unsafe { give(request, std::ptr::null()) };
        let line = io::stdin().lines().find(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty()));
        let Some(line) = line.transpose()? else { return Ok(()) };
        let read = serde_json::from_str(&line)
            .map_err(|error| Problem::new(format!("the request cannot be read: {error}")))?;
        let mut arena = Arena::default();
        let lent = vec![lend_request(&read, &mut arena)];
        unsafe { give(request, arena.array(lent).0) };
        LENT.set(arena);
        Ok(())
    })
}

/// Writes the answer to the last request on standard output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_lab_answer(answer: *const CunningLabAnswer) -> CunningStatus {
    guarded(|| unsafe {
        refuse_in_callback()?;
        let given = one("answer", answer)?;
        if given.winner < -1 {
            return Err(Error::argument("`winner` must be a seat's index, or -1"));
        }
        let scores = array("scores", given.scores, given.score_count)?.iter().copied();
        let mut answer = Answer::new(given.winner.try_into().ok(), scores);
        for (name, value) in named_values((given.measures, given.measure_count), |_| Some(Type::Number))? {
            if let Value::Number(value) = value {
                answer = answer.with_measure(name.as_str(), value);
            }
        }
        if given.seconds != 0.0 {
            answer = answer.with_seconds(given.seconds);
        }
        if let Some(why) = optional_text("error", given.error)? {
            answer = answer.forfeited_by(given.failed as usize, why);
        }
        // The first line break ends any line that the game has left unfinished.
        let mut output = io::stdout().lock();
        output.write_all(format!("\n{}\n", serde_json::json!(answer)).as_bytes())?;
        Ok(output.flush()?)
    })
}
