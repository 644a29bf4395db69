//! The trace on the HTML page. The tests that need `chromium` run only with `cargo test -- --ignored`.

use serde_json::{Value as Json, json};

use crate::Folder;
use crate::browser::ask;

fn vote(config: &str) -> Folder {
    let folder = Folder::new("");
    folder.write("Vote.tla", include_str!("specs/Vote.tla"));
    folder.write("Vote.cfg", format!("CONSTANTS leader = l Voters = {{a, b}} INVARIANT Undecided {config}"));
    folder.run("Vote --html page.html").ends(12, "Undecided");
    folder
}

fn journal(steps: usize) -> Folder {
    let folder = Folder::new("");
    folder.write("Journal.tla", include_str!("specs/Journal.tla"));
    folder.write("Journal.cfg", format!("CONSTANT Steps = {steps} INIT Init NEXT Next INVARIANT Short"));
    // On a terminal a step is its changes, which keeps the output small.
    folder.run("Journal --explain --html page.html").ends(12, "Short");
    folder
}

/// What the page's script is given.
fn data(folder: &Folder) -> Json {
    let page = folder.read("page.html");
    let (_, rest) = page.split_once("<textarea class=\"data\" hidden>").unwrap();
    serde_json::from_str(&rest.split_once("</textarea>").unwrap().0.replace("&lt;", "<").replace("&amp;", "&")).unwrap()
}

/// The lanes, the lane of each step, and each arrow as `label sender@state>receiver@state`.
fn diagram(folder: &Folder) -> String {
    let data = data(folder);
    let sequence = &data["sequence"];
    let text = |table: &Json, at: &Json| at.as_u64().map_or("?", |at| table[at as usize].as_str().unwrap()).to_owned();
    let lane = |at: &Json| text(&sequence["lanes"], at);
    let state = |at: &Json| at.as_u64().map_or("?".into(), |at| (at + 1).to_string());
    let arrow = |it: &Json| {
        format!(
            "{} {}@{}>{}@{}",
            text(&data["values"], &it[1]),
            lane(&it[3]),
            state(&it[2]),
            lane(&it[5]),
            state(&it[4])
        )
    };
    let all =
        |key: &str, show: &dyn Fn(&Json) -> String| Vec::from_iter(sequence[key].as_array().unwrap().iter().map(show));
    format!("{} | {}", all("actors", &lane).join(" "), all("arrows", &arrow).join(", "))
}

#[test]
fn messages_are_followed_through_a_set_a_bag_and_queues() {
    let of = |kind: &str| diagram(&vote(&format!("INIT {kind}Init NEXT {kind}Next")));
    insta::assert_snapshot!(["Set", "Bag", "Queue", "Board"].map(of).join("\n"));
}

#[test]
fn an_alias_hides_nothing_from_the_diagram() {
    let [plain, aliased] =
        ["", "ALIAS Drawn"].map(|alias| diagram(&vote(&format!("INIT SetInit NEXT SetNext {alias}"))));
    assert_eq!(plain, aliased);
}

#[test]
fn a_spec_without_processes_has_no_diagram() {
    let folder = Folder::new("SPECIFICATION Spec INVARIANT Dim");
    folder.run("Lamp --html page.html").ends(12, "Dim");
    assert_eq!(data(&folder)["sequence"], json!(null));
    assert!(!folder.read("page.html").contains("<h2>Sequence diagram"));
}

#[test]
fn a_page_grows_with_the_changes_and_not_with_the_states() {
    let [short, long] = [100, 400].map(|steps| data(&journal(steps)).to_string().len());
    assert!(long < 5 * short, "{short} bytes, then {long}");
}

const TOOLS: &str = "
    const texts = (selector) => seen(selector).map((it) => it.textContent.trim()).join('|');
    const type = (selector, text) => (all(selector)[0].value = text, all(selector)[0].dispatchEvent(new Event('input')));";

#[test]
#[ignore = "needs Chromium"]
fn a_browser_rebuilds_every_state_exactly() {
    let folder = journal(70);
    let report: Json = serde_json::from_str(&folder.run("Journal --json -").stdout).unwrap();
    let states = report["trace"]["states"].as_array().unwrap().iter();
    let wanted = states.flat_map(|state| ["log", "msgs", "table"].map(|name| state["tla"][name].as_str().unwrap()));
    let script = "return active.steps.flatMap((_, step) => active.rows(step).map(({ id }) => active.values.text(id))).join('\\n')";
    assert_eq!(ask(&folder, "page.html", script), Vec::from_iter(wanted).join("\n"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_folds_filters_and_searches() {
    let script = "
        const notes = [texts('.state th'), texts('.more'), texts('.state td mark')];
        all('.more')[0].click();
        notes.push(texts('.more'));
        all('.fold > summary')[0].click();
        press('ArrowLeft');
        notes.push(all('td > code > .fold').map((fold) => fold.open));
        type('.filter', 'tab, ms');
        notes.push(texts('.state th'), texts('.changes li'));
        type('.filter', '-tab');
        notes.push(texts('.state th'));
        type('.search', 'index |-> 2');
        notes.push(texts('nav button .faint'), texts('.hits'), texts('[aria-current]'));
        all('.search')[0].dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
        notes.push(texts('[aria-current]'), seen('.found').length);
        type('.search', '');
        all('.sequence .row')[4].dispatchEvent(new Event('click'));
        notes.push(texts('[aria-current]'), texts('.sequence .heads title') + all('.sequence .message').length);
        return notes.join('\\n');";
    insta::assert_snapshot!(ask(&journal(30), "page.html", &format!("{TOOLS}{script}")));
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_shows_an_alias_as_frames_in_which_nothing_runs() {
    let script = "
        const frame = (key) => (press(key), decodeURIComponent(seen('.pictures img')[0].src));
        return [frame('Home'), frame('End'), document.title, all('script, foreignObject, img').length, texts('.state th')].join('\\n');";
    let of = |alias: &str| {
        ask(&vote(&format!("INIT SetInit NEXT SetNext ALIAS {alias}")), "page.html", &format!("{TOOLS}{script}"))
    };
    // The box of a text depends on the fonts.
    insta::with_settings!({filters => vec![(r#"viewBox="-[^"]*""#, "viewBox=MEASURED")]}, {
        insta::assert_snapshot!(["Drawn", "Hostile"].map(of).join("\n\n"));
    });
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_steps_through_each_trace_of_a_test_run() {
    let folder = Folder::new("SPECIFICATION Spec INVARIANT Dim");
    let config =
        "\\* spec: Lamp.tla\n\\* expect: violated:Settles\nCONSTANT Top = 2 SPECIFICATION Spec PROPERTY Settles";
    folder.write("Again.cfg", config);
    folder.run("test . --html page.html").ends(20, "1 passed, 1 failed");
    let script = "
        press('Home');
        const notes = [texts('h1'), texts('.results td a'), texts('.state h3')];
        all('.results a')[1].click();
        all('.check nav button').at(-1).click();
        press('ArrowLeft');
        return [...notes, texts('.state h3')].join('\\n');";
    insta::assert_snapshot!(ask(&folder, "page.html", &format!("{TOOLS}{script}")));
}
