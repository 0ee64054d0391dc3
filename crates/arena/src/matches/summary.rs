//! The result of a match, for programs and for people.

use std::fmt;

use pathozero_rules::Seat;
use serde::Serialize;

use super::{Clock, Forfeit, Tally, WinsDrawsLosses};
use crate::stats::{EloEstimate, Pentanomial, Sprt, Verdict};

/// A match from its first player's side. It serialises as `match --json`, and displays as `match`.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    games: u64,
    score: f64,
    elo: f64,
    elo_low: f64,
    elo_high: f64,
    distinct_games: u64,
    players: [String; 2],
    as_plague: SideResults,
    as_doctor: SideResults,
    plague_score: f64,
    pentanomial: Pentanomial,
    turns_per_game: f64,
    ms_per_turn: [f64; 2],
    forfeits: Vec<Forfeit>,
    sprt: Option<SprtState>,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct SideResults {
    score: f64,
    #[serde(flatten)]
    results: WinsDrawsLosses,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct SprtState {
    #[serde(flatten)]
    test: Sprt,
    llr: f64,
    lower: f64,
    upper: f64,
    verdict: Option<Verdict>,
}

impl Summary {
    pub(super) fn new(players: [&str; 2], sprt: Option<Sprt>, tally: &Tally) -> Self {
        let pentanomial = tally.pentanomial();
        let EloEstimate { elo, low, high } = pentanomial.elo();
        let [as_plague, as_doctor] = Seat::BOTH
            .map(|seat| tally.in_seat(seat))
            .map(|results| SideResults { score: results.score(), results });
        Self {
            games: tally.games(),
            score: pentanomial.score(),
            elo,
            elo_low: low,
            elo_high: high,
            distinct_games: tally.distinct_games(),
            players: players.map(str::to_owned),
            as_plague,
            as_doctor,
            plague_score: as_plague.score.midpoint(1.0 - as_doctor.score),
            pentanomial,
            turns_per_game: tally.turns_per_game(),
            ms_per_turn: tally.clocks().map(Clock::ms_per_move),
            forfeits: tally.forfeits().to_vec(),
            sprt: sprt.map(|test| SprtState::new(test, &pentanomial)),
        }
    }

    /// One line for each player who forfeited, with its first reason.
    fn forfeit_lines(&self) -> impl Iterator<Item = String> {
        self.players.iter().enumerate().filter_map(|(player, name)| {
            let mut forfeits = self.forfeits.iter().filter(|forfeit| forfeit.player == player);
            let Forfeit { game, reason, .. } = forfeits.next()?;
            Some(format!("{} by {name}, first in game {game}: {reason}", 1 + forfeits.count()))
        })
    }

    /// One line on how a match is going.
    pub(super) fn standing(&self) -> String {
        let Self { players: [first, second], games, .. } = self;
        let test = self.sprt.map(|state| format!(", LLR {:.2}", state.llr)).unwrap_or_default();
        let (score, elo) = (100.0 * self.score, self.pentanomial.elo());
        format!("{first} vs {second}: {score:.1}% of {games}, Elo {elo}{test}")
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, distinct_games, turns_per_game, as_plague, as_doctor, .. } = self;
        let [first, second] = &self.players;
        let [first_ms, second_ms] = self.ms_per_turn;
        let (low, high) = self.pentanomial.score_interval();
        let [score, low, high, plague] =
            [self.score, low, high, self.plague_score].map(|it| 100.0 * it);
        let mut rows = vec![
            ("Elo", format!("{} (95% interval)", self.pentanomial.elo())),
            ("Score", format!("{score:.1}% [{low:.1}%, {high:.1}%]")),
            ("  as Plague", as_plague.to_string()),
            ("  as Doctor", as_doctor.to_string()),
            ("Pairs", format!("{:?} with 0, 0.5, 1, 1.5 and 2 points", self.pentanomial.counts())),
            (
                "Games",
                format!(
                    "{games}, {distinct_games} distinct; {turns_per_game:.1} turns a game; the Plague scored {plague:.1}%"
                ),
            ),
            ("Time a turn", format!("{first_ms:.2} ms vs {second_ms:.2} ms")),
        ];
        rows.extend(self.forfeit_lines().map(|line| ("Forfeits", line)));
        rows.extend(self.sprt.map(|state| ("SPRT", state.to_string())));
        write!(f, "{first} vs {second}")?;
        rows.iter().try_for_each(|(label, text)| write!(f, "\n{label:<13}{text}"))
    }
}

impl fmt::Display for SideResults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let WinsDrawsLosses { wins, draws, losses } = self.results;
        write!(f, "{:.1}% ({wins} won, {draws} drawn, {losses} lost)", 100.0 * self.score)
    }
}

impl SprtState {
    fn new(test: Sprt, results: &Pentanomial) -> Self {
        let (lower, upper) = test.bounds();
        Self { test, llr: test.llr(results), lower, upper, verdict: test.verdict(results) }
    }
}

impl fmt::Display for SprtState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { test: Sprt { elo0, elo1, .. }, llr, lower, upper, verdict } = self;
        write!(f, "LLR {llr:.2} ({lower:.2}, {upper:.2}) for Elo [{elo0}, {elo1}]: ")?;
        match verdict {
            Some(Verdict::H1) => write!(f, "H1 accepted, the gain is more than {elo0}"),
            Some(Verdict::H0) => write!(f, "H0 accepted, the gain is less than {elo1}"),
            None => write!(f, "no verdict yet"),
        }
    }
}
