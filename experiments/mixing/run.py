"""Rerun the endgame-mixing experiment, and write its results, tables and curves beside the runs.

The same command resumes. See README.md for the method.
"""

import argparse
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from summary import publish

HERE = Path(__file__).resolve().parent
DATASETS = HERE.parent.parent / "datasets"
ARMS = [
    "games",
    "games-last",
    "mix-10",
    "mix-25",
    "mix-50",
    "endgames-first",
    "endgames",
    "endgames-val-games",
]
SEEDS = [1, 2, 3]
NODES = 32
OPPONENT = "alphabeta:depth=2"
# Every network meets the same set-ups, which no run has trained on.
MATCH_SEED = 9000
CURVE_POINTS = 10

Json = dict[str, Any]


def pathozero(options: argparse.Namespace, *arguments: object) -> list[Json]:
    """Run one command on one thread, and return its lines of JSON."""
    command = [options.binary, *map(str, arguments), "--threads", "1", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def curve(options: argparse.Namespace, run: Path, generations: list[Json]) -> list[Json]:
    """Measure some of a run's networks on the one sample set that all runs share."""
    stride = -(-len(generations) // CURVE_POINTS)
    chosen = generations[::-stride][::-1]
    networks = [run / f"networks/generation-{each['generation']:04}.safetensors" for each in chosen]
    measured = pathozero(options, "evaluate", *networks, "--data", DATASETS / "sample")
    return [
        {"cpu_minutes": each["cpu_seconds"] / 60, **result["overall"]["losses"]}
        for each, result in zip(chosen, measured, strict=True)
    ]


def trial(options: argparse.Namespace, arm: str, seed: int) -> Json:
    """Train one arm from one seed, and judge the result."""
    run = options.out / f"{arm}-{seed}"
    recipe = run.with_suffix(".toml")
    parts = [HERE / "base.toml", HERE / "recipes" / f"{arm}.toml"]
    recipe.write_text("".join(part.read_text() for part in parts))
    limit = ["--cpu-minutes", options.cpu_minutes]
    (summary,) = pathozero(options, "run", recipe, "--out", run, "--seed", seed, *limit)
    if summary["generations"] == 0:
        raise SystemExit(f"{run} finished no generation; raise --cpu-minutes")
    player = f"net:model={summary['best']},nodes={NODES}"
    games = ["--pairs", options.pairs, "--seed", MATCH_SEED, "--out", f"{run}-match"]
    (match,) = pathozero(options, "match", player, OPPONENT, *games)
    (judged,) = pathozero(options, "evaluate", summary["best"], "--data", DATASETS / "puzzles")

    events = [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]
    generations = [event for event in events if event["event"] == "generation"]
    ended = {each["generation"]: each for each in generations}
    kept = [(event, ended[event["generation"]]) for event in events if event["event"] == "kept"]
    print(f"{arm}, seed {seed}: {match['elo']:+.0f} Elo", flush=True)
    return {
        "arm": arm,
        "seed": seed,
        "generations": len(generations),
        "promoted": sum(each["promoted"] for each in generations),
        "games": summary["games"],
        "endgames": sum(each["endgames"] for each in generations),
        "match": {key: match[key] for key in ("games", "score", "elo", "elo_low", "elo_high")},
        "puzzles": judged["puzzles"],
        "validation": [
            {"cpu_minutes": each["cpu_seconds"] / 60, "loss": one["loss"]} for one, each in kept
        ],
        "sample": curve(options, run, generations),
    }


def main() -> None:
    """Run every trial that is not finished, and summarise them all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="a folder for the runs")
    parser.add_argument("--binary", default="pathozero", help="the program to run")
    parser.add_argument("--cpu-minutes", type=float, default=5, help="for each run")
    parser.add_argument("--pairs", type=int, default=400, help="to judge each run by")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at once")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    with ThreadPoolExecutor(options.jobs) as pool:
        pending = [pool.submit(trial, options, arm, seed) for seed in SEEDS for arm in ARMS]
        try:
            trials = [each.result() for each in pending]
        finally:
            pool.shutdown(cancel_futures=True)
    publish(trials, options.out)


if __name__ == "__main__":
    main()
