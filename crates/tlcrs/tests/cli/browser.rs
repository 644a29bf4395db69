//! The HTML pages in a real browser. These tests need `chromium` on the path, so they run only with
//! `cargo test -- --ignored`.

use crate::{CommandOutput, Folder};

/// Opens a page, runs `script` in it, and returns the string that the script returns.
pub fn ask(folder: &Folder, page: &str, script: &str) -> String {
    let probe = format!(
        "<script>addEventListener('load', () => {{
            const all = (selector) => [...document.querySelectorAll(selector)];
            const seen = (selector) => all(selector).filter((it) => it.checkVisibility());
            const press = (key) => dispatchEvent(new KeyboardEvent('keydown', {{ key }}));
            document.documentElement.textContent = JSON.stringify((() => {{ {script} }})())
                .replace(/[<>&]/g, (c) => '\\\\u00' + c.charCodeAt(0).toString(16));
        }})</script>"
    );
    folder.write("probed.html", folder.read(page) + &probe);
    let mut chromium = folder.command("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-background-networking", "--dump-dom"]);
    chromium.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    // Chromium refuses to sandbox itself as root. A new folder belongs to whoever runs the test.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&folder.path().metadata().unwrap()) == 0 {
        chromium.arg("--no-sandbox");
    }
    let run = CommandOutput::of(chromium.arg(folder.path().join("probed.html")));
    let answer = run.stdout.split_once("<html lang=\"en\">").and_then(|(_, rest)| rest.split_once("</html>"));
    let (answer, _) =
        answer.filter(|(answer, _)| !answer.contains('<')).unwrap_or_else(|| panic!("{}", run.transcript()));
    serde_json::from_str(answer).unwrap()
}

fn lasso() -> Folder {
    let folder = Folder::new("SPECIFICATION Spec PROPERTY Settles");
    folder.run("Lamp --html page.html").ends(13, "Settles");
    folder
}

#[test]
fn a_page_has_one_script_and_loads_nothing() {
    let page = lasso().read("page.html");
    assert_eq!((page.matches("<script").count(), page.matches("</script").count()), (1, 1));
    assert!(page.contains("&lt;/script&gt;&lt;b&gt;&amp;"));
    let is_remote = page.replace("http://www.w3.org/2000/svg", "").contains("http://");
    assert!(!page.contains(" src=") && !page.contains("<link") && !is_remote);
}

#[test]
#[ignore = "needs Chromium"]
fn the_keyboard_steps_through_the_trace() {
    let script = "
        const look = () => [seen('.state h3'), seen('.changes li'), seen('.state td mark'), seen('.source h3')]
            .map((found) => found.map((it) => it.textContent.trim().split('  ')[0]).join()).join('|');
        const after = (key) => (press(key), look());
        return ['Home', 'ArrowLeft', 'ArrowRight', 'End', 'j', 'k'].map(after).join('\\n');";
    insta::assert_snapshot!(ask(&lasso(), "page.html", script));
}

#[test]
#[ignore = "needs Chromium"]
fn the_users_text_stays_text() {
    let script = "
        press('End');
        all('.node')[3].dispatchEvent(new Event('focus'));
        const shown = [seen('.state td')[0], document.getElementById('chosen')].map((it) => it.textContent);
        return [...shown, all('script').length, all('.state b, svg b, .listing b').length].join('\\n');";
    insta::assert_snapshot!(ask(&lasso(), "page.html", script));
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_shows_the_reason_the_coverage_and_the_graph() {
    let script = "
        const texts = (selector) => seen(selector).map((it) => it.textContent).join('|');
        seen('.terms a')[0].click();
        return [
            texts('h2'), texts('.listing mark'), texts('#coverage td'), texts('[aria-current]'),
            ['#depths .bar', '.node', '.edge'].map((selector) => seen(selector).length),
        ].join('\\n');";
    insta::assert_snapshot!(ask(&lasso(), "page.html", script));
}
