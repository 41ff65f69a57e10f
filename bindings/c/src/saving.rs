//! Saves of the agents, and of the game's own world for the studio's forks.

use std::collections::HashMap;
use std::ffi::{c_char, c_void};

use cunning_runtime::Handle;

use crate::callbacks::User;
use crate::inbox::{Expected, say};
use crate::runtime::{CunningRuntime, on};
use crate::status::{CunningStatus, Error, array, give, null};
use crate::value::{CUNNING_NOBODY, CunningBytes};
use crate::world::World;

/// An entity that got another handle when its game was loaded.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CunningRemap {
    /// As it was saved.
    pub saved: u64,
    /// CUNNING_NOBODY if it is gone. Brains then hold `null`, and an agent that had it is left out.
    pub now: u64,
}

/// Saves the game's own world, by calling cunning_give_save.
pub type CunningSaveWorld = Option<unsafe extern "C" fn(user: *mut c_void)>;

/// Puts the game's own world back as it was saved.
pub type CunningLoadWorld = Option<unsafe extern "C" fn(user: *mut c_void, data: *const u8, count: u32)>;

/// Every agent, with its running actions and its unread mail. The bytes carry a version, and are the same in every
/// language and on every machine. They hold no files, so load those before you restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_save(runtime: CunningRuntime, saved: *mut CunningBytes) -> CunningStatus {
    on(runtime, |host| host.lent.bytes(host.runtime.save()).map(|bytes| unsafe { give(saved, bytes) }))
}

/// Replaces every agent with those of a save. They go on exactly or, where a file has been edited since, as after a
/// reload, which `summary` describes. `remaps` lists the handles that have changed. After CUNNING_REFUSED the agents are
/// as they were.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_restore(
    runtime: CunningRuntime,
    data: *const u8,
    count: u32,
    remaps: *const CunningRemap,
    remap_count: u32,
    summary: *mut *const c_char,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let changed: HashMap<u64, u64> =
            array("remaps", remaps, remap_count)?.iter().map(|it| (it.saved, it.now)).collect();
        let remap = |Handle(saved)| {
            Some(*changed.get(&saved).unwrap_or(&saved)).filter(|&it| it != CUNNING_NOBODY).map(Handle)
        };
        let report = host.runtime.restore(array("data", data, count)?, remap, &mut host.world)?;
        give(summary, host.lent.text(&report.to_string()));
        Ok(())
    })
}

/// Lets the studio fork the game: go back to an earlier tick, play on with edited brains, and then return. The world is
/// saved twice a second while the studio can attach. Both functions are called from cunning_is_paused.
#[unsafe(no_mangle)]
pub extern "C" fn cunning_offer_saves(
    runtime: CunningRuntime,
    save: CunningSaveWorld,
    load: CunningLoadWorld,
    user: *mut c_void,
) -> CunningStatus {
    on(runtime, |host| {
        let (save, load, user) =
            (save.ok_or_else(|| null("save"))?, load.ok_or_else(|| null("load"))?, User(user));
        let save = move |world: &World| {
            let said = world.inbox.hear(Expected::Bytes, || unsafe { save({ user }.0) });
            let bytes =
                said.and_then(|said| said.and_then(|said| said.bytes).ok_or("it gave no save".to_owned()));
            bytes.map_err(|why| world.inbox.fail("save", None, &why)).ok()
        };
        let load = move |world: &mut World, saved: &Option<Vec<u8>>| {
            let Some(bytes) = saved else { return };
            let said = world
                .inbox
                .hear(Expected::Nothing, || unsafe { load({ user }.0, bytes.as_ptr(), bytes.len() as u32) });
            said.err().into_iter().for_each(|why| world.inbox.fail("load", None, &why));
        };
        host.runtime.offer_saves(save, load);
        Ok(())
    })
}

/// For the `save` of cunning_offer_saves. Gives the world's bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_give_save(data: *const u8, count: u32) -> CunningStatus {
    say(|expected, said| match expected {
        Expected::Bytes => {
            unsafe { array("data", data, count) }.map(|bytes| said.bytes = Some(bytes.to_vec()))
        }
        _ => Err(Error::argument("no save was asked for")),
    })
}
