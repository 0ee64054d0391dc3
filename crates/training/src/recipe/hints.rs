//! What a key that no recipe has was meant to be.

use pathozero_inference::players::nearest;
use toml::{Table, Value};

use super::{Invalid, SourceRecipe};

/// The error, with a hint for each key that `defaults` lacks.
pub(super) fn explain(error: toml::de::Error, given: &Table, defaults: &Table) -> Invalid {
    let mut lines = vec![Invalid::from(error).0];
    add_hints(given, defaults, defaults, &mut lines);
    Invalid(lines.join("\n"))
}

fn add_hints(given: &Table, known: &Table, top: &Table, lines: &mut Vec<String>) {
    for (key, value) in given {
        match (value, known.get(key)) {
            // The user names the sources, so their table is empty by default.
            (Value::Table(sources), Some(Value::Table(known))) if known.is_empty() => {
                let example = SourceRecipe { path: ".".into(), ..SourceRecipe::default() };
                let known = Table::try_from(example).unwrap_or_default();
                for source in sources.values().filter_map(Value::as_table) {
                    add_hints(source, &known, top, lines);
                }
            }
            (Value::Table(given), Some(Value::Table(known))) => add_hints(given, known, top, lines),
            (_, Some(_)) => {}
            (_, None) => {
                let near = nearest(key, known.keys().map(String::as_str));
                lines.extend(near.map(|name| format!("for `{key}`, did you mean `{name}`?")));
                lines.extend(home_of(key, top));
            }
        }
    }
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
