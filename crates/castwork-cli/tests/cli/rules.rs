//! `castwork rules`.

use crate::Folder;

const RULES: &str = r#"(types: ["fin"], effects: [
    (id: "nip", kind: Move, power: 30, type: "fin", accuracy: 80, hooks: [
        (on: "DamagingHit", do: [InflictStatus(status: "rash", target: Target)]),
    ]),
])"#;
const TEAMS: &str =
    r#"(player: [(name: "Pike", moves: ["nip"])], opponent: [(name: "Roach", hp: 1)])"#;

fn folder(rules: impl AsRef<[u8]>) -> Folder {
    Folder::with(&[("r.ron", rules.as_ref()), ("t.ron", TEAMS.as_bytes())])
}

#[test]
fn check_passes_a_good_file_however_it_was_saved() {
    let windows = format!("\u{feff}{}", RULES.replace('\n', "\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [RULES.into(), windows.into_bytes(), utf16] {
        let said = folder(bytes).stdout("rules check r.ron --teams t.ron");
        assert_eq!(said, "r.ron: ok (effects: 1, types: 1, stats: 0, resources: 0)\n");
    }
}

#[test]
fn each_error_is_shown_under_its_line() {
    let folder = folder(RULES.replace(r#"type: "fin""#, r#"type: "fn""#));
    let expected = r#"error: in `nip`: unknown type `fn`
 --> r.ron:2:47
  |
2 |     (id: "nip", kind: Move, power: 30, type: "fn", accuracy: 80, hooks: [
  |                                               ^^ the nearest is `fin`

error: in `nip`: unknown status `rash`
 --> r.ron:3:57
  |
3 |         (on: "DamagingHit", do: [InflictStatus(status: "rash", target: Target)]),
  |                                                         ^^^^ the nearest is `rush`

r.ron: 2 errors
"#;
    for command in ["check", "battle"] {
        let ran = folder.run(&format!("rules {command} r.ron --statuses nap,rush"));
        assert_eq!(ran, (1, String::new(), expected.into()));
    }
}

#[test]
fn an_error_in_the_teams_names_that_file() {
    let (status, _, errors) =
        folder(RULES.replace("nip", "nap")).run("rules check r.ron --teams t.ron");
    assert!(
        status == 1 && errors.contains("--> t.ron:1:35") && errors.contains("`nap`"),
        "{errors}"
    );
}

#[test]
fn odd_files_get_a_message_that_stays_text() {
    let long_line = format!("({} oops: 1)", " ".repeat(5_000));
    for (bytes, status, expected) in [
        (&b""[..], 1, "1 error"),
        (b"(types: [\r\n", 1, "1 error"),
        ("(types: [\"\u{1b}[2J\"]) // \u{202e}\u{9b}".as_bytes(), 1, "control character"),
        (long_line.as_bytes(), 1, "r.ron:1:5003: unknown field `oops`"),
        (b"// caf\xe9\n()", 2, "not UTF-8"),
        (&vec![b' '; (4 << 20) + 1], 2, "larger than 4 MiB"),
    ] {
        let (ended, _, errors) = folder(bytes).run("rules check r.ron");
        assert!(ended == status && errors.contains(expected), "{errors}");
        assert!(!errors.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']), "{errors:?}");
    }
    assert_eq!(folder("").run("rules check missing.ron").0, 2);
}

#[test]
fn a_battle_is_narrated_and_traced() {
    let folder = folder(RULES.replace("accuracy: 80,", "").replace("power: 30,", ""));
    let expected = "  Pike enters.\n  Roach enters.\nTurn 1\n  Pike uses nip.
  Roach now has rash (nip).  [nip on DamagingHit, line 3]\nThe battle is a draw.\n";
    assert_eq!(folder.stdout("rules battle r.ron --teams t.ron --turns 1 --trace"), expected);
}

#[test]
fn a_battle_that_cannot_end_is_a_draw() {
    assert!(
        folder("()").stdout("rules battle r.ron").ends_with("Turn 1000\nThe battle is a draw.\n")
    );
}

#[test]
fn win_rates_are_those_of_the_single_battles_on_any_number_of_threads() {
    let folder = folder(RULES);
    let rates = |options: &str| folder.stdout(&format!("rules battle r.ron {options}"));
    let one = rates("--runs 1001 --threads 1");
    assert!(one.starts_with("battles: 1001,"), "{one}");
    assert_eq!([rates("--runs 1001 --threads 5"), rates("--runs 1001")], [&*one; 2]);
    assert_ne!(rates("--runs 1001 --seed 5000"), one);

    let wins = (3..13)
        .filter(|seed| rates(&format!("--seed {seed}")).ends_with("The player wins.\n"))
        .count();
    let line = format!("player   {:>6.2}% {wins:>10}", wins as f64 * 10.0);
    assert!(rates("--seed 3 --runs 10").contains(&line), "{line}");
}

#[test]
fn dealt_teams_are_even_and_rank_the_files_records() {
    let folder = folder(
        r#"(effects: [
            (id: "tap", kind: Move, power: 20), (id: "slam", kind: Move, power: 60),
            (id: "item.thorn", kind: Item, hooks: [
                (on: "Residual", do: [DamageFraction(num: 1, den: 20, target: Holder)])]),
        ])"#,
    );
    let rates =
        |threads| folder.stdout(&format!("rules battle r.ron --runs 2000 --threads {threads}"));
    let said = rates(1);
    assert_eq!(rates(3), said);
    let percent = |name: &str| -> f64 {
        let line = said.lines().find(|line| line.contains(name)).unwrap();
        line.split_whitespace().find_map(|word| word.strip_suffix('%')).unwrap().parse().unwrap()
    };
    assert!((percent("player") - percent("opponent")).abs() < 8.0, "{said}");
    assert!(percent("move slam") > 75.0 && percent("move tap") < 25.0, "{said}");
    assert!(percent("item thorn") < 45.0, "{said}");
    assert!(folder.stdout("rules battle r.ron").starts_with("Red 1 has move "));
}

#[test]
fn a_warning_about_the_teams_names_that_file() {
    let costly = RULES.replace("power: 30,", r#"cost: [(resource: "mp", amount: 1)],"#);
    let folder = folder(costly.replace("types:", r#"resources: ["mp"], types:"#));
    let (status, _, errors) = folder.run("rules check r.ron --teams t.ron");
    assert!(status == 0 && errors.contains("costs 1 mp") && errors.contains("t.ron:1"), "{errors}");
}
