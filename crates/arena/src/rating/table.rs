//! Ratings for people to read.

use std::fmt;

use crate::rating::{Rating, Ratings};

/// Displays ratings as a table, the strongest first.
pub struct Table<'a>(pub &'a Ratings);

impl fmt::Display for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut ratings: Vec<&Rating> = self.0.ratings.iter().collect();
        ratings.sort_by(|a, b| b.elo.total_cmp(&a.elo));
        write!(f, "{:>6}  {:^16}  {:>6}  Player", "Elo", "95% interval", "Games")?;
        for rating in ratings {
            let Rating { player, elo, elo_low, elo_high, games, .. } = rating;
            let [elo, low, high] = [elo, elo_low, elo_high].map(|elo| elo.round() as i64);
            let interval = if *player == self.0.anchor {
                "anchor".to_owned()
            } else {
                format!("{low:+5} to {high:+5}")
            };
            write!(f, "\n{elo:+6}  {interval:^16}  {games:>6}  {player}")?;
            if let Rating { forfeits: lost @ 1.., .. } = rating {
                write!(f, "  ({lost} lost by forfeit)")?;
            }
            if let Rating { wins_by_forfeit: won @ 1.., .. } = rating {
                write!(f, "  ({won} won by forfeit)")?;
            }
        }
        Ok(())
    }
}
