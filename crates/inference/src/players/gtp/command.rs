//! The command line that starts an outside engine.

use std::fmt;
use std::process::Command;

/// Hides a backslash from the splitting. No argument can hold this character.
const HIDDEN_BACKSLASH: &str = "\0";

/// A program and its arguments, quoted as in a POSIX shell. No shell runs it.
///
/// A backslash before a letter or a digit is part of a path, and on Windows every backslash is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineCommand {
    text: String,
    program: String,
    arguments: Vec<String>,
}

impl EngineCommand {
    /// Splits `text` into words. It is `None` if there are none, or a quote is left open.
    pub fn parse(text: &str) -> Option<Self> {
        let mut hidden = text.to_owned();
        for (at, _) in text.match_indices('\\') {
            if cfg!(windows) || text[at + 1..].starts_with(char::is_alphanumeric) {
                hidden.replace_range(at..=at, HIDDEN_BACKSLASH);
            }
        }
        let words = shlex::split(&hidden)?.into_iter();
        let mut words = words.map(|word| word.replace(HIDDEN_BACKSLASH, "\\"));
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

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        let EngineCommand { program, arguments, .. } = EngineCommand::parse(text).unwrap();
        [vec![program], arguments].concat()
    }

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        assert_eq!(
            words(r"C:\engines\x.exe -m ..\1.bin"),
            [r"C:\engines\x.exe", "-m", r"..\1.bin"]
        );
        assert_eq!(words(r#""C:\My engines\x.exe" 'a\b'"#), [r"C:\My engines\x.exe", r"a\b"]);
    }

    #[test]
    fn other_backslashes_are_escapes_except_on_windows() {
        let expected =
            if cfg!(windows) { [r"\\host\x", r".\", "y"] } else { [r"\host\x", ". y", ""] };
        assert_eq!(words(r"\\host\x .\ y ''")[..3], expected);
    }
}
