//! Puts an agent's record into sentences. The studio and `cunning why` show the same ones.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use cunning_core::games::Explanation;
use cunning_core::{BrainElement, BrainElementKind, Miss, Place, Problem, Status, Ticks};
use cunning_expr::Value;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use ts_rs::TS;

use crate::ledger::{Standing, is_untested};
use crate::names::Identity;
use crate::{DecisionLog, is_called};

const MOST_REASONS: usize = 12;

/// Why one option was or was not taken.
#[derive(Clone, Debug, TS)]
#[ts(export_to = "debugger.ts", rename_all = "camelCase")]
pub struct Reason {
    pub id: String,
    pub label: String,
    #[ts(rename = "place")]
    pub source: Option<Place>,
    /// When it was last weighed; `None` if it never was.
    pub status: Option<Status>,
    pub miss: Option<Miss>,
    pub last_possible: Option<Ticks>,
    pub remarks: Vec<Remark>,
}

/// As for a candidate, JSON gives both a `place` and a `source`.
impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Reason { id, label, source, status, miss, last_possible, remarks } = self;
        let mut fields = serializer.serialize_struct("Reason", 8)?;
        fields.serialize_field("id", id)?;
        fields.serialize_field("label", label)?;
        fields.serialize_field("source", &source.as_ref().map(Place::to_string))?;
        fields.serialize_field("place", source)?;
        fields.serialize_field("status", status)?;
        fields.serialize_field("miss", miss)?;
        fields.serialize_field("lastPossible", last_possible)?;
        fields.serialize_field("remarks", remarks)?;
        fields.end()
    }
}

/// A sentence, and the tick that it speaks of.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "debugger.ts")]
pub struct Remark {
    pub text: String,
    pub tick: Option<Ticks>,
    /// The text before and after the words "tick N", which the studio makes a link.
    pub around_tick: Option<(String, String)>,
}

/// Something that an agent could be asked about.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export_to = "debugger.ts")]
pub struct Alternative {
    pub label: String,
    /// When it was last weighed; `None` if it never was.
    pub status: Option<Status>,
}

fn at(before: &str, tick: Ticks, after: impl Into<String>) -> Remark {
    let after = after.into();
    Remark {
        text: format!("{before}tick {tick}{after}"),
        tick: Some(tick),
        around_tick: Some((before.to_owned(), after)),
    }
}

fn plain(text: String) -> Remark {
    Remark { text, tick: None, around_tick: None }
}

impl DecisionLog {
    /// What it took in the last tick that it chose anything, the latest first, and why.
    pub fn why(&self) -> Vec<Reason> {
        let Some(Explanation { agent, tick, .. }) = self.chosen.front().map(Arc::as_ref) else {
            return Vec::new();
        };
        let options =
            self.chosen.iter().take_while(|choice| choice.tick == *tick).flat_map(|choice| &choice.options);
        let taken = options.filter(|option| option.status == Status::Chosen);
        let reasons = taken.map(|option| Reason {
            id: option.id.clone(),
            label: option.label.clone(),
            source: option.source.clone(),
            status: Some(Status::Chosen),
            miss: None,
            last_possible: Some(*tick),
            remarks: vec![at(
                "At ",
                *tick,
                format!(", {agent} chose `{}`: {}.", option.label, option.reason),
            )],
        });
        reasons.collect()
    }

    /// Why each option of this name was not taken, the most lately weighed first. `parts` are the match's.
    pub fn why_not(&self, wanted: &str, parts: &[BrainElement]) -> Result<Vec<Reason>, Problem> {
        let (mut reasons, mut next) = (self.reasons(&|it| is_called(it, wanted), parts), 0);
        while next < reasons.len().min(MOST_REASONS) {
            let outer = self.outer_reasons(&mut reasons[next], parts);
            let is_new =
                |it: &Reason| reasons.iter().all(|known| (&known.id, &known.source) != (&it.id, &it.source));
            reasons.extend(outer.into_iter().filter(is_new).collect::<Vec<_>>());
            next += 1;
        }
        reasons.truncate(MOST_REASONS);
        if !reasons.is_empty() {
            return Ok(reasons);
        }
        Err(Problem::new(format!("`{wanted}` has not been an option"))
            .suggesting(wanted, self.option_names(parts)))
    }

    /// All that [`DecisionLog::why_not`] could be asked about.
    pub fn option_names<'a>(&'a self, parts: &'a [BrainElement]) -> BTreeSet<&'a str> {
        let weighed = self.standings.values().flatten().map(|standing| Identity::from(standing.option()));
        weighed.chain(self.unweighed(parts).map(Identity::from)).flat_map(Identity::spellings).collect()
    }

    /// The last decision that weighed an option of this name, with only those and the winners.
    pub fn last_weighing(&self, wanted: &str) -> Option<Arc<Explanation>> {
        let mut explanation = self.called(wanted).first()?.weighed.clone();
        Arc::make_mut(&mut explanation)
            .options
            .retain(|option| option.status == Status::Chosen || is_called(option, wanted));
        Some(explanation)
    }

    /// Each label once: the most lately weighed first, and last those of its files that it never weighed.
    pub fn alternatives(&self, parts: &[BrainElement]) -> Vec<Alternative> {
        let weighed = self
            .by_recency(|_| true)
            .into_iter()
            .map(|standing| (&standing.option().label, Some(standing.option().status)));
        let mut seen = BTreeSet::new();
        let all = weighed.chain(self.unweighed(parts).map(|part| (&part.name, None)));
        all.filter(|entry| seen.insert(entry.0))
            .map(|(label, status)| Alternative { label: label.clone(), status })
            .collect()
    }

    fn reasons(&self, is_wanted: &dyn Fn(Identity<'_>) -> bool, parts: &[BrainElement]) -> Vec<Reason> {
        let weighed = self.by_recency(|standing| is_wanted(standing.option().into()));
        let unweighed = self.unweighed(parts).filter(|part| is_wanted((*part).into()));
        weighed
            .into_iter()
            .map(|it| self.judge(it, parts))
            .chain(unweighed.map(|it| self.excuse(it)))
            .collect()
    }

    /// For an option of an inner brain that has been silent while the outer one went on: why that did not run it.
    fn outer_reasons(&self, reason: &mut Reason, parts: &[BrainElement]) -> Vec<Reason> {
        let find = |key| parts.iter().find(|part| Identity::from(*part).key() == Some(key));
        let last_in = |file: &str| {
            let is_there =
                |it: &&Standing| it.option().source.as_ref().is_some_and(|place| *place.file == *file);
            self.standings.values().flatten().filter(is_there).map(|it| it.weighed.tick).max()
        };
        let Some(part) = reason.source.as_ref().and_then(|place| find((&place.file, &reason.id))) else {
            return Vec::new();
        };
        let own = last_in(&part.source.file);
        let outer = part.run_by.iter().filter_map(|(file, id)| find((file, id)));
        let outer: Vec<_> = outer.filter(|it| own.is_none() || own < last_in(&it.source.file)).collect();
        if !outer.is_empty() {
            let names: Vec<String> =
                outer.iter().map(|it| format!("`{}` ({})", it.name, it.source)).collect();
            reason.remarks.push(plain(format!(
                "`{}` runs only for {}.",
                part.source.file,
                names.join(" or ")
            )));
        }
        let leads_to = |option: Identity<'_>, outer: &BrainElement| match outer.kind {
            BrainElementKind::State => {
                is_called(option, &outer.name) && option.key().map(|key| key.0) == Some(&outer.source.file)
            }
            _ => option.key() == Identity::from(outer).key(),
        };
        self.reasons(&|option| outer.iter().any(|outer| leads_to(option, outer)), parts)
    }

    fn called(&self, wanted: &str) -> Vec<&Standing> {
        self.by_recency(|standing| is_called(standing.option(), wanted))
    }

    fn by_recency(&self, is_wanted: impl Fn(&Standing) -> bool) -> Vec<&Standing> {
        let mut standings: Vec<_> =
            self.standings.values().flatten().filter(|standing| is_wanted(standing)).collect();
        standings.sort_by_key(|standing| (Reverse(standing.weighed.tick), standing.index));
        standings
    }

    /// The options in its own files that it has not weighed.
    fn unweighed<'a>(&'a self, parts: &'a [BrainElement]) -> impl Iterator<Item = &'a BrainElement> {
        let options = self.standings.values().flatten().map(Standing::option);
        let weighed: BTreeSet<(&str, &str)> =
            options.filter_map(|option| Identity::from(option).key()).collect();
        let mut files: BTreeSet<&str> = weighed.iter().map(|key| key.0).collect();
        files.extend(self.entered.keys().map(|key| &*key.0));
        // The files of inner brains come after those that run them.
        for part in parts {
            if part.run_by.iter().any(|outer| files.contains(&*outer.0)) {
                files.insert(&part.source.file);
            }
        }
        // One agent's plans may fill several files.
        let has_plans = parts
            .iter()
            .any(|part| part.kind == BrainElementKind::Plan && files.contains(&*part.source.file));
        parts.iter().filter(move |part| {
            let is_own =
                files.contains(&*part.source.file) || has_plans && part.kind == BrainElementKind::Plan;
            is_own
                && !matches!(part.kind, BrainElementKind::State | BrainElementKind::Behaviour)
                && !weighed.contains(&(&*part.source.file, part.id.as_str()))
        })
    }

    fn judge(&self, standing: &Standing, parts: &[BrainElement]) -> Reason {
        let (tick, option) = (standing.weighed.tick, standing.option());
        let verdict = match option.status {
            Status::Chosen => "it was taken",
            Status::Outscored if is_untested(option) => "it lost",
            Status::Outscored => "it was possible, but lost",
            Status::Blocked => "it was ruled out",
        };
        let mut remarks = vec![at("At ", tick, format!(" {verdict}: {}.", option.reason))];
        remarks.extend(
            option.miss.and_then(|miss| nearness(miss, option.status)).map(|how| plain(format!("It {how}."))),
        );
        let part = parts.iter().find(|part| {
            Identity::from(*part).key() == Identity::from(option).key() && !part.when.is_empty()
        });
        if let Some(part) = part.filter(|_| self.latest.as_ref().is_some_and(|latest| latest.tick > tick)) {
            remarks.push(plain(format!("It has not come up since: it is considered only {}.", part.when)));
        }
        let nearer = standing
            .nearest
            .filter(|nearest| option.miss.is_some_and(|miss| nearest.1.is_nearer_than(&miss)));
        if let Some((tick, how)) =
            nearer.and_then(|(tick, miss)| Some((tick, nearness(miss, option.status)?)))
        {
            remarks.push(at("It came nearest at ", tick, format!(", when it {how}.")));
        }
        remarks.extend(match (option.status, standing.last_possible, standing.last_taken) {
            (Status::Blocked, None, _) => Some(plain(format!(
                "It has not been possible since tick {}, where its record begins.",
                self.since
            ))),
            (Status::Blocked, Some(last), taken) if taken == Some(last) => {
                Some(at("It was last possible at ", last, ", and was taken."))
            }
            (Status::Blocked, Some(last), _) => Some(at("It was last possible at ", last, ", but lost.")),
            (Status::Outscored, _, Some(last)) => Some(at("It was last taken at ", last, ".")),
            _ => None,
        });
        let (label, source) = (option.label.clone(), option.source.clone());
        Reason {
            id: option.id.clone(),
            label,
            source,
            status: Some(option.status),
            miss: option.miss,
            last_possible: standing.last_possible,
            remarks,
        }
    }

    fn excuse(&self, part: &BrainElement) -> Reason {
        let last_possible = self.entered.get(&(part.source.file.clone(), part.id.clone())).copied();
        let remark = match last_possible {
            Some(tick) => {
                at("It was last taken at ", tick, format!(", and is considered only {}.", part.when))
            }
            None => plain(format!(
                "It has not come up since tick {}: it is considered only {}.",
                self.since, part.when
            )),
        };
        let (label, source) = (part.name.clone(), Some(part.source.clone()));
        Reason {
            id: part.id.clone(),
            label,
            source,
            status: None,
            miss: None,
            last_possible,
            remarks: vec![remark],
        }
    }
}

fn nearness(Miss { passed, of, short_by }: Miss, status: Status) -> Option<String> {
    let by = short_by
        .map(|gap| if gap == 0.0 { "by a hair".to_owned() } else { format!("by {}", Value::Number(gap)) });
    let is_single = of <= 1 || status == Status::Outscored && passed + 1 == of;
    match (is_single, passed, by) {
        (true, _, by) => by.map(|by| format!("missed {by}")),
        (_, 0, None) => Some(format!("failed the first of its {of} conditions")),
        (_, 0, Some(by)) => Some(format!("missed the first of its {of} conditions {by}")),
        (_, _, None) => Some(format!("got past {passed} of its {of} conditions")),
        (_, _, Some(by)) => {
            Some(format!("got past {passed} of its {of} conditions, and missed the next {by}"))
        }
    }
}
