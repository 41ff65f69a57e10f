//! One tick. Each phase reads the state that the last one left and then changes it all at once, so that neither side is first.

use cunning_core::Ticks;

use super::{Action, Cell, Event, Happening, Kind, Rts, TICKS_PER_SECOND};

impl Rts {
    pub(super) fn play(&mut self, actions: [Action; 2]) {
        let is_late = self.view_of(0).is_late();
        self.tick += Ticks::ONE;
        self.events.retain(|event| self.tick - event.tick < Ticks(TICKS_PER_SECOND));
        self.act(actions);
        let mut damage = self.work(is_late);
        if is_late && self.tick.0.is_multiple_of(TICKS_PER_SECOND) {
            damage.extend(self.decay());
        }
        self.suffer(&damage);
    }

    fn note(&mut self, side: usize, cell: Cell, what: Happening) {
        self.events.push(Event { tick: self.tick, side, cell, what });
    }

    /// The actions are legal.
    pub(crate) fn act(&mut self, actions: [Action; 2]) {
        let clashes = matches!(actions, [Action::Build(_, a), Action::Build(_, b)] if a == b);
        for (side, action) in actions.into_iter().enumerate() {
            match action {
                Action::Wait => continue,
                Action::Build(_, cell) if clashes => self.note(side, cell, Happening::Clashed),
                Action::Build(kind, cell) => {
                    self.resources[side] -= self.rules.of(kind).cost;
                    self.tallies[side].built += 1;
                    self.board.add(side, kind, cell, &self.rules);
                    self.note(side, cell, Happening::Built(kind));
                }
                Action::Scrap(cell) => {
                    for gone in self.board.remove_if(|structure| structure.cell == cell) {
                        let figures = self.rules.of(gone.kind);
                        let worth =
                            f64::from(figures.cost) * f64::from(gone.health) / f64::from(figures.health);
                        self.pay(side, (worth * self.rules.refund) as u32);
                        self.note(side, cell, Happening::Scrapped(gone.kind));
                    }
                }
            }
            self.ready_at[side] = self.tick + self.rules.recharge - Ticks::ONE;
        }
        if actions != [Action::Wait; 2] {
            self.rewire();
        }
    }

    fn pay(&mut self, side: usize, amount: u32) {
        let paid = amount.min(self.rules.store.saturating_sub(self.resources[side]));
        self.resources[side] += paid;
        self.tallies[side].earned = self.tallies[side].earned.saturating_add(paid);
    }

    /// Yields and shots. Returns the damage that is on its way, by the index of who takes it.
    fn work(&mut self, is_late: bool) -> Vec<(usize, u32)> {
        let mut damage = Vec::new();
        for index in 0..self.board.structures.len() {
            let structure = &mut self.board.structures[index];
            if !structure.is_powered() || structure.kind == Kind::Defence {
                continue;
            }
            let figures = self.rules.of(structure.kind);
            structure.charge = figures.interval.min(structure.charge + Ticks::ONE);
            if structure.charge < figures.interval
                || structure.kind == Kind::Attack && structure.target.is_none()
            {
                continue;
            }
            structure.charge = Ticks::ZERO;
            let (side, cell) = (structure.side, structure.cell);
            let Some(target) = structure.target.and_then(|id| self.board.index_of(id)) else {
                self.pay(side, self.view_of(side).yield_of(&self.board.structures[index]));
                continue;
            };
            let victim = &self.board.structures[target];
            let shield = self.board.shield(victim, &self.rules).map(|shield| shield.cell);
            let share = if shield.is_none() {
                0.0
            } else if is_late {
                self.rules.late.shield
            } else {
                1.0
            };
            let taken = (f64::from(figures.amount) * share).round() as u32;
            damage.extend(shield.and_then(|cell| self.board.index_at(cell)).map(|shield| (shield, taken)));
            damage.push((target, figures.amount - taken));
            self.note(side, cell, Happening::Fired { at: victim.cell, shield });
        }
        damage
    }

    fn decay(&self) -> impl Iterator<Item = (usize, u32)> {
        (0..2).filter_map(|side| {
            let is_behind = self.board.powered(side) < self.board.powered(1 - side);
            let loss = if is_behind { self.rules.late.decay_behind } else { self.rules.late.decay };
            Some((self.board.index_at(self.board.base(side)?.cell)?, loss))
        })
    }

    fn suffer(&mut self, damage: &[(usize, u32)]) {
        for &(index, amount) in damage {
            let health = &mut self.board.structures[index].health;
            *health = health.saturating_sub(amount);
        }
        if damage.iter().all(|hit| self.board.structures[hit.0].health > 0) {
            return;
        }
        for fallen in self.board.remove_if(|structure| structure.health == 0) {
            self.tallies[fallen.side].lost += 1;
            self.has_fallen[fallen.side] |= fallen.kind == Kind::Base;
            self.note(fallen.side, fallen.cell, Happening::Destroyed(fallen.kind));
        }
        self.rewire();
    }

    /// Also reports what lost or regained its power. What has only now been built had none to regain.
    fn rewire(&mut self) {
        let is_new = |cell| {
            self.events.iter().any(|event| {
                event.tick == self.tick && event.cell == cell && matches!(event.what, Happening::Built(_))
            })
        };
        let before: Vec<bool> = self
            .board
            .structures
            .iter()
            .map(|structure| structure.is_powered() || is_new(structure.cell))
            .collect();
        self.board.rewire(&self.rules);
        for (side, is_powered) in [(0, false), (0, true), (1, false), (1, true)] {
            let all = self.board.structures.iter().zip(&before);
            let mut changed = all.filter(|(now, was)| {
                now.side == side && now.is_powered() == is_powered && **was != is_powered
            });
            if let Some((oldest, _)) = changed.next() {
                let count = 1 + changed.count();
                self.note(
                    side,
                    oldest.cell,
                    if is_powered { Happening::Reconnected(count) } else { Happening::Darkened(count) },
                );
            }
        }
    }
}
