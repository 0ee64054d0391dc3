"""Shards, for your own trainer."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native
from ._native import Encoding, Move, Position, Sample
from ._paths import StrPath, listed
from ._progress import Job

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MOST_BATCH_SIZE = 1 << 20


class _Moves(TypedDict, total=False):
    positions: list[Position]
    """N, if the loader is `with_moves`: each position, as its symmetry shows it."""
    moves: list[Move]
    """M, if the loader is `with_moves`: each move, as its symmetry shows it."""


class Batch(_Moves):
    """A dictionary of arrays for N samples, with M moves and F forecasts in all.

    A sample's moves are its legal ones, or for some proofs just those whose result is known.
    """

    planes: NDArray[np.float32]
    """N by 6 by 6 by planes."""
    globals: NDArray[np.float32]
    """N by globals."""
    move_offsets: NDArray[np.int64]
    """N + 1: where each sample's moves start, and then M."""
    index_offsets: NDArray[np.int64]
    """M + 1: where each move's `flat_indices` start, and then their length."""
    flat_indices: NDArray[np.int64]
    """Places in the flattened N policy vectors. A move's logit is the sum of its places."""
    policy_kind: NDArray[np.uint8]
    """N: 0 for no policy target, 1 for probabilities, and 2 for a set of right answers."""
    policy: NDArray[np.float32]
    """M: each move's probability, or 1 for a right answer."""
    value: NDArray[np.float32]
    """N: the value target, from -1 to 1 for the mover."""
    has_value: NDArray[np.bool_]
    """N: whether its source lets the value be learnt."""
    forecast_offsets: NDArray[np.int64]
    """N + 1: where each sample's forecasts start, and then F."""
    flat_forecast_indices: NDArray[np.int64]
    """F: each forecast's logit is at this place in the flattened N policy vectors."""
    forecast: NDArray[np.float32]
    """F: 1 if it came true by the end of the game, and else 0."""
    outcome: NDArray[np.float32]
    """N: the mover's result."""
    proved: NDArray[np.int16]
    """N: the depth of a proved win, minus that of a proved loss, or else 0."""
    mover: NDArray[np.uint8]
    """N: 0 for the Plague, and 1 for the Doctor."""
    turns: NDArray[np.int64]
    """N: the turns played so far."""
    game: NDArray[np.int64]
    """N: the id of its game, whose top bit is the sign here."""
    source: NDArray[np.int64]
    """N: the place of its source in the loader's list."""
    symmetry: NDArray[np.uint8]
    """N: the symmetry under which it is shown."""


class Source:
    """Shards to train on, and how much, like a recipe's `[sources.NAME]`.

    Args:
        path: A shard or a folder of them, or several such.
        weight: Its share of a batch is its share of the weights. A list of (step, weight) points
            is joined by straight lines.
        policy: Whether its moves are a target.
        value: Whether its values and forecasts are.
        whole: Whether it was split beforehand, so that none of its games go to the other side.
    """

    def __init__(
        self,
        path: StrPath | Iterable[StrPath],
        weight: float | Sequence[tuple[float, float]] = 1.0,
        *,
        policy: bool = True,
        value: bool = True,
        whole: bool = False,
    ) -> None:
        self.paths = listed(path)
        self.points = list(weight) if isinstance(weight, Sequence) else [(0.0, weight)]
        self.policy, self.value, self.whole = policy, value, whole

    def __repr__(self) -> str:
        return f"<Source {', '.join(map(str, self.paths))}>"


Sources = Source | StrPath | Iterable[Source | StrPath]


@dataclass(frozen=True)
class Settings:
    """All that decides a loader's batches."""

    sources: list[Source]
    batch_size: int
    seed: int
    validation_share: float | None
    pool_samples: int | None
    encoding: Encoding
    with_moves: bool


class Loader:
    """Training batches, drawn, turned by a symmetry and encoded as by Pathozero's own trainer.

    It is a sequence of `steps` batches, each of which follows from the seed and its step alone.
    So it is also a data set for `torch.utils.data.DataLoader(loader, batch_size=None)`.

    Args:
        sources: One source or several. A path is a source of weight 1.
        steps: How many batches there are.
        batch_size: The samples in each.
        seed: Decides them.
        validation_share: The share of games that is held out. The default is that of every
            command, 0.05, so that all hold out the same ones.
        pool_samples: How many samples of a source are in memory. A larger one rotates through.
        encoding: The version of the inputs and outputs.
        with_moves: Whether a batch also has the `positions` and `moves`, which is slower.
        threads: How many threads encode. The default is one for each core.
    """

    def __init__(
        self,
        sources: Sources,
        *,
        steps: int,
        batch_size: int = 256,
        seed: int = 0,
        validation_share: float | None = None,
        pool_samples: int | None = None,
        encoding: Encoding | None = None,
        with_moves: bool = False,
        threads: int | None = None,
    ) -> None:
        if not 1 <= batch_size <= MOST_BATCH_SIZE:
            raise ValueError(f"`batch_size` must be from 1 to {MOST_BATCH_SIZE}")
        self._steps, self._threads = range(steps), threads
        self._settings = Settings(
            _listed(sources),
            batch_size,
            seed,
            validation_share,
            pool_samples,
            encoding or Encoding(),
            with_moves,
        )
        self._open()

    def _open(self) -> None:
        self._mixer = _native.Mixer(Job(self._threads, progress=False), self._settings)

    @property
    def samples(self) -> list[int]:
        """How many training samples each source has."""
        return self._mixer.training_samples()

    def validation(self, sources: Sources | None = None, *, max_samples: int = 2000) -> list[Batch]:
        """Give batches of held-out games, with up to `max_samples` from each source.

        They share no game, and no position under any symmetry, with the training side. They come
        from the loader's own sources, or from others, such as a fixed `Source(path, whole=True)`.
        """
        given = None if sources is None else _listed(sources)
        return self._mixer.validation(Job(self._threads, progress=False), given, max_samples)

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, step: int) -> Batch:
        return self._mixer.batch(self._steps[step])

    def __iter__(self) -> Iterator[Batch]:
        """Go through the batches, and make the next few while the caller uses one."""
        count = self._mixer.batches_ahead()
        with ThreadPoolExecutor(count) as makers:
            coming = (makers.submit(self._mixer.batch, step) for step in self._steps)
            ahead = deque(islice(coming, count))
            while ahead:
                batch = ahead.popleft().result()
                ahead.extend(islice(coming, 1))
                yield batch

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_mixer"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._open()


def read_samples(data: StrPath | Iterable[StrPath]) -> Iterator[Sample]:
    """Go through the samples of shards or their folders, in order and as they are stored."""
    shards = [shard for path in listed(data) for shard in _native.shards_in(path)]
    return (sample for shard in shards for sample in _native.read_shard(shard))


def _listed(sources: Sources) -> list[Source]:
    if isinstance(sources, Source | str | os.PathLike):
        sources = [sources]
    found = [source if isinstance(source, Source) else Source(source) for source in sources]
    if not found:
        raise ValueError("there must be at least one source")
    return found
