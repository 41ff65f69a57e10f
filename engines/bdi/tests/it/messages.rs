use super::*;

#[track_caller]
fn talk(programs: &[(&str, &str)]) -> Vec<String> {
    run_both_ways(&Vec::from_iter(programs.iter().map(|(name, text)| (*name, compile(text).unwrap()))))
}

/// Without the restoring, for programs that end the run or one another.
fn talk_once(programs: &[(&str, &str)]) -> Vec<String> {
    let mut agents: Vec<_> =
        programs.iter().map(|(name, text)| compile(text).unwrap().start(name, Seed(1))).collect();
    run_all(&mut agents, 100_000).unwrap()
}

#[test]
fn what_is_told_belongs_to_its_sender() {
    let ann =
        "!go. +!go <- .send([bob, cy], tell, [gold(1), gold(2)]); .wait(10); .broadcast(untell, gold(1)).";
    let bob = "+gold(N)[source(S)] <- -gold(N); .print(N, S, .count(gold(N))). -gold(N) <- .print(lost, N).";
    assert_eq!(talk(&[("ann", ann), ("bob", bob), ("cy", "")]), ["1ann1", "2ann1", "lost1"]);
}

#[test]
fn a_question_tries_beliefs_and_then_plans() {
    let ann = "!go. +!go <- for (.member(Q, [has(_), price(_), nothing, broken])) { .send(bob, askOne, Q, A); .print(A) };
        .send(bob, askOne, slow, B, 20); .print(B); .send(bob, askOne, has(_)). +has(X)[source(S)] <- .print(X, S).";
    let bob = "has(axe). +?price(P)[source(ann)] <- P = 9. +?broken <- .fail. +?slow <- .wait(50).";
    let expected = ["has(axe)[source(bob)]", "price(9)[source(bob)]", "false", "false", "timeout", "axebob"];
    assert_eq!(talk(&[("ann", ann), ("bob", bob)]), expected);
}

#[test]
fn a_goal_can_be_given_and_taken_back() {
    let ann = "!go. +!go <- .send(bob, achieve, dig(0)); .wait(25); .send(bob, unachieve, dig(_)); .send(nobody, tell, x).
        -!go[error_msg(M)] <- .print(M).";
    let bob = "+!dig(N) <- .print(N); .wait(10); !dig(N + 1).";
    assert_eq!(talk(&[("ann", ann), ("bob", bob)]), ["0", "1", "2", "there is no agent `nobody`"]);
}

#[test]
fn two_agents_cannot_share_a_name() {
    assert!(run_all(&mut [start(""), start("")], 10).unwrap_err().message.contains("two agents"));
}

#[test]
fn sources_nest_and_answers_keep_their_annotations() {
    let ann =
        "!go. +!go <- .send(bob, askOne, v(_), A); .send(bob, askAll, v(_), B); .send(bob, askAll, w, C);
        .print(A, B, C); .send(bob, tell, x[sure, source(cy)]).";
    let bob = "v(1)[sure, source(cy)]. v(2). +x[source(S)[source(T)]] <- .print(S, T).";
    let first = "v(1)[source(bob)[source(cy)],sure]";
    assert_eq!(
        talk(&[("ann", ann), ("bob", bob)]),
        [&format!("{first}[{first},v(2)[source(bob)]][]"), "anncy"]
    );
}

#[test]
fn what_is_told_is_believed_before_the_next_message_is_read() {
    let ann = "!go. +!go <- .send(bob, tell, v(1)); .send(bob, askOne, v(_), v(X)); .print(X).";
    for own_plan in ["", "+!kqml_received(_, shout, _, _)."] {
        let bob = format!("!a. !a. !a. !a. +!a <- for (.range(I, 1, 20)) {{ I > 0 }}. {own_plan}");
        assert_eq!(talk(&[("ann", ann), ("bob", &bob)]), ["1"]);
    }
}

#[test]
fn a_question_that_waits_for_no_answer_gets_a_tell_or_an_untell() {
    let ann = "v(1)[source(bob)]. !go. +!go <- .send(bob, askOne, v(1)); .send(bob, askAll, w(_)).
        -v(X) <- .print(no, X). +w(X) <- .print(X).";
    assert_eq!(talk(&[("ann", ann), ("bob", "w(2). w(3).")]), ["no1", "2", "3"]);
}

#[test]
fn a_list_of_receivers_gives_a_list_of_answers() {
    let ann = "!go. +!go <- .send([bob, cy], askOne, v(_), A); .send([bob, cy], askOne, slow, B, 20);
        .send([], askOne, v(_), C); .print(A, B, C).";
    let lines = talk(&[("ann", ann), ("bob", "v(1). slow."), ("cy", "+?slow <- .wait(50).")]);
    assert_eq!(lines, ["[v(1)[source(bob)],false][slow[source(bob)]][]"]);
}

#[test]
fn a_program_can_take_messages_itself_and_leave_the_rest_to_the_usual_plans() {
    let ann = r#"!go. +!go <- .send(bob, askOne, name, N); .print(N); .send(bob, cfp, [1, 2]); .send(bob, achieve, wave);
        .send(bob, signal, knock); .wait(1); .send(bob, odd, 1). +!kqml_received(S, propose, P, _) <- .print(S, P)."#;
    let bob = r#"+!kqml_received(S, askOne, name, Id) <- .send(S, tell, "Bob B.", Id).
        +!kqml_received(S, cfp, L, Id) <- .send(S, propose, math.sum(L), Id). +!wave[source(S)] <- .print(wave, S).
        +knock[signal] : not knock <- .print(knock)."#;
    let mut lines = talk(&[("ann", ann), ("bob", bob)]);
    lines.sort();
    assert_eq!(
        lines,
        ["Bob B.", "bob3", "knock", "warning: nothing takes `odd` of `1` from `ann`", "waveann"]
    );
}

#[test]
fn plans_are_taught_asked_for_and_taken_back() {
    let ann = r#"@own +!jig(N) <- .print(jig, N). !go.
        +!go <- .plan_label(P, own); .send(bob, tellHow, [P, "+!hop <- .print(hop)."]); .send(bob, achieve, [jig(1), hop]);
            .send(bob, askHow, {+!bow}, L); .print(L); .send(bob, askHow, "+!bow"); .wait(10); !bow;
            .send(bob, untellHow, own); .send(bob, achieve, jig(2))."#;
    let bob = "@b +!bow <- .print(bow). -!jig(N) <- .print(forgot, N).";
    let expected = ["jig1", "hop", "[{ @b[source(bob)] +!bow <- .print(bow) }]", "bow", "forgot2"];
    assert_eq!(talk(&[("ann", ann), ("bob", bob)]), expected);
}

#[test]
fn the_directory_lists_services_and_tells_subscribers() {
    let ann = r#"!go. +!go <- .df_subscribe(smith); .wait(20); .df_search("smith", A); .wait(20); .df_search(smith, B);
        .all_names(N); .print(A, B, N). +provider(P, S)[source(df)] <- .print(P, S)."#;
    let bob = r#"!go. +!go <- .df_register("smith"); .wait(30); .df_deregister(smith)."#;
    let cy = "!go. +!go <- .wait(10); .df_register(smith, guild).";
    assert_eq!(
        talk(&[("ann", ann), ("bob", bob), ("cy", cy)]),
        ["bobsmith", "cysmith", "[bob,cy][cy][ann,bob,cy]"]
    );
}

#[test]
fn a_program_with_no_game_can_end_an_agent_or_the_run() {
    let ann =
        "!go. +!go <- .wait(1500); .kill_agent(bob, 1); .wait(2000); .all_names(N); .print(N); .stopMAS(100);
        .wait(200); .print(late). +jag_shutting_down(T) <- .print(ann, T).";
    let bob = "!tick. +!tick <- .print(tick); .wait(1000); !tick. +jag_shutting_down(T) <- .print(bob, T).";
    assert_eq!(talk_once(&[("ann", ann), ("bob", bob)]), ["tick", "tick", "bob1", "tick", "[ann]", "ann100"]);
    let game = Vocabulary::<()>::new().action("jump", "", |_, ()| ());
    let refusal = Program::compile(&[Source::new("ann", ann)], &game).err().unwrap().0.remove(0);
    assert!(refusal.message.contains("`.kill_agent` is only for programs that run with no game"));
}
