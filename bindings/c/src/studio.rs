//! Recording, and the link to the studio.

use std::ffi::c_char;

use cunning_runtime::{Problem, RecordOptions};

use crate::runtime::{CunningRuntime, on};
use crate::status::{CunningStatus, array, give, one, optional_text, text};
use crate::value::CunningBytes;

/// What is recorded, and how much of it is kept. Leave what you do not need as zero.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CunningRecordOptions {
    /// The bytes to keep, from 64 KiB to 256 MiB. It is usually 64 MiB. Past that the oldest are forgotten.
    pub memory: u32,
    /// How many brains are recorded at once. It is usually 10,000.
    pub most_brains: u32,
    /// The name that the studio shows.
    pub game: *const c_char,
    /// A folder into which the recording is written when a fault stops a brain.
    pub fault_folder: *const c_char,
    /// Facts to record at every step, whether a brain reads them or not, so that an edit which does can be tried on the past.
    pub always: *const *const c_char,
    /// Of those.
    pub always_count: u32,
}

/// Records all that each brain is told from now on, so that it can be run again with no game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_record(
    runtime: CunningRuntime,
    options: *const CunningRecordOptions,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let given = one("options", options)?;
        let mut options = RecordOptions::new(text("game", given.game)?);
        for &fact in array("always", given.always, given.always_count)? {
            options = options.always([text("always", fact)?]);
        }
        if given.memory > 0 {
            options = options.memory(given.memory as usize);
        }
        if given.most_brains > 0 {
            options = options.most_brains(given.most_brains);
        }
        if let Some(folder) = optional_text("fault_folder", given.fault_folder)? {
            options = options.on_fault(folder);
        }
        Ok(host.runtime.record(options)?)
    })
}

/// The contents of a `.recording` file with all that is still recorded. `cunning replay` opens that with no game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_recording(
    runtime: CunningRuntime,
    recording: *mut CunningBytes,
) -> CunningStatus {
    on(runtime, |host| {
        let bytes = host.runtime.recording().ok_or_else(|| Problem::new("nothing has been recorded"))?;
        host.lent.bytes(bytes).map(|bytes| unsafe { give(recording, bytes) })
    })
}

/// Writes that file. It replaces only an earlier recording.
#[unsafe(no_mangle)]
#[cfg(not(target_family = "wasm"))]
pub unsafe extern "C" fn cunning_write_recording(
    runtime: CunningRuntime,
    path: *const c_char,
) -> CunningStatus {
    on(runtime, |host| Ok(host.runtime.write_recording(unsafe { text("path", path) }?)?))
}

/// Lets `cunning studio --attach PORT` show and rewind every brain, and send edits. It begins to record. Port 0 takes any
/// free one of 127.0.0.1, and `taken` gets the port. Only a studio of the same user can attach.
#[unsafe(no_mangle)]
#[cfg(not(target_family = "wasm"))]
pub unsafe extern "C" fn cunning_attach_studio(
    runtime: CunningRuntime,
    game: *const c_char,
    port: u16,
    taken: *mut u16,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let listened = host.runtime.attach_studio(text("game", game)?, port);
        give(
            taken,
            listened.map_err(|error| Problem::new(format!("cannot listen on port {port}: {error}")))?,
        );
        Ok(())
    })
}

/// Whether the studio wants the game to skip this frame, its step included. A game that asks before each frame can be
/// paused and stepped, and stops at breakpoints. It is false while no studio is attached.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_is_paused(runtime: CunningRuntime, is_paused: *mut bool) -> CunningStatus {
    on(runtime, |host| {
        unsafe { give(is_paused, host.runtime.is_paused(&mut host.world)) };
        Ok(())
    })
}

/// Marks something that happened on the studio's timeline, such as "the alarm goes off".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_mark(runtime: CunningRuntime, what: *const c_char) -> CunningStatus {
    on(runtime, |host| unsafe { text("what", what) }.map(|what| host.runtime.mark(what)))
}
