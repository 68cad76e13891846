//! The points of a battle at which hooks run.

use crate::Kind;
use crate::script::Scope;
use std::fmt;

macro_rules! events {
    ($($(#[$doc:meta])* $Event:ident,)*) => {
        /// A point of a battle at which hooks run. Each has a target, a source and a relay: the
        /// number that its hooks pass along, which is 0 where none is named.
        ///
        /// In the events of a move, the source is its user and the target is the defender.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Event {
            $($(#[$doc])* $Event,)*
            /// Fired only by the game, through [`Battle::fire`](crate::Battle::fire).
            Custom(u16),
        }

        impl Event {
            pub(crate) const NAMED: &[(&str, Self)] = &[$((stringify!($Event), Self::$Event)),*];

            /// Its place in an effect's table. All custom events share the last.
            #[inline]
            pub(crate) const fn slot(self) -> usize {
                enum Slot { $($Event,)* Custom }
                match self {
                    $(Self::$Event => Slot::$Event as usize,)*
                    Self::Custom(_) => Slot::Custom as usize,
                }
            }
        }
    };
}

events! {
    /// The target is about to act. A veto stops its move, at no cost.
    BeforeTurn,
    /// The relay is the move's power.
    ModifyMove,
    /// The relay is the index of the move's type, or -1.
    ModifyType,
    /// A veto makes the move miss.
    Invulnerability,
    /// The relay is the move's accuracy in percent. A veto makes it miss.
    Accuracy,
    /// The move did not miss. A veto stops it.
    BeforeMove,
    /// The defender's chance to stop the move, with a veto.
    TryHit,
    /// The relay is the chance of a critical hit in sixteenths. A veto rules one out.
    ModifyCritRatio,
    /// The relay is the formula's damage. A veto stops the move.
    ModifyDamage,
    /// The relay is the damage, which the type chart scales here. A veto stops the move.
    Effectiveness,
    /// The relay is the damage about to land. A veto stops the move.
    Damage,
    /// The move landed, even if it has no power. The relay is its damage.
    DamagingHit,
    /// The move is over, having neither missed nor been stopped.
    AfterMove,
    /// The target has acted.
    Residual,
    /// The weather's part of the round's end, for each active battler.
    FieldResidual,
    /// After `FieldResidual`, for each active battler.
    SideResidual,
    /// The last event of a round, for each active battler.
    AfterTurn,
    /// The relay is the target's stat after its stage.
    ModifyStat,
    /// The relay is the target's stat after `ModifyStat`.
    WeatherModifyStat,
    /// The relay is the HP that the target is about to regain. A veto stops that.
    Heal,
    /// The relay is the amount of the status about to be set. A veto stops that.
    TrySetStatus,
    /// The target has a new status, whose amount is the relay.
    AfterSetStatus,
    /// The relay is the stages about to be applied. A veto stops that.
    TryBoost,
    /// The relay is the stages that were applied.
    AfterBoost,
    /// The relay is the turns of the weather about to begin. A veto stops that.
    SetWeather,
    /// A status, volatile or weather began. Only that effect hears it.
    Start,
    /// A status, volatile or weather ended. Only that effect hears it.
    End,
    /// The target has no HP left. It stays up if a hook gives it some with `SetHp`.
    Faint,
    /// The target fainted, and the source is its foe.
    AfterFaint,
    /// The target entered the battle.
    SwitchIn,
    /// The target is about to leave by choice.
    SwitchOut,
}

impl Event {
    pub(crate) const SLOTS: usize = Self::NAMED.len() + 1;

    #[inline]
    pub(crate) const fn bit(self) -> u64 {
        1 << self.slot()
    }

    pub(crate) fn parse(name: &str) -> Option<Self> {
        if let Some(number) = name.strip_prefix("Custom(") {
            return number.strip_suffix(')')?.trim().parse().ok().map(Self::Custom);
        }
        Self::NAMED.iter().find(|(known, _)| *known == name).map(|&(_, event)| event)
    }

    /// Whether the relay is the damage of a move that has yet to land.
    #[inline]
    pub(crate) fn relays_damage(self) -> bool {
        matches!(self, Self::ModifyDamage | Self::Effectiveness | Self::Damage)
    }

    /// Whose effects hear this event when their hook does not say.
    pub(crate) fn default_scope(self) -> Scope {
        match self {
            Self::ModifyMove
            | Self::ModifyType
            | Self::Accuracy
            | Self::BeforeMove
            | Self::ModifyCritRatio
            | Self::ModifyDamage
            | Self::AfterMove
            | Self::AfterFaint => Scope::Source,
            _ => Scope::Target,
        }
    }

    /// Whether an effect of this kind is ever in play when the event fires.
    pub(crate) fn reaches(self, kind: Kind) -> bool {
        match self {
            Self::Start | Self::End => matches!(kind, Kind::Status | Kind::Weather),
            Self::BeforeTurn
            | Self::Residual
            | Self::FieldResidual
            | Self::SideResidual
            | Self::AfterTurn
            | Self::SwitchIn
            | Self::SwitchOut => kind != Kind::Move,
            _ => true,
        }
    }
}

/// The name that a file gives it.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}
