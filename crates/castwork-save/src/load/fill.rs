//! Moving a prepared save's bytes into an arena.

use super::fit::{Fate, Job, Prepared};
use super::handles::check_kinds;
use crate::migration::{Column, Columns, Plan};
use crate::{Error, ErrorKind};
use castwork_core::image::{GridImage, Loader, PoolImage, Store};
use castwork_core::schema::{CastSchema, Shared, Type};
use castwork_core::{Arena, StoreName};

/// Gives the value beside the cast.
pub(super) fn fill(
    arena: &mut Arena,
    cast: &CastSchema,
    prepared: Prepared<'_>,
) -> Result<Option<Vec<u8>>, Error> {
    let Prepared { jobs, lost, records_kinds, .. } = prepared;
    let finish = |ty: &Type, column: &mut [u8]| {
        lost.expire_handles(ty, column);
        let checked = if records_kinds { Ok(()) } else { check_kinds(cast, ty, column) };
        checked.map_err(|problem| Error::from(ErrorKind::Incompatible(vec![problem])))
    };
    let (mut loader, mut extra) = (Loader::new(arena), None);
    for Job { store, fate, columns } in jobs {
        let columns = match fate {
            Fate::Typed(types) => columns.or(Some(Columns::copying(types))),
            _ => columns,
        };
        match (store, fate, columns) {
            (_, Fate::Dropped, _) => {}
            (Store::Carve(carve), ..) => loader.carve(&carve).map_err(Error::of_arena)?,
            (
                Store::Value(saved),
                Fate::Typed([ty, _]),
                Some(Columns { plans: [column, _], .. }),
            ) => {
                let value = match saved.name {
                    StoreName::RUNNER => extra.insert(vec![0; ty.size]),
                    _ => loader.globals(),
                };
                value.fill(0);
                let (Column::Alone(plan) | Column::Joined(plan)) = column;
                plan.apply(saved.value, value);
                finish(ty, value)?;
            }
            (
                Store::Grid(saved),
                Fate::Typed([ty, _]),
                Some(Columns { plans: [column, _], .. }),
            ) => {
                let (Column::Alone(plan) | Column::Joined(plan)) = column;
                let (width, cells) = (cast.grid.expect("it has a type").width, loader.grid());
                spread(&saved, &plan, cells.chunks_exact_mut(width * ty.size));
                finish(ty, cells)?;
            }
            (Store::Value(_) | Store::Grid(_), ..) => {
                unreachable!("a value that is kept has a plan")
            }
            (Store::Pool(pool), fate, columns) => {
                let types = match fate {
                    Fate::Typed(types) => types.map(Shared::Static),
                    _ => [pool.record.clone(), pool.body.clone()],
                };
                if !pool.is_kind {
                    loader.own_pool(&pool, types[0].clone()).map_err(Error::of_arena)?;
                }
                let columns =
                    columns.unwrap_or_else(|| Columns::copying([&types[0], &types[1]])).plans;
                let (records, bodies) = loader.slots(&pool).map_err(Error::of_arena)?;
                let mut joined = None;
                for (index, (saved, slots)) in
                    [(pool.records, records), (pool.bodies, bodies)].into_iter().enumerate()
                {
                    match &columns[index] {
                        Column::Alone(plan) => unpack(&pool, plan, saved, slots),
                        Column::Joined(plan) if pool.bodies.is_empty() => {
                            unpack(&pool, plan, pool.records, slots)
                        }
                        Column::Joined(plan) => {
                            unpack(&pool, plan, joined.get_or_insert_with(|| join(&pool)), slots)
                        }
                    }
                    finish(&types[index], slots)?;
                }
            }
        }
    }
    Ok(extra)
}

/// Puts each saved cell at its own `x` and `y`, if there is still such a cell.
fn spread<'r>(saved: &GridImage<'_>, plan: &Plan, rows: impl Iterator<Item = &'r mut [u8]>) {
    let (sizes, mut runs) = (plan.sizes(), saved.runs.iter());
    // What is left of the present run, as today's cells.
    let (mut made, mut taken, mut left) = (Vec::new(), 0, 0);
    for row in rows.take(saved.height) {
        let mut x = 0;
        while x < saved.width {
            if left == 0 {
                let run = runs.next().expect("the runs cover every cell");
                made.clear();
                made.resize(run.bytes.len() / sizes.from * sizes.to, 0);
                plan.apply(run.bytes, &mut made);
                (taken, left) = (0, run.cells);
            }
            let count = left.min(saved.width - x);
            let [start, end] = [x, x + count].map(|x| x.saturating_mul(sizes.to).min(row.len()));
            let cells = &mut row[start..end];
            if made.len() > sizes.to {
                cells.copy_from_slice(&made[taken * sizes.to..][..end - start]);
            } else if !cells.starts_with(&made) {
                // A new grid's cells are all alike, so one tells whether any need writing.
                cells.chunks_exact_mut(sizes.to).for_each(|cell| cell.copy_from_slice(&made));
            }
            (x, taken, left) = (x + count, taken + count, left - count);
        }
    }
}

/// Each saved actor's record followed by its body.
fn join(pool: &PoolImage<'_>) -> Vec<u8> {
    let mut rows = Vec::with_capacity(pool.records.len() + pool.bodies.len());
    for (index, body) in pool.bodies.chunks_exact(pool.body.size).enumerate() {
        rows.extend_from_slice(&pool.records[index * pool.record.size..][..pool.record.size]);
        rows.extend_from_slice(body);
    }
    rows
}

/// Spreads a packed column over the pool's live slots.
fn unpack(pool: &PoolImage<'_>, plan: &Plan, mut packed: &[u8], slots: &mut [u8]) {
    if slots.is_empty() {
        return;
    }
    if plan.is_copy() && packed.len() == slots.len() {
        return slots.copy_from_slice(packed);
    }
    let sizes = plan.sizes();
    pool.live_runs().for_each(|run| {
        let (saved, rest) = packed.split_at(run.len() * sizes.from);
        plan.apply(saved, &mut slots[run.start * sizes.to..run.end * sizes.to]);
        packed = rest;
    });
}
