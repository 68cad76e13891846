//! Runs a hook's ops: works out who and how much, and leaves the change itself to `changes`.

use super::{Battle, Veto, dispatch::Firing, to_hp};
use crate::script::{Amount, Base, DamageValue, HitCount, Op, Predicate, Rider, Selector};
use crate::source::Placed;
use crate::{EffectId, EffectProvider, Happening, Kind, RuleBindings, Side};

impl Firing<'_> {
    #[inline]
    fn select(&self, selector: Selector) -> Side {
        match selector {
            Selector::Target | Selector::Host => self.target,
            _ => self.select_other(selector),
        }
    }

    /// Apart, so that the usual selector is one comparison and not a jump through a table.
    #[inline(never)]
    fn select_other(&self, selector: Selector) -> Side {
        match selector {
            Selector::Source => self.source,
            Selector::Foe => self.target.foe(),
            _ => self.holder,
        }
    }
}

/// `value × num / den`, truncated, and stopping at the ends of the range.
#[inline]
pub(super) fn scale(value: i64, num: u32, den: u32) -> i64 {
    match value.checked_mul(num.into()) {
        Some(product) => product / i64::from(den),
        None => {
            let wide = i128::from(value) * i128::from(num) / i128::from(den);
            wide.clamp(i64::MIN.into(), i64::MAX.into()) as i64
        }
    }
}

/// `scale` for HP, whose product cannot overflow or be negative.
#[inline]
fn share(hp: u16, num: u32, den: u32) -> u16 {
    (u64::from(hp) * u64::from(num) / u64::from(den)).min(u16::MAX.into()) as u16
}

/// A share of some HP that is never rounded down to nothing.
#[inline]
fn share_of_at_least_one(hp: u16, num: u32, den: u32) -> u16 {
    share(hp, num, den).max(hp.min(1))
}

impl<P: EffectProvider + ?Sized, B: RuleBindings<P> + ?Sized> Battle<'_, P, B> {
    /// The ops that most hooks consist of. The rest are apart so that this stays small.
    #[inline(always)]
    pub(super) fn run_ops(
        &mut self,
        ops: &[Placed<Op>],
        firing: &Firing,
        relay: &mut i64,
    ) -> Result<(), Veto> {
        for op in ops {
            let changed = match op.value {
                Op::DealMoveDamage => continue,
                Op::ScaleRelay { num, den, ref when } => {
                    if !self.all_hold(when, firing, *relay) {
                        continue;
                    }
                    scale(*relay, num, den)
                }
                Op::SetRelay(value) => value,
                Op::AddRelay(value) => relay.saturating_add(value),
                Op::ClampRelay { lo, hi } => (*relay).max(lo).min(hi),
                Op::ApplyTypeChart => {
                    self.flight.is_chart_settled |= firing.hook.kind == Kind::Move;
                    self.apply_chart(self.type_of(firing.hook), firing.target, *relay)
                }
                Op::DamageFraction { num, den, of, target, ref unless } => {
                    if !self.is_skipped(unless, firing, *relay) {
                        let who = firing.select(target);
                        self.lose_hp(who, firing.source, self.fraction(who, of, num, den));
                    }
                    continue;
                }
                Op::HealFraction { num, den, of, target, ref unless } => {
                    if !self.is_skipped(unless, firing, *relay) {
                        let who = firing.select(target);
                        self.heal(who, firing.holder, self.fraction(who, of, num, den));
                    }
                    continue;
                }
                ref op => self.run_rare_op(op, firing, *relay)?,
            };
            *relay = if firing.event.relays_damage() { to_hp(changed).into() } else { changed };
        }
        Ok(())
    }

    /// Returns the relay.
    #[inline(never)]
    fn run_rare_op(&mut self, op: &Op, firing: &Firing, relay: i64) -> Result<i64, Veto> {
        let Firing { source, holder, .. } = *firing;
        match *op {
            Op::VetoIf { ref cond, silent } => {
                if self.holds(cond, firing, relay) {
                    self.note(|state| Happening::Vetoed { who: state.active(holder), silent });
                    return Err(Veto);
                }
            }
            Op::SetHp { target, value, ref when } => {
                if self.all_hold(when, firing, relay) {
                    self.set_hp(firing.select(target), source, value);
                }
            }
            Op::SetDamage { value, of } => {
                let damage = self.damage_value(value, firing.select(of));
                return Ok(self.fix_damage(damage, firing, relay));
            }
            Op::DamageCurrentHpFraction { num, den, target } => {
                let who = firing.select(target);
                let amount = share_of_at_least_one(self.ctx.state.fighter(who).hp, num, den);
                if firing.event.relays_damage() && who == firing.target {
                    return Ok(self.fix_damage(amount, firing, relay));
                }
                self.flight.damage = amount;
                self.lose_hp(who, source, amount);
            }
            Op::RepeatHits { count, target, ref final_hit } => {
                let damage =
                    if firing.event.relays_damage() { to_hp(relay) } else { self.flight.damage };
                for _ in 1..self.hit_count(count) {
                    self.lose_hp(firing.select(target), source, damage);
                }
                if let Rider::OnFinal { chance, ops } = final_hit
                    && self.roll(chance.num, chance.den)
                {
                    // Neither a rider's veto nor its relay reaches the event.
                    let _ = self.run_ops(ops, firing, &mut { relay });
                }
            }
            Op::InflictStatus { ref status, target, amount } => {
                let amount = self.amount(amount);
                self.inflict_status(firing.select(target), holder, status.index(), amount);
            }
            Op::RemoveStatus { target } => self.remove_status(firing.select(target), holder),
            Op::CountDownStatus { target } => self.count_down_status(firing.select(target)),
            Op::InflictVolatile { ref kind, target, amount } => {
                let amount = self.amount(amount);
                self.inflict_volatile(firing.select(target), holder, kind.number, amount);
            }
            Op::RemoveVolatile { ref kind, target } => {
                self.remove_volatile(firing.select(target), holder, kind.number);
            }
            Op::CountDownVolatile { ref kind, target } => {
                self.count_down_volatile(firing.select(target), kind.number);
            }
            Op::Boost { ref stat, stages, target } => {
                self.boost(firing.select(target), holder, stat.index(), stages);
            }
            Op::PayResource { ref resource, amount, target } => {
                self.pay(firing.select(target), &[(resource.index(), amount)])?;
            }
            Op::RestoreResource { ref resource, amount, target } => {
                self.restore(firing.select(target), resource.index(), amount);
            }
            Op::SetWeather { ref weather, turns } => {
                let turns = self.amount(turns);
                self.set_weather(EffectId { number: weather.number }, holder, turns);
            }
            Op::ClearWeather => self.clear_weather(holder),
            Op::DealMoveDamage
            | Op::ScaleRelay { .. }
            | Op::SetRelay(_)
            | Op::AddRelay(_)
            | Op::ClampRelay { .. }
            | Op::ApplyTypeChart
            | Op::DamageFraction { .. }
            | Op::HealFraction { .. } => unreachable!("`run_ops` runs these itself"),
        }
        Ok(relay)
    }

    #[inline]
    fn is_skipped(&self, unless: &Option<Placed<Predicate>>, firing: &Firing, relay: i64) -> bool {
        unless.as_ref().is_some_and(|predicate| self.holds(predicate, firing, relay))
    }

    #[inline]
    fn fraction(&self, who: Side, of: Base, num: u32, den: u32) -> u16 {
        let battler = self.ctx.state.fighter(who);
        match of {
            Base::MaxHp => share(battler.max_hp, num, den),
            Base::CurHp => share(battler.hp, num, den),
            Base::LastDamage => share_of_at_least_one(self.flight.landed, num, den),
        }
    }

    /// Replaces the move's damage, and returns the relay.
    fn fix_damage(&mut self, damage: u16, firing: &Firing, relay: i64) -> i64 {
        (self.flight.damage, self.flight.is_fixed) = (damage, true);
        self.flight.is_chart_settled = true;
        if firing.event.relays_damage() { damage.into() } else { relay }
    }

    fn damage_value(&mut self, value: DamageValue, of: Side) -> u16 {
        let level = self.bindings.battler_level(self.ctx.state.fighter(of));
        match value {
            DamageValue::Const(damage) => damage,
            DamageValue::UserLevel => level,
            DamageValue::RngScaledLevel { num, den } => {
                let byte = self.ctx.state.rng.range(0..=u8::MAX);
                to_hp(scale(scale(byte.into(), num, den), level.into(), 256))
            }
        }
    }

    fn amount(&mut self, amount: Amount) -> u16 {
        let rng = &mut self.ctx.state.rng;
        match amount {
            Amount::Const(amount) => amount,
            Amount::RngMask { mask, plus } => {
                u16::from(rng.range(0..=u8::MAX) & mask) + u16::from(plus)
            }
            Amount::RngRange { lo, hi } => rng.range(lo..=hi),
        }
    }

    fn hit_count(&mut self, count: HitCount) -> u8 {
        match count {
            HitCount::Fixed(count) => count,
            HitCount::TwoToFive => [2, 2, 2, 3, 3, 3, 4, 5][self.ctx.state.rng.range(0..8usize)],
        }
    }
}
