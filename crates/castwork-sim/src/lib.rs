//! A deterministic simulation trait for games, with random numbers, a sync test and replays.
#![forbid(unsafe_code)]
