//! Finds the hooks that hear an event, and runs them in order.

use super::{Battle, Veto};
use crate::context::Few;
use crate::rules::Hook;
use crate::script::Scope;
use crate::{Effect, EffectId, EffectProvider, Event, Happening, Kind, RuleBindings, Side, limits};
use arrayvec::ArrayVec;
use std::cmp::Reverse;

/// An ability, an item, a status and the volatiles.
const HELD: usize = 3 + limits::VOLATILES;

/// The effects that could hear an event. An event looks at these alone, so its cost does not
/// depend on the size of the file.
#[derive(Default)]
pub(super) struct InPlay<'a> {
    held: [Few<&'a Effect, HELD>; 2],
    weather: Option<&'a Effect>,
    /// The move being used, and its user.
    used: Option<(&'a Effect, Side)>,
    /// The bit of each event that a side's effects hook.
    held_events: [u64; 2],
    /// The same for everything above.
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

    fn has(&self, effect: &Effect, holder: Side) -> bool {
        let held = self.held[holder as usize].iter().copied();
        let mut all = held.chain(self.weather).chain(self.used.map(|(effect, _)| effect));
        all.any(|other| std::ptr::eq(other, effect))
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
    pub effect: &'a Effect,
}

/// One effect's hooks that have yet to run.
struct Queue<'a> {
    hooks: &'a [Hook],
    effect: &'a Effect,
    holder: Side,
}

impl<'a, P: EffectProvider + ?Sized, B: RuleBindings<P> + ?Sized> Battle<'a, P, B> {
    /// Works out again which of a side's effects are in play.
    pub(super) fn review(&mut self, side: Side) {
        let (rules, state) = (self.ctx.rules, &*self.ctx.state);
        let (held, mut events) = (&mut self.in_play.held[side as usize], 0);
        held.clear();
        let mut hold = |id: Option<&EffectId>| {
            if let Some(effect) = id.and_then(|&id| rules.effect(id)) {
                events |= effect.hooks.events;
                held.push(effect);
            }
        };
        if !state.party(side).is_down.get() {
            let battler = state.fighter(side);
            hold(Some(&battler.ability));
            hold(Some(&battler.item));
            hold(battler.status().and_then(|status| rules.status_effects.get(status)));
            state.volatiles(side).for_each(|(name, _)| hold(rules.volatile_effects.get(name)));
        }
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
        let (firing, mut relay) = (Firing { event, target: holder, source, holder, effect }, 0);
        let mut hooks = effect.hooks.on(event).iter();
        let _ = hooks.try_for_each(|hook| self.run_hook(hook, &firing, &mut relay));
    }

    fn dispatch(
        &mut self,
        event: Event,
        target: Side,
        source: Side,
        mut relay: i64,
    ) -> Result<i64, Veto> {
        let mut queues = ArrayVec::<Queue<'a>, { 2 * HELD + 2 }>::new();
        let (in_play, bit) = (&self.in_play, event.bit());
        let mut gather = |effect: &'a Effect, holder| {
            if effect.hooks.events & bit != 0 {
                queues.push(Queue { hooks: effect.hooks.on(event), effect, holder });
            }
        };
        for side in [target, target.foe()] {
            if in_play.held_events[side as usize] & bit != 0 {
                in_play.held[side as usize].iter().for_each(|effect| gather(effect, side));
            }
        }
        in_play.weather.into_iter().for_each(|effect| gather(effect, target));
        in_play.used.into_iter().for_each(|(effect, user)| gather(effect, user));

        let reviews = in_play.reviews;
        while !queues.is_empty() {
            if self.steps_left == 0 {
                return self.overrun().map(|()| relay);
            }
            let mut first = 0;
            for other in 1..queues.len() {
                if self.runs_before(&queues[other], &queues[first]) {
                    first = other;
                }
            }
            let Queue { hooks, effect, holder } = queues[first];
            let hook = &hooks[0];
            queues[first].hooks = &hooks[1..];
            if hooks.len() == 1 {
                queues.swap_remove(first);
            }

            let in_scope = match hook.scope {
                Scope::Target => holder == target,
                Scope::Source => holder == source,
                Scope::Any => true,
            };
            // An earlier hook may have cured the status, say, that this one belongs to.
            let in_play = self.in_play.reviews == reviews || self.in_play.has(effect, holder);
            if in_scope && in_play && hook.cause.event == event {
                self.run_hook(hook, &Firing { event, target, source, holder, effect }, &mut relay)?;
            } else {
                // Passing over hooks takes time too.
                self.steps_left = self.steps_left.saturating_sub(1);
            }
        }
        Ok(relay)
    }

    #[inline]
    fn runs_before(&self, this: &Queue<'_>, that: &Queue<'_>) -> bool {
        let ranks = (this.hooks[0].rank, that.hooks[0].rank);
        if ranks.0 == ranks.1 {
            self.tie_break(this) < self.tie_break(that)
        } else {
            ranks.0 < ranks.1
        }
    }

    /// The speed here is before `ModifyStat`, whose own hooks need an order too.
    fn tie_break(&self, queue: &Queue<'_>) -> (Reverse<u32>, u8, u16, u8) {
        let speed = match queue.effect.kind {
            Kind::Weather => 0,
            _ => self.ctx.state.fighter(queue.holder).staged(self.ctx.rules.roles.speed),
        };
        let position = queue.hooks[0].cause.effect.number;
        (Reverse(speed), queue.effect.kind.rank(), position, queue.holder as u8)
    }

    #[inline(always)]
    fn run_hook(
        &mut self,
        hook: &'a Hook,
        firing: &Firing<'a>,
        relay: &mut i64,
    ) -> Result<(), Veto> {
        if hook.steps > self.steps_left || self.depth >= limits::DEPTH {
            self.steps_left = self.steps_left.saturating_sub(hook.steps);
            return self.overrun();
        }
        self.steps_left -= hook.steps;
        if hook.chance.is_some_and(|chance| !self.roll(chance.num, chance.den)) {
            return Ok(());
        }
        let (outer, from) = (self.cause.replace(&hook.cause), *relay);
        self.depth += 1;
        let result = self.run_ops(&hook.ops, firing, relay);
        self.depth -= 1;
        if self.log.is_some() && *relay != from {
            self.note(|_| Happening::Relay { from, to: *relay });
        }
        self.cause = outer;
        result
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
