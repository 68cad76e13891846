//! Files that are damaged, and files that are forged with a correct integrity check.

use crate::exercise::{exercise, reseal};
use crate::game::{self, Cast};
use castwork::save::{ErrorKind, SaveFile, from_bytes, to_bytes};
use fastrand::Rng;

#[test]
fn a_cut_or_a_flipped_bit_is_refused_at_every_offset() {
    let save = to_bytes(&game::played(1, 60));
    for offset in 0..save.len() {
        let error = from_bytes::<Cast>(&save[..offset]).err().unwrap();
        assert!(error.to_string().contains("cut short"), "{error}");
        for bit in 0..8 {
            let mut flipped = save.clone();
            flipped[offset] ^= 1 << bit;
            assert!(from_bytes::<Cast>(&flipped).is_err(), "bit {bit} of byte {offset}");
        }
    }
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let mut save = to_bytes(&game::new_game());
    save[8] = 3;
    let error = from_bytes::<Cast>(&save).err().unwrap();
    assert!(matches!(error.kind(), ErrorKind::NewerFormat(3)));
    assert!(error.to_string().contains("format version 3"));
}

#[test]
fn whatever_a_forged_file_loads_as_is_a_sound_game() {
    let saves = [0, 20, 100].map(|steps| to_bytes(&game::played(3, steps)));
    let original = SaveFile::parse(&saves[1]).unwrap();
    let (mut rng, mut loaded) = (Rng::with_seed(1), 0);
    for _ in 0..30_000 {
        let mut bytes = rng.choice(&saves).unwrap().clone();
        for _ in 0..rng.u8(1..4) {
            let at = rng.usize(12..bytes.len() - 16);
            match rng.u8(..8) {
                0 => _ = bytes.remove(at),
                1 => bytes.insert(at, rng.u8(..)),
                2 => bytes[at..at + rng.usize(1..=8)].fill(0xff),
                3 => bytes[at] = rng.u8(..20),
                4 => bytes[at] = bytes[at].wrapping_add(2),
                _ => bytes[at] ^= 1 << rng.u8(..8),
            }
        }
        loaded += u32::from(exercise(&reseal(bytes), &original));
    }
    assert!(loaded > 1000, "only {loaded} mutations got past the checks");
}

/// A save of one kind, built by hand from the specification.
#[derive(Clone)]
struct Forgery {
    name: &'static [u8],
    arena_bytes: u64,
    /// The store's tag, number and carve.
    place: (u8, u16, u16),
    bytes: u64,
    floor: u32,
    capacity: u32,
    peak: u32,
    rejected: u64,
    policy: u8,
    ty: Vec<u8>,
    generations: Vec<u32>,
    order: Vec<u32>,
    records: Vec<u8>,
    /// How many times the store is there.
    copies: u16,
}

const U8: u8 = 0;
const BOOL: u8 = 12;
const UNIT: &[u8] = b"\x0f\x02()\0\0";

fn array(len: u64, item: &[u8]) -> Vec<u8> {
    [&[16][..], &len.to_le_bytes(), item].concat()
}

fn list(capacity: u64, header: u8, item: &[u8]) -> Vec<u8> {
    [&[17][..], &capacity.to_le_bytes(), &[header], item].concat()
}

impl Forgery {
    fn new(forge: impl FnOnce(&mut Self)) -> Self {
        let mut forgery = Self {
            name: b"Ant",
            arena_bytes: 1 << 30,
            place: (1, 1024, 0),
            bytes: 1 << 28,
            floor: 0,
            capacity: 4,
            peak: 2,
            rejected: 0,
            policy: 1,
            ty: b"\x0f\x03Ant\x01\0\x01n\0".into(),
            generations: vec![1, 2, 3],
            order: vec![2, 0],
            records: vec![1, 0],
            copies: 1,
        };
        forge(&mut forgery);
        forgery
    }

    fn to_bytes(&self) -> Vec<u8> {
        use bytemuck::{bytes_of, cast_slice};
        let (used, copies) = (self.generations.len() as u32, usize::from(self.copies));
        let entry = [
            &[self.place.0],
            bytes_of(&[self.place.1, self.place.2]),
            bytes_of(&self.bytes),
            bytes_of(&[self.floor, self.capacity, used, self.peak]),
            bytes_of(&[self.rejected, 0]),
            &[self.policy],
            &self.ty,
        ]
        .concat();
        let catalog = [
            bytes_of(&[self.arena_bytes, 0, 0]),
            bytes_of(&[0u16, 1]),
            &[self.name.len() as u8],
            self.name,
            UNIT,
            bytes_of(&self.copies),
            &entry.repeat(copies),
        ]
        .concat();
        let state = [cast_slice(&self.generations), cast_slice(&self.order), &self.records[..]];
        let sizes = [1, catalog.len() as u32, 0, 0];
        reseal(
            [b"CASTSAVE", bytes_of(&sizes), &catalog, &state.concat().repeat(copies), &[0; 8]]
                .concat(),
        )
    }
}

version!(ants { cast! { ants: Ant [4, EvictOldest] { n: u8 } } pin_stores! { Ant = 0 } });

#[test]
fn a_file_built_from_the_specification_loads() {
    let mut cast: ants::Cast = from_bytes(&Forgery::new(|_| {}).to_bytes()).unwrap();
    assert_eq!(cast.pool::<ants::Ant>().iter().map(|ant| ant.n).collect::<Vec<_>>(), [1, 0]);
    let spawned = [(); 3].map(|()| cast.spawn(ants::Ant { n: 0 }).unwrap().to_string());
    assert_eq!(spawned, ["1v3", "3v1", "2v5"]);
}

#[track_caller]
fn check(forge: impl FnOnce(&mut Forgery), expected: &str) {
    let bytes = Forgery::new(forge).to_bytes();
    for error in [SaveFile::parse(&bytes).err(), from_bytes::<ants::Cast>(&bytes).err()] {
        let error = error.expect("the forgery was accepted");
        assert!(matches!(error.kind(), ErrorKind::Damaged(_)), "{error}");
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn impossible_stores_are_refused() {
    check(|file| file.name = b"\x1b[2J", "not printable");
    check(|file| file.name = b"\xff", "not printable");
    check(|file| file.copies = 2, "in `Ant`, an earlier store has its number");
    check(|file| file.place = (1, 7, 0), "no store can have the number 7");
    check(|file| file.place = (1, 1030, 0), "does not suit");
    check(|file| file.place = (2, 1024, 0), "does not suit");
    check(|file| file.place = (0, 1024, 0), "does not suit");
    check(|file| file.place = (1, 1024, 1030), "only the game's own stores lie in carves");
    check(|file| file.place = (2, 1030, 1030), "its carve does not come before it");
    check(|file| (file.place, file.bytes) = ((3, 1030, 0), u64::MAX), "too large");
    check(|file| file.arena_bytes = 64, "does not fit");
    check(|file| file.bytes = 19, "its slots take more than its size");
    check(|file| file.records.push(0), "holds more than it describes");
    check(|file| file.ty.push(0), "holds more than it describes");
    check(|file| _ = file.records.pop(), "describes more than it holds");
}

#[test]
fn impossible_casts_are_refused() {
    let save = castwork::save::unpinned::to_bytes(game::new_game().arena(), &0u8);
    let patched = |from: &[u8], to: &[u8], expected: &str| {
        let mut bytes = save.clone();
        let at = bytes.windows(from.len()).position(|window| window == from).unwrap();
        bytes[at..][..to.len()].copy_from_slice(to);
        let error = SaveFile::parse(&reseal(bytes)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    };
    patched(b"SAVE\x02", b"SAVE\0", "no format version 0");
    patched(b"\x02\0\x04\0\x06Chaser", b"\xfd\x03", "numbers are out of range");
    patched(b"Ghost", b"Spark", "declares `Spark` twice");
    patched(b"\0\x01\0\0\0\x40", b"\0\x01\0\0\0\x01", "in store globals, its size is wrong");
    patched(
        b"\x09\0\0\x02\0\0\0\0",
        b"\x09\0\0\x02\0\0\0\x01",
        "in store runner, its size is wrong",
    );
}

#[test]
fn impossible_pools_are_refused() {
    check(|file| file.capacity = 0, "capacity is out of range");
    check(|file| file.capacity = 2_000_001, "capacity is out of range");
    check(|file| file.capacity = 2, "more slots than its capacity");
    check(|file| file.peak = 1, "peak is impossible");
    check(|file| file.peak = 5, "peak is impossible");
    check(|file| file.rejected = u64::MAX, "counts are impossible");
    check(|file| file.policy = 2, "policy is unknown");
    check(|file| file.floor = 1, "lowest generation is odd");
    check(|file| file.floor = 2, "lowest generation is impossible");
    check(|file| (file.place.0, file.place.1, file.floor) = (2, 1030, 2), "impossible generation");
    check(|file| file.generations[1] = 0, "impossible generation");
    check(|file| file.generations[0] = u32::MAX, "impossible generation");
    check(|file| file.order = vec![0, 0], "order of eviction");
    check(|file| file.order = vec![0, 1], "order of eviction");
    check(|file| file.order = vec![0, 9], "order of eviction");
}

#[test]
fn a_slot_that_is_used_up_stays_so() {
    let bytes = Forgery::new(|file| file.generations[1] = u32::MAX - 1).to_bytes();
    assert_eq!(SaveFile::parse(&bytes).unwrap().image.pools().next().unwrap().stats.retired, 1);
    let mut cast: ants::Cast = from_bytes(&bytes).unwrap();
    assert_eq!(cast.spawn(ants::Ant { n: 0 }).unwrap().slot(), 3);
}

#[test]
fn impossible_values_are_refused() {
    let holding = |ty: &[u8], record: &[u8], expected| {
        let records = [&vec![0; record.len()], record].concat();
        check(|file| (file.ty, file.records) = (ty.into(), records), expected);
    };
    holding(&[BOOL], &[2], "in `Ant`, a `Bool` is neither 0 nor 1");
    holding(&array(2, &[BOOL]), &[1, 2], "`Bool`");
    holding(b"\x0f\x01S\x02\0\x01a\0\x01b\x0c", &[9, 2], "`Bool`");
    holding(&list(2, 4, &[BOOL]), &[1, 0, 0, 0, 2, 0], "`Bool`");
    holding(b"\x0e\x01E\x02\0\x01A\x01B", &[2], "none of its variants");
    let optional_bool = b"\x16\x01E\x02\0\x01A\0\0\x01B\x01\0\x01b\x0c";
    holding(optional_bool, &[0, 1], "unused room");
    holding(optional_bool, &[1, 2], "`Bool`");
    holding(b"\x15\x02\0\0\0\0\0\0\0", &[0xff, 0], "not UTF-8");
    holding(b"\x15\x02\0\0\0\0\0\0\0", &[0, b'a'], "not UTF-8 followed by zeroes");
    holding(&list(2, 4, &[U8]), &[3, 0, 0, 0, 0, 0], "longer than its capacity");
    holding(&list(2, 4, UNIT), &[3, 0, 0, 0], "longer than its capacity");
    holding(&list(2, 4, &[U8]), &[1, 0, 0, 0, 0, 7], "unused room");
    holding(&list(1, 5, &[U8]), &[1, 0, 0, 0, 7, 0], "unused room");
}

#[test]
fn impossible_types_are_refused() {
    let typed = |ty: &[u8], expected| check(|file| file.ty = ty.into(), expected);
    let nested = |depth| [array(1, &[]).repeat(depth), vec![U8]].concat();
    SaveFile::parse(&Forgery::new(|file| file.ty = nested(32)).to_bytes()).unwrap();
    typed(&nested(33), "nest more than 32 deep");
    typed(&nested(100_000), "nest more than 32 deep");
    typed(&nested(120_000), "over the limit of 1 MiB");
    typed(&[23], "there is no type 23");
    typed(b"\x13\x01K\x01\0", "no kind has a handle's number");
    typed(b"\x0e\x01E\0\0", "1 to 256 variants");
    typed(b"\x0e\x01E\x02\0\x01A\x01A", "declares `A` twice");
    typed(b"\x0f\x01S\x02\0\x01a\0\x01a\0", "declares `a` twice");
    typed(&list(1, 3, &[U8]), "no room for its length");
    typed(&array(1 << 31, &array(1 << 31, &array(4, &[U8]))), "too large to exist");
    typed(&array(1 << 31, UNIT), "far more values than bytes");
    typed(&array(1000, &array(1000, UNIT)), "far more values than bytes");
    typed(&list(1 << 31, 4, UNIT), "far more values than bytes");
}

#[test]
fn claimed_sizes_take_no_memory() {
    for place in [(1, 1024, 0), (2, 1030, 0)] {
        let forgery = Forgery::new(|file| {
            (file.place, file.capacity, file.ty) = (place, 2_000_000, array(100, &[U8]));
            (file.generations, file.order, file.records) = (vec![], vec![], vec![]);
        });
        let bytes = forgery.to_bytes();
        let used = allocation_counter::measure(|| {
            assert_eq!(SaveFile::parse(&bytes).unwrap().image.budget().bytes, 1 << 30);
            assert!(from_bytes::<ants::Cast>(&bytes).is_err());
        });
        assert!(used.bytes_max < 16 * 1024, "{used:?}");
    }
}

#[test]
fn a_handle_of_no_recorded_kind_is_checked_by_its_value() {
    version!(later { cast! { ants: Ant [4, EvictOldest] { to: Handle<Bee> } bees: Bee [1] {} } pin_stores! { Ant = 0, Bee = 1 } });
    let load = |store: u32| {
        let records = bytemuck::cast_slice(&[store << 21, 1, 0, 0]).to_vec();
        let ty = b"\x0f\x03Ant\x01\0\x02to\x0d".to_vec();
        from_bytes::<later::Cast>(
            &Forgery::new(|file| (file.ty, file.records) = (ty, records)).to_bytes(),
        )
    };
    load(1025).unwrap();
    let error = load(1024).unwrap_err().to_string();
    assert!(
        error.contains("`to` in `Ant` is a `Handle<Bee>`, and the save has a handle to one `Ant`"),
        "{error}"
    );
}
