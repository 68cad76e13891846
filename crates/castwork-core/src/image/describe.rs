//! Describing a running arena.

use super::{CarveImage, Diff, GridImage, Image, Nan, PoolImage, Run, Store, ValueImage};
use crate::arena::{Arena, Entry, Place, TAG_BYTES};
use crate::pool::{Counters, PoolLayout, RawRef};
use crate::schema::{GridSchema, Name, Shared, Type};
use crate::{Plain, Stats, StoreName};
use alloc::{string::ToString, vec::Vec};

impl Arena {
    /// What would have to change to turn this state into `after`.
    ///
    /// ```
    /// # castwork::cast! { orcs: Orc [8] { hp: u32 } }
    /// # let mut cast = Cast::new();
    /// let orc = cast.spawn(Orc { hp: 3 })?;
    /// let before = cast.clone();
    /// cast.get_mut(orc).unwrap().hp = 1;
    /// assert_eq!(before.diff(&cast).to_string(), "Orc 0v1 hp: 3 -> 1\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn diff(&self, after: &Self) -> Diff {
        self.image().diff(&after.image())
    }

    /// Every stored NaN. Processors spell NaN differently, so one can make checksums differ.
    pub fn nans(&self) -> Vec<Nan> {
        self.image().nans()
    }

    /// The state as its schema describes it, for tools. It copies no records.
    pub fn image(&self) -> Image<'_> {
        let schema = self.layout.schema;
        let mut stores = Vec::with_capacity(schema.kinds.len() + self.own.entries.len() + 2);
        if schema.globals.size > 0 {
            stores.push(Store::Value(ValueImage {
                name: StoreName::GLOBALS,
                ty: Shared::Static(schema.globals),
                value: &self.block.chunks.bytes()[..schema.globals.size],
                bytes: self.layout.grid().start,
            }));
        }
        stores.extend(schema.grid.map(|GridSchema { cell, width, height }| {
            let runs = alloc::vec![Run { cells: width * height, bytes: self.grid_bytes() }];
            let bytes = self.layout.pools[0].start - self.layout.grid().start;
            Store::Grid(GridImage { cell: Shared::Static(cell), width, height, runs, bytes })
        }));
        for (index, (kind, layout)) in schema.kinds.iter().zip(self.layout.pools).enumerate() {
            let types = [kind.record, schema.body].map(Shared::Static);
            stores.push(Store::Pool(self.pool_image(self.kind_stats(index), layout, types)));
        }
        let mut own: Vec<_> = self.own.placed().collect();
        own.sort_by_key(|(_, place)| place.start);
        stores.extend(own.into_iter().map(|(entry, place)| self.own_image(entry, place)));

        let history_bytes = self.history_bytes();
        Image {
            bytes: self.bytes(),
            tracking_bytes: self.block.tracking_bytes(),
            history_bytes,
            stores,
        }
    }

    /// Each pool and the number alive in it, with no allocation.
    #[doc(hidden)]
    pub fn __populations(&self) -> impl Iterator<Item = (StoreName, usize)> {
        let own = self.own.placed().filter_map(|(_, place)| place.pool.as_ref());
        let count =
            |pool: &PoolLayout| (pool.name, RawRef::new(pool, self.block.chunks.bytes()).len());
        self.layout.pools.iter().chain(own).map(count)
    }

    pub(crate) fn kind_stats(&self, index: usize) -> Stats {
        let label = self.layout.schema.kinds[index].name.into();
        self.stats(label, &self.layout.pools[index], &self.counters[index])
    }

    fn stats(&self, label: Name, layout: &PoolLayout, counters: &Counters) -> Stats {
        let pool = RawRef::new(layout, self.block.chunks.bytes());
        Stats {
            name: layout.name,
            label,
            capacity: layout.capacity,
            live: pool.len(),
            // A restore can raise the population, and a reset can shrink the pool, unseen.
            peak: (counters.peak as usize).clamp(pool.len(), layout.capacity),
            rejected: counters.rejected,
            evicted: counters.evicted,
            retired: pool.retired(),
            bytes: layout.bytes(),
        }
    }

    fn own_image(&self, entry: &Entry, place: &Place) -> Store<'_> {
        let (Some(record), Some(layout)) = (&entry.record, &place.pool) else {
            let Place { carve, start, end, floor, .. } = *place;
            return Store::Carve(CarveImage { name: entry.name, carve, bytes: end - start, floor });
        };
        let mut stats = self.stats(record.to_string().into(), layout, &entry.counters);
        stats.bytes += TAG_BYTES;
        let image = self.pool_image(stats, layout, [record.clone(), Shared::Static(<()>::TYPE)]);
        Store::Pool(PoolImage { is_kind: false, carve: place.carve, ..image })
    }

    fn pool_image(
        &self,
        stats: Stats,
        layout: &PoolLayout,
        types: [Shared<Type>; 2],
    ) -> PoolImage<'_> {
        let pool = RawRef::new(layout, self.block.chunks.bytes());
        let (generations, records, bodies) = pool.used(layout.sizes);
        let [record, body] = types;
        PoolImage {
            stats,
            is_kind: true,
            carve: None,
            policy: layout.policy,
            floor: layout.floor,
            record,
            body,
            generations: bytemuck::cast_slice(generations),
            by_age: pool.by_age().collect(),
            packed: false,
            records,
            bodies,
        }
    }
}
