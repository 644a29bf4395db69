//! A file that is written during the search.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tlcrs_check::Failure;

use crate::cli::outputs::{self, unwritable};

/// A file that keeps its first error for [`LogFile::finish`], since the search that feeds it cannot
/// take one.
pub struct LogFile {
    path: PathBuf,
    file: BufWriter<File>,
    result: io::Result<()>,
}

impl LogFile {
    pub fn create(path: &Path) -> Result<Self, Failure> {
        Ok(Self { path: path.to_owned(), file: BufWriter::new(outputs::create(path)?), result: Ok(()) })
    }

    pub fn write(&mut self, text: &str) {
        if self.result.is_ok() {
            self.result = self.file.write_all(text.as_bytes());
        }
    }

    pub fn finish(&mut self) -> Result<(), Failure> {
        let result = std::mem::replace(&mut self.result, Ok(()));
        result.and_then(|()| self.file.flush()).map_err(|error| unwritable(&self.path, &error))
    }
}
