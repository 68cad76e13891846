//! Where a cast's stores lie, worked out at compile time.

use crate::pool::{PoolLayout, Sizes, after};
use crate::schema::CastSchema;
use crate::{ActorTag, GAME_BASE, GAME_NAMES, Plain, Policy, StoreName};
use core::ops::Range;

/// The globals, the grid, a pool for each kind, then the spare bytes.
#[doc(hidden)]
#[derive(Debug)]
pub struct CastLayout {
    pub(crate) schema: &'static CastSchema,
    pub(crate) pools: &'static [PoolLayout],
    /// For each of the schema's `names`, its index in `pools`. A retired kind's is out of bounds.
    indices: &'static [u16],
    pub(crate) spare_start: usize,
    pub(crate) bytes: usize,
}

impl CastLayout {
    /// The layout of an arena with no cast.
    pub(crate) const BARE: Self = Self::new(
        &CastSchema {
            base: 0,
            kinds: &[],
            names: &[],
            body: <()>::TYPE,
            globals: <()>::TYPE,
            grid: None,
            spare: 0,
            migration: None,
        },
        &[],
        &[],
    );

    pub const fn new(
        schema: &'static CastSchema,
        pools: &'static [PoolLayout],
        indices: &'static [u16],
    ) -> Self {
        let spare_start = match pools.last() {
            Some(last) => last.end,
            None => 0,
        };
        Self { schema, pools, indices, spare_start, bytes: after(spare_start, schema.spare, 1) }
    }

    pub const fn bytes(&self) -> usize {
        self.bytes
    }

    /// Where the grid's cells lie.
    #[inline(always)]
    pub(crate) const fn grid(&self) -> Range<usize> {
        Self::grid_in(self.schema)
    }

    const fn grid_in(schema: &CastSchema) -> Range<usize> {
        let start = after(0, 1, schema.globals.size);
        let Some(grid) = schema.grid else { return start..start };
        start
            ..start.saturating_add(
                grid.width.saturating_mul(grid.height).saturating_mul(grid.cell.size),
            )
    }

    pub(crate) const fn pool(&self, index: usize) -> &PoolLayout {
        &self.pools[index]
    }

    /// `check_cast` reports a number out of range, in better words than a panic here.
    pub const fn store(number: usize) -> StoreName {
        StoreName::game((number % GAME_NAMES as usize) as u16)
    }

    pub const fn pools<const N: usize>(schema: &CastSchema) -> [PoolLayout; N] {
        let none = Sizes { record: 0, body: 0 };
        let mut pools = [PoolLayout::new(StoreName::GLOBALS, 0, Policy::Reject, none, 0); N];
        let (mut index, mut start) = (0, after(0, 1, Self::grid_in(schema).end));
        while index < N {
            let kind = &schema.kinds[index];
            let name = Self::store(kind.number);
            let sizes = Sizes { record: kind.record.size, body: schema.body.size };
            pools[index] = PoolLayout::new(name, kind.capacity, kind.policy, sizes, start);
            start = pools[index].end;
            index += 1;
        }
        pools
    }

    pub const fn indices<const N: usize>(schema: &CastSchema) -> [u16; N] {
        let (mut indices, mut index) = ([u16::MAX; N], 0);
        while index < schema.kinds.len() {
            indices[schema.kinds[index].number - schema.base] = index as u16;
            index += 1;
        }
        indices
    }

    pub const fn tag(&self, index: usize) -> ActorTag {
        ActorTag::from_u16((self.schema.kinds[index].number - self.schema.base + 1) as u16)
    }

    pub fn index_of_tag(&self, tag: ActorTag) -> Option<usize> {
        self.index_at(usize::from(tag.to_u16()).checked_sub(1)?)
    }

    /// The position among the schema's `names` of the kind with this store number.
    #[inline(always)]
    pub(crate) fn position_of(&self, store: u16) -> Option<usize> {
        let position = usize::from(store).wrapping_sub(usize::from(GAME_BASE) + self.schema.base);
        (position < self.indices.len()).then_some(position)
    }

    /// The index of the kind at this position, unless it is retired.
    #[inline(always)]
    fn index_at(&self, position: usize) -> Option<usize> {
        let none_retired = self.indices.len() == self.pools.len();
        let index = if none_retired { position } else { usize::from(*self.indices.get(position)?) };
        (index < self.pools.len()).then_some(index)
    }

    /// The index of the kind with this store number, unless it is retired.
    #[inline(always)]
    pub(crate) fn index_of(&self, store: u16) -> Option<usize> {
        self.index_at(self.position_of(store)?)
    }
}
