//! Each change to a battler or the weather, with the events and log entries that go with it.

use super::{Battle, Veto, to_hp};
use crate::state::Volatile;
use crate::{Battler, EffectId, EffectProvider, Event, Happening, RuleBindings, Side, context};

impl<P: EffectProvider + ?Sized, B: RuleBindings<P> + ?Sized> Battle<'_, P, B> {
    #[inline]
    fn is_standing(&self, side: Side) -> bool {
        self.ctx.state.fighter(side).hp > 0
    }

    /// Lends a battler to a binding, which may change anything of it.
    #[inline]
    fn bind<T>(&mut self, side: Side, call: impl FnOnce(&B, &mut Battler) -> T) -> T {
        let battler = self.ctx.state.fighter_mut(side);
        let before = (battler.ability, battler.item, battler.status());
        let result = call(self.bindings, battler);
        if before != (battler.ability, battler.item, battler.status()) {
            self.review(side);
        }
        result
    }

    #[inline]
    pub(super) fn lose_hp(&mut self, side: Side, source: Side, amount: u16) {
        if amount == 0 || !self.is_standing(side) {
            return;
        }
        let (who, by) = (self.ctx.state.active(side), self.ctx.state.active(source));
        if self.bindings.redirect_hp_loss(&mut self.ctx, who, by, amount) {
            self.note(|_| Happening::Redirected { who, amount });
        } else {
            let battler = self.ctx.state.battler_mut(who);
            let amount = amount.min(battler.hp);
            battler.hp -= amount;
            self.note(|state| Happening::Damaged { who, amount, hp: state.battler(who).hp });
        }
        if self.ctx.is_touched {
            self.follow_redirect(source);
        }
    }

    #[cold]
    fn follow_redirect(&mut self, source: Side) {
        self.ctx.is_touched = false;
        self.review_all();
        // Ending one moves the rest, so go by a copy.
        let volatiles = Side::BOTH.map(|side| self.ctx.state.party(side).volatiles);
        for (side, ending) in Side::BOTH.into_iter().zip(std::mem::take(&mut self.ctx.ending)) {
            for (position, volatile) in volatiles[side as usize].iter().enumerate() {
                if ending >> position & 1 == 1 {
                    self.remove_volatile(side, source, volatile.name);
                }
            }
        }
    }

    #[inline]
    pub(super) fn heal(&mut self, side: Side, source: Side, mut amount: u16) {
        if self.is_hooked(Event::Heal) && self.is_standing(side) {
            amount = self.emit(Event::Heal, side, source, amount.into()).map_or(0, to_hp);
        }
        if self.is_standing(side) {
            self.gain_hp(side, amount);
        }
    }

    #[inline]
    fn gain_hp(&mut self, side: Side, amount: u16) {
        let battler = self.ctx.state.fighter_mut(side);
        let amount = amount.min(battler.max_hp.saturating_sub(battler.hp));
        battler.hp += amount;
        let hp = battler.hp;
        if amount > 0 {
            self.note(|state| Happening::Healed { who: state.active(side), amount, hp });
        }
    }

    /// Unlike healing, this can lift a battler from 0 HP, until it has fainted.
    pub(super) fn set_hp(&mut self, side: Side, source: Side, value: u16) {
        let hp = self.ctx.state.fighter(side).hp;
        if value < hp {
            self.lose_hp(side, source, hp - value);
        } else if !self.ctx.state.party(side).is_down.get() {
            self.gain_hp(side, value - hp);
        }
    }

    pub(super) fn boost(&mut self, side: Side, source: Side, stat: usize, stages: i8) {
        let outer = self.ctx.stat.replace(stat);
        if self.is_standing(side)
            && let Ok(stages) = self.emit(Event::TryBoost, side, source, stages.into())
        {
            let stages = stages.clamp(i8::MIN.into(), i8::MAX.into()) as i8;
            let before = self.ctx.state.fighter(side).stages[stat];
            if self.bind(side, |bindings, battler| bindings.apply_boost(battler, stat, stages)) {
                let stages = self.ctx.state.fighter(side).stages[stat].saturating_sub(before);
                self.note(|state| Happening::Boosted { who: state.active(side), stat, stages });
                self.announce(Event::AfterBoost, side, source, stages.into());
            }
        }
        self.ctx.stat = outer;
    }

    pub(super) fn inflict_status(&mut self, side: Side, source: Side, status: usize, amount: u16) {
        let outer = self.status.replace(status);
        if self.is_standing(side)
            && let Ok(amount) = self.emit(Event::TrySetStatus, side, source, amount.into())
        {
            let (old, amount) = (self.ctx.state.fighter(side).status(), to_hp(amount));
            let set = |bindings: &B, battler: &mut Battler| {
                bindings.set_status_with_amount(battler, status, amount)
            };
            if self.bind(side, set) {
                let new = self.ctx.state.fighter(side).status();
                if let Some(old) = old.filter(|_| old != new) {
                    self.status_ended(side, source, old);
                }
                self.note(|state| Happening::StatusSet { who: state.active(side), status });
                if let Some(new) = new.filter(|_| old != new) {
                    self.tell(self.ctx.rules.status_effects.get(new), Event::Start, side, source);
                }
                self.announce(Event::AfterSetStatus, side, source, amount.into());
            }
        }
        self.status = outer;
    }

    pub(super) fn remove_status(&mut self, side: Side, source: Side) {
        let battler = self.ctx.state.fighter_mut(side);
        let Some(status) = battler.status() else { return };
        battler.clear_status();
        self.review(side);
        self.status_ended(side, source, status);
    }

    fn status_ended(&mut self, side: Side, source: Side, status: usize) {
        self.note(|state| Happening::StatusEnded { who: state.active(side), status });
        self.tell(self.ctx.rules.status_effects.get(status), Event::End, side, source);
    }

    pub(super) fn count_down_status(&mut self, side: Side) {
        let battler = self.ctx.state.fighter_mut(side);
        match (battler.status(), battler.status_amount()) {
            (Some(status), amount @ 2..) => _ = battler.set_status(status, amount - 1),
            _ => self.remove_status(side, side),
        }
    }

    fn find_volatile(&self, side: Side, name: u16) -> Option<usize> {
        self.ctx.state.party(side).volatiles.iter().position(|volatile| volatile.name == name)
    }

    /// One that the battler already has is renewed, with no second `Start`.
    pub(super) fn inflict_volatile(&mut self, side: Side, source: Side, name: u16, amount: u16) {
        let (rules, index) = (self.ctx.rules, usize::from(name));
        let made = self.bindings.make_volatile(&rules.volatiles()[index], amount);
        let Some(made) = made.filter(|_| self.is_standing(side)) else { return };
        let mut volatile = Volatile { state: 0, amount, name, unused: [0; 4] };
        *context::stored(&mut volatile.state) = made;

        let old = self.find_volatile(side, name);
        let volatiles = &mut self.ctx.state.party_mut(side).volatiles;
        match old {
            Some(position) => volatiles[position] = volatile,
            None if volatiles.push(volatile).is_ok() => self.review(side),
            None => return,
        }
        self.note(|state| Happening::VolatileSet { who: state.active(side), volatile: index });
        if old.is_none() {
            self.tell(rules.volatile_effects.get(index), Event::Start, side, source);
        }
    }

    pub(super) fn remove_volatile(&mut self, side: Side, source: Side, name: u16) {
        let Some(position) = self.find_volatile(side, name) else { return };
        self.ctx.state.party_mut(side).volatiles.remove(position);
        self.review(side);
        let volatile = usize::from(name);
        self.note(|state| Happening::VolatileEnded { who: state.active(side), volatile });
        self.tell(self.ctx.rules.volatile_effects.get(volatile), Event::End, side, source);
    }

    pub(super) fn count_down_volatile(&mut self, side: Side, name: u16) {
        let Some(position) = self.find_volatile(side, name) else { return };
        match &mut self.ctx.state.party_mut(side).volatiles[position].amount {
            amount @ 2.. => *amount -= 1,
            _ => self.remove_volatile(side, side, name),
        }
    }

    /// The first resource of a cost that a battler has too little of.
    #[inline]
    pub(super) fn shortfall(&self, battler: &Battler, cost: &[(usize, u16)]) -> Option<usize> {
        let mut cost = cost.iter().copied();
        let lacking =
            cost.find(|&(at, amount)| !self.bindings.can_pay_resource(battler, at, amount));
        lacking.map(|(resource, _)| resource)
    }

    /// Pays the whole of a cost or none of it.
    #[inline]
    pub(super) fn pay(&mut self, side: Side, cost: &[(usize, u16)]) -> Result<(), Veto> {
        if let Some(resource) = self.shortfall(self.ctx.state.fighter(side), cost) {
            self.note(|state| Happening::CannotPay { who: state.active(side), resource });
            return Err(Veto);
        }
        for &(resource, amount) in cost {
            self.bind(side, |bindings, battler| bindings.pay_resource(battler, resource, amount));
            self.note(|state| Happening::Paid { who: state.active(side), resource, amount });
        }
        Ok(())
    }

    pub(super) fn restore(&mut self, side: Side, resource: usize, amount: u16) {
        let id = self.bindings.resource_id(resource);
        let amount = self.ctx.state.fighter_mut(side).resources.restore(id, amount);
        if amount > 0 {
            self.note(|state| Happening::Restored { who: state.active(side), resource, amount });
        }
    }

    /// The weather that is already there is renewed, with no second `Start`.
    pub(super) fn set_weather(&mut self, weather: EffectId, by: Side, turns: u16) {
        let Ok(turns) = self.emit(Event::SetWeather, by, by, turns.into()) else { return };
        let old = std::mem::replace(&mut self.ctx.state.weather, weather);
        self.ctx.state.weather_turns = to_hp(turns);
        if old != weather {
            self.review_all();
            self.weather_ended(old, by);
            self.weather_began(weather, by);
        }
    }

    pub(super) fn clear_weather(&mut self, by: Side) {
        let old = std::mem::take(&mut self.ctx.state.weather);
        self.ctx.state.weather_turns = 0;
        self.review_all();
        self.weather_ended(old, by);
    }

    pub(super) fn weather_began(&mut self, weather: EffectId, by: Side) {
        if weather != EffectId::NONE {
            self.note(|_| Happening::WeatherSet(weather));
            for side in [by, by.foe()] {
                self.tell(Some(&weather), Event::Start, side, side);
            }
        }
    }

    fn weather_ended(&mut self, weather: EffectId, by: Side) {
        if weather != EffectId::NONE {
            self.note(|_| Happening::WeatherEnded(weather));
            for side in [by, by.foe()] {
                self.tell(Some(&weather), Event::End, side, side);
            }
        }
    }
}
