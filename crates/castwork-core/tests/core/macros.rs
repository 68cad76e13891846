//! What `cast!` generates, and the places where it must work.

use castwork::{Actor, ActorTag, AnyCast, Handle, StoreName, cast, pin_stores};

#[test]
fn three_kinds_in_three_lines() -> Result<(), Box<dyn std::error::Error>> {
    cast! {
        base: 2;
        /// Doc comments and derives pass through.
        #[derive(Default, PartialOrd)]
        spinners: Spinner [8] { rate: f32 }
        bobbers: Bobber [8] { amplitude: f32, rate: f32, phase: f32 }
        chasers: Chaser [4] { target: Handle<Actor>, speed: f32 }
    }
    pin_stores! { Spinner = 2, Bobber = 3, Chaser = 4 }
    static_assertions::assert_impl_all!(Cast: Clone, Send, Sync, castwork::Pinned);
    const _: () = assert!(Cast::BYTES <= 64 * 1024);

    let mut cast = Cast::new();
    let spinner: Handle<Spinner> = cast.spawn(Spinner::default())?;
    let anyone: Handle<Actor> = spinner.into();
    let chaser = cast.spawn(Chaser { target: anyone, speed: 2.0 })?;
    cast.get_mut(spinner).unwrap().rate = 3.0;
    assert!(cast.get(spinner).unwrap() > &Spinner { rate: 2.0 });
    assert_eq!(cast.kind_of(anyone), Some(Kind::Spinner));
    assert_eq!(Kind::Bobber.store_name(), StoreName::game(3));

    let stats: [castwork::Stats; Kind::COUNT] = cast.stats();
    assert_eq!((stats[0].live, stats[0].peak, stats[0].capacity), (1, 1, 8));
    cast.despawn(cast.get(chaser).unwrap().target);
    assert!(cast.get(spinner).is_none() && cast.kind_of(anyone).is_none());
    Ok(())
}

#[test]
fn a_retired_kind_keeps_its_number_and_its_tag() {
    cast! {
        base: 1021;
        firsts: First [1] {}
        /// Gone since the sequel.
        retired: Ghost;
        lasts: Last [1] {}
    }
    pin_stores! { First = 1021, Ghost = 1022, Last = 1023 }

    assert_eq!(
        Kind::ALL.map(|kind| (kind.name(), kind.tag().to_u16())),
        [("First", 1), ("Last", 3)]
    );
    let kinds = [0, 1, 2, 3, 4].map(|number| Kind::from_tag(ActorTag::from_u16(number)));
    assert_eq!(kinds, [None, Some(Kind::First), None, Some(Kind::Last), None]);
    assert!(Cast::SCHEMA.retired().eq([(StoreName::game(1022), "Ghost")]));

    let mut cast = Cast::new();
    let last: Handle<Actor> = cast.spawn(Last {}).unwrap().into();
    let ghost: Handle<Actor> = bytemuck::cast([2046u32 << 21, 1]);
    assert_eq!((cast.view().kind_of(last), cast.view().kind_of(ghost)), (Some(Kind::Last), None));
    assert_eq!((cast.despawn(ghost), cast.despawn(last)), (false, true));
}

#[test]
fn kinds_may_be_empty_tiny_wide_or_long_winded() {
    macro_rules! with_many_doc_lines {
        ([$($doc:tt)*] $more:tt $($rest:tt)*) => { with_many_doc_lines! { [$($doc)* $($doc)*] $($rest)* } };
        ([$($doc:tt)*]) => {
            cast! {
                markers: Marker [100] {}
                bytes: Byte [3] { value: u8 }
                $($doc)* wides: Wide [3] { $($doc)* value: u128 }
            }
        };
    }
    with_many_doc_lines! { [#[doc = "A line."]] 2 4 8 16 32 64 128 256 512 }

    let mut cast = Cast::new();
    let markers = [Marker {}; 70].map(|marker| cast.spawn(marker).unwrap());
    let (byte, wide) =
        (cast.spawn(Byte { value: 1 }).unwrap(), cast.spawn(Wide { value: 1 << 100 }).unwrap());
    cast.despawn(markers[3]);
    assert_eq!((cast.view().markers.iter_mut().count(), cast.bodies().count()), (69, 71));
    assert!(cast.pool_mut().get_disjoint_mut([markers[0], markers[69]]).is_some());
    assert_eq!((cast.get(byte).unwrap().value, cast.get(wide).unwrap().value), (1, 1 << 100));
}

#[test]
#[allow(dead_code, non_snake_case)]
fn two_hundred_kinds_fit_the_default_recursion_limit() {
    macro_rules! kinds {
        ($($Kind:ident)*) => { cast! { $($Kind: $Kind [2] { value: u32 })* } };
    }
    kinds! {
        A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 C0 C1 C2 C3 C4 C5 C6 C7 C8 C9
        D0 D1 D2 D3 D4 D5 D6 D7 D8 D9 E0 E1 E2 E3 E4 E5 E6 E7 E8 E9 F0 F1 F2 F3 F4 F5 F6 F7 F8 F9
        G0 G1 G2 G3 G4 G5 G6 G7 G8 G9 H0 H1 H2 H3 H4 H5 H6 H7 H8 H9 I0 I1 I2 I3 I4 I5 I6 I7 I8 I9
        J0 J1 J2 J3 J4 J5 J6 J7 J8 J9 K0 K1 K2 K3 K4 K5 K6 K7 K8 K9 L0 L1 L2 L3 L4 L5 L6 L7 L8 L9
        M0 M1 M2 M3 M4 M5 M6 M7 M8 M9 N0 N1 N2 N3 N4 N5 N6 N7 N8 N9 O0 O1 O2 O3 O4 O5 O6 O7 O8 O9
        P0 P1 P2 P3 P4 P5 P6 P7 P8 P9 Q0 Q1 Q2 Q3 Q4 Q5 Q6 Q7 Q8 Q9 R0 R1 R2 R3 R4 R5 R6 R7 R8 R9
        S0 S1 S2 S3 S4 S5 S6 S7 S8 S9 T0 T1 T2 T3 T4 T5 T6 T7 T8 T9
    }

    let mut cast = Cast::new();
    let last = cast.spawn(T9 { value: 7 }).unwrap();
    assert_eq!((Kind::COUNT, cast.kind_of(last).map(Kind::name)), (200, Some("T9")));
}

/// No prelude, and every name that the macros might have leant on means something else.
#[no_implicit_prelude]
#[allow(dead_code, non_camel_case_types)]
mod hostile {
    use ::castwork as renamed;

    mod core {}
    struct usize;
    struct bool;
    struct str;
    struct u8;
    const N: ::core::primitive::usize = 2;

    renamed::pod! {
        pub enum Position { None, Some }
        pub struct K { pub position: renamed::Stored<Position> = Position::Some }
    }
    renamed::cast! {
        spare: 0;
        globals: K;
        body: K;
        body: Option [N * 2, renamed::Policy::EvictOldest] { r#type: u32 = 1, body: u32, handle: u32 }
        view: Result [N] { bytes: u32 = 2 }
        arena: Vec [N] {}
    }
    renamed::pin_stores! { Option = 0, Result = 1, Vec = 2 }
}

#[test]
fn the_macros_lean_on_no_name_in_scope() {
    let mut cast = hostile::Cast::new();
    let option = cast.spawn(hostile::Option::default()).unwrap();
    cast.each::<hostile::Option>(|me, _| me.handle = me.r#type + 1);
    assert_eq!(cast.get(option).unwrap().handle, 2);
    assert_eq!(cast.body(option).unwrap().position, hostile::Position::Some);
}
