//! Tables and indented blocks.

/// Rows with their columns lined up.
pub fn table(rows: &[Vec<String>]) -> String {
    let columns = 0..rows.iter().map(Vec::len).max().unwrap_or(0);
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max();
    let widths: Vec<usize> = columns.filter_map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<String> = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// Each line after four spaces.
pub fn indented(text: &str) -> String {
    let line = |line: &str| {
        if line.is_empty() { "\n".into() } else { format!("    {line}\n") }
    };
    text.trim_end().lines().map(line).collect()
}
