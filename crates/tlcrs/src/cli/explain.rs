//! `tlcrs explain`

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tlcrs_check::warnings::WarningKind;
use tlcrs_report::pages;
use tlcrs_report::text::Output;

use super::console::Console;

/// Say what a warning means, with an example and its fix
#[derive(clap::Args)]
pub struct Args {
    /// The warning's name; without one, all are listed
    #[arg(value_parser = kind(), hide_possible_values = true, ignore_case = true)]
    name: Option<WarningKind>,
}

fn kind() -> impl TypedValueParser<Value = WarningKind> {
    PossibleValuesParser::new(WarningKind::ALL.iter().map(|kind| kind.name()))
        .try_map(|name| WarningKind::named(&name.to_lowercase()).ok_or("no warning has this name"))
}

pub fn run(args: &Args) -> u8 {
    Console::default().line(&args.name.map_or_else(pages::index, pages::page));
    0
}
