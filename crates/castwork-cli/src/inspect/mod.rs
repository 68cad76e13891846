//! `castwork inspect`

mod json;
mod text;

use crate::output::{Failure, Outcome, Output};
use crate::replay;
use castwork::image::Store;
use castwork::save::{ErrorKind, SaveFile, read_bytes};
use castwork::{GAME_BASE, StoreName};
use std::{path::PathBuf, process::ExitCode};

/// Show a save's schema and actors, or describe a replay
#[derive(clap::Args)]
pub struct Args {
    /// A save or a replay
    file: PathBuf,
    /// Show one store only: a kind's name or number, `globals` or `runner`. Of a replay, at its start
    #[arg(long, value_name = "K")]
    kind: Option<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(Args { file, kind, json }: Args, out: &mut Output) -> Outcome {
    let bytes = match read_bytes(&file) {
        Err(error) if matches!(error.kind(), ErrorKind::NotASave) => {
            let recording = replay::read(&file)?;
            if kind.is_none() {
                return replay::describe(&recording, &file, json, out);
            }
            let no_kinds = || Failure::in_file(&file, "its game is not a cast, so it has no kinds");
            recording.start_state().ok_or_else(no_kinds)?.to_vec()
        }
        bytes => bytes?,
    };
    let save = SaveFile::parse(&bytes).map_err(|error| error.in_file(&file))?;
    let stores = match &kind {
        Some(kind) => select(&save, kind).map_err(|problem| Failure::in_file(&file, problem))?,
        None => save.image.stores.iter().collect(),
    };
    if json {
        out.json(&json::document(&save, &stores));
    } else {
        text::print(&save, &stores, out);
    }
    Ok(ExitCode::SUCCESS)
}

/// The stores that `--kind` means. Several of the game's own pools can hold one type.
fn select<'s, 'a>(save: &'s SaveFile<'a>, kind: &str) -> Result<Vec<&'s Store<'a>>, String> {
    let stores = &save.image.stores;
    let named = |store: &&Store<'_>| {
        label(store).eq_ignore_ascii_case(kind)
            || store.name().to_string() == kind
            || number(store.name()).is_some_and(|number| kind.parse() == Ok(number))
    };
    let selected: Vec<_> = stores.iter().filter(named).collect();
    if !selected.is_empty() {
        return Ok(selected);
    }
    if retired(save).any(|(_, name)| name == kind) {
        return Err(format!("`{kind}` is retired, so it has no actors"));
    }
    let labels: Vec<_> = stores.iter().map(label).collect();
    Err(format!("there is no kind `{kind}`; the save has {}", labels.join(", ")))
}

/// What a store holds, or else its name.
fn label(store: &Store<'_>) -> String {
    match store {
        Store::Pool(pool) => pool.stats.label.to_string(),
        _ => store.name().to_string(),
    }
}

/// The number that `pin_stores!` or `StoreName::game` gives a store.
fn number(name: StoreName) -> Option<u16> {
    name.to_u16().checked_sub(GAME_BASE)
}

fn retired<'a>(save: &SaveFile<'a>) -> impl Iterator<Item = (StoreName, &'a str)> {
    let kinds = (save.base as u16..).map(StoreName::game);
    let kinds = save.names.iter().copied().zip(kinds).map(|(name, store)| (store, name));
    kinds.filter(|&(store, _)| save.image.stores.iter().all(|other| other.name() != store))
}
