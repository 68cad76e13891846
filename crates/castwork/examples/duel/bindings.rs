//! What the duel's names mean.

use castwork::rules::{
    BattleCtx, BattlerRef, BattlerState, EffectProvider, RuleBindings, Vocabulary,
};

/// The only statuses and volatiles that the rules file may name.
pub const VOCABULARY: Vocabulary = Vocabulary { statuses: &["sleep"], volatiles: &[WARD] };

const WARD: &str = "ward";

castwork::pod! {
    /// A shield, which takes blows until its strength is gone.
    pub struct Ward {
        strength: u16,
    }
}

/// The provider and the bindings in one. Mana needs no code: the defaults use the battler's pool.
pub struct Duel;

impl EffectProvider for Duel {
    type EffectStateKind = Ward;
}

impl RuleBindings<Self> for Duel {
    fn apply_boost(&self, b: &mut BattlerState<Self>, stat_index: usize, stages: i8) -> bool {
        b.boost(stat_index, stages)
    }

    fn set_status(&self, b: &mut BattlerState<Self>, status_index: usize) -> bool {
        self.set_status_with_amount(b, status_index, 1)
    }

    /// A sleeper cannot be put to sleep for longer.
    fn set_status_with_amount(&self, b: &mut BattlerState<Self>, index: usize, turns: u16) -> bool {
        b.status().is_none() && b.set_status(index, turns)
    }

    fn has_type(&self, b: &BattlerState<Self>, type_index: usize) -> bool {
        b.has_type(type_index)
    }

    fn make_volatile(&self, name: &str, amount: u16) -> Option<Ward> {
        (name == WARD).then_some(Ward { strength: amount })
    }

    fn has_volatile(&self, ctx: &BattleCtx<'_, Self>, who: BattlerRef, name: &str) -> bool {
        ctx.volatile(who, name).is_some()
    }

    /// A ward takes the whole of a blow, even the one that breaks it, but not its bearer's own.
    fn redirect_hp_loss(
        &self,
        ctx: &mut BattleCtx<'_, Self>,
        who: BattlerRef,
        source: BattlerRef,
        amount: u16,
    ) -> bool {
        let Some(ward) = ctx.volatile_mut(who, WARD).filter(|_| who != source) else {
            return false;
        };
        ward.strength = ward.strength.saturating_sub(amount);
        if ward.strength == 0 {
            ctx.end_volatile(who, WARD);
        }
        true
    }
}
