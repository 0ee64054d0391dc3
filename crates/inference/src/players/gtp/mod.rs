//! Outside engines as players, over the Go Text Protocol.
//!
//! An engine is sent only `loadsgf`, `play`, `genmove` and `quit`.

mod command;
mod engine;
mod output;

use std::io::Write;
use std::sync::Mutex;

use pathozero_rules::{History, Move, ParseMoveError, Position, Side, sgf};

pub use command::EngineCommand;
use engine::Engine;
pub use engine::{Patience, StartEngineError};
use output::excerpt;

use super::{Choice, Player, PlayerError};

/// Starts an engine now, to prove that it can be started, and returns a maker of players.
/// The first player inherits that process, and each other starts its own.
pub(super) fn launch(
    command: EngineCommand,
    patience: Patience,
) -> Result<impl Fn() -> GtpPlayer + Send + Sync, StartEngineError> {
    let engine = Some(Engine::start(&command)?);
    let new_player = move |engine| GtpPlayer {
        command: command.clone(),
        patience: patience.clone(),
        engine,
        known: None,
    };
    let first = Mutex::new(Some(new_player(engine)));
    Ok(move || {
        let first = first.lock().ok().and_then(|mut first| first.take());
        first.unwrap_or_else(|| new_player(None))
    })
}

/// An outside engine. After any fault it is killed, and started afresh when it is next asked.
#[derive(Debug)]
pub(super) struct GtpPlayer {
    command: EngineCommand,
    patience: Patience,
    engine: Option<Engine>,
    /// The game as the engine has it.
    known: Option<History<Position>>,
}

impl GtpPlayer {
    /// Brings the engine up to date with `game`.
    fn tell(&mut self, engine: &mut Engine, game: &History<Position>) -> Result<(), PlayerError> {
        let told = match self.known.take() {
            Some(known) if known == game.truncated(known.moves().len()) => known.moves().len(),
            _ => {
                // An engine need not take set-up choices as moves.
                let setup = game.setup_alone();
                self.load(engine, &setup)?;
                setup.moves().len()
            }
        };
        for (position, played) in game.steps().skip(told) {
            let text = position.move_text(played).expect("a history holds legal moves");
            engine.ask("play", &format!("{} {text}", colour(&position)), &self.patience)?;
        }
        Ok(())
    }

    fn load(&self, engine: &mut Engine, setup: &History<Position>) -> Result<(), PlayerError> {
        let unsent = |cause: &dyn std::fmt::Display| {
            let folder = tempfile::env::temp_dir();
            PlayerError::Host(format!(
                "cannot hand the engine its set-up in the temporary folder {}: {cause}",
                folder.display()
            ))
        };
        let record = sgf::write(setup).map_err(|cause| unsent(&cause))?;
        let file = tempfile::Builder::new().prefix("pathozero-").suffix(".sgf").tempfile();
        let file = file
            .and_then(|mut file| file.write_all(record.as_bytes()).map(|()| file.into_temp_path()))
            .map_err(|cause| unsent(&cause))?;
        let name = file.to_string_lossy();
        // GTP has no quoting, so an engine may rightly fail at such a name.
        let is_one_word = !name.contains([' ', '\t', '#', char::REPLACEMENT_CHARACTER]);
        match engine.ask("loadsgf", &name, &self.patience) {
            Err(error) if !is_one_word => {
                Err(unsent(&format!("the engine {error}, and GTP cannot quote that path")))
            }
            answer => answer.map(drop),
        }
    }
}

impl Player<Position> for GtpPlayer {
    fn new_game(&mut self, _seed: u64) {
        self.known = None;
    }

    fn choose(&mut self, game: &History<Position>) -> Result<Choice<Move>, PlayerError> {
        // The engine is put back only after a legal move, so any other way out kills it.
        let mut engine = match self.engine.take() {
            Some(engine) => engine,
            None => Engine::start(&self.command)
                .map_err(|error| PlayerError::Host(error.to_string()))?,
        };
        self.tell(&mut engine, game)?;
        let answer = engine.ask("genmove", colour(game.current()), &self.patience)?;
        let chosen = parse_move(game.current(), &answer)?;
        self.known.insert(game.clone()).play_unchecked(chosen);
        self.engine = Some(engine);
        Ok(Choice::bare(chosen))
    }
}

impl Drop for GtpPlayer {
    fn drop(&mut self) {
        if let Some(engine) = self.engine.take() {
            engine.quit();
        }
    }
}

fn colour(position: &Position) -> &'static str {
    match position.side_to_move() {
        Side::Plague => "b",
        Side::Doctor => "w",
    }
}

fn parse_move(position: &Position, answer: &str) -> Result<Move, PlayerError> {
    if answer.eq_ignore_ascii_case("resign") {
        return Err(PlayerError::Fault("resigned".into()));
    }
    let side = position.side_to_move();
    let pass = position.token(side).filter(|_| answer.eq_ignore_ascii_case("pass"));
    let cells = pass.map_or(answer.to_owned(), |own_token| own_token.to_string());
    position.parse_move(side, &cells).map_err(|error| {
        let why = match error {
            ParseMoveError::Illegal(fault) => fault.to_string(),
            _ => "that is not a list of cells".to_owned(),
        };
        PlayerError::Fault(format!("played the illegal turn {}: {why}", excerpt(answer)))
    })
}

#[cfg(test)]
mod tests {
    use pathozero_rules::{Game, toys};

    use super::*;

    #[test]
    fn an_engine_that_must_pass_may_say_so_in_a_word() {
        let games = (0..).map(toys::random_game::<Position>);
        let mut steps = games.flat_map(|game| game.steps().collect::<Vec<_>>());
        let (stuck, _) = steps.find(|&(_, played)| played == Move::Pass).unwrap();
        assert_eq!(stuck.legal_moves(), [Move::Pass]);
        assert_eq!(parse_move(&stuck, "PASS").unwrap(), Move::Pass);
    }
}
