//! Lists of moves, whose lengths differ thirtyfold, in tensors of a few shapes.
//!
//! Padding each list to the longest would be mostly waste. One flat list would need atomic sums
//! in the backward pass, which many GPUs lack. So each list is cut into tiles of a fixed number
//! of moves, and a tile is one row of work.

use burn::tensor::{IndexingUpdateOp, Tensor};
use pathozero_rules::PolicyIndices;
use rayon::prelude::*;

use crate::tensors::indices;

const TILE_MOVES: usize = 32;
/// The places of a move are padded to a multiple of this.
const PLACES_STEP: usize = 16;

/// The moves of a batch, which has a list of them for each example.
pub(super) struct Tiles {
    /// The moves of each example, once they are padded to the longest list.
    pub row_len: usize,
    places_per_move: usize,
    /// The example of each tile.
    owners: Vec<i32>,
    /// Where each tile is among the padded lists. Those that are only padding come after them all.
    slots: Vec<i32>,
    /// Indexed `[tile][move][place]`. Padding points just past the outputs.
    places: Vec<i32>,
}

impl Tiles {
    /// For a network that has `outputs` numbers for each example.
    pub fn new(lists: &[&PolicyIndices], outputs: usize) -> Self {
        let tiles_of = |list: &PolicyIndices| list.moves().len().div_ceil(TILE_MOVES);
        let tiles: Vec<(usize, usize)> = (lists.iter().enumerate())
            .flat_map(|(owner, list)| (0..tiles_of(list)).map(move |rank| (owner, rank)))
            .collect();
        let row_tiles = lists.iter().map(|list| tiles_of(list)).fold(1, usize::max);
        let row_tiles = row_tiles.next_power_of_two();
        let most_places = lists.iter().flat_map(|list| list.moves().map(<[_]>::len));
        let places_per_move = most_places.fold(1, usize::max).next_multiple_of(PLACES_STEP);

        let (count, tile_len) = (tiles.len().next_power_of_two(), TILE_MOVES * places_per_move);
        let mut places = vec![outputs as i32; count * tile_len];
        places.par_chunks_mut(tile_len).zip(&tiles).for_each(|(tile, &(owner, rank))| {
            let moves = lists[owner].moves().skip(rank * TILE_MOVES);
            for (padded, places) in tile.chunks_mut(places_per_move).zip(moves) {
                padded.iter_mut().zip(places).for_each(|(padded, &place)| *padded = place as i32);
            }
        });
        let (mut owners, mut slots): (Vec<_>, Vec<_>) = (tiles.iter())
            .map(|&(owner, rank)| (owner as i32, (owner * row_tiles + rank) as i32))
            .unzip();
        owners.resize(count, 0);
        slots.resize(count, (lists.len() * row_tiles) as i32);
        Self { row_len: row_tiles * TILE_MOVES, places_per_move, owners, slots, places }
    }

    /// A padded row of logits for each example. [`PolicyIndices::logits`] is its twin on the CPU.
    pub fn logits(self, outputs: Tensor<2>) -> Tensor<2> {
        let ([examples, width], device) = (outputs.dims(), outputs.device());
        let count = self.owners.len();
        let by_tile = |rows, width| indices(rows, [count, 1], &device).expand([count, width]);

        let outputs = Tensor::cat(vec![outputs, Tensor::zeros([examples, 1], &device)], 1);
        let places = indices(self.places, [count, TILE_MOVES * self.places_per_move], &device);
        let terms = outputs.gather(0, by_tile(self.owners, width + 1)).gather(1, places);
        let sums = terms.reshape([count, TILE_MOVES, self.places_per_move]).sum_dim(2);
        let logits = sums.reshape([count, TILE_MOVES]);

        let slots = examples * self.row_len / TILE_MOVES;
        Tensor::zeros([slots + 1, TILE_MOVES], &device)
            .scatter(0, by_tile(self.slots, TILE_MOVES), logits, IndexingUpdateOp::Add)
            .narrow(0, 0, slots)
            .reshape([examples, self.row_len])
    }
}
