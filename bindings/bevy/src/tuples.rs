//! Tuple centres. The entity is the centre, and is told who asks it for what.

use cunning_core::{BrainElement, Problem, Problems, Seed, Source};
pub use cunning_tuples::{Centres, Laws, Primitive, Request, Symbol, Term};
use cunning_tuples::{Reply, Ticket};

use crate::engine::Turn;
use crate::{Body, Engine, Kind};

const NAME: &str = "centre";

type Answer<K> = dyn Fn(&mut Body<'_, K>, Symbol, Option<Term>) + Send + Sync;

/// Runs `.rsp` files.
pub struct Centre<K: Kind>(Box<Answer<K>>);

/// One centre's tuples, and the requests that wait in it.
pub struct Board {
    centres: Centres,
    waiting: Vec<(Symbol, Ticket)>,
}

impl<K: Kind> Centre<K> {
    /// `answer` is given who asked, and the tuple once the request is served, or `None` if it was a probe that failed.
    pub fn new(answer: impl Fn(&mut Body<'_, K>, Symbol, Option<Term>) + Send + Sync + 'static) -> Centre<K> {
        Centre(Box::new(answer))
    }
}

impl Board {
    /// Oldest first.
    pub fn tuples(&self) -> Vec<Term> {
        self.centres.tuples(Symbol::new(NAME))
    }
}

impl<K: Kind> Engine for Centre<K> {
    type Kind = K;
    type News = (Symbol, Request);
    type Compiled = Laws;
    type Mind = Board;
    type Scratch = ();

    fn compile(&self, source: &Source) -> Result<(Laws, Vec<BrainElement>, Vec<Problem>), Problems> {
        let laws = Laws::compile(source)?;
        let (parts, warnings) = (laws.parts(), laws.warnings().to_vec());
        Ok((laws, parts, warnings))
    }

    fn start(&self, laws: &Laws, seed: Seed, _: &mut Turn<'_, Self>) -> Result<Board, Problem> {
        let mut centres = Centres::new(seed);
        centres.install(NAME, laws);
        Ok(Board { centres, waiting: Vec::new() })
    }

    fn adopt(&self, _: &Laws, to: &Laws, board: &mut Board, _: &mut Turn<'_, Self>) -> Result<(), Problem> {
        board.centres.install(NAME, to);
        Ok(())
    }

    fn think(
        &self,
        _: &Laws,
        Board { centres, waiting }: &mut Board,
        turn: &mut Turn<'_, Self>,
    ) -> Result<(), Problem> {
        let Turn { body, elapsed, news, trace, warnings, .. } = turn;
        let mut settle = |who, reply| match reply {
            Reply::Waiting(ticket) => Some((who, ticket)),
            Reply::Done(tuple) => {
                self.0(body, who, Some(tuple));
                None
            }
            Reply::Failed => {
                self.0(body, who, None);
                None
            }
        };
        centres.explains = trace.is_some();
        centres.advance(*elapsed);
        for (who, request) in news.drain(..) {
            match centres.request(who, Symbol::new(NAME), request) {
                Ok(reply) => waiting.extend(settle(who, reply)),
                Err(problem) => warnings.push(problem),
            }
        }
        waiting.retain(|&(who, ticket)| settle(who, centres.claim(ticket)).is_some());
        warnings.extend(centres.drain_problems());
        if let Some(trace) = trace {
            trace
                .decided(centres.drain_decisions().map(|entry| entry.1))
                .mind("tuples", || centres.picture());
        }
        Ok(())
    }
}
