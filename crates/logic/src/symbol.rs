use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{self, AtomicUsize};
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::limits::SolveError;

/// A name, kept once for the life of the process, so that comparing two costs one instruction.
/// Its order, hash and saved form depend on its spelling alone.
#[derive(Clone, Copy)]
pub struct Symbol(&'static SymbolRecord);

struct SymbolRecord {
    name: &'static str,
    hash: u64,
}

/// FNV-1a. Saved minds hold its results, so it cannot change.
pub const fn fingerprint(text: &str) -> u64 {
    let (mut hash, mut at) = (0xcbf2_9ce4_8422_2325_u64, 0);
    while at < text.len() {
        hash = (hash ^ text.as_bytes()[at] as u64).wrapping_mul(0x100_0000_01b3);
        at += 1;
    }
    hash
}

macro_rules! known {
    ($($constant:ident = $name:literal),*) => {
        /// The names that the machinery itself looks for.
        #[doc(hidden)]
        pub mod known {
            use super::{SymbolRecord, Symbol, fingerprint};
            $(pub static $constant: Symbol = Symbol({
                static ENTRY: SymbolRecord = SymbolRecord { name: $name, hash: fingerprint($name) };
                &ENTRY
            });)*
            pub(super) static ALL: &[&Symbol] = &[$(&$constant),*];
        }
    };
}

known!(
    ANYTHING = "_",
    TRUE = "true",
    FALSE = "false",
    SOURCE = "source",
    SELF = "self",
    PERCEPT = "percept",
    DEFAULT = "default",
    KQML_RECEIVED = "kqml_received",
    NO_LABEL = "nolabel",
    PLAN = "{<-}",
    BODY = "{;}",
    RULE = "{:-}"
);

static SYMBOLS: LazyLock<Mutex<FxHashMap<&'static str, Symbol>>> =
    LazyLock::new(|| Mutex::new(known::ALL.iter().map(|&&symbol| (symbol.name(), symbol)).collect()));

static BYTES: AtomicUsize = AtomicUsize::new(0);
pub(crate) const MOST_BYTES: usize = 64 << 20;
/// Beside its spelling.
const BYTES_A_SYMBOL: usize = 128;

/// Symbols are never freed, so a running program asks this before it makes one from text.
pub fn room_for_names() -> Result<(), SolveError> {
    if BYTES.load(atomic::Ordering::Relaxed) < MOST_BYTES { Ok(()) } else { Err(SolveError::Names) }
}

impl Symbol {
    /// The symbol with this spelling. It takes a lock, so keep those that are used often.
    pub fn new(name: &str) -> Symbol {
        let mut symbols = SYMBOLS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&symbol) = symbols.get(name) {
            return symbol;
        }
        BYTES.fetch_add(name.len() + BYTES_A_SYMBOL, atomic::Ordering::Relaxed);
        let name = &*name.to_owned().leak();
        *symbols
            .entry(name)
            .or_insert(Symbol(Box::leak(Box::new(SymbolRecord { name, hash: fingerprint(name) }))))
    }

    /// Its spelling.
    #[inline]
    pub fn name(self) -> &'static str {
        self.0.name
    }
}

impl From<&str> for Symbol {
    fn from(name: &str) -> Symbol {
        Symbol::new(name)
    }
}

impl PartialEq for Symbol {
    #[inline]
    fn eq(&self, other: &Symbol) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Ord for Symbol {
    fn cmp(&self, other: &Symbol) -> Ordering {
        if self == other { Ordering::Equal } else { self.name().cmp(other.name()) }
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Symbol) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Symbol {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Symbol {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Symbol, D::Error> {
        String::deserialize(deserializer).map(|name| Symbol::new(&name))
    }
}
