//! The file format: old, cut, damaged and forged files.

use crate::games::*;
use castwork::sim::*;
use twox_hash::XxHash3_64;

/// 150 ticks of `Pond` from tick 10, with a keyframe, a rewind and a departure.
const VERSION_1: &[u8] = include_bytes!("../fixtures/version-1.replay");

fn verify(bytes: &[u8]) -> Result<Verified, ReplayError> {
    Replay::from_bytes(bytes)?.verify("pond 1.0", Pond::default())
}

/// Each block's kind and payload, read as docs/replay-format.md describes.
fn blocks() -> Vec<(u32, Vec<u8>)> {
    let (mut rest, mut blocks) = (&VERSION_1[12..], Vec::new());
    while !rest.is_empty() {
        let [kind, len] = [0, 4].map(|at| u32::decode(&rest[at..at + 4]).unwrap());
        blocks.push((kind, rest[12..][..len as usize].to_vec()));
        rest = &rest[12 + len as usize + 8..];
    }
    blocks
}

/// The fixture with its blocks edited and its checks made right.
fn forged(edit: impl FnOnce(&mut Vec<(u32, Vec<u8>)>)) -> Vec<u8> {
    forged_as(1, edit)
}

fn forged_as(version: u32, edit: impl FnOnce(&mut Vec<(u32, Vec<u8>)>)) -> Vec<u8> {
    let mut file = [&b"CWREPLAY"[..], &version.to_le_bytes()].concat();
    let (mut blocks, mut check) = (blocks(), 0);
    edit(&mut blocks);
    for (kind, payload) in blocks {
        let mut block = [kind, payload.len() as u32].map(u32::to_le_bytes).concat();
        block.extend((XxHash3_64::oneshot(&block) as u32).to_le_bytes());
        block.extend(payload);
        check = XxHash3_64::oneshot_with_seed(check, &block);
        file.extend(block.into_iter().chain(check.to_le_bytes()));
    }
    file
}

#[test]
fn the_version_1_fixture_opens_and_verifies() {
    let replay = Replay::from_bytes(VERSION_1).unwrap();
    assert_eq!((replay.seed(), replay.players(), replay.input_bytes()), (7, 2, 2));
    assert_eq!((replay.start_tick(), replay.end_tick()), (10, 160));
    assert_eq!((replay.departures(), replay.keyframes().collect()), (vec![(1, 140)], vec![110]));

    let mut expected = played::<Pond>(140);
    expected.step_without(&pads(140), Players::NONE.with(1));
    play_to(&mut expected, 160);
    let mut playback = replay.play("pond 1.0", Pond::default()).unwrap();
    playback.seek(160).unwrap();
    assert_eq!(playback.runner().checksum(), expected.checksum());
    assert!(!verify(VERSION_1).unwrap().cut_short);
    assert_eq!(forged(|_| {}), VERSION_1);
}

#[test]
fn a_file_cut_anywhere_plays_up_to_the_cut_and_says_so() {
    let mut ends = Vec::new();
    for len in 0..VERSION_1.len() {
        let cut = &VERSION_1[..len];
        match verify(cut) {
            Err(ReplayError::NotAReplay | ReplayError::NoStart) => assert!(ends.is_empty()),
            result => {
                let verified = result.unwrap();
                assert!(verified.cut_short);
                assert_eq!(verify(&[cut, &[0; 4096]].concat()).unwrap(), verified, "at {len}");
                ends.push(verified.tick);
            }
        }
    }
    ends.dedup();
    assert_eq!(ends, [10, 70, 110, 130, 140, 160]);
}

#[test]
fn any_flipped_bit_is_an_error() {
    for bit in 0..VERSION_1.len() * 8 {
        let mut bytes = VERSION_1.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(Replay::from_bytes(bytes).is_err(), "bit {bit}");
    }
}

#[test]
fn forged_files_are_refused_by_name() {
    #[track_caller]
    fn check(problem: &str, edit: impl FnOnce(&mut Vec<(u32, Vec<u8>)>)) {
        let error = verify(&forged(edit)).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
    assert!(blocks().iter().map(|block| block.0).eq([1, 2, 3, 3, 2, 3, 3, 3, 4]));
    check("does not begin with a header", |blocks| _ = blocks.remove(0));
    check("too short", |blocks| blocks[0].1.truncate(23));
    check("too many players", |blocks| blocks[0].1[21] = 65);
    check("inputs are too large", |blocks| blocks[0].1[23] = 5);
    check("name is too long", |blocks| blocks[0].1.extend([b'x'; 255]));
    check("not UTF-8", |blocks| blocks[0].1.push(0xff));
    check("does not match the header", |blocks| blocks[0].1[20] = 0);
    check("no start state", |blocks| _ = blocks.remove(1));
    check("never played", |blocks| blocks[1].1[24] = 4);
    check("does not load", |blocks| blocks[1].1.truncate(60));
    check("state at tick 10", |blocks| blocks[1].1[16] ^= 1);
    check("whole steps", |blocks| blocks[2].1.push(0));
    check("whole steps", |blocks| blocks[2].1.truncate(16));
    check("overflow", |blocks| blocks[2].1[..8].fill(0xff));
    check("ticks are missing", |blocks| _ = blocks.remove(2));
    check("ticks are missing", |blocks| blocks[2].1[0] = 9);
    check("never played", |blocks| blocks[2].1[8] = 4);
    check("comes back", |blocks| blocks[2].1[8] = 1);
    check("player 1 at tick 10 is invalid", |blocks| blocks[2].1[18] = 3);
    check("first differs from the replay at tick 11", |blocks| blocks[2].1[20] ^= 1);
    check("keyframe is out of place", |blocks| blocks.swap(3, 4));
    check("state at tick 110", |blocks| blocks[4].1[32] ^= 1);
    check("unknown kind", |blocks| blocks[5].0 = 9);
    check("follow its end", |blocks| blocks.push((4, Vec::new())));
}

#[test]
fn version_2_has_one_sound_block_of_constants_after_its_header() {
    let with = |constants: &[u8]| forged_as(2, |blocks| blocks.insert(1, (5, constants.into())));
    let problem = |bytes: Vec<u8>| verify(&bytes).unwrap_err().to_string();
    assert_eq!(verify(&with(&[])).unwrap(), verify(VERSION_1).unwrap());
    assert!(problem(forged_as(2, |_| {})).contains("no constants follow"));
    assert!(problem(forged(|blocks| blocks.insert(2, (5, Vec::new())))).contains("unknown kind"));

    let entry = |name: &[u8]| [&[name.len() as u8], name, &[7; 8]].concat();
    let (a, b) = (entry(b"a"), entry(b"b"));
    assert!(problem(with(&[&a[..], &b].concat())).contains("the constant \"a\""));
    let too_many: Vec<_> = (b'0'..=b'z').flat_map(|letter| entry(&[letter; 8])).collect();
    for bad in [&a[..9], &[&b[..], &a].concat(), &a.repeat(2), &entry(b"\xff"), &too_many] {
        assert!(problem(with(bad)).contains("its constants are malformed"));
    }
}

#[test]
fn seeded_mutations_with_right_checks_never_panic() {
    let (mut rng, mut played) = (Rng::new(1), 0);
    for _ in 0..5000 {
        let bytes = forged(|blocks| {
            for _ in 0..rng.range(1..4) {
                let [a, b] = [(); 2].map(|()| rng.range(0..blocks.len()));
                let len = blocks[a].1.len();
                match rng.range(0..8) {
                    0 => blocks.swap(a, b),
                    1 => blocks.insert(a, blocks[b].clone()),
                    2 => blocks[a].1.truncate(rng.range(0..=len)),
                    _ if len == 0 => {}
                    3 => blocks[a].1[..len.min(8)].fill(0xff),
                    _ => {
                        blocks[a].1[rng.range(0..len.min(48))] =
                            rng.range(0..=255) >> rng.range(0..8)
                    }
                }
            }
        });
        let Ok(replay) = Replay::from_bytes(bytes) else { continue };
        let _ = (replay.departures(), replay.verify("pond 1.0", Pond::default()));
        let Ok(mut playback) = replay.play("pond 1.0", Pond::default()) else { continue };
        for _ in 0..3 {
            let _ = playback.seek(rng.range(replay.start_tick()..=replay.end_tick()));
            let _ = playback.step();
        }
        played += 1;
    }
    assert!(played > 200, "only {played} mutants got as far as playing");
}

#[test]
fn checksums_of_another_version_play_only_as_far_as_values_can_be_checked() {
    let bytes = forged(|blocks| {
        blocks[0].1[16] = 99;
        blocks[1].1[32] ^= 1;
        blocks[2].1[20] ^= 1;
    });
    assert!(matches!(verify(&bytes), Err(ReplayError::Unchecked(110))));
    let replay = Replay::from_bytes(bytes).unwrap().allow_unchecked();
    let Verified { by_value, checked_to, tick, .. } =
        replay.verify("pond 1.0", Pond::default()).unwrap();
    assert_eq!((by_value, checked_to, tick), (true, 110, 160));
    let mut playback = replay.play("pond 1.0", Pond::default()).unwrap();
    while playback.step().unwrap() {}
    assert_eq!(playback.runner().checksum(), verify(VERSION_1).unwrap().checksum);
}

#[test]
fn a_newer_format_is_refused_by_number() {
    let error = verify(b"CWREPLAY\x03\0\0\0").unwrap_err();
    assert!(error.to_string().contains("in format 3"), "{error}");
}

#[test]
fn a_huge_file_is_refused_without_being_read() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("huge.replay");
    for (start, problem) in [(VERSION_1, "at most 1"), (b"other", "not a castwork replay")] {
        std::fs::write(&path, start).unwrap();
        let file = std::fs::File::options().write(true).open(&path).unwrap();
        file.set_len(MAX_REPLAY_BYTES as u64 + 1).unwrap();
        let memory = allocation_counter::measure(|| {
            let error = Replay::read_file(&path).unwrap_err().to_string();
            assert!(error.contains(problem), "{error}");
        });
        assert!(memory.bytes_total < 4096);
    }
    std::fs::remove_file(path).unwrap();
}
