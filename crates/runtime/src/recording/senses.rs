//! The explanations of an agent's senses. No brain reads them, so they are recorded apart from its calls.

use cunning_core::Reading;
use cunning_engine::{decode, encode};
use cunning_expr::Handle;
use cunning_senses::{Explanation, Senses, Visibility};

use super::entry::{Entry, append};
use super::{Recording, TICKS_A_SECOND, Track};

/// Of one agent at one tick. In a crowd the nearest to being seen come first.
const MOST_EXPLANATIONS: usize = 32;
/// Frames do not fall on ticks, so an age may seem to be out by one.
const TOLERANCE: f64 = 1.5 / TICKS_A_SECOND as f64;

/// Writes an agent's explanations when they change.
#[derive(Default)]
pub(crate) struct SensesTape {
    /// For its next call.
    pending: Option<Vec<Explanation>>,
    /// With their tick.
    written: Option<(u32, Vec<Explanation>)>,
}

fn remoteness(explanation: &Explanation) -> u8 {
    let Explanation::Sight(sight) = explanation else { return 0 };
    match sight.visibility {
        Visibility::Seen | Visibility::Reacting | Visibility::Noticing => 1,
        _ if sight.last_known.is_some() => 2,
        Visibility::Blocked | Visibility::Hidden => 3,
        Visibility::OutOfView => 4,
        _ => 5,
    }
}

impl SensesTape {
    /// Keeps their explanations for the brain's next call.
    pub fn note<T>(&mut self, senses: &Senses<T>) {
        let mut explanations: Vec<Explanation> = senses.explanations().collect();
        if explanations.len() > MOST_EXPLANATIONS {
            explanations.sort_by_key(remoteness);
            explanations.truncate(MOST_EXPLANATIONS);
        }
        self.pending = Some(explanations);
    }

    /// A snapshot may be the oldest thing that is kept, so the explanations must follow it again.
    pub fn begin_segment(&mut self) {
        self.written = None;
    }

    /// `name` gives the host's own name for a target, if it has one.
    #[inline]
    pub fn write(
        &mut self,
        brain: u32,
        tick: u32,
        name: impl Fn(Handle) -> Option<String>,
        entries: &mut Vec<u8>,
    ) {
        let Some(now) = self.pending.take() else { return };
        let is_unchanged = self.written.as_ref().map_or(now.is_empty(), |(then, before)| {
            let seconds = f64::from(tick.saturating_sub(*then)) / f64::from(TICKS_A_SECOND);
            now.len() == before.len()
                && now.iter().zip(before).all(|(now, before)| now.follows_from(before, seconds, TOLERANCE))
        });
        if is_unchanged {
            return;
        }
        let before = self.written.iter().flat_map(|written| &written.1).filter_map(Explanation::target);
        let targets = now.iter().filter_map(Explanation::target);
        for target in targets.filter(|&target| before.clone().all(|known| known != target)).map(Handle) {
            name(target).inspect(|name| append(&Entry::Name(target, name), entries));
        }
        append(&Entry::Senses(brain, &encode(&now)), entries);
        self.written = Some((tick, now));
    }
}

impl Recording {
    /// Why a brain's agent did or did not sense each thing at a tick, as sentences.
    pub fn senses(&self, track: &Track, tick: u32) -> Vec<Reading> {
        let Some((written, bytes)) = track.senses_at(tick) else { return Vec::new() };
        let reading = |explanation: Explanation| {
            let about =
                explanation.target().map(|target| format!("sight of {}", self.name(Handle(target), tick)));
            Reading::remark(
                about.unwrap_or_else(|| "hearing".to_owned()),
                explanation.at_tick(written, TICKS_A_SECOND),
            )
        };
        decode::<Vec<Explanation>>(bytes).unwrap_or_default().into_iter().map(reading).collect()
    }
}
