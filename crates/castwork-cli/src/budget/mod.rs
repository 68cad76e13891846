//! `castwork budget`

mod baseline;
mod page;
mod playtests;
mod plot;

use crate::output::{Failure, Outcome, Output};
use crate::replay;
use baseline::Growth;
use castwork::save::unpinned;
use castwork::{Budget, ByteSize};
use playtests::{Playtests, Suggestion};
use serde::Serialize;
use std::{fs, path::PathBuf, process::ExitCode};

/// Show where a game's memory goes, and how much of each pool its playtests have needed
///
/// Exits with 1 if the arena is over --max or --deny-growth finds growth, and 2 on an error.
#[derive(clap::Args)]
pub struct Args {
    /// Saves and replays. The last one gives the sizes and capacities
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Print JSON instead of the table
    #[arg(long, conflicts_with = "html")]
    json: bool,
    /// Write one self-contained page instead of the table
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Fail if the arena is larger than this, such as 4MiB, 1.5MB or 65536
    #[arg(long, value_name = "SIZE", value_parser = |size: &str| parse_size::parse_size(size))]
    max: Option<u64>,
    /// Show what has grown since this earlier --json report
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Fail if anything has grown since the baseline, or by more than this
    #[arg(long, value_name = "PERCENT", requires = "baseline")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "0")]
    #[arg(value_parser = |percent: &str| percent.trim_end_matches('%').parse::<u32>())]
    deny_growth: Option<u32>,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    budget: &'a Budget,
    suggestions: Vec<Suggestion<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth: Option<Vec<Growth>>,
}

pub fn run(
    Args { files, json, html, max, baseline, deny_growth }: Args,
    out: &mut Output,
) -> Outcome {
    let playtests = Playtests::read(&files)?;
    let (budget, last) = (&playtests.budget, files.last().expect("one is required"));
    for (name, label) in &playtests.left_out {
        out.complain(format_args!(
            "{} has no `{label}` ({name}), so it is left out",
            last.display()
        ));
    }
    let growth = baseline.map(|baseline| baseline::growth(&baseline, budget)).transpose()?;
    let report = Report { budget, suggestions: playtests.suggestions(), growth };

    if let Some(html) = html {
        if unpinned::is_a_save(&html) {
            return Err(Failure::in_file(&html, "this is a save: give --html another path"));
        }
        if replay::is_one(&html) {
            return Err(Failure::in_file(&html, "this is a replay: give --html another path"));
        }
        let title = match files.len() {
            1 => last.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            count => format!("{count} playtests"),
        };
        let page = page::Page { title: &title, report: &report, curves: &playtests.curves, max };
        fs::write(&html, page.to_string()).map_err(|error| Failure::in_file(&html, error))?;
    } else if json {
        out.json(&report);
    } else {
        print(&report, out);
    }

    let excess =
        excess(budget.bytes, max).map(|excess| format!("{}: the arena {excess}", last.display()));
    let denied = report
        .growth
        .iter()
        .flatten()
        .filter(|it| deny_growth.is_some_and(|most| it.exceeds(most)));
    let complaints: Vec<_> =
        excess.into_iter().chain(denied.map(|it| format!("grown: {it}"))).collect();
    complaints.iter().for_each(|complaint| out.complain(complaint));
    Ok(if complaints.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn print(Report { budget, suggestions, growth }: &Report<'_>, out: &mut Output) {
    budget.to_string().lines().for_each(|line| out.line(line));
    let mut changes = suggestions.iter().filter(|it| it.suggested != it.capacity).peekable();
    if changes.peek().is_some() {
        out.line("suggested capacities:");
        changes.for_each(|it| out.line(format_args!("  {} ({}): {it}", it.label, it.name)));
    }
    if let Some(growth) = growth {
        out.line(if growth.is_empty() {
            "nothing has grown since the baseline"
        } else {
            "grown since the baseline:"
        });
        growth.iter().for_each(|it| out.line(format_args!("  {it}")));
    }
}

/// By how much an arena is over its limit, in words, if it is.
fn excess(bytes: usize, max: Option<u64>) -> Option<String> {
    let max = usize::try_from(max?).ok().filter(|&max| max < bytes)?;
    let [bytes, over, max] = [bytes, bytes - max, max].map(ByteSize);
    Some(format!("takes {bytes}, which is {over} over the limit of {max}"))
}
