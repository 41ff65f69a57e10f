use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use cunning_catalog::GAMES;
use cunning_core::games::{AgentInfo, Explanation, GameDescriptor};
use cunning_core::{BrainElement, Problem, Problems, Ticks};
use cunning_debugger::{DecisionLog, Reason, Run, is_same_agent};
use serde_json::json;

use crate::failure::{Done, print_json};
use crate::limit_options::LimitOptions;
use crate::recording::Decisions;

/// Explain each agent's latest decision in a replay, or why an option was not taken
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cunning why r.replay --tick 600 --agent enemy-1 --not Attack")]
pub struct Why {
    /// A replay, or a recording of your own game
    file: PathBuf,
    /// The moment to ask about
    #[arg(long, value_name = "T")]
    tick: u32,
    /// One agent, by name [default: all that are in the game at that tick]
    #[arg(long, value_name = "A")]
    agent: Option<String>,
    /// Say why this option was not taken: its label, a word of that, or its FILE:LINE
    #[arg(long, value_name = "OPTION")]
    not: Option<String>,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitOptions,
}

struct Answer {
    agent: String,
    /// The latest that chose something or, with `--not`, that weighed the option. Then any later one that changed nothing.
    decisions: Vec<Arc<Explanation>>,
    reasons: Vec<Reason>,
}

impl Why {
    pub fn run(&self) -> Done {
        let _watchdog = self.limits.watch(&self.file);
        let (accounts, parts) = match crate::recording::open(&self.file)? {
            Some(recording) => {
                crate::recording::decisions(&recording, Ticks(self.tick), self.agent.as_deref())?
            }
            None => self.play_replay()?,
        };
        let answers: Vec<Answer> =
            accounts.iter().filter_map(|(agent, account)| self.ask(agent, account, &parts)).collect();
        if let Some(wanted) = self.not.as_ref().filter(|_| answers.is_empty() && !accounts.is_empty()) {
            let who = self.agent.as_deref().unwrap_or("any agent");
            let known: BTreeSet<&str> = accounts.iter().flat_map(|it| it.1.option_names(&parts)).collect();
            let problem =
                Problem::new(format!("`{wanted}` has not been an option for {who} by tick {}", self.tick));
            return Err(problem.suggesting(wanted, known).into());
        }
        if !self.json {
            return Ok(answers.iter().try_for_each(|answer| self.print(answer))?);
        }
        let told =
            answers.into_iter().filter(|answer| !answer.decisions.is_empty() || !answer.reasons.is_empty());
        let as_json = |Answer { agent, decisions, reasons }| {
            let mut value = decisions.first().map_or(json!({ "agent": agent }), |decision| json!(decision));
            value["reasons"] = json!(reasons);
            value
        };
        print_json(&told.map(as_json).collect::<Vec<_>>())
    }

    fn play_replay(&self) -> Result<Decisions, Problems> {
        let replay = cunning_lab::open_replay(GAMES, &self.file.to_string_lossy(), |name| Ok(name.into()))?;
        if Ticks(self.tick) > replay.ticks() {
            let message = format!("the replay ends at tick {}, before tick {}", replay.ticks(), self.tick);
            return Err(Problem::new(message).into());
        }
        let mut run = Run::new(GameDescriptor::find(GAMES, replay.game())?.re_run(Arc::new(replay))?);
        let accounts = self.gather(&mut run)?;
        let faults = run.playing.faults().iter().map(|fault| fault.problem.clone().into_warning());
        run.playing
            .divergence()
            .cloned()
            .into_iter()
            .chain(faults)
            .for_each(|warning| eprintln!("{warning}\n"));
        Ok((accounts, run.playing.parts()))
    }

    /// Plays to the tick. An agent that is asked about by name may have left the game by then.
    fn gather(&self, run: &mut Run) -> Result<Vec<(String, DecisionLog)>, Problems> {
        let is_wanted =
            |agent: &AgentInfo| self.agent.as_ref().is_none_or(|name| is_same_agent(&agent.name, name));
        let (mut met, mut departed) = (Vec::<AgentInfo>::new(), None);
        let mut present = run.playing.agents();
        while run.tick() < Ticks(self.tick)
            && let Some(step) = run.step()
        {
            present = run.playing.agents();
            for agent in
                step.agents.into_iter().filter(|agent| present.iter().all(|other| other.id != agent.id))
            {
                if self.agent.is_some() && is_wanted(&agent) {
                    departed = run
                        .account(agent.id)
                        .map(|account| (agent.name.clone(), DecisionLog::clone(account)));
                }
                met.push(agent);
            }
        }
        run.broken.take().map_or(Ok(()), Err)?;
        let wanted = present.iter().filter(|agent| is_wanted(agent));
        let accounts: Vec<_> = wanted.map(|agent| (agent.name.clone(), run.foresee(agent.id))).collect();
        match (&self.agent, departed) {
            (Some(_), Some(departed)) if accounts.is_empty() => Ok(vec![departed]),
            (Some(name), None) if accounts.is_empty() => {
                let problem = Problem::new(format!("there is no agent `{name}` by tick {}", self.tick));
                Err(problem.suggesting(name, met.iter().chain(&present).map(|agent| &agent.name)).into())
            }
            _ => Ok(accounts),
        }
    }

    /// `None` if it has no such option as `--not` names.
    fn ask(&self, agent: &str, account: &DecisionLog, parts: &[BrainElement]) -> Option<Answer> {
        let agent = agent.to_owned();
        let Some(wanted) = &self.not else {
            let since = account.latest.iter().filter(|latest| !latest.chose);
            let decisions = account.chosen.front().into_iter().chain(since).cloned().collect();
            return Some(Answer { agent, decisions, reasons: account.why() });
        };
        let reasons = account.why_not(wanted, parts).ok()?;
        Some(Answer { agent, decisions: account.last_weighing(wanted).into_iter().collect(), reasons })
    }

    fn print(&self, Answer { agent, decisions, reasons }: &Answer) -> io::Result<()> {
        let mut out = crate::output::stdout();
        writeln!(out, "{agent}")?;
        if self.not.is_some() {
            print_reasons(reasons)?;
            return writeln!(out);
        }
        if decisions.is_empty() {
            writeln!(out, "  has explained no decision")?;
        }
        for explanation in decisions {
            writeln!(out, "  tick {}: {}", explanation.tick, explanation.question)?;
            for option in &explanation.options {
                let status = format!("{:?}", option.status).to_lowercase();
                let source = option.source.as_ref().map(|place| format!("  ({place})")).unwrap_or_default();
                writeln!(out, "    {status:<9}  {}{source}\n               {}", option.label, option.reason)?;
            }
        }
        writeln!(out)
    }
}

pub fn print_reasons(reasons: &[Reason]) -> io::Result<()> {
    let mut out = crate::output::stdout();
    for Reason { label, source, remarks, .. } in reasons {
        writeln!(
            out,
            "  {label}{}",
            source.as_ref().map(|place| format!("  ({place})")).unwrap_or_default()
        )?;
        remarks.iter().try_for_each(|remark| writeln!(out, "    {}", remark.text))?;
    }
    Ok(())
}
