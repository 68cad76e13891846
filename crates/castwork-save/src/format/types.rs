//! Types as bytes.
//!
//! A type is written out in full wherever it is used. With no references between types, a small
//! file cannot describe a huge schema, and every build of a game writes the same bytes.

use super::build::{self, SCALARS, check_limits};
use super::cursor::{Cursor, Put};
use crate::Error;
use castwork_core::schema::{Field, Name, Referent, Shape, Shared, Type};
use castwork_core::{Actor, Handle, Plain, StoreName};

const ENUM: u8 = 14;
const STRUCT: u8 = 15;
const ARRAY: u8 = 16;
const LIST: u8 = 17;
const ACTOR_HANDLE: u8 = 18;
const KIND_HANDLE: u8 = 19;
const ITEM_HANDLE: u8 = 20;
const TEXT: u8 = 21;
const ENUM_WITH_DATA: u8 = 22;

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
        Shape::Handle(Referent::Unrecorded) => out.put(13u8),
        Shape::Handle(Referent::Actor) => out.put(ACTOR_HANDLE),
        Shape::Handle(Referent::Item) => out.put(ITEM_HANDLE),
        Shape::Handle(Referent::Kind(store)) => {
            out.put(KIND_HANDLE);
            out.put_name(&ty.name);
            out.put(store.to_u16());
        }
        Shape::Text => {
            out.put(TEXT);
            out.put(ty.size as u64);
        }
        Shape::Enum(variants) => {
            let has_data = variants.iter().any(|variant| !variant.fields.is_empty());
            out.put(if has_data { ENUM_WITH_DATA } else { ENUM });
            out.put_name(&ty.name);
            out.put(variants.len() as u16);
            for variant in variants.iter() {
                out.put_name(&variant.name);
                if has_data {
                    write_fields(out, &variant.fields);
                }
            }
        }
        Shape::Struct(fields) => {
            out.put(STRUCT);
            out.put_name(&ty.name);
            write_fields(out, fields);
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

fn write_fields(out: &mut Vec<u8>, fields: &[Field]) {
    out.put(u16::try_from(fields.len()).expect("a saved struct has at most 65,535 fields"));
    for field in fields {
        out.put_name(&field.name);
        write_unchecked(out, &field.ty);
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
    build::check_depth(depth).map_err(Error::damaged)?;
    let built = match catalog.take()? {
        tag @ (ENUM | ENUM_WITH_DATA) => {
            let (name, mut variants) = (read_name(catalog)?, Vec::new());
            for _ in 0..catalog.count::<u16>()? {
                let name = read_name(catalog)?;
                variants.push((
                    name,
                    if tag == ENUM { Vec::new() } else { read_fields(catalog, depth)? },
                ));
            }
            build::enumeration(name, variants)
        }
        STRUCT => build::structure(read_name(catalog)?, read_fields(catalog, depth)?),
        ARRAY => {
            let len = catalog.count::<u64>()?;
            build::array(read_nested(catalog, depth + 1)?, len)
        }
        LIST => {
            let (capacity, header) = (catalog.count::<u64>()?, catalog.count::<u8>()?);
            build::list(read_nested(catalog, depth + 1)?, capacity, header)
        }
        TEXT => Ok(build::text(catalog.count::<u64>()?)),
        KIND_HANDLE => {
            let (name, store) = (read_name(catalog)?, StoreName::from_u16(catalog.take()?));
            let store =
                store.filter(|store| store.is_game()).ok_or("no kind has a handle's number");
            store.map(|store| build::handle(name, store)).map_err(String::from)
        }
        ACTOR_HANDLE => Ok(Shared::Static(Handle::<Actor>::TYPE)),
        ITEM_HANDLE => Ok(Shared::Static(Handle::<u8>::TYPE)),
        tag => {
            let scalar = SCALARS.get(usize::from(tag)).map(|&scalar| Shared::Static(scalar));
            scalar.ok_or_else(|| format!("there is no type {tag}"))
        }
    };
    built.map_err(Error::damaged)
}

fn read_name(catalog: &mut Cursor<'_>) -> Result<Name, Error> {
    catalog.name().map(|name| Name::Owned(name.into()))
}

fn read_fields(catalog: &mut Cursor<'_>, depth: usize) -> Result<build::Fields, Error> {
    let count = catalog.count::<u16>()?;
    (0..count).map(|_| Ok((read_name(catalog)?, read_nested(catalog, depth + 1)?))).collect()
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
