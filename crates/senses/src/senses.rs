use std::time::Duration;

use cunning_core::Problem;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::hearing::Hearing;
use crate::{
    Contact, Explanation, Eye, LastKnown, Noise, Profile, SightExplanation, Sound, Target, Vector, Visibility,
};

/// How many targets one look takes. As many again are remembered beside those, and past that the oldest are forgotten.
pub const MOST_TARGETS: usize = 1024;
const FORMAT: u32 = 1;

/// What one character has seen and heard. It saves with any serde format, and carries a version.
///
/// A `T` is the [`detail`](Target::detail) that it keeps of each target; make such senses with `Senses::default()`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Senses<T = ()> {
    format: Format,
    /// At the last look.
    eye: Vector,
    /// In the order of their ids.
    contacts: Vec<Contact<T>>,
    hearing: Hearing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Format;

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(version: u32) -> Result<Format, String> {
        let refusal =
            || format!("these senses were saved in format {version}, and this release reads {FORMAT}");
        (version == FORMAT).then_some(Format).ok_or_else(refusal)
    }
}

impl From<Format> for u32 {
    fn from(_: Format) -> u32 {
        FORMAT
    }
}

impl<T> Default for Senses<T> {
    fn default() -> Senses<T> {
        Senses { format: Format, eye: Vector::default(), contacts: Vec::new(), hearing: Hearing::default() }
    }
}

impl Senses {
    /// Senses that know of nothing yet.
    pub fn new() -> Senses {
        Senses::default()
    }
}

/// Sensing. After an error nothing has changed.
impl<T> Senses<T> {
    /// Lets the game time since the last look pass, and looks for these targets. One that is left out is not seen.
    ///
    /// `is_clear` says whether there is a line of sight from the eye to a place. It is asked at most once for a target,
    /// and only for one that is in a cone.
    pub fn look(
        &mut self,
        profile: &Profile,
        elapsed: Duration,
        eye: Eye,
        targets: impl IntoIterator<Item = Target<T>>,
        mut is_clear: impl FnMut(Vector, Vector) -> bool,
    ) -> Result<(), Problem> {
        profile.check()?;
        eye.check(profile)?;
        let (targets, seconds) = (sorted(targets)?, elapsed.as_secs_f64());
        for contact in &mut self.contacts {
            if targets.binary_search_by_key(&contact.id, |target| target.id).is_err() {
                contact.miss(profile, seconds, Visibility::Absent);
            }
        }
        for target in targets {
            let contact = self.contact_mut(target.id);
            match profile.seconds_to_notice(eye, &target, &mut is_clear) {
                Ok(to_notice) => contact.see(profile, seconds, target, to_notice),
                Err(why) => contact.miss(profile, seconds, why),
            }
        }
        self.eye = eye.place;
        self.hearing.age(profile, seconds);
        self.tidy();
        Ok(())
    }

    /// Gives it a sound, and says whether that reached an ear at this place. Time passes only in [`look`](Senses::look),
    /// so a character that only listens must look too, for no targets.
    pub fn hear(&mut self, profile: &Profile, ear: impl Into<Vector>, sound: Sound) -> Result<bool, Problem> {
        let ear = ear.into();
        profile.check()?;
        ear.check(format_args!("the ear's place"))?;
        sound.check()?;
        let strength = self.hearing.hear(profile, ear, sound);
        if let Some((source, strength)) = sound.source.zip(strength) {
            self.contact_mut(source).hear(profile, sound.place, strength);
            self.tidy();
        }
        Ok(strength.is_some())
    }

    /// Tells it where a target was some time ago, as an ally might. It knows that at once, unless it knows better.
    pub fn learn(&mut self, target: Target<T>, age: Duration) -> Result<(), Problem> {
        target.check()?;
        self.contact_mut(target.id).learn(target, age.as_secs_f64());
        self.tidy();
        Ok(())
    }

    /// Forgets a target, as when it has died or its last known place has been searched.
    pub fn forget(&mut self, id: u64) {
        self.retain(|contact| contact.id != id);
    }

    /// Forgets each target for which this is false.
    pub fn retain(&mut self, keeps: impl FnMut(&Contact<T>) -> bool) {
        self.contacts.retain(keeps);
    }

    /// Forgets the noise, as when it has been looked into.
    pub fn forget_noise(&mut self) {
        self.hearing = Hearing::default();
    }

    /// Rewrites each target's id, for a world whose entities got new ones when it was loaded. `None` forgets it.
    pub fn remap_ids(&mut self, mut remap: impl FnMut(u64) -> Option<u64>) {
        self.contacts.retain_mut(|contact| remap(contact.id).map(|id| contact.id = id).is_some());
        self.contacts.sort_by_key(Contact::id);
        self.contacts.dedup_by_key(|contact| contact.id);
    }

    fn contact_mut(&mut self, id: u64) -> &mut Contact<T> {
        match self.contacts.binary_search_by_key(&id, Contact::id) {
            Ok(index) => &mut self.contacts[index],
            Err(index) => self.contacts.insert_mut(index, Contact::new(id)),
        }
    }

    fn tidy(&mut self) {
        self.contacts.retain(|contact| !contact.is_blank());
        if self.contacts.len() > 2 * MOST_TARGETS {
            let staleness = |contact: &Contact<T>| match contact.visibility() {
                Visibility::Absent => contact.latest().map_or(f64::INFINITY, |latest| latest.age),
                _ => f64::NEG_INFINITY,
            };
            self.contacts.sort_by(|a, b| staleness(a).total_cmp(&staleness(b)));
            self.contacts.truncate(2 * MOST_TARGETS);
            self.contacts.sort_by_key(Contact::id);
        }
    }
}

/// What it knows, and why.
impl<T> Senses<T> {
    /// Each target that it last looked for, is aware of or remembers, in the order of their ids.
    pub fn contacts(&self) -> &[Contact<T>] {
        &self.contacts
    }

    /// One of those.
    pub fn contact(&self, id: u64) -> Option<&Contact<T>> {
        self.contacts.binary_search_by_key(&id, Contact::id).ok().map(|index| &self.contacts[index])
    }

    /// Whether it sees this target now.
    pub fn sees(&self, id: u64) -> bool {
        self.contact(id).is_some_and(Contact::is_seen)
    }

    /// The targets that it sees or remembers, each with its last known place.
    pub fn known(&self) -> impl Iterator<Item = (&Contact<T>, LastKnown)> + Clone {
        self.contacts.iter().filter_map(|contact| Some((contact, contact.last_known()?)))
    }

    /// The target that most concerns it: the nearest that it sees, or else the one that it knew of last.
    pub fn foe(&self) -> Option<&Contact<T>> {
        let rank = |(contact, last): &(&Contact<T>, LastKnown)| {
            (!contact.is_seen(), last.age, last.place.distance(self.eye))
        };
        self.known().reduce(|best, next| if rank(&next) < rank(&best) { next } else { best }).map(|it| it.0)
    }

    /// The target of which it is most aware, if it is aware of any.
    pub fn suspect(&self) -> Option<&Contact<T>> {
        let aware = self.contacts.iter().filter(|contact| contact.awareness() > 0.0);
        aware.reduce(|best, next| if next.awareness() > best.awareness() { next } else { best })
    }

    /// The noise that has its attention, once it has had time to react. A nearer, louder or newer one takes its place.
    pub fn noise(&self) -> Option<Noise> {
        self.hearing.known
    }

    /// The same, whether it has had time to react or not.
    pub fn latest_noise(&self) -> Option<Noise> {
        self.hearing.latest
    }

    /// Where its eye was at the last look.
    pub fn eye(&self) -> Vector {
        self.eye
    }

    /// Whether it sees a target, or why not.
    pub fn explain(&self, id: u64) -> SightExplanation {
        let contact = self.contact(id);
        SightExplanation {
            target: id,
            visibility: contact.map_or(Visibility::Absent, Contact::visibility),
            seconds: contact.map(|contact| contact.unchanged_for),
            last_known: contact.filter(|contact| !contact.is_seen()).and_then(Contact::last_known),
        }
    }

    /// The same for each of its [`contacts`](Senses::contacts), and then what became of the last sound if that is recent.
    pub fn explanations(&self) -> impl Iterator<Item = Explanation> + Clone {
        let sights = self.contacts.iter().map(|contact| Explanation::Sight(self.explain(contact.id)));
        sights.chain(self.hearing.explanation.map(Explanation::Hearing))
    }
}

fn sorted<T>(targets: impl IntoIterator<Item = Target<T>>) -> Result<SmallVec<[Target<T>; 4]>, Problem> {
    let mut targets: SmallVec<_> = targets.into_iter().take(MOST_TARGETS + 1).collect();
    if targets.len() > MOST_TARGETS {
        return Err(Problem::new(format!("a look has more targets than the limit of {MOST_TARGETS}"))
            .with_help("pass only those that are near"));
    }
    targets.iter().try_for_each(Target::check)?;
    targets.sort_unstable_by_key(|target| target.id);
    match targets.windows(2).find(|pair| pair[0].id == pair[1].id) {
        Some(pair) => Err(Problem::new(format!("two targets have the id {}", pair[0].id))),
        None => Ok(targets),
    }
}
