//! `pathozero export`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use pathozero_arena::evaluation::{Exported, export};
use pathozero_inference::load_network;
use pathozero_rules::Position;

use super::data::Shards;
use crate::terminal::{Bar, print};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Write a network as an ONNX model, for a batch of any size
    Onnx {
        /// A weights file, or `net` for the bundled network
        model: PathBuf,
        /// The file to write, such as model.onnx
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Write a data set's network inputs, legal moves and targets as .npz files for numpy
    Npz(Arrays),
}

#[derive(clap::Args)]
pub struct Arrays {
    #[command(flatten)]
    shards: Shards,
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Add what this network says of each sample: a weights file, or `net` for the bundled one
    #[arg(long)]
    model: Option<PathBuf>,
    /// Samples in each file, all of which are in memory at once
    #[arg(long, value_name = "N", default_value = "8192")]
    part_samples: NonZeroUsize,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Onnx { model, out } => {
                let weights = load_network(&model)?;
                weights.save_onnx(&out)?;
                Ok(print(format!("{}: {}", out.display(), weights.architecture()))?)
            }
            Self::Npz(arrays) => arrays.run(),
        }
    }
}

impl Arrays {
    pub fn run(self) -> anyhow::Result<()> {
        let data = self.shards.open()?;
        let model = self.model.as_deref().map(load_network).transpose()?;
        let Exported { parts, samples } =
            export::<Position>(&data, model, self.part_samples, &self.out, &Bar::new()?)?;
        Ok(print(format!("{}: {samples} samples; parts: {parts}", self.out.display()))?)
    }
}
