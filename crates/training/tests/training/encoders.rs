//! Going on from weights of an encoder that the game has since replaced.

use pathozero_device::Device;
use pathozero_inference::mcts::Budget;
use pathozero_inference::{MctsPlayer, Player};
use pathozero_jobs::Silent;
use pathozero_rules::toys::TicTacToe;
use pathozero_rules::{Encoder, Game};
use pathozero_training::recipe::{Recipe, RunRecipe};
use pathozero_training::run::{Executor, Limits, Run};
use pathozero_training::train::TrainJob;
use pathozero_weights::Weights;

use super::run::TINY;

#[test]
fn a_run_distils_them_into_a_new_network_and_train_keeps_their_encoder() {
    let (folder, device) = (tempfile::tempdir().unwrap(), Device::CPU);
    let load = |name| Weights::load::<TicTacToe>(&folder.path().join(name)).unwrap();
    let text = TINY.replace("games = 12", "games = 60").replace("steps = 10", "steps = 60");
    // With a search, any two networks draw.
    let text = text + "gate.nodes = 1";
    let recipe =
        &RunRecipe::parse(&text.replace("share = 0.3", "share = 0.1, keep = 'last'")).unwrap();
    let old = Weights::random_for::<TicTacToe>(
        Encoder::of(TicTacToe::OLD_ENCODING),
        recipe.network.at(0),
        1,
    );
    let quick_player =
        || Box::new(MctsPlayer::rollout(Budget::nodes(10))) as Box<dyn Player<TicTacToe>>;
    let (limits, out) =
        (Limits { generations: Some(4), ..Limits::default() }, &folder.path().join("run"));
    Run { recipe, init: Some(&old), limits, executor: Executor::Local, out, device }
        .run(&quick_player, &Silent)
        .unwrap();
    let best = load("run/best.safetensors");
    assert!(best.encoding() == TicTacToe::ENCODING && best.provenance.generation > 0);

    let sources = format!(
        "network = {{ blocks = 1, channels = 8, hidden = 8 }}
        training.steps = 20
        validation = {{ share = 0.3, keep = 'last' }}
        sources.games.path = '{}'",
        out.join("games").display()
    );
    let (recipe, out) = (&Recipe::parse(&sources).unwrap(), &folder.path().join("train"));
    TrainJob { recipe, init: Some(&old), out, device }.run::<TicTacToe>(&Silent).unwrap();
    let trained = load("train/best.safetensors");
    assert!(trained.has_old_encoder() && trained.parameters() != old.parameters());
}
