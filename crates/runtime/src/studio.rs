use std::io;
use std::time::Duration;

use cunning_attach::Link;
use cunning_core::{Problems, Severity, Source};
use cunning_engine::Output;

use crate::{CompiledBrain, Runner, StepContext};

/// The studio's ticks are sixtieths of a second of game time, however long the game's frames are.
const TICKS_A_SECOND: u32 = 60;

/// Shows [`Runner`]s in the studio. [`Runtime::attach_studio`](crate::Runtime::attach_studio) keeps one for you.
pub struct StudioLink {
    /// For the roster, marks and edits.
    pub link: Link,
}

impl StudioLink {
    /// Listens on 127.0.0.1; port 0 takes any free one. `name` is the game's.
    pub fn listen(name: &str, port: u16) -> io::Result<StudioLink> {
        Ok(StudioLink { link: Link::listen(name, TICKS_A_SECOND, port)? })
    }

    /// The studio's tick at a game time.
    pub fn tick_at(clock: Duration) -> u32 {
        (clock.as_secs_f64() * f64::from(TICKS_A_SECOND)).round() as u32
    }

    /// Shows a brain's files, at first and after each reload.
    pub fn offer(&mut self, brain: &CompiledBrain) {
        let elements = brain.elements();
        for source in brain.sources() {
            let own = elements.iter().filter(|element| &*element.source.file == source.name());
            self.link.offer(source, own.cloned().collect());
        }
    }

    /// Says why a file was not taken up. One that has never compiled is shown as it is, so that it can be mended there.
    pub fn refuse(&mut self, source: &Source, has_compiled: bool, problems: &Problems) {
        if !has_compiled {
            self.link.offer(source, Vec::new());
        }
        self.link.refuse(problems.clone());
    }

    /// Makes a call on the brain that the roster lists as `id`. The studio hears of its errors and, if it is watching
    /// that one, of its decisions and its state.
    pub fn observe<T>(
        studio: Option<&StudioLink>,
        id: u64,
        runner: &mut Runner,
        context: &mut StepContext<'_>,
        call: impl FnOnce(&mut Runner, &mut StepContext<'_>) -> T,
    ) -> T {
        let Some(StudioLink { link }) = studio else { return call(runner, context) };
        let (trace, host_listens, first) = (link.trace(id), context.explains, context.outputs.len());
        context.explains |= trace.is_some();
        let result = call(runner, context);
        context.explains = host_listens;
        let problems = context.outputs[first..].iter().filter_map(Output::problem);
        problems
            .filter(|problem| problem.severity == Severity::Error)
            .for_each(|problem| link.report_fault(problem));
        let Some(mut trace) = trace else { return result };
        let is_explanation = |output: &mut Output| matches!(output, Output::Decided(_) | Output::Entered(_));
        let said = match host_listens {
            true => context.outputs[first..].to_vec(),
            false => context.outputs.extract_if(first.., is_explanation).collect(),
        };
        for output in said {
            match output {
                Output::Decided(decision) => _ = trace.decided([decision]),
                Output::Entered(element) => _ = trace.entered([element]),
                _ => {}
            }
        }
        let StepContext { environment, directory, .. } = &*context;
        if let Some(doing) = runner.doing() {
            trace.doing(|| doing);
        }
        trace.knows(|| runner.knows(*environment, directory));
        if let Some(instance) = runner.instance() {
            let name = |handle| directory.name_in(*environment, handle);
            trace.mind(runner.brain().engine().name, || instance.debug_view(&name));
        }
        result
    }
}
