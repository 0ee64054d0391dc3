//! The networks of a run, as players.

use std::cmp::Reverse;
use std::path::Path;

use pathozero_files::{FileError, files_in};
use pathozero_inference::PlayerSpec;
use pathozero_inference::mcts::Budget;
use pathozero_inference::players::{LoadPlayerError, Patience};

use super::Competitor;
use crate::arena::Entrant;
use crate::layout::{BEST, NETWORKS, generation_of, network_name, network_path};

/// Which of a run's networks to rate, and with what search.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoints<'a> {
    /// The run's folder, which may still be in use.
    pub run: &'a Path,
    /// How many generations at most. The best network is rated besides, if it is not among them.
    pub most: usize,
    /// The search for each turn.
    pub nodes: u32,
}

impl Checkpoints<'_> {
    /// Reads the networks, oldest first.
    pub fn load(&self) -> Result<Vec<Competitor>, LoadPlayerError> {
        // Read before the list is made, so that a run in progress cannot have a newer best.
        let mut best = self.competitor(None, &self.run.join(BEST))?;
        let all = self.generations()?;
        let chosen = spread(all.clone(), self.most);
        let mut competitors = Vec::new();
        for generation in all.into_iter().rev() {
            let is_chosen = chosen.contains(&generation);
            if (is_chosen || best.is_some())
                && let Some(competitor) =
                    self.competitor(Some(generation), &network_path(self.run, generation))?
            {
                let is_best = |best: &mut Competitor| best.key() == competitor.key();
                if best.take_if(is_best).is_some() || is_chosen {
                    competitors.push(competitor);
                }
            }
        }
        competitors.reverse();
        competitors.extend(best);
        if competitors.is_empty() {
            let cause = format!("holds no {BEST}, and no generation in {NETWORKS}/");
            return Err(FileError::new(self.run, cause).into());
        }
        Ok(competitors)
    }

    fn generations(&self) -> Result<Vec<u32>, FileError> {
        let folder = self.run.join(NETWORKS);
        let files = if folder.exists() { files_in(&folder)? } else { Vec::new() };
        let mut generations: Vec<_> = files.iter().filter_map(|file| generation_of(file)).collect();
        generations.sort_unstable();
        Ok(generations)
    }

    /// `None` if the file is not there, as when a run in progress has just pruned it.
    fn competitor(
        &self,
        generation: Option<u32>,
        path: &Path,
    ) -> Result<Option<Competitor>, LoadPlayerError> {
        let budget = Budget { nodes: Some(self.nodes), time: None };
        let spec = PlayerSpec::Net { model: Some(path.to_owned()), search: budget.into() };
        let mut entrant = match Entrant::load(&spec, &Patience::default()) {
            Err(_) if !path.exists() => return Ok(None),
            loaded => loaded?,
        };
        entrant.name = generation.map_or("best".into(), network_name);
        Ok(Some(Competitor { entrant, generation }))
    }
}

/// The newest of ascending `generations`, and then those that the highest powers of two divide.
/// They are well spread, and most of them are chosen again when the run has grown.
fn spread(mut generations: Vec<u32>, most: usize) -> Vec<u32> {
    let newest = generations.last().copied();
    generations.sort_by_key(|&it| Reverse((Some(it) == newest, it.trailing_zeros(), Reverse(it))));
    generations.truncate(most);
    generations
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_the_newest_and_round_numbers() {
        assert_eq!(spread((1..=35).collect(), 6), [35, 32, 16, 8, 24, 4]);
        assert_eq!(spread((1..=41).collect(), 6), [41, 32, 16, 8, 24, 40]);
        assert_eq!(spread(vec![0, 1], 1), [1]);
        assert_eq!(spread(vec![1, 2, 3], 9).len(), 3);
    }
}
