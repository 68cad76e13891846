//! Lending one actor beside everything else.
//!
//! The actor is copied out, its slot is hidden from look-ups, and the copy is written back. That is
//! what lets `rest` be the ordinary view, with no second type for a view that has a hole in it.

use super::columns::{typed, typed_mut};
use super::raw::{Column, NOT_LENT};
use super::{PoolMut, Sizes};
use crate::block::Marker;
use crate::{Handle, Plain, bits};
use bytemuck::bytes_of;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

/// The actor that `each` is visiting. It derefs to the record.
///
/// A pass visits, in order of slot, the actors that were alive when it began and still are. An
/// actor spawned during the pass waits for the next one, whichever slot it takes.
///
/// While an actor is lent, `rest` counts it as alive and can despawn it, but passes over it in
/// loops, gives `None` for its record and body, and never evicts it. If the closure panics, its
/// changes to the lent actor are dropped, and everything else stands.
pub struct Me<T, B = ()> {
    /// The actor's body.
    pub body: B,
    record: T,
    handle: Handle<T>,
    record_changed: bool,
    despawned: bool,
}

impl<T, B> Me<T, B> {
    /// The actor's own handle.
    #[inline(always)]
    pub fn handle(&self) -> Handle<T> {
        self.handle
    }

    /// Despawns the actor when the closure returns.
    #[inline(always)]
    pub fn despawn(&mut self) {
        self.despawned = true;
    }

    /// The record and the body at once, to pass to a function that changes both.
    #[inline(always)]
    pub fn parts(&mut self) -> (&mut T, &mut B) {
        self.record_changed = true;
        (&mut self.record, &mut self.body)
    }
}

impl<T, B> Deref for Me<T, B> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.record
    }
}

impl<T, B> DerefMut for Me<T, B> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.parts().0
    }
}

impl<T: Plain, B: Plain> PoolMut<'_, T, B> {
    /// Lends each actor in turn, beside the rest of this pool. [`Me`] gives the rules of a pass.
    ///
    /// ```
    /// # castwork::cast! { orcs: Orc [8] { hp: u32 } }
    /// # let mut cast = Cast::new();
    /// let orc = cast.spawn(Orc { hp: 3 })?;
    /// cast.spawn(Orc { hp: 5 })?;
    /// cast.view().orcs.each(|me, others| {
    ///     if others.iter().any(|other| other.hp > me.hp) {
    ///         me.despawn();
    ///     }
    /// });
    /// assert!(!cast.contains(orc));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// If `each` is already running over this pool.
    #[inline]
    pub fn each(&mut self, visit: impl FnMut(&mut Me<T, B>, &mut PoolMut<'_, T, B>)) {
        each(self, |pool| pool, visit);
    }
}

/// A running pass, which leaves the pool in order however it ends.
struct Pass<'w, 'a, W, T: Plain, B: Plain, P: Fn(&mut W) -> &mut PoolMut<'a, T, B>> {
    world: &'w mut W,
    pool: P,
    types: PhantomData<PoolMut<'a, T, B>>,
}

impl<'a, W, T: Plain, B: Plain, P: Fn(&mut W) -> &mut PoolMut<'a, T, B>> Drop
    for Pass<'_, 'a, W, T, B, P>
{
    #[inline(always)]
    fn drop(&mut self) {
        let raw = &mut (self.pool)(self.world).raw;
        raw.lent = NOT_LENT;
        raw.in_pass = false;
        raw.newborn[..(raw.header.used as usize).div_ceil(64)].fill(0);
    }
}

/// Visits the actors of the pool that `pool` picks out of `world`.
///
/// Callers give the game's closure a `world` of any lifetime, so that the compiler refuses to let
/// it swap the pool for another cast's, which would take the actor that is written back.
#[inline]
pub fn each<'a, W, T: Plain, B: Plain>(
    world: &mut W,
    pool: impl Fn(&mut W) -> &mut PoolMut<'a, T, B>,
    mut visit: impl FnMut(&mut Me<T, B>, &mut W),
) {
    let raw = &mut pool(world).raw;
    assert!(
        !raw.in_pass,
        "`each` is already running over the `{}` pool: loop over the others with `actors_mut`",
        T::TYPE.name
    );
    (raw.in_pass, raw.released) = (true, false);
    let header = &raw const *raw.header;
    let words = raw.as_ref().words_in_use();
    let pass = Pass { world, pool: &pool, types: PhantomData };

    for word in 0..words {
        let raw = &pool(pass.world).raw;
        let mut waiting = raw.live.items[word] & !raw.newborn[word];
        let (mut records, mut bodies) = (WriteBack::default(), WriteBack::default());
        while let Some(bit) = bits::take_lowest(&mut waiting) {
            let slot = word * 64 + bit;
            let raw = &mut pool(pass.world).raw;
            let source = raw.as_ref();
            let capacity = source.generations.len();
            let (record, body) =
                (typed(source.records, capacity)[slot], typed(source.bodies, capacity)[slot]);
            let handle = source.handle(slot);
            raw.lent = slot;
            let mut me = Me { body, record, handle, record_changed: false, despawned: false };

            visit(&mut me, pass.world);

            let raw = &mut pool(pass.world).raw;
            // A leaked cast has every lifetime.
            assert!(core::ptr::eq(raw.header, header), "`each` lost its pool: do not replace it");
            if raw.released {
                raw.released = false;
                waiting &= raw.live.items[word] & !raw.newborn[word];
                if raw.lent != slot {
                    continue;
                }
            }
            if me.despawned {
                raw.release(slot, Sizes::of::<T, B>());
                raw.released = false;
                continue;
            }
            if differ(me.body, body) {
                bodies.write(&mut raw.bodies, slot, me.body, capacity, raw.marks);
            }
            if me.record_changed {
                records.write(&mut raw.records, slot, me.record, capacity, raw.marks);
            }
        }
    }
}

/// Writes actors back to one column, for the 64 slots of one word.
#[derive(Default)]
struct WriteBack {
    marked: bool,
}

impl WriteBack {
    #[inline(always)]
    fn write<T: Plain>(
        &mut self,
        column: &mut Column<'_, u8>,
        slot: usize,
        value: T,
        capacity: usize,
        marks: Marker<'_>,
    ) {
        let size = size_of::<T>();
        if size > 32 {
            marks.mark(column.start + slot * size, size);
        } else if !self.marked {
            // Small items share their chunks anyway, so one mark does for the rest of the word.
            let end = capacity.min((slot | 63) + 1);
            marks.mark_span(column.start + slot * size..column.start + end * size);
            self.marked = true;
        }
        typed_mut(column.items, capacity)[slot] = value;
    }
}

/// Compares bytes, word by word. Unlike `memcmp`, this lets small values stay in registers, and
/// vanishes if the closure never wrote to them.
#[inline(always)]
fn differ<B: Plain>(a: B, b: B) -> bool {
    let ((a, a_end), (b, b_end)) = (bytes_of(&a).as_chunks(), bytes_of(&b).as_chunks());
    let (mut differences, mut word) = (0, 0);
    // Iterators would make this the slowest part of a pass in a debug build.
    while word < size_of::<B>() / 4 {
        differences |= u32::from_ne_bytes(a[word]) ^ u32::from_ne_bytes(b[word]);
        word += 1;
    }
    differences != 0 || !size_of::<B>().is_multiple_of(4) && a_end != b_end
}
