use cunning_core::games::Files;
use cunning_core::{Problem, Problems, Source};
use serde_json::{Value, json};

use super::findings::Findings;
use super::plan::Planner;
use super::study::Plan;
use super::{MOST_MATCHES, within};
use crate::{Lab, Report, Simulator};

const WHOSE: &str = "Wins and scores are the first brain's.";

/// Grids of brains, options and rules, from a TOML file.
pub struct Experiment {
    /// The file.
    pub source: Source,
    /// Where the files that it names, and the game's, are looked for.
    pub files: Files,
    /// Whether the files that the game ships are used as shipped, whatever `files` has.
    pub is_shipped: bool,
}

impl Experiment {
    /// Plays whatever the results lack, and reports. `find` gets the game's name, and decides whether a program may run.
    pub fn run(
        &self,
        lab: &Lab<'_>,
        find: impl FnOnce(&str) -> Result<Simulator, Problem>,
    ) -> Result<Report, Problems> {
        let source = &self.source;
        let plan: Plan = source.toml()?;
        let game = find(plan.game.get_ref()).map_err(|problem| match problem.file {
            Some(_) => problem,
            None => source.at(plan.game.span(), problem),
        })?;
        within("the number of studies", plan.study.len(), 1, 64)
            .map_err(|problem| problem.in_file(source.name()))?;
        lab.run_job(&game, &source.text(), || self.play(lab, &plan, &game))
    }

    fn files_for(&self, game: &Simulator) -> Files {
        let mut files = self.files.clone();
        match game {
            Simulator::Shipped(game) => {
                files = files.or_shipped(game.info());
                for (name, text) in game.info().files.iter().filter(|_| self.is_shipped) {
                    files.insert(name, Source::new(name, text));
                }
            }
            Simulator::Program(program) => program.supply(&mut files),
        }
        files
    }

    fn play(&self, lab: &Lab<'_>, plan: &Plan, game: &Simulator) -> Result<Report, Problems> {
        let (source, files) = (&self.source, self.files_for(game));
        let (mut all, mut matches) = (Vec::new(), 0);
        for study in &plan.study {
            let arms = Planner::new(lab, source, &files, game, plan.seed.into(), study).arms()?;
            matches += arms.iter().flat_map(|arm| &arm.series).map(Vec::len).sum::<usize>();
            within("the number of matches", matches, 1, MOST_MATCHES)
                .map_err(|problem| source.at(study.span(), problem))?;
            all.push(arms);
        }
        lab.expect(matches);

        let report = |findings: &[Findings<'_>]| {
            let title = plan.title.clone().unwrap_or_else(|| format!("An experiment in {}", game.name()));
            let (name, records) = (game.name(), || findings.iter().flat_map(Findings::records));
            let played = records().count();
            let has_finished_any = records().any(|record| record.forfeit.is_none());
            let headline = match played {
                _ if !has_finished_any => format!("No match of {name} was played to its end."),
                _ if played < matches => format!("{played} of {matches} matches of {name}, so far. {WHOSE}"),
                _ => format!("{matches} matches of {name}. {WHOSE}"),
            };
            let mut report = Report::new(lab, title, headline);
            report.succeeded = has_finished_any;
            let studies: Vec<Value> = findings.iter().map(|findings| findings.add_to(&mut report)).collect();
            report.facts = json!({"game": name, "matches": played, "studies": studies});
            report
        };
        let mut findings = Vec::new();
        for (index, (study, arms)) in plan.study.iter().map(|study| study.get_ref()).zip(&all).enumerate() {
            let title = study.title.clone().unwrap_or_else(|| format!("Study {}", index + 1));
            findings.push(Findings { title, study, game, arms: Vec::new() });
            for together in arms.chunks(if lab.observer.wants_drafts() { 1 } else { arms.len() }) {
                let mut played = lab
                    .play(&together.iter().flat_map(|arm| arm.series.iter().cloned()).collect::<Vec<_>>())?
                    .into_iter();
                findings[index].arms.extend(
                    together.iter().map(|arm| (arm, played.by_ref().take(arm.series.len()).collect())),
                );
                lab.draft(|| report(&findings));
            }
        }
        Ok(report(&findings))
    }
}
