use super::*;

const SAY: &str = "+!say(W, T) <- .wait(T); .print(W). +!slip(T) <- .wait(T); .fail.";

#[track_caller]
fn assert_forks(body: &str, expected: &str) {
    assert_prints(&format!("!go. +!go <- {body}. -!go <- .print(failed). {SAY}"), expected);
}

#[test]
fn one_fork_waits_for_all_and_the_other_for_the_first() {
    assert_forks(
        "!say(a, 30) |&| (!say(b, 10); !say(c, 10)) |&| .print(d); .print(end)",
        "d / b / c / a / end",
    );
    assert_forks("!say(a, 30) ||| !say(b, 10); !say(end, 50)", "b / end");
    assert_forks("!say(a, 30) |&| (!say(b, 50) ||| !say(c, 10)); !say(end, 50)", "c / a / end");
    assert_forks("!say(a, 10) |&| !say(b, 40) ||| !say(c, 20); !say(end, 50)", "a / c / end");
    assert_forks(
        "for (.range(I, 1, 2)) { !say(I, 10) |&| !say(-I, 20) }; .print(end)",
        "1 / -1 / 2 / -2 / end",
    );
}

#[test]
fn the_branch_that_passes_the_join_keeps_its_variables() {
    assert_forks(
        "(.wait(20); X = 1) |&| Y = 2; .print([X, Y]); (.wait(20); Z = 1) ||| Z = 2; .print(Z)",
        "[1,Y] / 2",
    );
}

#[test]
fn a_failure_ends_all_the_branches_of_one_fork_and_only_its_own_in_the_other() {
    assert_forks("!say(a, 30) |&| !slip(10) |&| !slip(10); .print(end)", "failed");
    let dropped = "warning: an intention is dropped: `.fail` failed";
    assert_forks("!say(a, 30) ||| !slip(10); .print(end)", &format!("{dropped} / a / end"));
    assert_forks("!say(a, 30) ||| !say(b, 20) |&| !slip(10); .print(end)", &format!("{dropped} / a / end"));
    assert_prints(
        &format!("!go. +!go <- !say(a, 30) |&| !slip(10); .print(end). -!slip(_). {SAY}"),
        "a / end",
    );
}

#[test]
fn a_goal_beneath_a_fork_is_ended_once() {
    for (ending, expected) in [("succeed_goal", "end"), ("fail_goal", "failed / end"), ("drop_intention", "")]
    {
        let text = format!(
            "!go. !stop. +!go <- !both; .print(end). +!both <- !say(a, 30) |&| (!say(b, 30) ||| !say(c, 30)).
            -!both <- .print(failed). +!stop <- .wait(10); .{ending}(both). {SAY}"
        );
        assert_prints(&text, expected);
    }
}

#[test]
fn forking_without_end_is_stopped() {
    let mut agent = start("!go. +!go <- !go |&| !go.");
    agent.memory_limit = 4 << 20;
    assert!(run_all(&mut [agent], 10_000_000).unwrap_err().message.contains("memory"));
}

#[test]
fn a_fork_finishes_its_old_plan_after_a_reload() {
    let text =
        format!("!go. +!go <- !say(a, 10) |&| (while (not x) {{ !say(b, 20); +x }}); .print(old). {SAY}");
    let mut agent = start(&text);
    think(&mut agent, 0);
    let states: Vec<String> = agent.picture().intentions.into_iter().map(|it| it.state).collect();
    assert_eq!(states, ["waiting 0.0 s, as a branch of 1 (|&|)"; 2]);
    agent.reload(&compile(&text.replace("old", "new")).unwrap());
    assert_eq!(think(&mut agent, 20), ["a", "b", "old"]);
}

#[test]
fn a_suspended_goal_waits_to_be_resumed_wherever_it_was() {
    let boss =
        "+!boss <- .suspend(job); .suspended(job, R); .print(R); .wait(50); .print(resuming); .resume(job).";
    for start in [
        "!boss. !job. +!job <- for (.range(I, 1, 5)) { true }; .print(done).",
        "!job. !later. +!later <- .wait(10); !boss. +!job <- .wait(20); .print(done).",
        "!job. !later. +!later <- .wait(10); !boss. +!job <- .wait(never, 20). -!job <- .print(done).",
        "!first. @[atomic] +!first <- !!job; .suspend(job); !!boss. +!job <- .print(done).",
        "!job. !later. +!later <- .wait(10); !boss. +!job <- !rest; .print(done). +!rest <- .suspend.",
    ] {
        assert_prints(&format!("{start} {boss}"), "suspended / resuming / done");
    }
}

#[test]
fn dropping_everything_spares_the_one_that_asks() {
    let rest = format!("!say(a, 20). !go. +later <- .print(later). {SAY}");
    let go = |action| {
        format!(
            r#"@[atomic] +!go <- .at("now +1 s", {{+later}}); !!say(b, 30); {action}; .print(on). {rest}"#
        )
    };
    assert_prints(&go(".drop_all_intentions"), "on / b");
    assert_prints(&go(".drop_all_events"), "on / a / later");
    assert_prints(&go(".drop_all_desires"), "on");
    assert_prints(&go(".drop_event(say(_, _))"), "on / a / later");
    assert_prints(&go(".drop_intention"), "a / b / later");
}

#[test]
fn events_can_be_raised_now_or_by_the_clock() {
    assert_prints(
        r#"!go. +!go <- .at("now +2 minutes", "+!ring(late)"); .at("now + 500", {+!ring(soon)}); .signal({+knock});
            .wait("+!ring(late)"); .print(heard).
        +!ring(W) <- .print(W, system.time). +knock[source(S)] : not knock <- .print(S)."#,
        "self / soon500 / heard / late120000",
    );
}

#[test]
fn a_goal_fails_at_its_deadline() {
    assert_prints(
        &format!(
            "!go. +!go <- !say(a, 10)[hard_deadline(20)]; !say(b, 50)[hard_deadline(30)]; .print(system.time).
            -!say(W, _)[error(E)] <- .print(W, E). {SAY}"
        ),
        "a / bdeadline_reached / 40",
    );
}

#[test]
fn a_goal_tells_of_its_states() {
    let watch = "^!job[state(S)] <- .print(S).";
    assert_prints(&format!("!job. +!job. {watch}"), "pending / executing / achieved / finished");
    let text = format!(
        "!job. !boss. +!job <- .wait(50). +!boss <- .wait(9); .suspend(job); .resume(job); .drop_desire(job). {watch}"
    );
    assert_prints(&text, "pending / executing / waiting / suspended / resumed / dropped / finished");
    assert_prints(
        &format!("!go. +!go <- !job. +!job <- .fail. -!go. {watch}"),
        "pending / executing / failed / finished",
    );
}

#[test]
fn an_agent_is_told_when_it_falls_idle_and_when_it_wakes() {
    assert_prints(
        "!go. +!go <- .print(a); .wait(10); true; true; .print(b). +jag_sleeping <- .print(z); .print(zz). +jag_awaking <- .print(up).",
        "a / z / zz / up / b / z / zz",
    );
}
