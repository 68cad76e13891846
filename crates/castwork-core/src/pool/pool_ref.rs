//! The typed face of a pool that is borrowed for reading.

use super::columns::typed;
use super::iter::Iter;
use super::raw::RawRef;
use crate::{Handle, Plain};
use core::{fmt, marker::PhantomData};

/// A pool of `T`s with bodies of type `B`, borrowed for reading.
///
/// Every look-up takes constant time, and every loop runs in order of slot.
pub struct PoolRef<'a, T, B = ()> {
    raw: RawRef<'a>,
    types: PhantomData<(&'a T, &'a B)>,
}

impl<T, B> Copy for PoolRef<'_, T, B> {}

impl<T, B> Clone for PoolRef<'_, T, B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T: Plain, B: Plain> PoolRef<'a, T, B> {
    #[inline(always)]
    pub(crate) fn new(raw: RawRef<'a>) -> Self {
        Self { raw, types: PhantomData }
    }

    /// How many actors are alive.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.raw.len()
    }

    /// Whether no actor is alive.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// How many slots there are.
    #[inline(always)]
    pub fn capacity(self) -> usize {
        self.raw.generations.len()
    }

    /// Whether the actor is alive.
    #[inline(always)]
    pub fn contains(self, handle: Handle<T>) -> bool {
        self.raw.slot_of(handle).is_some()
    }

    /// The actor's record.
    #[inline(always)]
    pub fn get(self, handle: Handle<T>) -> Option<&'a T> {
        Some(self.raw.record(self.raw.find(handle)?))
    }

    /// The actor's record and body.
    #[inline(always)]
    pub fn actor(self, handle: Handle<T>) -> Option<(&'a T, &'a B)> {
        let slot = self.raw.find(handle)?;
        Some((self.raw.record(slot), self.raw.body(slot)))
    }

    /// Every record. [`with_handles`](Iter::with_handles) adds the handles to any iterator.
    #[inline(always)]
    pub fn iter(self) -> Iter<'a, T, &'a [T]> {
        self.raw.walk(typed(self.raw.records, self.capacity()))
    }

    /// Every record with its body.
    #[inline(always)]
    pub fn actors(self) -> Iter<'a, T, (&'a [T], &'a [B])> {
        self.raw.walk((
            typed(self.raw.records, self.capacity()),
            typed(self.raw.bodies, self.capacity()),
        ))
    }
}

impl<'a, T: Plain, B: Plain> IntoIterator for PoolRef<'a, T, B> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T, &'a [T]>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Plain, B: Plain> fmt::Debug for PoolRef<'_, T, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().with_handles()).finish()
    }
}
