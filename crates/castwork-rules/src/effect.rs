//! How an effect is named, and what kinds there are.

use serde::Deserialize;

castwork_core::pod! {
    /// An effect of one [`Rules`](crate::Rules), from [`find`](crate::Rules::find). A zeroed one is [`NONE`](Self::NONE).
    #[derive(Default, Eq, Hash)]
    pub struct EffectId {
        pub(crate) number: u16,
    }
}

impl EffectId {
    /// No effect: what a battler with no ability or item holds.
    pub const NONE: Self = Self { number: 0 };

    pub(crate) fn at(index: usize) -> Self {
        Self { number: index as u16 + 1 }
    }
}

/// What an effect is, which decides when it is in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub enum Kind {
    /// In play while it is being used.
    Move,
    /// In play while an active battler has the status or volatile of that name.
    Status,
    /// In play while its holder is active.
    Ability,
    /// In play while its holder is active.
    Item,
    /// In play for both sides while it lasts.
    Weather,
}

impl Kind {
    /// What an id may start with, and a reference to it may leave out.
    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Self::Move => "move.",
            Self::Status => "status.",
            Self::Ability => "ability.",
            Self::Item => "item.",
            Self::Weather => "weather.",
        }
    }

    /// The lower runs first when nothing else separates two hooks.
    pub(crate) fn rank(self) -> u8 {
        match self {
            Self::Ability | Self::Item | Self::Weather => 2,
            Self::Status => 4,
            Self::Move => 6,
        }
    }
}
