use std::fmt;

use cunning_core::Problem;
use serde::{Deserialize, Serialize};

const MOST_CONES: usize = 16;

/// How keen a sort of character is. It holds nothing of any one character, so a crowd can share it, and it may change
/// from one frame to the next. It can be read from a file with serde, where a field that is left out has its default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    /// Its fields of view, at most 16. Where several hold a target, the quickest to notice counts. With none it is blind.
    pub cones: Vec<Cone>,
    /// The distance at which it hears a sound of loudness 1. At 0 it is deaf. The default is 10.
    pub hearing: f64,
    /// Seconds from noticing or hearing something to knowing of it. The default is 0.25, about a person's.
    pub reaction: f64,
    /// The same, on seeing again someone whom it still remembers. The default, `None`, takes `reaction`.
    pub reaction_again: Option<f64>,
    /// Seconds out of sight in which full awareness fades to none. A target that is back sooner is seen at once, so
    /// near 0 each pillar that it passes costs a new reaction. The default is 2.
    pub fade: f64,
    /// Seconds for which it keeps a last known place. It may be infinite. The default is 10.
    pub memory: f64,
    /// Seconds for which it keeps a noise. It may be infinite. The default is 5.
    pub noise_memory: f64,
}

/// One field of view: a wedge in 2D, and a round cone in 3D.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cone {
    /// How far it reaches, in the game's units. It may be infinite.
    pub range: f64,
    /// Its whole width, from 0 to 360, which is all round.
    pub degrees: f64,
    /// Seconds for which a target in plain view must stay in it to be noticed. At 0, the default, one look is enough.
    #[serde(default)]
    pub notice: f64,
    /// Whether it needs no line of sight, as for someone who is near enough to be felt.
    #[serde(default)]
    pub through_walls: bool,
}

impl Default for Profile {
    fn default() -> Profile {
        Profile::new([])
    }
}

impl Profile {
    /// With these fields of view, and the default of everything else.
    pub fn new(cones: impl Into<Vec<Cone>>) -> Profile {
        Profile {
            cones: cones.into(),
            hearing: 10.0,
            reaction: 0.25,
            reaction_again: None,
            fade: 2.0,
            memory: 10.0,
            noise_memory: 5.0,
        }
    }

    /// Names the first number that is out of its range. Looking and hearing make this check too.
    pub fn check(&self) -> Result<(), Problem> {
        if self.cones.len() > MOST_CONES {
            let count = self.cones.len();
            return Err(Problem::new(format!("`cones` has {count} cones, and the limit is {MOST_CONES}")));
        }
        for (index, cone) in self.cones.iter().enumerate() {
            check_number(format_args!("`cones[{index}].range`"), cone.range, f64::INFINITY)?;
            check_number(format_args!("`cones[{index}].degrees`"), cone.degrees, 360.0)?;
            check_number(format_args!("`cones[{index}].notice`"), cone.notice, f64::MAX)?;
        }
        let numbers = [
            ("hearing", self.hearing, f64::MAX),
            ("reaction", self.reaction, f64::MAX),
            ("reaction_again", self.reaction_again.unwrap_or(0.0), f64::MAX),
            ("fade", self.fade, f64::INFINITY),
            ("memory", self.memory, f64::INFINITY),
            ("noise_memory", self.noise_memory, f64::INFINITY),
        ];
        numbers
            .iter()
            .try_for_each(|&(name, number, most)| check_number(format_args!("`{name}`"), number, most))
    }
}

impl Cone {
    /// One that notices at once, and is stopped by walls.
    pub fn new(range: f64, degrees: f64) -> Cone {
        Cone { range, degrees, notice: 0.0, through_walls: false }
    }

    /// Has it take so many seconds to notice a target in plain view.
    pub fn noticing_in(self, seconds: f64) -> Cone {
        Cone { notice: seconds, ..self }
    }

    /// Has it need no line of sight.
    pub fn through_walls(self) -> Cone {
        Cone { through_walls: true, ..self }
    }

    #[inline]
    pub(crate) fn is_all_round(&self) -> bool {
        self.degrees == 360.0
    }
}

#[inline]
pub(crate) fn check_number(name: fmt::Arguments<'_>, number: f64, most: f64) -> Result<(), Problem> {
    if (0.0..=most).contains(&number) { Ok(()) } else { Err(out_of_range(name, number, most)) }
}

#[cold]
fn out_of_range(name: fmt::Arguments<'_>, number: f64, most: f64) -> Problem {
    let range = match most {
        f64::INFINITY => "0 or more".to_owned(),
        f64::MAX => "finite, and 0 or more".to_owned(),
        _ => format!("from 0 to {most}"),
    };
    Problem::new(format!("{name} must be {range}, not {number}"))
}
