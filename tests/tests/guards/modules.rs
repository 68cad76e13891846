//! No modules of a library import each other, directly, through a re-export or round a ring.
//!
//! A module and its own submodules are one unit here: only siblings are compared.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use syn::visit::{self, Visit};

/// The names that lead from the crate's root to a module or an item.
type Route = Vec<String>;

/// What one file mentions, as it spells it.
#[derive(Default)]
struct Module {
    imports: BTreeMap<String, Route>,
    paths: Vec<Route>,
}

impl Module {
    fn import(&mut self, tree: &syn::UseTree, prefix: Route) {
        let to = |name: &syn::Ident| [&prefix[..], &[name.to_string()]].concat();
        let (name, route) = match tree {
            syn::UseTree::Path(path) => return self.import(&path.tree, to(&path.ident)),
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|item| self.import(item, prefix.clone()));
            }
            syn::UseTree::Glob(_) => return self.paths.push(prefix),
            syn::UseTree::Name(name) => (&name.ident, to(&name.ident)),
            syn::UseTree::Rename(rename) => (&rename.rename, to(&rename.ident)),
        };
        self.imports.insert(name.to_string(), route.clone());
        self.paths.push(route);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(&item.tree, Route::new());
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|part| part.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// A module written inline holds tests or re-exports.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

#[derive(Default)]
struct Library(BTreeMap<Route, Module>);

impl Library {
    fn add(&mut self, route: Route, source: &str) {
        self.0.entry(route).or_default().visit_file(&syn::parse_file(source).unwrap());
    }

    fn read(&mut self, folder: &Path, parent: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let mut route = parent.to_vec();
            let name = path.file_stem().unwrap().to_str().unwrap();
            route.extend((name != "mod" && name != "lib").then(|| name.to_owned()));
            if path.is_dir() {
                self.read(&path, &route);
            } else {
                self.add(route, &fs::read_to_string(path).unwrap());
            }
        }
    }

    /// The module that declares what `path` names when it is written in `module`.
    fn resolve(&self, mut module: Route, path: &[String]) -> Route {
        let Some((name, rest)) = path.split_first() else { return module };
        let child = [&module[..], &path[..1]].concat();
        match (&name[..], self.0[&module].imports.get(name)) {
            ("crate", _) => module.clear(),
            ("super", _) => _ = module.pop(),
            _ if self.0.contains_key(&child) => module = child,
            (_, Some(import)) if import[0] != *name => {
                return self.resolve(module, &[import, rest].concat());
            }
            _ => return module,
        }
        self.resolve(module, rest)
    }

    /// Each import between siblings that is part of a ring.
    fn rings(&self) -> Vec<String> {
        let mut imports = BTreeSet::new();
        for (from, module) in &self.0 {
            for to in module.paths.iter().map(|path| self.resolve(from.clone(), path)) {
                if let Some(fork) = from.iter().zip(&to).position(|(from, to)| from != to) {
                    imports.insert([from, &to].map(|route| route[..=fork].join("::")));
                }
            }
        }
        // Whatever is left once the ends of every chain are gone.
        loop {
            let all = imports.clone();
            imports.retain(|[from, to]| {
                all.iter().any(|other| other[1] == *from) && all.iter().any(|other| other[0] == *to)
            });
            if imports == all {
                return imports.iter().map(|pair| pair.join(" -> ")).collect();
            }
        }
    }
}

#[test]
fn a_ring_is_found_through_re_exports() {
    let mut library = Library::default();
    library.add(Route::new(), "pub use a::A; pub use c::C;");
    library.add(vec!["a".into()], "use crate::b::{B, Other};");
    library.add(vec!["b".into()], "fn f(_: super::C) {}");
    library.add(vec!["c".into()], "use std::fmt;");
    assert_eq!(library.rings(), [""; 0]);
    library.add(vec!["c".into()], "use crate::A as Renamed;");
    assert_eq!(library.rings(), ["a -> b", "b -> c", "c -> a"]);
}

#[test]
fn no_modules_of_a_library_import_each_other() {
    let mut rings = Vec::new();
    for name in ["core", "save", "sim", "net", "turns", "rules"] {
        let mut library = Library::default();
        library.read(Path::new(&format!("../crates/castwork-{name}/src")), &[]);
        rings.extend(library.rings().into_iter().map(|ring| format!("{name}: {ring}")));
    }
    assert!(rings.is_empty(), "these imports form rings:\n{}", rings.join("\n"));
}
