//! The rules: two sheepdogs each drive sheep to their own side of a field. They know nothing of
//! the window, so the tests play them without one.

use castwork::sim::{Effects, Migration, Rng, Runner, Sim, cast_state, math};
use castwork::{Bool, cast, pin_stores, pod};

/// Names these rules in a replay. Change the version whenever they change.
pub const GAME: &str = "herd 2";
pub const WIDTH: f32 = 640.0;
pub const HEIGHT: f32 = 400.0;
/// The width of the pen at each end.
pub const PEN: f32 = 60.0;
const FULL_BREATH: u32 = 120;
const DOG_SPEED: f32 = 3.0;

pod! {
    pub struct Body { pub x: f32, pub y: f32 }

    /// What one player holds down.
    #[derive(Default)]
    pub struct Pad { pub x: i8, pub y: i8, pub bark: Bool }

    /// An effect: a sheep was penned here.
    pub struct Baa { pub at: Body }
}

cast! {
    body: Body;
    migration: migration;
    /// Loops run in order of slot and no dog despawns, so the first dog is the first player's.
    dogs: Dog [2] { penned: u32, breath: u32 = FULL_BREATH }
    sheep: Sheep [32] { speed: f32 }
}
pin_stores! { Dog = 0, Sheep = 1 }
const _: () = assert!(Cast::BYTES <= 4 * 1024, "the cast is over its budget");

/// The edits since version 1 that a save cannot follow by itself. The new `breath` and the larger
/// flock need nothing.
fn migration() -> Migration {
    Migration::new().rename::<Dog>("score", "penned").drop::<Sheep>("wool")
}

#[derive(Clone, Default)]
pub struct Game {
    pub cast: Cast,
    effects: Effects,
}

pub fn start() -> Runner<Game> {
    let mut game = Game::default();
    for x in [WIDTH * 0.7, WIDTH * 0.3] {
        let body = Body { x, y: HEIGHT / 2.0 };
        game.cast.spawn_with(Dog::default(), body).expect("there is room for two dogs");
    }
    Runner::new(game, 7)
}

impl Game {
    /// Whether the field is full. The pattern names every kind, so a new one has to be considered.
    pub fn is_crowded(&self) -> bool {
        let [_dogs, sheep] = self.cast.stats();
        sheep.live == sheep.capacity
    }
}

impl Sim for Game {
    type Input = Pad;
    cast_state!(cast, effects);

    fn step(&mut self, pads: &[Pad], rng: &mut Rng) {
        let mut view = self.cast.view();
        if rng.chance(0.02) {
            let body = Body { x: WIDTH / 2.0, y: rng.range_f32(0.0..HEIGHT) };
            let _ = view.spawn_with(Sheep { speed: rng.range_f32(1.5..2.5) }, body);
        }

        for ((dog, at), pad) in view.dogs.actors_mut().zip(pads) {
            // A peer can send any `i8`, so only its sign counts.
            at.walk(pad.x.signum().into(), pad.y.signum().into(), DOG_SPEED);
            let barks = pad.bark.get() && dog.breath >= 4;
            dog.breath = if barks { dog.breath - 4 } else { FULL_BREATH.min(dog.breath + 1) };

            let reach = if barks { 160.0 } else { 70.0 };
            for (sheep, body) in view.sheep.bodies_mut() {
                let (x, y) = (body.x - at.x, body.y - at.y);
                if x * x + y * y < reach * reach {
                    body.walk(x, y, sheep.speed);
                }
            }
        }

        view.each::<Sheep>(|me, rest| {
            let in_pen = [me.body.x < PEN, me.body.x > WIDTH - PEN];
            if let Some((dog, _)) = rest.dogs.iter_mut().zip(in_pen).find(|(_, inside)| *inside) {
                dog.penned += 1;
                self.effects.raise(Baa { at: me.body });
                me.despawn();
            }
        });
    }
}

impl Body {
    fn walk(&mut self, x: f32, y: f32, speed: f32) {
        let scale = speed / math::max((x * x + y * y).sqrt(), 1.0);
        self.x = math::clamp(self.x + x * scale, 0.0, WIDTH);
        self.y = math::clamp(self.y + y * scale, 0.0, HEIGHT);
    }
}

/// Runs behind one sheep, and barks.
pub fn bot(game: &Game, player: usize) -> Pad {
    let dog = game.cast.pool::<Dog>().actors().nth(player);
    let sheep = game.cast.pool::<Sheep>().actors().nth(player);
    let Some(((_, dog), (_, sheep))) = dog.zip(sheep) else { return Pad::default() };
    let (x, y) = (sheep.x + [30.0, -30.0][player] - dog.x, sheep.y - dog.y);
    Pad { x: (x / DOG_SPEED) as i8, y: (y / DOG_SPEED) as i8, bark: (x.abs() < 10.0).into() }
}
