use super::{Battle, dispatch::Firing};
use crate::script::Predicate;
use crate::source::Placed;
use crate::{EffectProvider, RuleBindings};

impl<P: EffectProvider + ?Sized, B: RuleBindings<P> + ?Sized> Battle<'_, P, B> {
    #[inline]
    pub(super) fn all_hold(&self, all: &[Placed<Predicate>], firing: &Firing, relay: i64) -> bool {
        all.iter().all(|predicate| self.holds(predicate, firing, relay))
    }

    /// A test of type is the usual one, and too small to be worth a call.
    #[inline(always)]
    pub(super) fn holds(&self, predicate: &Placed<Predicate>, firing: &Firing, relay: i64) -> bool {
        match &predicate.value {
            Predicate::HasType(name) => {
                self.bindings.has_type(self.ctx.state.fighter(firing.target), name.index())
            }
            _ => self.rare_holds(predicate, firing, relay),
        }
    }

    #[inline(never)]
    fn rare_holds(&self, predicate: &Placed<Predicate>, firing: &Firing, relay: i64) -> bool {
        let (bindings, ctx) = (self.bindings, &self.ctx);
        let defender = || ctx.state.active(firing.target);
        let target = || ctx.state.fighter(firing.target);
        let source = || ctx.state.fighter(firing.source);
        match &predicate.value {
            Predicate::HasType(_) => unreachable!("`holds` answers this itself"),
            Predicate::HasVolatile(name) => {
                bindings.has_volatile(ctx, defender(), &ctx.rules.volatiles()[name.index()])
            }
            Predicate::TargetHasStatus(name) => bindings.has_status(target(), name.index()),
            Predicate::TargetHasAnyStatus => bindings.has_any_status(target()),
            Predicate::SourceHasStatus(name) => bindings.has_status(source(), name.index()),
            Predicate::StatIs(name) => bindings.current_stat_index(ctx) == Some(name.index()),
            Predicate::StatusIs(name) => self.status == Some(name.index()),
            Predicate::MoveHasType(name) => self.flight.type_index == Some(name.index()),
            Predicate::RelayIntLt(bound) => relay < *bound,
            Predicate::MoveTypeIsDefenderType => self
                .type_of(firing.hook)
                .is_some_and(|index| bindings.move_type_is_defender_type(ctx, index, defender())),
            Predicate::LevelGE => {
                bindings.battler_level(source()) >= bindings.battler_level(target())
            }
            Predicate::SelfHpBelow { num, den } => {
                let (hp, max_hp) = (u64::from(source().hp), u64::from(source().max_hp));
                hp * u64::from(*den) < max_hp * u64::from(*num)
            }
            Predicate::Always => true,
            Predicate::Not(inner) => !self.holds(inner, firing, relay),
            Predicate::And(all) => self.all_hold(all, firing, relay),
            Predicate::Or(any) => any.iter().any(|inner| self.holds(inner, firing, relay)),
        }
    }
}
