//! The `cunning` command, run as a user runs it.

mod agents;
mod agentspeak;
mod cases;
mod centres;
mod checking;
mod debugging;
mod drawing;
mod editing;
mod folder;
mod gamebots;
mod generated;
mod hosted;
mod lab;
mod lsp;
mod manual;
mod outputs;
mod pasted_and_windows;
mod playing;
mod recordings;
mod running;
mod starter;
mod stored;
mod studio;
mod testing;
mod trainer;
mod trees;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

/// An empty folder to run commands in.
struct Desk(tempfile::TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    /// With the brawler's files written out in it.
    fn with_brawler() -> Desk {
        let desk = Desk::new();
        desk.ok("new brawler .");
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Replaces the first `from` in a file, and returns its line.
    fn edit(&self, name: &str, from: &str, to: &str) -> usize {
        let text = self.read(name);
        self.write(name, &text.replacen(from, to, 1));
        text[..text.find(from).unwrap()].matches('\n').count() + 1
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cunning"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run_with_input(&self, arguments: &str, input: &str) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        // A command that stops at an error may not read it all.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    fn run(&self, arguments: &str) -> Ran {
        self.run_with_input(arguments, "")
    }

    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.status, 0, "{arguments}: {}", ran.err);
        ran.out
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    fn refused(&self, arguments: &str, reason: &str) {
        let ran = self.run(arguments);
        assert!(ran.status == 1 && ran.err.contains(reason), "{arguments}: {} {}", ran.status, ran.err);
    }
}

#[test]
fn every_command_has_help_with_an_example_and_bad_usage_is_status_2() {
    let desk = Desk::new();
    for command in [
        "studio",
        "games",
        "new",
        "check",
        "lsp",
        "run",
        "draw",
        "match",
        "replay",
        "why",
        "test",
        "tournament",
        "compare",
        "calibrate",
        "balance",
        "experiment",
        "cases",
        "trainer",
        "rts",
        "gamebots",
    ] {
        assert!(desk.ok(&format!("{command} --help")).contains(&format!("cunning {command} ")), "{command}");
        assert_eq!(desk.run(&format!("{command} --nonsense")).status, 2);
    }
    assert_eq!(desk.run("match brawler --matches 0").status, 2);
}

#[test]
fn games_lists_seats_brains_and_options() {
    let desk = Desk::new();
    assert!(["brawler", "partner", "FILE.scxml", "skill"].iter().all(|word| desk.ok("games").contains(word)));
    assert_eq!(desk.json("games")[0]["brains"][2]["options"][0]["values"]["most"], 1.0);
}
