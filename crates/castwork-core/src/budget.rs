//! Where an arena's bytes go, and how much of each pool a game has needed.

use crate::arena::TAG_BYTES;
use crate::image::{Image, Store};
use crate::{Arena, Stats, StoreName};
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};
use core::fmt;

/// An arena's memory, store by store. It displays as a table.
///
/// The `bytes` of its [`rows`](Self::rows) and its `overhead` add up to its `bytes` exactly.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Budget {
    /// The arena's size.
    pub bytes: usize,
    /// The bytes in no store: every section's `free`, and 64 for each carve.
    pub overhead: usize,
    /// Memory beside the arena, for change marks and the checksum.
    pub tracking_bytes: usize,
    /// Memory beside the arena, reserved for its history.
    pub history_bytes: usize,
    /// The arena itself, then each carve.
    pub sections: Vec<Section>,
}

/// The part of a [`Budget`] for the arena itself or for one carve.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Section {
    /// The carve, or `None` for the arena itself.
    pub carve: Option<StoreName>,
    /// Its size, the carves inside it included.
    pub bytes: usize,
    /// What is left to reserve.
    pub free: usize,
    /// Its stores, apart from carves.
    pub stores: Vec<Stats>,
}

impl Arena {
    /// Where every byte goes, and how much of each pool the game has needed.
    ///
    /// ```
    /// # castwork::cast! { orcs: Orc [8] { hp: u32 } }
    /// # let mut cast = Cast::new();
    /// (0..10).for_each(|hp| _ = cast.spawn(Orc { hp }));
    /// let budget = cast.budget();
    /// assert!(budget.rows().map(|row| (row.peak, row.rejected)).eq([(8, 2)]));
    /// println!("{budget}");
    /// ```
    pub fn budget(&self) -> Budget {
        self.image().budget()
    }
}

impl Image<'_> {
    /// Where every byte of the arena goes.
    pub fn budget(&self) -> Budget {
        Budget::of(self)
    }
}

impl Budget {
    /// Every store of every section.
    pub fn rows(&self) -> impl Iterator<Item = &Stats> {
        self.sections.iter().flat_map(|section| &section.stores)
    }

    fn of(image: &Image<'_>) -> Self {
        let section = |carve, bytes| Section { carve, bytes, free: bytes, stores: Vec::new() };
        let mut sections = vec![section(None, image.bytes)];
        for store in &image.stores {
            let (carve, bytes, row) = match store {
                Store::Value(value) if value.bytes == 0 => continue,
                Store::Value(value) => {
                    (None, value.bytes, Some(whole(store, value.ty.to_string(), value.bytes)))
                }
                Store::Grid(grid) => {
                    let label = format!("{} [{}, {}]", *grid.cell, grid.width, grid.height);
                    (None, grid.bytes, Some(whole(store, label, grid.bytes)))
                }
                Store::Pool(pool) => (pool.carve, pool.stats.bytes, Some(pool.stats.clone())),
                Store::Carve(carve) => {
                    sections.push(section(Some(carve.name), carve.bytes));
                    (carve.carve, carve.bytes + TAG_BYTES, None)
                }
            };
            let outer = sections.iter_mut().find(|section| section.carve == carve);
            let outer = outer.expect("a carve comes before what it holds");
            outer.free -= bytes;
            outer.stores.extend(row);
        }
        let free: usize = sections.iter().map(|section| section.free).sum();
        let overhead = free + (sections.len() - 1) * TAG_BYTES;
        let Image { bytes, tracking_bytes, history_bytes, .. } = *image;
        Self { bytes, overhead, tracking_bytes, history_bytes, sections }
    }
}

/// The row of a store that has no slots.
fn whole(store: &Store<'_>, label: String, bytes: usize) -> Stats {
    let (name, label) = (store.name(), label.into());
    Stats { name, label, capacity: 1, live: 1, peak: 1, rejected: 0, evicted: 0, retired: 0, bytes }
}

/// A number of bytes that displays in binary units: `812 B`, `3.4 MiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ByteSize(pub usize);

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = (self.0.max(1).ilog2() / 10).min(4);
        let unit = ["B", "KiB", "MiB", "GiB", "TiB"][power as usize];
        let size = self.0 as f64 / (1u64 << (10 * power)) as f64;
        f.pad(&format!("{size:.*} {unit}", usize::from(power > 0)))
    }
}

const COLUMNS: [&str; 9] =
    ["store", "holds", "live", "peak", "capacity", "rejected", "bytes", "usage", ""];

fn cells(stats: &Stats) -> [String; COLUMNS.len()] {
    const WIDTH: usize = 10;
    // Rounding up keeps a single actor visible.
    let [live, peak] =
        [stats.live, stats.peak].map(|count| (count * WIDTH).div_ceil(stats.capacity.max(1)));
    let bar = (0..WIDTH).map(|at| {
        if at < live {
            '#'
        } else if at < peak {
            '+'
        } else {
            '.'
        }
    });
    [
        stats.name.to_string(),
        stats.label.to_string(),
        stats.live.to_string(),
        stats.peak.to_string(),
        stats.capacity.to_string(),
        stats.rejected.to_string(),
        ByteSize(stats.bytes).to_string(),
        bar.collect(),
        stats.notes(),
    ]
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = COLUMNS.map(String::from);
        let mut widths = COLUMNS.map(str::len);
        for row in self.rows().map(cells) {
            widths
                .iter_mut()
                .zip(row)
                .for_each(|(width, cell)| *width = cell.chars().count().max(*width));
        }
        for Section { carve, bytes, free, stores } in &self.sections {
            let title = carve.map_or("arena".into(), |name| format!("carve {name}"));
            writeln!(f, "{title}: {}, {} free", ByteSize(*bytes), ByteSize(*free))?;
            for row in
                carve.is_none().then(|| heading.clone()).into_iter().chain(stores.iter().map(cells))
            {
                let padded =
                    row.iter().zip(widths).enumerate().map(
                        |(column, (cell, width))| match column {
                            2..=6 => format!("  {cell:>width$}"),
                            _ => format!("  {cell:<width$}"),
                        },
                    );
                writeln!(f, "{}", padded.collect::<String>().trim_end())?;
            }
        }
        let [tracking, history] = [self.tracking_bytes, self.history_bytes].map(ByteSize);
        write!(f, "beside the arena: {tracking} of change tracking, {history} of history")
    }
}
