use serde_json::Value;

use super::*;

fn beliefs(agent: &Agent) -> String {
    agent
        .beliefs()
        .map(|belief| belief.to_string().replace("[source(self)]", ""))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn an_intention_goes_on_where_its_plans_are_unchanged() {
    let mut agent =
        start("!go. +!go <- .print(start); .wait(10); !speak; .print(end). +!speak <- .print(old).");
    assert_eq!(think(&mut agent, 0), ["start"]);
    agent.reload(&compile("+!speak <- .print(new).\n!go.\n+!go <- .print(start); /* moved */\n .wait(10); !speak; .print(end).").unwrap());
    assert_eq!(agent.picture().intentions[0].levels[0].source.as_ref().unwrap().line, 4);
    assert_eq!(think(&mut agent, 10), ["new", "end"]);
}

#[test]
fn an_edited_plan_is_finished_as_it_was_and_so_cleans_up_after_itself() {
    let text = |word: &str, wait: &str| {
        format!(
            "+seen : not busy <- +busy; .print({word}); !respond; -busy; .print(free).
            +!respond <- .wait({wait}); !report. +!report <- .print({word})."
        )
    };
    for wait in ["3000", "{+arrived}"] {
        let mut agent = start(&text("old", wait));
        agent.perceive(["seen".into()]).unwrap();
        assert_eq!(think(&mut agent, 0), ["old"]);
        let edited = compile(&format!("\n\n{}", text("new", wait))).unwrap();
        let restored = edited.restore(agent.save()).unwrap();
        agent.reload(&compile(&text("between", wait)).unwrap());
        agent.reload(&edited);
        assert_eq!(
            agent.picture().intentions[0]
                .levels
                .iter()
                .filter_map(|it| it.source.as_ref())
                .map(|it| it.line)
                .min(),
            Some(1)
        );
        for mut agent in [edited.restore(agent.save()).unwrap(), restored, agent] {
            agent.perceive(["arrived".into()]).unwrap();
            assert_eq!(think(&mut agent, 3000), ["new", "free"]);
            agent.perceive(["seen".into()]).unwrap();
            assert_eq!(think(&mut agent, 0), ["new"]);
        }
    }
}

#[test]
fn a_goal_whose_edited_plan_might_never_end_is_tried_again_and_one_with_none_left_fails() {
    let outer = "!go. +!go <- .print(start); !get(X); .print(X). -!go <- .print(failed).";
    for stuck in ["while (true) { .wait(99) }", ".wait({+never})"] {
        for (plan, expected) in [("+!get(2).", "2"), ("", "failed")] {
            let mut agent = start(&format!("{outer} +!get(X) <- X = 1; {stuck}."));
            assert_eq!(think(&mut agent, 0), ["start"]);
            agent.reload(&compile(&format!("{outer} {plan}")).unwrap());
            assert_eq!(think(&mut agent, 0), [expected]);
        }
    }
}

#[test]
fn a_reload_keeps_beliefs_and_takes_up_rules_new_goals_and_facts_left_untouched() {
    let mut agent =
        start("hp(10). daring(1). relic. weak :- hp(H) & H < 5. !go. +!go <- -+hp(7); +seen(orc).");
    think(&mut agent, 0);
    agent.reload(
        &compile(
            "hp(20). daring(2). fresh. weak :- hp(H) & H < 9. !go. !test. +!test : weak <- .print(weak).",
        )
        .unwrap(),
    );
    assert_eq!(think(&mut agent, 0), ["weak"]);
    assert_eq!(beliefs(&agent), "daring(2) fresh hp(7) seen(orc)");
}

#[test]
fn a_fact_follows_the_file_whatever_else_has_happened_to_its_name() {
    for (before, body, after, expected) in [
        ("armed.", ".wait(9); +armed", "", ""),
        ("post(1). post(2).", "+post(3)", "post(2).", "post(3) post(2)"),
        ("post(1). post(2).", "+post(3)", "post(2). post(4).", "post(3) post(2) post(4)"),
        ("hp(10).", "-+hp(7)", "", "hp(7)"),
        ("reach(math.floor(2.5)).", "true", "", ""),
        ("", "-+count(3)", "count(0).", "count(3)"),
    ] {
        let mut agent = start(&format!("{before} !go. +!go <- {body}."));
        think(&mut agent, 0);
        agent.reload(&compile(&format!("{after} !go. +!go <- {body}.")).unwrap());
        assert_eq!(beliefs(&agent), expected, "{before} to {after}");
    }
}

#[test]
fn a_restored_agent_keeps_its_limits() {
    let program = compile("").unwrap();
    let mut agent = program.start("bob", Seed(1));
    (agent.step_limit, agent.memory_limit) = (12, 34);
    let saved = serde_json::from_value(serde_json::to_value(agent.save()).unwrap()).unwrap();
    let restored = program.restore(saved).unwrap();
    assert_eq!((restored.step_limit, restored.memory_limit), (12, 34));
}

#[test]
fn a_save_with_an_absurd_count_of_collections_goes_on_or_is_refused() {
    let program = compile("!go. +!go <- .set.create(S); .print(made).").unwrap();
    let saved = serde_json::to_string(&program.start("bob", Seed(1)).save()).unwrap();
    let damaged = saved.replace(r#""survivors":0"#, &format!(r#""survivors":{}"#, usize::MAX));
    assert_ne!(damaged, saved);
    let mut agent = program.restore(serde_json::from_str(&damaged).unwrap()).unwrap();
    assert_eq!(think(&mut agent, 0), ["made"]);

    let damaged = saved.replace(r#""made":0,"survivors""#, &format!(r#""made":{},"survivors""#, u64::MAX));
    assert!(program.restore(serde_json::from_str(&damaged).unwrap()).is_err());
}

#[test]
fn a_save_in_which_two_intentions_share_an_id_goes_on_with_an_edit() {
    let text = "!a. !b. +!a <- .wait({+y}). +!b <- !c; true. +!c <- .wait({+x}); .print(c).";
    let mut agent = compile(text).unwrap().start("bob", Seed(1));
    assert!(think(&mut agent, 0).is_empty());
    let saved = serde_json::to_string(&agent.save()).unwrap();
    let damaged = (0..9)
        .fold(saved.clone(), |it, id| it.replace(&format!(r#""id":{id},"frames""#), r#""id":1,"frames""#));
    assert_ne!(damaged, saved);
    let edited = compile(&text.replace(".wait({+x}); ", "")).unwrap();
    let mut agent = edited.restore(serde_json::from_str(&damaged).unwrap()).unwrap();
    assert_eq!(think(&mut agent, 0), ["c"]);
}

#[test]
fn an_event_costs_only_the_waits_that_it_may_end() {
    let text = "!go. +!go <- for (.range(I, 1, 2000)) { !!listen(I) }; .wait(1); for (.range(I, 2, 2000)) { +ring(I) }; +ring(_).
        +!listen(I) <- .wait({+ring(I)}); .print(I).";
    // The budget counts each waiting intention that is visited, and a scan of them all would take several times this.
    let lines = run_all(&mut [start(text)], 60_000).unwrap();
    assert_eq!(lines, (2..=2000).chain([1]).map(|number| number.to_string()).collect::<Vec<_>>());
}

#[test]
fn a_reload_at_any_step_leaves_an_agent_that_runs_and_saves() {
    let text = |mark: &str| {
        format!("!a(0, _). +!a(N, R) : N < 3 <- for (.range(I, 1, 2)) {{ !b(I, V); +c(V) }}; {mark} !a(N + 1, R). +!a(_, done) <- .print(done).
            +!b(I, f(I, _)) <- {mark} I > 1. -!b(_, g) <- {mark} .wait(1). -!b(_, _). +c(_) <- {mark} .wait(0).")
    };
    let edited = compile(&text("true; true;")).unwrap();
    for steps in 0..60 {
        let mut agent = start(&text(""));
        agent.think(Duration::ZERO, steps, &mut ()).unwrap();
        let was_done = agent.drain_output().count() == 1;
        agent.reload(&edited);
        let lines = run_all(&mut [edited.restore(agent.save()).unwrap()], 10_000).unwrap();
        assert_eq!(lines, vec!["done"; usize::from(!was_done)], "after {steps}");
    }
}

fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Number(_) => vec![value],
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn a_damaged_save_is_refused_or_harmless() {
    let program = compile("!a(_). +!a(X) <- for (.member(Y, [1, f(_)])) { !b(X, Y, Z); .print(Z) }. +!b(X, Y, [Y | W]) <- .wait(5); W = X.").unwrap();
    let mut agent = program.start("bob", Seed(1));
    think(&mut agent, 0);
    let (mut saved, mut refused) = (serde_json::to_value(agent.save()).unwrap(), 0);
    for (index, wrong) in
        (0..numbers(&mut saved).len()).flat_map(|index| [0, 1, 2, 5, 99].map(|wrong| (index, wrong)))
    {
        let mut damaged = saved.clone();
        *numbers(&mut damaged).remove(index) = wrong.into();
        match serde_json::from_value(damaged).ok().and_then(|saved| program.restore(saved).ok()) {
            Some(agent) => drop(run_all(&mut [agent], 1000)),
            None => refused += 1,
        }
    }
    assert!(refused > 30);
    saved["version"] = 3.into();
    assert!(
        program
            .restore(serde_json::from_value(saved).unwrap())
            .err()
            .unwrap()
            .message
            .contains("format version 3")
    );
}

#[test]
fn a_damaged_save_of_forks_added_plans_and_collections_is_refused_or_harmless() {
    let program = compile(
        r#"!go. !nap. +!nap <- .suspend. +!go <- .map.create(M); .map.put(M, a, 1); .at("now +1 s", {+late}); .df_register(s);
        +{ r(X) :- .map.key(M, X) }; +{ +!g(X) <- .wait(10); .list_plans; ?r(X); .intention(_, _, S); .print(S, M) };
        B = { !g(_) |&| (!g(_) ||| .wait(20)) }; B; .resume(nap)."#,
    )
    .unwrap();
    let mut agent = program.start("bob", Seed(1));
    think(&mut agent, 0);
    let json = serde_json::to_string(&agent.save()).unwrap();
    let mut refused = 0;
    for (at, _) in json.match_indices(|letter: char| letter.is_ascii_digit()) {
        let damaged = format!("{}{}{}", &json[..at], (json.as_bytes()[at] - b'0' + 3) % 10, &json[at + 1..]);
        let Some(mut agent) = serde_json::from_str(&damaged).ok().and_then(|it| program.restore(it).ok())
        else {
            refused += 1;
            continue;
        };
        (0..3).for_each(|_| drop(agent.think(Duration::from_secs(1), 1000, &mut ())));
        agent.picture();
    }
    assert!(refused > 50, "{refused}");
}
