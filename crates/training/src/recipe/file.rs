//! Reading recipes.

use std::path::{Path, PathBuf};

use pathozero_files::{AtPath, FileError, read_at_most};
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::hints::explain;
use super::{Invalid, check_version};

const MAX_BYTES: usize = 1 << 20;

/// A recipe as it was written. What its missing keys mean depends on the job that it is for.
#[derive(Clone, Debug, Default)]
pub struct RecipeText {
    /// The TOML.
    pub text: String,
    /// The file that it is from, if any.
    pub file: Option<PathBuf>,
}

impl RecipeText {
    /// Reads UTF-8, or whatever a byte order mark says.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let too_large = || FileError::new(path, "is over the limit of 1 MiB for a recipe");
        let bytes = read_at_most(path, MAX_BYTES)?.ok_or_else(too_large)?;
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        // A comment may be in any encoding.
        let spoils = |keys: Table| keys.to_string().contains(char::REPLACEMENT_CHARACTER);
        if is_garbled && text.parse().is_ok_and(spoils) {
            let cause = "has a name or a value that is not UTF-8; save it as UTF-8";
            return Err(FileError::new(path, cause));
        }
        Ok(Self { text: text.into_owned(), file: Some(path.to_owned()) })
    }

    /// The folder that its paths are relative to.
    pub fn base(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}

/// Settings that a TOML file can change.
pub trait Recipe: Default + PartialEq + Serialize + DeserializeOwned {
    /// Refuses values that are out of range, or that contradict each other.
    fn validate(&self) -> Result<(), Invalid>;

    /// These defaults, for a recipe in this version of the format.
    fn in_version(self, version: u32) -> Self;

    /// Reads a recipe's file.
    fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(&RecipeText::read(path)?.text).at(path)
    }

    /// Lays the keys of `text` over the built-in defaults.
    fn parse(text: &str) -> Result<Self, Invalid> {
        Self::default().overlaid(text)
    }

    /// Lays the keys of `text` over these.
    fn overlaid(self, text: &str) -> Result<Self, Invalid> {
        let given: Table = text.parse()?;
        // The version comes first, since a newer recipe may have any keys.
        let defaults = match given.get("version").map(|version| version.clone().try_into()) {
            Some(Ok(version)) => check_version(version).map(|()| self.in_version(version))?,
            _ => self,
        };
        let mut keys = Table::try_from(defaults).map_err(|error| Invalid(error.to_string()))?;
        // Parsing the text alone finds mistakes by their line, which is lost once it is merged.
        toml::from_str::<Self>(text).map_err(|error| explain(error, &given, &keys))?;
        overlay(&mut keys, given);
        let recipe: Self = keys.try_into()?;
        recipe.validate()?;
        Ok(recipe)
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

/// Merges the top-level tables key by key. A table within one of those replaces its default whole.
fn overlay(defaults: &mut Table, given: Table) {
    for (key, value) in given {
        match (defaults.get_mut(&key), value) {
            (Some(Value::Table(section)), Value::Table(changes)) => section.extend(changes),
            (_, value) => drop(defaults.insert(key, value)),
        }
    }
}
