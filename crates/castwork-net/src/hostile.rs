//! Fuzzes the messages that either side parses, and sends a real host what no member should.
//!
//! `CASTWORK_FUZZ_SEEDS=100000 cargo test --release -p castwork-net --lib` runs it for longer.

use crate::order::{HOME, Order, Orderer};
use crate::peer::{Change, Peer};
use crate::protocol::{Changes, Down, MAX_UP_BYTES, Place, State, Up, decode, encode};
use crate::wire::Wire;
use crate::{Cause, Conditions, Event, Link, Match, MatchError, Settings};
use castwork_sim::{Rng, Runner, Sim, cast_state};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::time::Duration;

const TICK: Duration = Duration::from_micros(16_667);

castwork_core::cast! { globals: u32; pips: Pip [4] {} }

/// It goes wrong when the sum of its inputs first passes the second field.
#[derive(Clone)]
struct Sum(Cast, u32);

impl Sim for Sum {
    type Input = u8;
    cast_state!(0);

    fn step(&mut self, inputs: &[u8], _: &mut Rng) {
        let before = *self.0.globals();
        let after = inputs.iter().fold(before, |sum, &input| sum.wrapping_add(input.into()));
        *self.0.globals_mut() = after ^ u32::from((before..after).contains(&self.1));
    }
}

fn runner(fault: u32) -> Runner<Sum> {
    Runner::new(Sum(Cast::new(), fault), 1)
}

fn peer(fault: u32, seats: Option<usize>) -> Peer<Sum> {
    let keep = |runner: &mut Runner<Sum>, depth: usize| runner.keep_history(depth).map(|()| true);
    Peer::new(runner(fault), (keep, true), (seats, None), Settings::default()).unwrap()
}

/// Damages, repeats, drops and reorders the messages of one line.
struct Mangler {
    rng: Rng,
    chance: f32,
    seen: Vec<Vec<u8>>,
}

impl Mangler {
    fn pass<M: Serialize + DeserializeOwned>(&mut self, message: &M) -> Vec<Result<M, Cause>> {
        let (mut bytes, rng) = (encode(message), &mut self.rng);
        self.seen.push(bytes.clone());
        // The rare messages are the long ones.
        while rng.chance(if bytes.len() > 60 { self.chance.sqrt() * 3.0 } else { self.chance }) {
            let at = rng.range(0..=bytes.len());
            match (rng.range(0..7), bytes.get_mut(at)) {
                (0, Some(byte)) => *byte ^= 1 << rng.range(0..8),
                (1, Some(byte)) => *byte = rng.range(0..20),
                (2, Some(_)) => _ = bytes.splice(at..=at, [255; 9].into_iter().chain([1])),
                (3, Some(_)) => _ = bytes.splice(at..=at, [255, 255, 3]),
                (4, _) => bytes.truncate(at),
                (5, _) => bytes.clear(),
                _ => bytes.extend(rng.pick(&self.seen).unwrap()),
            }
        }
        let (mut rest, mut messages) = (&bytes[..], Vec::new());
        while !rest.is_empty() && !matches!(messages.last(), Some(Err(_))) {
            messages.push(decode(&mut rest));
        }
        messages
    }
}

/// A host, an honest guest, and a guest whose line is mangled one way. It calls again whenever it is
/// dropped, and is handed the match at the end. Gives the number of messages on that line.
fn fuzz(seed: u64) -> usize {
    let (settings, is_up) = (Settings::default(), seed.is_multiple_of(2));
    let mut mangler = Mangler { rng: Rng::new(seed), chance: 0.01, seen: Vec::new() };
    let mut peers = [peer(u32::MAX, Some(16)), peer(u32::MAX, None), peer(150, None)];
    let (terms, start) = (peers[0].terms().clone(), Place::start(0, 16));
    let mut orderer = Orderer::new(settings, terms, 1, Vec::new(), start, Duration::ZERO);
    let mut lines = [HOME, 1, 2];
    for call in 0..260 {
        let now = TICK * call;
        for (at, member) in peers.iter_mut().enumerate() {
            let is_dropped = at == 2 && (member.outcome.is_some() || !orderer.knows(lines[2]));
            if is_dropped {
                orderer.lose(lines[2]);
                (*member, lines[2]) = (peer(call * 9 + 150, None), lines[2] + 1);
            }
            if call == 0 || is_dropped {
                member.secret = Some(orderer.secret);
                let hello = member.hello([0; 32]);
                member.outbox.push(hello);
            }
            if call % 50 == 9 {
                member.say(b"hello", now).unwrap();
            }
            if call == 230 && at < 2 {
                assert!(
                    member.outcome.is_none() && member.confirmed_tick() > 60,
                    "{:?}",
                    member.outcome
                );
                member.end_at(0);
            }
            member.advance(now, |_, _| (call % 7) as u8);
            orderer.note(lines[at], now, TICK, false);
            let mangle = |it: Up| if at == 2 && is_up { mangler.pass(&it) } else { vec![Ok(it)] };
            let heard = member
                .outbox
                .drain(..)
                .flat_map(mangle)
                .try_for_each(|message| orderer.hear(lines[at], "there", message?));
            heard.unwrap_or_else(|cause| orderer.reject(lines[at], cause));
        }
        orderer.tick(now);
        for order in orderer.orders() {
            let Order::Send(line, message) = order else { continue };
            let Some(at) = lines.iter().position(|&it| it == line) else { continue };
            for message in
                if at == 2 && !is_up { mangler.pass(&message) } else { vec![Ok(message)] }
            {
                match message.and_then(|message| peers[at].hear(message)) {
                    Ok(Some(Change::Host(handover))) => {
                        if let Ok(mut heir) = Orderer::take_over(*handover, settings, 1, now) {
                            let _ = heir.hear(HOME, "here", peers[at].hello([0; 32]));
                            let _ = heir.hear(HOME, "here", Up::Ready);
                            (0..3).for_each(|second| heir.tick(now + Duration::from_secs(second)));
                            heir.orders();
                        }
                    }
                    Ok(_) => {}
                    Err(cause) => peers[at].end(Err(MatchError::BadHost(cause))),
                }
            }
        }
    }
    mangler.seen.len()
}

#[test]
fn mangled_messages_never_panic_and_never_stop_the_honest() {
    let seeds = std::env::var("CASTWORK_FUZZ_SEEDS").map_or(300, |seeds| seeds.parse().unwrap());
    let run =
        |seed| std::panic::catch_unwind(|| fuzz(seed)).unwrap_or_else(|_| panic!("seed {seed}"));
    println!("{} messages", (0..seeds).map(run).sum::<usize>());
}

/// Connects to a host by hand, as a member or not, and sends this. Gives why it was dropped.
fn offend(is_member: bool, messages: &[impl Serialize]) -> Cause {
    let link = Link::new(1, Conditions::default());
    let mut host =
        Match::host(runner(u32::MAX), link.socket(0), 0, 2, Settings::default()).unwrap();
    let (invite, mut guest) = (host.invite().unwrap(), peer(u32::MAX, None));
    let mut wire = Wire::new(link.socket(1), TICK);
    let line = wire.dial(&0, Some(invite.key));
    guest.secret = Some(invite.secret);
    let channel = wire.channel(line).unwrap();
    if is_member {
        channel.send(&guest.hello([0; 32]));
    }
    messages.iter().for_each(|message| channel.send(message));
    let mut events = Vec::new();
    for call in 0..120 {
        wire.receive(TICK * call);
        wire.flush();
        events.extend(host.advance(|_| 1).unwrap().events);
        link.advance(TICK);
    }
    assert!(host.runner().tick() >= 118);
    events.retain(|event| matches!(event, Event::Dropped { .. }));
    let [Event::Dropped { cause, .. }] = events[..] else { panic!("{events:?}") };
    cause
}

#[test]
fn each_offence_is_named_and_the_match_goes_on() {
    let state = |bytes| Up::State(State { tick: 0, checksum: 0, bytes: vec![0; bytes].into() });
    assert_eq!(offend(false, &[Up::Ready]), Cause::OutOfTurn);
    assert_eq!(offend(false, &[[200u8; 9]]), Cause::Malformed);
    assert_eq!(offend(true, &[state(9)]), Cause::OutOfTurn);
    assert_eq!(offend(true, &[state(MAX_UP_BYTES * 100)]), Cause::Oversized);
    assert_eq!(offend(true, &vec![Up::Say(vec![0; 4096].into()); 80]), Cause::Flood);
    for changes in [(1, vec![1].into()), (0, vec![1, 1].into())] {
        assert_eq!(offend(true, &[Up::Input(Changes(vec![changes]))]), Cause::Malformed);
    }
}

#[test]
fn a_state_that_is_malformed_or_not_the_promised_one_is_refused() {
    let (sound, checksum) = (runner(0).snapshot().unwrap(), runner(0).checksum());
    for (bytes, checksum, expected) in [
        (&sound[..], checksum, None),
        (&sound[..], checksum ^ 1, Some(Cause::BadState)),
        (&sound[1..], checksum, Some(Cause::BadState)),
    ] {
        let (mut guest, seats) = (peer(0, None), [1].into_iter().collect());
        let secret = crate::invite::Secret::random();
        guest
            .hear(Down::Welcome { secret, seats, of: 2, host: seats, said: 0, is_lost: true })
            .unwrap();
        let state = Some(State { tick: 0, checksum, bytes: bytes.to_vec().into() });
        assert_eq!(
            guest.hear(Down::Load { place: Some(Place::start(0, 2)), state }).err(),
            expected
        );
    }
}
