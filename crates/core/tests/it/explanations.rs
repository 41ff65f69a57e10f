use cunning_core::{Candidate, ExactValue, Reading, ReadingKind, Source, Status};
use serde_json::json;

#[test]
fn every_exact_value_survives_json() {
    let plain = Some(Box::new(ExactValue::Number(f64::NAN)));
    for exact in [
        ExactValue::Number(0.1 + 0.2),
        ExactValue::Number(f64::NAN),
        ExactValue::Number(f64::INFINITY),
        ExactValue::Vector([0.1, f32::NEG_INFINITY, f32::NAN]),
        ExactValue::Handle(Some(u64::MAX - 1)),
        ExactValue::Handle(None),
        ExactValue::Text("NaN".to_owned()),
        ExactValue::Term { source: "life(NaN)".to_owned(), plain },
    ] {
        let reading = Reading::new(ReadingKind::Call("f".to_owned()), "f()", exact);
        assert_eq!(serde_json::from_str::<Reading>(&json!(reading).to_string()).unwrap(), reading);
    }
    // The page would round a number this large.
    assert_eq!(json!(ExactValue::Handle(Some(1 << 60))), json!({ "handle": "1152921504606846976" }));
}

#[test]
fn an_options_place_is_in_json_as_text_and_as_fields() {
    let mut option = Candidate::new("run away", Status::Chosen, "");
    option.source = Some(Source::new("c:/a.asl", "\n\nx").place(2));
    let json = json!(option);
    assert_eq!(
        [&json["source"], &json["place"]],
        [&json!("c:/a.asl:3"), &json!({ "file": "c:/a.asl", "line": 3 })]
    );
    assert_eq!(serde_json::from_value::<Candidate>(json).unwrap(), option);
}
