//! Reads a case file.

use std::str::FromStr;

use tlcrs::{Options, Spec};

/// One `--- expect` section, with all that it depends on.
pub struct Check {
    pub spec: Spec,
    pub options: Options,
    pub expected: Vec<(String, String)>,
    pub line: usize,
}

struct Section<'a> {
    title: &'a str,
    line: usize,
    body: String,
}

pub fn parse(name: &str, text: &str) -> Result<Vec<Check>, String> {
    let sections = sections(text);
    let mut modules = Spec::from_text(name, &sections[0].body).config_text("");
    for section in &sections {
        if let Some(name) = section.title.strip_prefix("module ") {
            modules = modules.module_text(name, &section.body);
        }
    }
    let mut checks = Vec::new();
    let (mut spec, mut options) = (modules.clone(), Options::default());
    for Section { title, line, body } in &sections[1..] {
        match *title {
            "config" => spec = spec.config_text(body),
            "options" => {
                for (key, value) in pairs(body) {
                    spec = set_option(&key, &value, spec, &mut options)?;
                }
            }
            "expect" => checks.push(Check {
                spec: std::mem::replace(&mut spec, modules.clone()),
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

fn set_option(key: &str, value: &str, spec: Spec, options: &mut Options) -> Result<Spec, String> {
    match key {
        "constant" => {
            let (name, expression) = value.split_once('=').ok_or("expected `constant: N = 3`")?;
            return Ok(spec.constant(name.trim(), expression));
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
    Ok(spec)
}

fn number<T: FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("`{text}` is not a number"))
}
