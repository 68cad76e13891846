use crate::game::Game;
use crate::playing::Log;
use crate::table::*;
use castwork::net::*;
use castwork::sim::*;
use std::time::Duration;

fn usual() -> Runner<Game> {
    Runner::new(Game::new(), SEED)
}

/// Has player 1 join as told, on a link that loses many packets, and checks both refusals.
#[track_caller]
fn check<S: Sim>(
    joining: impl FnOnce(LinkSocket) -> Result<Match<S, LinkSocket>, MatchError>,
    term: Term,
) -> String {
    let link = Link::new(term as u64, Conditions { loss: 0.3, ..latency(2) });
    let mut first = join(&link, Mode::Rollback, usual(), (0, 2), Settings::default());
    let mut second = joining(link.socket(1)).unwrap();
    let mut refusal = None;
    for _ in 0..1500 {
        first.advance();
        refusal = second.advance(|_| unreachable!()).err();
        link.advance(TICK);
    }
    let (MatchError::Refused(here), Some(MatchError::Refused(there))) = (first.error(), refusal)
    else {
        panic!("{}", first.error());
    };
    assert_eq!((here.player, here.term, there.term), (1, term, term));
    assert_eq!((here.ours, here.theirs), (there.theirs, there.ours));
    assert_eq!((first.tick(), second.runner().tick()), (0, 0));
    first.error().to_string()
}

#[test]
fn another_seed_state_or_list_of_players_is_refused_by_name() {
    let with = |runner| |socket| Match::rollback(runner, socket, &[0, 1], 1, Settings::default());
    assert_eq!(
        check(with(Runner::new(Game::new(), 8)), Term::Seed),
        "the match was refused: player 1 differs in the seed: 7 here, 8 there"
    );
    let mut game = Game::new();
    game.cast.globals_mut().tick = 1;
    check(with(Runner::new(game, SEED)), Term::StartState);
    check(
        |socket| Match::rollback(usual(), socket, &[0, 1, 2], 1, Settings::default()),
        Term::Players,
    );
}

#[test]
fn other_settings_are_refused_by_name() {
    let default = Settings::default();
    for (settings, term) in [
        (Settings { tick_rate: 30, ..default }, Term::TickRate),
        (Settings { check_every: 2, ..default }, Term::CheckEvery),
    ] {
        check(|socket| Match::rollback(usual(), socket, &[0, 1], 1, settings), term);
    }
}

#[test]
fn another_cast_or_input_is_refused_by_name() {
    castwork::cast! {
        posts: Post [1] { width: i32 }
    }
    impl Sim for Cast {
        type Input = u8;
        cast_state!();
        fn step(&mut self, _: &[u8], _: &mut Rng) {}
    }
    struct Signed(Game);
    impl Sim for Signed {
        type Input = i8;
        cast_state!(0.cast);
        fn step(&mut self, _: &[i8], _: &mut Rng) {}
    }
    impl Clone for Signed {
        fn clone(&self) -> Self {
            unreachable!("a game with a cast is never cloned")
        }
    }
    fn with<S: Sim + Clone>(sim: S, term: Term) {
        let runner = Runner::new(sim, SEED);
        check(|socket| Match::rollback(runner, socket, &[0, 1], 1, Settings::default()), term);
    }
    with(Cast::new(), Term::Cast);
    with(Log::default(), Term::Cast);
    with(Signed(Game::new()), Term::Input);
}

#[test]
fn a_late_player_is_waited_for_by_name() {
    let mut table = Table::new(Link::new(1, rough()), Mode::Rollback, 3, Settings::default());
    table.peers[1].paused = true;
    table.run(30 * 60);
    assert_eq!(table.peers[0].status, Status::Connecting { waiting_for: Players::NONE.with(1) });
    table.peers[1].paused = false;
    table.finish_and_check(2, 100);
}

#[test]
fn a_player_who_never_comes_is_an_error() {
    let settings = Settings { connect_timeout: Duration::from_secs(2), ..Settings::default() };
    let mut table = Table::new(Link::new(1, rough()), Mode::Lockstep, 3, settings);
    table.peers[2].paused = true;
    assert!((120..250).contains(&table.finish()));
    for peer in &table.peers[..2] {
        assert!(peer.error().to_string().starts_with("player 2 at 2 did not answer"));
    }
}

#[test]
fn an_address_that_the_socket_cannot_send_to_is_explained() {
    let socket = Udp::bind("127.0.0.1:0").unwrap();
    let own = socket.address().unwrap();
    // An IPv4 socket refuses this itself, so nothing is sent.
    let addresses = [(std::net::Ipv6Addr::LOCALHOST, own.port()).into(), own];
    let settings = Settings { connect_timeout: Duration::from_millis(100), ..Settings::default() };
    let mut game = Match::lockstep(usual(), socket, &addresses, 1, settings).unwrap();
    let message =
        std::iter::repeat_with(|| game.advance(|_| 0)).find_map(Result::err).unwrap().to_string();
    assert!(message.contains("a packet could not be sent"), "{message}");
    assert!(game.traffic().sent == 0 && game.traffic().unsent > 0);
}

#[test]
fn a_setup_that_cannot_work_is_refused_at_once() {
    let check = |addresses: &[usize], local, settings, expected: &str| {
        let socket = Link::new(0, Conditions::default()).socket(0);
        let error = Match::rollback(usual(), socket, addresses, local, settings).unwrap_err();
        assert_eq!(error.to_string(), expected);
    };
    let default = Settings::default();
    check(&[0], 0, default, "the number of players is 1: it must be 2 to 16");
    check(&[0; 17], 0, default, "the number of players is 17: it must be 2 to 16");
    check(&[0, 1], 2, default, "the local player's number is 2: it must be 0 to 1");
    check(&[0, 4, 4], 0, default, "two players have the address 4: each needs their own");
    for (settings, expected) in [
        (Settings { window: 41, ..default }, "`window` is 41: it must be 0 to 40"),
        (Settings { tick_rate: 0, ..default }, "`tick_rate` is 0: it must be 1 to 1000"),
        (Settings { input_delay: 17, ..default }, "`input_delay` is 17: it must be 0 to 16"),
        (
            Settings { timeout: TICK, ..default },
            "`timeout`, in seconds, is 0: it must be 1 to 86400",
        ),
    ] {
        check(&[0, 1], 0, settings, expected);
    }
}

#[test]
fn addresses_in_another_order_are_refused() {
    let mut table = Table::new(Link::new(1, latency(1)), Mode::Rollback, 3, Settings::default());
    let game = Match::rollback(usual(), table.link.socket(2), &[0, 2, 1], 1, Settings::default());
    table.peers[2] = Peer::new(game.unwrap(), 2);
    table.run(200);
    assert_eq!(*table.peers[2].error(), MatchError::Dismissed(Cause::WrongPlace));
}

#[test]
fn a_host_can_cancel_and_wait_again_with_another_seed() {
    for is_polite in [true, false] {
        let link = Link::new(1, rough());
        let seat = |n, seed| {
            join(&link, Mode::Rollback, Runner::new(Game::new(), seed), (n, 3), Settings::default())
        };
        let mut table = Table { peers: vec![seat(0, 1), seat(1, 1)], link: link.clone() };
        table.run(100);
        if is_polite {
            table.peers.iter_mut().for_each(|peer| _ = peer.game.leave());
            table.finish();
        }
        table.peers = Vec::from_iter((0..3).map(|n| seat(n, SEED)));
        table.finish_and_check(2, 100);
    }
}

#[test]
fn the_same_sockets_play_a_second_round() {
    let mut table = Table::new(Link::new(1, rough()), Mode::Rollback, 3, Settings::default());
    table.peers.iter_mut().for_each(|peer| _ = peer.game.end_at(50));
    // Each begins as soon as its own first round has ended, while others are still closing.
    let mut rounds = [1; 3];
    while rounds != [2; 3] {
        table.tick();
        for (number, round) in rounds.iter_mut().enumerate() {
            if *round == 1 && table.peers[number].outcome == Some(Ok(())) {
                let (_, socket) = table.peers.remove(number).game.into_parts();
                let runner = Runner::new(Game::new(), 99);
                let game = Match::rollback(runner, socket, &[0, 1, 2], number, Settings::default());
                table.peers.insert(number, Peer::new(game.unwrap(), number));
                *round = 2;
            }
        }
    }
    table.finish_alike(&[0, 1, 2]);
}
