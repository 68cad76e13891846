//! A turn engine with behaviours, preview, undo and redo.
//!
//! An [`Engine`] owns a game's state. Each [`Action`] passes through the game's rules, its
//! [`Behavior`]s, and then happens whole or not at all. When the state is a cast, a
//! [`CastMutation`] says only how to apply itself, and the cast's checkpoints do the rest. Any other
//! state takes a [`Mutation`], which also says how to undo itself.
//!
//! ```
//! use castwork::{Handle, cast};
//! use castwork::turns::{Action, CastEngine, CastMutation, Engine};
//!
//! cast! { units: Unit [16] { hp: i32 } }
//!
//! #[derive(Clone, PartialEq)]
//! struct Banish(Handle<Unit>);
//!
//! impl CastMutation<Cast> for Banish {
//!     fn apply(&self, cast: &mut Cast) {
//!         cast.despawn(self.0);
//!     }
//! }
//!
//! let mut cast = Cast::new();
//! let ogre = cast.spawn(Unit { hp: 9 })?;
//! let mut engine: CastEngine<Cast, Banish, (), u8> = Engine::on_cast(cast);
//!
//! engine.dispatch((), Action::of([Banish(ogre)]));
//! assert_eq!(engine.state.get(ogre), None);
//! engine.undo();
//! assert_eq!(engine.state.get(ogre), Some(&Unit { hp: 9 }));
//! # Ok::<(), castwork::PoolFull>(())
//! ```
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod action;
mod behavior;
mod engine;
mod mutation;
mod preview;
mod timeline;
mod turn;

pub use action::{Action, Outcome};
pub use behavior::Behavior;
pub use engine::{CastEngine, Engine};
pub use mutation::{CastMutation, Mutation, assert_undo};
pub use preview::{CastPreview, Preview};
pub use timeline::{Checkpoints, Timeline, UndoLog};
