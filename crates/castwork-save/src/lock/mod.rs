//! The schema lock: a text file of a game's released versions, and a test that each still loads.

mod parse;
mod print;

use crate::format::kind_in;
use crate::load::{Game, Past, place_of, prepare};
use crate::migration::{Declaration, in_code, last, names_of_kind};
use crate::{Error, ErrorKind, Migration, SaveFile, write_atomic};
use castwork_core::Pinned;
use castwork_core::image::{Image, PoolImage};
use castwork_core::schema::CastSchema;
use std::io::{self, Read};
use std::{fs::File, path::Path};

/// Far more than a thousand versions of a large game take.
const MAX_LOCK_BYTES: u64 = 64 << 20;
const ACCEPT: &str = "run this test with CASTWORK_LOCK=accept, and commit the file";

/// A test that every version of the game in a lock file still loads, and that today's is in it.
///
/// Give it a new game's cast, so that it sees the game's own pools. With `CASTWORK_LOCK=accept` in
/// the environment, it adds today's version to the file, if all the earlier ones load.
///
/// ```no_run
/// # castwork::cast! { orcs: Orc [8] { hp: u32 } }
/// # castwork::pin_stores! { Orc = 0 }
/// castwork::save::check_lock("schema.lock", &Cast::new());
/// ```
///
/// # Panics
/// If the test fails. The message names each field, and the line to add.
#[track_caller]
pub fn check_lock<C: Pinned>(path: impl AsRef<Path>, cast: &C) {
    let accepts = std::env::var_os("CASTWORK_LOCK").is_some_and(|value| value == "accept");
    if let Err(problem) = check(path.as_ref(), C::SCHEMA, &cast.arena().image(), accepts) {
        panic!("{}: {problem}", path.as_ref().display());
    }
}

fn check(
    path: &Path,
    cast: &'static CastSchema,
    today: &Image<'_>,
    accepts: bool,
) -> Result<(), String> {
    let migration = Migration::of(cast).unwrap_or_default();
    migration.check(cast).map_err(|error| error.to_string())?;
    let game = Game { cast, migration: &migration, extra: None };

    let locked = read(path).map_err(|error| error.to_string())?;
    let versions = parse::parse(&locked)?;
    for version in versions.iter().rev() {
        let problems = problems_of(&version.file, &game, today);
        if !problems.is_empty() {
            return Err(format!(
                "saves of version {} would not load as they should:\n  {}",
                version.number,
                problems.join("\n  ")
            ));
        }
    }
    let number = versions.last().map_or(1, |version| version.number + 1);
    let block = print::print(number, cast, &migration, today);
    if versions.last().is_some_and(|last| last.says(&block)) {
        return Ok(());
    }
    match (accepts, versions.is_empty()) {
        (false, true) => Err(format!("it holds no version yet: {ACCEPT}")),
        (false, false) => {
            Err(format!("the cast has changed, and earlier saves still load: {ACCEPT}"))
        }
        (true, _) => {
            let start = if locked.is_empty() { print::INTRODUCTION } else { locked.trim_end() };
            write_atomic(path, format!("{start}\n\n{block}").as_bytes())
                .map_err(|error| error.kind().to_string())
        }
    }
}

fn read(path: &Path) -> io::Result<String> {
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(String::new()),
        opened => opened?,
    };
    let text = io::read_to_string(file.take(MAX_LOCK_BYTES + 1))?;
    if text.len() as u64 > MAX_LOCK_BYTES {
        return Err(io::Error::other("it is over the limit of 64 MiB"));
    }
    Ok(text)
}

/// What could go wrong with any save of a version.
fn problems_of(old: &SaveFile<'_>, game: &Game<'_>, today: &Image<'_>) -> Vec<String> {
    let listed = |error: Error| match error.kind() {
        ErrorKind::Incompatible(problems) => problems.clone(),
        _ => vec![error.to_string()],
    };
    if let Err(error) = place_of(old, game) {
        return listed(error);
    }
    let done = old.declarations.len();
    let mut problems =
        prepare(old.clone(), game, Past::Dated(done)).err().map_or(Vec::new(), listed);
    let pending = &game.migration.list[done..];
    let is_dropped = |name| pending.iter().any(|it| it.drops_store(name));
    let kept = old.image.pools().filter(|pool| !is_dropped(pool.stats.name));
    problems.extend(kept.filter_map(|pool| risk_to(pool, pending, game, today)));
    problems
}

/// What an empty save does not show, or what loading cannot know to be a mistake.
fn risk_to(
    old: &PoolImage<'_>,
    pending: &[Declaration],
    game: &Game<'_>,
    today: &Image<'_>,
) -> Option<String> {
    let (name, label) = (old.stats.name, &*old.stats.label);
    let store = in_code(name);
    let capacity = if old.is_kind {
        let Some(kind) = kind_in(game.cast, name) else {
            return Some(format!(
                "`{label}` is retired or gone: declare `.drop_store({store})` to lose its saved actors"
            ));
        };
        let renamed = names_of_kind(label, pending).last().unwrap_or(label);
        if renamed != kind.name {
            return Some(format!(
                "the number of `{renamed}` is now `{0}`'s: declare `.rename_kind({renamed:?}, {0:?})` \
                 if they are one kind, or `.drop_store({store})` to lose the old one's actors",
                kind.name
            ));
        }
        kind.capacity
    } else {
        let new = today.pools().find(|pool| pool.stats.name == name)?;
        if let Some(problem) = undeclared(old, new, game.migration, pending) {
            return Some(format!("`{label}` in {name} has changed: declare `{problem}`"));
        }
        new.stats.capacity
    };
    (capacity < old.stats.capacity && !pending.iter().any(|it| it.drops_overflow_of(name))).then(
        || {
            format!(
                "`{label}` had {} slots and has {capacity}: keep them, or declare \
             `.drop_overflow({store})` to lose the saved actors that do not fit",
                old.stats.capacity
            )
        },
    )
}

/// The line without which one of the game's own pools would load as it was saved.
fn undeclared(
    old: &PoolImage<'_>,
    new: &PoolImage<'_>,
    migration: &Migration,
    pending: &[Declaration],
) -> Option<String> {
    let (name, edited) = (old.stats.name, pending.iter().filter_map(Declaration::edited));
    let is_edited = new.record.any_part(&|part| edited.clone().any(|ty| ty.name == part.name));
    let loads_as = last(&migration.pools, name).or((!is_edited).then_some(&old.record));
    if loads_as.is_none_or(|ty| !ty.same_shape(&new.record)) {
        return Some(".pool(key)".into());
    }
    let (store, capacity) = (in_code(name), new.stats.capacity);
    (last(&migration.sizes, name).unwrap_or(old.stats.capacity) != capacity)
        .then(|| format!(".resize({store}, {capacity})"))
}
