//! Descriptions of stored types and casts: what diffs, saves and tools read instead of Rust types.
//!
//! [`pod!`](crate::pod) and [`cast!`](crate::cast!) build these as constants. A tool can also
//! build them at run time, from a file.

use crate::{Policy, StoreName};
use alloc::{borrow::Cow, boxed::Box, sync::Arc};
use core::{any::Any, fmt, ops::Deref};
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
    /// A [`Handle`](crate::Handle) to this.
    Handle(Referent),
    /// UTF-8 with no NUL in it, then zeroes.
    Text,
    /// One byte for the position of a variant among these, then its fields, then zeroes.
    Enum(Shared<[Variant]>),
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

/// What a handle's type says that it points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
    /// An actor of any kind.
    Actor,
    /// An actor of this kind, whose name is the type's.
    Kind(StoreName),
    /// An item of one of the game's own pools.
    Item,
    /// The file that it came from does not say.
    Unrecorded,
}

/// One variant of an enum.
#[derive(Clone, Debug)]
pub struct Variant {
    /// The name that it was declared with.
    pub name: Name,
    /// Its data, with no gaps from offset 1. Those of a tuple are named `0`, `1` and so on.
    pub fields: Shared<[Field]>,
}

/// One field of a struct or a variant.
#[derive(Clone, Debug)]
pub struct Field {
    /// The name that it was declared with.
    pub name: Name,
    /// Where it starts in the struct or the enum, in bytes.
    pub offset: usize,
    /// Its type.
    pub ty: Shared<Type>,
    /// Writes its declared default into a buffer of the field's size, if it declares one.
    pub default: Option<fn(&mut [u8])>,
}

impl Type {
    /// Whether bytes of one type mean the same as bytes of the other. The names of fields and
    /// variants count, as do handles' kinds; defaults and the names of the types themselves do not.
    pub fn same_shape(&self, other: &Self) -> bool {
        use Shape::*;
        let same_fields = |a: &[Field], b: &[Field]| {
            let same = |(a, b): (&Field, &Field)| a.name == b.name && a.ty.same_shape(&b.ty);
            a.len() == b.len() && a.iter().zip(b).all(same)
        };
        let same_variant =
            |(a, b): (&Variant, &Variant)| a.name == b.name && same_fields(&a.fields, &b.fields);
        core::ptr::eq(self, other)
            || self.size == other.size
                && match (&self.shape, &other.shape) {
                    (Unsigned, Unsigned) | (Signed, Signed) | (Float, Float) => true,
                    (Bool, Bool) | (Text, Text) => true,
                    (Handle(a), Handle(b)) => a == b || [a, b].contains(&&Referent::Unrecorded),
                    (Enum(a), Enum(b)) => {
                        a.len() == b.len() && a.iter().zip(b.iter()).all(same_variant)
                    }
                    (Struct(a), Struct(b)) => same_fields(a, b),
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
            Shape::Unsigned | Shape::Signed | Shape::Float | Shape::Handle(_) => true,
            Shape::Bool | Shape::Text | Shape::Enum(_) | Shape::List { .. } => false,
            Shape::Struct(fields) => fields.iter().all(|field| field.ty.accepts_any_bytes()),
            Shape::Array { item, .. } => item.size == 0 || item.accepts_any_bytes(),
        }
    }

    /// Whether this type or one inside it passes a test.
    pub fn any_part(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        let any = |fields: &[Field]| fields.iter().any(|field| field.ty.any_part(test));
        test(self)
            || match &self.shape {
                Shape::Struct(fields) => any(fields),
                Shape::Enum(variants) => variants.iter().any(|variant| any(&variant.fields)),
                Shape::Array { item, .. } | Shape::List { item, .. } => item.any_part(test),
                _ => false,
            }
    }

    /// A struct's fields, or those of the variant that these bytes of an enum hold.
    pub fn fields(&self, bytes: &[u8]) -> &[Field] {
        match &self.shape {
            Shape::Struct(fields) => fields,
            Shape::Enum(variants) => &variant_in(variants, bytes).fields,
            _ => &[],
        }
    }

    /// A number that types of the [same shape](Self::same_shape) share, on every platform.
    pub fn fingerprint(&self) -> u64 {
        let of = |shape: u8| chain(self.size as u64, &[shape]);
        let with_field = |hash, field: &Field| {
            chain_number(chain(hash, field.name.as_bytes()), field.ty.fingerprint())
        };
        let repeated = |shape, item: &Type, count: usize| {
            chain_number(chain_number(of(shape), count as u64), item.fingerprint())
        };
        match &self.shape {
            Shape::Unsigned => of(0),
            Shape::Signed => of(1),
            Shape::Float => of(2),
            Shape::Bool => of(3),
            // Without the kind, since replays and checksums that are already stored left it out.
            Shape::Handle(_) => of(4),
            Shape::Enum(variants) => variants.iter().fold(of(5), |hash, variant| {
                variant.fields.iter().fold(chain(hash, variant.name.as_bytes()), with_field)
            }),
            Shape::Struct(fields) => fields.iter().fold(of(6), with_field),
            Shape::Array { item, len } => repeated(7, item, *len),
            Shape::List { item, capacity } => repeated(8, item, *capacity),
            Shape::Text => of(9),
        }
    }
}

/// A forged tag reads as the first variant.
pub(crate) fn variant_in<'a>(variants: &'a [Variant], bytes: &[u8]) -> &'a Variant {
    variants.get(usize::from(bytes[0])).unwrap_or(&variants[0])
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
            Shape::Text => write!(f, "Text<{}>", self.size),
            Shape::Handle(Referent::Actor | Referent::Kind(_)) => {
                write!(f, "Handle<{}>", self.name)
            }
            Shape::Enum(variants) => match (&*self.name, variants.get(1).map(|it| &*it.fields)) {
                ("Option", Some([some])) => write!(f, "Option<{}>", *some.ty),
                _ => f.write_str(&self.name),
            },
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
    /// What its `grid:` line declares.
    pub grid: Option<GridSchema>,
    /// The bytes left for the game's own pools and carves.
    pub spare: usize,
    /// Makes what its `migration:` line names, whose type only `castwork::save` knows.
    pub migration: Option<fn() -> Box<dyn Any>>,
}

/// A cast's grid.
#[derive(Clone, Copy, Debug)]
pub struct GridSchema {
    /// The type of a cell.
    pub cell: &'static Type,
    /// The cells in a row.
    pub width: usize,
    /// The rows.
    pub height: usize,
}

impl GridSchema {
    /// Whether a grid can have this size: up to 8,192 × 8,192 cells, and from 1 byte to 1 GiB.
    pub const fn is_allowed(width: usize, height: usize, cell: &Type) -> bool {
        let cells = width.saturating_mul(height);
        cells <= 1 << 26 && matches!(cells.saturating_mul(cell.size), 1..=0x4000_0000)
    }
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
    /// The slots of all its kinds.
    pub const fn capacity(&self) -> usize {
        let (mut sum, mut index) = (0, 0);
        while index < self.kinds.len() {
            (sum, index) = (sum + self.kinds[index].capacity, index + 1);
        }
        sum
    }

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
        let grid =
            self.grid.map(|grid| [grid.cell.fingerprint(), grid.width as u64, grid.height as u64]);
        shared.into_iter().chain(kinds).chain(grid.into_iter().flatten()).fold(0, chain_number)
    }
}
