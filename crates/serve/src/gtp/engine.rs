//! The commands, and the game that they act on.

use std::time::Instant;

use pathozero_inference::Player;
use pathozero_rules::{
    Game, History, IllegalMove, Move, ParseMoveError, Position, Refusal, Rules, Side, Terrain,
    derive_seed, seeded_rng, sgf,
};

use super::analysis;
use super::arguments::{count, number, path_and_turn, period, seconds, side};
use super::clock::{Clock, Period};
use super::request::{Answer, split_word};

/// A command is given the rest of its line.
type Command = fn(&mut Engine, &str) -> Answer;

const DONE: Answer = Ok(String::new());

const COMMANDS: &[(&str, Command)] = &[
    ("protocol_version", |_, _| Ok("2".into())),
    ("name", |_, _| Ok("Pathozero".into())),
    ("version", |_, _| Ok(env!("CARGO_PKG_VERSION").into())),
    ("known_command", |_, name| Ok(command(name).is_some().to_string())),
    ("list_commands", |_, _| Ok(names().join("\n"))),
    ("quit", Engine::quit),
    ("boardsize", |_, size| if count(size)? == 6 { DONE } else { Err("unacceptable size".into()) }),
    ("clear_board", Engine::clear_board),
    ("komi", |_, komi| number(komi).and(DONE)),
    ("play", Engine::play),
    ("genmove", Engine::genmove),
    ("reg_genmove", |engine, colour| Ok(engine.choose(side(colour)?)?.1)),
    ("undo", Engine::undo),
    ("loadsgf", Engine::loadsgf),
    ("showboard", |engine, _| Ok(format!("\n{}", engine.game.current()))),
    ("final_score", Engine::final_score),
    ("time_settings", Engine::time_settings),
    ("time_left", Engine::time_left),
    ("pathozero-analyze", Engine::analyze),
    ("pathozero-terrain", Engine::terrain),
];

fn command(wanted: &str) -> Option<Command> {
    COMMANDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|&(_, run)| run)
}

fn names() -> Vec<&'static str> {
    COMMANDS.iter().map(|&(name, _)| name).collect()
}

pub(super) struct Engine {
    player: Box<dyn Player<Position>>,
    game: History<Position>,
    seed: u64,
    games_begun: u64,
    /// The clock with which each side begins a game.
    full_clock: Option<Clock>,
    clocks: [Option<Clock>; 2],
    has_time_settings: bool,
    has_quit: bool,
}

impl Engine {
    pub fn new(player: Box<dyn Player<Position>>, rules: Rules, seed: u64) -> Self {
        let game = empty_board(rules, seed, 0);
        let mut engine = Self {
            player,
            game: game.clone(),
            seed,
            games_begun: 0,
            full_clock: None,
            clocks: [None; 2],
            has_time_settings: false,
            has_quit: false,
        };
        engine.begin(game);
        engine
    }

    pub fn answer(&mut self, name: &str, arguments: &str) -> Answer {
        command(name).ok_or("unknown command")?(self, arguments)
    }

    pub const fn has_quit(&self) -> bool {
        self.has_quit
    }

    fn begin(&mut self, game: History<Position>) {
        self.game = game;
        self.games_begun += 1;
        self.clocks = [self.full_clock; 2];
        self.player.new_game(derive_seed(&[self.seed, self.games_begun]));
    }

    fn quit(&mut self, _: &str) -> Answer {
        self.has_quit = true;
        DONE
    }

    fn clear_board(&mut self, _: &str) -> Answer {
        self.begin(empty_board(self.game.start().rules(), self.seed, self.games_begun));
        DONE
    }

    fn terrain(&mut self, rows: &str) -> Answer {
        if rows.is_empty() {
            return Ok(self.game.start().terrain().to_string());
        }
        let terrain = rows.parse().map_err(|error| format!("syntax error: {error}"))?;
        self.begin(History::new(Position::new(terrain, self.game.start().rules())));
        DONE
    }

    fn play(&mut self, arguments: &str) -> Answer {
        let (colour, text) = split_word(arguments);
        let (side, position) = (side(colour)?, self.game.current());
        let own_token = position.token(side).filter(|_| text.eq_ignore_ascii_case("pass"));
        let text = own_token.map_or(text.to_owned(), |cell| cell.to_string());
        match position.parse_move(side, &text) {
            Ok(played) => self.game.play_unchecked(played),
            Err(ParseMoveError::Illegal(error)) => return Err(illegal(error)),
            Err(error) => return Err(format!("syntax error: {error}")),
        }
        DONE
    }

    fn genmove(&mut self, colour: &str) -> Answer {
        let (side, began) = (side(colour)?, Instant::now());
        let (chosen, text) = self.choose(side)?;
        self.game.play_unchecked(chosen);
        if let Some(clock) = &mut self.clocks[side] {
            clock.spend(began.elapsed());
        }
        Ok(text)
    }

    fn analyze(&mut self, colour: &str) -> Answer {
        let position = *self.game.current();
        self.choose(if colour.is_empty() { position.side_to_move() } else { side(colour)? })?;
        let found = self.player.analysis();
        let found = found.ok_or(
            "cannot analyze: that needs `net` or `rollout`, without `setup=random` in the set-up",
        )?;
        analysis::json(&position, &found).ok_or_else(|| "the player found an illegal move".into())
    }

    fn choose(&mut self, side: Side) -> Answer<(Move, String)> {
        let position = self.game.current();
        if position.outcome().is_some() {
            return Err(illegal(Refusal::GameOver.into()));
        }
        if side != position.side_to_move() {
            return Err(illegal(Refusal::WrongSide.into()));
        }
        self.player.limit_time(self.clocks[side].map(Clock::allowance));
        let chosen = self.player.choose(&self.game).map_err(|error| error.to_string())?.chosen;
        Ok((chosen, position.move_text(chosen).ok_or("the player chose an illegal move")?))
    }

    fn undo(&mut self, _: &str) -> Answer {
        let moves = self.game.moves().len().checked_sub(1).ok_or("cannot undo")?;
        self.game = self.game.truncated(moves);
        DONE
    }

    fn loadsgf(&mut self, arguments: &str) -> Answer {
        let (path, before_turn) = path_and_turn(arguments)?;
        let record = sgf::read_first(path, self.game.start().rules());
        let game = record.map_err(|error| format!("cannot load file: {error}"))?.game;
        let is_wanted = |(from, _): &(Position, Move)| {
            from.setup_step().is_some() || from.turns_played() + 1 < before_turn
        };
        self.begin(game.truncated(game.steps().take_while(is_wanted).count()));
        DONE
    }

    fn final_score(&mut self, _: &str) -> Answer {
        sgf::result(self.game.current()).ok_or_else(|| "cannot score: the game is not over".into())
    }

    fn time_settings(&mut self, arguments: &str) -> Answer {
        let (main, overtime) = split_word(arguments);
        self.full_clock = Clock::new(seconds(main)?, period(overtime)?);
        self.has_time_settings = true;
        self.clocks = [self.full_clock; 2];
        DONE
    }

    fn time_left(&mut self, arguments: &str) -> Answer {
        let (colour, left) = split_word(arguments);
        let (side, left) = (side(colour)?, period(left)?);
        self.clocks[side] = match self.full_clock {
            Some(clock) => Some(Clock { left, ..clock }),
            // Controllers report a clock even where there is no limit, most often as `0 0`.
            None if self.has_time_settings || left.time.is_zero() => None,
            None => Some(Clock { left, overtime: Period::default() }),
        };
        DONE
    }
}

fn empty_board(rules: Rules, seed: u64, number: u64) -> History<Position> {
    History::new(Position::new(Terrain::random(&mut seeded_rng(&[seed, number, 0])), rules))
}

fn illegal(error: IllegalMove) -> String {
    format!("illegal move: {error}")
}
