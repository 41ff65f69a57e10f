//! Tuple centres alone. The entity is the centre, and is told who asks it for what.

use cunning_runtime::{Input, Output, Reply, ReplyStatus, Strictness, Vocabulary};
pub use cunning_tuples::{Centres, Laws, Primitive, Request, Symbol, Term};

use crate::{Body, Brains, Engine, Kind};

/// Runs `.rsp` files.
pub struct Centre<K: Kind>(Brains<K>);

impl<K: Kind> Centre<K> {
    /// `answer` is given who asked, and the tuple once the request is served, or `None` if it was a probe that failed.
    pub fn new(answer: impl Fn(&mut Body<'_, K>, Symbol, Option<Term>) + Send + Sync + 'static) -> Centre<K> {
        Centre(Brains {
            engine: Some(&cunning_tuples::ENGINE),
            hear: Some(Box::new(move |body, output| match output {
                Output::Reply(Reply {
                    who,
                    status: ReplyStatus::Done(tuple) | ReplyStatus::Served(tuple),
                    ..
                }) => {
                    answer(body, *who, Some(tuple.clone()));
                }
                Output::Reply(Reply { who, status: ReplyStatus::Failed, .. }) => answer(body, *who, None),
                _ => {}
            })),
            ..Brains::new(Vocabulary::new().strictness(Strictness::Lenient))
        })
    }
}

impl<K: Kind> Engine for Centre<K> {
    type Kind = K;
    type News = (Symbol, Request);

    fn into_brains(self) -> Brains<K> {
        self.0
    }

    fn input((who, request): (Symbol, Request)) -> Input {
        Input::Request { who, call: request.call(None) }
    }
}
