use std::sync::Arc;

use cunning_expr::{Event, Text, Value};
use cunning_logic::{Symbol, Term};
use serde::{Deserialize, Serialize};

use crate::Remap;

/// What a host, or another agent, gives to a brain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Input {
    /// A chart takes transitions on it, plans hear it as `+name(Data)`, and it ends a lottery's commitments.
    Event(Event),
    /// All that an agent perceives now, beside the percepts that it reads for itself.
    Percepts(Vec<Term>),
    /// A goal, for a new intention.
    Goal(Term),
    /// Asks a lottery, or a base of cases, for an option.
    Choose {
        /// The lottery's name, or that of the file of cases up to its first dot.
        choice: String,
        /// These take the place of the host's facts for this one question.
        facts: Vec<(Text, Value)>,
        /// What a lottery draws among, in place of the file's options.
        tickets: Option<Vec<Ticket>>,
    },
    /// How the case in use turned out.
    Reward(f64),
    /// A request to a tuple centre, such as `in(token)` or `yard ? in(token)`.
    Request {
        /// Reactions know the asker by this name.
        who: Symbol,
        /// The primitive, with its arguments.
        call: Term,
    },
    /// Withdraws the requests of this asker that are waiting.
    Withdraw(Symbol),
    /// From another agent.
    Mail(Mail),
}

/// One entry in a draw. Several can share an option of the file, such as one `foe` for each target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ticket {
    /// The file's option that weighs it.
    pub option: String,
    /// What is reported if it wins.
    pub name: String,
    /// These take the place of the host's facts while it is weighed.
    pub facts: Vec<(Text, Value)>,
}

/// What one agent has sent to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mail {
    /// The sender's name.
    pub from: Arc<str>,
    /// The receiver's.
    pub to: Arc<str>,
    /// What it says.
    pub content: Content,
}

/// What a [`Mail`] says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// From a chart's `<send>`.
    Event(Event),
    /// From AgentSpeak's `.send`, or the answer to one.
    Message {
        /// Such as `tell`; `None` for an answer.
        force: Option<Symbol>,
        /// What is told, asked or answered.
        literal: Term,
        /// The number of a question whose asker waits, or 0.
        question: u64,
    },
    /// The asker no longer waits for the answer to the question of this number.
    Withdrawal(u64),
}

impl Input {
    /// Asks for an option, by the host's facts alone.
    pub fn choose(choice: &str) -> Input {
        Input::Choose { choice: choice.to_owned(), facts: Vec::new(), tickets: None }
    }

    /// Draws among the host's tickets.
    pub fn draw(lottery: &str, tickets: impl IntoIterator<Item = Ticket>) -> Input {
        Input::Choose {
            choice: lottery.to_owned(),
            facts: Vec::new(),
            tickets: Some(tickets.into_iter().collect()),
        }
    }

    /// What it is, for messages.
    pub fn describe(&self) -> String {
        match self {
            Input::Event(event) => format!("the event `{}`", event.name),
            Input::Percepts(_) => "percepts".to_owned(),
            Input::Goal(goal) => format!("the goal `{:.60}`", goal.to_string()),
            Input::Choose { choice, .. } => format!("the choice `{choice}`"),
            Input::Reward(_) => "a reward".to_owned(),
            Input::Request { .. } | Input::Withdraw(_) => "requests for tuples".to_owned(),
            Input::Mail(Mail { to, content, .. }) => match content {
                Content::Event(event) => format!("the mail `{}` for `{to}`", event.name),
                Content::Message { literal, .. } => {
                    format!("the mail `{:.60}` for `{to}`", literal.to_string())
                }
                Content::Withdrawal(_) => format!("the withdrawal of a question for `{to}`"),
            },
        }
    }

    /// Rewrites every handle in it.
    pub fn remap_handles(&mut self, remap: &mut Remap<'_>) {
        match self {
            Input::Event(event) | Input::Mail(Mail { content: Content::Event(event), .. }) => {
                let data = event.data();
                *event =
                    data.fold(*event, |event, (field, value)| event.with_field(field, remap.value(value)));
            }
            Input::Percepts(terms) => terms.iter_mut().for_each(|term| remap.term(term)),
            Input::Goal(term)
            | Input::Request { call: term, .. }
            | Input::Mail(Mail { content: Content::Message { literal: term, .. }, .. }) => remap.term(term),
            Input::Choose { facts, tickets, .. } => {
                let of_tickets = tickets.iter_mut().flatten().flat_map(|ticket| &mut ticket.facts);
                facts.iter_mut().chain(of_tickets).for_each(|fact| fact.1 = remap.value(fact.1));
            }
            Input::Reward(_) | Input::Withdraw(_) | Input::Mail(_) => {}
        }
    }
}

impl From<Event> for Input {
    fn from(event: Event) -> Input {
        Input::Event(event)
    }
}

impl Ticket {
    /// A ticket for an option, under a name of its own.
    pub fn new(option: &str, name: &str) -> Ticket {
        Ticket { option: option.to_owned(), name: name.to_owned(), facts: Vec::new() }
    }

    /// Gives a fact another value while this ticket is weighed.
    pub fn with(mut self, fact: &str, value: impl Into<Value>) -> Ticket {
        self.facts.push((Text::new(fact), value.into()));
        self
    }
}

impl Mail {
    /// Whether it is a question whose asker waits. Only one brain of an agent may be given that.
    pub fn is_question(&self) -> bool {
        matches!(self.content, Content::Message { force: Some(_), question: 1.., .. })
    }

    /// Whether it answers or withdraws a question. It is no mistake if nobody is left to read that.
    pub fn ends_a_question(&self) -> bool {
        matches!(self.content, Content::Message { force: None, .. } | Content::Withdrawal(_))
    }

    /// The answer to it, if it is a question whose asker waits.
    pub fn answer(&self, literal: Term) -> Option<Mail> {
        let Content::Message { force: Some(_), question: question @ 1.., .. } = self.content else {
            return None;
        };
        let content = Content::Message { force: None, literal, question };
        Some(Mail { from: self.to.clone(), to: self.from.clone(), content })
    }
}
