use castwork::sim::{Hasher, Rng};
use twox_hash::XxHash3_64;

fn hash(feed: impl FnOnce(&mut Hasher) -> &mut Hasher) -> u64 {
    feed(&mut Hasher::new()).finish()
}

#[test]
fn the_hash_is_xxh3_of_the_little_endian_bytes_at_every_length() {
    let (mut h, mut rng, mut stream) = (Hasher::new(), Rng::new(1), Vec::new());
    assert_eq!(h.finish(), 0x2d06_8005_38d3_94c2);
    for _ in 0..2000 {
        let bits = rng.next_u64();
        macro_rules! number {
            ($ty:ident) => {{
                h.$ty(bits as $ty);
                stream.extend((bits as $ty).to_le_bytes());
            }};
        }
        match rng.range(0..14) {
            0 => number!(u8),
            1 => number!(u16),
            2 => number!(u32),
            3 => number!(u64),
            4 => number!(u128),
            5 => number!(i8),
            6 => number!(i16),
            7 => number!(i32),
            8 => number!(i64),
            9 => number!(i128),
            10 => number!(f32),
            11 => number!(f64),
            12 => {
                h.bool(bits & 1 == 1);
                stream.push(bits as u8 & 1);
            }
            _ => {
                let bytes = vec![bits as u8; rng.range(0..700)];
                h.bytes(&bytes);
                stream.extend((bytes.len() as u64).to_le_bytes());
                stream.extend(bytes);
            }
        }
        assert_eq!(h.finish(), XxHash3_64::oneshot(&stream));
    }
}

#[test]
fn every_nan_is_alike_and_the_two_zeroes_are_not() {
    for bits in [0x7fc0_0000, 0xffc0_0000, 0x7f80_0001, u32::MAX] {
        assert_eq!(hash(|h| h.f32(f32::from_bits(bits))), hash(|h| h.u32(0x7fc0_0000)));
    }
    for bits in [0xfff8 << 48, 0x7ff0 << 48 | 1, u64::MAX] {
        assert_eq!(hash(|h| h.f64(f64::from_bits(bits))), hash(|h| h.u64(0x7ff8 << 48)));
    }
    assert_ne!(hash(|h| h.f32(f32::INFINITY)), hash(|h| h.f32(f32::NAN)));
    assert_ne!(hash(|h| h.f32(0.0)), hash(|h| h.f32(-0.0)));
}

#[test]
fn a_plain_value_hashes_as_its_fields_do() {
    castwork::pod! {
        struct Kit { rng: Rng, charge: f32, marks: castwork::List<i16, 4> }
    }
    let mut kit = Kit { rng: Rng::new(5), charge: -f32::NAN, marks: castwork::List::new() };
    kit.marks.push(-3).unwrap();
    assert_eq!(hash(|h| h.plain(&kit)), hash(|h| h.u64(5).f32(f32::NAN).usize(1).i16(-3)));
}

#[test]
fn neighbouring_strings_do_not_run_together() {
    assert_ne!(hash(|h| h.str("ab").str("c")), hash(|h| h.str("a").str("bc")));
}
