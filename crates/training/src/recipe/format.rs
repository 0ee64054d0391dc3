//! Recipes to and from TOML.

use std::path::{self, Path, PathBuf};

use pathozero_files::{JobKind, Version};
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::hints::hints;
use super::learning::SourceRecipe;
use super::table::Invalid;

/// Raised when a key changes its name or its meaning, and not for a new key or another default.
pub(super) const VERSION: u32 = 2;
/// TOML's integers are signed.
pub(super) const MAX_SEED: u64 = i64::MAX as u64;

/// The settings of a job, which TOML can change.
pub trait Recipe: Clone + Default + PartialEq + Serialize + DeserializeOwned {
    /// The job that follows it, and the keys that may change when that resumes.
    const JOB: JobKind;

    /// Refuses values that are out of range, or that contradict each other.
    fn validate(&self) -> Result<(), Invalid>;

    /// These defaults, for a recipe in this version of the format.
    fn in_version(self, version: u32) -> Self;

    /// The same with another seed.
    fn with_seed(self, seed: u64) -> Self;

    /// The sources to train on, and those to validate on.
    fn sources_mut(&mut self) -> impl Iterator<Item = &mut SourceRecipe>;

    /// Lays the keys of `text` over the built-in defaults, and checks them.
    fn parse(text: &str) -> Result<Self, Invalid> {
        let recipe = Self::default().in_version_of([text])?.with_keys(text)?;
        recipe.validate().map(|()| recipe)
    }

    /// These defaults, for a recipe made of `texts`, each laid over the last. Its version is read first,
    /// since a newer one may have any keys.
    fn in_version_of<'a>(self, texts: impl IntoIterator<Item = &'a str>) -> Result<Self, Invalid> {
        let mut version = None;
        for text in texts {
            version = text.parse::<Table>()?.remove("version").or(version);
        }
        match version.map(Value::try_into::<u32>) {
            Some(Ok(found)) if found > VERSION => {
                Err(Invalid(Version(VERSION.into()).newer(found.into()).to_string()))
            }
            Some(Ok(version)) => Ok(self.in_version(version)),
            _ => Ok(self),
        }
    }

    /// Changes the keys that `text` names, and no others.
    fn with_keys(self, text: &str) -> Result<Self, Invalid> {
        let given: Table = text.parse()?;
        let mut keys = Table::try_from(self).map_err(|error| Invalid(error.to_string()))?;
        // Parsing the text alone finds mistakes by their line, which is lost once it is merged.
        if let Err(error) = toml::from_str::<Self>(text) {
            let lines = [vec![Invalid::from(error).0], hints(&given, &keys, &keys)];
            return Err(Invalid(lines.concat().join("\n")));
        }
        merge(&mut keys, given);
        Ok(keys.try_into()?)
    }

    /// Changes each source's path, unless it has none.
    fn with_paths(mut self, change: impl Fn(&Path) -> PathBuf) -> Self {
        for source in self.sources_mut().filter(|source| source.has_path()) {
            source.path = change(&source.path);
        }
        self
    }

    /// The recipe to write down, which finds its sources wherever its file is put.
    fn with_absolute_paths(&self) -> Self {
        self.clone().with_paths(|path| {
            let absolute = path::absolute(path);
            absolute.as_deref().unwrap_or(path).display().to_string().into()
        })
    }

    /// The recipe for weights to carry. They get published, and a path can hold its user's name.
    fn without_paths(&self) -> Self {
        self.clone().with_paths(|_| PathBuf::new())
    }

    /// The recipe with every key written out.
    fn to_toml(&self) -> String {
        toml::to_string(self).unwrap_or_else(|error| format!("# {error}"))
    }
}

impl From<toml::de::Error> for Invalid {
    fn from(error: toml::de::Error) -> Self {
        Self(error.to_string().trim_end().to_owned())
    }
}

fn merge(keys: &mut Table, given: Table) {
    for (key, value) in given {
        match (keys.get_mut(&key), value) {
            (Some(Value::Table(table)), Value::Table(changes)) => merge(table, changes),
            (_, value) => drop(keys.insert(key, value)),
        }
    }
}
