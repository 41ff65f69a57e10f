use crate::*;

const SOLDIER: &str = r##"<scxml>
  <state id="Wait">
    <transition event="order.flank" target="Go"><do action="say(_event.data.side)"/></transition>
  </state>
  <state id="Go">
    <onentry><send target="#_scxml_captain" event="noise"><param name="who" expr="foe"/></send></onentry>
  </state>
</scxml>"##;

#[test]
fn plans_and_charts_write_to_one_another_by_name_or_by_handle() {
    for address in ["soldier", "\"soldier\"", "handle(2)"] {
        let captain = format!(
            "!go. +!go <- .send({address}, tell, order_flank(3)). +noise(W)[source(S)] <- greet(W); .print(S)."
        );
        let mut game = Game::new(&[("captain.asl", &captain), ("soldier.scxml", SOLDIER)]);
        assert_eq!(game.play(4), ["say 3", "greet foe-0", "captain: soldier"], "{address}");
    }
}

#[test]
fn a_chart_answers_at_the_origin_of_its_mail_and_hears_of_a_wrong_address() {
    let captain = r##"<scxml><state><onentry><send target="#_scxml_ghost" event="noise"/></onentry>
        <transition event="error.communication"><send targetexpr="'#_scxml_' + 'soldier'" event="order.flank">
          <param name="side" expr="3"/></send></transition>
        <transition event="noise"><log expr="_event.origin + ' to ' + _sessionid"/></transition></state></scxml>"##;
    let soldier = SOLDIER.replace(r##"target="#_scxml_captain""##, r#"targetexpr="_event.origin""#);
    let log = Game::new(&[("captain.scxml", captain), ("soldier.scxml", &soldier)]).play(3);
    assert!(log.len() == 2 && log[0] == "say 3" && log[1].ends_with("#_scxml_soldier to captain"), "{log:?}");
}

#[test]
fn agents_have_their_own_names_and_a_broadcast_reaches_those_that_are_alive() {
    let plans =
        "+!guard(_) <- .broadcast(tell, hello). +hello[source(S)] <- .my_name(N); .print(N, \" hears \", S).";
    let mut game = Game::loading(&[("a.asl", plans)], 1);
    for (id, name) in [(1, "ann"), (2, "bob"), (3, "cy")] {
        game.runtime.spawn(Agent::new(Handle(id), name).brain("a.asl")).unwrap();
    }
    assert!(game.runtime.spawn(Agent::new(Handle(4), "bob").brain("a.asl")).is_err());
    assert!(game.runtime.spawn(Agent::new(Handle(3), "di").brain("a.asl")).is_err());
    game.runtime.despawn(Handle(2), &mut game.world);
    game.runtime.tell(ME, Input::Goal(literal("guard", ME))).unwrap();
    assert_eq!(game.play(2), ["cy: cy hears ann"]);
}

#[test]
fn mail_that_is_on_its_way_is_saved() {
    let files = [
        ("ann.asl", "+hello(W) <- greet(W)."),
        ("bob.asl", "!go. +!go : foe(F) <- .send(ann, tell, hello(F))."),
    ];
    let (mut game, mut loaded) = (Game::new(&files), Game::loading(&files, 1));
    assert_eq!(game.play(1), [""; 0]);
    loaded.world.first_foe += 100;
    loaded.runtime.restore(&game.runtime.save(), |old| Some(Handle(old.0 + 100)), &mut loaded.world).unwrap();
    assert_eq!(loaded.runtime.agents().collect::<Vec<_>>(), [Handle(101), Handle(102)]);
    assert_eq!(loaded.play(1), ["greet foe-0"]);
}

#[test]
fn a_handle_that_is_gone_becomes_null_and_its_agent_is_left_out() {
    let plans = "!go. +!go : foe(F) <- .wait(150); greet(F).";
    let mut game = Game::new(&[("ann.asl", plans), ("bob.asl", plans)]);
    game.play(1);
    game.runtime.restore(&game.runtime.save(), |old| (old == ME).then_some(old), &mut game.world).unwrap();
    assert_eq!(game.play(3), ["greet nobody"]);
}

#[test]
fn a_handle_too_large_for_a_float_is_exact_in_plans() {
    let mut game = Game::new(&[("me.asl", "!go. +!go : foe(F) <- greet(F).")]);
    game.world.first_foe = u64::MAX - 8;
    assert_eq!(game.play(1), ["greet foe-0"]);
}

#[test]
fn nobody_waits_for_ever_for_an_answer_that_cannot_come() {
    let asker = "!go. +!go <- .send(soldier, askOne, age(_), A); .print(A); .send(ghost, tell, hi). -!go <- .print(none).";
    let mut game = Game::new(&[("ann.asl", asker), ("soldier.scxml", SOLDIER)]);
    let log = game.play(3);
    assert!(log[0].contains("warning") && log[1..] == ["ann: false", "ann: none"], "{log:?}");

    let mut game = Game::new(&[("soldier.scxml", SOLDIER), ("captian.asl", "")]);
    game.runtime.tell(ME, Event::new("order.flank")).unwrap();
    assert!(game.play(1).concat().contains("did you mean `captian`?"));
}

#[test]
fn agents_of_any_engine_share_a_centre_by_mail() {
    let laws = "reaction(out(noise(W)), completion, out(job(W))).";
    let worker = "!go. +!go <- .send(captain, askOne, in(job(_)), in(job(W))); greet(W); .send(captain, askOne, job(_), A); .print(A).";
    let mut game = Game::new(&[("soldier.scxml", SOLDIER), ("captain.rsp", laws), ("worker.asl", worker)]);
    assert_eq!(game.play(3), [""; 0]);
    game.runtime.tell(ME, Event::new("order.flank").with("side", 1)).unwrap();
    assert_eq!(game.play(5), ["say 1", "greet foe-0", "worker: false"]);
}

#[test]
fn a_hosts_request_waits_and_is_served_later_unless_it_is_withdrawn() {
    let mut game = Game::new(&[("yard.rsp", "")]);
    let request =
        |game: &mut Game, who, text| game.runtime.request(ME, who, text, &mut game.world).map(|it| it.status);
    assert_eq!(request(&mut game, "orc", "in(job(_))"), Ok(ReplyStatus::Waiting));
    assert_eq!(request(&mut game, "elf", "in(job(_))"), Ok(ReplyStatus::Waiting));
    game.runtime.tell(ME, Input::Withdraw(Symbol::new("orc"))).unwrap();
    assert_eq!(request(&mut game, "boss", "out(job(1))"), Ok(ReplyStatus::Done(literal("job", 1))));
    assert!(
        request(&mut game, "boss", "ouy(job(1))").is_err() && request(&mut game, "boss", "out(X)").is_err()
    );
    assert_eq!(game.play(1), ["yard: served: in(job(1)) for elf"]);
}

type Way = fn(&mut Game);

const ASKER: &str = "!go. +!go <- .send(yard, askOne, in(job(_)), A); .print(A).";

fn put_job(game: &mut Game) {
    game.runtime
        .tell(ME, Input::Request { who: "boss".into(), call: literal("out", literal("job", 7)) })
        .unwrap();
}

#[test]
fn an_asker_is_answered_when_its_receiver_goes_away() {
    let ways: [Way; 2] = [
        |game| assert!(game.runtime.despawn(ME, &mut game.world)),
        |game| {
            drop(game.runtime.restore(&game.runtime.save(), |it| (it != ME).then_some(it), &mut game.world))
        },
    ];
    // After one step the question is unread, and after two it waits in the centre.
    for (go_away, steps) in ways.into_iter().flat_map(|way| [(way, 1), (way, 2)]) {
        let mut game = Game::new(&[("yard.rsp", ""), ("ann.asl", ASKER)]);
        game.play(steps);
        go_away(&mut game);
        assert_eq!(game.play(2), ["ann: false"]);
    }
    let mut game = Game::new(&[("yard.asl", "in(X) :- in(s(X)). in(job(X)) :- in(X)."), ("ann.asl", ASKER)]);
    let log = game.play(4);
    assert!(log[0].starts_with("yard is stopped") && log[1..] == ["ann: false"], "{log:?}");
}

#[test]
fn no_tuple_is_taken_for_an_asker_that_no_longer_waits() {
    const ANN: Handle = Handle(2);
    let (impatient, fickle) =
        (ASKER.replace("A);", "A, 150);"), format!("{ASKER} +noise(_) <- .drop_intention(go)."));
    let ways: [(&str, Way); 4] = [
        (ASKER, |game| assert!(game.runtime.despawn(ANN, &mut game.world))),
        (ASKER, |game| {
            drop(game.runtime.restore(&game.runtime.save(), |it| (it != ANN).then_some(it), &mut game.world))
        }),
        (&impatient, |game| assert_eq!(game.play(2), ["ann: timeout"])),
        (&fickle, |game| game.runtime.tell(ANN, Event::new("noise")).map(|()| drop(game.play(1))).unwrap()),
    ];
    for ((plans, give_up), steps) in ways.into_iter().flat_map(|way| [(way, 1), (way, 2)]) {
        let mut game = Game::new(&[("yard.rsp", ""), ("ann.asl", plans), ("bob.asl", ASKER)]);
        game.play(steps);
        give_up(&mut game);
        put_job(&mut game);
        assert_eq!(game.play(2)[1..], ["bob: in(job(7))[source(yard)]"], "{plans}");
    }
}

#[test]
fn an_answer_that_comes_with_the_timeout_counts() {
    let mut game = Game::new(&[("yard.rsp", ""), ("ann.asl", &ASKER.replace("A);", "A, 100);"))]);
    put_job(&mut game);
    assert_eq!(game.play(3)[1..], ["ann: in(job(7))[source(yard)]"]);
}

#[test]
fn an_answer_goes_only_to_the_brain_and_the_life_that_asked() {
    let asks = |what: &str| format!("!go. +!go <- .send(sage, askOne, {what}(_), A); .print({what}, A).");
    let sage = "+?slow(1) <- .wait(300). +?slower(2) <- .wait(600).";
    let mut game =
        Game::loading(&[("sage.asl", sage), ("a.asl", &asks("slow")), ("b.asl", &asks("slower"))], 1);
    game.runtime.spawn(Agent::new(ME, "sage").brain("sage.asl")).unwrap();
    let ann = game.runtime.spawn(Agent::new(Handle(2), "ann").brain("a.asl").brain("b.asl")).unwrap();
    assert_eq!(game.play(10), ["ann: slowslow(1)[source(sage)]", "ann: slowerslower(2)[source(sage)]"]);

    for what in ["slow", "slower"] {
        game.runtime.despawn(ann, &mut game.world);
        game.reload("a.asl", &asks(what));
        game.runtime.spawn(Agent::new(ann, "ann").brain("a.asl")).unwrap();
        assert_eq!(game.play(2), [""; 0]);
    }
    assert_eq!(game.play(10), ["ann: slowerslower(2)[source(sage)]"]);
}

#[test]
fn mail_that_spells_an_event_leaves_no_belief() {
    let plans = "!go. +!go <- .send(captain, tell, noise(null)); .send(captain, tell, noise(null)).";
    let mut game = Game::new(&[("bob.asl", plans), ("captain.asl", "+noise(W) <- greet(W).")]);
    assert_eq!(game.play(2), ["greet nobody"; 2]);
}

#[test]
fn a_slip_in_a_charts_mail_is_found_when_it_loads_or_else_when_it_arrives() {
    let soldier = SOLDIER.replace("\"who\"", "\"whom\"");
    let first =
        |chart: &str| CompiledBrain::inspect(&[Source::new("a.scxml", chart)], words().words()).remove(0);
    assert_eq!(first(&soldier).help.unwrap(), "did you mean `who`?");
    assert_eq!(
        first(&SOLDIER.replace("noise", "noize")).message,
        "there is no event `noize`, but there is `noise`"
    );

    let mut game = Game::new(&[("captain.asl", "+noise(W) <- greet(W).")]);
    game.runtime.add_kind("stranger", &["*"], Vocabulary::<In<World>>::new());
    let chart = r##"<scxml><state id="A"><onentry>
        <send target="#_scxml_captain" event="noise"><param name="whom" expr="1"/></send></onentry></state></scxml>"##;
    game.runtime.load(&[Source::new("a.scxml", chart)]).unwrap();
    game.runtime.spawn(Agent::new(Handle(2), "stranger").brain("a.scxml")).unwrap();
    assert!(game.play(2).pop().unwrap().contains("`noise` has no `whom`"));
}

#[test]
fn services_are_listed_while_their_agents_live_and_again_after_a_restore() {
    let buyer = "!go. +!go <- .df_subscribe(smith); !look. +!look <- .wait(100); .df_search(smith, L); .print(L); !look.
        +provider(P, _) <- .print(found, P).";
    let files = [("ann.asl", buyer), ("bob.asl", "!go. +!go <- .df_register(smith).")];
    let (mut game, mut loaded) = (Game::new(&files), Game::loading(&files, 1));
    assert_eq!(game.play(2), ["ann: foundbob", "ann: [bob]"]);
    loaded.runtime.restore(&game.runtime.save(), Some, &mut loaded.world).unwrap();
    assert_eq!(loaded.play(1), ["ann: [bob]"]);
    loaded.runtime.despawn(Handle(2), &mut loaded.world);
    assert_eq!(loaded.play(1), ["ann: []"]);
}

#[test]
fn a_plan_that_is_taught_may_ask_about_the_hosts_facts() {
    let teacher = r#"!go. +!go <- .send(bob, tellHow, "+!report : health(H) <- say(H)."); .wait(100); .send(bob, achieve, report)."#;
    let mut game = Game::new(&[("ann.asl", teacher), ("bob.asl", "")]);
    assert_eq!(game.play(2), ["say 94"]);
}

#[test]
fn letters_past_the_limit_of_one_step_are_dropped_with_one_warning() {
    let sends = r##"<send target="#_scxml_soldier" event="noise"/>"##.repeat(1000);
    let captain = format!("<scxml><state><transition event='noise'>{sends}</transition></state></scxml>");
    for (noises, warnings) in [(100, 0), (102, 1)] {
        let mut game =
            Game::new(&[("captain.scxml", &captain), ("soldier.scxml", "<scxml><state/></scxml>")]);
        (0..noises).for_each(|_| game.runtime.tell(ME, Event::new("noise")).unwrap());
        let said = game.play(1);
        let count = |words| said.iter().filter(|it| it.contains(words)).count();
        assert_eq!([count("limit of 100000 in one step"), count("10000 inputs waiting")], [warnings, 1]);
    }
}

fn with_little_budget(file: &str, text: &str, endless: u64) -> Game {
    let mut game = Game::loading(&[(file, text)], 1);
    let limits = Limits { endless: Some(endless), ..Limits::default() };
    game.runtime.spawn(Agent::new(ME, "me").brain(file).limits(limits)).unwrap();
    game
}

#[test]
fn the_events_of_one_turn_share_a_hundred_budgets() {
    let chart = r#"<scxml><datamodel><data id="n" expr="0"/></datamodel><state>
        <transition event="noise"><assign location="n" expr="40"/></transition>
        <transition cond="n > 0"><assign location="n" expr="n - 1"/></transition></state></scxml>"#;
    let mut game = with_little_budget("a.scxml", chart, 100);
    for (noises, is_stopped) in [(200, false), (200, false), (300, true)] {
        (0..noises).for_each(|_| game.runtime.tell(ME, Event::new("noise")).unwrap());
        let said = game.play(1).concat();
        assert_eq!(said.contains("the events that waited for one turn ran through"), is_stopped, "{said}");
    }
}

#[test]
fn a_centre_refuses_the_rest_of_a_turns_requests_once_they_have_cost_too_much() {
    let laws = "reaction(out(noise), completion, spin). spin :- spin.";
    let mut game = with_little_budget("a.rsp", laws, 4_000_000);
    (0..10).for_each(|_| {
        game.runtime
            .tell(ME, Input::Request { who: "elf".into(), call: literal("out", Symbol::new("noise")) })
            .unwrap()
    });
    let said = game.play(1);
    assert_eq!(said.iter().filter(|it| it.contains("so `out(noise)` is refused")).count(), 7, "{said:?}");
    let reply = game.runtime.request(ME, "elf", "out(quiet)", &mut game.world).unwrap();
    assert!(matches!(reply.status, ReplyStatus::Done(_)));
}
