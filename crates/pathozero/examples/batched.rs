//! Your own network in batched self-play. This one knows nothing and costs nothing, so the rate is
//! the most that a real one could be fed.
//!
//! `cargo run --release --example batched -- --out runs/batched --games 2000`

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use clap::Parser;
use pathozero::{BatchEvaluator, SelfPlay, ShardWriter};

static LEAVES: AtomicUsize = AtomicUsize::new(0);

#[derive(Parser)]
struct Options {
    /// The folder for the shards
    #[arg(long)]
    out: PathBuf,
    #[arg(long, default_value_t = 2000)]
    games: u64,
}

fn main() -> anyhow::Result<()> {
    let Options { out, games } = Options::parse();
    let network: BatchEvaluator = BatchEvaluator::new(256, |batch| {
        // A real one would fill `batch.policy` and `batch.values`, which hold zeros.
        LEAVES.fetch_add(batch.values.len(), Ordering::Relaxed);
        Ok(())
    });

    let started = Instant::now();
    let mut shards = ShardWriter::new(out)?;
    SelfPlay::games(games).play(&network.explorer(32), &mut shards)?;
    shards.finish()?;
    let (leaves, seconds) = (LEAVES.load(Ordering::Relaxed), started.elapsed().as_secs_f64());
    println!("{leaves} leaves in {seconds:.3} s");
    Ok(())
}
