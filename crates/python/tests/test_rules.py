import copy
import doctest
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import pathozero as pz

TERRAIN = "bbwbww/bbwbbw/wwbwwb/bwwbbw/wwbwbw/wbbwwb"


def test_the_docstring_of_the_package_runs() -> None:
    results = doctest.testmod(pz)
    assert results.attempted > 0 and results.failed == 0


def test_arrays_are_indexed_as_cells_are_named() -> None:
    position = pz.Position(TERRAIN).after("bc")
    assert (position.terrain, position.in_setup, position.token("plague")) == (TERRAIN, True, None)
    assert position.white.T.tolist() == [[c == "w" for c in row] for row in TERRAIN.split("/")]
    assert np.argwhere(position.stacks).tolist() == [[1, 2]]
    assert position.stacks[1, 2] == 1
    assert np.array_equal(position.encode(pz.Encoding(1))[0][..., -2], position.white)


def test_a_move_is_the_same_as_its_text_and_as_its_actions(finished: pz.Record) -> None:
    for position in [pz.Position.bare(1), *finished.positions[:4]]:
        moves = position.legal_moves()
        assert len({position.after(move) for move in moves}) == len(set(moves)) == len(moves)
        for move in moves:
            turn = pz.Turn(position)
            for action in move.actions:
                assert turn.move is None and action in turn.legal_actions()
                turn.decide(action)
            assert turn.move == position.parse_move(str(move)) == move
            assert (turn.phase, turn.legal_actions()) == ("over", [])


def test_mistakes_name_their_cause_and_change_nothing(finished: pz.Record) -> None:
    game = pz.Record(pz.Position.start(1))
    for move, cause in [("aa", "Ex26"), ("zz", "not a cell"), (finished.moves[1], "not legal")]:
        with pytest.raises(ValueError, match=cause):
            game.play(move)
    with pytest.raises(ValueError, match="no move to take back"):
        game.undo()
    with pytest.raises(ValueError, match="no action 61"):
        pz.Turn(game.position).decide(61)
    with pytest.raises(ValueError, match="Ex29"):
        pz.Turn(finished.position)
    with pytest.raises(ValueError, match="symmetry"):
        game.position.transformed(99)
    with pytest.raises(ValueError):
        pz.Position("bbw")
    assert game == pz.Record(pz.Position.start(1))


def test_a_record_reads_back(finished: pz.Record, tmp_path: Path) -> None:
    file = tmp_path / "two.sgf"
    file.write_text(2 * finished.to_sgf())
    for read in [*pz.Record.read(file), pz.Record.from_sgf(finished.to_sgf())]:
        assert read.moves[9:] == finished.moves
        assert (read.plague, read.doctor, read.winner) == ("Ada", None, finished.position.winner)
    with pytest.raises(ValueError, match="2 games"):
        pz.Record.from_sgf(file.read_text())
    with pytest.raises(OSError, match=r"missing\.sgf"):
        pz.Record.read(tmp_path / "missing.sgf")
    last, before = finished.moves[-1], finished.positions[-2]
    assert (copy.copy(finished).undo(), finished.undo(), finished.position) == (last, last, before)


def test_values_survive_pickling(finished: pz.Record) -> None:
    for value in [finished.position, finished.moves[2], pz.Encoding()]:
        assert pickle.loads(pickle.dumps(value)) == value
    turn = pz.Turn(finished.positions[0])
    turn.decide(turn.legal_actions()[0])
    assert pickle.loads(pickle.dumps(turn)).legal_actions() == turn.legal_actions()


def test_a_position_draws_its_pieces_tokens_and_state(finished: pz.Record) -> None:
    for position, discs in [(pz.Position.bare(1), 0), (finished.position, 6)]:
        picture = ElementTree.fromstring(position._repr_svg_())
        assert len(picture.findall("{*}circle")) == discs
        assert picture.findtext("{*}title") == str(position).splitlines()[-1]
