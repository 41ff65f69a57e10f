//! The names that a match has shown, so that a misspelt one is an error and not a search that finds nothing.

use std::collections::{BTreeMap, BTreeSet};

use cunning_core::games::AgentInfo;
use cunning_core::{BrainElement, Candidate, HostDeclaration, Place, Problem, Reading, ReadingKind, Role};
use cunning_expr::builtin_names;

use crate::condition::{Input, is_builtin};
use crate::names::{Identity, is_same_agent};
use crate::{DecisionLog, Step, Trigger, condition, is_called};

const MOST_LABELS: usize = 20_000;

#[derive(Default)]
pub struct KnownNames {
    /// Of parts and options, each with all that have it.
    labels: BTreeMap<String, Vec<Namesake>>,
    /// Whether an option has come up that no file lists, so that more may.
    has_unlisted: bool,
    agents: BTreeSet<String>,
    facts: BTreeSet<String>,
    /// The host's.
    functions: BTreeSet<String>,
}

struct Namesake {
    id: String,
    names: Vec<String>,
    source: Option<Place>,
}

impl KnownNames {
    pub fn add_parts(&mut self, parts: &[BrainElement]) {
        parts.iter().for_each(|part| self.add_label(part.into()));
    }

    pub fn add_agents(&mut self, agents: &[AgentInfo]) {
        for agent in agents {
            if !self.agents.contains(&agent.name) {
                self.agents.insert(agent.name.clone());
            }
        }
    }

    pub fn add_facts(&mut self, facts: &[Reading]) {
        for fact in facts {
            match &fact.kind {
                ReadingKind::Call(function) => self.functions.insert(function.clone()),
                _ => self.facts.insert(fact.name.clone()),
            };
        }
    }

    pub fn add_functions(&mut self, words: &[HostDeclaration]) {
        self.functions
            .extend(words.iter().filter(|word| word.role == Role::Function).map(|word| word.name.clone()));
    }

    pub fn add_step(&mut self, step: &Step) {
        self.add_agents(&step.agents);
        step.explanations.iter().flat_map(|decision| &decision.options).for_each(|it| self.add_option(it));
        step.entered.iter().for_each(|(_, part)| self.add_label(part.into()));
    }

    pub fn add_account(&mut self, account: &DecisionLog) {
        for standing in account.standings.values().flatten() {
            self.add_option(standing.option());
            self.add_facts(&standing.option().readings);
        }
    }

    fn add_option(&mut self, option: &Candidate) {
        self.has_unlisted |= !self.labels.contains_key(&option.label);
        self.add_label(option.into());
    }

    fn add_label(&mut self, Identity { id, label, names, source }: Identity<'_>) {
        if !self.labels.contains_key(label) && self.labels.len() < MOST_LABELS {
            self.labels.insert(label.to_owned(), Vec::new());
        }
        if let Some(namesakes) = self.labels.get_mut(label)
            && !namesakes.iter().any(|known| known.id == id && known.source.as_ref() == source)
        {
            namesakes.push(Namesake { id: id.to_owned(), names: names.to_vec(), source: source.cloned() });
        }
    }

    /// The name or the agent of a trigger that nothing has had so far.
    pub fn unknown(&self, trigger: &Trigger) -> Option<Problem> {
        self.unknown_name(trigger.name.trim()).or_else(|| self.unknown_agent(trigger.agent.trim()))
    }

    /// Refuses a breakpoint that is a mistake. A name that may yet come up, such as a later enemy's, is let pass.
    pub fn check(&self, trigger: &Trigger) -> Result<(), Problem> {
        let (name, agent) = (trigger.name.trim(), trigger.agent.trim());
        let may_come = (self.has_unlisted || self.labels.is_empty()) && !is_misspelling(name, self.words());
        let bad_name = self.unknown_name(name).filter(|_| !may_come);
        let bad_agent = self
            .unknown_agent(agent)
            .filter(|_| is_misspelling(agent, self.agents.iter().map(String::as_str)));
        bad_name.or(bad_agent).map_or(Ok(()), Err)?;
        self.misspelt_agent_in(&trigger.condition).map_or(Ok(()), Err)?;
        let is_recorded = |function: &str| self.functions.contains(function) || !is_builtin(function);
        let inputs = condition::inputs(&trigger.condition, &is_recorded)?;
        inputs.iter().find_map(|input| self.misspelt(input)).map_or(Ok(()), Err)
    }

    fn misspelt(&self, input: &Input) -> Option<Problem> {
        let (sort, name, known): (_, &str, Vec<&str>) = match input {
            Input::Name(name) => {
                let vector = name.strip_suffix(['x', 'y', 'z']).and_then(|rest| rest.strip_suffix('.'));
                let name = vector.filter(|_| !self.facts.contains(name)).unwrap_or(name);
                ("name", name, self.facts.iter().map(String::as_str).chain(["tick", "agent"]).collect())
            }
            Input::Call { function, .. } => (
                "function",
                function,
                builtin_names()
                    .map(|name| -> &str { name })
                    .chain(self.functions.iter().map(String::as_str))
                    .collect(),
            ),
        };
        let is_misspelt = !known.contains(&name)
            && (known.iter().any(|known| known.eq_ignore_ascii_case(name))
                || is_misspelling(name, known.iter().copied()));
        is_misspelt.then(|| Problem::new(format!("unknown {sort} `{name}`")).suggesting(name, known))
    }

    /// Text in a condition is compared letter for letter, so a slip there makes it fail every time.
    pub fn misspelt_agent_in(&self, condition: &str) -> Option<Problem> {
        let agents = || self.agents.iter().map(String::as_str);
        let is_slip = |name: &&str| {
            let (stem, stems) = (without_digits(name), || agents().map(without_digits));
            stems().all(|known| known != stem)
                && (stems().any(|known| is_same_agent(&known, &stem)) || is_misspelling(name, agents()))
        };
        let name = condition::agents_in(condition).find(is_slip)?;
        Some(Problem::new(format!("there is no agent `{name}`")).suggesting(name, agents()))
    }

    fn unknown_name(&self, name: &str) -> Option<Problem> {
        (!name.is_empty() && !self.identities().any(|known| is_called(known, name))).then(|| {
            Problem::new(format!("nothing in this match is called `{name}`")).suggesting(name, self.words())
        })
    }

    fn unknown_agent(&self, agent: &str) -> Option<Problem> {
        (!agent.is_empty() && !self.agents.iter().any(|known| is_same_agent(known, agent))).then(|| {
            Problem::new(format!("there is no agent `{agent}` so far")).suggesting(agent, &self.agents)
        })
    }

    fn words(&self) -> BTreeSet<&str> {
        self.identities().flat_map(Identity::spellings).collect()
    }

    fn identities(&self) -> impl Iterator<Item = Identity<'_>> {
        self.labels.iter().flat_map(|(label, namesakes)| {
            namesakes.iter().map(move |Namesake { id, names, source }| Identity {
                id,
                label,
                names,
                source: source.as_ref(),
            })
        })
    }
}

fn without_digits(name: &str) -> String {
    name.replace(|letter: char| letter.is_ascii_digit(), "")
}

/// Whether a name is a slip of the hand away from a known one, in more than its number.
fn is_misspelling<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> bool {
    let stem = |name: &str| without_digits(&name.to_lowercase());
    let (name, length) = (stem(name), name.chars().count());
    let near = known.into_iter().map(stem).filter(|known| known.len().abs_diff(name.len()) <= 2);
    let distance = near.map(|known| strsim::damerau_levenshtein(&name, &known)).min();
    distance.is_some_and(|distance| (1..=((length + 1) / 4).min(2)).contains(&distance))
}
