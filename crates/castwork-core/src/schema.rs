//! Descriptions of stored types and casts: what diffs, saves and tools read instead of Rust types.
//!
//! [`pod!`](crate::pod) and [`cast!`](crate::cast!) build these as constants. A tool can also
//! build them at run time, from a file.

use crate::{Policy, StoreName};
use alloc::{borrow::Cow, sync::Arc};
use core::{fmt, ops::Deref};
use twox_hash::XxHash3_64;

/// The name of a type, field or variant.
pub type Name = Cow<'static, str>;

/// Part of a schema, either compiled in or built at run time. Cheap to clone.
#[derive(Debug)]
pub enum Shared<T: ?Sized + 'static> {
    /// Compiled into the program.
    Static(&'static T),
    /// Built at run time.
    Owned(Arc<T>),
}

impl<T: ?Sized> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Self::Static(value) => value,
            Self::Owned(value) => value,
        }
    }
}

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Static(value) => Self::Static(value),
            Self::Owned(value) => Self::Owned(value.clone()),
        }
    }
}

/// A stored type.
#[derive(Clone, Debug)]
pub struct Type {
    /// `Chaser` or `u8`; `array` or `List` for those. [`Display`](fmt::Display) spells it in full.
    pub name: Name,
    /// Its size in bytes.
    pub size: usize,
    /// What the bytes mean.
    pub shape: Shape,
}

/// What a type's bytes mean. Every number is little-endian.
#[derive(Clone, Debug)]
pub enum Shape {
    /// An unsigned integer of the type's size.
    Unsigned,
    /// A two's-complement integer of the type's size.
    Signed,
    /// An `f32` or an `f64`.
    Float,
    /// One byte, 0 or 1.
    Bool,
    /// A [`Handle`](crate::Handle) of any kind.
    Handle,
    /// One byte: the position of a variant among these.
    Enum(Shared<[Name]>),
    /// These fields, in order, with no gaps.
    Struct(Shared<[Field]>),
    /// `len` items.
    Array {
        /// The items' type.
        item: Shared<Type>,
        /// How many there are.
        len: usize,
    },
    /// A `u32` length, zeroes, then room for `capacity` items, which ends where the type does.
    /// The unused room is zero.
    List {
        /// The items' type.
        item: Shared<Type>,
        /// How many fit.
        capacity: usize,
    },
}

/// One field of a struct.
#[derive(Clone, Debug)]
pub struct Field {
    /// The name that it was declared with.
    pub name: Name,
    /// Where it starts in the struct, in bytes.
    pub offset: usize,
    /// Its type.
    pub ty: Shared<Type>,
    /// Writes its declared default into a buffer of the field's size, if it declares one.
    pub default: Option<fn(&mut [u8])>,
}

impl Type {
    /// Whether bytes of one type mean the same as bytes of the other. The names of fields and
    /// variants count; defaults and the names of the types themselves do not.
    pub fn same_shape(&self, other: &Self) -> bool {
        use Shape::*;
        let same_field = |(a, b): (&Field, &Field)| a.name == b.name && a.ty.same_shape(&b.ty);
        core::ptr::eq(self, other)
            || self.size == other.size
                && match (&self.shape, &other.shape) {
                    (Unsigned, Unsigned) | (Signed, Signed) | (Float, Float) => true,
                    (Bool, Bool) | (Handle, Handle) => true,
                    (Enum(a), Enum(b)) => **a == **b,
                    (Struct(a), Struct(b)) => {
                        a.len() == b.len() && a.iter().zip(b.iter()).all(same_field)
                    }
                    (Array { item: a, len: m }, Array { item: b, len: n })
                    | (List { item: a, capacity: m }, List { item: b, capacity: n }) => {
                        m == n && a.same_shape(b)
                    }
                    _ => false,
                }
    }

    /// Whether all bytes of its size are a value of it, so that
    /// [`validate`](crate::image::Value::validate) has nothing to refuse.
    pub fn accepts_any_bytes(&self) -> bool {
        match &self.shape {
            Shape::Unsigned | Shape::Signed | Shape::Float | Shape::Handle => true,
            Shape::Bool | Shape::Enum(_) | Shape::List { .. } => false,
            Shape::Struct(fields) => fields.iter().all(|field| field.ty.accepts_any_bytes()),
            Shape::Array { item, .. } => item.size == 0 || item.accepts_any_bytes(),
        }
    }

    /// A number that types of the [same shape](Self::same_shape) share, on every platform.
    pub fn fingerprint(&self) -> u64 {
        let of = |shape: u8| chain(self.size as u64, &[shape]);
        let repeated = |shape, item: &Type, count: usize| {
            chain_number(chain_number(of(shape), count as u64), item.fingerprint())
        };
        match &self.shape {
            Shape::Unsigned => of(0),
            Shape::Signed => of(1),
            Shape::Float => of(2),
            Shape::Bool => of(3),
            Shape::Handle => of(4),
            Shape::Enum(variants) => {
                variants.iter().fold(of(5), |hash, name| chain(hash, name.as_bytes()))
            }
            Shape::Struct(fields) => fields.iter().fold(of(6), |hash, field| {
                chain_number(chain(hash, field.name.as_bytes()), field.ty.fingerprint())
            }),
            Shape::Array { item, len } => repeated(7, item, *len),
            Shape::List { item, capacity } => repeated(8, item, *capacity),
        }
    }
}

fn chain(hash: u64, bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot_with_seed(hash, bytes)
}

pub(crate) fn chain_number(hash: u64, number: u64) -> u64 {
    chain(hash, &number.to_le_bytes())
}

/// The type as Rust spells it: `[u8; 4]`, `List<Item, 8>`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.shape {
            Shape::Array { item, len } => write!(f, "[{}; {len}]", **item),
            Shape::List { item, capacity } => write!(f, "List<{}, {capacity}>", **item),
            _ => f.write_str(&self.name),
        }
    }
}

/// Everything that a `cast!` declares.
#[derive(Debug)]
pub struct CastSchema {
    /// The number of the first kind.
    pub base: usize,
    /// The kinds in use, in order.
    pub kinds: &'static [KindSchema],
    /// The name of every kind, retired ones too, in order of number from `base`.
    pub names: &'static [&'static str],
    /// The type of every actor's body: `()` without a `body:` line.
    pub body: &'static Type,
    /// The type of the globals: `()` without a `globals:` line.
    pub globals: &'static Type,
    /// The bytes left for the game's own pools and carves.
    pub spare: usize,
}

/// One kind of a cast.
#[derive(Debug)]
pub struct KindSchema {
    /// The name of its payload type.
    pub name: &'static str,
    /// The number that `pin_stores!` pins.
    pub number: usize,
    /// Its payload.
    pub record: &'static Type,
    /// Its pool's slots.
    pub capacity: usize,
    /// What a spawn into the full pool does.
    pub policy: Policy,
}

impl KindSchema {
    /// The name of the kind's pool.
    pub const fn store_name(&self) -> StoreName {
        StoreName::game(self.number as u16)
    }
}

impl CastSchema {
    /// The store and the name of each retired kind.
    pub fn retired(&self) -> impl Iterator<Item = (StoreName, &'static str)> {
        let in_use = |number| self.kinds.binary_search_by_key(&number, |kind| kind.number).is_ok();
        let retired = (self.base..).zip(self.names).filter(move |&(number, _)| !in_use(number));
        retired.map(|(number, &name)| (StoreName::game(number as u16), name))
    }

    /// A number shared, on every platform, by casts that store the same things in the same places.
    /// Renaming a kind or a type keeps it.
    pub fn fingerprint(&self) -> u64 {
        let shared = [self.body.fingerprint(), self.globals.fingerprint(), self.spare as u64];
        let kinds = self.kinds.iter().flat_map(|kind| {
            [
                kind.number as u64,
                kind.record.fingerprint(),
                kind.capacity as u64,
                kind.policy as u64,
            ]
        });
        shared.into_iter().chain(kinds).fold(0, chain_number)
    }
}
