//! The numbers that identify stores and kinds.
#![allow(unsafe_code, reason = "the marker impls of `pod!`")]

use core::fmt;

/// The first store name that belongs to the game. Lower ones are the library's.
pub const GAME_BASE: u16 = 1024;

/// How many names a game has: `StoreName::game(0)` to `StoreName::game(1023)`.
pub const GAME_NAMES: u16 = 1024;

/// The stable number of a pool or a carve. Handles and save files carry it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StoreName(u16);

impl StoreName {
    /// A cast's `globals:`.
    pub const GLOBALS: Self = Self(1);
    /// The one value that a save can hold beside the cast. No arena has a store of this name.
    pub const RUNNER: Self = Self(2);
    /// A cast's `grid:`.
    pub const GRID: Self = Self(3);

    /// The game's own name number `n`.
    ///
    /// # Panics
    /// If `n` is [`GAME_NAMES`] or more.
    #[inline]
    pub const fn game(n: u16) -> Self {
        assert!(n < GAME_NAMES, "a game's store names run from 0 to 1023");
        Self(GAME_BASE + n)
    }

    /// Whether this name is the game's rather than the library's.
    pub const fn is_game(self) -> bool {
        self.0 >= GAME_BASE
    }

    /// The name with this number, if the library or a game can have one.
    pub const fn from_u16(number: u16) -> Option<Self> {
        let library = number >= Self::GLOBALS.0 && number <= Self::GRID.0;
        let game = number >= GAME_BASE && number < GAME_BASE + GAME_NAMES;
        if library || game { Some(Self(number)) } else { None }
    }

    /// The number that [`from_u16`](Self::from_u16) takes.
    #[inline]
    pub const fn to_u16(self) -> u16 {
        self.0
    }
}

impl fmt::Display for StoreName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::GLOBALS => f.write_str("globals"),
            Self::GRID => f.write_str("grid"),
            Self::RUNNER => f.write_str("runner"),
            Self(number) => write!(f, "game {}", number - GAME_BASE),
        }
    }
}

/// As it displays.
#[cfg(feature = "serde")]
impl serde::Serialize for StoreName {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Debug for StoreName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "StoreName({self})")
    }
}

crate::pod! {
    /// A `Kind` as plain bytes, for storing in a field: its position in the cast, from 1.
    #[derive(Default, Eq, PartialOrd, Ord, Hash)]
    pub struct ActorTag {
        number: u16,
    }
}

impl ActorTag {
    /// The tag of no kind, which is what a zeroed field holds.
    pub const NONE: Self = Self::from_u16(0);

    /// The tag with this number.
    pub const fn from_u16(number: u16) -> Self {
        Self { number }
    }

    /// The tag's number.
    pub const fn to_u16(self) -> u16 {
        self.number
    }
}
