//! `f32` functions that give the same bits on every platform.
//!
//! `+`, `-`, `*`, `/`, comparisons, casts and rounding already do. The methods that these replace
//! call the platform's own library, or leave the sign of a zero or a NaN to the processor. Here a
//! result that is not a number is always `0x7fc00000`.

const NAN: f32 = f32::from_bits(0x7fc0_0000);

/// Processors disagree about a NaN's sign and payload. The test is on the bits, since the compiler
/// may take one NaN for another.
#[inline]
fn one_nan(x: f32) -> f32 {
    let bits = x.to_bits();
    f32::from_bits(if bits << 1 > f32::INFINITY.to_bits() << 1 { NAN.to_bits() } else { bits })
}

/// The sine of an angle in radians, however large.
#[inline]
pub fn sin(x: f32) -> f32 {
    if x.abs() < QUICK_ANGLES { shifted_sin(x.into(), 0.0) } else { one_nan(libm::sinf(x)) }
}

/// The cosine of an angle in radians, however large.
#[inline]
pub fn cos(x: f32) -> f32 {
    if x.abs() < QUICK_ANGLES { shifted_sin(x.into(), 0.5) } else { one_nan(libm::cosf(x)) }
}

/// `libm` branches on the quadrant, which a processor cannot predict for a crowd's angles. Below
/// this size, where an `f32` still has a fraction, `shifted_sin` is as accurate with no branch.
const QUICK_ANGLES: f32 = (1 << 23) as f32;

/// The sine of `x + shift * π`.
#[inline]
fn shifted_sin(x: f64, shift: f64) -> f32 {
    /// Adding this rounds to a whole number, which is left in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    /// The first 28 bits of π, so that its multiples here are exact.
    const PI_HIGH: f64 = f64::from_bits(0x4009_21fb_5400_0000);
    const PI_LOW: f64 = 1.984187159361081e-09;

    let rounded = x * core::f64::consts::FRAC_1_PI + shift + ROUNDER;
    let half_turns = rounded - ROUNDER - shift;
    let angle = x - half_turns * PI_HIGH - half_turns * PI_LOW;

    // Within ±π/2, Taylor's series to the 13th power is off by less than 1e-9.
    let square = angle * angle;
    let fourth = square * square;
    let low = 1.0 - square * (1.0 / 6.0) + fourth * (1.0 / 120.0 - square * (1.0 / 5040.0));
    let high = 1.0 / 362_880.0 - square * (1.0 / 39_916_800.0) + fourth * (1.0 / 6_227_020_800.0);
    let sine = angle * (low + fourth * fourth * high);

    // Each half turn flips the sign.
    f64::from_bits(sine.to_bits() ^ rounded.to_bits() << 63) as f32
}

/// The tangent of an angle in radians, however large.
#[inline]
pub fn tan(x: f32) -> f32 {
    one_nan(libm::tanf(x))
}

/// The angle of the point (`x`, `y`), from -π to π. `y` comes first.
#[inline]
pub fn atan2(y: f32, x: f32) -> f32 {
    one_nan(libm::atan2f(y, x))
}

/// e to the power `x`.
#[inline]
pub fn exp(x: f32) -> f32 {
    one_nan(libm::expf(x))
}

/// The natural logarithm.
#[inline]
pub fn ln(x: f32) -> f32 {
    one_nan(libm::logf(x))
}

/// `base` to the power `exponent`.
#[inline]
pub fn pow(base: f32, exponent: f32) -> f32 {
    one_nan(libm::powf(base, exponent))
}

/// The square root.
#[inline]
pub fn sqrt(x: f32) -> f32 {
    one_nan(libm::sqrtf(x))
}

/// The lesser number. `-0.0` is less than `0.0`, and a NaN loses to any number.
#[inline]
pub fn min(a: f32, b: f32) -> f32 {
    if a == b {
        f32::from_bits(a.to_bits() | b.to_bits())
    } else {
        one_nan(if a < b || b.is_nan() { a } else { b })
    }
}

/// The greater number. `0.0` is greater than `-0.0`, and a NaN loses to any number.
#[inline]
pub fn max(a: f32, b: f32) -> f32 {
    if a == b {
        f32::from_bits(a.to_bits() & b.to_bits())
    } else {
        one_nan(if a > b || b.is_nan() { a } else { b })
    }
}

/// `min(max(x, low), high)`. A NaN becomes `low`, so this also cleans a player's input.
#[inline]
pub fn clamp(x: f32, low: f32, high: f32) -> f32 {
    min(max(x, low), high)
}
