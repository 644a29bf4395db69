//! Compares translations with those of pcal.trans. `docs/testing-the-checker.md` tells how to run it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use tlcrs_pluscal::{Checksums, Document, Options, Status};
use tlcrs_syntax::FileId;

use crate::{document, generator};

/// What pcal.trans makes of each text: the new text, or its complaint.
fn pcal_trans(texts: &[(String, String)], folder: &Path) -> Vec<Result<String, String>> {
    let jar = std::env::var("TLA_TOOLS_JAR").expect("TLA_TOOLS_JAR is the class path of the TLA+ tools");
    let paths: Vec<_> = (0..texts.len()).map(|index| folder.join(format!("M{index}.tla"))).collect();
    paths.iter().zip(texts).for_each(|(path, (_, text))| fs::write(path, text).unwrap());
    let list = folder.join("list");
    fs::write(&list, paths.iter().map(|path| format!("{}\n", path.display())).collect::<String>()).unwrap();
    let output = Command::new("java")
        .args(["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-cp", &jar])
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pluscal/Translate.java"))
        .stdin(fs::File::open(list).unwrap())
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    let verdicts: Vec<_> = said.lines().filter_map(|line| line.strip_prefix("verdict: ")).collect();
    assert_eq!(verdicts.len(), texts.len(), "{}", String::from_utf8_lossy(&output.stderr));
    let result = |(verdict, path): (&str, _)| match verdict {
        "translated" => Ok(fs::read_to_string(path).unwrap()),
        complaint => Err(complaint.to_owned()),
    };
    verdicts.into_iter().zip(paths).map(result).collect()
}

fn ours(text: &str) -> Result<String, String> {
    let document = document(text);
    let translation = document.translate(&Options::default()).map_err(|errors| format!("{:?}", errors[0]))?;
    document.rewrite(&translation, Checksums::OnlyUpdate).map_err(|error| error.message)
}

/// Counts the outcomes. The same lines have the same checksums, the same tokens and the same tree.
fn compare(name: &str, texts: &[(String, String)]) -> BTreeMap<&'static str, usize> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let mut tally = BTreeMap::new();
    for (index, ((name, text), theirs)) in texts.iter().zip(pcal_trans(texts, &folder)).enumerate() {
        let (outcome, detail) = match (ours(text), theirs) {
            (Ok(ours), Ok(theirs)) if ours.lines().eq(theirs.lines()) => ("the same lines", None),
            (Ok(ours), Ok(theirs)) => {
                fs::write(folder.join(format!("M{index}.ours")), &ours).unwrap();
                match document(&theirs).review(&Options::default()) {
                    Ok(review) if review.status == Status::Current && review.inherited_fairness.is_none() => {
                        ("the same tokens and bullets", Some(String::new()))
                    }
                    other => ("different", Some(format!("{:?}", other.map(|review| review.status)))),
                }
            }
            (Err(_), Err(_)) => ("rejected by both", None),
            (Err(error), Ok(_)) => ("rejected by tlcrs only", Some(error)),
            (Ok(_), Err(complaint)) => ("rejected by pcal.trans only", Some(complaint)),
        };
        detail.inspect(|detail| println!("{name} (M{index}): {outcome}: {detail}"));
        *tally.entry(outcome).or_default() += 1;
    }
    println!("in {}: {tally:?}", folder.display());
    tally
}

#[test]
#[ignore = "needs Java and TLA_TOOLS_JAR"]
fn generated_algorithms() {
    let number = |name| std::env::var(name).ok().map(|it| it.parse::<u64>().expect("a number"));
    let first = number("TLCRS_SEED").unwrap_or(0);
    let seeds = first..first + number("TLCRS_CASES").unwrap_or(2_500);
    let texts: Vec<_> = seeds.map(|seed| (format!("seed {seed}"), generator::module(seed))).collect();
    let tally = compare("generated", &texts);
    assert_eq!(Vec::from_iter(tally.keys().copied()), ["rejected by both", "the same lines"]);
}

#[test]
#[ignore = "needs Java, TLA_TOOLS_JAR and TLCRS_SPECS"]
fn algorithms_in_a_folder() {
    let root = std::env::var_os("TLCRS_SPECS").expect("TLCRS_SPECS is a folder of specs");
    let paths = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let modules = paths.filter(|path| path.extension().is_some_and(|extension| extension == "tla"));
    let texts = modules.filter_map(|path| Some((path.display().to_string(), fs::read_to_string(path).ok()?)));
    let texts: Vec<_> = texts.filter(|(_, text)| Document::find(text, FileId::default()).is_some()).collect();
    let tally = compare("found", &texts);
    assert!(tally.contains_key("the same lines"));
    assert!(!tally.contains_key("different") && !tally.contains_key("rejected by tlcrs only"));
}
