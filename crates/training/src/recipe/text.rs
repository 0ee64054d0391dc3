//! What a user writes: a recipe's file, and keys on the command line.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use pathozero_files::{FileError, read_at_most};
use toml::{Table, Value};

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
    pub(crate) fn base(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}

/// `KEY=VALUE` from a command line, held as a line of TOML.
#[derive(Clone, Debug)]
pub struct Override(pub(crate) String);

impl FromStr for Override {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) = text.split_once('=').ok_or("must be KEY=VALUE, as in `gate.pairs=8`")?;
        let value = value.trim();
        // No key takes a time of day, so `01:30:00` is a word too.
        let is_toml = value.starts_with(['[', '{', '"', '\''])
            || value.parse().is_ok_and(|value: Value| !value.is_datetime());
        let value = if is_toml { value.to_owned() } else { Value::from(value).to_string() };
        Ok(Self(format!("{} = {value}", key.trim())))
    }
}
