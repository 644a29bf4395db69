//! Whether the value in `x = value` is put in parentheses.

use tlcrs_syntax::WarningKind;

use super::writer::Writer;
use crate::diagnostic::{Diagnostic, Findings};
use crate::expr::Expr;

/// Operators that bind more loosely than `=`, so that `x = a op b` is `(x = a) op b`.
const LOOSE: [&str; 12] = ["/\\", "\\/", "=>", "<=>", "\\land", "\\lor", "\\equiv", "∧", "∨", "⇒", "⇔", "≡"];

/// What takes in all that follows it.
const OPEN_ENDED: [&str; 6] = ["IF", "CASE", "LET", "CHOOSE", "∀", "∃"];

pub(super) fn write_value(out: &mut Writer, value: &Expr, findings: &mut Findings) {
    if looks_like_formula(&value.first_line()) {
        out.put("(").expr(value).put(")");
    } else {
        findings.warnings.extend(exposed_operator(value));
        out.expr(value);
    }
}

/// The test of pcal.trans: whether the first line has, outside brackets, a character that may be
/// part of a relation or a connective.
fn looks_like_formula(line: &str) -> bool {
    let bytes = line.as_bytes();
    let (mut depth, mut index, mut in_string) = (0, 0, false);
    while let Some(&byte) = bytes.get(index) {
        let next = bytes.get(index + 1).copied().unwrap_or(b' ');
        let follows_dash = index > 0 && bytes[index - 1] == b'-';
        index += 1;
        match (byte, next) {
            (b'"', _) => in_string = !in_string,
            (b'\\', _) if in_string => index += 1,
            _ if in_string => {}
            (b'<', b'<') => (depth, index) = (depth + 1, index + 1),
            (b'>', b'>') => (depth, index) = (depth - 1, index + 1),
            (b'(' | b'[' | b'{', _) => depth += 1,
            (b')' | b']' | b'}', _) => depth -= 1,
            (b'\\', b' ' | b'o' | b'X') => {}
            (b'=' | b'#' | b'<' | b'>' | b'\\', _) | (b'/', b'\\') | (b'|', b'-') if depth == 0 => return true,
            (b'|', _) if follows_dash && depth == 0 => return true,
            _ => {}
        }
        if depth < 0 {
            return true;
        }
    }
    false
}

/// A warning if that test has missed an operator, on a later line or in Unicode.
pub(super) fn exposed_operator(value: &Expr) -> Option<Diagnostic> {
    let mut depth = 0;
    for (index, token) in value.tokens().iter().enumerate() {
        match token.text.trim_end_matches('_') {
            "(" | "[" | "{" | "<<" | "⟨" => depth += 1,
            ")" | "]" | "}" | ">>" | "⟩" => depth -= 1,
            text if depth == 0 && (OPEN_ENDED.contains(&text) || (index == 0 && LOOSE.contains(&text))) => return None,
            text if depth == 0 && LOOSE.contains(&text) => {
                let message = format!("in the translation, the variable's value ends before this `{text}`");
                let hint = "pcal.trans translates it so; put the whole value in parentheses";
                return Some(Diagnostic::warning(WarningKind::SurprisingTranslation, token.span?, message).hint(hint));
            }
            _ => {}
        }
    }
    None
}
