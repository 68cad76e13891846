use crate::game::Game;
use crate::playing::Log;
use crate::table::*;
use castwork::net::*;
use castwork::sim::*;

fn hosted(seats: usize) -> Table {
    let mut table = Table::hosted(Link::new(1, rough()), seats, Settings::default());
    table.run(100);
    table
}

#[test]
fn players_and_spectators_join_midway_and_the_replay_has_it_all() {
    let mut table = Table::hosted(Link::new(1, rough()), 4, Settings::default());
    let whole = Disk::recording(&mut table.peers[0], usize::MAX);
    assert!(table.speed(0, 100) >= 99);
    let [pair, watcher] = [2, 0].map(|players| table.join(players));
    let single = table.join_with(&table.peers[0].game.invite().unwrap(), Settings::default());
    let late = Disk::recording(&mut table.peers[single], usize::MAX);
    table.run(100);
    assert!(table.peers[pair].game.seats().iter().eq([1, 2]));
    table.finish_alike(&[0, pair, watcher, single]);

    let (host, replay) = (&table.peers[0], whole.replay());
    assert_eq!(replay.departures(), [(1, 0), (2, 0), (3, 0)]);
    assert_eq!((replay.arrivals(), replay.arrivals().len()), (host.arrivals(), 3));
    assert_eq!(table.peers[pair].arrivals(), host.arrivals());
    let tally = host.game.sim().cast.globals();
    for (player, tick) in host.arrivals() {
        assert!(u64::from(tally.joined_at[player]) == tick && tally.presses[player] != 0);
    }
    for replay in [replay, late.replay()] {
        assert_eq!(
            replay.verify("test", Game::new()).unwrap().checksum,
            host.game.runner().checksum()
        );
    }
}

#[test]
fn a_player_who_crashed_gets_their_own_seat_by_their_ticket() {
    for away in [30, 800] {
        let mut table = hosted(4);
        let [first, second] = [1, 1].map(|players| table.join(players));
        let ticket = table.peers[second].game.ticket().unwrap().to_string();
        table.peers[first].game.leave();
        table.peers[second].paused = true;
        table.run(away);
        let again = table.join_with(&ticket.parse().unwrap(), Settings::default());
        table.run(200);
        assert!(table.peers[again].game.seats().iter().eq([2]));
        assert_eq!(table.peers[0].arrivals().len(), if away == 30 { 2 } else { 3 });
        table.finish_alike(&[0, again]);
    }
}

#[test]
fn a_seat_that_was_empty_in_a_save_is_played_in_the_next_match() {
    let save = offline(2, 2, 60, &[(1, 30)]).to_bytes();
    let link = Link::new(1, rough());
    let seat = |n| {
        let mut runner = Runner::new(Game::new(), 0);
        runner.load_bytes(&save).unwrap();
        join(&link, Mode::Lockstep, runner, (n, 2), Settings::default())
    };
    let mut table = Table { peers: vec![seat(0), seat(1)], link };
    table.finish_alike(&[0, 1]);
    let mut expected = offline(2, 2, 60, &[(1, 30)]);
    for tick in 60..180 {
        let inputs = [0, 1].map(|player| if tick < 62 { 0 } else { script(player, tick) });
        expected.step_with(&inputs, (0..2).collect());
    }
    assert_eq!(table.peers[1].game.runner().checksum(), expected.checksum());
    assert_eq!(table.peers[1].arrivals(), [(1, 60)]);
}

#[test]
fn seats_are_left_and_taken_again_alike_offline_in_the_sync_test_and_in_a_replay() {
    let start = || Runner::new(Game::new(), SEED);
    let (mut runner, mut test) = (start(), SyncTest::new(start, 8).unwrap());
    let mut recorder =
        Recorder::new(Vec::new(), "test", 2, &runner).unwrap().with_keyframes_every(25);
    for tick in 0..100 {
        let (inputs, present) = ([1, 3], (0..if tick / 20 % 2 == 0 { 2 } else { 1 }).collect());
        recorder.step_with(&mut runner, &inputs, present).unwrap();
        test.step_with(&inputs, present).unwrap();
    }
    let (tally, replay) =
        (runner.sim().cast.globals(), Replay::from_bytes(recorder.finish().unwrap()).unwrap());
    assert_eq!((tally.left_at[1], tally.joined_at[1]), (20 + 60, 40 + 80));
    assert_eq!(
        (replay.departures(), replay.arrivals()),
        (vec![(1, 20), (1, 60)], vec![(1, 40), (1, 80)])
    );
    assert_eq!(replay.verify("test", Game::new()).unwrap().checksum, runner.checksum());
    assert_eq!(test.runner().checksum(), runner.checksum());
}

#[test]
fn sixteen_play_and_sixty_four_watch_and_no_more() {
    let mut table = Table::hosted(Link::new(1, latency(2)), MAX_PEERS, Settings::default());
    let invite = table.peers[0].game.invite().unwrap();
    for number in 1..MAX_PEERS + MAX_SPECTATORS {
        let local_players = (number < MAX_PEERS).into();
        table.join_with(&invite, Settings { local_players, ..Settings::default() });
    }
    table.run(300);
    for players in [0, 1] {
        let refused = table.join(players);
        assert_eq!(*table.peers[refused].error(), MatchError::Dismissed(Cause::Full));
    }
    table.finish_alike(&Vec::from_iter(0..MAX_PEERS + MAX_SPECTATORS));
}

#[test]
fn nobody_gets_in_without_the_invite_and_the_invite_proves_the_host() {
    let mut table = hosted(4);
    let guest = table.join(1);
    let (old, ticket) =
        (table.peers[0].game.invite().unwrap(), table.peers[guest].game.ticket().unwrap());
    assert!(!table.peers[guest].game.remove(0) && !table.peers[0].game.remove(0));
    assert!(table.peers[0].game.remove(1));
    let foreign = hosted(2).peers[0].game.invite().unwrap();
    let callers =
        [old, ticket, foreign].map(|invite| table.join_with(&invite, Settings::default()));
    let uninvited = Match::rollback(
        Runner::new(Game::new(), SEED),
        table.link.socket(5),
        &[0, 5],
        1,
        Settings::default(),
    );
    table.peers.push(Peer::new(uninvited.unwrap(), 5));
    table.run(400);
    let errors =
        [guest, callers[0], callers[1], callers[2], 5].map(|it| table.peers[it].error().clone());
    let [removed, uninvited] = [Cause::Removed, Cause::Uninvited].map(MatchError::Dismissed);
    assert_eq!(
        errors,
        [removed.clone(), uninvited.clone(), removed, MatchError::WrongHost("0".into()), uninvited]
    );
    assert!(
        table.peers[0].events.contains(&Event::Dropped { player: None, cause: Cause::Uninvited })
    );
    let invited = table.join(1);
    table.finish_alike(&[0, invited]);
}

#[test]
fn an_invite_survives_copying_and_names_a_mistake() {
    let invite = hosted(2).peers[0].game.invite().unwrap();
    let text = invite.to_string();
    let copied = format!("\u{feff} {}\r\n{} \n", text[..40].to_uppercase(), &text[40..]);
    assert_eq!(copied.parse(), Ok(invite.clone()));
    let wrapped = format!("\u{2068}{}\u{ad}\u{200b}{}\u{200e}", &text[..40], &text[40..]);
    assert_eq!(wrapped.parse(), Ok(invite.clone()));
    for (open, close) in [("\"", "\""), ("'", "'"), ("```\n", "\n```"), ("<", ">"), ("“", "”")]
    {
        assert_eq!(format!("{open}{text}{close}\n").parse(), Ok(invite.clone()));
    }
    assert!(!format!("{invite:?}").contains(&text[60..70]));
    let mistyped = format!("{}{}", if text.starts_with('a') { 'b' } else { 'a' }, &text[1..]);
    for (text, error) in [
        (&text[1..], InviteError::BadCode),
        (&mistyped, InviteError::BadCode),
        (&text[..70], InviteError::NoAddress),
        (&format!("{text}\x1b[2J"), InviteError::NoAddress),
    ] {
        assert_eq!(text.parse::<Invite>(), Err(error));
    }
    let socket = Udp::bind("127.0.0.1:0").unwrap();
    let error = Match::join(Runner::new(Game::new(), 0), socket, &invite, Settings::default());
    assert_eq!(error.unwrap_err(), MatchError::BadAddress("0".into()));
}

#[test]
fn a_joiner_with_other_constants_is_refused_by_name_and_the_match_goes_on() {
    #[derive(Clone)]
    struct Modded(Game);
    impl Sim for Modded {
        type Input = u8;
        cast_state!(0.cast);
        fn step(&mut self, _: &[u8], _: &mut Rng) {}
        fn constants(&self) -> Constants {
            Constants::new().with("mod", &Hasher::new())
        }
    }
    let mut table = hosted(2);
    let (runner, invite) =
        (Runner::new(Modded(Game::new()), 0), table.peers[0].game.invite().unwrap());
    let mut guest =
        Match::join(runner, table.link.socket(1), &invite, Settings::default()).unwrap();
    let error = (0..400).find_map(|_| {
        table.tick();
        guest.advance(|_| 0).err()
    });
    assert_eq!(error, Some(MatchError::OtherConstant { player: 0, name: "mod".into() }));
    table.finish_alike(&[0]);
}

#[test]
fn a_game_without_a_cast_is_joined_by_playing_it_from_the_start() {
    let (link, runner) = (Link::new(1, rough()), || Runner::new(Log::default(), 1));
    let host = Match::host(runner(), link.socket(0), 0, 2, Settings::default()).unwrap();
    let guest = Match::join(runner(), link.socket(1), &host.invite().unwrap(), Settings::default());
    let mut table = Table { peers: vec![Peer::new(host, 0)], link };
    table.run(1500);
    table.peers.push(Peer::new(guest.unwrap(), 1));
    table.run(400);
    table.finish_alike(&[0, 1]);
    assert_eq!(table.peers[1].arrivals().len(), 1);
}

#[test]
fn messages_arrive_once_and_in_one_order_through_an_outage_and_a_handover() {
    let mut table = hosted(3);
    let [first, second, watcher] = [1, 1, 0].map(|players| table.join(players));
    table.run(60);
    for now in 0..900u32 {
        table.link.set_route(0, second, if (100..400).contains(&now) { dead() } else { rough() });
        if now == 700 {
            table.peers[0].game.leave();
        }
        table.peers[[first, second, watcher][now as usize % 3]]
            .game
            .say(now.to_le_bytes())
            .unwrap();
        table.tick();
    }
    table.finish_alike(&[first, second, watcher]);
    let heard = &table.peers[first].messages;
    assert!(*heard == table.peers[second].messages && *heard == table.peers[watcher].messages);
    for (first, player) in (0u32..).zip([Some(1), Some(2), None]) {
        let said = heard.iter().filter(|it| it.player == player).map(|it| it.bytes.clone());
        assert!(said.eq((first..900).step_by(3).map(|now| now.to_le_bytes().to_vec())));
    }

    let host = &mut hosted(1).peers[0].game;
    assert_eq!(host.say([0; MAX_MESSAGE_BYTES + 1]), Err(SayError::TooLong));
    assert_eq!(
        (0..20).find_map(|_| host.say([0; MAX_MESSAGE_BYTES]).err()),
        Some(SayError::TooFast)
    );
}

castwork::cast! { stones: Stone [70_000] { marks: [u32; 4] } }

impl Sim for Cast {
    type Input = u8;
    cast_state!();
    fn step(&mut self, _: &[u8], _: &mut Rng) {}
}

#[test]
fn a_large_game_is_joined_within_four_seconds_and_nobody_else_loses_a_tick() {
    let (mut cast, mut rng) = (Cast::new(), Rng::new(1));
    while cast.spawn(Stone { marks: [(); 4].map(|()| rng.next_u64() as u32) }).is_ok() {}
    for seed in 0..10 {
        let (link, runner) = (
            Link::new(seed, Conditions { loss: 0.05, ..latency(3) }),
            Runner::new(cast.clone(), 1),
        );
        assert!(runner.snapshot().unwrap().len() >= 1_400_000);
        let host = Match::host(runner, link.socket(0), 0, 3, Settings::default()).unwrap();
        let invite = host.invite().unwrap();
        let mut table = Table { peers: vec![Peer::new(host, 0)], link };
        let join = |table: &mut Table<Cast>, number| {
            let game = Match::join(
                Runner::new(Cast::new(), 0),
                table.link.socket(number),
                &invite,
                Settings::default(),
            );
            table.peers.push(Peer::new(game.unwrap(), number));
            table.run_until(|peers| peers[number].arrivals().iter().any(|it| it.0 == number))
        };
        join(&mut table, 1);
        table.run(120);
        let before = [0, 1].map(|peer| table.peers[peer].tick());
        let calls = join(&mut table, 2);
        table.run(120);
        let lost = [0, 1]
            .map(|it| (before[it] + u64::from(calls) + 120) as i64 - table.peers[it].tick() as i64);
        println!("seed {seed}: playing after {:.2?}; the others lost {lost:?}", TICK * calls);
        assert!(calls <= 240 && lost == [0, 0]);
    }
}
