//! From an arena's image to a save.

use super::cursor::Put;
use super::{CHECK_BYTES, HEADER_BYTES, Header, MAX_CATALOG_BYTES, integrity_check};
use super::{store_tag, types, values};
use castwork::image::{Image, PoolImage, Store};
use castwork::schema::{CastSchema, Type};
use castwork::{Policy, Stats, StoreName};

pub(crate) fn write(schema: &CastSchema, image: &Image<'_>) -> Vec<u8> {
    let mut out = Vec::with_capacity(1024);
    out.put([0u8; HEADER_BYTES]);
    write_catalog(&mut out, schema, image);
    let catalog_bytes = out.len() - HEADER_BYTES;
    assert!(
        catalog_bytes <= MAX_CATALOG_BYTES,
        "the cast cannot be saved: its schema is over 4 MiB"
    );

    let file_bytes = out.len() + image.stores.iter().map(state_bytes).sum::<usize>() + CHECK_BYTES;
    let header = Header { catalog_bytes, file_bytes: file_bytes as u64 };
    out[..HEADER_BYTES].copy_from_slice(&header.to_bytes());
    out.reserve_exact(file_bytes - out.len());
    image.stores.iter().for_each(|store| write_state(&mut out, store));
    out.put(integrity_check(&out));
    out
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
        Store::Pool(pool) => {
            let actors = pool.stats.live * (pool.record.size + pool.body.size);
            4 * (pool.generations.len() + pool.by_age.len()) + actors
        }
    }
}

fn write_state(out: &mut Vec<u8>, store: &Store<'_>) {
    match store {
        Store::Value(value) => write_values(out, &value.ty, value.value),
        Store::Carve(_) => {}
        Store::Pool(pool) => {
            out.extend_from_slice(pool.generations.as_flattened());
            out.extend_from_slice(bytemuck::cast_slice(&pool.by_age));
            write_live(out, pool, &pool.record, pool.records);
            write_live(out, pool, &pool.body, pool.bodies);
        }
    }
}

fn write_values(out: &mut Vec<u8>, ty: &Type, column: &[u8]) {
    let start = out.len();
    out.extend_from_slice(column);
    normalise(ty, &mut out[start..]);
}

/// Writes a column without its dead slots.
fn write_live(out: &mut Vec<u8>, pool: &PoolImage<'_>, ty: &Type, column: &[u8]) {
    if ty.size == 0 || pool.stats.live == pool.generations.len() {
        return write_values(out, ty, column);
    }
    let start = out.len();
    pool.live_runs()
        .for_each(|run| out.extend_from_slice(&column[run.start * ty.size..run.end * ty.size]));
    normalise(ty, &mut out[start..]);
}

fn normalise(ty: &Type, column: &mut [u8]) {
    // Checking is much quicker, and nearly always enough.
    if values::check(ty, column).is_err() {
        values::normalise(ty, column);
    }
}
