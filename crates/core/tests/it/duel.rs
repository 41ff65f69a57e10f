//! The smallest game that needs what the brawler does not: turns, a prompt, a secret and a learner.
//! Each side hides a number, then they take turns to guess the other's.

use cunning_core::games::*;
use cunning_core::{Problems, Ticks};
use serde::{Deserialize, Serialize};

const NUMBERS: usize = 10;

#[derive(Clone, Serialize, Deserialize)]
pub struct Duel {
    secrets: Option<[usize; 2]>,
    guesses: usize,
    winner: Option<Seat>,
}

pub struct View {
    hiding: bool,
    won: bool,
}

impl Game for Duel {
    type View<'a> = View;
    type Action = usize;
    type Scene = Vec<usize>;

    fn start(_: &mut Setup) -> Result<Duel, Problems> {
        Ok(Duel { secrets: None, guesses: 0, winner: None })
    }
    fn reload(&mut self, _: &mut Setup) -> Result<(), Problems> {
        Ok(())
    }
    fn must_act(&self, seat: Seat) -> bool {
        self.secrets.is_none() || self.guesses % 2 == seat.0
    }
    fn view(&self, seat: Seat) -> View {
        View { hiding: self.secrets.is_none(), won: self.winner == Some(seat) }
    }
    fn check(&self, _: Seat, number: &usize) -> Result<(), String> {
        if *number < NUMBERS { Ok(()) } else { Err("too large".to_owned()) }
    }
    fn step(&mut self, actions: &[Option<usize>], _: &mut Journal) {
        let Some(secrets) = self.secrets else {
            self.secrets = Some([0, 1].map(|seat| actions[seat].unwrap_or(0)));
            return;
        };
        let seat = self.guesses % 2;
        assert_eq!(actions[1 - seat], None, "only the seat whose turn it is was asked");
        self.winner = (actions[seat] == Some(secrets[1 - seat])).then_some(Seat(seat));
        self.guesses += 1;
    }
    fn without_input(&self, _: Seat, _: Option<&usize>) -> Option<usize> {
        None
    }
    fn seconds(&self) -> f64 {
        self.guesses as f64
    }
    fn tick_limit(&self) -> Ticks {
        Ticks(200)
    }
    fn is_over(&self) -> bool {
        self.winner.is_some()
    }
    fn outcome(&self) -> Outcome {
        Outcome { winner: self.winner, scores: vec![0, 0] }
    }
    fn agents(&self) -> Vec<AgentInfo> {
        Vec::new()
    }
    fn checksum(&self, sum: &mut Checksum) {
        sum.add(self);
    }
    fn scene(&self, viewer: Option<Seat>) -> Vec<usize> {
        let secrets = self.secrets.into_iter().flatten().enumerate();
        secrets
            .filter(|(seat, _)| viewer.is_none_or(|viewer| viewer.0 == *seat))
            .map(|secret| secret.1)
            .collect()
    }
    fn observe(view: &View) -> Vec<f32> {
        vec![f32::from(view.hiding)]
    }
    fn choices(_: &View) -> Vec<Vec<bool>> {
        vec![vec![true; NUMBERS]]
    }
    fn action(_: &View, chosen: &[usize]) -> usize {
        chosen[0]
    }
}

/// Hides its option, guesses upward in strides, and starts its next match from the guess that won.
#[derive(Clone, Serialize, Deserialize)]
struct Counter {
    hide: usize,
    stride: usize,
    next: usize,
    remembered: usize,
}

impl Brain<Duel> for Counter {
    fn act(&mut self, view: &View, _: &mut Journal) -> usize {
        if view.hiding {
            return self.hide;
        }
        self.next += self.stride;
        self.next - self.stride
    }
    fn duplicate(&self) -> Box<dyn Brain<Duel>> {
        Box::new(self.clone())
    }
    fn save(&self) -> Vec<u8> {
        encode(self)
    }
    fn restore(&mut self, _: &View, saved: &[u8]) -> Result<(), Problems> {
        *self = decode(saved)?;
        Ok(())
    }
    fn finish(&mut self, view: &View) {
        self.remembered = if view.won { self.next - self.stride } else { 0 };
    }
    fn memory(&self) -> Option<Vec<u8>> {
        Some(encode(&self.remembered))
    }
}

thread_local! {
    /// Stands for a change to the brain's code in a later release.
    pub static BRAIN_WAS_REWRITTEN: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

const SEAT: SeatInfo = SeatInfo { name: "guesser", default_brain: "counter", playable: true };

impl Playable for Duel {
    const INFO: &'static GameInfo = &GameInfo {
        name: "duel",
        summary: "",
        rules_version: 1,
        ticks_per_second: 1,
        rules_file: "",
        seats: &[SEAT, SEAT],
        usual_seats: 2,
        brains: &[BrainInfo {
            name: "counter",
            summary: "",
            extension: Some("count"),
            options: &[
                OptionInfo {
                    name: "hide",
                    summary: "",
                    values: OptionValues::Number { least: 0.0, most: 9.0, default: 9.0 },
                },
                OptionInfo {
                    name: "pace",
                    summary: "",
                    values: OptionValues::Word { choices: &["walk", "leap"] },
                },
            ],
        }],
        measures: &[],
        files: &[],
    };

    fn brain(_: &View, seating: Seating<'_>) -> Result<Box<dyn Brain<Duel>>, Problems> {
        let remembered = seating.memory.map_or(Ok(0), decode)?;
        let stride = if seating.spec.word("pace") == "leap" || BRAIN_WAS_REWRITTEN.get() { 4 } else { 1 };
        Ok(Box::new(Counter {
            hide: seating.spec.number("hide") as usize,
            stride,
            next: remembered,
            remembered,
        }))
    }
}
