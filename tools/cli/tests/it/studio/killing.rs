//! A studio that is killed while it writes.

use std::time::Duration;

use serde_json::json;

use super::Server;
use crate::Desk;

#[test]
fn a_kill_while_it_saves_leaves_each_file_as_it_was_or_as_it_was_to_be() {
    let desk = Desk::with_brawler();
    for round in 0..6 {
        let first = desk.read("enemy.scxml");
        let texts = Vec::from_iter((0..20).map(|edits| first.clone() + &"<!-- an edit -->\n".repeat(edits)));
        let server = Server::start(&desk, "studio");
        let mut page = server.page();
        page.start(&[], true);
        for (id, pair) in texts.windows(2).enumerate() {
            page.send(json!({"type": "saveFile", "file": "enemy.scxml", "base": pair[0], "text": pair[1]}));
            page.send(json!({"type": "remember", "id": id, "values": {format!("round{round}"): id}}));
        }
        page.next_where("remembered", |update| update["answered"] == 0);
        std::thread::sleep(Duration::from_micros(round * 1613));
        drop(server);

        assert!(texts[1..].contains(&desk.read("enemy.scxml")));
        let state: serde_json::Value = serde_json::from_str(&desk.read(".cunning/studio.json")).unwrap();
        assert!((0..=round).all(|earlier| state["values"][format!("round{earlier}")].is_number()), "{state}");
    }
}
