use serde_json::{Value, json};

use crate::File;

const WEIGHTS: &str = r#"# Mine.
[act]
pick = "best"
fight.fit = { input = "health", to = 1_00 }   # tired men do not
"run!" = { base = 2, far = { input = "gap", points = [
  [0, 0], # close
  [8, 1],
] } }
fight.base = 3

[bark.hi]
base = 1 # usual

[bark.bye]
"#;

fn assert_edit(edit: Value, from: &str, to: &str) {
    assert!(WEIGHTS.contains(from));
    assert_eq!(File::new("a.toml", WEIGHTS).edit(edit).text(), WEIGHTS.replacen(from, to, 1));
}

#[test]
fn a_value_is_set_or_added_in_the_style_of_its_table() {
    let set = |path: &str, value: Value| json!({"type": "setKey", "path": path.split('.').collect::<Vec<_>>(), "value": value});
    let option = json!({"entries": [{"key": "base", "value": 1}]});
    assert_edit(set("act.fight.fit.to", json!(100)), "", "");
    assert_edit(set("act.fight.fit.to", json!(80.5)), "1_00", "80.5");
    assert_edit(set("act.fight.fit.low", json!(0.1)), "1_00", "1_00, low = 0.1");
    assert_edit(set("act.run!.far.points.0", json!([1, 0.5])), "[0, 0]", "[1, 0.5]");
    assert_edit(
        set("act.fight.when", json!("mood == 'mad'")),
        "base = 3",
        "base = 3\nfight.when = \"mood == 'mad'\"",
    );
    assert_edit(set("act.lie low", option.clone()), "base = 3", "base = 3\n\"lie low\" = { base = 1 }");
    assert_edit(set("bark.hi.loud", json!(2)), "# usual", "# usual\nloud = 2");
    assert_edit(set("bark.bye.base", json!(2)), "[bark.bye]", "[bark.bye]\nbase = 2");
    assert_edit(set("bark.eh", option), "[bark.bye]", "[bark.bye]\n\n[bark.eh]\nbase = 1");
    assert_edit(set("bark.floor", json!(0.1)), "\n[bark.hi]", "\n[bark]\nfloor = 0.1\n\n[bark.hi]");
}

#[test]
fn a_key_is_removed_wherever_it_is_written() {
    let remove = |path: &str| json!({"type": "removeKey", "path": path.split('.').collect::<Vec<_>>()});
    assert_edit(remove("act.run!.base"), "base = 2, ", "");
    assert_edit(remove("act.fight.fit.to"), ", to = 1_00", "");
    assert_edit(remove("bark.hi"), "\n[bark.hi]\nbase = 1 # usual\n", "");
    assert_edit(remove("bark.nothing"), "", "");
    let left = File::new("a.toml", WEIGHTS).edit(remove("act.fight")).text().to_owned();
    assert_eq!(
        left.lines().collect::<Vec<_>>(),
        WEIGHTS.lines().filter(|it| !it.starts_with("fight")).collect::<Vec<_>>()
    );
}

#[test]
fn the_table_has_each_key_once_in_the_order_of_the_file() {
    let table =
        serde_json::to_value(cunning_drawing::draw(&File::new("a.toml", WEIGHTS).0, &[]).unwrap()).unwrap();
    let act = table["entries"][0]["value"]["entries"].as_array().unwrap();
    assert_eq!(
        act.iter().map(|entry| entry["key"].as_str().unwrap()).collect::<Vec<_>>(),
        ["pick", "fight", "run!"]
    );
    assert_eq!(act[1]["at"], WEIGHTS.find("fight").unwrap());
    assert_eq!(
        act[2]["value"]["entries"][1]["value"]["entries"][1]["value"],
        json!([[0.0, 0.0], [8.0, 1.0]])
    );
}
