//! `docs/reference/recipes.md` is made from the keys' comments, defaults and refusals.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use pathozero_training::recipe::{Recipe, RunRecipe, SourceRecipe, TrainRecipe};
use toml::{Table, Value};

const INTRODUCTION: &str = "# Recipes

This page lists every key of a recipe for `run` or `train`. It is made from the code, so do not edit it: run
`UPDATE_REFERENCE=1 cargo test --release reference`.

A recipe is a TOML file, and `--set KEY=VALUE` changes one key of it. A missing key has its default. An unknown key or a value out of
range is an error before any work starts.

A **schedule** is a number, or a list of `[x, value]` points. The points are joined by straight lines, and the value stays level
beyond the first and the last.

Some defaults are different with `--init`, and on a GPU a run with no recipe follows [gpu.toml](../../recipes/gpu.toml).
`--print-recipe` shows the values that a command would use.
";

/// Where the tables are declared, from the folder of crates.
const FOLDERS: [&str; 4] =
    ["training/src/recipe", "weights/src", "model/src/optimiser", "selfplay/src/endgames"];

struct Key<'a> {
    name: &'a str,
    kind: &'a str,
    comment: String,
}

/// The commented fields of a struct, in their order.
fn keys_of<'a>(code: &'a str, name: &str) -> Vec<Key<'a>> {
    let (_, body) = code.split_once(&format!("pub struct {name} {{")).expect(name);
    let (mut keys, mut comment) = (Vec::new(), Vec::new());
    for line in body.lines().map(str::trim).take_while(|&line| line != "}") {
        if let Some(text) = line.strip_prefix("///") {
            comment.push(text.trim());
        } else if let Some((name, rest)) = line.trim_start_matches("pub ").split_once(": ")
            && !comment.is_empty()
            && !line.starts_with(['#', '/'])
        {
            let kind = rest.split([' ', ',']).next().unwrap();
            keys.push(Key { name, kind, comment: std::mem::take(&mut comment).join(" ") });
        }
    }
    keys
}

/// What the refusal of a number says that the key must be.
fn range_of(key: &str) -> String {
    let range = |number| {
        let refusal = RunRecipe::parse(&format!("{key} = {number}")).err()?.to_string();
        Some(refusal.split_once("must be ")?.1.split_once(", and is")?.0.to_owned())
    };
    ["4294967295", "-1.0"].into_iter().find_map(range).unwrap_or_default()
}

/// Writes a table's keys, and then the tables within it. `train` has its defaults, if it takes it.
fn describe(
    page: &mut String,
    code: &str,
    [prefix, kind]: [&str; 2],
    run: &Table,
    train: Option<&Table>,
) {
    let keys = keys_of(code, kind);
    let is_commented = |name: &String| keys.iter().any(|key| key.name == name);
    assert!(run.keys().all(is_commented), "each key of {kind} needs a comment");
    let (tables, values): (Vec<_>, Vec<_>) =
        keys.iter().partition(|key| run.get(key.name).is_some_and(Value::is_table));

    page.push_str("\n| Key | Default | Range | Meaning |\n|---|---|---|---|\n");
    for Key { name, comment, .. } in values {
        let mut default =
            run.get(*name).map_or("left out".to_owned(), |value| format!("`{value}`"));
        if let Some(other) =
            train.and_then(|it| it.get(*name)).filter(|&it| Some(it) != run.get(*name))
        {
            write!(default, ", or `{other}` for `train`").unwrap();
        }
        let range = range_of(&format!("{prefix}{name}"));
        writeln!(page, "| `{name}` | {default} | {range} | {comment} |").unwrap();
    }

    let source = &Table::try_from(SourceRecipe::default()).unwrap();
    for &Key { name, kind, ref comment } in tables {
        let (name, kind, run, train) = if kind == "Sources" {
            (format!("{name}.NAME"), "SourceRecipe", source, Some(source))
        } else {
            let train = train.and_then(|train| train.get(name)?.as_table());
            (format!("{prefix}{name}"), kind, run[name].as_table().unwrap(), train)
        };
        let takers = if train.is_none() { " Only `run` takes this table." } else { "" };
        writeln!(page, "\n## `[{name}]`\n\n{comment}{takers}").unwrap();
        if name != "validation_sources.NAME" {
            describe(page, code, [&format!("{name}."), kind], run, train);
        }
    }
}

#[test]
fn the_reference_of_recipes_is_current() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let files = FOLDERS.iter().flat_map(|it| pathozero_files::files_in(&crates.join(it)).unwrap());
    let files = files.filter(|file| file.extension().is_some_and(|it| it == "rs"));
    let code: String = files.map(|file| fs::read_to_string(file).unwrap()).collect();
    let run = Table::try_from(RunRecipe::default()).unwrap();
    let train = Table::try_from(TrainRecipe::default()).unwrap();
    assert!(train.keys().all(|key| run.contains_key(key)));

    let mut page = format!("{INTRODUCTION}\n## At the top\n");
    describe(&mut page, &code, ["", "RunRecipe"], &run, Some(&train));
    let file = &crates.join("../docs/reference/recipes.md");
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        fs::write(file, &page).unwrap();
    }
    let is_current = fs::read_to_string(file).unwrap().lines().eq(page.lines());
    assert!(is_current, "run `UPDATE_REFERENCE=1 cargo test --release reference`");
}
