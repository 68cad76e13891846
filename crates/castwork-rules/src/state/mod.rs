//! Everything that changes in a battle, as plain bytes.

mod battler;
mod error;

pub use battler::{Battler, ResourcePool};
pub(crate) use battler::{Party, Volatile};
pub use error::BattleError;

use crate::rules::Fingerprint;
use crate::{EffectId, Rules, limits};
use castwork_core::Rng;
use castwork_core::{List, Plain, Stored, pod};

pod! {
    /// One of a battle's two teams. Arrays of two are in this order.
    #[derive(Hash)]
    pub enum Side {
        /// The first team.
        Player,
        /// The second team.
        Opponent,
    }

    pub(crate) enum Phase { Unstarted, Running, PlayerWon, OpponentWon, Drawn }

    /// A whole battle, its random numbers included, as plain bytes. Put it in a cast, and it is
    /// saved, checksummed and rewound with the rest. A [`Battle`](crate::Battle) plays it.
    pub struct BattleState {
        pub(crate) parties: [Party; 2],
        pub(crate) rng: Rng,
        /// That of the rules whose indices this holds.
        pub(crate) fingerprint: Fingerprint,
        pub(crate) turns: u32,
        /// The battle is a draw after this many turns. It starts at [`limits::TURNS`].
        pub turn_limit: u32,
        /// The weather, if any.
        pub weather: EffectId,
        /// How many more rounds the weather lasts, or 0 if it has no end.
        pub weather_turns: u16,
        pub(crate) phase: Stored<Phase>,
        unused: [u8; 3],
    }
}

impl Side {
    /// Both sides.
    pub const BOTH: [Self; 2] = [Self::Player, Self::Opponent];

    /// The other side.
    #[inline]
    pub fn foe(self) -> Self {
        match self {
            Self::Player => Self::Opponent,
            Self::Opponent => Self::Player,
        }
    }
}

/// Names one member of one team.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BattlerRef {
    /// Its team.
    pub side: Side,
    /// Its position in the team.
    pub slot: u8,
}

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// Only this side has a battler left.
    Won(Side),
    /// Neither side has a battler left, or the turn limit was reached.
    Draw,
}

impl BattleState {
    /// A battle between two teams, each led by its first member that has any HP.
    ///
    /// Fails if a team has no such member, or more than [`limits::TEAM`] in all.
    pub fn new(rules: &Rules, teams: [&[Battler]; 2], seed: u64) -> Result<Self, BattleError> {
        let mut state = Self {
            rng: Rng::new(seed),
            fingerprint: rules.fingerprint,
            turn_limit: limits::TURNS,
            ..Self::initial()
        };
        for (side, team) in Side::BOTH.into_iter().zip(teams) {
            let (party, bad) = (state.party_mut(side), BattleError::BadTeam(side));
            party.members = List::try_from(team).map_err(|_| bad)?;
            party.active = team.iter().position(|member| member.hp > 0).ok_or(bad)? as u8;
        }
        Ok(state)
    }

    /// A side's members.
    #[inline]
    pub fn team(&self, side: Side) -> &[Battler] {
        &self.party(side).members
    }

    /// The member of a side that is fighting.
    #[inline]
    pub fn active(&self, side: Side) -> BattlerRef {
        BattlerRef { side, slot: self.party(side).active }
    }

    /// One member.
    ///
    /// # Panics
    /// If its team has no such slot.
    #[inline]
    pub fn battler(&self, who: BattlerRef) -> &Battler {
        &self.party(who.side).members[usize::from(who.slot)]
    }

    /// One member, for the game to change between turns. It panics as `battler` does.
    #[inline]
    pub fn battler_mut(&mut self, who: BattlerRef) -> &mut Battler {
        &mut self.party_mut(who.side).members[usize::from(who.slot)]
    }

    /// The volatiles of a side's active member: the index of each one's name, and its amount.
    pub fn volatiles(&self, side: Side) -> impl Iterator<Item = (usize, u16)> {
        self.party(side).volatiles.iter().map(|volatile| (volatile.name.into(), volatile.amount))
    }

    /// Whether a side's active member has fainted, so that its next action must be a switch.
    #[inline]
    pub fn must_switch(&self, side: Side) -> bool {
        self.party(side).is_down.get() && self.outcome().is_none()
    }

    /// How many turns have been played. Replacing a fainted battler is not one.
    pub fn turns(&self) -> u32 {
        self.turns
    }

    /// How the battle ended, once it has.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        match self.phase.get() {
            Phase::Unstarted | Phase::Running => None,
            Phase::PlayerWon => Some(Outcome::Won(Side::Player)),
            Phase::OpponentWon => Some(Outcome::Won(Side::Opponent)),
            Phase::Drawn => Some(Outcome::Draw),
        }
    }

    #[inline]
    pub(crate) fn party(&self, side: Side) -> &Party {
        &self.parties[side as usize]
    }

    #[inline]
    pub(crate) fn party_mut(&mut self, side: Side) -> &mut Party {
        &mut self.parties[side as usize]
    }

    #[inline]
    pub(crate) fn fighter(&self, side: Side) -> &Battler {
        self.battler(self.active(side))
    }

    #[inline]
    pub(crate) fn fighter_mut(&mut self, side: Side) -> &mut Battler {
        self.battler_mut(self.active(side))
    }

    /// The slots that a side could switch to.
    pub(crate) fn bench(&self, side: Side) -> impl Iterator<Item = u8> + Clone {
        let active = self.party(side).active;
        let members = (0..).zip(self.team(side));
        members.filter(move |(slot, member)| *slot != active && member.hp > 0).map(|(slot, _)| slot)
    }
}
