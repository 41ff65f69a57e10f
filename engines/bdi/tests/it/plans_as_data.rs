use super::*;

#[test]
fn plans_are_added_at_either_end_and_removed_by_label() {
    assert_prints(
        r#"@old +!hi(X) <- .print(old, X). !go.
        +!go <- N = 1; .add_plan({ @last +!hi(X) <- .print(last, X) }); !hi(a); +{ @new +!hi(X) : X \== c <- .print(N, X) };
            !hi(b); !hi(c); .remove_plan([new, old]); !hi(d); .remove_plan("@last"); !hi(e).
        -!hi(X)[error(E)] <- .print(E)."#,
        "olda / 1b / oldc / lastd / no_relevant",
    );
}

#[test]
fn a_plan_stays_while_it_has_a_source() {
    assert_body_prints(
        r#"P = "@p +!a <- .print(a)."; .add_plan(P, ann); .add_plan(P, cy); .relevant_plans({+!a}, _, L); .print(L);
        .remove_plan(p); .remove_plan(p, ann); !a; .remove_plan(p, cy); !a"#,
        "[p[source(ann),source(cy)]] / a / no_relevant",
    );
    assert_body_prints(".add_plan({@p +!a}); .add_plan({@p +!b})", "wrong_arguments");
    assert_body_prints(".add_plan({+!a <- .prnt(1)})", "wrong_arguments");
}

#[test]
fn a_plan_that_removes_itself_runs_to_its_end() {
    assert_body_prints(
        ".add_plan({ @p +!a <- .remove_plan(p); .add_plan({+!b <- .print(b)}); for (.range(I, 1, 2)) { .wait(1); !b } }); !a",
        "b / b",
    );
}

#[test]
fn any_value_survives_in_an_added_plan() {
    assert_body_prints(
        r#"A =.. ["Odd name", [], []]; .concat("q\"", "\\", "n", B); C = [1 / 0, -2, 0.0001, n::~p[x], f(X, _, X)];
        .add_plan({ +!a(P, Q, R) <- P = A; if (Q = B) { R = C } elif (x) { y } else { (!p; !q) |&| !r } });
        !a(P1, Q1, R1); P1 == A; Q1 == B; .print(R1)"#,
        "[Infinity,-2,1.0E-4,n::~p[x],f(X,_,X)]",
    );
}

#[test]
fn a_plan_is_taken_apart_and_its_steps_run_one_by_one() {
    assert_prints(
        "b(10). @t +!g : b(10) <- ?b(X); +c(X); !h(X). +!h(X) : c(X) <- .print(ok, X). !go.
        +!go <- .relevant_plans({+!g}, [P]); P =.. [L, T, C, B]; .print(L, T, C); ?C; !run(B); Q =.. [m, {+!m}, true, B]; .print(Q).
        +!run({}) <- .print(end). +!run({H; R}) <- .print(H); H; !run(R).",
        "t[source(self)]{ +!g }b(10) / ?b(X) / +c(10) / !h(10) / ok10 / end / { @m +!m <- ?b(10); +c(10); !h(10) }",
    );
}

#[test]
fn a_variable_can_hold_a_body() {
    assert_body_prints(
        "B = { X = 2; while (not done) { .wait(5); +done } }; B; .print(X); S = .send(self, tell, a); S; T = {+b}; T; ?a & b;
        F = { .print(f); .fail }; F",
        "2 / f / ia_failed",
    );
}

#[test]
fn rules_are_added_listed_and_removed() {
    assert_prints(
        "n(1). n(2). big(X) :- n(X) & X > 1. !go.
        +!go <- R = { twice(Y) :- n(X) & Y = 2 * X }; +R[source(ann)]; +R[source(ann)]; .findall(Y, twice(Y), L); .print(L);
            .relevant_rules(twice(_), A); .print(A); .list_rules; -R[source(ann)]; not twice(_); -{ big(X) :- n(X) & X > 1 }.
        -!go[error(E)] <- .print(E).",
        "[2,4] / [{ twice(Y)[source(ann)] :- (n(X) & (Y = (2*X))) }] / big(X)[source(self)] :- (n(X) & (X > 1)). / \
         twice(Y)[source(ann)] :- (n(X) & (Y = (2*X))). / ia_failed",
    );
}

#[test]
fn a_wait_sees_a_rule_that_is_added() {
    assert_prints(
        "!a. !b. +!a <- .wait(ready); .print(go). +!b <- .wait(5); +{ ready :- fuel }; +fuel.",
        "go",
    );
}

#[test]
fn an_intention_can_read_its_own_stack() {
    assert_prints(
        "!go. @a +!go <- X = 1; !b(X); .print(end). @b +!b(N) <- .intention(_, S, [_, Below], current); .print(S, Below).",
        r#"runningim(a,{ +!go[source(self)] },{ !b(1); .print(end) },[map("X",1)]) / end"#,
    );
}

#[test]
fn one_agents_plans_are_its_own_and_outlast_a_reload() {
    let text =
        "@a +!a <- .print(a1). +!learn <- .remove_plan(a); +{ +!b <- .print(b) }. -!G <- .print(none).";
    let program = compile(text).unwrap();
    let (mut pupil, mut other) = (program.start("pupil", Seed(1)), program.start("other", Seed(1)));
    pupil.adopt("learn".into()).unwrap();
    think(&mut pupil, 0);
    pupil.reload(&compile(&text.replace("a1", "a2")).unwrap());
    for (agent, expected) in [(&mut pupil, ["b", "none"]), (&mut other, ["a1", "none"])] {
        ["a", "b"].into_iter().for_each(|goal| agent.adopt(goal.into()).unwrap());
        let mut lines = think(agent, 0);
        lines.sort();
        assert_eq!(lines, expected);
    }
    assert_eq!(pupil.picture().plan_changes, ["removed a", "added { @p__added2 +!b <- .print(b) }"]);
}

#[test]
fn adding_and_removing_takes_no_room_and_hoarding_is_refused() {
    let mut agent = start(
        "!go(0). +!go(6000) <- .print(done).
        +!go(N) <- +{ @p +!a <- N > -1 }; !a; .remove_plan(p); B = { X = N; X > -1 }; B; !go(N + 1).",
    );
    assert_eq!(run_all(std::slice::from_mut(&mut agent), 100_000_000).unwrap(), ["done"]);
    assert!(serde_json::to_string(&agent.save()).unwrap().len() < 2000);
    let hoarder =
        start("!go(0). +!go(N) <- +{ +!a(N) <- true }; !go(N + 1). -!go(N)[error_msg(M)] <- .print(N, M).");
    assert_eq!(
        run_all(&mut [hoarder], 100_000_000).unwrap(),
        ["4096an agent may add or change up to 4096 plans"]
    );
}
