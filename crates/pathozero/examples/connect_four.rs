//! Your own game: Connect Four, trained by the stock loop and then tried against `rollout`.
//!
//! `cargo run --release --features train --example connect_four -- --out runs/four --minutes 5`

use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use pathozero::{
    Encoding, Game, Limit, Match, Outcome, Player, PolicyIndices, Rng, Search, Seat, Training,
};
use serde::{Deserialize, Serialize};

const ROWS: u8 = 6;
const COLUMNS: u8 = 7;
/// Each column has a spare bit on top, so that no line runs on into the next.
const COLUMN_BITS: u8 = ROWS + 1;
const PLANES: usize = 6;

/// Each seat's discs, a bit for each cell. A move is a column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct ConnectFour {
    discs: [u64; 2],
}

const fn bit(row: u8, column: u8) -> u64 {
    1 << (column * COLUMN_BITS + row)
}

const fn cell(row: u8, column: u8) -> usize {
    (row * COLUMNS + column) as usize
}

fn cells() -> impl Iterator<Item = (u8, u8)> {
    (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (row, column)))
}

fn has_four(discs: u64) -> bool {
    [1, COLUMN_BITS - 1, COLUMN_BITS, COLUMN_BITS + 1].into_iter().any(|step| {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step) != 0
    })
}

impl ConnectFour {
    /// The row in which the column's next disc lands.
    fn height(self, column: u8) -> u8 {
        ((self.discs[0] | self.discs[1]) >> (column * COLUMN_BITS)).trailing_ones() as u8
    }
}

impl Game for ConnectFour {
    type Move = u8;

    const NAME: &'static str = "connect-four";
    const ENCODING: Encoding = Encoding::new(ROWS as usize, COLUMNS as usize, PLANES, 1);
    /// The board, and its mirror image.
    const SYMMETRIES: usize = 2;

    /// Two random discs keep the games from repeating each other.
    fn start(rng: &mut Rng) -> Self {
        (0..2).fold(Self::default(), |board, _| board.after(board.random_move(rng)))
    }

    fn mover(&self) -> Seat {
        Seat::BOTH[self.turns_played() as usize % 2]
    }

    fn outcome(&self) -> Option<Outcome> {
        let last = self.mover().opponent();
        if has_four(self.discs[last.index()]) {
            return Some(Outcome::Win(last));
        }
        (self.turns_played() == u32::from(ROWS * COLUMNS)).then_some(Outcome::Draw)
    }

    fn turns_played(&self) -> u32 {
        (self.discs[0] | self.discs[1]).count_ones()
    }

    fn append_moves(&self, moves: &mut Vec<u8>) {
        if self.outcome().is_none() {
            moves.extend((0..COLUMNS).filter(|&column| self.height(column) < ROWS));
        }
    }

    fn play_unchecked(&mut self, column: u8) {
        self.discs[self.mover().index()] |= bit(self.height(column), column);
    }

    /// Each side's discs; the empty cells that would give it four; where discs land; and the rows
    /// that fall to the mover when the board fills up in turn, which decide most long games.
    fn encode(&self, planes: &mut [f32], _globals: &mut [f32]) {
        let mover = self.mover();
        let (own, other) = (self.discs[mover.index()], self.discs[mover.opponent().index()]);
        for (row, column) in cells() {
            let (here, height) = (bit(row, column), self.height(column));
            let inputs: [bool; PLANES] = [
                own & here != 0,
                other & here != 0,
                row >= height && has_four(own | here),
                row >= height && has_four(other | here),
                row == height,
                usize::from(row % 2) == mover.index(),
            ];
            planes[cell(row, column) * PLANES..][..PLANES].copy_from_slice(&inputs.map(f32::from));
        }
    }

    /// A move stands for the one output of the cell where its disc lands.
    fn index_moves(&self, moves: &[u8], indices: &mut PolicyIndices) {
        for &column in moves {
            indices.push(Self::ENCODING.cell_output(cell(self.height(column), column), 0));
            indices.end_move();
        }
    }

    fn transformed(&self, symmetry: usize) -> Self {
        let moved = |discs: u64| {
            let held = cells().filter(|&(row, column)| discs & bit(row, column) != 0);
            held.map(|(row, column)| bit(row, Self::transformed_move(column, symmetry))).sum()
        };
        Self { discs: self.discs.map(moved) }
    }

    fn transformed_move(column: u8, symmetry: usize) -> u8 {
        if symmetry == 0 { column } else { COLUMNS - 1 - column }
    }
}

/// Keys that are not named here keep the values that suit Pathogen.
const RECIPE: &str = "
network = { blocks = 2, channels = 32, hidden = 64 }
selfplay = { games = 150, simulations = 16, candidates = 4, value_scale = 0.05, lambda = 0.8, balance = 1 }
replay = { window = 0.34 }
endgames = { share = 0 }
training = { steps = 200, batch_size = 64, learning_rate = [[0, 3e-3], [30_000, 3e-4]] }
validation = { max_samples = 500, every = 200, keep = 'last' }
monitor = { pairs = 4, nodes = 32, opponent_nodes = 300 }
";

#[derive(Parser)]
struct Options {
    /// The run's folder. The same command resumes it, and more minutes extend it
    #[arg(long)]
    out: PathBuf,
    /// How long to train in all
    #[arg(long, default_value_t = 5.0)]
    minutes: f64,
    /// Count the minutes in processor time, summed over the threads
    #[arg(long)]
    cpu_time: bool,
    /// Pairs of games in the match
    #[arg(long, default_value_t = 200)]
    pairs: u32,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn main() -> anyhow::Result<()> {
    let Options { out, minutes, cpu_time, pairs, seed } = Options::parse();
    let time = Duration::try_from_secs_f64(60.0 * minutes)?;
    let model = Training::<ConnectFour>::new(&out)
        .with_recipe(RECIPE)
        .with_seed(seed)
        .with_log(|line| eprintln!("{line}"))
        .run(if cpu_time { Limit::CpuTime(time) } else { Limit::Time(time) })?;
    model.save_onnx(out.join("best.onnx"))?;

    let network = Player::search(model, Search::nodes(100));
    let rollout = Player::rollout(Search::nodes(1000));
    let result = Match::pairs(pairs).with_seed(seed).play(&network, &rollout);
    println!("The network at 100 nodes against 1,000 playouts: {result}");
    Ok(())
}
