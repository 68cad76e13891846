//! What the macros check at compile time, and what they say when a check fails.

use crate::schema::{CastSchema, GridSchema, Name, Shape, Shared, Type};
use crate::{GAME_NAMES, MAX_CAPACITY};

/// A piece of an error message. Constants cannot use `format!`.
#[derive(Clone, Copy)]
enum Part<'a> {
    Text(&'a str),
    Number(usize),
}
use Part::{Number, Text};

#[track_caller]
const fn fail(parts: &[Part<'_>]) -> ! {
    let mut buffer = [0; 2048];
    let (mut len, mut index) = (0, 0);
    while index < parts.len() {
        let free = buffer.split_at_mut(len).1;
        len += match parts[index] {
            Text(text) => {
                free.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
                text.len()
            }
            Number(number) => write_number(free, number),
        };
        index += 1;
    }
    match str::from_utf8(buffer.split_at(len).0) {
        Ok(message) => panic!("{}", message),
        Err(_) => unreachable!(),
    }
}

const fn write_number(buffer: &mut [u8], number: usize) -> usize {
    let at = if number < 10 { 0 } else { write_number(buffer, number / 10) };
    buffer[at] = b'0' + (number % 10) as u8;
    at + 1
}

const fn text(name: &Name) -> Part<'_> {
    match name {
        Name::Borrowed(name) => Text(name),
        Name::Owned(name) => Text(name.as_str()),
    }
}

/// What makes a `pod!` struct's `Pod` impl sound: its fields fill it exactly.
#[rustfmt::skip]
#[track_caller]
pub const fn check_padding(ty: &Type) {
    let Shape::Struct(Shared::Static(fields)) = &ty.shape else { unreachable!() };
    let (mut end, mut index) = (0, 0);
    while index < fields.len() {
        let (field, Shared::Static(field_type)) = (&fields[index], &fields[index].ty) else {
            unreachable!()
        };
        if field.offset != end {
            fail(&[
                Text("`"), text(&ty.name), Text("` has padding before `"), text(&field.name),
                Text("`: order its fields from widest to narrowest, or put a `[u8; "),
                Number(field.offset - end), Text("]` field there"),
            ]);
        }
        end += field_type.size;
        index += 1;
    }
    if end != ty.size {
        fail(&[
            Text("`"), text(&ty.name), Text("` has padding at its end: fill it with a last field, `_pad: [u8; "),
            Number(ty.size - end), Text("]`, or widen a field"),
        ]);
    }
}

/// The size of the header of a `List` of structs, given those of their fields.
pub const fn list_header(of_fields: &[usize]) -> usize {
    let (mut widest, mut index) = (4, 0);
    while index < of_fields.len() {
        if of_fields[index] > widest {
            widest = of_fields[index];
        }
        index += 1;
    }
    widest
}

/// Whether the numbers and capacities are in range, and the whole fits in memory.
#[rustfmt::skip]
#[track_caller]
pub const fn check_cast(schema: &CastSchema, bytes: usize) {
    if let Some(GridSchema { cell, width, height }) = schema.grid && !GridSchema::is_allowed(width, height, cell) {
        fail(&[
            Text("the grid is "), Number(width), Text(" by "), Number(height),
            Text(": it can have up to 67,108,864 cells, and from 1 byte to 1 GiB"),
        ]);
    }
    let room = (GAME_NAMES as usize).saturating_sub(schema.base);
    if schema.names.len() > room {
        fail(&[
            Text("`"), Text(schema.names[room]), Text("` has no store name left: a game's names run from 0 to "),
            Number(GAME_NAMES as usize - 1), Text(", so lower `base:` from "), Number(schema.base),
        ]);
    }
    let mut index = 0;
    while index < schema.kinds.len() {
        let kind = &schema.kinds[index];
        if kind.capacity == 0 || kind.capacity > MAX_CAPACITY {
            fail(&[
                Text("`"), Text(kind.name), Text("` has a capacity of "), Number(kind.capacity),
                Text(": give it 1 to "), Number(MAX_CAPACITY), Text(" slots"),
            ]);
        }
        index += 1;
    }
    if bytes > isize::MAX as usize {
        fail(&[Text("the cast is larger than this target's memory: lower its capacities or `spare:`")]);
    }
}

/// Whether the pins are exactly the cast's kinds, retired ones included, at their numbers.
#[rustfmt::skip]
#[track_caller]
pub const fn check_pins(schema: &CastSchema, pins: &[(&str, usize)]) {
    let mut pinned = [false; GAME_NAMES as usize];
    let mut index = 0;
    while index < pins.len() {
        let (name, number) = pins[index];
        let expected = number.wrapping_sub(schema.base);
        if expected >= schema.names.len() || !same(schema.names[expected], name) {
            explain_pin(schema, name, number);
        }
        pinned[expected] = true;
        index += 1;
    }
    let mut position = 0;
    while position < schema.names.len() {
        if !pinned[position] {
            let name = Text(schema.names[position]);
            fail(&[
                Text("`"), name, Text("` is not pinned: add `"), name, Text(" = "),
                Number(schema.base + position), Text("` to `pin_stores!`"),
            ]);
        }
        position += 1;
    }
}

#[rustfmt::skip]
#[track_caller]
const fn explain_pin(schema: &CastSchema, name: &str, number: usize) -> ! {
    let mut position = 0;
    while position < schema.names.len() {
        if same(schema.names[position], name) {
            fail(&[
                Text("`"), Text(name), Text("` is pinned to "), Number(number), Text(" but has moved to "),
                Number(schema.base + position),
                Text(", which would break saves: put it back, add new kinds last, and retire old ones in place"),
            ]);
        }
        position += 1;
    }
    fail(&[
        Text("`"), Text(name), Text("` is pinned but is not in `cast!`: keep its number with `retired: "),
        Text(name), Text(";` in its place, or rename it in both macros"),
    ])
}

const fn same(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let mut index = 0;
    while index < a.len() && index < b.len() && a[index] == b[index] {
        index += 1;
    }
    index == a.len() && index == b.len()
}

/// Where a record holds a part, in its own fields or those of its structs.
#[rustfmt::skip]
#[track_caller]
pub(super) const fn part_offset(record: &Type, part: &Type) -> Option<usize> {
    const fn find(ty: &Type, part: &Type, kind: &Type) -> Option<usize> {
        if is_declared_alike(ty, part) {
            return Some(0);
        }
        let Shape::Struct(Shared::Static(fields)) = &ty.shape else { return None };
        let (mut found, mut index) = (None, 0);
        while index < fields.len() {
            let Shared::Static(field_type) = &fields[index].ty else { unreachable!() };
            if let Some(offset) = find(field_type, part, kind) {
                if found.is_some() {
                    fail(&[
                        Text("`"), text(&kind.name), Text("` has two fields of the part `"), text(&part.name),
                        Text("`: keep one, or put the other in an array of 1"),
                    ]);
                }
                found = Some(fields[index].offset + offset);
            }
            index += 1;
        }
        found
    }
    find(record, part, record)
}

/// Whether two structs have one name, and fields of the same names and places. A constant has no
/// other way to compare types.
const fn is_declared_alike(a: &Type, b: &Type) -> bool {
    const fn same(a: &Name, b: &Name) -> bool {
        let (Text(a), Text(b)) = (text(a), text(b)) else { unreachable!() };
        let (a, b, mut index) = (a.as_bytes(), b.as_bytes(), 0);
        while a.len() == b.len() && index < a.len() && a[index] == b[index] {
            index += 1;
        }
        index == a.len() && index == b.len()
    }
    let (Shape::Struct(Shared::Static(ours)), Shape::Struct(Shared::Static(theirs))) =
        (&a.shape, &b.shape)
    else {
        return false;
    };
    let (mut is_alike, mut index) =
        (a.size == b.size && ours.len() == theirs.len() && same(&a.name, &b.name), 0);
    while is_alike && index < ours.len() {
        let (Shared::Static(our), Shared::Static(their)) = (&ours[index].ty, &theirs[index].ty)
        else {
            unreachable!()
        };
        is_alike = same(&ours[index].name, &theirs[index].name)
            && same(&our.name, &their.name)
            && our.size == their.size;
        index += 1;
    }
    is_alike
}

#[rustfmt::skip]
#[track_caller]
pub(super) const fn check_part(part: &Type, is_held: bool) {
    if !is_held {
        fail(&[
            Text("no kind has the part `"), text(&part.name),
            Text("`: a part is a `pod!` struct that a kind holds as a field, outside any array, list or enum. The body does not count"),
        ]);
    }
}
