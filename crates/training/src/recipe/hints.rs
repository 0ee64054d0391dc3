//! What a key that no recipe has was meant to be.

use pathozero_inference::players::nearest;
use toml::{Table, Value};

use super::learning::SourceRecipe;

/// A line or two for each key of `given` that is not `known`. `top` is the whole recipe.
pub(super) fn hints(given: &Table, known: &Table, top: &Table) -> Vec<String> {
    let for_key = |(key, value): (&String, &Value)| match (value, known.get(key)) {
        // The user names the sources, so any name is known.
        (Value::Table(sources), Some(_)) if key.ends_with("sources") => {
            let example = SourceRecipe { path: ".".into(), ..SourceRecipe::default() };
            let known = Table::try_from(example).unwrap_or_default();
            let sources = sources.values().filter_map(Value::as_table);
            sources.flat_map(|source| hints(source, &known, top)).collect()
        }
        (Value::Table(given), Some(Value::Table(known))) => hints(given, known, top),
        (_, Some(_)) => Vec::new(),
        (_, None) => {
            let near = nearest(key, known.keys().map(String::as_str));
            let near = near.map(|name| format!("for `{key}`, did you mean `{name}`?"));
            near.into_iter().chain(home_of(key, top)).collect()
        }
    };
    given.iter().flat_map(for_key).collect()
}

/// Where a key belongs, if it is spelt right and only stands in the wrong table.
fn home_of(key: &str, top: &Table) -> Option<String> {
    if top.contains_key(key) {
        return Some(format!("`{key}` belongs at the top, outside any table"));
    }
    let homes = top.iter().filter(|(_, table)| table.get(key).is_some());
    let homes: Vec<_> = homes.map(|(name, _)| format!("[{name}]")).collect();
    (!homes.is_empty()).then(|| format!("`{key}` belongs in {}", homes.join(" or ")))
}
