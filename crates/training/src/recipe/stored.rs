//! The recipe in a job's folder, which its user may have annotated.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;

use pathozero_files::{FileError, write_atomically};
use toml::de::DeTable;
use toml::{Table, Value};

use super::format::Recipe;
use super::text::RecipeText;

const FILE_NAME: &str = "recipe.toml";

/// The recipe in a folder, if it is that of a job of this kind.
pub(crate) fn read<R: Recipe>(folder: &Path) -> Result<Option<RecipeText>, FileError> {
    let path = folder.join(FILE_NAME);
    (R::JOB.owns(folder) && path.exists()).then(|| RecipeText::read(&path)).transpose()
}

/// Makes the folder's recipe mean `recipe`, and changes as little of its text as it can.
pub(crate) fn write<R: Recipe>(recipe: &R, folder: &Path) -> Result<(), FileError> {
    let path = folder.join(FILE_NAME);
    if !path.exists() {
        return write_atomically(&path, recipe.to_toml());
    }
    let old = RecipeText::read(&path)?.text;
    let is_right = |text: &String| R::parse(text).is_ok_and(|parsed| parsed == *recipe);
    if is_right(&old) {
        return Ok(());
    }
    let text = with_values_of(&recipe.to_toml(), &old).filter(is_right).unwrap_or_else(|| {
        let quoted: Vec<_> = old.split(['\r', '\n']).filter(|line| !line.is_empty()).collect();
        format!("{}\n# This file said before:\n# {}\n", recipe.to_toml(), quoted.join("\n# "))
    });
    write_atomically(&path, text)
}

/// `old`, with each value that differs in `new` replaced where it stands.
fn with_values_of(new: &str, old: &str) -> Option<String> {
    let (places, mut edits) = (DeTable::parse(old).ok()?, Vec::new());
    find_edits(places.get_ref(), &old.parse().ok()?, &new.parse().ok()?, &mut edits);
    edits.sort_by_key(|(place, _)| Reverse(place.start));
    let mut text = old.to_owned();
    for (place, value) in edits {
        text.replace_range(place, &value);
    }
    Some(text)
}

fn find_edits(
    places: &DeTable<'_>,
    old: &Table,
    new: &Table,
    edits: &mut Vec<(Range<usize>, String)>,
) {
    for (key, place) in places {
        let key: &str = key.get_ref();
        match (place.get_ref().as_table(), old.get(key), new.get(key)) {
            (Some(places), Some(Value::Table(old)), Some(Value::Table(new))) => {
                find_edits(places, old, new, edits);
            }
            (None, Some(old), Some(new)) if old != new => {
                edits.push((place.span(), new.to_string()));
            }
            _ => {}
        }
    }
}
