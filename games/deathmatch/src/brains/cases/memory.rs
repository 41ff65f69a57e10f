//! A learner's memory: as bytes between matches, and as a file between commands and visits.

use std::path::Path;

use cunning_cases::{CaseBase, Store};
use cunning_core::Problem;
use cunning_core::games::{BrainSpec, Files, MemoryFile, decode, encode};
use serde_json::{Map, Value};

use super::repertoire::Repertoire;
use super::{BEHAVIOURS, CLASSIC, FROZEN, WIDEST_WINDOW, load};

/// The key in a file's notes, beside the tastes, for a reward other than the usual one.
const REWARD: &str = "reward";
const USUAL_REWARD: &str = "always-kill";

struct CaseFile {
    /// `None` for a brain that does not learn.
    store: Option<Store<String>>,
    found: Option<CaseBase<String>>,
    options: Vec<String>,
    reward: String,
}

pub fn keeper(path: &Path, spec: &BrainSpec, files: &mut Files) -> Result<Box<dyn MemoryFile>, Problem> {
    let repertoire = load(&files.open(BEHAVIOURS)?)?;
    let (store, mut found) = match spec.name() {
        FROZEN => (None, Some(Store::read(path)?)),
        _ => Store::open(path).map(|(store, found)| (Some(store), found))?,
    };
    let (mut options, mut reward) = (Vec::new(), spec.word("reward").to_owned());
    let owner = found.as_ref().and_then(owner);
    owner.map_or(Ok(()), |owner| refuse_conversion(owner, spec))?;
    if found.as_ref().is_some_and(|base| base.learning().window.is_none()) && !spec.gives("window") {
        options.push(format!("window={WIDEST_WINDOW}"));
    }
    // One that nobody owns yet has the settings of `cases`, or none.
    if let Some(base) = found.as_mut().filter(|_| owner.is_some() || spec.name() != CLASSIC) {
        let learnt_reward = set_reward(base, USUAL_REWARD).unwrap_or_else(|| USUAL_REWARD.to_owned());
        let learning = base.learning();
        let settings = [
            ("window", learning.window.map(|window| window.to_string()), spec.number("window").to_string()),
            ("metric", metric_of(base, &repertoire), spec.number("metric").to_string()),
            ("markers", Some(learning.rule.name().to_owned()), spec.word("markers").to_owned()),
            ("reward", Some(learnt_reward.clone()), reward.clone()),
        ];
        for (name, learnt, usual) in settings.into_iter().filter(|setting| !spec.gives(setting.0)) {
            options.extend(learnt.filter(|learnt| *learnt != usual).map(|learnt| format!("{name}={learnt}")));
        }
        reward = if spec.gives("reward") { reward } else { learnt_reward };
    }
    Ok(Box::new(CaseFile { store, found, options, reward }))
}

/// The brain whose base it is. One that has only been imported is for either to tune.
fn owner(base: &CaseBase<String>) -> Option<&'static str> {
    match base.learning().most_learnt {
        0 => Some(CLASSIC),
        _ => (base.rewards() > 0).then_some("cases"),
    }
}

/// The two designs differ in their features and in what a marker means, so neither can go on from the other's base.
fn refuse_conversion(owner: &str, spec: &BrainSpec) -> Result<(), Problem> {
    if [owner, FROZEN].contains(&spec.name()) {
        return Ok(());
    }
    let message =
        format!("this is the memory of `{owner}`, and would be lost to it if `{}` played on", spec.name());
    Err(Problem::new(message).with_help(format!("play it as `{owner}`, or name another file")))
}

/// A metric leaves its mark as weights of 0.
fn metric_of(base: &CaseBase<String>, repertoire: &Repertoire) -> Option<String> {
    let fits = |metric: &String| {
        base.schema().features().iter().all(|feature| {
            let mut measures =
                repertoire.features.iter().filter(|measure| measure.feature.name == feature.name);
            measures.all(|it| (feature.weight > 0.0) == (it.feature.weight > 0.0 && it.counts_in(metric)))
        })
    };
    (1..=4).map(|metric| metric.to_string()).find(fits)
}

/// Returns the one that the notes named before. Notes that are not a JSON object are left for the brain to refuse.
fn set_reward(base: &mut CaseBase<String>, reward: &str) -> Option<String> {
    let mut notes: Map<String, Value> =
        if base.notes().is_empty() { Map::new() } else { serde_json::from_str(base.notes()).ok()? };
    let before = match reward {
        USUAL_REWARD => notes.remove(REWARD),
        _ => notes.insert(REWARD.to_owned(), reward.into()),
    };
    base.set_notes(if notes.is_empty() { String::new() } else { Value::Object(notes).to_string() });
    before?.as_str().map(str::to_owned)
}

/// The behaviours of the five best-marked cases that have been used.
pub fn favourites(memory: &[u8]) -> Vec<String> {
    let Ok(base) = decode::<CaseBase<String>>(memory) else { return Vec::new() };
    let mut used: Vec<_> = base.ranked().into_iter().filter(|case| case.uses() > 0).collect();
    used.sort_by(|a, b| base.marker(b).total_cmp(&base.marker(a)));
    used.iter().take(5).map(|case| case.solution().clone()).collect()
}

impl MemoryFile for CaseFile {
    fn found(&self) -> Option<Vec<u8>> {
        self.found.as_ref().map(encode)
    }

    fn options(&self) -> Vec<String> {
        self.options.clone()
    }

    fn is_read_only(&self) -> bool {
        self.store.is_none()
    }

    fn keep(&mut self, memory: &[u8]) -> Result<(), Problem> {
        let Some(store) = &mut self.store else { return Ok(()) };
        let mut base = decode(memory)?;
        set_reward(&mut base, &self.reward);
        store.keep(&base);
        store.failure().cloned().map_or(Ok(()), Err)
    }

    fn close(self: Box<Self>) -> Result<(), Problem> {
        self.store.map_or(Ok(()), Store::close)
    }
}
