//! The types that a record may hold.

mod boolean;
#[cfg(feature = "glam")]
mod glam;
mod list;
mod stored;
mod text;

pub use boolean::Bool;
pub use list::{List, ListFull};
pub use stored::{PodEnum, Storable, Stored, variants};
pub(crate) use text::text_in;
pub use text::{Text, TextError};

use crate::schema::{Name, Referent, Shape, Shared, Type};
use bytemuck::Pod;
use core::fmt::Debug;

/// A type that can be stored in an arena: bytes with no padding, no pointers and a schema.
///
/// Fixed-width numbers, arrays, [`Handle`](crate::Handle), [`Bool`], [`List`], [`Text`] and [`Stored`] are plain, and so
/// are glam's types with the `glam` feature. [`pod!`](crate::pod) declares your own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored: it is not plain bytes of a fixed size",
    label = "use a fixed-width number, an array, a `Handle`, a `Bool`, a `List` or a `pod!` type",
    note = "for `bool` write `Bool`; for `usize`, `isize` or `char` write `u32`, `i64` or the like",
    note = "for `String` or `&str` write `Text<N>`; for `Vec<T>` write `List<T, N>`",
    note = "for `Option<T>` write `Stored<Option<T>>`",
    note = "for a reference or a `Box` write `Handle<T>`, which can be `NONE`",
    note = "for a vector write `[f32; 2]`, or one of glam 0.34's with castwork's `glam` feature",
    note = "declare a struct or an enum with `pod!`, and store an enum `E` as `Stored<E>`"
)]
pub trait Plain: Pod + PartialEq + Debug + Send + Sync + Sealed {
    /// The type's names, field types and offsets.
    const TYPE: &'static Type;

    /// The bytes in front of a `List` of these: at least 4, and a multiple of the alignment.
    #[doc(hidden)]
    type ListHeader: Pod + Send + Sync;

    /// How the schema of a `Handle<Self>` names it.
    #[doc(hidden)]
    const POINTEE: (&'static str, Referent) = ("Handle", Referent::Item);

    /// Gives each field that declares a default, at any depth, that value.
    #[doc(hidden)]
    #[inline]
    fn write_defaults(&mut self) {}

    /// The value whose fields hold their declared defaults, or zero where they declare none.
    #[inline]
    fn initial() -> Self {
        let mut value = Self::zeroed();
        value.write_defaults();
        value
    }
}

/// Keeps `Plain` and `PodEnum` to this crate and `pod!`, since the checks for padding trust their
/// `TYPE` and `ListHeader`.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` must be declared with `pod!`, which writes this impl"
)]
pub trait Sealed {}

/// What may follow the `=` of a field of type `T`.
#[doc(hidden)]
#[diagnostic::on_unimplemented(message = "a `{Self}` cannot be the default of a `{T}` field")]
pub trait DefaultFor<T> {
    fn into_field(self) -> T;
}

impl<T> DefaultFor<T> for T {
    #[inline]
    fn into_field(self) -> T {
        self
    }
}

/// Implements `Plain` for a type with no parameters, given its alignment on the strictest target.
macro_rules! plain {
    ($ty:ty, align $align:expr, $name:expr, $shape:expr) => {
        impl $crate::plain::Sealed for $ty {}
        impl $crate::Plain for $ty {
            const TYPE: &'static $crate::schema::Type = &$crate::schema::Type {
                name: $crate::schema::Name::Borrowed($name),
                size: size_of::<$ty>(),
                shape: $shape,
            };
            type ListHeader = [u8; if $align > 4 { $align } else { 4 }];
        }
        static_assertions::const_assert!($align % align_of::<$ty>() == 0);
    };
}
use plain;

macro_rules! numbers {
    ($shape:ident: $($ty:ident)*) => {
        $(plain!($ty, align size_of::<$ty>(), stringify!($ty), Shape::$shape);)*
    };
}

numbers!(Unsigned: u8 u16 u32 u64 u128);
numbers!(Signed: i8 i16 i32 i64 i128);
numbers!(Float: f32 f64);
plain!((), align 4, "()", Shape::Struct(Shared::Static(&[])));

impl<T: Plain, const N: usize> Sealed for [T; N] {}
impl<T: Plain, const N: usize> Plain for [T; N] {
    const TYPE: &'static Type = &Type {
        name: Name::Borrowed("array"),
        size: size_of::<Self>(),
        shape: Shape::Array { item: Shared::Static(T::TYPE), len: N },
    };
    type ListHeader = T::ListHeader;

    #[inline]
    fn write_defaults(&mut self) {
        self.iter_mut().for_each(T::write_defaults);
    }
}
