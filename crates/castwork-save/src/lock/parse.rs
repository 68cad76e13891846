//! Reading a lock file.

use crate::format::build::{self, SCALARS};
use crate::{FORMAT_VERSION, SaveFile};
use castwork_core::image::{GridImage, Image, PoolImage, Store, ValueImage};
use castwork_core::schema::{GridSchema, Shared, Type};
use castwork_core::{Actor, GAME_NAMES, Handle, Plain, Policy, Stats, StoreName};
use std::str::FromStr;

/// One version, as a save of it in which nothing was ever spawned.
pub(super) struct Version<'t> {
    pub number: u64,
    pub file: SaveFile<'t>,
    text: &'t str,
}

impl Version<'_> {
    /// Whether a printed block has the same words, after its number.
    pub fn says(&self, block: &str) -> bool {
        Words::new(self.text).skip(2).eq(Words::new(block).skip(2))
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<Version<'_>>, String> {
    let (mut words, mut versions) = (Words::new(text), Vec::new());
    while words.peek().is_some() {
        versions.push(words.version().map_err(|problem| {
            let line = text[..text.len() - words.0.len()].split('\n').count();
            format!("line {line}: {problem}. Restore the file from version control")
        })?);
    }
    Ok(versions)
}

/// The names, numbers and signs that are still to be read. A `#` starts a comment.
#[derive(Clone, Copy)]
struct Words<'t>(&'t str);

impl<'t> Iterator for Words<'t> {
    type Item = &'t str;

    fn next(&mut self) -> Option<&'t str> {
        while let Some(comment) = self.0.trim_start().strip_prefix('#') {
            self.0 = comment.trim_start_matches(|c| c != '\n' && c != '\r');
        }
        let text = self.0.trim_start();
        let is_sign = |c: char| c.is_whitespace() || "{}[]<>:;,".contains(c);
        let first = text.chars().next()?;
        let len = if is_sign(first) { 1 } else { text.find(is_sign).unwrap_or(text.len()) };
        self.0 = &text[len..];
        Some(&text[..len])
    }
}

impl<'t> Words<'t> {
    fn new(text: &'t str) -> Self {
        Self(text.trim_start_matches('\u{feff}'))
    }

    fn peek(mut self) -> Option<&'t str> {
        self.next()
    }

    fn word(&mut self) -> Result<&'t str, String> {
        self.next().ok_or_else(|| "it is cut short".into())
    }

    fn takes(&mut self, word: &str) -> bool {
        self.peek() == Some(word) && self.next().is_some()
    }

    fn expect(&mut self, wanted: &str) -> Result<&mut Self, String> {
        match self.word()? {
            word if word == wanted => Ok(self),
            word => Err(format!("`{wanted}` should be where {word:.40?} is")),
        }
    }

    fn number<N: FromStr>(&mut self) -> Result<N, String> {
        let word = self.word()?;
        word.parse().map_err(|_| format!("a number should be where {word:.40?} is"))
    }

    fn store(&mut self) -> Result<StoreName, String> {
        self.number().and_then(store)
    }

    fn version(&mut self) -> Result<Version<'t>, String> {
        let start = self.0;
        let number = self.expect("version")?.number::<u32>()?.into();
        let base: usize = self.expect("{")?.expect("base")?.number::<u16>()?.into();
        self.expect(";")?.expect("migration")?;
        let mut declarations = Vec::new();
        while !self.takes(";") {
            declarations.push(
                u64::from_str_radix(self.word()?, 16)
                    .map_err(|_| "a declaration's hash is damaged")?,
            );
        }
        let body = self.expect("body")?.checked_type()?;
        let ty = self.expect(";")?.expect("globals")?.checked_type()?;
        let mut stores = vec![Store::Value(ValueImage {
            name: StoreName::GLOBALS,
            value: &[],
            bytes: ty.size,
            ty,
        })];
        let mut names = Vec::new();
        while !self.expect(";")?.takes("}") {
            let own = match self.word()? {
                "retired" => {
                    names.push(self.word()?);
                    store(base + names.len() - 1)?;
                    continue;
                }
                "grid" => {
                    let (width, height) =
                        (self.expect("[")?.number()?, self.expect(",")?.number()?);
                    let cell = self.expect("]")?.checked_type()?;
                    GridSchema::is_allowed(width, height, &cell)
                        .then_some(())
                        .ok_or("no grid has that size")?;
                    stores.push(Store::Grid(GridImage {
                        cell,
                        width,
                        height,
                        runs: Vec::new(),
                        bytes: 0,
                    }));
                    continue;
                }
                "kind" => None,
                "pool" => Some(self.store()?),
                word => return Err(format!("`kind` should be where {word:.40?} is")),
            };
            let name = own.map_or_else(|| store(base + names.len()), Ok)?;
            let capacity = self.expect("[")?.number()?;
            names.extend(self.expect("]")?.peek().filter(|_| own.is_none()));
            let body = if own.is_none() { body.clone() } else { Shared::Static(<()>::TYPE) };
            stores.push(Store::Pool(empty_pool(
                name,
                capacity,
                [self.checked_type()?, body],
                own.is_none(),
            )));
        }
        let image = Image { bytes: 0, tracking_bytes: 0, history_bytes: 0, stores };
        let file = SaveFile { version: FORMAT_VERSION, declarations, base, names, image };
        Ok(Version { number, file, text: &start[..start.len() - self.0.len()] })
    }

    fn checked_type(&mut self) -> Result<Shared<Type>, String> {
        let ty = self.ty(0)?;
        build::check_limits(&ty)?;
        Ok(ty)
    }

    fn ty(&mut self, depth: usize) -> Result<Shared<Type>, String> {
        build::check_depth(depth)?;
        Ok(match self.word()? {
            "()" => Shared::Static(<()>::TYPE),
            "[" => {
                let (item, len) = (self.ty(depth + 1)?, self.expect(";")?.number()?);
                self.expect("]")?;
                build::array(item, len)?
            }
            "enum" => {
                let name = self.word()?;
                let variants = self.braced(|words| {
                    let name = words.word()?.to_owned().into();
                    Ok((
                        name,
                        if words.peek() == Some("{") { words.fields(depth)? } else { Vec::new() },
                    ))
                })?;
                build::enumeration(name.to_owned().into(), variants)?
            }
            name if self.peek() == Some("{") => {
                build::structure(name.to_owned().into(), self.fields(depth)?)?
            }
            name if self.takes("<") => {
                let ty = match name {
                    "List" => build::list(self.ty(depth + 1)?, self.expect(",")?.number()?, 4)?,
                    "Text" => build::text(self.number()?),
                    "Handle" if self.takes("Actor") => Shared::Static(Handle::<Actor>::TYPE),
                    "Handle" => build::handle(self.word()?.to_owned().into(), self.store()?),
                    _ => return Err(format!("there is no type {name:.40?}")),
                };
                self.expect(">")?;
                ty
            }
            "Handle" => Shared::Static(Handle::<u8>::TYPE),
            name => Shared::Static(
                SCALARS
                    .into_iter()
                    .find(|ty| ty.name == name)
                    .ok_or_else(|| format!("there is no type {name:.40?}"))?,
            ),
        })
    }

    fn fields(&mut self, depth: usize) -> Result<build::Fields, String> {
        self.braced(|words| {
            Ok((words.word()?.to_owned().into(), words.expect(":")?.ty(depth + 1)?))
        })
    }

    fn braced<T>(
        &mut self,
        mut part: impl FnMut(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let mut parts = Vec::new();
        self.expect("{")?;
        while !self.takes("}") {
            parts.push(part(if parts.is_empty() { self } else { self.expect(",")? })?);
        }
        Ok(parts)
    }
}

fn store(number: usize) -> Result<StoreName, String> {
    let name = (number < GAME_NAMES.into()).then(|| StoreName::game(number as u16));
    name.ok_or_else(|| format!("no store has the number {number}"))
}

fn empty_pool(
    name: StoreName,
    capacity: usize,
    [record, body]: [Shared<Type>; 2],
    is_kind: bool,
) -> PoolImage<'static> {
    let label = record.to_string().into();
    PoolImage {
        stats: Stats {
            name,
            label,
            capacity,
            live: 0,
            peak: 0,
            rejected: 0,
            evicted: 0,
            retired: 0,
            bytes: 0,
        },
        is_kind,
        carve: None,
        policy: Policy::Reject,
        floor: 0,
        record,
        body,
        generations: &[],
        by_age: Vec::new(),
        packed: true,
        records: &[],
        bodies: &[],
    }
}
