//! Switching on the turn of the foe's throw, so that a reserve takes it.

use cunning_lottery::Ticket;

use super::fighting::name;
use super::opponent::Opponent;
use super::words::Facts;
use crate::rules::{Fighter, View};
use crate::sim::tactics::Bout;

impl Opponent {
    /// Whether the foe is free, and either is due to throw or has only now become able to.
    pub(super) fn sees_throw_coming(&mut self, bout: Bout<'_>) -> bool {
        let (is_free, can_throw) = (bout.foe.in_flight == 0, bout.reversed().affordable().next().is_some());
        let was_ready = self.memory.was_foe_ready;
        self.memory.was_foe_ready = can_throw && (is_free || was_ready);
        is_free && can_throw && (!was_ready || bout.reversed().usual_throw().is_some())
    }

    /// The reserve to switch to, if it tries to catch the throw that it sees coming.
    pub(super) fn catch(&mut self, view: &View<'_>, bout: Bout<'_>) -> Option<usize> {
        let thrower = bout.reversed();
        let (_, coming) = thrower.affordable().max_by_key(|(_, blow)| thrower.damage(blow))?;
        let threat = |fighter: &Fighter| {
            f64::from(bout.physics.damage(coming, bout.foe.fighter(), fighter)) / f64::from(fighter.full_hp)
        };
        let (staying_threat, foe_due) = (threat(bout.own.fighter()), thrower.usual_throw().is_some());
        let staying = Facts { threat: staying_threat, staying_threat, foe_due, ..self.facts(bout) };
        let catcher = |(place, facts): (usize, Facts)| {
            let (threat, prospect) = (threat(&bout.own.team[place]), self.prospect(bout, place));
            Ticket::new("switch", Facts { threat, staying_threat, foe_due, prospect, ..facts })
                .named(format!("catch with {}", name(view, bout.own, place)))
        };
        let tickets: Vec<_> = [Ticket::new("stay", staying)]
            .into_iter()
            .chain(self.switches(bout, true).map(catcher))
            .collect();
        bout.own.reserves().nth(self.draw("catch", &tickets)?.checked_sub(1)?)
    }
}
