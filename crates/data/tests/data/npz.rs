use std::fs::File;

use ndarray::{Array1, Array4};
use ndarray_npy::{NpzReader, ReadableElement};
use pathozero_data::{Policy, Proved, write_npz};
use pathozero_rules::toys::TicTacToe;
use pathozero_rules::{Game, Outcome, Seat};

use crate::random_games;

fn column<T: ReadableElement + Clone>(archive: &mut NpzReader<File>, name: &str) -> Vec<T> {
    let column: Array1<T> = archive.by_name(name).unwrap();
    column.to_vec()
}

#[test]
fn the_ragged_arrays_line_up() {
    let mut samples = random_games::<TicTacToe>(0..1).concat()[..3].to_vec();
    let after = |cells: &[u8]| cells.iter().fold(TicTacToe::default(), |at, &cell| at.after(cell));
    let policies = [Policy::Weighted(vec![(5, 0.25), (8, 0.75)]), Policy::WinsNow, Policy::None];
    let games: [&[u8]; 3] = [&[0, 1, 2, 3, 4], &[0, 1, 2, 3, 4, 5], &[0, 1, 2, 3, 4]];
    for ((sample, policy), cells) in samples.iter_mut().zip(policies).zip(games) {
        (sample.position, sample.policy) = (after(cells), policy);
        sample.outcome = Outcome::Win(Seat::First);
    }
    (samples[1].proved, samples[2].proved) = (Some(Proved::Win(1)), Some(Proved::Loss(1)));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("part.npz");

    write_npz(&path, pathozero_rules::Encoder::CURRENT, &samples, None).unwrap();

    let archive = &mut NpzReader::new(File::open(path).unwrap()).unwrap();
    assert_eq!(column::<i64>(archive, "move_offsets"), [0, 4, 7, 11]);
    assert!(column::<i64>(archive, "index_offsets").into_iter().eq(0..=11));
    assert_eq!(column::<i32>(archive, "indices"), [5, 6, 7, 8, 6, 7, 8, 5, 6, 7, 8]);
    assert_eq!(column::<u8>(archive, "policy_kind"), [1, 2, 0]);
    let policy = [0.25, 0.0, 0.0, 0.75, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    assert_eq!(column::<f32>(archive, "policy"), policy);
    assert_eq!(column::<f32>(archive, "outcome"), [-1.0, 1.0, -1.0]);
    assert_eq!(column::<i16>(archive, "proved"), [0, 1, -1]);
    assert_eq!(column::<i64>(archive, "forecast_offsets"), [0; 4]);
    let planes: Array4<f32> = archive.by_name("planes").unwrap();
    assert_eq!(planes.dim(), (3, 3, 3, 3));
    // In the second sample, cell 5 is the opponent's.
    assert_eq!(planes.slice(ndarray::s![1, 1, 2, ..]).to_vec(), [0.0, 1.0, 0.0]);
}
