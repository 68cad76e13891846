//! `castwork budget`

mod page;

use crate::output::{Failure, Outcome, Output};
use crate::replay;
use castwork::ByteSize;
use castwork::save::{SaveFile, read_bytes};
use std::{fs, path::PathBuf, process::ExitCode};

/// Show where a game's memory goes, and how much of each pool it has needed
///
/// Exits with 1 if the arena is over --max, and 2 on an error.
#[derive(clap::Args)]
pub struct Args {
    /// A save
    file: PathBuf,
    /// Print JSON instead of the table
    #[arg(long, conflicts_with = "html")]
    json: bool,
    /// Write one self-contained page instead of the table
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Fail if the arena is larger than this, such as 4MiB, 1.5MB or 65536
    #[arg(long, value_name = "SIZE", value_parser = |size: &str| parse_size::parse_size(size))]
    max: Option<u64>,
}

pub fn run(Args { file, json, html, max }: Args, out: &mut Output) -> Outcome {
    let bytes = replay::read_save(&file)?;
    let budget = SaveFile::parse(&bytes).map_err(|error| error.in_file(&file))?.image.budget();

    if let Some(html) = html {
        if html.is_file() && read_bytes(&html).is_ok() {
            return Err(Failure::in_file(&html, "this is a save: give --html another path"));
        }
        if replay::is_one(&html) {
            return Err(Failure::in_file(&html, "this is a replay: give --html another path"));
        }
        let title = file.file_name().unwrap_or_default().to_string_lossy();
        let page = page::Page { title: &title, budget: &budget, max }.to_string();
        fs::write(&html, page).map_err(|error| Failure::in_file(&html, error))?;
    } else if json {
        out.json(&budget);
    } else {
        budget.to_string().lines().for_each(|line| out.line(line));
    }

    let Some(excess) = excess(budget.bytes, max) else { return Ok(ExitCode::SUCCESS) };
    out.complain(format_args!("{}: the arena {excess}", file.display()));
    Ok(ExitCode::FAILURE)
}

/// By how much an arena is over its limit, in words, if it is.
fn excess(bytes: usize, max: Option<u64>) -> Option<String> {
    let max = usize::try_from(max?).ok().filter(|&max| max < bytes)?;
    let [bytes, over, max] = [bytes, bytes - max, max].map(ByteSize);
    Some(format!("takes {bytes}, which is {over} over the limit of {max}"))
}
