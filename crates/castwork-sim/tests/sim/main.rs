//! castwork-sim through its public API.

mod clock;
mod encodings;
mod games;
mod hashes;
mod older_replays;
mod replay_files;
mod replays;
mod runners;
mod sync_tests;
