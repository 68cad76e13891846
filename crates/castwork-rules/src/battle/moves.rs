//! One move, from its cost to its last event.

use super::{Battle, Hit, Veto, ops::scale, to_hp, to_u32};
use crate::rules::Hook;
use crate::{Effect, EffectId, EffectProvider, Event, Happening, Kind, RuleBindings, Side};

/// What is known of the move being used. It lasts until its user's residual hooks have run.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    /// After `ModifyType`.
    pub type_index: Option<usize>,
    /// The move's damage, outside the events whose relay it is.
    pub damage: u16,
    /// What `LastDamage` reads.
    pub landed: u16,
    /// An op set the damage, so the formula is not asked.
    pub is_fixed: bool,
    /// The move's own ops applied the chart or set the damage, so the driver applies no chart.
    pub is_chart_settled: bool,
    /// The ratio that the chart gave.
    chart: (u32, u32),
    /// The formula's damage is being modified, which the chart may not round down to nothing.
    is_from_formula: bool,
}

impl Flight {
    #[inline]
    pub fn new(type_index: Option<usize>) -> Self {
        Self {
            type_index,
            damage: 0,
            landed: 0,
            is_fixed: false,
            is_chart_settled: false,
            chart: (1, 1),
            is_from_formula: false,
        }
    }
}

const STAT_EVENTS: [Event; 2] = [Event::ModifyStat, Event::WeatherModifyStat];
const DAMAGE_EVENTS: u64 =
    Event::ModifyDamage.bit() | Event::Effectiveness.bit() | Event::Damage.bit();

impl<'a, P: EffectProvider + ?Sized, B: RuleBindings<P> + ?Sized> Battle<'a, P, B> {
    pub(super) fn use_move(&mut self, user: Side, id: EffectId) {
        let Some(effect) = self.ctx.rules.effect(id) else { return };
        self.note(|state| Happening::Used { who: state.active(user), effect: id });
        self.in_play.set_move(Some((effect, user)));
        self.flight = Flight::new(effect.type_index);
        // The log already says what stopped it.
        let _ = self.run_move(user, effect);
        // The move hears the faints that it caused.
        self.settle();
        self.in_play.set_move(None);
    }

    #[inline]
    fn run_move(&mut self, user: Side, effect: &'a Effect) -> Result<(), Veto> {
        let foe = user.foe();
        if !effect.cost.is_empty() {
            self.pay(user, &effect.cost)?;
        }
        let power = to_u32(self.emit(Event::ModifyMove, foe, user, effect.power.into())?);
        if self.is_hooked(Event::ModifyType) {
            let relay = effect.type_index.map_or(-1, |index| index as i64);
            let index = usize::try_from(self.emit(Event::ModifyType, foe, user, relay)?).ok();
            self.flight.type_index = index.filter(|&index| index < self.ctx.rules.types().len());
        }

        let accuracy = self
            .emit(Event::Invulnerability, foe, user, 0)
            .and_then(|_| self.emit(Event::Accuracy, foe, user, effect.accuracy.into()));
        if !accuracy.is_ok_and(|accuracy| self.roll(to_u32(accuracy), 100)) {
            self.note(|state| Happening::Missed { who: state.active(user) });
            return Ok(());
        }
        self.emit(Event::BeforeMove, foe, user, 0)?;
        // A hook such as confusion's may have felled the user.
        if self.ctx.state.fighter(user).hp == 0 {
            return Ok(());
        }
        self.emit(Event::TryHit, foe, user, 0)?;

        let is_attack =
            power > 0 || self.flight.is_fixed || effect.hooks.events & DAMAGE_EVENTS != 0;
        if !is_attack || self.strike(user, effect, power)? {
            self.announce(Event::DamagingHit, foe, user, self.flight.landed.into());
        }
        self.announce(Event::AfterMove, foe, user, self.flight.landed.into());
        Ok(())
    }

    /// Works out the damage and deals it. Returns `false` against an immunity.
    #[inline]
    fn strike(&mut self, user: Side, effect: &'a Effect, power: u32) -> Result<bool, Veto> {
        let foe = user.foe();
        let (rolled, is_critical) = match (self.flight.is_fixed, power) {
            (true, _) => (self.flight.damage, false),
            (false, 0) => (0, false),
            (false, _) => self.roll_damage(user, effect, power),
        };
        let modified = self.emit(Event::ModifyDamage, foe, user, rolled.into())?;

        let mut damage = modified;
        if !self.flight.is_chart_settled && effect.hooks.events & Event::Effectiveness.bit() == 0 {
            damage = to_hp(self.apply_chart(self.flight.type_index, foe, damage)).into();
        }
        damage = self.emit(Event::Effectiveness, foe, user, damage)?;
        self.flight.is_from_formula = false;
        if damage == 0 && (modified > 0 || self.flight.chart.0 == 0) {
            self.note(|state| Happening::Immune { who: state.active(foe) });
            return Ok(false);
        }

        let damage = to_hp(self.emit(Event::Damage, foe, user, damage)?);
        if self.log.is_some() && damage > 0 {
            self.note_hit(foe, is_critical && !self.flight.is_fixed);
        }
        (self.flight.damage, self.flight.landed) = (damage, damage);
        self.lose_hp(foe, user, damage);
        Ok(true)
    }

    fn note_hit(&mut self, side: Side, is_critical: bool) {
        let who = self.ctx.state.active(side);
        if is_critical {
            self.note(|_| Happening::Critical { who });
        }
        let (num, den) = self.flight.chart;
        if num != den {
            self.note(|_| Happening::Effective { who, num, den });
        }
    }

    /// The formula's damage, and whether the hit is critical.
    #[inline]
    fn roll_damage(&mut self, user: Side, effect: &'a Effect, power: u32) -> (u16, bool) {
        let (foe, roles) = (user.foe(), &self.ctx.rules.roles);
        let sixteenths = self.emit(Event::ModifyCritRatio, foe, user, 1).map_or(0, to_u32);
        let is_critical = self.roll(sixteenths, 16);
        let (attack, defence) = match effect.is_special {
            true => (roles.special_attack, roles.special_defence),
            false => (roles.attack, roles.defence),
        };
        let (attack, defence) = (self.modified(user, attack), self.modified(foe, defence));
        let roll = self.ctx.state.rng.range(85..=100);

        self.flight.is_from_formula = true;
        let (attacker, defender) = (self.ctx.state.fighter(user), self.ctx.state.fighter(foe));
        let hit = Hit { effect, attacker, defender, power, attack, defence, roll, is_critical };
        (self.formula.map_or_else(|| hit.damage(), |formula| formula(&hit)), is_critical)
    }

    /// A stat after its stage and its two events. A veto leaves it as that event found it.
    #[inline(always)]
    pub(super) fn modified(&mut self, side: Side, stat: Option<usize>) -> u32 {
        let value = self.ctx.state.fighter(side).staged(stat);
        let is_hooked = STAT_EVENTS.iter().any(|&event| self.is_hooked(event));
        if is_hooked && stat.is_some() { self.run_stat_events(side, stat, value) } else { value }
    }

    fn run_stat_events(&mut self, side: Side, stat: Option<usize>, mut value: u32) -> u32 {
        let outer = std::mem::replace(&mut self.ctx.stat, stat);
        for event in STAT_EVENTS {
            value = self.emit(event, side, side.foe(), value.into()).map_or(value, to_u32);
        }
        self.ctx.stat = outer;
        value
    }

    /// The type of a hook's record. That of the move being used is what `ModifyType` made it.
    #[inline]
    pub(super) fn type_of(&self, hook: &Hook) -> Option<usize> {
        if hook.kind == Kind::Move { self.flight.type_index } else { hook.type_index }
    }

    #[inline]
    pub(super) fn apply_chart(&mut self, attacking: Option<usize>, side: Side, relay: i64) -> i64 {
        let Some(attacking) = attacking else { return relay };
        let defender = self.ctx.state.active(side);
        let (num, den) = self.bindings.type_chart_mult(&self.ctx, attacking, defender);
        self.flight.chart = (num, den);
        let scaled = if num == den { relay } else { scale(relay, num, den.max(1)) };
        let keeps_one = self.flight.is_from_formula && num > 0 && relay > 0;
        if keeps_one { scaled.max(1) } else { scaled }
    }
}
