use cunning_statechart::Text;

use super::{Happening, Situation, Words, befell, caused, handle};
use crate::rules::CueKind::{Blocked, CarriedOut, Demolished, Hit, KnockDown, ShockWave, Woke};
use crate::rules::{Body, Class, Deed, HERO, Pose, Rules, View};

/// An enemy is cornered with the wall this near behind him and the hero this near in front, in metres.
const WALL_BEHIND: f32 = 0.7;
const HERO_IN_FRONT: f32 = 2.2;

pub const EVENTS: &[Happening] = &[
    Happening {
        name: "demolished",
        about: "His health reached 0.",
        happened: |view, me| befell(view, Demolished, me.id),
    },
    Happening {
        name: "knockedDown",
        about: "A blow threw him, and he will get up.",
        happened: |view, me| me.health > 0 && befell(view, KnockDown, me.id),
    },
    Happening { name: "hit", about: "A blow stunned him.", happened: |view, me| befell(view, Hit, me.id) },
    Happening {
        name: "left",
        about: "He got out with the partner.",
        happened: |view, me| caused(view, &[CarriedOut], me),
    },
    Happening {
        name: "landed",
        about: "His own blow hit.",
        happened: |view, me| caused(view, &[Hit, KnockDown], me),
    },
    Happening {
        name: "blocked",
        about: "He blocked a blow.",
        happened: |view, me| befell(view, Blocked, me.id),
    },
    Happening {
        name: "heroWoke",
        about: "The hero came round.",
        happened: |view, _| befell(view, Woke, HERO),
    },
    Happening {
        name: "shockWave",
        about: "The hero let off the shock wave.",
        happened: |view, _| befell(view, ShockWave, HERO),
    },
    Happening {
        name: "heroDown",
        about: "The hero was knocked down.",
        happened: |view, _| befell(view, KnockDown, HERO),
    },
    Happening {
        name: "heroAttacks",
        about: "The hero began a blow on the ground.",
        happened: |view, _| begins_a_blow(view) && !view.hero.is_airborne(),
    },
    Happening {
        name: "heroFlyingKick",
        about: "The hero began a flying kick.",
        happened: |view, _| begins_a_blow(view) && view.hero.is_airborne(),
    },
];

fn begins_a_blow(view: &View<'_>) -> bool {
    view.hero.pose == Pose::Strike && view.hero.pose_ticks.0 == 0 && !view.hero.is_frozen()
}

impl<'a> Situation<'a> {
    /// The other enemies that can still fight, in order of arrival.
    fn allies(&self) -> impl Iterator<Item = &'a Body> {
        self.view
            .enemies
            .iter()
            .filter(|other| other.id != self.me.id && other.health > 0 && other.pose != Pose::Gone)
    }

    fn seniors(&self) -> impl Iterator<Item = &'a Body> {
        self.allies().filter(|other| other.id < self.me.id && !other.pose.is_floored())
    }

    /// A chart that plays every class may name a move that this one lacks; he then uses his first.
    fn own_move(&self, name: Text) -> Option<(u8, &'a str)> {
        let moves = &self.view.rules.class(self.me.role)?.moves;
        let index = moves.iter().position(|own| own == name.as_str()).unwrap_or(0);
        Some((index as u8, moves.get(index)?))
    }

    fn is_in_range(&self, name: Text) -> bool {
        let moves = &self.view.rules.moves;
        let row = self.own_move(name).and_then(|(_, name)| moves.find(name));
        row.is_some_and(|row| self.me.reaches(&moves[row], self.view.hero))
    }

    fn is_cornered(&self) -> bool {
        let behind = self.view.rules.stage.half_width - self.me.position.x * self.side_of(self.me);
        behind < WALL_BEHIND && self.me.distance_to(self.view.hero.position) < HERO_IN_FRONT
    }
}

pub fn add(words: Words, class: Option<&Class>, rules: &Rules) -> Words {
    let moves =
        class.map_or_else(|| rules.moves.names().map(str::to_owned).collect(), |class| class.moves.clone());
    let mut words = words
        .one_of("move", moves)
        .fact("rank", "How many allies that came before him are on their feet.", |s| s.seniors().count())
        .fact("leader", "The first of those, or `null`.", |s| {
            s.seniors().next().and_then(|leader| handle(leader.id))
        })
        .fact("allies", "How many other enemies can still fight.", |s| s.allies().count())
        .fact("side", "-1 if he is left of the hero, or else 1.", |s| s.side_of(s.me))
        .fact("behindHero", "The hero's back is turned to him.", |s| {
            s.side_of(s.me) != s.view.hero.facing.sign()
        })
        .fact("cornered", "Caught between the hero and a side wall.", |s| s.is_cornered())
        .fact("carrying", "He holds the partner.", |s| s.view.carrier == Some(s.me.id))
        .fact("canLift", "She is crying, and within his reach.", |s| s.view.can_lift(s.me))
        .fact("demolished", "How many enemies the hero has demolished.", |s| s.view.demolished)
        .fact("teamwork", "The gang shares the tuple centre of `gang.rsp`, as it does in waves.", |s| s.huddle.is_some())
        .fact("place", "The side of the hero whose `place` tuple he holds, -1 or 1; or else 0.", |s| {
            s.huddle.as_ref().map_or(0.0, |huddle| huddle.holding(s.me.id).place)
        })
        .fact("hasToken", "He holds an attack `token`. Without teamwork, everyone does.", |s| {
            s.huddle.as_ref().is_none_or(|huddle| huddle.holding(s.me.id).has_token)
        })
        .action("takePlace(side)", "Takes the place on that side of the hero, or else any that is free. With one, he queues for a token.", |s, side: f64| {
            s.huddle.iter_mut().for_each(|huddle| huddle.take_place(s.me.id, side));
        })
        .action("returnToken()", "Gives his token to whoever has waited longest.", |s, ()| {
            s.huddle.iter_mut().for_each(|huddle| huddle.return_token(s.me.id));
        })
        .function(
            "inRange(move)",
            "Whether that move of his would reach the hero from here.",
            |s, name: Text| s.is_in_range(name),
        )
        .action(
            "strike(move)",
            "Starts one of his class's `moves`, as soon as he is able.",
            |s, name: Text| {
                s.motor.deed = s.own_move(name).map(|(index, _)| Deed::Strike(index));
            },
        )
        .action("taunt()", "Jeers.", |s, ()| s.perform(Deed::Taunt))
        .action("gasp()", "Looks astonished.", |s, ()| s.perform(Deed::Astonished))
        .action("lift()", "Bends to pick her up.", |s, ()| s.perform(Deed::Lift));
    if class.is_none_or(|class| class.blocks) {
        words = words.action("block()", "Guards his front. Only for a class that `blocks`.", |s, ()| {
            s.perform(Deed::Block)
        });
    }
    if class.is_none_or(|class| !class.allies.is_empty()) {
        words =
            words.action("call()", "Shouts for his `allies`. Only for a class that has some.", |s, ()| {
                s.perform(Deed::Call)
            });
    }
    words
}
