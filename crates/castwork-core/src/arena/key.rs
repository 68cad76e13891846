//! Keys to the game's own pools, and lending those pools.

use super::directory::{Directory, TAG_BYTES};
use super::{Arena, ArenaError, PoolPlan};
use crate::block::Marks;
use crate::pool::{PoolLayout, RawMut, RawRef, Sizes};
use crate::schema::{Shared, Type};
use crate::{Actor, Handle, Plain, Policy, PoolMut, PoolRef, StoreName};
use alloc::string::ToString;
use core::{fmt, marker::PhantomData};

/// The key to one of the game's own pools, in a bare [`Arena`] or in a cast's `spare:` bytes.
///
/// A key is only a name and a type, so it works on a clone or a loaded copy of the arena too.
///
/// ```
/// use castwork::{Arena, Policy, Pool, StoreName};
///
/// let mut arena = Arena::new(4096);
/// let scores = Pool::<u32>::with_capacity(&mut arena, StoreName::game(0), 8, Policy::Reject)?;
/// let times = Pool::<f32>::with_capacity(&mut arena, StoreName::game(1), 8, Policy::Reject)?;
///
/// let (mut scores, mut times) = arena.lend((scores, times))?;
/// let best = scores.spawn(900)?;
/// times.spawn(61.5)?;
/// assert_eq!(scores.get(best), Some(&900));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Pool<T> {
    name: StoreName,
    kind: PhantomData<fn() -> T>,
}

impl<T: Plain> Pool<T> {
    /// Reserves a pool of `capacity` slots. It fails if the name is taken or the arena is too small.
    pub fn with_capacity(
        arena: &mut Arena,
        name: StoreName,
        capacity: usize,
        policy: Policy,
    ) -> Result<Self, ArenaError> {
        Self::reserve(arena, None, name, capacity, policy)
    }

    /// Reserves a pool inside a [carve](Arena::carve). It lasts until the carve is reset.
    pub fn in_carve(
        arena: &mut Arena,
        carve: StoreName,
        name: StoreName,
        capacity: usize,
        policy: Policy,
    ) -> Result<Self, ArenaError> {
        Self::reserve(arena, Some(carve), name, capacity, policy)
    }

    fn reserve(
        arena: &mut Arena,
        carve: Option<StoreName>,
        name: StoreName,
        capacity: usize,
        policy: Policy,
    ) -> Result<Self, ArenaError> {
        let (record, floor) = (Shared::Static(T::TYPE), arena.floor());
        arena.reserve_pool(PoolPlan { name, carve, record, capacity, policy, floor })?;
        Ok(Self::named(name))
    }

    /// The key to a pool that is reserved elsewhere, or that came with a loaded game.
    pub const fn named(name: StoreName) -> Self {
        Self { name, kind: PhantomData }
    }

    /// The bytes that such a pool takes from an arena or a carve.
    pub const fn bytes(capacity: usize, policy: Policy) -> usize {
        let layout = PoolLayout::new(StoreName::game(0), capacity, policy, Sizes::of::<T, ()>(), 0);
        layout.bytes().saturating_add(TAG_BYTES)
    }

    /// The pool's name.
    pub const fn name(self) -> StoreName {
        self.name
    }

    /// The handle with its type restored, if it points into this pool.
    pub fn downcast(self, handle: Handle<Actor>) -> Option<Handle<T>> {
        (handle.store() == Some(self.name)).then_some(handle.retype())
    }
}

impl<T> Copy for Pool<T> {}

impl<T> Clone for Pool<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Plain> fmt::Debug for Pool<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pool<{}>({})", T::TYPE, self.name)
    }
}

impl Directory {
    /// The entry and layout of the pool that a key names.
    #[inline]
    fn open(&self, name: StoreName, asked: &Type) -> Result<(usize, &PoolLayout), ArenaError> {
        let pool = self.find(name).and_then(|(index, place)| {
            Some((index, place.pool.as_ref()?, self.entries[index].record.as_deref()?))
        });
        let (index, layout, holds) = pool.ok_or(ArenaError::NoSuchPool(name))?;
        if !holds.same_shape(asked) {
            return Err(ArenaError::WrongType {
                name,
                holds: holds.to_string(),
                asked: asked.to_string(),
            });
        }
        Ok((index, layout))
    }
}

impl Arena {
    /// One of the game's own pools, for reading.
    #[inline]
    pub fn pool<T: Plain>(&self, key: Pool<T>) -> Result<PoolRef<'_, T>, ArenaError> {
        let (_, layout) = self.own.open(key.name, T::TYPE)?;
        Ok(PoolRef::new(RawRef::new(layout, self.block.chunks.bytes())))
    }

    /// The pool of one key, or the pools of a tuple of up to 8 keys, for writing. Finding a pool
    /// costs a search by name, so lend it once outside a loop.
    #[inline]
    pub fn lend<K: Keys>(&mut self, keys: K) -> Result<K::Pools<'_>, ArenaError> {
        let bytes = &mut self.block.chunks.bytes_mut()[self.own.spare.start..];
        keys.lend(Spare { bytes, directory: &mut self.own, marks: &self.block.marks })
    }
}

/// The game's own pools, as the `spare` field of a cast's view.
pub struct Spare<'a> {
    /// The block from the start of its spare bytes.
    pub(super) bytes: &'a mut [u8],
    pub(super) directory: &'a mut Directory,
    pub(super) marks: &'a Marks,
}

impl<'a> Spare<'a> {
    /// Lends pools as [`Arena::lend`] does.
    #[inline]
    pub fn lend<K: Keys>(&mut self, keys: K) -> Result<K::Pools<'_>, ArenaError> {
        keys.lend(Spare { bytes: self.bytes, directory: self.directory, marks: self.marks })
    }

    #[inline]
    fn split<const N: usize>(
        self,
        keys: [(StoreName, &Type); N],
    ) -> Result<[RawMut<'a>; N], ArenaError> {
        let mut found = [None; N];
        for (at, (name, asked)) in keys.into_iter().enumerate() {
            if keys[..at].iter().any(|&(earlier, _)| earlier == name) {
                return Err(ArenaError::LentTwice(name));
            }
            found[at] =
                Some(self.directory.open(name, asked).map(|(index, layout)| (index, *layout))?);
        }
        let found = found.map(|pool| pool.expect("every key was opened"));

        let offset = self.directory.spare.start;
        let bytes = self
            .bytes
            .get_disjoint_mut(found.map(|(_, pool)| pool.start - offset..pool.end - offset));
        let entries = self.directory.entries.get_disjoint_mut(found.map(|(index, _)| index));
        let mut parts = bytes.into_iter().flatten().zip(entries.into_iter().flatten());
        Ok(found.map(|(_, layout)| {
            let (bytes, entry) = parts.next().expect("pools of different names do not overlap");
            RawMut::new(&layout, bytes, self.marks, &mut entry.counters)
        }))
    }
}

/// A [`Pool`] key, or a tuple of them: what [`Arena::lend`] takes.
pub trait Keys {
    /// A [`PoolMut`], or a tuple of them.
    type Pools<'a>;

    #[doc(hidden)]
    fn lend(self, spare: Spare<'_>) -> Result<Self::Pools<'_>, ArenaError>;
}

impl<T: Plain> Keys for Pool<T> {
    type Pools<'a> = PoolMut<'a, T>;

    #[inline]
    fn lend(self, spare: Spare<'_>) -> Result<PoolMut<'_, T>, ArenaError> {
        let [raw] = spare.split([(self.name, T::TYPE)])?;
        Ok(PoolMut::new(raw))
    }
}

macro_rules! tuples {
    ($(($($T:ident $key:ident),*))*) => {$(
        impl<$($T: Plain),*> Keys for ($(Pool<$T>,)*) {
            type Pools<'a> = ($(PoolMut<'a, $T>,)*);

            #[inline]
            fn lend(self, spare: Spare<'_>) -> Result<Self::Pools<'_>, ArenaError> {
                let ($($key,)*) = self;
                let [$($key),*] = spare.split([$(($key.name, $T::TYPE)),*])?;
                Ok(($(PoolMut::new($key),)*))
            }
        }
    )*};
}

tuples! {
    (A a, B b)
    (A a, B b, C c)
    (A a, B b, C c, D d)
    (A a, B b, C c, D d, E e)
    (A a, B b, C c, D d, E e, F f)
    (A a, B b, C c, D d, E e, F f, G g)
    (A a, B b, C c, D d, E e, F f, G g, H h)
}
