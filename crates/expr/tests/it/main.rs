//! The expression language, through a small host.

use cunning_core::{Problem, Seed, Source, Stream};
use cunning_expr::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

struct Yard;

impl Host for Yard {
    type Context<'a> = (&'a [[f32; 3]], Vec<String>);
}

const PLACES: &[[f32; 3]] = &[[3.0, 0.0, 4.0]];

fn vocabulary() -> Vocabulary<Yard> {
    Vocabulary::<Yard>::new()
        .fact("dog", "", |_| Some(Handle(0)))
        .fact("home", "", |_| [1.0, 2.0, 3.0])
        .function("placeOf(who)", "", |yard, who: Option<Handle>| yard.0[who.unwrap().0 as usize])
        .action("say(word, times)", "", |yard, (word, times): (Text, usize)| {
            yard.1.push(word.as_str().repeat(times))
        })
        .one_of("word", ["sit", "stay"])
        .naming(|_, handle| format!("dog-{}", handle.0))
}

struct Variables(f64, Stream);

impl Scope for Variables {
    fn name(&mut self, name: &str) -> Option<(Local, Type)> {
        (name == "health").then_some((Local(0), Type::Number))
    }

    fn names(&self) -> Vec<String> {
        vec!["health".into()]
    }
}

impl Frame for Variables {
    fn local(&self, _: Local) -> Value {
        self.0.into()
    }

    fn stream(&mut self) -> &mut Stream {
        &mut self.1
    }
}

fn variables() -> Variables {
    Variables(30.0, Seed(1).stream())
}

fn compile<T>(text: &str, form: impl Fn(Compiler<'_, Yard>) -> Result<T, Mistake>) -> Result<T, Problem> {
    let compiled = Compiler::new(text, &vocabulary(), &mut variables()).and_then(form);
    compiled.map_err(|mistake| mistake.placed(&Source::new("test", text), |at| at))
}

fn expression(text: &str) -> Result<Expr, Problem> {
    compile(text, |compiler| compiler.expression())
}

fn value(text: &str) -> Value {
    expression(text).unwrap().value(&mut variables(), &vocabulary(), &(PLACES, Vec::new()))
}

#[test]
fn operators_bind_as_in_javascript() {
    for (text, expected) in [
        ("1 + 2 * 3", "7"),
        ("(1 + 2) * 3", "9"),
        ("10 - 4 - 3", "3"),
        ("12 / 4 / 2", "1.5"),
        ("-7 % 4", "-3"),
        ("2 ** 3 ** 2", "512"),
        ("2 * -health", "-60"),
        (".5 + 1.5e1", "15.5"),
        ("true || false && false", "true"),
        ("1 < 2 == 2 >= 3", "false"),
        ("!0 && !'' && !null && !!'a' && !!dog", "true"),
        ("health <= 30 && health != 29 && health > 29", "true"),
        ("false ? 1 : true ? 2 : 3", "2"),
        ("'it\\'s' === \"it's\"", "true"),
        ("0 / 0 == 0 / 0", "false"),
        ("1 / 0 == Infinity", "true"),
        ("Math.max(1, health, 2) + min(4, 5) + clamp(9, 0, 1) + round(-1.5) + sign(0)", "34"),
    ] {
        assert_eq!(value(text).to_string(), expected, "{text}");
    }
}

#[test]
fn vectors_and_handles_pass_to_and_from_the_host() {
    assert_eq!(value("length(placeOf(dog))"), Value::Number(5.0));
    assert_eq!(value("placeOf(dog).z + home.y"), Value::Number(6.0));
    assert_eq!(value("(home - vec(1, 1, 1)) * 2 + -home / 2"), Value::Vector([-0.5, 1.0, 2.5]));
    assert_eq!(value("normalize(vec(0, 0, 0))"), Value::Vector([0.0; 3]));
    assert_eq!(value("distance(home, home + vec(0, 2, 0)) + dot(home, vec(0, 0, 1))"), Value::Number(5.0));
    assert_eq!(value("dog != null"), Value::Boolean(true));
}

#[test]
fn actions_run_in_order() {
    let mut yard = (PLACES, Vec::new());
    for call in compile("say('sit', 2); say(health > 50 ? 'sit' : 'stay', 1);", |text| text.calls()).unwrap()
    {
        call.run(&mut variables(), &vocabulary(), &mut yard);
    }
    assert_eq!(yard.1, ["sitsit", "stay"]);
}

#[test]
fn a_message_joins_strings_and_values() {
    let message = compile("1 + 2 + ' for ' + dog + ': ' + health / 4", |text| text.message()).unwrap();
    assert_eq!(message.render(&mut variables(), &vocabulary(), &(PLACES, Vec::new())), "3 for dog-0: 7.5");
}

#[test]
fn chance_comes_up_as_often_as_asked() {
    let (chance, mut frame, words) = (expression("chance(0.25)").unwrap(), variables(), vocabulary());
    let hits = (0..4000).filter(|_| chance.value(&mut frame, &words, &(PLACES, Vec::new())).holds()).count();
    assert!((900..1100).contains(&hits), "{hits}");
}

#[test]
fn a_verdict_gives_the_part_that_failed_and_what_it_read() {
    let condition = expression("health > 0 && (health < 10 || dog == null) && chance(1)").unwrap();
    let verdict = condition.explain(&mut variables(), &vocabulary(), &(PLACES, Vec::new()));
    assert_eq!((verdict.holds, verdict.condition.as_str()), (false, "(health < 10 || dog == null)"));
    let readings: Vec<_> =
        verdict.readings.iter().map(|read| format!("{}={}", read.name, read.value)).collect();
    assert_eq!(readings, ["health=30", "dog=dog-0"]);
}

#[test]
fn a_mistake_has_its_column_and_a_way_out() {
    for (text, column, says) in [
        ("1 + helth", 5, "did you mean `health`?"),
        ("health = 3", 8, "`==`"),
        ("health + home", 8, "a number and a vector"),
        ("dog == 1", 5, "a handle and a number"),
        ("health.x", 7, "only a vector"),
        ("placeOf(3)", 9, "wants a handle"),
        ("placeOf()", 1, "takes (handle)"),
        ("placeOf", 1, "is a function"),
        ("dog()", 1, "is a fact"),
        ("say('sit', 1)", 1, "is an action"),
        ("'a' + 1", 5, "only in a log"),
        ("'open", 1, "closing quote"),
        ("(1 + 2", 7, "expected `)`"),
        ("1 2", 3, "expected an operator"),
        ("", 1, "expected a value"),
        ("health\u{a0}+ größe2.äußere", 10, "`größe2.äußere`"),
        ("health×2", 7, "`×` has no meaning"),
        ("true ? 1 : 'a'", 8, "one side"),
    ] {
        let problem = expression(text).unwrap_err();
        assert!(problem.to_string().contains(says), "{text}: {problem}");
        assert_eq!(problem.excerpt.unwrap().column, column, "{text}");
    }
    let problem = compile("say(true ? 'sit' : 'stey', 1)", |text| text.calls()).unwrap_err();
    assert_eq!(problem.help.unwrap(), "did you mean `stay`?");
}

#[test]
fn nesting_past_the_limit_is_refused() {
    for repeated in ["(", "!", "1+", "abs(", "true?1:", "2**"] {
        let problem = expression(&(repeated.repeat(2000) + "1")).unwrap_err();
        assert!(problem.message.contains("limit of 100"), "{repeated}: {problem}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Default::default() })]

    #[test]
    fn what_compiles_gives_a_value_of_its_type(text in "(health|home|dog|null|1|'é'|min\\(|vec\\(|\\.x|[-+*/<!?:(), é.]|==|&&){1,7}") {
        match expression(&text) {
            Ok(expr) => prop_assert_eq!(value(&text).kind(), expr.kind()),
            Err(problem) => prop_assert!(problem.excerpt.is_some()),
        }
    }

    #[test]
    fn simple_forms_agree_with_the_expression(symbol in "[-+*<>]|<=|>=|==", number in -2..3, health in -2..3) {
        let expr = expression(&format!("health {symbol} {number}")).unwrap();
        let health = f64::from(health);
        let value = expr.value(&mut Variables(health, Seed(1).stream()), &vocabulary(), &(PLACES, Vec::new()));
        match (expr.as_linear(), expr.as_bounds()) {
            (Some(linear), _) => prop_assert_eq!(f64::from_value(value).to_bits(), (health * linear.factor + linear.offset).to_bits()),
            (_, bounds) => prop_assert_eq!(value.holds(), bounds.unwrap().iter().all(|b| b.1.contain(health))),
        }
    }
}
