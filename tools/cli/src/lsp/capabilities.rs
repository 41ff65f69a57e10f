//! What the server and the client can each do.

use std::path::PathBuf;

use lsp_types::*;
use serde_json::Value;

use super::documents::path_of;
use super::positions::Encoding;

/// The signs that open the list of completions unasked, each with the ending of the files in which it does.
pub const TRIGGERS: [(&str, &str); 6] =
    [("<", "xml"), ("{", ".xml"), ("\"", "xml"), ("'", ""), ("!", ".asl"), (".", "")];

pub struct Client {
    pub roots: Vec<PathBuf>,
    pub encoding: Encoding,
    pub has_versioned_edits: bool,
    pub has_nested_symbols: bool,
    pub watches_files: bool,
}

impl Client {
    /// It takes only what it needs, so that a capability from a later version of the protocol is no error.
    pub fn new(initialize: &Value) -> Client {
        let has =
            |path: &str| initialize.pointer(&format!("/capabilities/{path}")) == Some(&Value::Bool(true));
        let list = |path: &str| initialize.pointer(path).and_then(Value::as_array).into_iter().flatten();
        let roots = list("/workspaceFolders").map(|folder| &folder["uri"]).chain([&initialize["rootUri"]]);
        let encodings = list("/capabilities/general/positionEncodings")
            .filter_map(|it| Some(it.as_str()?.to_owned().into()));
        Client {
            roots: roots.filter_map(|uri| path_of(&uri.as_str()?.parse().ok()?)).collect(),
            encoding: Encoding::choose(&encodings.collect::<Vec<_>>()),
            has_versioned_edits: has("workspace/workspaceEdit/documentChanges"),
            has_nested_symbols: has("textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            watches_files: has("workspace/didChangeWatchedFiles/dynamicRegistration"),
        }
    }

    pub fn welcome(&self) -> InitializeResult {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::FULL),
            save: Some(true.into()),
            ..Default::default()
        };
        let trigger_characters = Some(TRIGGERS.map(|trigger| trigger.0.to_owned()).into());
        let rename =
            RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
        let capabilities = ServerCapabilities {
            position_encoding: Some(self.encoding.kind()),
            text_document_sync: Some(sync.into()),
            completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            document_symbol_provider: Some(OneOf::Left(true)),
            rename_provider: Some(OneOf::Right(rename)),
            ..Default::default()
        };
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        InitializeResult {
            capabilities,
            server_info: Some(ServerInfo { name: "cunning".to_owned(), version }),
        }
    }
}
