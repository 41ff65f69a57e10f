//! Hits, from the table of moves.

use cunning_core::Ticks;
use cunning_core::games::AgentId;
use glam::Vec3;

use super::Brawler;
use super::body::{Body, Facing, Pose};
use super::cue::CueKind;
use super::figures::{Move, Role, RowId, Rules};

/// A blow that has met someone.
struct Contact {
    striker: AgentId,
    victim: AgentId,
    row: RowId,
    /// The way that the blow travels.
    toward: Facing,
    result: Meeting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meeting {
    Hit,
    Blocked,
    Dodged,
    /// A blow on the hero while he is out cold.
    Drained,
}

impl Brawler {
    /// All of a tick's contacts are found before any takes effect, so that two blows can trade.
    pub(super) fn resolve_blows(&mut self, rules: &Rules) {
        let hero = &self.hero.body;
        for body in self.enemies.iter().chain([hero]).filter(|body| !body.is_frozen()) {
            if let Some(blow) = body.current_move(rules).filter(|blow| body.pose_ticks == blow.startup) {
                self.cues.add(if blow.all_round { CueKind::ShockWave } else { CueKind::Swing }, body);
            }
        }
        let by_hero = self.enemies.iter().filter_map(|enemy| contact(hero, enemy, rules));
        let on_hero = self.enemies.iter().filter_map(|enemy| contact(enemy, hero, rules));
        let contacts: Vec<Contact> = by_hero.chain(on_hero).collect();
        for contact in &contacts {
            self.note_for_striker(contact, rules);
        }
        for contact in &contacts {
            self.apply_to_victim(contact, rules);
        }
    }

    fn note_for_striker(&mut self, contact: &Contact, rules: &Rules) {
        let Some(striker) = self.fighter_mut(contact.striker) else { return };
        if let Some(blow) = &mut striker.blow {
            blow.met.push(contact.victim);
        }
        if contact.result != Meeting::Dodged {
            striker.frozen = hit_stop(&rules.moves[contact.row], rules);
        }
        if striker.role == Role::Hero && contact.result == Meeting::Hit {
            self.hero.landed_a_blow(rules);
        }
    }

    fn apply_to_victim(&mut self, contact: &Contact, rules: &Rules) {
        let blow = &rules.moves[contact.row];
        let Some(victim) = self.fighter_mut(contact.victim) else { return };
        let (kind, damage) = match contact.result {
            // An earlier blow of this tick has floored him already.
            Meeting::Hit if victim.pose.is_floored() => return,
            Meeting::Hit => take_hit(victim, blow, contact.toward, rules),
            Meeting::Blocked => {
                victim.frozen = hit_stop(blow, rules);
                (CueKind::Blocked, 0)
            }
            Meeting::Dodged => (CueKind::Dodged, 0),
            Meeting::Drained => (CueKind::Hit, 0),
        };
        let victim = victim.clone();
        let cue = self.cues.add(kind, &victim);
        (cue.by, cue.amount) = (Some(contact.striker), damage);

        match (contact.result, rules.class(victim.role)) {
            (Meeting::Drained, _) => self.hero.wake = (self.hero.wake - blow.drain).max(0.0),
            (Meeting::Hit, None) => {
                self.hero.took_a_blow();
                self.tally.hero_was_hit(damage);
            }
            (Meeting::Hit, Some(class)) => {
                cue.points = class.hit_score;
                self.tally.enemy_was_hit(victim.id, class.hit_score, rules);
                if victim.health == 0 {
                    self.cues.add(CueKind::Demolished, &victim).points = class.demolish_score;
                    self.tally.enemy_was_demolished(class.demolish_score);
                }
                if self.carrier == Some(victim.id) {
                    self.drop_partner();
                }
            }
            (Meeting::Blocked | Meeting::Dodged, _) => {}
        }
    }

    fn fighter_mut(&mut self, id: AgentId) -> Option<&mut Body> {
        self.enemies.iter_mut().chain([&mut self.hero.body]).find(|body| body.id == id)
    }
}

fn contact(striker: &Body, victim: &Body, rules: &Rules) -> Option<Contact> {
    let (blow, progress) = (striker.active_move(rules)?, striker.blow.as_ref()?);
    if striker.is_frozen() || progress.met.contains(&victim.id) || !striker.reaches(blow, victim) {
        return None;
    }
    let outward = Facing::along(victim.position.x - striker.position.x).filter(|_| blow.all_round);
    let toward = outward.unwrap_or(striker.facing);
    let result = match victim.pose {
        Pose::OutCold if blow.drain > 0.0 => Meeting::Drained,
        pose if pose.is_floored() || pose == Pose::Gone || victim.shielded > Ticks::ZERO => return None,
        _ if blow.all_round => Meeting::Hit,
        Pose::Block if victim.facing != toward && !blow.knock_down => Meeting::Blocked,
        _ if victim.active_move(rules).is_some_and(|own| own.evades) => Meeting::Dodged,
        _ => Meeting::Hit,
    };
    Some(Contact { striker: striker.id, victim: victim.id, row: progress.row, toward, result })
}

/// Returns what kind of hit it was, and the health that it took.
fn take_hit(victim: &mut Body, blow: &Move, toward: Facing, rules: &Rules) -> (CueKind, u32) {
    let damage = blow.damage.min(victim.health);
    victim.health -= damage;
    victim.frozen = hit_stop(blow, rules);
    let push = Vec3::X * blow.push * toward.sign();

    if blow.knock_down || victim.health == 0 || victim.is_airborne() {
        let speed = rules.bodies.throw_speed;
        // Even a light blow sends him some way when it is the last.
        let away = if blow.knock_down { push } else { Vec3::X * speed * toward.sign() };
        victim.hold(Pose::Thrown);
        victim.velocity = away + Vec3::Y * speed;
        victim.turn(Facing::along(-away.x));
        return (CueKind::KnockDown, damage);
    }
    let weakness = rules.class(victim.role).map_or(rules.hero.stun, |class| class.stun);
    victim.perform(Pose::Stunned, Ticks((blow.stun.0 as f32 * weakness) as u32).max(Ticks::ONE));
    victim.velocity = push;
    victim.turn(Facing::along(-toward.sign()));
    (CueKind::Hit, damage)
}

fn hit_stop(blow: &Move, rules: &Rules) -> Ticks {
    if blow.knock_down { rules.bodies.strong_hit_stop } else { rules.bodies.hit_stop }
}
