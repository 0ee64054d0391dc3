//! `docs/reference/commands.md` is made from the help texts.

use std::fs;

use clap::Subcommand;
use clap_markdown::{MarkdownOptions, help_markdown_command_custom};

const ABOUT: &str = "This page has the text of `pathozero COMMAND --help` for every command. It is made \
    from the code, so do not edit it: run `UPDATE_REFERENCE=1 cargo test --release reference`.";

#[test]
fn the_reference_of_commands_is_current() {
    let commands = super::Command::augment_subcommands(clap::Command::new("pathozero"));
    let options = MarkdownOptions::new()
        .title("Commands".into())
        .show_footer(false)
        .show_table_of_contents(false);
    let page =
        help_markdown_command_custom(&commands.about(ABOUT), &options).trim_end().to_owned() + "\n";
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/commands.md");
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        fs::write(file, &page).unwrap();
    }
    let is_current = fs::read_to_string(file).unwrap().lines().eq(page.lines());
    assert!(is_current, "run `UPDATE_REFERENCE=1 cargo test --release reference`");
}
