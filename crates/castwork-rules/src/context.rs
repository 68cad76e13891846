use crate::{BattleState, Battler, BattlerRef, Rules, limits};
use castwork_core::Plain;
use std::marker::PhantomData;

/// Names a game's own types. It is never built, so the bindings' type can serve as one.
pub trait EffectProvider: 'static {
    /// What the game keeps with each volatile, such as a shield's strength: a number, `()` or a
    /// `pod!` type of at most 8 bytes.
    type EffectStateKind: Plain;
}

/// The battle as [`RuleBindings`](crate::RuleBindings) see it. It lends no random numbers.
pub struct BattleCtx<'a, P: EffectProvider + ?Sized> {
    pub(crate) rules: &'a Rules,
    pub(crate) state: &'a mut BattleState,
    pub(crate) stat: Option<usize>,
    /// A binding may have changed which effects are in play.
    pub(crate) is_touched: bool,
    /// For each side, a bit at the position of each volatile that a binding asked to end.
    pub(crate) ending: [u8; 2],
    provider: PhantomData<fn(&P)>,
}

impl<'a, P: EffectProvider + ?Sized> BattleCtx<'a, P> {
    #[inline]
    pub(crate) fn new(rules: &'a Rules, state: &'a mut BattleState) -> Self {
        Self { rules, state, stat: None, is_touched: false, ending: [0; 2], provider: PhantomData }
    }

    /// The rules being played.
    #[inline]
    pub fn rules(&self) -> &'a Rules {
        self.rules
    }

    /// The whole battle, to read.
    #[inline]
    pub fn state(&self) -> &BattleState {
        self.state
    }

    /// One battler. It panics if the team has no such slot.
    #[inline]
    pub fn battler(&self, who: BattlerRef) -> &Battler {
        self.state.battler(who)
    }

    /// One battler, to change. It panics if the team has no such slot.
    #[inline]
    pub fn battler_mut(&mut self, who: BattlerRef) -> &mut Battler {
        self.is_touched = true;
        self.state.battler_mut(who)
    }

    /// The stat being read or boosted, while its events run.
    #[inline]
    pub fn stat_index(&self) -> Option<usize> {
        self.stat
    }

    /// What the game keeps with a battler's volatile, if it has that one.
    #[inline]
    pub fn volatile(&self, who: BattlerRef, name: &str) -> Option<P::EffectStateKind> {
        let mut word = self.state.party(who.side).volatiles[self.position(who, name)?].state;
        Some(*stored(&mut word))
    }

    /// The same, to change.
    #[inline]
    pub fn volatile_mut(&mut self, who: BattlerRef, name: &str) -> Option<&mut P::EffectStateKind> {
        let position = self.position(who, name)?;
        Some(stored(&mut self.state.party_mut(who.side).volatiles[position].state))
    }

    /// Ends a battler's volatile as soon as the binding returns, when its `End` hooks run.
    pub fn end_volatile(&mut self, who: BattlerRef, name: &str) {
        let Some(position) = self.position(who, name) else { return };
        const { assert!(limits::VOLATILES <= u8::BITS as usize) };
        self.ending[who.side as usize] |= 1 << position;
        self.is_touched = true;
    }

    #[inline]
    fn position(&self, who: BattlerRef, name: &str) -> Option<usize> {
        let (party, names) = (self.state.party(who.side), self.rules.volatiles());
        let is_named = |index: u16| names.get(usize::from(index)).is_some_and(|it| it == name);
        let position = party.volatiles.iter().position(|volatile| is_named(volatile.name));
        position.filter(|_| party.active == who.slot)
    }
}

/// The game's value in the first bytes of a volatile's word.
#[inline]
pub(crate) fn stored<T: Plain>(word: &mut u64) -> &mut T {
    const {
        assert!(
            size_of::<T>() <= size_of::<u64>() && align_of::<T>() <= align_of::<u64>(),
            "an `EffectStateKind` holds at most 8 bytes: narrow its fields"
        );
    }
    bytemuck::from_bytes_mut(&mut bytemuck::bytes_of_mut(word)[..size_of::<T>()])
}
