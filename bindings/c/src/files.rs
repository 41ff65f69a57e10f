//! Loading and reloading.

use std::ffi::c_char;

use cunning_runtime::Source;

use crate::runtime::{CunningRuntime, on};
use crate::status::{CunningStatus, Error, Outcome, array, give, text};

/// A brain's file. The ending of its name says which engine runs it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the type's own sentence names them")]
pub struct CunningFile {
    pub name: *const c_char,
    pub text: *const c_char,
}

unsafe fn source(name: *const c_char, contents: *const c_char) -> Outcome<Source> {
    let name = unsafe { text("name", name) }?;
    Ok(Source::new(name, unsafe { text(name, contents) }?))
}

unsafe fn sources(files: *const CunningFile, count: u32) -> Outcome<Vec<Source>> {
    unsafe { array("files", files, count)?.iter().map(|file| source(file.name, file.text)).collect() }
}

/// Loads one brain from its text. A file that it includes or runs must be loaded before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_load(
    runtime: CunningRuntime,
    name: *const c_char,
    text: *const c_char,
) -> CunningStatus {
    on(runtime, |host| Ok(host.runtime.load(&[unsafe { source(name, text) }?])?))
}

/// Loads one brain of several files, under the name of the first: plans that make one agent, or centres that can link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_load_joined(
    runtime: CunningRuntime,
    files: *const CunningFile,
    count: u32,
) -> CunningStatus {
    on(runtime, |host| match count {
        0 => Err(Error::argument("a brain needs a file")),
        _ => Ok(host.runtime.load(&unsafe { sources(files, count) }?)?),
    })
}

/// Loads every brain among these files, as if they were a folder's. They may name one another, in any order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_load_all(
    runtime: CunningRuntime,
    files: *const CunningFile,
    count: u32,
) -> CunningStatus {
    on(runtime, |host| Ok(host.runtime.load_all(unsafe { sources(files, count) }?)?))
}

/// Loads every brain in a folder and below it, each under its name there. After an error, none is loaded.
#[unsafe(no_mangle)]
#[cfg(not(target_family = "wasm"))]
pub unsafe extern "C" fn cunning_load_folder(runtime: CunningRuntime, path: *const c_char) -> CunningStatus {
    on(runtime, |host| Ok(host.runtime.load_folder(unsafe { text("path", path) }?)?))
}

/// Takes up another version of a file that is loaded. Agents keep what still fits, and `summary` says what that was.
/// A file with a mistake changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_reload(
    runtime: CunningRuntime,
    name: *const c_char,
    text: *const c_char,
    summary: *mut *const c_char,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let report = host.runtime.reload(source(name, text)?, &mut host.world)?;
        give(summary, host.lent.text(&report.to_string()));
        Ok(())
    })
}

/// Takes up the files of the loaded folders that are new or have changed. The next step reports what came of each.
/// It reads them all, so call it about once a second.
#[unsafe(no_mangle)]
#[cfg(not(target_family = "wasm"))]
pub extern "C" fn cunning_reload_folders(runtime: CunningRuntime) -> CunningStatus {
    on(runtime, |host| {
        host.runtime.reload_folders(&mut host.world);
        Ok(())
    })
}
