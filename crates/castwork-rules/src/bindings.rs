//! Where a game says what the file's names mean.

use crate::{BattleCtx, Battler, BattlerRef, EffectProvider};

/// A [`Battler`], as the bindings of provider `P` see it.
///
/// It is one type for every provider, since a cast can store only what has no type parameters.
pub type BattlerState<P> = <P as AnyProvider>::Battler;

/// Lets `BattlerState` take a parameter that it does not depend on.
pub trait AnyProvider {
    type Battler;
}

impl<P: ?Sized> AnyProvider for P {
    type Battler = Battler;
}

/// What the names in a rules file mean in one game.
///
/// An index is a name's position in the lists of [`Rules`](crate::Rules). Bindings have no way to
/// draw a battle's random numbers, and must keep nothing that changes: whatever they do belongs in
/// the battler or the context, where saves and rewinds find it.
pub trait RuleBindings<P: EffectProvider + ?Sized>: 'static {
    /// Moves a stat by some stages, as [`Battler::boost`] does. `false` refuses the change.
    fn apply_boost(&self, b: &mut BattlerState<P>, stat_index: usize, stages: i8) -> bool;

    /// Gives a battler a status, as [`Battler::set_status`] does. `false` refuses it.
    fn set_status(&self, b: &mut BattlerState<P>, status_index: usize) -> bool;

    /// Answers `HasType`, and picks the entries of the type chart that apply to a defender.
    fn has_type(&self, b: &BattlerState<P>, type_index: usize) -> bool;

    /// What `InflictStatus` calls, with its amount already rolled. By default the amount is dropped.
    fn set_status_with_amount(
        &self,
        b: &mut BattlerState<P>,
        status_index: usize,
        _amount: u16,
    ) -> bool {
        self.set_status(b, status_index)
    }

    /// What to keep with a new volatile. By default `None`, with which none is inflicted.
    fn make_volatile(&self, _name: &str, _amount: u16) -> Option<P::EffectStateKind> {
        None
    }

    /// One ratio for a move's type against all of a defender's. By default, the file's chart.
    fn type_chart_mult(
        &self,
        ctx: &BattleCtx<'_, P>,
        move_type_index: usize,
        defender: BattlerRef,
    ) -> (u32, u32) {
        let defender = ctx.battler(defender);
        ctx.rules().chart(move_type_index, |type_index| self.has_type(defender, type_index))
    }

    /// Answers `StatIs`, usually with [`BattleCtx::stat_index`]. By default no stat matches.
    fn current_stat_index(&self, _ctx: &BattleCtx<'_, P>) -> Option<usize> {
        None
    }

    /// Answers `HasVolatile`, usually from [`BattleCtx::volatile`]. By default `false`.
    fn has_volatile(&self, _ctx: &BattleCtx<'_, P>, _who: BattlerRef, _name: &str) -> bool {
        false
    }

    /// Is offered each loss of HP, a move's own damage included, before it happens. Return `true`
    /// if a shield or the like took it instead. By default nothing does.
    ///
    /// `source` is the event's, so it is `who` itself for recoil and for residual damage. No other
    /// binding can change the battle through its context.
    fn redirect_hp_loss(
        &self,
        _ctx: &mut BattleCtx<'_, P>,
        _who: BattlerRef,
        _source: BattlerRef,
        _amount: u16,
    ) -> bool {
        false
    }

    /// Answers `MoveTypeIsDefenderType`. By default it asks [`has_type`](Self::has_type).
    fn move_type_is_defender_type(
        &self,
        ctx: &BattleCtx<'_, P>,
        move_type_index: usize,
        who: BattlerRef,
    ) -> bool {
        self.has_type(ctx.battler(who), move_type_index)
    }

    /// Answers `TargetHasStatus` and `SourceHasStatus`. By default `false`.
    fn has_status(&self, _b: &BattlerState<P>, _status_index: usize) -> bool {
        false
    }

    /// Answers `TargetHasAnyStatus`. By default `false`.
    fn has_any_status(&self, _b: &BattlerState<P>) -> bool {
        false
    }

    /// The level for `LevelGE`, `UserLevel` and `RngScaledLevel`. By default 0.
    fn battler_level(&self, _b: &BattlerState<P>) -> u16 {
        0
    }

    /// A resource's id in a [`ResourcePool`](crate::ResourcePool). By default, its index.
    fn resource_id(&self, resource_index: usize) -> u16 {
        resource_index as u16
    }

    /// Whether a battler can afford a cost or a `PayResource`. By default its pool decides.
    fn can_pay_resource(&self, b: &BattlerState<P>, resource_index: usize, amount: u16) -> bool {
        b.resources.can_pay(self.resource_id(resource_index), amount)
    }

    /// Takes what a battler was found able to afford. By default it comes out of its pool.
    fn pay_resource(&self, b: &mut BattlerState<P>, resource_index: usize, amount: u16) {
        b.resources.pay(self.resource_id(resource_index), amount);
    }
}
