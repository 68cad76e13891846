//! The rules of a game as a deterministic machine: the same game on every computer.
//!
//! Implement [`Sim`], and a [`Runner`] plays it with no window or terminal. A [`SyncTest`] finds
//! what would make two machines disagree, and a [`Recorder`] writes a [`Replay`].
//!
//! ```
//! use castwork::cast;
//! use castwork::sim::{Rng, Runner, Sim, cast_state};
//!
//! cast! {
//!     coins: Coin [64] { x: i32 }
//! }
//!
//! impl Sim for Cast {
//!     type Input = bool;
//!     cast_state!();
//!
//!     fn step(&mut self, inputs: &[bool], rng: &mut Rng) {
//!         if inputs.contains(&true) {
//!             let _ = self.spawn(Coin { x: rng.range(0..80) });
//!         }
//!     }
//! }
//!
//! let mut runner = Runner::new(Cast::new(), 7);
//! runner.keep_history(8)?;
//! runner.step(&[true, false]);
//! let first = runner.checksum();
//!
//! runner.restore(0)?;
//! runner.step(&[true, false]);
//! assert_eq!(runner.checksum(), first);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod clock;
mod constants;
mod effects;
mod hasher;
mod players;
mod replay;
mod runner;
mod sim;
mod sync_test;

pub use castwork_core::{Decode, DecodeError, Encode, Rng, math};
pub use castwork_save::Migration;
pub use clock::Clock;
pub use constants::Constants;
pub use effects::{Effect, Effects};
pub use hasher::Hasher;
pub use players::{MAX_PLAYERS, Players};
pub use replay::{
    MAX_REPLAY_BYTES, Playback, REPLAY_FORMAT_VERSION, Recorder, Replay, ReplayError, Verified,
};
pub use runner::{RUNNER_CHECKSUM_VERSION, Rewind, Runner, SaveError};
pub use sim::{MAX_INPUT_BYTES, Sim};
pub use sync_test::{SyncError, SyncTest, Trial};

#[doc(hidden)]
pub use castwork_core::AnyCast as __AnyCast;
