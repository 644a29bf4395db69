//! What the client and the server agree on at the start, and the user's settings.
//!
//! The client's parameters are read field by field, so that one that is odd does not spoil the others.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::state::Server;
use super::transport::request;
use crate::protocol;
use crate::text::Encoding;
use crate::workspace::normal;

const LONGEST_BUDGET: Duration = Duration::from_secs(60);

pub fn initialize(server: &mut Server, params: &Value) -> Value {
    let client = &params["capabilities"];
    let known = [("utf-8", Encoding::Utf8), ("utf-16", Encoding::Utf16), ("utf-32", Encoding::Utf32)];
    let mut offered = client["general"]["positionEncodings"].as_array().into_iter().flatten();
    let encoding = offered.find_map(|offer| known.into_iter().find(|(name, _)| offer == name));
    let (encoding_name, encoding) = encoding.unwrap_or(known[1]);
    server.workspace.encoding = encoding;
    let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    let folders = folders.chain([&params["rootUri"]]).filter_map(|uri| uri.as_str()?.parse().ok());
    server.workspace.folders = folders.map(|uri| protocol::path(&uri)).collect();
    server.workspace.folders.dedup();
    configure(server, &params["initializationOptions"]);

    let has_hints = client["textDocument"]["inlayHint"].is_object();
    let (feature, refresh) = match has_hints {
        true => ("inlayHint", "workspace/inlayHint/refresh"),
        false => ("codeLens", "workspace/codeLens/refresh"),
    };
    server.refresh_counts = (client["workspace"][feature]["refreshSupport"] == true).then_some(refresh);
    server.can_watch = client["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
    let mut capabilities = json!({
        "positionEncoding": encoding_name,
        "textDocumentSync": { "openClose": true, "change": 2, "save": { "includeText": false } },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "completionProvider": { "triggerCharacters": [".", "!"] },
        "definitionProvider": true,
        "documentFormattingProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "hoverProvider": true,
        "inlayHintProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    });
    // A client that has both would show each count twice.
    if !has_hints {
        capabilities["codeLensProvider"] = json!({});
    }
    json!({ "capabilities": capabilities, "serverInfo": { "name": "tlcrs", "version": env!("CARGO_PKG_VERSION") } })
}

/// Takes the settings that are given, with or without the key `tlcrs` around them.
pub fn configure(server: &mut Server, settings: &Value) {
    let settings = settings.get("tlcrs").unwrap_or(settings);
    server.checks_on_save = settings["checkOnSave"].as_bool().unwrap_or(server.checks_on_save);
    if let Some(budget) = settings["budgetMs"].as_u64() {
        server.budget = Duration::from_millis(budget).min(LONGEST_BUDGET);
    }
    if let Some(folders) = settings["library"].as_array() {
        let base = server.workspace.folders.first().cloned().or(std::env::current_dir().ok()).unwrap_or_default();
        let named = folders.iter().filter_map(Value::as_str).map(|folder| normal(&base.join(folder)));
        server.workspace.library = named.chain(server.fixed_library.iter().cloned()).collect::<Vec<PathBuf>>();
    }
}

/// Asks to hear of the files that change outside the editor.
pub fn watch_files() {
    let options = json!({ "watchers": [{ "globPattern": "**/*.{tla,cfg,mutation}" }] });
    let registration =
        json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options });
    request("client/registerCapability", json!({ "registrations": [registration] }));
}
