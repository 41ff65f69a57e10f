//! What becomes of a base that has learnt when the sheet that it started from is edited.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use cunning_core::Problem;

use crate::base::Contents;
use crate::markers::Record;
use crate::{Case, CaseBase, CaseId, Schema};

/// What [`CaseBase::follow_edit`] did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edits<S> {
    /// The cases that are new, or whose marker the sheet has set anew.
    pub restarted: Vec<CaseId>,
    /// Those whose rows are gone.
    pub dropped: Vec<Case<S>>,
}

fn column(schema: &Schema, name: &str) -> Option<usize> {
    schema.features().iter().position(|feature| feature.name.eq_ignore_ascii_case(name))
}

/// Each of `wanted` gets the index of the first of `offered` that has its key, and that no other has got.
fn pair_up<K: Ord>(
    offered: impl Iterator<Item = (usize, K)>,
    wanted: impl Iterator<Item = (usize, K)>,
) -> BTreeMap<usize, usize> {
    let mut free = BTreeMap::<K, VecDeque<usize>>::new();
    offered.for_each(|(index, key)| free.entry(key).or_default().push_back(index));
    wanted.filter_map(|(index, key)| Some((index, free.get_mut(&key)?.pop_front()?))).collect()
}

/// A row's number, and the bits of its situation.
type Row = (usize, Vec<u32>);

/// Each of `wanted` gets the nearest of `offered` that no nearer one has got. Where none is added or deleted, or there
/// are too many to compare, they are paired in order.
fn pair_nearest(offered: &[Row], wanted: &[Row]) -> BTreeMap<usize, usize> {
    const MOST_PAIRS: usize = 10_000;
    if offered.len() == wanted.len() || offered.len().saturating_mul(wanted.len()) > MOST_PAIRS {
        return wanted.iter().zip(offered).map(|(old, new)| (old.0, new.0)).collect();
    }
    let gap = |(&a, &b): (&u32, &u32)| {
        let (a, b) = (f32::from_bits(a), f32::from_bits(b));
        (a - b).abs() / (a.abs() + b.abs()).max(f32::MIN_POSITIVE)
    };
    let distance = |old: &Row, new: &Row| old.1.iter().zip(&new.1).map(gap).sum::<f32>();
    let mut pairs: Vec<_> = wanted
        .iter()
        .flat_map(|old| offered.iter().map(move |new| (distance(old, new), old.0, new.0)))
        .collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut paired, mut taken) = (BTreeMap::new(), BTreeSet::new());
    for (_, old, new) in pairs {
        if !paired.contains_key(&old) && taken.insert(new) {
            paired.insert(old, new);
        }
    }
    paired
}

impl<S: Clone + Ord> CaseBase<S> {
    /// Takes up the difference between two versions of the sheet that it started from, and keeps all that it has learnt.
    ///
    /// A row that is added is a new case, and one that is deleted goes. A row whose situation is edited keeps its
    /// marker. Retained cases stay, and start a feature that is new in the middle of its range.
    pub fn follow_edit(&mut self, was: &CaseBase<S>, is: &CaseBase<S>) -> Result<Edits<S>, Problem> {
        let mut edits = Edits { restarted: Vec::new(), dropped: Vec::new() };
        if was.contents == is.contents {
            return Ok(edits);
        }
        let names = was.schema().features().iter().map(|feature| feature.name.as_str());
        let shared: Vec<&str> = names
            .filter(|name| [is.schema(), self.schema()].iter().all(|it| column(it, name).is_some()))
            .collect();
        let keys = |base: &'_ CaseBase<S>| {
            let columns: Vec<usize> = shared.iter().filter_map(|name| column(base.schema(), name)).collect();
            let key = |case: &Case<S>| {
                (
                    case.solution.clone(),
                    columns.iter().map(|&at| case.situation[at].to_bits()).collect::<Vec<_>>(),
                )
            };
            base.cases().iter().map(key).enumerate().collect::<Vec<_>>().into_iter()
        };
        // From each old row to its new one: the same row if there is one, and else the nearest with its solution.
        let mut new_rows = pair_up(keys(is), keys(was));
        let mut is_taken = vec![false; is.cases().len()];
        new_rows.values().for_each(|&row| is_taken[row] = true);
        let mut left = BTreeMap::<S, [Vec<Row>; 2]>::new();
        let unpaired = (keys(is).filter(|row| !is_taken[row.0]).map(|row| (0, row)))
            .chain(keys(was).filter(|row| !new_rows.contains_key(&row.0)).map(|row| (1, row)));
        for (side, (row, (solution, situation))) in unpaired {
            left.entry(solution).or_default()[side].push((row, situation));
        }
        let moved: BTreeMap<_, _> = left.values().flat_map(|[new, old]| pair_nearest(new, old)).collect();
        moved.values().for_each(|&row| is_taken[row] = true);
        new_rows.extend(moved);
        let old_rows = pair_up(keys(was), keys(self).filter(|case| !self.cases()[case.0].learnt));

        let is_its_own = |name: &str| [was.schema(), is.schema()].iter().all(|it| column(it, name).is_none());
        let own = self.schema().features().iter().filter(|feature| is_its_own(&feature.name));
        let schema = Schema::new(is.schema().features().iter().chain(own).cloned())?;
        let situation = |row: Option<&Case<S>>, case: Option<&Case<S>>| {
            let value = |base: &CaseBase<S>, case: Option<&Case<S>>, name| {
                Some(case?.situation[column(base.schema(), name)?])
            };
            let features = schema.features().iter();
            features
                .map(|it| value(is, row, &it.name).or(value(self, case, &it.name)).unwrap_or(it.middle()))
                .collect()
        };
        let Contents { experience, mut next_id, .. } = self.contents;
        let record_of = |row: &Case<S>| match row.record == Record::default() {
            true => row.record,
            false => experience.record_with(
                is.marker(row),
                is.contents.experience.evidence(&row.record),
                row.uses(),
            ),
        };
        let (mut cases, revision) = (Vec::new(), self.contents.revision + 1);
        for (slot, case) in self.cases().iter().enumerate() {
            let rows = old_rows
                .get(&slot)
                .map(|old| (&was.cases()[*old], new_rows.get(old).map(|&new| &is.cases()[new])));
            let mut record = case.record;
            match rows {
                Some((_, None)) => {
                    edits.dropped.push(case.clone());
                    continue;
                }
                Some((old, Some(new))) if old.record != new.record => {
                    record = record_of(new);
                    edits.restarted.push(case.id);
                }
                _ => {}
            }
            let situation = situation(rows.and_then(|rows| rows.1), Some(case));
            cases.push(Case { situation, record, revision, ..case.clone() });
        }
        for (row, _) in is.cases().iter().zip(is_taken).filter(|row| !row.1) {
            let id = CaseId(next_id);
            next_id = next_id.saturating_add(1);
            edits.restarted.push(id);
            cases.push(Case {
                id,
                situation: situation(Some(row), None),
                record: record_of(row),
                revision,
                ..row.clone()
            });
        }
        edits.restarted.sort_unstable();
        let notes = self.contents.notes.clone();
        *self = CaseBase::of(Contents { schema, cases, next_id, revision, notes, ..self.contents })?;
        Ok(edits)
    }
}
