//! Reading and writing recipes.

use std::path::Path;

use pathozero_files::{AtPath, FileError, read_at_most};
use pathozero_inference::players::nearest;
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::{Invalid, check_version};

const MAX_BYTES: usize = 1 << 20;

/// Settings that a TOML file can change.
pub trait Recipe: Default + Serialize + DeserializeOwned {
    /// Refuses values that are out of range, or that contradict each other.
    fn validate(&self) -> Result<(), Invalid>;

    /// Reads a recipe's file.
    fn read(path: &Path) -> Result<Self, FileError> {
        let too_large = || FileError::new(path, "is over the limit of 1 MiB for a recipe");
        let bytes = read_at_most(path, MAX_BYTES)?.ok_or_else(too_large)?;
        // This follows a byte order mark. Bytes that are not text matter only outside comments.
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        let recipe = Self::parse(&text).at(path)?;
        if is_garbled && recipe.to_toml().contains(char::REPLACEMENT_CHARACTER) {
            return Err(FileError::new(
                path,
                "has a name or a value that is not UTF-8; save it as UTF-8",
            ));
        }
        Ok(recipe)
    }

    /// Lays the keys of `text` over the defaults.
    fn parse(text: &str) -> Result<Self, Invalid> {
        // TOML does not take a carriage return alone for the end of a line.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let defaults =
            Table::try_from(Self::default()).map_err(|error| Invalid(error.to_string()))?;
        let invalid = |error| explain(&error, &defaults);
        let given: Table = text.parse().map_err(invalid)?;
        // The version comes first, since a newer recipe may have any keys.
        let version = given.get("version").and_then(|version| version.clone().try_into().ok());
        version.map(check_version).transpose()?;
        // Parsing the text alone finds mistakes by their line, which is lost once it is merged.
        toml::from_str::<Self>(&text).map_err(invalid)?;
        let mut merged = defaults.clone();
        overlay(&mut merged, given);
        let recipe: Self = merged.try_into().map_err(invalid)?;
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

fn explain(error: &toml::de::Error, defaults: &Table) -> Invalid {
    let mut lines = vec![error.to_string().trim_end().to_owned()];
    // serde's message quotes the unknown name, and then each valid one.
    let mut quoted = error.message().split('`').skip(1).step_by(2);
    if let Some(unknown) = quoted.next().filter(|_| error.message().starts_with("unknown")) {
        lines.extend(nearest(unknown, quoted).map(|name| format!("did you mean `{name}`?")));
        let is_key = error.message().starts_with("unknown field");
        lines.extend(home_of(unknown, defaults).filter(|_| is_key));
    }
    Invalid(lines.join("\n"))
}

/// Where a key belongs, if it is spelt right and only stands in the wrong table.
fn home_of(key: &str, defaults: &Table) -> Option<String> {
    if defaults.contains_key(key) {
        return Some(format!("`{key}` belongs at the top, outside any table"));
    }
    let homes = defaults.iter().filter(|(_, table)| table.get(key).is_some());
    let homes: Vec<_> = homes.map(|(name, _)| format!("[{name}]")).collect();
    (!homes.is_empty()).then(|| format!("`{key}` belongs in {}", homes.join(" or ")))
}
