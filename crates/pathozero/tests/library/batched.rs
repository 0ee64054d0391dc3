use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use pathozero::{
    Batch, BatchEvaluator, ErrorKind, Match, Player, Position, Search, SelfPlay, ShardWriter,
};
use pathozero_data::{Sample, read_shard, shards_in};

use crate::opening;

/// Any function of a position's own inputs will do.
fn judge(batch: Batch<'_>) {
    let len = batch.values.len();
    let planes = batch.planes.chunks(batch.planes.len() / len);
    let policies = batch.policy.chunks_mut(batch.policy.len() / len);
    for ((planes, policy), value) in planes.zip(policies).zip(batch.values) {
        policy.copy_from_slice(&planes[..policy.len()]);
        *value = planes.iter().sum::<f32>().sin();
    }
}

/// It fails from the call of this number on, and notes its largest batch.
fn network(batch_size: usize, fails_at: usize) -> (BatchEvaluator, Arc<AtomicUsize>) {
    let (calls, largest) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let noted = Arc::clone(&largest);
    let network = BatchEvaluator::new(batch_size, move |batch| {
        if calls.fetch_add(1, Ordering::Relaxed) >= fails_at {
            return Err("out of memory".into());
        }
        noted.fetch_max(batch.values.len(), Ordering::Relaxed);
        judge(batch);
        Ok(())
    });
    (network, largest)
}

fn games(network: &BatchEvaluator, folder: &Path) -> (Vec<Sample<Position>>, Option<String>) {
    let mut shards = ShardWriter::new(folder).unwrap();
    let played = SelfPlay::games(12).with_seed(3).play(&network.explorer(8), &mut shards);
    shards.finish().unwrap();
    let files = shards_in(folder).unwrap_or_default();
    let samples = files.iter().flat_map(|shard| read_shard(shard).unwrap()).collect();
    (samples, played.err().map(|error| error.to_string()))
}

#[test]
fn games_do_not_depend_on_the_size_of_a_batch_and_a_failure_spoils_none() {
    let folder = tempfile::tempdir().unwrap();
    let (batched, largest) = network(4, usize::MAX);
    let whole = games(&batched, &folder.path().join("whole"));
    assert_eq!((largest.load(Ordering::Relaxed), &whole.1), (4, &None));
    assert_eq!(games(&network(1, usize::MAX).0, &folder.path().join("single")), whole);

    let (kept, failure) = games(&network(1, 600).0, &folder.path().join("failed"));
    assert_eq!(failure.as_deref(), Some("out of memory"));
    assert!(kept.len() < whole.0.len() && whole.0.starts_with(&kept));
}

#[test]
fn it_meets_our_network_in_one_batch() {
    let ours = Player::named("net:nodes=4").unwrap();
    let play =
        |network: BatchEvaluator, search| Match::pairs(6).play(&network.player(search), &ours);
    let result = play(network(16, usize::MAX).0, Search::nodes(4));
    assert_eq!((result.games, &result.failure), (12, &None));
    assert_eq!(play(network(1, usize::MAX).0, Search::nodes(4)), result);

    for search in [Search::nodes(4), Search::nodes(4).with_threads(2)] {
        let failed = play(network(16, 2).0, search);
        assert_eq!((failed.games, failed.failure.as_deref()), (0, Some("out of memory")));
    }
}

#[test]
fn a_failure_or_a_senseless_answer_is_an_error_of_choose() {
    let error = |network: BatchEvaluator| {
        let error = network.player(Search::nodes(9)).choose(&opening(1)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Engine);
        error.to_string()
    };
    let giving = |output, value| {
        BatchEvaluator::new(1, move |batch| {
            (batch.policy[7], batch.values[0]) = (output, value);
            Ok(())
        })
    };
    assert_eq!(error(network(1, 3).0), "out of memory");
    assert!(error(giving(f32::NAN, 0.0)).contains("NaN"));
    assert!(error(giving(0.0, 2.5)).contains("2.5"));
    assert!(giving(0.0, -1.0).player(Search::nodes(9)).choose(&opening(1)).is_ok());
}
