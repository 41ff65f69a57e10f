//! `cunning lsp`, spoken to as an editor does.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::Message;
use serde_json::{Value, json};

use crate::Desk;

/// So that a server which says nothing fails the test, and does not hang it.
const PATIENCE: Duration = Duration::from_secs(120);
const MANIFEST: &str = r#"{"format": 2, "kinds": [{"files": ["*"], "words": [
  {"role": "fact", "name": "health", "gives": "number", "about": "![a](b) <i>Left</i>."}]}]}"#;

struct Editor {
    desk: Desk,
    server: Child,
    input: ChildStdin,
    output: Receiver<Value>,
}

impl Editor {
    fn start(arguments: &str) -> Editor {
        let desk = Desk::new();
        desk.write("game.json", MANIFEST);
        let mut server = desk.command(arguments).spawn().unwrap();
        let (mut stdout, (sender, output)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut stdout).unwrap())
                .try_for_each(|it| sender.send(json!(it)))
        });
        Editor { input: server.stdin.take().unwrap(), desk, server, output }
    }

    fn with(capabilities: Value) -> Editor {
        let mut editor = Editor::start("lsp --stdio");
        editor.ask("initialize", json!({"rootUri": editor.uri(""), "capabilities": capabilities}));
        editor.tell("initialized", json!({}));
        editor
    }

    fn uri(&self, name: &str) -> String {
        url::Url::from_file_path(self.desk.path(name)).unwrap().into()
    }

    fn send(&mut self, body: &[u8]) {
        self.input
            .write_all(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat())
            .unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().as_bytes());
    }

    fn next(&self, fits: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.output.recv_timeout(PATIENCE).unwrap()).find(fits).unwrap()
    }

    /// The result, or else the error.
    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(
            json!({"jsonrpc": "2.0", "id": "it", "method": method, "params": params}).to_string().as_bytes(),
        );
        let response = self.next(|message| message["id"] == "it");
        response.get("error").unwrap_or(&response["result"]).clone()
    }

    fn ask_at(&mut self, method: &str, name: &str, [line, character]: [usize; 2]) -> Value {
        let params = json!({
            "textDocument": {"uri": self.uri(name)}, "position": {"line": line, "character": character},
            "newName": "fresh", "context": {"includeDeclaration": true, "triggerKind": 1},
        });
        self.ask(&format!("textDocument/{method}"), params)
    }

    fn open(&mut self, name: &str, text: &str) {
        let document = json!({"uri": self.uri(name), "languageId": "", "version": 1, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
    }

    /// The next that are published for a file.
    fn diagnostics(&self, name: &str) -> Value {
        self.next(|message| message["params"]["uri"] == self.uri(name))["params"]["diagnostics"].clone()
    }

    fn status(mut self) -> Option<i32> {
        drop(self.input);
        self.server.wait().unwrap().code()
    }
}

fn range(line: usize, from: usize, to: usize) -> Value {
    json!({"start": {"line": line, "character": from}, "end": {"line": line, "character": to}})
}

#[test]
fn columns_are_in_the_clients_encoding_with_any_line_ends_and_a_byte_order_mark() {
    type Width = fn(&str) -> usize;
    let widths: [(Value, Width); 3] = [
        (json!(null), |text| text.encode_utf16().count()),
        (json!(["utf-7", "utf-8", "utf-16"]), str::len),
        (json!(["utf-32"]), |text| text.chars().count()),
    ];
    for ((offered, width), (mark, end)) in
        widths.into_iter().zip([("\u{feff}", "\r\n"), ("\u{feff}", "\r"), ("", "\n")])
    {
        let mut editor = Editor::with(json!({"general": {"positionEncodings": offered}}));
        let (first, second) =
            (format!("{mark}<scxml name=\"é😀\"><state id=\""), "<transition cond=\"'😀é' != '' &amp;&amp; ");
        let padding = format!("<!-- {} -->", "😀".repeat(700));
        editor.open(
            "é a.scxml",
            &format!("{first}Ça\">{end}{padding}{end}{second}helth\" target=\"Ça\"/></state></scxml>{end}"),
        );
        let (state, word, target) = (width(&first), width(second), width(second) + "helth\" target=\"".len());

        let problem = &editor.diagnostics("é a.scxml")[0];
        assert_eq!((&problem["range"], &problem["severity"]), (&range(2, word, word + 5), &json!(1)));
        assert!(problem["message"].as_str().unwrap().ends_with("did you mean `health`?"));
        let completion = &editor.ask_at("completion", "é a.scxml", [2, word + 2])[0];
        assert_eq!(completion["textEdit"], json!({"range": range(2, word, word + 2), "newText": "health"}));
        let places = [range(0, state, state + width("Ça")), range(2, target, target + width("Ça"))];
        assert_eq!(editor.ask_at("definition", "é a.scxml", [2, target])[0]["range"], places[0]);
        assert_eq!(editor.ask_at("references", "é a.scxml", [0, state])[1]["range"], places[1]);
        assert_eq!(
            editor.ask_at("prepareRename", "é a.scxml", [0, state]),
            json!({"range": places[0], "placeholder": "Ça"})
        );
        let edits = &editor.ask_at("rename", "é a.scxml", [2, target])["changes"][editor.uri("é a.scxml")];
        assert_eq!(*edits, json!(places.map(|range| json!({"range": range, "newText": "fresh"}))));
        assert_eq!(editor.ask_at("documentSymbol", "é a.scxml", [0, 0])[1]["containerName"], "Ça");
    }
}

#[test]
fn a_buffer_takes_the_place_of_its_file_until_it_is_closed() {
    let mut editor = Editor::with(json!({"workspace": {"workspaceEdit": {"documentChanges": true}}}));
    editor.desk.write("lib [1].asl", "\u{feff}+!go <- (.\r\n");
    editor.open("a.asl", "{ include(\"lib [1].asl\") }\n!go.");
    let library = editor.uri("lib [1].asl").replace('[', "%5B").replace(']', "%5D");
    let elsewhere = &editor.diagnostics("a.asl")[0];
    assert!(elsewhere["message"].as_str().unwrap().starts_with("in lib [1].asl:1: "), "{elsewhere}");
    assert_eq!(elsewhere["relatedInformation"][0]["location"]["uri"], library);
    assert_eq!(
        editor.ask_at("definition", "a.asl", [1, 1]),
        json!([{"uri": library, "range": range(0, 2, 4)}])
    );

    let document = json!({"uri": library, "languageId": "", "version": 7, "text": "\n+!go."});
    editor.tell("textDocument/didOpen", json!({"textDocument": document}));
    assert_eq!(editor.diagnostics("a.asl"), json!([]));
    let edit = json!({"textDocument": {"uri": library, "version": 7}, "edits": [{"range": range(1, 2, 4), "newText": "fresh"}]});
    assert_eq!(editor.ask_at("rename", "a.asl", [1, 1])["documentChanges"][1], edit);

    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": library}}));
    assert_eq!(editor.diagnostics("a.asl")[0], *elsewhere);
}

#[test]
fn a_hover_is_plain_text_and_a_refused_rename_says_why() {
    let mut editor = Editor::with(json!({}));
    editor.open("w.toml", "[a.b]\nwhen = \"health\"");
    let value = "fact health: number\n\n![a](b) <i>Left</i>.";
    assert_eq!(
        editor.ask_at("hover", "w.toml", [1, 9])["contents"],
        json!({"kind": "plaintext", "value": value})
    );
    assert_eq!(editor.ask_at("definition", "w.toml", [1, 9])[0]["uri"], editor.uri("game.json"));
    assert_eq!(
        editor.ask_at("rename", "w.toml", [1, 9])["message"],
        "`health` cannot be renamed: it is the game's word"
    );
}

#[test]
fn no_bad_message_stops_the_server() {
    let mut editor = Editor::start("lsp --game brawler");
    assert_eq!(editor.ask("textDocument/hover", json!({}))["code"], -32002);
    assert_eq!(editor.ask("initialize", json!(7))["serverInfo"]["name"], "cunning");
    for body in [
        &b""[..],
        b"{",
        b"[]",
        b"\xff",
        b"{\"id\": 1.5}",
        b"{\"method\": \"textDocument/didOpen\", \"params\": 1}",
    ] {
        editor.send(body);
    }
    editor.input.write_all(b"Content-Length: 99999999999999999\r\n\r\nnonsense").unwrap();
    assert_eq!(editor.ask("nonsense", json!({}))["code"], -32601);
    assert_eq!(editor.ask("textDocument/hover", json!({"position": -1}))["code"], -32602);
    assert_eq!(editor.ask_at("hover", "closed.asl", [0, 0]), Value::Null);

    // Half of a UTF-16 pair, and a byte that is not UTF-8, each take one column.
    let opening = json!({"method": "textDocument/didOpen", "params": {"textDocument":
        {"uri": editor.uri("a.scxml"), "languageId": "", "version": 1, "text": "<!--§--><state id=\"A\"/>"}}});
    let opening = opening.to_string();
    let (before, after) = opening.split_once('§').unwrap();
    editor.send(&[before.as_bytes(), b"\\ud83d\xff", after.as_bytes()].concat());
    assert_eq!(editor.ask_at("prepareRename", "a.scxml", [0, 20])["range"], range(0, 20, 21));
    for method in ["completion", "hover", "definition", "references"] {
        assert!(editor.ask_at(method, "a.scxml", [u32::MAX as usize; 2]).get("code").is_none(), "{method}");
    }

    assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
    assert_eq!(editor.ask("textDocument/hover", json!({}))["code"], -32600);
    editor.tell("exit", Value::Null);
    assert_eq!(editor.status(), Some(0));
    assert_eq!(Editor::with(json!({})).status(), Some(1));
}

#[test]
fn check_finds_the_manifest_as_the_server_does() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("brains")).unwrap();
    desk.write(
        "brains/a.scxml",
        "<scxml><state id=\"A\"><transition cond=\"nerve > 1\" target=\"A\"/></state></scxml>",
    );
    desk.refused("check brains/a.scxml", "nerve");
    desk.write("game.json", &MANIFEST.replace("health", "nerve"));
    assert_eq!(desk.ok("check brains/a.scxml"), "brains/a.scxml: ok\n");
    desk.refused("check --shipped brains/a.scxml", "nerve");
}
