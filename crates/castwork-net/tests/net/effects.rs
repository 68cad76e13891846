use crate::desyncs::faulty;
use crate::game::{Beep, Drum};
use crate::table::*;
use castwork::net::*;
use castwork::sim::Effect;
use std::collections::BTreeMap;

/// What was reported and not cancelled, by tick. No id may come twice.
fn standing(events: &[Event]) -> Vec<(u64, Effect)> {
    let mut reported = BTreeMap::new();
    for event in events {
        match *event {
            Event::Effect { id, tick, effect } => {
                assert_eq!(reported.insert(id, Some((tick, effect))), None);
            }
            Event::Cancelled { id, tick, effect } => {
                assert_eq!(reported.insert(id, None), Some(Some((tick, effect))));
            }
            _ => {}
        }
    }
    reported.into_values().flatten().collect()
}

pub fn standing_beeps(events: &[Event]) -> Vec<(u64, Beep)> {
    let beep = |(tick, effect): (u64, Effect)| Some((tick, effect.get()?));
    let mut beeps: Vec<_> = standing(events).into_iter().filter_map(beep).collect();
    beeps.sort();
    beeps
}

fn cancelled(events: &[Event]) -> impl Iterator<Item = Effect> {
    events.iter().filter_map(|event| match *event {
        Event::Cancelled { effect, .. } => Some(effect),
        _ => None,
    })
}

#[test]
fn effects_stand_once_however_often_their_tick_is_played() {
    let mut expected = Vec::new();
    for (tick, player) in (2..200).flat_map(|tick| [0, 1, 2].map(|player| (tick, player))) {
        let input = script(player, tick);
        expected.extend((input % 2 == 1).then_some((tick, Beep { player: player as u8, input })));
    }
    for mode in MODES {
        let link = Link::new(1, Conditions { jitter: TICK, ..latency(7) });
        let settings = Settings { window: 20, ..Settings::default() };
        let mut table = Table::new(link, mode, 3, settings);
        table.finish_and_check(2, 200);
        for peer in &table.peers {
            assert_eq!(standing_beeps(&peer.events), expected);
            let drums =
                standing(&peer.events).into_iter().filter_map(|(_, drum)| drum.get::<Drum>());
            assert!(drums.eq((1..=200).flat_map(|tick| [Drum { tick }; 2])));

            // Only wrong guesses are cancelled: never a drum, nor the peer's own beep.
            let guessed = |effect: Effect| {
                effect.get().is_some_and(|beep: Beep| usize::from(beep.player) != peer.number)
            };
            assert!(cancelled(&peer.events).all(guessed));
            let rollback = mode == Mode::Rollback;
            assert_eq!(cancelled(&peer.events).count() > 100, rollback);
            assert_eq!(peer.replayed.iter().sum::<u32>() >= 5 * 180, rollback);
        }
    }
}

#[test]
fn progress_gives_the_raised_effects_of_one_type() {
    let mut table = Table::new(Link::new(1, latency(5)), Mode::Rollback, 2, Settings::default());
    let (mut beeps, mut events) = (0, Vec::new());
    for tick in 0..100 {
        table.peers[1].advance();
        let progress = table.peers[0].game.advance(|_| script(0, tick)).unwrap();
        beeps += progress.effects::<Beep>().count();
        events.extend(progress.events);
        table.link.advance(TICK);
    }
    let (standing, cancelled) = (standing_beeps(&events).len(), cancelled(&events).count());
    assert!(standing > 0 && cancelled > 0);
    assert_eq!(beeps, standing + cancelled);
}

#[test]
fn a_right_guess_plays_nothing_again() {
    let mut table = Table::new(Link::new(1, latency(5)), Mode::Rollback, 2, Settings::default());
    for _ in 0..200 {
        table.peers.iter_mut().for_each(|peer| peer.advance_with(|| 0));
        table.link.advance(TICK);
    }
    assert!(table.peers[0].tick() > table.peers[0].game.confirmed_tick());
    assert_eq!(table.peers[0].replayed.iter().sum::<u32>(), 0);
}

#[test]
fn no_wrong_guess_stands_and_no_right_one_is_cancelled_when_a_peer_recovers() {
    for seed in 0..8 {
        let link = Link::new(seed, Conditions { loss: 0.1, ..latency(5) });
        let mut table = faulty(link, Mode::Rollback, 3, Settings::default(), 100);
        table.finish_at(300);
        let [right, recovered] = [0, 1].map(|peer| standing_beeps(&table.peers[peer].events));
        let events = &table.peers[1].events;
        assert!(events.iter().any(|event| matches!(event, Event::Loaded { .. })));
        // It skips some ticks. Each that it played has the effects of the confirmed inputs.
        let drums = standing(events).into_iter().filter(|it| it.1.get::<Drum>().is_some());
        let played = Vec::from_iter(drums.map(|(tick, _)| tick));
        let expected = right.into_iter().filter(|(tick, _)| played.contains(tick));
        assert_eq!(recovered, Vec::from_iter(expected), "seed {seed}");
        assert!(cancelled(events).all(|effect| effect.get::<Drum>().is_none()));
    }
}

#[test]
fn guesses_are_cancelled_when_a_peer_takes_a_state_after_an_outage() {
    let mut table = Table::hosted(Link::new(1, latency(5)), 2, Settings::default());
    let guest = table.join(1);
    table.run(100);
    table.link.set_conditions(dead());
    table.run(30);
    let (settled, reached) = (table.peers[guest].game.confirmed_tick(), table.peers[guest].tick());
    assert!(reached > settled);
    table.peers[guest].paused = true;
    table.run(6000);
    table.link.set_conditions(latency(5));
    table.peers[guest].paused = false;
    table.run(300);
    let events = &table.peers[guest].events;
    assert_eq!(events.iter().filter(|it| matches!(it, Event::Loaded { .. })).count(), 2);
    assert!(standing(events).iter().all(|(tick, _)| !(settled..reached).contains(tick)));
}

#[test]
fn guesses_are_cancelled_before_the_error_when_the_host_dies() {
    let mut table = Table::new(Link::new(1, latency(5)), Mode::Rollback, 2, Settings::default());
    table.run(100);
    table.peers[0].paused = true;
    table.finish();
    let guest = &table.peers[1];
    assert_eq!(*guest.error(), MatchError::Broken { tick: guest.tick() });
    let last = standing(&guest.events).into_iter().map(|(tick, _)| tick).max();
    assert_eq!(last, Some(guest.tick() - 1));
}
