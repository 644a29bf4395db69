//! `-dump`: every state as text, or the state graph for Graphviz.

use std::path::{Path, PathBuf};

use tlcrs_check::run::Graph;
use tlcrs_check::{Action, Failure, State};
use tlcrs_report::text;

use super::LogFile;

/// The colours in the scheme `paired12`.
const COLOURS: usize = 12;

/// The options of `-dump dot`.
#[derive(Clone, Copy, Default)]
pub struct Dot {
    labels: bool,
    colours: bool,
}

impl Dot {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut dot = Self::default();
        for option in text.split(',') {
            match option {
                "actionlabels" => dot.labels = true,
                "colorize" => dot.colours = true,
                // The graph is always strict, and snapshots only show it before it is finished.
                "dot" | "strict" | "snapshot" => {}
                _ => {
                    return Err(format!("`{option}` is not supported; try actionlabels or colorize"));
                }
            }
        }
        Ok(dot)
    }
}

pub struct GraphFile {
    out: LogFile,
    dot: Option<Dot>,
    states: u64,
    /// The level of the latest state, and the states that are on it.
    rank: (u32, Vec<i64>),
    /// The names of the actions so far, in the order of their colours.
    actions: Vec<String>,
}

impl GraphFile {
    /// The file's name, with the extension that the flag may leave out.
    pub fn name(path: &Path, dot: Option<Dot>) -> PathBuf {
        let extension = if dot.is_some() { "dot" } else { "dump" };
        let mut name = path.as_os_str().to_owned();
        if path.extension().is_none_or(|given| given != extension) {
            name.push(format!(".{extension}"));
        }
        name.into()
    }

    pub fn create(path: &Path, dot: Option<Dot>) -> Result<Self, Failure> {
        let mut out = LogFile::create(&Self::name(path, dot))?;
        if let Some(dot) = dot {
            out.write("strict digraph DiskGraph {\nnode [shape=box,style=rounded]\n");
            if dot.colours {
                out.write("edge [colorscheme=\"paired12\"]\n");
            }
            out.write("nodesep=0.35;\nsubgraph cluster_graph {\ncolor=\"white\";\n");
        }
        Ok(Self { out, dot, states: 0, rank: (1, Vec::new()), actions: Vec::new() })
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        if self.dot.is_some() {
            self.end_rank();
            self.out.write("}\n");
            self.legend();
            self.out.write("}\n");
        }
        self.out.finish()
    }

    fn end_rank(&mut self) {
        let nodes: String = self.rank.1.drain(..).map(|id| format!(" {id};")).collect();
        self.out.write(&format!("{{rank = same;{nodes}}}\n"));
    }

    fn legend(&mut self) {
        if self.actions.is_empty() {
            return;
        }
        self.out
            .write("subgraph cluster_legend {\ngraph[style=bold];\nlabel = \"Next State Actions\" style=\"solid\"\n");
        self.out.write("node [labeljust=\"l\",colorscheme=\"paired12\",style=filled,shape=box]\n");
        for (index, name) in self.actions.iter().enumerate() {
            let name = quoted(name);
            self.out.write(&format!("{name} [label={name},fillcolor={}]\n", colour(index)));
        }
        self.out.write("}\n");
    }

    fn colour_of(&mut self, action: &str) -> usize {
        let known = self.actions.iter().position(|name| name == action);
        colour(known.unwrap_or_else(|| {
            self.actions.push(action.to_owned());
            self.actions.len() - 1
        }))
    }
}

impl Graph for GraphFile {
    fn wants_actions(&self) -> bool {
        self.dot.is_some_and(|dot| dot.labels || dot.colours)
    }

    fn state(&mut self, id: u64, state: &dyn Fn() -> State, level: u32) {
        let variables = text::variables(&state(), None);
        if self.dot.is_none() {
            self.states += 1;
            return self.out.write(&format!("State {}:\n{variables}\n", self.states));
        }
        if level != self.rank.0 {
            self.end_rank();
            self.rank.0 = level;
        }
        let id = id.cast_signed();
        self.rank.1.push(id);
        let fill = if level == 1 { ",style = filled" } else { "" };
        self.out.write(&format!("{id} [label={}{fill}];\n", quoted(variables.trim_end())));
    }

    fn edge(&mut self, from: u64, to: u64, action: Option<&Action>) {
        let Some(dot) = self.dot else { return };
        let label = action.filter(|_| dot.labels).map(call);
        let mut attributes = format!("label={}", quoted(&label.unwrap_or_default()));
        if let Some(action) = action.filter(|_| dot.colours) {
            let colour = self.colour_of(&action.innermost.name);
            attributes += &format!(",color=\"{colour}\",fontcolor=\"{colour}\"");
        }
        let (from, to) = (from.cast_signed(), to.cast_signed());
        self.out.write(&format!("{from} -> {to} [{attributes}];\n"));
    }
}

/// The innermost operator that makes a step, with its arguments as TLC writes them.
fn call(action: &Action) -> String {
    text::call(&action.innermost.name, &action.innermost.arguments)
}

/// Like TLC, this starts with the scheme's second colour.
fn colour(index: usize) -> usize {
    (index + 1) % COLOURS + 1
}

/// A DOT string. Graphviz reads `&lt;` and its kin in any label, so `&` is escaped too.
fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('&', "&amp;").replace('\n', "\\n"))
}
