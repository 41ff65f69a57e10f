use cunning_core::{Candidate, Decision, ExactValue, Miss, Place, Reading, ReadingKind, Status};

use crate::{Case, CaseBase, Recall};

/// A larger base explains only the cases that are nearest.
const MOST_EXPLAINED: usize = 256;

impl<S> CaseBase<S> {
    /// Why `chosen` was reused in this situation, and no other case. `describe` gives a solution's name, and
    /// where it is written.
    pub fn explain(
        &self,
        situation: &[f32],
        chosen: Recall,
        describe: impl Fn(&S) -> (String, Option<Place>),
    ) -> Decision {
        let (ranked, window) = (self.ranked(), self.window());
        let edge = ranked[..window].last().map_or(0.0, |last| self.standing(last));
        let nearest = self.retrieve(situation).unwrap_or(chosen);
        let measure =
            |(rank, case): (usize, _)| (rank, case, self.schema().distance(situation, Case::situation(case)));
        let mut measured: Vec<_> = ranked.iter().copied().enumerate().map(measure).collect();
        measured.sort_by(|a, b| (a.1.id != chosen.id).cmp(&(b.1.id != chosen.id)).then(a.2.total_cmp(&b.2)));
        measured.truncate(MOST_EXPLAINED);

        let candidate = |(rank, case, distance): (usize, &Case<S>, f32)| {
            let (standing, place) = (self.standing(case), rank + 1);
            let (status, reason) = match (case.id == chosen.id, rank < window) {
                (true, _) if chosen.id == nearest.id => {
                    (Status::Chosen, format!("the nearest of the {window} in the window, at {distance:.0}"))
                }
                (true, _) => {
                    (Status::Chosen, format!("tried on the off chance, though its marker ranks {place}"))
                }
                (false, false) => (
                    Status::Blocked,
                    format!("its marker ranks {place} at {standing:.2}, and the window ends at {edge:.2}"),
                ),
                _ if case.id == nearest.id => {
                    (Status::Outscored, "the nearest, but another got a try".to_owned())
                }
                _ if distance == nearest.distance => {
                    (Status::Outscored, format!("as near as {}, but with no better marker", nearest.id))
                }
                _ => {
                    let (feature, gap) = self.gaps_of(situation, case).into_iter().next().unwrap_or_default();
                    let best = nearest.distance;
                    (
                        Status::Outscored,
                        format!("at {distance:.0} against {best:.0}; `{feature}` adds {gap:.0}"),
                    )
                }
            };
            let (name, source) = describe(&case.solution);
            let mut candidate = Candidate::new(format!("{} {name}", case.id), status, reason);
            candidate.id = case.id.to_string();
            (candidate.source, candidate.score) = (source, Some(distance.into()));
            // A case must be in the window, and then the nearest.
            candidate.miss = match status {
                Status::Chosen => None,
                Status::Blocked => Some(Miss { passed: 0, of: 2, short_by: Some(edge - standing) }),
                Status::Outscored => {
                    Some(Miss { passed: 1, of: 2, short_by: Some((distance - nearest.distance).into()) })
                }
            };
            let reading = |name: &str, shown: String, number: f64| {
                Reading::shown_as(ReadingKind::Derived, name, shown, Some(ExactValue::Number(number)))
            };
            if status == Status::Blocked {
                candidate.condition = Some(format!("rank <= {window}"));
                candidate.readings = vec![
                    reading("rank", place.to_string(), place as f64),
                    reading("marker", format!("{:.2}", self.marker(case)), self.marker(case)),
                ];
            } else {
                let gaps = self.gaps_of(situation, case).into_iter();
                candidate.readings =
                    gaps.map(|(feature, gap)| reading(feature, format!("+{gap:.0}"), gap.into())).collect();
            }
            candidate
        };
        Decision::new("Which case fits?", measured.into_iter().map(candidate).collect())
    }

    /// The features that differ, with what each adds to the distance, largest first.
    fn gaps_of(&self, situation: &[f32], case: &Case<S>) -> Vec<(&str, f32)> {
        let names = self.schema().features().iter().map(|feature| feature.name.as_str());
        let mut gaps: Vec<_> = names.zip(self.schema().gaps(situation, &case.situation)).collect();
        gaps.retain(|gap| gap.1 > 0.0);
        gaps.sort_by(|a, b| b.1.total_cmp(&a.1));
        gaps
    }
}
