//! Finding stored NaNs.

use super::{Image, Reading, Step, Store, Subject, Value};
use crate::schema::{Shape, Type};
use alloc::{string::String, vec::Vec};
use core::fmt;

/// A stored NaN: `Chaser 3v1 speed is NaN (0x7fc00000)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nan {
    /// The actor or value that holds it.
    pub subject: Subject,
    /// Its field, such as `body.position.x`.
    pub path: String,
    /// Its bits: the low 32 for an `f32`.
    pub bits: u64,
}

impl fmt::Display for Nan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subject, path, bits } = self;
        let gap = if path.is_empty() { "" } else { " " };
        write!(f, "{subject}{gap}{path} is NaN ({bits:#010x})")
    }
}

pub(super) fn nans(image: &Image<'_>) -> Vec<Nan> {
    let mut nans = Vec::new();
    for store in &image.stores {
        let subject = store.subject();
        let mut search = |actor, root: &str, value| {
            find(value, &mut root.into(), &mut |path, bits| {
                nans.push(Nan {
                    subject: Subject { actor, ..subject.clone() },
                    path: path.into(),
                    bits,
                });
            });
        };
        match store {
            Store::Value(value) => search(None, "", value.value()),
            Store::Pool(pool) => {
                for actor in pool.actors() {
                    for (root, value) in [("", actor.record), ("body", actor.body)] {
                        if may_be_nan(value.ty, value.bytes) {
                            search(Some(actor.handle), root, value);
                        }
                    }
                }
            }
            Store::Grid(grid) if grid.cell.any_part(&|part| matches!(part.shape, Shape::Float)) => {
                for (index, bytes) in
                    grid.cells().enumerate().filter(|(_, bytes)| may_be_nan(&grid.cell, bytes))
                {
                    let cell = alloc::format!("({}, {})", index % grid.width, index / grid.width);
                    search(None, &cell, Value { ty: &grid.cell, bytes });
                }
            }
            Store::Carve(_) | Store::Grid(_) => {}
        }
    }
    nans
}

/// A quick test, since a sync test searches every actor on every tick.
fn may_be_nan(ty: &Type, bytes: &[u8]) -> bool {
    // The exponent of a NaN of either width fills the low 7 bits of its last byte.
    ty.size >= 4 && bytes.iter().fold(false, |any, byte| any | (byte & 0x7f == 0x7f))
}

fn find(value: Value<'_>, path: &mut String, found: &mut impl FnMut(&str, u64)) {
    if matches!(value.ty.shape, Shape::Float) && value.is_nan() {
        found(path, value.bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)));
    }
    let len = path.len();
    if let Reading::Variant(name) = value.read() {
        path.extend([if len == 0 { "" } else { "." }, name]);
    }
    for (step, child) in value.children().filter(|(_, child)| may_be_nan(child.ty, child.bytes)) {
        Step::within(step, path, |path| find(child, path, found));
    }
    path.truncate(len);
}
