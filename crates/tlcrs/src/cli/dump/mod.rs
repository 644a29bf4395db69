//! The files that a check writes when asked to.

mod graph;
mod log_file;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tlcrs_check::run::lock;
use tlcrs_check::{Failure, Trace};
use tlcrs_model::Model;
use tlcrs_report::counterexample;
use tlcrs_report::text;

use super::outputs::{self, Claim, Kind};
pub use graph::GraphFile;
use log_file::LogFile;

#[derive(clap::Args, Default)]
#[group(id = "files")]
#[command(next_help_heading = "Files")]
pub struct Args {
    /// Write every state to FILE.dump. `-dump dot[,actionlabels][,colorize] FILE` writes the graph
    #[arg(long, value_name = "FILE")]
    dump: Option<PathBuf>,
    /// The word between -dump and its file.
    #[arg(long, hide = true, requires = "dump", value_parser = graph::Dot::parse)]
    dump_format: Option<graph::Dot>,
    /// Write the counterexample, as `json`, `tla` or `tlc`
    #[arg(long = "dumpTrace", num_args = 2, value_names = ["FORMAT", "FILE"])]
    dump_trace: Vec<PathBuf>,
    /// Write what Print and PrintT print here, not to stdout
    #[arg(long = "userFile", value_name = "FILE")]
    user_file: Option<PathBuf>,
}

impl Args {
    /// Refuses, before the run, a format that could not be written after it.
    pub fn validate(&self) -> Result<(), String> {
        self.traces().try_for_each(|(format, _)| format.map(drop))
    }

    fn traces(&self) -> impl Iterator<Item = (Result<counterexample::Format, String>, &Path)> {
        let pairs = self.dump_trace.chunks_exact(2);
        pairs.map(|pair| (pair[0].to_string_lossy().parse(), pair[1].as_path()))
    }

    pub fn claims(&self) -> impl Iterator<Item = Claim> {
        let dump = self.dump.iter().map(|path| ("-dump", Kind::Log, GraphFile::name(path, self.dump_format)));
        let printed = self.user_file.iter().map(|path| ("-userFile", Kind::Log, path.clone()));
        dump.chain(printed).chain(self.traces().map(|(_, path)| ("-dumpTrace", Kind::Trace, path.into())))
    }

    /// Whether a flag asks for a file that only a search can fill.
    pub fn needs_search(&self) -> bool {
        self.dump.is_some() || self.user_file.is_some()
    }

    /// Whether the graph is written, which a search that goes on from a checkpoint cannot do.
    pub fn has_graph(&self) -> bool {
        self.dump.is_some()
    }

    pub fn graph(&self) -> Result<Option<GraphFile>, Failure> {
        let create = |path| GraphFile::create(path, self.dump_format);
        self.dump.as_deref().map(create).transpose()
    }

    /// Writes the counterexample wherever it is wanted. `tell` takes a line that says so, or a warning.
    pub fn write_trace(
        &self,
        trace: &Trace,
        model: &Model,
        mut tell: impl FnMut(Result<String, String>),
    ) -> Result<(), Failure> {
        for (format, path) in self.traces() {
            match format.map_err(Failure::other)?.bytes(trace, path, &model.model_values) {
                Ok(bytes) => {
                    outputs::save(path, &bytes)?;
                    tell(Ok(format!("\"CounterExample written: {}\"", path.display())));
                }
                // Editors ask for such a file in every run, and the verdict must not be lost for it.
                Err(reason) => tell(Err(format!("{} is not written: {reason}.", path.display()))),
            }
        }
        Ok(())
    }
}

/// The files that are written to while the spec runs.
pub struct Files<'a> {
    printed: Option<Mutex<LogFile>>,
    /// The beginning of the name of each simulated behaviour's file.
    behaviours: Option<&'a Path>,
    failure: Mutex<Option<Failure>>,
}

impl<'a> Files<'a> {
    pub fn create(args: &Args, behaviours: Option<&'a Path>) -> Result<Self, Failure> {
        let printed = args.user_file.as_deref().map(LogFile::create).transpose()?;
        Ok(Self { printed: printed.map(Mutex::new), behaviours, failure: Mutex::new(None) })
    }

    /// Takes a line that the spec prints, if there is a file for it.
    pub fn print(&self, line: &str) -> Option<()> {
        lock(self.printed.as_ref()?).write(&format!("{line}\n"));
        Some(())
    }

    /// Writes a simulated behaviour as a module with a definition for each state.
    pub fn behaviour(&self, number: u64, trace: &Trace) {
        let Some(stem) = self.behaviours else { return };
        let mut path = stem.as_os_str().to_owned();
        path.push(format!("_0_{number}"));
        let path = Path::new(&path);
        let name = path.file_name().unwrap_or_default().display();
        let mut module = format!("---------------- MODULE {name} -----------------\n");
        for (index, state) in trace.states.iter().enumerate() {
            if let Some(action) = &state.action {
                module += &format!("\\* <{} {}>\n", text::action_name(action), action.location);
            }
            module += &format!("STATE_{} ==\n{}\n", index + 1, text::variables(state, None));
        }
        module += "=================================================\n";
        if let Err(failure) = outputs::check_free("-simulate", path).and_then(|()| outputs::save(path, &module)) {
            lock(&self.failure).get_or_insert(failure);
        }
    }

    pub fn finish(self) -> Result<(), Failure> {
        if let Some(printed) = &self.printed {
            lock(printed).finish()?;
        }
        lock(&self.failure).take().map_or(Ok(()), Err)
    }
}
