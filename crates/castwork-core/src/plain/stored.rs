use super::{DefaultFor, Plain, Sealed};
use crate::schema::{Field, Name, Shape, Shared, Type, Variant};
use bytemuck::{Pod, Zeroable};
use core::{fmt, hash, marker::PhantomData};

/// What a field holds as a [`Stored`]: an enum declared with [`pod!`](crate::pod), or an `Option` of
/// a plain type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither an enum declared with `pod!` nor an `Option` of a plain type"
)]
pub trait Storable: Copy + PartialEq + fmt::Debug + Sealed + 'static {
    /// The schema of a `Stored<Self>`.
    const TYPE: &'static Type;

    /// A tag and room for the largest variant, of alignment 1.
    #[doc(hidden)]
    type Bytes: Pod + Send + Sync;

    #[doc(hidden)]
    fn read(bytes: &[u8]) -> Self;

    /// The bytes start as zeroes.
    #[doc(hidden)]
    fn write(self, bytes: &mut [u8]);
}

/// A [`pod!`](crate::pod) enum whose variants have no data.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an enum declared with `pod!`")]
pub trait PodEnum: Storable + Eq {
    /// Every variant, in order.
    const ALL: &'static [Self];

    /// This variant's position in [`ALL`](Self::ALL).
    fn position(self) -> u8;
}

/// An enum or an `Option` as plain bytes: one for the variant, then room for the largest one's data.
///
/// It is read and written by value, so it causes no padding, and equal values have equal bytes. A
/// zeroed one holds the first variant, or `None`.
///
/// ```
/// use castwork::Stored;
///
/// castwork::pod! { pub enum Ai { Idle, Flee { until: u32 } } }
///
/// let mut ai = Stored::from(Ai::Flee { until: 60 });
/// if let Ai::Flee { until: ..100 } = ai.get() {
///     ai.set(Ai::Idle);
/// }
/// assert_eq!((ai.get(), size_of_val(&ai)), (Ai::Idle, 5));
/// assert_eq!(Stored::from(Some(7u16)).get(), Some(7));
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Stored<E: Storable>(E::Bytes, PhantomData<fn() -> E>);

static_assertions::assert_eq_size!(Stored<Option<u64>>, [u8; 9]);
static_assertions::assert_eq_align!(Stored<Option<u64>>, u8);

#[allow(unsafe_code)]
// SAFETY: a transparent `Pod`.
unsafe impl<E: Storable> Zeroable for Stored<E> {}
#[allow(unsafe_code)]
// SAFETY: a transparent `Pod`, which `get` checks before it becomes an `E`.
unsafe impl<E: Storable> Pod for Stored<E> {}

impl<E: Storable> Sealed for Stored<E> {}
impl<E: Storable> Plain for Stored<E> {
    const TYPE: &'static Type = E::TYPE;
    type ListHeader = [u8; 4];

    #[inline]
    fn write_defaults(&mut self) {
        let bytes = bytemuck::bytes_of_mut(&mut self.0);
        for field in E::TYPE.fields(bytes) {
            if let Some(write) = field.default {
                write(&mut bytes[field.offset..][..field.ty.size]);
            }
        }
    }
}

impl<E: Storable> Stored<E> {
    /// The value, to match on. A forged tag reads as the first variant.
    #[inline]
    pub fn get(self) -> E {
        E::read(bytemuck::bytes_of(&self.0))
    }

    /// Replaces the value.
    #[inline]
    pub fn set(&mut self, value: E) {
        *self = value.into();
    }
}

impl<E: Storable> From<E> for Stored<E> {
    #[inline]
    fn from(value: E) -> Self {
        let mut bytes = E::Bytes::zeroed();
        value.write(bytemuck::bytes_of_mut(&mut bytes));
        Self(bytes, PhantomData)
    }
}

impl<E: Storable> DefaultFor<Stored<E>> for E {
    fn into_field(self) -> Stored<E> {
        self.into()
    }
}

impl<E: Storable> Default for Stored<E> {
    fn default() -> Self {
        Self::initial()
    }
}

impl<E: Storable + Eq> Eq for Stored<E> {}

impl<E: Storable> PartialEq for Stored<E> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<E: Storable> PartialEq<E> for Stored<E> {
    #[inline]
    fn eq(&self, other: &E) -> bool {
        self.get() == *other
    }
}

impl<E: Storable + Eq> hash::Hash for Stored<E> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        state.write(bytemuck::bytes_of(&Self::from(self.get())));
    }
}

impl<E: Storable> fmt::Debug for Stored<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// The bytes of an `Option<T>`.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Tagged<T: Copy>(u8, T);

#[allow(unsafe_code)]
// SAFETY: both fields are `Pod`.
unsafe impl<T: Pod> Zeroable for Tagged<T> {}
#[allow(unsafe_code)]
// SAFETY: both fields are `Pod`, and it is packed.
unsafe impl<T: Pod> Pod for Tagged<T> {}

impl<T: Plain> Sealed for Option<T> {}
impl<T: Plain> Storable for Option<T> {
    const TYPE: &'static Type = &Type {
        name: Name::Borrowed("Option"),
        size: size_of::<Self::Bytes>(),
        shape: Shape::Enum(Shared::Static(&[
            Variant { name: Name::Borrowed("None"), fields: Shared::Static(&[]) },
            Variant {
                name: Name::Borrowed("Some"),
                fields: Shared::Static(&[Field {
                    name: Name::Borrowed("0"),
                    offset: 1,
                    ty: Shared::Static(T::TYPE),
                    default: None,
                }]),
            },
        ])),
    };

    type Bytes = Tagged<T>;

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        (bytes[0] == 1).then(|| variants::take(&mut &bytes[1..]))
    }

    #[inline]
    fn write(self, mut bytes: &mut [u8]) {
        if let Some(value) = self {
            variants::put(&mut bytes, 1u8);
            variants::put(&mut bytes, value);
        }
    }
}

/// What `pod!` writes an enum's `Storable` with.
pub mod variants {
    use super::{Field, Name, Plain, Shared, Type};

    /// A field's name, which is empty in a tuple, its type and its default.
    type Declared = (&'static str, &'static Type, Option<fn(&mut [u8])>);

    /// Lays a variant's fields out, one after another.
    pub const fn fields<const N: usize>(declared: [Declared; N]) -> [Field; N] {
        const POSITIONS: [&str; 12] =
            ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11"];
        const fn field((name, ty, default): Declared, offset: usize) -> Field {
            Field { name: Name::Borrowed(name), offset, ty: Shared::Static(ty), default }
        }
        let mut fields = [const { field(("", <()>::TYPE, None), 0) }; N];
        let (mut index, mut offset) = (0, 1);
        while index < N {
            let (mut name, ty, default) = declared[index];
            if name.is_empty() {
                assert!(N <= POSITIONS.len(), "a tuple variant has over 12 fields: name them");
                name = POSITIONS[index];
            }
            // A constant cannot drop the placeholder.
            let field = field((name, ty, default), offset);
            core::mem::forget(core::mem::replace(&mut fields[index], field));
            (index, offset) = (index + 1, offset + ty.size);
        }
        fields
    }

    /// The size of an enum whose variants' data have these sizes.
    pub const fn size(of_variants: &[usize]) -> usize {
        let (mut largest, mut index) = (0, 0);
        while index < of_variants.len() {
            if of_variants[index] > largest {
                largest = of_variants[index];
            }
            index += 1;
        }
        1 + largest
    }

    /// Reads the next field.
    #[inline(always)]
    pub fn take<T: Plain>(bytes: &mut &[u8]) -> T {
        bytemuck::pod_read_unaligned(bytes.split_off(..size_of::<T>()).expect("it has the room"))
    }

    /// Writes the next field.
    #[inline(always)]
    pub fn put<T: Plain>(bytes: &mut &mut [u8], value: T) {
        let room = bytes.split_off_mut(..size_of::<T>()).expect("it has the room");
        room.copy_from_slice(bytemuck::bytes_of(&value));
    }
}
