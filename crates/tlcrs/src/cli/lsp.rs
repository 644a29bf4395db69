//! `tlcrs lsp`

use std::path::PathBuf;

use super::{cache, flags};

/// Serve an editor by the Language Server Protocol, on stdin and stdout
#[derive(clap::Args)]
pub struct Args {
    /// Look for modules here too; also the variable TLA_LIBRARY
    #[arg(long, value_name = "DIR")]
    library: Vec<PathBuf>,
    /// Editors pass it, and there is no other transport.
    #[arg(long, hide = true)]
    stdio: bool,
    /// Editors pass it. The server ends when its stdin closes.
    #[arg(long = "clientProcessId", hide = true)]
    client_process_id: Option<String>,
    /// Do one check for a server.
    #[arg(long, hide = true)]
    worker: bool,
}

pub fn run(args: &Args) -> u8 {
    if args.worker {
        tlcrs_lsp::work();
    }
    let library = flags::library_folders(&args.library);
    tlcrs_lsp::serve(tlcrs_lsp::Setup {
        library: library.iter().flat_map(std::path::absolute).collect(),
        built_in: cache::built_in_modules(),
        worker: (std::env::current_exe().unwrap_or_else(|_| "tlcrs".into()), vec!["lsp".into(), "--worker".into()]),
    })
}
