//! What stands in for `cluster` in a build without that feature: there are never other hosts.

use std::path::PathBuf;
use std::sync::Arc;

use tlcrs_check::{Options, Outcome};
use tlcrs_engine::Network;
use tlcrs_model::Model;

use super::text::Reporter;

#[derive(clap::Args)]
#[group(id = "cluster")]
pub struct Args {
    #[arg(long, hide = true)]
    hosts: Option<String>,
}

impl Args {
    pub fn validate(&mut self) -> Result<(), String> {
        match self.hosts {
            Some(_) => Err("--hosts needs a build with the feature `cluster`".into()),
            None => Ok(()),
        }
    }

    pub fn rank(&self) -> Option<(usize, usize)> {
        None
    }

    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::empty()
    }
}

#[derive(Default)]
pub struct Membership(());

impl Membership {
    pub fn join(
        &self,
        _: &Args,
        _: &Model,
        _: &Options,
        _: &Arc<Reporter>,
    ) -> Result<Option<&dyn Network>, Box<Outcome>> {
        Ok(None)
    }

    pub fn part(self, _: u8) -> Option<u8> {
        None
    }
}
