"""A user's function as the network."""

import itertools
import signal
import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

import pathozero as pz

Outputs = tuple[np.ndarray, np.ndarray]
SMALL = pz.Model.random(blocks=1, channels=8, hidden=8)


class BrokenError(Exception):
    pass


def failing(call: int, error: BaseException, batch_size: int = 8) -> pz.Network:
    calls = itertools.count()

    def judge(planes: np.ndarray, globals: np.ndarray) -> Outputs:
        if next(calls) == call:
            raise error
        return SMALL(planes, globals)

    return pz.Network(judge, batch_size=batch_size)


def moves_of(folder: Path) -> list[list[pz.Move]]:
    return [pz.Record.read(file)[0].moves for file in sorted(folder.glob("*.sgf"))]


@pytest.fixture(scope="module")
def exported(tmp_path_factory: pytest.TempPathFactory) -> pz.Network:
    model, file = pz.Model.bundled(), tmp_path_factory.mktemp("onnx") / "net.onnx"
    model.save_onnx(file)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, options)
    return pz.Network(
        lambda planes, globals: session.run(None, {"planes": planes, "globals": globals}),
        encoding=model.encoding,
    )


def test_onnxruntime_plays_the_games_of_net(exported: pz.Network, tmp_path: Path) -> None:
    played = []
    for name, player in [("a", "net:nodes=16"), ("b", pz.Player(exported, nodes=16))]:
        folder = tmp_path / name
        pz.selfplay(player, folder / "shards", games=40, sgf=folder / "self", progress=False)
        pz.match(player, "net:nodes=4", pairs=10, sgf=folder / "match", progress=False)
        played.append(moves_of(folder / "self") + moves_of(folder / "match"))
    same = sum(ours == theirs for ours, theirs in zip(*played, strict=True))
    print(f"{same} of 60 games are the same")
    # Rounding can break a tie another way.
    assert len(played[0]) == 60 and same >= 57


def test_onnxruntime_is_evaluated_as_net_is(
    exported: pz.Network, puzzles: Path, tmp_path: Path
) -> None:
    with pz.ShardWriter(tmp_path) as shards:
        shards.add(list(pz.read_samples(puzzles))[::40])
    ours, theirs = (
        pz.evaluate(it, tmp_path, progress=False) for it in [pz.Model.bundled(), exported]
    )
    assert theirs["overall"]["samples"] == 40
    assert theirs["overall"]["losses"] == pytest.approx(ours["overall"]["losses"], abs=1e-4)
    assert theirs["puzzles"] == ours["puzzles"]


def test_batches_are_shared_bounded_and_on_the_callers_thread(tmp_path: Path) -> None:
    sizes, threads = [], set()

    def judge(planes: np.ndarray, globals: np.ndarray) -> Outputs:
        sizes.append(len(planes))
        threads.add(threading.get_ident())
        return SMALL(planes, globals)

    shards = []
    for batch_size, workers in [(1, 1), (64, 3)]:
        folder, player = (
            tmp_path / str(workers),
            pz.Player(pz.Network(judge, batch_size=batch_size), nodes=9),
        )
        pz.selfplay(player, folder, games=60, threads=workers, progress=False)
        assert max(sizes) == batch_size
        shards.append(list(pz.read_samples(folder)))
    assert shards[0] == shards[1]
    assert threads == {threading.get_ident()}


@pytest.mark.parametrize("error", [BrokenError(), KeyboardInterrupt()])
def test_an_exception_comes_back_and_spoils_no_game(error: BaseException, tmp_path: Path) -> None:
    def play(network: pz.Network, name: str) -> list[pz.Sample]:
        pz.selfplay(
            pz.Player(network, nodes=5), tmp_path / name, games=20, threads=1, progress=False
        )
        return list(pz.read_samples(tmp_path / name))

    whole, network = play(failing(-1, error, 1), "whole"), failing(400, error, 1)
    with pytest.raises(type(error)) as caught:
        play(network, "parts")
    assert caught.value is error
    kept = list(pz.read_samples(tmp_path / "parts"))
    assert 0 < len(kept) < len(whole) and kept == whole[: len(kept)]
    assert play(network, "parts") == whole


START = pz.Position.start(1)
USES: dict[str, Callable[[pz.Network, Path], object]] = {
    "choose": lambda it, _: pz.Player(it, nodes=10**8).choose(START),
    "threads": lambda it, _: pz.Player(it, ms=10**7, threads=3).choose(START),
    "match": lambda it, _: pz.match(pz.Player(it, nodes=9), "net:nodes=2", pairs=99),
    "timed": lambda it, _: pz.match(pz.Player(it, ms=10**7, threads=2), "random", pairs=9),
    "rate": lambda it, _: pz.rate([pz.Player(it, nodes=9), "random"]),
    "evaluate": lambda it, data: pz.evaluate(it, data),
    "prove": lambda it, _: pz.prove([START], it, nodes=10**9),
}


@pytest.mark.parametrize("use", USES)
def test_an_exception_ends_any_call(use: str, puzzles: Path) -> None:
    error = BrokenError()
    with pytest.raises(BrokenError) as caught:
        USES[use](failing(3, error), puzzles)
    assert caught.value is error


def test_a_player_recovers_from_an_exception() -> None:
    player = pz.Player(failing(5, BrokenError()), nodes=30)
    with pytest.raises(BrokenError):
        player.choose(START)
    assert player.choose(START) == pz.Player(pz.Network(SMALL), nodes=30).choose(START)


def test_a_senseless_answer_is_explained() -> None:
    policy, value = np.zeros((1, pz.Encoding().policy_len)), np.zeros(1)
    assert pz.Network(lambda *_: (policy, value[:, None])).predict(START)[1] == 0
    for answer, error, cause in [
        (None, TypeError, "a pair"),
        ((policy[:, 1:], value), ValueError, "shapes"),
        ((policy + np.nan, value), ValueError, "NaN"),
        ((policy, value + 3), ValueError, "value 3"),
    ]:
        with pytest.raises(error, match=cause):
            pz.Network(lambda *_, answer=answer: answer).predict(START)


def test_a_folder_refuses_a_network_that_has_changed(tmp_path: Path) -> None:
    models = [SMALL]
    player = pz.Player(lambda *inputs: models[-1](*inputs), nodes=3)
    for games in [2, 4]:
        assert pz.selfplay(player, tmp_path, games=games, progress=False).games == games
    models.append(pz.Model.random(blocks=1, channels=8, hidden=8, seed=1))
    with pytest.raises(OSError, match="weights"):
        pz.selfplay(player, tmp_path, games=6, progress=False)


ENDLESS: dict[str, Callable[[Path], object]] = {
    "choose": lambda _: pz.Player("alphabeta:depth=99").choose(START),
    "solve": lambda _: pz.solve(START, 99),
    "match": lambda _: pz.match("random", "rollout:ms=10000000", pairs=99),
    "selfplay": lambda out: pz.selfplay("net:nodes=8", out, games=10**9),
    "run": lambda out: pz.run(out, minutes=10**6, device="cpu"),
}


@pytest.mark.parametrize("call", ENDLESS)
def test_a_long_call_frees_the_gil_and_obeys_ctrl_c(call: str, tmp_path: Path) -> None:
    # The timer's thread can raise the signal only if it gets the GIL.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        ENDLESS[call](tmp_path)
    signal.signal(signal.SIGINT, earlier)
