//! `castwork rules battle`.

use super::{Files, odds};
use crate::output::{Outcome, Output};
use castwork_rules::{
    Action, Battle, BattleState, Entry, Happening, Log, Rules, StockBindings, Teams, limits,
};
use std::num::{NonZeroU8, NonZeroU32, NonZeroU64};
use std::process::ExitCode;

/// Narrate one battle, or print the win rates of many. Both sides pick moves at random.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// The battle's seed. Further runs take the seeds that follow it.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Play this many battles, and print win rates.
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroU64>,
    /// Share the runs among this many threads [default: one for each core].
    #[arg(long, value_name = "N", requires = "runs")]
    threads: Option<NonZeroU8>,
    /// Call a battle a draw after this many turns.
    #[arg(long, value_name = "N", default_value_t = NonZeroU32::new(limits::TURNS).expect("not 0"))]
    turns: NonZeroU32,
    /// Show the hook behind each line, and each change to a relay.
    #[arg(long, conflicts_with = "runs")]
    trace: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    args.files.with_loaded(|rules, teams| {
        let opening = |run: u64| {
            let mut state = teams.battle(args.seed.wrapping_add(run));
            state.turn_limit = args.turns.get();
            state
        };
        match args.runs {
            Some(runs) => odds::play(rules, opening, runs.get(), args.threads).print(out),
            None => narrate(rules, teams, opening(0), args.trace, out),
        }
        Ok(ExitCode::SUCCESS)
    })
}

pub fn stock<'a>(rules: &'a Rules, state: &'a mut BattleState) -> Battle<'a> {
    Battle::new(rules, &StockBindings, state).expect("the teams were made for these rules")
}

fn narrate(rules: &Rules, teams: &Teams, mut state: BattleState, trace: bool, out: &mut Output) {
    let mut log = if trace { Log::tracing() } else { Log::new() };
    while state.outcome().is_none() && !out.is_closed() {
        let turn = stock(rules, &mut state).with_log(&mut log).turn([Action::Auto; 2]);
        turn.expect("`Auto` is always allowed");

        // A turn in which nothing happens gets no heading.
        log.entries.pop_if(|entry| matches!(entry.what, Happening::Turn(_)));
        for entry in log.entries.drain(..) {
            let is_heading = matches!(entry.what, Happening::Turn(_) | Happening::Ended(_));
            let indent = if is_heading { "" } else { "  " };
            let hook = if trace { hook_of(rules, &entry) } else { String::new() };
            out.line(format_args!("{indent}{}{hook}", entry.narrate(rules, |who| teams.name(who))));
        }
    }
}

fn hook_of(rules: &Rules, entry: &Entry) -> String {
    let hook = entry.cause.and_then(|cause| Some((rules.effect(cause.effect)?, cause)));
    hook.map_or(String::new(), |(effect, cause)| {
        format!("  [{} on {}, line {}]", effect.id, cause.event, cause.line)
    })
}
