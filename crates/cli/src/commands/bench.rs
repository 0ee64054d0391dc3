//! `pathozero bench`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pathozero_bench::{Bench, Clock, Measurement, Speeds};
use pathozero_inference::load_network;
use pathozero_rules::Position;
use pathozero_weights::{Architecture, Weights};

use crate::options::{BadUsage, Device, Threads, values};
use crate::terminal::{Bar, print, print_json};

#[derive(clap::Args)]
pub struct Args {
    /// Make this measurement alone
    #[arg(long, value_name = "NAME", value_parser = measurement())]
    only: Option<Measurement>,
    /// Residual blocks of an untrained network
    #[arg(long, value_name = "N", default_value_t = 4)]
    blocks: usize,
    /// Its channels
    #[arg(long, value_name = "N", default_value_t = 32)]
    channels: usize,
    /// Measure this network instead: a weights file, or `net` for the bundled one
    #[arg(long, value_name = "FILE", conflicts_with_all = ["blocks", "channels"])]
    model: Option<PathBuf>,
    /// Train on these shards [default: a few generated games]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Samples in a training step [default: 64, or 512 on a GPU], and leaves in a batch [default: 256]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    batch_size: Option<u32>,
    /// How long each rate is measured for
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    seconds: Duration,
    /// Divide by processor time, which a busy machine disturbs less. Speed-ups never do
    #[arg(long)]
    cpu_time: bool,
    /// Threads to compare with one [default: 2], or to feed a GPU [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Decides the games and the untrained network
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: Device,
}

fn measurement() -> impl TypedValueParser<Value = Measurement> {
    PossibleValuesParser::new(Measurement::ALL.map(Measurement::name)).try_map(|name| {
        Measurement::ALL.into_iter().find(|each| each.name() == name).ok_or("no such measurement")
    })
}

fn seconds(text: &str) -> Result<Duration, String> {
    values::seconds(text, 0.001..=3600.0)
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let weights = self.network()?;
        let device = &self.device.open()?;
        if device.is_gpu() {
            Threads { threads: self.threads }.install()?;
        }
        let bench = Bench {
            only: self.only,
            weights: &weights,
            duration: self.seconds,
            clock: if self.cpu_time { Clock::Processor } else { Clock::Wall },
            threads: self.threads.unwrap_or(2).into(),
            batch_size: self.batch_size.map(|size| size as usize),
            is_trained: self.model.is_some(),
            data: self.data.as_deref(),
            seed: self.seed,
            device,
        };
        let bar = Bar::new()?;
        let speeds = bench.run(&bar)?;
        bar.finish()?;
        if self.json {
            return print_json(&speeds);
        }
        if self.only != Some(Measurement::Host) {
            print(format!("{:24}{}", "Network", weights.architecture()))?;
        }
        Self::print_table(&speeds, bench.threads)
    }

    fn network(&self) -> anyhow::Result<Arc<Weights>> {
        if let Some(model) = &self.model {
            return Ok(load_network(model)?);
        }
        let Self { blocks, channels, .. } = *self;
        let architecture = Architecture { blocks, channels, ..Architecture::default() };
        architecture.validate().map_err(|flaw| BadUsage(flaw.to_string()))?;
        Ok(Arc::new(Weights::random::<Position>(architecture, self.seed)))
    }

    fn print_table(speeds: &Speeds, threads: usize) -> anyhow::Result<()> {
        let rate = |rate: f64| format!("{rate:.*} a second", if rate < 100.0 { 2 } else { 0 });
        let share = |share: f64| format!("{:.0}% of self-play's time", 100.0 * share);
        let count = |count: f64| format!("{count:.0}");
        let speedup = |times: f64| format!("{times:.2}× on {threads} threads");
        for (name, figure) in [
            ("Random games", speeds.random_games_per_s.map(rate)),
            ("Evaluations", speeds.evals_per_s.map(rate)),
            ("Forward passes", speeds.forward_passes_per_s.map(rate)),
            ("Training samples", speeds.train_samples_per_s.map(rate)),
            ("Self-play games", speeds.selfplay_games_per_s.map(rate)),
            ("Self-play samples", speeds.selfplay_samples_per_s.map(rate)),
            ("The network's share", speeds.selfplay_network_share.map(share)),
            ("Self-play leaves", speeds.leaves_per_s.map(rate)),
            ("Launches for a batch", speeds.launches_per_batch.map(count)),
            ("Launches for a step", speeds.launches_per_step.map(count)),
            ("Bytes for a sample", speeds.bytes_per_sample.map(count)),
            ("The host's leaves", speeds.host_leaves_per_s.map(rate)),
            (
                "From its cache",
                speeds.host_cache_share.map(|share| format!("{:.0}%", 100.0 * share)),
            ),
            ("Its batches", speeds.batch_fill.map(|fill| format!("{:.1}% full", 100.0 * fill))),
            ("Self-play's speed-up", speeds.selfplay_speedup.map(speedup)),
            ("Training's speed-up", speeds.train_speedup.map(speedup)),
        ] {
            if let Some(figure) = figure {
                print(format!("{name:24}{figure}"))?;
            }
        }
        Ok(())
    }
}
