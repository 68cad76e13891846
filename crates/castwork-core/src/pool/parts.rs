//! One field of each record, for a pool whose kind is known only at run time.

use super::columns::{Columns, Handles, typed, typed_mut};
use super::iter::{Iter, Words};
use super::raw::{RawMut, RawRef};
use crate::{Actor, Handle, Plain};
use core::marker::PhantomData;
use core::mem::take;

/// The `P` at one offset of each record, as a column.
pub struct Strided<Bytes, P> {
    records: Bytes,
    stride: usize,
    offset: usize,
    part: PhantomData<P>,
}

impl<'a, P: Plain> Columns for Strided<&'a [u8], P> {
    type Item = &'a P;

    #[inline(always)]
    fn take_one(&mut self, skip: usize) -> &'a P {
        let (record, rest) = self.records[skip * self.stride..].split_at(self.stride);
        self.records = rest;
        bytemuck::from_bytes(&record[self.offset..][..size_of::<P>()])
    }

    #[inline(always)]
    fn take_run(&mut self, skip: usize, len: usize) -> impl Iterator<Item = &'a P> {
        let (records, rest) = self.records[skip * self.stride..].split_at(len * self.stride);
        self.records = rest;
        let mut run = Self { records, ..*self };
        (0..len).map(move |_| run.take_one(0))
    }
}

impl<'a, P: Plain> Columns for Strided<&'a mut [u8], P> {
    type Item = &'a mut P;

    #[inline(always)]
    fn take_one(&mut self, skip: usize) -> &'a mut P {
        let (record, rest) =
            take(&mut self.records)[skip * self.stride..].split_at_mut(self.stride);
        self.records = rest;
        bytemuck::from_bytes_mut(&mut record[self.offset..][..size_of::<P>()])
    }

    #[inline(always)]
    fn take_run(&mut self, skip: usize, len: usize) -> impl Iterator<Item = &'a mut P> {
        let (records, rest) =
            take(&mut self.records)[skip * self.stride..].split_at_mut(len * self.stride);
        self.records = rest;
        let mut run = Self { records, ..*self };
        (0..len).map(move |_| run.take_one(0))
    }
}

type Walk<'a, C> = Iter<'a, Actor, (Handles<'a, Actor>, C)>;
type PartWalk<'a, Bytes, P, Bodies> = Walk<'a, (Strided<Bytes, P>, Bodies)>;

impl<'a> RawRef<'a> {
    #[inline(always)]
    pub(crate) fn parts<P: Plain, B: Plain>(
        self,
        stride: usize,
        offset: usize,
    ) -> PartWalk<'a, &'a [u8], P, &'a [B]> {
        let parts = Strided { records: self.records, stride, offset, part: PhantomData };
        self.walk((parts, typed(self.bodies, self.generations.len()))).with_handles()
    }

    #[inline(always)]
    pub(super) fn walk<T, C>(self, columns: C) -> Iter<'a, T, C> {
        let words =
            Words { live: &self.live[..self.words_in_use()], lent: self.lent, next_slot: 0 };
        Iter::new(words, self.first_place, self.generations, columns)
    }
}

impl RawMut<'_> {
    #[inline(always)]
    pub(crate) fn part<P: Plain>(&self, handle: Handle<Actor>, offset: usize) -> Option<&P> {
        let at = self.as_ref().find(handle)? * self.sizes.record + offset;
        Some(bytemuck::from_bytes(&self.records.items[at..at + size_of::<P>()]))
    }

    #[inline(always)]
    pub(crate) fn part_mut<P: Plain>(
        &mut self,
        handle: Handle<Actor>,
        offset: usize,
    ) -> Option<&mut P> {
        let at = self.as_ref().find(handle)? * self.sizes.record + offset;
        self.marks.mark_span(self.records.start + at..self.records.start + at + size_of::<P>());
        Some(bytemuck::from_bytes_mut(&mut self.records.items[at..at + size_of::<P>()]))
    }

    #[inline(always)]
    pub(crate) fn parts_mut<P: Plain, B: Plain>(
        &mut self,
        offset: usize,
    ) -> PartWalk<'_, &mut [u8], P, &mut [B]> {
        let stride = self.sizes.record;
        self.mark_live(&self.records, stride);
        self.mark_live(&self.bodies, size_of::<B>());
        self.walk_mut(|records, bodies| {
            (Strided { records, stride, offset, part: PhantomData }, bodies)
        })
        .with_handles()
    }

    #[inline]
    pub(crate) fn retain_parts<P: Plain>(
        &mut self,
        offset: usize,
        keep: &mut impl FnMut(Handle<Actor>, &mut P) -> bool,
    ) {
        self.retain(self.sizes, |raw, slot| {
            let handle = raw.as_ref().handle(slot);
            raw.part_mut(handle, offset).is_none_or(|part| keep(handle, part))
        });
    }

    #[inline(always)]
    pub(crate) fn all_bodies_mut<B: Plain>(&mut self) -> Walk<'_, &mut [B]> {
        self.mark_live(&self.bodies, size_of::<B>());
        self.walk_mut(|_, bodies| bodies).with_handles()
    }

    /// The caller has marked the columns that it will change.
    #[inline(always)]
    pub(super) fn walk_mut<'s, T, B: Plain, C>(
        &'s mut self,
        columns: impl FnOnce(&'s mut [u8], &'s mut [B]) -> C,
    ) -> Iter<'s, T, C> {
        let (words_in_use, capacity) = (self.as_ref().words_in_use(), self.generations.items.len());
        let words = Words { live: &self.live.items[..words_in_use], lent: self.lent, next_slot: 0 };
        let columns = columns(self.records.items, typed_mut(self.bodies.items, capacity));
        Iter::new(words, self.first_place, self.generations.items, columns)
    }
}
