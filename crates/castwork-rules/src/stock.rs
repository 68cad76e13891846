use crate::{BattleCtx, Battler, BattlerRef, EffectProvider, RuleBindings};

/// Bindings that need nothing but the file: each name means the [`Battler`] field of that index.
///
/// Stages stay within -4 to 4, a new status replaces the old, and every volatile is allowed.
#[derive(Clone, Copy, Debug, Default)]
pub struct StockBindings;

impl EffectProvider for StockBindings {
    type EffectStateKind = ();
}

impl RuleBindings<Self> for StockBindings {
    #[inline]
    fn apply_boost(&self, b: &mut Battler, stat_index: usize, stages: i8) -> bool {
        b.boost(stat_index, stages)
    }

    #[inline]
    fn set_status(&self, b: &mut Battler, status_index: usize) -> bool {
        b.set_status(status_index, 0)
    }

    #[inline]
    fn has_type(&self, b: &Battler, type_index: usize) -> bool {
        b.has_type(type_index)
    }

    #[inline]
    fn set_status_with_amount(&self, b: &mut Battler, status_index: usize, amount: u16) -> bool {
        b.set_status(status_index, amount)
    }

    #[inline]
    fn make_volatile(&self, _name: &str, _amount: u16) -> Option<()> {
        Some(())
    }

    #[inline]
    fn current_stat_index(&self, ctx: &BattleCtx<'_, Self>) -> Option<usize> {
        ctx.stat_index()
    }

    #[inline]
    fn has_volatile(&self, ctx: &BattleCtx<'_, Self>, who: BattlerRef, name: &str) -> bool {
        ctx.volatile(who, name).is_some()
    }

    #[inline]
    fn has_status(&self, b: &Battler, status_index: usize) -> bool {
        b.status() == Some(status_index)
    }

    #[inline]
    fn has_any_status(&self, b: &Battler) -> bool {
        b.status().is_some()
    }

    #[inline]
    fn battler_level(&self, b: &Battler) -> u16 {
        b.level
    }
}
