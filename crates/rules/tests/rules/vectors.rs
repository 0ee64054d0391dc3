//! Agreement with PathogenEngine's server, and with an independent search.

#[path = "../vectors/reader.rs"]
mod reader;

use std::collections::HashSet;

use pathozero_rules::{
    Action, Encoder, Game, Outcome, PackedInputs, Phase, PolicyIndices, Position, Rules, Side,
    Turn, sgf,
};
use serde::Deserialize;

use reader::{Decision, games, lines};

#[derive(Deserialize)]
struct PositionVector {
    sgf: String,
    successors: usize,
    proof: String,
}

fn read(text: &str) -> sgf::Record {
    sgf::read(text.as_bytes(), Rules::default()).remove(0).unwrap()
}

fn check_decision(turn: &mut Turn, expected: &Decision) {
    let context = format!("after {:?} in\n{}", turn.decisions(), turn.position());
    let cells = |list: &str| Action::parse_list(list).unwrap();
    assert_eq!(turn.legal().collect::<Vec<_>>(), cells(&expected.legal), "{context}");
    let tensor = turn.reference_tensor();
    assert_eq!(crc32fast::hash(&tensor), expected.crc32, "{context}");
    for (code, refused) in &expected.refused {
        for cell in cells(refused) {
            let answer = turn.decide(cell).map_err(|refusal| refusal.code().to_owned());
            assert_eq!(answer, Err(code.clone()), "{cell} {context}");
        }
    }
    let status = turn.decide(expected.play.parse().unwrap()).unwrap();
    assert_eq!(status.code(), expected.status, "{context}");
}

#[test]
fn every_decision_is_answered_as_the_reference_answers_it() {
    let mut decisions = 0;
    for vector in games() {
        let game = read(&vector.sgf).game;
        let turns: Vec<_> = game.steps().filter(|(from, _)| from.setup_step().is_none()).collect();
        assert_eq!(turns.len(), vector.turns.len());
        for ((position, played), expected) in turns.into_iter().zip(&vector.turns) {
            let mut turn = Turn::new(&position).unwrap();
            for decision in expected {
                check_decision(&mut turn, decision);
            }
            assert_eq!((turn.phase(), turn.finished()), (Phase::Over, Some(played)));
            decisions += expected.len();
        }
        let winner = match game.current().outcome().unwrap() {
            Outcome::Win(seat) => Some(Side::from(seat).to_string().to_lowercase()),
            Outcome::Draw => None,
        };
        assert_eq!(winner, vector.winner);
    }
    assert_eq!(decisions, 40_090);
}

#[test]
fn every_position_has_the_known_successors_and_immediate_wins() {
    let vectors = lines::<PositionVector>(include_bytes!("../vectors/positions.jsonl.gz"));
    assert_eq!(vectors.len(), 300);
    for vector in vectors {
        let position = *read(&vector.sgf).game.current();
        let moves = position.legal_moves();
        let successors: HashSet<Position> = moves.iter().map(|&m| position.after(m)).collect();
        assert_eq!([moves.len(), successors.len()], [vector.successors; 2], "{position}");

        let wins = position.winning_move().is_some();
        let loses = successors.iter().all(|next| next.winning_move().is_some());
        assert_eq!((wins, loses), (vector.proof == "win1", vector.proof == "loss1"), "{position}");
    }
}

/// A stored network is wrong as soon as its encoder changes in any way.
#[test]
fn each_encoding_is_as_it_was_released() {
    let records: Vec<_> = games().into_iter().take(40).map(|vector| read(&vector.sgf)).collect();
    let checksum = |encoder: &Encoder<Position>| {
        let (mut sum, mut inputs) =
            (crc32fast::Hasher::new(), PackedInputs::new(encoder.encoding()));
        let positions = records.iter().flat_map(|record| record.game.steps());
        for (position, _) in positions {
            inputs.encode(encoder, &position);
            let (planes, globals) = inputs.unpacked();
            planes.iter().chain(&globals).for_each(|input| sum.update(&input.to_le_bytes()));

            let (mut moves, mut indices) = (position.legal_moves(), PolicyIndices::default());
            moves.sort();
            encoder.index_moves(&position, &moves, &mut indices);
            for mut places in indices.moves().map(<[u32]>::to_vec) {
                places.sort_unstable();
                for place in places {
                    sum.update(&place.to_le_bytes());
                }
            }
        }
        (encoder.encoding().version, sum.finalize())
    };
    let checksums: Vec<_> = Position::ENCODERS.iter().map(checksum).collect();
    assert_eq!(checksums, [(1, 599_973_329), (2, 3_028_089_452)]);
}
