use super::Side;
use crate::limits;

/// Why a battle could not be set up or a turn played. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BattleError {
    /// This side's team is too large, or has no member with any HP.
    #[error("{0:?} needs 1 to {most} battlers, one of them with HP", most = limits::TEAM)]
    BadTeam(Side),
    /// The state was made for rules of which some name has since moved or gone.
    #[error(
        "this battle began under rules of which a name has since moved or gone: add names only at \
         the end of a list, or start a new battle"
    )]
    OtherRules,
    /// The active battler has no move at that position.
    #[error("{0:?}'s battler has no move {1}")]
    NoSuchMove(Side, u8),
    /// That slot is empty, fainted or already active.
    #[error("{0:?} cannot switch to slot {1}: it is empty, fainted or active")]
    CannotSwitch(Side, u8),
    /// The active battler has fainted, and the action was not a switch.
    #[error("{0:?}'s battler has fainted: switch it out")]
    MustSwitch(Side),
    /// The battle has ended.
    #[error("the battle is over")]
    Over,
}
