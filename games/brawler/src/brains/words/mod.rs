//! What a chart can read and do. Everything is worked out from the seat's view.

mod enemy;
mod hero;
mod partner;

use cunning_core::games::AgentId;
use cunning_statechart::{Event, Handle, Host, Type, Vocabulary};
use glam::Vec3;

use super::huddle::Huddle;
use super::motor::{Goal, Motor, doorway};
use crate::rules::{Body, Class, Cue, CueKind, Deed, HERO, PARTNER, Pose, Role, Rules, View, agent_name};

/// The distance to someone who is not there.
const FAR: f32 = 1000.0;

pub struct Gym;

impl Host for Gym {
    type Context<'a> = Situation<'a>;
}

pub type Words = Vocabulary<Gym>;
type Who = Option<Handle>;

/// One character's turn to think.
pub struct Situation<'a> {
    pub view: View<'a>,
    pub me: &'a Body,
    pub motor: &'a mut Motor,
    pub skill: f64,
    /// For the gang, in waves.
    pub huddle: Option<&'a mut Huddle>,
}

/// Whom a chart is for.
#[derive(Clone, Copy)]
pub enum ChartRole<'a> {
    Hero,
    Partner,
    /// With no class, an enemy of any.
    Enemy(Option<&'a Class>),
}

/// An event, and how to tell that it has just happened to a body.
struct Happening {
    name: &'static str,
    about: &'static str,
    happened: fn(&View<'_>, &Body) -> bool,
}

/// These events carry the health that the blow took.
const PAINFUL: [&str; 2] = ["hit", "knockedDown"];

impl ChartRole<'_> {
    pub fn words(self, rules: &Rules) -> Words {
        self.add_own_words(common(), rules)
    }

    pub fn add_own_words(self, words: Words, rules: &Rules) -> Words {
        let (words, happenings) = match self {
            ChartRole::Hero => (hero::add(words), hero::EVENTS),
            ChartRole::Partner => (partner::add(words), partner::EVENTS),
            ChartRole::Enemy(class) => (enemy::add(words, class, rules), enemy::EVENTS),
        };
        happenings.iter().fold(words, |words, Happening { name, about, .. }| {
            words.event(name, if PAINFUL.contains(name) { &[("damage", Type::Number)] } else { &[] }, about)
        })
    }
}

/// What happened to a character in the last tick.
pub fn events<'a>(view: View<'a>, me: &'a Body) -> impl Iterator<Item = Event> {
    let happenings = match me.role {
        Role::Hero => hero::EVENTS,
        Role::Partner => partner::EVENTS,
        Role::Enemy(_) => enemy::EVENTS,
    };
    happenings.iter().filter(move |happening| (happening.happened)(&view, me)).map(move |happening| {
        let event = Event::new(happening.name);
        if PAINFUL.contains(&happening.name) {
            event.with("damage", blows_on(&view, me).map(|cue| cue.amount).sum::<u32>())
        } else {
            event
        }
    })
}

pub fn blows_on<'a>(view: &View<'a>, body: &Body) -> impl Iterator<Item = &'a Cue> {
    view.cues.iter().filter(|cue| cue.who == body.id && matches!(cue.kind, CueKind::Hit | CueKind::KnockDown))
}

fn befell(view: &View<'_>, kind: CueKind, who: AgentId) -> bool {
    view.cues.iter().any(|cue| cue.kind == kind && cue.who == who)
}

fn caused(view: &View<'_>, kinds: &[CueKind], by: &Body) -> bool {
    view.cues.iter().any(|cue| kinds.contains(&cue.kind) && cue.by == Some(by.id))
}

fn handle(id: AgentId) -> Who {
    Some(Handle(id.0.into()))
}

pub fn name(handle: Handle) -> String {
    agent_name(AgentId(handle.0 as u32))
}

/// A chart can work out `NaN`, which must not reach the rules.
fn finite(point: [f32; 3]) -> Option<Vec3> {
    Some(Vec3::from(point).with_y(0.0)).filter(|point| point.is_finite())
}

impl<'a> Situation<'a> {
    fn body(&self, who: Who) -> Option<&'a Body> {
        self.view.body(AgentId(who?.0 as u32)).filter(|body| body.pose != Pose::Gone)
    }

    fn measure(&self, who: Who, length: fn(Vec3) -> f32) -> f32 {
        self.body(who).map_or(FAR, |other| length(other.position - self.me.position))
    }

    fn side_of(&self, body: &Body) -> f32 {
        if body.position.x < self.view.hero.position.x { -1.0 } else { 1.0 }
    }

    fn perform(&mut self, deed: Deed) {
        self.motor.deed = Some(deed);
    }
}

pub fn common() -> Words {
    Words::new()
        .naming(|_, handle| name(handle))
        .fact("hero", "The hero.", |_| handle(HERO))
        .fact("partner", "His partner.", |_| handle(PARTNER))
        .fact("carrier", "The enemy who holds her, or `null`.", |s| s.view.carrier.and_then(handle))
        .fact("position", "Where this character stands.", |s| s.me.position.to_array())
        .fact("heroAt", "Where the hero stands.", |s| s.view.hero.position.to_array())
        .fact("bench", "Her seat.", |s| s.view.rules.stage.bench().to_array())
        .fact("doorway", "Just inside the entrance.", |s| doorway(&s.view.rules.stage).to_array())
        .fact("street", "Outside the entrance. Walking here leaves the gym.", |s| {
            s.view.rules.stage.street().to_array()
        })
        .fact("busy", "In the middle of a blow, a gesture, a jump or a fall, or about to start one.", |s| {
            s.motor.is_busy(s.me)
        })
        .fact("arrived", "At the place last asked for, or as near as the walls allow.", |s| {
            s.motor.has_arrived(s.me, &s.view)
        })
        .fact("inside", "On the gym's floor.", |s| s.view.rules.stage.is_inside(s.me.position))
        .fact("skill", "The brain's `skill` option, from 0 to 1.", |s| s.skill)
        .fact("healthShare", "Own health, from 0 to 1.", |s| {
            f64::from(s.me.health) / f64::from(s.view.rules.full_health(s.me.role))
        })
        .fact("heroHealth", "The hero's health.", |s| s.view.hero.health)
        .fact("heroOutCold", "His health is 0.", |s| s.view.hero.health == 0)
        .fact("heroDown", "He is off his feet, whatever his health.", |s| s.view.hero.pose.is_floored())
        .fact("partnerCrying", "She weeps on the bench, and can be taken.", |s| {
            s.view.partner.pose == Pose::Cry
        })
        .fact("partnerCarried", "An enemy holds her.", |s| s.view.carrier.is_some())
        .fact("bottleOut", "A bottle is in the air or on the floor.", |s| s.view.bottle.is_some())
        .fact("wakeBar", "The hero's wake-up bar, from 0 to 1.", |s| s.view.wake)
        .function("across(who)", "Metres to someone, left or right; 1000 if they are gone.", |s, who: Who| {
            s.measure(who, |to| to.x.abs())
        })
        .function("depth(who)", "The same, in or out.", |s, who: Who| s.measure(who, |to| to.z.abs()))
        .function("distanceTo(who)", "The same, over the floor.", |s, who: Who| {
            s.measure(who, |to| to.with_y(0.0).length())
        })
        .function("sideOf(who)", "-1 for someone left of the hero, or else 1.", |s, who: Who| {
            s.body(who).map_or(1.0, |body| s.side_of(body))
        })
        .function("room(side)", "Metres from the hero to the wall on that side.", |s, side: f32| {
            s.view.rules.stage.half_width - s.view.hero.position.x * side.signum()
        })
        .action("walkTo(place)", "Walks there at full speed, and stays.", |s, place: [f32; 3]| {
            s.motor.head_for(finite(place).map_or(Goal::Stay, Goal::Point));
        })
        .action(
            "follow(who, x, z)",
            "Keeps to that offset from someone.",
            |s, (who, x, z): (Who, f32, f32)| {
                let goal = s
                    .body(who)
                    .zip(finite([x, 0.0, z]))
                    .map(|(other, offset)| Goal::Beside(other.id, offset));
                s.motor.head_for(goal.unwrap_or_default());
            },
        )
        .action(
            "pace(share)",
            "Slows the present walk to a share of full speed. The hero has one speed.",
            |s, share: f32| {
                s.motor.pace = share.clamp(0.0, 1.0);
            },
        )
        .action("stop()", "Stands still.", |s, ()| s.motor.head_for(Goal::Stay))
        .action(
            "face(who)",
            "Keeps turned toward someone; with `null`, the way of the walk.",
            |s, who: Who| {
                s.motor.face = s.body(who).map(|body| body.id);
            },
        )
}
