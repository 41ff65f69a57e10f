use super::*;

fn talk(programs: &[(&str, &str)]) -> Vec<String> {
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
