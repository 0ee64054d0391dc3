//! Your own self-play loop with our model: games as shards to train on, and as SGF records.
//!
//! `cargo run --release --example self_play -- --out runs/own --games 100`

use std::fs;
use std::path::PathBuf;

use clap::Parser;
use pathozero::sgf::Record;
use pathozero::{Game, History, Model, Player, Position, ShardWriter, seeded_rng};

#[derive(Parser)]
struct Options {
    /// The folder for the games
    #[arg(long)]
    out: PathBuf,
    /// A weights file [default: the bundled network]
    #[arg(long)]
    model: Option<PathBuf>,
    #[arg(long, default_value_t = 100)]
    games: u64,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn main() -> anyhow::Result<()> {
    let Options { out, model, games, seed } = Options::parse();
    let model = model.map_or_else(|| Ok(Model::bundled()), Model::load)?;
    let mut player = Player::explorer(model, 32);
    let mut shards = ShardWriter::new(out.join("shards"))?;
    let (mut records, mut samples) = (String::new(), 0);

    for number in 0..games {
        let mut game = History::new(Position::start(&mut seeded_rng(&[seed, number])));
        let mut choices = Vec::new();
        player.new_game(number);
        while game.current().outcome().is_none() {
            let choice = player.choose(&game)?;
            game.play(choice.chosen)?;
            choices.push(choice);
        }
        shards.add(&game, &choices)?;
        samples += choices.len();
        records += &Record::new(game).to_sgf()?;
    }

    shards.finish()?;
    fs::write(out.join(format!("seed-{seed}.sgf")), records)?;
    println!("{}: {games} games, {samples} samples", out.display());
    Ok(())
}
