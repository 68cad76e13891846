//! Eight-byte references to actors.

use crate::StoreName;
use crate::plain::{Plain, Sealed};
use crate::schema::{Name, Referent, Shape, Type};
use core::{cmp::Ordering, fmt, hash, marker::PhantomData};

/// Any kind of actor: a `Handle<Actor>` is a handle whose kind is known only at run time.
#[derive(Debug)]
pub enum Actor {}

/// The low bits of `Handle::place` are the slot and the rest are the store.
const SLOT_BITS: u32 = 21;

/// Names one actor for as long as it lives, and nothing afterwards.
///
/// A handle is plain bytes, so actors can store them. A stale one, a forged one or another pool's
/// gives `None` from every look-up. It does not say which cast it came from, which is what lets it
/// work on a clone or a loaded game.
#[repr(C)]
pub struct Handle<T> {
    pub(crate) place: u32,
    /// Odd in every handle that a pool gives out.
    pub(crate) generation: u32,
    kind: PhantomData<fn() -> T>,
}

static_assertions::assert_eq_size!(Handle<Actor>, [u32; 2]);
static_assertions::const_assert!(crate::MAX_CAPACITY <= 1 << SLOT_BITS);

#[allow(unsafe_code)]
// SAFETY: two `u32`s and a marker.
unsafe impl<T> bytemuck::Zeroable for Handle<T> {}
#[allow(unsafe_code)]
// SAFETY: two `u32`s and a marker, with no padding by the size assertion above.
unsafe impl<T: 'static> bytemuck::Pod for Handle<T> {}

/// The `place` of a store's slot 0.
#[inline(always)]
pub(crate) const fn first_place(store: StoreName) -> u32 {
    (store.to_u16() as u32) << SLOT_BITS
}

impl<T> Handle<T> {
    /// The handle of no actor, which is what a zeroed field holds.
    pub const NONE: Self = Self::new(0, 0);

    #[inline(always)]
    pub(crate) const fn new(place: u32, generation: u32) -> Self {
        Self { place, generation, kind: PhantomData }
    }

    #[inline(always)]
    pub(crate) const fn retype<U>(self) -> Handle<U> {
        Handle::new(self.place, self.generation)
    }

    /// Whether this is [`Handle::NONE`]. Only a look-up can tell whether an actor is alive.
    pub const fn is_none(self) -> bool {
        self.place == 0 && self.generation == 0
    }

    /// The store that this handle points into.
    pub const fn store(self) -> Option<StoreName> {
        StoreName::from_u16(self.store_number())
    }

    #[inline(always)]
    pub(crate) const fn store_number(self) -> u16 {
        (self.place >> SLOT_BITS) as u16
    }

    /// The actor's position in its pool, below the pool's capacity: an index for side tables.
    #[inline(always)]
    pub const fn slot(self) -> usize {
        (self.place & ((1 << SLOT_BITS) - 1)) as usize
    }

    /// Tells apart the actors that have held one slot.
    pub const fn generation(self) -> u32 {
        self.generation
    }
}

/// What a stored handle can point to: [`Actor`], or any plain type. No other crate can name it.
pub trait Pointee: 'static {
    const NAME: &'static str;
    const REFERENT: Referent;
}

impl Pointee for Actor {
    const NAME: &'static str = "Actor";
    const REFERENT: Referent = Referent::Actor;
}

// Not from `T::TYPE`, which would need itself if `T` held a handle to its own kind.
impl<T: Plain> Pointee for T {
    const NAME: &'static str = T::POINTEE.0;
    const REFERENT: Referent = T::POINTEE.1;
}

impl<T: Pointee> Sealed for Handle<T> {}
impl<T: Pointee> Plain for Handle<T> {
    const TYPE: &'static Type = &Type {
        name: Name::Borrowed(T::NAME),
        size: size_of::<Self>(),
        shape: Shape::Handle(T::REFERENT),
    };
    type ListHeader = [u8; 4];
}

impl<T: Plain> From<Handle<T>> for Handle<Actor> {
    #[inline(always)]
    fn from(handle: Handle<T>) -> Self {
        handle.retype()
    }
}

// Deriving these would demand each trait of `T` too.
impl<T> Copy for Handle<T> {}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Default for Handle<T> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place && self.generation == other.generation
    }
}

impl<T> Ord for Handle<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.place, self.generation).cmp(&(other.place, other.generation))
    }
}

impl<T> PartialOrd for Handle<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> hash::Hash for Handle<T> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        (self.place, self.generation).hash(state);
    }
}

/// The slot and the generation: `3v1`.
impl<T> fmt::Display for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_none() {
            return f.write_str("NONE");
        }
        write!(f, "{}v{}", self.slot(), self.generation)
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.store() {
            _ if self.is_none() => f.write_str("Handle::NONE"),
            Some(store) => write!(f, "Handle({store}, {self})"),
            None => write!(f, "Handle(no store {}, {self})", self.store_number()),
        }
    }
}
