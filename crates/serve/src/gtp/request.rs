//! GTP's framing: one line in, and one paragraph out.

use std::io::{self, BufRead, Read};

/// A command's result, or the message that says why it failed.
pub(super) type Answer<T = String> = Result<T, String>;

const MAX_LINE_BYTES: usize = 64 << 10;

pub(super) struct Request {
    /// Digits, which the response repeats. It may be empty.
    id: String,
    /// `None` if the line was too long.
    command: Option<String>,
}

impl Request {
    /// The next line that is more than space and comment, unless the input has ended.
    pub fn read(input: &mut impl BufRead) -> io::Result<Option<Self>> {
        loop {
            let mut line = Vec::new();
            if input.take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
            let is_cut = line.len() == MAX_LINE_BYTES && !line.ends_with(b"\n");
            if is_cut {
                input.skip_until(b'\n')?;
            }
            let is_whole = !is_cut || line.contains(&b'#');
            let text = cleaned(&line);
            let text = text.trim();
            if is_whole && text.is_empty() {
                continue;
            }
            let (first, rest) = split_word(text);
            let has_id = first.bytes().all(|byte| byte.is_ascii_digit());
            let (id, command) = if has_id { (first, rest) } else { ("", text) };
            return Ok(Some(Self { id: id.into(), command: is_whole.then(|| command.into()) }));
        }
    }

    /// The command's name, and the rest of the line.
    pub fn words(&self) -> Answer<(&str, &str)> {
        let too_long = || format!("the line is over the limit of {} KiB", MAX_LINE_BYTES >> 10);
        self.command.as_deref().map(split_word).ok_or_else(too_long)
    }

    pub fn response(&self, answer: Answer) -> String {
        let sign = if answer.is_ok() { '=' } else { '?' };
        // An empty line would end the response early.
        let text = answer.unwrap_or_else(|message| message.replace(['\r', '\n'], " "));
        format!("{}\n\n", format!("{sign}{} {text}", self.id).trim_end())
    }
}

/// The line without its comment, control characters or byte order mark, and with spaces for tabs.
fn cleaned(line: &[u8]) -> String {
    let line = String::from_utf8_lossy(line);
    let characters =
        line.chars().take_while(|&c| c != '#').map(|c| if c == '\t' { ' ' } else { c });
    characters.filter(|&c| !c.is_control() && c != '\u{feff}').collect()
}

pub(super) fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
    (word, rest.trim_start())
}
