//! The field types.

use castwork::schema::Shape;
use castwork::{Bool, List, ListFull, Plain, Stored, pod};

pod! {
    pub enum Mood { Calm = 5, Angry = 2 }
    pub struct Item { id: u16 = 9, count: u16 }
    pub struct Hero {
        bag: List<u16, 2> = [7],
        worn: [Item; 2],
        hp: u16 = 50 * 2,
        mood: Stored<Mood> = Mood::Angry,
        awake: Bool = true,
    }
    pub struct Wide { big: u128 }
}

static_assertions::assert_eq_size!(List<Wide, 2>, [u8; 48]);
static_assertions::assert_eq_size!(List<[u64; 1], 0>, [u8; 8]);
static_assertions::assert_eq_size!(List<List<u8, 1>, 3>, [u8; 19]);

#[test]
fn declared_defaults_apply_at_every_depth() {
    assert_eq!(
        format!("{:?}", Hero::default()),
        "Hero { bag: [7], worn: [Item { id: 9, count: 0 }, Item { id: 9, count: 0 }], \
         hp: 100, mood: Angry, awake: true }"
    );
}

#[test]
fn the_schema_has_names_types_offsets_and_defaults() {
    let Shape::Struct(fields) = &Hero::TYPE.shape else { panic!("`Hero` is a struct") };
    let described: Vec<_> =
        fields.iter().map(|f| format!("{} {} {}", f.offset, f.name, *f.ty)).collect();
    assert_eq!(
        described,
        ["0 bag List<u16, 2>", "8 worn [Item; 2]", "16 hp u16", "18 mood Mood", "19 awake Bool"]
    );

    let mut hp = [0; 2];
    fields[2].default.unwrap()(&mut hp);
    assert_eq!((hp, fields[1].default.is_none()), ([100, 0], true));
}

#[test]
fn shapes_differ_by_field_names_and_not_by_type_names() {
    pod! {
        struct Renamed { id: u16, count: u16 }
        struct Swapped { count: u16, id: u16 }
        struct Signed { id: u16, count: i16 }
    }
    for (other, same) in [(Renamed::TYPE, true), (Swapped::TYPE, false), (Signed::TYPE, false)] {
        assert_eq!(
            (Item::TYPE.same_shape(other), Item::TYPE.fingerprint() == other.fingerprint()),
            (same, same)
        );
    }
}

#[test]
fn a_list_behaves_like_a_vec_and_zeroes_what_it_vacates() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut list, mut vec) = (List::<u8, 3>::new(), Vec::new());
    for _ in 0..2000 {
        let (item, at) = (rng.u8(1..), rng.usize(..=vec.len()));
        match rng.u8(..8) {
            0..4 if vec.len() == 3 => {
                assert_eq!(list.insert(at, item), Err(ListFull { capacity: 3 }))
            }
            0..4 => {
                list.insert(at, item).unwrap();
                vec.insert(at, item);
            }
            4 => assert_eq!(list.pop(), vec.pop()),
            5 => assert_eq!(list.remove(at), (at < vec.len()).then(|| vec.remove(at))),
            6 => {
                list.retain(|&other| other > item);
                vec.retain(|&other| other > item);
            }
            _ => {
                list.truncate(at + 1);
                vec.truncate(at + 1);
            }
        }
        let fresh = List::<u8, 3>::try_from(&vec[..]).unwrap();
        assert_eq!((&*list, bytemuck::bytes_of(&list)), (&*vec, bytemuck::bytes_of(&fresh)));
    }
}

#[test]
fn forged_bytes_read_as_valid_values() {
    assert_eq!(bytemuck::cast::<u8, Stored<Mood>>(200), Mood::Calm);
    assert!(bytemuck::cast::<u8, Bool>(200).get());
    assert_eq!(*bytemuck::cast::<[u8; 6], List<u8, 2>>([9, 9, 9, 9, 1, 2]), [1, 2]);
}

#[cfg(feature = "glam")]
#[test]
fn glam_types_are_described_by_their_own_fields() {
    use glam::{Mat2, Vec2, Vec4};
    let matrix = Mat2::from_cols(Vec2::new(1.0, 2.0), Vec2::new(3.0, 4.0));
    let value = castwork::image::Value { ty: Mat2::TYPE, bytes: bytemuck::bytes_of(&matrix) };
    assert_eq!(value.to_string(), "{ x_axis: { x: 1.0, y: 2.0 }, y_axis: { x: 3.0, y: 4.0 } }");
    assert_eq!(size_of::<List<Vec4, 1>>(), 32);
}

mod rich {
    use castwork::{Handle, List, Plain, Stored, Text, TextError};

    castwork::pod! {
        pub struct Gold(pub u32);
        pub enum Ai { Idle, Chase(Handle<Orc>, u8), Flee { until: u32, toll: Gold, fear: f32 } }
    }
    castwork::cast! {
        orcs: Orc [4] {
            purse: Gold = Gold(5),
            plans: List<Stored<Ai>, 0>,
            ai: Stored<Ai>,
            aim: Stored<Option<f32>>,
            name: Text<6> = "Grok",
        }
    }

    #[test]
    fn equal_values_have_equal_bytes() {
        let [mut a, mut b] = [(); 2].map(|()| Cast::new());
        let [orc, _] = [&mut a, &mut b].map(|cast| cast.spawn(Orc::default()).unwrap());
        let edited = a.get_mut(orc).unwrap();
        for ai in [Ai::Flee { until: !0, toll: Gold(!0), fear: 1.0 }, Ai::Chase(orc, 7), Ai::Idle] {
            edited.ai.set(ai);
            assert_eq!(edited.ai.get(), ai);
        }
        edited.aim.set(Some(2.0));
        edited.aim.set(None);
        assert_eq!(a.checksum(), b.checksum());
    }

    #[test]
    fn diffs_and_nans_reach_inside_them() {
        let mut before = Cast::new();
        let flee = |fear| Stored::from(Ai::Flee { until: 9, toll: Gold(1), fear });
        let orc = before.spawn(Orc { ai: flee(1.0), ..Orc::default() }).unwrap();
        let mut after = before.clone();
        let edited = after.get_mut(orc).unwrap();
        (edited.ai, edited.aim) = (flee(f32::NAN), Some(0.5).into());
        edited.name.push_str("é").unwrap();
        assert_eq!(
            before.diff(&after).to_string(),
            "Orc 0v1 ai.Flee.fear: 1.0 -> NaN (0x7fc00000)\nOrc 0v1 aim: None -> Some(0.5)\n\
             Orc 0v1 name: \"Grok\" -> \"Groké\"\n"
        );
        assert!(after.nans()[0].to_string().contains("ai.Flee.fear"));
    }

    #[test]
    fn the_first_variant_starts_with_its_defaults() {
        castwork::pod! { pub enum Gait { Walk { pace: u8 = 5 }, Stand } }
        assert_eq!(Stored::<Gait>::default(), Gait::Walk { pace: 5 });
    }

    #[test]
    fn a_text_is_refused_rather_than_cut() {
        let mut name = Text::<4>::new("abc").unwrap();
        assert_eq!(
            [name.push_str("é"), name.push_str("\0")],
            [Err(TextError::TooLong(4)), Err(TextError::Nul)]
        );
        assert_eq!((&*name, &*Text::<4>::initial()), ("abc", ""));
        assert_eq!(&*bytemuck::cast::<_, Text<4>>(*b"a\xffbc"), "a");
    }
}
