use std::collections::BTreeSet;

use crate::*;

impl Rig {
    fn edit(&mut self, text: &str) -> ReloadReport {
        let saved = self.tree.save(&self.agent).unwrap();
        self.tree = Tree::compile(&[file(text)], &self.words).unwrap();
        let (agent, report) = self.tree.restore(&saved, &mut self.words.bind(&mut self.stage)).unwrap();
        self.agent = agent;
        report
    }
}

#[test]
fn a_running_node_goes_on_wherever_an_edit_leaves_it() {
    for (edited, next) in [
        ("<Sequence>[new][a]<Sequence>[b][c]</Sequence>[d]</Sequence>", "c=S d=R"),
        ("<Sequence><Sequence>[x]</Sequence>[a]<Sequence>[new][b][c][e]</Sequence></Sequence>", "c=S e=R"),
        ("<Sequence>[c][d]</Sequence>", "c=S d=R"),
        ("<Sequence>[a]<Sequence>[b]<ForceSuccess>[c]</ForceSuccess></Sequence>[d]</Sequence>", "c=S d=R"),
        ("<Fallback>[new]<Sequence>[a]<Sequence>[b][c]</Sequence>[d]</Sequence></Fallback>", "c=S d=R"),
        ("<Sequence>[d][a]<Sequence>[b]</Sequence>[c][e]</Sequence>", "c=S e=R"),
        ("<Sequence>[a]<Sequence>[b][e]</Sequence>[d]</Sequence>", "halt(c) e=R"),
        ("<Sequence>[a][d]</Sequence>", "halt(c) d=R"),
        ("[e]", "halt(c) e=R"),
    ] {
        let mut rig = Rig::new("<Sequence>[a]<Sequence>[b][c]</Sequence>[d]</Sequence>", "a=S b=S c=RS");
        rig.tick();
        let report = rig.edit(edited).to_string();
        assert_eq!(rig.tick(), format!("{next} running"), "{edited}");
        let (kept, dropped) = report.split_once("dropped").unwrap_or((&report, ""));
        assert!(if next.starts_with("halt") { dropped } else { kept }.contains("`c`"), "{report}");
    }
}

#[test]
fn what_an_edit_changes_starts_again_and_the_rest_of_the_blackboard_stays() {
    let text = |speed: &str, gait: &str, nerve: &str| {
        format!(
            "<root BTCPP_format='4'><BehaviorTree ID='Main'><ReactiveSequence>
               <RunOnce><Script code='speed := {speed}'/></RunOnce><RunOnce><Script code='ticks := 0'/></RunOnce><Script code='ticks += 1'/>
               <walk place='{{home}}' gait='{gait}'/></ReactiveSequence></BehaviorTree>
             <TreeNodesModel><SubTree ID='Main'><input_port name='nerve' default='{nerve}'/><input_port name='given' default='{nerve}'/></SubTree></TreeNodesModel></root>"
        )
    };
    let mut rig = Rig::new(&text("1", "run", "0.5"), "");
    rig.tree.set(&mut rig.agent, "given", 7).unwrap();
    rig.tick();
    rig.edit(&text("1.5", "stroll", "0.25"));
    rig.expect(&["Cancel run to 1 Start stroll to 1 running"]);
    assert_eq!(
        ["speed", "ticks", "nerve", "given"].map(|key| rig.get(key).unwrap()),
        [1.5, 2.0, 0.25, 7.0].map(Value::from)
    );
}

/// Each leaf has a name of its own.
fn random_tree(dice: &mut cunning_core::Stream, names: &mut Vec<usize>, depth: usize) -> String {
    const CONTROLS: [&str; 9] = [
        "Sequence",
        "Fallback",
        "ReactiveSequence",
        "ReactiveFallback",
        "SequenceWithMemory",
        "Parallel",
        "IfThenElse",
        "WhileDoElse",
        "TryCatch",
    ];
    const DECORATORS: [&str; 6] = [
        "Inverter",
        "RunOnce then_skip='0'",
        "Delay delay_msec='150'",
        "Repeat num_cycles='2'",
        "Precondition if='chance(0.7)'",
        "LoopInt queue='1;2'",
    ];
    let (tag, count) = match dice.below(4) {
        _ if depth == 0 => return format!("[{}]", names.swap_remove(dice.below(names.len().min(6)))),
        0 => (*dice.pick(&DECORATORS).unwrap(), 1),
        _ => (*dice.pick(&CONTROLS).unwrap(), 2 + dice.below(2)),
    };
    let mut child = |_| {
        let depth = dice.below(depth);
        random_tree(dice, names, depth)
    };
    format!("<{tag}>{}</{}>", (0..count).map(&mut child).collect::<String>(), tag.split(' ').next().unwrap())
}

#[test]
fn through_any_edits_no_action_is_left_running_or_halted_twice() {
    let (mut dice, mut kept) = (Seed(1).stream(), 0);
    let answers: String =
        (0..40).map(|name| format!("{name}={} ", ["RRS", "RF", "S", "RRRF"][name % 4])).collect();
    for _ in 0..300 {
        let mut next = || random_tree(&mut dice, &mut (0..40).collect(), 3);
        let (mut rig, mut running, mut texts) = (Rig::new(&next(), &answers), BTreeSet::new(), String::new());
        let mut calls: Vec<String> = Vec::new();
        for _ in 0..6 {
            calls.extend([rig.tick(), rig.tick()]);
            let text = next();
            kept += rig.edit(&text).kept.keys().filter(|item| item.name.parse::<u32>().is_ok()).count();
            texts += &format!("{text}\n");
        }
        calls.push(rig.halt());
        for call in calls.iter().flat_map(|calls| calls.split_whitespace()) {
            match call.split_once(['=', '(']) {
                Some(("halt", name)) => {
                    assert!(running.remove(name.trim_end_matches(')')), "{texts}{calls:?}")
                }
                Some((name, "R")) => _ = running.insert(name),
                Some((name, _)) => _ = running.remove(name),
                None => assert!(["running", "success", "failure"].contains(&call), "{texts}{calls:?}"),
            }
        }
        assert!(running.is_empty(), "{running:?}\n{texts}{calls:?}");
    }
    assert!(kept > 100, "{kept}");
}
