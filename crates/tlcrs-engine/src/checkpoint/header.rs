//! The first records of a checkpoint, which say whose it is, and the folder that a model's goes in.
//!
//! Several models may be given the same folder. The first keeps its checkpoint there, and each other
//! one in a folder `model-2`, `model-3`, … inside it, so that none writes over another's.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use crate::checkpoint::format::{Refusal, VERSION};
use crate::checkpoint::records::{Kind, Reader, unreadable};
use crate::encoding::Decoder;
use crate::inputs::{Input, Inputs};

const SUBFOLDER: &str = "model-";

/// What ties a checkpoint to its model.
pub(super) struct Header {
    identity: Vec<(String, u64)>,
    pub inputs: Vec<Input>,
    /// Whether it has an earlier format, whose states are not to be trusted.
    pub outdated: bool,
}

impl Header {
    /// Also returns the records that follow.
    pub fn open(path: &Path) -> Result<(Self, Reader<BufReader<File>>), Refusal> {
        let mut records = Reader::new(BufReader::new(File::open(path).map_err(unreadable)?))?;
        let record = records.one(Kind::Identity)?;
        let (mut fields, mut identity, mut inputs) = (Decoder(&record), Vec::new(), Vec::new());
        while !fields.is_empty() {
            identity.push((fields.text()?.to_owned(), fields.word()?));
        }
        let outdated = records.version < VERSION;
        if !outdated {
            inputs = Input::read_all(&records.one(Kind::Inputs)?)?;
        }
        Ok((Self { identity, inputs, outdated }, records))
    }

    /// Refuses another model's sources or flags.
    pub fn check_identity(&self, present: &[(String, u64)]) -> Result<(), Refusal> {
        let changed = present.iter().find(|part| !self.identity.contains(part));
        match changed.or_else(|| self.identity.iter().find(|part| !present.contains(part))) {
            Some((name, _)) => Err(Refusal::Changed(name.clone())),
            None => Ok(()),
        }
    }
}

/// Tells one model's checkpoints from those of others.
pub(crate) struct Locator<'a> {
    pub identity: &'a [(String, u64)],
    pub inputs: Option<&'a Inputs>,
    /// The names that its checkpoint has in a folder.
    pub files: &'a [String],
}

impl Locator<'_> {
    fn owns(&self, path: &Path) -> bool {
        Header::open(path).is_ok_and(|(header, _)| {
            let agrees = |input| self.inputs.is_some_and(|own| own.agrees(input));
            header.check_identity(self.identity).is_ok() && header.inputs.iter().all(agrees)
        })
    }

    fn files_in(&self, folder: &Path) -> Vec<PathBuf> {
        self.files.iter().map(|name| folder.join(name)).filter(|path| path.symlink_metadata().is_ok()).collect()
    }

    /// The folder, of `root` and those in it, that holds this model's checkpoint.
    pub fn find(&self, root: &Path) -> Option<PathBuf> {
        let entries = root.read_dir().into_iter().flatten().flatten();
        let inner = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(SUBFOLDER.as_bytes()));
        std::iter::once(root.to_owned()).chain(inner.map(|entry| entry.path())).find(|folder| {
            let files = self.files_in(folder);
            !files.is_empty() && files.iter().all(|file| self.owns(file))
        })
    }

    /// The folder that this model's next checkpoint goes in.
    pub fn folder(&self, root: &Path) -> PathBuf {
        self.find(root).unwrap_or_else(|| {
            let inner = (2_u64..).map(|number| root.join(format!("{SUBFOLDER}{number}")));
            let mut folders = std::iter::once(root.to_owned()).chain(inner);
            folders.find(|folder| self.files_in(folder).is_empty()).expect("the numbers do not end")
        })
    }
}

/// Whether a file is this model's checkpoint in an earlier format. Another model's is refused.
pub(crate) fn is_outdated(path: &Path, identity: &[(String, u64)]) -> Result<bool, Refusal> {
    match Header::open(path) {
        Ok((header, _)) if header.outdated => header.check_identity(identity).map(|()| true),
        _ => Ok(false),
    }
}
