//! Leaves, decorators and controls of the host's own.

use crate::*;

fn with_nodes(text: &str, answers: &str) -> Rig {
    let words = words()
        .leaf("Halve(number: double = 8, inout total, out half: number)", "", |_, call| {
            let half = call.get::<f64>("number").unwrap() / 2.0;
            assert!(call.set("half", half) && !call.set("number", 0));
            call.set("total", call.get("total").unwrap_or(0.0) + half);
            Progress::Succeeded
        })
        .decorator("Cooldown(seconds: number = 0.25)", "", |_, call| match call.child {
            None if call.now.as_secs_f64() < call.memory[0] => NodeOrder::Answer(NodeStatus::Failure),
            None => NodeOrder::Tick(0),
            Some((_, status)) => {
                if status.is_finished() {
                    call.memory[0] = call.now.as_secs_f64() + call.get::<f64>("seconds").unwrap();
                }
                NodeOrder::Answer(status)
            }
        })
        .control("Alternate()", "", |_, call| match call.child {
            None => NodeOrder::Halt(call.memory[0] as usize),
            Some((child, NodeStatus::Idle)) => NodeOrder::Tick((child + 1) % call.children),
            Some((child, status)) => {
                call.memory[0] = child as f64;
                NodeOrder::Answer(status)
            }
        })
        .control("Spin(child: int)", "", |_, call| NodeOrder::Tick(call.get("child").unwrap()));
    Rig::with(words, text, answers)
}

#[test]
fn a_leaf_has_defaults_and_writes_its_outputs() {
    let mut rig = with_nodes(
        "<Sequence><Halve half='{x}' total='{sum}'/><Halve number='{x}' half='' total='{sum}'/></Sequence>",
        "",
    );
    rig.expect(&["success"]);
    assert_eq!([rig.get("x"), rig.get("sum")], [Some(4.into()), Some(6.into())]);
}

#[test]
fn a_decorator_and_a_control_keep_their_memory_in_the_agent() {
    with_nodes("<Cooldown>[a]</Cooldown>", "a=RS").expect(&[
        "a=R running",
        "a=S success",
        "failure",
        "failure",
        "a=R running",
    ]);
    let mut rig = with_nodes("<Alternate>[a][b][c]</Alternate>", "c=F");
    rig.expect(&["b=R running", "halt(b) c=F failure"]);
    let saved = rig.tree.save(&rig.agent).unwrap();
    rig.agent = rig.tree.restore(&saved, &mut rig.words.bind(&mut rig.stage)).unwrap().0;
    rig.expect(&["a=R running"]);
    assert_eq!(rig.halt(), "halt(a)");
}

#[test]
fn a_control_that_never_answers_or_names_no_child_is_a_fault() {
    with_nodes("<Spin child='0'><AlwaysSuccess/></Spin>", "")
        .expect(&["`Spin` goes round without end in one tick"]);
    with_nodes("<Spin child='1'><AlwaysSuccess/></Spin>", "")
        .expect(&["the game gave `Tick(1)`, which this node cannot do"]);
}

#[test]
fn a_model_that_is_written_from_a_vocabulary_reads_back_as_the_same_words() {
    let words = with_nodes("[a]", "").words.event("order.flank", &[], "Goes <round> & \"behind\".");
    let text = write_nodes_model(words.words().declared());
    assert!(
        text.contains(r#"<Condition ID="on_order_flank""#) && text.contains(r#"<Decorator ID="Cooldown">"#)
    );
    assert_eq!(
        read_nodes_model(&Source::new("model.xml", &text)).unwrap().unwrap(),
        words.words().declared()
    );
}
