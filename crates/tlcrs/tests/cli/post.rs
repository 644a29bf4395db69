//! The spec that the tests of single behaviours share.

use crate::{CommandOutput, Folder};

impl Folder {
    /// One that holds `Post.tla` too, and a config for it with these sections.
    pub(crate) fn post(config: &str) -> Self {
        let folder = Self::new("");
        folder.write("Post.tla", include_str!("specs/towns/Post.tla"));
        folder.configure_post(config);
        folder
    }

    pub(crate) fn configure_post(&self, config: &str) {
        let spec = if config.contains("SPECIFICATION") { "" } else { "SPECIFICATION Spec" };
        let deadlock = if config.contains("CHECK_DEADLOCK") { "" } else { "CHECK_DEADLOCK FALSE" };
        self.write("Post.cfg", format!("CONSTANTS Towns = {{ayr, ely}} Most = 2\n{spec} {deadlock}\n{config}\n"));
    }

    pub(crate) fn edit_post(&self, old: &str, new: &str) {
        let text = self.read("Post.tla");
        assert_eq!(text.matches(old).count(), 1, "{old}");
        self.write("Post.tla", text.replace(old, new));
    }

    /// Validates these lines, in which `'` stands for `"`.
    pub(crate) fn validate(&self, lines: &[&str], flags: &str) -> CommandOutput {
        self.write("run.ndjson", lines.join("\n").replace('\'', "\""));
        self.run(&format!("validate Post --log run.ndjson {flags}"))
    }
}
