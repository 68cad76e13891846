//! `castwork diff`

use crate::output::{Outcome, Output};
use crate::replay::read_save;
use castwork::save::SaveFile;
use std::{path::PathBuf, process::ExitCode};

/// Compare two saves, field by field
///
/// Exits with 0 if their states are equal, 1 if they differ and 2 on an error.
#[derive(clap::Args)]
pub struct Args {
    /// The earlier save
    a: PathBuf,
    /// The later save
    b: PathBuf,
}

pub fn run(Args { a, b }: Args, out: &mut Output) -> Outcome {
    let (before, after) = (read_save(&a)?, read_save(&b)?);
    let before = SaveFile::parse(&before).map_err(|error| error.in_file(a))?;
    let after = SaveFile::parse(&after).map_err(|error| error.in_file(b))?;

    let mut status = ExitCode::SUCCESS;
    before.image.diff_each(&after.image, |change| {
        out.line(change);
        status = ExitCode::FAILURE;
    });
    Ok(status)
}
