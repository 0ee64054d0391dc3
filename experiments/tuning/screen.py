"""Screen up to eleven recipe keys at once, in twelve runs of equal CPU time.

The same command resumes. See README.md for the method.
"""

import argparse
import json
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from experiments.harness import Json, argument_parser, judge, train

# Plackett and Burman (1946): the rotations of this row, and a row of zeros. Each key has each of
# its two values in six runs, and in three of those six every other key has each of its own.
FIRST_ROW = [1, 1, 0, 1, 1, 1, 0, 0, 0, 1, 0]
DESIGN = [FIRST_ROW[-shift:] + FIRST_ROW[:-shift] for shift in range(11)] + [[0] * 11]


def trial(options: argparse.Namespace, plan: Json, number: int) -> Json:
    """Train one row of the design, and judge the result."""
    levels = zip(plan["factors"].items(), DESIGN[number], strict=False)
    chosen = {key: values[level] for (key, values), level in levels}
    run = options.out / f"run-{number:02}"
    keys = plan["fixed"] | chosen
    recipe = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    train(options, run, recipe, number, plan["cpu_minutes"])
    return {"keys": chosen, **judge(options, run, plan["pairs"])}


def table(factors: Json, trials: list[Json]) -> str:
    """Each key's effect: the mean Elo with its second value, less that with its first."""
    lines = ["| Key | From | To | Elo |", "|---|---|---|---|"]
    for key, values in factors.items():
        first, second = (mean(t["elo"] for t in trials if t["keys"][key] == v) for v in values)
        lines.append(f"| `{key}` | {values[0]} | {values[1]} | {second - first:+.0f} |")
    return "\n".join(lines)


def main() -> None:
    """Run every trial that is not finished, and print the effects."""
    parser = argument_parser(__doc__)
    parser.add_argument("plan", type=Path, help="a TOML file such as screen.toml")
    options = parser.parse_args()
    plan = tomllib.loads(options.plan.read_text())
    options.out.mkdir(parents=True, exist_ok=True)

    with ThreadPoolExecutor(options.jobs) as pool:
        trials = list(pool.map(lambda number: trial(options, plan, number), range(len(DESIGN))))
    (options.out / "results.jsonl").write_text("".join(json.dumps(t) + "\n" for t in trials))
    print(table(plan["factors"], trials))


if __name__ == "__main__":
    main()
