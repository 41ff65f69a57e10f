use super::*;

#[test]
fn a_mistake_is_reported_at_its_place() {
    for (text, column, expected) in [
        ("reaction(out(a), complation, true).", 18, "did you mean `completion`?"),
        ("reaction(ot(a), true, true).", 10, "did you mean `out/1`?"),
        ("reaction(time(soon), true, true).", 10, "`time` with a number"),
        ("reaction(out(a), true, (rd(b), helpr(1))). helper(_).", 32, "did you mean `helper/1`?"),
        ("reaction(out(a), true, far ? nope(1)).", 30, "not a primitive"),
        ("reaction(out(a), true, 1 <= 2).", 26, "`=<`"),
        ("reaction(out(a), true, in(a), out(b)).", 1, "expected `reaction(Event, Guards, Body)`"),
        ("reaction(out(a), true, true)", 29, "the text ends"),
        ("reaction (out(a), true, true).", 10, "no space between"),
        ("out(X) :- true.", 1, "cannot be defined"),
        (":- dynamic(a).", 1, "directives"),
        ("reaction(out(a), (post, \\+ in(b)), true).", 28, "cannot use `in`; move that to the body"),
        ("reaction(out(a), big(1), true).", 18, "there is no goal `big/1`"),
        ("reaction(out(a), true, getEnv(k, _)).", 24, "needs a resource"),
        ("reaction(out(a), true, b@c:d ? out(e)).", 24, "is not a node"),
        ("reaction(out(a), true, far ? spawn(job)).", 30, "starts no agents"),
        ("reaction(out(a), near(ph, a, 1), true).", 18, "`near/3` is not supported"),
        ("reaction(to(ph, _), true, true).", 10, "no position"),
        ("a :- stdout <- println(b).", 13, "there is no Java"),
        ("a :- assert(b).", 6, "keep facts as tuples"),
        ("a('open).", 3, "not closed"),
        ("a. /* open", 4, "never closed"),
        ("a(9007199254740993).", 3, "too large"),
        (&format!("a({}).", "[".repeat(5000)), 202, "limit of 200"),
        (&format!("a(0{}).", "+1".repeat(5000)), 3, "limit of 1000"),
    ] {
        let problem = Laws::compile(&Source::new("bad.rsp", text)).err().unwrap().0.remove(0);
        assert!(problem.to_string().contains(expected), "{problem}");
        assert_eq!(problem.excerpt.as_ref().unwrap().column, column, "{problem}");
    }
}

#[test]
fn what_can_never_fire_is_a_warning() {
    for idle in [
        "reaction(get, true, true).",
        "reaction(out(a), (pre, post), true).",
        "reaction(inp(a), internal, true).",
        "reaction(time(1), post, true).",
        "reaction(out(a), from_env, true).",
        "reaction(getEnv(k, _), operation, true).",
        "reacton(out(a), true, true).",
    ] {
        assert_eq!(laws(idle).warnings().len(), 1, "{idle}");
    }
    assert_eq!(laws(examples::FIGHT).warnings(), []);
}

#[test]
fn a_division_that_tucson_would_truncate_is_a_warning() {
    for (goal, count) in [
        ("_ is 1 + X / 2", 1),
        ("X / X > 1", 1),
        ("_ is X / 2.0", 0),
        ("_ is float(X) / 2", 0),
        ("out(X / 2)", 0),
    ] {
        assert_eq!(laws(&format!("half(X) :- {goal}.")).warnings().len(), count, "{goal}");
    }
}

#[test]
fn a_long_body_loads_and_damaged_text_never_panics() {
    assert_eq!(
        left(&format!("reaction(out(go), post, ({}out(end))).", "rd(go), ".repeat(900)), "out(go)"),
        "go end"
    );
    let mut dice = Seed(1).stream();
    let mut loaded = 0;
    for _ in 0..3000 {
        let mut letters: Vec<char> = examples::FIGHT.chars().collect();
        let at = dice.below(letters.len());
        letters[at] = *dice.pick(&"(),.;!-'\"|[]é_ X1\\".chars().collect::<Vec<_>>()).unwrap();
        if let Ok(laws) = Laws::compile(&Source::new("damaged.rsp", &letters.into_iter().collect::<String>()))
        {
            let mut board = Board::new("");
            board.centres.explains = true;
            board.centres.install("here", &laws);
            board.run("set([hp(a,1), hp(b,2)]) ; out(attack(a,b))");
            loaded += 1;
        }
    }
    assert!(loaded > 100);
}
