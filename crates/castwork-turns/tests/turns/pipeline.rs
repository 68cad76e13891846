//! What holds whatever the kind of history.

use crate::games::Op::{self, Add, Roll, Swap};
use crate::games::{Game, State, after, before, observe, on_every_state, panic_message};
use castwork::turns::{Action, Behavior, Outcome, Preview};
use std::{cell::RefCell, rc::Rc};

on_every_state! {
    hooks_run_by_priority_then_registration_and_after_in_reverse,
    only_commits_undos_and_redos_are_announced_and_to_inactive_behaviours_too,
    an_empty_or_cancelled_action_keeps_the_redo_history,
    a_mutation_added_after_is_applied_hashed_and_undone_with_the_rest,
    cancelling_after_takes_everything_back,
    uncancelling_after_commits_the_action,
    an_applied_mutation_can_be_rewritten_after,
    the_next_hook_sees_the_state_that_a_rewritten_mutation_makes,
    a_refusal_names_the_first_behaviour_that_still_stands,
    a_panic_leaves_state_and_history_as_they_were,
    a_preview_shows_the_resolved_action_and_changes_nothing,
    previews_nest,
    the_history_limit_drops_the_oldest_steps,
    a_removed_behaviour_stops_running_and_its_steps_still_redo,
}

/// A game with a step to undo and a step to redo.
fn mid_game<S: State>() -> Game<S> {
    let mut game = S::game();
    game.dispatch(0, Action::of([Add(0, 1)]));
    game.dispatch(0, Action::of([Add(1, 2)]));
    game.undo();
    game
}

/// Checks that dispatching `asked` through the game's rules is the same as `meant` with no rules.
#[track_caller]
fn check_resolves<S: State>(mut game: Game<S>, asked: &[Op], meant: &[Op]) {
    let mut plain = mid_game::<S>();
    plain.dispatch(0, Action::of(meant));
    let previewed = game.preview(0, Action::of(asked), |preview| preview.state().counters());
    assert_eq!(previewed, plain.state.counters());

    assert_eq!(game.dispatch(0, Action::of(asked)), Outcome::Committed);
    for step in [Game::<S>::undo, Game::<S>::redo, Game::<S>::undo] {
        assert_eq!(observe(&game), observe(&plain));
        step(&mut game);
        step(&mut plain);
    }
}

#[derive(Clone, Default)]
struct Calls(Rc<RefCell<Vec<String>>>);

impl Calls {
    fn spy(&self, id: &'static str, priority: u8, active: bool) -> Spy {
        Spy { id, priority, active, calls: self.clone() }
    }

    fn take(&self) -> String {
        self.0.take().join(" ")
    }
}

struct Spy {
    id: &'static str,
    priority: u8,
    active: bool,
    calls: Calls,
}

impl Spy {
    fn note(&self, sign: &str) {
        self.calls.0.borrow_mut().push(format!("{}{sign}", self.id));
    }
}

impl<S> Behavior<S, Op, u32, u8> for Spy {
    fn id(&self) -> &'static str {
        self.id
    }

    fn priority(&self) -> u8 {
        self.priority
    }

    fn is_active(&self) -> bool {
        self.active
    }

    fn before(&self, _: &S, event: &mut u32, _: &mut Action<Op>) {
        *event += 1;
        self.note("(");
    }

    fn after(&self, _: &S, _: &u32, _: &mut Action<Op>) {
        self.note(")");
    }

    fn on_dispatch(&mut self) {
        self.note("+");
    }

    fn on_undo(&mut self) {
        self.note("-");
    }
}

fn hooks_run_by_priority_then_registration_and_after_in_reverse<S: State>() {
    let (mut game, calls) = (S::game(), Calls::default());
    for (id, priority) in [("b", 5), ("d", 9), ("c", 5), ("a", 1)] {
        game.add_behavior(calls.spy(id, priority, true));
    }
    // Taking a mutation back halfway must not run any hook twice.
    game.add_behavior(after("trim", 6, |_, _, action| action.mutations.truncate(1)));
    game.dispatch(0, Action::of([Add(0, 1), Add(1, 1)]));
    assert_eq!(calls.take(), "a( b( c( d( d) c) b) a) a+ b+ c+ d+");
}

fn only_commits_undos_and_redos_are_announced_and_to_inactive_behaviours_too<S: State>() {
    let (mut game, calls) = (S::game(), Calls::default());
    game.add_behavior(calls.spy("off", 0, false));
    game.undo();
    game.redo();
    game.dispatch(0, Action::new());
    game.dispatch(0, Action { cancelled: true, ..Action::of([Add(0, 1)]) });
    game.dispatch_preview(0, Action::of([Add(0, 1)]));
    assert_eq!(calls.take(), "");

    game.dispatch(0, Action::of([Add(0, 1)]));
    game.undo();
    game.redo();
    game.dispatch(0, Action::of([Roll(0, 1)]));
    game.undo();
    assert_eq!(calls.take(), "off+ off- off+ off+");
}

fn an_empty_or_cancelled_action_keeps_the_redo_history<S: State>() {
    let mut game = mid_game::<S>();
    let was = observe(&game);
    for action in [Action::default(), Action { cancelled: true, ..Action::of([Roll(0, 6)]) }] {
        assert_eq!(game.dispatch(0, action), Outcome::NoChange);
        assert_eq!(observe(&game), was);
    }
    game.redo();
    assert_eq!(game.state.counters(), [1, 2, 0, 0]);
}

fn a_mutation_added_after_is_applied_hashed_and_undone_with_the_rest<S: State>() {
    let mut game = mid_game::<S>();
    game.add_behavior(after("bonus", 2, |_, _, action| action.mutations.push(Add(0, 100))));
    game.add_behavior(after("echo", 1, |seen, _, action| action.mutations.push(Add(3, seen[0]))));
    check_resolves(game, &[Add(0, 1)], &[Add(0, 1), Add(0, 100), Add(3, 102)]);
}

fn cancelling_after_takes_everything_back<S: State>() {
    let mut game = mid_game::<S>();
    game.add_behavior(after("bonus", 3, |_, _, action| action.mutations.push(Add(2, 100))));
    game.add_behavior(after("veto", 2, |_, _, action| action.cancelled = true));
    game.add_behavior(after("later", 1, |seen, _, _| assert_eq!(seen, [1, 0, 0, 0])));
    let was = observe(&game);
    for ops in [&[Add(0, 5), Swap(0, 1)][..], &[Add(0, 5), Swap(0, 1), Roll(1, 6), Swap(1, 2)]] {
        let outcome = game.dispatch(0, Action::of(ops));
        assert_eq!(outcome, Outcome::Refused { by: "veto", reason: None });
        assert_eq!(observe(&game), was);
    }
    game.redo();
    assert_eq!(game.state.counters(), [1, 2, 0, 0]);
}

fn uncancelling_after_commits_the_action<S: State>() {
    for rule in [before, after] as [fn(_, _, fn(_, _, &mut Action<Op>)) -> _; 2] {
        let mut game = mid_game::<S>();
        game.add_behavior(rule("veto", 2, |_, _, action| action.refuse("no")));
        game.add_behavior(after("pardon", 1, |_, _, action| action.cancelled = false));
        assert_eq!(game.preview(0, Action::new(), |preview| preview.action().reason.clone()), None);
        check_resolves(game, &[Add(0, 5)], &[Add(0, 5)]);
    }
}

fn an_applied_mutation_can_be_rewritten_after<S: State>() {
    let check = |edit: fn(&mut Vec<Op>), meant: &[Op]| {
        let mut game = mid_game::<S>();
        game.add_behavior(after("edit", 0, move |_, _, action| edit(&mut action.mutations)));
        check_resolves(game, &[Add(0, 5), Swap(0, 1)], meant);
    };
    check(|ops| ops[0] = Add(0, 2), &[Add(0, 2), Swap(0, 1)]);
    check(|ops| ops.reverse(), &[Swap(0, 1), Add(0, 5)]);
    check(|ops| ops.truncate(1), &[Add(0, 5)]);
    check(|ops| ops.insert(0, Add(1, 7)), &[Add(1, 7), Add(0, 5), Swap(0, 1)]);
    check(|ops| ops[1] = Roll(2, 6), &[Add(0, 5), Roll(2, 6)]);
}

fn the_next_hook_sees_the_state_that_a_rewritten_mutation_makes<S: State>() {
    let mut game = mid_game::<S>();
    game.add_behavior(after("soften", 2, |_, _, action| action.mutations[0] = Add(0, 2)));
    game.add_behavior(after("echo", 1, |seen, _, action| action.mutations.push(Add(3, seen[0]))));
    check_resolves(game, &[Add(0, 50)], &[Add(0, 2), Add(3, 3)]);
}

fn a_refusal_names_the_first_behaviour_that_still_stands<S: State>() {
    let mut game = S::game();
    game.add_behavior(before("range", 1, |_, event, action| {
        action.refuse(format!("{event} away"))
    }));
    game.add_behavior(before("mana", 3, |_, _, action| action.refuse("none left")));
    let outcome = game.dispatch(7, Action::new());
    assert_eq!(outcome, Outcome::Refused { by: "range", reason: Some("7 away".into()) });
    assert_eq!(game.dispatch_preview(7, Action::new()), outcome);

    game.add_behavior(before("longbow", 2, |_, _, action| action.cancelled = false));
    assert_eq!(game.dispatch(7, Action::new()).to_string(), "refused by mana: none left");
}

fn a_panic_leaves_state_and_history_as_they_were<S: State>() {
    let mut game = mid_game::<S>();
    game.add_behavior(before("early", 0, |_, event, _| assert!(event != 1, "in before")));
    game.add_behavior(after("late", 0, |_, event, _| assert!(event != 2, "in after")));
    let was = observe(&game);
    let cases = [
        (1, &[Add(0, 5)][..], "in before"),
        (2, &[Add(0, 5), Swap(0, 1)], "in after"),
        (2, &[Swap(0, 1), Roll(0, 6), Add(0, 5)], "in after"),
        (0, &[Add(0, 5), Op::Panic], "a broken mutation"),
    ];
    for (event, ops, message) in cases {
        assert_eq!(panic_message(|| game.dispatch_preview(event, Action::of(ops))), message);
        assert_eq!(panic_message(|| game.dispatch(event, Action::of(ops))), message);
        assert_eq!(observe(&game), was);
    }
    panic_message(|| {
        game.preview(0, Action::of([Add(0, 5)]), |first| {
            first.preview(0, Action::of([Add(1, 5)]), |_| panic!("while scoring"))
        })
    });
    assert_eq!(observe(&game), was);
    check_resolves(game, &[Add(2, 3)], &[Add(2, 3)]);
}

fn a_preview_shows_the_resolved_action_and_changes_nothing<S: State>() {
    let mut game = mid_game::<S>();
    game.add_behavior(Calls::default().spy("counts", 0, true));
    game.add_behavior(after("bonus", 0, |_, _, action| action.mutations.push(Add(1, 3))));
    let was = observe(&game);
    let score = game.preview(40, Action::of([Roll(0, 6)]), |preview| {
        assert_eq!((preview.outcome(), *preview.event()), (Outcome::Committed, 41));
        assert_eq!(preview.action().mutations, [Roll(0, 6), Add(1, 3)]);
        preview.state().counters().iter().sum::<i64>()
    });
    assert_eq!((score, observe(&game)), (9, was));
}

fn previews_nest<S: State>() {
    /// The first counter at the end of every line of play.
    fn leaves<S: State>(node: &mut Preview<S, Op, u32, u8, S::Timeline>, depth: u32) -> Vec<i64> {
        let here = node.state().counters();
        if depth == 0 {
            return vec![here[0]];
        }
        let found = [1, 2].map(|digit| {
            let action = Action::of([Add(0, digit * 10_i64.pow(depth - 1))]);
            node.preview(0, action, |next| leaves(next, depth - 1))
        });
        assert_eq!(node.state().counters(), here);
        found.concat()
    }

    let mut game = S::game();
    game.add_behavior(after("cap", 0, |seen, _, action| action.cancelled = seen[0] == 220));
    let found = game.preview(0, Action::new(), |root| leaves(root, 3));
    assert_eq!(found, [111, 112, 121, 122, 211, 212, 201, 202]);
    assert_eq!(observe(&game), observe(&S::game()));
}

fn the_history_limit_drops_the_oldest_steps<S: State>() {
    let mut game = S::game();
    game.set_history_limit(Some(3));
    (0..10).for_each(|_| _ = game.dispatch(0, Action::of([Add(0, 1), Add(1, 2)])));
    (0..10).for_each(|_| game.undo());
    assert_eq!((game.state.counters(), game.redo_depth()), ([7, 14, 0, 0], 3));

    game.set_history_limit(Some(0));
    (0..10).for_each(|_| game.redo());
    assert_eq!((game.state.counters(), game.can_undo()), ([10, 20, 0, 0], false));
}

fn a_removed_behaviour_stops_running_and_its_steps_still_redo<S: State>() {
    let mut game = S::game();
    for (id, index) in [("aura", 0), ("other", 1), ("aura", 2)] {
        game.add_behavior(before(id, 0, move |_, _, action| action.mutations.push(Add(index, 1))));
    }
    game.dispatch(0, Action::new());
    game.undo();
    assert_eq!([game.remove_behavior("aura"), game.remove_behavior("aura")], [true, false]);
    game.redo();
    game.dispatch(0, Action::new());
    assert_eq!(game.state.counters(), [1, 2, 1, 0]);
}
