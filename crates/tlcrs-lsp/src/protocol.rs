//! Between paths and byte ranges, and the protocol's URIs and positions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, Location, NumberOrString, TextEdit,
    Uri, WorkspaceEdit,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::place::{Edit, Place};
use crate::problem::{Problem, Severity};
use crate::text::Text;
use crate::workspace::{Language, Workspace, normal};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');

/// The file of a URI. A buffer that is no file, such as `untitled:1`, gets a path where none is.
pub fn path(uri: &Uri) -> PathBuf {
    let decoded = percent_decode_str(uri.path().as_str()).decode_utf8_lossy();
    if !is_file(uri) {
        let scheme = uri.scheme().map_or("", |scheme| scheme.as_str());
        let path = PathBuf::from(format!("/{scheme}:/{decoded}"));
        return if Language::of(&path).is_some() { path } else { path.with_added_extension("tla") };
    }
    let host = uri.authority().map_or("", |authority| authority.as_str());
    normal(Path::new(&match host {
        "" | "localhost" if cfg!(windows) => decoded.trim_start_matches('/').to_owned(),
        "" | "localhost" => decoded.into_owned(),
        _ => format!("//{host}{decoded}"),
    }))
}

pub fn is_file(uri: &Uri) -> bool {
    uri.scheme().is_some_and(|scheme| scheme.eq_lowercase("file"))
}

/// Converts places. It reads each file once.
pub struct Converter<'w> {
    workspace: &'w Workspace,
    texts: HashMap<PathBuf, Rc<Text>>,
}

impl<'w> Converter<'w> {
    pub fn new(workspace: &'w Workspace) -> Self {
        Self { workspace, texts: HashMap::new() }
    }

    pub fn uri(&self, path: &Path) -> Uri {
        if let Some(buffer) = self.workspace.buffers.get(path) {
            return buffer.uri.clone();
        }
        let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let escaped = utf8_percent_encode(&path, ESCAPED);
        let slashes = if path.starts_with("//") {
            ""
        } else if path.starts_with('/') {
            "//"
        } else {
            "///"
        };
        format!("file:{slashes}{escaped}").parse().expect("all that a URI cannot hold has been escaped")
    }

    fn text(&mut self, path: &Path) -> &Text {
        self.texts.entry(path.to_owned()).or_insert_with(|| self.workspace.text(path))
    }

    pub fn location(&mut self, place: &Place) -> Location {
        Location::new(self.uri(&place.path), self.text(&place.path).range(place.range()))
    }

    pub fn diagnostic(&mut self, problem: &Problem) -> Diagnostic {
        let related = problem.related.iter().map(|(place, label)| DiagnosticRelatedInformation {
            location: self.location(place),
            message: label.clone(),
        });
        let related: Vec<_> = related.collect();
        Diagnostic {
            range: self.text(&problem.place.path).range(problem.place.range()),
            severity: Some(match problem.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Information => DiagnosticSeverity::INFORMATION,
                Severity::Dead => DiagnosticSeverity::HINT,
            }),
            code: problem.code.clone().map(NumberOrString::String),
            source: Some("tlcrs".to_owned()),
            message: problem
                .hint
                .iter()
                .fold(problem.message.clone(), |message, hint| format!("{message}\nhint: {hint}")),
            related_information: (!related.is_empty()).then_some(related),
            tags: (problem.severity == Severity::Dead).then(|| vec![DiagnosticTag::UNNECESSARY]),
            ..Diagnostic::default()
        }
    }

    pub fn edits(&mut self, path: &Path, edits: Vec<Edit>) -> Vec<TextEdit> {
        let text = self.text(path);
        edits.into_iter().map(|edit| TextEdit::new(text.range(edit.range), edit.text)).collect()
    }

    pub fn workspace_edit(&mut self, files: Vec<(PathBuf, Vec<Edit>)>) -> WorkspaceEdit {
        WorkspaceEdit::new(files.into_iter().map(|(path, edits)| (self.uri(&path), self.edits(&path, edits))).collect())
    }
}
