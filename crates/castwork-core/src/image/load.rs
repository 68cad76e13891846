use super::{CarveImage, PoolImage};
use crate::arena::PoolPlan;
use crate::pool::{Counters, LAST_GENERATION};
use crate::schema::{Shared, Type};
use crate::{Arena, ArenaError, StoreName};

/// Fills a new arena from an [`Image`](super::Image), checking the invariants of its pools.
///
/// Load the stores in the image's order, and the arena's bytes and checksum are those of the one
/// described. After an error, drop the arena.
pub struct Loader<'a>(&'a mut Arena);

impl<'a> Loader<'a> {
    /// Starts on an arena in which nothing has been spawned or reserved.
    pub fn new(arena: &'a mut Arena) -> Self {
        Self(arena)
    }

    /// The globals, to fill in.
    pub fn globals(&mut self) -> &mut [u8] {
        self.0.globals_mut()
    }

    /// The grid's cells, row by row, as a new cast has them.
    pub fn grid(&mut self) -> &mut [u8] {
        self.0.grid_bytes_mut()
    }

    /// Reserves a carve.
    pub fn carve(&mut self, carve: &CarveImage) -> Result<(), ArenaError> {
        check_floor(carve.name, carve.floor)?;
        self.0.reserve_carve(carve.carve, carve.name, carve.bytes, carve.floor)
    }

    /// Reserves one of the game's own pools, to hold `record`s: the image's type, or a newer one.
    pub fn own_pool(
        &mut self,
        pool: &PoolImage<'_>,
        record: Shared<Type>,
    ) -> Result<(), ArenaError> {
        let PoolImage { carve, policy, floor, .. } = *pool;
        let (name, capacity) = (pool.stats.name, pool.stats.capacity);
        check_floor(name, floor)?;
        self.0.reserve_pool(PoolPlan { name, carve, record, capacity, policy, floor })
    }

    /// Gives the pool of the same name the image's generations, order of age and counts. Returns
    /// the zeroed records and bodies of those slots: fill in the live ones, and only those.
    pub fn slots(&mut self, pool: &PoolImage<'_>) -> Result<(&mut [u8], &mut [u8]), ArenaError> {
        let stats = &pool.stats;
        let raw = self.0.raw_named(stats.name)?;
        *raw.counters =
            Counters { peak: stats.peak as u32, rejected: stats.rejected, evicted: stats.evicted };
        let columns = raw.load(pool.generations, pool.by_age.iter().copied());
        columns.map_err(|problem| ArenaError::Corrupt(stats.name, problem))
    }
}

fn check_floor(name: StoreName, floor: u32) -> Result<(), ArenaError> {
    let valid = floor.is_multiple_of(2) && floor <= LAST_GENERATION;
    valid.then_some(()).ok_or(ArenaError::Corrupt(name, "its lowest generation is impossible"))
}
