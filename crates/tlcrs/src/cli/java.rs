//! Takes the JVM's part off a command line, so that tlcrs can stand in for `java`.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::Path;

use tlcrs_report::text::Output;

use super::console::Console;

/// The packages of the TLA+ tools, by which a main class is told from a spec's name.
const TOOL_PACKAGES: [&str; 5] = ["tlc2.", "tla2sany.", "pcal.", "tla2tex.", "formatter.Main"];

/// JVM options that change no result and whose value is the next word.
const TUNING_WITH_VALUE: [&str; 4] = ["--add-opens", "--add-exports", "--add-modules", "--module-path"];

/// The beginnings of the other such options.
const TUNING: [&str; 12] = [
    "-X",
    "-D",
    "-ea:",
    "-da:",
    "-verbose",
    "-javaagent:",
    "-agentlib:",
    "--add-",
    "--enable-",
    "--illegal-access",
    "-enableassertions",
    "-disableassertions",
];

/// Rewrites `JVM-OPTIONS CLASS ARGS` and `JVM-OPTIONS -jar FILE ARGS` as a command of ours. Any
/// other command line comes back as it is.
pub fn unwrap(program: &Path, words: Vec<OsString>) -> Result<Vec<OsString>, String> {
    let mut rest = VecDeque::from(words);
    let mut is_java = program.file_stem().is_some_and(|name| name == "java");
    // The options that bear on the run, and the class path, which comes last.
    let (mut kept, mut class_path) = (Vec::new(), None);
    let command = loop {
        let Some(word) = rest.pop_front() else {
            break None;
        };
        match &*word.to_string_lossy() {
            "-version" => {
                // Launchers read Java's version from stderr, and refuse one that is too old.
                Console::default().stderr("tlcrs stands in for Java version \"21\"");
                return Ok(vec!["--version".into()]);
            }
            "-cp" | "-classpath" | "--class-path" => {
                is_java = true;
                class_path = Some(rest.pop_front().ok_or("the class path is missing")?);
            }
            option if option.starts_with("--class-path=") => {
                is_java = true;
                class_path = option.split_once('=').map(|(_, entries)| entries.into());
            }
            "-jar" => {
                let jar = rest.pop_front().ok_or("the jar is missing")?;
                let command = of_jar(jar.as_ref())?;
                // Java would now ignore a -cp. Its author meant it, and its overrides must not go unnoticed.
                let entries = class_path.iter().flat_map(std::env::split_paths);
                class_path = std::env::join_paths([jar.into()].into_iter().chain(entries)).ok().or(class_path);
                break Some(command);
            }
            option if TUNING_WITH_VALUE.contains(&option) => drop(rest.pop_front()),
            option if option.starts_with("-D") || option.starts_with("-Xmx") => kept.push(word.clone()),
            option if is_tuning(option) => {}
            class if is_main_class(class, is_java) => break Some(of_class(class)?),
            _ => {
                rest.push_front(word.clone());
                break None;
            }
        }
    };
    let kept = if command.is_some() { super::properties::with_environment(kept) } else { kept };
    let class_path = class_path.or_else(|| command.map(|_| std::env::var_os("CLASSPATH").unwrap_or_default()));
    let class_path = class_path.as_ref().map(class_path_flags).unwrap_or_default();
    // Our own options must follow the subcommand, which may be the first word left.
    let first = command.map(OsString::from).or_else(|| {
        let is_flag = rest.front()?.to_string_lossy().starts_with('-');
        if is_flag { None } else { rest.pop_front() }
    });
    Ok(first.into_iter().chain(kept).chain(class_path).chain(rest).collect())
}

/// Whether this is an option of the JVM's.
pub fn is_tuning(option: &str) -> bool {
    matches!(option, "-ea" | "-da" | "-server" | "-client") || TUNING.iter().any(|start| option.starts_with(start))
}

fn is_main_class(word: &str, is_java: bool) -> bool {
    let in_tools = TOOL_PACKAGES.iter().any(|package| word.starts_with(package));
    (is_java && !word.starts_with('-')) || (in_tools && !word.ends_with(".tla"))
}

fn of_class(class: &str) -> Result<&'static str, String> {
    match class {
        "tlc2.TLC" => Ok("check"),
        "tla2sany.SANY" => Ok("tla2sany.SANY"),
        "formatter.Main" => Ok("formatter.Main"),
        "pcal.trans" => Ok("pcal.trans"),
        _ => Err(format!(
            "tlcrs cannot run the Java class {class}: it stands in for tlc2.TLC, tla2sany.SANY, pcal.trans and \
             formatter.Main only"
        )),
    }
}

/// The jar need not exist, so only its name says what it is.
fn of_jar(jar: &Path) -> Result<&'static str, String> {
    let name = jar.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    if name.contains("tla") || name.contains("tlc") {
        return Ok("check");
    }
    Err(format!("tlcrs cannot run {}: it stands in for tla2tools.jar only", jar.display()))
}

/// As in Java, an empty entry is the working directory.
fn class_path_flags(class_path: &OsString) -> Vec<OsString> {
    let entries =
        std::env::split_paths(class_path).map(|entry| if entry.as_os_str().is_empty() { ".".into() } else { entry });
    entries.flat_map(|entry| ["--class-path-entry".into(), entry.into()]).collect()
}
