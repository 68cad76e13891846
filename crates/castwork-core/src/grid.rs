//! A cast's grid: cells in rows, each of which counts as changed only when it is borrowed to write.

use crate::Plain;
use crate::block::Marker;
use crate::pool::{typed, typed_mut};
use crate::schema::GridSchema;
use core::{fmt, ops::Range};

/// A cast's grid, for reading. Coordinates are of any integer type, and outside it there is `None`.
///
/// ```
/// castwork::cast! {
///     grid: u8 [64, 48];
///     orcs: Orc [8] {}
/// }
///
/// let mut cast = Cast::new();
/// cast.grid_mut().rect_mut(2..5, 1..3).unwrap().for_each(|row| row.fill(7));
/// assert_eq!([cast.grid().get(4, 2), cast.grid().get(-1, 2)], [Some(&7), None]);
/// ```
#[derive(Clone, Copy)]
pub struct Grid<'a, T> {
    cells: &'a [T],
    size: Size,
}

/// A cast's grid, for writing, as the `grid` field of its view. It reads as a [`Grid`] does.
pub struct GridMut<'a, T> {
    cells: &'a mut [T],
    size: Size,
    /// Where the cells start in the arena.
    start: usize,
    marks: Marker<'a>,
}

#[derive(Clone, Copy)]
struct Size {
    width: usize,
    height: usize,
}

impl Size {
    #[inline(always)]
    fn cell(self, x: impl TryInto<usize>, y: impl TryInto<usize>) -> Option<usize> {
        let (x, y) = (x.try_into().ok()?, y.try_into().ok()?);
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }

    /// The columns of a rectangle, and the cells of the whole rows that it lies in.
    #[inline]
    fn rect<N: TryInto<usize>>(self, xs: Range<N>, ys: Range<N>) -> Option<[Range<usize>; 2]> {
        let within = |range: Range<N>, limit: usize| {
            let (start, end) = (range.start.try_into().ok()?, range.end.try_into().ok()?);
            (start <= end && end <= limit).then_some(start..end)
        };
        let (xs, ys) = (within(xs, self.width)?, within(ys, self.height)?);
        Some([xs, ys.start * self.width..ys.end * self.width])
    }
}

impl<'a, T: Plain> Grid<'a, T> {
    #[inline(always)]
    pub(crate) fn new(bytes: &'a [u8], GridSchema { width, height, .. }: GridSchema) -> Self {
        Self { cells: typed(bytes, width * height), size: Size { width, height } }
    }

    /// The cells in a row.
    #[inline]
    pub fn width(self) -> usize {
        self.size.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(self) -> usize {
        self.size.height
    }

    /// One cell.
    #[inline(always)]
    pub fn get(self, x: impl TryInto<usize>, y: impl TryInto<usize>) -> Option<&'a T> {
        self.cells.get(self.size.cell(x, y)?)
    }

    /// One row.
    #[inline]
    pub fn row(self, y: impl TryInto<usize>) -> Option<&'a [T]> {
        Some(&self.cells[self.size.cell(0, y)?..][..self.size.width])
    }

    /// Each row of a rectangle that lies wholly inside.
    #[inline]
    pub fn rect<N: TryInto<usize>>(
        self,
        xs: Range<N>,
        ys: Range<N>,
    ) -> Option<impl Iterator<Item = &'a [T]>> {
        let [xs, rows] = self.size.rect(xs, ys)?;
        Some(self.cells[rows].chunks_exact(self.size.width).map(move |row| &row[xs.clone()]))
    }
}

impl<'a, T: Plain> GridMut<'a, T> {
    #[inline(always)]
    pub(crate) fn new(
        bytes: &'a mut [u8],
        GridSchema { width, height, .. }: GridSchema,
        start: usize,
        marks: Marker<'a>,
    ) -> Self {
        Self { cells: typed_mut(bytes, width * height), size: Size { width, height }, start, marks }
    }

    /// The grid for reading, which can be copied.
    #[inline(always)]
    pub fn as_ref(&self) -> Grid<'_, T> {
        Grid { cells: self.cells, size: self.size }
    }

    /// The cells in a row.
    #[inline]
    pub fn width(&self) -> usize {
        self.size.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.size.height
    }

    /// One cell.
    #[inline(always)]
    pub fn get(&self, x: impl TryInto<usize>, y: impl TryInto<usize>) -> Option<&T> {
        self.as_ref().get(x, y)
    }

    /// One row.
    #[inline]
    pub fn row(&self, y: impl TryInto<usize>) -> Option<&[T]> {
        self.as_ref().row(y)
    }

    /// Each row of a rectangle that lies wholly inside.
    #[inline]
    pub fn rect<N: TryInto<usize>>(
        &self,
        xs: Range<N>,
        ys: Range<N>,
    ) -> Option<impl Iterator<Item = &[T]>> {
        self.as_ref().rect(xs, ys)
    }

    /// One cell, to change.
    #[inline(always)]
    pub fn get_mut(&mut self, x: impl TryInto<usize>, y: impl TryInto<usize>) -> Option<&mut T> {
        let index = self.size.cell(x, y)?;
        self.marks.mark(self.start + index * size_of::<T>(), size_of::<T>());
        self.cells.get_mut(index)
    }

    /// One row, to change.
    #[inline]
    pub fn row_mut(&mut self, y: impl TryInto<usize>) -> Option<&mut [T]> {
        let y = y.try_into().ok()?;
        self.rect_mut(0..self.size.width, y..y.checked_add(1)?)?.next()
    }

    /// Each row of a rectangle that lies wholly inside, to change.
    #[inline]
    pub fn rect_mut<N: TryInto<usize>>(
        &mut self,
        xs: Range<N>,
        ys: Range<N>,
    ) -> Option<impl Iterator<Item = &mut [T]>> {
        let ([xs, rows], width) = (self.size.rect(xs, ys)?, self.size.width);
        for first in rows.clone().step_by(width) {
            let byte = |x: usize| self.start + (first + x) * size_of::<T>();
            self.marks.marks.mark(byte(xs.start)..byte(xs.end));
        }
        Some(self.cells[rows].chunks_exact_mut(width).map(move |row| &mut row[xs.clone()]))
    }
}

impl<T: Plain> fmt::Debug for Grid<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid<{}> [{}, {}]", T::TYPE, self.width(), self.height())
    }
}

impl<T: Plain> fmt::Debug for GridMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_ref().fmt(f)
    }
}
