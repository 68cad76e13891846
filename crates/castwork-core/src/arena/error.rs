use crate::{MAX_CAPACITY, StoreName};
use alloc::string::String;
use core::fmt;

/// Why an arena could not reserve or lend a store. The arena is unchanged.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArenaError {
    /// Another store, here or in a carve, already has the name.
    NameTaken {
        /// The name that both want.
        name: StoreName,
        /// What has it.
        holder: String,
        /// What asked for it.
        newcomer: String,
    },
    /// The name is one of the library's.
    NameReserved(StoreName),
    /// The arena or carve has too little room left.
    TooSmall {
        /// The store that does not fit.
        name: StoreName,
        /// The carve that it was meant for, if any.
        carve: Option<StoreName>,
        /// The bytes that it needs.
        needed: usize,
        /// The bytes that are left.
        free: usize,
    },
    /// A pool's capacity is 0 or more than [`MAX_CAPACITY`].
    BadCapacity(StoreName, usize),
    /// The game has no pool of that name: it was never reserved, or its carve was reset.
    NoSuchPool(StoreName),
    /// There is no carve of that name.
    NoSuchCarve(StoreName),
    /// The pool holds another type.
    WrongType {
        /// The pool.
        name: StoreName,
        /// The type that it holds.
        holds: String,
        /// The key's type.
        asked: String,
    },
    /// One pool was asked for twice at once.
    LentTwice(StoreName),
    /// A pool in a reset carve had worn a slot out, so no new pool could keep its old handles dead.
    OutOfGenerations,
    /// An [`Image`](crate::image::Image) being loaded breaks an invariant.
    Corrupt(StoreName, &'static str),
}

impl fmt::Display for ArenaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NameTaken { name, holder, newcomer } => {
                write!(f, "{name} already names {holder}: give {newcomer} another number")
            }
            Self::NameReserved(name) => {
                write!(f, "the name `{name}` is the library's: use `StoreName::game(n)`")
            }
            Self::TooSmall { name, carve, needed, free } => {
                write!(f, "store {name} needs {needed} bytes, but ")?;
                match carve {
                    Some(carve) => write!(f, "carve {carve} has {free} free: make it")?,
                    None => {
                        write!(f, "the arena has {free} free: make it (or the cast's `spare:`)")?
                    }
                }
                write!(f, " {} bytes larger", needed - free)
            }
            Self::BadCapacity(name, capacity) => {
                write!(f, "pool {name} cannot have {capacity} slots: give it 1 to {MAX_CAPACITY}")
            }
            Self::NoSuchPool(name) => write!(
                f,
                "the game has no pool of its own named {name}: it was never reserved, \
                 or its carve was reset"
            ),
            Self::NoSuchCarve(name) => write!(f, "there is no carve named {name}"),
            Self::WrongType { name, holds, asked } if holds == asked => write!(
                f,
                "pool {name} holds a `{holds}` with other fields: if it came from a save, \
                 name the pool in a migration"
            ),
            Self::WrongType { name, holds, asked } => {
                write!(f, "pool {name} holds `{holds}`, not `{asked}`")
            }
            Self::LentTwice(name) => write!(f, "pool {name} cannot be lent twice at once"),
            Self::OutOfGenerations => {
                f.write_str("the arena's carves have used up every generation: start a new arena")
            }
            Self::Corrupt(name, problem) => write!(f, "store {name} is corrupt: {problem}"),
        }
    }
}

crate::__debug_as_display!(ArenaError);

impl core::error::Error for ArenaError {}
