//! What each crate may depend on, as cargo resolves it.

use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, Package};
use std::collections::BTreeSet;
use std::process::Command;
use std::sync::LazyLock;

static METADATA: LazyLock<Metadata> =
    LazyLock::new(|| MetadataCommand::new().no_deps().exec().unwrap());

fn package(name: &str) -> &'static Package {
    METADATA.packages.iter().find(|package| package.name == name).unwrap()
}

/// The dependencies that a user of the package gets without asking.
fn required(name: &str) -> BTreeSet<&'static str> {
    let required = package(name).dependencies.iter();
    let required = required.filter(|it| it.kind != DependencyKind::Development && !it.optional);
    required.map(|dependency| dependency.name.as_str()).collect()
}

/// What a user builds. `cargo metadata` would merge the features of the whole workspace.
fn tree(features: &str) -> String {
    let arguments =
        "tree --package castwork --edges normal,build --prefix none --offline --features";
    let mut cargo = Command::new(env!("CARGO"));
    let tree = cargo.args(arguments.split(' ')).arg(features).output().unwrap();
    assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
    String::from_utf8(tree.stdout).unwrap()
}

#[test]
fn by_default_castwork_is_the_core_and_four_crates_with_no_proc_macro() {
    let tree = tree("");
    let crates = BTreeSet::from_iter(tree.lines().filter_map(|line| line.split(' ').next()));
    let expected =
        "bytemuck castwork castwork-core castwork-scene libm static_assertions twox-hash";
    assert_eq!(crates, expected.split(' ').collect());
    assert!(!tree.contains("(proc-macro)"), "{tree}");
}

#[test]
fn battle_rules_and_turns_build_nothing_that_writes_files() {
    let tree = tree("rules,turns");
    assert!(tree.contains("castwork-rules") && !tree.contains("castwork-save"), "{tree}");
}

#[test]
fn the_programs_depend_on_the_facade_alone() {
    for name in ["castwork-cli", "castwork-demo"] {
        let names = package(name).dependencies.iter().map(|dependency| &dependency.name);
        assert!(names.filter(|name| name.starts_with("castwork")).eq(["castwork"]), "{name}");
    }
}

#[test]
fn the_core_has_no_build_script() {
    assert!(!package("castwork-core").targets.iter().any(|target| target.is_custom_build()));
}

#[test]
fn dependencies_point_toward_the_core() {
    let layers = [
        &["castwork-core"][..],
        &["castwork-save", "castwork-scene", "castwork-turns", "castwork-rules"],
        &["castwork-sim"],
        &["castwork-net"],
    ];
    for (height, layer) in layers.iter().enumerate() {
        for name in *layer {
            for dependency in required(name).into_iter().filter(|it| it.starts_with("castwork")) {
                assert!(
                    layers[..height].concat().contains(&dependency),
                    "{name} depends on {dependency}"
                );
            }
        }
    }
}

#[test]
fn no_peer_is_in_the_workspace() {
    let peers = ["bevy_ecs", "gecs", "ggrs", "hecs", "slotmap", "thunderdome", "herdingcats"];
    for package in &METADATA.packages {
        let peer = package.dependencies.iter().find(|it| peers.contains(&it.name.as_str()));
        assert!(peer.is_none(), "{} would make the tests build {peer:?}", package.name);
    }
}
