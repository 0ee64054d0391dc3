//! `pathozero data`

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use pathozero_data::Split;
use pathozero_data::dataset::{self, Amount, Grouping, Import, Imported, Statistics};
use pathozero_rules::Position;

use super::export::Arrays;
use crate::options::{RuleOptions, Shards, values};
use crate::terminal::{Bar, print, print_json};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Turn SGF records into shards, and list the records that are bad
    Import {
        /// Read these SGF files, or the SGF files in these folders
        #[arg(required = true, value_name = "SGF")]
        records: Vec<PathBuf>,
        /// Write into this folder, which must be new or empty
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Make samples of the set-up choices too
        #[arg(long)]
        with_setup: bool,
        #[command(flatten)]
        rules: RuleOptions,
    },
    /// Count what a data set holds
    Stats {
        #[command(flatten)]
        shards: Shards,
        /// Print the counts as JSON
        #[arg(long)]
        json: bool,
    },
    /// Copy each game to OUT/training or OUT/validation
    Split {
        #[command(flatten)]
        shards: Shards,
        /// Write into this folder, which must be new or empty
        #[arg(long)]
        out: PathBuf,
        /// Hold out this share of the games, from 0 to 1
        #[arg(long, value_name = "SHARE", default_value_t = Split::DEFAULT_SHARE,
              value_parser = values::share)]
        validation_share: f64,
    },
    /// Check the checksums and the targets, and name each bad shard
    Verify {
        #[command(flatten)]
        shards: Shards,
    },
    /// Write .npz files, just as `export npz` does
    Export(Arrays),
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Import { records, out, with_setup, rules } => {
                import(Import { rules: rules.rules(), with_setup }, &records, &out)
            }
            Self::Stats { shards, json } => stats(&shards, json),
            Self::Split { shards, out, validation_share } => {
                split(&shards, Split { validation_share }, &out)
            }
            Self::Verify { shards } => verify(&shards),
            Self::Export(arrays) => arrays.run(),
        }
    }
}

fn import(import: Import, records: &[PathBuf], out: &Path) -> anyhow::Result<()> {
    let Imported { games, samples, unfinished, duplicates, bad } =
        import.run(records, out, &Bar::new()?)?;
    bad.iter().try_for_each(print)?;
    print(format!("{}: {games} games, {samples} samples", out.display()))?;
    print(format!("skipped: {unfinished} unfinished, {duplicates} repeated, {} bad", bad.len()))?;
    anyhow::ensure!(games > 0, "no finished game was found");
    Ok(())
}

fn stats(shards: &Shards, json: bool) -> anyhow::Result<()> {
    let counts = dataset::statistics(&shards.open()?, &Grouping::PATHOGEN, &Bar::new()?)?;
    if json { print_json(&counts) } else { Ok(print_statistics(&counts)?) }
}

fn split(shards: &Shards, split: Split, out: &Path) -> anyhow::Result<()> {
    let divided = dataset::split::<Position>(&shards.open()?, split, out, &Bar::new()?)?;
    for (name, amount) in [("training", divided.training), ("validation", divided.validation)] {
        let Amount { games, samples } = amount;
        print(format!("{}: {games} games, {samples} samples", out.join(name).display()))?;
    }
    Ok(())
}

fn verify(shards: &Shards) -> anyhow::Result<()> {
    let verified = dataset::verify::<Position>(&shards.open()?, &Bar::new()?)?;
    verified.bad_shards.iter().try_for_each(print)?;
    print(format!("good shards: {}, with {} samples", verified.good_shards, verified.samples))?;
    anyhow::ensure!(verified.bad_shards.is_empty(), "bad shards: {}", verified.bad_shards.len());
    Ok(())
}

fn print_statistics(counts: &Statistics) -> io::Result<()> {
    let bytes_a_sample = counts.bytes as f64 / counts.samples.max(1) as f64;
    print_line("shards", format!("{}, {} bytes", counts.shards, counts.bytes))?;
    print_line("samples", format!("{}, {bytes_a_sample:.1} bytes each", counts.samples))?;
    print_line("games", counts.games)?;
    print_line("positions", counts.positions)?;
    print_line("to move", listed(&counts.by_side))?;
    print_line("stage", listed(&counts.by_stage))?;
    print_line("outcome", listed(&counts.by_outcome))?;
    print_line("policy", listed(&counts.by_policy))?;
    print_line("proved", listed(counts.proved.iter().map(|proof| (proof.kind, proof.count))))
}

fn print_line(heading: &str, content: impl Display) -> io::Result<()> {
    print(format!("{heading:<11}{content}"))
}

fn listed(counts: impl IntoIterator<Item = (impl Display, impl Display)>) -> String {
    let items: Vec<_> =
        counts.into_iter().map(|(group, count)| format!("{group}: {count}")).collect();
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}
