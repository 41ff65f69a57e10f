use cunning_core::Problem;
use cunning_expr::Host;

use crate::hat::{Entrant, Hat};
use crate::model::Terms;
use crate::{Chooser, Cooling, Rehearsal, Ticket, Weights};

/// One lottery of a [`Weights`] file.
pub struct Lottery<'w, H: Host> {
    pub(crate) weights: &'w Weights<H>,
    pub(crate) terms: &'w Terms,
}

impl<H: Host> Weights<H> {
    /// All its lotteries.
    pub fn lotteries(&self) -> impl Iterator<Item = Lottery<'_, H>> {
        self.model.lotteries.iter().map(|terms| Lottery { weights: self, terms })
    }

    /// One of its lotteries.
    pub fn lottery(&self, name: &str) -> Result<Lottery<'_, H>, Problem> {
        let lotteries = &self.model.lotteries;
        let terms = lotteries.iter().find(|terms| terms.name == name).ok_or_else(|| {
            let problem = self.source.error(0..0, format!("there is no lottery `{name}`"));
            problem.suggesting(name, lotteries.iter().map(|terms| &terms.name))
        })?;
        Ok(Lottery { weights: self, terms })
    }
}

impl<'w, H: Host> Lottery<'w, H> {
    /// Draws among the file's options, or picks the best if the file says so, and gives the winner's name.
    /// `None` if all are blocked.
    pub fn choose(&self, chooser: &mut Chooser, context: &H::Context<'_>) -> Option<&'w str> {
        let entrants =
            self.terms.options.iter().enumerate().map(|(index, offer)| Entrant::plain(index, offer, context));
        let winner = self.hat_of(entrants.collect()).draw_or_keep(chooser)?;
        Some(&self.terms.options[winner].name)
    }

    /// Draws among the host's tickets, and gives the winner's index. `None` if all are blocked.
    ///
    /// If the lottery has `until`, the winner is kept, with no new draw, until one of those events is
    /// [told](Weights::tell) or it is blocked.
    pub fn draw(&self, chooser: &mut Chooser, tickets: &[Ticket<'_, H::Context<'_>>]) -> Option<usize> {
        self.hat(tickets).draw_or_keep(chooser)
    }

    /// Draws up to `count` tickets without replacement. Each winner adds its boosts to those that are left.
    pub fn deal(
        &self,
        chooser: &mut Chooser,
        tickets: &[Ticket<'_, H::Context<'_>>],
        count: usize,
    ) -> Vec<usize> {
        let mut hat = self.hat(tickets);
        std::iter::from_fn(|| hat.draw_and_remove(chooser)).take(count).collect()
    }

    /// Scores the tickets by running each scenario through the host's simulator, for expressions to read as
    /// `score`, `bestScore` and `scenario('name')`. Tickets that need an ability which the chooser lacks are
    /// skipped. It makes as many whole rounds as fit in `budget` simulations, and one at least.
    pub fn rehearse<C>(
        &self,
        chooser: &Chooser,
        tickets: &mut [Ticket<'_, C>],
        budget: usize,
        mut simulate: impl FnMut(Rehearsal<'_, C>) -> f64,
    ) {
        let scenarios = &self.terms.scenarios;
        let is_unlocked = |option: &str| {
            let offer = self.terms.option(option);
            offer.is_some_and(|offer| {
                offer.needs.is_none_or(|needs| chooser.form() >= self.weights.model.abilities[needs].1)
            })
        };
        let mut tried: Vec<_> = tickets.iter_mut().filter(|ticket| is_unlocked(ticket.option)).collect();
        let Some(rounds) = budget.checked_div(tried.len() * scenarios.len()).map(|rounds| rounds.max(1))
        else {
            return;
        };
        tried.iter_mut().for_each(|ticket| ticket.scenarios = vec![0.0; scenarios.len()]);
        for round in 0..rounds {
            for Ticket { context, scenarios: means, .. } in tried.iter_mut() {
                for ((scenario, _), mean) in scenarios.iter().zip(means) {
                    *mean += simulate(Rehearsal { context, scenario, round }) / rounds as f64;
                }
            }
        }
        let total: f64 = scenarios.iter().map(|scenario| scenario.1).sum();
        for ticket in tried {
            let weighted = scenarios.iter().zip(&ticket.scenarios).map(|(scenario, mean)| scenario.1 * mean);
            ticket.score = Some(weighted.sum::<f64>() / total);
        }
    }

    /// How far an option has got through its cooldown, if it is in one.
    pub fn cooling(&self, chooser: &Chooser, option: &str) -> Option<Cooling> {
        chooser.histories.get(&self.terms.name)?.cooling(self.terms.option(option)?)
    }

    /// The names of its scenarios, in the order of the file.
    pub fn scenarios(&self) -> impl Iterator<Item = &'w str> + use<'w, H> {
        self.terms.scenarios.iter().map(|scenario| scenario.0.as_str())
    }

    /// Refuses an option or a scenario that the host would not know what to do with. Call it after compiling.
    pub fn restrict(&self, options: &[&str], scenarios: &[&str]) -> Result<(), Problem> {
        let offered = self.terms.options.iter().map(|offer| ("option", &offer.name, &offer.span, options));
        let staged = self
            .terms
            .scenarios
            .iter()
            .map(|scenario| ("scenario", &scenario.0, &self.terms.span, scenarios));
        match offered.chain(staged).find(|(_, name, _, known)| !known.contains(&name.as_str())) {
            None => Ok(()),
            Some((kind, name, span, known)) => {
                let message =
                    format!("the lottery `{}` has no {kind} `{name}` in this game", self.terms.name);
                Err(self.weights.source.error(span.clone(), message).suggesting(name, known))
            }
        }
    }

    /// For each curve of its options, in the order of the file. `None` for one that cannot be weighed now.
    pub(crate) fn curve_inputs(&self, chooser: &Chooser, context: &H::Context<'_>) -> Vec<Option<f64>> {
        let (hat, options) = (self.hat_of(Vec::new()), self.terms.options.iter());
        options.flat_map(|offer| hat.curve_inputs(chooser, &Entrant::plain(0, offer, context))).collect()
    }

    fn hat_of<'a, 'c>(&'a self, entrants: Vec<Entrant<'a, H::Context<'c>>>) -> Hat<'a, 'c, H> {
        Hat { weights: self.weights, terms: self.terms, entrants }
    }

    fn hat<'a, 'c>(&'a self, tickets: &'a [Ticket<'_, H::Context<'c>>]) -> Hat<'a, 'c, H> {
        let enter = |(index, ticket): (usize, &'a Ticket<'_, H::Context<'c>>)| {
            let offer = self.terms.option(ticket.option)?;
            let Ticket { name, context, boosts, scenarios, score, .. } = ticket;
            Some(Entrant { name, boosts, scenarios, score: *score, ..Entrant::plain(index, offer, context) })
        };
        self.hat_of(tickets.iter().enumerate().filter_map(enter).collect())
    }
}
