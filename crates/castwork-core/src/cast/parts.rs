//! Parts: a struct that several kinds hold, reached through any handle.

use super::checks::part_offset;
use super::{AnyCast, Target, direct};
use crate::pool::{RawMut, RawRef};
use crate::{Actor, GAME_NAMES, Handle, Plain};
use core::marker::PhantomData;

struct Table<C, P>(PhantomData<(C, P)>);

const ABSENT: u32 = u32::MAX;

impl<C: AnyCast, P: Plain> Table<C, P> {
    /// Where the part lies in each kind's record. A generic constant cannot have the cast's length.
    const OFFSETS: &'static [u32; GAME_NAMES as usize] = &{
        let (mut offsets, mut index, mut is_held) = ([ABSENT; _], 0, false);
        while index < C::SCHEMA.kinds.len() {
            if let Some(offset) = part_offset(C::SCHEMA.kinds[index].record, P::TYPE) {
                (offsets[index], is_held) = (offset as u32, true);
            }
            index += 1;
        }
        super::checks::check_part(P::TYPE, is_held);
        offsets
    };

    #[inline(always)]
    fn offset(index: usize) -> Option<usize> {
        Self::OFFSETS.get(index).filter(|&&offset| offset != ABSENT).map(|&offset| offset as usize)
    }
}

/// Whether the handle's kind has the part.
#[inline]
pub fn kind_has<C: AnyCast, P: Plain>(handle: Handle<Actor>) -> bool {
    C::LAYOUT.index_of(handle.store_number()).and_then(Table::<C, P>::offset).is_some()
}

/// Every actor that has the part, given a way to each pool.
#[inline]
fn all<'a, C: AnyCast, P: Plain>(
    pool: impl Fn(usize) -> RawRef<'a>,
) -> impl Iterator<Item = (Handle<Actor>, &'a P, &'a C::Body)> {
    let holders =
        (0..C::KINDS.len()).filter_map(|index| Some((index, Table::<C, P>::offset(index)?)));
    let each = holders.flat_map(move |(index, offset)| {
        pool(index).parts(C::SCHEMA.kinds[index].record.size, offset)
    });
    each.map(|(handle, (part, body))| (handle, part, body))
}

/// For a `Cast`.
pub mod of_direct {
    use super::{Actor, AnyCast, Handle, Plain, Table, Target, direct};

    #[inline(always)]
    fn locate<C: AnyCast, P: Plain, T: Target<C>>(cast: &C, handle: Handle<T>) -> Option<usize> {
        let index = T::index(handle)?;
        let offset = Table::<C, P>::offset(index)?;
        Some(cast.arena().record_at(&C::LAYOUT.pools[index], handle)? + offset)
    }

    #[inline(always)]
    pub fn part<C: AnyCast, P: Plain, T: Target<C>>(cast: &C, handle: Handle<T>) -> Option<&P> {
        Some(cast.arena().value(locate::<C, P, T>(cast, handle)?))
    }

    #[inline(always)]
    pub fn part_mut<C: AnyCast, P: Plain, T: Target<C>>(
        cast: &mut C,
        handle: Handle<T>,
    ) -> Option<&mut P> {
        let at = locate::<C, P, T>(cast, handle)?;
        Some(bytemuck::from_bytes_mut(cast.arena_mut().bytes_at(at, size_of::<P>())))
    }

    #[inline]
    pub fn parts<C: AnyCast, P: Plain>(
        cast: &C,
    ) -> impl Iterator<Item = (Handle<Actor>, &P, &C::Body)> {
        super::all::<C, P>(|index| direct::raw(cast, index))
    }
}

/// For a `View`.
pub mod of_view {
    use super::{Actor, AnyCast, Handle, Plain, Table, Target};

    #[inline(always)]
    pub fn part<'v, 'a: 'v, C: AnyCast, P: Plain, T: Target<C>>(
        view: &'v C::View<'a>,
        handle: Handle<T>,
    ) -> Option<&'v P> {
        let offset = Table::<C, P>::offset(T::index(handle)?)?;
        T::pool_in(view, handle)?.part(handle.retype(), offset)
    }

    #[inline(always)]
    pub fn part_mut<'v, 'a: 'v, C: AnyCast, P: Plain, T: Target<C>>(
        view: &'v mut C::View<'a>,
        handle: Handle<T>,
    ) -> Option<&'v mut P> {
        let offset = Table::<C, P>::offset(T::index(handle)?)?;
        T::pool_in_mut(view, handle)?.part_mut(handle.retype(), offset)
    }

    #[inline]
    pub fn parts<'v, 'a: 'v, C: AnyCast, P: Plain>(
        view: &'v C::View<'a>,
    ) -> impl Iterator<Item = (Handle<Actor>, &'v P, &'v C::Body)> {
        super::all::<C, P>(move |index| C::pool_in(view, index).as_ref())
    }
}

/// `pools` has each kind's, in order.
#[inline]
pub fn parts_mut<'v, 'a: 'v, C: AnyCast, P: Plain>(
    pools: impl IntoIterator<Item = &'v mut RawMut<'a>>,
) -> impl Iterator<Item = (Handle<Actor>, &'v mut P, &'v mut C::Body)> {
    let each = holders::<C, P>(pools).flat_map(|(pool, offset)| pool.parts_mut(offset));
    each.map(|(handle, (part, body))| (handle, part, body))
}

#[inline]
pub fn retain_parts<'v, 'a: 'v, C: AnyCast, P: Plain>(
    pools: impl IntoIterator<Item = &'v mut RawMut<'a>>,
    mut keep: impl FnMut(Handle<Actor>, &mut P) -> bool,
) {
    holders::<C, P>(pools).for_each(|(pool, offset)| pool.retain_parts(offset, &mut keep));
}

/// The pools whose kinds have the part, each with its offset.
#[inline]
fn holders<'v, 'a: 'v, C: AnyCast, P: Plain>(
    pools: impl IntoIterator<Item = &'v mut RawMut<'a>>,
) -> impl Iterator<Item = (&'v mut RawMut<'a>, usize)> {
    pools
        .into_iter()
        .enumerate()
        .filter_map(|(index, pool)| Some((pool, Table::<C, P>::offset(index)?)))
}
