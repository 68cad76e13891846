//! Keeping handles dead when a load leaves their slots behind.

use castwork_core::schema::{Shape, Type};
use castwork_core::{Actor, Handle, StoreName};
use std::collections::BTreeMap;

/// The first slot that each shrunk, retired or dropped pool no longer has.
///
/// Those slots' generations are forgotten. If a later version of the game brought the slots back, a
/// stored handle into one would name whichever new actor reached its generation.
#[derive(Default)]
pub(crate) struct LostSlots(BTreeMap<StoreName, usize>);

impl LostSlots {
    pub fn add(&mut self, store: StoreName, first: usize) {
        self.0.insert(store, first);
    }

    /// Gives generation 0, which no actor has, to every handle into a lost slot in a column of `ty`s.
    pub fn expire_handles(&self, ty: &Type, column: &mut [u8]) {
        if self.0.is_empty() || ty.size < size_of::<Handle<Actor>>() {
            return;
        }
        for value in column.chunks_exact_mut(ty.size) {
            match &ty.shape {
                Shape::Handle => {
                    let handle: Handle<Actor> = bytemuck::pod_read_unaligned(value);
                    let first_lost = handle.store().and_then(|store| self.0.get(&store));
                    if first_lost.is_some_and(|&first| handle.slot() >= first) {
                        value[4..].fill(0);
                    }
                }
                Shape::Struct(fields) => fields.iter().for_each(|field| {
                    self.expire_handles(&field.ty, &mut value[field.offset..][..field.ty.size]);
                }),
                Shape::Array { item, len: room } | Shape::List { item, capacity: room } => {
                    self.expire_handles(item, &mut value[ty.size - room * item.size..]);
                }
                _ => {}
            }
        }
    }
}
