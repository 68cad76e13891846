//! Parts that some kinds share.

use castwork::{Actor, Handle, Plain};

castwork::pod! {
    pub struct Body { pub x: u32 }
    pub struct Vitals { pub hp: u32, pub armour: u32 }
    pub struct Crew { pub size: u32, pub vitals: Vitals }
}
castwork::cast! {
    body: Body;
    orcs: Orc [200] { vitals: Vitals }
    coins: Coin [4] { hp: u32, armour: u32, spares: [Vitals; 1] }
    retired: Ghost;
    ships: Ship [4] { flag: u32, crew: Crew }
}

#[test]
fn a_part_is_reached_through_any_handle_and_in_a_loop() {
    let mut cast = Cast::new();
    let orcs: Vec<Handle<Actor>> =
        (0..200).map(|x| cast.spawn_with(Orc::initial(), Body { x }).unwrap().into()).collect();
    let (coin, ship) = (cast.spawn(Coin::initial()).unwrap(), cast.spawn(Ship::initial()).unwrap());
    orcs.iter().skip(70).step_by(2).for_each(|&orc| _ = cast.despawn(orc));

    cast.view().parts_mut::<Vitals>().for_each(|(_, vitals, body)| vitals.hp = body.x + 1);
    cast.part_mut::<Vitals>(ship).unwrap().armour = 9;
    assert_eq!(cast.get(ship).unwrap().crew.vitals, Vitals { hp: 1, armour: 9 });
    let reached = [orcs[71], orcs[70], coin.into(), Handle::NONE];
    assert_eq!(
        reached.map(|it| cast.part::<Vitals>(it).map(|it| it.hp)),
        [Some(72), None, None, None]
    );

    let mut view = cast.view();
    assert_eq!(view.parts::<Vitals>().count(), view.orcs.len() + 1);
    for (handle, vitals, body) in view.parts::<Vitals>() {
        assert_eq!((view.part(handle), view.body(handle)), (Some(vitals), Some(body)));
    }
    view.each::<Ship>(|me, rest| {
        assert!(rest.part_mut::<Vitals>(me.handle()).is_none());
        assert_eq!(rest.parts_mut::<Vitals>().count(), rest.orcs.len());
        assert_eq!(rest.bodies_mut().count(), rest.orcs.len() + 1);
        rest.retain_parts(|_, vitals: &mut Vitals| vitals.hp > 198);
    });
    assert!(view.bodies().map(|(_, it, _)| it).eq([orcs[199], coin.into(), ship.into()]));
}
