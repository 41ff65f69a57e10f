use super::*;

/// The first file is the agent's own.
fn load(files: &[(&str, &str)]) -> Result<Program, Problems> {
    let open = |name: &str| {
        let file = files.iter().find(|file| file.0 == name).ok_or_else(|| Problem::new("it is not there"))?;
        Ok(Source::new(name, file.1))
    };
    Program::compile(&with_included_files(&[open(files[0].0)?], open)?, &Vocabulary::new())
}

#[track_caller]
fn prints(files: &[(&str, &str)]) -> String {
    run_both_ways(&[("bob", load(files).unwrap())]).join(" / ")
}

const PURSE: (&str, &str) = (
    "ai/lib/purse.asl",
    "{ namespace(own, local) } own::gold(0). rich :- own::gold(G) & G > 5.
    @earn +!earn(N) : own::gold(G) <- .wait(1); -+own::gold(G + N); .count(::rich, R); X = rich; .print(this_ns, G + N, R, X).",
);

#[test]
fn an_include_is_read_in_its_place_from_the_folder_of_its_file() {
    let files = [
        (
            "ai/bob.asl",
            r#"v(1). { include("lib/a.asl") } v(4). { include("b.asl") } !go. +!go <- .findall(X, v(X) & r, L); .print(L)."#,
        ),
        ("ai/lib/a.asl", r#"v(2). { include("../b.asl") }"#),
        ("ai/b.asl", "v(3). r :- true."),
    ];
    assert_eq!(prints(&files), "[1,2,3,4]");
}

#[test]
fn each_namespace_has_its_own_copy_of_a_module() {
    let bob = r#"{ include("lib/purse.asl", a) } { include("lib/purse.asl", b) } !go.
        +!go <- !a::earn(4); !b::earn(1); N = a; !N::earn(2); not own::gold(_); not _::gold(_); ?M::rich; .print(M)."#;
    assert_eq!(prints(&[("ai/bob.asl", bob), PURSE]), "a40rich / b10rich / a61rich / a");
}

#[test]
fn a_module_can_be_included_while_running() {
    let bob = r#"!go. +!go <- .include("lib/purse.asl", N); !N::earn(7); .include("lib/purse.asl", N); !N::earn(1);
        if (true) { .include("start.asl") }. +ready <- .print(ready)."#;
    let start = ("ai/start.asl", "ready. !hello. +!hello <- .print(hello).");
    assert_eq!(prints(&[("ai/bob.asl", bob), PURSE, start]), "ns171rich / ns181rich / ready / hello");
}

#[test]
fn a_reload_takes_up_an_edited_module_and_finishes_its_old_plan() {
    for include in [r#"{ include("lib/purse.asl", a) } +!go <-"#, r#"+!go <- .include("lib/purse.asl", a);"#]
    {
        let bob = format!("!go. {include} !a::earn(4); !a::earn(2).");
        let mut agent = load(&[("ai/bob.asl", &bob), PURSE]).unwrap().start("bob", Seed(1));
        think(&mut agent, 0);
        let (bob, edited) = (("moved/bob.asl", &*bob), PURSE.1.replace("R, X)", "new)"));
        agent.reload(&load(&[bob, ("moved/lib/purse.asl", &edited)]).unwrap());
        assert_eq!([think(&mut agent, 1), think(&mut agent, 1)].concat(), ["a40rich", "a6new"]);
    }
}

#[test]
fn triggers_and_messages_have_namespaces() {
    assert_prints(
        "{ begin namespace(red) } hp(3). +hit(N) : hp(H) & default::armour(A) <- B = hp(H + A - N); -+B; ?hp(X); .print(X). { end }
        armour(1). !go. +!go <- +red::hit(2); +blue::~hit(1)[hard]; .send(self, tell, green::~hit(5)); +default::hit(0).
        +N::~hit(D)[source(S)] <- .print(N, D, S). +hit(_) <- .print(plain).",
        "2 / blue1self / green5self / plain",
    );
}

#[test]
fn bad_includes_are_refused_at_their_place() {
    for (text, other, expected) in [
        (r#"{ include("../a.asl") }"#, "", "ai/bob.asl:1:11: is outside the folder"),
        (r#"{ include("/etc/a.asl") }"#, "", "ai/bob.asl:1:11: is outside the folder"),
        (r#"{ include("b.asl") }"#, "", "ai/bob.asl:1:11: it is not there"),
        (r#"{ include("a.asl") }"#, r#"{ include("bob.asl") }"#, "ai/a.asl:1:11: make a circle"),
        (r#"+!g <- .include("a.asl")."#, "\n+!h <- .prnt.", "ai/a.asl:2:8: no internal action"),
        ("{ begin namespace(a) } b.", "", "ai/bob.asl:1:1: has no `{ end }`"),
        ("{ end }", "", "ai/bob.asl:1:1: follows no `begin`"),
        ("{ begin ebdg } { end }", "", "ai/bob.asl:1:9: not the arguments"),
    ] {
        let problem = load(&[("ai/bob.asl", text), ("ai/a.asl", other)]).err().unwrap().to_string();
        let (place, words) = expected.split_once(": ").unwrap();
        assert!(problem.contains(place) && problem.contains(words), "{problem}");
    }
}

#[test]
fn includes_that_multiply_are_refused() {
    let text = |level: usize| {
        format!(r#"{{ include("{}.asl") }}"#, level + 1).repeat(if level < 14 { 9 } else { 0 })
    };
    let files: Vec<(String, String)> = (0..15).map(|level| (format!("{level}.asl"), text(level))).collect();
    let files: Vec<(&str, &str)> = files.iter().map(|file| (&*file.0, &*file.1)).collect();
    assert!(load(&files).err().unwrap().to_string().contains("longer than the limit"));
}

#[test]
fn a_rule_can_be_registered_as_a_function() {
    assert_body_prints_with(
        r#"{ register_function("my.sum", 2, "sum") } { register_function("my.limit", 0, "limit") }
        sum(X, Y, S) :- .number(X) & S = X + Y. limit(10)."#,
        ".print(my.sum(5, my.sum(2, my.limit)) * 2); +total(my.sum(a, 1))",
        "34 / no_value",
    );
    assert_body_prints_with(r#"{ register_function("my.sin") }"#, "+total(my.sin(1))", "no_value");
}

#[track_caller]
fn assert_body_prints_with(before: &str, body: &str, expected: &str) {
    assert_prints(&format!("{before} !go. +!go <- {body}. -!go[error(E)] <- .print(E)."), expected);
}

#[test]
fn a_declarative_goal_tries_each_plan_once_until_it_is_believed() {
    assert_prints(
        "!open(door). { begin ebdg(open(D)) } +!open(D) <- .print(push). +!open(_) : key <- .print(unlock).
        +!open(D) <- .print(kick, D); +open(D); .print(never). { end }",
        "push / kickdoor",
    );
    assert_body_prints_with(
        "at(1). { begin dg(at(X)) } +!at(X) <- .print(walk, X). { end }",
        "!at(1); !at(2)",
        "walk2 / test_goal_failed",
    );
}

#[test]
fn commitments_end_as_their_patterns_say() {
    let digging = "+!gold <- .print(dig); .wait(10). { end } !gold. !news. +!news <- .wait(15);";
    assert_prints(&format!("{{ begin bc(gold) }} {digging} +gold."), "dig / dig");
    assert_prints(&format!("greed. {{ begin rc(gold, greed) }} {digging} -greed."), "dig / dig");
    assert_prints(
        &format!("greed. {{ begin omc(gold, flood, greed) }} {digging} +flood; .wait(1); -greed."),
        "dig / dig / dig",
    );
    assert_body_prints_with(
        "{ begin mg(warm) } +!warm <- .print(stoke); +warm. { end }",
        "-warm; ?warm",
        "stoke",
    );
    assert_body_prints_with(
        r#"{ sga("+order(X)", "X > 0", serve(X)) } +!serve(X) <- .print(X); .wait(10); .print(served)."#,
        "++order(1); .wait(1); ++order(2)",
        "1 / served",
    );
}

#[test]
fn directives_are_counted() {
    let each = |count: usize, line: &str| {
        (0..count).map(|it| line.replace('@', &it.to_string())).collect::<String>()
    };
    let nested = |count| each(count, "{ begin dg(g) } ") + "+!g <- +g. " + &each(count, "{ end } ");
    let locals = |count| each(count, "{ namespace(n@, local) } ") + "{ namespace(n0, local) }";
    let functions = |count| each(count, r#"{ register_function("my.f@", 0, "f") } "#) + "f(1).";
    for (at, past, message) in [
        (nested(16), nested(17), "deeper than the limit of 16"),
        (locals(100), locals(101), "100 local namespaces"),
        (functions(1000), functions(1001), "1000 registered functions"),
    ] {
        assert!(compile(&at).is_ok() && error(&past).message.contains(message), "{message}");
    }
}

#[test]
fn what_is_included_while_running_is_counted_by_files_and_by_length() {
    let text = r#"!go(1). +!go(I) <- .concat(n, I, S); .term2string(N, S); .include("a.asl", N); !!go(I + 1).
        -!go(I)[error_msg(M)] <- .print(I, " ", M)."#;
    // Each 32 bytes count as a word.
    let long = format!("b(\"{}\").", "a".repeat(32 * 100_000 - 6));
    for (included, refused) in [("b.", 257), (&*long, 11)] {
        let program = load(&[("bob.asl", text), ("a.asl", included)]).unwrap();
        assert_eq!(
            run_all(&mut [program.start("bob", Seed(1))], 10_000_000).unwrap(),
            [format!(
                "{refused} an agent may include 256 files while it runs, with 1000000 words and signs in all"
            )]
        );
    }
}
