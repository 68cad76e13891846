//! The methods of a `Cast`. Each borrows just the pool that it needs, at a constant offset.

use super::{ActorKind, AnyCast, BodyOf, Target};
use crate::pool::{RawMut, RawRef};
use crate::schema::GridSchema;
use crate::{Actor, Arena, Grid, Handle, Plain, PoolMut, PoolRef, Stats};

pub fn new<C: AnyCast>() -> Arena {
    let mut arena = Arena::__of(C::LAYOUT);
    // In place, since the globals may be larger than the stack.
    arena.value_mut::<C::Globals>(0).write_defaults();
    arena
}

#[inline(always)]
pub(super) fn raw<C: AnyCast>(cast: &C, index: usize) -> RawRef<'_> {
    cast.arena().raw(&C::LAYOUT.pools[index])
}

#[inline(always)]
fn raw_mut<C: AnyCast>(cast: &mut C, index: usize) -> RawMut<'_> {
    cast.arena_mut().raw_mut(&C::LAYOUT.pools[index], index)
}

#[inline(always)]
pub fn pool<K: ActorKind>(cast: &K::Cast) -> PoolRef<'_, K, BodyOf<K>> {
    PoolRef::new(raw(cast, K::INDEX))
}

#[inline(always)]
pub fn pool_mut<K: ActorKind>(cast: &mut K::Cast) -> PoolMut<'_, K, BodyOf<K>> {
    PoolMut::new(raw_mut(cast, K::INDEX))
}

#[inline(always)]
pub fn get_mut<K: ActorKind>(cast: &mut K::Cast, handle: Handle<K>) -> Option<&mut K> {
    raw_mut(cast, K::INDEX).into_record(handle)
}

#[inline(always)]
pub fn body<C: AnyCast, T: Target<C>>(cast: &C, handle: Handle<T>) -> Option<&C::Body> {
    let at = cast.arena().body_at(&C::LAYOUT.pools[T::index(handle)?], handle)?;
    Some(cast.arena().value(at))
}

#[inline(always)]
pub fn body_mut<C: AnyCast, T: Target<C>>(cast: &mut C, handle: Handle<T>) -> Option<&mut C::Body> {
    let at = cast.arena().body_at(&C::LAYOUT.pools[T::index(handle)?], handle)?;
    Some(cast.arena_mut().value_mut(at))
}

#[inline(always)]
pub fn kind_of<C: AnyCast, T: Target<C>>(cast: &C, handle: Handle<T>) -> Option<C::Kind> {
    let index = T::index(handle)?;
    cast.arena().body_at(&C::LAYOUT.pools[index], handle).map(|_| C::KINDS[index])
}

#[inline(always)]
pub fn despawn<C: AnyCast, T: Target<C>>(cast: &mut C, handle: Handle<T>) -> bool {
    T::despawn(cast, handle)
}

/// One arm of `despawn_at`, kept out of line so that a cast of many kinds stays small.
#[inline(never)]
pub fn despawn_as<K: ActorKind>(cast: &mut K::Cast, handle: Handle<Actor>) -> bool {
    despawn(cast, handle.retype::<K>())
}

#[inline]
pub fn bodies<C: AnyCast>(cast: &C) -> impl Iterator<Item = (C::Kind, Handle<Actor>, &C::Body)> {
    bodies_in::<C>(|index| raw(cast, index))
}

/// Every actor's body, given a way to each pool.
#[inline]
pub(super) fn bodies_in<'a, C: AnyCast>(
    pool: impl Fn(usize) -> RawRef<'a>,
) -> impl Iterator<Item = (C::Kind, Handle<Actor>, &'a C::Body)> {
    C::KINDS.iter().enumerate().flat_map(move |(index, &kind)| {
        // A record type of no size reads no record.
        let actors = PoolRef::<(), C::Body>::new(pool(index)).actors().with_handles();
        actors.map(move |(handle, ((), body))| (kind, handle.retype(), body))
    })
}

#[inline]
pub fn globals<C: AnyCast>(cast: &C) -> &C::Globals {
    cast.arena().value(0)
}

#[inline]
pub fn globals_mut<C: AnyCast>(cast: &mut C) -> &mut C::Globals {
    cast.arena_mut().value_mut(0)
}

pub fn stats<const N: usize>(arena: &Arena) -> [Stats; N] {
    core::array::from_fn(|index| arena.kind_stats(index))
}

pub fn start_grid<T: Plain>(arena: &mut Arena) {
    let cell = T::initial();
    // Zeroes are there already, and writing them would make the system commit the memory.
    if bytemuck::bytes_of(&cell).iter().any(|&byte| byte != 0) {
        bytemuck::cast_slice_mut(arena.grid_bytes_mut()).fill(cell);
    }
}

#[inline(always)]
pub(super) const fn grid_schema<C: AnyCast>() -> GridSchema {
    C::SCHEMA.grid.expect("only a cast with a grid asks")
}

#[inline(always)]
pub fn grid<C: AnyCast, T: Plain>(cast: &C) -> Grid<'_, T> {
    Grid::new(cast.arena().grid_bytes(), grid_schema::<C>())
}
