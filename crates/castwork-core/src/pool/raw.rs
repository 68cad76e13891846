//! A borrowed pool of untyped bytes: splitting it into columns, and finding an actor in it.

use super::layout::{Header, Link, PoolLayout, Sizes, is_live, link_count};
use crate::block::{Marker, Marks};
use crate::handle::first_place;
use crate::{Actor, Handle};
use bytemuck::{Pod, cast_slice, cast_slice_mut, from_bytes, from_bytes_mut};

/// No slot is lent out.
pub(super) const NOT_LENT: usize = usize::MAX;

/// A pool's figures that are not state: peers that mispredict differently count differently.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counters {
    pub(crate) peak: u32,
    pub(crate) rejected: u64,
    pub(crate) evicted: u64,
}

/// A pool borrowed for reading.
#[derive(Clone, Copy)]
pub struct RawRef<'a> {
    pub(super) first_place: u32,
    /// The slot that `each` has lent out, which look-ups and loops pass over.
    pub(super) lent: usize,
    pub(super) header: &'a Header,
    pub(super) live: &'a [u64],
    pub(super) generations: &'a [u32],
    pub(super) links: &'a [Link],
    pub(super) records: &'a [u8],
    pub(super) bodies: &'a [u8],
}

#[inline(always)]
fn column<T: Pod>(block: &[u8], start: usize, len: usize) -> &[T] {
    cast_slice(&block[start..start + len * size_of::<T>()])
}

#[inline(always)]
fn slot_of<T>(handle: Handle<T>, first_place: u32, generations: &[u32]) -> Option<usize> {
    // Another store's handle lands out of bounds, so one check refuses both.
    let slot = handle.place.wrapping_sub(first_place) as usize;
    (*generations.get(slot)? == handle.generation && is_live(handle.generation)).then_some(slot)
}

impl PoolLayout {
    /// Where in a whole block a live actor's body lies. When the pool is known only at run time,
    /// this is much quicker than borrowing all its columns.
    #[inline(always)]
    pub(crate) fn body_at<T>(&self, block: &[u8], handle: Handle<T>) -> Option<usize> {
        let generations = column(block, self.generations, self.capacity);
        Some(self.bodies + slot_of(handle, first_place(self.name), generations)? * self.sizes.body)
    }

    /// Likewise for its record.
    #[inline(always)]
    pub(crate) fn record_at<T>(&self, block: &[u8], handle: Handle<T>) -> Option<usize> {
        let generations = column(block, self.generations, self.capacity);
        Some(
            self.records
                + slot_of(handle, first_place(self.name), generations)? * self.sizes.record,
        )
    }
}

impl<'a> RawRef<'a> {
    /// Borrows the pool that lies at `layout` in a whole block.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(layout: &PoolLayout, block: &'a [u8]) -> Self {
        let block = &block[..layout.end];
        let capacity = layout.capacity;
        Self {
            first_place: first_place(layout.name),
            lent: NOT_LENT,
            header: &column(block, layout.start, 1)[0],
            live: column(block, layout.live, capacity.div_ceil(64)),
            generations: column(block, layout.generations, capacity),
            links: column(block, layout.links, link_count(capacity, layout.policy)),
            records: column(block, layout.records, capacity * layout.sizes.record),
            bodies: column(block, layout.bodies, capacity * layout.sizes.body),
        }
    }

    /// The slot of a live actor, lent out or not.
    #[inline(always)]
    pub(crate) fn slot_of<T>(&self, handle: Handle<T>) -> Option<usize> {
        slot_of(handle, self.first_place, self.generations)
    }

    /// The slot of a live actor that is not lent out.
    #[inline(always)]
    pub(crate) fn find<T>(&self, handle: Handle<T>) -> Option<usize> {
        self.slot_of(handle).filter(|&slot| slot != self.lent)
    }

    #[inline(always)]
    pub(super) fn handle<T>(&self, slot: usize) -> Handle<T> {
        Handle::new(self.first_place + slot as u32, self.generations[slot])
    }

    #[inline(always)]
    pub(super) fn record<T: Pod>(&self, slot: usize) -> &'a T {
        from_bytes(&self.records[slot * size_of::<T>()..(slot + 1) * size_of::<T>()])
    }

    #[inline(always)]
    pub(super) fn body<B: Pod>(&self, slot: usize) -> &'a B {
        from_bytes(&self.bodies[slot * size_of::<B>()..(slot + 1) * size_of::<B>()])
    }

    #[inline(always)]
    pub(crate) fn body_of<B: Pod>(&self, handle: Handle<Actor>) -> Option<&'a B> {
        Some(self.body(self.find(handle)?))
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.header.live as usize
    }

    pub(crate) fn retired(&self) -> usize {
        self.header.retired as usize
    }

    /// The generations, records and bodies of the slots that have ever been used.
    pub(crate) fn used(&self, sizes: Sizes) -> (&'a [u32], &'a [u8], &'a [u8]) {
        let used = self.header.used as usize;
        let (records, bodies) = (used * sizes.record, used * sizes.body);
        (&self.generations[..used], &self.records[..records], &self.bodies[..bodies])
    }

    /// The live slots from oldest to newest under `EvictOldest`, and none otherwise.
    pub(crate) fn by_age(&self) -> impl Iterator<Item = u32> + use<'a> {
        let links = self.links;
        let newer = |&slot: &u32| links[slot as usize].newer.checked_sub(1);
        core::iter::successors(self.header.ends.newer.checked_sub(1), newer)
    }
}

/// A column that knows where it lies, so that borrowing an item can mark it.
pub(super) struct Column<'a, T> {
    pub items: &'a mut [T],
    pub start: usize,
}

impl<'a, T: Pod> Column<'a, T> {
    /// Splits the column at `start` off the front of `bytes`, which then begins at `next`.
    #[inline(always)]
    fn split(bytes: &mut &'a mut [u8], start: usize, len: usize, next: usize) -> Self {
        let (column, rest) = core::mem::take(bytes).split_at_mut(next - start);
        *bytes = rest;
        Self { items: cast_slice_mut(&mut column[..len * size_of::<T>()]), start }
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Column<'_, T> {
        Column { items: self.items, start: self.start }
    }

    #[inline(always)]
    pub fn item_mut(&mut self, index: usize, marks: Marker<'_>) -> &mut T {
        let item = &mut self.items[index];
        marks.mark(self.start + index * size_of::<T>(), size_of::<T>());
        item
    }
}

impl Column<'_, u8> {
    #[inline(always)]
    pub fn bytes_mut(&mut self, slot: usize, size: usize, marks: Marker<'_>) -> &mut [u8] {
        let bytes = &mut self.items[slot * size..(slot + 1) * size];
        marks.mark(self.start + slot * size, size);
        bytes
    }

    #[inline(always)]
    pub fn value_mut<T: Pod>(&mut self, slot: usize, marks: Marker<'_>) -> &mut T {
        from_bytes_mut(self.bytes_mut(slot, size_of::<T>(), marks))
    }
}

/// A pool borrowed for writing. `PoolLayout` describes the columns.
pub struct RawMut<'a> {
    pub(super) first_place: u32,
    pub(super) floor: u32,
    pub(super) lent: usize,
    /// Whether an `each` is running over this pool.
    pub(super) in_pass: bool,
    /// Whether a slot has been released since `each` last looked.
    pub(super) released: bool,
    /// Whether this borrow has marked `header` and `full`, which every spawn and despawn writes.
    pub(super) header_marked: bool,
    pub(super) sizes: Sizes,
    pub(super) marks: Marker<'a>,
    pub(crate) counters: &'a mut Counters,
    pub(super) header: &'a mut Header,
    pub(super) full: Column<'a, u64>,
    pub(super) live: Column<'a, u64>,
    /// Needs no marks, since it is zero again before anything can read the block.
    pub(super) newborn: &'a mut [u64],
    pub(super) generations: Column<'a, u32>,
    pub(super) links: Column<'a, Link>,
    pub(super) records: Column<'a, u8>,
    pub(super) bodies: Column<'a, u8>,
}

impl<'a> RawMut<'a> {
    /// Borrows a pool, given just its own bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(
        layout: &PoolLayout,
        bytes: &'a mut [u8],
        marks: &'a Marks,
        counters: &'a mut Counters,
    ) -> Self {
        let &PoolLayout {
            capacity, sizes, live, newborn, generations, links, records, bodies, ..
        } = layout;
        let (header, mut bytes) = bytes.split_at_mut(size_of::<Header>());
        let (bytes, words) = (&mut bytes, capacity.div_ceil(64));
        Self {
            first_place: first_place(layout.name),
            floor: layout.floor,
            lent: NOT_LENT,
            in_pass: false,
            released: false,
            header_marked: false,
            sizes,
            marks: marks.marker(layout.end),
            counters,
            header: from_bytes_mut(header),
            full: Column::split(
                bytes,
                layout.start + size_of::<Header>(),
                words.div_ceil(64),
                live,
            ),
            live: Column::split(bytes, live, words, newborn),
            newborn: Column::split(bytes, newborn, words, generations).items,
            generations: Column::split(bytes, generations, capacity, links),
            links: Column::split(bytes, links, link_count(capacity, layout.policy), records),
            records: Column::split(bytes, records, capacity * sizes.record, bodies),
            bodies: Column::split(bytes, bodies, capacity * sizes.body, layout.end),
        }
    }

    #[inline(always)]
    pub(crate) fn as_ref(&self) -> RawRef<'_> {
        RawRef {
            first_place: self.first_place,
            lent: self.lent,
            header: self.header,
            live: self.live.items,
            generations: self.generations.items,
            links: self.links.items,
            records: self.records.items,
            bodies: self.bodies.items,
        }
    }

    pub(crate) fn is_lending(&self) -> bool {
        self.lent != NOT_LENT
    }

    /// A copy to hand to code that is out of line. Handing it `self` would force `self` into memory
    /// on the common path too.
    #[inline(always)]
    pub(super) fn reborrow(&mut self) -> RawMut<'_> {
        RawMut {
            counters: self.counters,
            header: self.header,
            full: self.full.reborrow(),
            live: self.live.reborrow(),
            newborn: self.newborn,
            generations: self.generations.reborrow(),
            links: self.links.reborrow(),
            records: self.records.reborrow(),
            bodies: self.bodies.reborrow(),
            ..*self
        }
    }

    /// Gives up the pool for one actor's record, which can then outlive it.
    #[inline(always)]
    pub(crate) fn into_record<T: Pod>(self, handle: Handle<T>) -> Option<&'a mut T> {
        let slot = self.as_ref().find(handle)?;
        self.marks.mark(self.records.start + slot * size_of::<T>(), size_of::<T>());
        Some(from_bytes_mut(&mut self.records.items[slot * size_of::<T>()..][..size_of::<T>()]))
    }

    #[inline(always)]
    pub(crate) fn body_mut<B: Pod>(&mut self, handle: Handle<Actor>) -> Option<&mut B> {
        let slot = self.as_ref().find(handle)?;
        Some(self.bodies.value_mut(slot, self.marks))
    }
}
