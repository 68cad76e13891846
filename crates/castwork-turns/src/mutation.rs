//! The two kinds of change: one that undoes itself, and one that a cast undoes for it.

use alloc::vec::Vec;
use castwork_core::AnyCast;
use core::fmt::Debug;

/// A change to a cast, for [`Engine::on_cast`](crate::Engine::on_cast).
///
/// Derive `Clone` and `PartialEq`: with them the engine notices when an `after` hook rewrites a
/// mutation that it has already applied.
pub trait CastMutation<C: AnyCast>: Clone + PartialEq {
    /// Makes the change, from nothing but `self` and the cast. To overwrite the whole cast, use
    /// `cast.clone_from(..)`: assigning to it would drop its history, so the engine panics.
    fn apply(&self, cast: &mut C);

    /// False makes the action an undo barrier, as a die roll or a revealed card should be.
    fn is_reversible(&self) -> bool {
        true
    }
}

/// A change to any state, for [`Engine::new`](crate::Engine::new).
pub trait Mutation<S>: Clone {
    /// Makes the change, from nothing but `self` and the state.
    fn apply(&self, state: &mut S);

    /// Reverses `apply` exactly, which [`assert_undo`] checks. It is never called on a mutation
    /// that is not reversible.
    fn undo(&self, state: &mut S);

    /// Bytes that tell this mutation from every other, the same on every platform. They feed the
    /// replay hash, and show the engine when an `after` hook has rewritten the mutation.
    fn hash_bytes(&self) -> Vec<u8>;

    /// False makes the action an undo barrier, as a die roll or a revealed card should be.
    fn is_reversible(&self) -> bool {
        true
    }
}

/// For tests: applies the mutations in turn to a copy of `state`, checking each one's `undo`.
///
/// # Panics
/// If undoing a reversible mutation does not give the state before it, or applying it again does
/// not give the state after it. The message names the mutation and shows both states.
#[track_caller]
pub fn assert_undo<S, M>(state: &S, mutations: impl IntoIterator<Item = M>)
where
    S: Clone + PartialEq + Debug,
    M: Mutation<S> + Debug,
{
    let mut state = state.clone();
    for (index, mutation) in mutations.into_iter().enumerate() {
        let before = state.clone();
        mutation.apply(&mut state);
        if mutation.is_reversible() {
            let after = state.clone();
            mutation.undo(&mut state);
            assert!(
                state == before,
                "`undo` does not reverse mutation {index}, {mutation:?}\n\
                 before `apply`: {before:?}\n  after `undo`: {state:?}"
            );
            mutation.apply(&mut state);
            assert!(
                state == after,
                "mutation {index}, {mutation:?}, does something else when it is redone\n \
                 first `apply`: {after:?}\nsecond `apply`: {state:?}"
            );
        }
    }
}
