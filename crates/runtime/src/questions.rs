//! The questions that a brain has asked by mail, and those that it has been asked, until each is answered.
//!
//! Whichever side goes away, the other is told: an asker gets `false`, and a receiver hears that the question is
//! withdrawn, so that no tuple is taken for one who no longer waits.

use std::collections::BTreeMap;
use std::sync::Arc;

use cunning_engine::{Content, Directory, Identity, Input, Mail, Output};
use cunning_expr::Handle;
use serde::{Deserialize, Serialize};

/// A question has one number in the mail, and another inside each brain. So an answer is never taken for that of
/// another brain, or of an earlier agent of the same name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Questions {
    /// By their numbers in the mail, each with the brain's own number.
    asked: BTreeMap<u64, Open>,
    /// By the numbers that the brain was given, each with its number in the mail.
    owed: BTreeMap<u64, Open>,
    last_owed: u64,
    /// The directory's count of departures, when everyone was last known to be there.
    #[serde(skip)]
    checked: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Open {
    peer: Arc<str>,
    number: u64,
    /// Tells the peer from a later agent of its name.
    #[serde(skip)]
    handle: Option<Handle>,
}

impl Open {
    fn new(peer: &Arc<str>, number: u64, directory: &Directory) -> Open {
        Open { peer: peer.clone(), number, handle: directory.handle(peer) }
    }

    fn is_gone(&mut self, directory: &Directory) -> bool {
        directory.handle(&self.peer).is_none_or(|handle| *self.handle.get_or_insert(handle) != handle)
    }
}

fn no(question: u64) -> Content {
    Content::Message { force: None, literal: false.into(), question }
}

impl Questions {
    /// The mail as the brain is to read it; `None` if it is about a question that is not open here.
    pub fn receive(&mut self, mut mail: Mail, directory: &Directory) -> Option<Mail> {
        match &mut mail.content {
            Content::Message { force: Some(_), question: question @ 1.., .. } => {
                self.last_owed += 1;
                let open = Open::new(&mail.from, std::mem::replace(question, self.last_owed), directory);
                self.owed.insert(self.last_owed, open);
            }
            Content::Message { force: None, question, .. } => *question = self.asked.remove(question)?.number,
            Content::Withdrawal(question) => {
                let is_it = |_: &u64, open: &mut Open| open.number == *question && open.peer == mail.from;
                *question = self.owed.extract_if(.., is_it).next()?.0;
            }
            _ => {}
        }
        Some(mail)
    }

    /// Numbers what the brain has sent. It is false if that is about a question that is no longer open.
    pub fn send(
        &mut self,
        mail: &mut Mail,
        (identity, file): (&Identity, &str),
        directory: &Directory,
    ) -> bool {
        let posted = |own: u64| identity.seed.derive(file, own).0.max(1);
        match &mut mail.content {
            Content::Message { force: Some(_), question: question @ 1.., .. } => {
                let own = std::mem::replace(question, posted(*question));
                self.asked.insert(*question, Open::new(&mail.to, own, directory));
                true
            }
            Content::Message { force: None, question, .. } => {
                self.owed.remove(question).map(|open| *question = open.number).is_some()
            }
            Content::Withdrawal(question) => {
                *question = posted(*question);
                self.asked.remove(question).map(|open| mail.to = open.peer).is_some()
            }
            _ => true,
        }
    }

    /// What those who have left the directory would have said, as the brain is to read it.
    pub fn farewells(&mut self, me: &Arc<str>, directory: &Directory) -> Vec<Input> {
        // A host that lists nobody delivers the mail in its own way.
        if self.checked.replace(directory.departures()) == self.checked || directory.handle(me).is_none() {
            return Vec::new();
        }
        let asked = self.asked.extract_if(.., |_, open| open.is_gone(directory));
        let owed = self.owed.extract_if(.., |_, open| open.is_gone(directory));
        (asked.map(|(_, open)| (open.peer, no(open.number))))
            .chain(owed.map(|(number, open)| (open.peer, Content::Withdrawal(number))))
            .map(|(from, content)| Input::Mail(Mail { from, to: me.clone(), content }))
            .collect()
    }

    /// What a brain that stops must tell the others.
    pub fn close(self, me: &Arc<str>) -> impl Iterator<Item = Output> {
        (self.asked.into_iter().map(|(number, open)| (open.peer, Content::Withdrawal(number))))
            .chain(self.owed.into_values().map(|open| (open.peer, no(open.number))))
            .map(|(to, content)| Output::Mail(Mail { from: me.clone(), to, content }))
    }
}
