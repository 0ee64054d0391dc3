//! A run's data: what each generation makes, and which of it is trained on.

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use pathozero_data::{Heads, Sample, Schedule, Source, ValidationSource, read_shard};
use pathozero_files::FileError;
use pathozero_rules::Game;

use crate::recipe::RunRecipe;

/// A kind of data, with a folder of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stock {
    Games,
    Endgames,
    /// Games that are played only to validate on, while none are trained on.
    ValidationGames,
}

impl Stock {
    pub const ALL: [Self; 3] = [Self::Games, Self::ValidationGames, Self::Endgames];

    pub const fn folder(self) -> &'static str {
        match self {
            Self::Games => RunRecipe::GAMES,
            Self::Endgames => RunRecipe::ENDGAMES,
            Self::ValidationGames => "validation-games",
        }
    }
}

/// One shard's worth of a generation's games or endgames.
#[derive(Clone)]
pub(super) struct Lot {
    pub stock: Stock,
    pub path: PathBuf,
    pub indices: Range<u64>,
}

impl Lot {
    /// Those of its samples that count as the generation's games: all or none.
    pub fn trained_games<'a, T>(&self, samples: &'a [T]) -> &'a [T] {
        if self.stock == Stock::Games { samples } else { &[] }
    }

    /// Its samples, if its shard has been made. One that is bad goes to `tell`, and counts as missing.
    pub fn made<G: Game>(&self, tell: impl FnOnce(&str)) -> Option<Vec<Sample<G>>> {
        let complain = |bad: &FileError| tell(&format!("{bad}; making it again"));
        self.path.exists().then(|| read_shard(&self.path).inspect_err(complain).ok()).flatten()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Stocks<'a> {
    pub recipe: &'a RunRecipe,
    pub folder: &'a Path,
}

impl Stocks<'_> {
    /// How many games or endgames a generation makes: none of a kind that it does not train on.
    pub fn amount(self, stock: Stock, generation: u32) -> u64 {
        let RunRecipe { selfplay, endgames, validation, .. } = self.recipe;
        let endgame_share = self.endgame_share(generation);
        let (full, share) = match stock {
            Stock::Games => (selfplay.games, 1.0 - endgame_share),
            Stock::Endgames => (endgames.count, endgame_share),
            Stock::ValidationGames
                if endgame_share >= 1.0 && validation.follow.covers(RunRecipe::GAMES) =>
            {
                (selfplay.games, validation.share)
            }
            Stock::ValidationGames => return 0,
        };
        let is_scaled = stock == Stock::ValidationGames || self.recipe.scales_amounts();
        let amount =
            (f64::from(full) * if is_scaled { share } else { share.ceil() }).round() as u64;
        amount.max((share > 0.0).into())
    }

    pub fn lots(self, stock: Stock, generation: u32) -> impl Iterator<Item = Lot> {
        let per_shard = match stock {
            Stock::Games | Stock::ValidationGames => u64::from(self.recipe.selfplay.per_shard),
            Stock::Endgames => u64::from(self.recipe.endgames.per_shard),
        };
        let amount = self.amount(stock, generation);
        (0..amount.div_ceil(per_shard)).map(move |lot| Lot {
            stock,
            path: self.shard(stock, generation, lot),
            indices: lot * per_shard..amount.min((lot + 1) * per_shard),
        })
    }

    /// The generation that made a file, if it is one of the run's own shards.
    pub fn generation_of(self, stock: Stock, file: &Path) -> Option<u32> {
        let (generation, lot) = file.file_stem()?.to_str()?.split_once('-')?;
        let (generation, lot) = (generation.parse().ok()?, lot.parse().ok()?);
        (file == self.shard(stock, generation, lot)).then_some(generation)
    }

    /// All of a generation's lots, in the order that numbers its tasks.
    pub fn tasks(self, generation: u32) -> Vec<Lot> {
        Stock::ALL.into_iter().flat_map(|stock| self.lots(stock, generation)).collect()
    }

    /// What a generation trains and validates on.
    pub fn sources(self, generation: u32) -> (Vec<Source>, Vec<ValidationSource>) {
        let endgame_share = self.endgame_share(generation);
        let (mut training, mut validation) = (Vec::new(), Vec::<ValidationSource>::new());
        for (stock, name, share) in [
            (Stock::Games, RunRecipe::GAMES, 1.0 - endgame_share),
            (Stock::Endgames, RunRecipe::ENDGAMES, endgame_share),
            (Stock::ValidationGames, RunRecipe::GAMES, 0.0),
        ] {
            let lots = self.window(generation).flat_map(|past| self.lots(stock, past));
            let shards: Vec<_> = lots.map(|lot| lot.path).collect();
            if shards.is_empty() || validation.iter().any(|source| source.name == name) {
                continue;
            }
            let (name, heads, whole) =
                (name.to_owned(), Heads::BOTH, stock == Stock::ValidationGames);
            validation.push(ValidationSource {
                name: name.clone(),
                shards: shards.clone(),
                heads,
                whole,
            });
            if !whole {
                training.push(Source {
                    name,
                    shards,
                    weight: Schedule::Constant(share),
                    heads,
                    whole,
                });
            }
        }
        (training, validation)
    }

    /// The generations whose shards this one trains on. It never moves back.
    pub fn window(self, generation: u32) -> RangeInclusive<u32> {
        let replay = &self.recipe.replay;
        let length = (f64::from(generation) * replay.window).ceil() as u32;
        generation + 1 - length.clamp(1, replay.max_generations)..=generation
    }

    fn shard(self, stock: Stock, generation: u32, lot: u64) -> PathBuf {
        self.folder.join(stock.folder()).join(format!("{generation:04}-{lot:04}.shard"))
    }

    fn endgame_share(self, generation: u32) -> f64 {
        self.recipe.endgames.share.at(generation.into())
    }
}
