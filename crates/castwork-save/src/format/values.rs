//! The values that not every bit pattern spells: `Bool`s, texts, enums and lists.

use castwork_core::image::{Reading, Value};
use castwork_core::schema::{Field, Shape, Type};

/// [`Value::validate`] for a whole column of `ty`s, a field at a time.
pub(super) fn check(ty: &Type, column: &[u8]) -> Result<(), &'static str> {
    if ty.accepts_any_bytes() || column.is_empty() {
        return Ok(());
    }
    column.chunks(block_bytes(ty)).try_for_each(|rows| check_field(ty, rows, ty.size, 0))
}

/// The size of some whole `ty`s that stay in the cache through several passes.
pub(super) fn block_bytes(ty: &Type) -> usize {
    (16 * 1024usize).next_multiple_of(ty.size.max(1))
}

/// Checks the `ty` that lies at `offset` in each row.
fn check_field(ty: &Type, rows: &[u8], stride: usize, offset: usize) -> Result<(), &'static str> {
    let each = rows.chunks_exact(stride);
    match &ty.shape {
        Shape::Struct(fields) => fields
            .iter()
            .try_for_each(|field| check_field(&field.ty, rows, stride, offset + field.offset)),
        // If the highest byte is valid, all are. A branch that is seldom taken beats `max` here.
        Shape::Bool | Shape::Enum(_) if ty.size == 1 => {
            let (mut bytes, mut highest) = (each.map(|row| row[offset]), 0);
            while let Some(higher) = bytes.find(|&byte| byte > highest) {
                Value { ty, bytes: &[higher] }.validate()?;
                highest = higher;
            }
            Ok(())
        }
        _ if ty.accepts_any_bytes() => Ok(()),
        _ => each
            .map(|row| Value { ty, bytes: &row[offset..][..ty.size] })
            .try_for_each(Value::validate),
    }
}

/// The length that a list claims.
pub(crate) fn list_len(list: &[u8]) -> usize {
    bytemuck::pod_read_unaligned::<u32>(&list[..4]) as usize
}

/// Respells a column of `ty`s as the game reads it. Safe code can put any bytes in a field through
/// `bytemuck`, and its save must still load.
pub(super) fn normalise(ty: &Type, column: &mut [u8]) {
    if ty.accepts_any_bytes() || column.is_empty() {
        return;
    }
    for value in column.chunks_exact_mut(ty.size) {
        match &ty.shape {
            Shape::Bool => value[0] = value[0].min(1),
            Shape::Text => {
                let Reading::Text(text) = (Value { ty, bytes: value }).read() else { continue };
                let len = text.len();
                value[len..].fill(0);
            }
            Shape::Enum(variants) => {
                if usize::from(value[0]) >= variants.len() {
                    value[0] = 0;
                }
                let end = normalise_fields(ty.fields(value), value).max(1);
                value[end..].fill(0);
            }
            Shape::Struct(fields) => _ = normalise_fields(fields, value),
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

/// Tells where the fields end.
fn normalise_fields(fields: &[Field], value: &mut [u8]) -> usize {
    fields.iter().fold(0, |_, field| {
        normalise(&field.ty, &mut value[field.offset..][..field.ty.size]);
        field.offset + field.ty.size
    })
}
