import multiprocessing
import pickle
from pathlib import Path

import numpy as np
import pytest

import pathozero as pz


def same(one: pz.Batch, other: pz.Batch) -> bool:
    return one.keys() == other.keys() and all(np.array_equal(one[k], other[k]) for k in one)


def test_a_batch_gives_the_losses_of_our_own_evaluation(games: Path, tmp_path: Path) -> None:
    model = pz.Model.bundled()
    with pz.ShardWriter(tmp_path) as shards:
        shards.add(list(pz.read_samples(games))[:200])
    unused = pz.Source(games, weight=0)
    loader = pz.Loader(unused, steps=0, validation_share=1, encoding=model.encoding)
    [batch] = loader.validation(tmp_path)

    policy, value = model(batch["planes"], batch["globals"])
    outputs = policy.ravel().astype(np.float64)
    logits = np.add.reduceat(outputs[batch["flat_indices"]], batch["index_offsets"][:-1])
    totals = np.log(np.add.reduceat(np.exp(logits), batch["move_offsets"][:-1]))
    surprises = np.repeat(totals, np.diff(batch["move_offsets"])) - logits

    def cross_entropy(logit: np.ndarray, target: np.ndarray) -> float:
        return np.mean(np.logaddexp(0, logit) - target * logit)

    # A sure value rounds to 1 or -1, whose logit is infinite.
    value_logits = 2 * np.arctanh(value.astype(np.float64).clip(1e-8 - 1, 1 - 1e-8))
    losses = {
        "policy": surprises @ batch["policy"] / 200,
        "value": cross_entropy(value_logits, (batch["value"] + 1) / 2),
        "forecast": cross_entropy(outputs[batch["flat_forecast_indices"]], batch["forecast"]),
    }
    ours = pz.evaluate(model, tmp_path, progress=False)["overall"]["losses"]
    assert losses == pytest.approx(ours, abs=1e-3)


def test_moves_and_positions_are_shown_under_the_symmetry(games: Path) -> None:
    batch = pz.Loader(games, steps=1, batch_size=40, with_moves=True)[0]
    assert len(set(batch["symmetry"])) > 4
    places = np.split(batch["flat_indices"], batch["index_offsets"][1:-1])
    for row, position in enumerate(batch["positions"]):
        assert np.array_equal(batch["planes"][row], position.encode()[0])
        expected = dict(zip(position.legal_moves(), position.move_indices(), strict=True))
        own = range(*batch["move_offsets"][row : row + 2])
        start = row * pz.Encoding().policy_len
        assert {batch["moves"][m]: (places[m] - start).tolist() for m in own} == expected


def test_sources_are_mixed_masked_and_held_out(games: Path, puzzles: Path) -> None:
    sources = [pz.Source(games, 3, value=False), pz.Source(puzzles, [(0, 1), (8, 0)])]
    loader = pz.Loader(sources, steps=10, batch_size=64, validation_share=0.2)
    first, last = loader[0], loader[-1]
    assert (np.bincount(first["source"]).tolist(), set(last["source"])) == ([48, 16], {0})
    assert np.array_equal(first["has_value"], first["source"] == 1)
    assert np.array_equal(first["proved"] != 0, first["source"] == 1)
    held_out = {game for batch in loader.validation() for game in batch["game"]}
    assert held_out and not held_out & {game for batch in loader for game in batch["game"]}
    fixed = loader.validation(pz.Source(games, whole=True))
    assert fixed and {game for batch in fixed for game in batch["game"]} <= held_out


def test_a_batch_follows_from_its_step_in_any_process(games: Path) -> None:
    loader = pz.Loader(games, steps=3, batch_size=16, seed=5, threads=2)
    batches = list(loader)
    assert len(batches) == len(loader) == 3 and not same(batches[0], batches[1])
    assert same(pickle.loads(pickle.dumps(loader))[2], batches[2])
    with pytest.raises(IndexError):
        loader[3]

    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=lambda: results.put(loader[1]), daemon=True)
    child.start()
    assert same(results.get(timeout=60), batches[1])
    child.join()


def test_bad_sources_are_refused(games: Path, tmp_path: Path) -> None:
    (tmp_path / "bad.shard").write_text("not a shard")
    with pytest.raises(OSError, match=r"bad\.shard"):
        pz.Loader(tmp_path, steps=1)
    with pytest.raises(ValueError, match="weights"):
        pz.Loader(pz.Source(games, -1), steps=1)
    with pytest.raises(ValueError, match="no training samples"):
        pz.Loader(games, steps=1, validation_share=1)


def test_own_targets_go_into_shards(games: Path, finished: pz.Record, tmp_path: Path) -> None:
    stored = next(pz.read_samples(games))
    first, second, *_ = stored.position.legal_moves()
    choices = [pz.Choice(move, value=0.5) for move in finished.moves]
    written = [
        stored.with_policy({first: 1, str(second): 3}).with_value(-1),
        pz.Sample(stored.position, value=1, policy={first, second}, game=7),
        *pz.Sample.of_game(finished, choices, lambda_=0),
    ]
    with pz.ShardWriter(tmp_path) as shards:
        shards.add(written)
        with pytest.raises(OSError):
            pz.ShardWriter(tmp_path)

    relabelled, own, *played = pz.read_samples(tmp_path)
    assert relabelled.policy == pytest.approx({first: 0.25, second: 0.75}, abs=0.005)
    assert (relabelled.value, relabelled.game, relabelled.end) == (-1, stored.game, stored.end)
    assert (own.policy, own.outcome, own.game) == ({first, second}, 1, 7)
    assert [sample.policy for sample in played] == [{move: 1} for move in finished.moves]
    assert [sample.value for sample in played] == pytest.approx([0.5] * len(played), abs=0.004)
    with pytest.raises(ValueError, match="closed"):
        shards.add(written)


def test_targets_that_would_teach_nonsense_are_refused(finished: pz.Record) -> None:
    position, move = finished.positions[0], finished.moves[0]
    for arguments, cause in [
        ({"value": float("nan")}, "from -1 to 1"),
        ({"value": 0, "policy": {move: -1}}, "weight"),
        ({"value": 0, "policy": {move: 0}}, "no legal move"),
        ({"value": 0, "policy": [finished.moves[1]]}, "not legal"),
    ]:
        with pytest.raises(ValueError, match=cause):
            pz.Sample(position, **arguments)
    with pytest.raises(ValueError, match="is over"):
        pz.Sample(finished.position, value=0)
    with pytest.raises(ValueError, match="not over"):
        pz.Sample.of_game(pz.Record(position))
    with pytest.raises(ValueError, match="1 choices"):
        pz.Sample.of_game(finished, [pz.Choice(move)])
