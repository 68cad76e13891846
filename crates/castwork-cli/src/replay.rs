//! `castwork inspect` of a replay, and what the other commands say of one.

use crate::output::{Failure, Outcome, Output};
use castwork::save::{ErrorKind, SaveFile, read_bytes};
use castwork::sim::{Constants, Replay, ReplayError};
use serde::Serialize;
use std::{collections::BTreeMap, path::Path, process::ExitCode};

#[derive(Serialize)]
struct Summary<'a> {
    replay_format: u32,
    game: &'a str,
    seed: u64,
    players: usize,
    input_bytes: usize,
    start_tick: u64,
    end_tick: u64,
    cut_short: bool,
    checksum_version: u32,
    /// Each name, with its hash in hexadecimal.
    constants: BTreeMap<&'a str, String>,
    departures: Vec<SeatChange>,
    arrivals: Vec<SeatChange>,
    keyframes: Vec<u64>,
    /// The pools at the start. Absent if the game is not a cast.
    #[serde(skip_serializing_if = "Option::is_none")]
    pools: Option<Vec<&'a castwork::Stats>>,
}

#[derive(Serialize)]
struct SeatChange {
    player: usize,
    tick: u64,
}

/// Reads a file that is known not to be a save.
pub fn read(file: &Path) -> Result<Replay, Failure> {
    Replay::read_file(file).map_err(|error| match error {
        ReplayError::NotAReplay => Failure::in_file(file, "it is not a castwork save or replay"),
        error => Failure::in_file(file, error),
    })
}

/// Whether the file starts as a replay does, sound or not.
pub fn is_one(file: &Path) -> bool {
    // A pipe would lose what is read from it, or never end.
    file.is_file()
        && !matches!(Replay::read_file(file), Err(ReplayError::NotAReplay | ReplayError::Io(_)))
}

/// Reads a file for a command that takes only saves.
pub fn read_save(file: &Path) -> Result<Vec<u8>, Failure> {
    read_bytes(file).map_err(|error| match error.kind() {
        ErrorKind::NotASave if is_one(file) => {
            Failure::in_file(file, "this is a replay, which `castwork diff` does not read")
        }
        _ => error.into(),
    })
}

pub fn describe(replay: &Replay, file: &Path, json: bool, out: &mut Output) -> Outcome {
    let start = replay.start_state().map(SaveFile::parse).transpose();
    let start = start.map_err(|error| Failure::in_file(file, ReplayError::BadState(error)))?;
    let [departures, arrivals] = [replay.departures(), replay.arrivals()].map(Vec::into_iter);
    let constants = replay.constants().into_iter().flat_map(Constants::iter);
    let summary = Summary {
        replay_format: replay.format_version(),
        game: replay.game(),
        seed: replay.seed(),
        players: replay.players(),
        input_bytes: replay.input_bytes(),
        start_tick: replay.start_tick(),
        end_tick: replay.end_tick(),
        cut_short: replay.is_cut_short(),
        checksum_version: replay.checksum_version(),
        constants: constants.map(|(name, hash)| (name, format!("{hash:016x}"))).collect(),
        departures: departures.map(|(player, tick)| SeatChange { player, tick }).collect(),
        arrivals: arrivals.map(|(player, tick)| SeatChange { player, tick }).collect(),
        keyframes: replay.keyframes().collect(),
        pools: start.as_ref().map(|save| save.image.pools().map(|pool| &pool.stats).collect()),
    };
    if json {
        out.json(&summary);
    } else {
        print(&summary, out);
    }
    Ok(ExitCode::SUCCESS)
}

fn print(summary: &Summary<'_>, out: &mut Output) {
    let Summary { replay_format, game, start_tick, end_tick, players, input_bytes, .. } = summary;
    let ending = if summary.cut_short { ", where it is cut short" } else { "" };
    out.line(format_args!("castwork replay, format {replay_format}: {game}"));
    out.line(format_args!("ticks: {start_tick} to {end_tick}{ending}"));
    out.line(format_args!("seed: {}", summary.seed));
    out.line(format_args!("players: {players}, with {input_bytes}-byte inputs"));
    for SeatChange { player, tick } in &summary.departures {
        out.line(format_args!("  player {player} leaves at tick {tick}"));
    }
    for SeatChange { player, tick } in &summary.arrivals {
        out.line(format_args!("  player {player} joins at tick {tick}"));
    }
    for (name, hash) in &summary.constants {
        out.line(format_args!("constant {name}: {hash}"));
    }
    out.line(format_args!("checksum version: {:#x}", summary.checksum_version));
    out.line(format_args!("keyframes: {}", summary.keyframes.len()));
    let Some(pools) = &summary.pools else {
        return out.line("start state: not a cast, so only its checksum is recorded");
    };
    out.line("start state:");
    for castwork::Stats { name, label, live, capacity, .. } in pools {
        out.line(format_args!("  {label} ({name}): {live} of {capacity} alive"));
    }
}
