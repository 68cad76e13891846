//! A saved type, as the declarations so far have left it.
//!
//! Every value knows where its bytes lie in a row, so renaming or moving one moves no bytes. Only a
//! conversion does: it adds its result to the row's end.

use super::declaration::wrapped;
use super::plan::{Pair, Plan};
use super::sites::ITEM;
use castwork_core::Plain;
use castwork_core::schema::{Field, Name, Shape, Shared, Type};
use std::sync::Arc;

/// A value that has a row to itself: an actor, the globals, an item or a variant.
#[derive(Clone)]
pub(super) struct Frame {
    pub row: Row,
    pub root: Node,
}

/// The plan from the saved bytes to those that a frame's nodes point into, which start with them.
#[derive(Clone)]
pub(super) struct Row(pub Plan);

#[derive(Clone)]
pub(super) struct Node {
    /// The type that it was saved or made as.
    pub ty: Shared<Type>,
    /// The same, with the tuple structs that wrapped it.
    pub declared: Shared<Type>,
    /// Why it may be wrong, which is a problem if it is kept.
    pub doubt: Option<Arc<str>>,
    pub offset: usize,
    pub parts: Parts,
    /// Whether its parts may no longer be those of `ty`.
    pub is_edited: bool,
    /// Whether it is part of what a conversion made, which a value that moves here later replaces.
    pub is_spare: bool,
    /// Whether a conversion made it, or what holds it.
    pub is_made: bool,
    /// A conversion makes types as they are today, so it can make a part that comes only after this
    /// declaration, or one that is already as the declarations up to that one leave it.
    pub hidden_until: usize,
    pub settled_until: usize,
}

type Fields = Vec<(Name, Node)>;

#[derive(Clone)]
pub(super) enum Parts {
    None,
    Fields(Fields),
    /// In the order of their saved tags. Several that have merged share a name.
    Variants(Vec<(Name, Frame)>),
    Items(Box<Frame>),
}

impl Row {
    pub fn width(&self) -> usize {
        self.0.sizes().to
    }

    /// Adds what `plan` makes from the row, and tells where.
    pub fn push(&mut self, plan: Plan) -> usize {
        let width = self.width();
        let mut wider = Plan::new(Pair { from: width, to: width + plan.sizes().to });
        wider.add(Pair::default(), Plan::copy(width));
        wider.add(Pair { from: 0, to: width }, plan);
        self.0 = self.0.clone().then(wider);
        width
    }

    /// Makes a plan that reads this row read the saved bytes.
    pub fn read(&self, plan: Plan) -> Plan {
        plan.reading(0..self.0.sizes().from).unwrap_or_else(|| self.0.clone().then(plan))
    }
}

impl Frame {
    pub fn new(size: usize, root: Node) -> Self {
        Self { row: Row(Plan::copy(size)), root }
    }
}

impl Node {
    pub fn new(ty: &Shared<Type>, offset: usize, is_spare: bool) -> Self {
        if let Some(inner) = wrapped(ty) {
            return Self { declared: ty.clone(), ..Self::new(inner, offset, is_spare) };
        }
        let fields = |fields: &[Field], start: usize| {
            let node = |field: &Field| Self::new(&field.ty, start + field.offset, is_spare);
            fields.iter().map(|field| (field.name.clone(), node(field))).collect()
        };
        let parts = match &ty.shape {
            Shape::Struct(all) => Parts::Fields(fields(all, offset)),
            Shape::Enum(variants) => {
                let frame = |all| Frame::new(ty.size, Self::group(fields(all, 0)));
                let each = variants.iter().map(|it| (it.name.clone(), frame(&it.fields)));
                Parts::Variants(each.collect())
            }
            Shape::Array { item, .. } | Shape::List { item, .. } => {
                Parts::Items(Box::new(Frame::new(item.size, Self::new(item, 0, is_spare))))
            }
            _ => Parts::None,
        };
        Self {
            ty: ty.clone(),
            declared: ty.clone(),
            offset,
            parts,
            is_edited: false,
            is_spare,
            is_made: is_spare,
            ..Self::group(Vec::new())
        }
    }

    /// Fields that no saved struct held together.
    pub fn group(fields: Vec<(Name, Self)>) -> Self {
        Self {
            ty: Shared::Static(<()>::TYPE),
            declared: Shared::Static(<()>::TYPE),
            doubt: None,
            offset: 0,
            parts: Parts::Fields(fields),
            is_edited: true,
            is_spare: false,
            is_made: false,
            hidden_until: 0,
            settled_until: 0,
        }
    }

    /// Whether its type, or one that wrapped it, has this name.
    pub fn is_named(&self, name: &str) -> bool {
        std::iter::successors(Some(&self.declared), |ty| wrapped(ty)).any(|ty| ty.name == name)
    }

    /// Whether its bytes are already those of a `today`. A doubt counts as an edit.
    pub fn is_unchanged(&self, today: &Type) -> bool {
        !self.is_edited && self.ty.same_shape(today)
    }

    /// Each part, with the step that leads to it.
    pub fn children(&mut self) -> Vec<(&str, &mut Self)> {
        match &mut self.parts {
            Parts::None => Vec::new(),
            Parts::Fields(all) => all.iter_mut().map(|(name, node)| (&**name, node)).collect(),
            Parts::Variants(all) => {
                all.iter_mut().map(|(name, frame)| (&**name, &mut frame.root)).collect()
            }
            Parts::Items(item) => vec![(ITEM, &mut item.root)],
        }
    }

    /// Whether losing it loses nothing.
    pub fn is_empty(&self) -> bool {
        match &self.parts {
            Parts::Fields(fields) => {
                fields.iter().all(|(name, field)| is_filler(name, &field.ty) || field.is_empty())
            }
            _ => self.ty.size == 0,
        }
    }

    /// Visits each value that a path names at a turn. Merged variants make it several.
    pub fn visit(
        &mut self,
        row: &mut Row,
        (steps, turn): (&[&str], usize),
        visit: &mut dyn FnMut(&mut Row, &mut Self),
    ) {
        if self.hidden_until >= turn || self.settled_until >= turn {
            return;
        }
        self.is_edited = true;
        let Some((&step, rest)) = steps.split_first() else { return visit(row, self) };
        let mut enter = |frame: &mut Frame| frame.root.visit(&mut frame.row, (rest, turn), visit);
        match &mut self.parts {
            Parts::Items(item) if step == ITEM => enter(item),
            Parts::Variants(all) => {
                all.iter_mut().filter(|it| it.0 == step).for_each(|it| enter(&mut it.1))
            }
            Parts::Fields(all) => {
                let named = all.iter_mut().filter(|(name, _)| name == step);
                named.for_each(|(_, field)| field.visit(row, (rest, turn), visit));
            }
            _ => {}
        }
    }

    /// The fields, and the position of the one that has a name at a turn.
    fn find(&mut self, name: &str, turn: usize) -> Option<(&mut Fields, Option<usize>)> {
        let Parts::Fields(fields) = &mut self.parts else { return None };
        self.is_edited = true;
        let position = fields.iter().position(|it| it.0 == name && it.1.hidden_until < turn);
        (self.settled_until < turn).then_some((fields, position))
    }

    /// Removes the field at a path through structs.
    pub fn take(&mut self, steps: &[&str], turn: usize) -> Option<Self> {
        let (first, rest) = steps.split_first()?;
        let (fields, position) = self.find(first, turn)?;
        if rest.is_empty() {
            Some(fields.remove(position?).1)
        } else {
            fields[position?].1.take(rest, turn)
        }
    }

    /// Adds a field at a path through structs, making those that are missing. It replaces one that
    /// holds nothing saved, and fails if another is in the way.
    pub fn put(&mut self, steps: &[&'static str], turn: usize, node: Self) -> Option<()> {
        let (&first, rest) = steps.split_first()?;
        let (fields, position) = self.find(first, turn)?;
        let position = position.unwrap_or_else(|| {
            fields.push((first.into(), Self::group(Vec::new())));
            fields.len() - 1
        });
        let there = &mut fields[position].1;
        if !rest.is_empty() {
            return there.put(rest, turn, node);
        }
        let is_free = there.is_empty() || there.is_spare || is_filler(first, &there.ty);
        is_free.then(|| *there = node)
    }

    /// Visits the values of this frame that are not structs.
    pub fn each_leaf(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        match &mut self.parts {
            Parts::Fields(fields) => {
                self.is_edited = true;
                fields.iter_mut().for_each(|(_, field)| field.each_leaf(visit));
            }
            _ => visit(self),
        }
    }
}

/// Adding a field often resizes the one that fills a gap, and that is no loss.
pub(super) fn is_filler(name: &str, ty: &Type) -> bool {
    let is_numbered = |rest: &str| rest.bytes().all(|byte| byte.is_ascii_digit());
    let unit = if let Shape::Array { item, .. } = &ty.shape { item } else { ty };
    let suffix = name.strip_prefix("_padding").or(name.strip_prefix("_pad"));
    suffix.is_some_and(is_numbered) && matches!(unit.shape, Shape::Unsigned)
}
