use crate::*;

fn refusal(text: &str) -> Problem {
    Tree::compile(
        &[file(text)],
        &words().leaf("Find(tries: int = 3, out path: Path)", "", |_, _| Progress::Failed),
    )
    .err()
    .unwrap_or_else(|| panic!("this loads: {text:.200}"))
    .0
    .remove(0)
}

#[test]
fn a_mistake_is_named_at_its_place() {
    for (text, marked, said) in [
        ("<Sequnce>[a]</Sequnce>", "<Sequnce", "did you mean `Sequence`?"),
        ("<walk place='{home}' giat='run'/>", "giat", "did you mean `gait`?"),
        ("<walk place='{home}'/>", "<walk", "needs the port `gait`"),
        ("<walk place='home' gait='run'/>", "home", "`{home}`"),
        ("<walk place='{health}' gait='run'/>", "{health}", "is a vector, but this is a number"),
        ("<walk place='{hoem}' gait='run'/>", "{hoem}", "did you mean `home`?"),
        ("<walk place='{home}' gait='rum'/>", "rum", "did you mean `run`?"),
        ("<Find tries='1.5'/>", "1.5", "a whole number"),
        ("<Find path='{health}'/>", "{health}", "the game's fact"),
        ("<Sequence><Find path='{p}'/><Find tries='{p}'/></Sequence>", "{p}", "`int` here, but a `Path`"),
        ("<Sleep msec='-1'/>", "-1", "from 0 up"),
        ("<Inverter>[a][b]</Inverter>", "<Inverter", "exactly one child"),
        ("<Switch2 variable='1'>[a][b]</Switch2>", "<Switch2", "exactly 3 children"),
        ("<Sequence/>", "<Sequence", "at least one child"),
        ("<Parallel success_count='3'>[a][b]</Parallel>", "3", "more than its 2 children"),
        ("<Precondition if='1' else='FAILED'>[a]</Precondition>", "FAILED", "did you mean `FAILURE`?"),
        ("<LoopInt queue='1;x'>[a]</LoopInt>", "1;x", "`x` is not an item"),
        ("<AlwaysSuccess _skipif='1'/>", "_skipif", "did you mean `_skipIf`?"),
        ("<AlwaysSuccess _while='1 &lt; 2 &amp;&amp; 2 < helth'/>", "helth", "did you mean `health`?"),
        ("<Script code='x += 1'/>", "x", "nothing writes `x`"),
        ("<Script code='health := 1'/>", "health", "cannot change"),
        ("<Script code='x := (1 +) * 2'/>", ")", "expected a value"),
        ("<Script code='x := twise(1)'/>", "twise", "did you mean `twice`?"),
        ("<Script code='x := twice(home)'/>", "home", "needs a number"),
        ("<SubTree ID='Main'/>", "<SubTree", "circle: `Main` uses `Main`"),
        ("<SubTree ID='Mian'/>", "<SubTree", "there is no tree `Mian`"),
        ("<ManualSelector>[a]</ManualSelector>", "<ManualSelector", "use a `Switch`"),
        ("<Achieve file='a.asl' goal='go'/>", "<Achieve", "only the runtime"),
        ("<root><BehaviorTree ID='A'>[a]</BehaviorTree><BehaviorTree ID='B'>[a]</BehaviorTree></root>", "<root", "main_tree_to_execute"),
        ("<root><include ros_pkg='a' path='b.xml'/></root>", "<include", "`ros_pkg` is not supported"),
        ("<root BTCPP_format='5'/>", "5", "3 and 4"),
        (
            "<root BTCPP_format='4' main_tree_to_execute='A'><BehaviorTree ID='A'><SubTree ID='B' _post='n := 1'/></BehaviorTree>
             <BehaviorTree ID='B'><ScriptCondition code='n'/></BehaviorTree></root>",
            "n",
            "pass it on with `n=\"{n}\"`",
        ),
    ] {
        let problem = refusal(text);
        let excerpt = problem.excerpt.as_ref().unwrap();
        let found: String = excerpt.text.chars().skip(excerpt.column as usize - 1).take(excerpt.length as usize).collect();
        assert!(found == marked && problem.to_string().contains(said), "{text}\n{problem}");
    }
}

#[test]
fn input_past_a_limit_is_refused_and_the_deepest_tree_runs() {
    let nested = |depth: usize| {
        format!("{}[a]{}", "<Inverter _while='1'>".repeat(depth - 1), "</Inverter>".repeat(depth - 1))
    };
    let mut rig = Rig::new(&nested(256), "");
    assert_eq!([rig.tick(), rig.halt()], ["a=R running", "halt(a)"]);
    let doubling: String = (0..40)
        .map(|it| format!("<BehaviorTree ID='{it}'><Sequence><SubTree ID='{0}'/><SubTree ID='{0}'/></Sequence></BehaviorTree>", it + 1))
        .collect();
    for text in [
        nested(257),
        nested(100_000),
        format!("<root main_tree_to_execute='0'>{doubling}<BehaviorTree ID='40'>[a]</BehaviorTree></root>"),
        format!("<Sequence>{}</Sequence>", "[a]".repeat(70_000)),
        format!("<Script code='{}1'/>", "(".repeat(5000)),
        format!("<Script code='1{}'/>", "+1".repeat(5000)),
        format!("<Script code='{}1'/>", "!".repeat(5000)),
        format!("<Script code='{}'/>", "1;".repeat(10_000)),
    ] {
        assert!(refusal(&text).message.contains("limit"), "{text:.100}");
    }
}

#[test]
fn an_agent_of_another_tree_is_refused() {
    let (mut rig, other) = (Rig::new("[a]", ""), Rig::new("<Inverter>[a]</Inverter>", ""));
    rig.agent = other.agent;
    rig.expect(&["this agent is of another tree"]);
}

#[test]
fn a_round_of_a_loop_counts_for_more_in_a_tree_with_long_attributes() {
    let ballast = format!("<AlwaysSuccess name='{}'/>", "x".repeat(200)).repeat(100);
    for (others, status) in [("", "success"), (&ballast, "`Repeat` goes round without end in one tick")] {
        let nodes =
            format!("<Sequence><Repeat num_cycles='6000'><AlwaysSuccess/></Repeat>{others}</Sequence>");
        Rig::new(&format!("<root BTCPP_format='3'><BehaviorTree ID='M'>{nodes}</BehaviorTree></root>"), "")
            .expect(&[status]);
    }
}
