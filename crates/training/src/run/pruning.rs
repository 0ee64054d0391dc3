//! Removing the networks and the shards that a long run has outgrown. No other file is touched.

use std::fs;
use std::path::Path;

use pathozero_arena::layout::{network_path, spread, stored_generations};
use pathozero_files::{AtPath, FileError, files_in};

use super::folder::State;
use super::replay::{Stock, Stocks};

/// Applies the recipe's `[storage]` to a run that has committed `state`.
pub(super) fn prune(stocks: Stocks<'_>, state: &State) -> Result<(), FileError> {
    let storage = &stocks.recipe.storage;
    if storage.max_networks > 0 {
        thin_networks(stocks.folder, state, storage.max_networks as usize)?;
    }
    if storage.max_shard_generations > 0 {
        let next = state.generation + 1;
        let oldest_wanted = next.saturating_sub(storage.max_shard_generations);
        remove_shards_before(stocks, oldest_wanted.min(*stocks.window(next).start()))?;
    }
    Ok(())
}

fn thin_networks(run: &Path, state: &State, most: usize) -> Result<(), FileError> {
    let mut generations = stored_generations(run)?;
    // A kill may have left the next one's, which must not pass for the newest.
    generations.retain(|&generation| generation <= state.generation);
    let kept = spread(generations.clone(), most);
    let is_needed = |it: u32| {
        it == state.best_generation
            || state.earlier_best.contains(&it)
            || it == 0 && state.guards_start
    };
    generations.retain(|it| !is_needed(*it) && !kept.contains(it));
    generations.into_iter().try_for_each(|generation| remove(&network_path(run, generation)))
}

fn remove_shards_before(stocks: Stocks<'_>, oldest_kept: u32) -> Result<(), FileError> {
    for stock in Stock::ALL {
        let folder = stocks.folder.join(stock.folder());
        let files = if folder.exists() { files_in(&folder)? } else { Vec::new() };
        for file in files {
            if stocks.generation_of(stock, &file).is_some_and(|made_in| made_in < oldest_kept) {
                remove(&file)?;
            }
        }
    }
    Ok(())
}

fn remove(file: &Path) -> Result<(), FileError> {
    fs::remove_file(file).at(file)
}
