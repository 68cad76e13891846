//! A loaded rules file.

mod fingerprint;

pub(crate) use fingerprint::Fingerprint;

use crate::script::{Op, Ratio, Scope};
use crate::source::{Name, Names, Placed, Report};
use crate::{EffectId, Event, Kind, Problem};
use std::collections::HashMap;

/// One record of the file: a move, status, ability, item or weather.
#[derive(Clone, Debug)]
pub struct Effect {
    /// Its id in the file.
    pub id: String,
    /// When it is in play.
    pub kind: Kind,
    /// Free text. A `"Special"` move uses the special attack and defence.
    pub category: Option<String>,
    /// A move's power, or 0.
    pub power: u32,
    /// The index of its type.
    pub type_index: Option<usize>,
    /// A move's accuracy in percent.
    pub accuracy: u32,
    /// A move with a higher one goes first, whatever the speeds.
    pub priority: i32,
    /// What a move costs: each resource's index, once, with its amount.
    pub cost: Vec<(usize, u16)>,
    pub(crate) is_special: bool,
    pub(crate) hooks: HookTable,
}

impl Effect {
    /// The id without a leading `move.`, `item.` or the like.
    pub fn name(&self) -> &str {
        let volatile = || self.id.strip_prefix("volatile.").filter(|_| self.kind == Kind::Status);
        self.id.strip_prefix(self.kind.prefix()).or_else(volatile).unwrap_or(&self.id)
    }
}

/// One hook of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    /// The effect that it belongs to.
    pub effect: EffectId,
    /// The event that it is on.
    pub event: Event,
    /// The line of its `on`, from 1.
    pub line: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Hook {
    pub cause: Cause,
    /// The kind and the type of its effect.
    pub kind: Kind,
    pub type_index: Option<usize>,
    /// `order`, then `priority` reversed, so that the lower runs first.
    pub rank: u64,
    pub scope: Scope,
    pub chance: Ratio,
    /// The most that running it can take from a turn's steps.
    pub steps: u32,
    pub ops: Box<[Placed<Op>]>,
}

/// An effect's hooks by event, each event's in running order.
#[derive(Clone, Debug)]
pub(crate) struct HookTable {
    /// The bit of each event that has a hook.
    pub events: u64,
    starts: [u16; Event::SLOTS + 1],
    hooks: Box<[Hook]>,
}

impl HookTable {
    pub fn new(mut hooks: Vec<Hook>) -> Self {
        hooks.sort_by_key(|hook| (hook.cause.event.slot(), hook.rank));
        let start = |slot| hooks.partition_point(|hook| hook.cause.event.slot() < slot) as u16;
        Self {
            events: hooks.iter().fold(0, |events, hook| events | hook.cause.event.bit()),
            starts: std::array::from_fn(start),
            hooks: hooks.into(),
        }
    }

    #[inline]
    pub fn on(&self, event: Event) -> &[Hook] {
        &self.hooks[self.starts[event.slot()].into()..self.starts[event.slot() + 1].into()]
    }
}

/// The index of each stat that the driver itself reads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Roles {
    pub hp: Option<usize>,
    pub attack: Option<usize>,
    pub defence: Option<usize>,
    pub special_attack: Option<usize>,
    pub special_defence: Option<usize>,
    pub speed: Option<usize>,
}

/// A rules file with every name resolved. It is an ordinary value, which threads can share.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(crate) names: Names,
    pub(crate) roles: Roles,
    /// For each attacking type, the defending types that the chart lists.
    pub(crate) chart: Vec<Vec<(usize, Ratio)>>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) ids: HashMap<String, EffectId>,
    /// The record of each status name, and of each volatile name.
    pub(crate) status_effects: Vec<EffectId>,
    pub(crate) volatile_effects: Vec<EffectId>,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) checksum: u64,
    /// Whether the game supplied the names of statuses and volatiles.
    pub(crate) has_vocabulary: bool,
    pub(crate) warnings: Vec<Problem>,
}

impl Rules {
    /// A hash of all that the file says, for `Sim::constants`. It is the same on every platform and
    /// in every release, whatever the file's comments, spacing and line endings.
    pub fn checksum(&self) -> u64 {
        self.checksum
    }

    /// What loaded but is probably a mistake, such as a test for a status that nothing inflicts.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The names of the stats. A name's position is its index, here and in the next four lists.
    pub fn stats(&self) -> &[String] {
        self.names.stats.list()
    }

    /// The names of the types.
    pub fn types(&self) -> &[String] {
        self.names.types.list()
    }

    /// The names of the resources.
    pub fn resources(&self) -> &[String] {
        self.names.resources.list()
    }

    /// The names of the statuses.
    pub fn statuses(&self) -> &[String] {
        self.names.statuses.list()
    }

    /// The names of the volatiles.
    pub fn volatiles(&self) -> &[String] {
        self.names.volatiles.list()
    }

    /// The effect with exactly this id.
    pub fn find(&self, id: &str) -> Option<EffectId> {
        self.ids.get(id).copied()
    }

    /// An effect's record, or `None` for [`EffectId::NONE`].
    #[inline]
    pub fn effect(&self, id: EffectId) -> Option<&Effect> {
        self.effects.get(usize::from(id.number).wrapping_sub(1))
    }

    /// Every effect, in the file's order.
    pub fn effects(&self) -> impl ExactSizeIterator<Item = (EffectId, &Effect)> {
        self.effects.iter().enumerate().map(|(index, effect)| (EffectId::at(index), effect))
    }

    /// The chart's one ratio for an attacking type against every type that `defends` accepts.
    #[inline]
    pub fn chart(&self, attacking: usize, mut defends: impl FnMut(usize) -> bool) -> (u32, u32) {
        let row = self.chart.get(attacking).into_iter().flatten();
        row.filter(|(defending, _)| defends(*defending)).fold((1, 1), |(num, den), (_, ratio)| {
            narrow(u64::from(num) * u64::from(ratio.num), u64::from(den) * u64::from(ratio.den))
        })
    }

    /// Finds an effect of one kind, with or without its prefix, or reports that it is unknown.
    pub(crate) fn resolve(&self, kind: Kind, name: &Name, report: &mut Report) -> EffectId {
        let ids = [name.text.to_string(), format!("{}{}", kind.prefix(), name.text)];
        let is_of_kind = |id: &EffectId| self.effect(*id).is_some_and(|it| it.kind == kind);
        ids.iter().filter_map(|id| self.find(id)).find(is_of_kind).unwrap_or_else(|| {
            let is_prefixed = name.text.starts_with(kind.prefix());
            let valid = self.effects.iter().filter(|effect| effect.kind == kind);
            let valid = valid.map(|effect| if is_prefixed { &effect.id } else { effect.name() });
            report.unknown(kind.prefix().trim_end_matches('.'), &name.text, name.place, valid);
            EffectId::NONE
        })
    }
}

/// A ratio in 32 bits. One too large loses low bits, but never becomes an immunity or infinite.
#[inline]
fn narrow(num: u64, den: u64) -> (u32, u32) {
    let excess = 32u32.saturating_sub((num | den).leading_zeros());
    let shrink = |part: u64| (part >> excess).max(part.min(1)) as u32;
    (shrink(num), shrink(den))
}
