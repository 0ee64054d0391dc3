//! `pathozero check`

use std::path::{Path, PathBuf};

use pathozero_arena::solving::{certificates_in, read_certificates};
use pathozero_rules::certificate::Certificate;
use pathozero_rules::sgf::{self, Concession, Fault, ReadError, Record};
use pathozero_rules::{Game, Outcome, Position, Rules, Side};

use crate::options::RuleOptions;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// SGF records or the certificates of `solve`, or folders of them
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleOptions,
}

#[derive(Default, serde::Serialize)]
struct Line {
    turns: u32,
    winner: Option<&'static str>,
    conceded_by: Option<Concession>,
    error: Option<Error>,
    #[serde(skip_serializing_if = "Option::is_none")]
    certified: Option<Certified>,
}

/// What a certificate proves of its record's last position.
#[derive(serde::Serialize)]
struct Certified {
    winner: Side,
    rules: Rules,
}

#[derive(serde::Serialize)]
struct Error {
    code: Option<&'static str>,
    message: String,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let (mut lines, mut errors) = (0, 0);
        let mut report = |file: &Path, game: usize, line: Line| {
            lines += 1;
            errors += usize::from(line.error.is_some());
            if self.json {
                terminal::print_json_for_game(file, game, line)
            } else {
                line.print(file, game)
            }
        };
        for path in &self.paths {
            let certificates = certificates_in(path);
            for file in &certificates {
                let text = match read_certificates(file) {
                    Ok(text) => text,
                    Err(error) => {
                        report(file, 1, Line::failed(&error))?;
                        continue;
                    }
                };
                for (certificate, number) in Certificate::parse_all(&text).zip(1..) {
                    let line = certificate.and_then(|it| Ok(Line::proved(&it, &it.verify()?)));
                    let failed = |cause| {
                        Line::failed(&format_args!("{}: game {number}: {cause}", file.display()))
                    };
                    report(file, number, line.unwrap_or_else(failed))?;
                }
            }
            let files = sgf::files_in(path).or_else(|error| {
                if !certificates.is_empty() {
                    return Ok(vec![]);
                }
                report(path, 1, Line::failed(&error)).map(|()| vec![])
            })?;
            for file in files.into_iter().filter(|file| !certificates.contains(file)) {
                for (game, number) in sgf::read_file(&file, self.rules.rules()).zip(1..) {
                    if let Ok(record) = &game {
                        terminal::warn_if_garbled(&file, number, record);
                    }
                    report(&file, number, Line::new(&game))?;
                }
            }
        }
        anyhow::ensure!(errors == 0, "{errors} of {lines} failed the check");
        Ok(())
    }
}

impl Line {
    fn failed(cause: &impl ToString) -> Self {
        Self { error: Some(Error { code: None, message: cause.to_string() }), ..Self::default() }
    }

    fn proved(&Certificate { winner, rules, .. }: &Certificate, position: &Position) -> Self {
        Self {
            turns: position.turns_played(),
            certified: Some(Certified { winner, rules }),
            ..Self::default()
        }
    }

    fn new(game: &Result<Record, ReadError>) -> Self {
        match game {
            Ok(record) => {
                let end = record.game.current();
                let winner = end.outcome().map(|outcome| match outcome {
                    Outcome::Win(seat) => Side::from(seat).name(),
                    Outcome::Draw => "draw",
                });
                let (survivor, conceded_by) = record.concession().unzip();
                let winner = winner.or(survivor.map(Side::name));
                Self { turns: end.turns_played(), winner, conceded_by, ..Self::default() }
            }
            Err(error) => Self {
                turns: error.turns,
                error: (error.fault != Fault::NoTerrain)
                    .then(|| Error { code: error.code(), message: error.to_string() }),
                ..Self::default()
            },
        }
    }

    fn print(&self, file: &Path, game: usize) -> anyhow::Result<()> {
        let (file, turns) = (file.display(), self.turns);
        if let Some(Certified { winner, rules }) = self.certified {
            let (side, limit) = (winner.name(), rules.turn_limit);
            let passes = if rules.voluntary_pass { ", with voluntary passes" } else { "" };
            return Ok(terminal::print(format_args!(
                "{file}: game {game}: verified, {side} forces a win from turn {} by turn {limit}{passes}",
                turns + 1
            ))?);
        }
        let how = match self.conceded_by {
            Some(Concession::Resignation) => "by resignation after",
            Some(Concession::Time) => "on time after",
            Some(Concession::Forfeit) => "by forfeit after",
            None => "on",
        };
        Ok(terminal::print(match (&self.error, self.winner) {
            (Some(error), _) => error.message.clone(),
            (_, Some("draw")) => format!("{file}: game {game}: legal, drawn after turn {turns}"),
            (_, Some(side)) => format!("{file}: game {game}: legal, {side} won {how} turn {turns}"),
            (_, None) if turns == 0 => format!("{file}: game {game}: legal, no turns yet"),
            (_, None) => format!("{file}: game {game}: legal, unfinished after turn {turns}"),
        })?)
    }
}
