//! The `castwork` command. Each subcommand is a module with its `Args` and a `run`.
#![forbid(unsafe_code)]

mod budget;
mod diff;
mod inspect;
mod output;
mod replay;
mod rules;

use clap::Parser;
use output::Output;
use std::process::ExitCode;

/// Reads any castwork game's files, without that game's code.
#[derive(Parser)]
#[command(name = "castwork", version)]
enum Command {
    Inspect(inspect::Args),
    Diff(diff::Args),
    Budget(budget::Args),
    Rules(rules::Args),
}

fn main() -> ExitCode {
    let command = Command::parse();
    Output::run(|out| match command {
        Command::Inspect(args) => inspect::run(args, out),
        Command::Diff(args) => diff::run(args, out),
        Command::Budget(args) => budget::run(args, out),
        Command::Rules(args) => rules::run(args, out),
    })
}
