//! Ticks the tree of `bench.json` beside bonsai-bt. Each leaf gives the next of its recorded answers.

use std::hint::black_box;
use std::time::Duration;

use bonsai_bt::{BT, Behavior, Event as BonsaiEvent, Status};
use cunning_runtime::{Agent as RuntimeAgent, In, Runtime};
use cunning_tree::*;
use serde_json::Value as Json;

use crate::{Done, at_least, at_most, data, median, seconds};

const AGENTS: usize = 1000;
const TICKS: usize = 200;
const ROUNDS: usize = 15;
/// BehaviorTree.CPP's ticks a second, as recorded with the data. It does not install as a package.
const BASELINE: f64 = 340_000.0;

/// One agent's place in each leaf's answers, and its count of calls.
#[derive(Clone, Default)]
struct Script {
    places: [u8; 32],
    calls: u32,
}

struct Leaves;

impl Host for Leaves {
    type Context<'a> = Script;
}

impl Script {
    #[inline]
    fn answer(&mut self, leaf: usize, letters: &[u8]) -> Progress {
        let place = &mut self.places[leaf];
        let letter = letters[usize::from(*place)];
        *place = if usize::from(*place) + 1 == letters.len() { 0 } else { *place + 1 };
        self.calls += 1;
        match letter {
            b'S' => Progress::Succeeded,
            b'F' => Progress::Failed,
            _ => Progress::Running,
        }
    }
}

/// An action for each leaf, as a game would have.
fn words<H: Host>(
    answers: &[(String, Vec<u8>)],
    script: for<'a, 'c> fn(&'a mut H::Context<'c>) -> &'a mut Script,
) -> Vocabulary<H> {
    answers.iter().cloned().enumerate().fold(Vocabulary::new(), |words, (leaf, (name, letters))| {
        words.running_action(&name, "", move |me, (), call| match call.phase {
            Phase::Cancel => Progress::Failed,
            _ => script(me).answer(leaf, &letters),
        })
    })
}

fn behavior(node: roxmltree::Node<'_, '_>, answers: &[(String, Vec<u8>)]) -> Behavior<usize> {
    let mut children: Vec<_> = node.children().map(|child| behavior(child, answers)).collect();
    match node.tag_name().name() {
        "Sequence" => Behavior::Sequence(children),
        "Fallback" => Behavior::Select(children),
        "ReactiveSequence" => Behavior::Sequence(children).memory(false),
        "ReactiveFallback" => Behavior::Select(children).memory(false),
        "Parallel" => Behavior::WhenAll(children),
        "Inverter" => Behavior::Invert(children.remove(0).into()),
        "ForceSuccess" => Behavior::AlwaysSucceed(children.remove(0).into()),
        "Act" => {
            Behavior::Action(answers.iter().position(|it| Some(&*it.0) == node.attribute("name")).unwrap())
        }
        _ => children.remove(0),
    }
}

/// Ticks a second, and the calls of one agent.
fn time<A: Clone>(fresh: A, mut tick: impl FnMut(&mut A, &mut Script)) -> (f64, u32) {
    let mut crowd = vec![(fresh, Script::default()); AGENTS];
    let time = seconds(|| {
        (0..TICKS).for_each(|_| black_box(&mut crowd).iter_mut().for_each(|it| tick(&mut it.0, &mut it.1)))
    });
    ((AGENTS * TICKS) as f64 / time, crowd[0].1.calls)
}

fn time_runtime(source: &Source, answers: &[(String, Vec<u8>)]) -> (f64, u32) {
    let mut runtime =
        Runtime::new(words::<In<Vec<Script>>>(answers, |me| &mut me.world[me.id.0 as usize]), Seed(1));
    runtime.load(std::slice::from_ref(source)).unwrap();
    for id in 0..AGENTS as u64 {
        runtime.spawn(RuntimeAgent::new(Handle(id), &id.to_string()).brain(source.name())).unwrap();
    }
    let mut world = vec![Script::default(); AGENTS];
    let time = seconds(|| {
        (0..TICKS).for_each(|_| assert!(runtime.step(Duration::from_millis(16), &mut world).is_empty()))
    });
    ((AGENTS * TICKS) as f64 / time, world[0].calls)
}

pub fn run() -> Done {
    let case: Json = serde_json::from_str(data("trees/bench.json")?.text()).unwrap();
    let answers = case["answers"].as_object().unwrap().iter();
    let answers: Vec<(String, Vec<u8>)> =
        answers.map(|(name, it)| (name.clone(), it.as_str().unwrap().into())).collect();
    let xml = case["xml"].as_str().unwrap();
    let (source, words) = (
        Source::new("bench.xml", &xml.replace("<Act name=", "<Action ID=")),
        words::<Leaves>(&answers, |me| me),
    );
    let tree = Tree::compile(std::slice::from_ref(&source), &words)?;
    let calls = case["ticks"].as_array().unwrap().iter().flat_map(|tick| tick["calls"].as_array().unwrap());
    let recorded = calls.filter(|call| call.as_str().unwrap().contains('=')).count() as u32;
    let bonsai = BT::new(behavior(roxmltree::Document::parse(xml).unwrap().root_element(), &answers), ());

    let tick = |agent: &mut Agent, script: &mut Script| {
        _ = tree.tick(agent, Duration::from_millis(16), &mut words.bind(script)).unwrap()
    };
    let tick_bonsai = |bonsai: &mut BT<usize, ()>, script: &mut Script| {
        bonsai.tick(&BonsaiEvent::zero_dt_args(), &mut |call, ()| match script
            .answer(*call.action, &answers[*call.action].1)
        {
            Progress::Succeeded => (Status::Success, 0.0),
            Progress::Failed => (Status::Failure, 0.0),
            Progress::Running => (Status::Running, 0.0),
        });
        if bonsai.is_finished() {
            bonsai.reset_bt();
        }
    };
    let round = |_| {
        [time(tree.start(Seed(1)), tick), time_runtime(&source, &answers), time(bonsai.clone(), tick_bonsai)]
    };
    let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
    assert_eq!([rounds[0][0].1, rounds[0][1].1], [recorded; 2]);
    let [ours, hosted, theirs] = [0, 1, 2].map(|column| median(rounds.iter().map(|round| round[column].0)));
    println!(
        "bonsai-bt: {:.2} million ticks a second, with {} calls for the recording's {recorded}",
        theirs / 1e6,
        rounds[0][2].1
    );
    for (name, speed) in [("typed calls", ours), ("runtime", hosted)] {
        let (over_baseline, over_bonsai) = (speed / BASELINE, speed / theirs);
        println!(
            "{name}: {:.2} million, {over_baseline:.1}x BehaviorTree.CPP {}, {over_bonsai:.2}x bonsai-bt {}",
            speed / 1e6,
            at_least(over_baseline, 20.0),
            at_least(over_bonsai, 1.0)
        );
    }
    println!("an agent is {} bytes {}", size_of::<Agent>(), at_most(size_of::<Agent>() as f64, 128.0));
    Ok(())
}
