//! How a test spells what a brain is told, in both directions.

use cunning_core::{BrainElementKind, Problem, Role};
use cunning_logic::prolog::{atom, text_of};
use cunning_runtime::{CompiledBrain, Content, Event, Input, Mail, Symbol, Text, Ticket, Type, Value, Words};

use super::file::{InputKeys, Table, TicketKeys};
use super::script::ScriptReader;
use super::terms::Syntax::{AgentSpeak, Prolog};
use super::values::{array, entry, inline_table, quoted, spell_number, spell_value};
use crate::judge::refuse_undeclared;

const FORCES: [&str; 9] =
    ["tell", "untell", "achieve", "unachieve", "askOne", "askAll", "tellHow", "untellHow", "askHow"];

/// Each kind of input, with the other keys that it may have.
const KINDS: [(&str, &[&str]); 10] = [
    ("event", &["data", "from"]),
    ("goal", &[]),
    ("percepts", &[]),
    ("choose", &["facts", "tickets"]),
    ("reward", &[]),
    ("request", &["from"]),
    ("withdraw", &[]),
    ("mail", &["from", "force", "question"]),
    ("answer", &["from", "question"]),
    ("unask", &["from"]),
];

fn field_type(words: &Words, event: &str, field: &str) -> Result<Option<Type>, Problem> {
    let Some(word) = words.event(event) else { return Ok(None) };
    let fields = words.get(word).parameters.iter().map(|it| it.name.as_str());
    let declared = fields.clone().zip(words.parameters(word)).find(|it| it.0 == field);
    let problem = || Problem::new(format!("`{event}` has no `{field}`")).suggesting(field, fields);
    declared.map(|it| Some(*it.1)).ok_or_else(problem)
}

fn fact_type(words: &Words, name: &str) -> Option<Type> {
    words.gives(words.find(Role::Fact, name)?)
}

/// A name that the brain would let pass, although neither it nor the game has it.
pub fn undeclared_names(brain: &CompiledBrain, input: &Input) -> Vec<String> {
    let names = brain.unknown_names(input).into_iter().map(|unknown| unknown.name);
    match input {
        Input::Mail(Mail { content: Content::Message { force: Some(force), .. }, .. }) => {
            names.chain((!FORCES.contains(&force.name())).then(|| force.to_string())).collect()
        }
        Input::Choose { choice, tickets: Some(tickets), .. } => {
            let known = options_of(brain, choice);
            names.chain(tickets.iter().map(|it| it.option.clone()).filter(|it| !known.contains(it))).collect()
        }
        _ => names.collect(),
    }
}

fn options_of(brain: &CompiledBrain, choice: &str) -> Vec<String> {
    let options = brain.elements().into_iter().filter(|it| it.kind == BrainElementKind::Option);
    options.filter_map(|it| Some(it.id.strip_prefix(choice)?.strip_prefix('.')?.to_owned())).collect()
}

impl InputKeys {
    fn check(&self) -> Result<(), Problem> {
        let given = [
            ("event", self.event.is_some()),
            ("goal", self.goal.is_some()),
            ("percepts", self.percepts.is_some()),
            ("choose", self.choose.is_some()),
            ("reward", self.reward.is_some()),
            ("request", self.request.is_some()),
            ("withdraw", self.withdraw.is_some()),
            ("mail", self.mail.is_some()),
            ("answer", self.answer.is_some()),
            ("unask", self.unask.is_some()),
            ("data", self.data.is_some()),
            ("facts", self.facts.is_some()),
            ("tickets", self.tickets.is_some()),
            ("from", self.from.is_some()),
            ("force", self.force.is_some()),
            ("question", self.question.is_some()),
        ];
        let mut given = given.into_iter().filter(|key| key.1).map(|key| key.0);
        let Some((kind, others)) = given.next().and_then(|first| KINDS.iter().find(|kind| kind.0 == first))
        else {
            return Err(Problem::new(format!(
                "an input needs one of `{}`",
                KINDS.map(|it| it.0).join("`, `")
            )));
        };
        let odd = given.find(|key| !others.contains(key));
        odd.map_or(Ok(()), |odd| Err(Problem::new(format!("`{odd}` does not go with `{kind}`"))))
    }
}

impl ScriptReader<'_> {
    /// The input as the brain takes it.
    pub fn read_input(&self, keys: &InputKeys) -> Result<Input, Problem> {
        keys.check()?;
        let mail = |content| {
            let from =
                keys.from.as_deref().ok_or_else(|| Problem::new("mail needs `from`, its sender's name"))?;
            Ok::<_, Problem>(Input::Mail(Mail { from: from.into(), to: self.name.into(), content }))
        };
        let message = |force, text: &str| {
            mail(Content::Message {
                force,
                literal: AgentSpeak.read(text)?,
                question: keys.question.unwrap_or(0),
            })
        };
        let input = match keys {
            InputKeys { event: Some(name), from: None, .. } => self.read_event(name, &keys.data)?.into(),
            InputKeys { event: Some(name), .. } => mail(Content::Event(self.read_event(name, &keys.data)?))?,
            InputKeys { goal: Some(goal), .. } => Input::Goal(AgentSpeak.read(goal.trim_start_matches('!'))?),
            InputKeys { percepts: Some(all), .. } => {
                Input::Percepts(all.iter().map(|it| AgentSpeak.read(it)).collect::<Result<_, _>>()?)
            }
            InputKeys { choose: Some(choice), .. } => self.read_choice(choice, keys)?,
            InputKeys { reward: Some(reward), .. } => Input::Reward(*reward),
            InputKeys { request: Some(call), from, .. } => {
                Input::Request { who: atom(from.as_deref().unwrap_or(self.name)), call: Prolog.read(call)? }
            }
            InputKeys { withdraw: Some(who), .. } => Input::Withdraw(atom(who)),
            InputKeys { mail: Some(text), force, .. } => {
                let force = force.as_deref().unwrap_or("tell");
                self.check_listed("force", force, &FORCES.map(str::to_owned))?;
                message(Some(Symbol::new(force)), text)?
            }
            InputKeys { answer: Some(text), .. } => message(None, text)?,
            _ => mail(Content::Withdrawal(keys.unask.unwrap_or_default()))?,
        };
        let input = self.brain.admit(input.clone()).map_err(|refusal| {
            self.brain.unknown_names(&input).pop().map_or(refusal, |unknown| unknown.problem)
        })?;
        let mut unknown = self.brain.unknown_names(&input).into_iter();
        unknown.try_for_each(|unknown| refuse_undeclared(unknown, self.undeclared)).map(|()| input)
    }

    fn check_listed(&self, noun: &str, name: &str, known: &[String]) -> Result<(), Problem> {
        match known.iter().chain(self.undeclared).any(|known| known == name) {
            true => Ok(()),
            false => Err(Problem::new(format!("there is no {noun} `{name}`")).suggesting(name, known)),
        }
    }

    fn read_event(&self, name: &str, data: &Option<Table>) -> Result<Event, Problem> {
        let Some(data) = data else { return Ok(Event::new(name)) };
        if data.len() > Event::MOST_DATA {
            return Err(Problem::new(format!("an event has at most {} values", Event::MOST_DATA)));
        }
        let data = self.read_values(data, |field| field_type(self.words(), name, field))?;
        Ok(data.into_iter().fold(Event::new(name), |event, (field, value)| event.with_field(field, value)))
    }

    /// The engine refuses a fact or a feature that it does not have.
    fn read_choice(&self, choice: &str, keys: &InputKeys) -> Result<Input, Problem> {
        let read_facts = |table| self.read_values(table, |name| Ok(fact_type(self.words(), name)));
        let options = options_of(self.brain, choice);
        let read_ticket = |TicketKeys { option, name, facts }: &TicketKeys| {
            if self.brain.choices().iter().any(|known| known == choice) {
                self.check_listed("option", option, &options)?;
            }
            let mut ticket = Ticket::new(option, name.as_ref().unwrap_or(option));
            ticket.facts = self.read_values(facts, |name| Ok(fact_type(self.words(), name)))?;
            Ok(ticket)
        };
        let tickets = keys.tickets.as_ref().map(|tickets| {
            tickets.iter().map(|it| read_ticket(it.get_ref()).map_err(self.at(it))).collect::<Result<_, _>>()
        });
        let facts = keys.facts.as_ref().map(read_facts).transpose()?.unwrap_or_default();
        Ok(Input::Choose { choice: choice.to_owned(), facts, tickets: tickets.transpose()? })
    }
}

/// `key = { ... }`, unless there are no values.
fn spell_values(
    key: &str,
    values: &[(Text, Value)],
    declared: impl Fn(&str) -> Option<Type>,
) -> Option<String> {
    // Of two values for one name, the last counts.
    let is_last = |(at, (name, _)): &(usize, &(Text, Value))| values[at + 1..].iter().all(|it| it.0 != *name);
    let entries = values.iter().enumerate().filter(is_last);
    let entries =
        entries.map(|(_, (name, it))| entry(name.as_str(), spell_value(*it, declared(name.as_str()))));
    (!values.is_empty()).then(|| entry(key, inline_table(entries)))
}

/// As an inline table.
pub fn spell_input(input: &Input, words: &Words) -> Result<String, Problem> {
    let text = |key: &str, text: &str| Some(entry(key, quoted(text)));
    let facts = |facts: &[(Text, Value)]| spell_values("facts", facts, |name| fact_type(words, name));
    let event = |event: &Event| {
        let (name, data) = (event.name.as_str(), event.data().collect::<Vec<_>>());
        vec![text("event", name), spell_values("data", &data, |field| field_type(words, name, field).ok()?)]
    };
    let ticket = |it: &Ticket| {
        inline_table(
            [text("option", &it.option), text("name", &it.name), facts(&it.facts)].into_iter().flatten(),
        )
    };
    let entries = match input {
        Input::Event(it) => event(it),
        Input::Goal(goal) => vec![text("goal", &AgentSpeak.spell(goal))],
        Input::Percepts(all) => {
            vec![Some(entry("percepts", array(all.iter().map(|it| quoted(&AgentSpeak.spell(it))))))]
        }
        Input::Choose { choice, facts: given, tickets } => {
            let tickets = tickets.as_ref().map(|all| entry("tickets", array(all.iter().map(ticket))));
            vec![text("choose", choice), facts(given), tickets]
        }
        Input::Reward(reward) => vec![Some(entry("reward", spell_number(*reward)))],
        Input::Request { who, call } => {
            vec![text("request", &Prolog.spell(call)), text("from", &text_of(*who))]
        }
        Input::Withdraw(who) => vec![text("withdraw", &text_of(*who))],
        Input::Mail(Mail { from, content, .. }) => {
            let content = match content {
                Content::Event(it) => event(it),
                Content::Message { force, literal, question } => vec![
                    text(if force.is_some() { "mail" } else { "answer" }, &AgentSpeak.spell(literal)),
                    force.filter(|it| it.name() != "tell").and_then(|it| text("force", it.name())),
                    (*question > 0).then(|| entry("question", question.to_string())),
                ],
                Content::Withdrawal(question) => vec![Some(entry("unask", question.to_string()))],
            };
            [content, vec![text("from", from)]].concat()
        }
        other => return Err(Problem::new(format!("a test cannot hold {}", other.describe()))),
    };
    Ok(inline_table(entries.into_iter().flatten()))
}
