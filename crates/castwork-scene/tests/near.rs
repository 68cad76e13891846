//! `Near` against a search of every point.

use castwork::scene::Near;
use fastrand::Rng;
use std::array::from_fn;

fn distance_squared<const D: usize>(a: [f32; D], b: [f32; D]) -> f32 {
    (0..D).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum()
}

/// Whole numbers, so that many points lie exactly on an edge, and a few that are out of the world.
fn point<const D: usize>(rng: &mut Rng, spread: i32) -> [f32; D] {
    const ODD: [f32; 6] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e30, 3e9];
    from_fn(|_| if rng.u8(..) < 2 { ODD[rng.usize(..6)] } else { rng.i32(-spread..=spread) as f32 })
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort();
    items
}

fn agrees<const D: usize>(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let mut near = Near::<D, usize>::new(100, [0.3, 2.0, 50.0][rng.usize(..3)]);
    for _ in 0..3 {
        let spread = [2, 15, 4000][rng.usize(..3)];
        let all: Vec<[f32; D]> = (0..rng.usize(..150)).map(|_| point(rng, spread)).collect();
        near.rebuild(all.iter().copied().enumerate());
        let finite = || (0..all.len()).filter(|&key| all[key].iter().all(|it| it.is_finite()));
        for radius in [-1.0, f32::NAN, 0.0, 1.0, 5.0, 700.0, f32::INFINITY] {
            let (centre, corner) = (point::<D>(rng, spread), point::<D>(rng, spread));
            let is_close = |a, b| radius >= 0.0 && distance_squared(a, b) <= radius * radius;
            let is_real = centre.iter().all(|it| it.is_finite());
            let close = sorted(finite().filter(|&key| is_close(all[key], centre)));
            let found = sorted(near.within(centre, radius).map(|(key, _)| key));
            assert!(found == close || !is_real, "seed {seed}: {centre:?} {radius}");

            let holds = |key: &usize| {
                (0..D).all(|axis| (centre[axis]..=corner[axis]).contains(&all[*key][axis]))
            };
            assert_eq!(
                sorted(near.inside(centre, corner).map(|(key, _)| key)),
                sorted(finite().filter(holds))
            );

            let wanted = close.iter().filter(|&key| key % 3 == 0 && is_real);
            let least =
                wanted.map(|&key| distance_squared(all[key], centre)).min_by(f32::total_cmp);
            let nearest = near.nearest(centre, radius, |key, _| key % 3 == 0);
            assert_eq!(nearest.map(|(_, at)| distance_squared(at, centre)), least, "seed {seed}");

            let pairs = finite().flat_map(|a| finite().map(move |b| [a, b]));
            let pairs = pairs.filter(|&[a, b]| a < b && is_close(all[a], all[b]));
            let found = near.pairs(radius).map(|[(a, _), (b, _)]| [a.min(b), a.max(b)]);
            assert_eq!(sorted(found), sorted(pairs), "seed {seed}");
        }
    }
}

#[test]
fn every_query_agrees_with_a_search_of_all() {
    (0..60).for_each(agrees::<2>);
    (60..120).for_each(agrees::<3>);
}

#[test]
fn the_order_depends_only_on_the_last_rebuild_and_nothing_is_allocated() {
    let rng = &mut Rng::with_seed(1);
    let points: Vec<(usize, [f32; 2])> = (0..1000).map(|key| (key, point(rng, 40))).collect();
    let [mut used, mut fresh] = [1000, 0].map(|capacity| Near::new(capacity, 3.0));
    assert_eq!(fresh.within([0.0; 2], 9.0).count(), 0);
    let memory = allocation_counter::measure(|| {
        used.rebuild(points.iter().copied());
        used.rebuild(points[..300].iter().copied());
        assert!(used.pairs(3.0).count() > 0);
    });
    assert_eq!(memory.count_total, 0);
    fresh.rebuild(points[..300].iter().copied());
    assert!(used.pairs(3.0).eq(fresh.pairs(3.0)));
}
