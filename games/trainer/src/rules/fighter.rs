use serde::{Deserialize, Serialize};

use crate::data::{Element, League, Move, Moveset, SpeciesId, Spread};

pub const TEAM_SIZE: usize = 3;

/// A creature in a battle.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Fighter {
    pub species: SpeciesId,
    pub types: [Element; 2],
    pub is_shadow: bool,
    pub cp: u32,
    pub attack: f64,
    pub defence: f64,
    pub full_hp: i32,
    pub fast: Move,
    /// The second repeats the first if it has one only.
    charged: [Move; 2],
    charged_count: u8,
    pub hp: i32,
    pub energy: i32,
    /// Attack and defence.
    pub stages: [i8; 2],
}

/// One trainer's part of a battle.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Side {
    /// Places past `size` are filled with fainted copies.
    pub team: [Fighter; TEAM_SIZE],
    pub size: usize,
    pub active: usize,
    pub shields: u8,
    /// Turns until its fast move has landed; 0 when it is free.
    pub in_flight: u8,
    /// Milliseconds until it may switch.
    pub switch_clock: i32,
}

impl Fighter {
    pub fn new(league: &League, (id, spread, moves): (SpeciesId, Spread, Moveset)) -> Fighter {
        let (species, figures) = (league.species(id), |id| league.named_move(id).figures);
        let stats = species.base.at(spread);
        Fighter {
            species: id,
            types: species.types,
            is_shadow: species.is_shadow,
            cp: stats.cp,
            attack: stats.attack,
            defence: stats.defence,
            full_hp: stats.hp,
            fast: figures(moves.fast),
            charged: [moves.first, moves.second.unwrap_or(moves.first)].map(figures),
            charged_count: 1 + u8::from(moves.second.is_some()),
            hp: stats.hp,
            energy: 0,
            stages: [0, 0],
        }
    }

    #[inline]
    pub fn charged(&self) -> &[Move] {
        &self.charged[..usize::from(self.charged_count)]
    }

    /// The same, with its first charged move alone.
    pub fn with_one_move(self) -> Fighter {
        Fighter { charged_count: 1, ..self }
    }

    #[inline]
    pub fn is_standing(&self) -> bool {
        self.hp > 0
    }

    /// From 0 to 1.
    pub fn health(&self) -> f64 {
        f64::from(self.hp) / f64::from(self.full_hp)
    }
}

impl Side {
    /// `team` has one to three fighters, and the first leads.
    pub fn new(team: &[Fighter], shields: u8) -> Side {
        let filled =
            std::array::from_fn(|place| team.get(place).copied().unwrap_or(Fighter { hp: 0, ..team[0] }));
        Side { team: filled, size: team.len(), active: 0, shields, in_flight: 0, switch_clock: 0 }
    }

    #[inline]
    pub fn fighter(&self) -> &Fighter {
        &self.team[self.active]
    }

    #[inline]
    pub fn fighter_mut(&mut self) -> &mut Fighter {
        &mut self.team[self.active]
    }

    /// The places of those that could come in.
    pub fn reserves(&self) -> impl Iterator<Item = usize> {
        (0..TEAM_SIZE).filter(|&place| place != self.active && self.team[place].is_standing())
    }

    /// In whole creatures.
    pub fn reserve_health(&self) -> f64 {
        self.reserves().map(|place| self.team[place].health()).sum()
    }

    pub fn hp(&self) -> i32 {
        self.team.iter().map(|fighter| fighter.hp).sum()
    }
}

/// A battle rating, from 0 to 1000.
pub fn rating([hp, full_hp]: [i32; 2], [foe_hp, foe_full_hp]: [i32; 2]) -> i32 {
    (500.0 * (f64::from(foe_full_hp - foe_hp) / f64::from(foe_full_hp))
        + 500.0 * (f64::from(hp) / f64::from(full_hp))) as i32
}
