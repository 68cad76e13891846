//! `castwork rules battle`.

use super::dealer::{Card, Dealer};
use super::{Files, odds};
use crate::output::{Outcome, Output};
use castwork::rules::{
    Action, Battle, BattleState, BattlerRef, Entry, Happening, Log, Rules, Side, StockBindings,
    limits,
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
        let dealer = Dealer::new(rules);
        let opening = |run: u64| {
            let seed = args.seed.wrapping_add(run);
            let mut state = teams.map_or_else(|| dealer.battle(seed), |teams| teams.battle(seed));
            state.turn_limit = args.turns.get();
            state
        };
        match (args.runs, teams) {
            (Some(runs), _) => {
                odds::play(rules, opening, runs.get(), args.threads, teams.is_none())
                    .print(rules, out);
            }
            (None, Some(teams)) => {
                narrate(rules, |who| teams.name(who), opening(0), args.trace, out)
            }
            (None, None) => {
                let state = opening(0);
                introduce(rules, &state, out);
                narrate(rules, Dealer::name, state, args.trace, out);
            }
        }
        Ok(ExitCode::SUCCESS)
    })
}

pub fn stock<'a>(rules: &'a Rules, state: &'a mut BattleState) -> Battle<'a> {
    Battle::new(rules, &StockBindings, state).expect("the teams were made for these rules")
}

/// Says what each battler was dealt.
fn introduce(rules: &Rules, state: &BattleState, out: &mut Output) {
    for side in Side::BOTH {
        for (slot, battler) in (0..).zip(state.team(side)) {
            let name = Dealer::name(BattlerRef { side, slot });
            let cards: Vec<_> = Card::all_of(battler).map(|card| card.label(rules)).collect();
            let cards = if cards.is_empty() { "nothing".into() } else { cards.join(", ") };
            out.line(format_args!("{name} has {cards}."));
        }
    }
}

fn narrate<'a>(
    rules: &Rules,
    name: impl Fn(BattlerRef) -> &'a str,
    mut state: BattleState,
    trace: bool,
    out: &mut Output,
) {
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
            out.line(format_args!("{indent}{}{hook}", entry.narrate(rules, &name)));
        }
    }
}

fn hook_of(rules: &Rules, entry: &Entry) -> String {
    let hook = entry.cause.and_then(|cause| Some((rules.effect(cause.effect)?, cause)));
    hook.map_or(String::new(), |(effect, cause)| {
        format!("  [{} on {}, line {}]", effect.id, cause.event, cause.line)
    })
}
