//! The 18 types, and which beats which.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use Element::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(export_to = "trainer.ts")]
pub enum Element {
    Bug,
    Dark,
    Dragon,
    Electric,
    Fairy,
    Fighting,
    Fire,
    Flying,
    Ghost,
    Grass,
    Ground,
    Ice,
    Normal,
    Poison,
    Psychic,
    Rock,
    Steel,
    Water,
    /// The second type of a creature that has one.
    None,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Potency {
    Even,
    Strong,
    Resisted,
    Shrugged,
}

/// What an attacking type is strong against, resisted by, and shrugged off by.
const fn relations(attack: Element) -> [&'static [Element]; 3] {
    match attack {
        Bug => [&[Dark, Grass, Psychic], &[Fairy, Fighting, Fire, Flying, Ghost, Poison, Steel], &[]],
        Dark => [&[Ghost, Psychic], &[Dark, Fairy, Fighting], &[]],
        Dragon => [&[Dragon], &[Steel], &[Fairy]],
        Electric => [&[Flying, Water], &[Dragon, Electric, Grass], &[Ground]],
        Fairy => [&[Dark, Dragon, Fighting], &[Fire, Poison, Steel], &[]],
        Fighting => [&[Dark, Ice, Normal, Rock, Steel], &[Bug, Fairy, Flying, Poison, Psychic], &[Ghost]],
        Fire => [&[Bug, Grass, Ice, Steel], &[Dragon, Fire, Rock, Water], &[]],
        Flying => [&[Bug, Fighting, Grass], &[Electric, Rock, Steel], &[]],
        Ghost => [&[Ghost, Psychic], &[Dark], &[Normal]],
        Grass => [&[Ground, Rock, Water], &[Bug, Dragon, Fire, Flying, Grass, Poison, Steel], &[]],
        Ground => [&[Electric, Fire, Poison, Rock, Steel], &[Bug, Grass], &[Flying]],
        Ice => [&[Dragon, Flying, Grass, Ground], &[Fire, Ice, Steel, Water], &[]],
        Normal => [&[], &[Rock, Steel], &[Ghost]],
        Poison => [&[Fairy, Grass], &[Ghost, Ground, Poison, Rock], &[Steel]],
        Psychic => [&[Fighting, Poison], &[Psychic, Steel], &[Dark]],
        Rock => [&[Bug, Fire, Flying, Ice], &[Fighting, Ground, Steel], &[]],
        Steel => [&[Fairy, Ice, Rock], &[Electric, Fire, Steel, Water], &[]],
        Water => [&[Fire, Ground, Rock], &[Dragon, Grass, Water], &[]],
        None => [&[], &[], &[]],
    }
}

const CHART: [[Potency; 19]; 19] = {
    let mut chart = [[Potency::Even; 19]; 19];
    let mut attack = 0;
    while attack < Element::ALL.len() {
        let mut kind = 0;
        while kind < 3 {
            let mut defenders = relations(Element::ALL[attack])[kind];
            while let [defender, rest @ ..] = defenders {
                chart[attack][*defender as usize] =
                    [Potency::Strong, Potency::Resisted, Potency::Shrugged][kind];
                defenders = rest;
            }
            kind += 1;
        }
        attack += 1;
    }
    chart
};

impl Element {
    pub const ALL: [Element; 18] = [
        Bug, Dark, Dragon, Electric, Fairy, Fighting, Fire, Flying, Ghost, Grass, Ground, Ice, Normal,
        Poison, Psychic, Rock, Steel, Water,
    ];

    #[inline]
    pub fn against(self, defender: Element) -> Potency {
        CHART[self as usize][defender as usize]
    }
}
