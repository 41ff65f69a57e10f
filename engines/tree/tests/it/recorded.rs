//! The trees that BehaviorTree.CPP was recorded running.

use std::collections::BTreeMap;
use std::time::Duration;

use cunning_tree::*;
use serde_json::{Value as Json, json};

#[derive(Default)]
struct Stage {
    answers: BTreeMap<String, Vec<u8>>,
    calls: Vec<String>,
}

impl Host for Stage {
    type Context<'a> = Stage;
}

#[test]
#[ignore = "needs CUNNING_DATA"]
fn all_300_give_the_same_calls_and_statuses_also_when_restored_at_every_tick() {
    let words = Vocabulary::<Stage>::new().leaf("Act()", "", |stage, call| {
        if call.action.phase == Phase::Cancel {
            stage.calls.push(format!("halt({})", call.label));
            return Progress::Failed;
        }
        let letters = stage.answers.get_mut(call.label.as_str()).unwrap();
        let letter = letters[0];
        letters.rotate_left(1);
        stage.calls.push(format!("{}={}", call.label, letter as char));
        [Progress::Succeeded, Progress::Failed, Progress::Running]
            [b"SFR".iter().position(|&it| it == letter).unwrap()]
    });
    let path = format!("{}/trees/recorded.jsonl", std::env::var("CUNNING_DATA").unwrap());
    let lines = std::fs::read_to_string(path).unwrap();
    let differs = |(line, restores): (&str, bool)| {
        let case: Json = serde_json::from_str(line).unwrap();
        let answers = case["answers"].as_object().unwrap().iter();
        let answers =
            answers.map(|(name, letters)| (name.clone(), letters.as_str().unwrap().into())).collect();
        let tree = Tree::compile(&[Source::new("tree.xml", case["xml"].as_str().unwrap())], &words).unwrap();
        let (mut agent, mut stage) = (tree.start(Seed(1)), Stage { answers, calls: Vec::new() });
        case["ticks"].as_array().unwrap().iter().enumerate().find_map(|(tick, wanted)| {
            if restores {
                agent = tree.restore(&tree.save(&agent).unwrap(), &mut words.bind(&mut stage)).unwrap().0;
            }
            let status = tree.tick(&mut agent, Duration::ZERO, &mut words.bind(&mut stage));
            let found = json!({"calls": std::mem::take(&mut stage.calls), "status": status.map_or_else(|it| it.message, |it| it.name().into())});
            (found != *wanted).then(|| format!("{}\ntick {tick}: {found}, not {wanted}", case["xml"].as_str().unwrap()))
        })
    };
    let mut wrong: Vec<String> =
        lines.lines().flat_map(|line| [(line, false), (line, true)]).filter_map(differs).collect();
    wrong.sort_by_key(String::len);
    wrong.dedup();
    assert!(
        lines.lines().count() == 300 && wrong.is_empty(),
        "{} differ:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(4)].join("\n\n")
    );
}
