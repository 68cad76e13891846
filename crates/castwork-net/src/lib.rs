//! Lockstep and rollback netplay: several machines play one [`Sim`](castwork_sim::Sim) by sharing
//! only their inputs.
//!
//! Each machine makes a [`Match`], and calls [`advance`](Match::advance) once a tick where it would
//! have stepped its runner. Real games use [`Udp`]. Here two peers share a [`Link`], a network in
//! memory:
//!
//! ```
//! use castwork::net::{Conditions, Link, Match, Settings, Status};
//! use castwork::sim::{Hasher, Rng, Runner, Sim};
//! use std::time::Duration;
//!
//! #[derive(Clone)]
//! struct Tug { rope: i32 }
//!
//! impl Sim for Tug {
//!     type Input = bool;
//!     fn step(&mut self, pulls: &[bool], _: &mut Rng) {
//!         self.rope += i32::from(pulls[0]) - i32::from(pulls[1]);
//!     }
//!     fn hash(&self, h: &mut Hasher) {
//!         h.i32(self.rope);
//!     }
//! }
//!
//! let link = Link::new(1, Conditions { loss: 0.1, ..Conditions::default() });
//! let join = |me| {
//!     let runner = Runner::new(Tug { rope: 0 }, 7);
//!     Match::rollback(runner, link.socket(me), &[0, 1], me, Settings::default())
//! };
//! let (mut left, mut right) = (join(0)?, join(1)?);
//! left.end_at(100);
//! right.end_at(100);
//!
//! let mut statuses = [Status::Playing; 2];
//! while statuses != [Status::Ended; 2] {
//!     statuses = [left.advance(|_| true)?.status, right.advance(|_| false)?.status];
//!     link.advance(Duration::from_secs(1) / 60);
//! }
//! // The first two ticks, the input delay, have no input.
//! assert_eq!((left.sim().rope, right.sim().rope), (98, 98));
//! # Ok::<(), castwork::net::MatchError>(())
//! ```
//!
//! One machine hosts, and confirms each tick's inputs. Traffic is encrypted, but every peer holds the
//! whole state, so a player can cheat.
#![forbid(unsafe_code)]

mod allowance;
mod effects;
mod error;
#[cfg(test)]
mod hostile;
mod invite;
mod link;
mod matches;
mod mismatch;
mod order;
mod peer;
mod progress;
mod protocol;
mod recording;
mod settings;
mod terms;
mod transport;
mod wire;

pub use error::{Cause, Desync, MatchError, SayError};
pub use invite::{Invite, InviteError};
pub use link::{Conditions, Link, LinkSocket};
pub use matches::Match;
pub use mismatch::{Mismatch, Term};
pub use progress::{EffectId, Event, Message, Progress, Status};
pub use protocol::MAX_MESSAGE_BYTES;
pub use settings::{MAX_PEERS, MAX_SPECTATORS, Settings};
pub use transport::{Transport, Udp};
pub use wire::{MAX_PACKET_BYTES, Traffic};
