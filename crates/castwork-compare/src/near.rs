//! An index of every actor is rebuilt, and then each actor sums the numbers of its neighbours.

use crate::harness::{Bench, Contender};
use castwork::scene::Near;
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rstar::{RTree, primitives::GeomWithData};

/// No two points are exactly this far apart, so the libraries' rules for the edge do not matter.
const RADIUS: f32 = 16.125;

/// Evenly spread, each has about 8 neighbours. Clustered, four in five are in 20 dense patches.
fn points(count: usize, is_clustered: bool) -> Vec<[f32; 2]> {
    let (mut rng, side) = (fastrand::Rng::with_seed(9), (count as f32).sqrt() * 10.0);
    let centres: Vec<_> = (0..20).map(|_| [rng.f32() * side, rng.f32() * side]).collect();
    let point = |index: usize| match is_clustered && !index.is_multiple_of(5) {
        true => centres[rng.usize(..20)].map(|at| at + (rng.f32() + rng.f32() - 1.0) * side / 14.0),
        false => [rng.f32() * side, rng.f32() * side],
    };
    (0..count).map(point).map(|point| point.map(|at| (at * 4.0).round() / 4.0)).collect()
}

/// Every contender asks in the actors' own order.
fn contender<'a, I: 'a>(
    name: &'static str,
    points: &'a [[f32; 2]],
    index: I,
    rebuild: impl Fn(&mut I) + 'a,
    query: impl Fn(&I, [f32; 2]) -> u64 + 'a,
) -> Contender<'a> {
    let run = move |(index, sum): &mut (I, u64)| {
        rebuild(index);
        *sum = points.iter().map(|&point| query(index, point)).sum();
    };
    Contender::new(name, (index, 0), run, |state| state.1)
}

fn contenders(points: &[[f32; 2]]) -> Vec<Contender<'_>> {
    let numbered = || (0u32..).zip(points.iter().copied());
    let kd_tree = || ImmutableKdTree::<f32, 2>::new_from_slice(points).unwrap();
    let r_tree =
        move || RTree::bulk_load(numbered().map(|(n, at)| GeomWithData::new(at, n)).collect());
    vec![
        contender(
            "castwork",
            points,
            Near::<2, u32>::new(points.len(), RADIUS),
            move |near| near.rebuild(numbered()),
            |near, at| near.within(at, RADIUS).map(|(n, _)| u64::from(n)).sum(),
        ),
        contender(
            "kiddo",
            points,
            kd_tree(),
            move |tree| *tree = kd_tree(),
            |tree, at| {
                let mut sum = 0;
                let query = tree.query(&at).within::<SquaredEuclidean<f32>>(RADIUS * RADIUS);
                query.unsorted().visit(|found| sum += u64::from(found.item));
                sum
            },
        ),
        contender(
            "rstar",
            points,
            r_tree(),
            move |tree| *tree = r_tree(),
            |tree, at| {
                tree.locate_within_distance(at, RADIUS * RADIUS).map(|it| u64::from(it.data)).sum()
            },
        ),
        flat("flat_spatial", points, 16),
        flat("flat_spatial x2", points, 32),
    ]
}

/// Its cells can be as wide as a query or half that, and which is quicker depends on the points.
fn flat<'a>(name: &'static str, points: &'a [[f32; 2]], cell: i32) -> Contender<'a> {
    let rebuild = move |grid: &mut flat_spatial::Grid<u32, [f32; 2]>| {
        grid.clear().for_each(drop);
        (0..).zip(points).for_each(|(n, &at)| _ = grid.insert(at, n));
    };
    contender(name, points, flat_spatial::Grid::new(cell), rebuild, |grid, at| {
        grid.query_around(at, RADIUS)
            .map(|(handle, _)| u64::from(*grid.get(handle).unwrap().1))
            .sum()
    })
}

pub fn run(bench: &Bench) {
    for (case, is_clustered) in [("near/even", false), ("near/clustered", true)] {
        for size in [1000, 20_000, 200_000] {
            let points = points(size, is_clustered);
            bench.compare(case, size, || contenders(&points));
        }
    }
}
