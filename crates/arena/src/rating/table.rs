//! Ratings for people to read.

use std::fmt;

use super::{Confirmation, Rating, Ratings, RecipeRating};
use crate::stats::EloEstimate;

/// A table of the players, the strongest first, and then the recipes and the confirmation.
impl fmt::Display for Ratings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut ratings: Vec<&Rating> = self.ratings.iter().collect();
        ratings.sort_by(|a, b| b.elo.total_cmp(&a.elo));
        write!(f, "{:>6}  {:^16}  {:>6}  Player", "Elo", "95% interval", "Games")?;
        for rating @ Rating { player, games, .. } in ratings {
            let elo =
                if *player == self.anchor { origin("anchor") } else { columns(rating.into()) };
            write!(f, "\n{elo}  {games:>6}  {player}")?;
            for (count, how) in [(rating.forfeits, "lost"), (rating.wins_by_forfeit, "won")] {
                if count > 0 {
                    write!(f, "  ({count} {how} by forfeit)")?;
                }
            }
        }
        if !self.recipes.is_empty() {
            self.write_recipes(f)?;
        }
        self.confirmation.iter().try_for_each(|confirmation| write!(f, "\n\n{confirmation}"))
    }
}

impl Ratings {
    fn write_recipes(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let interval = "95% interval";
        write!(
            f,
            "\n\n{:>6}  {interval:^16}  {:>6}  {interval:^16}  Runs of one recipe",
            "Mean", "Gap"
        )?;
        for RecipeRating { runs, rating, against_first } in &self.recipes {
            let gap = against_first.map_or(origin("first"), columns);
            write!(
                f,
                "\n{}  {gap}  {}",
                columns(*rating),
                Vec::from_iter(runs.clone()).join(", ")
            )?;
        }
        match self.seed_deviation {
            Some(elo) => write!(
                f,
                "\nThe intervals include the luck of the seeds, whose standard deviation is {elo:.0} Elo."
            ),
            None => write!(
                f,
                "\nNo recipe has two seeds, so the intervals leave out the luck of the seeds."
            ),
        }
    }
}

impl fmt::Display for Confirmation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { winner, rated_lead, fresh, confirmed } = self;
        let verdict = if *confirmed { "confirms" } else { "does not confirm" };
        writeln!(f, "{winner} is rated {rated_lead:.0} Elo above {}.", fresh.opponent)?;
        let elo = EloEstimate::from(fresh);
        write!(
            f,
            "In {} fresh games its lead is {elo}, which {verdict} that it is stronger.",
            fresh.games
        )
    }
}

fn columns(EloEstimate { elo, low, high }: EloEstimate) -> String {
    let [elo, low, high] = [elo, low, high].map(|elo| elo.round() as i64);
    format!("{elo:+6}  {:^16}", format!("{low:+5} to {high:+5}"))
}

/// The columns of what the others are measured from.
fn origin(name: &str) -> String {
    format!("{:+6}  {name:^16}", 0)
}
