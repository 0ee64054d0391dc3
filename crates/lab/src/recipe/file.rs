//! Reading and writing recipes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use pathozero_files::{AtPath, FileError};
use pathozero_inference::players::nearest;
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::{Invalid, check_version};

const MAX_BYTES: u64 = 1 << 20;

/// Settings that a TOML file can change.
pub trait Recipe: Default + Serialize + DeserializeOwned {
    /// Refuses values that are out of range, or that contradict each other.
    fn validate(&self) -> Result<(), Invalid>;

    /// Reads a recipe's file.
    fn read(path: &Path) -> Result<Self, FileError> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .at(path)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(FileError::new(path, "is over 1 MiB, which is too large for a recipe"));
        }
        // This follows a byte order mark. Bytes that are not text matter only outside comments.
        Self::parse(&encoding_rs::UTF_8.decode(&bytes).0).at(path)
    }

    /// Lays the keys of `text` over the defaults.
    fn parse(text: &str) -> Result<Self, Invalid> {
        let given: Table = text.parse().map_err(|error| explain(&error))?;
        // The version comes first, since a newer recipe may have any keys.
        let version = given.get("version").and_then(|version| version.clone().try_into().ok());
        version.map(check_version).transpose()?;
        // Parsing the text alone finds mistakes by their line, which is lost once it is merged.
        toml::from_str::<Self>(text).map_err(|error| explain(&error))?;
        let mut merged: Table =
            Self::default().to_toml().parse().map_err(|error| explain(&error))?;
        overlay(&mut merged, given);
        let recipe: Self = merged.try_into().map_err(|error| explain(&error))?;
        recipe.validate()?;
        Ok(recipe)
    }

    /// The recipe with every key written out.
    fn to_toml(&self) -> String {
        toml::to_string(self).unwrap_or_else(|error| format!("# {error}"))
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

fn explain(error: &toml::de::Error) -> Invalid {
    // serde's message quotes the unknown name, and then each valid one.
    let mut quoted = error.message().split('`').skip(1).step_by(2);
    let unknown = quoted.next().filter(|_| error.message().starts_with("unknown"));
    let hint = unknown
        .and_then(|name| nearest(name, quoted))
        .map(|name| format!("\ndid you mean `{name}`?"));
    Invalid(format!("{}{}", error.to_string().trim_end(), hint.unwrap_or_default()))
}
