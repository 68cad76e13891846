use super::{DefaultFor, plain};
use crate::schema::Shape;
use core::{fmt, ops::Not};

/// A stored `bool`. Rust's own is not plain, since only two of its 256 bytes are valid.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Bool(u8);

static_assertions::assert_eq_size!(Bool, u8);

#[allow(unsafe_code)]
// SAFETY: a transparent `u8`.
unsafe impl bytemuck::Zeroable for Bool {}
#[allow(unsafe_code)]
// SAFETY: a transparent `u8`.
unsafe impl bytemuck::Pod for Bool {}

plain!(Bool, align 4, "Bool", Shape::Bool);

impl Bool {
    /// `false`, which is what a zeroed field holds.
    pub const FALSE: Self = Self(0);
    /// `true`.
    pub const TRUE: Self = Self(1);

    /// The value.
    #[inline]
    pub const fn get(self) -> bool {
        self.0 != 0
    }

    /// Replaces the value.
    #[inline]
    pub const fn set(&mut self, value: bool) {
        self.0 = value as u8;
    }
}

impl From<bool> for Bool {
    #[inline]
    fn from(value: bool) -> Self {
        Self(value as u8)
    }
}

impl From<Bool> for bool {
    #[inline]
    fn from(value: Bool) -> Self {
        value.get()
    }
}

impl DefaultFor<Bool> for bool {
    fn into_field(self) -> Bool {
        self.into()
    }
}

impl PartialEq<bool> for Bool {
    #[inline]
    fn eq(&self, other: &bool) -> bool {
        self.get() == *other
    }
}

impl Not for Bool {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self::from(!self.get())
    }
}

impl fmt::Debug for Bool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
