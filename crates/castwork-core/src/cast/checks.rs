//! What the macros check at compile time, and what they say when a check fails.

use crate::schema::{CastSchema, Name, Shape, Shared, Type};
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
