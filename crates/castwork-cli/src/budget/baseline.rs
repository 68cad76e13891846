//! What has grown since an earlier `--json` report.

use crate::output::Failure;
use castwork::{Budget, GAME_BASE, GAME_NAMES, StoreName};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::{fmt, fs::File, io::Read, path::Path};

/// Many times the report of a game that uses every store.
const MAX_BYTES: u64 = 16 << 20;

#[derive(Deserialize)]
struct Report {
    bytes: u64,
    sections: Vec<Section>,
}

#[derive(Deserialize)]
struct Section {
    stores: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    /// As it displays or, from the first release, as its number.
    name: serde_json::Value,
    bytes: u64,
    peak: u64,
    rejected: u64,
}

#[derive(Serialize)]
pub struct Growth {
    /// `None` for the arena.
    name: Option<StoreName>,
    label: String,
    figure: &'static str,
    before: u64,
    after: u64,
}

pub fn growth(path: &Path, budget: &Budget) -> Result<Vec<Growth>, Failure> {
    let old = read(path).map_err(|problem| Failure::in_file(path, problem))?;
    let names = (0..GAME_BASE + GAME_NAMES).filter_map(StoreName::from_u16);
    let names =
        names.flat_map(|name| [(name.to_string().into(), name), (name.to_u16().into(), name)]);
    let (names, mut rows) = (HashMap::<serde_json::Value, _>::from_iter(names), HashMap::new());
    for row in old.sections.iter().flat_map(|section| &section.stores) {
        let unknown = || {
            Failure::in_file(
                path,
                format_args!("no store has the name {:.40}", row.name.to_string()),
            )
        };
        rows.insert(
            *names.get(&row.name).ok_or_else(unknown)?,
            [row.bytes, row.peak, row.rejected],
        );
    }

    let (label, after) = ("the arena".into(), budget.bytes as u64);
    let mut all = vec![Growth { name: None, label, figure: "bytes", before: old.bytes, after }];
    for row in budget.rows() {
        let before = rows.get(&row.name).copied().unwrap_or_default();
        let after =
            [("bytes", row.bytes as u64), ("peak", row.peak as u64), ("rejected", row.rejected)];
        all.extend(before.into_iter().zip(after).map(|(before, (figure, after))| Growth {
            name: Some(row.name),
            label: row.label.to_string(),
            figure,
            before,
            after,
        }));
    }
    all.retain(|growth| growth.exceeds(0));
    Ok(all)
}

fn read(path: &Path) -> Result<Report, Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err("a baseline can be at most 16 MiB".into());
    }
    let report = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0);
    Ok(report
        .map_err(|error| format!("this is not a report from `castwork budget --json`: {error}"))?)
}

impl Growth {
    pub fn exceeds(&self, percent: u32) -> bool {
        u128::from(self.after) * 100 > u128::from(self.before) * (100 + u128::from(percent))
    }
}

impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, label, figure, before, after } = self;
        let name = name.map(|name| format!(" ({name})")).unwrap_or_default();
        write!(f, "{label}{name}: {figure} {before} -> {after}")
    }
}
