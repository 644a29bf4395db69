//! The names and the precedence of operators.

use crate::Span;

/// The one spelling that stands for all spellings of a token.
pub(crate) fn canonical(spelling: &str) -> &str {
    if spelling.starts_with(|first: char| first.is_ascii_alphanumeric()) {
        return spelling;
    }
    match spelling {
        "\\land" | "∧" => "/\\",
        "\\lor" | "∨" => "\\/",
        "\\lnot" | "\\neg" | "¬" => "~",
        "⇒" | "⟹" => "=>",
        "\\equiv" | "≡" | "⇔" | "⟺" => "<=>",
        "#" | "≠" => "/=",
        "=<" | "\\leq" | "≤" => "<=",
        "\\geq" | "≥" => ">=",
        "\\union" | "∪" => "\\cup",
        "\\intersect" | "∩" => "\\cap",
        "\\circ" | "∘" => "\\o",
        "\\times" | "×" => "\\X",
        "(+)" | "⊕" => "\\oplus",
        "(-)" | "⊖" => "\\ominus",
        "(.)" | "⊙" => "\\odot",
        "(/)" | "⊘" => "\\oslash",
        "(\\X)" | "⊗" => "\\otimes",
        "\\forall" | "∀" => "\\A",
        "\\exists" | "∃" => "\\E",
        "↝" | "⇝" => "~>",
        "⇸" | "⥅" => "-+->",
        "←" | "⟵" => "<-",
        "→" | "⟶" => "->",
        "↦" | "⟼" => "|->",
        "⟨" | "〈" => "<<",
        "⟩" | "〉" => ">>",
        "⟩_" | "〉_" => ">>_",
        "∀∀" => "\\AA",
        "∃∃" => "\\EE",
        "≜" => "==",
        "∷" => "::",
        "□" => "[]",
        "◇" => "<>",
        "⁺" => "^+",
        "ℕ" => "Nat",
        "ℤ" => "Int",
        "ℝ" => "Real",
        "∈" => "\\in",
        "∉" => "\\notin",
        "⊆" => "\\subseteq",
        "⊂" => "\\subset",
        "⊇" => "\\supseteq",
        "⊃" => "\\supset",
        "‥" => "..",
        "…" => "...",
        "÷" => "\\div",
        "⋅" => "\\cdot",
        "≈" => "\\approx",
        "≔" => ":=",
        "⩴" => "::=",
        "≍" => "\\asymp",
        "◯" => "\\bigcirc",
        "●" => "\\bullet",
        "≅" => "\\cong",
        "≐" => "\\doteq",
        "‼" => "!!",
        "⁇" => "??",
        "≫" => "\\gg",
        "≪" => "\\ll",
        "⫤" => "=|",
        "⊣" => "-|",
        "⊨" => "|=",
        "⊢" => "|-",
        "≺" => "\\prec",
        "⪯" => "\\preceq",
        "≻" => "\\succ",
        "⪰" => "\\succeq",
        "∝" => "\\propto",
        "∼" => "\\sim",
        "≃" => "\\simeq",
        "⊓" => "\\sqcap",
        "⊔" => "\\sqcup",
        "⊏" => "\\sqsubset",
        "⊑" => "\\sqsubseteq",
        "⊐" => "\\sqsupset",
        "⊒" => "\\sqsupseteq",
        "⋆" => "\\star",
        "⊎" => "\\uplus",
        "‖" => "||",
        "≀" => "\\wr",
        _ => spelling,
    }
}

/// One use of an operator.
#[derive(Clone, Copy)]
pub(crate) struct Operator<'t> {
    pub name: &'t str,
    pub span: Span,
    low: u8,
    high: u8,
    chains: bool,
}

/// Which of two operators takes the operand between them.
#[derive(PartialEq)]
pub(crate) enum Grouping {
    Left,
    Right,
    Neither,
}

impl<'t> Operator<'t> {
    /// The ranges are SANY's. For SUBSET, UNION and DOMAIN they differ from those of *Specifying
    /// Systems*, so that `SUBSET S \ T` has a meaning.
    pub fn new(name: &'t str, span: Span) -> Self {
        let (low, high, chains) = match name {
            "=>" => (1, 1, false),
            "<=>" | "~>" | "-+->" => (2, 2, false),
            "/\\" | "\\/" => (3, 3, true),
            "~" => (4, 4, false),
            "[]" | "<>" | "ENABLED" | "UNCHANGED" => (4, 15, false),
            "\\cdot" => (5, 14, true),
            "@@" => (6, 6, true),
            ":>" | "<:" => (7, 7, false),
            "\\" => (8, 8, false),
            "\\cup" | "\\cap" => (8, 8, true),
            ".." | "..." => (9, 9, false),
            "!!" => (9, 13, false),
            "$" | "$$" | "??" | "##" | "\\uplus" | "\\sqcap" | "\\sqcup" => (9, 13, true),
            "\\wr" => (9, 14, false),
            "+" | "++" | "\\oplus" => (10, 10, true),
            "%" => (10, 11, false),
            "%%" | "|" | "||" => (10, 11, true),
            "SUBSET" | "UNION" | "DOMAIN" => (10, 13, false),
            "\\X" => (10, 13, true),
            "-" | "--" | "\\ominus" => (11, 11, true),
            "-." => (12, 12, false),
            "/" | "//" | "\\div" | "\\oslash" => (13, 13, false),
            "*" | "**" | "&" | "&&" | "\\o" | "\\odot" | "\\otimes" | "\\star" | "\\bigcirc" | "\\bullet" => {
                (13, 13, true)
            }
            "^" | "^^" => (14, 14, false),
            "'" | "^+" | "^*" | "^#" => (15, 15, false),
            // All the rest are relations, such as `=`, `\in` and `<`.
            _ => (5, 5, false),
        };
        Self { name, span, low, high, chains }
    }

    pub fn against(&self, right: &Self) -> Grouping {
        if self.low > right.high || (self.chains && self.name == right.name) {
            Grouping::Left
        } else if self.high < right.low {
            Grouping::Right
        } else {
            Grouping::Neither
        }
    }
}
