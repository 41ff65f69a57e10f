//! Tuple centres behind the interface that every engine has. Each file is a centre, named after it, and the centres
//! of one brain can link to one another.

mod host;
mod lint;
mod requests;
mod test;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use cunning_core::{BrainElement, Problem, Problems, Severity, Source};
use cunning_engine::{
    Activity, Compiled, Console, Content, DebugView, Engine, Input, Instance, Mail, Output, ReloadReport,
    Remap, ReplyStatus, SavedState, TestFile, ToTerm, Turn, UnknownName, Words, decode, encode,
};
use cunning_expr::{Handle, Type};
use cunning_logic::machine::Key;
use cunning_logic::{Symbol, Term};
use serde::{Deserialize, Serialize};

use self::requests::Asked;
use crate::address::Address;
use crate::{Centres, Laws, Primitive, Request, Ticket, atom, spell};

/// Runs `.rsp` files.
pub const ENGINE: Engine = Engine {
    name: "tuples",
    holds: "reactions",
    extension: "rsp",
    own_ending: "rsp",
    recognises: |_| true,
    joins_files: true,
    uses: |_| Vec::new(),
    compile,
    remap_handles,
    console: Console {
        budget: 50_000_000,
        is_shared: true,
        usage: "a primitive such as `out(a(1))`",
        read_line: Some(read_line),
        stand_ins: host::stand_ins,
        ..Console::PLAIN
    },
};

/// The most that a part of a tuple takes; see [`Centres::capacity`].
const BYTES_A_PART: u64 = 64;

struct CompiledLaws {
    centres: Vec<(Symbol, Laws)>,
    /// The tuples of one argument that the reactions read.
    settings: Vec<Symbol>,
    /// All that they read or write.
    tuples: Vec<Key>,
    warnings: Vec<Problem>,
}

/// The centres of one agent, as the runtime holds them.
#[derive(Clone, Serialize, Deserialize)]
pub struct CentresInstance {
    centres: Centres,
    /// One for each file. A request that names no centre is for the first.
    names: Vec<Symbol>,
    waiting: BTreeMap<Ticket, Asked>,
}

fn compile(sources: &[Source], words: &Arc<Words>) -> Result<Arc<dyn Compiled>, Problems> {
    let mut centres: Vec<(Symbol, Laws)> = Vec::new();
    for source in sources {
        let stem = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy();
        let address = Address::named(atom(&stem));
        let name = if address.name == atom(&stem).into() { atom(&stem) } else { Symbol::new(&stem) };
        if centres.iter().any(|centre| Address::named(centre.0).is(&address)) {
            return Err(Problem::new(format!("there is a centre `{name}` already"))
                .in_file(source.name())
                .into());
        }
        centres.push((name, Laws::compile(source)?));
    }
    let uses = lint::uses(sources)?;
    let (errors, mut warnings): (Vec<_>, Vec<_>) = lint::inspect(&uses, words)
        .into_iter()
        .chain(host::inspect(sources, words))
        .partition(|problem| problem.severity == Severity::Error);
    if !errors.is_empty() {
        return Err(Problems(errors));
    }
    warnings.extend(centres.iter().flat_map(|centre| centre.1.warnings()).cloned());
    warnings.extend(centres.iter().filter_map(|(name, laws)| laws.misnamed(*name)));
    let settings =
        uses.iter().filter(|used| used.key.arity == 1 && !used.writes).map(|used| used.key.name).collect();
    let tuples = uses.iter().map(|used| used.key).collect();
    Ok(Arc::new(CompiledLaws { centres, settings, tuples, warnings }))
}

fn read_line(line: &Source, who: &str) -> Result<Input, Problem> {
    let (centre, request) = Request::read(line)?;
    let call = centre.map_or(request.call(None), |centre| Term::literal("?", (centre, request.call(None))));
    Ok(Input::Request { who: atom(who), call })
}

fn remap_handles(saved: &[u8], remap: &mut Remap<'_>) -> Result<Vec<u8>, Problem> {
    let mut instance: CentresInstance = decode(saved)?;
    instance.centres = instance.centres.rewritten(&mut |term| remap.term(term))?;
    instance.waiting.values_mut().for_each(|asked| remap.term(&mut asked.request.subject.term));
    Ok(encode(&instance))
}

/// From centres of the typed calls.
impl From<Centres> for SavedState {
    fn from(centres: Centres) -> SavedState {
        let names = centres.all.first().map(|centre| centre.name).into_iter().collect();
        let instance = CentresInstance { centres, names, waiting: BTreeMap::new() };
        SavedState { engine: ENGINE.name.to_owned(), bytes: encode(&instance) }
    }
}

impl CompiledLaws {
    fn parameter_tuples(&self, turn: &Turn<'_>) -> Vec<Term> {
        let given = turn
            .identity
            .parameters
            .iter()
            .map(|(name, value)| (Symbol::new(name.as_str()), value.to_term()));
        let tuples = given
            .filter(|it| self.settings.contains(&it.0))
            .map(|(name, value)| Term::literal(name, (value,)));
        tuples.collect()
    }

    /// Every centre is there, with its first tuples, before any timer can fire or link to it.
    fn found(&self, tuples: Vec<Term>, turn: &mut Turn<'_>) -> Result<CentresInstance, Problem> {
        let mut centres = Centres::new(turn.identity.seed);
        let names: Vec<_> =
            self.centres.iter().map(|(name, _)| centres.install(name.name(), &Laws::default())).collect();
        let mut instance = CentresInstance { centres, names, waiting: BTreeMap::new() };
        instance.prepare(turn);
        for tuple in tuples {
            instance.centres.request(
                atom(&turn.identity.name),
                instance.names[0],
                Request::new(Primitive::Out, tuple),
            )?;
        }
        self.centres.iter().for_each(|(name, laws)| _ = instance.centres.install(name.name(), laws));
        instance.serve_environment(turn);
        instance.report(turn);
        Ok(instance)
    }
}

impl Compiled for CompiledLaws {
    fn elements(&self) -> Vec<BrainElement> {
        self.centres.iter().flat_map(|centre| centre.1.parts()).collect()
    }

    fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    fn parameters(&self) -> Vec<(String, Option<Type>)> {
        self.settings.iter().map(|name| (name.to_string(), None)).collect()
    }

    fn takes(&self, input: &Input) -> bool {
        match input {
            Input::Mail(Mail { content: Content::Message { force, .. }, .. }) => {
                force.is_some_and(|force| force.name() != "unachieve")
            }
            _ => matches!(input, Input::Request { .. } | Input::Withdraw(_) | Input::Mail(_)),
        }
    }

    fn start(self: Arc<Self>, turn: &mut Turn<'_>) -> Result<Box<dyn Instance>, Problem> {
        Ok(Box::new(self.found(self.parameter_tuples(turn), turn)?))
    }

    fn restore(
        self: Arc<Self>,
        saved: &[u8],
        report: &mut ReloadReport,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        let mut instance: CentresInstance = decode(saved)?;
        instance.prepare(turn);
        instance.names.extend(self.centres.iter().skip(instance.names.len()).map(|centre| centre.0));
        for (name, (_, laws)) in instance.names.iter().zip(&self.centres) {
            let centre = instance.centres.all.iter().find(|centre| centre.name == *name);
            if centre.is_none_or(|centre| centre.laws.0.source != laws.0.source) {
                instance.centres.install(name.name(), laws);
            }
            report.keep("centre", name);
        }
        instance.report(turn);
        instance.waiting.values().for_each(|asked| report.keep("request", &asked.request));
        Ok(Box::new(instance))
    }

    fn start_in_test(
        self: Arc<Self>,
        test: &mut dyn TestFile,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        Ok(Box::new(test::start(&self, test, turn)?))
    }

    fn run_test(
        self: Arc<Self>,
        test: &mut dyn TestFile,
        turn: &mut Turn<'_>,
    ) -> Result<Box<dyn Instance>, Problem> {
        Ok(Box::new(test::run(&self, test, turn)?))
    }

    fn unknown_names(&self, input: &Input, words: &Words) -> Vec<UnknownName> {
        Vec::from_iter(test::unknown_name(self, input, words))
    }
}

impl CentresInstance {
    /// The tuples of its first centre, oldest first.
    pub fn tuples(&self) -> Vec<Term> {
        self.names.first().map(|&name| self.centres.tuples(name)).unwrap_or_default()
    }

    /// Its centres.
    pub fn centres(&self) -> &Centres {
        &self.centres
    }

    /// For the typed calls. What they lead to is reported with its next input or step.
    pub fn centres_mut(&mut self) -> &mut Centres {
        &mut self.centres
    }

    fn prepare(&mut self, turn: &Turn<'_>) {
        let (centres, limits) = (&mut self.centres, turn.identity.limits);
        (centres.explains, centres.budget) = (turn.explains, limits.endless.unwrap_or(centres.budget));
        let parts = limits.memory.map(|bytes| (bytes / BYTES_A_PART).try_into().unwrap_or(usize::MAX));
        centres.capacity = parts.unwrap_or(centres.capacity);
    }

    fn serve_environment(&mut self, turn: &mut Turn<'_>) {
        self.centres.serve_environment(|request| host::serve(request, turn));
    }

    /// An endless chain is an error but no fault: a centre that stopped would strand everyone who waits in it.
    fn report(&mut self, turn: &mut Turn<'_>) {
        let served = self.centres.answers.extract_if(.., |ticket, _| self.waiting.contains_key(ticket));
        for (ticket, result) in served.collect::<Vec<_>>() {
            self.waiting.remove(&ticket).inspect(|asked| asked.reply(ReplyStatus::Served(result), turn));
        }
        turn.outputs.extend(self.centres.drain_problems().map(Output::Problem));
        turn.outputs.extend(self.centres.drain_decisions().map(|(_, decision)| Output::Decided(decision)));
    }
}

impl Instance for CentresInstance {
    fn input(&mut self, input: Input, turn: &mut Turn<'_>) -> Result<(), Problem> {
        self.prepare(turn);
        let before = self.centres.reactor.spent();
        let taken = match input {
            Input::Request { who, call } => self.request(who, &call, None, turn),
            Input::Withdraw(who) => self.withdraw(|asked| asked.who == who),
            Input::Mail(mail) => self.read_mail(mail, turn),
            _ => Ok(()),
        };
        taken.unwrap_or_else(|problem| turn.refuse(problem));
        self.serve_environment(turn);
        turn.work += u64::try_from(self.centres.reactor.spent().wrapping_sub(before)).unwrap_or(0);
        self.report(turn);
        Ok(())
    }

    fn step(&mut self, elapsed: Duration, turn: &mut Turn<'_>) -> Result<Activity, Problem> {
        self.prepare(turn);
        self.centres.advance(elapsed);
        self.serve_environment(turn);
        self.report(turn);
        Ok(Activity::default())
    }

    fn save(&self) -> Vec<u8> {
        encode(self)
    }

    fn duplicate(&self) -> Box<dyn Instance> {
        Box::new(self.clone())
    }

    fn debug_view(&self, _: &dyn Fn(Handle) -> String) -> DebugView {
        DebugView::new(self.centres.picture())
    }

    fn doing(&self) -> Option<String> {
        None
    }

    fn closing_lines(&self) -> Vec<String> {
        let lines = self.names.iter().enumerate().flat_map(|(index, &name)| {
            let heading = if index == 0 { "tuples:".to_owned() } else { format!("tuples of {name}:") };
            [heading].into_iter().chain(self.centres.tuples(name).iter().map(spell)).collect::<Vec<_>>()
        });
        lines.collect()
    }
}
