//! Seeded fuzzers, which damage real files and give them to the program.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::{folder, run};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Tokens that the files may lack, parted by spaces.
const ODD_TOKENS: &str = "( ) [ ] { } << >> >>_ ]_ (* *) \\* \" ' @ ! : , . == /\\ \\/ [] <> ~> -+-> \\cdot \\EE \
    ENABLED UNCHANGED SUBSET UNION DOMAIN CHOOSE LAMBDA LET IN CASE OTHER RECURSIVE INSTANCE WITH <- LOCAL \
    ASSUME PROVE THEOREM BY QED <1>1. WF_ SF_ ---- ==== MODULE Nat STRING BOOLEAN {} <<>> 0 -1 1.5 \\h \
    576460752303423487 99999999999999999999 \u{2200} \u{e9} \u{feff} \u{0} \r \t \n";

fn seeds() -> std::ops::Range<u64> {
    let number = |name| std::env::var(name).ok().map(|it| it.parse().expect("a number"));
    let first = number("TLCRS_SEED").unwrap_or(0);
    first..first + number("TLCRS_CASES").unwrap_or(1_000)
}

fn files(root: &Path, extension: &str) -> Vec<PathBuf> {
    let all = walkdir::WalkDir::new(root).sort_by_file_name().into_iter();
    let all = all.map(|entry| entry.unwrap().into_path());
    all.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()
}

#[derive(PartialEq)]
enum Class {
    Word,
    Space,
    Bracket,
    Sign,
}

fn class(byte: &u8) -> Class {
    match byte {
        b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b'"' => Class::Bracket,
        _ if byte.is_ascii_whitespace() => Class::Space,
        _ if byte.is_ascii_alphanumeric() || *byte == b'_' => Class::Word,
        _ => Class::Sign,
    }
}

fn tokens(text: &str) -> Vec<&[u8]> {
    let joins = |a: &u8, b: &u8| class(a) == class(b) && class(a) != Class::Bracket;
    text.as_bytes().chunk_by(joins).collect()
}

/// Damage of any kind, which seldom leaves a file well formed.
fn garble(text: &str, random: &mut Rng) -> Vec<u8> {
    let odd: Vec<_> = ODD_TOKENS.split(' ').map(str::as_bytes).chain([&b"\xff"[..]]).collect();
    let mut tokens = tokens(text);
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..=tokens.len());
        let end = (at + random.usize(..6)).min(tokens.len());
        let times = 1 << random.usize(..12);
        let new = match random.usize(..6) {
            0 => Vec::new(),
            1 => tokens[at..end].repeat(times),
            2 => tokens[random.usize(..=at)..].iter().take(times).copied().collect(),
            _ => vec![odd[random.usize(..odd.len())]],
        };
        tokens.splice(at..if random.bool() { at } else { end }, new);
    }
    if random.usize(..20) == 0 {
        tokens.truncate(random.usize(..=tokens.len()));
    }
    tokens.concat()
}

/// Replaces a word or an operator with another from nearby, which often leaves a spec that runs.
fn alter(text: &str, random: &mut Rng) -> Vec<u8> {
    let mut tokens = tokens(text);
    let kind = if random.usize(..4) == 0 { Class::Sign } else { Class::Word };
    let places: Vec<_> = (0..tokens.len()).filter(|&at| class(&tokens[at][0]) == kind).collect();
    if let Some(at) = random.choice(0..places.len()) {
        let other = (at + random.usize(..40)).saturating_sub(20).min(places.len() - 1);
        tokens[places[at]] = match random.usize(..4) {
            0 if kind == Class::Word => {
                let values = ["0", "{}", "<<>>", "\"\"", "TRUE", "STRING", "576460752303423487"];
                values[random.usize(..values.len())].as_bytes()
            }
            _ => tokens[places[other]],
        };
    }
    tokens.concat()
}

/// Runs a trial for each seed in a folder of its own, which is kept if the trial fails.
fn fuzz(name: &str, trial: impl Fn(&Path, &mut Rng) -> Result<i32, String>) {
    let mut exits = std::collections::BTreeMap::<_, usize>::new();
    for seed in seeds() {
        let folder = folder(&format!("{name}-{seed}"));
        let exit = trial(&folder, &mut Rng::with_seed(seed));
        match &exit {
            Ok(_) => fs::remove_dir_all(folder).unwrap(),
            Err(fault) => println!("{}: {fault}", folder.display()),
        }
        *exits.entry(exit.ok()).or_default() += 1;
    }
    println!("{name}, runs by exit code: {exits:?}");
    assert!(!exits.contains_key(&None));
}

/// A root module and its config, and the modules that go with it.
struct Sample {
    name: String,
    module: String,
    config: String,
    others: Vec<(String, String)>,
    library: PathBuf,
}

/// The specs under `TLCRS_SPECS` that have a config of the same name, or else the project's cases.
fn samples() -> Vec<Sample> {
    let given = std::env::var_os("TLCRS_SPECS").map(PathBuf::from);
    let sample = |path: PathBuf| {
        let text = read(&path);
        let mut sections = text.split("\n--- ");
        let module = sections.next().filter(|_| given.is_none()).unwrap_or(&text);
        let titled: Vec<_> = sections.filter_map(|section| section.split_once('\n')).collect();
        let config = match given {
            Some(_) => fs::read_to_string(path.with_extension("cfg")).ok()?,
            None => titled.iter().find(|it| it.0 == "config").map_or("", |it| it.1).into(),
        };
        let other = |it: &(&str, &str)| Some((it.0.strip_prefix("module ")?.into(), it.1.into()));
        Some(Sample {
            name: path.file_stem()?.to_str()?.into(),
            module: module.into(),
            config,
            others: titled.iter().filter_map(other).collect(),
            library: path.parent()?.into(),
        })
    };
    let root = given.clone().unwrap_or(Path::new(ROOT).join("tests/cases"));
    files(&root, "tla").into_iter().filter_map(sample).collect()
}

type Damage = fn(&str, &mut Rng) -> Vec<u8>;

fn intact(text: &str, _: &mut Rng) -> Vec<u8> {
    text.into()
}

/// The lines of the last run that no optimisation may change.
fn results(folder: &Path) -> Vec<String> {
    let is_result = |line: &&str| {
        let starts = ["Error:", "State ", "/\\ ", "Back to state"];
        starts.iter().any(|start| line.starts_with(start))
            || line.ends_with(" left on queue.") && !line.starts_with("Progress")
    };
    read(&folder.join("log")).lines().filter(is_result).map(String::from).collect()
}

fn check_damaged(name: &str, to_module: Damage, to_config: Damage) {
    let samples = samples();
    fuzz(name, |folder, random| {
        let sample = &samples[random.usize(..samples.len())];
        let path = |name: &str, extension| folder.join(format!("{name}.{extension}"));
        for (name, text) in &sample.others {
            fs::write(path(name, "tla"), text).unwrap();
        }
        fs::write(path(&sample.name, "tla"), to_module(&sample.module, random)).unwrap();
        fs::write(path(&sample.name, "cfg"), to_config(&sample.config, random)).unwrap();
        let library = format!("-DTLA-Library={}", sample.library.display());
        let limits = ["--max-states", "2000", "--max-time", "2s", "--memory", "1G"];
        let check = |flag| {
            let exit = run(folder, &[&["check", &sample.name, &library, flag], &limits[..]].concat())?;
            Ok::<_, String>((exit, results(folder)))
        };
        let explained = check("--explain")?.0;
        if matches!(explained, 150 | 151) {
            return Ok(explained);
        }
        let (quick, plain) = (check("--no-explain")?, check("--no-opt")?);
        let ran_out_of_time = |lines: &[String]| lines.iter().any(|line| line.contains("--max-time"));
        match quick == plain || ran_out_of_time(&quick.1) || ran_out_of_time(&plain.1) {
            true => Ok(quick.0),
            false => Err("--no-opt gives another result".into()),
        }
    });
}

#[test]
#[ignore = "a fuzzer"]
fn modules() {
    check_damaged("modules", garble, intact);
}

#[test]
#[ignore = "a fuzzer"]
fn configs() {
    check_damaged("configs", intact, |text, random| match random.bool() {
        true => garble(text, random),
        false => alter(text, random),
    });
}

#[test]
#[ignore = "a fuzzer"]
fn specs() {
    check_damaged("specs", alter, intact);
}

/// Words of PlusCal, parted by spaces.
const PLUSCAL_WORDS: &str = "; := || a: a:+ begin end if then elsif else either or with do while call return goto \
    await skip macro procedure process fair variables define --algorithm --fair \n\\*BEGIN\tTRANSLATION\n \n\\*END\tTRANSLATION\n";

#[test]
#[ignore = "a fuzzer"]
fn algorithms() {
    let given = std::env::var_os("TLCRS_SPECS").map(PathBuf::from);
    let root = given.unwrap_or(Path::new(ROOT).join("crates/tlcrs-pluscal/tests"));
    let mut originals = files(&root, "tla");
    originals.retain(|path| read(path).contains("algorithm "));
    let words: Vec<_> = PLUSCAL_WORDS.split(' ').collect();
    fuzz("algorithms", |folder, random| {
        let original = &originals[random.usize(..originals.len())];
        let name = original.file_name().unwrap().to_str().unwrap();
        let path = folder.join(name);
        fs::write(&path, read(original)).unwrap();
        if random.bool() {
            run(folder, &["translate", name])?;
        }
        let text = read(&path);
        let damaged = match random.usize(..3) {
            0 => garble(&text, random),
            1 => alter(&text, random),
            _ => {
                let mut tokens = tokens(&text);
                tokens.insert(random.usize(..tokens.len()), words[random.usize(..words.len())].as_bytes());
                tokens.concat()
            }
        };
        fs::write(&path, damaged).unwrap();
        run(folder, &["parse", name])?;
        run(folder, &["translate", "--check", name])?;
        match run(folder, &["translate", "--force", name])? {
            0 if run(folder, &["translate", "--check", name])? != 0 => Err("a new translation is stale".into()),
            exit => Ok(exit),
        }
    });
}

const LEDGER: [&str; 3] = [
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../specs/RetryLedger.tla"),
    "-config",
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../configs/RetryFixed.cfg"),
];

#[test]
#[ignore = "a fuzzer"]
fn mutations() {
    let originals = files(&Path::new(ROOT).join("mutations/RetryLedger"), "mutation");
    fuzz("mutations", |folder, random| {
        let text = read(&originals[random.usize(..originals.len())]);
        let damage = if random.bool() { garble } else { alter };
        fs::write(folder.join("Damaged.mutation"), damage(&text, random)).unwrap();
        run(folder, &[&["mutate"], &LEDGER[..], &["Damaged.mutation"]].concat())
    });
}

#[test]
#[ignore = "a fuzzer"]
fn checkpoints() {
    let check = |folder: &Path, flags: &[&str]| run(folder, &[&["check"], &LEDGER[..], flags].concat());
    let source = folder("checkpoint");
    assert_eq!(check(&source, &["-metadir", ".", "--max-depth", "8"]), Ok(30));
    let saved = source.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let saved = saved.max_by_key(|path| path.metadata().unwrap().len()).unwrap();
    let whole = fs::read(&saved).unwrap();
    fuzz("checkpoints", |folder, random| {
        let mut bytes = whole.clone();
        // Lengths and counts stand near the start.
        let reach = bytes.len() >> random.usize(..8);
        let at = random.usize(..=reach.saturating_sub(1));
        match random.usize(..5) {
            0 => bytes.truncate(at),
            1 => _ = bytes.remove(at),
            2 => _ = bytes.splice(at..at, [0xff; 9]),
            _ => bytes[at] ^= random.u8(1..),
        }
        fs::write(folder.join(saved.file_name().unwrap()), bytes).unwrap();
        match check(folder, &["-recover", "."])? {
            0 => Err("took a damaged checkpoint".into()),
            exit => Ok(exit),
        }
    });
}
