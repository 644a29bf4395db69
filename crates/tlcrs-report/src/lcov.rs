//! `--lcov`: coverage as an LCOV tracefile, which `genhtml`, editors and CI services read.
//!
//! A line's count is that of the most evaluated part which begins on it. A definition is a function, and each
//! guard, disjunct and condition is a pair of branches: true, then false.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tlcrs_check::coverage::{Coverage, Part, Tally};

#[derive(Default)]
struct File<'a> {
    /// By their names: the line of each, and its count.
    functions: BTreeMap<&'a str, (u32, u64)>,
    lines: BTreeMap<u32, Line>,
}

#[derive(Default)]
struct Line {
    count: u64,
    branches: Vec<Tally>,
}

/// The tracefile. It is empty if the run came to no search.
pub fn text(coverage: Option<&Coverage>) -> String {
    let mut files: BTreeMap<PathBuf, File> = BTreeMap::new();
    for part in coverage.iter().flat_map(|coverage| &coverage.parts) {
        let path = part.location.file();
        files.entry(std::path::absolute(path).unwrap_or_else(|_| path.to_owned())).or_default().add(part);
    }
    files.iter().map(|(path, file)| file.record(path)).collect()
}

impl<'a> File<'a> {
    fn add(&mut self, part: &'a Part) {
        let count = part.tally.total();
        self.line(part.location.origin().start().0, count).branches.extend(part.is_branch().then_some(part.tally));
        if let Some((name, head)) = &part.definition {
            let line = head.origin().start().0;
            self.line(line, count);
            let (_, most) = self.functions.entry(name).or_insert((line, 0));
            *most = count.max(*most);
        }
    }

    fn line(&mut self, number: u32, count: u64) -> &mut Line {
        let line = self.lines.entry(number).or_default();
        line.count = count.max(line.count);
        line
    }

    fn record(&self, path: &Path) -> String {
        let mut text = format!("TN:tlcrs\nSF:{}\n", path.display().to_string().replace(['\n', '\r'], " "));
        text.extend(self.functions.iter().map(|(name, (line, _))| format!("FN:{line},{name}\n")));
        text.extend(self.functions.iter().map(|(name, (_, count))| format!("FNDA:{count},{name}\n")));
        text += &totals("FN", self.functions.values().map(|&(_, count)| count));
        let mut taken = Vec::new();
        for (number, line) in &self.lines {
            // LCOV 2 refuses a line that is hit while none of its branches is.
            let is_consistent = line.count == 0 || line.branches.iter().any(|tally| tally.total() > 0);
            for (block, tally) in line.branches.iter().enumerate().filter(|_| is_consistent) {
                for (branch, count) in [tally.held, tally.failed].into_iter().enumerate() {
                    let shown = if tally.total() == 0 { "-".to_owned() } else { count.to_string() };
                    text += &format!("BRDA:{number},{block},{branch},{shown}\n");
                    taken.push(count);
                }
            }
        }
        text += &totals("BR", taken.into_iter());
        text.extend(self.lines.iter().map(|(number, line)| format!("DA:{number},{}\n", line.count)));
        text + &totals("L", self.lines.values().map(|line| line.count)) + "end_of_record\n"
    }
}

/// How many were found, and how many were hit.
fn totals(kind: &str, counts: impl ExactSizeIterator<Item = u64>) -> String {
    let found = counts.len();
    format!("{kind}F:{found}\n{kind}H:{}\n", counts.filter(|&count| count > 0).count())
}
