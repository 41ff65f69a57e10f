//! Positions in which a strong player uses each of the champion's finer abilities.

use cunning_core::games::{Files, Game, Playable, Seat, Setup};
use cunning_core::{Seed, Source};

use super::WEIGHTS_FILE;
use super::opponent::Opponent;
use crate::data::Build;
use crate::rules::{Battle, Fighter, Order, Prompt, Side, Trainer};
use crate::sim::playout::{Choice, play_out};

const TRIES: u64 = 40;
const PLAYOUTS: u64 = 400;

const FAST: Choice = Choice::Order(Order::Fast);
const THROW: Choice = Choice::Order(Order::Charged(0));
const SWITCH: Choice = Choice::Order(Order::Switch(1));
const TAKE: Choice = Choice::Shield(false);
const BLOCK: Choice = Choice::Shield(true);

/// A species, the percentage of its HP that it has left, and its energy.
type Member = (&'static str, i32, i32);

/// The champion is the first side, and the first of each team is in.
struct Position {
    game: Trainer,
    battle: Battle,
}

impl Position {
    fn new(teams: [&[Member]; 2], shields: [u8; 2]) -> Position {
        let mut setup = Setup::new(Seed(0));
        setup.files = Files::default().or_shipped(Trainer::INFO);
        let game = Trainer::start(&mut setup).unwrap();
        let view = game.view(Seat(0));
        let fighter = |&(species, percent, energy): &Member| {
            let build = Build { species: species.into(), ..Build::default() };
            let mut fighter = Fighter::new(view.league(), build.admit(view.league()).unwrap());
            (fighter.hp, fighter.energy) = (fighter.full_hp * percent / 100, energy);
            fighter
        };
        let sides =
            [0, 1].map(|side| Side::new(&teams[side].iter().map(fighter).collect::<Vec<_>>(), shields[side]));
        Position { battle: Battle::new(view.rules().battle, sides, 0), game }
    }

    fn foe_locked(mut self) -> Position {
        self.battle.sides[1].switch_clock = 50_000;
        self
    }

    fn under_fire(mut self) -> Position {
        self.battle.prompt = Prompt::Charged { side: 1, slot: 0 };
        self
    }

    /// How many of the tries make the choice, for a champion that may lack an ability.
    fn count(&self, choice: Choice, lacks: Option<&str>) -> u64 {
        let (view, mut files) = (self.game.view(Seat(0)), Files::default().or_shipped(Trainer::INFO));
        if let Some(ability) = lacks {
            let (weights, line) = (files.open(WEIGHTS_FILE).unwrap(), format!("\n{ability} = "));
            let lacking = weights.text().replacen(&line, &format!("{line}9 # "), 1);
            files.insert(WEIGHTS_FILE, Source::new(WEIGHTS_FILE, &lacking));
        }
        let chosen = |seed| {
            let mut champion = Opponent::new(&view, WEIGHTS_FILE, 3.0, Seed(seed), &mut files).unwrap();
            match self.battle.prompt {
                Prompt::Charged { .. } => Choice::Shield(champion.shield(&view, &self.battle)),
                _ => Choice::Order(champion.order(&view, &self.battle)),
            }
        };
        (0..TRIES).map(chosen).filter(|&chosen| chosen == choice).count() as u64
    }

    fn wins(&self, choice: Choice) -> f64 {
        let win = |seed| play_out(self.battle, 0, choice, &mut Seed(seed).stream()).win;
        (0..PLAYOUTS).map(win).sum::<f64>() / PLAYOUTS as f64
    }

    /// A champion makes the strong choice, and without the ability the weak one. Whole battles bear it out.
    #[track_caller]
    fn shows(&self, ability: &str, strong: Choice, weak: Choice) {
        let counts = [self.count(strong, None), self.count(weak, Some(ability))];
        assert!(counts.iter().all(|&count| count >= TRIES * 3 / 4), "{counts:?} of {TRIES}");
        let wins = [strong, weak].map(|choice| self.wins(choice));
        assert!(wins[0] > wins[1] + 0.15, "{wins:?}");
    }
}

#[test]
fn timing_holds_a_throw_that_would_hand_the_foe_its_slow_fast_move_for_nothing() {
    Position::new([&[("cairnie", 80, 50)], &[("dungaroo", 80, 30)]], [0, 0]).shows("timing", FAST, THROW);
}

#[test]
fn judgement_keeps_a_shield_for_the_next_matchup_when_this_one_is_won_without_it() {
    let teams: [&[Member]; 2] =
        [&[("scorchid", 100, 0), ("siltgill", 100, 0)], &[("lanthorn", 40, 60), ("ponderpus", 100, 0)]];
    Position::new(teams, [1, 0]).under_fire().shows("judgement", TAKE, BLOCK);
}

#[test]
fn judgement_shields_a_weak_fighter_that_has_a_throw_to_make() {
    let teams: [&[Member]; 2] =
        [&[("bumbloaf", 30, 60), ("purloon", 30, 0)], &[("eelvolt", 40, 50), ("amperoo", 100, 0)]];
    Position::new(teams, [1, 0]).under_fire().shows("judgement", BLOCK, TAKE);
}

#[test]
fn farming_takes_a_weak_throw_to_keep_its_energy_for_the_next_foe() {
    let teams: [&[Member]; 2] = [&[("turnipper", 80, 50)], &[("floeberg", 20, 40), ("anvillain", 60, 0)]];
    Position::new(teams, [0, 0]).shows("farming", FAST, THROW);
}

#[test]
fn catching_gives_a_spent_reserve_to_a_throw() {
    let teams: [&[Member]; 2] = [&[("loafer", 40, 20), ("pinecrone", 10, 0)], &[("siltgill", 50, 50)]];
    Position::new(teams, [0, 0]).shows("catching", SWITCH, FAST);
}

#[test]
fn clock_switches_to_a_counter_when_the_foe_cannot_leave() {
    let teams: [&[Member]; 2] =
        [&[("trowelle", 100, 0), ("zaplet", 100, 0)], &[("stingaling", 100, 0), ("dandelily", 100, 0)]];
    Position::new(teams, [1, 1]).foe_locked().shows("clock", SWITCH, FAST);
}

#[test]
fn clock_stays_in_a_poor_matchup_when_the_foe_could_answer_a_switch() {
    let teams: [&[Member]; 2] =
        [&[("pinecrone", 100, 0), ("gloopard", 100, 0)], &[("shivermaid", 100, 0), ("cairnie", 100, 0)]];
    Position::new(teams, [1, 1]).shows("clock", FAST, SWITCH);
}
