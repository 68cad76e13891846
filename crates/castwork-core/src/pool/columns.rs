//! The columns that a loop walks, as typed slices.

use crate::{Handle, Plain};
use alloc::boxed::Box;
use core::marker::PhantomData;
use core::mem::take;

/// Parallel columns that hand out items from the front, which is how mutable ones stay safe.
pub trait Columns {
    type Item;

    /// Skips some items and takes the next.
    fn take_one(&mut self, skip: usize) -> Self::Item;

    /// Skips some items and takes the next `len`.
    fn take_run(&mut self, skip: usize, len: usize) -> impl Iterator<Item = Self::Item>;
}

impl<'a, T> Columns for &'a [T] {
    type Item = &'a T;

    #[inline(always)]
    fn take_one(&mut self, skip: usize) -> &'a T {
        let item = &self[skip];
        *self = &self[skip + 1..];
        item
    }

    #[inline(always)]
    fn take_run(&mut self, skip: usize, len: usize) -> impl Iterator<Item = &'a T> {
        let (run, rest) = self[skip..].split_at(len);
        *self = rest;
        run.iter()
    }
}

impl<'a, T> Columns for &'a mut [T] {
    type Item = &'a mut T;

    #[inline(always)]
    fn take_one(&mut self, skip: usize) -> &'a mut T {
        let items = take(self);
        assert!(skip < items.len());
        let (taken, rest) = items.split_at_mut(skip + 1);
        *self = rest;
        &mut taken[skip]
    }

    #[inline(always)]
    fn take_run(&mut self, skip: usize, len: usize) -> impl Iterator<Item = &'a mut T> {
        let (run, rest) = take(self)[skip..].split_at_mut(len);
        *self = rest;
        run.iter_mut()
    }
}

/// The handles of a pool's slots, as a column.
pub struct Handles<'a, T> {
    pub(super) place: u32,
    pub(super) generations: &'a [u32],
    pub(super) kind: PhantomData<fn() -> T>,
}

impl<T> Columns for Handles<'_, T> {
    type Item = Handle<T>;

    #[inline(always)]
    fn take_one(&mut self, skip: usize) -> Handle<T> {
        self.place += skip as u32 + 1;
        Handle::new(self.place - 1, *self.generations.take_one(skip))
    }

    #[inline(always)]
    fn take_run(&mut self, skip: usize, len: usize) -> impl Iterator<Item = Handle<T>> {
        let first = self.place + skip as u32;
        self.place = first + len as u32;
        let generations = self.generations.take_run(skip, len).enumerate();
        generations.map(move |(index, &generation)| Handle::new(first + index as u32, generation))
    }
}

impl<A: Columns, B: Columns> Columns for (A, B) {
    type Item = (A::Item, B::Item);

    #[inline(always)]
    fn take_one(&mut self, skip: usize) -> Self::Item {
        (self.0.take_one(skip), self.1.take_one(skip))
    }

    #[inline(always)]
    fn take_run(&mut self, skip: usize, len: usize) -> impl Iterator<Item = Self::Item> {
        self.0.take_run(skip, len).zip(self.1.take_run(skip, len))
    }
}

/// A column's bytes as `capacity` values.
#[inline(always)]
pub(crate) fn typed<T: Plain>(bytes: &[u8], capacity: usize) -> &[T] {
    if size_of::<T>() == 0 { sizeless(capacity) } else { &bytemuck::cast_slice(bytes)[..capacity] }
}

#[inline(always)]
pub(crate) fn typed_mut<T: Plain>(bytes: &mut [u8], capacity: usize) -> &mut [T] {
    if size_of::<T>() == 0 {
        sizeless(capacity)
    } else {
        &mut bytemuck::cast_slice_mut(bytes)[..capacity]
    }
}

/// Values of no size cannot be counted from their bytes. Boxing them allocates nothing.
#[inline(always)]
fn sizeless<'a, T: Plain>(len: usize) -> &'a mut [T] {
    Box::leak(bytemuck::zeroed_slice_box(len))
}
