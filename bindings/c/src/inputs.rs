//! What a game tells and asks its agents.

use std::ffi::c_char;

use cunning_logic::prolog::{Reader, atom};
use cunning_runtime::{ActionId, Event, Handle, Input, Output, Problem, Role, Source, Ticket, Type, Words};

use crate::reports::{CunningReply, lend_reply};
use crate::runtime::{CunningRuntime, Host, on};
use crate::status::{CunningStatus, Error, Outcome, array, give, one, text};
use crate::value::{CunningField, CunningValue, PartCount, named_values};

/// One entry in a draw. Several can share an option of the file, such as one `foe` for each target.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CunningTicket {
    /// The file's option that weighs it.
    pub option: *const c_char,
    /// What is given if it wins.
    pub name: *const c_char,
    /// These take the place of the game's facts while it is weighed.
    pub facts: *const CunningField,
    /// Of those.
    pub count: u32,
}

impl Host {
    /// The type that the words of one of an agent's brains give to something.
    fn declared(&self, agent: u64, find: impl Fn(&Words) -> Option<Type>) -> Option<Type> {
        self.runtime.brains(Handle(agent)).find_map(|runner| find(runner.brain().words()))
    }

    fn tell(&mut self, agent: u64, input: impl Into<Input>) -> Outcome {
        Ok(self.runtime.tell(Handle(agent), input)?)
    }
}

/// Gives an agent an event, with up to four values, for its next step. Each of its brains that can take it does, and it
/// is an error if none can. So it is with the calls that follow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_tell(
    runtime: CunningRuntime,
    agent: u64,
    event: *const c_char,
    data: *const CunningField,
    count: u32,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let name = text("event", event)?;
        if count as usize > Event::MOST_DATA {
            return Err(Error::argument(format!("an event carries at most {} values", Event::MOST_DATA)));
        }
        let declared = |field: &str| {
            host.declared(agent, |words| {
                let event = words.event(name)?;
                Some(
                    words.parameters(event)
                        [words.get(event).parameters.iter().position(|it| it.name == field)?],
                )
            })
        };
        let data = named_values((data, count), declared)?.into_iter();
        host.tell(agent, data.fold(Event::new(name), |event, (field, value)| event.with_field(field, value)))
    })
}

/// Gives plans all that they perceive now, beside the percepts that have functions. Each is a CUNNING_TERM, or its
/// source as CUNNING_TEXT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_perceive(
    runtime: CunningRuntime,
    agent: u64,
    percepts: *const CunningValue,
    count: u32,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let parts = &mut PartCount::default();
        let percepts =
            array("percepts", percepts, count)?.iter().map(|it| it.to_whole_term(str::parse, parts));
        host.tell(agent, Input::Percepts(percepts.collect::<Outcome<_>>()?))
    })
}

/// Gives plans a goal: a CUNNING_TERM, or its source as CUNNING_TEXT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_adopt(
    runtime: CunningRuntime,
    agent: u64,
    goal: *const CunningValue,
) -> CunningStatus {
    on(runtime, |host| {
        match unsafe { one("goal", goal)?.to_whole_term(str::parse, &mut PartCount::default()) }? {
            goal if goal.key().is_some() => host.tell(agent, Input::Goal(goal)),
            _ => Err(Error::argument("a goal must be a literal")),
        }
    })
}

/// Asks an agent's lottery, or its cases, for an option now. That is NULL if all are blocked. With `tickets` that are
/// not NULL, a lottery draws among those.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_choose(
    runtime: CunningRuntime,
    agent: u64,
    choice: *const c_char,
    tickets: *const CunningTicket,
    count: u32,
    option: *mut *const c_char,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let declared = |fact: &str| host.declared(agent, |words| words.gives(words.find(Role::Fact, fact)?));
        let read = |given: &CunningTicket| {
            let mut ticket = Ticket::new(text("option", given.option)?, text("name", given.name)?);
            ticket.facts = named_values((given.facts, given.count), declared)?;
            Ok(ticket)
        };
        let all = array("tickets", tickets, count)?.iter().map(read).collect::<Outcome<Vec<_>>>()?;
        let choice = text("choice", choice)?;
        let question = if tickets.is_null() { Input::choose(choice) } else { Input::draw(choice, all) };
        let chosen = host.runtime.choose_by(Handle(agent), question, &mut host.world)?;
        give(option, host.lent.optional_text(chosen.as_deref()));
        Ok(())
    })
}

/// Says how the case that an agent keeps to turned out.
#[unsafe(no_mangle)]
pub extern "C" fn cunning_reward(runtime: CunningRuntime, agent: u64, reward: f64) -> CunningStatus {
    on(runtime, |host| host.tell(agent, Input::Reward(reward)))
}

/// Makes a request of an agent's tuple centre now, in the name of `who`. It is a CUNNING_TERM, or source such as
/// "in(token)" as CUNNING_TEXT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_request(
    runtime: CunningRuntime,
    centre: u64,
    who: *const c_char,
    request: *const CunningValue,
    reply: *mut CunningReply,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let parse = |text: &str| Ok(Reader::new(&Source::new("request", text))?.only_term()?.term);
        let input = Input::Request {
            who: atom(text("who", who)?),
            call: one("request", request)?.to_whole_term(parse, &mut PartCount::default())?,
        };
        let answers = host.runtime.ask(Handle(centre), input, &mut host.world)?;
        let found = answers
            .iter()
            .find_map(|output| if let Output::Reply(reply) = output { Some(reply) } else { None });
        give(
            reply,
            lend_reply(found.ok_or_else(|| Problem::new("the centre gave no reply"))?, &mut host.lent),
        );
        Ok(())
    })
}

/// Withdraws the requests of `who` that are waiting in a centre.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_withdraw(
    runtime: CunningRuntime,
    centre: u64,
    who: *const c_char,
) -> CunningStatus {
    on(runtime, |host| host.tell(centre, Input::Withdraw(atom(unsafe { text("who", who) }?))))
}

/// Ends a running action without waiting to be asked. `was_running` is false if the agent no longer wants that one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_finish(
    runtime: CunningRuntime,
    agent: u64,
    action: u64,
    succeeded: bool,
    was_running: *mut bool,
) -> CunningStatus {
    on(runtime, |host| {
        unsafe { give(was_running, host.runtime.finish(Handle(agent), ActionId(action), succeeded)) };
        Ok(())
    })
}
