//! A document: text, and the places where it may break.

/// The width of what cannot stand on one line.
pub(crate) const UNBOUNDED: usize = usize::MAX / 4;

pub(crate) enum Doc<'t> {
    Text(&'t str),
    /// A space that is there only if its block breaks.
    Padding,
    /// Lines that are copied, and that start in this column.
    Verbatim(&'t str, usize),
    /// A break to this many columns right of the start of the block that it is in.
    Break(Break, usize),
    /// A comment that ends its line. A break always follows.
    Comment(Comment<'t>),
    Block(Box<Block<'t>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Break {
    /// A space if its whole block fits the line.
    Space,
    /// A space if the next word fits the line.
    Fill,
    /// The same, where the source has a line end. Among comments it stays one, since a comment
    /// speaks of the words on its line.
    FillOrKeep,
    /// Always a new line.
    Hard,
}

#[derive(Clone, Copy)]
pub(crate) struct Comment<'t> {
    pub text: &'t str,
    /// Where it started in the source. Its later lines move as far as its first does.
    pub column: usize,
    /// Whether it stands to the right of the code, in a column with its neighbours.
    pub is_aside: bool,
}

/// Parts whose later lines are indented from the column where the first one starts.
pub(crate) struct Block<'t> {
    pub parts: Vec<Doc<'t>>,
    pub hang: Option<Hang>,
    /// Its width on one line.
    pub width: usize,
    lead: Lead,
}

/// Lets a block start either on the current line or on the next, whichever reads better.
#[derive(Clone, Copy)]
pub(crate) struct Hang {
    /// What comes before it on the current line.
    pub gap: &'static str,
    /// Its indentation on the next line.
    pub indent: usize,
}

/// The text up to the first place where a line may break.
#[derive(Clone, Copy, Default)]
struct Lead {
    width: usize,
    ends_in_break: bool,
}

impl<'t> Block<'t> {
    /// A block that breaks if it is wider than `limit`, even where it would fit.
    pub fn new(parts: Vec<Doc<'t>>, hang: Option<Hang>, limit: usize) -> Self {
        let width = parts.iter().fold(0, |width, part| UNBOUNDED.min(width + part.width()));
        let mut lead = Lead::default();
        for part in parts.iter().map(Doc::lead) {
            lead = Lead { width: lead.width + part.width, ..part };
            if lead.ends_in_break {
                break;
            }
        }
        Self { parts, hang, width: if width > limit { UNBOUNDED } else { width }, lead }
    }
}

impl Doc<'_> {
    /// Its width on one line.
    pub fn width(&self) -> usize {
        match self {
            Self::Text(text) => text.chars().count(),
            Self::Padding => 0,
            Self::Break(Break::Space | Break::Fill | Break::FillOrKeep, _) => 1,
            Self::Break(Break::Hard, _) | Self::Comment(_) | Self::Verbatim(..) => UNBOUNDED,
            Self::Block(block) => block.width + block.hang.map_or(0, |hang| hang.gap.len()),
        }
    }

    fn lead(&self) -> Lead {
        match self {
            Self::Text(_) | Self::Padding => Lead { width: self.width(), ends_in_break: false },
            Self::Block(block) if block.hang.is_none() => block.lead,
            _ => Lead { width: 0, ends_in_break: true },
        }
    }

    /// How much must follow on the line from its start on, if `after` must from its end on.
    pub fn unbreakable(&self, after: usize) -> usize {
        let lead = self.lead();
        lead.width + if lead.ends_in_break { 0 } else { after }
    }
}

/// The column, from 0, that `text` reaches from `column`. Tabs count as they do for bullets.
pub(crate) fn advance(column: usize, text: &str) -> usize {
    text.chars().fold(column, |column, character| match character {
        '\n' | '\r' => 0,
        '\t' => (column + 1).next_multiple_of(8),
        _ => column + 1,
    })
}
