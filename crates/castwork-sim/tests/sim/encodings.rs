use crate::games::{Move, Pad, dropping};
use castwork::sim::{Decode, Encode};
use castwork::{Bool, List};
use std::fmt::Debug;

#[track_caller]
fn check<T: Decode + PartialEq + Debug>(value: T, expected: &[u8]) {
    let mut bytes = vec![0xee; T::SIZE];
    value.encode(&mut bytes);
    assert_eq!(bytes, expected);
    assert_eq!(T::decode(&bytes), Ok(value));
    assert!((0..T::SIZE).all(|len| T::decode(&bytes[..len]).is_err()));
    bytes.push(0);
    assert!(T::decode(&bytes).is_err());
}

#[track_caller]
fn refused<T: Decode + Debug>(bytes: &[u8], problem: &str) {
    let error = T::decode(bytes).unwrap_err().to_string();
    assert!(error.contains(problem), "{error}");
}

#[test]
fn values_are_their_little_endian_bytes() {
    check((), &[]);
    check(true, &[1]);
    check(-2i16, &[0xfe, 0xff]);
    check(1.0f32, &[0, 0, 0x80, 0x3f]);
    check('é', &[0xe9, 0, 0, 0]);
    check(258usize, &[2, 1, 0, 0, 0, 0, 0, 0]);
    check(-1isize, &[0xff; 8]);
    check(Move::Scoop, &[2]);
    check(dropping(), &[1, 0]);
    check(Some(3u8), &[1, 3]);
    check(None::<u16>, &[0, 0, 0]);
    check((true, 5u16, Move::Drop), &[1, 5, 0, 1]);
}

#[test]
fn bytes_that_no_value_has_are_refused() {
    refused::<bool>(&[2], "neither 0 nor 1");
    refused::<char>(&[0, 0xd8, 0, 0], "range");
    refused::<Move>(&[3], "variants");
    refused::<[Pad; 2]>(&[0, 0, 1, 2], "neither 0 nor 1");
    refused::<Option<u8>>(&[0, 1], "Option");
    refused::<Option<u8>>(&[2, 0], "Option");
    refused::<List<u8, 2>>(&[3, 0, 0, 0, 1, 1], "longer");
    refused::<List<u8, 2>>(&[1, 0, 0, 0, 1, 1], "unused");
    refused::<List<u64, 0>>(&[0, 0, 0, 0, 1, 0, 0, 0], "unused");
    refused::<List<Bool, 2>>(&[1, 0, 0, 0, 9, 0], "neither 0 nor 1");
}

#[test]
fn types_of_one_size_have_different_fingerprints() {
    let mut fingerprints = vec![
        u16::fingerprint(),
        i16::fingerprint(),
        Pad::fingerprint(),
        <Option<u8>>::fingerprint(),
        <(u8, bool)>::fingerprint(),
        <(bool, u8)>::fingerprint(),
    ];
    fingerprints.sort();
    fingerprints.dedup();
    assert_eq!(fingerprints.len(), 6);
}

#[test]
fn rich_fields_decode_from_their_own_bytes_and_no_others() {
    use castwork::{Stored, Text};
    castwork::pod! {
        pub struct Gold(pub u8);
        pub enum Order { Wait, Buy(Gold), Say { words: Text<2>, to: Stored<Option<u8>> } }
    }
    const BYTES: [u8; 6] = [0, 1, 2, 3, b'a', 0xc3];
    let mut decoded = 0;
    for number in 0..6usize.pow(5) {
        let bytes = [0, 1, 2, 3, 4].map(|place| BYTES[number / 6usize.pow(place) % 6]);
        if let Ok(order) = Order::decode(&bytes) {
            let mut again = [0xff; 5];
            order.encode(&mut again);
            assert_eq!(again, bytes);
            decoded += 1;
        }
    }
    // One `Wait`, six sums, and 21 texts to each of seven listeners.
    assert_eq!(decoded, 1 + 6 + 21 * 7);
}
