use cunning_core::Problem;
use cunning_logic::{Symbol, Term};
use serde::{Deserialize, Serialize};

use crate::{Centres, Primitive, Reply, Request, Ticket};

/// An agent that asks for the same thing on each tick until it gets it. It keeps the tickets, and so its place in the queue.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Client {
    name: Symbol,
    pending: Vec<Pending>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Pending {
    centre: Symbol,
    request: Request,
    ticket: Ticket,
    is_wanted: bool,
}

impl Client {
    /// Reactions know it by this name.
    pub fn new(name: impl Into<Symbol>) -> Client {
        Client { name: name.into(), pending: Vec::new() }
    }

    /// Makes a request, or if the same one is waiting already, says what has become of that.
    pub fn ask(&mut self, centres: &mut Centres, centre: Symbol, request: Request) -> Result<Reply, Problem> {
        let earlier =
            self.pending.iter().position(|pending| pending.centre == centre && pending.request == request);
        let reply = match earlier {
            Some(index) => centres.claim(self.pending.remove(index).ticket),
            None => centres.request(self.name, centre, request.clone())?,
        };
        if let Reply::Waiting(ticket) = reply {
            self.pending.push(Pending { centre, request, ticket, is_wanted: true });
        }
        Ok(reply)
    }

    /// Withdraws all its requests, and returns the results of those that had been served.
    pub fn abandon(&mut self, centres: &mut Centres) -> Vec<Term> {
        self.pending.drain(..).filter_map(|pending| centres.cancel(pending.ticket)).collect()
    }

    /// Withdraws each request that has not been asked for since the last call of this. A tuple that was taken for one in
    /// the meantime is put back with `out`.
    pub fn withdraw_unwanted(&mut self, centres: &mut Centres) -> Result<(), Problem> {
        let unwanted: Vec<_> =
            self.pending.extract_if(.., |pending| !std::mem::take(&mut pending.is_wanted)).collect();
        for Pending { centre, request, ticket, .. } in unwanted {
            let undoing = match (centres.cancel(ticket), request.primitive) {
                (Some(taken), Primitive::In | Primitive::Uin) => Request::new(Primitive::Out, taken),
                (Some(taken), Primitive::InS) => Request::new(Primitive::OutS, taken),
                _ => continue,
            };
            centres.request(self.name, centre, undoing)?;
        }
        Ok(())
    }
}
