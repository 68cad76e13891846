//! Fitting each saved store to today's game. Every problem is found before any memory goes to the
//! cast, so that one error can list them all.

use super::handles::LostSlots;
use super::kinds::{check_last_name, check_numbers};
use crate::format::kind_in;
use crate::migration::{
    Columns, Declaration, SavedStore, could_follow, in_code, is_declared, last, names_of_kind,
    plan_stores,
};
use crate::{Error, ErrorKind, Migration, SaveFile};
use castwork_core::image::{CarveImage, GridImage, PoolImage, Store, ValueImage};
use castwork_core::schema::{CastSchema, Shared, Type};
use castwork_core::{ActorTag, GAME_BASE, Plain, Policy, StoreName};

static NOTHING: Shared<Type> = Shared::Static(<()>::TYPE);

/// What a save is loaded into.
pub(crate) struct Game<'m> {
    pub cast: &'static CastSchema,
    pub migration: &'m Migration,
    /// The type of the value beside the cast, if one is wanted.
    pub extra: Option<&'static Type>,
}

/// How many declarations came before a save.
#[derive(Clone, Copy)]
pub(crate) enum Past {
    Dated(usize),
    /// The save does not say. If its names rule this out, it is refused with no problems.
    Supposed(usize),
}

impl Past {
    fn done(self) -> usize {
        let (Self::Dated(done) | Self::Supposed(done)) = self;
        done
    }
}

/// A save that is known to fit.
pub(crate) struct Prepared<'a> {
    pub(super) jobs: Vec<Job<'a>>,
    pub(super) lost: LostSlots,
    pub(super) records_kinds: bool,
    /// The positions in the list of the declarations that change anything.
    pub(super) turns: Vec<usize>,
}

/// What of a loaded cast came from the save.
#[derive(Default)]
pub(crate) struct Coverage {
    /// Each store, with the fields that got their defaults instead.
    pub stores: Vec<(StoreName, Vec<String>)>,
    /// The saved grid's width and height.
    pub grid: [usize; 2],
}

impl Prepared<'_> {
    pub(super) fn coverage(&mut self) -> Coverage {
        let mut coverage = Coverage::default();
        for job in self.jobs.iter_mut().filter(|job| !matches!(job.fate, Fate::Dropped)) {
            let unsaved = job.columns.as_mut().map(|columns| std::mem::take(&mut columns.unsaved));
            coverage.stores.push((job.store.name(), unsaved.unwrap_or_default()));
            if let Store::Grid(grid) = &job.store {
                coverage.grid = [grid.width, grid.height];
            }
        }
        coverage
    }
}

pub(super) struct Job<'a> {
    pub store: Store<'a>,
    pub fate: Fate,
    pub columns: Option<Columns>,
}

#[derive(Clone, Copy)]
pub(super) enum Fate {
    /// It has this record and this body today.
    Typed([&'static Type; 2]),
    /// A carve, or one of the game's own pools that keeps its saved type.
    Kept,
    Dropped,
}

pub(crate) fn prepare<'a>(
    file: SaveFile<'a>,
    game: &Game<'_>,
    past: Past,
) -> Result<Prepared<'a>, Error> {
    let (list, done) = (&game.migration.list, past.done());
    check_numbers(&file, game.cast, &list[done..]).map_err(ErrorKind::Incompatible)?;

    let mut stores = file.image.stores;
    let could_hold_globals = game.cast.globals.size > 0 || done < list.len();
    if could_hold_globals && stores.iter().all(|store| store.name() != StoreName::GLOBALS) {
        let (name, ty) = (StoreName::GLOBALS, NOTHING.clone());
        stores.push(Store::Value(ValueImage { name, ty, value: &[], bytes: 0 }));
    }
    let mut fit = Fit {
        game,
        past,
        pending: &list[done..],
        dropped: Vec::new(),
        turns: Vec::new(),
        lost: LostSlots::default(),
        problems: Vec::new(),
    };
    let job = |mut store| Job { fate: fit.store(&mut store), store, columns: None };
    let mut jobs: Vec<_> = stores.into_iter().map(job).collect();

    for job in jobs.iter().filter(|job| matches!(job.fate, Fate::Dropped)) {
        if let Store::Pool(pool @ PoolImage { is_kind: true, .. }) = &job.store {
            check_last_name(pool, &file.names, game.cast, fit.pending, &mut fit.problems);
        }
    }
    let planned =
        jobs.iter().enumerate().filter_map(|(index, job)| Some((index, fit.to_plan(job)?)));
    // With no declaration to apply, a store whose types are today's is simply copied.
    let is_plain = matches!(past, Past::Dated(done) if done == list.len());
    let (indices, saved): (Vec<_>, Vec<_>) =
        planned.filter(|(_, it)| !(is_plain && it.is_as_today())).unzip();
    if matches!(past, Past::Supposed(1..)) && !could_follow(list, done, &saved) {
        return Err(ErrorKind::Incompatible(Vec::new()).into());
    }
    let (columns, mut turns) =
        plan_stores(list, done, fit.goes_by_types(), &saved, &mut fit.problems);
    if !fit.problems.is_empty() {
        return Err(ErrorKind::Incompatible(fit.problems).into());
    }
    indices.into_iter().zip(columns).for_each(|(index, columns)| jobs[index].columns = columns);
    turns.append(&mut fit.turns);
    Ok(Prepared { jobs, lost: fit.lost, records_kinds: file.version > 1, turns })
}

struct Fit<'g> {
    game: &'g Game<'g>,
    past: Past,
    pending: &'g [Declaration],
    /// The game's own stores that have been dropped, since a carve takes its contents with it.
    dropped: Vec<StoreName>,
    turns: Vec<usize>,
    lost: LostSlots,
    problems: Vec<String>,
}

impl Fit<'_> {
    fn store(&mut self, store: &mut Store<'_>) -> Fate {
        match store {
            Store::Value(saved) if saved.name == StoreName::RUNNER => self.extra(),
            Store::Value(_) => Fate::Typed([self.game.cast.globals, <()>::TYPE]),
            Store::Pool(pool) if pool.is_kind => self.kind(pool),
            Store::Pool(pool) => self.own_pool(pool),
            Store::Carve(carve) => self.carve(carve),
            Store::Grid(grid) => self.grid(grid),
        }
    }

    /// The store as planning sees it, if there is anything to plan.
    fn to_plan<'j>(&self, job: &'j Job<'_>) -> Option<SavedStore<'j>> {
        let today = if let Fate::Typed(types) = job.fate { Some(types) } else { None };
        let (label, types, live, columns) = match &job.store {
            Store::Value(ValueImage { name, ty, value, .. }) => {
                let label = if *name == StoreName::GLOBALS { "globals" } else { "runner" };
                (label, [ty, &NOTHING], 1, [*value, &[]])
            }
            Store::Pool(pool) => (
                &*pool.stats.label,
                [&pool.record, &pool.body],
                pool.stats.live,
                [pool.records, pool.bodies],
            ),
            Store::Grid(grid) => {
                ("grid", [&grid.cell, &NOTHING], grid.width * grid.height, [&[][..]; 2])
            }
            Store::Carve(_) => return None,
        };
        let is_edited = || {
            names_of_kind(label, self.pending).any(|name| self.edited().any(|ty| ty.name == name))
        };
        (today.is_some() || matches!(&job.store, Store::Pool(pool) if pool.is_kind) && is_edited())
            .then_some(SavedStore { name: job.store.name(), label, types, today, live, columns })
    }

    /// A cast with no `migration:` line cannot date even the saves that it writes today. For those
    /// to load, what looks as the declarations would leave it has to count as up to date.
    fn goes_by_types(&self) -> bool {
        matches!(self.past, Past::Supposed(_)) && self.game.cast.migration.is_none()
    }

    fn edited(&self) -> impl Iterator<Item = &'static Type> {
        self.pending.iter().filter_map(Declaration::edited)
    }

    /// Whether one of the declarations from `first` on drops a store.
    fn drops(&mut self, name: StoreName, first: usize) -> bool {
        let mut later = self.game.migration.list.iter().zip(1..).skip(first);
        let found = later.find(|(it, _)| it.drops_store(name));
        found.map(|(_, turn)| self.turns.push(turn)).is_some()
    }

    fn drops_overflow(&self, name: StoreName) -> bool {
        self.pending.iter().any(|declaration| declaration.drops_overflow_of(name))
    }

    fn extra(&mut self) -> Fate {
        if let Some(ty) = self.game.extra {
            return Fate::Typed([ty, <()>::TYPE]);
        }
        if !self.game.migration.drops_runner {
            self.problems.push(format!(
                "it also holds a {} beside the cast: load it through one, or declare \
                 `.drop_store(StoreName::RUNNER)` to lose that",
                StoreName::RUNNER
            ));
        }
        Fate::Dropped
    }

    fn kind(&mut self, pool: &mut PoolImage<'_>) -> Fate {
        let (name, live) = (pool.stats.name, pool.stats.live);
        let today = kind_in(self.game.cast, name);
        let looks_kept =
            self.goes_by_types() && today.is_some_and(|kind| kind.name == pool.stats.label);
        let is_dropped = !looks_kept && self.drops(name, self.past.done());
        let Some(kind) = today.filter(|_| !is_dropped) else {
            if live > 0 && !is_dropped {
                let (label, store) = (&pool.stats.label, in_code(name));
                self.problems.push(format!(
                    "`{label}` is retired or unknown, but the save has {live} alive: declare \
                     `.drop_store({store})` to lose them"
                ));
            }
            self.lost.add(name, 0);
            let position = name.to_u16() - GAME_BASE - self.game.cast.base as u16;
            self.lost.tags.extend(is_dropped.then_some(ActorTag::from_u16(position + 1)));
            return Fate::Dropped;
        };
        pool.stats.label = kind.name.into();
        self.resize(pool, kind.capacity);
        match (pool.policy, kind.policy) {
            (_, Policy::Reject) => pool.by_age.clear(),
            // No ages were kept, so the slots give the order.
            (Policy::Reject, _) => {
                pool.by_age = pool.live_runs().flatten().map(|slot| slot as u32).collect()
            }
            _ => {}
        }
        Fate::Typed([kind.record, self.game.cast.body])
    }

    fn grid(&mut self, saved: &GridImage<'_>) -> Fate {
        if self.drops(StoreName::GRID, self.past.done()) {
            return Fate::Dropped;
        }
        let Some(today) = self.game.cast.grid else {
            let problem = "it has a grid, and the game has none: declare \
                           `.drop_store(StoreName::GRID)` to lose it";
            self.problems.push(problem.into());
            return Fate::Dropped;
        };
        let has_shrunk = today.width < saved.width || today.height < saved.height;
        if has_shrunk && !self.drops_overflow(StoreName::GRID) {
            self.problems.push(format!(
                "the grid is {} by {} in the save and {} by {} in the game: declare \
                 `.drop_overflow(StoreName::GRID)` to lose the cells that do not fit",
                saved.width, saved.height, today.width, today.height
            ));
        }
        Fate::Typed([today.cell, <()>::TYPE])
    }

    fn own_pool(&mut self, pool: &mut PoolImage<'_>) -> Fate {
        let (name, migration) = (pool.stats.name, self.game.migration);
        if !self.keeps(name, pool.carve) {
            return Fate::Dropped;
        }
        let record = last(&migration.pools, name);
        pool.stats.label = format!("{} ({name})", record.unwrap_or(&pool.record)).into();
        if let Some(capacity) = last(&migration.sizes, name) {
            self.resize(pool, capacity);
        }
        if let Some(record) = record {
            return Fate::Typed([record, <()>::TYPE]);
        }
        // The next save would claim that these declarations had been applied to it.
        let could_be = |part: &Type, ty: &Type| {
            is_declared(ty) && (ty.name == part.name || ty.size > 0 && ty.same_shape(part))
        };
        if pool.record.any_part(&|part| self.edited().any(|ty| could_be(part, ty))) {
            self.problems.push(format!(
                "the migration edits what `{}` holds: declare `.pool(key)` with its key",
                pool.stats.label
            ));
        }
        Fate::Kept
    }

    fn carve(&mut self, carve: &mut CarveImage) -> Fate {
        carve.bytes = last(&self.game.migration.sizes, carve.name).unwrap_or(carve.bytes);
        if self.keeps(carve.name, carve.carve) { Fate::Kept } else { Fate::Dropped }
    }

    fn keeps(&mut self, name: StoreName, carve: Option<StoreName>) -> bool {
        // A game whose saves record no place drops the store at every load, so it cannot have used
        // the number again.
        let first = if let Past::Dated(done) = self.past { done } else { 0 };
        let dropped =
            self.drops(name, first) || carve.is_some_and(|carve| self.dropped.contains(&carve));
        if dropped {
            self.dropped.push(name);
            self.lost.add(name, 0);
        }
        !dropped
    }

    fn resize(&mut self, pool: &mut PoolImage<'_>, capacity: usize) {
        let name = pool.stats.name;
        if capacity < pool.generations.len() {
            let needed = pool.live_runs().last().map_or(0, |run| run.end);
            if needed > capacity && !self.drops_overflow(name) {
                self.problems.push(format!(
                    "`{}` has {capacity} slots, but the save has an actor in slot {}: raise its \
                     capacity to {needed} or more, or declare `.drop_overflow({})` \
                     to lose those that do not fit",
                    pool.stats.label,
                    needed - 1,
                    in_code(name)
                ));
            }
            pool.generations = &pool.generations[..capacity];
            pool.by_age.retain(|&slot| (slot as usize) < capacity);
            pool.stats.live = pool.live_runs().map(|run| run.len()).sum();
            pool.records = &pool.records[..pool.stats.live * pool.record.size];
            pool.bodies = &pool.bodies[..pool.stats.live * pool.body.size];
            self.lost.add(name, capacity);
        }
        pool.stats.capacity = capacity;
        pool.stats.peak = pool.stats.peak.min(capacity);
    }
}
