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
        "reacton(out(a), true, true).",
    ] {
        assert_eq!(laws(idle).warnings().len(), 1, "{idle}");
    }
    assert_eq!(laws(examples::FIGHT).warnings(), []);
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
