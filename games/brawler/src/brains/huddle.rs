//! The gang's tuple centre. It holds the places beside the hero and the tokens to attack with; `gang.rsp` says how they go round.

use std::collections::BTreeMap;
use std::time::Duration;

use cunning_core::games::{AgentId, Files, Journal};
use cunning_core::{BrainElement, BrainElementKind, Problem, Problems, Seed, Status};
use cunning_runtime::{
    CentresInstance, CompiledBrain, Identity, Limits, NoEnvironment, Output, Runner, SavedBrain, StepContext,
    Words,
};
use cunning_tuples::{Centres, Client, Primitive, Reply, Request, Symbol, Term};
use serde::{Deserialize, Serialize};

use crate::rules::{GANG_SEAT, Mode, Pose, View, agent_name};

pub const LAWS_FILE: &str = "gang.rsp";
const CENTRE: &str = "gang";
const LIMITS: Limits = Limits { steps_a_turn: 0, endless: Some(50_000), memory: Some(3_200_000) };
/// Stands for the gang as a whole, which is no character.
const GANG: AgentId = AgentId(u32::MAX);

#[derive(Clone)]
pub struct Huddle {
    runner: Runner,
    /// What the centre has said since the last report.
    outputs: Vec<Output>,
    explains: bool,
    roll: Roll,
}

/// What the gang keeps beside its centre.
#[derive(Clone, Serialize, Deserialize)]
pub struct Roll {
    centre: Symbol,
    wave: u32,
    members: BTreeMap<AgentId, Member>,
    /// Of the centre, when the holdings were last read.
    revision: u64,
}

pub type SavedHuddle = (SavedBrain, Roll);

#[derive(Clone, Serialize, Deserialize)]
struct Member {
    name: Symbol,
    client: Client,
    holding: Holding,
}

/// What the centre's `holds` tuples say of one enemy.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Holding {
    pub place: f64,
    pub has_token: bool,
}

/// Charts ask in the middle of their own steps, so they use the centre's typed calls.
fn centres(runner: &mut Runner) -> &mut Centres {
    runner
        .instance_as_mut::<CentresInstance>()
        .expect("a centre starts when it is opened, and never stops")
        .centres_mut()
}

fn anything() -> Term {
    static VARIABLE: std::sync::LazyLock<Term> =
        std::sync::LazyLock::new(|| cunning_tuples::parse("_").unwrap_or_default());
    VARIABLE.clone()
}

impl Huddle {
    /// Keeps the one that there was, under the laws as they are now. Only the gang has one, and only in waves.
    /// A seat that names its own `chart` brings the laws beside that.
    pub fn open(
        earlier: Option<Huddle>,
        chart: Option<&str>,
        view: &View<'_>,
        seed: Seed,
        files: &mut Files,
    ) -> Result<Option<Huddle>, Problems> {
        if view.seat != GANG_SEAT || view.rules.mode != Mode::Waves {
            return Ok(None);
        }
        let laws = files.beside(chart.unwrap_or_default(), LAWS_FILE);
        let brain = CompiledBrain::open(files, &[laws], &Words::none().into())?;
        let mut huddle = earlier.unwrap_or_else(|| {
            let identity = Identity { limits: LIMITS, ..Identity::new(CENTRE, seed.derive(CENTRE, 0)) };
            let roll = Roll { centre: CENTRE.into(), wave: 0, members: BTreeMap::new(), revision: 0 };
            Huddle {
                runner: Runner::new(brain.clone(), identity),
                outputs: Vec::new(),
                explains: false,
                roll,
            }
        });
        huddle.call(|runner, context| {
            runner.reload(&brain, context);
            runner.catch_up(context);
        });
        Ok(Some(huddle))
    }

    fn call(&mut self, call: impl FnOnce(&mut Runner, &mut StepContext<'_>)) {
        let environment = &mut NoEnvironment;
        let mut context = StepContext::new(environment, &mut self.outputs);
        context.explains = self.explains;
        call(&mut self.runner, &mut context);
    }

    pub fn save(&self) -> SavedHuddle {
        (self.runner.save(), self.roll.clone())
    }

    pub fn restore(&mut self, (brain, roll): SavedHuddle) -> Result<(), Problem> {
        (self.runner, self.roll, self.outputs) =
            (Runner::restore_in_match(self.brain(), brain)?, roll, Vec::new());
        if self.runner.instance().is_some() {
            Ok(())
        } else {
            Err(Problem::new("the gang's saved centre is damaged"))
        }
    }

    pub fn migrate(&self, (centres, roll): (Centres, Roll)) -> SavedHuddle {
        (SavedBrain::new(self.runner.identity().clone(), Some(centres.into()), None), roll)
    }

    /// Tells the centre what has happened, and keeps each enemy who has a place in the queue for a token.
    pub fn begin_tick(&mut self, view: &View<'_>, tick: Duration, journal: &mut Journal) {
        self.explains = journal.watches(GANG) || view.enemies.iter().any(|enemy| journal.watches(enemy.id));
        self.call(|runner, context| _ = runner.step(tick, context));
        if std::mem::replace(&mut self.roll.wave, view.wave) != view.wave {
            self.ask(self.roll.centre, Primitive::Out, Term::literal("wave", (view.wave,)));
        }
        let is_up = |id: AgentId| {
            view.body(id).is_some_and(|body| !body.pose.is_floored() && body.pose != Pose::Gone)
        };
        for (_, mut fallen) in self.roll.members.extract_if(.., |&id, _| !is_up(id)).collect::<Vec<_>>() {
            // If a token came too late to be claimed, `holds` has it, and the laws give it back.
            fallen.client.abandon(centres(&mut self.runner));
            self.ask(fallen.name, Primitive::Out, Term::literal("down", (fallen.name,)));
        }
        self.read_holdings();
        for Member { client, holding, .. } in self.roll.members.values_mut() {
            if holding.has_token {
                client.abandon(centres(&mut self.runner));
            } else if holding.place != 0.0 {
                client
                    .ask(
                        centres(&mut self.runner),
                        self.roll.centre,
                        Request::new(Primitive::In, "token".into()),
                    )
                    .map_or_else(|problem| journal.fault(problem), drop);
            }
        }
        self.read_holdings();
    }

    /// A reaction is told among the decisions of each enemy that it names.
    pub fn report(&mut self, view: &View<'_>, journal: &mut Journal) {
        self.call(|runner, context| _ = runner.step(Duration::ZERO, context));
        for output in self.outputs.drain(..) {
            output.problem().inspect(|&problem| journal.fault(problem.clone()));
            let Output::Decided(decision) = output else { continue };
            let names = |id: AgentId| decision.mentions.contains(&agent_name(id));
            for enemy in view.enemies.iter().filter(|enemy| names(enemy.id)) {
                if journal.watches(enemy.id) {
                    journal.decided(enemy.id, decision.clone());
                }
            }
            if journal.watches(GANG) && !view.enemies.iter().any(|enemy| names(enemy.id)) {
                for option in decision.options.iter().filter(|option| option.status == Status::Chosen) {
                    let part = |place| {
                        BrainElement::new(BrainElementKind::Reaction, &option.label, place)
                            .with_id(&option.id)
                            .with_names(&option.names)
                    };
                    option.source.clone().into_iter().for_each(|place| journal.entered(GANG, part(place)));
                }
            }
        }
    }

    pub fn brain(&self) -> &CompiledBrain {
        self.runner.brain()
    }

    pub fn holding(&self, id: AgentId) -> Holding {
        self.roll.members.get(&id).map(|member| member.holding).unwrap_or_default()
    }

    pub fn take_place(&mut self, id: AgentId, side: f64) {
        let member = self.roll.members.entry(id).or_insert_with(|| {
            let name = cunning_tuples::atom(&agent_name(id));
            Member { name, client: Client::new(name), holding: Holding::default() }
        });
        let name = member.name;
        if member.holding.place == 0.0 && !self.ask(name, Primitive::Inp, Term::literal("place", (side,))) {
            self.ask(name, Primitive::Inp, Term::literal("place", (anything(),)));
        }
        self.read_holdings();
    }

    pub fn return_token(&mut self, id: AgentId) {
        if let Some(name) =
            self.roll.members.get(&id).filter(|member| member.holding.has_token).map(|member| member.name)
        {
            self.ask(name, Primitive::Out, Term::literal("done", (name,)));
            self.read_holdings();
        }
    }

    /// Whether it was done.
    fn ask(&mut self, who: Symbol, primitive: Primitive, term: Term) -> bool {
        matches!(
            centres(&mut self.runner).request(who, self.roll.centre, Request::new(primitive, term)),
            Ok(Reply::Done(_))
        )
    }

    fn read_holdings(&mut self) {
        if std::mem::replace(&mut self.roll.revision, centres(&mut self.runner).revision(self.roll.centre))
            == self.roll.revision
        {
            return;
        }
        for Member { name, holding, .. } in self.roll.members.values_mut() {
            let held = centres(&mut self.runner)
                .peek(self.roll.centre, &Term::literal("holds", (*name, anything())));
            let things = || held.iter().map(|tuple| &tuple.arguments()[1]);
            let place = things().find_map(|thing| thing.arguments().first()?.number()).unwrap_or(0.0);
            *holding = Holding { place, has_token: things().any(|thing| *thing == "token".into()) };
        }
    }
}
