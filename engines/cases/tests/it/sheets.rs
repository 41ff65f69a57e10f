use cunning_cases::MarkerRule::{Classic, Optimistic};
use cunning_cases::*;

use crate::{learning, line, reward, summary};

fn written(base: &CaseBase<String>) -> String {
    let mut bytes = Vec::new();
    base.write_csv(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn read(text: &str) -> Result<CaseBase<String>, Problem> {
    CaseBase::from_csv(&Source::new("cases.csv", text), learning(Classic, None))
}

#[test]
fn a_base_comes_back_from_its_sheet_and_no_text_is_a_formula() {
    let awkward = ["plain", "Total", "=1+1", "@x", "-2", "12", "true", " padded ", "a,\"b\"\r\nc", ""];
    for rule in [Optimistic, Classic] {
        let mut base = line(rule, Some(2), &awkward);
        reward(&mut base, 2, 10.0, 3.0);
        reward(&mut base, 4, 10.0, -1.0);
        base.retain(&[0.25], "new".into(), 1.0);
        let (sheet, mut again) = (written(&base), base.clone());
        again.replace_from_csv(&Source::new("cases.csv", &sheet)).unwrap();
        assert_eq!(summary(&again), summary(&base));
        assert!(sheet.lines().all(|row| !row.split(',').nth(1).unwrap().starts_with(['=', '+', '-', '@'])));
    }
}

#[test]
fn a_sheet_reads_the_same_as_a_spreadsheet_saves_it() {
    let clean = summary(&read("solution,x\na,1\nb,2\n").unwrap());
    for messy in
        ["\u{feff}solution,x,_why\r\na,1,near\r\nb,2", "\n Solution , x ,\n\na, 1.0 ,\n,,\n\"b\",2,\n\n"]
    {
        assert_eq!(summary(&read(messy).unwrap()), clean);
    }
}

#[test]
fn numbers_read_the_same_in_any_countrys_spreadsheet() {
    let clean = summary(&read("solution,learnt,x,y\na b,1,0.25,1234.5\nc,0,1.125,1\n").unwrap());
    for messy in [
        "solution;learnt;x;y\na b;1;0,25;1.234,5\nc;0;1,125;1\n",
        "sep=;\nsolution;learnt;x;y\na b;TRUE;25 %;1\u{a0}234,5\nc;false;112,5%;TRUE\n",
        "Solution\n\"Cases, by Ann\";;\n\nsolution\tlearnt\tx\ty\na b\t1\t25%\t1,234.5\nc\t0\t1.125\t1\n",
        "solution,learnt,x,y\na b,1,\"0,25\",\"1234,5\"\nc,0,\"1,125\",1\n",
        "solution;learnt;x;y\na b;1;0.25;1.2345e3\nc;0;1.125;1\n",
    ] {
        assert_eq!(summary(&read(messy).unwrap()), clean, "{messy}");
    }
}

#[test]
fn a_slip_in_a_cases_own_column_does_not_become_a_feature() {
    for (slip, meant) in
        [("markr", "marker"), ("Evidense", "evidence"), ("use", "uses"), ("learned", "learnt")]
    {
        let problem = read(&format!("solution,{slip},x\na,1,2\n")).unwrap_err();
        assert!(problem.message.contains(&format!("misspelling of `{meant}`")), "{problem}");
        assert_eq!(
            read(&format!("solution,{slip},{meant}\na,1,\n")).unwrap().schema().features()[0].name,
            slip
        );
    }
}

#[test]
fn a_solution_is_a_number_only_among_numbers_that_lose_nothing() {
    fn solutions<S: serde::de::DeserializeOwned + Clone>(cells: [&str; 2]) -> Vec<S> {
        let text = format!("solution,x\n{},1\n{},2\n", cells[0], cells[1]);
        let base = CaseBase::<S>::import_csv(&Source::new("cases.csv", &text)).unwrap();
        base.cases().iter().map(|case| case.solution().clone()).collect()
    }
    assert_eq!(solutions::<serde_json::Value>(["1.9", "1.10"]), ["1.9", "1.10"]);
    assert_eq!(solutions::<serde_json::Value>(["1.9", "2"]), [1.9, 2.0]);
    assert_eq!(solutions::<f64>(["1.9", "1.10"]), [1.9, 1.1]);
    assert_eq!(solutions::<bool>(["TRUE", "false"]), [true, false]);
}

#[test]
fn a_new_base_gets_back_the_notes_and_the_settings_in_whichever_row_they_are() {
    let mut base = line(Classic, Some(2), &["a", "b", "c"]);
    reward(&mut base, 2, 10.0, 3.0);
    base.set_notes("{\"likes\": \"a, b\"}".into());
    let sheet = written(&base);
    let mut rows: Vec<&str> = sheet.lines().collect();
    rows[1..].reverse();
    let import = |rows: &[&str]| CaseBase::import_csv(&Source::new("cases.csv", &rows.join("\n")));
    assert_eq!(summary(&import(&rows).unwrap()), summary(&base));
    assert!(import(&rows[..3]).unwrap_err().message.contains("is gone"));
}

#[test]
fn a_bad_sheet_is_refused_with_its_line_and_changes_nothing() {
    let mut base = line(Classic, None, &["kept"]);
    let before = summary(&base);
    for (text, line, told) in [
        ("solution,x\na,1\n\nb,many\n", 4, "`x` is `many`"),
        ("solution,x\na,NaN\n", 2, "`x` is `NaN`"),
        ("solution,x\na\n", 2, "`x` is empty"),
        ("solution,x\na,1,5\n", 2, "no heading"),
        ("id,solution,x\n1,a,1\n1,b,2\n", 3, "also has the id 1"),
        ("solution;x\na;1.234\n", 2, "for decimals or for thousands"),
        ("solution,x\na,\"1,234\"\n", 2, "for decimals or for thousands"),
        ("solution;x\na;0,5\nb;1.234\n", 3, "for decimals or for thousands"),
        ("x,solution\n1,a\n2,\"b\n3,c\n", 3, "not closed"),
        ("x,solution\n1,\"a\n2,\"b\n3,c\n", 2, "not closed"),
        ("solution,x\na,1\nTotal,1\n", 3, "row of totals"),
        ("x,solution\n1,\"a\n2,b\"\n", 2, "not closed"),
        ("x,solution\n1,\"a", 2, "not closed"),
        ("Title\n\nsoluton,x\na,1\n", 3, "`soluton`"),
        ("solution,x,_base\na,1,{\n", 2, "damaged"),
        ("solution,x,_base\na,1,\"{\"\"format\"\":2}\"\n", 2, "format 2"),
        ("solution,y\na,1\n", 1, "no feature `y`"),
        ("solution,x,x\na,1,2\n", 1, "two columns"),
        ("solution\na\n", 1, "no column `x`"),
        ("", 1, "empty"),
    ] {
        let problem = base.replace_from_csv(&Source::new("cases.csv", text)).unwrap_err();
        assert!(
            problem.message.contains(told) && problem.excerpt.as_ref().unwrap().line == line,
            "{problem}"
        );
        assert_eq!(summary(&base), before);
    }
}

#[test]
fn a_heading_or_a_remark_may_have_several_lines() {
    let base =
        read("Title\n\"enemy\ndistance\",solution,_note\n1,a,\"first, line\nsecond\"\n2,b,ok\n").unwrap();
    assert_eq!(summary(&base), summary(&read("enemy distance,solution\n1,a\n2,b\n").unwrap()));
    assert_eq!(base.schema().features()[0].name, "enemy distance");
}

#[test]
fn uses_are_kept_without_a_marker() {
    let base = read("solution,x,uses\na,1,5\n").unwrap();
    assert_eq!((base.cases()[0].uses(), base.marker(&base.cases()[0])), (5, 0.0));
}
