use super::{Happening, Situation, Who, Words, befell, caused, handle};
use crate::rules::{Body, CueKind, Facing, Pose};

pub const EVENTS: &[Happening] = &[
    Happening {
        name: "knockedDown",
        about: "A blow threw him.",
        happened: |view, me| befell(view, CueKind::KnockDown, me.id),
    },
    Happening {
        name: "hit",
        about: "A blow stunned him.",
        happened: |view, me| me.health > 0 && befell(view, CueKind::Hit, me.id),
    },
    Happening {
        name: "parried",
        about: "His own blow was blocked or dodged.",
        happened: |view, me| caused(view, &[CueKind::Blocked, CueKind::Dodged], me),
    },
];

impl<'a> Situation<'a> {
    fn is_standing(&self, enemy: &Body) -> bool {
        !enemy.pose.is_floored() && enemy.pose != Pose::Gone
    }

    /// Each standing enemy in the gym, with its distance.
    fn threats(&self) -> impl Iterator<Item = (&'a Body, f32)> {
        let inside = self.view.enemies.iter().filter(|enemy| self.view.rules.stage.is_inside(enemy.position));
        inside
            .filter(|enemy| self.is_standing(enemy))
            .map(|enemy| (enemy, self.me.distance_to(enemy.position)))
    }

    /// He turns as he strikes, so the way that he faces now does not count.
    fn can_hit(&self, enemy: &Body) -> bool {
        let rules = self.view.rules;
        let mut turned = Body::new(self.me.id, self.me.role, self.me.position, rules);
        turned.turn(Facing::along(enemy.position.x - self.me.position.x));
        let first_blow = rules.hero.chain.first().and_then(|name| rules.moves.find(name));
        self.is_standing(enemy) && first_blow.is_some_and(|row| turned.reaches(&rules.moves[row], enemy))
    }
}

pub fn add(words: Words) -> Words {
    words
        .fact("nearest", "The nearest standing enemy in the gym, or `null`.", |s| {
            s.threats().min_by(|a, b| a.1.total_cmp(&b.1)).and_then(|(enemy, _)| handle(enemy.id))
        })
        .fact("bottle", "Where the bottle is; with none out, where he is.", |s| {
            s.view.bottle.map_or(s.me.position, |bottle| bottle.position).to_array()
        })
        .fact("bottleLanded", "A bottle lies on the floor.", |s| {
            s.view.bottle.is_some_and(|bottle| bottle.landed)
        })
        .fact("besideBottle", "An attack now would pick it up.", |s| {
            s.view.bottle.is_some_and(|bottle| {
                bottle.landed && s.me.distance_to(bottle.position) <= s.view.rules.bottles.reach
            })
        })
        .fact("power", "The power bar, from 0 to 1.", |s| s.view.power)
        .function("enemiesWithin(metres)", "How many standing enemies are that near.", |s, metres: f32| {
            s.threats().filter(|threat| threat.1 <= metres).count()
        })
        .function("canHit(who)", "Whether the first blow of his chain would reach them.", |s, who: Who| {
            s.body(who).is_some_and(|enemy| s.can_hit(enemy))
        })
        .function("isStanding(who)", "Whether they are here, and on their feet.", |s, who: Who| {
            s.body(who).is_some_and(|enemy| s.is_standing(enemy))
        })
        .action("attack()", "Presses attack once.", |s, ()| s.motor.press_attack = true)
        .action("jump()", "Presses jump once.", |s, ()| s.motor.press_jump = true)
        .action("hold()", "Holds attack down.", |s, ()| s.motor.hold_attack = true)
        .action("release()", "Lets it go.", |s, ()| s.motor.hold_attack = false)
}
