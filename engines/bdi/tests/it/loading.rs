use super::*;

#[test]
fn what_is_left_out_is_named_with_what_to_do_in_its_place() {
    for (text, feature, advice) in [
        ("+!a <- .print(1); { +!b <- .print(2). }", "sub-plans", "plans of their own"),
        ("+!a <- !b. { +!b <- .print(2). }", "sub-plans", "plans of their own"),
        ("+!a : true { +!b. }", "sub-plans", "plans of their own"),
        ("+!a <: done <- .print(1).", "goal conditions", "`.succeed_goal`"),
        ("^?a.", "only a goal to achieve", "^!goal"),
        ("+!a <- .save_agent(\"a.asl\").", "`.save_agent`", "touches no file"),
        ("+!a <- .clone(b).", "`.clone`", "start another"),
        ("+!a(F) <- .include(F).", "`.include`", "read when it is loaded"),
        (
            "{ include(\"$jasonJar/test/jason/inc/tester_agent.asl\") }",
            "not in the brain's folder",
            "copy the plans",
        ),
        ("{ begin logging } +!a. { end }", "no directive `logging`", "write out the plans"),
    ] {
        let problem = error(text);
        assert!(
            problem.message.contains(feature) && problem.to_string().contains(advice),
            "{text}: {problem}"
        );
    }
}

#[test]
fn a_mistake_has_its_place_and_advice() {
    for (text, column, words) in [
        ("+!a <- .prnt(1).", 8, "did you mean `.print`"),
        ("+!a <- X = math.sqr(2) + 1.", 12, "did you mean `math.sqrt`"),
        ("+!a <- .sort(L).", 8, "takes 2"),
        ("+!a : .wait(1).", 7, "only be a step"),
        ("+!a <- .send(b, tel, x).", 17, "did you mean `tell`"),
        ("+!a <- .print(1) .print(2).", 18, "expected `;` or `.`"),
        ("+!a <- .print(\"x).", 15, "string is not closed"),
        ("a. /* b", 4, "never closed"),
        ("a(1).b(2).", 5, "space after a full stop"),
        ("+!a : 3.", 7, "a condition is needed"),
        ("+!a <- if (b) { c }; else { d }.", 22, "follows no `if`"),
        ("+!a <- !Go(1).", 9, "small letter"),
        ("+!a <- !b", 10, "the text ends"),
    ] {
        let problem = error(text);
        assert!(
            problem.to_string().contains(words) && problem.excerpt.as_ref().unwrap().column == column,
            "{problem}"
        );
    }
}

#[test]
fn nesting_is_limited() {
    for (open, close) in [
        ("f(", ")"),
        ("[", "]"),
        ("(", ")"),
        ("-", ""),
        ("not ", ""),
        ("X ** ", ""),
        ("X + ", ""),
        ("a & ", ""),
        ("{", "}"),
        ("{ (!a; ", ")}"),
        ("{ +!a <- X = ", "}"),
    ] {
        let text = format!("p :- q({}x{}).", open.repeat(20_000), close.repeat(20_000));
        assert!(error(&text).message.contains("nested deeper"), "{open}");
    }
    assert!(error(&format!("+!a <- {}", "if (b) { ".repeat(20_000))).message.contains("nested deeper"));
    assert!(
        error(&format!("+!a <- if (b) {{}} {}.", "elif (b) {} ".repeat(20_000)))
            .message
            .contains("nested deeper")
    );
}

#[test]
fn warns_of_what_can_never_run() {
    let program = compile(
        "hungry. !eat.\n+!eat : hungy <- !cook(1).\n+!cook.\n+!cook : hungry.\n+!nap : false <- snore.",
    )
    .unwrap();
    let shown = |warning: &Problem| {
        (
            warning.excerpt.as_ref().unwrap().line,
            warning.message.clone(),
            warning.help.clone().unwrap_or_default(),
        )
    };
    let mut warnings: Vec<_> = program.warnings().iter().map(shown).collect();
    warnings.sort();
    let expected = [
        (2, "nothing supplies the belief `hungy/0`", "did you mean `hungry`?"),
        (2, "there is no plan for the goal `cook/1`", "there is `cook/0`"),
        (4, "this plan is never chosen: the one at bob.asl:3 always applies first", ""),
        (
            5,
            "there is no action `snore`",
            "with no environment it fails; a goal starts with `!`, and an internal action with `.`",
        ),
        (5, "this plan never applies", ""),
    ];
    assert_eq!(warnings, expected.map(|(line, message, help)| (line, message.to_owned(), help.to_owned())));
}

#[test]
fn a_name_that_is_compared_with_a_number_is_a_warning() {
    for (context, warnings) in
        [("stolen > 3", 1), ("not (0 == stolen)", 1), ("stolen(N) & N > 3 & N \\== few", 0)]
    {
        let program = compile(&format!("stolen(0). !feed. +!feed : {context} <- true.")).unwrap();
        let is_it = |it: &&cunning_core::Problem| {
            it.help.as_ref().is_some_and(|it| it.contains("`stolen(N) & N > 0`"))
        };
        assert_eq!(program.warnings().iter().filter(is_it).count(), warnings, "{context}");
    }
}

#[test]
fn a_file_from_windows_reads_the_same() {
    assert_eq!(run("\u{feff}!a. // note\r\n\r\n  +!a <- \t.print(1) ; \r\n.print(2)\r\n.  \r\n"), ["1", "2"]);
}

#[test]
fn scrambled_programs_never_panic() {
    let text = r#"p ( 1 , [ a | T ] ) [ x ] . q ( X ) :- p ( X , _ ) & not r | X = 2 . ! g ( Y ) . ! h . +! h <- .wait ( { + b ( Z ) } , 9 , E ) ;
        .send ( self , askOne , q ( W ) , A ) ; .fail_goal ( g ( _ ) ) . +! g ( X ) : q ( X ) <- for ( .member ( Y , [ 1 , X ] ) ) { -+ b ( Y + 1 ) ; ! k ( V ) } ;
        ? b ( N ) [ S | R ] ; .nth ( N , "ab" , C ) ; .abolish ( b ( _ ) ) ; G =.. [ f , [ C ] , R ] ; .findall ( X , ~ G , L ) . +! k ( f ( U ) ) . -! G <- .succeed_goal ( h ) ."#;
    let (tokens, mut dice, mut loaded): (Vec<&str>, _, _) =
        (text.split_whitespace().collect(), Seed(3).stream(), 0);
    for _ in 0..6000 {
        let mut changed = tokens.clone();
        for _ in 0..=dice.below(2) {
            changed[dice.below(tokens.len())] = dice.pick(&tokens).unwrap();
        }
        if let Ok(program) = compile(&changed.join(" ")) {
            let mut agent = program.start("bob", Seed(1));
            (agent.explains, agent.step_limit, loaded) = (true, 1000, loaded + 1);
            for _ in 0..12 {
                let _ = agent.think(Duration::from_millis(2), 5, &mut ());
                agent.picture();
                agent = program.restore(agent.save()).unwrap();
                (agent.explains, agent.step_limit) = (true, 1000);
            }
        }
    }
    assert!(loaded > 300, "{loaded}");
}
