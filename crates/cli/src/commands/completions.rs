//! `pathozero completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::terminal::print;

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        // Written straight to a closed pipe, the script would end in a panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "pathozero", &mut script);
        Ok(print(String::from_utf8(script)?.trim_end())?)
    }
}
