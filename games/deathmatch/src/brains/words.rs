//! What a chart or a behaviour can read and do. Everything is worked out from the view and the bot's own memory.

use std::sync::LazyLock;

use cunning_expr::{Host, Text, Vocabulary};

use crate::body::{Body, Goal, NEEDS, Need, PREFERENCES, Preference, TARGETS};
use crate::level::Weapon;
use crate::nav::Atlas;
use crate::rules::{TICK, View, ticks};

/// The distance to what is not there.
const FAR: f32 = 10_000.0;

pub struct Arena;

impl Host for Arena {
    type Context<'a> = Situation<'a>;
}

/// One bot's turn to think.
pub struct Situation<'a> {
    pub view: View<'a>,
    pub body: &'a mut Body,
    pub atlas: &'a Atlas,
}

fn named<T: Copy>(list: &[(&str, T)], name: Text) -> Option<T> {
    list.iter().find(|entry| entry.0 == name.as_str()).map(|entry| entry.1)
}

fn names<T>(list: &[(&'static str, T)]) -> impl Iterator<Item = &'static str> {
    list.iter().map(|entry| entry.0)
}

fn weapon(name: Text) -> Option<Weapon> {
    Weapon::ALL.into_iter().find(|weapon| weapon.name() == name.as_str())
}

fn need_of(name: Text) -> Option<Need> {
    named(&NEEDS, name).or(weapon(name).map(Need::Weapon))
}

impl Situation<'_> {
    fn frags(&self) -> i32 {
        self.view.scores[self.view.seat].frags
    }

    fn best_rival(&self) -> i32 {
        let rivals = self.view.scores.iter().enumerate().filter(|(seat, _)| *seat != self.view.seat);
        rivals.map(|(_, score)| score.frags).max().unwrap_or(0)
    }

    fn ammo_share(&self, weapon: Weapon) -> f32 {
        self.view.me.ammo_of(weapon) / self.view.rules.weapons[weapon].ammo.most
    }

    /// The weapons that are held, but for the shield gun.
    fn guns(&self) -> impl Iterator<Item = Weapon> {
        Weapon::ALL.into_iter().skip(1).filter(|&weapon| self.view.me.holds(weapon))
    }

    fn is_recent(&self, moment: Option<u32>, seconds: f32) -> bool {
        moment.is_some_and(|at| self.view.tick < at + ticks(seconds))
    }
}

pub static WORDS: LazyLock<Vocabulary<Arena>> = LazyLock::new(|| actions(others(own(Vocabulary::new()))));

fn own(words: Vocabulary<Arena>) -> Vocabulary<Arena> {
    words
        .fact("alive", "False from a death until the next spawn.", |s| s.view.me.is_alive())
        .fact("health", "100 at a spawn, and at most 199.", |s| s.view.me.health)
        .fact("armour", "From 0 to 150.", |s| s.view.me.armour.total())
        .fact("invulnerable", "It has just spawned, and not yet fired.", |s| {
            s.view.tick < s.view.me.protected_until
        })
        .fact("doubleDamage", "Its shots do double damage.", |s| s.view.tick < s.view.me.doubled_until)
        .fact("weapons", "How many it holds, beside the shield gun.", |s| s.guns().count())
        .fact("armed", "It can fire something better than what it spawned with.", |s| {
            s.view.me.usable(s.view.rules).any(|weapon| weapon > Weapon::AssaultRifle)
        })
        .fact("ammo", "Of the weapon in hand, as a share of what it holds when full.", |s| {
            s.ammo_share(s.view.me.weapon)
        })
        .fact("allAmmo", "The mean of that share, over the weapons that it holds.", |s| {
            s.guns().map(|weapon| s.ammo_share(weapon)).sum::<f32>() / s.guns().count().max(1) as f32
        })
        .function("holds(weapon)", "Whether it has that weapon, and can fire it.", |s, name: Text| {
            s.view.me.usable(s.view.rules).any(|held| weapon(name) == Some(held))
        })
        .function("wields(weapon)", "Whether that weapon is in its hand.", |s, name: Text| {
            weapon(name) == Some(s.view.me.weapon)
        })
        .fact("fragsNeeded", "To win.", |s| f64::from(s.view.rules.frag_limit) - f64::from(s.frags()))
        .fact("lead", "Its frags, less the best rival's.", |s| f64::from(s.frags() - s.best_rival()))
        .fact("deaths", "In this match.", |s| s.view.scores[s.view.seat].deaths)
        .fact("secondsLeft", "Until the time limit.", |s| s.view.ticks_left() as f32 * TICK)
        .fact("diedRecently", "In the last five seconds.", |s| s.is_recent(s.body.recollection.died_at, 5.0))
        .fact("underFire", "It was hit in the last two seconds.", |s| {
            s.is_recent(s.body.recollection.pain.map(|pain| pain.1), 2.0)
        })
        .one_of("weapon", Weapon::NAMES)
}

fn others(words: Vocabulary<Arena>) -> Vocabulary<Arena> {
    words
        .fact("enemyVisible", "It sees an enemy, and has had time to react.", |s| {
            s.body.recollection.visible(s.view.tick).count() > 0
        })
        .fact("enemiesVisible", "How many.", |s| s.body.recollection.visible(s.view.tick).count())
        .fact("enemyKnown", "It sees one, or remembers one from the last five seconds.", |s| {
            s.body.recollection.known().count() > 0
        })
        .fact("enemyDistance", "To where the nearest known enemy was last seen; 10000 with none.", |s| {
            let known = s.body.recollection.known();
            known.map(|foe| foe.last.position.distance(s.view.me.position())).fold(FAR, f32::min)
        })
        .fact("enemiesInvulnerable", "It sees enemies, and all of them have just spawned.", |s| {
            let mut visible = s.body.recollection.visible(s.view.tick).peekable();
            visible.peek().is_some() && visible.all(|foe| foe.last.protected)
        })
        .fact("leaderVisible", "It sees its best rival.", |s| {
            s.body
                .recollection
                .visible(s.view.tick)
                .any(|foe| s.view.scores[foe.last.seat].frags == s.best_rival())
        })
        .fact("seesProjectile", "Someone else's, in the last half second.", |s| {
            s.is_recent(s.body.recollection.projectile_seen_at, 0.5)
        })
        .fact("noiseDistance", "To a shot or a pickup heard in the last six seconds; 10000 with none.", |s| {
            s.body.noise().map_or(FAR, |noise| noise.distance(s.view.me.position()))
        })
        .function(
            "wayTo(need)",
            "The length of the way that `fetch` would take; 10000 with none.",
            |s, need: Text| {
                need_of(need)
                    .and_then(|need| s.body.choose_item(need, &s.view, s.atlas))
                    .map_or(FAR, |item| item.1)
            },
        )
}

fn actions(words: Vocabulary<Arena>) -> Vocabulary<Arena> {
    words
        .action("roam()", "Wanders the level.", |s, ()| s.body.order.goal = Goal::Roam)
        .action(
            "fetch(need)",
            "Goes for the item that best repays the way. With none, it roams.",
            |s, need: Text| {
                s.body.order.goal = need_of(need).map_or(Goal::Roam, Goal::Fetch);
            },
        )
        .action("flee()", "Gets away from the nearest known enemy.", |s, ()| s.body.order.goal = Goal::Flee)
        .action("investigate()", "Goes to the last sound.", |s, ()| s.body.order.goal = Goal::Investigate)
        .action(
            "engage(range)",
            "Circles its target at that distance, or goes to where it was last seen.",
            |s, range: f32| {
                s.body.order.goal = Goal::Engage(if range.is_nan() { 0.0 } else { range.clamp(0.0, FAR) });
            },
        )
        .action("pace(share)", "Travels at that share of a run, from 0.3 to 1.", |s, share: f32| {
            s.body.order.pace = if share.is_nan() { 1.0 } else { share.clamp(0.3, 1.0) };
        })
        .action(
            "shoot(target)",
            "Fires at that enemy when it can, wherever it is going.",
            |s, target: Text| {
                s.body.order.target = named(&TARGETS, target);
            },
        )
        .action(
            "alert(on)",
            "Faces sounds and remembered enemies, instead of the way that it is going.",
            |s, on: bool| s.body.order.is_alert = on,
        )
        .action(
            "lobFrom(range)",
            "Fires flak shells from that distance, and chunks inside it. At first it is 520.",
            |s, range: f32| s.body.order.lobs_from = range,
        )
        .action("keepWeapon()", "Stops changing weapons, which takes two thirds of a second.", |s, ()| {
            s.body.order.weapon = None
        })
        .action("holdFire()", "Stops that.", |s, ()| s.body.order.target = None)
        .action(
            "wield(choice)",
            "Keeps the weapon in hand that is best by that measure, or the one named.",
            |s, choice: Text| {
                s.body.order.weapon = named(&PREFERENCES, choice).or(weapon(choice).map(Preference::Only));
            },
        )
        .one_of("need", names(&NEEDS).chain(Weapon::NAMES))
        .one_of("target", names(&TARGETS))
        .one_of("choice", names(&PREFERENCES).chain(Weapon::NAMES))
}

pub fn reference() -> String {
    let list = |names: Vec<&str>| format!("`'{}'`", names.join("'`, `'"));
    let (needs, targets, choices) =
        (list(names(&NEEDS).collect()), list(names(&TARGETS).collect()), list(names(&PREFERENCES).collect()));
    format!(
        "# What a deathmatch brain can use

`bot.scxml` and `behaviours.toml` share these words. A brain thinks four times a second, and its body carries out the
last order in between. Distances are Quake's units; a run covers 320 a second.

- A `need` is a weapon, or one of {needs}. A prize is the keg, the super shield or the double damage.
- A `target` is one of {targets}. The `'weakest'` is the one that this bot has hurt most, and is not invulnerable.
- A `weapon` is one of {}.
- A `choice` is a weapon, or one of {choices}. The `'suited'` one should do most harm at the target's range.

{}",
        list(Weapon::NAMES.to_vec()),
        WORDS.table()
    )
}
