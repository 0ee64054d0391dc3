use std::collections::HashSet;
use std::path::PathBuf;

use pathozero_data::{
    GameId, Heads, HeldOut, Loading, Mixer, Part, Sample, ShardCache, Source, Split, ValidationSet,
    ValidationSource,
};
use pathozero_rules::Game;
use pathozero_rules::toys::{DotsAndBoxes, TicTacToe};

use crate::{SPLIT, random_games, source, write_games};

fn held_out<G: Game>(
    shards: &[PathBuf],
    whole: bool,
    training: &[Source],
    max_samples: usize,
) -> HeldOut<G> {
    let name = "held out".to_owned();
    let validation =
        [ValidationSource { name, shards: shards.to_vec(), heads: Heads::BOTH, whole }];
    let [roomy, cramped] = [100_000, 1].map(|pool_samples| {
        let cache = ShardCache::new(Loading { pool_samples, ..Loading::default() });
        ValidationSet::new(&validation, training, SPLIT, max_samples, &cache).unwrap()
    });
    assert_eq!(roomy, cramped, "streaming changes nothing");
    roomy.sources.into_iter().next().unwrap()
}

#[test]
fn the_held_out_share_is_as_asked_and_only_grows() {
    let held_out = |validation_share| {
        let is_held_out =
            |&id: &u64| Split { validation_share }.part_of(GameId(id)) == Part::Validation;
        (0..10_000).filter(is_held_out).collect::<HashSet<_>>()
    };
    assert_eq!((held_out(0.0).len(), held_out(1.0).len()), (0, 10_000));
    assert!((900..1100).contains(&held_out(0.1).len()));
    assert!(held_out(0.1).is_subset(&held_out(0.2)));
}

#[test]
fn validation_is_exactly_the_held_out_games_less_the_positions_of_training() {
    let folder = tempfile::tempdir().unwrap();
    let games = random_games::<TicTacToe>(0..60);
    let shards = write_games(folder.path(), &games);
    let (training, mut expected): (Vec<_>, Vec<_>) =
        games.concat().into_iter().partition(|sample| SPLIT.part_of(sample.game) == Part::Training);
    let forms = |position: TicTacToe| (0..8).map(move |symmetry| position.transformed(symmetry));
    let trained: HashSet<_> = training.iter().flat_map(|sample| forms(sample.position)).collect();
    let considered = expected.len();
    expected.retain(|sample| !trained.contains(&sample.position));

    let set = held_out(&shards, false, &[source("games", &shards, 1.0)], 1000);

    assert!(!expected.is_empty());
    assert_eq!((set.considered, set.left_out), (considered, considered - expected.len()));
    assert_eq!(set.samples, expected);
}

#[test]
fn an_endgame_stays_on_the_side_of_its_game() {
    let folder = tempfile::tempdir().unwrap();
    let games = random_games::<DotsAndBoxes>(0..80);
    let endgames: Vec<_> = games.iter().map(|game| game[7..8].to_vec()).collect();
    let games = write_games(&folder.path().join("games"), &games);
    let endgames = write_games(&folder.path().join("endgames"), &endgames);
    let training = vec![source("games", &games, 1.0), source("endgames", &endgames, 1.0)];

    let mut mixer = Mixer::<DotsAndBoxes>::new(training.clone(), SPLIT, 1, 5000).unwrap();
    let drawn: HashSet<_> = mixer.batch(0).unwrap().iter().map(|draw| draw.sample.game).collect();

    for shards in [&games, &endgames] {
        let set = held_out::<DotsAndBoxes>(shards, false, &training, 1000);
        assert!(!set.samples.is_empty());
        assert!(set.samples.iter().all(|sample| !drawn.contains(&sample.game)));
    }
}

#[test]
fn whole_sources_still_share_no_game_and_no_symmetric_position() {
    let folder = tempfile::tempdir().unwrap();
    let sample = |game, cells: &[u8]| Sample {
        game: GameId(game),
        position: cells.iter().fold(TicTacToe::default(), |position, &cell| position.after(cell)),
        ..random_games(0..1)[0][0].clone()
    };
    let training = write_games(&folder.path().join("training"), &[vec![sample(1, &[0, 1])]]);
    let training = [Source { whole: true, ..source("training", &training, 1.0) }];
    let (mirrored, same_game) = (sample(2, &[2, 1]), sample(1, &[4]));
    let fresh: Vec<_> = (3..20).map(|game| sample(game, &[0, 2])).collect();
    let validation = [vec![mirrored], vec![same_game], fresh.clone()];
    let validation = write_games(&folder.path().join("validation"), &validation);

    let set = held_out(&validation, true, &training, 1000);

    assert_eq!((set.samples, set.left_out), (fresh, 2));
}

#[test]
fn a_limited_set_is_spread_over_the_shards() {
    let folder = tempfile::tempdir().unwrap();
    let games = random_games::<DotsAndBoxes>(0..100);
    let shards = write_games(folder.path(), &games);

    let set = held_out::<DotsAndBoxes>(&shards, true, &[], 20);

    let shard_of = |sample| games.iter().position(|game| game.contains(sample)).unwrap() / 5;
    assert!(set.samples.iter().map(shard_of).eq(0..20));
    assert_eq!(held_out::<DotsAndBoxes>(&shards, true, &[], 0).samples, []);
}
