//! Who is rated: named players, and the checkpoints of runs.

use std::path::Path;

use pathozero_files::FileError;
use pathozero_inference::PlayerSpec;
use pathozero_inference::mcts::Budget;
use pathozero_inference::players::{LoadPlayerError, Patience};

use super::recipes::Run;
use crate::layout::{BEST, NETWORKS, network_name, network_path, spread, stored_generations};
use crate::matches::Entrant;

/// A player to be rated.
pub struct Competitor {
    /// The player.
    pub entrant: Entrant,
    /// The generation of a checkpoint.
    pub(super) generation: Option<u32>,
    /// A checkpoint's run, where several are compared.
    pub(super) run: Option<Run>,
    /// Whether it stands for its run: as the best network, or failing that the newest.
    pub(super) is_best: bool,
}

impl From<Entrant> for Competitor {
    fn from(entrant: Entrant) -> Self {
        Self { entrant, generation: None, run: None, is_best: false }
    }
}

impl Competitor {
    pub(super) fn key(&self) -> u64 {
        self.entrant.identity.key()
    }
}

/// Which of a run's networks to rate, and with what search.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoints {
    /// How many generations at most. The best network is rated besides, if it is not among them.
    pub most: usize,
    /// The search for each turn.
    pub nodes: u32,
}

impl Checkpoints {
    /// Reads the networks of runs that may still be going, in the order of their generations.
    pub fn load(self, runs: &[impl AsRef<Path>]) -> Result<Vec<Competitor>, LoadPlayerError> {
        let mut competitors = Vec::new();
        for folder in runs.iter().map(AsRef::as_ref) {
            let mut checkpoints = self.of_run(folder)?;
            if runs.len() > 1 {
                let run = Run::read(folder)?;
                for Competitor { entrant, run: own, .. } in &mut checkpoints {
                    entrant.name = folder.join(&entrant.name).display().to_string();
                    *own = Some(run.clone());
                }
            }
            competitors.extend(checkpoints);
        }
        competitors.sort_by_key(|competitor| competitor.generation.unwrap_or(u32::MAX));
        Ok(competitors)
    }

    /// The newest comes first.
    fn of_run(self, run: &Path) -> Result<Vec<Competitor>, LoadPlayerError> {
        // Read before the list is made, so that a run in progress cannot have a newer best.
        let mut best = self.competitor(None, &run.join(BEST))?;
        let all = stored_generations(run)?;
        let chosen = spread(all.clone(), self.most.max(best.is_none().into()));
        let mut competitors = Vec::new();
        for generation in all.into_iter().rev() {
            let is_chosen = chosen.contains(&generation);
            if (is_chosen || best.is_some())
                && let Some(competitor) =
                    self.competitor(Some(generation), &network_path(run, generation))?
            {
                let is_best = best.take_if(|best| best.key() == competitor.key()).is_some();
                if is_best || is_chosen {
                    competitors.push(Competitor { is_best, ..competitor });
                }
            }
        }
        competitors.splice(..0, best);
        let best = competitors.iter().position(|competitor| competitor.is_best).unwrap_or(0);
        let none =
            || FileError::new(run, format!("holds no {BEST}, and no generation in {NETWORKS}/"));
        competitors.get_mut(best).ok_or_else(none)?.is_best = true;
        Ok(competitors)
    }

    /// `None` if the file is not there, as when a run in progress has just pruned it.
    fn competitor(
        self,
        generation: Option<u32>,
        path: &Path,
    ) -> Result<Option<Competitor>, LoadPlayerError> {
        let search = Budget::nodes(self.nodes).into();
        let spec = PlayerSpec::Net { model: Some(path.to_owned()), search };
        let mut entrant = match Entrant::load(&spec, &Patience::default()) {
            Err(_) if !path.exists() => return Ok(None),
            loaded => loaded?,
        };
        entrant.name = generation.map_or("best".into(), network_name);
        Ok(Some(Competitor { generation, ..entrant.into() }))
    }
}
