//! The replay buffer: the shards that each generation makes, and which of them are trained on.

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use pathozero_data::{Heads, Sample, Schedule, Source, ValidationSource, read_shard};
use pathozero_files::{FileError, files_in, remove};
use pathozero_jobs::Progress;
use pathozero_rules::Game;
use pathozero_selfplay::Totals;

use crate::dataset::Sources;
use crate::recipe::RunRecipe;

/// A kind of shard, with a folder of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Games,
    /// Games that are played only to validate on, while none are trained on.
    ValidationGames,
    Endgames,
}

impl Kind {
    pub const GAMES: [Self; 2] = [Self::Games, Self::ValidationGames];
    pub const ALL: [Self; 3] = [Self::Games, Self::ValidationGames, Self::Endgames];

    pub const fn folder(self) -> &'static str {
        match self {
            Self::Games => RunRecipe::GAMES,
            Self::ValidationGames => "validation-games",
            Self::Endgames => RunRecipe::ENDGAMES,
        }
    }
}

/// A shard that a generation makes.
pub(super) struct Shard {
    pub kind: Kind,
    pub generation: u32,
    /// Which of the generation's games or endgames it holds.
    pub indices: Range<u64>,
    pub path: PathBuf,
}

/// The first games of a shard.
pub(super) struct PartialShard<G: Game> {
    pub generation: u32,
    pub indices: Range<u64>,
    pub samples: Vec<Sample<G>>,
}

impl Shard {
    pub const fn size(&self) -> u64 {
        self.indices.end - self.indices.start
    }

    /// Its samples, if it has been made. A bad file is noted, and counts as missing.
    pub fn find<G: Game>(&self, progress: &dyn Progress) -> Option<Vec<Sample<G>>> {
        let complain = |bad: &FileError| progress.note(&format!("{bad}; making it again"));
        self.path.exists().then(|| read_shard(&self.path).inspect_err(complain).ok()).flatten()
    }

    /// Pairs it with the games that it has: all if its file is there, or else those of `begun` if
    /// they are its own.
    pub fn resume<G: Game>(
        self,
        begun: &mut Option<PartialShard<G>>,
        progress: &dyn Progress,
    ) -> (Self, PartialShard<G>) {
        let Self { generation, indices: Range { start, end }, .. } = self;
        // A generation plays only one kind of games, so their numbers tell its shards apart.
        let is_own = |it: &mut PartialShard<G>| {
            (it.generation, it.indices.start) == (generation, start) && it.indices.end < end
        };
        let whole = |samples| PartialShard { generation, indices: start..end, samples };
        let empty = PartialShard { generation, indices: start..start, samples: Vec::new() };
        let done = self.find(progress).map(whole).or_else(|| begun.take_if(is_own));
        (self, done.unwrap_or(empty))
    }

    /// Counts its samples, if they are games to train on.
    pub fn count<G: Game>(&self, samples: &[Sample<G>], totals: &mut Totals) {
        if self.kind == Kind::Games {
            totals.add(samples);
        }
    }
}

/// It lives on disk, and its content follows from the recipe and the generation alone.
#[derive(Clone, Copy)]
pub(super) struct ReplayBuffer<'a> {
    pub recipe: &'a RunRecipe,
    pub run: &'a Path,
}

impl ReplayBuffer<'_> {
    /// How many games or endgames a generation makes: none of a kind that it does not train on.
    pub fn amount(self, kind: Kind, generation: u32) -> u64 {
        let RunRecipe { selfplay, endgames, validation, .. } = self.recipe;
        let endgame_share = endgames.share.at(generation.into());
        let validates_only = endgame_share >= 1.0 && validation.follow.covers(RunRecipe::GAMES);
        let (full, share) = match kind {
            Kind::Games => (selfplay.games, 1.0 - endgame_share),
            Kind::ValidationGames if validates_only => (selfplay.games, validation.share),
            Kind::ValidationGames => return 0,
            Kind::Endgames => (endgames.count.at(generation), endgame_share),
        };
        let is_scaled = kind == Kind::ValidationGames || self.recipe.scales_amounts();
        let scale = if is_scaled { share } else { share.ceil() };
        ((f64::from(full) * scale).round() as u64).max((share > 0.0).into())
    }

    pub fn shards(self, kinds: &[Kind], generation: u32) -> impl Iterator<Item = Shard> {
        kinds.iter().flat_map(move |&kind| {
            let per_shard = u64::from(match kind {
                Kind::Games | Kind::ValidationGames => self.recipe.selfplay.per_shard,
                Kind::Endgames => self.recipe.endgames.per_shard,
            });
            let amount = self.amount(kind, generation);
            (0..amount.div_ceil(per_shard)).map(move |number| Shard {
                kind,
                generation,
                indices: number * per_shard..amount.min((number + 1) * per_shard),
                path: self.path(kind, generation, number),
            })
        })
    }

    /// All of a generation's shards, in the order that numbers its tasks.
    pub fn tasks(self, generation: u32) -> Vec<Shard> {
        self.shards(&Kind::ALL, generation).collect()
    }

    /// What a generation trains and validates on.
    pub fn sources(self, generation: u32) -> Sources {
        let endgame_share = self.recipe.endgames.share.at(generation.into());
        let mut sources = Sources::default();
        for (kind, name, share) in [
            (Kind::Games, RunRecipe::GAMES, 1.0 - endgame_share),
            (Kind::Endgames, RunRecipe::ENDGAMES, endgame_share),
            (Kind::ValidationGames, RunRecipe::GAMES, 0.0),
        ] {
            let kinds = &[kind];
            let shards = self.window(generation).flat_map(|past| self.shards(kinds, past));
            let shards: Vec<_> = shards.map(|shard| shard.path).collect();
            if shards.is_empty() || sources.validation.iter().any(|source| source.name == name) {
                continue;
            }
            let (heads, whole) = (Heads::BOTH, kind == Kind::ValidationGames);
            if !whole {
                let (shards, weight) = (shards.clone(), Schedule::Constant(share));
                sources.training.push(Source { name: name.into(), shards, weight, heads, whole });
            }
            sources.validation.push(ValidationSource { name: name.into(), shards, heads, whole });
        }
        sources
    }

    /// Removes the shards that neither `[storage]` nor the `next` generation wants, and no other file.
    pub fn evict(self, next: u32) -> Result<(), FileError> {
        let oldest_kept = match self.recipe.storage.max_shard_generations {
            0 => return Ok(()),
            most => next.saturating_sub(most).min(*self.window(next).start()),
        };
        for kind in Kind::ALL {
            let folder = self.run.join(kind.folder());
            for file in if folder.exists() { files_in(&folder)? } else { Vec::new() } {
                if self.generation_of(kind, &file).is_some_and(|made_in| made_in < oldest_kept) {
                    remove(&file)?;
                }
            }
        }
        Ok(())
    }

    /// The generations whose shards this one trains on. It never moves back.
    fn window(self, generation: u32) -> RangeInclusive<u32> {
        let replay = &self.recipe.replay;
        let length = (f64::from(generation) * replay.window).ceil() as u32;
        generation + 1 - length.clamp(1, replay.max_generations)..=generation
    }

    fn path(self, kind: Kind, generation: u32, number: u64) -> PathBuf {
        self.run.join(kind.folder()).join(format!("{generation:04}-{number:04}.shard"))
    }

    /// The generation that made a file, if it is one of the run's own shards.
    fn generation_of(self, kind: Kind, file: &Path) -> Option<u32> {
        let (generation, number) = file.file_stem()?.to_str()?.split_once('-')?;
        let (generation, number) = (generation.parse().ok()?, number.parse().ok()?);
        (file == self.path(kind, generation, number)).then_some(generation)
    }
}
