//! Whether to throw on this turn, and what.

use cunning_lottery::Ticket;

use super::fighting::Tactic;
use super::opponent::Opponent;
use super::words::Facts;
use crate::rules::{Order, View};
use crate::sim::forecast::{Line, forecast};
use crate::sim::playout::Choice;
use crate::sim::tactics::Bout;

/// The most fast moves that it thinks of putting before a throw.
const MOST_WAITED: usize = 3;

impl Opponent {
    pub(super) fn attacks<'a>(&self, view: &View<'a>, bout: Bout<'_>) -> Vec<Tactic<'a>> {
        let label = |id| view.league().named_move(id).name.as_str();
        let (own, usable) = (bout.own.fighter(), self.usable(bout.own.fighter()));
        let share = |blow| f64::from(bout.damage(blow)) / f64::from(bout.foe.fighter().hp.max(1));
        let best = usable
            .charged()
            .iter()
            .max_by(|a, b| bout.worth(a).total_cmp(&bout.worth(b)))
            .unwrap_or(&own.charged()[0]);
        let cheapest = usable.charged().iter().min_by_key(|blow| blow.energy).unwrap_or(best);
        let hardest = usable
            .charged()
            .iter()
            .filter(|blow| blow.energy <= own.energy)
            .map(|blow| bout.damage(blow))
            .max()
            .unwrap_or(0);
        let facts = Facts {
            best_ready: best.energy <= own.energy,
            cheap_damage: share(cheapest),
            ..self.facts(bout)
        };
        let can_throw = bout.affordable().next().is_some();
        let held = (can_throw && self.can("timing")).then(|| forecast(bout, Line::opening(&[Order::Fast])));
        let farmed = (can_throw && self.farms(bout))
            .then(|| forecast(bout, Line { farms: true, ..Line::opening(&[Order::Fast]) }));
        let throw = |(slot, blow)| {
            let orders = [Order::Fast, Order::Fast, Order::Fast, Order::Charged(slot)];
            let after = |fasts: usize| Line::opening(&orders[MOST_WAITED - fasts..]);
            let waited =
                |held| (1..=MOST_WAITED).map(|fasts| forecast(bout, after(fasts))).fold(held, f64::max);
            let facts = Facts {
                wait_gain: held.map_or(0.0, |held| waited(held) - forecast(bout, after(0))),
                farm_gain: farmed.map_or(0.0, |farmed| farmed - self.outlook(bout, after(0))),
                second: slot == 1,
                damage: share(blow),
                efficiency: bout.worth(blow) / bout.worth(best),
                cheapest: blow.energy <= cheapest.energy,
                hardest: bout.damage(blow) >= hardest,
                hurts_self: blow.chance > 0.5 && blow.own_stages.iter().any(|&stage| stage < 0),
                ..facts
            };
            (Ticket::new("throw", facts).named(label(blow.id)), Choice::Order(Order::Charged(slot)))
        };
        [(Ticket::new("fast", facts).named(label(own.fast.id)), Choice::Order(Order::Fast))]
            .into_iter()
            .chain(bout.affordable().map(throw))
            .collect()
    }
}
