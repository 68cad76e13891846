use castwork::sim::{Clock, Rng};
use std::time::Duration;

#[test]
fn an_hour_of_uneven_frames_gives_exactly_an_hour_of_ticks() {
    let (mut clock, mut rng) = (Clock::new(60), Rng::new(1));
    let (mut left, mut ticks) = (Duration::from_secs(3600), 0);
    while !left.is_zero() {
        let frame = left.min(Duration::from_nanos(rng.range(0..40_000_000)));
        left -= frame;
        ticks += clock.advance(frame);
        assert!((0.0..1.0).contains(&clock.fraction()));
    }
    assert_eq!((ticks, clock.fraction()), (216_000, 0.0));
}

#[test]
fn a_long_pause_is_dropped_and_not_owed() {
    let mut clock = Clock::new(60);
    assert_eq!(clock.advance(Duration::MAX), 15);
    assert_eq!(clock.advance(Duration::ZERO), 0);
    assert_eq!(clock.with_max_ticks(100).advance(Duration::from_secs(9)), 100);
}

#[test]
fn a_tick_is_due_after_the_sleep_and_not_before() {
    let (mut clock, nanosecond) = (Clock::new(7), Duration::from_nanos(1));
    for _ in 0..20 {
        assert_eq!(clock.advance(clock.until_next_tick() - nanosecond), 0);
        assert!(clock.fraction() < 1.0);
        assert_eq!(clock.advance(nanosecond), 1);
    }
}
