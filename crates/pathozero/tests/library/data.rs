use std::path::Path;

use pathozero::pathogen::{Move, Rules, Side};
use pathozero::sgf::{self, Record};
use pathozero::{Choice, ErrorKind, Model, MoverValue, Player, Position, ShardWriter};
use pathozero_data::{Policy, Sample, read_shard, shards_in};

use crate::{opening, self_play};

fn samples(folder: &Path) -> Vec<Sample<Position>> {
    shards_in(folder).unwrap().iter().flat_map(|shard| read_shard(shard).unwrap()).collect()
}

#[test]
fn a_resigned_game_has_its_winner_and_keeps_its_date() {
    let start = self_play(&mut Player::named("random").unwrap(), 1).0.truncated(3);
    let text = Record::new(start).to_sgf().unwrap().replace("SZ[6]", "SZ[6]RE[W+R]DT[2026]");
    let read = sgf::read(&text, Rules::default()).remove(0).unwrap();
    assert_eq!((read.winner(), read.to_sgf().unwrap()), (Some(Side::Doctor), text));
}

#[test]
fn a_record_reads_back_and_a_bad_one_stops_no_other() {
    let mut record = Record::new(self_play(&mut Player::named("random").unwrap(), 1).0);
    record.game = record.game.truncated(3);
    (record.doctor, record.won_by_forfeit) = (Some("醫生".into()), Some(Side::Doctor));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("two.sgf");
    std::fs::write(&path, format!("(;GM[1]SZ[19];B[pd]){}", record.to_sgf().unwrap())).unwrap();

    let [go, read] = sgf::read_file(&path, Rules::default()).try_into().unwrap();

    assert!(go.unwrap_err().to_string().contains("two.sgf: game 1: not a record of Pathogen"));
    let mut read = read.unwrap();
    assert_eq!(read.game.current(), record.game.current());
    read.game = record.game.clone();
    assert_eq!(read, record);
}

#[test]
fn writers_take_turns_at_a_folder_and_lose_nothing_when_dropped() {
    let (game, choices) = self_play(&mut Player::explorer(Model::bundled(), 8), 1);
    let folder = tempfile::tempdir().unwrap();
    let mut first = ShardWriter::new(&folder).unwrap();
    first.add(&game, &choices).unwrap();
    assert_eq!(ShardWriter::<Position>::new(&folder).unwrap_err().kind(), ErrorKind::File);
    first.finish().unwrap();

    ShardWriter::new(&folder).unwrap().add(&game, &[]).unwrap();

    let samples = samples(folder.path());
    let (searched, bare) = samples.split_at(game.moves().len());
    assert_eq!(searched.len(), bare.len());
    assert_eq!(bare[0].policy, Policy::Weighted(vec![(game.moves()[0], 1.0)]));
    assert!(searched.iter().zip(bare).any(|(searched, bare)| searched.policy != bare.policy));
}

#[test]
fn a_game_that_would_teach_nonsense_is_refused() {
    let (game, choices) = self_play(&mut Player::named("random").unwrap(), 1);
    let unfinished = opening(1);
    let folder = tempfile::tempdir().unwrap();
    let mut shards = ShardWriter::new(&folder).unwrap();
    let mut refusal = |game, choices: &[_]| shards.add(game, choices).unwrap_err().to_string();
    let spoilt = |spoil: fn(&mut Choice<Move>)| {
        let mut choices = choices.clone();
        spoil(&mut choices[1]);
        choices
    };

    assert!(refusal(&unfinished, &[]).contains("not over"));
    assert!(refusal(&game, &choices[1..]).contains("choices"));
    assert!(refusal(&game, &spoilt(|it| it.value = Some(MoverValue(f32::NAN)))).contains("NaN"));
    assert!(refusal(&game, &spoilt(|it| it.policy = vec![(it.chosen, 0.0)])).contains("move 2"));
    assert!(refusal(&game, &spoilt(|it| it.policy = vec![(Move::Pass, 1.0)])).contains("legal"));
    shards.finish().unwrap();
    assert!(shards_in(folder.path()).is_err());
}
