//! `docs/reference/commands.md` is made from the help texts.

use std::fs;

use clap::{Arg, Command, Subcommand};

const INTRODUCTION: &str = "# Commands

This page has what `pathozero COMMAND --help` says, for every command. It is made from the code, so do not edit it: run
`UPDATE_REFERENCE=1 cargo test --release reference`.
";

/// Clap leaves out the last full stop. A `|` would end a cell, and a `<` begin a tag.
fn sentence(help: &impl ToString) -> String {
    let text = help.to_string().replace('|', "\\|").replace(" <", " \\<");
    format!("{}.", text.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches('.'))
}

fn row(argument: &Arg) -> String {
    let mut meaning = argument.get_help().map(sentence).unwrap_or_default();
    let mut defaults = Vec::new();
    if argument.get_action().takes_values() {
        meaning.extend(argument.get_possible_values().iter().map(|value| {
            let help = value.get_help().map(|help| format!(": {}", sentence(help)));
            format!("<br>`{}`{}", value.get_name(), help.unwrap_or_default())
        }));
        defaults
            .extend(argument.get_default_values().iter().map(|it| format!("`{}`", it.display())));
    }
    let short = argument.get_short().map(|letter| format!("`-{letter}`, ")).unwrap_or_default();
    format!("| {short}`{argument}` | {} | {meaning} |\n", defaults.join(" "))
}

/// A command's section, and those of the commands within it.
fn section(command: &mut Command) -> String {
    let usage = command.render_usage().to_string().replace("Usage:", "");
    let usage: Vec<_> = usage.lines().map(str::trim).collect();
    let name = command.get_bin_name().unwrap().trim_start_matches("pathozero ");
    let about = sentence(command.get_long_about().or(command.get_about()).unwrap());
    let mut text = format!("\n## `{name}`\n\n{about}\n\n```text\n{}\n```\n", usage.join("\n"));
    let shown = command.get_arguments().filter(|it| it.get_id() != "help" && !it.is_hide_set());
    let rows: String = shown.map(row).collect();
    if !rows.is_empty() {
        text.extend(["\n| Argument | Default | Meaning |\n|---|---|---|\n", &rows]);
    }
    text.extend(command.get_subcommands_mut().map(section));
    text
}

#[test]
fn the_reference_of_commands_is_current() {
    let program = Command::new("pathozero").disable_help_subcommand(true);
    let mut program = super::Command::augment_subcommands(program);
    program.build();
    let page =
        INTRODUCTION.to_owned() + &program.get_subcommands_mut().map(section).collect::<String>();

    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/commands.md");
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        fs::write(file, &page).unwrap();
    }
    let is_current = fs::read_to_string(file).unwrap().lines().eq(page.lines());
    assert!(is_current, "run `UPDATE_REFERENCE=1 cargo test --release reference`");
}
