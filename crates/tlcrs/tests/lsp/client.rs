//! A client that keeps its buffers as an editor does, and names places by the text that is there.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_tlcrs");
/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub server: Child,
    folder: TempDir,
    messages: Receiver<Value>,
    buffers: BTreeMap<String, String>,
    diagnostics: BTreeMap<String, Value>,
    /// The `tlcrs/check` notifications that have not been looked at.
    checks: VecDeque<Value>,
    last_id: u64,
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|&length| length > 0)?;
    }
    let length = header.trim().strip_prefix("Content-Length: ").expect("stdout has only messages").parse().unwrap();
    Some(serde_json::from_reader(output.take(length)).unwrap())
}

impl Client {
    /// A server that has not been initialized, for a folder with these files.
    pub fn spawn(files: &[(&str, &str)]) -> Self {
        // A name that a URI must escape.
        let folder = TempDir::with_prefix("an é ").unwrap();
        let mut command = Command::new(PROGRAM);
        command.args(["lsp", "--stdio"]).env_remove("TLA_LIBRARY").env("XDG_CACHE_HOME", folder.path().join(".cache"));
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, messages) = mpsc::channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it)));
        let (buffers, diagnostics, checks) = Default::default();
        let client = Self { server, folder, messages, buffers, diagnostics, checks, last_id: 0 };
        files.iter().for_each(|(name, text)| client.write(name, text));
        client
    }

    /// One whose checks have time to finish on any machine, with the first file open.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let mut client = Self::spawn(files);
        client.initialize(json!({}));
        client.open(files[0].0);
        client
    }

    pub fn initialize(&mut self, capabilities: Value) -> Value {
        let options = json!({ "budgetMs": 60_000 });
        let params = json!({ "rootUri": self.uri(""), "capabilities": capabilities, "initializationOptions": options });
        let result = self.request("initialize", params).unwrap();
        self.notify("initialized", json!({}));
        result
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.path(name).display().to_string().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/').replace(' ', "%20").replace('é', "%C3%A9"))
    }

    fn name(&self, uri: &str) -> String {
        uri.strip_prefix(&self.uri("")).unwrap_or(uri).to_owned()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// The buffer, or else the file as an editor would show it.
    pub fn text(&self, name: &str) -> String {
        let read = || fs::read_to_string(self.path(name)).unwrap().trim_start_matches('\u{FEFF}').to_owned();
        self.buffers.get(name).cloned().unwrap_or_else(read)
    }

    pub fn send(&mut self, body: &str) {
        let message = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.server.stdin.as_mut().unwrap().write_all(message.as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// The next message, of which note has been taken.
    pub fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).expect("the server goes on");
        let params = &message["params"];
        match message["method"].as_str() {
            Some("tlcrs/check") => self.checks.push_back(params.clone()),
            Some("textDocument/publishDiagnostics") => {
                self.diagnostics.insert(self.name(params["uri"].as_str().unwrap()), params["diagnostics"].clone());
            }
            _ => {}
        }
        message
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.last_id += 1;
        self.send(&json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }).to_string());
        loop {
            let message = self.receive();
            if message["id"] == self.last_id && message["method"].is_null() {
                return message.get("error").cloned().map_or(Ok(message["result"].clone()), Err);
            }
        }
    }

    pub fn open(&mut self, name: &str) {
        self.open_with(name, &self.text(name));
    }

    pub fn open_with(&mut self, name: &str, text: &str) {
        self.buffers.insert(name.to_owned(), text.to_owned());
        let document = json!({ "uri": self.uri(name), "languageId": "tlaplus", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// Types over the first `old` in a buffer.
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        let start = text.find(old).unwrap_or_else(|| panic!("no `{old}` in\n{text}"));
        let range = json!({ "start": position(&text, start), "end": position(&text, start + old.len()) });
        self.change(name, &range, new);
    }

    fn change(&mut self, name: &str, range: &Value, new: &str) {
        if !self.buffers.contains_key(name) {
            self.open(name);
        }
        let buffer = self.buffers.get_mut(name).unwrap();
        buffer.replace_range(bytes(buffer, range), new);
        self.last_id += 1;
        let document = json!({ "uri": self.uri(name), "version": self.last_id });
        let changes = json!([{ "range": range, "text": new }]);
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    }

    pub fn apply(&mut self, name: &str, edits: &Value) {
        list(edits).iter().rev().for_each(|edit| self.change(name, &edit["range"], edit["newText"].as_str().unwrap()));
    }

    pub fn apply_to_all(&mut self, edit: &Value) {
        edit["changes"].as_object().unwrap().iter().for_each(|(uri, edits)| self.apply(&self.name(uri), edits));
    }

    pub fn save(&mut self, name: &str) {
        self.write(name, &self.text(name));
        self.notify("textDocument/didSave", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// The next `tlcrs/check`.
    pub fn status(&mut self) -> Value {
        while self.checks.is_empty() {
            self.receive();
        }
        self.checks.pop_front().unwrap()
    }

    /// Saves, and waits for the end of the check.
    pub fn check(&mut self, name: &str) -> Value {
        self.save(name);
        while self.status()["status"] != "running" {}
        self.status()
    }

    /// The parameters for the `|` in a piece of a file's text, such as `x + |y`.
    pub fn at(&self, name: &str, marked: &str) -> Value {
        let (text, (before, after)) = (self.text(name), marked.split_once('|').unwrap());
        let start = text.find(&[before, after].concat()).unwrap_or_else(|| panic!("no `{marked}` in\n{text}"));
        json!({ "textDocument": { "uri": self.uri(name) }, "position": position(&text, start + before.len()) })
    }

    pub fn ask(&mut self, method: &str, name: &str, marked: &str) -> Value {
        self.request(&format!("textDocument/{method}"), self.at(name, marked)).unwrap()
    }

    /// A request about all of a file.
    pub fn ask_about(&mut self, method: &str, name: &str) -> Value {
        let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 1_000_000, "character": 0 } });
        let params =
            json!({ "textDocument": { "uri": self.uri(name) }, "range": range, "context": { "diagnostics": [] } });
        self.request(&format!("textDocument/{method}"), params).unwrap()
    }

    /// Those that have been published for a file, once the server has caught up with it.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.ask_about("codeAction", name);
        self.diagnostics.get(name).map(list).unwrap_or_default()
    }

    /// Each as ``error `text`: first line``.
    pub fn problems(&mut self, name: &str) -> Vec<String> {
        let (diagnostics, text) = (self.diagnostics(name), self.text(name));
        let shown = |found: &Value| {
            let severity =
                ["error", "warning", "information", "hint"][found["severity"].as_u64().unwrap() as usize - 1];
            let message = found["message"].as_str().unwrap().lines().next().unwrap();
            format!("{severity} `{}`: {message}", &text[bytes(&text, &found["range"])])
        };
        diagnostics.iter().map(shown).collect()
    }

    /// A location as `File.tla:3 text`.
    pub fn show(&self, location: &Value) -> String {
        let name = self.name(location["uri"].as_str().unwrap_or_else(|| panic!("{location} is no location")));
        let (text, range) = (self.text(&name), &location["range"]);
        let (file, line) = (name.rsplit('/').next().unwrap(), range["start"]["line"].as_u64().unwrap() + 1);
        format!("{file}:{line} {}", &text[bytes(&text, range)])
    }

    pub fn definition(&mut self, name: &str, marked: &str) -> String {
        let location = self.ask("definition", name, marked);
        self.show(&location)
    }

    /// The names in a file's outline, each with its children in brackets.
    pub fn outline(&mut self, name: &str) -> String {
        fn shown(symbols: &Value) -> String {
            let one = |symbol: &Value| match (symbol["name"].as_str().unwrap(), symbol.get("children")) {
                (name, Some(children)) => format!("{name}({})", shown(children)),
                (name, None) => name.to_owned(),
            };
            Vec::from_iter(list(symbols).iter().map(one)).join(" ")
        }
        shown(&self.ask_about("documentSymbol", name))
    }
}

pub fn list(array: &Value) -> Vec<Value> {
    array.as_array().unwrap_or_else(|| panic!("{array} is no list")).clone()
}

/// One string from each object of a list.
pub fn column(array: &Value, field: &str) -> Vec<String> {
    list(array).iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |at: &Value| {
        let start: usize = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize).map(str::len).sum();
        let units = Vec::from_iter(text[start..].encode_utf16().take(at["character"].as_u64().unwrap() as usize));
        start + String::from_utf16(&units).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}
