//! The engine from outside.

mod environment;
mod examples;
mod guards;
mod hosting;
mod loading;
mod model;
mod names;
mod prolog;
mod semantics;

use cunning_tuples::*;

fn laws(text: &str) -> Laws {
    Laws::compile(&Source::new("laws.rsp", text)).unwrap()
}

/// One centre, `here`, and one agent, `hero`.
#[derive(Clone)]
struct Board {
    centres: Centres,
    here: Symbol,
}

impl Board {
    fn new(text: &str) -> Board {
        let mut centres = Centres::new(Seed(1));
        Board { here: centres.install("here", &laws(text)), centres }
    }

    fn ask(&mut self, request: &str) -> Reply {
        self.centres.request("hero".into(), self.here, request.parse().unwrap()).unwrap()
    }

    /// Requests are parted by `;`. Returns the last one's result.
    fn run(&mut self, requests: &str) -> String {
        let mut last = String::new();
        for request in requests.split(" ; ") {
            last = match self.ask(request) {
                Reply::Done(result) => spell(&result),
                Reply::Failed => "failed".into(),
                Reply::Waiting(_) => "waiting".into(),
            };
        }
        last
    }

    fn tuples_of(&self, centre: &str) -> String {
        self.centres.tuples(centre.into()).iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    fn tuples(&self) -> String {
        self.tuples_of("here")
    }

    fn problems(&mut self) -> String {
        Problems(self.centres.drain_problems().collect()).to_string()
    }

    fn wait(&mut self, milliseconds: u64) {
        self.centres.advance(std::time::Duration::from_millis(milliseconds));
    }

    fn saved_and_restored(&self) -> Board {
        Board {
            centres: serde_json::from_str(&serde_json::to_string(&self.centres).unwrap()).unwrap(),
            here: self.here,
        }
    }
}

/// The tuples that are left, which must not depend on explaining.
#[track_caller]
fn left(text: &str, requests: &str) -> String {
    let [quiet, explained] = [false, true].map(|explains| {
        let mut board = Board::new(text);
        board.centres.explains = explains;
        board.run(requests);
        board.tuples()
    });
    assert_eq!(quiet, explained);
    quiet
}
