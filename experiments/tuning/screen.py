"""Screen up to eleven recipe keys at once, in twelve runs of equal CPU time.

The same command resumes. See README.md for the method.
"""

import argparse
import json
import os
import subprocess
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean
from typing import Any

# Plackett and Burman (1946): the rotations of this row, and a row of zeros. Each key has each of
# its two values in six runs, and in three of those six every other key has each of its own.
FIRST_ROW = [1, 1, 0, 1, 1, 1, 0, 0, 0, 1, 0]
DESIGN = [FIRST_ROW[-shift:] + FIRST_ROW[:-shift] for shift in range(11)] + [[0] * 11]
NODES = 32
OPPONENT = "alphabeta:depth=2"
# Every network meets the same set-ups, which no run has trained on.
MATCH_SEED = 9000

Json = dict[str, Any]


def pathozero(options: argparse.Namespace, *arguments: object) -> Json:
    """Run one command on one thread, and return its result."""
    command = [options.binary, *map(str, arguments), "--threads", "1", "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)
    result: Json = json.loads(done.stdout)
    return result


def trial(options: argparse.Namespace, plan: Json, number: int) -> Json:
    """Train one row of the design, and judge the result."""
    levels = zip(plan["factors"].items(), DESIGN[number], strict=False)
    chosen = {key: values[level] for (key, values), level in levels}
    run = options.out / f"run-{number:02}"
    recipe = run.with_suffix(".toml")
    keys = plan["fixed"] | chosen
    recipe.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()))
    limit = ["--cpu-minutes", plan["cpu_minutes"]]
    summary = pathozero(options, "run", recipe, "--out", run, "--seed", number, *limit)
    player = f"net:model={summary['best']},nodes={NODES}"
    games = ["--pairs", plan["pairs"], "--seed", MATCH_SEED, "--out", f"{run}-match"]
    match = pathozero(options, "match", player, OPPONENT, *games)
    return {"keys": chosen, **{key: match[key] for key in ("games", "elo", "elo_low", "elo_high")}}


def table(factors: Json, trials: list[Json]) -> str:
    """Each key's effect: the mean Elo with its second value, less that with its first."""
    lines = ["| Key | From | To | Elo |", "|---|---|---|---|"]
    for key, values in factors.items():
        first, second = (mean(t["elo"] for t in trials if t["keys"][key] == v) for v in values)
        lines.append(f"| `{key}` | {values[0]} | {values[1]} | {second - first:+.0f} |")
    return "\n".join(lines)


def main() -> None:
    """Run every trial that is not finished, and print the effects."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plan", type=Path, help="a TOML file such as screen.toml")
    parser.add_argument("--out", type=Path, required=True, help="a folder for the runs")
    parser.add_argument("--binary", default="pathozero", help="the program to run")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at once")
    options = parser.parse_args()
    plan = tomllib.loads(options.plan.read_text())
    options.out.mkdir(parents=True, exist_ok=True)

    with ThreadPoolExecutor(options.jobs) as pool:
        trials = list(pool.map(lambda number: trial(options, plan, number), range(len(DESIGN))))
    (options.out / "results.jsonl").write_text("".join(json.dumps(t) + "\n" for t in trials))
    print(table(plan["factors"], trials))


if __name__ == "__main__":
    main()
