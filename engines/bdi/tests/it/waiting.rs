//! Many suspended intentions. The budget counts each one that is visited, so a scan of them all would run it out.

use super::*;

fn counted(numbers: impl Iterator<Item = u32>) -> Vec<String> {
    numbers.map(|number| number.to_string()).collect()
}

#[test]
fn a_change_of_belief_costs_only_the_conditions_that_read_it() {
    for (condition, change) in [("go(I)", "+go(I)"), ("not busy(I) & I > 0", "-busy(I)")] {
        let text = format!(
            "!m. +!m <- for (.range(I, 1, 2000)) {{ +busy(I); !!s(I) }}; .wait(1); for (.range(I, 1, 2000)) {{ {change} }}.
            +!s(I) <- .wait({condition}); .print(I)."
        );
        let mut agent = start(&text);
        assert_eq!(agent.think(Duration::ZERO, 30_000, &mut ()), Ok(Thought::Idle));
        let json = serde_json::to_string(&agent.save()).unwrap();
        let restored = compile(&text).unwrap().restore(serde_json::from_str(&json).unwrap()).unwrap();
        let [kept, restored] = [agent, restored].map(|mut agent| {
            let mut thoughts = Vec::new();
            for _ in 0..600 {
                agent.think(Duration::from_millis(1), 100, &mut ()).unwrap();
                thoughts.push(agent.drain_output().map(said).collect::<Vec<_>>());
            }
            thoughts
        });
        assert_eq!(kept.concat(), counted(1..=2000));
        assert_eq!(kept, restored);
    }
}

#[test]
fn a_condition_hears_every_change_that_can_make_it_true() {
    for (facts, condition, change) in [
        ("", "go(1)", "+go(_)"),
        ("", "go(X) & X > 0", "+go(1)"),
        ("", "go(f(I + 1))", "+go(f(2))"),
        ("", "never | ~go(I)", "+~go(1)"),
        ("", ".count(go(_)) == 2", "+go(1); +go(2)"),
        ("go(1).", "go(I)[sure]", "+go(1)[sure]"),
        ("go(1)[sure].", "not go(I)[sure]", "-go(1)[sure]"),
        ("!first. +!first <- +go(_).", "not go(I)", "-go(2)"),
        ("go(1).", "not go(I)", ".abolish(go(_))"),
        ("go(1).", "not go(I)", "-+go(2)"),
        ("go(X) :- ready(X).", "go(I)", "+ready(1)"),
        ("asks(ready).", "asks(Q) & Q", "+ready"),
        ("", "never | not .intend(b)", ".wait(1); !!c"),
    ] {
        let text = format!(
            "{facts} !b. !a(1). +!a(I) <- .wait({condition}); .print(woken). +!b <- .wait(5); {change}. +!c <- +tick."
        );
        assert_eq!([run(&text), run_restoring(&text)], [["woken"]; 2], "{text}");
    }
}

#[test]
fn a_condition_follows_the_rules_and_facts_of_a_reload() {
    let plans = "!a. +!a <- .wait(go(1) | not shut); .print(woken). +!poke <- +ready.";
    for edit in ["shut. go(X) :- ready.", ""] {
        let mut agent = start(&format!("shut. {plans}"));
        assert!(think(&mut agent, 0).is_empty());
        agent.reload(&compile(&format!("{edit} {plans}")).unwrap());
        assert!(think(&mut agent, 0).is_empty());
        agent.adopt("poke".into()).unwrap();
        assert_eq!(think(&mut agent, 0), ["woken"], "{edit}");
    }
}

#[test]
fn asking_for_a_goal_costs_only_the_intentions_that_may_have_it() {
    for (action, left) in
        [(".intend(s(I))", 1), (".drop_intention(s(I))", 2000), (".succeed_goal(s(I))", 2000)]
    {
        let text = format!(
            "!m. +!m <- for (.range(I, 1, 2000)) {{ !!s(I) }}; .wait(1); for (.range(I, 1, 1999)) {{ {action} }}.
            +!s(I) <- .wait(9); .print(I)."
        );
        assert_eq!(run_all(&mut [start(&text)], 70_000).unwrap(), counted(left..=2000), "{action}");
    }
}

#[test]
fn goals_among_many_are_found_in_order_however_they_were_bound_and_whenever_they_began() {
    let crowd = "+!crowd <- for (.range(I, 1, 9)) { !!idle(I) }; .wait(1). +!idle(_) <- .wait(never).";
    assert_prints(
        &format!(
            "{crowd} !m. +!m <- !crowd; !!s(3, a); !!s(_, b); !!outer; .wait(1); !show; !!s(2, d); .wait(1); !show;
                .drop_intention(s(2, _)); .findall(X, .intend(s(X, _)), L); .print(L).
            +!show <- .findall(W, .intend(s(2, W)), L); .print(L).
            +!outer <- !s(2, c). +!s(X, W) <- if (W == b) {{ X = 2 }}; .wait(never)."
        ),
        "[b,c] / [b,c,d] / [3]",
    );
    // The first to ask is itself waiting.
    assert_prints(
        &format!(
            "{crowd} !m. !asker. +!asker <- .wait(go & .intend(absent)).
            +!m <- !crowd; +go; if (.intend(asker)) {{ .print(found) }}."
        ),
        "found",
    );
}
