//! From an arena's image to a save.

use super::cursor::Put;
use super::{CHECK_BYTES, HEADER_BYTES, Header, MAX_CATALOG_BYTES};
use super::{runs, store_tag, types, values};
use castwork_core::image::{Image, PoolImage, Store};
use castwork_core::schema::{CastSchema, Type};
use castwork_core::{Plain, Policy, Stats, StoreName};
use std::hash::Hasher;
use twox_hash::XxHash3_64;

pub(crate) fn write(schema: &CastSchema, marks: &[u64], mut image: Image<'_>) -> Vec<u8> {
    for store in &mut image.stores {
        if let Store::Grid(grid) = store {
            grid.runs = runs::split(grid.runs[0].bytes, grid.cell.size);
        }
    }
    let mut out = Vec::with_capacity(1024);
    out.put([0u8; HEADER_BYTES]);
    out.put(marks.len() as u32);
    out.extend_from_slice(bytemuck::cast_slice(marks));
    write_catalog(&mut out, schema, &image);
    let catalog_bytes = out.len() - HEADER_BYTES;
    assert!(
        catalog_bytes <= MAX_CATALOG_BYTES,
        "the cast cannot be saved: its schema is over 1 MiB"
    );

    let file_bytes = out.len() + image.stores.iter().map(state_bytes).sum::<usize>() + CHECK_BYTES;
    let header =
        Header { version: crate::FORMAT_VERSION, catalog_bytes, file_bytes: file_bytes as u64 };
    out[..HEADER_BYTES].copy_from_slice(&header.to_bytes());
    out.reserve_exact(file_bytes - out.len());
    let mut state = StateWriter { checked: out.len(), out, hasher: XxHash3_64::new(), hashed: 0 };
    image.stores.iter().for_each(|store| state.store(store));
    state.finish()
}

fn write_catalog(out: &mut Vec<u8>, schema: &CastSchema, image: &Image<'_>) {
    out.put([image.bytes, image.tracking_bytes, image.history_bytes].map(|bytes| bytes as u64));
    out.put([schema.base as u16, schema.names.len() as u16]);
    schema.names.iter().for_each(|name| out.put_name(name));
    types::write(out, schema.body);

    out.put(image.stores.len() as u16);
    for store in &image.stores {
        let mut begin = |tag: u8, carve: Option<StoreName>, bytes: usize| {
            out.put(tag);
            out.put([store.name().to_u16(), carve.map_or(0, StoreName::to_u16)]);
            out.put(bytes as u64);
        };
        match store {
            Store::Value(value) => {
                begin(store_tag::VALUE, None, value.bytes);
                types::write(out, &value.ty);
            }
            Store::Grid(grid) => {
                begin(store_tag::GRID, None, grid.bytes);
                out.put([grid.width, grid.height, grid.runs.len()].map(|count| count as u32));
                types::write(out, &grid.cell);
            }
            Store::Carve(carve) => {
                begin(store_tag::CARVE, carve.carve, carve.bytes);
                out.put(carve.floor);
            }
            Store::Pool(pool) => {
                let Stats { capacity, peak, rejected, evicted, bytes, .. } = pool.stats;
                let tag = if pool.is_kind { store_tag::KIND } else { store_tag::OWN_POOL };
                begin(tag, pool.carve, bytes);
                out.put(pool.floor);
                out.put([capacity, pool.generations.len(), peak].map(|count| count as u32));
                out.put([rejected, evicted]);
                out.put(u8::from(pool.policy == Policy::EvictOldest));
                types::write(out, &pool.record);
            }
        }
    }
}

fn state_bytes(store: &Store<'_>) -> usize {
    match store {
        Store::Value(value) => value.value.len(),
        Store::Carve(_) => 0,
        Store::Grid(grid) => grid.runs.iter().map(|run| 4 + run.bytes.len()).sum(),
        Store::Pool(pool) => {
            let actors = pool.stats.live * (pool.record.size + pool.body.size);
            4 * (pool.generations.len() + pool.by_age.len()) + actors
        }
    }
}

/// Copies, checks and hashes a block at a time, so that each byte comes from memory once.
struct StateWriter {
    out: Vec<u8>,
    /// How much of `out` is known to be valid.
    checked: usize,
    /// How much of `out` the hasher has seen.
    hashed: usize,
    hasher: XxHash3_64,
}

impl StateWriter {
    fn store(&mut self, store: &Store<'_>) {
        match store {
            Store::Value(value) => self.column(&value.ty, value.value),
            Store::Carve(_) => {}
            Store::Grid(grid) => {
                grid.runs.iter().for_each(|run| self.out.put(runs::word(run, grid.cell.size)));
                self.end_block(u32::TYPE);
                grid.runs.iter().for_each(|run| self.column(&grid.cell, run.bytes));
            }
            Store::Pool(pool) => {
                self.column(u32::TYPE, pool.generations.as_flattened());
                self.column(u32::TYPE, bytemuck::cast_slice(&pool.by_age));
                self.live(pool, &pool.record, pool.records);
                self.live(pool, &pool.body, pool.bodies);
            }
        }
    }

    fn column(&mut self, ty: &Type, column: &[u8]) {
        for block in column.chunks(values::block_bytes(ty)) {
            self.out.extend_from_slice(block);
            self.end_block(ty);
        }
    }

    /// Writes a column without its dead slots.
    fn live(&mut self, pool: &PoolImage<'_>, ty: &Type, column: &[u8]) {
        if column.len() == pool.stats.live * ty.size {
            return self.column(ty, column);
        }
        let block_bytes = values::block_bytes(ty);
        pool.live_runs().for_each(|run| {
            self.out.extend_from_slice(&column[run.start * ty.size..run.end * ty.size]);
            if self.out.len() - self.checked >= block_bytes {
                self.end_block(ty);
            }
        });
        self.end_block(ty);
    }

    fn end_block(&mut self, ty: &Type) {
        let block = &mut self.out[self.checked..];
        // Checking is much quicker than normalising, and nearly always enough.
        if values::check(ty, block).is_err() {
            values::normalise(ty, block);
        }
        self.checked = self.out.len();
        if self.checked - self.hashed >= values::block_bytes(u8::TYPE) {
            self.hasher.write(&self.out[self.hashed..]);
            self.hashed = self.checked;
        }
    }

    fn finish(mut self) -> Vec<u8> {
        self.hasher.write(&self.out[self.hashed..]);
        self.out.put(self.hasher.finish());
        self.out
    }
}
