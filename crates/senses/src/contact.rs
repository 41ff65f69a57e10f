//! What a character has made of one target over time.

use serde::{Deserialize, Serialize};

use crate::{Profile, SLACK, Target, Vector, Visibility, count_down};

/// How a character came to know where someone was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Sense {
    /// It saw them.
    Sight,
    /// It heard a sound that they made.
    Hearing,
    /// It was [told](crate::Senses::learn).
    Report,
}

/// Someone, as they were when last sensed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LastKnown {
    /// Where they were.
    pub place: Vector,
    /// The way that they faced or moved. A sound gives none, so it is then 0.
    pub heading: Vector,
    /// Seconds since then.
    pub age: f64,
    /// How it was learnt.
    pub sense: Sense,
}

/// What one character has made of one target. It never holds the place of a target that it did not sense.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact<T = ()> {
    pub(crate) id: u64,
    awareness: f64,
    /// From when sight fills its awareness until that has faded to nothing.
    is_noticed: bool,
    /// Seconds until `known` catches up with `latest`.
    reaction_left: f64,
    latest: Option<LastKnown>,
    known: Option<LastKnown>,
    glimpse: Option<Vector>,
    /// In a tuple, since JSON cannot tell `Some(())` from `None`.
    detail: Option<(T,)>,
    visibility: Visibility,
    /// Seconds for which `visibility` has been the same.
    pub(crate) unchanged_for: f64,
}

impl<T> Contact<T> {
    /// The target's id.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Whether it sees them now, or why not.
    pub fn visibility(&self) -> Visibility {
        self.visibility
    }

    /// Whether it sees them now, and has had time to react.
    pub fn is_seen(&self) -> bool {
        self.visibility == Visibility::Seen
    }

    /// From 0 to 1. It builds while they are in view or heard, and else fades. At 1 a target in view is noticed.
    pub fn awareness(&self) -> f64 {
        self.awareness
    }

    /// Where it last glimpsed or heard them, while it has any awareness of them. That may be too little to notice them.
    pub fn glimpse(&self) -> Option<Vector> {
        self.glimpse
    }

    /// The last sighting, sound or report that it has reacted to and still remembers. This is what a brain should get.
    pub fn last_known(&self) -> Option<LastKnown> {
        self.known
    }

    /// The same, whether it has had time to react or not. It suits a body's reflexes.
    pub fn latest(&self) -> Option<LastKnown> {
        self.latest
    }

    /// Whether it has sensed something that it has yet to react to.
    pub fn is_reacting(&self) -> bool {
        self.reaction_left > 0.0
    }

    /// The [`detail`](Target::detail) of the latest sighting or report.
    pub fn detail(&self) -> Option<&T> {
        self.detail.as_ref().map(|detail| &detail.0)
    }

    pub(crate) fn new(id: u64) -> Contact<T> {
        Contact {
            id,
            awareness: 0.0,
            is_noticed: false,
            reaction_left: 0.0,
            latest: None,
            known: None,
            glimpse: None,
            detail: None,
            visibility: Visibility::Absent,
            unchanged_for: 0.0,
        }
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.visibility == Visibility::Absent && self.awareness == 0.0 && self.latest.is_none()
    }

    /// A look that had the target in view, in a cone where it takes `to_notice` seconds to be noticed.
    pub(crate) fn see(&mut self, profile: &Profile, seconds: f64, target: Target<T>, to_notice: f64) {
        self.age(seconds);
        let left = count_down((1.0 - self.awareness) * to_notice, seconds);
        self.awareness = if left == 0.0 { 1.0 } else { (self.awareness + seconds / to_notice).min(1.0) };
        self.glimpse = Some(target.place);
        if self.awareness == 1.0 && !std::mem::replace(&mut self.is_noticed, true) {
            let again = profile.reaction_again.filter(|_| self.latest.is_some());
            self.reaction_left = again.unwrap_or(profile.reaction);
        }
        if self.is_noticed {
            self.latest = Some(LastKnown::of(&target, Sense::Sight, 0.0));
            self.detail = Some((target.detail,));
        }
        self.settle(
            profile,
            match (self.is_noticed, self.is_reacting()) {
                (false, _) => Visibility::Noticing,
                (true, true) => Visibility::Reacting,
                (true, false) => Visibility::Seen,
            },
        );
    }

    /// A look that did not have the target in view.
    pub(crate) fn miss(&mut self, profile: &Profile, seconds: f64, why: Visibility) {
        self.age(seconds);
        if self.awareness > 0.0 && count_down(self.awareness * profile.fade, seconds) > 0.0 {
            self.awareness -= seconds / profile.fade;
        } else {
            (self.awareness, self.is_noticed, self.glimpse) = (0.0, false, None);
        }
        self.settle(profile, why);
    }

    /// A sound of theirs, whose strength is from 0 at the edge of earshot to 1 at the ear.
    pub(crate) fn hear(&mut self, profile: &Profile, place: Vector, strength: f64) {
        if self.is_noticed_in_view() {
            return;
        }
        self.awareness = (self.awareness + strength).min(1.0);
        self.glimpse = Some(place).filter(|_| self.awareness > 0.0);
        self.latest = Some(LastKnown { place, heading: Vector::default(), age: 0.0, sense: Sense::Hearing });
        // Further sounds must not put off a reaction that has begun.
        if !self.is_noticed && !self.is_reacting() {
            self.reaction_left = profile.reaction;
        }
        self.catch_up();
    }

    /// A report needs no reaction. It counts only where it is newer than what is held.
    pub(crate) fn learn(&mut self, target: Target<T>, age: f64) {
        let report = Some(LastKnown::of(&target, Sense::Report, age));
        let is_newer = |held: Option<LastKnown>| held.is_none_or(|held| age < held.age);
        if is_newer(self.known) {
            self.known = report;
        }
        if is_newer(self.latest) {
            (self.latest, self.detail) = (report, Some((target.detail,)));
        }
    }

    fn is_noticed_in_view(&self) -> bool {
        matches!(self.visibility, Visibility::Seen | Visibility::Reacting)
    }

    fn age(&mut self, seconds: f64) {
        self.latest.iter_mut().chain(&mut self.known).for_each(|last| last.age += seconds);
        self.reaction_left = count_down(self.reaction_left, seconds);
        self.unchanged_for += seconds;
    }

    fn catch_up(&mut self) {
        if !self.is_reacting() {
            self.known = self.latest;
        }
    }

    fn settle(&mut self, profile: &Profile, visibility: Visibility) {
        if std::mem::replace(&mut self.visibility, visibility) != visibility {
            self.unchanged_for = 0.0;
        }
        let is_stale = |last: &mut LastKnown| last.age >= profile.memory - SLACK;
        self.known.take_if(is_stale);
        if !self.is_noticed_in_view() && self.latest.take_if(is_stale).is_some() {
            self.detail = None;
        }
        self.catch_up();
    }
}

impl LastKnown {
    fn of<T>(target: &Target<T>, sense: Sense, age: f64) -> LastKnown {
        LastKnown { place: target.place, heading: target.heading, age, sense }
    }
}
