#![allow(clippy::disallowed_methods, reason = "the platform's `f64` functions are the reference")]

use castwork::{Rng, math};

const NAN: u32 = 0x7fc0_0000;

/// The edges, multiples of a right angle, everyday numbers and arbitrary bits.
fn arguments() -> impl Iterator<Item = f32> {
    let mut rng = Rng::new(1);
    let edges = [0.0, 1e-45, 1e-20, 1.0, 87.0, 88.72, 88.73, 103.9, 1e6, f32::MAX, f32::INFINITY];
    let right_angles = (1..2000).map(|n| (f64::from(n * n) * std::f64::consts::FRAC_PI_2) as f32);
    let random = (0..100_000).map(move |n| match n % 3 {
        0 => rng.range_f32(0.0..110.0),
        1 => rng.range_f32(0.0..2e6),
        _ => f32::from_bits(rng.next_u32()),
    });
    edges.into_iter().chain(right_angles).chain(random).flat_map(|x| [x, -x])
}

/// Checks that each result is at most one `f32` from the true value, and that every bit is what it
/// has always been: games' replays depend on them, whichever version of `libm` is in use.
#[track_caller]
fn check(ours: fn(f32, f32) -> f32, exact: fn(f64, f64) -> f64, pinned: u64) {
    let (mut results, mut rng) = (Vec::new(), Rng::new(2));
    for x in arguments() {
        let y = rng.range_f32(-4.0..4.0);
        let (result, expected) = (ours(x, y), exact(x.into(), y.into()) as f32);
        let expected = if expected.is_nan() { NAN..=NAN } else { near(expected.to_bits()) };
        assert!(expected.contains(&result.to_bits()), "{x:?}, {y:?} gave {result:?}");
        results.extend(result.to_le_bytes());
    }
    assert_eq!(twox_hash::XxHash3_64::oneshot(&results), pinned);
}

fn near(bits: u32) -> std::ops::RangeInclusive<u32> {
    bits.saturating_sub(1)..=bits + 1
}

macro_rules! accurate_and_pinned {
    ($($name:ident: $ours:expr, $exact:expr, $pinned:literal;)*) => {$(
        #[test]
        fn $name() {
            check($ours, $exact, $pinned);
        }
    )*};
}

accurate_and_pinned! {
    sin_is_accurate_and_pinned: |x, _| math::sin(x), |x, _| x.sin(), 0x4dcb_8872_02a0_f3f2;
    cos_is_accurate_and_pinned: |x, _| math::cos(x), |x, _| x.cos(), 0x534f_4690_68f4_4bc2;
    tan_is_accurate_and_pinned: |x, _| math::tan(x), |x, _| x.tan(), 0x7531_0690_ebed_f6b3;
    exp_is_accurate_and_pinned: |x, _| math::exp(x), |x, _| x.exp(), 0xc758_4002_605e_21f5;
    ln_is_accurate_and_pinned: |x, _| math::ln(x), |x, _| x.ln(), 0xe53b_72e3_7cb1_0ac3;
    sqrt_is_accurate_and_pinned: |x, _| math::sqrt(x), |x, _| x.sqrt(), 0x9d53_457f_725a_8ac7;
    atan2_is_accurate_and_pinned: math::atan2, f64::atan2, 0x1bea_b508_39c1_2b87;
    pow_is_accurate_and_pinned: math::pow, f64::powf, 0xbb2d_65ed_9ce7_0400;
}

#[test]
fn min_max_and_clamp_settle_zeroes_and_nans() {
    let odd_nan = f32::from_bits(0xffc0_0001);
    let nan = f32::from_bits(NAN);
    for (a, b, least, most) in [
        (1.0, 2.0, 1.0, 2.0),
        (-3.0, -3.0, -3.0, -3.0),
        (0.0, -0.0, -0.0, 0.0),
        (odd_nan, 1.0, 1.0, 1.0),
        (odd_nan, odd_nan, nan, nan),
    ] {
        for (a, b) in [(a, b), (b, a)].map(std::hint::black_box) {
            let results = [math::min(a, b), math::max(a, b)];
            assert_eq!(results.map(f32::to_bits), [least, most].map(f32::to_bits), "{a} and {b}");
        }
    }
    let clamped = [odd_nan, -0.0, 0.5, 7.0].map(|x| math::clamp(x, 0.0, 1.0).to_bits());
    assert_eq!(clamped, [0.0, 0.0, 0.5, 1.0].map(f32::to_bits));
}
