/// What a spawn into a full pool does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub enum Policy {
    /// It fails with [`PoolFull`](crate::PoolFull).
    #[default]
    Reject,
    /// It despawns the oldest actor that `each` has not lent out. This suits particles, and costs 8
    /// more bytes a slot.
    EvictOldest,
}
