//! The life of one connection. Questions are answered as they come, and files are checked when the typing pauses.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use cunning_catalog::GAMES;
use cunning_language::{Host, Workspace};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{Diagnostic, PublishDiagnosticsParams, Uri};
use serde_json::{Value, json};

use super::capabilities::Client;
use super::diagnostics::diagnostics;
use super::documents::{Document, Documents, name_of};
use super::positions::Text;
use super::transport::send;

const PAUSE: Duration = Duration::from_millis(150);
const WATCHED: &str = "**/*.{scxml,xml,asl,rsp,toml,csv,json,map}";

pub type Refusal = (ErrorCode, String);

pub struct Server {
    pub client: Client,
    pub workspace: Workspace,
    pub documents: Documents,
    /// The names of the files to check, and when to begin.
    unchecked: VecDeque<String>,
    due: Instant,
}

/// Says whether the client asked for the end.
pub fn serve(messages: &Receiver<Message>, host: Host) -> bool {
    let (mut server, mut is_shut_down) = (None::<Server>, false);
    loop {
        let waiting = server.as_mut().filter(|server| !server.unchecked.is_empty());
        let message = match waiting {
            None => messages.recv().ok(),
            Some(server) => match messages.recv_timeout(server.due.saturating_duration_since(Instant::now()))
            {
                Err(RecvTimeoutError::Timeout) => {
                    _ = guarded(|| server.check_next());
                    continue;
                }
                received => received.ok(),
            },
        };
        match message {
            None => return is_shut_down,
            Some(Message::Notification(it)) if it.method == told::Exit::METHOD => return is_shut_down,
            Some(Message::Notification(it)) => _ = guarded(|| server.as_mut().map(|server| server.take(it))),
            Some(Message::Response(_)) => {}
            Some(Message::Request(Request { id, method, params })) => {
                let result = match (&mut server, &*method) {
                    _ if is_shut_down => {
                        Err((ErrorCode::InvalidRequest, "the server has been shut down".to_owned()))
                    }
                    (None, asked::Initialize::METHOD) => {
                        Ok(json!(server.insert(Server::new(&params, host.clone())).client.welcome()))
                    }
                    (None, _) => {
                        Err((ErrorCode::ServerNotInitialized, "`initialize` must come first".to_owned()))
                    }
                    (Some(_), asked::Shutdown::METHOD) => {
                        (server, is_shut_down) = (None, true);
                        Ok(Value::Null)
                    }
                    (Some(server), _) => guarded(|| server.answer(&method, params)).flatten(),
                };
                send(match result {
                    Ok(value) => Response::new_ok(id, value),
                    Err((code, message)) => Response::new_err(id, code as i32, message),
                });
            }
        }
    }
}

/// A defect that one file brings out must not take the editor's other files down with it.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Refusal> {
    let defect = || {
        (ErrorCode::InternalError, "this is a defect in Cunning; the server's log has its place".to_owned())
    };
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| defect())
}

fn publish(uri: Uri, diagnostics: Vec<Diagnostic>, version: Option<i32>) {
    let params = PublishDiagnosticsParams { uri, diagnostics, version };
    send(Notification::new(told::PublishDiagnostics::METHOD.to_owned(), params));
}

impl Server {
    fn new(initialize: &Value, host: Host) -> Server {
        let client = Client::new(initialize);
        Server {
            workspace: Workspace::new(GAMES, client.roots.clone(), host),
            documents: Documents { encoding: client.encoding, open: Default::default() },
            client,
            unchecked: VecDeque::new(),
            due: Instant::now(),
        }
    }

    /// One that is malformed or unknown is passed over, as the protocol asks.
    fn take(&mut self, Notification { method, params }: Notification) -> Option<()> {
        fn read<N: told::Notification>(params: Value) -> Option<N::Params> {
            serde_json::from_value(params).ok()
        }
        match &*method {
            told::Initialized::METHOD if self.client.watches_files => {
                let (method, options) =
                    (told::DidChangeWatchedFiles::METHOD, json!({"watchers": [{"globPattern": WATCHED}]}));
                let params =
                    json!({"registrations": [{"id": method, "method": method, "registerOptions": options}]});
                send(Request::new(0.into(), asked::RegisterCapability::METHOD.to_owned(), params));
            }
            told::DidOpenTextDocument::METHOD => {
                let opened = read::<told::DidOpenTextDocument>(params)?.text_document;
                self.set(opened.uri, opened.version, &opened.text)?;
            }
            told::DidChangeTextDocument::METHOD => {
                let changed = read::<told::DidChangeTextDocument>(params)?;
                let whole = changed.content_changes.last().filter(|change| change.range.is_none())?;
                self.set(changed.text_document.uri, changed.text_document.version, &whole.text)?;
            }
            told::DidCloseTextDocument::METHOD => {
                let name = name_of(&read::<told::DidCloseTextDocument>(params)?.text_document.uri)?;
                publish(self.documents.open.remove(&name)?.uri, Vec::new(), None);
                self.workspace.close(&name);
                self.check_all(None);
            }
            told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => self.check_all(None),
            _ => {}
        }
        Some(())
    }

    fn set(&mut self, uri: Uri, version: i32, text: &str) -> Option<()> {
        let name = name_of(&uri)?;
        let text = Text::new(&name, text, self.documents.encoding);
        self.workspace.open(text.source.clone());
        self.documents.open.insert(name.clone(), Document { uri, version, text, published: None });
        self.check_all(Some(name));
        self.due = Instant::now() + PAUSE;
        Some(())
    }

    /// Any file may name the one that has changed, or take its words from it.
    fn check_all(&mut self, first: Option<String>) {
        let others = self.documents.open.keys().filter(|name| Some(*name) != first.as_ref()).cloned();
        self.unchecked = first.iter().cloned().chain(others).collect();
    }

    fn check_next(&mut self) -> Option<()> {
        let name = self.unchecked.pop_front()?;
        let text = &self.documents.open.get(&name)?.text;
        let found = diagnostics(self.workspace.check(&text.source), text, &self.documents);
        let document = self.documents.open.get_mut(&name)?;
        if document.published.as_ref() != Some(&found) {
            publish(document.uri.clone(), document.published.insert(found).clone(), Some(document.version));
        }
        Some(())
    }
}
