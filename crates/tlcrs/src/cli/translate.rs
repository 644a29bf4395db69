//! `tlcrs translate`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tlcrs_check::Diagnostic;
use tlcrs_pluscal::{Checksums, Document, FairnessOption, Options, Status, Translation};
use tlcrs_report::diagnostic;
use tlcrs_report::text::Output;
use tlcrs_syntax::FileId;

use super::console::Console;
use super::rewrite::{Errors, read, replace};

/// The exit code of `--check` for a translation that is not the algorithm's.
const STALE: u8 = 20;
/// pcal.trans's exit code for every failure.
pub const FAILED: u8 = 255;
/// Follows the name of a file in which there is nothing to translate.
pub const NO_ALGORITHM: &str = "has no PlusCal algorithm";

/// Write the TLA+ translation of a PlusCal algorithm into its file
#[derive(clap::Args)]
pub struct Args {
    /// The modules
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Write nothing; show a diff and exit 20 if a translation is not its algorithm's
    #[arg(long, conflicts_with = "force")]
    check: bool,
    /// Write over a translation that was edited by hand
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    flags: Flags,
}

/// The flags that bear on the translation.
#[derive(clap::Args)]
#[command(next_help_heading = "Options of the translation (a file's `PlusCal options` override them)")]
pub struct Flags {
    /// Make every process weakly fair, unless it is marked
    #[arg(long, group = "fairness")]
    wf: bool,
    /// Make every process strongly fair, unless it is marked
    #[arg(long, group = "fairness")]
    sf: bool,
    /// Make Next weakly fair
    #[arg(long = "wfNext", group = "fairness")]
    wf_next: bool,
    /// Make no process fair
    #[arg(long, group = "fairness")]
    nof: bool,
    /// Translate for a check of Termination: -wf, unless another fairness is given
    #[arg(long)]
    termination: bool,
    /// Add the labels that are missing
    #[arg(long)]
    label: bool,
    /// How the names of added labels begin
    #[arg(long = "labelRoot", value_name = "NAME", value_parser = Options::parse_label_root)]
    label_root: Option<String>,
    /// Leave out of Next the stuttering after the end
    #[arg(long = "noDoneDisjunct")]
    no_done_disjunct: bool,
    /// The column at which lists wrap
    #[arg(long = "lineWidth", value_name = "N", value_parser = Options::parse_line_width)]
    line_width: Option<usize>,
}

impl Flags {
    pub fn options(&self) -> Options {
        let choices = [
            (self.wf, FairnessOption::Weak),
            (self.sf, FairnessOption::Strong),
            (self.wf_next, FairnessOption::WeakNext),
            (self.nof, FairnessOption::None),
        ];
        let default = Options::default();
        Options {
            fairness: choices.into_iter().find_map(|(is_given, fairness)| is_given.then_some(fairness)),
            termination: self.termination,
            add_labels: self.label,
            label_root: self.label_root.clone().unwrap_or_else(|| default.label_root.clone()),
            no_done_disjunct: self.no_done_disjunct,
            line_width: self.line_width.unwrap_or(default.line_width),
            ..default
        }
    }
}

pub fn run(args: &Args) -> u8 {
    let (console, options) = (Console::default(), args.flags.options());
    let one = |path: &PathBuf| {
        let module = Module::read(path, &console)?;
        if args.check { check(&module, &options) } else { update(&module, &options, args.force) }
    };
    args.files.iter().map(|path| one(path).unwrap_or_else(|errors| fail(&console, &errors))).max().unwrap_or(0)
}

pub fn fail(console: &Console, errors: &[Diagnostic]) -> u8 {
    errors.iter().for_each(|error| console.stderr(&diagnostic::render(error)));
    FAILED
}

fn update(module: &Module, options: &Options, force: bool) -> Result<u8, Errors> {
    let (document, path) = (module.document()?, module.path.display());
    let (translation, text) = module.translate(&document, options, Checksums::Add)?;
    if *text == *module.text {
        module.console.line(&format!("{path} is up to date"));
        return Ok(0);
    }
    let old = document.old_translation();
    // An editor that strips the spaces at the ends of lines changes the checksum too.
    let loses_edits = !old.trim().is_empty() && !old.split_whitespace().eq(translation.text.split_whitespace());
    if document.is_edited() && loses_edits && !force {
        return Err(module.located(vec![tlcrs_pluscal::Diagnostic {
            kind: None,
            span: document.marker_span(),
            message: "this translation was edited by hand, so it is not replaced".to_owned(),
            related: None,
            hint: Some("`--check` shows what would be lost, and `--force` replaces it".to_owned()),
        }]));
    }
    replace(&module.path, &text)?;
    module.console.line(&format!("Translated {path}"));
    if let Some(flag) = document.review(options).ok().and_then(|old| old.inherited_fairness).map(FairnessOption::flag) {
        module.console.line(&format!("The old translation had the fairness of -{flag}, and the new one does not."));
    }
    Ok(0)
}

fn check(module: &Module, options: &Options) -> Result<u8, Errors> {
    let (console, path) = (module.console, module.path.display().to_string());
    // A hook is given every module that has changed.
    let Some(document) = Document::find(&module.text, FileId::default()).filter(Document::has_algorithm) else {
        console.line(&format!("{path} has no algorithm"));
        return Ok(0);
    };
    let review = document.review(options).map_err(|errors| module.located(errors))?;
    module.warn(review.translation.warnings.iter().cloned().chain(review.fairness_warning(&document)).collect());
    let state = match review.status {
        Status::Current => {
            console.line(&format!("{path} is up to date"));
            return Ok(0);
        }
        Status::Missing => "has no translation",
        Status::Stale(_) => "has a stale translation",
        Status::Edited(_) => "has a translation that was edited by hand, and differs from the algorithm's",
        Status::Unverified(_) => "has a translation that is stale or was edited: it differs from the algorithm's",
    };
    let text = document.rewrite(&review.translation, Checksums::Add).map_err(|error| module.located(vec![error]))?;
    let diff = similar::TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(&*module.text, &text);
    console.line(&format!("{path} {state}"));
    console.document(&diff.unified_diff().header(&path, &path).to_string());
    Ok(STALE)
}

/// A file that is being translated.
pub struct Module<'c> {
    pub path: PathBuf,
    pub text: Arc<str>,
    console: &'c Console,
}

impl<'c> Module<'c> {
    /// `path` may lack its `.tla`.
    pub fn read(path: &Path, console: &'c Console) -> Result<Self, Errors> {
        let path = if path.extension().is_some() { path.to_owned() } else { path.with_extension("tla") };
        Ok(Self { text: read(&path)?, path, console })
    }

    pub fn document(&self) -> Result<Document<'_>, Errors> {
        Document::find(&self.text, FileId::default()).ok_or_else(|| {
            let mut error = Diagnostic::new(format!("{} {NO_ALGORITHM}", self.path.display()), None);
            error.hint = Some("one starts with `--algorithm Name`, in a comment".to_owned());
            vec![error]
        })
    }

    /// Shows the warnings, and returns the translation and the file's new text.
    pub fn translate(
        &self,
        document: &Document,
        options: &Options,
        checksums: Checksums,
    ) -> Result<(Translation, String), Errors> {
        let translation = document.translate(options).map_err(|errors| self.located(errors))?;
        self.warn(translation.warnings.clone());
        let text = document.rewrite(&translation, checksums).map_err(|error| self.located(vec![error]))?;
        Ok((translation, text))
    }

    fn warn(&self, warnings: Vec<tlcrs_pluscal::Diagnostic>) {
        for warning in tlcrs_check::warnings::reportable(&Default::default(), self.located(warnings)) {
            tlcrs_report::text::side_warning(self.console, &warning);
        }
    }

    fn located(&self, found: Vec<tlcrs_pluscal::Diagnostic>) -> Errors {
        Diagnostic::from_pluscal(found, &self.path, &self.text)
    }
}
