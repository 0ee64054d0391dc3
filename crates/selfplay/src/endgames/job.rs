//! Pathogen endgames into a folder, as a job that resumes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pathozero_data::GameId;
use pathozero_files::FileError;
use pathozero_inference::PlayerSpec;
use pathozero_inference::players::Patience;
use pathozero_jobs::Progress;
use pathozero_rules::{History, Position, Rules, derive_seed, sgf};
use pathozero_weights::Weights;
use serde_json::json;

use super::folder::Folder;
use super::{Census, EndgameError, Kind, Quotas, Source, hasty_player};
use crate::records::CountedRecords;

/// Where a job's games come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// The [`hasty_player`] plays them.
    Hasty,
    /// This player plays them.
    Player(PlayerSpec),
    /// They are the records at or under a path, replayed by these rules.
    Records(PathBuf, Rules),
}

/// What `pathozero endgames` does.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    /// The source games.
    pub origin: Origin,
    /// The mix of endgames.
    pub quotas: Quotas,
    /// The network that steers deep proofs.
    pub guide: Arc<Weights>,
    /// How many the folder should hold in the end.
    pub count: usize,
    /// Decides the games that are played.
    pub seed: u64,
    /// The folder for the shards.
    pub out: PathBuf,
    /// The folder for a record of each endgame, if they are wanted.
    pub sgf: Option<PathBuf>,
}

impl Job {
    /// Adds what the folder lacks, and counts what it then holds. Whatever was found is saved, even
    /// if the job is interrupted or a quota cannot be filled.
    pub fn run(
        &self,
        patience: &Patience,
        progress: &dyn Progress,
    ) -> Result<Census, EndgameError> {
        self.quotas.validate()?;
        let seed = self.seed;
        match &self.origin {
            Origin::Hasty => {
                self.mine(&Source::Played { player: &hasty_player, seed }, "hasty play", progress)
            }
            Origin::Player(spec) => {
                let factory = spec.load_with(patience)?;
                let weights = factory.fingerprint().map(|hash| format!(" (weights {hash:016x})"));
                let name = format!("{spec}{}", weights.unwrap_or_default());
                self.mine(&Source::Played { player: &|| factory.explorer(), seed }, &name, progress)
            }
            Origin::Records(path, rules) => {
                let games = read_games(path, *rules, progress)?;
                let ids: Vec<u64> = games.iter().map(|game| GameId::of(game).0).collect();
                let name = format!("{} records ({:016x})", games.len(), derive_seed(&ids));
                self.mine(&Source::Recorded(&games), &name, progress)
            }
        }
    }

    fn mine(
        &self,
        source: &Source<'_, Position>,
        source_name: &str,
        progress: &dyn Progress,
    ) -> Result<Census, EndgameError> {
        if progress.interrupted() {
            return Ok(Census::default());
        }
        let sgf =
            self.sgf.as_ref().map(|folder| CountedRecords::place(folder, &self.out)).transpose()?;
        let mut settings =
            json!({"source": source_name, "seed": self.seed, "quotas": self.quotas, "sgf": sgf});
        if self.quotas.is_deep() {
            settings["model"] = format!("{:016x}", self.guide.fingerprint()).into();
        } else if let Some(quotas) = settings["quotas"].as_object_mut() {
            // Folders of the first version know no deep results.
            for kind in Kind::all().filter(|kind| !kind.proved().is_exact()) {
                quotas.remove(kind.name());
            }
        }
        let (mut folder, mut collection) = Folder::open(&self.out, self.sgf.as_deref(), settings)?;
        if source.games().is_some() {
            folder.rewind_for(self.count, &mut collection);
        }
        progress
            .begin("Mining endgames", self.count.saturating_sub(collection.census.total()) as u64);
        let result =
            collection.fill(source, &self.guide, &self.quotas, self.count, progress, |seam| {
                folder.add(seam)
            });
        folder.save()?;
        result.map(|()| collection.census)
    }
}

/// Notes each bad record, and goes on without it.
fn read_games(
    path: &Path,
    rules: Rules,
    progress: &dyn Progress,
) -> Result<Vec<History<Position>>, FileError> {
    let files = sgf::files_in(path)?;
    progress.begin("Reading records", files.len() as u64);
    let mut games = Vec::new();
    for file in files.iter().take_while(|_| !progress.interrupted()) {
        for record in sgf::read_file(file, rules) {
            match record {
                Ok(record) => games.push(record.game),
                Err(error) => progress.note(&format!("skipped {error}")),
            }
        }
        progress.advance(1);
    }
    if games.is_empty() && !progress.interrupted() {
        return Err(FileError::new(path, "holds no game that can be replayed"));
    }
    Ok(games)
}
