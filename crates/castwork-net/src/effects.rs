//! Reporting each effect once, however often its tick is played.

use crate::settings::MAX_WINDOW;
use crate::{EffectId, Event};
use castwork_sim::Effect;
use std::collections::HashMap;
use std::ops::Range;

/// The effects reported for each tick that could still be played again.
pub(crate) struct Reported {
    /// A ring, by tick.
    ticks: Vec<(u64, Vec<(EffectId, Effect)>)>,
    next_id: u64,
}

impl Reported {
    pub fn new() -> Self {
        Self { ticks: vec![(0, Vec::new()); MAX_WINDOW as usize + 1], next_id: 0 }
    }

    /// Takes back what was reported for ticks that this peer guessed and will not play again.
    pub fn cancel(&mut self, ticks: Range<u64>, events: &mut Vec<Event>) {
        for (tick, reported) in &mut self.ticks {
            if ticks.contains(tick) {
                let tick = *tick;
                let cancelled = |(id, effect)| Event::Cancelled { id, tick, effect };
                events.extend(reported.drain(..).map(cancelled));
            }
        }
    }

    /// Reports what a step from `tick` raised or, if it is played again, how that has changed.
    pub fn report(&mut self, tick: u64, raised: &[Effect], events: &mut Vec<Event>) {
        let slot = (tick % self.ticks.len() as u64) as usize;
        let (held, reported) = &mut self.ticks[slot];
        if std::mem::replace(held, tick) != tick {
            reported.clear();
        }
        let same = reported.iter().zip(raised).take_while(|((_, old), new)| old == *new).count();

        let mut unmatched: HashMap<Effect, Vec<EffectId>> = HashMap::new();
        for (id, effect) in reported.drain(same..).rev() {
            unmatched.entry(effect).or_default().push(id);
        }
        for &effect in &raised[same..] {
            let id = unmatched.get_mut(&effect).and_then(Vec::pop).unwrap_or_else(|| {
                let id = EffectId(self.next_id);
                self.next_id += 1;
                events.push(Event::Effect { id, tick, effect });
                id
            });
            reported.push((id, effect));
        }

        let mut vanished = Vec::new();
        for (effect, ids) in unmatched {
            vanished.extend(ids.into_iter().map(|id| (id, effect)));
        }
        vanished.sort_unstable_by_key(|&(id, _)| id);
        events.extend(vanished.into_iter().map(|(id, effect)| Event::Cancelled {
            id,
            tick,
            effect,
        }));
    }
}
