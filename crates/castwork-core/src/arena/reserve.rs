//! Reserving the game's own pools and carves, and resetting carves.

use super::directory::{Place, TAG_BYTES, Tag, describe};
use super::{Arena, ArenaError};
use crate::pool::{LAST_GENERATION, PoolLayout, RawRef, Sizes, after};
use crate::schema::{Shared, Type};
use crate::{MAX_CAPACITY, Policy, StoreName};
use alloc::format;
use bytemuck::Zeroable;

/// A pool to reserve.
pub(crate) struct PoolPlan {
    pub name: StoreName,
    pub carve: Option<StoreName>,
    pub record: Shared<Type>,
    pub capacity: usize,
    pub policy: Policy,
    pub floor: u32,
}

impl Arena {
    /// Sets aside `bytes` as a sub-arena, such as a level's memory, with its own section in the
    /// budget. [`Pool::in_carve`](crate::Pool::in_carve) fills it and [`reset`](Self::reset)
    /// empties it. It takes 64 bytes more than it offers.
    ///
    /// ```
    /// use castwork::{Arena, Policy, Pool, StoreName};
    ///
    /// let (mut arena, level) = (Arena::new(4096), StoreName::game(0));
    /// arena.carve(level, 2048)?;
    /// let doors = Pool::<u32>::in_carve(&mut arena, level, StoreName::game(1), 8, Policy::Reject)?;
    /// arena.reset(level)?;
    /// assert!(arena.pool(doors).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn carve(&mut self, name: StoreName, bytes: usize) -> Result<(), ArenaError> {
        self.reserve_carve(None, name, bytes, 0)
    }

    /// Like [`carve`](Self::carve), inside another carve.
    pub fn carve_in(
        &mut self,
        outer: StoreName,
        name: StoreName,
        bytes: usize,
    ) -> Result<(), ArenaError> {
        self.reserve_carve(Some(outer), name, bytes, 0)
    }

    /// Removes every pool and carve inside a carve, and frees their names. Handles into those pools
    /// stay dead, even in a new pool of the same name.
    pub fn reset(&mut self, carve: StoreName) -> Result<(), ArenaError> {
        let Place { start, end, .. } = self.carve_place(carve)?;
        let block = self.block.chunks.bytes();
        let within =
            self.own.placed().filter(|(_, place)| start <= place.start && place.end <= end);
        let highest = within.map(|(_, place)| {
            let used = place.pool.map(|pool| RawRef::new(&pool, block).used(pool.sizes).0);
            used.unwrap_or_default().iter().copied().fold(place.floor, u32::max)
        });
        let floor = highest.max().unwrap_or(0).next_multiple_of(2);

        self.block.zero(start..end);
        self.tag_mut(start).floor = floor;
        self.own.refresh(&self.block);
        Ok(())
    }

    /// The floor for a new pool: above every generation that a reset has removed.
    pub(crate) fn floor(&self) -> u32 {
        let carves = self.own.placed().filter(|(_, place)| place.pool.is_none());
        carves.map(|(_, place)| place.floor).max().unwrap_or(0)
    }

    pub(crate) fn reserve_carve(
        &mut self,
        outer: Option<StoreName>,
        name: StoreName,
        bytes: usize,
        floor: u32,
    ) -> Result<(), ArenaError> {
        let tag = Tag { bytes: after(0, bytes, 1) as u64, floor, ..Tag::zeroed() };
        self.reserve(outer, name, None, tag)
    }

    pub(crate) fn reserve_pool(&mut self, plan: PoolPlan) -> Result<(), ArenaError> {
        let PoolPlan { name, carve, record, capacity, policy, floor } = plan;
        if !(1..=MAX_CAPACITY).contains(&capacity) {
            return Err(ArenaError::BadCapacity(name, capacity));
        }
        if floor >= LAST_GENERATION {
            return Err(ArenaError::OutOfGenerations);
        }
        let layout =
            PoolLayout::new(name, capacity, policy, Sizes { record: record.size, body: 0 }, 0);
        let tag = Tag {
            bytes: layout.bytes() as u64,
            // Odd, so that no type is taken for a carve.
            fingerprint: record.fingerprint() | 1,
            capacity: capacity as u32,
            floor,
            name: 0,
            evicts: (policy == Policy::EvictOldest).into(),
        };
        self.reserve(carve, name, Some(record), tag)
    }

    fn reserve(
        &mut self,
        carve: Option<StoreName>,
        name: StoreName,
        record: Option<Shared<Type>>,
        tag: Tag,
    ) -> Result<(), ArenaError> {
        self.check_name(name, record.as_deref())?;
        let region = match carve {
            Some(carve) => self.carve_place(carve).map(|place| place.start..place.end)?,
            None => self.own.spare.clone(),
        };
        let siblings = self.own.placed().filter(|(_, place)| place.carve == carve);
        let first_free = siblings.map(|(_, place)| place.end).max().unwrap_or(region.start);
        let (needed, free) =
            (TAG_BYTES.saturating_add(tag.bytes as usize), region.end - first_free);
        if needed > free {
            return Err(ArenaError::TooSmall { name, carve, needed, free });
        }

        self.own.learn(name, tag.fingerprint, record);
        *self.tag_mut(first_free + TAG_BYTES) = Tag { name: name.to_u16().into(), ..tag };
        self.own.refresh(&self.block);
        Ok(())
    }

    fn check_name(&self, name: StoreName, record: Option<&Type>) -> Result<(), ArenaError> {
        if !name.is_game() {
            return Err(ArenaError::NameReserved(name));
        }
        let holder = if let Some(kind) = self.layout.position_of(name.to_u16()) {
            format!("the kind `{}`", self.layout.schema.names[kind])
        } else if let Some((index, _)) = self.own.find(name) {
            describe(self.own.entries[index].record.as_deref())
        } else {
            return Ok(());
        };
        Err(ArenaError::NameTaken { name, holder, newcomer: describe(record) })
    }

    fn carve_place(&self, name: StoreName) -> Result<Place, ArenaError> {
        let place = self.own.find(name).map(|(_, place)| *place);
        place.filter(|place| place.pool.is_none()).ok_or(ArenaError::NoSuchCarve(name))
    }

    /// The tag of the store that starts at `start`.
    fn tag_mut(&mut self, start: usize) -> &mut Tag {
        let at = start - TAG_BYTES;
        bytemuck::from_bytes_mut(self.block.write(at..at + size_of::<Tag>()))
    }
}
