//! Checking that a save's kinds are the ones that the game takes them for.

use crate::SaveFile;
use crate::migration::{Declaration, Edit, names_of_kind};
use castwork_core::{StoreName, image::PoolImage, schema::CastSchema};

/// Saved handles and tags carry kinds' numbers, so no migration can move one.
pub(super) fn check_numbers(
    file: &SaveFile<'_>,
    cast: &CastSchema,
    pending: &[Declaration],
) -> Result<(), Vec<String>> {
    if file.base == cast.base && cast.names.starts_with(&file.names) {
        return Ok(());
    }
    let moved = (file.base..).zip(&file.names).filter_map(|(saved, &name)| {
        let name = pending.iter().try_fold(name, |name, declaration| match *declaration {
            Declaration::RenameKind(old, new) if old == name => Some(new),
            _ if declaration.drops_store(StoreName::game(saved as u16)) => None,
            _ => Some(name),
        })?;
        let today = cast.base + cast.names.iter().position(|&today| today == name)?;
        // Past the save's kinds, it is a new kind that has taken a renamed one's name.
        (saved != today && today < file.base + file.names.len()).then(|| {
            format!(
                "`{name}` is number {saved} in the save and {today} in the game: put it back, add \
                 new kinds last, and retire old ones in place. If it was renamed, declare \
                 `.rename_kind({name:?}, \"NewName\")`"
            )
        })
    });
    let mut problems: Vec<_> = moved.collect();
    if file.base != cast.base {
        let (saved, today) = (file.base, cast.base);
        problems
            .push(format!("`base:` is {saved} in the save and {today} in the game: put it back"));
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

/// A value may have moved out of a dropped kind under a later name, which nothing records.
pub(super) fn check_last_name(
    pool: &PoolImage<'_>,
    saved_names: &[&str],
    cast: &CastSchema,
    pending: &[Declaration],
    problems: &mut Vec<String>,
) {
    let label = &*pool.stats.label;
    if pending.iter().any(|it| matches!(it, Declaration::RenameKind(old, _) if *old == label)) {
        return;
    }
    for declaration in pending {
        let Declaration::Edit(ty, old, Edit::Rename(new)) = declaration else { continue };
        let is_known = cast.kinds.iter().any(|kind| kind.name == ty.name)
            || saved_names
                .iter()
                .flat_map(|name| names_of_kind(name, pending))
                .any(|it| it == ty.name);
        let has_it =
            pool.record.fields(&[0]).iter().any(|it| old.split('.').next() == Some(&it.name));
        if new.starts_with("globals.") && has_it && !is_known {
            problems.push(format!(
                    "`{declaration}` may be meant for the dropped `{label}`: declare \
                 `.rename_kind({label:?}, {:?})` if so, and otherwise `.rename_kind({label:?}, {label:?})`",
                    ty.name
                ));
        }
    }
}
