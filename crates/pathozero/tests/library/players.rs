use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use pathozero::pathogen::Move;
use pathozero::{
    ErrorKind, Evaluator, Game, History, Match, Model, MoverValue, Player, Position, Search,
};
use pathozero_rules::toys::TicTacToe;

use crate::{opening, self_play};

/// Counts its calls, prefers the last move, and always gives the same value.
#[derive(Clone, Default)]
struct Stubborn {
    calls: Arc<AtomicU32>,
    value: f32,
}

impl Evaluator for Stubborn {
    fn evaluate(&mut self, _: &Position, moves: &[Move], logits: &mut [f32]) -> MoverValue {
        assert_eq!(logits, vec![0.0; moves.len()]);
        self.calls.fetch_add(1, Ordering::Relaxed);
        logits[moves.len() - 1] = 9.0;
        MoverValue(self.value)
    }
}

#[test]
fn a_model_plays_as_the_player_of_that_name_does() {
    let mut named = Player::named("net:nodes=20").unwrap();
    let mut built = Player::search(Model::bundled(), Search::nodes(20));
    assert_eq!(self_play(&mut named, 1), self_play(&mut built, 1));
}

#[test]
fn a_prediction_is_the_prior_of_a_search() {
    let (game, mut model) = (opening(1), Model::bundled());
    let prediction = model.predict(game.current());
    let mut player = Player::search(model.clone(), Search::nodes(1));
    player.choose(&game).unwrap();

    let analysis = player.analysis().unwrap();
    assert_eq!(analysis.candidates.len(), prediction.policy.len());
    for (turn, probability) in prediction.policy {
        let candidate = analysis.candidates.iter().find(|candidate| candidate.choice == turn);
        assert!((candidate.unwrap().prior - probability).abs() < 1e-6);
    }
    let (finished, _) = self_play(&mut Player::named("random").unwrap(), 1);
    assert_eq!(model.predict(finished.current()).value, MoverValue(-1.0));
}

#[test]
fn an_evaluator_steers_the_search_and_is_called_once_a_node() {
    let (game, evaluator) = (opening(1), Stubborn::default());
    let mut player = Player::search(evaluator.clone(), Search::nodes(3));

    let chosen = player.choose(&game).unwrap().chosen;

    assert_eq!(game.current().legal_moves().last(), Some(&chosen));
    assert_eq!(evaluator.calls.load(Ordering::Relaxed), 3);
}

#[test]
fn absurd_settings_and_values_still_give_legal_moves() {
    let searches = [
        Search::nodes(0).with_threads(0),
        Search::nodes(4).with_threads(2).with_temperature(f32::NAN),
        Search::nodes(4).with_temperature(f32::INFINITY),
        Search::time(Duration::ZERO),
    ];
    let evaluator = Stubborn { value: f32::NAN, ..Stubborn::default() };
    let players = searches.map(|search| Player::search(evaluator.clone(), search));
    for mut player in players.into_iter().chain([Player::explorer(evaluator, 0)]) {
        assert!(self_play(&mut player, 1).0.current().outcome().is_some());
    }
}

#[test]
fn a_signal_or_a_clock_ends_an_endless_search() {
    let endless = || Player::rollout(Search::time(Duration::MAX));
    let (mut signalled, mut timed) = (endless(), endless());
    signalled.stop_when(Arc::new(AtomicBool::new(true)));
    timed.limit_time(Some(Duration::from_millis(1)));
    assert!(signalled.choose(&opening(1)).is_ok() && timed.choose(&opening(1)).is_ok());

    let mut deep = Player::named("alphabeta:depth=99").unwrap();
    deep.stop_when(Arc::new(AtomicBool::new(true)));
    assert!(deep.choose(&opening(1)).is_ok());
}

#[test]
fn mistakes_are_errors_of_the_right_kind() {
    let kind = |name| Player::named(name).unwrap_err().kind();
    assert_eq!(kind("rolout"), ErrorKind::Invalid);
    assert_eq!(kind("net:model=missing.safetensors"), ErrorKind::File);
    assert_eq!(kind("gtp:./no-such-engine"), ErrorKind::Engine);
    assert_eq!(Model::<Position>::from_bytes(b"").unwrap_err().kind(), ErrorKind::File);

    let mut player = Player::named("random").unwrap();
    let (mut game, _) = self_play(&mut player, 1);
    assert_eq!(player.choose(&game).unwrap_err().kind(), ErrorKind::Invalid);
    let before = game.clone();
    assert!(game.play(Move::Pass).is_err());
    assert_eq!(game, before);
}

#[test]
fn a_match_follows_from_its_seed_and_counts_forfeits() {
    let rollout = Player::rollout(Search::nodes(50));
    let random = Player::from_fn(|game: &History<TicTacToe>, rng| game.current().random_move(rng));
    let result = Match::pairs(30).with_seed(1).play(&rollout, &random);

    assert_eq!((result.games, result.forfeits), (60, 0));
    assert!(result.score_interval.0 > 0.5 && result.elo_interval.0 > 0.0, "{result}");
    assert_eq!(result, Match::pairs(30).with_seed(1).play(&rollout, &random));

    let result = Match::pairs(2).play(&Player::from_fn(|_, _| 9), &random);
    assert!(result.to_string().starts_with("0.0% [0.0%"), "{result}");
    assert_eq!((result.forfeits, Match::pairs(0).play(&random, &random).games), (4, 0));
}
