//! The results of `cunning test` as JUnit XML, which CI servers read.

use std::path::PathBuf;
use std::time::Duration;

use cunning_core::Problems;
use cunning_debugger::{BrainTest, Reason, Verdict};

const OPENING: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"cunning\"";

pub struct TestResult {
    pub path: PathBuf,
    pub result: Result<Verdict, Problems>,
    pub took: Duration,
}

/// Whether a file that begins so was written by [`report`].
pub fn is_report(head: &[u8]) -> bool {
    head.starts_with(OPENING.as_bytes())
}

pub fn report(tests: &[TestResult]) -> String {
    let failures = tests.iter().filter(|test| test.result.as_ref().is_ok_and(|it| !it.passed)).count();
    let errors = tests.iter().filter(|test| test.result.is_err()).count();
    let time = tests.iter().map(|test| test.took).sum::<Duration>().as_secs_f64();
    let totals =
        format!(r#"tests="{}" failures="{failures}" errors="{errors}" time="{time:.3}""#, tests.len());
    let cases: String = tests.iter().map(case).collect();
    format!(
        "{OPENING} {totals}>\n  <testsuite name=\"brains\" {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn case(TestResult { path, result, took }: &TestResult) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let folder =
        path.parent().map(|it| it.to_string_lossy()).filter(|it| !it.is_empty()).unwrap_or(".".into());
    let element = |tag: &str, message: &str, text: &str| {
        format!(r#"<{tag} message="{}">{}</{tag}>"#, escaped(message), escaped(text))
    };
    let inside = match result {
        Ok(Verdict { passed: true, summary, .. }) => format!("<system-out>{}</system-out>", escaped(summary)),
        Ok(Verdict { summary, reasons, .. }) => {
            element("failure", summary, &reasons.iter().map(sentences).collect::<String>())
        }
        Err(problems) => {
            element("error", problems.0.first().map_or("", |first| &first.message), &problems.to_string())
        }
    };
    format!(
        "    <testcase name=\"{}\" classname=\"{}\" file=\"{}\" time=\"{:.3}\">\n      {inside}\n    </testcase>\n",
        escaped(name.strip_suffix(BrainTest::ENDING).unwrap_or(&name)),
        escaped(&folder),
        escaped(&path.to_string_lossy()),
        took.as_secs_f64(),
    )
}

fn sentences(Reason { label, source, remarks, .. }: &Reason) -> String {
    let place = source.as_ref().map(|place| format!(" ({place})")).unwrap_or_default();
    format!("{label}{place}\n")
        + &remarks.iter().map(|remark| format!("  {}\n", remark.text)).collect::<String>()
}

/// XML has no way to write most control characters, so they are replaced.
fn escaped(text: &str) -> String {
    let is_barred = |letter| matches!(letter, '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    html_escape::encode_double_quoted_attribute(&text.replace(is_barred, "\u{fffd}")).into_owned()
}
