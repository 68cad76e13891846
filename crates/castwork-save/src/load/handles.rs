//! The handles that a load stores.

use castwork_core::schema::{CastSchema, Referent, Shape, Type};
use castwork_core::{Actor, ActorTag, Handle, Plain, StoreName};
use std::collections::BTreeMap;

/// The first slot that each shrunk, retired or dropped pool no longer has.
///
/// Those slots' generations are forgotten. If a later version of the game brought the slots back, a
/// stored handle into one would name whichever new actor reached its generation.
#[derive(Default)]
pub(crate) struct LostSlots {
    firsts: BTreeMap<StoreName, usize>,
    /// Those of the dropped kinds, whose numbers others can take.
    pub tags: Vec<ActorTag>,
}

impl LostSlots {
    pub fn add(&mut self, store: StoreName, first: usize) {
        self.firsts.insert(store, first);
    }

    /// Gives generation 0, which no actor has, to every handle into a lost slot in a column of `ty`s.
    pub fn expire_handles(&self, ty: &Type, column: &mut [u8]) {
        if self.firsts.is_empty() {
            return;
        }
        each_handle(ty, column, &mut |_, ty, bytes| {
            if is_tag(ty) {
                let is_lost = self.tags.contains(&bytemuck::pod_read_unaligned(bytes));
                return bytes.iter_mut().filter(|_| is_lost).for_each(|byte| *byte = 0);
            }
            let handle: Handle<Actor> = bytemuck::pod_read_unaligned(bytes);
            let first_lost = handle.store().and_then(|store| self.firsts.get(&store));
            if first_lost.is_some_and(|&first| handle.slot() >= first) {
                bytes[4..].fill(0);
            }
        });
    }
}

/// Format 1 did not record a handle's kind, so only the values can show that a field's has changed.
pub(super) fn check_kinds(cast: &CastSchema, ty: &Type, column: &mut [u8]) -> Result<(), String> {
    let mut problem = None;
    each_handle(ty, column, &mut |field, handle_type, bytes| {
        if let Shape::Handle(Referent::Kind(wanted)) = handle_type.shape
            && let handle = bytemuck::pod_read_unaligned::<Handle<Actor>>(bytes)
            && let Some(store) =
                handle.store().filter(|&store| store != wanted && bytes[4..] != [0; 4])
            && let Some(kind) = crate::format::kind_in(cast, store)
        {
            problem.get_or_insert_with(|| {
                format!(
                    "`{field}` in `{ty}` is a `{handle_type}`, and the save has a handle to one `{}` \
                     there: declare a `convert` from `Handle<Actor>` for it",
                    kind.name
                )
            });
        }
    });
    problem.map_or(Ok(()), Err)
}

fn is_tag(ty: &Type) -> bool {
    ty.size == size_of::<ActorTag>() && ty.name == ActorTag::TYPE.name
}

/// Visits the handles and tags in a column of `ty`s, each with the name of its field and its type.
fn each_handle(ty: &Type, column: &mut [u8], visit: &mut dyn FnMut(&str, &Type, &mut [u8])) {
    fn walk(
        field: &str,
        ty: &Type,
        column: &mut [u8],
        visit: &mut dyn FnMut(&str, &Type, &mut [u8]),
    ) {
        if ty.size < size_of::<ActorTag>() {
            return;
        }
        for value in column.chunks_exact_mut(ty.size) {
            match &ty.shape {
                Shape::Handle(_) => visit(field, ty, value),
                _ if is_tag(ty) => visit(field, ty, value),
                Shape::Array { item, len: room } | Shape::List { item, capacity: room } => {
                    walk(field, item, &mut value[ty.size - room * item.size..], visit);
                }
                _ => ty.fields(value).iter().for_each(|field| {
                    walk(
                        &field.name,
                        &field.ty,
                        &mut value[field.offset..][..field.ty.size],
                        visit,
                    );
                }),
            }
        }
    }
    if ty.any_part(&|part| matches!(part.shape, Shape::Handle(_)) || is_tag(part)) {
        walk("", ty, column, visit);
    }
}
