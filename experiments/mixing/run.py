"""Rerun the endgame-mixing experiment, and write its results, tables and curves beside the runs.

The same command resumes. See README.md for the method.
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from experiments.harness import Json, argument_parser, judge, pathozero, train
from experiments.mixing.summary import CONTROL, publish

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
CURVE_POINTS = 10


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
    parts = [HERE / "base.toml", HERE / "recipes" / f"{arm}.toml"]
    summary = train(options, run, "".join(map(Path.read_text, parts)), seed, options.cpu_minutes)
    match = judge(options, run, options.pairs)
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
        "match": match,
        "puzzles": judged["puzzles"],
        "validation": [
            {"cpu_minutes": each["cpu_seconds"] / 60, "loss": one["loss"]} for one, each in kept
        ],
        "sample": curve(options, run, generations),
    }


def main() -> None:
    """Run every trial that is not finished, and summarise them all."""
    parser = argument_parser(__doc__)
    parser.add_argument("--cpu-minutes", type=float, default=5, help="for each run")
    parser.add_argument("--pairs", type=int, default=400, help="to judge each run by")
    others = [arm for arm in ARMS if arm != CONTROL]
    parser.add_argument("--arms", nargs="+", choices=others, default=others, help="to compare")
    options = parser.parse_args()
    arms = [arm for arm in ARMS if arm == CONTROL or arm in options.arms]
    options.out.mkdir(parents=True, exist_ok=True)

    with ThreadPoolExecutor(options.jobs) as pool:
        pending = [pool.submit(trial, options, arm, seed) for seed in SEEDS for arm in arms]
        try:
            trials = [each.result() for each in pending]
        finally:
            pool.shutdown(cancel_futures=True)
    publish(trials, options.out)


if __name__ == "__main__":
    main()
