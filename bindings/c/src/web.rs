//! What the JavaScript package needs beside the C interface: memory, a way to be called back, and a link to the studio
//! whose bytes it carries itself. The header leaves these out.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::ffi::{c_char, c_void};

use cunning_runtime::{IS_SHIPPING, Problem};

use crate::call::{CunningCall, CunningFunction};
use crate::runtime::{CunningRuntime, on};
use crate::saving::cunning_offer_saves;
use crate::status::{CunningStatus, array, give, text};
use crate::value::CunningBytes;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn call(user: *mut c_void, call: *mut CunningCall);
    fn save(user: *mut c_void);
    fn load(user: *mut c_void, data: *const u8, count: u32);
}

fn layout(size: u32) -> Option<Layout> {
    Layout::from_size_align(size.max(1) as usize, 8).ok()
}

#[unsafe(no_mangle)]
extern "C" fn web_allocate(size: u32) -> *mut u8 {
    layout(size).map_or(std::ptr::null_mut(), |layout| unsafe { alloc_zeroed(layout) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn web_free(memory: *mut u8, size: u32) {
    layout(size).into_iter().for_each(|layout| unsafe { dealloc(memory, layout) });
}

/// The function of every word. JavaScript cannot make a pointer to its own.
#[unsafe(no_mangle)]
extern "C" fn web_function() -> CunningFunction {
    Some(call)
}

#[unsafe(no_mangle)]
extern "C" fn web_offer_saves(runtime: CunningRuntime, user: *mut c_void) -> CunningStatus {
    cunning_offer_saves(runtime, Some(save), Some(load), user)
}

#[unsafe(no_mangle)]
extern "C" fn web_is_shipping() -> bool {
    IS_SHIPPING
}

#[unsafe(no_mangle)]
unsafe extern "C" fn web_open_link(runtime: CunningRuntime, game: *const c_char) -> CunningStatus {
    on(runtime, |host| unsafe { text("game", game) }.map(|game| host.runtime.attach_studio_by_pipe(game)))
}

/// A socket has opened or, if `key` is NULL, has closed.
#[unsafe(no_mangle)]
unsafe extern "C" fn web_connect(
    runtime: CunningRuntime,
    key: *const c_char,
    challenge: *const c_char,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        match host.runtime.studio_pipe() {
            _ if IS_SHIPPING => {}
            Some(pipe) if key.is_null() => pipe.disconnect(),
            Some(pipe) => pipe.connect(text("key", key)?, text("challenge", challenge)?)?,
            None => {}
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn web_exchange(
    runtime: CunningRuntime,
    heard: *const u8,
    count: u32,
    said: *mut CunningBytes,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let pipe = if IS_SHIPPING { None } else { host.runtime.studio_pipe() };
        let pipe = pipe.ok_or_else(|| Problem::new("there is no link to the studio"))?;
        let bytes = pipe.exchange(array("heard", heard, count)?)?;
        host.lent.bytes(bytes).map(|bytes| give(said, bytes))
    })
}
