//! What the page has asked to be kept told of: an agent, and a stretch of the timeline.

use cunning_core::Ticks;
use cunning_core::games::AgentId;

use crate::messages::{Topic, Update};
use crate::subject::{Eyes, Subject};

#[derive(Default)]
pub struct Subscription {
    pub selected: Option<AgentId>,
    pub topic: Topic,
    /// Of the timeline; `None` for all of it.
    pub span: Option<Ticks>,
    pub columns: u32,
    /// Where the timeline starts. It holds still until the tick shown leaves it.
    from: Ticks,
}

impl Subscription {
    pub fn eyes(&self) -> Eyes {
        match (&self.topic, self.selected) {
            (Topic::Knew { is_own_view: true }, Some(agent)) => Eyes::Of(agent),
            (Topic::Knew { is_own_view: false }, _) => Eyes::World,
            _ => Eyes::Usual,
        }
    }

    pub fn answers(&mut self, subject: &dyn Subject) -> Vec<Update> {
        let mut answers = Vec::new();
        if let Some(agent) = self.selected {
            let account = subject.account(agent, false);
            let (history, latest) = (account.chosen.iter().cloned().collect(), account.latest.clone());
            answers.push(Update::Mind { agent, mind: subject.mind(agent), history, latest });
            match &self.topic {
                Topic::Mind => {}
                Topic::Why { not } => answers.push(why(subject, agent, not)),
                Topic::Knew { .. } => answers.push(Update::Knew { agent, facts: subject.knows(agent) }),
            }
        }
        answers.extend((self.columns > 0).then(|| self.lanes(subject)));
        answers
    }

    fn lanes(&mut self, subject: &dyn Subject) -> Update {
        let ((first, end), now) = (subject.range(), subject.tick());
        let span = self.span.unwrap_or(end - first).max(Ticks(10));
        if now < self.from || now - self.from > span {
            self.from = now - Ticks(span.0 / 4);
        }
        self.from = if end - first <= span { first } else { self.from.max(first) };
        let to = Ticks(self.from.0.saturating_add(span.0));
        Update::Lanes { window: subject.lanes().window(self.from, to, self.columns, now) }
    }
}

fn why(subject: &dyn Subject, agent: AgentId, not: &str) -> Update {
    let (account, parts) = (subject.account(agent, true), subject.parts());
    let answer = if not.trim().is_empty() { Ok(Vec::new()) } else { account.why_not(not, &parts) };
    let (against, problem) =
        answer.map_or_else(|problem| (Vec::new(), Some(problem)), |reasons| (reasons, None));
    let (reasons, alternatives) = (account.why(), account.alternatives(&parts));
    Update::Why { agent, reasons, alternatives, not: not.to_owned(), against, problem }
}
