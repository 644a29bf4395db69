//! What the client asks of the server.

use std::path::PathBuf;

use lsp_server::{ErrorCode, Request, RequestId, Response};
use lsp_types as lsp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::state::Server;
use super::transport::send;
use crate::check::Job;
use crate::features::{completion, fixes, hover, outline, references, rename};
use crate::names::{self, Names};
use crate::place::{Place, difference};
use crate::protocol::{Converter, path};
use crate::text::line_at;
use crate::workspace::Language;

/// The reason of an error is for the user to read.
type Answer<T> = Result<T, String>;

/// `None` if the response is sent later.
pub fn handle(server: &mut Server, request: Request) -> Option<Response> {
    Some(match request.method.as_str() {
        "textDocument/codeAction" => with(server, request, code_actions),
        "textDocument/codeLens" => with(server, request, code_lenses),
        "textDocument/completion" => with(server, request, complete),
        "textDocument/definition" => with(server, request, definition),
        "textDocument/documentHighlight" => with(server, request, highlights),
        "textDocument/documentSymbol" => with(server, request, symbols),
        "textDocument/formatting" => with(server, request, format),
        "textDocument/hover" => {
            return params(request).map_or_else(|it| Some(*it), |(id, at)| describe(server, id, &at));
        }
        "textDocument/inlayHint" => with(server, request, inlay_hints),
        "textDocument/prepareRename" => with(server, request, prepare_rename),
        "textDocument/references" => with(server, request, find_references),
        "textDocument/rename" => with(server, request, rename_symbol),
        method => Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("tlcrs has no {method}")),
    })
}

fn params<P: DeserializeOwned>(request: Request) -> Result<(RequestId, P), Box<Response>> {
    match serde_json::from_value(request.params) {
        Ok(params) => Ok((request.id, params)),
        Err(error) => Err(Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()).into()),
    }
}

fn with<P: DeserializeOwned, T: Serialize>(
    server: &mut Server,
    request: Request,
    answer: fn(&mut Server, P) -> Answer<T>,
) -> Response {
    match params(request).map(|(id, params)| (id, answer(server, params))) {
        Ok((id, Ok(result))) => Response::new_ok(id, result),
        Ok((id, Err(reason))) => Response::new_err(id, ErrorCode::RequestFailed as i32, reason),
        Err(refusal) => *refusal,
    }
}

/// The names of the file, and the offset of the cursor in it.
fn cursor(server: &Server, at: &lsp::TextDocumentPositionParams) -> (Names, usize) {
    let path = path(&at.text_document.uri);
    (names::of(&server.workspace, &path), server.workspace.text(&path).offset(at.position))
}

fn definition(server: &mut Server, at: lsp::TextDocumentPositionParams) -> Answer<Option<lsp::Location>> {
    let (names, offset) = cursor(server, &at);
    let Some((_, symbol)) = names.at(offset) else { return Ok(None) };
    let path = &symbol.place.path;
    server.workspace.show_built_in(path).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    Ok(Some(Converter::new(&server.workspace).location(&symbol.place)))
}

fn find_references(server: &mut Server, params: lsp::ReferenceParams) -> Answer<Vec<lsp::Location>> {
    let (names, offset) = cursor(server, &params.text_document_position);
    let Some((_, symbol)) = names.at(offset) else { return Ok(Vec::new()) };
    let mut places = references::places(&server.workspace, &names, symbol);
    places.retain(|place| params.context.include_declaration || *place != symbol.place);
    let mut converter = Converter::new(&server.workspace);
    Ok(places.iter().map(|place| converter.location(place)).collect())
}

fn highlights(server: &mut Server, at: lsp::TextDocumentPositionParams) -> Answer<Vec<lsp::DocumentHighlight>> {
    let (names, offset) = cursor(server, &at);
    let text = server.workspace.text(&names.path);
    let uses = names.at(offset).into_iter().flat_map(|(_, symbol)| names.uses_of(&symbol.place));
    Ok(uses.map(|range| lsp::DocumentHighlight { range: text.range(range), kind: None }).collect())
}

fn prepare_rename(server: &mut Server, at: lsp::TextDocumentPositionParams) -> Answer<Option<lsp::Range>> {
    let (names, offset) = cursor(server, &at);
    let Some((range, symbol)) = names.at(offset) else { return Ok(None) };
    rename::admit(&server.workspace, symbol)?;
    Ok(Some(server.workspace.text(&names.path).range(range)))
}

fn rename_symbol(server: &mut Server, params: lsp::RenameParams) -> Answer<lsp::WorkspaceEdit> {
    let (names, offset) = cursor(server, &params.text_document_position);
    let (_, symbol) = names.at(offset).ok_or("there is no name here")?;
    let files = rename::edits(&server.workspace, &names, symbol, &params.new_name)?;
    Ok(Converter::new(&server.workspace).workspace_edit(files))
}

fn symbols(server: &mut Server, params: lsp::DocumentSymbolParams) -> Answer<Vec<lsp::DocumentSymbol>> {
    let path = path(&params.text_document.uri);
    Ok(outline::of(&names::of(&server.workspace, &path), &server.workspace.text(&path)))
}

fn complete(server: &mut Server, at: lsp::TextDocumentPositionParams) -> Answer<Vec<lsp::CompletionItem>> {
    let (names, offset) = cursor(server, &at);
    Ok(completion::items(&server.workspace, &names, offset))
}

/// A value that must be evaluated is waited for on another thread.
fn describe(server: &mut Server, id: RequestId, at: &lsp::TextDocumentPositionParams) -> Option<Response> {
    let (names, offset) = cursor(server, at);
    let Some((range, symbol)) = names.at(offset) else { return Some(Response::new_ok(id, ())) };
    let mut description = hover::describe(&server.workspace, &names, symbol);
    description.count =
        server.counts(&symbol.place.path).into_iter().find(|it| it.place == symbol.place).map(|it| it.text);
    let (range, model) = (Some(server.workspace.text(&names.path).range(range)), description.to_evaluate.clone());
    let response = move |value| {
        let markup = lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value: description.markdown(value) };
        Response::new_ok(id, lsp::Hover { contents: lsp::HoverContents::Markup(markup), range })
    };
    let Some(model) = model else { return Some(response(None)) };
    let mut job = Job::new(&server.workspace, model, symbol.place.clone(), server.budget);
    job.evaluate = Some(symbol.name.clone());
    let later = response.clone();
    server.evaluation = server.launcher.start(&job, move |value: Option<_>| send(later(value.flatten()))).ok();
    server.evaluation.is_none().then(|| response(None))
}

fn code_actions(server: &mut Server, params: lsp::CodeActionParams) -> Answer<Vec<lsp::CodeAction>> {
    let path = path(&params.text_document.uri);
    server.refresh(&path);
    let text = server.workspace.text(&path);
    let asked = text.bytes(params.range);
    // Some editors ask for the cursor alone, and their users expect the fixes of its line.
    let lines = line_at(&text.source, asked.start).start..line_at(&text.source, asked.end).end;
    let mut problems = server.problems(&path);
    problems.retain(|problem| problem.place.start <= lines.end && lines.start <= problem.place.end);
    let mut converter = Converter::new(&server.workspace);
    let found = fixes::of(&server.workspace, &Place::new(&path, lines), &problems);
    let actions = found.into_iter().map(|(problem, fix)| lsp::CodeAction {
        title: fix.title,
        kind: Some(lsp::CodeActionKind::QUICKFIX),
        diagnostics: problem.map(|problem| vec![converter.diagnostic(problem)]),
        edit: Some(converter.workspace_edit(fix.files)),
        ..lsp::CodeAction::default()
    });
    Ok(actions.collect())
}

fn format(server: &mut Server, params: DocumentParams) -> Answer<Option<Vec<lsp::TextEdit>>> {
    let path = params.path();
    let old = server.workspace.source(&path);
    let new = match Language::of(&path).unwrap_or(Language::Module) {
        Language::Module => tlcrs_fmt::format(&old),
        _ => return Ok(None),
    };
    match new {
        Ok(new) => Ok(Some(Converter::new(&server.workspace).edits(&path, difference(&old, &new)))),
        // The error is shown already, and a format on save should not add to it.
        Err(tlcrs_fmt::Error::Syntax(_)) => Ok(None),
        Err(error) => Err(error.to_string()),
    }
}

fn inlay_hints(server: &mut Server, params: lsp::InlayHintParams) -> Answer<Vec<lsp::InlayHint>> {
    let path = path(&params.text_document.uri);
    let (text, lines) = (server.workspace.text(&path), params.range.start.line..=params.range.end.line);
    let hints = server.counts(&path).into_iter().map(|count| lsp::InlayHint {
        // Anywhere else it would push a bullet out of line with those below it.
        position: text.position(line_at(&text.source, text.source.floor_char_boundary(count.place.start)).end),
        label: lsp::InlayHintLabel::String(count.text),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        tooltip: None,
        data: None,
    });
    Ok(hints.filter(|hint| lines.contains(&hint.position.line)).collect())
}

fn code_lenses(server: &mut Server, params: DocumentParams) -> Answer<Vec<lsp::CodeLens>> {
    let path = params.path();
    let text = server.workspace.text(&path);
    let lenses = server.counts(&path).into_iter().map(|count| lsp::CodeLens {
        range: text.range(count.place.range()),
        command: Some(lsp::Command::new(count.text, String::new(), None)),
        data: None,
    });
    Ok(lenses.collect())
}

/// The parameters of a request, of which only the file matters.
#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct DocumentParams {
    text_document: lsp::TextDocumentIdentifier,
}

impl DocumentParams {
    fn path(&self) -> PathBuf {
        path(&self.text_document.uri)
    }
}
