//! A run with no screen: bots play, and the memory budget is the result.

use crate::options::Options;
use crate::session::{Session, play_out, summary};
use castwork_demo::tireless_bot;
use serde_json::json;

const DEFAULT_TICKS: u64 = 600;

/// Plays to the end, and gives the report to print.
pub fn run(session: &mut dyn Session, options: &Options) -> anyhow::Result<String> {
    let ticks =
        options.ticks.unwrap_or(if options.replay.is_some() { u64::MAX } else { DEFAULT_TICKS });
    session.end_at(session.runner().tick().saturating_add(ticks));
    play_out(session, &mut tireless_bot)?;

    let runner = session.runner();
    if let Some(path) = &options.save {
        runner.write_file(path)?;
    }
    let cast = &runner.sim().cast;
    if !options.json {
        return Ok(format!("{}\n{}", cast.budget(), summary(runner)));
    }
    let mut report = serde_json::to_value(cast.budget())?;
    report["seed"] = json!(runner.seed());
    report["tick"] = json!(runner.tick());
    report["score"] = json!(cast.globals().score);
    // As text, because many readers of JSON round a number of 64 bits.
    report["checksum"] = json!(format!("{:016x}", runner.checksum()));
    Ok(format!("{report:#}"))
}
