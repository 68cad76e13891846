//! Values whose type was split from another, merged with one, wrapped or unwrapped.
//!
//! Today's types then put a declaration in one place and the save's names put it in another, and
//! nothing says which of the two edits came first.

use super::declaration::{Declaration, is_declared, spelled, steps};
use super::sites::Owner;
use super::tree::Node;
use castwork_core::schema::{Name, Type};
use std::{cell::RefCell, sync::Arc};

/// One declaration, about to be applied to one store.
pub(super) struct Survey<'a> {
    pub declaration: &'a Declaration,
    pub turn: usize,
    /// Where today's types have its type in this store.
    pub owners: Vec<&'a Owner>,
    /// Whether a saved type of this name can only have been renamed to its type.
    pub is_renamed: &'a dyn Fn(&str) -> bool,
    pub label: &'a str,
    /// The saved names that are found to be its type's.
    pub aliases: &'a RefCell<Vec<Name>>,
}

impl Survey<'_> {
    pub fn mark(&self, root: &mut Node) {
        let Declaration::Edit(ty, path, _) = *self.declaration else { return };
        if is_declared(ty) || ty.name == "Option" {
            self.walk(root, &mut Vec::new(), (ty, &Vec::from_iter(steps(ty, path))));
        }
    }

    /// Tells whether it marked anything.
    fn walk(
        &self,
        node: &mut Node,
        at: &mut Vec<String>,
        edit @ (ty, path): (&Type, &[&str]),
    ) -> bool {
        let owner = self.owners.iter().find(|owner| owner.path.steps == *at);
        // A store is known by its number, and what a conversion made by that declaration.
        let is_certain =
            at.len() < 2 || node.is_made || node.is_named("()") || node.settled_until >= self.turn;
        let disagrees = match owner {
            // Every `Option` has one name, so only its shape tells.
            _ if !is_declared(ty) => {
                !owner.is_some_and(|it| it.is_inferred) && node.ty.same_shape(ty)
            }
            None => node.is_named(&ty.name),
            Some(owner) => {
                let is_renamed =
                    is_declared(&node.declared) && (self.is_renamed)(&node.declared.name);
                if owner.is_inferred && is_renamed {
                    self.aliases.borrow_mut().push(node.declared.name.clone());
                }
                owner.is_inferred && !node.is_named(&ty.name) && !is_renamed
            }
        };
        let mut marked = false;
        if disagrees && !is_certain {
            let (saved, inside) = (spelled(&node.declared), at[1..].join("."));
            let place = if at[0] == super::sites::RECORD { self.label } else { &at[0] };
            let doubt = format!(
                "`{place}.{inside}` is `{saved}` in the save and another type in the game, so \
                 `{}` may or may not be meant for it: declare a `convert` of that field from \
                 `{saved}`, before that line if the type changed first, and otherwise last",
                self.declaration
            );
            marked = spread(node, path, &doubt.into());
        }
        for (step, child) in node.children() {
            at.push(step.into());
            marked |= self.walk(child, at, edit);
            at.pop();
        }
        node.is_edited |= marked;
        marked
    }
}

/// Marks all that lies at a path, since any of it may move before it is kept.
fn spread(node: &mut Node, path: &[&str], doubt: &Arc<str>) -> bool {
    let mut marked = path.is_empty();
    if marked {
        node.doubt = Some(doubt.clone());
    }
    let inside = node
        .children()
        .into_iter()
        .filter(|(step, _)| path.first().is_none_or(|first| first == step));
    inside.for_each(|(_, child)| marked |= spread(child, path.get(1..).unwrap_or_default(), doubt));
    node.is_edited |= marked;
    marked
}
