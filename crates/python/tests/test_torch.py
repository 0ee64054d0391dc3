from pathlib import Path

import numpy as np
import pytest
import torch

import pathozero as pz


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_torchs_workers_give_each_batch_once(games: Path, start_method: str) -> None:
    loader = pz.Loader(games, steps=5, batch_size=8, with_moves=True, threads=1)
    expected = list(loader)
    batches = torch.utils.data.DataLoader(
        loader, batch_size=None, num_workers=2, multiprocessing_context=start_method
    )
    for theirs, ours in zip(batches, expected, strict=True):
        assert np.array_equal(theirs["planes"].numpy(), ours["planes"])
        assert theirs["moves"] == ours["moves"]
