"""Everything that can choose a move."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from . import _native
from ._native import Model, Move, Position, Record
from ._network import Network, as_judge, name_of

if TYPE_CHECKING:
    from ._native import _Side
    from ._network import Function


@dataclass(frozen=True)
class Choice:
    """A move, with whatever the player learnt while it chose."""

    move: Move
    policy: dict[Move, float] = field(default_factory=dict, repr=False)
    """How good each move looked, as probabilities. It is empty if the player has no opinion."""
    value: float | None = None
    """The mover's expected result, from -1 to 1, if the player has an estimate."""


@dataclass(frozen=True)
class Proof:
    """The result of perfect play."""

    winner: _Side | None
    plies: int
    """The moves of both sides until the game ends."""


@dataclass(frozen=True)
class Candidate:
    """What a search has found of one move."""

    move: Move
    prior: float
    """Its probability before any search."""
    visits: int
    value: float | None
    """The expected result after it, unless it was never tried."""
    proof: Proof | None
    line: list[Move] = field(repr=False)
    """The play that the search expects, beginning with this move."""


@dataclass(frozen=True)
class Analysis:
    """What a search has found. All values are for the side to move at its root."""

    value: float
    nodes: int
    proof: Proof | None
    candidates: list[Candidate] = field(repr=False)
    """Every legal move, the best first. If the mover wins at once, just the moves that do."""


@dataclass(frozen=True)
class Blueprint:
    """All that is needed to make copies of a player."""

    name: str
    spec: str
    judge: Model | Network | None = None
    choose: Callable[[Position], Move | str] | None = None


class Player:
    """Plays one game at a time, from either side or both.

    `Player("alphabeta:depth=2")` is a player as the command line names it. A "gtp:COMMAND" runs its
    command, so do not pass on a name that a stranger has chosen.

    `Player(network, nodes=200)` searches with a `Model`, a `Network` or a bare function. Its
    options are those of the command line's "net": `nodes`, `ms`, `temperature`, `threads` and so
    on. Only a search by nodes, on one thread, shares its batches with other games.
    """

    def __init__(
        self,
        source: str | Model | Network | Function,
        *,
        name: str | None = None,
        **options: float | str,
    ) -> None:
        listed = ",".join(f"{key}={value}" for key, value in options.items())
        if isinstance(source, str):
            spec = source + ("," if ":" in source else ":") + listed if listed else source
            self._sit(Blueprint(name or spec, spec))
        else:
            judge = as_judge(source)
            default_name = f"{name_of(judge)}:{listed}".rstrip(":")
            self._sit(Blueprint(name or default_name, f"net:{listed}", judge))

    @classmethod
    def from_function(
        cls, choose: Callable[[Position], Move | str], *, name: str | None = None
    ) -> Player:
        """Make a player of a function from a position to a legal move or its text.

        A stored match knows it by its name alone, so give a changed function another.
        """
        name = name or str(getattr(choose, "__name__", type(choose).__name__))
        player = cls.__new__(cls)
        player._sit(Blueprint(name, name, choose=choose))
        return player

    def _sit(self, blueprint: Blueprint) -> None:
        self._blueprint = blueprint
        self._seat = _native.Seat(blueprint)

    @property
    def name(self) -> str:
        """What results and records call it."""
        return self._blueprint.name

    def new_game(self, seed: int = 0) -> None:
        """Forget the last game, as is due whenever its network has changed.

        Unless it searches by time or on several threads, its moves then follow from the seed.
        """
        self._seat.new_game(seed)

    def choose(self, game: Position | Record) -> Choice:
        """Choose a move, in a game that is not over."""
        return Choice(*self._seat.choose(Record(game) if isinstance(game, Position) else game))

    def analysis(self) -> Analysis:
        """Say what the last `choose` found. It is a ValueError unless that was by tree search."""
        found = self._seat.analysis()
        if found is None:
            raise ValueError(f"{self.name} has not searched a tree")
        value, nodes, proof, considered = found
        candidates = [
            Candidate(move, prior, visits, after, proved and Proof(*proved), line)
            for move, prior, visits, after, proved, line in considered
        ]
        return Analysis(value, nodes, proof and Proof(*proof), candidates)

    def analyse(self, game: Position | Record) -> Analysis:
        """Search a position, and say what was found."""
        self.choose(game)
        return self.analysis()

    def __repr__(self) -> str:
        return f"<Player {self.name}>"


def blueprint_of(player: Player | str, name: str | None = None) -> Blueprint:
    """Describe a player, or the one that a text names."""
    if isinstance(player, str):
        return Blueprint(name or player, player)
    if not isinstance(player, Player):
        raise TypeError(f"expected a Player or its name, such as Player({player!r}, nodes=100)")
    return replace(player._blueprint, name=name or player.name)
