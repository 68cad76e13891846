//! Small values as a fixed number of bytes, to send and to store.
//!
//! They are here because only the crate that owns [`Plain`] can cover every plain type and `bool`.

use crate::image::Value;
use crate::schema::chain_number;
use crate::{Bool, Plain};
use core::fmt;

/// A value that is always written as [`SIZE`](Self::SIZE) bytes, the same on every platform.
///
/// Primitives, [`pod!`](crate::pod) structs and enums and every other [`Plain`] type have it, and
/// so do `Option`s, pairs and triples of those.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no encoding of a fixed size",
    note = "use a primitive, or declare a struct or an enum with `pod!`"
)]
pub trait Encode {
    /// How many bytes it takes.
    const SIZE: usize;

    /// Writes every byte of `out`, which is `SIZE` long.
    fn encode(&self, out: &mut [u8]);

    /// A number that changes when the bytes change their meaning, so that a peer or a replay with
    /// another type is refused. By default it tells only sizes apart.
    fn fingerprint() -> u64 {
        Self::SIZE as u64
    }
}

/// A value that can be read back from untrusted bytes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no encoding of a fixed size",
    note = "use a primitive, or declare a struct or an enum with `pod!`"
)]
pub trait Decode: Encode + Sized {
    /// Reads what [`Encode::encode`] wrote, and refuses bytes that it could not have written.
    fn decode(bytes: &[u8]) -> Result<Self, DecodeError>;
}

/// Why bytes are not a value of the type, as a phrase: "a `Bool` is neither 0 nor 1".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DecodeError(pub &'static str);

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl core::error::Error for DecodeError {}

const WRONG_SIZE: DecodeError = DecodeError("the value has the wrong number of bytes");

impl<T: Plain> Encode for T {
    const SIZE: usize = size_of::<T>();

    #[inline]
    fn encode(&self, out: &mut [u8]) {
        out.copy_from_slice(bytemuck::bytes_of(self));
    }

    fn fingerprint() -> u64 {
        T::TYPE.fingerprint()
    }
}

impl<T: Plain> Decode for T {
    #[inline]
    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let value = bytemuck::try_pod_read_unaligned(bytes).map_err(|_| WRONG_SIZE)?;
        if !T::TYPE.accepts_any_bytes() {
            Value { ty: T::TYPE, bytes }.validate().map_err(DecodeError)?;
        }
        Ok(value)
    }
}

/// Encodes a type as the plain type that stands for it.
#[doc(hidden)]
#[macro_export]
macro_rules! __encode_as {
    ($ty:ty, $Plain:ty, $to_plain:expr, $from_plain:expr) => {
        impl $crate::Encode for $ty {
            const SIZE: ::core::primitive::usize = <$Plain as $crate::Encode>::SIZE;

            #[inline]
            fn encode(&self, out: &mut [::core::primitive::u8]) {
                <$Plain as $crate::Encode>::encode(&$to_plain(*self), out);
            }

            fn fingerprint() -> ::core::primitive::u64 {
                <$Plain as $crate::Encode>::fingerprint()
            }
        }

        impl $crate::Decode for $ty {
            #[inline]
            fn decode(
                bytes: &[::core::primitive::u8],
            ) -> ::core::result::Result<Self, $crate::DecodeError> {
                <$Plain as $crate::Decode>::decode(bytes).and_then($from_plain)
            }
        }
    };
}

fn narrow<Wide, T: TryFrom<Wide>>(wide: Wide) -> Result<T, DecodeError> {
    T::try_from(wide).map_err(|_| DecodeError("a number is outside its type's range"))
}

__encode_as!(bool, Bool, Bool::from, |stored: Bool| Ok(stored.get()));
__encode_as!(char, u32, u32::from, narrow);
__encode_as!(usize, u64, |number| number as u64, narrow);
__encode_as!(isize, i64, |number| number as i64, narrow);

/// A byte that is 1 for `Some`, then the value or zeroes.
impl<T: Encode> Encode for Option<T> {
    const SIZE: usize = 1 + T::SIZE;

    fn encode(&self, out: &mut [u8]) {
        out.fill(0);
        if let Some(value) = self {
            out[0] = 1;
            value.encode(&mut out[1..]);
        }
    }

    fn fingerprint() -> u64 {
        chain_number(0, T::fingerprint())
    }
}

impl<T: Decode> Decode for Option<T> {
    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        match bytes {
            _ if bytes.len() != Self::SIZE => Err(WRONG_SIZE),
            [1, value @ ..] => T::decode(value).map(Some),
            _ if bytes.iter().all(|&byte| byte == 0) => Ok(None),
            _ => Err(DecodeError("an `Option` is neither `Some` nor `None`")),
        }
    }
}

macro_rules! tuple {
    ($($T:ident $index:tt),+) => {
        /// Each part in turn.
        impl<$($T: Encode),+> Encode for ($($T,)+) {
            const SIZE: usize = 0 $(+ $T::SIZE)+;

            fn encode(&self, mut out: &mut [u8]) {
                $(self.$index.encode(out.split_off_mut(..$T::SIZE).expect("`SIZE` bytes"));)+
            }

            fn fingerprint() -> u64 {
                [$($T::fingerprint()),+].into_iter().fold(1, chain_number)
            }
        }

        impl<$($T: Decode),+> Decode for ($($T,)+) {
            fn decode(mut bytes: &[u8]) -> Result<Self, DecodeError> {
                let value = ($($T::decode(bytes.split_off(..$T::SIZE).ok_or(WRONG_SIZE)?)?,)+);
                bytes.is_empty().then_some(value).ok_or(WRONG_SIZE)
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
