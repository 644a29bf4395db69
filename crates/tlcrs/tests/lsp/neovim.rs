//! A real client, set up by the lines of the manual.

use std::path::Path;
use std::process::Command;

use crate::COUNTER;
use crate::client::PROGRAM;

#[test]
#[ignore = "it needs Neovim 0.11 or later"]
fn neovim_gets_diagnostics_definition_rename_and_the_violation() {
    let folder = tempfile::TempDir::new().unwrap();
    let (_, rest) = include_str!("../../../../docs/editors.md").split_once("```lua").unwrap();
    let scripts = [("init.lua", rest.split("```").next().unwrap()), ("test.lua", include_str!("neovim.lua"))];
    COUNTER.iter().chain(&scripts).for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let path = std::env::var_os("PATH").unwrap();
    let folders = [Path::new(PROGRAM).parent().unwrap().to_owned()].into_iter().chain(std::env::split_paths(&path));
    let mut neovim = Command::new("nvim");
    neovim.args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-l", "test.lua"]).current_dir(folder.path());
    neovim.env("PATH", std::env::join_paths(folders).unwrap());
    neovim.envs(
        ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"].map(|name| (name, folder.path())),
    );
    let output = neovim.output().expect("nvim is on the path");
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && log.contains("all steps passed"), "{log}");
}
