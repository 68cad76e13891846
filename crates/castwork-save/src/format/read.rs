//! From untrusted bytes to an image whose every invariant holds.

use super::build::check_distinct;
use super::cursor::Cursor;
use super::{CHECK_BYTES, HEADER_BYTES, Header, ensure};
use super::{runs, store_tag, types, values};
use crate::{Error, ErrorKind};
use castwork_core::image::{CarveImage, GridImage, Image, PoolImage, Store, ValueImage};
use castwork_core::schema::{CastSchema, GridSchema, Shared, Type};
use castwork_core::{GAME_BASE, GAME_NAMES, MAX_CAPACITY, Plain, Policy, Stats, StoreName};
use twox_hash::XxHash3_64;

/// The generation of a slot that is used up.
const LAST_GENERATION: u32 = u32::MAX - 1;
/// What a carve takes beyond the room that it offers.
const CARVE_OVERHEAD: usize = 64;

/// A checked save, for tools that do not have the game's types. It borrows the file's bytes, and
/// takes memory only for the schema and the orders of eviction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SaveFile<'a> {
    /// The version of the format that it was written in.
    pub version: u32,
    /// A hash of each declaration that its migration had. Format 1 has none.
    pub declarations: Vec<u64>,
    /// The number of the cast's first kind.
    pub base: usize,
    /// The name of every kind, retired ones too, in order of number from `base`.
    pub names: Vec<&'a str>,
    /// The state and the budget's figures. Its pools are packed.
    pub image: Image<'a>,
}

impl<'a> SaveFile<'a> {
    /// Checks every rule of the format.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        Self::parse_expecting(bytes, None)
    }

    /// The result is the same whatever is `expected`, but comes sooner for a save of that cast.
    pub(crate) fn parse_expecting(
        bytes: &'a [u8],
        expected: Option<&'static CastSchema>,
    ) -> Result<Self, Error> {
        let (version, mut catalog, state) = unwrap(bytes)?;
        let count = if version == 1 { 0 } else { catalog.count::<u32>()? };
        let declarations = bytemuck::pod_collect_to_vec(catalog.items(count, 8)?);
        let bytes = catalog.count::<u64>()?;
        // These are only reported, so a history too large for this machine must not refuse the save.
        let mut figure = || catalog.take::<u64>().map(|size| size.try_into().unwrap_or(usize::MAX));
        let (tracking_bytes, history_bytes) = (figure()?, figure()?);

        let (base, count) = (catalog.count::<u16>()?, catalog.count::<u16>()?);
        ensure(base + count <= GAME_NAMES.into(), "its kinds' numbers are out of range")?;
        let names = (0..count).map(|_| catalog.name()).collect::<Result<Vec<_>, _>>()?;
        check_distinct(names.iter().copied()).map_err(Error::damaged)?;

        let mut scratch = Vec::with_capacity(1024);
        let body = types::read(&mut catalog, expected.map(|cast| cast.body), &mut scratch)?;
        let count = catalog.count::<u16>()?;
        let mut reader = Reader { catalog, state, expected, scratch, base, names, body };
        let mut room = Room { taken: [false; _], free: bytes, free_in_carves: Vec::new() };
        let stores = (0..count).map(|_| reader.store(&mut room)).collect::<Result<_, _>>()?;
        let finished = reader.catalog.0.is_empty() && reader.state.0.is_empty();
        ensure(finished, "it holds more than it describes")?;

        let image = Image { bytes, tracking_bytes, history_bytes, stores };
        Ok(Self { version, declarations, base, names: reader.names, image })
    }
}

/// Checks the header, the length and the integrity check, and gives the version, the catalog and the
/// state.
fn unwrap(bytes: &[u8]) -> Result<(u32, Cursor<'_>, Cursor<'_>), Error> {
    let Header { version, catalog_bytes, file_bytes } = Header::parse(bytes)?;
    let len = bytes.len();
    if (len as u64) < file_bytes {
        return Err(Error::damaged(format_args!("it is cut short at {len} of {file_bytes} bytes")));
    }
    ensure(len as u64 == file_bytes, "it is longer than its header says")?;
    let (checked, check) = bytes.split_at(len - CHECK_BYTES);
    ensure(XxHash3_64::oneshot(checked).to_le_bytes() == check, "its integrity check fails")?;

    let mut rest = Cursor(checked);
    rest.items(1, HEADER_BYTES)?;
    Ok((version, Cursor(rest.items(1, catalog_bytes)?), rest))
}

/// The names and the bytes that the stores so far have left.
struct Room {
    taken: [bool; (GAME_BASE + GAME_NAMES) as usize],
    free: usize,
    free_in_carves: Vec<(StoreName, usize)>,
}

impl Room {
    fn take(&mut self, &Place { name, carve, .. }: &Place, bytes: usize) -> Result<(), Error> {
        let taken = std::mem::replace(&mut self.taken[usize::from(name.to_u16())], true);
        ensure(!taken, "an earlier store has its number")?;
        let free = match carve {
            None => &mut self.free,
            Some(carve) => {
                let found = self.free_in_carves.iter_mut().find(|(name, _)| *name == carve);
                &mut found.ok_or_else(|| Error::damaged("its carve does not come before it"))?.1
            }
        };
        ensure(bytes <= *free, "it does not fit in its arena or carve")?;
        *free -= bytes;
        Ok(())
    }
}

/// What every store's entry starts with.
struct Place {
    name: StoreName,
    carve: Option<StoreName>,
    bytes: usize,
}

/// Reads the stores, taking each one's entry and state together.
struct Reader<'a> {
    catalog: Cursor<'a>,
    state: Cursor<'a>,
    expected: Option<&'static CastSchema>,
    scratch: Vec<u8>,
    base: usize,
    names: Vec<&'a str>,
    body: Shared<Type>,
}

impl<'a> Reader<'a> {
    fn store(&mut self, room: &mut Room) -> Result<Store<'a>, Error> {
        let named = |number| {
            let name = StoreName::from_u16(number);
            name.ok_or_else(|| {
                Error::damaged(format_args!("no store can have the number {number}"))
            })
        };
        let (tag, [name, carve]) = (self.catalog.take::<u8>()?, self.catalog.take::<[u16; 2]>()?);
        let (name, carve) = (named(name)?, (carve != 0).then(|| named(carve)).transpose()?);
        let place = Place { name, carve, bytes: self.catalog.count::<u64>()? };

        self.contents(tag, &place, room).map_err(|error| {
            match (error.kind(), self.kind_name(name)) {
                (ErrorKind::Damaged(problem), Some(kind)) => {
                    Error::damaged(format_args!("in `{kind}`, {problem}"))
                }
                (ErrorKind::Damaged(problem), None) => {
                    Error::damaged(format_args!("in store {name}, {problem}"))
                }
                _ => error,
            }
        })
    }

    /// The kind that has this number, in use or retired.
    fn kind_name(&self, name: StoreName) -> Option<&'a str> {
        let position =
            usize::from(name.to_u16()).checked_sub(usize::from(GAME_BASE) + self.base)?;
        self.names.get(position).copied()
    }

    fn contents(&mut self, tag: u8, place: &Place, room: &mut Room) -> Result<Store<'a>, Error> {
        let Place { name, carve, bytes } = *place;
        let kind = self.kind_name(name);
        let is_own = name.is_game() && kind.is_none();
        ensure(is_own || carve.is_none(), "only the game's own stores lie in carves")?;
        let overhead = if tag == store_tag::CARVE { CARVE_OVERHEAD } else { 0 };
        ensure(bytes <= usize::MAX - overhead, "it is too large to exist")?;
        room.take(place, bytes + overhead)?;

        match tag {
            store_tag::GRID if name == StoreName::GRID => self.grid(bytes).map(Store::Grid),
            store_tag::VALUE if !name.is_game() && name != StoreName::GRID => {
                self.value(place).map(Store::Value)
            }
            store_tag::KIND if kind.is_some() => self.pool(place, kind).map(Store::Pool),
            store_tag::OWN_POOL if is_own => self.pool(place, None).map(Store::Pool),
            store_tag::CARVE if is_own => {
                room.free_in_carves.push((name, bytes));
                Ok(Store::Carve(CarveImage { name, carve, bytes, floor: self.floor()? }))
            }
            _ => Err(Error::damaged("its number does not suit what it is")),
        }
    }

    fn value(&mut self, &Place { name, bytes, .. }: &Place) -> Result<ValueImage<'a>, Error> {
        let in_arena = name == StoreName::GLOBALS;
        let expected = self.expected.filter(|_| in_arena).map(|cast| cast.globals);
        let ty = types::read(&mut self.catalog, expected, &mut self.scratch)?;
        ensure(if in_arena { ty.size <= bytes } else { bytes == 0 }, "its size is wrong")?;
        let value = self.column(1, &ty)?;
        Ok(ValueImage { name, ty, value, bytes })
    }

    fn grid(&mut self, bytes: usize) -> Result<GridImage<'a>, Error> {
        let [width, height, count] = self.catalog.take::<[u32; 3]>()?.map(|count| count as usize);
        let expected = self.expected.and_then(|cast| Some(cast.grid?.cell));
        let cell = types::read(&mut self.catalog, expected, &mut self.scratch)?;
        let fits =
            GridSchema::is_allowed(width, height, &cell) && width * height * cell.size <= bytes;
        ensure(fits, "its size is wrong")?;
        let runs = runs::read(self.state.items(count, 4)?, width * height, |cells| {
            self.column(cells, &cell)
        })?;
        Ok(GridImage { cell, width, height, runs, bytes })
    }

    fn floor(&mut self) -> Result<u32, Error> {
        let floor = self.catalog.take::<u32>()?;
        ensure(floor.is_multiple_of(2), "its lowest generation is odd")?;
        Ok(floor)
    }

    fn pool(&mut self, place: &Place, kind: Option<&str>) -> Result<PoolImage<'a>, Error> {
        let Place { name, carve, bytes } = *place;
        let floor = self.floor()?;
        let highest_floor = if kind.is_some() { 0 } else { LAST_GENERATION - 2 };
        ensure(floor <= highest_floor, "its lowest generation is impossible")?;
        let [capacity, used, peak] = self.catalog.take::<[u32; 3]>()?.map(|count| count as usize);
        ensure((1..=MAX_CAPACITY).contains(&capacity), "its capacity is out of range")?;
        ensure(used <= capacity, "it has more slots than its capacity")?;
        let [rejected, evicted] = self.catalog.take::<[u64; 2]>()?;
        // The loaded game goes on adding to these.
        ensure(rejected.max(evicted) < 1 << 63, "its counts are impossible")?;
        let policy = match self.catalog.take::<u8>()? {
            0 => Policy::Reject,
            1 => Policy::EvictOldest,
            _ => return Err(Error::damaged("its policy is unknown")),
        };

        let expected = self.expected.and_then(|cast| super::kind_in(cast, name));
        let record = expected.map(|kind| kind.record);
        let record = types::read(&mut self.catalog, record, &mut self.scratch)?;
        let (label, body) = match kind {
            Some(kind) => {
                let compiled = expected.map(|expected| expected.name).filter(|&name| name == kind);
                (compiled.map_or_else(|| kind.to_owned().into(), Into::into), self.body.clone())
            }
            None => (record.to_string().into(), Shared::Static(<()>::TYPE)),
        };
        let slot_bytes = record.size.saturating_add(body.size).saturating_add(4);
        ensure(slot_bytes <= bytes / capacity, "its slots take more than its size")?;

        let generations = self.state.items(used, 4)?.as_chunks().0;
        let (live, retired) = count_slots(generations, floor)?;
        ensure((live..=capacity).contains(&peak), "its peak is impossible")?;
        let by_age = match policy {
            Policy::Reject => Vec::new(),
            Policy::EvictOldest => read_order(self.state.items(live, 4)?, generations)?,
        };
        let (records, bodies) = (self.column(live, &record)?, self.column(live, &body)?);
        Ok(PoolImage {
            stats: Stats { name, label, capacity, live, peak, rejected, evicted, retired, bytes },
            is_kind: kind.is_some(),
            carve,
            policy,
            floor,
            record,
            body,
            generations,
            by_age,
            packed: true,
            records,
            bodies,
        })
    }

    fn column(&mut self, count: usize, ty: &Type) -> Result<&'a [u8], Error> {
        let column = self.state.items(count, ty.size)?;
        values::check(ty, column).map_err(Error::damaged)?;
        Ok(column)
    }
}

/// How many slots are live, and how many are used up.
fn count_slots(generations: &[[u8; 4]], floor: u32) -> Result<(usize, usize), Error> {
    // No branches, so that this vectorises.
    let (mut live, mut retired, mut impossible) = (0, 0, 0);
    for generation in generations.iter().copied().map(u32::from_le_bytes) {
        live += generation & 1;
        retired += u32::from(generation == LAST_GENERATION);
        impossible += u32::from(generation.wrapping_sub(floor + 1) >= LAST_GENERATION - floor);
    }
    ensure(impossible == 0, "a slot has an impossible generation")?;
    Ok((live as usize, retired as usize))
}

/// Given as many slots as are live, checks that they are the live ones.
fn read_order(order: &[u8], generations: &[[u8; 4]]) -> Result<Vec<u32>, Error> {
    let order: Vec<u32> = bytemuck::pod_collect_to_vec(order);
    let mut unlisted: Vec<bool> = generations.iter().map(|bytes| bytes[0] & 1 == 1).collect();
    let valid =
        order.iter().all(|&slot| unlisted.get_mut(slot as usize).is_some_and(std::mem::take));
    ensure(valid, "its order of eviction does not list each live actor once")?;
    Ok(order)
}
