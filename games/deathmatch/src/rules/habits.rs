//! The figures that make a bot's hands move like a person's. `assets/deathmatch.toml` says what each one is.

use cunning_core::Stream;
use serde::{Deserialize, Serialize};

/// No draw is larger, so that one in seconds can always be counted in ticks.
const LARGEST: f32 = 10_000.0;

/// A figure that is different each time. People's timings are skewed toward the long side, so it varies by a factor.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Habit {
    /// The median.
    pub usual: f32,
    /// The standard deviation of its logarithm from one time to the next.
    #[serde(default)]
    pub spread: f32,
    /// The same, from one mood to the next.
    #[serde(default)]
    pub mood: f32,
}

impl Habit {
    pub fn draw(self, stream: &mut Stream) -> f32 {
        (self.usual * factor(self.spread, stream)).min(LARGEST)
    }
}

/// The sum of three even draws is near enough to a bell with a spread of 1, and has no wild tail.
fn factor(spread: f32, stream: &mut Stream) -> f32 {
    if spread == 0.0 {
        1.0
    } else {
        libm::expf(spread * (0..3).map(|_| stream.between(-1.0, 1.0)).sum::<f32>())
    }
}

macro_rules! habits {
    ($($name:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Habits {
            $(pub $name: Habit,)*
        }

        impl Habits {
            /// The same habits, with each median moved as one mood has it.
            pub fn in_a_mood(mut self, stream: &mut Stream) -> Habits {
                $(self.$name.usual = Habit { spread: self.$name.mood, ..self.$name }.draw(stream);)*
                self
            }
        }
    };
}

habits!(
    mood_lasts,
    look_stroke,
    look_rest,
    look_slack,
    look_ahead,
    aim_stroke,
    aim_rest,
    aim_slack,
    aim_error,
    aim_error_lasts,
    pursuit,
    anticipation,
    readies,
    lead,
    stroke_growth,
    stroke_reach,
    stroke_skew,
    startle,
    stiction,
    judder,
    judder_lasts,
    forward_press,
    forward_down,
    forward_up,
    forward_tires,
    forward_roll,
    side_press,
    side_down,
    side_up,
    side_tires,
    side_roll,
    sidestep_every,
    key_stagger,
    strays,
    quick_tap,
    circling,
    dodges,
    closes_in,
    gives_ground,
    stop_every,
    stop_lasts,
    trigger_slack,
    trigger_down,
    trigger_up,
    trigger_lingers,
    trigger_tires,
    wild_shot,
    combo,
);
