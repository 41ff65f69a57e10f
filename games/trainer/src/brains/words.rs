//! What a weights file can use.

use cunning_core::{Problems, Seed, Source};
use cunning_lottery::{Chooser, Host, Text, Vocabulary, Weights, WordKind};

use crate::sim::scenario::SCENARIOS;

pub struct Sparring;

impl Host for Sparring {
    type Context<'a> = Facts;
}

macro_rules! facts {
    ($($field:ident $name:literal: $kind:ty, $about:literal;)*) => {
        /// All as the opponent believes it to be. What does not apply to a ticket is 0 or false.
        #[derive(Clone, Copy, Debug, Default)]
        pub struct Facts {
            $(pub $field: $kind,)*
        }

        fn facts() -> Vocabulary<Sparring> {
            Vocabulary::<Sparring>::new()$(.fact($name, $about, |facts| facts.$field))*
        }
    };
}

/// How many of the facts, from the first, are the same for every ticket.
pub const SHARED_FACTS: usize = 12;

facts! {
    health "health": f64, "Its fighter's share of full HP.";
    energy "energy": i32, "Its fighter's energy.";
    shields "shields": u32, "Shields that it has left.";
    reserves "reserves": usize, "How many of its creatures could still come in.";
    switch_clock "switchClock": f64, "Seconds until it may switch.";
    foe_health "foeHealth": f64, "The foe's share of full HP.";
    foe_energy "foeEnergy": i32, "The foe's energy, counted from the moves that it has used.";
    foe_shields "foeShields": u32, "Shields that the foe has left.";
    foe_reserves "foeReserves": usize, "How many of the foe's creatures could still come in.";
    foe_switch_clock "foeSwitchClock": f64, "Seconds until the foe may switch.";
    matchup "matchup": f64, "Its fighter's overall score at the last evaluation, from 0 to 1000.";
    plan "plan": Text, "The option that won the last `strategy` draw, such as `'bait'`.";
    doomed "doomed": bool, "After one more fast move, it would not live to throw.";
    overflows "overflows": bool, "One more fast move would waste energy.";
    farm_cost "farmCost": f64, "The share of its full HP that winning by fast moves alone would cost; infinite if it would faint.";
    turns_saved "turnsSaved": i32, "Free turns denied to the foe's fast move by throwing one or two fast moves later.";
    foe_ready "foeReady": bool, "The foe could throw before one more fast move is done.";
    reserve_health "reserveHealth": f64, "The sum of its reserves' shares of full HP.";
    second "second": bool, "In `move`: this is its second charged move.";
    damage "damage": f64, "In `move`: this move's damage, as a share of the HP that the foe has left.";
    efficiency "efficiency": f64, "In `move`: this move's worth for its energy, where the best that it uses is 1.";
    cheapest "cheapest": bool, "In `move`: it uses no move that costs less.";
    hardest "hardest": bool, "In `move`: it can afford none that does more damage.";
    best_ready "bestReady": bool, "In `move`: it can afford its most efficient move.";
    cheap_damage "cheapDamage": f64, "In `move`: the `damage` of its cheapest move.";
    hurts_self "hurtsSelf": bool, "In `move`: this move lowers its user's stages.";
    wait_gain "waitGain": f64, "In `move`, with `timing`: the gain from holding this move for one to three fast moves, or from saving for another.";
    farm_gain "farmGain": f64, "With `farming`. In `move`: the gain from farming instead of throwing this. In `replace`: the gain from sending this creature instead of the other, if each farms where that pays.";
    threat "threat": f64, "In `shield` and `catch`: the worst move that the foe can afford, as a share of the full HP of who would take it.";
    least_threat "leastThreat": f64, "In `shield`: the same for the mildest.";
    staying_threat "stayingThreat": f64, "In `catch`: the `threat` to the fighter that is in.";
    swing "swing": f64, "In `shield`: how much higher its duel rating is if it shields the worst move than if it takes it.";
    shield_gain "shieldGain": f64, "In `shield`, with `judgement`: the gain from shielding, as a mean over the moves that the foe can afford.";
    switch_gain "switchGain": f64, "For a `switch` in `move`, in `catch`, and with `clock` in `strategy`: the gain from switching to this creature instead of staying.";
    incoming_health "incomingHealth": f64, "For a `switch` or a `send`: the share of full HP of the creature that would come in.";
    foe_due "foeDue": bool, "In `catch`: a sensible foe would throw on this turn.";
    prospect "prospect": f64, "In `catch` and `replace`, and for a `switch` in `move`: this creature's no-bait score against the foe, from 0 to 1000.";
    weight "weight": f64, "In `slot` and `member`: the weight that the slots give it.";
    gap "gap": f64, "In `slot` and `member`: how far its difficulty is from the one sought; for a slot, that of its nearest member.";
    round "round": usize, "In `pick`: the round, from 1.";
    won_last "wonLast": bool, "In `pick`: it won the last round.";
}

pub const PICKS: [&str; 7] = ["basic", "best", "counter", "unbalanced", "sameTeam", "newLead", "counterLead"];
/// The one scenario of the lotteries that a search can score.
const PLAYOUT: &[&str] = &["playout"];
const DIALS: [&str; 4] = ["reaction", "energyError", "certainty", "playouts"];

const LOTTERIES: [(&str, &[&str], &[&str]); 9] = [
    ("slot", &["slot"], &[]),
    ("member", &["member"], &[]),
    ("pick", &PICKS, &[]),
    (
        "strategy",
        &["plain", "bait", "farm", "switch"],
        &[SCENARIOS[0].0, SCENARIOS[1].0, SCENARIOS[2].0, SCENARIOS[3].0],
    ),
    ("move", &["fast", "throw", "switch"], PLAYOUT),
    ("shield", &["take", "block"], PLAYOUT),
    ("catch", &["stay", "switch"], &[]),
    ("replace", &["send"], PLAYOUT),
    ("pause", &["hurry", "stall"], &[]),
];

pub fn vocabulary() -> Vocabulary<Sparring> {
    facts()
        .event("start", &[], "A round has begun.")
        .event("switch", &[], "A creature has come in, on either side.")
        .event("charged", &[], "A charged move has landed, on either side.")
        .event("clockReady", &[], "Its switch clock has run out.")
}

/// Compiles a weights file, and checks that it has every lottery and dial that the opponent will ask for.
pub fn compile(source: &Source) -> Result<Weights<Sparring>, Problems> {
    let weights = Weights::compile(source, &vocabulary())?;
    for (name, options, scenarios) in LOTTERIES {
        weights.lottery(name)?.restrict(options, scenarios)?;
    }
    for dial in DIALS {
        weights.dial(&Chooser::new(Seed(0), 0.0), dial)?;
    }
    Ok(weights)
}

pub fn reference() -> String {
    let listed = |names: &[&str]| names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    let lotteries: String = LOTTERIES
        .map(|(name, options, scenarios)| {
            format!("| `{name}` | {} | {} |\n", listed(options), listed(scenarios))
        })
        .concat();
    let row = |word: &cunning_lottery::Word| {
        let kind = if let WordKind::Fact(kind) = word.kind { kind.to_string() } else { "event".to_owned() };
        format!("| `{}` | {kind} | {} |\n", word.name, word.about)
    };
    format!(
        "# What a trainer's weights can use\n\nA weights file has every lottery below, with any of its options, and the dials {}.\n\n\
         | Lottery | Options | Scenarios |\n|---|---|---|\n{lotteries}\n\
         Each fact is as the opponent believes it to be. One that does not apply to a ticket is 0 or false.\n\
         A gain is the difference between two [forecasts](trainer-opponent.md#forecasts), in whole creatures.\n\n\
         | Word | Is | Meaning |\n|---|---|---|\n{}",
        listed(&DIALS),
        vocabulary().words().map(row).collect::<String>()
    )
}
