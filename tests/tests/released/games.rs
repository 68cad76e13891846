//! The games that wrote the fixtures. Their declarations and rules must not change.

pub mod orchard {
    use castwork::sim::{Players, Rng, Runner, Sim, cast_state, math};
    use castwork::{Actor, Bool, Handle, List, Policy, Pool, StoreName, Stored};

    pub const GAME: &str = "orchard 1";
    pub const BARN: StoreName = StoreName::game(20);
    pub const BASKETS: Pool<u32> = Pool::named(StoreName::game(21));

    castwork::pod! {
        pub enum Ripeness { Green, Ripe }
        pub struct Body { pub x: f32, pub y: f32 }
        pub struct Season { pub picked: u32, pub leavers: List<u8, 4> }

        #[derive(Default)]
        pub struct Pad { pub walk: i8, pub pick: Bool }
    }

    castwork::cast! {
        base: 1;
        body: Body;
        globals: Season;
        spare: 2048;
        apples: Apple [24] { age: u16, ripeness: Stored<Ripeness>, _pad: [u8; 1] }
        retired: Pear;
        wasps: Wasp [4, EvictOldest] { prey: Handle<Apple>, last: Handle<Actor> }
    }
    castwork::pin_stores! { Apple = 1, Pear = 2, Wasp = 3 }

    impl Sim for Cast {
        type Input = Pad;
        cast_state!();

        fn step(&mut self, pads: &[Pad], rng: &mut Rng) {
            let green = Apple { age: 0, ripeness: Ripeness::Green.into(), _pad: [0] };
            let body = Body { x: math::sin(rng.f32()), y: 0.0 };
            if let (Ok(prey), true) = (self.spawn_with(green, body), rng.chance(0.3)) {
                self.spawn(Wasp { prey, last: prey.into() }).unwrap();
            }
            let mut pickers = pads.iter().filter(|pad| pad.pick.get()).count();
            self.each::<Apple>(|me, rest| {
                me.age += 1;
                me.body.y += pads.iter().map(|pad| f32::from(pad.walk)).sum::<f32>();
                if me.age > 5 {
                    me.ripeness = Ripeness::Ripe.into();
                }
                if me.age > 9 && pickers > 0 {
                    pickers -= 1;
                    rest.globals.picked += 1;
                    rest.spare.lend(BASKETS).unwrap().spawn(me.age.into()).unwrap();
                    me.despawn();
                }
            });
        }

        fn player_left(&mut self, player: usize) {
            self.globals_mut().leavers.push(player as u8).unwrap();
        }
    }

    pub fn start() -> Runner<Cast> {
        let mut cast = Cast::new();
        let arena = cast.arena_mut();
        arena.carve(BARN, 1024).unwrap();
        Pool::<u32>::in_carve(arena, BARN, BASKETS.name(), 8, Policy::EvictOldest).unwrap();
        Runner::new(cast, 11)
    }

    /// Three players' inputs for the step from `tick`.
    pub fn pads(tick: u64) -> [Pad; 3] {
        let mut rng = Rng::new(tick);
        [(); 3].map(|()| Pad { walk: rng.range(-1..=1), pick: rng.chance(0.4).into() })
    }

    /// Player 1 leaves at tick 70.
    pub fn absent(tick: u64) -> Players {
        (tick >= 70).then_some(1).into_iter().collect()
    }

    pub fn play_to(runner: &mut Runner<Cast>, end: u64) {
        for tick in runner.tick()..end {
            runner.step_without(&pads(tick), absent(tick));
        }
    }
}

pub mod harbour {
    use castwork::rules::{BattleState, Battler, Rules, Teams};

    castwork::cast! {
        bouts: Bout [2] { state: BattleState }
        pets: Pet [4] { battler: Battler }
    }
    castwork::pin_stores! { Bout = 0, Pet = 1 }

    pub fn rules() -> (Rules, Teams) {
        let rules = Rules::load(include_str!("version-1.rules.ron")).unwrap();
        let teams = Teams::load(&rules, include_str!("version-1.teams.ron")).unwrap();
        (rules, teams)
    }
}
