//! Reading bytes through their schema.

use crate::plain::text_in;
use crate::schema::{Shape, Type, variant_in};
use crate::{Actor, Handle};
use alloc::string::String;
use core::fmt::{self, Write};

/// Some bytes with their type. It displays much as `Debug` shows the Rust value.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    /// The type.
    pub ty: &'a Type,
    /// As many bytes as the type has, at any alignment.
    pub bytes: &'a [u8],
}

/// What a [`Value`] holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each scalar is what it says")]
pub enum Reading<'a> {
    Unsigned(u128),
    Signed(i128),
    F32(f32),
    F64(f64),
    Bool(bool),
    Handle(Handle<Actor>),
    Text(&'a str),
    /// An enum's variant, by name. Its [children](Value::children) are its fields.
    Variant(&'a str),
    /// A struct, whose [children](Value::children) are its fields.
    Struct,
    /// An array or a list of this length, whose children are its items.
    Items(usize),
}

/// The way from a value to one of its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step<'a> {
    /// A struct's field.
    Field(&'a str),
    /// An array's or a list's item.
    Index(usize),
}

impl Step<'_> {
    /// Runs `inside` with this step added to a path such as `bag[2].count`.
    pub(super) fn within(self, path: &mut String, inside: impl FnOnce(&mut String)) {
        let len = path.len();
        match self {
            Self::Field(name) => path.extend([if len == 0 { "" } else { "." }, name]),
            Self::Index(index) => write!(path, "[{index}]").expect("a `String` takes any text"),
        }
        inside(path);
        path.truncate(len);
    }
}

impl<'a> Value<'a> {
    pub(super) fn item(ty: &'a Type, items: &'a [u8], index: usize) -> Self {
        Self { ty, bytes: &items[index * ty.size..][..ty.size] }
    }

    /// What it holds. Forged bytes read as the Rust types read them.
    pub fn read(self) -> Reading<'a> {
        let number =
            |len: usize| self.bytes[..len].iter().rfold(0, |n, &byte| n << 8 | u128::from(byte));
        let size = self.bytes.len();
        match &self.ty.shape {
            Shape::Unsigned => Reading::Unsigned(number(size)),
            Shape::Signed => {
                Reading::Signed((number(size) << (128 - 8 * size)) as i128 >> (128 - 8 * size))
            }
            Shape::Float if size == 4 => Reading::F32(bytemuck::pod_read_unaligned(self.bytes)),
            Shape::Float => Reading::F64(bytemuck::pod_read_unaligned(self.bytes)),
            Shape::Bool => Reading::Bool(self.bytes[0] != 0),
            Shape::Text => Reading::Text(text_in(self.bytes)),
            Shape::Handle(_) => Reading::Handle(bytemuck::pod_read_unaligned(self.bytes)),
            Shape::Enum(variants) => Reading::Variant(&variant_in(variants, self.bytes).name),
            Shape::Struct(_) => Reading::Struct,
            Shape::Array { len, .. } => Reading::Items(*len),
            Shape::List { capacity, .. } => Reading::Items((*capacity).min(number(4) as usize)),
        }
    }

    /// The fields of a struct or a variant, an array's items, or the items that a list holds.
    pub fn children(self) -> impl Iterator<Item = (Step<'a>, Value<'a>)> {
        let fields = self.ty.fields(self.bytes);
        let count = if let Reading::Items(len) = self.read() { len } else { fields.len() };
        (0..count).map(move |index| match &self.ty.shape {
            Shape::Struct(_) | Shape::Enum(_) => {
                let field = &fields[index];
                (Step::Field(&field.name), Self::item(&field.ty, &self.bytes[field.offset..], 0))
            }
            Shape::Array { item, len: room } | Shape::List { item, capacity: room } => {
                let items = &self.bytes[self.bytes.len() - room * item.size..];
                (Step::Index(index), Self::item(item, items, index))
            }
            _ => unreachable!("a scalar has no children"),
        })
    }

    /// Refuses bytes that no safe use of the type could have left, and says what is wrong.
    pub fn validate(self) -> Result<(), &'static str> {
        let require = |holds: bool, problem| holds.then_some(()).ok_or(problem);
        match &self.ty.shape {
            Shape::Unsigned | Shape::Signed | Shape::Float | Shape::Handle(_) => return Ok(()),
            Shape::Bool => return require(self.bytes[0] <= 1, "a `Bool` is neither 0 nor 1"),
            Shape::Text => {
                let unused = &self.bytes[text_in(self.bytes).len()..];
                return require(is_zero(unused), "a text is not UTF-8 followed by zeroes");
            }
            Shape::Enum(variants) => {
                let variant = variants.get(usize::from(self.bytes[0]));
                let last = variant.ok_or("an enum holds none of its variants")?.fields.last();
                let end = last.map_or(1, |field| field.offset + field.ty.size);
                require(is_zero(&self.bytes[end..]), "an enum's unused room is not zero")?;
            }
            Shape::Struct(_) => {}
            Shape::Array { item, .. } if item.size == 0 || item.accepts_any_bytes() => {
                return Ok(());
            }
            Shape::Array { .. } => {}
            Shape::List { item, capacity } => {
                let len = bytemuck::pod_read_unaligned::<u32>(&self.bytes[..4]) as usize;
                require(len <= *capacity, "a list is longer than its capacity")?;
                let (header, items) = self.bytes.split_at(self.bytes.len() - capacity * item.size);
                let zero = is_zero(&header[4..]) && is_zero(&items[len * item.size..]);
                require(zero, "a list's unused room is not zero")?;
                if item.size == 0 || item.accepts_any_bytes() {
                    return Ok(());
                }
            }
        }
        self.children().try_for_each(|(_, child)| child.validate())
    }

    /// The bytes as one little-endian number, in hexadecimal.
    pub(super) fn bits(self) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            f.write_str("0x")?;
            self.bytes.iter().rev().try_for_each(|byte| write!(f, "{byte:02x}"))
        })
    }

    pub(super) fn is_nan(self) -> bool {
        match self.read() {
            Reading::F32(number) => number.is_nan(),
            Reading::F64(number) => number.is_nan(),
            _ => false,
        }
    }
}

fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().fold(0, |any, byte| any | byte) == 0
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.ty.fields(self.bytes).first();
        let is_tuple = first.is_some_and(|field| field.name == "0");
        let children = |f: &mut fmt::Formatter<'_>, open, close| {
            f.write_str(open)?;
            for (index, (step, child)) in self.children().enumerate() {
                f.write_str(if index == 0 { "" } else { ", " })?;
                if let (Step::Field(name), false) = (step, is_tuple) {
                    write!(f, "{name}: ")?;
                }
                child.fmt(f)?;
            }
            f.write_str(close)
        };
        match self.read() {
            _ if self.is_nan() => write!(f, "NaN ({})", self.bits()),
            Reading::Unsigned(number) => write!(f, "{number}"),
            Reading::Signed(number) => write!(f, "{number}"),
            Reading::F32(number) => write!(f, "{number:?}"),
            Reading::F64(number) => write!(f, "{number:?}"),
            Reading::Bool(value) => write!(f, "{value}"),
            Reading::Handle(handle) => write!(f, "{handle:?}"),
            Reading::Text(text) => write!(f, "{text:?}"),
            Reading::Variant(name) if first.is_none() => f.write_str(name),
            Reading::Variant(name) if is_tuple => f.write_str(name).and(children(f, "(", ")")),
            Reading::Variant(name) => f.write_str(name).and(children(f, " { ", " }")),
            Reading::Struct if first.is_none() => f.write_str("{}"),
            Reading::Struct if is_tuple => children(f, "(", ")"),
            Reading::Struct => children(f, "{ ", " }"),
            Reading::Items(_) => children(f, "[", "]"),
        }
    }
}
