use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use cunning_catalog::GAMES;
use cunning_core::games::{Entry, Explanation, Match, Progress, Watch};
use cunning_core::{Candidate, Problem, Problems, Status, Ticks};

use crate::failure::{Done, print_json};

/// Explain each agent's latest decision in a replay, or why an option was not taken
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cunning why r.replay --tick 600 --agent enemy-1 --not Attack")]
pub struct Why {
    /// A replay
    file: PathBuf,
    /// The moment to ask about
    #[arg(long, value_name = "T")]
    tick: u32,
    /// One agent, by name [default: all that are in the game at that tick]
    #[arg(long, value_name = "A")]
    agent: Option<String>,
    /// Show the last time that this option was weighed: its whole label, or its last word
    #[arg(long, value_name = "OPTION")]
    not: Option<String>,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

/// What is kept of one agent's decisions while the replay runs.
struct Account {
    agent: String,
    /// The latest that chose something or, with `--not`, that weighed the option.
    answer: Option<Explanation>,
    /// A later one that changed nothing.
    since: Option<Explanation>,
}

impl Why {
    pub fn run(&self) -> Done {
        let replay = cunning_lab::open_replay(GAMES, &self.file.to_string_lossy(), |name| Ok(name.into()))?;
        if Ticks(self.tick) > replay.ticks() {
            let message = format!("the replay ends at tick {}, before tick {}", replay.ticks(), self.tick);
            return Err(Problem::new(message).into());
        }
        let mut playing = Entry::find(GAMES, replay.game())?.re_run(Arc::new(replay))?;
        let accounts = self.gather(&mut playing)?;
        let faults = playing.faults().iter().map(|fault| fault.problem.clone().into_warning());
        playing.divergence().cloned().into_iter().chain(faults).for_each(|warning| eprintln!("{warning}\n"));

        if self.json {
            let answers =
                accounts.iter().filter_map(|account| account.answer.as_ref().or(account.since.as_ref()));
            return print_json(&answers.collect::<Vec<_>>());
        }
        Ok(accounts.iter().try_for_each(print)?)
    }

    fn gather(&self, playing: &mut Match) -> Result<Vec<Account>, Problems> {
        let (mut accounts, mut labels) = (Vec::<Account>::new(), BTreeSet::new());
        playing.watch(Watch::Everyone);
        loop {
            let (present, is_last) = (playing.agents(), playing.tick() >= Ticks(self.tick));
            accounts.retain(|account| {
                self.agent.is_some() || present.iter().any(|agent| agent.name == account.agent)
            });
            for agent in present {
                if !accounts.iter().rev().any(|account| account.agent == agent.name) {
                    accounts.push(Account { agent: agent.name, answer: None, since: None });
                }
            }
            let progress = playing.step()?;
            for explanation in playing.take_explanations() {
                let asked_about = self.agent.as_ref().is_none_or(|agent| *agent == explanation.agent);
                if let Some(account) =
                    accounts.iter_mut().rfind(|account| asked_about && account.agent == explanation.agent)
                {
                    labels.extend(
                        explanation
                            .options
                            .iter()
                            .filter(|_| self.not.is_some())
                            .map(|option| option.label.clone()),
                    );
                    self.file_under(account, explanation);
                }
            }
            if is_last || progress != Progress::Played {
                return Ok(self.narrow(accounts, &labels)?);
            }
        }
    }

    fn file_under(&self, account: &mut Account, mut explanation: Explanation) {
        match &self.not {
            Some(wanted) if explanation.options.iter().any(|option| is_called(option, wanted)) => {
                explanation
                    .options
                    .retain(|option| is_called(option, wanted) || option.status == Status::Chosen);
                account.answer = Some(explanation);
            }
            Some(_) => {}
            None if explanation.chose => (account.answer, account.since) = (Some(explanation), None),
            None => account.since = Some(explanation),
        }
    }

    fn narrow(&self, mut accounts: Vec<Account>, labels: &BTreeSet<String>) -> Result<Vec<Account>, Problem> {
        if let Some(wanted) = &self.agent {
            if accounts.iter().all(|account| account.agent != *wanted) {
                let problem = Problem::new(format!("there is no agent `{wanted}` by tick {}", self.tick));
                return Err(problem.suggesting(wanted, accounts.iter().map(|account| &account.agent)));
            }
            accounts.retain(|account| account.agent == *wanted);
        }
        if let Some(wanted) = &self.not {
            accounts.retain(|account| account.answer.is_some());
            if accounts.is_empty() {
                let who = self.agent.as_deref().unwrap_or("any agent");
                let problem = Problem::new(format!(
                    "`{wanted}` had not been an option for {who} by tick {}",
                    self.tick
                ));
                return Err(problem.suggesting(
                    wanted,
                    labels.iter().map(|label| last_word(label)).collect::<BTreeSet<_>>(),
                ));
            }
        }
        Ok(accounts)
    }
}

fn is_called(option: &Candidate, name: &str) -> bool {
    [option.label.as_str(), last_word(&option.label)]
        .iter()
        .any(|label| label.eq_ignore_ascii_case(name.trim()))
}

fn last_word(label: &str) -> &str {
    label.rsplit(' ').next().unwrap_or(label)
}

fn print(account: &Account) -> io::Result<()> {
    let mut out = io::stdout();
    writeln!(out, "{}", account.agent)?;
    if account.answer.is_none() && account.since.is_none() {
        writeln!(out, "  has explained no decision")?;
    }
    for explanation in account.answer.iter().chain(&account.since) {
        writeln!(out, "  tick {}: {}", explanation.tick, explanation.question)?;
        for option in &explanation.options {
            let status = format!("{:?}", option.status).to_lowercase();
            let source = option.source.as_ref().map(|place| format!("  ({place})")).unwrap_or_default();
            writeln!(out, "    {status:<9}  {}{source}\n               {}", option.label, option.reason)?;
        }
    }
    writeln!(out)
}
