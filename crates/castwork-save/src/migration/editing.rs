//! Applying declarations to saved types.

use super::declaration::{Conversion, Declaration, Edit, is_declared, names_of_kind, spelled};
use super::matching::Matcher;
use super::plan::Plan;
use super::sites::{LONE_VALUE, Path, RECORD, Site, sites};
use super::tree::{Frame, Node, Parts, Row};
use castwork_core::schema::{Name, Shared, Type};
use std::cell::RefCell;

pub(super) struct Editor<'m> {
    pub list: &'m [Declaration],
    /// Whether a value that has a type which its conversions give counts as converted.
    pub goes_by_types: bool,
    /// Whether a saved type's name is gone today, and a declaration's type has a name that is new.
    pub is_renamed: &'m dyn Fn(&str, &str) -> bool,
    /// The saved names of the present declaration's type.
    pub aliases: &'m RefCell<Vec<Name>>,
    pub problems: Vec<String>,
}

impl Editor<'_> {
    /// Applies a declaration whose paths start at `root`, and tells whether it changed anything.
    pub fn apply(&mut self, site: &Site<'_>, row: &mut Row, root: &mut Node) -> bool {
        let (path, turn) = (&site.path.steps[..], site.turn);
        let mut changed = false;
        match site.edit {
            _ if !self.holds(site, row, root) => {}
            Edit::Convert(conversion) => root.visit(row, (path, turn), &mut |row, node| {
                changed |= self.convert(site, conversion, row, node);
            }),
            Edit::Drop => {
                let (parent, name) = path.split_at(path.len() - 1);
                root.visit(row, (parent, turn), &mut |_, node| {
                    changed |= node.take(name, turn).is_some()
                });
            }
            Edit::Rename(_) => {
                let (parent, old, new) = fork(path, &site.target.steps);
                self.check_made(site, row, root);
                root.visit(
                    row,
                    (parent, turn),
                    &mut |_, node| match rename(node, old, new, turn) {
                        Some(renamed) => changed |= renamed,
                        None => self.problems.push(in_the_way(site)),
                    },
                );
            }
        }
        changed
    }

    fn convert(
        &mut self,
        site: &Site<'_>,
        conversion: &Conversion,
        row: &mut Row,
        node: &mut Node,
    ) -> bool {
        if self.goes_by_types && self.looks_converted(site, conversion, node) {
            return false;
        }
        // The function takes and gives types as they are today, which later declarations may have
        // edited. A later change of meaning alone is the exception: the function was written before
        // it, and nothing made its author look again.
        let (mut ahead, mut input) = (row.clone(), node.clone());
        let mut editor = Editor { problems: Vec::new(), ..*self };
        for later in self.within(site.turn, conversion.from) {
            if later.reshaped_later || !matches!(later.edit, Edit::Convert(it) if !it.retypes()) {
                editor.apply(&later, &mut ahead, &mut input);
            }
        }
        let at = format!("what `{}` converts", site.declaration);
        let mut matcher = Matcher { problems: editor.problems, ..Matcher::default() };
        let plan = matcher.plan(conversion.from, ahead.width(), &input, conversion.from);
        let Some(plan) = plan.filter(|_| matcher.problems.is_empty()) else {
            // It is converted already if the declaration came a version after the edit.
            if !node.ty.same_shape(&Node::new(&Shared::Static(conversion.to), 0, false).ty) {
                let (saved, taken) = (spelled(&node.ty), spelled(conversion.from));
                matcher.problems.insert(
                    0,
                    format!("{at} is `{saved}` in the save, which does not load as `{taken}`"),
                );
                self.problems.append(&mut matcher.problems);
            }
            return false;
        };
        *row = ahead;
        let offset = row.push(plan.then(conversion.plan.clone()));
        *node = Node {
            is_spare: node.is_spare,
            ..Node::new(&Shared::Static(conversion.to), offset, true)
        };
        self.within(site.turn, conversion.to).iter().rev().for_each(|later| undo(later, row, node));
        true
    }

    /// A function that gives today's type cannot give a field that has since moved out of it.
    pub fn check_made(&mut self, site: &Site<'_>, row: &mut Row, root: &mut Node) {
        let (name, parent) = site.path.steps.split_last().expect("a path has a root");
        let stays = site.target.store == site.path.store && site.target.steps.starts_with(parent);
        root.visit(row, (parent, site.turn), &mut |_, node| {
            let lacks_it =
                matches!(&node.parts, Parts::Fields(all) if all.iter().all(|it| it.0 != *name));
            if node.is_made && lacks_it && !stays {
                self.problems.push(format!(
                    "`{}` moves a field that an earlier conversion no longer gives: make that \
                     function give a `pod!` copy of `{}` as it was, of that name in \
                     another module",
                    site.declaration, *node.ty
                ));
            }
        });
    }

    fn looks_converted(&self, site: &Site<'_>, conversion: &Conversion, node: &Node) -> bool {
        let gives_its_type = |later: &Declaration| {
            matches!(later, Declaration::Edit(_, _, Edit::Convert(it)) if it.to.same_shape(&node.ty))
                && later.mark() == site.declaration.mark()
        };
        !node.ty.same_shape(conversion.from)
            && self.list[site.turn - 1..].iter().any(gives_its_type)
    }

    /// The sites of the declarations after a turn, in one value of a type.
    fn within(&self, turn: usize, ty: &'static Type) -> Vec<Site<'_>> {
        sites(self.list, turn, [(Path { store: LONE_VALUE, steps: Vec::new() }, Some(ty))])
    }
}

impl Editor<'_> {
    /// Whether the site's type lay there.
    pub fn holds(&self, site: &Site<'_>, row: &mut Row, root: &mut Node) -> bool {
        let Some((owner, name)) = &site.if_named else { return true };
        let (is_kind, mut holds) = (owner.steps == [RECORD], false);
        root.visit(row, (&owner.steps, site.turn), &mut |_, node| {
            let saved = &*node.declared.name;
            holds |= node.is_named(name)
                || if is_kind {
                    names_of_kind(saved, self.list).any(|later| later == *name)
                } else {
                    // A struct that values moved into has no saved name.
                    let is_made_by_moves = saved == "()" && owner.steps.len() > 1;
                    self.aliases.borrow().iter().any(|alias| alias == saved)
                        || site.is_orphan
                            && (is_made_by_moves
                                || is_declared(&node.declared) && (self.is_renamed)(saved, name))
                };
        });
        holds
    }
}

pub(super) fn in_the_way(site: &Site<'_>) -> String {
    format!(
        "`{}` has nowhere to put the value, since the save holds another there: rename that one \
         first, or drop it to lose it",
        site.declaration
    )
}

/// The parent that two paths share, and the rest of each.
fn fork<'p>(a: &'p [&'static str], b: &'p [&'static str]) -> (Steps<'p>, Steps<'p>, Steps<'p>) {
    let shared = a[..a.len() - 1].iter().zip(&b[..b.len() - 1]).take_while(|(a, b)| a == b).count();
    (&a[..shared], &a[shared..], &b[shared..])
}

type Steps<'p> = &'p [&'static str];

/// Tells whether there was anything to rename, or `None` if it has nowhere to go.
fn rename(parent: &mut Node, old: Steps<'_>, new: Steps<'_>, turn: usize) -> Option<bool> {
    if let (Parts::Variants(variants), [old], [new]) = (&mut parent.parts, old, new) {
        let named = variants.iter_mut().filter(|it| it.0 == *old && it.1.root.hidden_until < turn);
        return Some(named.map(|(name, _)| *name = (*new).into()).count() > 0);
    }
    match parent.take(old, turn) {
        Some(node) => parent.put(new, turn, node).map(|()| true),
        None => Some(false),
    }
}

/// Takes what a conversion made back to before a later declaration.
fn undo(site: &Site<'_>, row: &mut Row, made: &mut Node) {
    let (path, turn) = (&site.path.steps[..], site.turn);
    let hide = |made: &mut Node, row: &mut Row| {
        made.visit(row, (path, turn), &mut |_, node| node.hidden_until = turn);
    };
    match site.edit {
        _ if site.if_named.is_some() => {}
        Edit::Convert(conversion) if conversion.retypes() => {
            made.visit(row, (path, turn), &mut |_, node| node.settled_until = turn);
        }
        Edit::Convert(_) => {}
        Edit::Drop => hide(made, row),
        Edit::Rename(_) => {
            if !site.path.holds(&site.target) {
                hide(made, row);
            }
            let (parent, old, new) = fork(path, &site.target.steps);
            made.visit(row, (parent, turn), &mut |_, node| _ = rename(node, new, old, turn));
        }
    }
}

/// Moves a value to another frame, given the one saved row of the frame that it leaves.
pub(super) fn carry(mut node: Node, from: &Row, saved: &[u8], to: &mut Frame) -> Node {
    let mut row = vec![0; from.width()];
    // A schema lock has types and no values.
    if saved.len() == from.0.sizes().from {
        from.0.apply(saved, &mut row);
    }
    let (mut bytes, start) = (Vec::new(), to.row.width());
    node.each_leaf(&mut |leaf| {
        let moved = start + bytes.len();
        bytes.extend_from_slice(&row[leaf.offset..][..leaf.ty.size]);
        leaf.offset = moved;
    });
    to.row.push(Plan::fill(bytes));
    node
}
