use cunning_bdi::{Host, Verdict, Vocabulary};
use cunning_logic::{Symbol, Term};

use crate::{Primitive, Reply, Request};

/// What an agent's context must do for it to use tuple centres. [`Client::ask`](crate::Client::ask) does most of it; this is
/// also the place to refuse what the agent may not read or write.
pub trait Access {
    /// It is called again at each `think` for as long as it returns `Waiting`.
    fn ask(&mut self, centre: Symbol, request: Request) -> Reply;
}

const ON_ONE: &[(Primitive, &str)] = &[
    (Primitive::Out, "Adds a tuple."),
    (Primitive::Rd, "Reads a match, and waits for one."),
    (Primitive::In, "Takes a match, and waits for one."),
    (Primitive::Rdp, "Reads a match, or fails."),
    (Primitive::Inp, "Takes a match, or fails."),
    (Primitive::No, "Waits until nothing matches."),
    (Primitive::Nop, "Fails if anything matches."),
    (Primitive::Urd, "`rd`, choosing evenly among the matches."),
    (Primitive::Uin, "`in`, choosing evenly."),
    (Primitive::Urdp, "`rdp`, choosing evenly."),
    (Primitive::Uinp, "`inp`, choosing evenly."),
    (Primitive::Uno, "The same as `no`."),
    (Primitive::Unop, "The same as `nop`."),
];

fn verdict(context: &mut impl Access, centre: Symbol, primitive: Primitive, template: Term) -> Verdict {
    let request = Request::new(primitive, template);
    match context.ask(centre, request.clone()) {
        Reply::Done(result) => {
            Verdict::Found([centre.into()].into_iter().chain(request.arguments(Some(&result))).collect())
        }
        Reply::Failed => Verdict::Refused,
        Reply::Waiting(_) => Verdict::Underway,
    }
}

/// Adds the primitives as actions, such as `in(arena, job(X))`. One that waits suspends only its own intention.
pub fn with_primitives<H: Host>(mut words: Vocabulary<H>) -> Vocabulary<H>
where
    for<'a> H::Context<'a>: Access,
{
    for &(primitive, about) in ON_ONE {
        words = words.action(
            &format!("{}(Centre, Tuple)", primitive.name()),
            about,
            move |context, (centre, template)| verdict(context, centre, primitive, template),
        );
    }
    for (primitive, about) in [
        (Primitive::RdAll, "Reads all the matches."),
        (Primitive::InAll, "Takes all the matches."),
        (Primitive::NoAll, "Gives `[]`, or fails if anything matches."),
    ] {
        let signature = format!("{}(Centre, Template, List)", primitive.name());
        words = words.action(&signature, about, move |context, (centre, template, _): (_, _, Term)| {
            verdict(context, centre, primitive, template)
        });
    }
    words.action("out_all(Centre, List)", "Adds each tuple.", |context, (centre, list)| {
        verdict(context, centre, Primitive::OutAll, list)
    })
}
