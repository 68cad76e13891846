//! Splitting a cast into its view, and the view's methods.

use super::{ActorKind, AnyCast, BodyOf, Target, direct};
use crate::arena::Parts;
use crate::block::Marker;
use crate::pool::{PoolLayout, RawMut};
use crate::{Actor, GridMut, Handle, Plain, PoolMut, Spare};
use core::mem::take;
use core::ops::{Deref, DerefMut};

/// A cast's globals, as the `globals` field of its view. They count as changed only when written.
pub struct Globals<'a, G> {
    value: &'a mut G,
    marks: Marker<'a>,
}

impl<G> Deref for Globals<'_, G> {
    type Target = G;

    #[inline(always)]
    fn deref(&self) -> &G {
        self.value
    }
}

impl<G> DerefMut for Globals<'_, G> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut G {
        self.marks.mark(0, size_of::<G>());
        self.value
    }
}

/// Hands out a cast's stores in the order that they lie: globals, grid, each pool, the spare bytes.
pub struct Splitter<'a>(Parts<'a>);

impl<'a> Splitter<'a> {
    #[inline(always)]
    pub fn new<C: AnyCast>(cast: &'a mut C) -> Self {
        Self(cast.arena_mut().parts(C::LAYOUT.spare_start))
    }

    #[inline(always)]
    fn split(&mut self, len: usize) -> &'a mut [u8] {
        let (front, rest) = take(&mut self.0.bytes).split_at_mut(len);
        self.0.bytes = rest;
        front
    }

    #[inline(always)]
    pub fn globals<C: AnyCast>(&mut self) -> Globals<'a, C::Globals> {
        let bytes = &mut self.split(C::LAYOUT.grid().start)[..size_of::<C::Globals>()];
        Globals {
            value: bytemuck::from_bytes_mut(bytes),
            marks: self.0.marks.marker(size_of::<C::Globals>()),
        }
    }

    #[inline(always)]
    pub fn grid<C: AnyCast, T: Plain>(&mut self) -> GridMut<'a, T> {
        let (place, end) = (C::LAYOUT.grid(), C::LAYOUT.pools[0].start);
        let bytes = &mut self.split(end - place.start)[..place.len()];
        GridMut::new(bytes, direct::grid_schema::<C>(), place.start, self.0.marks.marker(end))
    }

    #[inline(always)]
    pub fn pool<K: ActorKind>(&mut self) -> PoolMut<'a, K, BodyOf<K>> {
        PoolMut::new(self.raw(super::layout_of::<K>()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn raw(&mut self, layout: &PoolLayout) -> RawMut<'a> {
        let bytes = self.split(layout.bytes());
        let counters = self.0.counters.split_off_first_mut().expect("each pool has counters");
        RawMut::new(layout, bytes, self.0.marks, counters)
    }

    #[inline(always)]
    pub fn spare(self) -> Spare<'a> {
        self.0.spare
    }
}

#[inline(always)]
pub fn raw<'v, 'a, T: Plain, B: Plain>(pool: &'v PoolMut<'a, T, B>) -> &'v RawMut<'a> {
    &pool.raw
}

#[inline(always)]
pub fn raw_mut<'v, 'a, T: Plain, B: Plain>(pool: &'v mut PoolMut<'a, T, B>) -> &'v mut RawMut<'a> {
    &mut pool.raw
}

#[inline(always)]
pub fn body<'v, 'a: 'v, C: AnyCast, T: Target<C>>(
    view: &'v C::View<'a>,
    handle: Handle<T>,
) -> Option<&'v C::Body> {
    T::pool_in(view, handle)?.as_ref().body_of(handle.retype())
}

#[inline(always)]
pub fn body_mut<'v, 'a: 'v, C: AnyCast, T: Target<C>>(
    view: &'v mut C::View<'a>,
    handle: Handle<T>,
) -> Option<&'v mut C::Body> {
    T::pool_in_mut(view, handle)?.body_mut(handle.retype())
}

#[inline(always)]
pub fn kind_of<C: AnyCast, T: Target<C>>(view: &C::View<'_>, handle: Handle<T>) -> Option<C::Kind> {
    T::pool_in(view, handle)?.as_ref().slot_of(handle)?;
    Some(C::KINDS[T::index(handle)?])
}

#[inline(always)]
pub fn despawn<C: AnyCast, T: Target<C>>(view: &mut C::View<'_>, handle: Handle<T>) -> bool {
    T::despawn_in(view, handle)
}

/// Whether `each` has lent out an actor.
pub fn is_lending<C: AnyCast>(view: &C::View<'_>) -> bool {
    (0..C::KINDS.len()).any(|index| C::pool_in(view, index).is_lending())
}

/// One arm of `despawn_in`, kept out of line so that a cast of many kinds stays small.
#[inline(never)]
pub fn despawn_as<K: ActorKind>(
    pool: &mut PoolMut<'_, K, BodyOf<K>>,
    handle: Handle<Actor>,
) -> bool {
    pool.despawn(handle.retype())
}

#[inline]
pub fn bodies<'v, 'a: 'v, C: AnyCast>(
    view: &'v C::View<'a>,
) -> impl Iterator<Item = (C::Kind, Handle<Actor>, &'v C::Body)> {
    direct::bodies_in::<C>(move |index| C::pool_in(view, index).as_ref())
}

/// `pools` has each kind's, in order.
#[inline]
pub fn bodies_mut<'v, 'a: 'v, C: AnyCast>(
    pools: impl IntoIterator<Item = &'v mut RawMut<'a>>,
) -> impl Iterator<Item = (C::Kind, Handle<Actor>, &'v mut C::Body)> {
    let each = pools.into_iter().zip(C::KINDS);
    each.flat_map(|(pool, &kind)| {
        pool.all_bodies_mut().map(move |(handle, body)| (kind, handle, body))
    })
}
