//! The facts and percepts that senses give a brain. They tell only what it has sensed, and never why it missed the rest.

use std::sync::Arc;

use cunning_core::Host;
use cunning_engine::Vocabulary;
use cunning_expr::{Handle, Typed};
use cunning_senses::{Contact, LastKnown, Senses, Vector};

/// Adds the words of [`Senses`] to a [`Vocabulary`].
pub trait SenseWords<H: Host>: Sized {
    /// Declares `seesFoe`, `foe`, `awareness`, `heardNoise`, `sees(Who, Place)` and the rest, which read the senses
    /// that `find` gives for an agent.
    fn senses(
        self,
        find: impl for<'a, 'c> Fn(&'a H::Context<'c>) -> &'a Senses + Send + Sync + 'static,
    ) -> Self {
        self.lent_senses(move |context, read| read(find(context)))
    }

    /// The same, for senses that are behind a lock or that some agents lack. `lend` calls its second argument with
    /// them. If it does not, the agent knows of nothing.
    fn lent_senses(
        self,
        lend: impl for<'c> Fn(&H::Context<'c>, &mut dyn FnMut(&Senses)) + Send + Sync + 'static,
    ) -> Self;
}

type Lend<H> = Arc<dyn for<'c> Fn(&<H as Host>::Context<'c>, &mut dyn FnMut(&Senses)) + Send + Sync>;

struct Declaring<H: Host> {
    words: Vocabulary<H>,
    lend: Lend<H>,
}

impl<H: Host> SenseWords<H> for Vocabulary<H> {
    fn lent_senses(
        self,
        lend: impl for<'c> Fn(&H::Context<'c>, &mut dyn FnMut(&Senses)) + Send + Sync + 'static,
    ) -> Self {
        Declaring { words: self, lend: Arc::new(lend) }.facts().functions().percepts().words
    }
}

fn read<H: Host, T>(lend: &Lend<H>, context: &H::Context<'_>, read: impl Fn(&Senses) -> T) -> T {
    let mut value = None;
    lend(context, &mut |senses| value = Some(read(senses)));
    value.unwrap_or_else(|| read(&Senses::new()))
}

fn foe(senses: &Senses) -> Option<LastKnown> {
    senses.foe()?.last_known()
}

/// With no place to give it is the agent's own, so that a brain that goes there stays where it is.
fn or_here(place: Option<Vector>, senses: &Senses) -> [f32; 3] {
    place.unwrap_or(senses.eye()).to_f32()
}

fn places(senses: &Senses, is_seen: bool) -> Vec<(Handle, [f32; 3])> {
    let known = senses.known().filter(|(contact, _)| contact.is_seen() == is_seen);
    known.map(|(contact, last)| (Handle(contact.id()), last.place.to_f32())).collect()
}

impl<H: Host> Declaring<H> {
    fn facts(self) -> Self {
        self.fact("seesFoe", "Whether it sees a target, and has had time to react.", |senses| {
            senses.contacts().iter().any(Contact::is_seen)
        })
        .fact("knowsFoe", "Whether it sees or remembers one.", |senses| senses.known().next().is_some())
        .fact("foe", "The last known place of the nearest that it sees, or else of the latest.", |senses| {
            or_here(foe(senses).map(|foe| foe.place), senses)
        })
        .fact("foeHandle", "Who that is, or null.", |senses| senses.foe().map(|foe| Handle(foe.id())))
        .fact("foeHeading", "The way that one was facing or moving.", |senses| {
            foe(senses).map_or([0.0; 3], |foe| foe.heading.to_f32())
        })
        .fact("foeAge", "Seconds since that one was sensed; infinite with none.", |senses| {
            foe(senses).map_or(f64::INFINITY, |foe| foe.age)
        })
        .fact("awareness", "From 0 to 1, of the target of which it is most aware.", |senses| {
            senses.suspect().map_or(0.0, Contact::awareness)
        })
        .fact("glimpse", "Where it last glimpsed or heard that one.", |senses| {
            or_here(senses.suspect().and_then(Contact::glimpse), senses)
        })
        .fact("heardNoise", "Whether it remembers a noise.", |senses| senses.noise().is_some())
        .fact("noisePlace", "Where that came from.", |senses| {
            or_here(senses.noise().map(|it| it.place), senses)
        })
        .fact("noiseAge", "Seconds since then; infinite with none.", |senses| {
            senses.noise().map_or(f64::INFINITY, |noise| noise.age)
        })
    }

    fn functions(self) -> Self {
        self.function("canSee(who)", "Whether it sees that target.", |_, contact| {
            contact.is_some_and(Contact::is_seen)
        })
        .function("awarenessOf(who)", "From 0 to 1.", |_, contact| contact.map_or(0.0, Contact::awareness))
        .function("lastKnownPlace(who)", "Where it last sensed that target.", |senses, contact| {
            or_here(contact.and_then(Contact::last_known).map(|last| last.place), senses)
        })
    }

    fn percepts(self) -> Self {
        let [sees, remembers, heard] = [(); 3].map(|()| self.lend.clone());
        let words = (self.words)
            .percept("sees(Who, Place)", "Each target that it sees.", move |context| {
                read::<H, _>(&sees, context, |senses| places(senses, true))
            })
            .percept("remembers(Who, Place)", "Each other that it knows of.", move |context| {
                read::<H, _>(&remembers, context, |senses| places(senses, false))
            })
            .percept("heard(Place)", "The noise that it remembers.", move |context| {
                read::<H, _>(&heard, context, |senses| senses.noise().map(|noise| noise.place.to_f32()))
            });
        Declaring { words, ..self }
    }

    fn fact<R: Typed + 'static>(self, name: &str, about: &str, value: fn(&Senses) -> R) -> Self {
        let lend = self.lend.clone();
        Declaring {
            words: self.words.fact(name, about, move |context| read::<H, _>(&lend, context, value)),
            ..self
        }
    }

    fn function<R: Typed + 'static>(
        self,
        signature: &str,
        about: &str,
        value: fn(&Senses, Option<&Contact>) -> R,
    ) -> Self {
        let lend = self.lend.clone();
        let words = self.words.function(signature, about, move |context, who: Option<Handle>| {
            read::<H, _>(&lend, context, |senses| value(senses, who.and_then(|who| senses.contact(who.0))))
        });
        Declaring { words, ..self }
    }
}
