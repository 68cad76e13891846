//! The typed face of a pool that is borrowed for writing.

use super::columns::typed_mut;
use super::iter::Iter;
use super::layout::Sizes;
use super::raw::{Column, RawMut};
use super::{PoolFull, PoolRef};
use crate::block::Marker;
use crate::{Handle, Plain};
use core::{fmt, marker::PhantomData};

/// A pool of `T`s with bodies of type `B`, borrowed for writing.
///
/// Every look-up, spawn and despawn takes constant time, and every loop runs in order of slot.
/// Whatever a method lends mutably counts as changed, and the next checkpoint copies it.
pub struct PoolMut<'a, T, B = ()> {
    pub(crate) raw: RawMut<'a>,
    types: PhantomData<(&'a mut T, &'a mut B)>,
}

impl<'a, T: Plain, B: Plain> PoolMut<'a, T, B> {
    const SIZES: Sizes = Sizes::of::<T, B>();

    #[inline(always)]
    pub(crate) fn new(raw: RawMut<'a>) -> Self {
        Self { raw, types: PhantomData }
    }

    /// The pool for reading, to share between threads or to pass on.
    #[inline(always)]
    pub fn as_ref(&self) -> PoolRef<'_, T, B> {
        PoolRef::new(self.raw.as_ref())
    }

    /// How many actors are alive.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.as_ref().len()
    }

    /// Whether no actor is alive.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.as_ref().is_empty()
    }

    /// How many slots there are.
    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.as_ref().capacity()
    }

    /// Whether the actor is alive.
    #[inline(always)]
    pub fn contains(&self, handle: Handle<T>) -> bool {
        self.as_ref().contains(handle)
    }

    /// The actor's record.
    #[inline(always)]
    pub fn get(&self, handle: Handle<T>) -> Option<&T> {
        self.as_ref().get(handle)
    }

    /// The actor's record, to change.
    #[inline(always)]
    pub fn get_mut(&mut self, handle: Handle<T>) -> Option<&mut T> {
        let slot = self.raw.as_ref().find(handle)?;
        Some(self.raw.records.value_mut(slot, self.raw.marks))
    }

    /// The actor's record and body.
    #[inline(always)]
    pub fn actor(&self, handle: Handle<T>) -> Option<(&T, &B)> {
        self.as_ref().actor(handle)
    }

    /// The actor's record and body, to change.
    #[inline(always)]
    pub fn actor_mut(&mut self, handle: Handle<T>) -> Option<(&mut T, &mut B)> {
        let slot = self.raw.as_ref().find(handle)?;
        let RawMut { records, bodies, marks, .. } = &mut self.raw;
        Some((records.value_mut(slot, *marks), bodies.value_mut(slot, *marks)))
    }

    /// Several records at once, such as an attacker's and a victim's. `None` if any actor is dead
    /// or appears twice.
    ///
    /// ```
    /// # castwork::cast! { orcs: Orc [8] { hp: u32 } }
    /// # let mut cast = Cast::new();
    /// let (thief, victim) = (cast.spawn(Orc { hp: 1 })?, cast.spawn(Orc { hp: 5 })?);
    /// if let Some([thief, victim]) = cast.view().orcs.get_disjoint_mut([thief, victim]) {
    ///     thief.hp += std::mem::take(&mut victim.hp);
    /// }
    /// assert_eq!(cast.get(thief), Some(&Orc { hp: 6 }));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn get_disjoint_mut<const N: usize>(
        &mut self,
        handles: [Handle<T>; N],
    ) -> Option<[&mut T; N]> {
        let (slots, capacity) = (self.find_all(handles)?, self.capacity());
        disjoint(&mut self.raw.records, capacity, slots, self.raw.marks)
    }

    /// Like [`get_disjoint_mut`](Self::get_disjoint_mut), with the bodies.
    #[inline]
    pub fn actors_disjoint_mut<const N: usize>(
        &mut self,
        handles: [Handle<T>; N],
    ) -> Option<[(&mut T, &mut B); N]> {
        let (slots, capacity) = (self.find_all(handles)?, self.capacity());
        let records = disjoint(&mut self.raw.records, capacity, slots, self.raw.marks)?;
        let mut bodies =
            disjoint(&mut self.raw.bodies, capacity, slots, self.raw.marks)?.into_iter();
        Some(records.map(|record| (record, bodies.next().expect("there are as many bodies"))))
    }

    #[inline]
    fn find_all<const N: usize>(&self, handles: [Handle<T>; N]) -> Option<[usize; N]> {
        let mut slots = [0; N];
        for (slot, handle) in slots.iter_mut().zip(handles) {
            *slot = self.raw.as_ref().find(handle)?;
        }
        Some(slots)
    }

    /// Adds an actor in the lowest free slot, with the body's declared defaults.
    ///
    /// ```
    /// castwork::cast! { kings: King [1] { gold: u32 } }
    ///
    /// let mut cast = Cast::new();
    /// let mut view = cast.view();
    /// let king = view.kings.spawn(King { gold: 9 })?;
    /// assert_eq!(view.kings.get(king), Some(&King { gold: 9 }));
    /// assert!(view.kings.spawn(King { gold: 0 }).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn spawn(&mut self, record: T) -> Result<Handle<T>, PoolFull> {
        self.spawn_with(record, B::initial())
    }

    /// Adds an actor in the lowest free slot.
    #[inline(always)]
    pub fn spawn_with(&mut self, record: T, body: B) -> Result<Handle<T>, PoolFull> {
        let Some(slot) = self.raw.claim() else {
            let name =
                Handle::<T>::new(self.raw.first_place, 0).store().expect("a pool has a name");
            return Err(PoolFull { name, label: &T::TYPE.name, capacity: self.capacity() });
        };
        *self.raw.records.value_mut(slot, self.raw.marks) = record;
        *self.raw.bodies.value_mut(slot, self.raw.marks) = body;
        Ok(self.raw.as_ref().handle(slot))
    }

    /// Ends an actor, and says whether it was alive.
    #[inline(always)]
    pub fn despawn(&mut self, handle: Handle<T>) -> bool {
        let Some(slot) = self.raw.as_ref().slot_of(handle) else { return false };
        self.raw.release(slot, Self::SIZES);
        true
    }

    /// Ends an actor and gives its record: for one that `each` has lent out, as it was when lent.
    #[inline]
    pub fn remove(&mut self, handle: Handle<T>) -> Option<T> {
        let record = *self.raw.as_ref().record(self.raw.as_ref().slot_of(handle)?);
        self.despawn(handle);
        Some(record)
    }

    /// Despawns the actors that `keep` refuses. To decide by the body, use [`each`](Self::each).
    ///
    /// ```
    /// # castwork::cast! { orcs: Orc [8] { hp: u32 } }
    /// # let mut cast = Cast::new();
    /// let orc = cast.spawn(Orc { hp: 3 })?;
    /// cast.view().orcs.retain(|_, orc| {
    ///     orc.hp = orc.hp.saturating_sub(4);
    ///     orc.hp > 0
    /// });
    /// assert!(!cast.contains(orc));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(Handle<T>, &mut T) -> bool) {
        self.raw.retain(Self::SIZES, |raw, slot| {
            keep(raw.as_ref().handle(slot), raw.records.value_mut(slot, raw.marks))
        });
    }

    /// Despawns every actor.
    pub fn clear(&mut self) {
        self.raw.clear();
    }

    /// Every record. [`with_handles`](Iter::with_handles) adds the handles to any iterator.
    #[inline(always)]
    pub fn iter(&self) -> Iter<'_, T, &[T]> {
        self.as_ref().iter()
    }

    /// Every record with its body.
    #[inline(always)]
    pub fn actors(&self) -> Iter<'_, T, (&[T], &[B])> {
        self.as_ref().actors()
    }

    /// Every record, to change.
    #[inline(always)]
    pub fn iter_mut(&mut self) -> Iter<'_, T, &mut [T]> {
        self.raw.mark_live(&self.raw.records, size_of::<T>());
        self.walk_mut(|records, _| records)
    }

    /// Every record with its body, to change the body alone. Checkpoints then skip the records.
    ///
    /// ```
    /// castwork::cast! {
    ///     body: f32;
    ///     rocks: Rock [8] { speed: f32 }
    /// }
    ///
    /// let mut cast = Cast::new();
    /// let rock = cast.spawn_with(Rock { speed: 2.0 }, 10.0)?;
    /// for (rock, height) in cast.view().rocks.bodies_mut() {
    ///     *height -= rock.speed;
    /// }
    /// assert_eq!(cast.body(rock), Some(&8.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(always)]
    pub fn bodies_mut(&mut self) -> Iter<'_, T, (&[T], &mut [B])> {
        self.raw.mark_live(&self.raw.bodies, size_of::<B>());
        self.walk_mut(|records, bodies| (&*records, bodies))
    }

    /// Every record with its body, to change both.
    #[inline(always)]
    pub fn actors_mut(&mut self) -> Iter<'_, T, (&mut [T], &mut [B])> {
        self.raw.mark_live(&self.raw.records, size_of::<T>());
        self.raw.mark_live(&self.raw.bodies, size_of::<B>());
        self.walk_mut(|records, bodies| (records, bodies))
    }

    #[inline(always)]
    fn walk_mut<'s, C>(
        &'s mut self,
        columns: impl FnOnce(&'s mut [T], &'s mut [B]) -> C,
    ) -> Iter<'s, T, C> {
        let capacity = self.capacity();
        self.raw.walk_mut(|records, bodies| columns(typed_mut(records, capacity), bodies))
    }
}

impl<'a, T: Plain, B: Plain> IntoIterator for &'a PoolMut<'_, T, B> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T, &'a [T]>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T: Plain, B: Plain> IntoIterator for &'a mut PoolMut<'_, T, B> {
    type Item = &'a mut T;
    type IntoIter = Iter<'a, T, &'a mut [T]>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T: Plain, B: Plain> fmt::Debug for PoolMut<'_, T, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_ref().fmt(f)
    }
}

#[inline]
fn disjoint<'a, T: Plain, const N: usize>(
    column: &'a mut Column<'_, u8>,
    capacity: usize,
    slots: [usize; N],
    marks: Marker<'_>,
) -> Option<[&'a mut T; N]> {
    for slot in slots {
        marks.mark(column.start + slot * size_of::<T>(), size_of::<T>());
    }
    typed_mut(column.items, capacity).get_disjoint_mut(slots).ok()
}
