//! Putting a checked save into today's cast, store by store.

use crate::format::kind_in;
use crate::lost_slots::LostSlots;
use crate::migration::Plan;
use crate::{Error, ErrorKind, Migration, SaveFile, read_bytes};
use castwork_core::image::{CarveImage, Loader, PoolImage, Store, ValueImage};
use castwork_core::schema::{CastSchema, Shared, Type};
use castwork_core::{AnyCast, Arena, ArenaError, GAME_BASE, Pinned, Plain, Policy, StoreName};
use std::fmt::Display;
use std::path::Path;

impl Migration {
    /// [`from_bytes`](crate::from_bytes), with this migration.
    pub fn load<C: Pinned>(&self, bytes: &[u8]) -> Result<C, Error> {
        Ok(load(bytes, self, None)?.0)
    }

    /// [`read_file`](crate::read_file), with this migration.
    pub fn load_file<C: Pinned>(&self, path: impl AsRef<Path>) -> Result<C, Error> {
        self.load(&read_bytes(&path)?).map_err(|error| error.in_file(path))
    }
}

/// Loads the cast, and the value beside it as an `extra` if the caller wants one and the save has one.
pub(crate) fn load<C: AnyCast>(
    bytes: &[u8],
    migration: &Migration,
    extra: Option<&'static Type>,
) -> Result<(C, Option<Vec<u8>>), Error> {
    let Prepared { jobs, lost, extra } = prepare(bytes, C::SCHEMA, migration, extra)?;
    let mut cast = C::default();
    fill(cast.arena_mut(), C::SCHEMA, jobs, &lost).map_err(Error::of_arena)?;
    Ok((cast, extra))
}

/// A saved store that is known to fit.
#[allow(clippy::large_enum_variant, reason = "nearly every store is a pool")]
enum Job<'a> {
    Globals(&'a [u8], Plan),
    Carve(CarveImage),
    Pool { pool: PoolImage<'a>, record: Shared<Type>, records: Plan, bodies: Plan },
}

struct Prepared<'a> {
    jobs: Vec<Job<'a>>,
    lost: LostSlots,
    extra: Option<Vec<u8>>,
}

/// Finds every problem before any memory goes to the cast, so that one error can list them all.
fn prepare<'a>(
    bytes: &'a [u8],
    cast: &'static CastSchema,
    migration: &Migration,
    extra: Option<&'static Type>,
) -> Result<Prepared<'a>, Error> {
    migration.check()?;
    let file = SaveFile::parse_expecting(bytes, Some(cast))?;
    check_numbers(&file, cast).map_err(ErrorKind::Incompatible)?;

    let mut stores = file.image.stores;
    if cast.globals.size > 0 && stores.iter().all(|store| store.name() != StoreName::GLOBALS) {
        let ty = Shared::Static(<()>::TYPE);
        stores.push(Store::Value(ValueImage {
            name: StoreName::GLOBALS,
            ty,
            value: &[],
            bytes: 0,
        }));
    }
    let mut fit = Fit {
        cast,
        migration,
        bodies: None,
        dropped: Vec::new(),
        lost: LostSlots::default(),
        problems: Vec::new(),
    };
    let (mut jobs, mut extra_value) = (Vec::with_capacity(stores.len()), None);
    for store in stores {
        match store {
            Store::Value(saved) if saved.name == StoreName::RUNNER => {
                extra_value = fit.extra(&saved, extra);
            }
            Store::Value(saved) => {
                let plan = fit.plan(&"globals", &saved.ty, cast.globals);
                jobs.extend(plan.map(|plan| Job::Globals(saved.value, plan)));
            }
            Store::Pool(pool) if pool.is_kind => jobs.extend(fit.kind(pool)),
            Store::Pool(pool) => jobs.extend(fit.own_pool(pool)),
            Store::Carve(carve) => jobs.extend(fit.carve(carve)),
        }
    }
    if !fit.problems.is_empty() {
        return Err(ErrorKind::Incompatible(fit.problems).into());
    }
    Ok(Prepared { jobs, lost: fit.lost, extra: extra_value })
}

/// Saved handles and tags carry kinds' numbers, so no migration can move one.
fn check_numbers(file: &SaveFile<'_>, cast: &CastSchema) -> Result<(), Vec<String>> {
    if file.base == cast.base && cast.names.starts_with(&file.names) {
        return Ok(());
    }
    let moved = (file.base..).zip(&file.names).filter_map(|(saved, name)| {
        let today = cast.base + cast.names.iter().position(|today| today == name)?;
        (saved != today).then(|| {
            format!(
                "`{name}` is number {saved} in the save and {today} in the game: put it back, add \
                 new kinds last, and retire old ones in place"
            )
        })
    });
    let mut problems: Vec<_> = moved.collect();
    if file.base != cast.base {
        let (saved, today) = (file.base, cast.base);
        problems
            .push(format!("`base:` is {saved} in the save and {today} in the game: put it back"));
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

/// Fits each saved store to today's game. A method gives `None` for a store that is dropped or has
/// a problem.
struct Fit<'m> {
    cast: &'static CastSchema,
    migration: &'m Migration,
    /// Worked out for the first kind, since all share it.
    bodies: Option<Option<Plan>>,
    /// The game's own stores that have been dropped, since a carve takes its contents with it.
    dropped: Vec<StoreName>,
    lost: LostSlots,
    problems: Vec<String>,
}

impl Fit<'_> {
    fn plan(&mut self, at: &dyn Display, from: &Type, to: &Type) -> Option<Plan> {
        self.migration.plan(at, from, to).map_err(|problems| self.problems.extend(problems)).ok()
    }

    fn extra(&mut self, saved: &ValueImage<'_>, wanted: Option<&Type>) -> Option<Vec<u8>> {
        if self.migration.dropped.contains(&StoreName::RUNNER) {
            return None;
        }
        let Some(ty) = wanted else {
            self.problems.push(format!(
                "it also holds a {} beside the cast: load it through one, or declare \
                 `.drop_store(StoreName::RUNNER)` to lose that",
                saved.name
            ));
            return None;
        };
        let mut value = vec![0; ty.size];
        self.plan(&saved.name, &saved.ty, ty)?.apply(saved.value, &mut value);
        Some(value)
    }

    fn kind<'a>(&mut self, mut pool: PoolImage<'a>) -> Option<Job<'a>> {
        let (name, live) = (pool.stats.name, pool.stats.live);
        let Some(kind) = kind_in(self.cast, name) else {
            if live > 0 && !self.migration.dropped.contains(&name) {
                let (label, number) = (&pool.stats.label, name.to_u16() - GAME_BASE);
                self.problems.push(format!(
                    "`{label}` is retired or unknown, but the save has {live} alive: declare \
                     `.drop_store(StoreName::game({number}))` to lose them"
                ));
            }
            self.lost.add(name, 0);
            return None;
        };
        self.resize(&mut pool, kind.name, kind.capacity);
        match (pool.policy, kind.policy) {
            (_, Policy::Reject) => pool.by_age.clear(),
            // No ages were kept, so the slots give the order.
            (Policy::Reject, _) => {
                pool.by_age = pool.live_runs().flatten().map(|slot| slot as u32).collect()
            }
            _ => {}
        }
        let records = self.plan(&kind.name, &pool.record, kind.record);
        if self.bodies.is_none() {
            self.bodies = Some(self.plan(&"body", &pool.body, self.cast.body));
        }
        let bodies = self.bodies.clone().flatten()?;
        Some(Job::Pool { pool, record: Shared::Static(kind.record), records: records?, bodies })
    }

    fn own_pool<'a>(&mut self, mut pool: PoolImage<'a>) -> Option<Job<'a>> {
        let name = pool.stats.name;
        self.keep(name, pool.carve)?;
        let record = last(&self.migration.pools, name).map_or(pool.record.clone(), Shared::Static);
        let label = format!("{} ({name})", *record);
        if let Some(capacity) = last(&self.migration.sizes, name) {
            self.resize(&mut pool, &label, capacity);
        }
        let records = self.plan(&label, &pool.record, &record)?;
        Some(Job::Pool { pool, record, records, bodies: Plan::copy(0) })
    }

    fn carve<'a>(&mut self, carve: CarveImage) -> Option<Job<'a>> {
        self.keep(carve.name, carve.carve)?;
        let bytes = last(&self.migration.sizes, carve.name).unwrap_or(carve.bytes);
        Some(Job::Carve(CarveImage { bytes, ..carve }))
    }

    fn keep(&mut self, name: StoreName, carve: Option<StoreName>) -> Option<()> {
        let dropped = self.migration.dropped.contains(&name)
            || carve.is_some_and(|carve| self.dropped.contains(&carve));
        if dropped {
            self.dropped.push(name);
            self.lost.add(name, 0);
        }
        (!dropped).then_some(())
    }

    fn resize(&mut self, pool: &mut PoolImage<'_>, label: &str, capacity: usize) {
        if capacity < pool.generations.len() {
            let needed = pool.live_runs().last().map_or(0, |run| run.end);
            if needed > capacity {
                self.problems.push(format!(
                    "`{label}` has {capacity} slots, but the save has an actor in slot {}: raise its \
                     capacity to {needed} or more",
                    needed - 1
                ));
            }
            pool.generations = &pool.generations[..capacity];
            self.lost.add(pool.stats.name, capacity);
        }
        pool.stats.capacity = capacity;
        pool.stats.peak = pool.stats.peak.min(capacity);
    }
}

/// The last thing that a migration declares for a store.
fn last<T: Copy>(declared: &[(StoreName, T)], name: StoreName) -> Option<T> {
    declared.iter().rfind(|(store, _)| *store == name).map(|&(_, value)| value)
}

fn fill(
    arena: &mut Arena,
    cast: &CastSchema,
    jobs: Vec<Job<'_>>,
    lost: &LostSlots,
) -> Result<(), ArenaError> {
    let mut loader = Loader::new(arena);
    for job in jobs {
        match job {
            Job::Globals(saved, plan) => {
                let globals = loader.globals();
                globals.fill(0);
                plan.apply(saved, globals);
                lost.expire_handles(cast.globals, globals);
            }
            Job::Carve(carve) => loader.carve(&carve)?,
            Job::Pool { pool, record, records, bodies } => {
                if !pool.is_kind {
                    loader.own_pool(&pool, record.clone())?;
                }
                let (record_slots, body_slots) = loader.slots(&pool)?;
                unpack(&pool, &records, pool.records, record_slots);
                unpack(&pool, &bodies, pool.bodies, body_slots);
                lost.expire_handles(&record, record_slots);
                lost.expire_handles(cast.body, body_slots);
            }
        }
    }
    Ok(())
}

/// Spreads a packed column over the pool's live slots.
fn unpack(pool: &PoolImage<'_>, plan: &Plan, mut packed: &[u8], slots: &mut [u8]) {
    if slots.is_empty() {
        return;
    }
    if plan.is_copy() && packed.len() == slots.len() {
        return slots.copy_from_slice(packed);
    }
    let (from, to) = plan.sizes();
    pool.live_runs().for_each(|run| {
        let (saved, rest) = packed.split_at(run.len() * from);
        plan.apply(saved, &mut slots[run.start * to..run.end * to]);
        packed = rest;
    });
}
