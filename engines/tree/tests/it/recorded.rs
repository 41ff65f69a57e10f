//! The public data: trees that BehaviorTree.CPP was recorded running, and Nav2's.

use cunning_engine::{Binding, Strictness};
use serde_json::Value as Json;

use crate::*;

fn data(name: &str) -> Source {
    Source::read(format!("{}/trees/{name}", std::env::var("CUNNING_DATA").expect("CUNNING_DATA"))).unwrap()
}

#[test]
#[ignore = "needs the public data, in CUNNING_DATA"]
fn all_300_give_the_same_calls_and_statuses_also_when_restored_at_every_tick() {
    let lines = data("recorded.jsonl");
    assert_eq!(lines.text().lines().count(), 300);
    for (line, restores) in lines.text().lines().flat_map(|line| [(line, false), (line, true)]) {
        let case: Json = serde_json::from_str(line).unwrap();
        let answers = case["answers"].as_object().unwrap().iter();
        let answers: Vec<_> =
            answers.map(|(name, letters)| format!("{name}={}", letters.as_str().unwrap())).collect();
        let mut rig = Rig::new(case["xml"].as_str().unwrap(), &answers.join(" "));
        for tick in case["ticks"].as_array().unwrap() {
            if restores {
                let saved = rig.tree.save(&rig.agent).unwrap();
                rig.agent = rig.tree.restore(&saved, &mut rig.words.bind(&mut rig.stage)).unwrap().0;
            }
            let wanted = tick["calls"].as_array().unwrap().iter().chain([&tick["status"]]);
            assert_eq!(
                rig.tick(),
                wanted.map(|it| it.as_str().unwrap()).collect::<Vec<_>>().join(" "),
                "{}",
                case["xml"]
            );
        }
    }
}

#[test]
#[ignore = "needs the public data, in CUNNING_DATA"]
fn an_agent_of_the_benchmarks_tree_is_at_most_128_bytes_and_allocates_nothing() {
    let case: Json = serde_json::from_str(data("bench.json").text()).unwrap();
    let words = case["answers"].as_object().unwrap().keys().fold(Vocabulary::<()>::new(), |words, name| {
        let progress = [Progress::Failed, Progress::Succeeded, Progress::Running][name.len() % 3];
        words.running_action(name, "", move |_, (), _| progress)
    });
    let text = case["xml"].as_str().unwrap().replace("<Act name=", "<Action ID=");
    let tree = Tree::compile(&[Source::new("bench.xml", &text)], &words).unwrap();
    let memory = allocation_counter::measure(|| {
        let mut agent = tree.start(Seed(1));
        (0..200).for_each(|_| _ = tree.tick(&mut agent, Duration::ZERO, &mut words.bind(&mut ())).unwrap());
    });
    assert!(size_of::<Agent>() <= 128 && memory.count_total == 0, "{memory:?}");
}

#[test]
#[ignore = "needs the public data, in CUNNING_DATA"]
fn nav2s_model_is_the_same_when_it_is_written_and_read_again_and_its_trees_run() {
    let declared = read_nodes_model(&data("nav2/nav2_tree_nodes.xml")).unwrap().unwrap();
    assert_eq!(declared.len(), 81);
    assert_eq!(
        read_nodes_model(&Source::new("again", &write_nodes_model(&declared))).unwrap().unwrap(),
        declared
    );

    let mut words = Vocabulary::<()>::new().strictness(Strictness::Closed);
    for word in declared {
        words.declare(word, Binding::Node(std::sync::Arc::new(|_, call| call.stand_in()))).unwrap();
    }
    let tree = Tree::compile(&[data("nav2/navigate_on_route_graph_w_recovery.xml")], &words).unwrap();
    let status = tree.tick(&mut tree.start(Seed(1)), Duration::ZERO, &mut words.bind(&mut ()));
    assert_eq!(status, Ok(NodeStatus::Failure));
}
