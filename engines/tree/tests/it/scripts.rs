use crate::*;

fn run(code: &str) -> Rig {
    Rig::new(&format!("<Script code=\"{code}\"/>"), "")
}

#[test]
fn operators_bind_and_convert_as_in_behaviortree_cpp() {
    let cases: [(&str, Value); 20] = [
        ("1 + 2 * 3 - -4 / 2", 9.into()),
        ("7 / 2", 3.5.into()),
        ("0x10 | 3 & 1 ^ 0X1", 16.into()),
        ("~5", (-6).into()),
        ("1 + 1 & 3 == 2", true.into()),
        ("1 < 2 <= 2 < 3", true.into()),
        ("3 > 2 > 2", false.into()),
        ("0.1 + 0.2 == 0.3", true.into()),
        ("1 == 1.000001", false.into()),
        ("false || 1 && !0", true.into()),
        ("0 ? 1 : '' ? 2 : 3", 3.into()),
        ("true + true", 2.into()),
        ("'a' + 'b' .. 3 .. 0.5", "ab30.500000".into()),
        ("'abc' < 'abd' && '10' == 10", true.into()),
        ("(y := 2) * y", 4.into()),
        ("twice(health) + min(1, 2)", 201.into()),
        ("(2 * home - vec(0, 0, 1)).z", 3.into()),
        ("distance(home, -home / 1) > 4 && home == home && null == null", true.into()),
        ("chance(1) && !chance(0) && 0 <= random() < 1", true.into()),
        ("0; x += 2; x *= 3;; x -= 2; x /= 2;", 2.into()),
    ];
    for (code, value) in cases {
        let mut rig = run(&format!("x := {code}"));
        assert_eq!((rig.tick(), rig.get("x")), ("success".to_owned(), Some(value)), "{code}");
    }
}

#[test]
fn and_and_or_stop_early() {
    let mut rig = run("x := 0; false && (x = 1); true || (x = 2)");
    rig.tick();
    assert_eq!(rig.get("x"), Some(0.into()));
}

#[test]
fn what_cannot_be_worked_out_is_a_fault() {
    for (code, message) in [
        ("x := 1; x = 0.5", "`x` holds whole numbers, so it cannot take 0.5"),
        ("x := 'a'; x = 1", "`x` holds a string, so it cannot take the number 1"),
        ("x = 1; x := 2", "the entry `x` is not set"),
        ("x := y; y := 2", "the entry `y` is not set"),
        ("x := 'a' * 2", "`*` cannot take the string 'a' and the number 2"),
        ("x := 1.5 & 1", "`&` cannot take"),
        ("x := home < home", "`<` cannot take"),
        ("x := 'a'; y := twice(x)", "a number is needed here, not the string 'a'"),
        (&format!("x := 'ab'{}", "; x += x".repeat(12)), "longer than the limit of 4096"),
    ] {
        let said = run(code).tick();
        assert!(said.contains(message), "{code}: {said}");
    }
}

#[test]
fn set_blackboard_keeps_an_entrys_type_and_fails_with_no_source() {
    let mut rig = Rig::new(
        "<Sequence><Script code='n := 1'/><SetBlackboard output_key='n' value='7'/><SetBlackboard output_key='copy' value='{n}'/>
         <UnsetBlackboard key='n'/><SetBlackboard output_key='copy' value='{n}'/></Sequence>",
        "",
    );
    rig.expect(&["failure"]);
    assert_eq!([rig.get("n"), rig.get("copy")], [None, Some(7.into())]);
}

#[test]
fn a_no_break_space_is_no_part_of_a_name() {
    let mut rig = run("größe\u{a0}:=\u{3000}2");
    rig.tick();
    assert_eq!(rig.get("größe"), Some(2.into()));
}
