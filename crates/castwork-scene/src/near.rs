//! A uniform grid, filled by a counting sort.
//!
//! The grid wraps around, so it needs no bounds: a far point shares a bucket with some near ones,
//! and the exact test of each query tells them apart.

use alloc::vec::Vec;
use castwork_core::{Actor, Handle};
use core::array::from_fn;
use core::ops::Range;

/// More would leave the cache, and fewer would put more distant points in one bucket.
const BUCKETS_PER_POINT: usize = 2;

/// An index of points in `D` dimensions, each with a key: a handle, or whatever a query should give.
///
/// Rebuild it in each tick that uses it. What a query gives, and in which order, depends only on the
/// last rebuild. It borrows nothing, so it works inside `each`.
///
/// ```
/// use castwork::scene::Near;
///
/// castwork::pod! { pub struct Body { pub at: [f32; 2] } }
/// castwork::cast! { body: Body; orcs: Orc [100] {} }
///
/// let mut cast = Cast::new();
/// let orc = cast.spawn_with(Orc {}, Body { at: [3.0, 4.0] })?;
///
/// let mut near = Near::<2>::new(Cast::CAPACITY, 5.0);
/// near.rebuild(cast.bodies().map(|(_, actor, body)| (actor, body.at)));
/// assert!(near.within([0.0, 0.0], 5.0).eq([(orc.into(), [3.0, 4.0])]));
/// # Ok::<(), castwork::PoolFull>(())
/// ```
#[derive(Clone, Debug)]
pub struct Near<const D: usize, K = Handle<Actor>> {
    grid: Grid<D>,
    /// As they were given.
    unsorted: Vec<(K, [f32; D])>,
    /// In order of bucket.
    points: Vec<(K, [f32; D])>,
    /// Where each bucket starts in `points`, and where the last ends.
    starts: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Grid<const D: usize> {
    cells_per_unit: f32,
    /// Each axis has 2 to this power of buckets. The first varies fastest.
    bits: [u32; D],
}

impl<const D: usize> Grid<D> {
    /// It rounds toward zero and saturates. A query needs only that it never decreases.
    #[inline(always)]
    fn cell(&self, coordinate: f32) -> i32 {
        (coordinate * self.cells_per_unit) as i32
    }

    #[inline(always)]
    fn bucket(&self, cells: [i32; D]) -> usize {
        let add = |bucket: usize, axis: usize| {
            bucket << self.bits[axis] | cells[axis] as usize & ((1 << self.bits[axis]) - 1)
        };
        (0..D).rfold(0, add)
    }

    #[inline(always)]
    fn bucket_of(&self, point: [f32; D]) -> usize {
        self.bucket(point.map(|coordinate| self.cell(coordinate)))
    }

    /// Shares out the buckets, to whichever axis wraps around most often.
    fn fit(&mut self, low: [f32; D], high: [f32; D], buckets: usize) {
        let spans: [_; D] = from_fn(|axis| self.cell(high[axis]).abs_diff(self.cell(low[axis])));
        self.bits = [0; D];
        for _ in 0..buckets.ilog2() {
            let wraps = |&axis: &usize| spans[axis] >> self.bits[axis];
            let Some(axis) = (0..D).filter(|axis| wraps(axis) > 0).max_by_key(wraps) else { break };
            self.bits[axis] += 1;
        }
    }
}

fn buckets_for(points: usize) -> usize {
    (points * BUCKETS_PER_POINT).next_power_of_two()
}

#[inline(always)]
fn distance_squared<const D: usize>(a: [f32; D], b: [f32; D]) -> f32 {
    (1..D).fold((a[0] - b[0]) * (a[0] - b[0]), |sum, axis| {
        sum + (a[axis] - b[axis]) * (a[axis] - b[axis])
    })
}

impl<const D: usize, K: Copy> Near<D, K> {
    /// An empty index that allocates nothing more for up to `capacity` points. It is quickest for
    /// queries of about `radius`, and right for any.
    ///
    /// # Panics
    /// Unless `radius` is above zero and finite.
    pub fn new(capacity: usize, radius: f32) -> Self {
        const { assert!(D > 0, "`Near` needs at least one dimension") };
        assert!(
            radius > 0.0 && radius.is_finite(),
            "`Near` needs a radius above zero, not {radius}"
        );
        let mut starts = Vec::with_capacity(buckets_for(capacity) + 2);
        starts.resize(3, 0);
        let [unsorted, points] = [(); 2].map(|()| Vec::with_capacity(capacity));
        Self { grid: Grid { cells_per_unit: 1.0 / radius, bits: [0; D] }, unsorted, points, starts }
    }

    /// Replaces its points. One that is NaN or infinite is left out.
    pub fn rebuild<P: Into<[f32; D]>>(&mut self, points: impl IntoIterator<Item = (K, P)>) {
        self.unsorted.clear();
        let (mut low, mut high) = ([f32::MAX; D], [f32::MIN; D]);
        points.into_iter().for_each(|(key, point)| {
            let point = point.into();
            if point.iter().all(|coordinate| coordinate.is_finite()) {
                low = from_fn(|axis| if point[axis] < low[axis] { point[axis] } else { low[axis] });
                high =
                    from_fn(|axis| if point[axis] > high[axis] { point[axis] } else { high[axis] });
                self.unsorted.push((key, point));
            }
        });
        self.grid.fit(low, high, buckets_for(self.unsorted.len()));
        self.sort();
    }

    fn sort(&mut self) {
        let Self { grid, unsorted, points, starts } = self;
        starts.clear();
        starts.resize((1 << grid.bits.iter().sum::<u32>()) + 2, 0);
        // Each count goes two places on, so that placing the points leaves each start in its own.
        unsorted.iter().for_each(|&(_, point)| starts[grid.bucket_of(point) + 2] += 1);
        starts.iter_mut().fold(0, |sum, start| {
            *start += sum;
            *start
        });
        points.truncate(unsorted.len());
        points.extend_from_slice(&unsorted[points.len()..]);
        for &(key, point) in &*unsorted {
            let next = &mut starts[grid.bucket_of(point) + 1];
            points[*next as usize] = (key, point);
            *next += 1;
        }
    }

    /// Every point. Those that are close together come together, so a query for each in this order
    /// is the quickest.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (K, [f32; D])> {
        self.points.iter().copied()
    }

    /// The points at most `radius` from a centre.
    #[inline]
    pub fn within(
        &self,
        centre: impl Into<[f32; D]>,
        radius: f32,
    ) -> impl Iterator<Item = (K, [f32; D])> {
        let centre = centre.into();
        self.matching(self.around(centre, radius), move |point| {
            distance_squared(point, centre) <= radius * radius
        })
    }

    /// The points in a box, its faces included.
    #[inline]
    pub fn inside(
        &self,
        low: impl Into<[f32; D]>,
        high: impl Into<[f32; D]>,
    ) -> impl Iterator<Item = (K, [f32; D])> {
        let (low, high) = (low.into(), high.into());
        self.matching(self.runs(low, high), move |point| {
            (0..D).all(|axis| (low[axis]..=high[axis]).contains(&point[axis]))
        })
    }

    /// The nearest wanted point at most `radius` from a centre. The radius may be infinite.
    pub fn nearest(
        &self,
        centre: impl Into<[f32; D]>,
        radius: f32,
        mut wanted: impl FnMut(K, [f32; D]) -> bool,
    ) -> Option<(K, [f32; D])> {
        let (centre, mut reach) = (centre.into(), 1.0 / self.grid.cells_per_unit);
        let (mut best, mut least) = (None, radius * radius);
        if !(radius >= 0.0 && centre.iter().all(|coordinate| coordinate.is_finite())) {
            return None;
        }
        loop {
            let mut seen = 0;
            for run in self.around(centre, if reach < radius { reach } else { radius }) {
                seen += run.len();
                for &(key, point) in &self.points[run] {
                    let distance = distance_squared(point, centre);
                    if (distance < least || best.is_none() && distance == least)
                        && wanted(key, point)
                    {
                        (best, least) = (Some((key, point)), distance);
                    }
                }
            }
            if least <= reach * reach || seen == self.points.len() {
                return best;
            }
            reach *= 2.0;
        }
    }

    /// Each two points that are at most `distance` apart, once.
    #[inline]
    pub fn pairs(&self, distance: f32) -> impl Iterator<Item = [(K, [f32; D]); 2]> {
        self.iter().enumerate().flat_map(move |(index, first)| {
            let later = self
                .around(first.1, distance)
                .map(move |run| run.start.max(index + 1).min(run.end)..run.end);
            let close = self.matching(later, move |point| {
                distance_squared(point, first.1) <= distance * distance
            });
            close.map(move |second| [first, second])
        })
    }

    #[inline(always)]
    fn matching(
        &self,
        runs: impl Iterator<Item = Range<usize>>,
        test: impl Fn([f32; D]) -> bool,
    ) -> impl Iterator<Item = (K, [f32; D])> {
        runs.flat_map(|run| &self.points[run]).filter(move |(_, point)| test(*point)).copied()
    }

    #[inline(always)]
    fn around(&self, centre: [f32; D], radius: f32) -> Runs<'_, D> {
        // A distance is rounded, so a point can pass the test from just beyond the radius.
        let reach = radius * (1.0 + 4.0 * f32::EPSILON);
        let mut runs = self.runs(centre.map(|at| at - reach), centre.map(|at| at + reach));
        runs.is_done |= radius < 0.0;
        runs
    }

    #[inline(always)]
    fn runs(&self, low: [f32; D], high: [f32; D]) -> Runs<'_, D> {
        let first = low.map(|coordinate| self.grid.cell(coordinate));
        // Further than this, an axis would come to the same buckets again.
        let extra = from_fn(|axis| {
            self.grid.cell(high[axis]).abs_diff(first[axis]).min((1 << self.grid.bits[axis]) - 1)
        });
        let is_done = !(0..D).all(|axis| low[axis] <= high[axis]);
        Runs { grid: &self.grid, starts: &self.starts, first, extra, at: [0; D], is_done }
    }
}

/// The points of a box of cells: a run for each row, or two where it wraps around.
struct Runs<'a, const D: usize> {
    grid: &'a Grid<D>,
    starts: &'a [u32],
    first: [i32; D],
    /// The cells after the first, on each axis.
    extra: [u32; D],
    /// The next run's start, from the first cell.
    at: [u32; D],
    is_done: bool,
}

impl<const D: usize> Iterator for Runs<'_, D> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        if self.is_done {
            return None;
        }
        let start =
            self.grid.bucket(from_fn(|axis| self.first[axis].wrapping_add_unsigned(self.at[axis])));
        let (wanted, row_end) =
            (start + (self.extra[0] - self.at[0]) as usize, start | ((1 << self.grid.bits[0]) - 1));
        if wanted > row_end {
            self.at[0] += (row_end + 1 - start) as u32;
        } else {
            self.at[0] = 0;
            self.is_done = (1..D).all(|axis| {
                let carries = self.at[axis] == self.extra[axis];
                self.at[axis] = if carries { 0 } else { self.at[axis] + 1 };
                carries
            });
        }
        Some(self.starts[start] as usize..self.starts[wanted.min(row_end) + 1] as usize)
    }
}
