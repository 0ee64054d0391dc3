"""What the training experiments share: running the program, and judging a run by its games."""

import argparse
import json
import os
import subprocess
from pathlib import Path
from typing import Any

NODES = 32
OPPONENT = "alphabeta:depth=2"
# Every network meets the same set-ups, which no run has trained on.
MATCH_SEED = 9000

Json = dict[str, Any]


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    """Return a parser that has the options of every experiment."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--out", type=Path, required=True, help="a folder for the runs")
    parser.add_argument("--binary", default="pathozero", help="the program to run")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at once")
    return parser


def pathozero(options: argparse.Namespace, *arguments: object) -> list[Json]:
    """Run one command on one thread, and return its lines of JSON."""
    command = [options.binary, *map(str, arguments), "--threads", "1", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def train(options: argparse.Namespace, run: Path, recipe: str, seed: int, minutes: float) -> Json:
    """Run a recipe, given as text, for so many CPU-minutes, and return the run's summary."""
    file = run.with_suffix(".toml")
    file.write_text(recipe)
    limit = ["--cpu-minutes", minutes]
    (summary,) = pathozero(options, "run", file, "--out", run, "--seed", seed, *limit)
    if summary["generations"] == 0:
        raise SystemExit(f"{run} finished no generation; give it more time")
    return summary


def judge(options: argparse.Namespace, run: Path, pairs: int) -> Json:
    """Play a run's best network against the fixed opponent."""
    player = f"net:model={run / 'best.safetensors'},nodes={NODES}"
    games = ["--pairs", pairs, "--seed", MATCH_SEED, "--out", f"{run}-match"]
    games += ["--book", "random"]  # as for the stored results
    (match,) = pathozero(options, "match", player, OPPONENT, *games)
    return {key: match[key] for key in ("games", "score", "elo", "elo_low", "elo_high")}
