//! Warnings: their names, their pages, the comment that allows one, and what they do to the exit code.

use serde_json::Value as Json;
use tlcrs_check::warnings::WarningKind;

use crate::{CommandOutput, Folder, SUCCESS};

/// A folder in which the steps of a warning's page are carried out.
struct Example {
    folder: Folder,
    files: Vec<String>,
    /// The command that gives the warning.
    check: String,
    /// The part of the page that mends the example.
    fix: String,
}

impl Example {
    fn new(name: &str) -> Self {
        let folder = Folder::new("");
        let page = folder.run(&format!("explain {name}")).ends(0, &format!("## {name}\n")).stdout.clone();
        let (example, fix) = page.split_once("### Fix").unwrap();
        let mut this = Self { folder, files: Vec::new(), check: String::new(), fix: fix.to_owned() };
        this.follow(example);
        this
    }

    fn follow(&mut self, text: &str) {
        for (language, block) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            match (language, block.strip_prefix("tlcrs ")) {
                ("tla", _) => self.add(format!("{}.tla", block.split(' ').nth(2).unwrap()), block),
                ("cfg", _) => self.add(self.files[0].replace(".tla", ".cfg"), block),
                ("diff", _) => {
                    let side = |sign| {
                        block
                            .lines()
                            .filter_map(|line| Some(line.strip_prefix(sign)?.to_owned() + "\n"))
                            .collect::<String>()
                    };
                    self.edit(&side('-'), &side('+'));
                }
                ("sh", Some(line)) if line.starts_with("check") => self.check = line.to_owned(),
                ("sh", Some(line)) => _ = self.folder.run(line).ends(0, ""),
                _ => panic!("a page has a block that cannot be followed: {block}"),
            }
        }
    }

    fn add(&mut self, file: String, text: &str) {
        if self.files.is_empty() {
            self.check = format!("check {file}");
        }
        self.folder.write(&file, text);
        self.files.push(file);
    }

    fn edit(&self, old: &str, new: &str) {
        let file = self.files.iter().find(|file| self.folder.read(file).contains(old)).expect(old);
        self.folder.write(file, self.folder.read(file).replacen(old, new, 1));
    }

    fn run(&self, flags: &str) -> CommandOutput {
        self.folder.run(&format!("{} -workers 1 {flags}", self.check))
    }

    fn warnings(&self) -> Vec<Json> {
        let run = self.run("--json out.json");
        let report: Json = serde_json::from_str(&self.folder.read("out.json")).unwrap();
        assert_ne!(report["outcome"], "error", "{}", run.transcript());
        report["warnings"].as_array().unwrap().clone()
    }

    fn names(&self) -> Vec<String> {
        self.warnings().iter().map(|warning| warning["name"].as_str().unwrap().to_owned()).collect()
    }
}

#[test]
fn the_example_of_each_page_gives_its_warning_until_it_is_fixed() {
    for name in WarningKind::ALL.iter().map(|kind| kind.name()) {
        let mut example = Example::new(name);
        let warnings = example.warnings();
        let warning = warnings.iter().find(|warning| warning["name"] == name);
        let warning = warning.unwrap_or_else(|| panic!("{name}: {}", example.run("").transcript()));
        assert!(warning["hint"].is_string(), "{name} has no fix");
        assert!(warning["location"].is_object() || name == "no-checkpoint", "{name} has no place");
        example.follow(&example.fix.clone());
        assert_eq!(example.names(), [""; 0], "{name}");
    }
}

/// Those of the mistakes that end in a pass, and whether they need a search.
const EMPTY_PASSES: [(&str, bool); 10] = [
    ("initial-only-property", false),
    ("fairness-outside-next", false),
    ("incomplete-subscript", false),
    ("unproduced-string", false),
    ("unproduced-field", false),
    ("unchecked-property", false),
    ("dead-handler", true),
    ("asymmetric-choose", true),
    ("lossy-view", true),
    ("dead-action", true),
];

#[test]
fn a_warning_fails_only_a_run_that_denies_it_and_a_comment_above_allows_it() {
    let mut printed = String::new();
    for (name, needs_search) in EMPTY_PASSES {
        let example = Example::new(name);
        printed += &example.run("").ends(0, SUCCESS).stderr;
        example.run("--deny-warnings").ends(20, &format!("tlcrs explain {name}"));
        let parse = format!("parse {} --deny-warnings", example.files[0]);
        assert_eq!(example.folder.run(&parse).code, if needs_search { 0 } else { 20 }, "{name}");

        let place = &example.warnings()[0]["location"];
        let (file, line) = (place["file"].as_str().unwrap(), place["start"]["line"].as_u64().unwrap() as usize);
        let text = example.folder.read(file);
        let allow = |comment: &str| {
            let mut lines = Vec::from_iter(text.lines());
            lines.insert(line - 1, comment);
            example.folder.write(file, lines.join("\r\n"));
        };
        allow("\\* allow: bad-alias");
        assert_eq!(example.names(), [name]);
        allow(&format!("  \\* allow: bad-alias, {name} since it is meant"));
        example.run("--deny-warnings").ends(0, SUCCESS);
        assert_eq!(example.folder.run(&parse).code, 0, "{name}");
    }
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!("warnings", printed);
    });
}

#[test]
fn a_bounded_search_tests_its_view_but_calls_nothing_dead() {
    Example::new("lossy-view").run("--max-depth 1").ends(30, "lossy-view");
    assert!(!Example::new("dead-handler").run("--max-depth 1").ends(30, "").stderr.contains("Warning"));
}

#[test]
fn a_dead_handler_is_the_same_however_the_search_runs() {
    let mut example = Example::new("dead-handler");
    for expected in [1, 0] {
        for flags in ["", "--no-opt", "--audit", "--depth-first", "-coverage 1", "--stats", "--html page.html"] {
            assert_eq!(example.run(flags).ends(0, SUCCESS).stderr.matches("Warning").count(), expected, "{flags}");
        }
        if expected == 1 {
            example.follow(&example.fix.clone());
            example.edit("state # \"aborted\"", "state = \"aborted\" => msgs # {}");
        }
    }
}

#[test]
fn a_comment_allows_one_place_in_a_module_and_all_from_the_config() {
    let example = Example::new("unchecked-property");
    example.edit("Safety ==", "\\* allow: unchecked-property\nHourInv == hour < 99\nSafety ==");
    assert!(example.run("").stderr.starts_with("Warning: Safety looks like"));
    assert_eq!(example.names(), ["unchecked-property"]);
    example.edit("INIT", "(* allow: unchecked-property *)\nINIT");
    assert_eq!(example.names(), [""; 0]);
}

#[test]
fn only_a_config_of_the_same_spec_excuses_a_property() {
    let example = Example::new("unchecked-property");
    let config = "INIT Init NEXT Next INVARIANT Safety";
    example.folder.write("Other.tla", example.folder.read("Clock.tla").replace("Clock", "Other"));
    example.folder.write("Other.cfg", config);
    example.folder.write("Broken.cfg", "INVARIANT (");
    assert_eq!(example.names(), ["unchecked-property"]);
    example.folder.write("Other.cfg", format!("\\* spec: Clock.tla\n{config}"));
    assert_eq!(example.names(), [""; 0]);
    example.folder.write("Other.tla", "---- MODULE Other ----\nEXTENDS Clock\nAll == Safety\n====");
    example.folder.write("Other.cfg", config.replace("Safety", "All"));
    assert_eq!(example.names(), [""; 0]);
}

#[test]
fn parse_warns_without_a_config_too() {
    for name in ["fairness-outside-next", "incomplete-subscript", "unproduced-string", "unproduced-field"] {
        let example = Example::new(name);
        example.folder.write(&example.files[1], "");
        example.edit("VARIABLE", "CONSTANT Unset\nVARIABLE");
        example.folder.run(&format!("parse {}", example.files[0])).ends(0, &format!("tlcrs explain {name}"));
    }
}

#[test]
fn a_quick_fix_mends_its_warning() {
    let fixable = [
        "initial-only-property",
        "incomplete-subscript",
        "unproduced-string",
        "unproduced-field",
        "unchecked-property",
    ];
    for name in fixable.into_iter().chain(["unknown-warning"]) {
        let example = Example::new(name);
        let spec = tlcrs::Spec::from_file(example.folder.path().join(&example.files[0]));
        let warnings = tlcrs_check::warnings::of_modules(&tlcrs_check::run::parse(&spec).unwrap(), &spec);
        let [edit] = &warnings[0].fix.as_ref().expect(name).edits[..] else { panic!("{name}") };
        let mut text = edit.location.source().to_string();
        text.replace_range(edit.location.bytes(), &edit.text);
        std::fs::write(edit.location.file(), text).unwrap();
        assert_eq!(example.names(), [""; 0], "{name}");
    }
}

#[test]
fn explain_lists_the_names_and_suggests_one() {
    let folder = Folder::new("");
    assert_eq!(folder.run("explain").ends(0, "dead-handler  ").stdout.lines().count(), WarningKind::ALL.len());
    folder.run("explain dead-handlr").ends(1, "similar value exists: 'dead-handler'");
    let docs = include_str!("../../../../docs/warnings.md");
    WarningKind::ALL.iter().for_each(|kind| assert!(docs.contains(&format!("`{}`", kind.name())), "{kind:?}"));
}

#[test]
fn a_pass_under_a_constraint_says_how_many_states_it_cut() {
    let folder = Folder::new("");
    let spec = "EXTENDS Naturals VARIABLE n\nInit == n \\in {0, 9}\nNext == n' \\in {n + 1, n + 2}\nLow == n < 3\nAny == n < 20";
    folder.write("Count.tla", format!("---- MODULE Count ----\n{spec}\n===="));
    folder.write("Count.cfg", "INIT Init NEXT Next INVARIANT Any CONSTRAINT Low");
    for flags in ["-workers 1", "-workers 3", "--no-opt", "--audit", "--depth-first"] {
        let run = folder.run(&format!("Count --deny-warnings --json out.json {flags}"));
        run.ends(0, "Note: The constraint Low cut 4 of the 8 states generated.");
        let report: Json = serde_json::from_str(&folder.read("out.json")).unwrap();
        assert_eq!((&report["warnings"][0], &report["counts"]["cut"]), (&Json::Null, &4.into()));
    }
    folder.write("Count.cfg", "INIT Init NEXT Next INVARIANT Low CONSTRAINT Any");
    assert!(!folder.run("Count").ends(12, "Low is violated").stderr.contains("Note"));
}
