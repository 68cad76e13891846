//! A grid's cells as runs, so that a region of one value takes the room of one cell.

use super::ensure;
use crate::Error;
use castwork_core::image::Run;

/// Comparing this many cells at once is quick, and keeps a run's 4 bytes from outweighing it.
const BLOCK_CELLS: usize = 32;
/// In a run's word, beside its count: its cells are equal, and only one follows.
const REPEATS: u32 = 1 << 31;

/// Splits cells that are all spelt out.
pub(super) fn split(cells: &[u8], size: usize) -> Vec<Run<'_>> {
    let mut runs: Vec<Run<'_>> = Vec::new();
    for (index, block) in cells.chunks(BLOCK_CELLS * size).enumerate() {
        let (count, end) = (block.len() / size, index * BLOCK_CELLS * size + block.len());
        let repeats = block[size..] == block[..block.len() - size];
        match runs.last_mut() {
            Some(last) if repeats && last.bytes == &block[..size] => last.cells += count,
            Some(last) if !repeats && last.bytes.len() > size => {
                last.cells += count;
                last.bytes = &cells[end - last.cells * size..end];
            }
            _ => {
                runs.push(Run { cells: count, bytes: if repeats { &block[..size] } else { block } })
            }
        }
    }
    runs
}

pub(super) fn word(run: &Run<'_>, size: usize) -> u32 {
    run.cells as u32 | if run.bytes.len() == size { REPEATS } else { 0 }
}

/// The runs that some words describe. `take` gives the next so many cells of the file.
pub(super) fn read<'a>(
    words: &[u8],
    cells: usize,
    mut take: impl FnMut(usize) -> Result<&'a [u8], Error>,
) -> Result<Vec<Run<'a>>, Error> {
    let mut left = cells;
    let run = |&word: &[u8; 4]| {
        let word = u32::from_le_bytes(word);
        let cells = (word & !REPEATS) as usize;
        ensure((1..=left).contains(&cells), "a run is empty or passes its last cell")?;
        left -= cells;
        Ok(Run { cells, bytes: take(if word & REPEATS == 0 { cells } else { 1 })? })
    };
    let runs = words.as_chunks().0.iter().map(run).collect::<Result<_, Error>>()?;
    ensure(left == 0, "its runs end before its last cell")?;
    Ok(runs)
}
