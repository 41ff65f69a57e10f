//! Drawing a roster: slots without replacement, and then one creature from each.

use cunning_lottery::Ticket;

use super::opponent::Opponent;
use super::slots::{Member, Slot};
use super::words::Facts;
use crate::data::Build;
use crate::rules::{Rosters, View};

/// The weight that a drawn slot adds to each of those that cover its weaknesses.
const SYNERGY: f64 = 2.0;
const HARDEST: f64 = 3.0;

impl Opponent {
    pub(super) fn draw_roster(&mut self, view: &View<'_>) -> Vec<Build> {
        let (rules, league, slots, weights) =
            (view.rules(), view.league(), self.slots.clone(), self.weights.clone());
        let sought = match rules.rosters {
            Rosters::Own => self.memory.chooser.level().round().min(HARDEST),
            Rosters::Same => rules.same_difficulty.into(),
        };
        let gap = |member: &Member| (f64::from(member.difficulty) - sought).abs();
        let mut drawn: Vec<Member> = Vec::new();
        // With fewer slots than places, they are dealt again.
        for _ in 0..rules.roster_size() {
            let is_new = |member: &&Member, drawn: &[Member]| {
                drawn.iter().all(|other| !view.clash(other.species, member.species))
            };
            let tickets: Vec<_> = slots
                .iter()
                .map(|slot| {
                    slot_ticket(slot, slot.members.iter().filter(|member| is_new(member, &drawn)).map(gap))
                })
                .collect();
            let (Ok(of_slots), Ok(of_members)) = (weights.lottery("slot"), weights.lottery("member")) else {
                break;
            };
            for slot in of_slots.deal(&mut self.memory.chooser, &tickets, rules.roster_size() - drawn.len()) {
                let members: Vec<_> =
                    slots[slot].members.iter().filter(|member| is_new(member, &drawn)).collect();
                let ticket = |member: &&Member| {
                    Ticket::new(
                        "member",
                        Facts { weight: member.weight, gap: gap(member), ..Facts::default() },
                    )
                    .named(&league.species(member.species).name)
                };
                let tickets: Vec<_> = members.iter().map(ticket).collect();
                drawn.extend(
                    of_members.draw(&mut self.memory.chooser, &tickets).map(|winner| *members[winner]),
                );
            }
        }
        let build = |member: &Member| {
            Some(Build::of(
                league,
                member.species,
                *self.memory.dice.pick(league.spreads(member.species))?,
                member.moves,
            ))
        };
        let mut roster: Vec<Build> = drawn.iter().filter_map(build).collect();
        if roster.len() < rules.roster_size() {
            let spare: Vec<_> = view
                .stock_roster()
                .into_iter()
                .filter(|spare| {
                    let is_free = |id| drawn.iter().all(|member| !view.clash(member.species, id));
                    league.find_species(&spare.species).is_ok_and(is_free)
                })
                .collect();
            roster.extend(spare);
            roster.truncate(rules.roster_size());
        }
        roster
    }
}

fn slot_ticket(slot: &Slot, gaps: impl Iterator<Item = f64>) -> Ticket<'_, Facts> {
    let facts = Facts { weight: slot.weight, gap: gaps.fold(f64::INFINITY, f64::min), ..Facts::default() };
    slot.synergies
        .iter()
        .fold(Ticket::new("slot", facts).named(&slot.name), |ticket, name| ticket.boosting(name, SYNERGY))
}
