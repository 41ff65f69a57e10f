//! The directory facilitator, by which agents find those that offer a service.
//!
//! Each agent keeps its own services. The runtime lists them in its directory; agents of the typed calls, which have no
//! such thing, mail them to those that they have met.

use std::collections::{BTreeMap, BTreeSet};

use cunning_logic::machine::SolveError;
use cunning_logic::{Symbol, Term};
use serde::{Deserialize, Serialize};

use super::{Message, Mind, Thinker, source};
use crate::library::spelt;
use crate::vocabulary::Outside;

/// The kinds of message that withdraw a service and offer one. No program can send them, since they are not atoms.
const NOTICES: [&str; 2] = ["-service", "+service"];
/// Of those that an agent offers, and of those that it subscribes to.
const MOST_SERVICES: usize = 256;
const LONGEST_NAME: usize = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Services {
    pub offered: BTreeSet<String>,
    /// With the providers that it has been told of.
    subscribed: BTreeMap<String, BTreeSet<Symbol>>,
    /// The providers that have sent it a notice.
    heard_of: BTreeMap<String, BTreeSet<Symbol>>,
}

impl Services {
    /// In order of name.
    pub fn providers(&self, service: &str, me: Symbol, host: &dyn Outside) -> BTreeSet<Symbol> {
        let others = host.providers(service).into_iter().filter(|&name| name != me);
        let heard_of = self.heard_of.get(service).into_iter().flatten().copied();
        others.chain(heard_of).chain(self.offered.contains(service).then_some(me)).collect()
    }

    /// What it costs to look up the providers of all that it subscribes to.
    pub fn work_of_looking(&self) -> i64 {
        let each =
            |(service, providers): (&String, &BTreeSet<Symbol>)| 2 + providers.len() + service.len() / 64;
        self.subscribed.iter().map(each).sum::<usize>() as i64 * super::WORK_A_STEP
    }
}

impl Mind {
    pub fn send_notice(&mut self, to: Symbol, service: &str, is_offered: bool) {
        let (force, content) = (Some(NOTICES[usize::from(is_offered)].into()), Term::text(service).into());
        self.outbox.push(Message { from: self.name, to, force, content, number: 0 });
    }

    /// Returns whether the message was a notice.
    pub fn take_notice(&mut self, message: &Message) -> bool {
        let notice = NOTICES.iter().position(|notice| message.force.is_some_and(|it| it.name() == *notice));
        let Some(is_offered) = notice.map(|index| index == 1) else { return false };
        let (service, heard_of) = (spelt(message.content()), &mut self.holdings.services.heard_of);
        let names = heard_of.entry(service.clone()).or_default();
        _ = if is_offered { names.insert(message.from) } else { names.remove(&message.from) };
        if names.is_empty() {
            heard_of.remove(&service);
        }
        true
    }

    /// Another agent is gone, with all that it offered.
    pub fn forget_agent(&mut self, name: Symbol) {
        self.acquaintances.retain(|&other| other != name);
        self.holdings.services.heard_of.values_mut().for_each(|names| _ = names.remove(&name));
    }
}

fn name_of(service: &Term) -> Result<String, String> {
    let name = Some(spelt(service)).filter(|name| name.len() <= LONGEST_NAME);
    name.ok_or_else(|| format!("the name of a service is longer than the limit of {LONGEST_NAME} bytes"))
}

impl Thinker<'_> {
    pub fn register(&mut self, service: &Term, is_offered: bool) -> Result<(), String> {
        let offered = &mut self.mind.holdings.services.offered;
        let name = name_of(service)?;
        if is_offered && offered.len() >= MOST_SERVICES && !offered.contains(&name) {
            return Err(format!("the limit is {MOST_SERVICES} services"));
        }
        if if is_offered { offered.insert(name.clone()) } else { offered.remove(&name) } {
            self.credit -= 16 * super::WORK_A_STEP;
            self.host.list_service(&name, is_offered);
            self.mind
                .acquaintances
                .clone()
                .into_iter()
                .for_each(|to| self.mind.send_notice(to, &name, is_offered));
        }
        Ok(())
    }

    pub fn subscribe(&mut self, service: &Term) -> Result<(), String> {
        let subscribed = &mut self.mind.holdings.services.subscribed;
        let name = name_of(service)?;
        if subscribed.len() >= MOST_SERVICES && !subscribed.contains_key(&name) {
            return Err(format!("the limit is {MOST_SERVICES} subscriptions"));
        }
        subscribed.entry(name).or_default();
        Ok(())
    }

    /// Believes `provider(Agent, Service)` of each that is new to a service that it has subscribed to.
    #[inline]
    pub fn hear_of_providers(&mut self) -> Result<(), SolveError> {
        let mut news = Vec::new();
        let (services, me) = (&mut self.mind.holdings.services, self.mind.name);
        for service in services.subscribed.keys().cloned().collect::<Vec<_>>() {
            let now = services.providers(&service, me, self.host);
            let before = services.subscribed.insert(service.clone(), now.clone()).unwrap_or_default();
            let fact = |&name: &Symbol| Term::literal("provider", (name, Term::text(&service)));
            news.extend(now.difference(&before).map(|name| fact(name).annotated([source("df".into())])));
        }
        news.into_iter().try_for_each(|fact| self.believe(fact, false))
    }
}
