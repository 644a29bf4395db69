//! Describes a symbol: its signature, its level, its comment, and its value under the config.

use tlcrs_model::{FileId, Level};
use tlcrs_syntax::config::Binding;

use super::comments;
use crate::models::{self, ModelFiles};
use crate::names::{self, Kind, Names, Symbol};
use crate::problem::file_name;
use crate::workspace::{Language, Workspace, stem};

/// A definition that is longer is shown by its head alone.
const MOST_LINES: usize = 8;

#[derive(Clone, Default)]
pub struct Description {
    name: String,
    signature: String,
    facts: String,
    comment: Option<String>,
    config: Option<String>,
    /// What the config says of it.
    entry: Option<String>,
    /// The model under which its value is to be worked out, if the entry does not give it.
    pub to_evaluate: Option<ModelFiles>,
    /// What the latest check counted.
    pub count: Option<String>,
}

impl Description {
    pub fn markdown(&self, value: Option<String>) -> String {
        // A longer fence than any in the text keeps it text.
        let code = |text: &str| {
            let fence = "`".repeat(text.split(|it| it != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
            format!("{fence}tla\n{text}\n{fence}")
        };
        let mut parts = vec![code(&self.signature), escaped(&self.facts)];
        let known =
            Vec::from_iter(self.entry.clone().into_iter().chain(value.map(|value| format!("{} = {value}", self.name))));
        if let Some(config) = self.config.as_ref().filter(|_| !known.is_empty()) {
            parts.extend([format!("Under {}:", escaped(config)), code(&known.join("\n"))]);
        }
        parts.extend(self.count.iter().map(|count| format!("In the last check: {}", escaped(count))));
        parts.extend(self.comment.as_deref().map(escaped));
        parts.join("\n\n")
    }
}

/// A comment is no Markdown, and `<<a>>` or an image in it must stay text.
fn escaped(text: &str) -> String {
    let escape = |it: char| "\\`*<[#|~&".contains(it).then_some('\\').into_iter().chain([it]);
    text.chars().flat_map(escape).collect()
}

pub fn describe(workspace: &Workspace, names: &Names, symbol: &Symbol) -> Description {
    let text = workspace.source(&symbol.place.path);
    let is_built_in = workspace.built_in_at(&symbol.place.path).is_some();
    let home = match symbol.kind {
        Kind::Module | Kind::Parameter | Kind::Bound => String::new(),
        _ => format!(", in the {}module {}", if is_built_in { "built-in " } else { "" }, stem(&symbol.place.path)),
    };
    let is_described = !symbol.is_generated && !matches!(symbol.kind, Kind::Parameter | Kind::Bound);
    let mut description = Description {
        name: symbol.name.clone(),
        signature: signature(&text, symbol),
        facts: format!("{}{home}", symbol.description()),
        comment: is_described.then(|| comments::of(&text, symbol)).flatten(),
        ..Description::default()
    };
    if matches!(symbol.kind, Kind::Constant | Kind::Operator) && symbol.scope.is_none() {
        add_value(workspace, names, symbol, &mut description);
    }
    description
}

/// `Name(a, b)`, as far as that is known.
pub fn head(text: &str, symbol: &Symbol) -> String {
    let written = text.get(symbol.extent.clone()).filter(|it| it.contains(&symbol.name) || !symbol.is_generated);
    let end = |text: &str| match symbol.kind {
        Kind::Macro | Kind::Procedure => text.find(')').map(|at| at + 1),
        _ => text.find("==").into_iter().chain(text.find('≜')).min(),
    };
    match written.filter(|_| symbol.kind != Kind::Module).and_then(|text| Some(&text[..end(text)?])) {
        Some(head) if !matches!(symbol.kind, Kind::Label | Kind::Process | Kind::Algorithm) => {
            Vec::from_iter(head.split_whitespace()).join(" ")
        }
        _ if symbol.arity > 0 => format!("{}({})", symbol.name, vec!["_"; symbol.arity].join(", ")),
        _ => symbol.name.clone(),
    }
}

fn signature(text: &str, symbol: &Symbol) -> String {
    let (head, whole) = (head(text, symbol), text.get(symbol.extent.clone()).unwrap_or_default());
    let is_short = whole.lines().count() <= MOST_LINES && !whole.ends_with("NATIVE") && !symbol.is_generated;
    match symbol.kind {
        Kind::Module => format!("MODULE {head}"),
        Kind::Constant => format!("CONSTANT {head}"),
        Kind::Variable => format!("VARIABLE {}", if whole.contains(&head) && is_short { whole } else { &head }),
        Kind::Process | Kind::Algorithm | Kind::Label => whole.lines().next().unwrap_or_default().to_owned(),
        _ if is_short && whole.len() > symbol.name.len() => {
            // The later lines keep their columns, so the first must too.
            let indent =
                crate::text::column(&text[crate::text::line_at(text, symbol.extent.start).start..symbol.extent.start]);
            let pad = if whole.contains('\n') { indent } else { 0 };
            format!("{:pad$}{}", "", whole.replace('\r', ""))
        }
        _ => head,
    }
}

fn add_value(workspace: &Workspace, names: &Names, symbol: &Symbol, description: &mut Description) -> Option<()> {
    if symbol.level != Some(Level::Constant) {
        return None;
    }
    let model = match Language::of(&names.path)? {
        Language::Module => models::of_module(workspace, &names.path),
        Language::Config => models::of_config(workspace, &names.path),
        Language::Mutation => models::of_mutation(workspace, &names.path).into_iter().next(),
    }?;
    // Through an instance, the root module may mean something else by the name.
    let other = (model.spec != names.path).then(|| names::of(workspace, &model.spec));
    let root = other.as_ref().unwrap_or(names);
    let meant = &root.symbols[root.member(root.root, &symbol.name)?];
    let is_passed_on = |implied: &names::Implied| {
        root.symbols[implied.declared].place == symbol.place && root.symbols[implied.namesake].place == meant.place
    };
    if meant.place != symbol.place && !root.implied.iter().any(is_passed_on) {
        return None;
    }
    let text = workspace.source(&model.config);
    let config = match model.config == model.spec {
        true => tlcrs_syntax::parse_embedded_config(&text, FileId::default(), &stem(&model.spec)).ok()??,
        false => tlcrs_syntax::parse_config(&text, FileId::default()).ok()?,
    };
    let entry = config.constants.iter().rfind(|entry| entry.name.text == symbol.name);
    description.config = Some(file_name(&model.config));
    description.entry = entry.map(|entry| text[entry.span.range()].trim().to_owned());
    let is_given = entry.is_some_and(|entry| matches!(entry.binding, Binding::Value(_)));
    let is_users = workspace.built_in_at(&symbol.place.path).is_none();
    description.to_evaluate = (!is_given && is_users && symbol.arity == 0).then_some(model);
    Some(())
}
