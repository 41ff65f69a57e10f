use serde_json::{Value, json};

use crate::Desk;
use crate::studio::Server;

#[test]
fn draw_gives_the_same_picture_of_a_windows_file_and_replaces_only_a_drawing() {
    let desk = Desk::with_brawler();
    let svg = desk.ok("draw enemy.scxml");
    assert!(roxmltree::Document::parse(&svg).unwrap().descendants().any(|it| it.text() == Some("Haymaker")));
    desk.write("enemy.scxml", &format!("\u{feff}{}", desk.read("enemy.scxml").replace('\n', "\r\n")));
    for file in ["hood.xml", "enemy.scxml"] {
        desk.ok(&format!("draw {file} --out a.svg"));
    }
    assert_eq!(desk.read("a.svg"), svg);

    desk.write("logo.svg", "<svg/>");
    desk.refused("draw enemy.scxml --out logo.svg", "logo.svg");
    desk.write("empty.xml", "");
    desk.refused("draw empty.xml", "no state or node");
    desk.write("broken.scxml", "<scxml>\n<state>\n</scxml>");
    desk.refused("draw broken.scxml", "broken.scxml:3");
    desk.refused("draw gang.rsp", "charts (.scxml) and trees (.xml)");
}

#[test]
fn the_editor_makes_and_opens_only_brains_in_its_folder() {
    let desk = Desk::with_brawler();
    desk.write("pom.xml", "<project/>");
    desk.write("old.scxml", "mine");
    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    page.start(&[], true);
    page.send(json!({"type": "createFile", "file": "new.xml"}));
    assert_eq!(page.next("created")["problem"], Value::Null);
    let has = |update: &Value, file: &str| update["files"].as_array().unwrap().contains(&json!(file));
    let spare = page.next_where("spareFiles", |update| has(update, "new.xml"));
    assert!(has(&spare, "old.scxml") && !has(&spare, "pom.xml") && !has(&spare, "enemy.scxml"));

    let mut create = |file: &str| {
        page.send(json!({"type": "createFile", "file": file}));
        page.next("created")["problem"]["message"].as_str().map(str::to_owned)
    };
    for (file, reason) in
        [("old.scxml", "cannot make"), ("run.sh", "not a name for a brain"), ("../out.scxml", "folder")]
    {
        assert!(create(file).unwrap().contains(reason), "{file}");
    }
    assert_eq!(desk.read("old.scxml"), "mine");

    page.send(json!({"type": "saveFile", "file": "pom.xml", "text": "lost", "base": "<project/>"}));
    assert_ne!(page.next("written")["problem"], Value::Null);
    assert_eq!(desk.read("pom.xml"), "<project/>");
}
