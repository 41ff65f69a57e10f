use std::borrow::Cow;

/// One entry in a draw. Several tickets can share an option of the file, such as one `attack` for each
/// target, and each is weighed with its own context.
#[derive(Clone, Debug)]
pub struct Ticket<'a, C> {
    pub(crate) option: &'a str,
    pub(crate) name: Cow<'a, str>,
    /// What the host's facts read while this ticket is weighed.
    pub context: C,
    pub(crate) boosts: Vec<(&'a str, f64)>,
    /// Its mean in each scenario.
    pub(crate) scenarios: Vec<f64>,
    pub(crate) score: Option<f64>,
}

impl<'a, C> Ticket<'a, C> {
    /// A ticket for an option, with the option's name. It stays out of the draw if the file has no such option.
    pub fn new(option: &'a str, context: C) -> Self {
        Ticket {
            option,
            name: option.into(),
            context,
            boosts: Vec::new(),
            scenarios: Vec::new(),
            score: None,
        }
    }

    /// Names it, for explanations, boosts and commitments.
    pub fn named(self, name: impl Into<Cow<'a, str>>) -> Self {
        Ticket { name: name.into(), ..self }
    }

    /// Once this ticket is dealt, the one of that name or option gains this much weight.
    pub fn boosting(mut self, name: &'a str, weight: f64) -> Self {
        self.boosts.push((name, weight));
        self
    }

    /// Gives it the scores of a ticket that was rehearsed, so that one simulation can serve several.
    pub fn scored_as<D>(self, rehearsed: &Ticket<'_, D>) -> Self {
        Ticket { scenarios: rehearsed.scenarios.clone(), score: rehearsed.score, ..self }
    }

    /// Its option.
    pub fn option(&self) -> &'a str {
        self.option
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its weighted mean over the scenarios, once it has been [rehearsed](crate::Lottery::rehearse).
    pub fn score(&self) -> Option<f64> {
        self.score
    }

    /// Its mean in each of the lottery's [scenarios](crate::Lottery::scenarios), once it has been rehearsed.
    pub fn scenario_scores(&self) -> &[f64] {
        &self.scenarios
    }
}

/// One run that the host's simulator is asked for.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rehearsal<'a, C> {
    /// The context of the ticket to try.
    pub context: &'a C,
    /// The scenario's name in the file.
    pub scenario: &'a str,
    /// From 0. Every ticket is tried in each round: give a round one guess and one seed, and luck cancels out.
    pub round: usize,
}
