use crate::{Battler, Effect};

/// What a damage formula has to go on. It is asked only about moves with some power.
///
/// The type chart and the hooks on damage apply to its result.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit<'a> {
    /// The move.
    pub effect: &'a Effect,
    /// Its user.
    pub attacker: &'a Battler,
    /// Its target.
    pub defender: &'a Battler,
    /// The move's power after `ModifyMove`.
    pub power: u32,
    /// The user's attack or special attack, after its stage and hooks.
    pub attack: u32,
    /// The target's defence or special defence, likewise. It may be 0.
    pub defence: u32,
    /// A random percentage from 85 to 100.
    pub roll: u32,
    /// Whether it is a critical hit.
    pub is_critical: bool,
}

impl Hit<'_> {
    /// The usual formula: power × attack / defence × roll, × 1.5 if critical, and at least 1.
    #[inline]
    pub fn damage(&self) -> u16 {
        let base = u64::from(self.power) * u64::from(self.attack) / u64::from(self.defence.max(1));
        let rolled = base.saturating_mul(self.roll.into()) / 100;
        let damage = if self.is_critical { rolled * 3 / 2 } else { rolled };
        damage.clamp(1, u16::MAX.into()) as u16
    }
}
