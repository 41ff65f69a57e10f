//! How a call fails, and the checks on what it is given.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use cunning_runtime::{Problem, Problems};

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CunningStatus {
    /// It was done.
    CunningOk,
    /// A file has a mistake, or the call makes no sense as things stand, as for an agent that is not there.
    CunningRefused,
    /// A handle is 0, has been freed, or is of another kind.
    CunningBadHandle,
    /// A pointer is NULL, or a number is out of range.
    CunningBadArgument,
    /// Some text is not UTF-8.
    CunningBadText,
    /// The call came from within a callback.
    CunningInCallback,
    /// Another thread is in a call on the same handle.
    CunningBusy,
    /// A callback failed. The call went on to its end with an unset value or a failed action, and the runtime is sound.
    CunningCallbackFailed,
    /// Cunning has a fault of its own. The handle can only be freed.
    CunningPanicked,
}

#[derive(Debug)]
pub(crate) struct Error {
    pub(crate) status: CunningStatus,
    pub(crate) message: String,
    pub(crate) file: String,
    pub(crate) line: u32,
}

pub(crate) type Outcome<T = ()> = Result<T, Error>;

impl Error {
    pub(crate) fn new(status: CunningStatus, message: impl Into<String>) -> Error {
        Error { status, message: message.into(), file: String::new(), line: 0 }
    }

    pub(crate) fn argument(message: impl Into<String>) -> Error {
        Error::new(CunningStatus::CunningBadArgument, message)
    }
}

impl From<Problems> for Error {
    fn from(problems: Problems) -> Error {
        let first = problems.0.first();
        Error {
            file: first.and_then(|problem| problem.file.clone()).unwrap_or_default(),
            line: first.and_then(|problem| problem.excerpt.as_ref()).map_or(0, |excerpt| excerpt.line),
            ..Error::new(CunningStatus::CunningRefused, problems.to_string())
        }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Error {
        Problems::from(problem).into()
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::new(CunningStatus::CunningRefused, error.to_string())
    }
}

thread_local!(static LAST_ERROR: RefCell<(CString, CString, u32)> = RefCell::default());

/// The body of every function, so that no panic leaves it.
pub(crate) fn guarded(work: impl FnOnce() -> Outcome) -> CunningStatus {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let said =
            panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        Err(Error::new(
            CunningStatus::CunningPanicked,
            format!("Cunning has a fault: {}", said.unwrap_or("a panic")),
        ))
    });
    let Err(Error { status, message, file, line }) = outcome else { return CunningStatus::CunningOk };
    // This fails only while the thread is ending.
    _ = LAST_ERROR.try_with(|last| last.replace((c_string(&message), c_string(&file), line)));
    status
}

/// Why this thread's last failed call failed. It lasts until another fails. A callback may call this and the next two.
#[unsafe(no_mangle)]
pub extern "C" fn cunning_error_message() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().0.as_ptr()).unwrap_or(c"".as_ptr())
}

/// The brain's file that the error is about, or empty text.
#[unsafe(no_mangle)]
pub extern "C" fn cunning_error_file() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().1.as_ptr()).unwrap_or(c"".as_ptr())
}

/// The line of that file, from 1, or else 0.
#[unsafe(no_mangle)]
pub extern "C" fn cunning_error_line() -> u32 {
    LAST_ERROR.try_with(|last| last.borrow().2).unwrap_or(0)
}

/// The release of the library, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn cunning_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// C's text would end at a zero inside it.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// `name` is that of the argument, for messages.
pub(crate) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Outcome<&'a str> {
    unsafe { optional_text(name, pointer) }?.ok_or_else(|| null(name))
}

pub(crate) unsafe fn optional_text<'a>(name: &str, pointer: *const c_char) -> Outcome<Option<&'a str>> {
    let read = |error: std::str::Utf8Error| {
        Error::new(
            CunningStatus::CunningBadText,
            format!("`{name}` is not UTF-8 at byte {}", error.valid_up_to()),
        )
    };
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str().map_err(read)).transpose()
}

pub(crate) unsafe fn array<'a, T>(name: &str, pointer: *const T, count: u32) -> Outcome<&'a [T]> {
    match (count, pointer.is_null()) {
        (0, _) => Ok(&[]),
        (_, true) => Err(null(name)),
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, count as usize) }),
    }
}

pub(crate) unsafe fn one<'a, T>(name: &str, pointer: *const T) -> Outcome<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

/// Writes a result, if the caller wants it.
pub(crate) unsafe fn give<T>(result: *mut T, value: T) {
    if !result.is_null() {
        unsafe { result.write(value) }
    }
}

/// The member of an enum that has this number.
pub(crate) fn member<T: Copy>(name: &str, members: &[T], number: u32) -> Outcome<T> {
    members
        .get(number as usize)
        .copied()
        .ok_or_else(|| Error::argument(format!("`{name}` cannot be {number}")))
}

pub(crate) fn null(name: &str) -> Error {
    Error::argument(format!("`{name}` is NULL"))
}
