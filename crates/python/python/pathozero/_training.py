"""Self-play, and the training of Pathozero's own networks."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from . import _native
from ._native import Model
from ._paths import StrPath
from ._players import Player, blueprint_of
from ._progress import Job

Device = Literal["auto", "cpu", "gpu"]


@dataclass(frozen=True)
class Totals:
    """What a folder of self-play holds."""

    games: int
    samples: int
    plague_score: float | None


@dataclass(frozen=True)
class Plan:
    """The arguments of `run` or `train`."""

    out: StrPath
    recipe_text: str | None
    recipe_file: StrPath | None
    init: Model | None
    seed: int | None
    device: Device
    limit: tuple[float, str] | None


def selfplay(
    player: Player | str,
    out: StrPath,
    *,
    games: int,
    seed: int = 0,
    sgf: StrPath | None = None,
    lambda_: float | None = None,
    setup_share: float = 0.0,
    threads: int | None = None,
    progress: bool = True,
) -> Totals:
    """Play games of one player against itself into a folder of shards, as `pathozero selfplay`.

    A network with a budget of nodes varies its moves by Gumbel search, whose policy is the target.

    Args:
        player: Who plays both sides.
        out: The folder. The same call resumes it, and more games extend it, while the player
            stays the same. So give each generation of a network its own.
        games: How many games the folder is to hold.
        seed: Decides the set-ups and the player's random choices.
        sgf: A folder for a record of each game.
        lambda_: How much of a value target comes from later in the game; 1 gives the plain
            outcome. The default is the command's.
        setup_share: The share of games in which the player makes set-up choices.
        threads: How many threads play. The default is one for each core.
        progress: Whether to show a bar.
    """
    blueprint = blueprint_of(player)
    with Job(threads, progress) as job:
        return Totals(
            *_native.selfplay(job, blueprint, out, games, seed, sgf, lambda_, setup_share)
        )


def run(
    out: StrPath,
    recipe: StrPath | None = None,
    *,
    minutes: float | None = None,
    cpu_minutes: float | None = None,
    generations: int | None = None,
    init: Model | None = None,
    seed: int | None = None,
    device: Device = "auto",
    threads: int | None = None,
    progress: bool = True,
) -> Model:
    """Train one of our networks by self-play, as `pathozero run` does, and return the best.

    Args:
        out: The run's folder. The same call resumes it, and a larger limit extends it.
        recipe: A TOML file, or TOML itself, as a string with a "=" in it. The default is the
            recipe in the folder, or else the built-in one.
        minutes: Stop after this much time in all. With no limit, it is 5.
        cpu_minutes: Or after this much processor time, summed over the threads.
        generations: Or after this many generations.
        init: The network to start from.
        seed: Takes the place of the recipe's.
        device: A GPU needs a build with the feature `gpu` or `cuda`.
        threads: How many threads work. The default is one for each core.
        progress: Whether to show a bar and the notes, which otherwise go to `logging`.
    """
    given = {"minutes": minutes, "cpu_minutes": cpu_minutes, "generations": generations}
    limits = [(amount, unit) for unit, amount in given.items() if amount is not None]
    if len(limits) > 1 or not all(amount >= 0 for amount, _ in limits):
        raise ValueError("give one of `minutes`, `cpu_minutes` and `generations`, of 0 or more")
    limit = limits[0] if limits else (5, "minutes")
    return _learn(Plan(out, *_text_or_file(recipe), init, seed, device, limit), threads, progress)


def train(
    out: StrPath,
    recipe: StrPath,
    *,
    init: Model | None = None,
    seed: int | None = None,
    device: Device = "auto",
    threads: int | None = None,
    progress: bool = True,
) -> Model:
    """Train one of our networks on the shards that a recipe names, as `pathozero train` does.

    It returns the network at the validation minimum. The arguments are as for `run`.
    """
    return _learn(Plan(out, *_text_or_file(recipe), init, seed, device, None), threads, progress)


def _text_or_file(recipe: StrPath | None) -> tuple[str | None, StrPath | None]:
    if isinstance(recipe, str) and "=" in recipe and not os.path.exists(recipe):
        return recipe, None
    return None, recipe


def _learn(plan: Plan, threads: int | None, progress: bool) -> Model:
    with Job(threads, progress) as job:
        _native.learn(job, plan)
    return Model.load(Path(plan.out, "best.safetensors"))
