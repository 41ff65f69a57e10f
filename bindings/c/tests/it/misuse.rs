//! Each wrong call gets a status and a message, and harms nothing.

use std::ffi::{CStr, CString, c_void};
use std::ptr::{null, null_mut};
use std::sync::{Barrier, Mutex};

use cunning::CunningStatus::*;
use cunning::{CunningRole as Role, *};

type Behaviour<'a> = &'a mut dyn FnMut(&mut CunningCall);

unsafe extern "C" fn call_closure(user: *mut c_void, call: *mut CunningCall) {
    unsafe { (*user.cast::<Behaviour<'_>>())(&mut *call) }
}

fn message() -> String {
    unsafe { CStr::from_ptr(cunning_error_message()) }.to_str().unwrap().to_owned()
}

#[track_caller]
fn assert_fails(status: CunningStatus, expected: CunningStatus, says: &str) {
    assert!(status == expected && message().contains(says), "{status:?}: {}", message());
}

fn c(text: &str) -> CString {
    CString::new(text).unwrap()
}

fn vocabulary() -> CunningVocabulary {
    let mut words = 0;
    assert_eq!(unsafe { cunning_vocabulary_new(0, &mut words) }, CunningOk);
    words
}

/// With agent 1, who has this brain. Each word calls `behaviour`, or has no function if there is none.
fn runtime(
    words: &[(Role, &str)],
    behaviour: Option<&mut Behaviour<'_>>,
    (file, text): (&str, &str),
) -> CunningRuntime {
    let (declared, mut runtime) = (vocabulary(), 0);
    let (function, user) =
        behaviour.map_or((None, null_mut()), |it| (Some(call_closure as _), (&raw mut *it).cast()));
    unsafe {
        for (role, signature) in words {
            let status =
                cunning_declare(declared, *role as u32, c(signature).as_ptr(), null(), function, user);
            assert_eq!(status, CunningOk, "{}", message());
        }
        assert_eq!(cunning_runtime_new(declared, 1, &mut runtime), CunningOk);
        assert_eq!(cunning_vocabulary_free(declared), CunningOk);
        assert_eq!(cunning_load(runtime, c(file).as_ptr(), c(text).as_ptr()), CunningOk, "{}", message());
        assert_eq!(cunning_spawn(runtime, 1, c"bob".as_ptr(), c(file).as_ptr()), CunningOk);
    }
    runtime
}

const IDLE: (&str, &str) = ("a.scxml", "<scxml><state id='Idle'/></scxml>");
const ALERT: [(Role, &str); 1] = [(Role::CunningFact, "alert: boolean")];
const WATCH: (&str, &str) =
    ("a.scxml", "<scxml><state id='A'><transition cond='alert' target='B'/></state><state id='B'/></scxml>");

fn step(runtime: CunningRuntime) -> CunningStatus {
    unsafe { cunning_step(runtime, 0.1, null_mut()) }
}

#[test]
fn a_null_stale_or_wrong_handle_is_refused() {
    let (words, game) = (vocabulary(), runtime(&[], None, IDLE));
    assert_fails(step(0), CunningBadHandle, "0 is not the handle of a runtime");
    assert_fails(step(u32::MAX), CunningBadHandle, "not the handle");
    assert_fails(step(words), CunningBadHandle, "is a vocabulary, not a runtime");
    assert_fails(cunning_vocabulary_free(game), CunningBadHandle, "is a runtime");
    assert_eq!([step(game), cunning_runtime_free(game), cunning_runtime_free(0)], [CunningOk; 3]);
    runtime(&[], None, IDLE);
    assert_fails(step(game), CunningBadHandle, "has been freed");
    assert_fails(cunning_runtime_free(game), CunningBadHandle, "has been freed");
}

#[test]
fn bad_pointers_text_and_numbers_are_refused() {
    let game = runtime(&[], None, IDLE);
    let odd = CunningValue { r#type: 99, ..unsafe { std::mem::zeroed() } };
    let mut circle = CunningValue { r#type: CunningType::CunningList as u32, count: 1, ..odd };
    circle.items = &raw const circle;
    unsafe {
        assert_fails(cunning_load(game, null(), c"".as_ptr()), CunningBadArgument, "`name` is NULL");
        assert_fails(
            cunning_load(game, c"b.asl".as_ptr(), c"caf\xe9".as_ptr()),
            CunningBadText,
            "`b.asl` is not UTF-8 at byte 3",
        );
        assert_fails(cunning_tell(game, 1, c"e".as_ptr(), null(), 2), CunningBadArgument, "NULL");
        assert_fails(
            cunning_tell(game, 2, c"e".as_ptr(), null(), 0),
            CunningRefused,
            "no agent with the handle 2",
        );
        assert_fails(cunning_adopt(game, 1, &odd), CunningBadArgument, "`type` cannot be 99");
        assert_fails(cunning_adopt(game, 1, &circle), CunningBadArgument, "64 levels");
        assert_fails(
            cunning_restore(game, b"rubbish".as_ptr(), 7, null(), 0, null_mut()),
            CunningRefused,
            "save",
        );
        assert_fails(cunning_runtime_new(vocabulary(), 1, null_mut()), CunningBadArgument, "NULL");
        assert_fails(cunning_answer(null(), 0), CunningBadArgument, "only a callback");
        for seconds in [-1.0, f64::NAN, f64::INFINITY] {
            assert_fails(cunning_step(game, seconds, null_mut()), CunningBadArgument, "cannot step");
        }
        assert_fails(
            cunning_load(game, c"b.scxml".as_ptr(), c"<scxml>\n<stat/></scxml>".as_ptr()),
            CunningRefused,
            "`state`?",
        );
        assert_eq!((CStr::from_ptr(cunning_error_file()), cunning_error_line()), (c"b.scxml", 2));
    }
    assert_eq!(step(game), CunningOk);
}

#[test]
fn a_signature_with_a_mistake_shows_the_right_form() {
    for (role, signature, says) in [
        (Role::CunningFact, "health", "`health: number`"),
        (Role::CunningFact, "health: numbr", "did you mean `number`?"),
        (Role::CunningFact, "mood: string", "list the strings"),
        (Role::CunningInstantAction, "walk(place)", "walkTo(place: vector"),
        (Role::CunningInstantAction, "walk(a: number", "not a signature"),
        (Role::CunningQuery, "near(out Who, Radius)", "near(Radius: number, out Who)"),
        (Role::CunningCalculation, "far(): number", "`function` is NULL"),
    ] {
        let status = unsafe {
            cunning_declare(vocabulary(), role as u32, c(signature).as_ptr(), null(), None, null_mut())
        };
        assert!(status != CunningOk && message().contains(says), "{signature}: {}", message());
    }
}

#[test]
fn a_callback_can_neither_call_a_runtime_nor_free_one() {
    let (own, other, mut statuses) = (Mutex::new(0), runtime(&[], None, IDLE), Vec::new());
    let mut behaviour: Behaviour<'_> = &mut |_| {
        let own = *own.lock().unwrap();
        statuses = vec![step(own), cunning_runtime_free(own), step(other)];
    };
    let game = runtime(&ALERT, Some(&mut behaviour), WATCH);
    *own.lock().unwrap() = game;
    assert_eq!(step(game), CunningOk);
    assert!(statuses == [CunningInCallback; 3] && message().contains("within a callback"));
}

#[test]
fn a_second_thread_is_turned_away_and_may_come_later() {
    let (barrier, mut is_first) = (Barrier::new(2), true);
    let mut behaviour: Behaviour<'_> = &mut |_| {
        if std::mem::take(&mut is_first) {
            (0..2).for_each(|_| _ = barrier.wait());
        }
    };
    let game = runtime(&ALERT, Some(&mut behaviour), WATCH);
    std::thread::scope(|scope| {
        let first = scope.spawn(|| step(game));
        barrier.wait();
        let refusals = [step(game), cunning_runtime_free(game)];
        barrier.wait();
        assert_eq!((refusals, first.join().unwrap(), step(game)), ([CunningBusy; 2], CunningOk, CunningOk));
    });
}

/// Only the second call of `risky` fails, so the line must be that of the call and not of the word.
#[test]
fn a_failed_callback_is_placed_at_its_line_in_every_engine() {
    let calculation = [(Role::CunningCalculation, "risky(n: number): number")];
    let action = [(Role::CunningRunningAction, "risky(n: number)")];
    for (words, file, text, line) in [
        (
            &calculation,
            "a.scxml",
            "<scxml><state><transition cond='risky(1)'/>\n<transition cond='risky(2)'/></state></scxml>",
            2,
        ),
        (
            &action,
            "a.scxml",
            "<scxml><parallel><state><onentry><do action='risky(1)'/></onentry></state>\n\n<state><onentry><do action='risky(3)'/></onentry></state></parallel></scxml>",
            3,
        ),
        (
            &action,
            "a.xml",
            "<root><BehaviorTree><Parallel><risky n='1'/>\n<risky n='2'/></Parallel></BehaviorTree></root>",
            2,
        ),
        (&action, "a.asl", "!a. !b. +!a <- risky(1).\n+!b <-\nrisky(2). -!b.", 3),
        (
            &calculation,
            "a.asl",
            "!a. +!a : host.risky(1, 5) <- true.\n+!a : host.risky(2, 5) <- true. +!a.",
            2,
        ),
        (&calculation, "a.toml", "[way]\nleft = { base = 'risky(1)' }\nright = { base = 'risky(2)' }", 3),
    ] {
        let mut behaviour: Behaviour<'_> = &mut |call| {
            (call.result.number, call.progress) = (0.0, CunningProgress::CunningRunning as u32);
            match (unsafe { (*call.arguments).number }, call.phase) {
                (2.0, _) | (3.0, CunningPhase::CunningContinue) => {
                    _ = unsafe { cunning_fail(c"too far".as_ptr()) }
                }
                _ => {}
            }
        };
        let game = runtime(words, Some(&mut behaviour), (file, text));
        let status = match file {
            "a.toml" => unsafe { cunning_choose(game, 1, c"way".as_ptr(), null(), 0, null_mut()) },
            _ => (0..2).map(|_| step(game)).find(|&status| status != CunningOk).unwrap(),
        };
        assert_fails(
            status,
            CunningCallbackFailed,
            &format!("{file}:{line}: `risky` failed for the agent 1: too far"),
        );
        let mut fault = c"".as_ptr();
        assert!(unsafe { cunning_fault(game, 1, &mut fault) } == CunningOk && fault.is_null());
    }
}

#[test]
fn a_result_of_the_wrong_type_fails_and_the_agent_goes_on() {
    let mut calls = 0;
    let mut behaviour: Behaviour<'_> = &mut |call| {
        calls += 1;
        call.result.boolean = true;
        call.result.r#type = if calls > 2 { call.result.r#type } else { CunningType::CunningNumber as u32 };
    };
    let (game, mut is_in) = (runtime(&ALERT, Some(&mut behaviour), WATCH), false);
    assert_fails(step(game), CunningCallbackFailed, "must be a boolean, not a number (and 1 more)");
    assert_eq!([step(game), unsafe { cunning_is_in(game, 1, c"B".as_ptr(), &mut is_in) }], [CunningOk; 2]);
    assert!(is_in);
}

#[test]
fn a_crowd_reads_its_rows_and_lists_its_actions() {
    let words = [
        (Role::CunningFact, "home: vector"),
        (Role::CunningFact, "pace: 'walk' | 'run'"),
        (Role::CunningFact, "foe: handle"),
        (Role::CunningInstantAction, "wave()"),
        (Role::CunningRunningAction, "go(to: vector, how: 'run' | 'walk', whom: handle)"),
    ];
    let chart = "<scxml><state id='Go'><onentry><do action='go(home, pace, foe)'/></onentry>
        <transition event='go.done' target='Wave'/></state><state id='Wave'><onentry><do action='wave()'/></onentry></state></scxml>";
    let game = runtime(&words, None, ("a.scxml", chart));
    let crowd = |agents: &[u64], facts: &[f64]| unsafe {
        let mut actions = CunningActions { items: std::ptr::dangling(), count: 0 };
        let (count, cells) = (agents.len() as u32, facts.len() as u32);
        let status = cunning_step_crowd(
            game,
            0.1,
            agents.as_ptr(),
            count,
            facts.as_ptr(),
            cells,
            &mut actions,
            null_mut(),
        );
        let all = std::slice::from_raw_parts(actions.items, actions.count as usize);
        (
            status,
            all.iter()
                .map(|it| (it.agent, it.word, it.phase, it.arguments[..5].to_vec()))
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(unsafe { cunning_spawn(game, 2, c"ann".as_ptr(), c"a.scxml".as_ptr()) }, CunningOk);
    assert_fails(step(game), CunningBadArgument, "as a crowd");
    assert_fails(crowd(&[1], &[0.0]).0, CunningBadArgument, "5 each");

    let (start, facts) = (CunningPhase::CunningStart, [4.0, 5.0, 6.0, 0.0, -1.0, 1.0, 2.0, 3.0, 1.0, 9.0]);
    let (bob, ann) = (vec![1.0, 2.0, 3.0, 0.0, 9.0], vec![4.0, 5.0, 6.0, 1.0, -1.0]);
    assert_eq!(crowd(&[2, 1], &facts), (CunningOk, vec![(1, 1, start, bob), (2, 1, start, ann.clone())]));
    assert_eq!(
        [unsafe { cunning_finish(game, 1, 0, true, null_mut()) }, cunning_despawn(game, 2)],
        [CunningOk; 2]
    );
    assert_eq!(crowd(&[], &[]).1, [(2, 1, CunningPhase::CunningCancel, ann), (1, 0, start, vec![0.0; 5])]);

    assert_eq!(unsafe { cunning_spawn(game, 3, c"cy".as_ptr(), c"a.scxml".as_ptr()) }, CunningOk);
    assert_fails(
        crowd(&[], &[]).0,
        CunningCallbackFailed,
        "a.scxml:1: `home` failed for the agent 3: it has no row",
    );
}

#[test]
fn terms_are_counted_by_levels_by_parts_and_by_text_and_answers_together() {
    let zero = CunningValue { r#type: CunningType::CunningNumber as u32, ..unsafe { std::mem::zeroed() } };
    let term = |item: CunningValue, count: usize| CunningValue {
        r#type: CunningType::CunningTerm as u32,
        text: c"go".as_ptr(),
        items: vec![item; count].leak().as_ptr(),
        count: count as u32,
        ..zero
    };
    let nested = |levels| (0..levels).fold(zero, |inner, _| term(inner, 1));
    let long = c(&"a".repeat(32 * 1_000_000));
    let word = CunningValue { r#type: CunningType::CunningText as u32, text: long.as_ptr(), ..zero };

    // Items are counted before they are read, which spares this test from making them.
    let (million, mut messages) = (CunningValue { count: 999_999, items: null(), ..nested(1) }, Vec::new());
    let mut behaviour: Behaviour<'_> = &mut |_| {
        messages = (0..5).map(|_| unsafe { cunning_answer(&million, 1) }).map(|_| message()).collect();
    };
    let plans = ("a.asl", "!a. +!a : host.all(_). +!a. +!go(_).");
    let game = runtime(&[(Role::CunningQuery, "all(out X)")], Some(&mut behaviour), plans);
    assert_eq!(step(game), CunningCallbackFailed);
    assert!(messages[3].contains("NULL") && messages[4].contains("4000000 parts in all"), "{messages:?}");

    assert_eq!(unsafe { cunning_adopt(game, 1, &nested(64)) }, CunningOk);
    for goal in [nested(65), term(word, 1), CunningValue { count: 1_000_000, ..nested(1) }] {
        assert_fails(
            unsafe { cunning_adopt(game, 1, &goal) },
            CunningBadArgument,
            "64 levels and 1000000 parts",
        );
    }
}
