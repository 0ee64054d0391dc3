use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use pathozero_device::Device;
use pathozero_inference::mcts::{Budget, Goal};
use pathozero_inference::{MctsPlayer, Network, Player};
use pathozero_jobs::{Progress, Silent};
use pathozero_report::metrics::{self, Event, GenerationSummary};
use pathozero_rules::toys::TicTacToe;
use pathozero_rules::{Game, History, Outcome, Position, Seat, seeded_rng};
use pathozero_selfplay::endgames::hasty_player;
use pathozero_training::TrainingError;
use pathozero_training::recipe::{Recipe, RunRecipe};
use pathozero_training::run::{Executor, Limits, Run, RunSummary, Task};
use pathozero_weights::Weights;

use super::{StopAfter, Witness, on_threads};

pub(super) const TINY: &str = "
network = { blocks = 1, channels = 8, hidden = 8 }
selfplay = { games = 12, simulations = 4, candidates = 2 }
endgames = { share = 0 }
training = { steps = 10, batch_size = 40 }
validation = { share = 0.3, every = 5 }
monitor = { pairs = 1, nodes = 2, opponent_nodes = 2 }
";

pub(super) fn run<G: Game>(
    recipe: &str,
    generations: u32,
    out: &Path,
    progress: &dyn Progress,
) -> Result<RunSummary, TrainingError> {
    let quick_player = || Box::new(MctsPlayer::rollout(Budget::nodes(10))) as Box<dyn Player<G>>;
    let limits = Limits { generations: Some(generations), ..Limits::default() };
    let recipe = &RunRecipe::parse(recipe).unwrap();
    Run { recipe, init: None, limits, executor: Executor::Local, out, device: Device::CPU }
        .run(&quick_player, progress)
}

fn summaries(out: &Path) -> Vec<GenerationSummary> {
    let summary =
        |event| if let Event::Generation(summary) = event { Some(*summary) } else { None };
    metrics::read(out).unwrap().into_iter().filter_map(summary).collect()
}

/// How many of all the games that an opponent could play the player loses from `seat`.
fn losses(player: &mut impl Player<TicTacToe>, seat: Seat, game: &History<TicTacToe>) -> usize {
    let position = game.current();
    let moves = match position.outcome() {
        Some(outcome) => return (outcome == Outcome::Win(seat.opponent())).into(),
        None if position.mover() == seat => {
            player.new_game(0);
            vec![player.choose(game).unwrap().chosen]
        }
        None => position.legal_moves(),
    };
    let after = |cell| {
        let mut game = game.clone();
        game.play_unchecked(cell);
        losses(player, seat, &game)
    };
    moves.into_iter().map(after).sum()
}

#[test]
fn the_loop_learns_tic_tac_toe_and_never_loses_to_any_opponent() {
    // The game is so small that training has nearly every position, so none is held out.
    let recipe = "
        network = { blocks = 1, channels = 16, hidden = 32 }
        selfplay = { games = 300, simulations = 32, candidates = 9, value_scale = 0.01 }
        training = { steps = 300, learning_rate = 0.005 }
        endgames.share = 0
        replay.window = 1
        validation.share = 0
        monitor.pairs = 0
    ";
    let out = tempfile::tempdir().unwrap();
    let best = run::<TicTacToe>(recipe, 6, out.path(), &Silent).unwrap().best;

    let lost_games = |file: &Path| {
        let weights = Arc::new(Weights::load::<TicTacToe>(file).unwrap());
        let mut player = MctsPlayer::network(&weights, Goal::Play(Budget::nodes(32)));
        Seat::BOTH.map(|seat| losses(&mut player, seat, &History::new(TicTacToe::default())))
    };
    assert_eq!(lost_games(&best), [0, 0]);
    // So little search is not enough without the training.
    assert_ne!(lost_games(&out.path().join("networks/generation-0000.safetensors")), [0, 0]);
}

#[test]
fn a_seed_gives_the_same_weights_on_any_threads_and_through_interruptions() {
    repeats_bit_for_bit(TINY);
}

#[test]
fn so_it_does_with_self_play_ahead_of_training() {
    repeats_bit_for_bit(&lagging(1));
}

#[test]
fn so_it_does_while_its_network_and_its_search_grow() {
    let recipe = lagging(0).replace("blocks = 1", "blocks = [[1, 1], [3, 3]]");
    let recipe = recipe.replace("simulations = 4", "simulations = [[1, 2], [3, 6]]");
    assert_eq!(repeats_bit_for_bit(&recipe).architecture().blocks, 3);
}

#[test]
fn a_network_forgets_nothing_as_it_grows() {
    let out = tempfile::tempdir().unwrap();
    let recipe = lagging(0).replace("blocks = 1", "blocks = [[1, 1], [2, 3]]");
    let recipe = recipe.replace("steps = 10", "steps = 10, learning_rate = [[8, 0.01], [9, 0]]");
    run::<Position>(&(recipe + "optimiser.average_decay = 0"), 2, out.path(), &Silent).unwrap();

    let position = Position::start(&mut seeded_rng(&[1]));
    let [untrained, trained, grown] = [0, 1, 2].map(|generation| {
        let file = out.path().join(format!("networks/generation-{generation:04}.safetensors"));
        let weights = Arc::new(Weights::load::<Position>(&file).unwrap());
        (weights.architecture().blocks, Network::new(weights).outputs(&position).0.to_vec())
    });
    assert_eq!((trained.0, grown.0), (1, 3));
    assert!(untrained.1 != trained.1 && trained.1 == grown.1);
}

#[test]
fn self_play_lags_behind_the_best_network_by_just_so_many_generations() {
    let recipes = [0, 1, 2].map(|lag| lagging(lag) + "storage.max_networks = 1");
    let folders = recipes.each_ref().map(|recipe| {
        let out = tempfile::tempdir().unwrap();
        run::<TicTacToe>(recipe, 3, out.path(), &Silent).unwrap();
        out
    });
    let shard = |lag: usize, generation: u32| {
        fs::read(folders[lag].path().join(format!("games/{generation:04}-0000.shard"))).unwrap()
    };
    // Two runs play the same games for as long as both still have the starting weights.
    assert!(shard(0, 1) == shard(1, 1) && shard(0, 2) != shard(1, 2));
    assert!(shard(1, 2) == shard(2, 2) && shard(1, 3) != shard(2, 3));
    assert!(!folders[2].path().join("games/0004-0000.shard").exists());

    // A task makes the games that the run would, as far ahead as the lag allows.
    let (recipe, whole) = (&recipes[2], tempfile::tempdir().unwrap());
    run::<TicTacToe>(recipe, 6, whole.path(), &Silent).unwrap();
    let quick_player =
        || Box::new(MctsPlayer::rollout(Budget::nodes(10))) as Box<dyn Player<TicTacToe>>;
    let task = |generation| {
        Task {
            run: folders[2].path(),
            generation,
            index: 0,
            wait: Duration::ZERO,
            device: Device::CPU,
        }
        .run(&quick_player, &Silent)
    };
    for generation in 4..=6 {
        let made = task(generation).unwrap();
        let expected = whole.path().join("games").join(made.file_name().unwrap());
        assert!(fs::read(made).unwrap() == fs::read(expected).unwrap(), "{generation}");
    }
    assert!(task(7).unwrap_err().to_string().contains("before generation 4 is over"));
}

#[test]
fn the_next_generation_s_games_are_played_while_this_one_trains() {
    /// Holds up the first generation's training until the second's games are there.
    struct Waiting<'a>(&'a Path);
    impl Progress for Waiting<'_> {
        fn begin(&self, stage: &str, _: u64) {
            if stage == "generation 1: training" {
                let mut looks =
                    (0..6000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
                assert!(looks.any(|_| self.0.join("games/0002-0000.shard").exists()));
            }
        }
    }
    let out = tempfile::tempdir().unwrap();
    assert_eq!(
        run::<TicTacToe>(&lagging(1), 2, out.path(), &Waiting(out.path())).unwrap().games,
        24
    );
}

/// Every generation of it is promoted.
fn lagging(lag: u32) -> String {
    let recipe = TINY.replace("games = 12", &format!("games = 12, lag = {lag}"));
    recipe.replace("every = 5", "every = 5, keep = 'last'")
}

/// Gives the weights that it repeats.
fn repeats_bit_for_bit(recipe: &str) -> Weights {
    let recipe = recipe.replace("{ share = 0 }", "{ share = 0.25, count = 20, simulations = 2 }");
    let [whole, pieces, other] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let expected = on_threads(1, || run::<Position>(&recipe, 3, whole.path(), &Silent)).unwrap();
    assert!(expected.best_generation > 0);

    let mut interruptions = 0;
    while on_threads(3, || {
        run::<Position>(&recipe, 3, pieces.path(), &StopAfter::new(5 + 7 * interruptions))
    })
    .unwrap()
    .generations
        < 3
    {
        interruptions += 1;
    }
    assert!(interruptions > 5);
    for file in
        ["best.safetensors", "checkpoints/step-00000030.checkpoint", "games/0003-0000.shard"]
    {
        assert!(
            fs::read(whole.path().join(file)).unwrap()
                == fs::read(pieces.path().join(file)).unwrap(),
            "{file}"
        );
    }
    assert_eq!(
        metrics::read(pieces.path()).unwrap().len(),
        metrics::read(whole.path()).unwrap().len()
    );

    let reseeded =
        run::<Position>(&format!("seed = 1\n{recipe}"), 3, other.path(), &Silent).unwrap();
    let [one, another] =
        [expected, reseeded].map(|run| Weights::load::<Position>(&run.best).unwrap());
    assert!(one.parameters() != another.parameters());
    one
}

#[test]
fn an_interrupted_generation_keeps_its_games_and_its_steps() {
    let whole = tempfile::tempdir().unwrap();
    let expected = run::<TicTacToe>(TINY, 1, whole.path(), &Silent).unwrap();
    let points = |out: &Path| {
        let events = metrics::read(out).unwrap().into_iter();
        events.filter(|event| !matches!(event, Event::Generation(_))).collect::<Vec<_>>()
    };
    // In self-play, between validations, as one begins, and as the last begins.
    for (games, steps) in [(5, 0), (12, 3), (12, 5), (12, 10)] {
        let (out, witness) = (tempfile::tempdir().unwrap(), Witness::default());
        let stop = StopAfter::new(games + steps);
        let stopped = on_threads(1, || run::<TicTacToe>(TINY, 1, out.path(), &stop)).unwrap();
        assert_eq!(stopped.generations, 0);

        let resumed = run::<TicTacToe>(TINY, 1, out.path(), &witness).unwrap();
        // Self-play has threads of its own, which may have got further than the trainer had heard.
        let head_starts = witness.head_starts();
        assert!(
            (games..=12).contains(&head_starts[0]) && head_starts[1] == steps,
            "{head_starts:?}"
        );
        assert!(fs::read(resumed.best).unwrap() == fs::read(&expected.best).unwrap());
        assert_eq!(points(out.path()), points(whole.path()));
        assert!(!out.path().join(".unfinished").exists());
    }
}

#[test]
fn a_task_that_outlives_its_run_leaves_nothing_in_the_next_one() {
    /// Puts another run in the folder as the task sets to work.
    struct Usurper<'a>(&'a Path);
    impl Progress for Usurper<'_> {
        fn begin(&self, _: &str, _: u64) {
            fs::remove_dir_all(self.0).unwrap();
            run::<Position>(&format!("seed = 1\n{TINY}"), 0, self.0, &Silent).unwrap();
        }
    }
    let out = tempfile::tempdir().unwrap();
    run::<Position>(TINY, 0, out.path(), &Silent).unwrap();
    let task = Task {
        run: out.path(),
        generation: 1,
        index: 0,
        wait: Duration::ZERO,
        device: Device::CPU,
    };
    let error = task.run(&hasty_player, &Usurper(out.path())).unwrap_err();
    assert!(error.to_string().contains("no longer holds the run"), "{error}");
    assert!(!out.path().join("games").exists());
}

#[test]
fn a_changed_recipe_is_reported_key_by_key() {
    let out = tempfile::tempdir().unwrap();
    run::<Position>(TINY, 1, out.path(), &Silent).unwrap();
    let changed = format!("seed = 4\n{}", TINY.replace("games = 12", "games = 13"));
    let message = run::<Position>(&changed, 2, out.path(), &Silent).unwrap_err().to_string();
    assert!(message.contains("seed was 0, and is now 4"), "{message}");
    assert!(message.contains("selfplay.games was 12, and is now 13"), "{message}");
    assert_eq!(run::<Position>(TINY, 2, out.path(), &Silent).unwrap().generations, 2);
}

#[test]
fn a_generation_that_learns_nothing_keeps_its_starting_weights() {
    let out = tempfile::tempdir().unwrap();
    let recipe =
        TINY.replace("steps = 10", "steps = 10, learning_rate = 0") + "optimiser.average_decay = 0";
    assert_eq!(run::<Position>(&recipe, 1, out.path(), &Silent).unwrap().best_generation, 0);
    let kept_its_start =
        |event: &Event| matches!(event, Event::Kept(kept) if !kept.improved && kept.step == 0);
    assert!(metrics::read(out.path()).unwrap().iter().any(kept_its_start));
}

#[test]
fn a_run_goes_on_when_all_of_a_generation_s_games_are_held_out() {
    let out = tempfile::tempdir().unwrap();
    let recipe = TINY.replace("games = 12", "games = 1").replace("share = 0.3", "share = 0.9");
    assert_eq!(run::<Position>(&recipe, 4, out.path(), &Silent).unwrap().generations, 4);
}

#[test]
fn the_gate_decides_promotion() {
    for (needed, promoted) in [(0.0, true), (1.0, false)] {
        let out = tempfile::tempdir().unwrap();
        // A generation that keeps its starting weights would never reach the gate.
        let tiny = TINY.replace("every = 5", "every = 5, keep = 'last'");
        let recipe = format!("{tiny}gate = {{ pairs = 8, nodes = 2, score = {needed:?} }}");
        let summary = run::<Position>(&recipe, 1, out.path(), &Silent).unwrap();
        assert_eq!(summaries(out.path())[0].gate.as_ref().unwrap().games, 16);
        assert_eq!(summary.best_generation, u32::from(promoted));
        assert_eq!(
            Weights::load::<Position>(&summary.best).unwrap().provenance.generation,
            u32::from(promoted)
        );
    }
}

#[test]
fn each_generation_makes_the_data_that_its_mix_needs() {
    let [out, scaled] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let recipe = TINY.replace("{ share = 0 }", "{ share = [[1, 1], [3, 0]], count = 40 }");
    let made = |recipe: &str, out: &Path| {
        run::<Position>(recipe, 3, out, &Silent).unwrap();
        summaries(out).iter().map(|summary| (summary.games, summary.endgames)).collect::<Vec<_>>()
    };
    assert_eq!(made(&recipe, out.path()), [(0, 40), (12, 40), (12, 0)]);
    assert_eq!(made(&format!("version = 1{recipe}"), scaled.path()), [(0, 40), (6, 20), (12, 0)]);

    let Event::Validation(point) = &metrics::read(out.path()).unwrap()[1] else {
        panic!("no validation")
    };
    assert_eq!(point.training.keys().collect::<Vec<_>>(), ["endgames"]);
    assert!(point.validation.contains_key("games"));
}
