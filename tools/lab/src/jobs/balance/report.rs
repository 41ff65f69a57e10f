//! The rules, the scores and the measures, before and after.

use serde_json::json;

use super::measures::{Measures, exactly};
use super::{Knob, Search, Trial};
use crate::Report;
use crate::jobs::payoff_table;
use crate::report::{Cell, Plot, Table};
use crate::statistics::Estimate;

impl Search<'_> {
    pub(super) fn report(&self, before: &Trial, after: &Trial, trail: &[f64], headline: &str) -> Report {
        let (brains, order) = (&self.job.brains, (0..self.job.brains.len()).collect::<Vec<_>>());
        let headline =
            [headline.to_owned()].into_iter().chain(self.cautions(before, after)).collect::<Vec<_>>();
        let mut report =
            Report::new(self.lab, format!("Balancing {}", self.arena.game.name()), headline.join(" "));
        let knob = |(knob, &share): (&Knob, &f64)| {
            vec![Cell::from(&knob.key), Cell::Number(knob.now), Cell::Number(knob.value(share))]
        };
        let mixes = [before, after].map(Trial::mix);
        let share = |&brain: &usize| {
            [Cell::from(&brains[brain])]
                .into_iter()
                .chain(mixes.iter().map(|mix| Cell::Number((mix[brain] * 100.0).round().abs())))
                .collect()
        };
        report.tables = vec![
            Table::new(
                "Rule values",
                ["key", "before", "after"],
                self.knobs.iter().zip(&after.shares).map(knob),
            ),
            Table::new("Share of the equilibrium, %", ["brain", "before", "after"], order.iter().map(share)),
            payoff_table("Before: the row's score against the column, %", brains, &order, &before.pairs),
            payoff_table("After: the row's score against the column, %", brains, &order, &after.pairs),
        ];
        if let Some(keep) = &self.job.keep {
            let row = |&at: &usize| {
                vec![
                    Cell::from(&brains[at]),
                    Cell::Range(before.kept[at].percent()),
                    Cell::Range(after.kept[at].percent()),
                ]
            };
            report.tables.push(Table::new(
                &format!("The score of {keep}, %"),
                ["against", "before", "after"],
                order.iter().map(row),
            ));
        }
        for (group, name) in self.groups().iter().enumerate() {
            report.tables.push(self.measures_table(name, [before, after].map(|it| &it.measures[group])));
        }
        let point = |(generation, &value): (usize, &f64)| {
            (generation as f64, Estimate { value, low: value, high: value }.percent())
        };
        let curve = ("the best of each generation".to_owned(), trail.iter().enumerate().map(point).collect());
        report.plots = vec![Plot::curves("Imbalance, in points", "generation", vec![curve])];
        let [before, after] = [(before, &mixes[0]), (after, &mixes[1])].map(|(trial, mix)| {
            json!({
                "set": trial.changes, "payoffs": trial.payoffs, "equilibrium": mix, "imbalance": trial.imbalance,
                "kept": trial.kept, "measures": trial.measures[0].0, "keptMeasures": trial.measures[1].0,
                "meetsConstraints": self.breach(trial) == 0.0,
            })
        });
        report.facts = json!({"brains": brains, "before": before, "after": after});
        report
    }

    /// What to call the matches of each of a trial's `measures`.
    fn groups(&self) -> Vec<String> {
        let kept = self.job.keep.iter().map(|keep| format!("the matches of {keep}"));
        ["the strategies' matches".to_owned()].into_iter().chain(kept).collect()
    }

    fn measures_table(&self, group: &str, trials: [&Measures; 2]) -> Table {
        let row = |name: &str| {
            let figure =
                |trial: &Measures| Cell::Range(trial.0.get(name).copied().unwrap_or(exactly(f64::NAN)));
            let constraints = self.constraints.iter().filter(|constraint| constraint.name == name);
            let required: Vec<String> = constraints.map(|constraint| constraint.range()).collect();
            vec![name.into(), figure(trials[0]), figure(trials[1]), required.join(", ").into()]
        };
        let rows = Measures::shown(trials, &self.constraints).into_iter().map(row);
        Table::new(&format!("Measures of {group}"), ["measure", "before", "after", "required"], rows)
    }

    /// A sentence for each constraint that is broken, and for large changes that no constraint vouches for.
    fn cautions(&self, before: &Trial, after: &Trial) -> Vec<String> {
        let (mut sentences, shown) = (Vec::new(), |value| Cell::Range(exactly(value)));
        for ((group, before), after) in self.groups().iter().zip(&before.measures).zip(&after.measures) {
            for broken in self.constraints.iter().filter(|constraint| constraint.breach(after) > 0.0) {
                let (name, value) = (&broken.name, shown(after.0[&broken.name].value));
                sentences.push(format!("In {group}, {name} is {value}, and must be {}.", broken.range()));
            }
            let changes: Vec<String> = (after.large_changes(before))
                .filter(|change| self.constraints.iter().all(|constraint| constraint.measure() != change.0))
                .map(|(name, was, now)| format!("{name} went from {} to {}", shown(was), shown(now)))
                .collect();
            if !changes.is_empty() {
                sentences.push(format!("The game has changed: in {group}, {}.", changes.join(", ")));
            }
        }
        sentences
    }
}
