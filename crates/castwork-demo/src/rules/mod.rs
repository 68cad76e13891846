//! One tick of the game, in order. Each rule is an ordinary function over the cast's view.
//!
//! A full pool is no failure in this game: the actor does not appear, and the budget counts the
//! refusal. So the rules discard what `spawn_with` returns.

mod arrivals;
mod crowd;
mod damage;
mod enemies;
mod find;
mod pickups;
mod ships;
mod waves;

pub(crate) use find::nearest;
pub use pickups::Scored;
pub use ships::SHIP_HP;
pub use waves::{WAVES, Wave};

use crate::{Cast, Input, Phase, Progress, Scene, View};
use castwork::sim::{Effects, Rng, Sim, cast_state};

/// The game, as a [`Sim`].
#[derive(Clone, Debug)]
pub struct Game {
    /// Its whole state.
    pub cast: Cast,
    effects: Effects,
    radar: find::Radar,
}

impl Game {
    /// What replays call this game, so that those of other rules are refused.
    pub const NAME: &str = "castwork-demo 2";

    /// A new game for that many players, up to [`MAX_PLAYERS`](crate::MAX_PLAYERS).
    pub fn new(scene: Scene, players: usize) -> Self {
        let mut cast = Cast::new();
        cast.globals_mut().scene.set(scene);
        for _ in 0..players {
            _ = cast.globals_mut().seats.push(true.into());
        }
        begin(&mut cast.view());
        Self { cast, effects: Effects::new(), radar: find::Radar::new() }
    }
}

impl Sim for Game {
    type Input = Input;
    cast_state!(cast, effects);

    fn step(&mut self, inputs: &[Input], rng: &mut Rng) {
        let (view, effects) = (&mut self.cast.view(), &mut self.effects);

        match view.globals.phase.get() {
            Phase::Playing if view.globals.scene == Scene::Crowd => crowd::replenish(view, rng),
            Phase::Playing => waves::advance(view, rng),
            _ if inputs.iter().any(|input| input.restart.get()) => begin(view),
            Phase::Won | Phase::Lost => {}
        }

        self.radar.sweep(view);
        let radar = &self.radar;
        if view.globals.scene == Scene::Crowd {
            crowd::jostle(view, radar);
        }

        ships::fly(view, radar, inputs);
        enemies::spin(view);
        enemies::bob(view);
        enemies::chase(view, radar, rng);
        enemies::flock(view);
        enemies::snipe(view, radar, rng);
        enemies::reign(view, rng);

        damage::fly_shots(view, radar, rng, effects);
        damage::fly_bullets(view, rng);
        damage::crash_ships(view, radar, rng);
        damage::fade(view);
        pickups::collect(view, effects);
    }

    fn player_left(&mut self, player: usize) {
        let mut view = self.cast.view();
        if let Some(seat) = view.globals.seats.get_mut(player) {
            seat.set(false);
        }
        view.ships.retain(|_, ship| usize::from(ship.player) != player);
    }

    fn player_joined(&mut self, player: usize) {
        let mut view = self.cast.view();
        if let Some(seat) = view.globals.seats.get_mut(player) {
            seat.set(true);
            ships::launch(&mut view, player as u8);
        }
    }

    fn guess(last: &Input) -> Input {
        Input { nova: false.into(), restart: false.into(), ..*last }
    }
}

/// Counts a timer down by a tick, and says whether it has reached zero.
fn runs_out(ticks: &mut u16) -> bool {
    *ticks = ticks.saturating_sub(1);
    *ticks == 0
}

/// Empties the field for the first wave.
fn begin(view: &mut View) {
    view.clear();
    let old = *view.globals;
    *view.globals = Progress {
        best: old.best.max(old.score),
        seats: old.seats,
        scene: old.scene,
        ..Progress::default()
    };
    ships::launch_missing(view);
}
