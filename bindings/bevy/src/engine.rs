use cunning_runtime::{Input, Limits, Output, Term, Text, Value, Vocabulary};

use crate::{Body, Kind, Of};

/// What a [`BrainPlugin`](crate::BrainPlugin) runs: [`Brains`], or one engine with the vocabulary of its typed calls.
/// Only this crate implements it.
pub trait Engine: Sized + 'static {
    /// Whose brain it is.
    type Kind: Kind;
    /// What [`Brain::tell`](crate::Brain::tell) takes.
    type News;

    #[doc(hidden)]
    fn into_brains(self) -> Brains<Self::Kind>;

    #[doc(hidden)]
    fn input(news: Self::News) -> Input;
}

type Read<K, T> = Box<dyn Fn(&Body<'_, K>) -> T + Send + Sync>;
type Hear<K> = Box<dyn Fn(&mut Body<'_, K>, &Output) + Send + Sync>;

/// Runs brain files of every engine, with one vocabulary. A file's extension says which engine reads it.
pub struct Brains<K: Kind> {
    pub(crate) words: Vocabulary<Of<K>>,
    pub(crate) limits: Limits,
    /// In place of the one that the extension says.
    pub(crate) engine: Option<&'static cunning_runtime::Engine>,
    pub(crate) parameters: Vec<(Text, Read<K, Value>)>,
    pub(crate) perceive: Option<Read<K, Vec<Term>>>,
    /// What is asked at each turn; with no name, the file's first choice.
    pub(crate) question: Option<Option<String>>,
    /// Takes the choices and replies, in place of [`Said`](crate::Said) messages.
    pub(crate) hear: Option<Hear<K>>,
}

impl<K: Kind> Brains<K> {
    /// With all that their files can use.
    pub fn new(words: impl Into<Vocabulary<Of<K>>>) -> Brains<K> {
        let (limits, engine, parameters, perceive, question, hear) = Default::default();
        Brains { words: words.into(), limits, engine, parameters, perceive, question, hear }
    }

    /// Says how much each brain may do.
    pub fn limits(self, limits: Limits) -> Brains<K> {
        Brains { limits, ..self }
    }
}

impl<K: Kind> Engine for Brains<K> {
    type Kind = K;
    type News = Input;

    fn into_brains(self) -> Brains<K> {
        self
    }

    fn input(input: Input) -> Input {
        input
    }
}
