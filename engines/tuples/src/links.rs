//! Takes a request from one centre to another.

use cunning_core::Problem;
use cunning_logic::Symbol;

use crate::Centres;
use crate::address::Address;
use crate::centres::Asked;
use crate::event::{Party, Phase};
use crate::reacting::Link;

/// A link to a new name makes a centre, up to this many.
const MOST_CENTRES: usize = 1000;

impl Centres {
    pub(crate) fn deliver(&mut self, Link { from, to, request }: Link, asked: &mut Asked) {
        if request.primitive.is_of_environment() {
            return self.ask_environment(from, to, &request);
        }
        let Some(sender) = self.index_of(from) else { return };
        let Some(index) = self.index_of(to).or_else(|| self.substitute(sender, to)) else { return };
        if index != sender && self.all[sender].store.reactions.iter().any(|it| it.guards.hear_departures) {
            let (target, time) = (self.all[index].name, self.age_of(sender));
            let event = request.event(Party::Centre(from), target, Phase::Invocation, None, time);
            self.raise(sender, Some(request.primitive), || event);
            self.serve(sender, asked);
        }
        self.admit(index, Party::Centre(from), request, asked);
    }

    /// The centre that takes a link to an address where there is none.
    fn substitute(&mut self, sender: usize, to: Symbol) -> Option<usize> {
        let (from, address) = (self.all[sender].name, Address::named(to));
        let warning = |upshot: String| {
            Problem::new(format!("`{from}` links to `{to}`, which is no centre: {upshot}")).into_warning()
        };
        let advice = format!("to put a centre on that node, name it or its file `{to}`");
        if let Some(index) = self.stand_in(sender, &address) {
            if !self.stood_in_for.contains(&to) {
                self.stood_in_for.extend((self.stood_in_for.len() < MOST_CENTRES).then_some(to));
                let upshot = format!("`{}`, which was given no node, stands in for it", self.all[index].name);
                self.reactor.report(warning(upshot).with_help(advice));
            }
            return Some(index);
        }
        let is_room = self.all.len() < MOST_CENTRES;
        let upshot = if is_room { "it is made, with no laws" } else { "there are too many to make another" };
        let mut problem = warning(upshot.to_owned());
        problem.help = address.has_node().then_some(advice);
        self.reactor.report(problem);
        is_room.then(|| self.found(to))
    }

    /// Programs for several nodes are tried on several ports of one machine, and then come as files that name no
    /// node. Such a centre is the one that is meant, unless the sender knows two of that name.
    fn stand_in(&self, sender: usize, address: &Address) -> Option<usize> {
        let knows_another = self.all[sender].laws.0.names.links_to_namesake(address);
        let index = self.index_of(address.without_node().symbol())?;
        let is_unplaced = index != sender && !Address::named(self.all[index].name).has_node();
        (address.is_at_another_local_port() && is_unplaced && !knows_another).then_some(index)
    }
}
