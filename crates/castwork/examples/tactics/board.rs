//! The state of a battle, and the mutations that change it. None of them has an `undo`.

use castwork::Rng;
use castwork::turns::CastMutation;
use castwork::{Handle, Stored, cast, pod};

pub const WIDTH: i8 = 7;
pub const HEIGHT: i8 = 5;

pod! {
    pub enum Side { Blue, Red }
    pub struct Square { pub x: i8, pub y: i8 }
    pub struct Battle { pub dice: Rng, pub turns: u64 }
}

cast! {
    globals: Battle;
    units: Unit [8] { letter: u8, side: Stored<Side>, at: Square, hp: i8, power: i8, armour: i8 }
}

impl Square {
    pub fn distance(self, other: Self) -> u16 {
        u16::from(self.x.abs_diff(other.x)) + u16::from(self.y.abs_diff(other.y))
    }
}

impl Unit {
    pub fn name(&self) -> char {
        self.letter.into()
    }
}

impl Cast {
    /// A knight, a soldier and a rogue on each side.
    pub fn deployed(seed: u64) -> Self {
        let mut cast = Cast::new();
        cast.globals_mut().dice = Rng::new(seed);
        for (side, x, letters) in [(Side::Blue, 1, b"KSR"), (Side::Red, WIDTH - 2, b"ksr")] {
            let troops = [(2, 12, 2, 2), (1, 10, 3, 1), (3, 7, 5, 0)];
            for (&letter, (y, hp, power, armour)) in letters.iter().zip(troops) {
                let unit =
                    Unit { letter, side: side.into(), at: Square { x, y }, hp, power, armour };
                cast.spawn(unit).expect("six units fit");
            }
        }
        cast
    }

    pub fn to_move(&self) -> Side {
        if self.globals().turns.is_multiple_of(2) { Side::Blue } else { Side::Red }
    }

    pub fn units(&self) -> impl Iterator<Item = (Handle<Unit>, &Unit)> {
        self.pool::<Unit>().iter().with_handles()
    }

    pub fn unit_at(&self, square: Square) -> Option<&Unit> {
        self.pool::<Unit>().iter().find(|unit| unit.at == square)
    }

    pub fn winner(&self) -> Option<Side> {
        let mut sides = self.pool::<Unit>().iter().map(|unit| unit.side.get());
        sides.next().filter(|&first| sides.all(|side| side == first))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Place(Handle<Unit>, Square),
    /// The die showed this face, which left the dice like this.
    Roll(i8, Rng),
    Wound(Handle<Unit>, i8),
    Remove(Handle<Unit>),
    EndTurn,
}

impl CastMutation<Cast> for Effect {
    fn apply(&self, cast: &mut Cast) {
        const ALIVE: &str = "the rules name only living units";
        match *self {
            Effect::Place(unit, square) => cast.get_mut(unit).expect(ALIVE).at = square,
            Effect::Roll(_, dice) => cast.globals_mut().dice = dice,
            Effect::Wound(unit, damage) => cast.get_mut(unit).expect(ALIVE).hp -= damage,
            Effect::Remove(unit) => _ = cast.despawn(unit),
            Effect::EndTurn => cast.globals_mut().turns += 1,
        }
    }

    /// A player who has seen the die cannot take the attack back.
    fn is_reversible(&self) -> bool {
        !matches!(self, Effect::Roll(..))
    }
}
