use castwork::net::{Match, MatchError, Settings, Udp};
use castwork::sim::{Rng, Runner, Sim, cast_state};
use castwork_demo::{Game, Input, Scene};
use serde_json::Value;
use std::net::UdpSocket;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};
use tempfile::{TempDir, tempdir};

fn spawn(folder: &TempDir, arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_castwork-demo"));
    command.args(arguments.split_whitespace()).current_dir(folder);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// What the program printed if it succeeded, or its complaint if it failed.
fn outcome(child: Child) -> Result<String, String> {
    let output = child.wait_with_output().unwrap();
    let [printed, complaint] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    if output.status.success() { Ok(printed) } else { Err(complaint) }
}

fn json(child: Child) -> Value {
    serde_json::from_str(&outcome(child).unwrap()).unwrap()
}

fn checksum(folder: &TempDir, arguments: &str) -> String {
    json(spawn(folder, &format!("--json {arguments}")))["checksum"].as_str().unwrap().into()
}

/// Starts a host and a guest on two free loopback ports.
fn spawn_match(folder: &TempDir, host: &str, guest: &str) -> [Child; 2] {
    let sockets = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let [first, second] = sockets.map(|socket| socket.local_addr().unwrap());
    [format!("--host {first} {second} {host}"), format!("--join {second} {first} {guest}")]
        .map(|arguments| spawn(folder, &arguments))
}

#[test]
fn without_a_terminal_it_prints_the_budget_and_the_checksum() {
    let folder = tempdir().unwrap();
    let printed = outcome(spawn(&folder, "")).unwrap();
    assert!(printed.starts_with("arena: ") && printed.contains("Spinner"), "{printed}");
    assert!(printed.trim_end().ends_with(&checksum(&folder, "--headless")), "{printed}");
}

#[test]
fn the_crowd_has_thousands_of_actors_and_room_for_them() {
    let report = json(spawn(&tempdir().unwrap(), "--headless --json --ticks 300"));
    let stores = report["sections"][0]["stores"].as_array().unwrap();
    for (label, least) in [("Spinner", 7900), ("Bobber", 7900), ("Chaser", 3700), ("Bullet", 100)] {
        let store = stores.iter().find(|store| store["label"] == label).unwrap();
        assert!(store["live"].as_u64().unwrap() >= least && store["rejected"] == 0, "{store}");
    }
}

#[test]
fn saving_and_loading_halfway_changes_nothing_and_the_seed_does() {
    let folder = tempdir().unwrap();
    let whole = checksum(&folder, "--seed 5 --ticks 200");
    checksum(&folder, "--seed 5 --ticks 100 --save half");
    assert_eq!(checksum(&folder, "--load half --ticks 100"), whole);
    assert_ne!(checksum(&folder, "--seed 6 --ticks 200"), whole);
}

#[test]
fn a_replay_reaches_the_checksum_of_the_game_that_it_recorded() {
    let folder = tempdir().unwrap();
    let recorded = checksum(&folder, "--scene waves --bot --seed 9 --ticks 2000 --record game");
    assert_eq!(checksum(&folder, "--replay game"), recorded);
    let early = checksum(&folder, "--scene waves --bot --seed 9 --ticks 500");
    assert_eq!(checksum(&folder, "--replay game --ticks 500"), early);
}

#[test]
fn a_bad_file_is_one_line_that_names_it() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("notes"), "neither a save nor a replay").unwrap();
    for (option, path) in [
        ("--load", "notes"),
        ("--load", "absent"),
        ("--replay", "notes"),
        ("--save", "absent/file"),
        ("--record", "absent/file"),
    ] {
        let complaint = outcome(spawn(&folder, &format!("--ticks 1 {option} {path}"))).unwrap_err();
        assert!(complaint.contains(path) && complaint.lines().count() == 1, "{complaint}");
    }
}

#[test]
fn two_processes_over_loopback_reach_the_same_checksum_and_record_it() {
    let folder = tempdir().unwrap();
    let both = "--json --scene crowd --ticks 120";
    let [host, guest] = spawn_match(&folder, both, &format!("{both} --record match")).map(json);
    assert_eq!((&host["tick"], &host["checksum"]), (&120.into(), &guest["checksum"]));
    assert!(host["score"].as_u64().unwrap() > 0, "the inputs had no effect");
    assert_eq!(host["checksum"], checksum(&folder, "--replay match"));
}

#[test]
fn a_guest_joins_by_invite_is_killed_and_rejoins_while_a_third_watches() {
    let folder = tempdir().unwrap();
    let stored = |name| {
        let read =
            || fs::read_to_string(folder.path().join(name)).ok().filter(|it| it.ends_with('\n'));
        let mut tries = (0..3000).inspect(|_| thread::sleep(Duration::from_millis(10)));
        tries.find_map(|_| read()).unwrap()
    };
    let all = "--json --ticks 420";
    let host = spawn(&folder, &format!("--host 127.0.0.1:0 {all} --record match"));
    let invite = stored("castwork-demo.invite");
    let mut killed = spawn(&folder, &format!("--join {invite} {all}"));
    stored("castwork-demo.ticket");
    killed.kill().and_then(|()| killed.wait()).unwrap();

    let others = ["join", "watch"].map(|part| spawn(&folder, &format!("--{part} {invite} {all}")));
    let host = json(host);
    assert_eq!(
        others.map(|other| json(other)["checksum"].clone()),
        [(); 2].map(|()| host["checksum"].clone())
    );
    assert_eq!(host["checksum"], checksum(&folder, "--replay match"));
}

#[test]
fn two_processes_with_different_seeds_are_both_told_so() {
    let folder = tempdir().unwrap();
    for peer in spawn_match(&folder, "--seed 1 --ticks 1", "--seed 2 --ticks 1") {
        let complaint = outcome(peer).unwrap_err();
        assert!(complaint.contains("seed"), "{complaint}");
    }
}

/// The game, with a rule that the program lacks.
#[derive(Clone)]
struct Cheat(Game);

impl Sim for Cheat {
    type Input = Input;
    cast_state!(0.cast);

    fn step(&mut self, inputs: &[Input], rng: &mut Rng) {
        self.0.step(inputs, rng);
        self.0.cast.globals_mut().best += 7;
    }
}

#[test]
fn a_desync_leaves_a_save_whose_diff_names_the_field() {
    let folder = tempdir().unwrap();
    let socket = Udp::bind("127.0.0.1:0").unwrap();
    let guest = socket.address().unwrap();
    let host = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let program = spawn(&folder, &format!("--host {host} {guest} --ticks 240"));

    let runner = Runner::new(Cheat(Game::new(Scene::Waves, 2)), 1);
    let mut game = Match::rollback(runner, socket, &[host, guest], 1, Settings::default()).unwrap();
    let mut first = None;
    let error = (0..1000).find_map(|_| {
        thread::sleep(Duration::from_secs(1) / 60);
        let progress = game.advance(|_| Input::default());
        progress.map(|progress| first = first.take().or(progress.desync)).err()
    });
    assert!(matches!(error, Some(MatchError::Desync(_))), "{error:?}");

    let (desync, output) = (first.unwrap(), program.wait_with_output().unwrap());
    let (complaint, file) =
        (String::from_utf8(output.stderr).unwrap(), "castwork-demo.desync-1.save");
    assert!(output.status.success(), "the honest side did not play on: {complaint}");
    assert!(complaint.contains("differ at tick 1:") && complaint.contains(file), "{complaint}");
    let saves = [fs::read(folder.path().join(file)).unwrap(), desync.state.unwrap()];
    let [honest, cheated] = saves.map(|save| {
        let mut runner = Runner::new(Game::new(Scene::Waves, 2), 0);
        runner.load_bytes(&save).unwrap();
        runner.into_sim().cast
    });
    assert_eq!(honest.diff(&cheated).to_string(), "globals best: 0 -> 7\n");
}
