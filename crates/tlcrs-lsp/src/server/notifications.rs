//! What the client tells the server.

use std::rc::Rc;

use lsp_server::Notification;
use lsp_types::{
    DidChangeConfigurationParams, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, DidSaveTextDocumentParams,
};
use serde::de::DeserializeOwned;

use super::capabilities;
use super::state::Server;
use crate::protocol::path;
use crate::text::Text;
use crate::workspace::{Buffer, Language};

pub fn handle(server: &mut Server, notification: Notification) -> Result<(), String> {
    fn with<P: DeserializeOwned>(
        server: &mut Server,
        params: serde_json::Value,
        handler: fn(&mut Server, P),
    ) -> Result<(), String> {
        serde_json::from_value(params).map(|params| handler(server, params)).map_err(|error| error.to_string())
    }
    let params = notification.params;
    match notification.method.as_str() {
        "textDocument/didOpen" => with(server, params, open),
        "textDocument/didChange" => with(server, params, change),
        "textDocument/didSave" => with(server, params, save),
        "textDocument/didClose" => with(server, params, close),
        "workspace/didChangeConfiguration" => with(server, params, configure),
        "workspace/didChangeWatchedFiles" => with(server, params, change_files),
        "workspace/didChangeWorkspaceFolders" => with(server, params, change_folders),
        "initialized" if server.can_watch => {
            capabilities::watch_files();
            Ok(())
        }
        _ => Ok(()),
    }
}

fn open(server: &mut Server, params: DidOpenTextDocumentParams) {
    let document = params.text_document;
    let path = path(&document.uri);
    // Opening a file to look at a violation in it must not take that away.
    let is_same = *server.workspace.source(&path) == *document.text;
    let text = Rc::new(Text::new(document.text.into(), server.workspace.encoding));
    server.workspace.buffers.insert(path.clone(), Buffer { uri: document.uri, version: document.version, text });
    if is_same {
        server.mark_stale(&path);
        server.workspace.forget_files();
    } else {
        server.text_changed(&path);
        server.files_changed();
    }
}

fn change(server: &mut Server, params: DidChangeTextDocumentParams) {
    let (path, encoding) = (path(&params.text_document.uri), server.workspace.encoding);
    let Some(buffer) = server.workspace.buffers.get_mut(&path) else { return };
    for change in params.content_changes {
        let old = &buffer.text.source;
        let range = change.range.map_or(0..old.len(), |range| buffer.text.bytes(range));
        buffer.text =
            Rc::new(Text::new([&old[..range.start], &change.text, &old[range.end..]].concat().into(), encoding));
    }
    buffer.version = params.text_document.version;
    server.text_changed(&path);
}

fn save(server: &mut Server, params: DidSaveTextDocumentParams) {
    let path = path(&params.text_document.uri);
    if Language::of(&path) == Some(Language::Config) {
        server.workspace.favourite = Some(path.clone());
    }
    server.files_changed();
    server.start_check(&path);
}

fn close(server: &mut Server, params: DidCloseTextDocumentParams) {
    let path = path(&params.text_document.uri);
    let Some(buffer) = server.workspace.buffers.get(&path) else { return };
    let (uri, text) = (buffer.uri.clone(), buffer.text.source.clone());
    server.workspace.buffers.remove(&path);
    server.withdraw(&path, uri);
    if server.workspace.source(&path) != text {
        server.text_changed(&path);
        server.files_changed();
    }
}

fn configure(server: &mut Server, params: DidChangeConfigurationParams) {
    capabilities::configure(server, &params.settings);
    server.files_changed();
}

fn change_files(server: &mut Server, params: DidChangeWatchedFilesParams) {
    for path in params.changes.iter().map(|change| path(&change.uri)) {
        // A buffer stands for its file, and its own save is reported here too.
        if !server.workspace.buffers.contains_key(&path) {
            server.text_changed(&path);
        }
    }
    server.files_changed();
}

fn change_folders(server: &mut Server, params: DidChangeWorkspaceFoldersParams) {
    let folders = &mut server.workspace.folders;
    folders.retain(|folder| params.event.removed.iter().all(|removed| path(&removed.uri) != *folder));
    folders.extend(params.event.added.iter().map(|added| path(&added.uri)));
    server.files_changed();
}
