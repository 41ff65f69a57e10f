//! Whether a target is in view at one moment.

use cunning_core::Problem;
use serde::{Deserialize, Serialize};

use crate::profile::check_number;
use crate::{Cone, Profile, Vector};

/// Where a character looks from, and which way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// Where it is.
    pub place: Vector,
    /// A direction, of any length but 0.
    pub facing: Vector,
}

/// Someone to look for, as they truly are. A `T` is anything else that a sighting should keep, such as their weapon.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target<T = ()> {
    /// The game's own number for them, which brains get as a handle.
    pub id: u64,
    /// The point that must be in view.
    pub place: Vector,
    /// The way that they face or move.
    pub heading: Vector,
    /// From 0 to 1: how well lit and exposed they are. At a half they take twice as long to notice, and at 0 they are
    /// hidden.
    pub exposure: f64,
    /// Kept from the last look that saw them.
    pub detail: T,
}

/// Whether a target is seen, or why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Visibility {
    /// In view, noticed and reacted to.
    Seen,
    /// In view and noticed, but the reaction time has not passed.
    Reacting,
    /// In view, but awareness is not full yet.
    Noticing,
    /// In a cone, but the host's test found no line of sight.
    Blocked,
    /// In a cone, but with an exposure of 0.
    Hidden,
    /// Within a cone's range, but outside its angle.
    OutOfView,
    /// Beyond every cone's range.
    OutOfRange,
    /// Not among the targets of the last look.
    Absent,
}

impl Eye {
    /// From a place and a direction.
    pub fn new(place: impl Into<Vector>, facing: impl Into<Vector>) -> Eye {
        Eye { place: place.into(), facing: facing.into() }
    }

    pub(crate) fn check(&self, profile: &Profile) -> Result<(), Problem> {
        self.place.check(format_args!("the eye's place"))?;
        self.facing.check(format_args!("the eye's facing"))?;
        if self.facing.length() == 0.0 && !profile.cones.iter().all(Cone::is_all_round) {
            return Err(Problem::new("the eye's facing must be a direction, not (0, 0, 0)"));
        }
        Ok(())
    }
}

impl Target {
    /// One in plain view, with no heading.
    pub fn new(id: u64, place: impl Into<Vector>) -> Target {
        Target { id, place: place.into(), heading: Vector::default(), exposure: 1.0, detail: () }
    }
}

impl<T> Target<T> {
    /// Gives it the way that it faces or moves.
    pub fn heading(self, heading: impl Into<Vector>) -> Target<T> {
        Target { heading: heading.into(), ..self }
    }

    /// Says how well lit and exposed it is, from 0 to 1.
    pub fn exposure(self, exposure: f64) -> Target<T> {
        Target { exposure, ..self }
    }

    /// Gives it something more for a sighting to keep.
    pub fn with_detail<D>(self, detail: D) -> Target<D> {
        let Target { id, place, heading, exposure, .. } = self;
        Target { id, place, heading, exposure, detail }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        let id = self.id;
        self.place.check(format_args!("the place of target {id}"))?;
        self.heading.check(format_args!("the heading of target {id}"))?;
        check_number(format_args!("the exposure of target {id}"), self.exposure, 1.0)
    }
}

impl Profile {
    /// Whether a place is in view from an eye, with no regard to time. A thief can ask it of a guard's profile.
    pub fn has_in_view(
        &self,
        eye: Eye,
        place: impl Into<Vector>,
        is_clear: impl FnOnce(Vector, Vector) -> bool,
    ) -> bool {
        self.seconds_to_notice(eye, &Target::new(0, place), is_clear).is_ok()
    }

    /// It asks the host for a line of sight only if the answer matters.
    pub(crate) fn seconds_to_notice<T>(
        &self,
        eye: Eye,
        target: &Target<T>,
        is_clear: impl FnOnce(Vector, Vector) -> bool,
    ) -> Result<f64, Visibility> {
        let way = eye.place.to(target.place);
        let distance = way.length();
        let is_ahead = |cone: &&Cone| {
            let least = || libm::cos(cone.degrees.to_radians() / 2.0) * distance * eye.facing.length();
            cone.is_all_round() || eye.facing.dot(way) >= least()
        };
        let in_range = self.cones.iter().filter(|cone| distance <= cone.range);
        let (mut if_clear, mut if_blocked) = (f64::INFINITY, f64::INFINITY);
        for cone in in_range.clone().filter(is_ahead) {
            if_clear = if_clear.min(cone.notice);
            if cone.through_walls {
                if_blocked = if_blocked.min(cone.notice);
            }
        }
        if if_clear.is_infinite() {
            return Err(if in_range.count() == 0 { Visibility::OutOfRange } else { Visibility::OutOfView });
        }
        if target.exposure == 0.0 {
            return Err(Visibility::Hidden);
        }
        let seconds =
            if if_clear < if_blocked && is_clear(eye.place, target.place) { if_clear } else { if_blocked };
        if seconds.is_infinite() { Err(Visibility::Blocked) } else { Ok(seconds / target.exposure) }
    }
}
