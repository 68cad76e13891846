//! For `castwork-sim`, which saves one more value beside a cast, and leaves out the pins where a
//! save is not meant to outlive an edit. It may change in any release.

use crate::{Error, Migration, format::MAGIC};
use castwork_core::image::{Store, ValueImage};
use castwork_core::schema::Shared;
use castwork_core::{AnyCast, Arena, Change, ChangeKind, Plain, StoreName};
use std::{fs::File, io::Read, path::Path};

/// Like [`crate::to_bytes`] for a cast's arena, with one more value.
pub fn to_bytes<V: Plain>(arena: &Arena, extra: &V) -> Vec<u8> {
    let mut image = arena.image();
    let (name, ty, value) = (StoreName::RUNNER, Shared::Static(V::TYPE), bytemuck::bytes_of(extra));
    image.stores.insert(0, Store::Value(ValueImage { name, ty, value, bytes: 0 }));
    crate::write(arena.__schema(), image)
}

/// Whether a file starts as a save does, of any format, sound or not.
pub fn is_a_save(path: &Path) -> bool {
    // A pipe would lose what is read from it, or never end.
    let mut magic = [0; MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == MAGIC
}

/// What [`load`] gives.
pub struct Loaded<C, V> {
    /// The cast.
    pub cast: C,
    /// The value given to [`to_bytes`], if the save has one.
    pub extra: Option<V>,
    /// Whether a declaration of the migration changed anything.
    pub is_edited: bool,
    coverage: crate::load::Coverage,
}

/// Like [`crate::from_bytes`], with one more value.
pub fn load<C: AnyCast, V: Plain>(bytes: &[u8]) -> Result<Loaded<C, V>, Error> {
    let crate::load::Loaded { cast, extra, is_edited, coverage } =
        crate::load::load(bytes, &Migration::new(), Some(V::TYPE))?;
    Ok(Loaded {
        cast,
        extra: extra.as_deref().map(bytemuck::pod_read_unaligned),
        is_edited,
        coverage,
    })
}

impl<C: AnyCast, V> Loaded<C, V> {
    /// Whether a cast has every value that the save had. What the save lacked can be anything.
    pub fn agrees_with(&self, other: &C) -> bool {
        let is_saved = |change: &Change| {
            let store =
                self.coverage.stores.iter().find(|(store, _)| *store == change.subject.store);
            store.is_some_and(|(_, unsaved)| match &change.kind {
                ChangeKind::Changed { path, .. } => {
                    let [width, height] = self.coverage.grid;
                    cell_of(path).is_none_or(|[x, y]| x < width && y < height)
                        && !unsaved.iter().any(|field| holds(field, path))
                }
                _ => true,
            })
        };
        let mut agrees = true;
        self.cast
            .arena()
            .image()
            .diff_each(&other.arena().image(), |change| agrees &= !is_saved(&change));
        agrees
    }
}

/// The `x` and `y` of a diff's path, if it starts with a grid's cell.
fn cell_of(path: &str) -> Option<[usize; 2]> {
    let (x, y) = path.strip_prefix('(')?.split_once(')')?.0.split_once(", ")?;
    Some([x.parse().ok()?, y.parse().ok()?])
}

/// Whether a diff's path lies in a field. The field's has no indices, and no step into a tuple struct.
fn holds(field: &str, path: &str) -> bool {
    fn names(path: &str) -> impl Iterator<Item = &str> {
        let steps = path.split('.').filter(|step| !step.starts_with('('));
        steps.filter_map(|step| step.split('[').next())
    }
    let mut steps = names(path);
    names(field).all(|name| steps.find(|&step| step == name || step != "0") == Some(name))
}
