use cunning_core::games::{AgentId, Seat};

use super::action::Deed;
use super::body::{Body, Pose};
use super::bottle::Bottle;
use super::cue::Cue;
use super::figures::{Role, Rules};

/// What a person in one seat could know. It leaves out the world's random stream, the hero's buttons,
/// who arrives next, how much a bottle will heal and, except for her, the partner's risk level.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub(crate) seat: Seat,
    pub(crate) rules: &'a Rules,
    pub(crate) hero: &'a Body,
    pub(crate) partner: &'a Body,
    /// In order of arrival.
    pub(crate) enemies: &'a [Body],
    pub(crate) bottle: Option<&'a Bottle>,
    pub(crate) carrier: Option<AgentId>,
    pub(crate) power: f32,
    pub(crate) wake: f32,
    pub(crate) wave: u32,
    pub(crate) demolished: u32,
    /// What happened in the last tick.
    pub(crate) cues: &'a [Cue],
    pub(crate) risk_level: Option<u32>,
}

impl<'a> View<'a> {
    pub(crate) fn body(&self, id: AgentId) -> Option<&'a Body> {
        [self.hero, self.partner].into_iter().chain(self.enemies).find(|body| body.id == id)
    }

    /// Whether a deed is in a body's repertoire at all.
    pub(crate) fn knows(&self, body: &Body, deed: Deed) -> bool {
        match (self.rules.class(body.role), deed) {
            (None, _) => body.role == Role::Partner && Deed::PARTNERS.contains(&deed),
            (Some(class), Deed::Strike(index)) => usize::from(index) < class.moves.len(),
            (Some(class), Deed::Block) => class.blocks,
            (Some(class), Deed::Call) => !class.allies.is_empty(),
            (Some(_), _) => !Deed::PARTNERS.contains(&deed),
        }
    }

    /// Whether this enemy could take the partner now.
    pub(crate) fn can_lift(&self, enemy: &Body) -> bool {
        self.partner.pose == Pose::Cry
            && enemy.distance_to(self.partner.position) <= self.rules.gang.lift_reach
    }
}
