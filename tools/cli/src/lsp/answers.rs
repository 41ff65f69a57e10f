//! The requests about a place in a file.

use cunning_core::Problem;
use cunning_language::{Analysis, FileEdit, Kind, OutlineItem};
use lsp_server::ErrorCode;
use lsp_types::request::{self as asked, Request};
use lsp_types::*;
use serde_json::{Value, json};

use super::capabilities::TRIGGERS;
use super::diagnostics::sentence;
use super::positions::Text;
use super::server::{Refusal, Server};

fn refused(problem: Problem) -> Refusal {
    (ErrorCode::RequestFailed, sentence(&problem))
}

fn reply<R: Request>(
    params: Value,
    answer: impl FnOnce(R::Params) -> Result<R::Result, Refusal>,
) -> Result<Value, Refusal> {
    let params =
        serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
    Ok(json!(answer(params)?))
}

impl Server {
    pub fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        match method {
            asked::Completion::METHOD => reply::<asked::Completion>(params, |it| Ok(self.complete(it))),
            asked::HoverRequest::METHOD => {
                reply::<asked::HoverRequest>(params, |it| Ok(self.hover(&it.text_document_position_params)))
            }
            asked::GotoDefinition::METHOD => reply::<asked::GotoDefinition>(params, |it| {
                Ok(self.locations(&it.text_document_position_params, Analysis::definitions).map(Into::into))
            }),
            asked::References::METHOD => reply::<asked::References>(params, |it| {
                let find = |analysis: &Analysis, at| analysis.references(at, it.context.include_declaration);
                Ok(self.locations(&it.text_document_position, find))
            }),
            asked::PrepareRenameRequest::METHOD => reply::<asked::PrepareRenameRequest>(params, |it| {
                let Some((analysis, text, at)) = self.at(&it) else { return Ok(None) };
                let (placeholder, span) = analysis.renamable(at).map_err(refused)?;
                Ok(Some(PrepareRenameResponse::RangeWithPlaceholder {
                    range: text.range(&span),
                    placeholder,
                }))
            }),
            asked::Rename::METHOD => reply::<asked::Rename>(params, |it| self.rename(it)),
            asked::DocumentSymbolRequest::METHOD => {
                reply::<asked::DocumentSymbolRequest>(params, |it| Ok(self.outline(&it.text_document.uri)))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("there is no request `{method:.100}`"))),
        }
    }

    /// `None` if the file is not open, or is none of ours.
    fn at(&mut self, place: &TextDocumentPositionParams) -> Option<(Analysis, &Text, usize)> {
        let text = &self.documents.get(&place.text_document.uri)?.text;
        Some((self.workspace.analysis(&text.source)?, text, text.offset(place.position)))
    }

    fn complete(&mut self, params: CompletionParams) -> Option<CompletionResponse> {
        let (analysis, text, at) = self.at(&params.text_document_position)?;
        if let Some(sign) = params.context.and_then(|context| context.trigger_character) {
            TRIGGERS.iter().find(|it| it.0 == sign && text.source.name().to_lowercase().ends_with(it.1))?;
        }
        let found = analysis.complete(at)?;
        let range = text.range(&(found.from..at));
        let items = found.options.into_iter().enumerate().map(|(place, option)| CompletionItem {
            text_edit: Some(TextEdit::new(range, option.label.clone()).into()),
            label: option.label,
            kind: Some(icons(option.kind).0),
            detail: Some(option.detail).filter(|detail| !detail.is_empty()),
            documentation: Some(option.about).filter(|about| !about.is_empty()).map(Documentation::String),
            sort_text: Some(format!("{place:06}")),
            ..CompletionItem::default()
        });
        Some(CompletionResponse::Array(items.collect()))
    }

    /// It is plain text, so that nothing in a file or a manifest becomes a link or a picture.
    fn hover(&mut self, place: &TextDocumentPositionParams) -> Option<Hover> {
        let (analysis, text, at) = self.at(place)?;
        let found = analysis.hover(at)?;
        let value = format!("{}\n\n{}", found.title, found.about).trim_end().to_owned();
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::PlainText, value });
        Some(Hover { contents, range: Some(text.range(&found.span)) })
    }

    fn locations(
        &mut self,
        place: &TextDocumentPositionParams,
        find: impl FnOnce(&Analysis, usize) -> Vec<cunning_language::Location>,
    ) -> Option<Vec<Location>> {
        let (found, mut locations) =
            (self.at(place).map(|(analysis, _, at)| find(&analysis, at))?, Vec::new());
        for of_one_file in found.chunk_by(|a, b| a.source.name() == b.source.name()) {
            let (uri, _, text) = self.documents.describe(&of_one_file[0].source)?;
            locations.extend(of_one_file.iter().map(|it| Location::new(uri.clone(), text.range(&it.span))));
        }
        Some(locations)
    }

    /// With versions, a client refuses the edit of a text that has changed in the meantime.
    fn rename(
        &mut self,
        RenameParams { text_document_position: place, new_name, .. }: RenameParams,
    ) -> Result<Option<WorkspaceEdit>, Refusal> {
        let Some(text) = self.documents.get(&place.text_document.uri).map(|it| &it.text) else {
            return Ok(None);
        };
        let edits =
            self.workspace.rename(&text.source, text.offset(place.position), &new_name).map_err(refused)?;
        let convert = |FileEdit { source, splices }| {
            let nameless = || refused(Problem::new(format!("`{}` has no URI", source.name())));
            let (uri, version, text) = self.documents.describe(&source).ok_or_else(nameless)?;
            Ok((
                uri,
                version,
                splices.into_iter().map(|(span, new)| TextEdit::new(text.range(&span), new)).collect(),
            ))
        };
        let edits =
            edits.into_iter().map(convert).collect::<Result<Vec<(_, _, Vec<_>)>, Refusal>>()?.into_iter();
        if !self.client.has_versioned_edits {
            return Ok(Some(WorkspaceEdit::new(edits.map(|(uri, _, edits)| (uri, edits)).collect())));
        }
        let versioned = edits.map(|(uri, version, edits)| TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
            edits: edits.into_iter().map(OneOf::Left).collect(),
        });
        let document_changes = Some(DocumentChanges::Edits(versioned.collect()));
        Ok(Some(WorkspaceEdit { document_changes, ..WorkspaceEdit::default() }))
    }

    fn outline(&mut self, uri: &Uri) -> Option<DocumentSymbolResponse> {
        let text = &self.documents.get(uri)?.text;
        let nested = symbols(self.workspace.analysis(&text.source)?.outline(), text);
        if self.client.has_nested_symbols {
            return Some(nested.into());
        }
        let mut flat = Vec::new();
        flatten(nested, None, uri, &mut flat);
        Some(flat.into())
    }
}

#[expect(deprecated, reason = "the field `deprecated` is, and must still be given")]
fn symbols(items: Vec<OutlineItem>, text: &Text) -> Vec<DocumentSymbol> {
    let convert = |item: OutlineItem| DocumentSymbol {
        name: item.name,
        detail: Some(item.detail),
        kind: icons(item.kind).1,
        tags: None,
        deprecated: None,
        range: text.range(&item.span),
        selection_range: text.range(&item.name_span),
        children: Some(symbols(item.children, text)),
    };
    items.into_iter().map(convert).collect()
}

#[expect(deprecated, reason = "the field `deprecated` is, and must still be given")]
fn flatten(symbols: Vec<DocumentSymbol>, parent: Option<&str>, uri: &Uri, flat: &mut Vec<SymbolInformation>) {
    for DocumentSymbol { name, kind, range, children, .. } in symbols {
        let (location, container_name) = (Location::new(uri.clone(), range), parent.map(str::to_owned));
        flat.push(SymbolInformation {
            name: name.clone(),
            kind,
            tags: None,
            deprecated: None,
            location,
            container_name,
        });
        flatten(children.unwrap_or_default(), Some(&name), uri, flat);
    }
}

fn icons(kind: Kind) -> (CompletionItemKind, SymbolKind) {
    use Kind::*;
    match kind {
        State | Tree | Lottery => (CompletionItemKind::CLASS, SymbolKind::CLASS),
        Event | Transition | Reaction => (CompletionItemKind::EVENT, SymbolKind::EVENT),
        Variable | Key | Dial => (CompletionItemKind::VARIABLE, SymbolKind::VARIABLE),
        Fact | Belief | Tuple | Column => (CompletionItemKind::FIELD, SymbolKind::FIELD),
        Function | Predicate => (CompletionItemKind::FUNCTION, SymbolKind::FUNCTION),
        Action | Goal | Plan | Node | Invocation => (CompletionItemKind::METHOD, SymbolKind::METHOD),
        Port | Attribute | Setting => (CompletionItemKind::PROPERTY, SymbolKind::PROPERTY),
        Option | Ability | Scenario | Entry | Value | Timer => {
            (CompletionItemKind::ENUM_MEMBER, SymbolKind::ENUM_MEMBER)
        }
        Element => (CompletionItemKind::KEYWORD, SymbolKind::STRUCT),
        File => (CompletionItemKind::FILE, SymbolKind::FILE),
    }
}
