//! A short cut for plain transitions, worked out at load.
//!
//! In a chart of up to 64 states with no parallel or history state, one leaf stands for the whole
//! configuration. For each leaf and event this table holds the guards as range checks, and everything that
//! is then exited, run and entered as one list of sums. Whatever does not fit takes the general algorithm.

use std::ops::Range;

use cunning_expr::{Bounds, Local};

use crate::agent::LEAF;
use crate::bits;
use crate::entry::{EntrySet, Past};
use crate::event::Class;
use crate::model::{Kind, Model, Slot, Transition};
use crate::statement::Statement;

#[derive(Debug, Default)]
pub(crate) struct Routes {
    classes: usize,
    /// By leaf, then by class.
    cells: Vec<Option<Range<u32>>>,
    routes: Vec<Route>,
}

#[derive(Debug)]
struct Route {
    checks: Box<[Check]>,
    sums: Box<[Sum]>,
    leaf: u64,
    active: u64,
}

#[derive(Debug)]
struct Check {
    word: usize,
    bounds: Bounds,
}

/// `to = from * factor + offset`. For a constant, `keep` is 0 and blanks what is read.
#[derive(Debug)]
struct Sum {
    to: usize,
    from: usize,
    keep: u64,
    factor: f64,
    offset: f64,
}

impl Routes {
    pub(crate) fn plan(model: &Model) -> Routes {
        const MOST_CLASSES: usize = 256;
        const MOST_TRANSITIONS: usize = 512;
        let is_plain = |kind: Kind| kind != Kind::Parallel && !kind.is_history();
        let is_small = model.states.len() <= 64
            && model.classes.count() <= MOST_CLASSES
            && model.transitions.len() <= MOST_TRANSITIONS;
        let mut table = Routes { classes: model.classes.count(), ..Routes::default() };
        if is_small && !model.has_session() && model.states.iter().all(|state| is_plain(state.kind)) {
            for leaf in 0..model.states.len() {
                for class in 0..table.classes {
                    let start = table.routes.len() as u32;
                    let planned = cell(model, leaf, class).map(|routes| table.routes.extend(routes));
                    table.cells.push(planned.map(|()| start..table.routes.len() as u32));
                }
            }
        }
        table
    }

    /// Handles the event if the table can, and says whether it did.
    #[inline]
    pub(crate) fn follow(&self, words: &mut [u64], class: Class) -> bool {
        let Some(Some(cell)) = self.cells.get((words[0] & LEAF) as usize * self.classes + class) else {
            return false;
        };
        let passes = |check: &Check| check.bounds.contain(f64::from_bits(words[check.word]));
        let routes = &self.routes[cell.start as usize..cell.end as usize];
        if let Some(route) = routes.iter().find(|route| route.checks.iter().all(passes)) {
            for sum in &route.sums {
                words[sum.to] =
                    (f64::from_bits(words[sum.from] & sum.keep) * sum.factor + sum.offset).to_bits();
            }
            (words[0], words[1]) = (words[0] & !LEAF | route.leaf, route.active);
        }
        true
    }
}

/// Whether an agent that arrives in this state has nothing more to do.
fn is_restful(model: &Model, leaf: usize) -> bool {
    model.states[leaf].kind == Kind::Atomic
        && model.lineage(leaf).all(|state| model.states[state].eventless.is_empty())
}

fn cell(model: &Model, leaf: usize, class: Class) -> Option<Vec<Route>> {
    is_restful(model, leaf).then_some(())?;
    let transitions = model
        .lineage(leaf)
        .flat_map(|state| &model.states[state].on_event)
        .map(|&index| &model.transitions[index]);
    let mut routes = Vec::new();
    for transition in transitions.filter(|transition| model.classes.matches(class, &transition.classes)) {
        routes.push(route(model, leaf, transition)?);
        if transition.guard.is_none() {
            break;
        }
    }
    Some(routes)
}

fn route(model: &Model, from: usize, transition: &Transition) -> Option<Route> {
    const MOST_SUMS: usize = 32;
    let word = |local: Local| match model.slots[local.0 as usize] {
        Slot::Variable { word, .. } => Some(word),
        _ => None,
    };
    let bounds = transition.guard.as_ref().map_or(Some(Vec::new()), |guard| guard.as_bounds())?;
    let check = |(local, bounds)| Some(Check { word: word(local)?, bounds });
    let checks = bounds.into_iter().map(check).collect::<Option<_>>()?;

    let domain = transition.domain.unwrap_or(from);
    let exited = model.lineage(from).take_while(|&state| state != domain);
    let mut blocks: Vec<_> =
        exited.map(|state| &model.states[state].on_exit).chain([&transition.content]).collect();
    let mut entry = EntrySet::default();
    entry.clear(model);
    entry.add_paths(Past(model, &[]), &transition.targets, domain);
    entry.complete(Past(model, &[]));
    let mut leaf = from;
    for index in bits::members(&entry.states) {
        let state = &model.states[index];
        state.stamp.is_none().then_some(())?;
        blocks.push(&state.on_entry);
        blocks.extend(bits::has(&entry.defaults, index).then_some(&state.on_default));
        leaf = index;
    }

    let sum = |statement: &Statement| {
        let Statement::Assign { word: to, value, .. } = statement else { return None };
        let linear = value.as_linear()?;
        let (from, keep, factor) = match linear.local {
            Some(local) => (word(local)?, u64::MAX, linear.factor),
            // Zero times minus one is minus zero, which leaves any constant as it is.
            None => (*to, 0, -1.0),
        };
        Some(Sum { to: *to, from, keep, factor, offset: linear.offset })
    };
    let sums: Box<[Sum]> =
        blocks.into_iter().flatten().take(MOST_SUMS + 1).map(sum).collect::<Option<_>>()?;
    let active = model.lineage(leaf).fold(1, |active, state| active | 1 << state);
    (is_restful(model, leaf) && sums.len() <= MOST_SUMS).then_some(Route {
        checks,
        sums,
        leaf: leaf as u64,
        active,
    })
}
