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

#[test]
fn the_core_needs_three_crates_and_its_default_features_add_none() {
    assert_eq!(
        required("castwork"),
        BTreeSet::from(["bytemuck", "static_assertions", "twox-hash"])
    );
    let features = &package("castwork").features;
    assert_eq!([&features["default"], &features["std"]], [&["std"], &["twox-hash/std"]]);
}

/// `cargo metadata` merges the features of the whole workspace, so this asks for the core's alone.
#[test]
fn the_cores_default_tree_has_no_proc_macro() {
    let arguments = "tree --package castwork --edges normal,build --prefix none --offline";
    let tree = Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    let tree = String::from_utf8(tree.stdout).unwrap();
    assert!(tree.contains("bytemuck") && !tree.contains("(proc-macro)"), "{tree}");
}

#[test]
fn the_core_has_no_build_script() {
    assert!(!package("castwork").targets.iter().any(|target| target.is_custom_build()));
}

#[test]
fn dependencies_point_toward_the_core() {
    let layers = [
        &["castwork"][..],
        &["castwork-save", "castwork-turns"],
        &["castwork-sim"],
        &["castwork-net", "castwork-rules"],
        &["castwork-cli", "castwork-demo"],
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
