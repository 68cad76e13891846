//! What several saves and replays have needed, and the capacities that this suggests.

use super::plot::Curve;
use crate::{output::Failure, replay};
use castwork::image::{Image, PoolImage};
use castwork::save::{ErrorKind, SaveFile, read_bytes};
use castwork::sim::{Replay, ReplayError};
use castwork::{Budget, ByteSize, MAX_CAPACITY, Stats, StoreName};
use serde::Serialize;
use std::collections::BTreeMap;
use std::{fmt, path::Path, path::PathBuf};

pub struct Playtests {
    /// The last file's, with the peaks and counts of all.
    pub budget: Budget,
    /// Each pool's population in each replay.
    pub curves: BTreeMap<StoreName, Vec<Curve>>,
    /// The pools that only the earlier files have.
    pub left_out: Vec<(StoreName, String)>,
    /// Each pool's suggested capacity, and the bytes that this adds.
    advice: BTreeMap<StoreName, (usize, i128)>,
}

#[derive(Serialize)]
pub struct Suggestion<'a> {
    pub name: StoreName,
    pub label: &'a str,
    pub capacity: usize,
    pub suggested: usize,
    /// Negative if it saves.
    pub extra_bytes: i128,
}

#[derive(Default)]
struct Needs {
    /// By number and label, since a later version can give the number to another kind.
    pools: BTreeMap<(StoreName, String), Need>,
}

#[derive(Default)]
struct Need {
    curves: Vec<Curve>,
    peak: usize,
    /// With fewer, a save would not load.
    slots_used: usize,
    rejected: u64,
    evicted: u64,
    /// The largest capacity that has rejected a spawn.
    too_small: usize,
}

impl Playtests {
    pub fn read(files: &[PathBuf]) -> Result<Self, Failure> {
        let (mut needs, mut last) = (Needs::default(), Vec::new());
        for file in files {
            last = match read_bytes(file) {
                Err(error) if matches!(error.kind(), ErrorKind::NotASave) => {
                    needs.add_replay(&replay::read(file)?, file)?
                }
                read => read?,
            };
            needs.add(&SaveFile::parse(&last).map_err(|error| error.in_file(file))?.image);
        }
        let image = SaveFile::parse(&last)?.image;
        let mut budget = image.budget();
        for row in budget.sections.iter_mut().flat_map(|section| &mut section.stores) {
            if let Some(need) = needs.pools.get(&key(row)) {
                (row.peak, row.rejected, row.evicted) = (need.peak, need.rejected, need.evicted);
            }
        }
        let advise = |pool: &PoolImage<'_>| {
            let suggested =
                needs.pools[&key(&pool.stats)].capacity_in_place_of(pool.stats.capacity);
            let change =
                pool.bytes_with(suggested) as i128 - pool.bytes_with(pool.stats.capacity) as i128;
            // Columns are rounded up, so a few slots fewer can save nothing.
            let is_futile = change == 0 && suggested < pool.stats.capacity;
            (pool.stats.name, (if is_futile { pool.stats.capacity } else { suggested }, change))
        };
        let advice = image.pools().map(advise).collect();
        let take = |row: &Stats| Some((row.name, needs.pools.remove(&key(row))?.curves));
        let curves =
            budget.rows().filter_map(take).filter(|(_, curves)| !curves.is_empty()).collect();
        Ok(Self { budget, advice, curves, left_out: needs.pools.into_keys().collect() })
    }

    pub fn suggestions(&self) -> Vec<Suggestion<'_>> {
        let each = self.budget.rows().filter_map(|row| {
            let &(suggested, extra_bytes) = self.advice.get(&row.name)?;
            Some(Suggestion {
                name: row.name,
                label: &row.label,
                capacity: row.capacity,
                suggested,
                extra_bytes,
            })
        });
        each.collect()
    }
}

fn key(stats: &Stats) -> (StoreName, String) {
    (stats.name, stats.label.to_string())
}

impl Needs {
    fn add(&mut self, image: &Image<'_>) {
        for pool in image.pools() {
            let (need, stats) = (self.pools.entry(key(&pool.stats)).or_default(), &pool.stats);
            need.peak = need.peak.max(stats.peak);
            need.slots_used = need.slots_used.max(pool.generations.len());
            need.rejected = need.rejected.saturating_add(stats.rejected);
            need.evicted = need.evicted.saturating_add(stats.evicted);
            need.too_small =
                need.too_small.max(if stats.rejected > 0 { stats.capacity } else { 0 });
        }
    }

    /// Takes the populations, and gives the last state, whose counts cover the earlier ones.
    fn add_replay(&mut self, replay: &Replay, file: &Path) -> Result<Vec<u8>, Failure> {
        let (mut counts, mut last) = (Vec::from_iter(replay.populations()), None);
        let mut labels = BTreeMap::new();
        for (tick, save) in replay.states() {
            let state = SaveFile::parse(save)
                .map_err(|error| Failure::in_file(file, ReplayError::BadState(error)))?;
            counts.extend(state.image.pools().map(|pool| (tick, pool.stats.name, pool.stats.live)));
            labels.extend(state.image.pools().map(|pool| key(&pool.stats)));
            last = Some(save);
        }
        counts.sort_by_key(|&(tick, name, _)| (name, tick));
        for pool in counts.chunk_by(|a, b| a.1 == b.1) {
            let points = pool
                .iter()
                .map(|&(tick, _, live)| (tick - replay.start_tick(), live.min(MAX_CAPACITY)));
            let curve = Curve::new(points, replay.end_tick() - replay.start_tick());
            let Some(key) = labels.remove_entry(&pool[0].1) else { continue };
            let need = self.pools.entry(key).or_default();
            need.peak = need.peak.max(curve.peak());
            need.curves.push(curve);
        }
        last.map(Vec::from)
            .ok_or_else(|| Failure::in_file(file, "its game is not a cast, so it has no budget"))
    }
}

impl Need {
    fn capacity_in_place_of(&self, capacity: usize) -> usize {
        let needed = self.peak.max(self.slots_used);
        let roomy = rounded_up((needed + needed.div_ceil(4)).max(8));
        let suggested = match self {
            // Nothing tells how many more it wanted.
            _ if self.too_small >= capacity => 2 * self.too_small,
            _ if self.evicted > 0 => capacity,
            _ if needed > capacity => roomy,
            _ if self.rejected > 0 => capacity,
            _ => roomy.min(capacity),
        };
        suggested.min(MAX_CAPACITY)
    }
}

/// To two figures.
fn rounded_up(count: usize) -> usize {
    count.next_multiple_of(10usize.pow(count.ilog10().saturating_sub(1)))
}

impl fmt::Display for Suggestion<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.extra_bytes < 0 { "saves" } else { "costs" };
        let bytes = ByteSize(self.extra_bytes.unsigned_abs() as usize);
        write!(f, "{} -> {}, which {verb} {bytes}", self.capacity, self.suggested)
    }
}
