//! Turns a selection of transitions into a [`Decision`]. Guards are tested again on copies of the random
//! stream, so the agent is left as it was.

use cunning_core::{Candidate, Decision, DecisionTrigger, Status};
use cunning_expr::{Host, Verdict};

use crate::bits;
use crate::event::Class;
use crate::frame::{AgentFrame, Tally};
use crate::step::Run;

impl<H: Host> Run<'_, '_, H> {
    #[cold]
    pub(crate) fn explain(&mut self, class: Option<Class>) {
        /// Later decisions are dropped until the host drains these.
        const MOST_EXPLAINED: usize = 50_000;
        if self.scratch.explained > MOST_EXPLAINED {
            return self.scratch.tested.clear();
        }
        let model = self.model;
        let active = bits::members(self.agent.active(&model.layout));
        let leaves: Vec<usize> = active.filter(|&state| model.states[state].kind.is_leaf()).collect();
        let mut states: Vec<usize> = Vec::new();
        for state in leaves.iter().flat_map(|&leaf| model.lineage(leaf)) {
            if !states.contains(&state) && !self.scratch.deaf.contains(&state) {
                states.push(state);
            }
        }
        let options: Vec<Candidate> = (states.iter().map(|&state| &model.states[state]))
            .flat_map(|state| if class.is_some() { &state.on_event } else { &state.eventless })
            .filter(|&&index| {
                class.is_none_or(|class| model.classes.matches(class, &model.transitions[index].classes))
            })
            .map(|&index| self.candidate(index))
            .collect();
        self.scratch.tested.clear();
        self.scratch.explained +=
            if options.is_empty() { states.len() / 16 } else { states.len() + options.len() };
        let place = model.names(leaves.iter().copied());
        let question = match class {
            Some(_) => format!("In {place}, what to do on `{}`?", self.event.name()),
            None => ["In ", &place, ", is it time to move on?"].concat(),
        };
        if !options.is_empty() {
            let mut decision = Decision::new(question, options);
            decision.states = leaves.iter().map(|&leaf| model.states[leaf].id.clone()).collect();
            decision.trigger = class.map(|_| DecisionTrigger::Event(self.event.name().to_owned()));
            self.scratch.decisions.push(decision);
        }
    }

    fn candidate(&self, index: usize) -> Candidate {
        let model = self.model;
        let transition = &model.transitions[index];
        let tested = self.scratch.tested.iter().find(|(tested, _)| *tested == index);
        let stream = &mut tested.map_or(&self.agent.stream, |(_, stream)| stream).clone();
        let tally = &mut Tally::default();
        let mut frame = AgentFrame {
            model,
            words: &self.agent.words,
            session: self.agent.words.session(),
            event: &self.event,
            stream,
            tally,
        };
        let verdict =
            transition.guard.as_ref().map(|guard| guard.explain(&mut frame, self.vocabulary, self.context));

        let chosen = || self.scratch.selected.iter().map(|&(chosen, _)| chosen);
        let (status, reason) = match &verdict {
            Some(verdict) if let Some(failure) = &tally.failure => {
                (Status::Blocked, format!("`{}` fails: {failure}", verdict.condition))
            }
            Some(verdict) if !verdict.holds => (Status::Blocked, sentence(verdict)),
            _ if !chosen().any(|chosen| chosen == index) => {
                let inner = |&chosen: &usize| {
                    let source = model.transitions[chosen].source;
                    source == transition.source || model.is_inside(source, transition.source)
                };
                let winner = chosen().find(inner).or(chosen().next());
                let winner = winner.map(|winner| model.label(&model.transitions[winner]));
                (Status::Outscored, format!("{} came first", winner.as_deref().unwrap_or("another")))
            }
            Some(verdict) => (Status::Chosen, sentence(verdict)),
            None if transition.event.is_empty() => (Status::Chosen, "it has no condition".to_owned()),
            None => (Status::Chosen, format!("`{}` happened", self.event.name())),
        };
        let mut candidate = Candidate::of(&model.elements().transitions[index], status, reason);
        if let Some(verdict) = verdict {
            (candidate.condition, candidate.readings) = (Some(verdict.condition), verdict.readings);
            candidate.miss = verdict.miss;
        }
        candidate
    }
}

/// In one buffer: a watched agent makes several of these in every frame.
fn sentence(verdict: &Verdict) -> String {
    let mut sentence = String::with_capacity(2 * verdict.condition.len() + 32);
    sentence.extend(["`", &verdict.condition, if verdict.holds { "` is true" } else { "` is false" }]);
    let readings = verdict
        .readings
        .iter()
        .filter(|reading| reading.name != verdict.condition && reading.name != reading.value);
    for (index, reading) in readings.enumerate() {
        sentence.extend([if index == 0 { ": " } else { ", " }, &reading.name, " is ", &reading.value]);
    }
    sentence
}
