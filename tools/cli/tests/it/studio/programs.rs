//! The Lab page, in a folder that has a `cunning.toml`.

use serde_json::{Value, json};

use super::Server;
use crate::lab::programs::{desk_with_heist, take_requests};

#[test]
fn the_folders_program_runs_only_with_the_command_that_the_page_showed() {
    let desk = desk_with_heist();
    let server = Server::spawn(desk.command("studio --port 0 --no-open").current_dir(desk.path("heist")));
    let mut page = server.page();
    let shown = page.next("home")["program"]["command"].take();
    assert_eq!(shown, json!(["node", "game.mjs"]));
    let mut run = |task: Value, command: &Value| {
        page.send(json!({"type": "lab", "run": 1, "task": task, "shownCommand": command}));
        page.until(|update| update["type"] == "labFailed" || update["html"].is_string()).to_string()
    };
    let job = |game: &str| {
        let compare = json!({"kind": "compare", "a": "bold", "b": "sneaky"});
        json!({"type": "job", "game": game, "set": [], "seed": 1, "series": 20, "job": compare})
    };
    let experiment =
        json!({"type": "experiment", "name": "e", "text": "game = '.'\n[[study]]\nseats = []\nrepeats = 3"});

    assert!(run(job("."), &Value::Null).contains("has not shown"));
    assert!(run(experiment.clone(), &Value::Null).contains("has not shown"));
    assert!(run(job("."), &json!(["node", "earlier.mjs"])).contains("has not shown"));
    assert!(run(job("../heist"), &shown).contains("only the program in its own folder"));
    assert!(take_requests(&desk).is_empty());
    assert!(run(job("."), &shown).contains("bold is better than sneaky."));
    assert!(run(experiment, &shown).contains("3 matches of heist."));

    desk.edit("heist/cunning.toml", "format = 1", "format = 9");
    let home = server.page().next("home");
    assert_eq!((&home["program"], &home["programProblem"]["file"]), (&Value::Null, &json!("cunning.toml")));
}
