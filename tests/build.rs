//! Turns the README and every page of the manual into doctests, so that none can be left out.

use std::{env, fs, path::Path};

fn main() -> std::io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the workspace's root");
    println!("cargo::rerun-if-changed={}", root.join("docs").display());

    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(root.join("docs"))? {
        pages.push(entry?.path());
    }
    let mut modules = String::new();
    for page in pages.iter().filter(|page| page.extension().is_some_and(|end| end == "md")) {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        modules +=
            &format!("#[doc = include_str!({page:?})]\nmod {} {{}}\n", name.replace('-', "_"));
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("pages.rs"), modules)
}
