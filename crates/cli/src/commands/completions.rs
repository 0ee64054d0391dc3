//! `pathozero completions`

use clap_complete::Shell;

use crate::terminal::print;

#[derive(clap::Args)]
pub struct Args {
    /// Write the script for this shell
    shell: Shell,
}

impl Args {
    pub fn run(self, mut commands: clap::Command) -> anyhow::Result<()> {
        // Written straight to a closed pipe, the script would end in a panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut commands, "pathozero", &mut script);
        Ok(print(String::from_utf8(script)?.trim_end())?)
    }
}
