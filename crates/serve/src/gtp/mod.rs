//! An engine that speaks version 2 of the Go Text Protocol.

mod analysis;
mod arguments;
mod clock;
mod engine;
mod request;

use std::io::{self, BufRead, Write};

use pathozero_inference::Player;
use pathozero_rules::{Position, Rules};

use engine::Engine;
use request::Request;

/// Answers commands until `quit` or the end of the input. Terrains and moves follow from `seed`.
pub fn serve(
    player: Box<dyn Player<Position>>,
    rules: Rules,
    seed: u64,
    mut input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    let mut engine = Engine::new(player, rules, seed);
    while let Some(request) = Request::read(&mut input)? {
        let answer = request.words().and_then(|(name, arguments)| engine.answer(name, arguments));
        output.write_all(request.response(answer).as_bytes())?;
        output.flush()?;
        if engine.has_quit() {
            break;
        }
    }
    Ok(())
}
