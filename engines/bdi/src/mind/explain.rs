//! Says why each plan for an event is chosen or is not, and leaves no trace in the mind.

use std::sync::Arc;

use cunning_core::{Candidate, Decision, DecisionTrigger, Miss, Reading, ReadingKind, Status, words_in};
use cunning_logic::Term;
use cunning_logic::machine::{Bindings, Clause, Comparison, Goal, Proof, SolveError, known};

use super::Thinker;
use super::cycle::is_triggered;
use super::intention::{Frame, Intention};
use crate::code::{Kind, Plan};

/// How many rules deep a failed condition is followed.
const DEEPEST_BLAME: u32 = 4;
const MOST_FACTS_SHOWN: usize = 3;

/// The part of a context that failed, inside these rules.
#[derive(Default)]
struct Obstacle {
    within: Vec<String>,
    condition: String,
    readings: Vec<Reading>,
    miss: Miss,
}

pub fn brief(term: &Term) -> String {
    const LONGEST: usize = 160;
    if term.size() as usize > 10 * LONGEST {
        return format!("{}…", term.name().map_or("[", |name| name.name()));
    }
    let text = term.to_string().replace("[source(self)]", "");
    if text.len() > LONGEST { format!("{text:.LONGEST$}…") } else { text }
}

fn readings(goals: &[Goal], base: u32, bindings: &mut Bindings) -> Vec<Reading> {
    let named = Goal::variables(goals).into_iter().filter(|variable| variable.1 != known::ANYTHING);
    let read = |(slot, name)| {
        let value =
            bindings.resolve(&Term::Variable(slot, name), base).ok().filter(|value| !value.is_variable())?;
        let rounded = value.number().map(|number| Term::from((number * 1000.0).round() / 1000.0));
        let shown = brief(rounded.as_ref().unwrap_or(&value));
        Some(Reading::shown_as(ReadingKind::Variable, name.name(), shown, value.exact(Term::to_string)))
    };
    named.filter_map(read).collect()
}

impl Thinker<'_> {
    pub fn explain(&mut self, kind: Kind, literal: &Term, relevant: &[u32], intention: &Intention) {
        if matches!(kind, Kind::Message | Kind::MessageFailed) || relevant.is_empty() {
            return;
        }
        let before = (self.mind.dice.clone(), self.notes.output.len(), self.complaint.take());
        let collections = self.mind.holdings.collections.clone();
        let (code, mut options) = (self.code, Vec::<Candidate>::new());
        let mut bindings = intention.bindings.clone();
        for plan in relevant.iter().map(|&index| &code.plans[index as usize]) {
            let (mark, winner) =
                (bindings.mark(), options.iter().find(|option| option.status == Status::Chosen));
            bindings.fuel = self.step_limit;
            let option = self.weigh(plan, literal, winner, &intention.frames, &mut bindings);
            let mut option =
                option.unwrap_or_else(|error| Candidate::new("", Status::Blocked, error.to_string()));
            (option.id, option.label) = (plan.id.clone(), code.label(plan));
            option.names = words_in(&option.label);
            option.source = code.link(plan.span);
            options.push(option);
            bindings.undo(mark);
        }
        self.notes.output.truncate(before.1);
        (self.mind.dice, self.complaint, self.mind.holdings.collections) = (before.0, before.2, collections);

        let bare = literal.with_annotations(Term::Nil);
        let mut decision =
            Decision::new(format!("Which plan for `{}{}`?", kind.signs(), brief(&bare)), options);
        let whole = bare.whole(Term::to_string).unwrap_or_else(|| brief(&bare));
        decision.trigger = Some(match kind {
            Kind::Achieve => DecisionTrigger::Goal(format!("!{whole}")),
            _ => DecisionTrigger::Change([kind.signs(), &whole].concat()),
        });
        // With one plan and no context there was nothing to decide.
        if relevant.len() > 1 || !decision.chose() || decision.options[0].condition.is_some() {
            self.notes.decisions.push(decision.clone());
        } else {
            self.notes.entered.push(relevant[0]);
        }
        self.notes.latest.insert((kind, literal.key()), (self.mind.clock, Arc::new(decision)));
    }

    fn weigh(
        &mut self,
        plan: &Plan,
        literal: &Term,
        winner: Option<&Candidate>,
        frames: &[Frame],
        bindings: &mut Bindings,
    ) -> Result<Candidate, SolveError> {
        let base = bindings.mark().slots;
        if !is_triggered(plan, literal, bindings)? {
            let mut option = Candidate::new("", Status::Blocked, "its trigger does not match");
            option.condition = Some(self.code.text(plan.span));
            option.readings.push(Reading::shown_as(
                ReadingKind::Derived,
                "event",
                brief(literal),
                literal.exact(Term::to_string),
            ));
            return Ok(option);
        }
        let (mark, dice) = (bindings.mark(), self.mind.dice.clone());
        if self.holds(&plan.context, base, frames, bindings)? {
            let whole = plan.context.iter().map(|goal| goal.span).reduce(|a, b| {
                cunning_logic::syntax::Span { start: a.start.min(b.start), end: a.end.max(b.end), ..a }
            });
            let condition = whole.map(|span| self.code.text(span));
            let mut option = match (winner, &condition) {
                (Some(winner), _) => Candidate::new(
                    "",
                    Status::Outscored,
                    format!("it applies, but `{}` comes first", winner.label),
                ),
                (None, Some(condition)) => Candidate::new("", Status::Chosen, format!("`{condition}` holds")),
                (None, None) => Candidate::new("", Status::Chosen, "it always applies"),
            };
            (option.condition, option.readings) = (condition, readings(&plan.context, base, bindings));
            return Ok(option);
        }
        bindings.undo(mark);
        // The next plan must draw the numbers that it really will.
        let after = std::mem::replace(&mut self.mind.dice, dice);
        let obstacle = self.obstacle(&plan.context, base, frames, bindings, DEEPEST_BLAME);
        self.mind.dice = after;
        let Obstacle { within, condition, readings, miss } = obstacle?;
        let rules: String = within.iter().map(|rule| format!("`{rule}` fails: ")).collect();
        let values: Vec<String> =
            readings.iter().map(|reading| format!("{} = {}", reading.name, reading.value)).collect();
        let values = if values.is_empty() { String::new() } else { format!(", with {}", values.join(", ")) };
        let mut option =
            Candidate::new("", Status::Blocked, format!("{rules}`{condition}` is false{values}"));
        (option.condition, option.readings) =
            (Some(within.into_iter().chain([condition]).collect::<Vec<_>>().join(" ▸ ")), readings);
        option.miss = Some(miss);
        Ok(option)
    }

    /// The first goal that no solution of those before it gets past, read with the first such solution.
    fn obstacle(
        &mut self,
        goals: &[Goal],
        base: u32,
        frames: &[Frame],
        bindings: &mut Bindings,
        depth: u32,
    ) -> Result<Obstacle, SolveError> {
        let (mark, dice) = (bindings.mark(), self.mind.dice.clone());
        for failed in (0..goals.len()).rev() {
            bindings.undo(mark);
            self.mind.dice = dice.clone();
            if !self.holds(&goals[..failed], base, frames, bindings)? {
                continue;
            }
            let goal = &goals[failed];
            let short_by = match &goal.proof {
                Proof::Compare(comparison, left, right) if *comparison != Comparison::Different => {
                    bindings.number(left, base).zip(bindings.number(right, base)).map(|(a, b)| (a - b).abs())
                }
                _ => None,
            };
            let mut obstacle = Obstacle {
                miss: Miss {
                    passed: failed,
                    of: goals.len(),
                    short_by: short_by.filter(|gap| gap.is_finite()),
                },
                condition: self.code.text(goal.span),
                readings: readings(&goals[failed..=failed], base, bindings),
                ..Obstacle::default()
            };
            let Proof::Call(literal) = &goal.proof else { return Ok(obstacle) };
            let table = literal.key().and_then(|key| self.mind.beliefs.table(key));
            let clauses: Vec<Clause> = table
                .into_iter()
                .flat_map(|table| table.iter().take(MOST_FACTS_SHOWN + 1).cloned())
                .collect();
            if let [Clause { head, variables, body: Some(body) }] = &clauses[..] {
                let inner = bindings.allocate(*variables);
                // A rule that was added has no text to quote.
                let has_text = body.first().is_some_and(|goal| !self.code.is_built_in(goal.span));
                if depth > 0 && has_text && bindings.unify((literal, base), (head, inner))? {
                    let mut deeper = self.obstacle(body, inner, frames, bindings, depth - 1)?;
                    deeper.within.insert(0, obstacle.condition);
                    deeper.miss = Miss { short_by: deeper.miss.short_by, ..obstacle.miss };
                    return Ok(deeper);
                }
            } else if clauses.len() <= MOST_FACTS_SHOWN && clauses.iter().all(|clause| clause.body.is_none())
            {
                let facts: Vec<String> =
                    clauses.iter().map(|fact| brief(&fact.head).replace("[source(percept)]", "")).collect();
                let value = if facts.is_empty() { "none".to_owned() } else { facts.join(", ") };
                obstacle.readings.push(Reading::remark("believed", value));
            }
            return Ok(obstacle);
        }
        Ok(Obstacle::default())
    }
}
