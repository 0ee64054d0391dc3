"""Forced wins."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _native
from ._native import Move, Position

if TYPE_CHECKING:
    from ._native import _Side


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


def solve(position: Position, depth: int = 3) -> Solution | None:
    """Find the quickest forced win of either side, within `depth` of the winner's turns.

    It gives None if there is no such win, or if the game is over.
    """
    found = _native.solve(position, depth)
    return None if found is None else Solution(*found)
