"""Forced wins."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _native
from ._native import Model, Move, Position, Record
from ._network import Network, as_judge
from ._progress import Job

if TYPE_CHECKING:
    from ._native import _Side
    from ._network import Function


@dataclass(frozen=True)
class Solution:
    """A forced win."""

    winner: _Side
    depth: int
    """The fewest of the winner's turns that it takes."""
    winning_moves: list[Move]
    """Every move that wins that soon, and so none if the mover loses."""
    main_line: list[Move]
    """The fastest win against the longest defence, to the end of the game."""


@dataclass(frozen=True)
class Verdict:
    """What the prover found."""

    winner: _Side | None
    """Who can force a win, if that was proved."""
    drawn: bool
    """Whether it was proved that neither side can."""
    move: Move | None
    """A move that wins, if the mover is the winner."""
    within: int | None
    """The most of the winner's turns that the proof takes. There may be a faster win."""
    main_line: list[Move]
    """The proof's play against the longest defence."""
    nodes: int
    """The work that it took."""


def solve(position: Position, depth: int = 3) -> Solution | None:
    """Find the quickest forced win of either side, within `depth` of the winner's turns.

    It gives None if there is no such win, or if the game is over.
    """
    found = _native.solve(position, depth)
    return None if found is None else Solution(*found)


def prove(
    positions: Iterable[Position],
    network: Model | Network | Function | None = None,
    *,
    nodes: int | None = None,
    ms: int | None = None,
    memory: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> list[Verdict]:
    """Try to prove who wins each position, however deep the win, as `pathozero solve` does.

    Args:
        positions: A `Network` gets its batches from many of them at once.
        network: What steers the search, by default the bundled one. It changes only the cost of a
            proof, and never its truth.
        nodes: The budget for each position and thread. Give this, `ms` or both.
        ms: The time for each position.
        memory: The bytes for all proofs together. The default is the command's.
        threads: How many threads work. The default is one for each core.
        progress: Whether to show a bar.
    """
    if nodes is None and ms is None:
        raise ValueError("give a budget of `nodes` or `ms`")
    starts, judge = list(positions), Model.bundled() if network is None else as_judge(network)
    with Job(threads, progress) as job:
        found = _native.prove(job, starts, judge, nodes, ms, memory)
    return [_verdict(*pair) for pair in zip(starts, found, strict=True)]


def _verdict(position: Position, found: dict[str, Any]) -> Verdict:
    game = Record(position)
    for text in found["main_line"]:
        game.play(text)
    opponent: _Side = "doctor" if position.mover == "plague" else "plague"
    winner = {"win": position.mover, "loss": opponent}.get(found["proof"])
    move = None if found["move"] is None else position.parse_move(found["move"])
    return Verdict(winner, found["drawn"], move, found["within"], game.moves, found["nodes"])
