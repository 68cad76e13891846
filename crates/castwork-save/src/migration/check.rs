//! Refusing a declaration that could never apply. This runs on every load: a slip should not wait to
//! show until a player brings the one save that needs it.

use super::declaration::{Declaration, Edit, same_type, spelled, steps, wrapped};
use super::sites::{BODY, GLOBALS, RECORD};
use crate::{Error, ErrorKind, Migration};
use castwork_core::schema::{CastSchema, Field, Shape, Type};

impl Migration {
    pub(crate) fn check(&self, cast: &CastSchema) -> Result<(), Error> {
        let wrong = |problem| ErrorKind::BadMigration(problem).into();
        for (index, declaration) in self.list.iter().enumerate() {
            check(declaration, &self.list[index + 1..], cast).map_err(wrong)?;
        }
        match self.dates.iter().find(|&&(_, place)| place > self.list.len()) {
            Some((_, place)) => Err(wrong(format!("`date` names {place} declarations: too many"))),
            None => Ok(()),
        }
    }
}

/// What a path has reached.
#[derive(Clone, Copy)]
enum Reached<'t> {
    Value(&'t Type),
    Variant(&'t [Field]),
}

fn check(
    declaration: &Declaration,
    later: &[Declaration],
    cast: &CastSchema,
) -> Result<(), String> {
    let Declaration::Edit(ty, path, edit) = declaration else { return Ok(()) };
    let target = match edit {
        Edit::Rename(new) => new,
        _ => path,
    };
    if !matches!(edit, Edit::Convert(_)) && (path.is_empty() || target.is_empty()) {
        return Err(format!("`{declaration}` has an empty name"));
    }
    if matches!(edit, Edit::Drop) {
        if matches!(ty.shape, Shape::Enum(_)) && !path.contains('.') {
            return Err(format!(
                "`{declaration}` names a variant: `rename` it to the one that takes its place"
            ));
        }
        return Ok(());
    }
    let (start, skipped) = match target.split_once('.') {
        Some((BODY, _)) if is_record(ty, cast) => (cast.body, 1),
        Some((GLOBALS, _)) if is_record(ty, cast) => (cast.globals, 1),
        Some((RECORD, _)) => (*ty, 1),
        _ => (*ty, 0),
    };
    let mut reached = Reached::Value(start);
    for step in steps(ty, target).skip(skipped) {
        if later.iter().any(|later| may_take(later, reached, step)) {
            break;
        }
        reached = reached.child(step).ok_or_else(|| {
            let ty = spelled(ty);
            format!("`{ty}` has no `{target}`, and no later `rename` or `drop` says where it went")
        })?;
    }
    Ok(())
}

/// Whether a type is a kind's, or was before the kind was retired.
fn is_record(ty: &Type, cast: &CastSchema) -> bool {
    cast.names.contains(&&*ty.name) || Reached::Value(ty).child(BODY).is_none()
}

/// Whether a later declaration could be why today's types differ from `step` on.
fn may_take(later: &Declaration, from: Reached<'_>, step: &str) -> bool {
    match (later, from) {
        (Declaration::Edit(_, _, Edit::Convert(conversion)), _) if !conversion.reshapes() => false,
        (Declaration::Edit(ty, "", _), Reached::Value(from)) => same_type(ty, from),
        (Declaration::Edit(_, path, _), _) => path.split('.').any(|taken| taken == step),
        _ => false,
    }
}

impl<'t> Reached<'t> {
    fn child(self, name: &str) -> Option<Self> {
        let fields = match self {
            Self::Variant(fields) => fields,
            Self::Value(ty) => match (wrapped(ty), &ty.shape) {
                (Some(inner), _) => return Self::Value(inner).child(name),
                (_, Shape::Struct(fields)) => fields,
                (_, Shape::Enum(variants)) => {
                    let variant = variants.iter().find(|variant| variant.name == name)?;
                    return Some(Self::Variant(&variant.fields));
                }
                _ => return None,
            },
        };
        fields.iter().find(|field| field.name == name).map(|field| Self::Value(&field.ty))
    }
}
