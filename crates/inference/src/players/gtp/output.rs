//! Reading what an engine prints, in bounded memory.

use std::io::{BufRead, Read};

/// The longest answer that is not a flood. A real one is a few dozen bytes.
pub(super) const LONGEST_ANSWER: u64 = 64 * 1024;

/// What came next on an engine's standard output.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Response {
    /// `= answer`
    Success(String),
    /// `? message`
    Failure(String),
    /// A line that begins with neither.
    Stray(String),
    /// More than [`LONGEST_ANSWER`] bytes without the end of an answer.
    Flood,
    /// The end of the output.
    Closed,
}

/// Reads up to the empty line that ends a response.
pub(super) fn read_response(output: impl BufRead) -> Response {
    let mut output = output.take(LONGEST_ANSWER);
    let mut text = String::new();
    loop {
        let mut line = Vec::new();
        if output.read_until(b'\n', &mut line).is_err() || !line.ends_with(b"\n") {
            return if output.limit() == 0 { Response::Flood } else { Response::Closed };
        }
        let line = String::from_utf8_lossy(&line);
        match (text.is_empty(), line.trim()) {
            (true, "") => {}
            (true, line) if !line.starts_with(['=', '?']) => return Response::Stray(line.into()),
            (false, "") => break,
            (_, line) => text.extend([line, " "]),
        }
    }
    let body = text[1..].trim().to_owned();
    if text.starts_with('=') { Response::Success(body) } else { Response::Failure(body) }
}

/// Drains a log to its end, and returns the last line with anything on it.
pub(super) fn last_line(mut log: impl BufRead) -> String {
    let (mut last, mut line) = (Vec::new(), Vec::new());
    while (&mut log).take(LONGEST_ANSWER).read_until(b'\n', &mut line).is_ok_and(|read| read > 0) {
        if !line.trim_ascii().is_empty() {
            std::mem::swap(&mut last, &mut line);
        }
        line.clear();
    }
    String::from_utf8_lossy(last.trim_ascii()).into_owned()
}

/// The start of something that an engine printed, fit to quote in a message.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 160;
    let mut characters = text.chars().map(|it| if it.is_control() { ' ' } else { it });
    let start: String = characters.by_ref().take(LONGEST).collect();
    format!("`{start}{}`", if characters.next().is_some() { "..." } else { "" })
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, repeat};

    use super::*;

    #[test]
    fn responses_are_framed_by_empty_lines() {
        let mut output = &b"=\n\n\r\n= aa,bb\r\n\r\n? no\nway\n\nhello \xff\n= cut short\n"[..];
        let expected = [
            Response::Success(String::new()),
            Response::Success("aa,bb".into()),
            Response::Failure("no way".into()),
            Response::Stray("hello \u{fffd}".into()),
            Response::Closed,
        ];
        for response in expected {
            assert_eq!(read_response(&mut output), response);
        }
    }

    #[test]
    fn endless_output_is_a_flood() {
        for byte in [b'\n', b'=', 0] {
            assert_eq!(read_response(BufReader::new(repeat(byte))), Response::Flood);
        }
    }
}
