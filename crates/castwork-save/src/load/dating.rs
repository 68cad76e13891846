//! Finding a save's place in the migration's list.

use super::{Game, Loaded, Past, Prepared, prepare};
use crate::migration::{last, name_mark};
use crate::{Error, ErrorKind, SaveFile};
use castwork_core::{image::Store, schema::Type};
use std::hash::Hasher;

/// How many declarations came before the save, if that is known.
pub(crate) fn place_of(file: &SaveFile<'_>, game: &Game<'_>) -> Result<Option<usize>, Error> {
    let (migration, done) = (game.migration, file.declarations.len());
    if let Some(index) =
        (0..done.min(migration.list.len())).find(|&it| !is_as_saved(file, game, it))
    {
        return Err(ErrorKind::BadMigration(format!(
            "declaration {}, `{}`, is not the one that the save was written with: put the list \
             back as it was, and add only to its end",
            index + 1,
            migration.list[index]
        ))
        .into());
    }
    if done > migration.list.len() {
        return Err(ErrorKind::Incompatible(vec![format!(
            "it was written after {done} declarations, and the migration has {}: it is from a \
             later version of the game, or the list was cut",
            migration.list.len()
        )])
        .into());
    }
    if done > 0 || migration.list.is_empty() {
        return Ok(Some(done));
    }
    let would_record = file.version > 1 && game.cast.migration.is_some();
    Ok(last(&migration.dates, schema_of(file)).or(would_record.then_some(0)))
}

/// Whether a declaration is the one that the save recorded, though its type may have been renamed.
fn is_as_saved(file: &SaveFile<'_>, game: &Game<'_>, index: usize) -> bool {
    let (list, saved) = (&game.migration.list[index..], file.declarations[index]);
    let mark = list[0].mark();
    let Some(ty) = list[0].edited().filter(|_| mark != saved && mark as u32 == saved as u32) else {
        return mark == saved;
    };
    let position = game.cast.names.iter().position(|&name| name == ty.name);
    if position.and_then(|it| file.names.get(it)).is_some_and(|then| name_mark(then) == saved >> 32)
    {
        return true;
    }
    let has_its_name = |saved: &Type| saved.any_part(&|part| part.name == ty.name);
    let was_another_type = file.image.stores.iter().any(|store| match store {
        Store::Value(value) => has_its_name(&value.ty),
        Store::Pool(pool) => has_its_name(&pool.record) || has_its_name(&pool.body),
        Store::Grid(grid) => has_its_name(&grid.cell),
        Store::Carve(_) => false,
    });
    !was_another_type && list.iter().all(|later| later.mark() != saved)
}

/// Loads a save that records no place, if every place that fits it gives one result.
pub(super) fn only_reading<C>(
    file: &SaveFile<'_>,
    game: &Game<'_>,
    build: impl Fn(Prepared<'_>) -> Result<Loaded<C>, Error>,
    checksum: impl Fn(&mut C) -> u64,
) -> Result<Loaded<C>, Error> {
    let list = &game.migration.list;
    let (mut reading, mut tried, mut refusals) =
        (None::<(usize, Loaded<C>)>, Vec::new(), Vec::new());
    for done in 0..=list.len() {
        let loaded = prepare(file.clone(), game, Past::Supposed(done)).and_then(|prepared| {
            // Places that differ only in declarations that change nothing are one reading.
            let is_new = !tried.contains(&prepared.turns);
            tried.push(prepared.turns.clone());
            is_new.then(|| build(prepared)).transpose()
        });
        match (loaded, &mut reading) {
            (Err(error), _) => refusals.push(error),
            (Ok(None), _) => {}
            (Ok(Some(loaded)), None) => reading = Some((done, loaded)),
            (Ok(Some(mut other)), Some((first, loaded))) => {
                if (checksum(&mut other.cast), &other.extra)
                    != (checksum(&mut loaded.cast), &loaded.extra)
                {
                    let (schema, turning) = (schema_of(file), &list[done - 1]);
                    let cure = match game.cast.migration {
                        Some(_) => "",
                        None => ". With a `migration:` line in `cast!`, new saves record it",
                    };
                    return Err(ErrorKind::Incompatible(vec![format!(
                        "it records no place in the migration, and its names can be read in two \
                         ways: declare `.date({schema:#018x}, {first})` if it was written before \
                         `{turning}` was declared, or `.date({schema:#018x}, {done})` if just after{cure}"
                    )])
                    .into());
                }
                loaded.is_edited &= other.is_edited;
            }
        }
    }
    // The place that comes nearest to fitting has the most useful advice.
    let distance = |error: &Error| match error.kind() {
        ErrorKind::Incompatible(problems) if problems.is_empty() => usize::MAX,
        ErrorKind::Incompatible(problems) => problems.len(),
        _ => 0,
    };
    let nearest = || refusals.into_iter().min_by_key(distance).expect("each place was refused");
    reading.map(|(_, loaded)| loaded).ok_or_else(nearest)
}

/// What `date` knows a version's saves by: their kinds and types. The game's own pools are left
/// out, since they differ from one save to the next.
fn schema_of(file: &SaveFile<'_>) -> u64 {
    let mut hasher = twox_hash::XxHash3_64::new();
    hasher.write(file.names.join(" ").as_bytes());
    for store in &file.image.stores {
        let types = match store {
            Store::Value(value) if value.bytes > 0 => [&value.ty, &value.ty],
            Store::Pool(pool) if pool.is_kind => [&pool.record, &pool.body],
            _ => continue,
        };
        types.iter().for_each(|ty| hasher.write(&ty.fingerprint().to_le_bytes()));
    }
    hasher.finish()
}
