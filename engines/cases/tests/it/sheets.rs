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
    let awkward = ["plain", "=1+1", "@x", "-2", "12", "true", " padded ", "a,\"b\"\r\nc", ""];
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
    for messy in ["\u{feff}solution,x\r\na,1\r\nb,2", "\n Solution , x ,\n\na, 1.0 ,\n,,\n\"b\",2,\n\n"] {
        assert_eq!(summary(&read(messy).unwrap()), clean);
    }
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
        ("solution;x\na;1,5\n", 1, "semicolons"),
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
