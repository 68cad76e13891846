use super::{DefaultFor, Plain, Sealed};
use crate::schema::Type;
use core::{fmt, hash, marker::PhantomData};

/// An enum declared with [`pod!`](crate::pod). A field holds one as a [`Stored`].
#[diagnostic::on_unimplemented(message = "`{Self}` is not an enum declared with `pod!`")]
pub trait PodEnum: Copy + Eq + fmt::Debug + Sealed + 'static {
    /// Every variant, in order.
    const ALL: &'static [Self];
    /// The schema of a `Stored<Self>`.
    const TYPE: &'static Type;

    /// This variant's position in [`ALL`](Self::ALL).
    fn position(self) -> u8;
}

/// A [`pod!`](crate::pod) enum in one plain byte. A zeroed one holds the first variant.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Stored<E>(u8, PhantomData<fn() -> E>);

static_assertions::assert_eq_size!(Stored<()>, u8);

#[allow(unsafe_code)]
// SAFETY: a transparent `u8`.
unsafe impl<E: PodEnum> bytemuck::Zeroable for Stored<E> {}
#[allow(unsafe_code)]
// SAFETY: a transparent `u8`, which `get` checks before it becomes an `E`.
unsafe impl<E: PodEnum> bytemuck::Pod for Stored<E> {}

impl<E: PodEnum> Sealed for Stored<E> {}
impl<E: PodEnum> Plain for Stored<E> {
    const TYPE: &'static Type = E::TYPE;
    type ListHeader = [u8; 4];
}

impl<E: PodEnum> Stored<E> {
    /// The variant, to match on. A forged byte reads as the first one.
    #[inline]
    pub fn get(self) -> E {
        *E::ALL.get(usize::from(self.0)).unwrap_or(&E::ALL[0])
    }

    /// Replaces the variant.
    #[inline]
    pub fn set(&mut self, variant: E) {
        *self = variant.into();
    }
}

impl<E: PodEnum> From<E> for Stored<E> {
    #[inline]
    fn from(variant: E) -> Self {
        Self(variant.position(), PhantomData)
    }
}

impl<E: PodEnum> DefaultFor<Stored<E>> for E {
    fn into_field(self) -> Stored<E> {
        self.into()
    }
}

impl<E: PodEnum> Default for Stored<E> {
    fn default() -> Self {
        Self::initial()
    }
}

impl<E: PodEnum> PartialEq<E> for Stored<E> {
    #[inline]
    fn eq(&self, other: &E) -> bool {
        self.get() == *other
    }
}

impl<E: PodEnum> hash::Hash for Stored<E> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<E: PodEnum> fmt::Debug for Stored<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
