import gc
import weakref
from pathlib import Path

import pytest

import pathozero as pz


def test_a_model_searches_as_the_player_of_that_name_does() -> None:
    position = pz.Position.start(1)
    named, built = pz.Player("net", nodes=50), pz.Player(pz.Model.bundled(), nodes=50)
    choice, analysis = named.choose(position), built.analyse(position)
    assert named.analysis() == analysis
    best = analysis.candidates[0]
    assert best.move == best.line[0] == choice.move
    assert sum(choice.policy.values()) == pytest.approx(1)
    assert {candidate.move for candidate in analysis.candidates} == set(position.legal_moves())


def test_mistakes_are_exceptions(finished: pz.Record) -> None:
    with pytest.raises(ValueError, match="did you mean `nodes`"):
        pz.Player(pz.Model.bundled(), node=3)
    with pytest.raises(ValueError, match="takes no `model`"):
        pz.Player(pz.Model.bundled(), model="other.safetensors")
    with pytest.raises(OSError, match="missing"):
        pz.Player("net:model=missing.safetensors")
    with pytest.raises(ValueError, match="game is over"):
        pz.Player("random").choose(finished)
    with pytest.raises(ValueError, match="has not searched"):
        pz.Player("random").analyse(pz.Position.start(1))
    with pytest.raises(TypeError, match="expected a Player"):
        pz.match(pz.Model.bundled(), "random", pairs=1)
    with pytest.raises(ValueError, match="`threads`"):
        pz.match("random", "random", pairs=1, threads=0)


def test_the_solver_and_any_prover_agree_with_the_puzzles(puzzles: Path) -> None:
    samples = list(pz.read_samples(puzzles))[::80]
    positions = [sample.position for sample in samples]
    untrained = pz.Network(pz.Model.random(blocks=1, channels=8))
    verdicts = pz.prove(positions, untrained, nodes=3000, progress=False)
    assert any(verdict.winner and verdict.nodes for verdict in verdicts)
    for sample, verdict in zip(samples, verdicts, strict=True):
        solution = pz.solve(sample.position, 3)
        assert solution is not None and solution.depth == abs(sample.proved)
        assert (solution.winner == sample.position.mover) == (sample.proved > 0)
        assert set(solution.winning_moves) == (sample.policy or set())
        assert verdict.winner in (solution.winner, None)
        game = pz.Record(sample.position)
        for move in verdict.main_line:
            game.play(move)
        assert game.winner == verdict.winner
        assert (verdict.move is not None) == (verdict.winner == sample.position.mover)
    assert pz.solve(pz.Position.start(1), 1) is None


def test_a_function_plays_matches_and_gets_a_rating(tmp_path: Path) -> None:
    def opportunist(position: pz.Position) -> pz.Move | str:
        return position.winning_move() or str(position.legal_moves()[0])

    player = pz.Player.from_function(opportunist)
    result = pz.match("net:nodes=4", player, pairs=10, sgf=tmp_path / "sgf", progress=False)
    assert result.games == 20 and 0 < result.elo_interval[0] < result.elo
    assert str(result).startswith("net:nodes=4 vs opportunist")
    assert pz.Record.read(min((tmp_path / "sgf").glob("*.sgf")))[0].doctor == "opportunist"

    ratings = pz.rate({"ours": "net:nodes=4", "mine": player}, anchor="mine", progress=False)
    assert (ratings["mine"].elo, ratings["ours"].games) == (0, 40)
    assert ratings["ours"].elo_interval[0] > 0 and "anchor" in str(ratings)
    with pytest.raises(ValueError, match="Ex26"):
        pz.match(pz.Player.from_function(lambda _: "aa"), "random", pairs=1, progress=False)


def test_a_player_does_not_keep_its_owner_alive() -> None:
    class Agent:
        def __init__(self) -> None:
            self.player = pz.Player(lambda *inputs: (self, inputs), nodes=2)

    agent = weakref.ref(Agent())
    gc.collect()
    assert agent() is None
