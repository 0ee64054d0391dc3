"""Matches, ratings and the measurement of networks."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from . import _native
from ._native import Model
from ._network import Network, as_judge, name_of
from ._paths import StrPath, listed
from ._players import Player, blueprint_of
from ._progress import Job

if TYPE_CHECKING:
    from ._network import Function


@dataclass(frozen=True)
class Terms:
    """What a match and a rating have in common."""

    pairs: int
    seed: int
    book: StrPath | None
    play_setup: bool
    out: StrPath | None


@dataclass(frozen=True, repr=False)
class MatchResult:
    """How the first player of a match did. It prints as the command's table."""

    games: int
    score: float
    """Its mean points for a game, from 0 to 1."""
    elo: float
    elo_interval: tuple[float, float]
    """The 95% interval of its lead, which counts pairs of games."""
    details: dict[str, Any]
    """All that `pathozero match --json` gives."""
    _table: str = field(compare=False)

    def __repr__(self) -> str:
        return self._table


@dataclass(frozen=True)
class Rating:
    """One player's lead over the anchor, with a 95% interval."""

    elo: float
    elo_interval: tuple[float, float]
    games: int


class Ratings(dict[str, Rating]):
    """Each player's rating, by name. It prints as the command's table."""

    def __init__(self, ratings: Mapping[str, Rating], table: str) -> None:
        super().__init__(ratings)
        self._table = table

    def __repr__(self) -> str:
        return self._table


def match(
    player: Player | str,
    opponent: Player | str,
    *,
    pairs: int,
    seed: int = 0,
    book: StrPath | None = None,
    play_setup: bool = False,
    sprt: tuple[float, float] | None = None,
    alpha: float = 0.05,
    beta: float = 0.05,
    out: StrPath | None = None,
    sgf: StrPath | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> MatchResult:
    """Play pairs of games, each from one set-up with the sides swapped, as `pathozero match` does.

    Args:
        player: The player whose results are given.
        opponent: The other one.
        pairs: How many pairs to play at most.
        seed: Decides the set-ups, and seeds the players.
        book: An SGF file or folder of openings, or "random" for random set-ups. The default is
            "even", the built-in book.
        play_setup: Whether pairs start on bare terrain, so that the players make the set-up.
        sprt: Two Elo gains. The match stops once it is clear which is nearer the truth.
        alpha: That test's chance of accepting the second when the first is true.
        beta: Its chance of accepting the first when the second is true.
        out: A folder for the games, so that the same call resumes and more pairs extend it.
        sgf: A folder for a record of each game.
        threads: How many threads play. The default is one for each core.
        progress: Whether to show a bar.
    """
    players = (blueprint_of(player), blueprint_of(opponent))
    terms = Terms(pairs, seed, book, play_setup, out)
    test = None if sprt is None else (*sprt, alpha, beta)
    with Job(threads, progress) as job:
        found, table = _native.play_match(job, players, terms, test, sgf)
    return MatchResult(found["games"], found["score"], found["elo"], _interval(found), found, table)


def rate(
    players: Iterable[Player | str] | Mapping[str, Player | str],
    *,
    pairs: int = 20,
    anchor: str | None = None,
    seed: int = 0,
    book: StrPath | None = None,
    play_setup: bool = False,
    out: StrPath | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Ratings:
    """Play a match between every two players, and put them on one Elo scale.

    `players` is a list, or a dictionary by name. `anchor` names the one that is rated 0: by default
    "random", or else the first. The rest is as for `match`.
    """
    if isinstance(players, Mapping):
        blueprints = [blueprint_of(player, name) for name, player in players.items()]
    else:
        blueprints = [blueprint_of(player) for player in players]
    names = [blueprint.name for blueprint in blueprints]
    if len(set(names)) < len(names):
        raise ValueError(f"each player needs a name of its own, and they are {names}")
    terms = Terms(pairs, seed, book, play_setup, out)
    with Job(threads, progress) as job:
        found, table = _native.rate(job, blueprints, terms, anchor)
    rows = found["ratings"]
    return Ratings({r["player"]: Rating(r["elo"], _interval(r), r["games"]) for r in rows}, table)


def evaluate(
    network: Model | Network | Function,
    data: StrPath | Iterable[StrPath],
    *,
    nodes: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Measure a network's losses, accuracy, calibration and puzzles on shards or their folders.

    With `nodes`, each proved position is also tried by a search of that size, which `seed` seeds.
    The result is what `pathozero evaluate --json` gives, such as `["overall"]["losses"]["value"]`.
    """
    judge = as_judge(network)
    with Job(threads, progress) as job:
        return _native.evaluate(job, judge, name_of(judge), listed(data), nodes, seed)


def _interval(result: Mapping[str, Any]) -> tuple[float, float]:
    return result["elo_low"], result["elo_high"]
