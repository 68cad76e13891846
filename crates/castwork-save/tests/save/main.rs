//! The crate as a game uses it.
#![forbid(unsafe_code)]
#![allow(dead_code, reason = "each version of a test's game uses little of what `cast!` declares")]

/// Declares one version of a game as a module.
macro_rules! version {
    ($name:ident { $($items:tt)* }) => {
        mod $name {
            #[allow(unused_imports)]
            use castwork::{Actor, Bool, Handle, List, Stored, Text, cast, pin_stores, pod};
            #[allow(unused_imports)]
            use castwork::{StoreName, save::Migration};
            $($items)*
        }
    };
}

mod dated;
mod declared;
mod edits;
mod exercise;
mod files;
mod fixture;
mod game;
mod grids;
mod hostile;
mod lock;
mod round_trips;

use castwork::Pinned;
use castwork::save::{ErrorKind, Migration, to_bytes};

/// Saves with one version of a game and loads with another.
#[track_caller]
fn upgraded<New: Pinned>(old: &impl Pinned, migration: &Migration) -> New {
    let new: New = migration.load(&to_bytes(old)).unwrap_or_else(|error| panic!("{error}"));
    // The same migration must leave a save of the new version alone.
    let again: New = migration.load(&to_bytes(&new)).unwrap();
    assert_eq!(again.arena().checksum(), new.arena().checksum_from_scratch());
    new
}

/// What one version of a game says about another's save, a problem to an entry.
#[track_caller]
fn refusal<New: Pinned>(old: &impl Pinned, migration: &Migration) -> Vec<String> {
    let Err(error) = migration.load::<New>(&to_bytes(old)) else { panic!("the save loaded") };
    match error.kind() {
        ErrorKind::Incompatible(problems) => problems.clone(),
        _ => panic!("{error}"),
    }
}
