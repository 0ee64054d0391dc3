//! The command line that starts an outside engine.

use std::fmt;
use std::process::Command;

/// A program and its arguments, quoted as in a POSIX shell. No shell runs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineCommand {
    text: String,
    program: String,
    arguments: Vec<String>,
}

impl EngineCommand {
    /// Splits `text` into words. It is `None` if there are none, or a quote is left open.
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = shlex::split(text)?.into_iter();
        Some(Self {
            text: text.trim().to_owned(),
            program: words.next()?,
            arguments: words.collect(),
        })
    }

    pub(super) fn program(&self) -> &str {
        &self.program
    }

    pub(super) fn to_command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command
    }
}

impl fmt::Display for EngineCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}
