//! A runner's save, and how it goes on from one. A reload is a save that is restored with the edited files.

use cunning_core::{Problem, Role};
use cunning_engine::{
    ActionId, Actions, Environment, InnerCall, ReloadReport, RunningAction, SavedState, WordId, Words, encode,
};
use cunning_expr::Text;

use super::inner::{Bridge, InnerBrains, Run};
use super::{Runner, StepContext};
use crate::brain::DEEPEST;
use crate::saved::{MIXED, Mixed};
use crate::{CompiledBrain, SavedBrain};

/// The words may have changed with the files.
fn find_words(actions: &mut Actions, words: &Words, is_inner: impl Fn(Text) -> bool) {
    for action in &mut actions.running {
        let types = action.arguments.iter().map(|argument| argument.kind());
        let fits = |word: &_| words.get(*word).runs && types.eq(words.parameters(*word).iter().copied());
        let inner = || {
            InnerCall::from_arguments(&action.arguments).filter(|it| is_inner(it.file)).map(|_| WordId::INNER)
        };
        let own = words
            .find(Role::Action, &action.name)
            .filter(fits)
            .or_else(|| words.find(Role::Leaf, &action.name));
        action.word = own.or_else(inner);
    }
}

/// Cancels the actions of a saved inner brain whose file is no longer used.
fn cancel_all(mut saved: SavedBrain, words: &Words, host: &mut dyn Environment, depth: usize) {
    let inner = saved.state.filter(|_| depth < DEEPEST).and_then(|state| Mixed::read(state).ok());
    inner.into_iter().flat_map(|mixed| mixed.runs).for_each(|run| cancel_all(run.2, words, host, depth + 1));
    find_words(&mut saved.actions, words, |_| false);
    saved.actions.cancel(|_| true, host);
}

fn restore_inner(
    bridge: &mut Bridge<'_>,
    runs: Vec<(Text, Option<ActionId>, SavedBrain)>,
) -> Result<ReloadReport, Problem> {
    let (outer, mut report) = (bridge.outer, ReloadReport::default());
    for (file, action, saved) in runs {
        match outer.inner().iter().find(|inner| inner.name == file && inner.is_resident == action.is_none()) {
            Some(inner) => {
                let (runner, own) =
                    bridge.with_context(|context| Runner::restore(&inner.brain, saved, context))?;
                bridge.brains.runs.push(Run { file, action, runner });
                report.include(own);
            }
            None => {
                bridge.with_context(|context| cancel_all(saved, outer.words(), context.environment, 0));
                report.drop("brain", file);
            }
        }
    }
    Ok(report)
}

impl Runner {
    /// Takes up another version of its files, and keeps what still fits. A brain that a fault has stopped starts
    /// afresh, since the fault may have cut its work off anywhere.
    pub fn reload(&mut self, brain: &CompiledBrain, context: &mut StepContext<'_>) -> ReloadReport {
        let mut report = ReloadReport::default();
        let starts_afresh = self.fault.is_some() || self.brain.engine().name != brain.engine().name;
        let state = (!starts_afresh && self.brain != *brain).then(|| self.state()).flatten();
        self.brain = brain.clone();
        self.find_actions();
        self.break_tape();
        if starts_afresh {
            self.halt(context);
            (self.instance, self.fault) = (None, None);
            report.restart("brain", brain.name());
        } else if let Some(state) = state {
            self.resume(state, &mut report, context).unwrap_or_else(|problem| self.stop(problem, context));
        }
        self.fit_inner();
        report
    }

    /// Its whole state.
    pub fn save(&self) -> SavedBrain {
        SavedBrain {
            inbox: self.inbox.clone(),
            actions: self.actions.clone(),
            questions: self.questions.clone(),
            ..SavedBrain::new(self.identity().clone(), self.state(), self.fault().cloned())
        }
    }

    /// One that goes on from a save: exactly, if the files are the same, and else as after a reload.
    pub fn restore(
        brain: &CompiledBrain,
        saved: SavedBrain,
        context: &mut StepContext<'_>,
    ) -> Result<(Runner, ReloadReport), Problem> {
        let SavedBrain { identity, state, fault, inbox, actions, questions, .. } = saved;
        let (mut runner, mut report) = (Runner::new(brain.clone(), identity), ReloadReport::default());
        (runner.fault, runner.inbox, runner.actions, runner.questions) =
            (fault.map(Box::new), inbox, actions, questions);
        runner.find_actions();
        state.map_or(Ok(()), |state| runner.resume(state, &mut report, context))?;
        runner.fit_inner();
        Ok((runner, report))
    }

    pub(crate) fn has_the_state_of(&self, other: &Runner) -> bool {
        let state = |runner: &Runner| {
            let actions: Vec<_> = runner.actions.running.iter().map(|action| action.id).collect();
            (runner.own_state(), actions, runner.actions.next_id)
        };
        self.family().map(state).eq(other.family().map(state))
    }

    fn own_state(&self) -> Option<SavedState> {
        let instance = self.instance.as_ref().filter(|_| self.fault.is_none())?;
        Some(SavedState { engine: self.brain.engine().name.to_owned(), bytes: instance.save() })
    }

    fn state(&self) -> Option<SavedState> {
        let own = self.own_state()?;
        let Some(InnerBrains { runs, counts, ends, .. }) = self.inner.as_deref() else { return Some(own) };
        let runs = runs.iter().map(|run| (run.file, run.action, run.runner.save())).collect();
        Some(SavedState {
            engine: MIXED.to_owned(),
            bytes: encode(&Mixed { own, runs, counts: *counts, ends: ends.clone() }),
        })
    }

    fn find_actions(&mut self) {
        find_words(&mut self.actions, self.brain.words(), |file| {
            self.brain.inner().iter().any(|it| it.name == file)
        });
    }

    /// It has room for inner brains only if its files name any.
    fn fit_inner(&mut self) {
        self.inner = (!self.brain.inner().is_empty()).then(|| self.inner.take().unwrap_or_default());
    }

    fn resume(
        &mut self,
        state: SavedState,
        report: &mut ReloadReport,
        context: &mut StepContext<'_>,
    ) -> Result<(), Problem> {
        let Mixed { own: SavedState { engine, bytes }, runs, counts, ends } = Mixed::read(state)?;
        if engine != self.brain.engine().name {
            return Err(
                Problem::new(format!("the save is of the engine `{engine}`")).in_file(self.brain.name())
            );
        }
        let has_inner = !(runs.is_empty() && self.brain.inner().is_empty());
        self.inner = has_inner.then(|| Box::new(InnerBrains { runs: Vec::new(), counts, ends, others: 0 }));
        let (before, said, compiled) =
            (self.actions.running.clone(), context.outputs.len(), self.brain.compiled());
        let mut inner = Ok(ReloadReport::default());
        let restored = self.with_turn(
            Default::default(),
            context,
            |bridge| inner = restore_inner(bridge, runs),
            |instance, turn| {
                compiled.restore(&bytes, report, turn).map(|restored| *instance = Some(restored))
            },
        );
        self.post_mail(said, context);
        report.include(restored.and(inner)?);
        for RunningAction { id, name, .. } in before {
            let is_kept = self.actions.running.iter().any(|action| action.id == id);
            if is_kept { report.keep("action", name) } else { report.drop("action", name) }
        }
        Ok(())
    }
}
