//! The page of each warning, which `tlcrs explain` prints.

use tlcrs_check::warnings::WarningKind;

const PAGES: &str = include_str!("../warnings.md");

/// What a warning means, an example, its fix, and how to silence it. It is Markdown.
pub fn page(kind: WarningKind) -> String {
    let name = kind.name();
    let text = PAGES.replace("\r\n", "\n");
    let section = text.split("\n## ").find_map(|section| section.strip_prefix(name)?.strip_prefix("\n\n"));
    format!(
        "## {name}\n\n{}.\n\n{}\n\n### If you mean it\n\nWrite `\\* allow: {name}` on the line above the place that the warning names.\n\
         In a config, that comment also covers the modules.",
        kind.summary(),
        section.expect("every warning has a page").trim_end(),
    )
}

/// The name and the summary of each warning, a line each.
pub fn index() -> String {
    let width = WarningKind::ALL.iter().map(|kind| kind.name().len()).max().unwrap_or_default();
    let lines = WarningKind::ALL.iter().map(|kind| format!("{:width$}  {}", kind.name(), kind.summary()));
    lines.collect::<Vec<_>>().join("\n")
}
