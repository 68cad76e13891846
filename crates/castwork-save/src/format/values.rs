//! The values that not every bit pattern spells: `Bool`s, enums and lists.

use castwork::schema::{Shape, Type};

/// Checks a column of `ty`s.
pub(super) fn check(ty: &Type, column: &[u8]) -> Result<(), &'static str> {
    if !has_rules(ty) {
        return Ok(());
    }
    // Each field takes a pass of its own, over a block that stays in the cache.
    let block = (16 * 1024 / ty.size).max(1) * ty.size;
    column.chunks(block).try_for_each(|rows| check_field(ty, rows, ty.size, 0))
}

fn has_rules(ty: &Type) -> bool {
    ty.size > 0
        && match &ty.shape {
            Shape::Unsigned | Shape::Signed | Shape::Float | Shape::Handle => false,
            Shape::Bool | Shape::Enum(_) | Shape::List { .. } => true,
            Shape::Struct(fields) => fields.iter().any(|field| has_rules(&field.ty)),
            Shape::Array { item, .. } => has_rules(item),
        }
}

/// Checks the `ty` that lies at `offset` in each row.
fn check_field(ty: &Type, rows: &[u8], stride: usize, offset: usize) -> Result<(), &'static str> {
    let values = || rows.chunks_exact(stride).map(|row| &row[offset..][..ty.size]);
    let below = |limit: usize, problem| {
        let valid = rows.chunks_exact(stride).all(|row| usize::from(row[offset]) < limit);
        if valid { Ok(()) } else { Err(problem) }
    };
    match &ty.shape {
        Shape::Bool => below(2, "a `Bool` is neither 0 nor 1"),
        Shape::Enum(variants) => below(variants.len(), "an enum holds none of its variants"),
        Shape::Struct(fields) => fields
            .iter()
            .try_for_each(|field| check_field(&field.ty, rows, stride, offset + field.offset)),
        Shape::Array { item, .. } if has_rules(ty) => {
            values().try_for_each(|items| check_field(item, items, item.size, 0))
        }
        Shape::List { item, capacity } => {
            let (header, item_has_rules) = (ty.size - capacity * item.size, has_rules(item));
            values().try_for_each(|list| {
                let len = list_len(list);
                if len > *capacity {
                    return Err("a list is longer than its capacity");
                }
                let (items, unused) = list[header..].split_at(len * item.size);
                if !is_zero(&list[4..header]) || !is_zero(unused) {
                    return Err("a list's unused room is not zero");
                }
                if item_has_rules { check_field(item, items, item.size, 0) } else { Ok(()) }
            })
        }
        _ => Ok(()),
    }
}

fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().fold(0, |any, byte| any | byte) == 0
}

/// The length that a list claims.
pub(crate) fn list_len(list: &[u8]) -> usize {
    bytemuck::pod_read_unaligned::<u32>(&list[..4]) as usize
}

/// Respells a column of `ty`s as the game reads it. Safe code can put any bytes in a field through
/// `bytemuck`, and its save must still load.
pub(super) fn normalise(ty: &Type, column: &mut [u8]) {
    if !has_rules(ty) {
        return;
    }
    for value in column.chunks_exact_mut(ty.size) {
        match &ty.shape {
            Shape::Bool => value[0] = value[0].min(1),
            Shape::Enum(variants) if usize::from(value[0]) >= variants.len() => value[0] = 0,
            Shape::Struct(fields) => fields.iter().for_each(|field| {
                normalise(&field.ty, &mut value[field.offset..][..field.ty.size])
            }),
            Shape::Array { item, .. } => normalise(item, value),
            Shape::List { item, capacity } => {
                let len = list_len(value).min(*capacity);
                let (header, room) = value.split_at_mut(ty.size - capacity * item.size);
                let (items, unused) = room.split_at_mut(len * item.size);
                header.fill(0);
                header[..4].copy_from_slice(&(len as u32).to_le_bytes());
                normalise(item, items);
                unused.fill(0);
            }
            _ => {}
        }
    }
}
