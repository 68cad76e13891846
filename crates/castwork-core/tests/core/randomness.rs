use castwork::Rng;

/// The output of Sebastiano Vigna's splitmix64.c, as the tests of `rand_xoshiro` record it.
#[test]
fn the_stream_is_splitmix64() {
    let mut rng = Rng::new(1477776061723855037);
    let expected =
        [1985237415132408290, 2979275885539914483, 13511426838097143398, 8488337342461049707];
    assert_eq!(expected.map(|_| rng.next_u64()), expected);
    assert_eq!(Rng::default().next_u64(), 0xe220_a839_7b1d_cdaf);
}

/// Replays depend on all of these, so a change here breaks users' files.
#[test]
fn every_way_of_drawing_is_pinned() {
    let mut rng = Rng::new(7);
    let mut deck = [1, 2, 3, 4, 5, 6];
    rng.shuffle(&mut deck);
    let drawn = (
        deck,
        (rng.next_u32(), rng.f32(), rng.f64()),
        (rng.range(-5..5), rng.range(1..=6u8), rng.range_f32(-1.0..1.0)),
        (rng.chance(0.5), rng.pick(&deck).copied(), rng.fork().next_u32(), rng.next_u32()),
    );
    assert_eq!(
        format!("{drawn:?}"),
        "([6, 5, 2, 4, 1, 3], (1071300230, 0.46795297, 0.3280767391525029), (-4, 3, -0.7928802), \
         (false, Some(3), 3069476744, 3710884653))"
    );
}

#[track_caller]
fn check_even(outcomes: usize, mut draw: impl FnMut(&mut Rng) -> usize) {
    let (mut rng, mut counts) = (Rng::new(3), vec![0; outcomes]);
    (0..outcomes * 10_000).for_each(|_| counts[draw(&mut rng)] += 1);
    assert!(counts.iter().all(|count| (9_600..10_400).contains(count)), "{counts:?}");
}

#[test]
fn outcomes_are_equally_likely() {
    check_even(7, |rng| (rng.range(-3i8..=3) + 3) as usize);
    check_even(3, |rng| *rng.pick(&[0, 1, 2]).unwrap());
    check_even(2, |rng| rng.chance(0.5).into());
    check_even(4, |rng| (rng.range_f32(-2.0..2.0) + 2.0) as usize);
    check_even(6, |rng| {
        let mut order = [0, 1, 2];
        rng.shuffle(&mut order);
        order[0] * 2 + usize::from(order[1] < order[2])
    });
}

/// With no redraws, multiples of 3 would come up half the time.
#[test]
fn a_range_of_most_of_the_integers_is_unbiased() {
    check_even(3, |rng| (rng.range(0..3u64 << 62) % 3) as usize);
    check_even(2, |rng| (rng.range(i64::MIN..=i64::MAX) < 0).into());
}

#[test]
fn the_edges_hold() {
    let mut rng = Rng::new(1);
    for _ in 0..1000 {
        assert!(rng.chance(1.0) && !rng.chance(0.0) && !rng.chance(f32::NAN));
        assert_eq!(rng.range_f32(1.0..1f32.next_up()), 1.0);
        assert!(rng.range_f32(f32::MIN..f32::MAX).is_finite());
        assert_eq!((rng.range_f32(2.0..2.0), rng.range(4..5)), (2.0, 4));
        assert_eq!(Rng::clone(&rng).range(0..100usize), Rng::clone(&rng).range(0..100u8).into());
    }
    assert_eq!(rng.pick::<u8>(&[]), None);
}

#[test]
#[should_panic(expected = "needs a range that is not empty")]
fn an_empty_range_panics() {
    Rng::new(1).range(0..0);
}

#[test]
fn a_fork_shares_no_numbers_with_its_parent() {
    let mut parent = Rng::new(1);
    let mut fork = parent.fork();
    let numbers: std::collections::BTreeSet<_> =
        (0..1000).flat_map(|_| [parent.next_u64(), fork.next_u64()]).collect();
    assert_eq!(numbers.len(), 2000);
}

#[test]
fn one_stored_in_a_cast_is_rewound_with_it() {
    castwork::cast! { dice: Die [1] { rng: Rng } }
    let mut cast = Cast::new();
    let die = cast.spawn(Die { rng: Rng::new(5) }).unwrap();
    let start = cast.keep_history(castwork::History::rollback(1)).unwrap();
    let first = cast.get_mut(die).unwrap().rng.next_u64();
    cast.restore(start).unwrap();
    assert_eq!(cast.get_mut(die).unwrap().rng.next_u64(), first);
}

#[cfg(feature = "rand_core")]
#[test]
fn rand_core_sees_the_same_stream() {
    let mut rng = <Rng as rand_core::SeedableRng>::seed_from_u64(9);
    let mut bytes = [0; 11];
    rand_core::Rng::fill_bytes(&mut rng, &mut bytes);
    let mut own = Rng::new(9);
    assert_eq!(bytes, [own.next_u64(), own.next_u64()].map(u64::to_le_bytes).as_flattened()[..11]);
    assert_eq!(rand_core::Rng::next_u32(&mut rng), own.next_u32());
}

#[test]
#[should_panic(expected = "differs between platforms")]
fn an_open_end_of_usize_is_refused() {
    Rng::new(1).range(5usize..);
}
