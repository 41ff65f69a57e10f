//! `getEnv` and `setEnv`: what reactions ask of the host's sensors and actuators.

use cunning_logic::{Symbol, Term};

use crate::event::Party;
use crate::{Centres, EnvRequest, Primitive, Request};

const MOST_UNSERVED: usize = 10_000;

impl Centres {
    /// Gives the host each `getEnv` and `setEnv` that reactions have made, and those that its answers lead to.
    ///
    /// The host returns the value that it read or set, which the centre hears as an event `from_env`. If it returns a
    /// reason why not, there is a warning and no event.
    pub fn serve_environment(&mut self, mut host: impl FnMut(&EnvRequest) -> Result<Term, String>) {
        self.unserved.advances = 0;
        self.reactor.begin(self.budget, self.explains);
        while let Some(asked) = self.unserved.pop() {
            let heard = host(&asked).and_then(|value| {
                let answer = asked.with(value);
                answer.term().clone().checked().map(|_| answer).map_err(|error| error.to_string())
            });
            match (heard, self.index_of(asked.centre)) {
                (Ok(answer), Some(index)) => {
                    self.admit(index, Party::Resource(asked.resource), answer, &mut None);
                    self.settle(&mut None);
                }
                (Err(why), _) => self.reactor.report(asked.not_done(&why)),
                (_, None) => {}
            }
        }
    }

    pub(crate) fn ask_environment(&mut self, centre: Symbol, resource: Symbol, request: &Request) {
        let mut arguments = request.term().items().cloned();
        let key = arguments.next().unwrap_or_default();
        let value = arguments.next().filter(|_| request.primitive == Primitive::SetEnv);
        let asked = EnvRequest { centre, resource, key, value };
        if self.unserved.requests.len() >= MOST_UNSERVED {
            self.reactor.report(asked.not_done(&format!("the limit of {MOST_UNSERVED} wait for the host")));
        } else if self.parts_held() + asked.parts() > self.capacity {
            self.reactor.report(asked.not_done("the centres are full"));
        } else {
            self.unserved.push(asked);
        }
    }

    /// A host that knows nothing of the environment would otherwise leave reactions waiting in silence.
    pub(crate) fn remind_of_environment(&mut self) {
        let Some(oldest) = self.unserved.requests.front() else { return };
        self.unserved.advances = self.unserved.advances.saturating_add(1);
        if self.unserved.advances == 2 {
            self.reactor.report(oldest.not_done("the host has not called `serve_environment`"));
        }
    }
}
