//! Finds the hooks that hear an event, and runs them in order.

use super::{Battle, Veto, to_u32};
use crate::rules::Hook;
use crate::script::Scope;
use crate::{Effect, EffectId, EffectProvider, Event, Happening, Kind, RuleBindings, Side, limits};
use arrayvec::ArrayVec;
use std::cmp::Reverse;

/// Which events anything in play hooks. An event looks at the effects in play alone, so its cost
/// does not depend on the size of the file.
#[derive(Default)]
pub(super) struct InPlay<'a> {
    /// Each side's ability, item and status. Volatiles are rarer, and looked up each time.
    held: [[Option<&'a Effect>; 3]; 2],
    has_volatiles: [bool; 2],
    weather: Option<&'a Effect>,
    /// The move being used, and its user.
    used: Option<(&'a Effect, Side)>,
    /// The bit of each event that a side's effects hook.
    held_events: [u64; 2],
    /// The same for both sides, the weather and the move.
    events: u64,
    /// Goes up whenever an effect may have left play.
    reviews: u32,
}

impl<'a> InPlay<'a> {
    #[inline]
    pub fn set_move(&mut self, used: Option<(&'a Effect, Side)>) {
        self.used = used;
        self.sum_events();
    }

    #[inline]
    fn sum_events(&mut self) {
        let events = |effect: Option<&Effect>| effect.map_or(0, |effect| effect.hooks.events);
        let shared = events(self.weather) | events(self.used.map(|(effect, _)| effect));
        self.events = self.held_events[0] | self.held_events[1] | shared;
    }
}

/// An event as one hook sees it.
#[derive(Clone, Copy)]
pub(super) struct Firing<'a> {
    pub event: Event,
    pub target: Side,
    pub source: Side,
    /// Who has the hook's effect: a move's user, or the target for weather.
    pub holder: Side,
    pub hook: &'a Hook,
}

/// An event, its target and its source.
type About = (Event, Side, Side);

/// The hooks that hear an event, each with its holder.
type Listeners<'a> = ArrayVec<(&'a Hook, Side), { limits::LISTENERS }>;

impl<'a, P: EffectProvider + ?Sized, B: RuleBindings<P> + ?Sized> Battle<'a, P, B> {
    /// Visits the effects that a side's active battler has in play.
    #[inline(always)]
    fn each_held(&self, side: Side, mut visit: impl FnMut(&'a Effect)) {
        // Written out here and in `dispatch`: loops this short cost more than their bodies.
        let [ability, item, status] = self.in_play.held[side as usize];
        if let Some(ability) = ability {
            visit(ability);
        }
        if let Some(item) = item {
            visit(item);
        }
        if let Some(status) = status {
            visit(status);
        }
        if !self.in_play.has_volatiles[side as usize] {
            return;
        }
        let rules = self.ctx.rules;
        for volatile in &self.state().party(side).volatiles {
            let id = rules.volatile_effects.get(usize::from(volatile.name));
            if let Some(effect) = id.and_then(|&id| rules.effect(id)) {
                visit(effect);
            }
        }
    }

    #[cold]
    fn is_in_play(&self, id: EffectId, holder: Side) -> bool {
        let effect = self.ctx.rules.effect(id);
        let is_it = |other: &Effect| effect.is_some_and(|effect| std::ptr::eq(other, effect));
        let InPlay { weather, used, .. } = self.in_play;
        let mut found = weather.is_some_and(is_it) || used.is_some_and(|(used, _)| is_it(used));
        self.each_held(holder, |held| found |= is_it(held));
        found
    }

    /// Works out again which of a side's effects are in play.
    #[inline]
    pub(super) fn review(&mut self, side: Side) {
        let (rules, battler) = (self.ctx.rules, self.state().fighter(side));
        let status = battler.status().and_then(|status| rules.status_effects.get(status));
        let held = [battler.ability, battler.item, status.copied().unwrap_or_default()];
        let is_down = self.state().party(side).is_down.get();
        self.in_play.held[side as usize] = held.map(|id| rules.effect(id).filter(|_| !is_down));
        self.in_play.has_volatiles[side as usize] =
            !is_down && !self.state().party(side).volatiles.is_empty();

        let mut events = 0;
        self.each_held(side, |effect| events |= effect.hooks.events);
        self.in_play.held_events[side as usize] = events;
        self.in_play.reviews = self.in_play.reviews.wrapping_add(1);
        self.in_play.sum_events();
    }

    #[inline]
    pub(super) fn review_all(&mut self) {
        self.in_play.weather = self.ctx.rules.effect(self.ctx.state.weather);
        self.review(Side::Player);
        self.review(Side::Opponent);
    }

    #[inline]
    pub(super) fn is_hooked(&self, event: Event) -> bool {
        self.in_play.events & event.bit() != 0
    }

    /// Runs an event and returns its relay.
    #[inline(always)]
    pub(super) fn emit(
        &mut self,
        event: Event,
        target: Side,
        source: Side,
        relay: i64,
    ) -> Result<i64, Veto> {
        if self.is_hooked(event) { self.dispatch(event, target, source, relay) } else { Ok(relay) }
    }

    /// Runs an event whose veto only keeps later hooks from running.
    #[inline(always)]
    pub(super) fn announce(&mut self, event: Event, target: Side, source: Side, relay: i64) {
        let _ = self.emit(event, target, source, relay);
    }

    /// Runs one effect's `Start` or `End` hooks, whether or not it is in play.
    pub(super) fn tell(&mut self, id: Option<&EffectId>, event: Event, holder: Side, source: Side) {
        let Some(effect) = id.and_then(|&id| self.ctx.rules.effect(id)) else { return };
        let _ = effect.hooks.on(event).iter().try_fold(0, |relay, hook| {
            self.run_hook(&Firing { event, target: holder, source, holder, hook }, relay)
        });
    }

    fn dispatch(
        &mut self,
        event: Event,
        target: Side,
        source: Side,
        mut relay: i64,
    ) -> Result<i64, Veto> {
        if self.steps_left == 0 {
            return self.overrun().map(|()| relay);
        }
        let mut listeners = Listeners::new();
        let (mut steps, about) = (i64::from(self.steps_left), (event, target, source));
        self.gather_held(&mut listeners, &mut steps, about, Side::Player);
        self.gather_held(&mut listeners, &mut steps, about, Side::Opponent);
        if let Some(weather) = self.in_play.weather {
            self.gather(&mut listeners, &mut steps, weather, about, target);
        }
        if let Some((effect, user)) = self.in_play.used {
            self.gather(&mut listeners, &mut steps, effect, about, user);
        }
        self.steps_left = to_u32(steps);
        if steps < 0 {
            return self.overrun().map(|()| relay);
        }

        let reviews = self.in_play.reviews;
        let Some(&(hook, holder)) = listeners.first() else { return Ok(relay) };
        let mut firing = Firing { event, target, source, holder, hook };
        for &(hook, holder) in listeners.iter() {
            (firing.hook, firing.holder) = (hook, holder);
            // An earlier hook may have cured the status, say, that this one belongs to.
            if self.in_play.reviews == reviews || self.is_in_play(hook.cause.effect, holder) {
                relay = self.run_hook(&firing, relay)?;
            }
        }
        Ok(relay)
    }

    #[inline(always)]
    fn gather_held(
        &self,
        listeners: &mut Listeners<'a>,
        steps: &mut i64,
        about: About,
        side: Side,
    ) {
        if self.in_play.held_events[side as usize] & about.0.bit() != 0 {
            self.each_held(
                side,
                #[inline(always)]
                |effect| self.gather(listeners, steps, effect, about, side),
            );
        }
    }

    /// Adds an effect's hooks that hear an event, each at its place in the order. Looking at one
    /// takes a step, and `steps` goes below 0 if they or the room run out.
    #[inline(always)]
    fn gather(
        &self,
        listeners: &mut Listeners<'a>,
        steps: &mut i64,
        effect: &'a Effect,
        (event, target, source): About,
        holder: Side,
    ) {
        if effect.hooks.events & event.bit() == 0 {
            return;
        }
        let hooks = effect.hooks.on(event);
        *steps -= hooks.len() as i64;
        for hook in hooks {
            let in_scope = match hook.scope {
                Scope::Target => holder == target,
                Scope::Source => holder == source,
                Scope::Any => true,
            };
            if in_scope && (!matches!(event, Event::Custom(_)) || hook.cause.event == event) {
                let mut at = listeners.len();
                if listeners.try_push((hook, holder)).is_err() {
                    *steps = -1;
                    return;
                }
                while at > 0 && self.runs_before((hook, holder), listeners[at - 1]) {
                    (listeners[at], listeners[at - 1]) = (listeners[at - 1], (hook, holder));
                    at -= 1;
                }
            }
        }
    }

    #[inline]
    fn runs_before(&self, this: (&Hook, Side), that: (&Hook, Side)) -> bool {
        match this.0.rank == that.0.rank {
            true => self.tie_break(this) < self.tie_break(that),
            false => this.0.rank < that.0.rank,
        }
    }

    /// The speed here is before `ModifyStat`, whose own hooks need an order too.
    #[inline(never)]
    fn tie_break(&self, (hook, holder): (&Hook, Side)) -> (Reverse<u32>, u8, u16) {
        let speed = match hook.kind {
            Kind::Weather => 0,
            _ => self.ctx.state.fighter(holder).staged(self.ctx.rules.roles.speed),
        };
        (Reverse(speed), hook.kind.rank(), hook.cause.effect.number)
    }

    /// Returns the relay.
    #[inline(always)]
    fn run_hook(&mut self, firing: &Firing<'a>, from: i64) -> Result<i64, Veto> {
        let hook = firing.hook;
        if hook.steps > self.steps_left || self.depth >= limits::DEPTH {
            self.steps_left = self.steps_left.saturating_sub(hook.steps);
            return self.overrun().map(|()| from);
        }
        self.steps_left -= hook.steps;
        if !self.roll(hook.chance.num, hook.chance.den) {
            return Ok(from);
        }
        let (outer, mut to) = (self.cause.replace(&hook.cause), from);
        self.depth += 1;
        let result = self.run_ops(&hook.ops, firing, &mut to);
        self.depth -= 1;
        if self.log.is_some() && to != from {
            self.note(|_| Happening::Relay { from, to });
        }
        self.cause = outer;
        result.map(|()| to)
    }

    /// A hook cannot run. It might have vetoed what another is trying, so that does not go ahead.
    #[cold]
    fn overrun(&mut self) -> Result<(), Veto> {
        if !std::mem::replace(&mut self.has_overrun, true) {
            self.note(|_| Happening::Overrun);
        }
        if self.depth > 0 { Err(Veto) } else { Ok(()) }
    }
}
