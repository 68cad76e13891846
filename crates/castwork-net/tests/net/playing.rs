use crate::game::Game;
use crate::table::*;
use castwork::net::*;
use castwork::sim::*;
use std::time::{Duration, Instant};

#[test]
fn every_number_of_players_reaches_the_offline_state() {
    for mode in MODES {
        for players in [2, 3, 4, 8, MAX_PEERS] {
            let link = Link::new(players as u64, rough());
            Table::new(link, mode, players, Settings::default()).finish_and_check(2, 150);
        }
    }
}

#[test]
fn the_extremes_of_each_setting_play() {
    for mode in MODES {
        for (input_delay, window, check_every) in [(0, 1, 1), (0, 40, 0), (16, 1, 7), (16, 40, 1)] {
            let settings = Settings { input_delay, window, check_every, ..Settings::default() };
            let mut table = Table::new(Link::new(1, rough()), mode, 3, settings);
            table.run(100);
            table.link.set_route(0, 1, dead());
            table.run(200);
            table.link.set_conditions(rough());
            table.run(200);
            table.finish_alike(&[0, 1, 2]);
        }
    }
}

#[test]
fn a_long_round_trip_with_a_check_every_tick_raises_no_false_alarm() {
    for mode in MODES {
        let mut table = Table::new(Link::new(1, latency(9)), mode, 2, Settings::default());
        table.run(600);
        let round_trip = table.peers[0].game.round_trip(1).unwrap();
        assert!((299..=350).contains(&round_trip.as_millis()), "{round_trip:?}");
        table.finish_and_check(2, 1000);
        let deepest = *table.peers[0].replayed.iter().max().unwrap();
        assert!(if mode == Mode::Lockstep { deepest == 0 } else { (4..=10).contains(&deepest) });
    }
}

#[test]
fn lockstep_keeps_full_speed_when_the_delay_equals_the_latency() {
    let settings = Settings { input_delay: 3, ..Settings::default() };
    for players in [2, 4] {
        let mut table = Table::new(Link::new(1, latency(3)), Mode::Lockstep, players, settings);
        table.run_until(|peers| peers[0].status == Status::Playing);
        table.run(600);
        assert!(table.peers.iter().all(|peer| peer.tick() >= 590), "{}", table.peers[0].tick());
    }
}

#[test]
fn a_burst_of_loss_stalls_the_match_and_loses_no_press() {
    for mode in MODES {
        let mut table = Table::new(Link::new(1, latency(2)), mode, 2, Settings::default());
        let (mut pending, mut pressed_in_a_stall) = (Vec::new(), 0);
        let presses = [(90, 1), (102, 3), (113, 5), (116, 7), (119, 9), (130, 11)];
        for now in 0..300 {
            let outage = (100..120).contains(&now);
            table.link.set_conditions(if outage { dead() } else { latency(2) });
            if let Some(&(_, press)) = presses.iter().find(|press| press.0 == now) {
                pending.insert(0, press);
                if let Status::Stalled { waiting_for, waited } = table.peers[0].status {
                    assert_eq!(waiting_for, Players::NONE.with(1));
                    assert!(waited > Duration::ZERO && waited < TICK * 20);
                    pressed_in_a_stall += 1;
                }
            }
            table.peers[0].advance_with(|| pending.pop().unwrap_or(0));
            table.peers[1].advance_with(|| 0);
            table.link.advance(TICK);
        }
        assert!(pressed_in_a_stall >= 2);
        for peer in &table.peers {
            let beeps = crate::effects::standing_beeps(&peer.events);
            assert!(beeps.iter().map(|beep| beep.1.input).eq(presses.map(|press| press.1)));
            assert!(peer.tick() > 260, "{}", peer.tick());
        }
    }
}

#[test]
fn the_lead_of_a_fast_clock_settles() {
    for mode in MODES {
        let mut table = Table::new(Link::new(1, latency(3)), mode, 2, Settings::default());
        for now in 0..6000 {
            table.tick();
            if now % 100 == 0 {
                table.peers[0].advance();
            }
            let [fast, slow] = [0, 1].map(|peer| table.peers[peer].game.input_tick());
            assert!(fast.abs_diff(slow) <= 5, "{fast} and {slow}");
        }
        assert!(table.peers[1].tick() > 5950, "the slow peer was held back");
        table.finish_and_check(2, 6100);
    }
}

#[test]
fn a_match_goes_on_from_any_tick() {
    let link = Link::new(1, rough());
    let seat = |n| {
        join(
            &link,
            Mode::Rollback,
            offline(2, 0, 55, &[]),
            (n, 2),
            Settings { input_delay: 0, ..Settings::default() },
        )
    };
    let mut table = Table { peers: vec![seat(0), seat(1)], link };
    assert_eq!(table.peers[0].game.confirmed_tick(), 55);
    table.finish_and_check(0, 200);
}

/// Has no cast.
#[derive(Clone, Default)]
pub struct Log(pub Vec<u8>);

impl Sim for Log {
    type Input = u8;

    fn step(&mut self, inputs: &[u8], rng: &mut Rng) {
        self.0.extend(inputs.iter().copied().chain([rng.range(0..=255)]));
    }

    fn hash(&self, h: &mut Hasher) {
        h.bytes(&self.0);
    }
}

#[test]
fn a_game_without_a_cast_plays_in_both_modes() {
    let logs = MODES.map(|mode| {
        let link = Link::new(1, rough());
        let seat =
            |n| join(&link, mode, Runner::new(Log::default(), 1), (n, 2), Settings::default());
        let mut table = Table { peers: vec![seat(0), seat(1)], link };
        table.finish_at(200);
        assert_eq!(table.peers[0].outcome, Some(Ok(())));
        table.peers.remove(1).game.into_runner().into_sim().0
    });
    assert_eq!((logs[0].len(), logs[0][3 * 199 + 1]), (600, script(1, 199)));
    assert_eq!(logs[0], logs[1]);
}

#[test]
fn the_largest_input_survives_an_outage_on_a_narrow_path_and_costs_little_while_idle() {
    castwork::pod! { struct Big { bytes: [u8; MAX_INPUT_BYTES] } }
    impl Default for Big {
        fn default() -> Self {
            Self { bytes: [0; MAX_INPUT_BYTES] }
        }
    }
    struct Wide(u64);
    impl Sim for Wide {
        type Input = Big;
        fn step(&mut self, inputs: &[Self::Input], _: &mut Rng) {
            self.0 +=
                inputs.iter().filter(|input| input.bytes[MAX_INPUT_BYTES - 1] != 0).count() as u64;
        }
        fn hash(&self, h: &mut Hasher) {
            h.u64(self.0);
        }
    }

    let link = Link::new(1, latency(1));
    link.set_max_packet_bytes(1200);
    let settings = Settings { input_delay: 16, window: 40, ..Settings::default() };
    let mut games = [0, 1].map(|me| {
        Match::lockstep(Runner::new(Wide(0), 0), link.socket(me), &[0, 1], me, settings).unwrap()
    });
    let mut rng = Rng::new(1);
    let (mut given, mut sent_while_busy) = (0, 0);
    for now in 0..1500 {
        link.set_route(0, 1, if (100..220).contains(&now) { dead() } else { latency(1) });
        for game in &mut games {
            let is_busy = game.input_tick() < 500;
            let input = |_: &Wide| {
                given += u64::from(is_busy);
                Big {
                    bytes: [(); MAX_INPUT_BYTES]
                        .map(|()| if is_busy { rng.range(1..=255) } else { 0 }),
                }
            };
            game.advance(input).unwrap();
        }
        if now == 900 {
            sent_while_busy = games[0].traffic().sent_bytes;
        }
        link.advance(TICK);
    }
    assert_eq!(games.each_ref().map(|game| game.sim().0), [given; 2]);
    assert!(given > 600, "{given}");
    let idle = (games[0].traffic().sent_bytes - sent_while_busy) / 600;
    assert!(idle < 200, "{idle} bytes a tick");
}

#[test]
fn two_threads_play_over_loopback_udp_by_mapped_addresses() {
    let sockets = [(); 2].map(|()| Udp::bind("127.0.0.1:0").unwrap());
    let mut addresses = sockets.each_ref().map(|socket| socket.address().unwrap());
    assert!(addresses.iter().all(|address| address.ip().is_loopback()));
    let second = addresses[1];
    for address in &mut addresses {
        address.set_ip("::ffff:127.0.0.1".parse().unwrap());
    }
    let threads = sockets.map(|socket| {
        let me = usize::from(socket.address().unwrap() == second);
        let (runner, settings) = (Runner::new(Game::new(), SEED), Settings::default());
        let mut game = Match::rollback(runner, socket, &addresses, me, settings).unwrap();
        game.end_at(200);
        std::thread::spawn(move || {
            let deadline = Instant::now() + Duration::from_secs(120);
            while Instant::now() < deadline {
                let tick = game.input_tick();
                if game.advance(|_| script(me, tick)).unwrap().status == Status::Ended {
                    return game.runner().checksum();
                }
                std::thread::sleep(Duration::from_millis(1));
            }
            panic!("the match hung");
        })
    });
    let expected = offline(2, 2, 200, &[]).checksum();
    assert_eq!(threads.map(|thread| thread.join().unwrap()), [expected; 2]);
}

#[test]
fn an_input_whose_default_is_not_zero_and_bytes_that_are_no_input_play_as_the_default() {
    /// Cannot read back 9.
    #[derive(Clone)]
    struct Odd(u8);
    impl Default for Odd {
        fn default() -> Self {
            Self(5)
        }
    }
    impl Encode for Odd {
        const SIZE: usize = 1;
        fn encode(&self, out: &mut [u8]) {
            out[0] = self.0;
        }
    }
    impl Decode for Odd {
        fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
            if bytes[0] == 9 { Err(DecodeError("nine")) } else { Ok(Self(bytes[0])) }
        }
    }
    struct Seen(Vec<u8>);
    impl Sim for Seen {
        type Input = Odd;
        fn step(&mut self, inputs: &[Odd], _: &mut Rng) {
            self.0.push(inputs[1].0);
        }
        fn hash(&self, _: &mut Hasher) {}
    }

    let link = Link::new(1, latency(1));
    let mut games = [0, 1].map(|me| {
        let runner = Runner::new(Seen(Vec::new()), 0);
        Match::lockstep(runner, link.socket(me), &[0, 1], me, Settings::default()).unwrap()
    });
    for _ in 0..30 {
        for game in &mut games {
            let input = Odd([1, 1, 0, 9, 7][game.input_tick() as usize % 5]);
            game.advance(|_| input).unwrap();
        }
        link.advance(TICK);
    }
    assert!(games.iter().all(|game| game.sim().0.starts_with(&[5, 5, 0, 5, 7, 1])));
}

#[test]
fn a_game_that_says_how_to_guess_shows_one_jump_for_one_press() {
    castwork::pod! { struct Jumped { player: u8 } }
    #[derive(Clone, Default)]
    struct Jumping(Effects);
    impl Sim for Jumping {
        type Input = u8;
        fn step(&mut self, inputs: &[u8], _: &mut Rng) {
            (0..)
                .zip(inputs)
                .filter(|it| *it.1 != 0)
                .for_each(|(player, _)| self.0.raise(Jumped { player }));
        }
        fn guess(_: &u8) -> u8 {
            0
        }
        fn hash(&self, _: &mut Hasher) {}
        fn effects(&mut self) -> Option<&mut Effects> {
            Some(&mut self.0)
        }
    }
    let link = Link::new(1, latency(8));
    let seat = |n| {
        join(&link, Mode::Rollback, Runner::new(Jumping::default(), 1), (n, 2), Settings::default())
    };
    let mut table = Table { peers: vec![seat(0), seat(1)], link };
    for now in 0..300 {
        table.peers.iter_mut().for_each(|peer| peer.advance_with(|| (now == 150).into()));
        table.link.advance(TICK);
    }
    for peer in &table.peers {
        assert!(
            matches!(peer.events[..], [Event::Effect { .. }, Event::Effect { .. }]),
            "{:?}",
            peer.events
        );
    }
}

#[test]
fn every_peer_saves_the_same_confirmed_tick() {
    let mut table = Table::new(Link::new(1, rough()), Mode::Rollback, 3, Settings::default());
    let mut saves = [None, None, None];
    for _ in 0..800 {
        table.tick();
        for (peer, save) in table.peers.iter_mut().zip(&mut saves).filter(|it| it.1.is_none()) {
            *save = peer.game.confirmed(600, Runner::to_bytes);
        }
    }
    for save in saves {
        let mut loaded = Runner::new(Game::new(), 0);
        loaded.load_bytes(&save.unwrap()).unwrap();
        assert_eq!(loaded.checksum(), offline(3, 2, 600, &[]).checksum());
    }
    table.finish_and_check(2, 900);
}

#[test]
fn a_peer_that_catches_up_shows_the_tick_that_it_is_asked_for() {
    for mode in MODES {
        let mut table = Table::new(Link::new(1, rough()), mode, 2, Settings::default());
        table.run(100);
        let tick = table.peers[1].tick() + 20;
        assert_eq!(table.peers[1].game.confirmed(tick, Runner::checksum), None);
        table.peers[1].paused = true;
        let mut seen = [None, None];
        for call in 0..400 {
            table.peers[1].paused &= call < 200;
            table.tick();
            for (peer, seen) in table.peers.iter_mut().zip(&mut seen) {
                *seen = seen.or_else(|| peer.game.confirmed(tick, Runner::checksum));
            }
        }
        assert!(seen[0].is_some() && seen[0] == seen[1], "{seen:?}");
        table.finish_alike(&[0, 1]);
    }
}

#[test]
fn the_delay_and_the_window_follow_the_link_and_can_be_set_in_mid_match() {
    let mut table = Table::new(Link::new(1, latency(1)), Mode::Rollback, 2, Settings::default());
    let mut fitted = |ticks| {
        table.link.set_conditions(latency(ticks));
        table.run(300);
        table.peers[1].game.delay_and_window()
    };
    assert_eq!(fitted(1), (2, 8));
    assert!(matches!(fitted(10), (4..=7, 20..=24)));
    assert!(matches!(fitted(1), (2, 8..=10)));
    table.peers[1].game.tune(5, 0, false).unwrap();
    table.run(30);
    let guest = &table.peers[1].game;
    assert_eq!((guest.delay_and_window(), guest.confirmed_tick()), ((5, 0), guest.runner().tick()));
    assert!(table.peers[1].game.tune(17, 8, true).is_err());
    table.finish_and_check(2, 1100);
}
