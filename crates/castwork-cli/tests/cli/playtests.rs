//! `castwork budget` over several files.

use crate::Folder;
use castwork::sim::{Recorder, Rng, Runner, Sim, cast_state};
use serde_json::{Value, json};

castwork::cast! {
    orcs: Orc [1000] { hp: u32 }
    bats: Bat [10] { hp: u32 }
    sparks: Spark [100, EvictOldest] {}
}
castwork::pin_stores! { Orc = 0, Bat = 1, Spark = 2 }

impl Sim for Cast {
    type Input = [u8; 2];
    cast_state!();

    fn step(&mut self, spawns: &[[u8; 2]], _: &mut Rng) {
        (0..spawns[0][0]).for_each(|_| _ = self.spawn(Orc { hp: 1 }));
        (0..spawns[0][1]).for_each(|_| _ = self.spawn(Bat { hp: 1 }));
        _ = self.spawn(Spark {});
    }
}

/// A quiet save, a save that ran out of bats, and a replay that reaches 240 orcs.
fn playtests() -> Folder {
    let save = |spawns| {
        let mut runner = Runner::new(Cast::new(), 1);
        runner.step(&[spawns]);
        runner.to_bytes()
    };
    let mut runner = Runner::new(Cast::new(), 1);
    let mut recorder = Recorder::new(Vec::new(), "game", 1, &runner).unwrap();
    (0..240).for_each(|_| recorder.step(&mut runner, &[[1, 0]]).unwrap());
    Folder::with(&[
        ("quiet", &save([5, 1])),
        ("bats", &save([1, 13])),
        ("orcs", &recorder.finish().unwrap()),
    ])
}

#[test]
fn peaks_and_rejections_are_merged_into_suggestions() {
    let folder = playtests();
    let report: Value =
        serde_json::from_str(&folder.stdout("budget bats orcs bats quiet --json")).unwrap();
    let figures = |row: &Value| json!([row["name"], row["live"], row["peak"], row["rejected"]]);
    let rows: Value =
        report["sections"][0]["stores"].as_array().unwrap().iter().map(figures).collect();
    assert_eq!(rows, json!([["game 0", 5, 240, 0], ["game 1", 1, 10, 6], ["game 2", 1, 100, 0]]));

    mod advised {
        castwork::cast! { orcs: Orc [300] { hp: u32 } bats: Bat [20] { hp: u32 } sparks: Spark [100, EvictOldest] {} }
    }
    let (now, then) = (Cast::new().stats(), advised::Cast::new().stats());
    for (index, suggestion) in report["suggestions"].as_array().unwrap().iter().enumerate() {
        assert_eq!(suggestion["suggested"], then[index].capacity);
        assert_eq!(suggestion["extra_bytes"], then[index].bytes as i64 - now[index].bytes as i64);
    }
    assert!(
        folder.stdout("budget orcs bats").contains("\n  Orc (game 0): 1000 -> 300, which saves")
    );
}

#[test]
fn growth_since_a_baseline_is_shown_and_can_fail() {
    let folder = playtests();
    let report = folder.stdout("budget quiet --json");
    let utf16: Vec<u8> =
        format!("\u{feff}{report}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let numbered = report.replace("\"game 0\"", "1024");
    for baseline in [report.as_bytes(), &utf16, numbered.as_bytes()] {
        std::fs::write(folder.0.path().join("old"), baseline).unwrap();
        assert!(
            folder
                .stdout("budget quiet --baseline old --deny-growth")
                .contains("nothing has grown")
        );
        assert!(
            folder
                .stdout("budget orcs --baseline old")
                .contains("\n  Orc (game 0): peak 5 -> 240\n")
        );
    }
    let (status, _, said) = folder.run("budget bats --baseline old --deny-growth=900");
    assert_eq!((status, &*said), (1, "castwork: grown: Bat (game 1): rejected 0 -> 3\n"));
    let (status, _, said) = folder.run("budget bats --baseline quiet");
    assert!(status == 2 && said.contains("quiet: this is not a report"), "{said}");
}

#[test]
fn a_replays_populations_are_plotted() {
    let folder = playtests();
    folder.stdout("budget orcs --html page");
    let page = folder.read("page");
    assert_eq!(page.matches("<svg").count(), 3);
    // Half way, 120 of the 1,000 orcs are alive.
    assert!(page.contains("peak 240 of 1,000") && page.contains(" 60.0,88 "), "{page}");
    folder.stdout("budget quiet --html page");
    assert!(!folder.read("page").contains("<svg"));
}
