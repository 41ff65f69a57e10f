//! Requests that come as inputs or by mail, and their replies.

use cunning_core::Problem;
use cunning_engine::{Content, Mail, Output, ReplyStatus, Turn};
use cunning_logic::{Symbol, Term};
use serde::{Deserialize, Serialize};

use super::CentresInstance;
use crate::address::address;
use crate::spelling::is_named;
use crate::{Primitive, Reply, Request, atom};

/// What all the requests of one turn may cost, unless the budget of one is more. It is ten of the usual budgets.
const MOST_WORK: u64 = 10_000_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Asked {
    pub who: Symbol,
    centre: Symbol,
    pub request: Request,
    /// If it came by mail, the reply goes by mail too.
    mail: Option<Mail>,
}

impl CentresInstance {
    pub(super) fn request(
        &mut self,
        who: Symbol,
        call: &Term,
        mail: Option<Mail>,
        turn: &mut Turn<'_>,
    ) -> Result<(), Problem> {
        let most = MOST_WORK.max(self.centres.budget);
        if turn.work >= most {
            let message = format!(
                "the requests of one turn have used up {most} units of work, so `{call:.60}` is refused"
            );
            return Err(Problem::new(message).with_help("make fewer at once, or let their reactions do less"));
        }
        let (centre, call) = match call.arguments() {
            [centre, inner] if is_named(call, "?") => (address(centre).map_err(Problem::new)?, inner),
            _ => (self.names[0], call),
        };
        let asked = Asked { who, centre, request: Request::of(call).map_err(Problem::new)?, mail };
        let mut reply = self.centres.request(who, centre, asked.request.clone())?;
        self.serve_environment(turn);
        // The host answers at once, so a request that only waited for a sensor has not had to wait.
        if let Reply::Waiting(ticket) = reply {
            reply = self.centres.claim(ticket);
        }
        match reply {
            Reply::Done(result) => asked.reply(ReplyStatus::Done(result), turn),
            Reply::Failed => asked.reply(ReplyStatus::Failed, turn),
            Reply::Waiting(ticket) => {
                asked.reply(ReplyStatus::Waiting, turn);
                self.waiting.insert(ticket, asked);
            }
        }
        Ok(())
    }

    /// An event or `tell` adds a tuple and `untell` takes one. `askOne` reads one, unless it is itself a primitive.
    pub(super) fn read_mail(&mut self, mail: Mail, turn: &mut Turn<'_>) -> Result<(), Problem> {
        let call = match &mail.content {
            &Content::Withdrawal(number) => {
                return self.withdraw(|asked| {
                    matches!(asked.mail, Some(Mail { content: Content::Message { question, .. }, .. }) if question == number)
                });
            }
            Content::Event(event) => Term::literal("out", (turn.words.event_literal(event),)),
            Content::Message { force, literal, .. } => match force.map_or("", Symbol::name) {
                "tell" => Term::literal("out", (literal.clone(),)),
                "untell" => Term::literal("inp", (literal.clone(),)),
                "askOne" if Request::of(literal).is_err() => Term::literal("rdp", (literal.clone(),)),
                _ => literal.clone(),
            },
        };
        let refusal = mail.answer(false.into());
        self.request(atom(&mail.from), &call, Some(mail), turn)
            .inspect_err(|_| turn.outputs.extend(refusal.map(Output::Mail)))
    }

    /// A tuple that was taken for a request, and not yet handed over, is put back.
    pub(super) fn withdraw(&mut self, matches: impl Fn(&Asked) -> bool) -> Result<(), Problem> {
        for (ticket, asked) in self.waiting.extract_if(.., |_, asked| matches(asked)).collect::<Vec<_>>() {
            let taken = self
                .centres
                .cancel(ticket)
                .filter(|_| matches!(asked.request.primitive, Primitive::In | Primitive::Uin));
            taken
                .map(|tuple| {
                    self.centres.request(asked.who, asked.centre, Request::new(Primitive::Out, tuple))
                })
                .transpose()?;
        }
        Ok(())
    }
}

impl Asked {
    pub(super) fn reply(&self, status: ReplyStatus, turn: &mut Turn<'_>) {
        let result = if let ReplyStatus::Done(result) | ReplyStatus::Served(result) = &status {
            Some(result)
        } else {
            None
        };
        let call = self.request.call(result);
        let Some(mail) = &self.mail else {
            return turn.outputs.push(Output::Reply(cunning_engine::Reply { who: self.who, call, status }));
        };
        let Content::Message { force: Some(force), literal, .. } = &mail.content else { return };
        if status == ReplyStatus::Waiting || force.name() != "askOne" {
            return;
        }
        let found = result.map(|tuple| if Request::of(literal).is_ok() { call } else { tuple.clone() });
        match (mail.answer(found.clone().unwrap_or(false.into())), found) {
            (Some(answer), _) => turn.outputs.push(Output::Mail(answer)),
            (None, Some(literal)) => {
                turn.send(&mail.from, Content::Message { force: Some("tell".into()), literal, question: 0 })
            }
            (None, None) => {}
        }
    }
}
