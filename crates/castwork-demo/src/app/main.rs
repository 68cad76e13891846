//! The program around the rules: a terminal game, or a headless run.
#![allow(clippy::disallowed_methods, reason = "only the rules need be the same on every machine")]

mod controls;
mod headless;
mod options;
mod screen;
mod session;
mod terminal;

use clap::Parser;
use options::Options;
use std::io::{self, Write};
use std::process::ExitCode;

const TICK_RATE: u32 = 60;

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("castwork-demo: {}", describe(&error));
            ExitCode::FAILURE
        }
    }
}

/// An error and its causes, without those that a message has already quoted.
fn describe(error: &anyhow::Error) -> String {
    error.chain().skip(1).map(ToString::to_string).fold(error.to_string(), |said, cause| {
        if said.contains(&cause) { said } else { format!("{said}: {cause}") }
    })
}

fn run(options: &Options) -> anyhow::Result<()> {
    let mut session = session::open(options)?;
    let play = if options.is_headless() { headless::run } else { terminal::run };
    let report = play(&mut *session, options)?;
    session.finish()?;
    match writeln!(io::stdout(), "{report}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}
