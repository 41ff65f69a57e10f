//! Trees through their typed calls.

mod errors;
mod host_nodes;
mod nodes;
mod recorded;
mod reloading;
mod scripts;

use std::collections::BTreeMap;
use std::time::Duration;

use cunning_tree::*;

/// Each `Act` gives the next letter of its name's answers, and runs for ever if it has none.
#[derive(Default)]
struct Stage {
    answers: BTreeMap<String, Vec<u8>>,
    calls: Vec<String>,
    health: f64,
}

impl Host for Stage {
    type Context<'a> = Stage;
}

fn words() -> Vocabulary<Stage> {
    Vocabulary::<Stage>::new()
        .fact("health", "", |stage| stage.health)
        .fact("isHurt", "", |stage| stage.health < 50.0)
        .fact("home", "", |_| [1.0, 0.0, 2.0])
        .function("twice(n)", "", |_, n: f64| 2.0 * n)
        .action("say(words)", "", |stage, words: Text| stage.calls.push(words.to_string()))
        .running_action("walk(place, gait)", "", |stage, (to, gait): ([f32; 3], Text), call| {
            stage.calls.push(format!("{:?} {gait} to {}", call.phase, to[0]));
            Progress::Running
        })
        .one_of("gait", ["stroll", "run"])
        .event("noise", &[("loud", Type::Number)], "")
        .leaf("Act()", "", |stage, call| {
            if call.action.phase == Phase::Cancel {
                stage.calls.push(format!("halt({})", call.label));
                return Progress::Failed;
            }
            let letters = stage.answers.entry(call.label.to_string()).or_insert(vec![b'R']);
            let letter = letters[0];
            letters.rotate_left(1);
            stage.calls.push(format!("{}={}", call.label, letter as char));
            [Progress::Succeeded, Progress::Failed, Progress::Running]
                [b"SFR".iter().position(|&it| it == letter).unwrap()]
        })
}

/// A whole file, from a node alone. `[a]` is short for an `Act` of that name.
fn file(text: &str) -> Source {
    let text = text.replace('[', "<Act name='").replace(']', "'/>");
    match text.contains("<root") {
        true => Source::new("tree.xml", &text),
        false => Source::new(
            "tree.xml",
            &format!("<root BTCPP_format='4'><BehaviorTree ID='Main'>{text}</BehaviorTree></root>"),
        ),
    }
}

struct Rig {
    words: Vocabulary<Stage>,
    tree: Tree,
    agent: Agent,
    stage: Stage,
}

impl Rig {
    /// `answers` are such as `a=SF b=R`.
    #[track_caller]
    fn new(text: &str, answers: &str) -> Rig {
        Rig::with(words(), text, answers)
    }

    #[track_caller]
    fn with(words: Vocabulary<Stage>, text: &str, answers: &str) -> Rig {
        let tree = Tree::compile(&[file(text)], &words).unwrap();
        let answers = answers.split_whitespace().map(|it| it.split_once('=').unwrap());
        let answers = answers.map(|(name, letters)| (name.to_owned(), letters.into())).collect();
        Rig {
            agent: tree.start(Seed(1)),
            tree,
            words,
            stage: Stage { answers, health: 100.0, calls: Vec::new() },
        }
    }

    /// The calls of a tick 100 ms after the last, and then its status or its error.
    fn tick(&mut self) -> String {
        let status = self.tree.tick(
            &mut self.agent,
            Duration::from_millis(100),
            &mut self.words.bind(&mut self.stage),
        );
        self.stage
            .calls
            .push(status.map_or_else(|problem| problem.message, |status| status.name().to_owned()));
        std::mem::take(&mut self.stage.calls).join(" ")
    }

    #[track_caller]
    fn expect(&mut self, ticks: &[&str]) {
        assert_eq!(ticks.iter().map(|_| self.tick()).collect::<Vec<_>>(), ticks);
    }

    fn halt(&mut self) -> String {
        self.tree.halt(&mut self.agent, &mut self.words.bind(&mut self.stage)).unwrap();
        std::mem::take(&mut self.stage.calls).join(" ")
    }

    fn get(&self, key: &str) -> Option<Value> {
        self.tree.get(&self.agent, key)
    }
}
