//! Five cases whose final tuples were recorded from TuCSoN.

use super::*;

pub const FIGHT: &str = "
    % The attacker wins
    reaction(out(attack(A,B)), completion,
      (in(attack(A,B)), in(hp(A,X)), in(hp(B,Y)), out(dead(B)), X >= Y, Z is X-Y+1, out(hp(A,Z)))).
    reaction(out(attack(A,B)), completion,
      (in(attack(A,B)), in(hp(A,X)), in(hp(B,Y)), out(dead(A)), Z is Y-X+1, out(hp(B,Z)))).
    reaction(out(dead(P)), internal, out(loot(P))).";

#[test]
fn a_trap_kills_on_the_second_step() {
    let text = "
        reaction(out(step(P,X,Y)), (operation, completion), in(step(P,X,Y))).
        reaction(out(step(P,X,Y)), (operation, completion), (rd(trap(X,Y,D)), in(hp(P,H)), H2 is H-D, out(hp(P,H2)))).
        reaction(out(hp(P,H)), internal, (H =< 0, in(hp(P,H)), out(dead(P)))).";
    let requests = "out(trap(2,3,7)) ; out(hp(goblin,10)) ; out(step(goblin,2,3)) ; out(step(goblin,2,4)) ; out(step(goblin,2,3))";
    assert_eq!(left(text, requests), "trap(2,3,7) dead(goblin)");
}

#[test]
fn a_lost_fight_is_rolled_back_with_what_it_triggered() {
    let requests = "out(hp(goblin,100)) ; out(hp(troll,200)) ; out(attack(goblin,troll))";
    assert_eq!(left(FIGHT, requests), "dead(goblin) hp(troll,101) loot(goblin)");
}

#[test]
fn chains_run_breadth_first() {
    let text = "
        reaction(out(go), completion, (log(a), out(ping))).
        reaction(out(ping), internal, log(c)).
        reaction(out(go), completion, log(b)).
        reaction(out(go), invocation, (no(go), log(i))).
        log(X) :- in(trace(L)), out(trace([X|L])).";
    assert_eq!(left(text, "out(trace([])) ; out(go)"), "go ping trace([c,b,a,i])");
}

#[test]
fn tuples_can_be_made_on_demand() {
    let mut board = Board::new(
        "reaction(in(ticket(_)), (operation, invocation), (in(next(N)), M is N+1, out(next(M)), out(ticket(N)))).
         reaction(inp(key), (completion, failure), (event_source(A), out(missed(A)))).",
    );
    assert_eq!(board.run("out(next(1)) ; in(ticket(X))"), "ticket(1)");
    assert_eq!(board.run("in(ticket(X))"), "ticket(2)");
    assert_eq!(board.run("inp(key)"), "failed");
    assert_eq!(board.tuples(), "next(3) missed(hero)");
}

#[test]
fn a_link_raises_the_alarm_and_a_timer_quiets_the_room() {
    let mut board = Board::new(
        "reaction(out(noise(R)), (operation, completion), barracks@localhost:20504 ? out(alarm(R))).
         reaction(time(900), true, (in(noise(R)), out(quiet(R)))).",
    );
    board
        .centres
        .install("barracks", &laws("reaction(out(alarm(R)), (link_in, completion), out(guard(R)))."));
    board.run("out(noise(crypt))");
    board.wait(899);
    assert_eq!(board.tuples(), "noise(crypt)");
    board.wait(1);
    assert_eq!([board.tuples(), board.tuples_of("barracks")], ["quiet(crypt)", "alarm(crypt) guard(crypt)"]);
}
