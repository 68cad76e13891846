//! Types as bytes.
//!
//! A type is written out in full wherever it is used. With no references between types, a small
//! file cannot describe a huge schema, and every build of a game writes the same bytes.

use super::cursor::{Cursor, Put, ensure_distinct};
use super::ensure;
use crate::Error;
use castwork_core::schema::{Field, Name, Shape, Shared, Type};
use castwork_core::{Actor, Bool, Handle, Plain};

const MAX_DEPTH: usize = 32;
const TOO_DEEP: &str = "types nest more than 32 deep";
const TOO_HOLLOW: &str = "a type has far more values than bytes";

/// The types whose tag says everything: the tag is the position here.
const SCALARS: [&Type; 14] = [
    u8::TYPE,
    u16::TYPE,
    u32::TYPE,
    u64::TYPE,
    u128::TYPE,
    i8::TYPE,
    i16::TYPE,
    i32::TYPE,
    i64::TYPE,
    i128::TYPE,
    f32::TYPE,
    f64::TYPE,
    Bool::TYPE,
    Handle::<Actor>::TYPE,
];
const ENUM: u8 = 14;
const STRUCT: u8 = 15;
const ARRAY: u8 = 16;
const LIST: u8 = 17;

/// Writes the type of a store.
pub(super) fn write(out: &mut Vec<u8>, ty: &Type) {
    if let Err(problem) = check_limits(ty) {
        panic!("`{ty}` cannot be saved: {problem}");
    }
    write_unchecked(out, ty);
}

fn write_unchecked(out: &mut Vec<u8>, ty: &Type) {
    let width = || ty.size.ilog2() as u8;
    match &ty.shape {
        Shape::Unsigned => out.put(width()),
        Shape::Signed => out.put(5 + width()),
        Shape::Float => out.put(8 + width()),
        Shape::Bool => out.put(12u8),
        Shape::Handle => out.put(13u8),
        Shape::Enum(variants) => {
            out.put(ENUM);
            out.put_name(&ty.name);
            out.put(variants.len() as u16);
            variants.iter().for_each(|variant| out.put_name(variant));
        }
        Shape::Struct(fields) => {
            out.put(STRUCT);
            out.put_name(&ty.name);
            out.put(u16::try_from(fields.len()).expect("a saved struct has at most 65,535 fields"));
            for field in fields.iter() {
                out.put_name(&field.name);
                write_unchecked(out, &field.ty);
            }
        }
        Shape::Array { item, len } => {
            out.put(ARRAY);
            out.put(*len as u64);
            write_unchecked(out, item);
        }
        Shape::List { item, capacity } => {
            out.put(LIST);
            out.put(*capacity as u64);
            out.put((ty.size - capacity * item.size) as u8);
            write_unchecked(out, item);
        }
    }
}

/// Reads the type of a store. If it is exactly `expected`, as it is until the game changes, nothing
/// needs building.
pub(super) fn read(
    catalog: &mut Cursor<'_>,
    expected: Option<&'static Type>,
    scratch: &mut Vec<u8>,
) -> Result<Shared<Type>, Error> {
    if let Some(expected) = expected {
        scratch.clear();
        write_unchecked(scratch, expected);
        if let Some(rest) = catalog.0.strip_prefix(&scratch[..]) {
            catalog.0 = rest;
            return Ok(Shared::Static(expected));
        }
    }
    let ty = read_nested(catalog, 0)?;
    check_limits(&ty).map_err(Error::damaged)?;
    Ok(ty)
}

fn read_nested(catalog: &mut Cursor<'_>, depth: usize) -> Result<Shared<Type>, Error> {
    ensure(depth <= MAX_DEPTH, TOO_DEEP)?;
    let name = |catalog: &mut Cursor<'_>| catalog.name().map(|name| Name::Owned(name.into()));
    let size_of = |start: usize, count, item: &Type| {
        let size = item.size.checked_mul(count).and_then(|items| items.checked_add(start));
        size.ok_or_else(|| Error::damaged("a type is too large to exist"))
    };
    let ty = match catalog.take()? {
        ENUM => {
            let (own_name, count) = (name(catalog)?, catalog.count::<u16>()?);
            ensure((1..=256).contains(&count), "an enum does not have 1 to 256 variants")?;
            let variants: Vec<_> = (0..count).map(|_| name(catalog)).collect::<Result<_, _>>()?;
            ensure_distinct(variants.iter().map(|variant| &**variant))?;
            Type { name: own_name, size: 1, shape: Shape::Enum(Shared::Owned(variants.into())) }
        }
        STRUCT => {
            let (own_name, mut fields, mut size) = (name(catalog)?, Vec::new(), 0);
            for _ in 0..catalog.count::<u16>()? {
                let (name, ty, offset) = (name(catalog)?, read_nested(catalog, depth + 1)?, size);
                size = size_of(offset, 1, &ty)?;
                fields.push(Field { name, offset, ty, default: None });
            }
            ensure_distinct(fields.iter().map(|field| &*field.name))?;
            Type { name: own_name, size, shape: Shape::Struct(Shared::Owned(fields.into())) }
        }
        ARRAY => {
            let (len, item) = (catalog.count::<u64>()?, read_nested(catalog, depth + 1)?);
            let size = size_of(0, len, &item)?;
            Type { name: "array".into(), size, shape: Shape::Array { item, len } }
        }
        LIST => {
            let (capacity, header) = (catalog.count::<u64>()?, catalog.count::<u8>()?);
            ensure(header >= 4, "a list has no room for its length")?;
            let item = read_nested(catalog, depth + 1)?;
            let size = size_of(header, capacity, &item)?;
            Type { name: "List".into(), size, shape: Shape::List { item, capacity } }
        }
        tag => {
            let scalar = SCALARS.get(usize::from(tag)).map(|&scalar| Shared::Static(scalar));
            return scalar.ok_or_else(|| Error::damaged(format_args!("there is no type {tag}")));
        }
    };
    Ok(Shared::Owned(ty.into()))
}

/// Keeps the work of walking a value in proportion to its bytes. Only values of no size, such as
/// the items of a `[(); 1 << 40]`, can put it out of proportion.
fn check_limits(ty: &Type) -> Result<(), &'static str> {
    let Extent { depth, types, values } = Extent::of(ty);
    if depth > MAX_DEPTH {
        return Err(TOO_DEEP);
    }
    if types.max(values) > ty.size.saturating_mul(64).saturating_add(1024) {
        return Err(TOO_HOLLOW);
    }
    Ok(())
}

/// What a type holds, itself included.
#[derive(Clone, Copy)]
struct Extent {
    depth: usize,
    /// With each array's or list's item counted once.
    types: usize,
    /// With each array or list full.
    values: usize,
}

impl Extent {
    const SCALAR: Self = Self { depth: 0, types: 1, values: 1 };

    fn of(ty: &Type) -> Self {
        match &ty.shape {
            Shape::Struct(fields) => {
                fields.iter().fold(Self::SCALAR, |extent, field| extent.holding(1, &field.ty))
            }
            Shape::Array { item, len: count } | Shape::List { item, capacity: count } => {
                Self::SCALAR.holding(*count, item)
            }
            _ => Self::SCALAR,
        }
    }

    fn holding(self, count: usize, ty: &Type) -> Self {
        let inner = Self::of(ty);
        Self {
            depth: self.depth.max(inner.depth + 1),
            types: self.types + inner.types,
            values: self.values.saturating_add(inner.values.saturating_mul(count)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scalar_is_written_as_its_position() {
        let mut out = Vec::new();
        SCALARS.iter().for_each(|scalar| write(&mut out, scalar));
        assert_eq!(out, (0..ENUM).collect::<Vec<_>>());
    }
}
