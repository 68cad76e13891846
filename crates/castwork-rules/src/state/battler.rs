use crate::{EffectId, limits};
use castwork_core::{Bool, List, ListFull, Plain, pod};

pod! {
    /// One member of a team. Bindings know it as [`BattlerState`](crate::BattlerState).
    pub struct Battler {
        /// Bit `i` is set if it has the type of index `i`.
        pub types: u64,
        /// What [`Action::Move`](crate::Action::Move) picks from.
        pub moves: List<EffectId, { limits::MOVES }>,
        /// Its mana and the like.
        pub resources: ResourcePool,
        /// Each stat before its stage, by index.
        pub stats: [u16; limits::STATS] = [100; limits::STATS],
        /// Each stat's stage, by index. They return to 0 when it leaves.
        pub stages: [i8; limits::STATS],
        /// It faints at 0.
        pub hp: u16 = 100,
        /// Where healing stops.
        pub max_hp: u16 = 100,
        /// What the stock bindings give as its level.
        pub level: u16 = 50,
        /// The game's own number for it, which the driver never reads.
        pub species: u16,
        /// Its ability, if any.
        pub ability: EffectId,
        /// Its item, if any.
        pub item: EffectId,
        /// The index plus 1, or 0.
        status: u16,
        status_amount: u16,
    }

    struct Resource {
        id: u16,
        current: u16,
        max: u16,
    }

    /// A battler's mana and the like, each under the id that the bindings give it.
    #[derive(Default)]
    pub struct ResourcePool {
        resources: List<Resource, { limits::RESOURCES }>,
    }

    /// A condition that lasts at most until its holder leaves.
    pub(crate) struct Volatile {
        /// The bytes of the game's `EffectStateKind`.
        pub state: u64,
        /// What is left to count down.
        pub amount: u16,
        /// The index of its name.
        pub name: u16,
        pub unused: [u8; 4],
    }

    pub(crate) struct Party {
        pub members: List<Battler, { limits::TEAM }>,
        /// Those of the active member.
        pub volatiles: List<Volatile, { limits::VOLATILES }>,
        pub active: u8,
        /// The active member has fainted, and nothing of its is in play.
        pub is_down: Bool,
        pub unused: [u8; 6],
    }
}

impl Battler {
    /// A battler at full health, of level 50, with every stat at 100 and nothing else.
    pub fn new(max_hp: u16) -> Self {
        Self { hp: max_hp, max_hp, ..Self::initial() }
    }

    /// Whether it has the type of this index.
    #[inline]
    pub fn has_type(&self, index: usize) -> bool {
        index < limits::TYPES && self.types >> index & 1 == 1
    }

    /// The index of its status.
    #[inline]
    pub fn status(&self) -> Option<usize> {
        usize::from(self.status).checked_sub(1)
    }

    /// The number that came with its status, which `CountDownStatus` lowers.
    #[inline]
    pub fn status_amount(&self) -> u16 {
        self.status_amount
    }

    /// Replaces its status. Returns `false`, with nothing changed, for an index that no file has.
    #[inline]
    pub fn set_status(&mut self, index: usize, amount: u16) -> bool {
        if index < limits::STATUSES {
            (self.status, self.status_amount) = (index as u16 + 1, amount);
        }
        index < limits::STATUSES
    }

    /// Leaves it with no status.
    #[inline]
    pub fn clear_status(&mut self) {
        (self.status, self.status_amount) = (0, 0);
    }

    /// Moves a stat's stage, within -4 to 4. Returns `false` for an index that no file has.
    #[inline]
    pub fn boost(&mut self, stat_index: usize, stages: i8) -> bool {
        let stage = self.stages.get_mut(stat_index);
        stage.map(|stage| *stage = stage.saturating_add(stages).clamp(-4, 4)).is_some()
    }

    /// A stat after its stage. One that the file lacks is 100 for everyone.
    #[inline]
    pub(crate) fn staged(&self, stat: Option<usize>) -> u32 {
        let Some(stat) = stat else { return 100 };
        let (value, stage) = (u32::from(self.stats[stat]), self.stages[stat]);
        let quarters = 4 + u32::from(stage.unsigned_abs());
        if stage < 0 { value * 4 / quarters } else { value * quarters / 4 }
    }
}

impl ResourcePool {
    /// Adds a resource or replaces it. `current` is cut down to `max`.
    pub fn set(&mut self, id: u16, current: u16, max: u16) -> Result<(), ListFull> {
        let resource = Resource { id, current: current.min(max), max };
        match self.get_mut(id) {
            Some(old) => *old = resource,
            None => self.resources.push(resource)?,
        }
        Ok(())
    }

    /// How much is left, if the pool has that resource.
    #[inline]
    pub fn current(&self, id: u16) -> Option<u16> {
        self.get(id).map(|resource| resource.current)
    }

    /// Where restoring stops, if the pool has that resource.
    pub fn max(&self, id: u16) -> Option<u16> {
        self.get(id).map(|resource| resource.max)
    }

    /// Whether that much is left. A resource that the pool lacks counts as 0.
    #[inline]
    pub fn can_pay(&self, id: u16, amount: u16) -> bool {
        self.current(id).unwrap_or(0) >= amount
    }

    /// Takes an amount away, stopping at 0.
    #[inline]
    pub fn pay(&mut self, id: u16, amount: u16) {
        if let Some(resource) = self.get_mut(id) {
            resource.current = resource.current.saturating_sub(amount);
        }
    }

    /// Gives an amount back, stopping at the maximum, and returns how much that was.
    #[inline]
    pub fn restore(&mut self, id: u16, amount: u16) -> u16 {
        let Some(resource) = self.get_mut(id) else { return 0 };
        let restored = amount.min(resource.max.saturating_sub(resource.current));
        resource.current += restored;
        restored
    }

    #[inline]
    fn get(&self, id: u16) -> Option<&Resource> {
        self.resources.iter().find(|resource| resource.id == id)
    }

    #[inline]
    fn get_mut(&mut self, id: u16) -> Option<&mut Resource> {
        self.resources.iter_mut().find(|resource| resource.id == id)
    }
}
