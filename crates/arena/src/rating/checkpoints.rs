//! The networks of a run, as players.

use std::path::Path;

use pathozero_files::FileError;
use pathozero_inference::PlayerSpec;
use pathozero_inference::mcts::Budget;
use pathozero_inference::players::{LoadPlayerError, Patience};

use super::Competitor;
use crate::layout::{BEST, NETWORKS, network_name, network_path, spread, stored_generations};
use crate::matches::Entrant;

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
        let all = stored_generations(self.run)?;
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
