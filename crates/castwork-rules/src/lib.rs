//! Battle rules as data: a rules-file loader and a battle driver.
//!
//! A designer writes moves, statuses, abilities, items and weather in a RON file, which loads as
//! [`Rules`]. A [`Battle`] plays them on a [`BattleState`], which is plain bytes that fit in a
//! cast. The game says what names mean through [`RuleBindings`], or takes [`StockBindings`].
//!
//! ```
//! use castwork::rules::{Action, Battle, Outcome, Rules, Side, StockBindings, Teams};
//!
//! let rules = Rules::load(r#"(effects: [(id: "shove", kind: Move, power: 30)])"#)?;
//! let teams = Teams::load(
//!     &rules,
//!     r#"(player: [(name: "Ox", moves: ["shove"])], opponent: [(name: "Gate", hp: 70)])"#,
//! )?;
//!
//! let mut state = teams.battle(7);
//! let mut battle = Battle::new(&rules, &StockBindings, &mut state)?;
//! assert_eq!(battle.turn([Action::Move(0), Action::Wait])?, None);
//! assert_eq!(battle.finish(), Outcome::Won(Side::Player));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod battle;
mod bindings;
mod context;
mod effect;
mod event;
pub mod limits;
mod load;
mod log;
mod narrate;
mod rules;
mod script;
mod source;
mod state;
mod stock;
mod teams;

pub use battle::{Action, Battle, Hit, Veto};
pub use bindings::{BattlerState, RuleBindings};
pub use context::{BattleCtx, EffectProvider};
pub use effect::{EffectId, Kind};
pub use event::Event;
pub use log::{Entry, Happening, Log};
pub use rules::{Cause, Effect, Rules};
pub use source::{LoadError, Problem, Vocabulary};
pub use state::{BattleError, BattleState, Battler, BattlerRef, Outcome, ResourcePool, Side};
pub use stock::StockBindings;
pub use teams::Teams;
