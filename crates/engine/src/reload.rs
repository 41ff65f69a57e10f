use std::collections::BTreeMap;
use std::fmt;

/// A piece of an agent's state, such as the state `Flee` or the belief `busy`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Item {
    /// Such as `state`, `variable`, `intention`, `action` or `case`.
    pub kind: &'static str,
    /// As its file spells it.
    pub name: String,
}

/// What a reload did to the agents that ran the old files. Each item has the number of agents that it holds for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReloadReport {
    /// What goes on as it was.
    pub kept: BTreeMap<Item, u32>,
    /// What begins anew.
    pub restarted: BTreeMap<Item, u32>,
    /// What is gone.
    pub dropped: BTreeMap<Item, u32>,
}

impl ReloadReport {
    /// Notes that one agent keeps something.
    pub fn keep(&mut self, kind: &'static str, name: impl ToString) {
        self.kept.insert(Item { kind, name: name.to_string() }, 1);
    }

    /// Notes that one agent begins something anew.
    pub fn restart(&mut self, kind: &'static str, name: impl ToString) {
        self.restarted.insert(Item { kind, name: name.to_string() }, 1);
    }

    /// Notes that one agent loses something.
    pub fn drop(&mut self, kind: &'static str, name: impl ToString) {
        self.dropped.insert(Item { kind, name: name.to_string() }, 1);
    }

    /// Adds the report of a brain that the same agent runs inside this one.
    pub fn include(&mut self, inner: ReloadReport) {
        self.kept.extend(inner.kept);
        self.restarted.extend(inner.restarted);
        self.dropped.extend(inner.dropped);
    }

    /// Adds the report of another agent.
    pub fn merge(&mut self, other: ReloadReport) {
        let pairs = [
            (&mut self.kept, other.kept),
            (&mut self.restarted, other.restarted),
            (&mut self.dropped, other.dropped),
        ];
        for (own, others) in pairs {
            others.into_iter().for_each(|(item, agents)| *own.entry(item).or_default() += agents);
        }
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.kind, self.name)
    }
}

impl fmt::Display for ReloadReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_NAMED: usize = 8;
        let list = |(verb, items): (&str, &BTreeMap<Item, u32>)| {
            let named = items.iter().take(MOST_NAMED).map(|(item, agents)| match agents {
                1 => item.to_string(),
                _ => format!("{item} of {agents} agents"),
            });
            let more = (items.len() > MOST_NAMED).then(|| format!("and {} more", items.len() - MOST_NAMED));
            (!items.is_empty())
                .then(|| format!("{verb} {}", named.chain(more).collect::<Vec<_>>().join(", ")))
        };
        let parts = [("kept", &self.kept), ("restarted", &self.restarted), ("dropped", &self.dropped)];
        let parts: Vec<String> = parts.into_iter().filter_map(list).collect();
        if parts.is_empty() { f.write_str("no agent was affected") } else { f.write_str(&parts.join("; ")) }
    }
}
