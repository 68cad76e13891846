//! A grid's cells, as runs.

use super::Value;
use crate::schema::{Shared, Type};
use alloc::vec::Vec;

/// A cast's grid.
#[derive(Clone, Debug)]
pub struct GridImage<'a> {
    /// The type of a cell.
    pub cell: Shared<Type>,
    /// The cells in a row.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// Every cell, row by row.
    pub runs: Vec<Run<'a>>,
    /// What it takes of the arena.
    pub bytes: usize,
}

/// One or more cells that follow one another.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    /// How many.
    pub cells: usize,
    /// Each cell, or one that they all equal.
    pub bytes: &'a [u8],
}

impl GridImage<'_> {
    /// Every cell's bytes, row by row.
    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        let size = self.cell.size;
        self.runs.iter().flat_map(move |run| {
            let stride = if run.bytes.len() == size { 0 } else { size };
            (0..run.cells).map(move |index| &run.bytes[index * stride..][..size])
        })
    }

    /// The `x` and `y` of each cell that differs from the one before, its value, and how many in a
    /// row have that.
    pub fn spans(&self) -> impl Iterator<Item = ([usize; 2], Value<'_>, usize)> {
        let (mut cells, mut index) = (self.cells().peekable(), 0);
        core::iter::from_fn(move || {
            let (first, bytes) = (index, cells.next()?);
            index += 1 + core::iter::from_fn(|| cells.next_if_eq(&bytes)).count();
            Some((
                [first % self.width, first / self.width],
                Value { ty: &self.cell, bytes },
                index - first,
            ))
        })
    }
}
