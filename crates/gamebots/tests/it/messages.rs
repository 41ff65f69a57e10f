use cunning_gamebots::{Lines, Message, ParseError};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn a_value_runs_to_the_closing_brace_and_keys_ignore_case() {
    let message =
        Message::parse("INIT {Name Big {Al} {team 255}  {Skin }{Alt true} {At 1.5E2,-0.5, 3}\r\n").unwrap();
    assert_eq!((message.kind(), message.text("Name"), message.text("Skin")), ("INIT", Some("Big {Al"), None));
    assert_eq!((message.number("Team"), message.number("Skill")), (Ok(Some(255.0)), Ok(None)));
    assert_eq!((message.flag("Alt"), message.flag("Other")), (Ok(true), Ok(false)));
    assert_eq!(message.vector("At"), Ok(Some([150.0, -0.5, 3.0])));
}

#[test]
fn a_mistake_is_reported_with_its_column() {
    for (line, column, expected) in [
        ("{Id 1}", 1, "a message's type"),
        ("MOVE to", 6, "`{`"),
        ("MOVE { 1}", 7, "a key"),
        ("MOVE {A=1}", 8, "a space"),
        ("MOVE {A é", 10, "`}`"),
    ] {
        assert_eq!(Message::parse(line), Err(ParseError { column, expected }), "{line}");
    }
    for value in ["1,2", "1,2,3,4", "1,2,NaN", "1,inf,3", "1e10,0,0", "a,b,c"] {
        let error = Message::parse(&format!("MOVE {{A {value}}}")).unwrap().vector("A").unwrap_err();
        assert_eq!(error.to_string(), "expected three numbers at column 9", "{value}");
    }
    assert!(Message::parse("SHOOT {Alt 1}").unwrap().flag("Alt").is_err());
}

#[test]
fn numbers_are_written_without_an_exponent_and_whole_ones_without_a_point() {
    let mut lines = Lines::default();
    lines.message("A").with("B", [-0.001, 1e-7, 2e7]).with("C", -0.05).with("D", 30.0).with("E", f32::NAN);
    assert_eq!(lines.take(), "A {B 0,0,20000000} {C -0.05} {D 30} {E 0}\r\n");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_stays_one_value_of_one_line(name in prop::collection::vec(prop::sample::select(&['a', ' ', '{', '}', '\r', '\n', 'é'][..]), 1..20)) {
        let (name, mut lines) = (String::from_iter(name), Lines::default());
        lines.message("JOIN").with("Name", &name).with("Id", 7);
        prop_assert_eq!(lines.as_str().matches(['\r', '\n']).count(), 2);
        let message = Message::parse(lines.as_str()).unwrap();
        let kept = name.replace(['{', '}', '\r', '\n'], "_");
        prop_assert_eq!(message.fields().collect::<Vec<_>>(), [("Name", kept.as_str()), ("Id", "7")]);
    }

    #[test]
    fn a_number_comes_back_to_two_decimals(number in -1e6..1e6_f64) {
        let mut lines = Lines::default();
        lines.message("BEG").with("Time", number);
        let read = Message::parse(lines.as_str()).unwrap().number("Time").unwrap().unwrap();
        prop_assert!((read - number).abs() < 0.0051);
    }
}

#[test]
#[ignore = "needs CUNNING_DATA"]
fn every_line_of_pogamuts_recorded_exchange_is_read() {
    let folder = std::env::var("CUNNING_DATA").expect("CUNNING_DATA names the public data");
    let exchange = std::fs::read_to_string(format!("{folder}/gamebots/exchange.txt")).unwrap();
    let mut vectors = 0;
    for line in exchange.lines().map(|line| &line[2..]) {
        let message = Message::parse(line).unwrap();
        let fields: String = message.fields().map(|(key, value)| format!(" {{{key} {value}}}")).collect();
        assert_eq!(format!("{}{fields}", message.kind()), line.trim_end());
        for (key, _) in message.fields().filter(|field| field.1.contains(',')) {
            vectors += message.vector(key).unwrap().iter().count();
        }
    }
    assert!(vectors > 300, "{vectors}");
}
