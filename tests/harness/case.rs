//! Reads a case file.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use reference::Source;
use tlcrs::Options;

/// One `--- expect` section, with all that it depends on.
pub struct Check {
    pub source: Source,
    pub options: Options,
    pub expected: Vec<(String, String)>,
    pub line: usize,
}

struct Section<'a> {
    title: &'a str,
    line: usize,
    body: String,
}

/// The files of all cases under a folder.
pub fn files_under(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        let is_module = path.extension().is_some_and(|extension| extension == "tla");
        return is_module.then(|| path.to_owned()).into_iter().collect();
    }
    let entries = path.read_dir().expect("the folder is readable");
    let mut found: Vec<_> = entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect();
    found.sort();
    found
}

pub fn read(path: &Path) -> Result<Vec<Check>, String> {
    let text = std::fs::read_to_string(path).map_err(|error| error.to_string())?;
    parse(&path.file_stem().unwrap_or_default().to_string_lossy(), &text)
}

fn parse(name: &str, text: &str) -> Result<Vec<Check>, String> {
    let sections = sections(text);
    let mut modules = Source { modules: vec![(name.into(), sections[0].body.clone())], ..Source::default() };
    for section in &sections {
        if let Some(name) = section.title.strip_prefix("module ") {
            modules.modules.push((name.into(), section.body.clone()));
        }
    }
    let mut checks = Vec::new();
    let (mut source, mut options) = (modules.clone(), Options::default());
    for Section { title, line, body } in &sections[1..] {
        match *title {
            "config" => source.config = body.clone(),
            "options" => {
                for (key, value) in pairs(body) {
                    set_option(&key, &value, &mut source, &mut options)?;
                }
            }
            "expect" => checks.push(Check {
                source: std::mem::replace(&mut source, modules.clone()),
                options: std::mem::take(&mut options),
                expected: pairs(body),
                line: *line,
            }),
            _ if title.starts_with("module ") => {}
            _ => return Err(format!("line {line}: unknown section `{title}`")),
        }
    }
    match sections.iter().rfind(|section| !section.title.starts_with("module ")) {
        Some(last) if last.title == "expect" => Ok(checks),
        _ => Err("a case ends with `--- expect`".into()),
    }
}

/// The first section is the root module, and has no title.
fn sections(text: &str) -> Vec<Section<'_>> {
    let open = |title, line| Section { title, line, body: String::new() };
    let mut sections = vec![open("", 1)];
    for (text, line) in text.split_inclusive('\n').zip(1..) {
        match text.strip_prefix("--- ") {
            Some(title) => sections.push(open(title.trim(), line)),
            None => sections.last_mut().expect("there is a first").body.push_str(text),
        }
    }
    sections
}

fn pairs(body: &str) -> Vec<(String, String)> {
    let lines = body.lines().filter(|line| !line.trim().is_empty());
    let pairs = lines.map(|line| line.split_once(':').unwrap_or((line, "")));
    pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).collect()
}

fn set_option(key: &str, value: &str, source: &mut Source, options: &mut Options) -> Result<(), String> {
    match key {
        "constant" => {
            let (name, expression) = value.split_once('=').ok_or("expected `constant: N = 3`")?;
            source.constants.push((name.trim().into(), expression.into()));
        }
        "continue" => options.keep_going = true,
        "max-states" => options.max_states = Some(number(value)?),
        "max-depth" => options.max_depth = Some(number(value)?),
        "simulate" => options.simulation.get_or_insert_default().behaviours = Some(number(value)?),
        "depth" => options.simulation.get_or_insert_default().depth = number(value)?,
        "generate" => options.simulation.get_or_insert_default().generate = true,
        "depth-first" => options.depth_first = true,
        _ => return Err(format!("unknown option `{key}`")),
    }
    Ok(())
}

fn number<T: FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("`{text}` is not a number"))
}
