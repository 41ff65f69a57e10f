//! Drawing a roster: a preset team, or slots without replacement and then one creature from each.

use cunning_lottery::Ticket;

use super::opponent::Opponent;
use super::words::Facts;
use crate::data::Build;
use crate::data::teams::{Member, Slot};
use crate::rules::{Format, Rosters, View};

/// The weight that a drawn slot adds to each of those that cover its weaknesses.
const SYNERGY: f64 = 2.0;
/// The share of single battles that have a preset team, where there are slots too. PvPoke's is 0.6 to 0.8, by level.
const PRESETS: f64 = 0.75;
const HARDEST: f64 = 3.0;

impl Opponent {
    pub(super) fn draw_roster(&mut self, view: &View<'_>) -> Vec<Build> {
        let (rules, league, teams) = (view.rules(), view.league(), self.teams.clone());
        let takes_a_preset = teams.slots.iter().all(|slot| slot.members.is_empty())
            || !teams.presets.is_empty()
                && rules.format == Format::Single
                && self.memory.dice.chance(PRESETS);
        let drawn = if takes_a_preset {
            self.draw_preset(view, &teams.presets)
        } else {
            self.deal(view, &teams.slots)
        };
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

    /// A team that is too short is filled from another.
    fn draw_preset(&mut self, view: &View<'_>, presets: &[Slot]) -> Vec<Member> {
        let (size, weights, mut drawn) = (view.rules().roster_size(), self.weights.clone(), Vec::new());
        while drawn.len() < size {
            let useful: Vec<&Slot> = presets
                .iter()
                .filter(|it| it.members.iter().any(|member| fits(view, member, &drawn)))
                .collect();
            let tickets: Vec<_> =
                useful.iter().map(|preset| slot_ticket(preset, [0.0].into_iter())).collect();
            let winner =
                weights.lottery("slot").ok().and_then(|it| it.draw(&mut self.memory.chooser, &tickets));
            let Some(winner) = winner else { break };
            for member in &useful[winner].members {
                if drawn.len() < size && fits(view, member, &drawn) {
                    drawn.push(member.clone());
                }
            }
        }
        drawn
    }

    fn deal(&mut self, view: &View<'_>, slots: &[Slot]) -> Vec<Member> {
        let (rules, league, weights) = (view.rules(), view.league(), self.weights.clone());
        let sought = match rules.rosters {
            Rosters::Own => self.memory.chooser.level().round().min(HARDEST),
            Rosters::Same => rules.same_difficulty.into(),
        };
        let gap = |member: &Member| (f64::from(member.difficulty) - sought).abs();
        let mut drawn: Vec<Member> = Vec::new();
        // With fewer slots than places, they are dealt again.
        for _ in 0..rules.roster_size() {
            let tickets: Vec<_> = slots
                .iter()
                .map(|slot| {
                    slot_ticket(slot, slot.members.iter().filter(|it| fits(view, it, &drawn)).map(gap))
                })
                .collect();
            let (Ok(of_slots), Ok(of_members)) = (weights.lottery("slot"), weights.lottery("member")) else {
                break;
            };
            for slot in of_slots.deal(&mut self.memory.chooser, &tickets, rules.roster_size() - drawn.len()) {
                let members: Vec<_> =
                    slots[slot].members.iter().filter(|it| fits(view, it, &drawn)).collect();
                let ticket = |member: &&Member| {
                    Ticket::new(
                        "member",
                        Facts { weight: member.weight, gap: gap(member), ..Facts::default() },
                    )
                    .named(&league.species(member.species).name)
                };
                let tickets: Vec<_> = members.iter().map(ticket).collect();
                drawn.extend(
                    of_members.draw(&mut self.memory.chooser, &tickets).map(|winner| members[winner].clone()),
                );
            }
        }
        drawn
    }
}

fn fits(view: &View<'_>, member: &Member, drawn: &[Member]) -> bool {
    let shares_a_role = |other: &Member| member.role.is_some() && other.role == member.role;
    drawn.iter().all(|other| !view.clash(other.species, member.species) && !shares_a_role(other))
}

fn slot_ticket(slot: &Slot, gaps: impl Iterator<Item = f64>) -> Ticket<'_, Facts> {
    let facts = Facts { weight: slot.weight, gap: gaps.fold(f64::INFINITY, f64::min), ..Facts::default() };
    slot.synergies
        .iter()
        .fold(Ticket::new("slot", facts).named(&slot.name), |ticket, name| ticket.boosting(name, SYNERGY))
}
