//! From base stats, level and IVs to the figures that a fighter has.

use serde::{Deserialize, Serialize};

/// The multiplier of each level from 1 to 55, in half steps.
#[rustfmt::skip]
pub const MULTIPLIERS: [f64; 109] = [
    0.0939999967813491, 0.135137430784308, 0.166397869586944, 0.192650914456886, 0.215732470154762,
    0.236572655026622, 0.255720049142837, 0.273530381100769, 0.29024988412857, 0.306057381335773,
    0.321087598800659, 0.335445032295077, 0.349212676286697, 0.36245774877879, 0.375235587358474,
    0.387592411085168, 0.399567276239395, 0.41119354951725, 0.422500014305114, 0.432926413410414,
    0.443107545375824, 0.453059953871985, 0.46279838681221, 0.472336077786704, 0.481684952974319,
    0.490855810259008, 0.499858438968658, 0.508701756943992, 0.517393946647644, 0.525942508771329,
    0.534354329109191, 0.542635762230353, 0.550792694091796, 0.558830599438087, 0.566754519939422,
    0.574569148039264, 0.582278907299041, 0.589887911977272, 0.59740000963211, 0.604823657502073,
    0.61215728521347, 0.61940411056605, 0.626567125320434, 0.633649181622743, 0.640652954578399,
    0.647580963301656, 0.654435634613037, 0.661219263506722, 0.667934000492096, 0.674581899290818,
    0.681164920330047, 0.687684905887771, 0.694143652915954, 0.700542893277978, 0.706884205341339,
    0.713169102333341, 0.719399094581604, 0.725575616972598, 0.731700003147125, 0.734741011137376,
    0.737769484519958, 0.740785574597326, 0.743789434432983, 0.746781208702482, 0.749761044979095,
    0.752729105305821, 0.75568550825119, 0.758630366519684, 0.761563837528228, 0.764486065255226,
    0.767397165298461, 0.77029727397159, 0.77318650484085, 0.776064945942412, 0.778932750225067,
    0.781790064808426, 0.784636974334716, 0.787473583646825, 0.790300011634826, 0.792803950958807,
    0.795300006866455, 0.79780392148697, 0.800300002098083, 0.802803892322847, 0.805299997329711,
    0.807803863460723, 0.81029999256134, 0.812803834895026, 0.815299987792968, 0.817803806620319,
    0.820299983024597, 0.822803778631297, 0.825299978256225, 0.827803750922782, 0.830299973487854,
    0.832803753381377, 0.835300028324127, 0.837803755931569, 0.840300023555755, 0.842803729034748,
    0.845300018787384, 0.847803702398935, 0.850300014019012, 0.852803676019539, 0.85530000925064,
    0.857803649892077, 0.860300004482269, 0.862803624012168, 0.865299999713897,
];

pub const HIGHEST_IV: u8 = 15;

/// Attack, defence and HP.
#[derive(Clone, Copy, Debug)]
pub struct BaseStats(pub [f64; 3]);

/// A level and three IVs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spread {
    /// Half levels above level 1.
    step: u8,
    pub ivs: [u8; 3],
}

#[derive(Clone, Copy, Debug)]
pub struct Stats {
    pub attack: f64,
    pub defence: f64,
    pub hp: i32,
    pub cp: u32,
}

impl Spread {
    pub const LOWEST: Spread = Spread { step: 0, ivs: [0; 3] };

    pub fn new(level: f64, ivs: [u8; 3]) -> Result<Spread, String> {
        let step = (level - 1.0) * 2.0;
        if step.fract() != 0.0 || !(0.0..MULTIPLIERS.len() as f64).contains(&step) {
            return Err(format!("a level is from 1 to 55 in half steps, not {level}"));
        }
        match ivs.iter().find(|&&iv| iv > HIGHEST_IV) {
            Some(iv) => Err(format!("an IV is from 0 to {HIGHEST_IV}, not {iv}")),
            None => Ok(Spread { step: step as u8, ivs }),
        }
    }

    pub fn level(self) -> f64 {
        1.0 + f64::from(self.step) / 2.0
    }
}

impl Stats {
    /// The usual measure of how much a creature gets out of a CP limit.
    pub fn product(self) -> f64 {
        self.attack * self.defence * f64::from(self.hp)
    }
}

impl BaseStats {
    pub fn at(self, spread: Spread) -> Stats {
        let (multiplier, [attack, defence, hp]) =
            (MULTIPLIERS[usize::from(spread.step)], self.plus(spread.ivs));
        Stats {
            attack: multiplier * attack,
            defence: multiplier * defence,
            hp: ((multiplier * hp) as i32).max(10),
            cp: cp(attack * defence.sqrt() * hp.sqrt(), multiplier),
        }
    }

    /// These IVs at the highest level that the limits allow, if there is one.
    pub fn raised(self, ivs: [u8; 3], cp_limit: u32, level_limit: f64) -> Option<Spread> {
        let [attack, defence, hp] = self.plus(ivs);
        let (power, steps) = (attack * defence.sqrt() * hp.sqrt(), (level_limit * 2.0 - 1.0) as usize);
        let allowed = MULTIPLIERS[..steps].partition_point(|&multiplier| cp(power, multiplier) <= cp_limit);
        Some(Spread { step: allowed.checked_sub(1)? as u8, ivs })
    }

    fn plus(self, ivs: [u8; 3]) -> [f64; 3] {
        [0, 1, 2].map(|stat| self.0[stat] + f64::from(ivs[stat]))
    }
}

fn cp(power: f64, multiplier: f64) -> u32 {
    ((power * (multiplier * multiplier) / 10.0) as u32).max(10)
}
