"""Turn the trials into results.jsonl, curves.svg and tables.md."""

import json
import math
from pathlib import Path
from statistics import mean, variance

import matplotlib as mpl
from matplotlib.figure import Figure
from scipy.stats import t

from experiments.harness import Json

Arms = dict[str, list[Json]]

CONTROL = "games"
# Okabe and Ito's palette, which does not rely on telling red from green.
COLOURS = ["#000000", "#999999", "#56B4E9", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#D55E00"]


def elos(trials: list[Json]) -> list[float]:
    """Return each seed's rating against the fixed opponent."""
    return [trial["match"]["elo"] for trial in trials]


def has_learnt(trials: list[Json]) -> bool:
    """Say whether each of an arm's runs ended with anything but its random weights."""
    return all(trial["promoted"] > 0 for trial in trials)


def margin(arms: Arms) -> float:
    """Return half the 95% interval of a difference between two arms' means.

    The spread between seeds holds the luck of both training and games. It is pooled over the
    arms, as in a one-way analysis of variance, since three seeds alone say little about it.
    An arm that has not learnt is left out: untrained networks differ far more than trained ones.
    """
    seeds = len(arms[CONTROL])
    variances = [variance(elos(trials)) for trials in arms.values() if has_learnt(trials)]
    quantile = float(t.ppf(0.975, len(variances) * (seeds - 1)))
    return quantile * math.sqrt(2 * mean(variances) / seeds)


def strength_table(arms: Arms) -> list[str]:
    """Tabulate each seed's match, and each arm against the control."""
    seeds = [f"Seed {trial['seed']}" for trial in arms[CONTROL]]
    rows = [["Arm", *seeds, "Mean", f"Against `{CONTROL}`"]]
    for arm, trials in arms.items():
        gain = mean(elos(trials)) - mean(elos(arms[CONTROL]))
        interval = f"{gain:+.0f} [{gain - margin(arms):+.0f}, {gain + margin(arms):+.0f}]"
        matches = [
            "{elo:+.0f} [{elo_low:+.0f}, {elo_high:+.0f}]".format(**trial["match"])
            for trial in trials
        ]
        verdict = "" if arm == CONTROL else interval if has_learnt(trials) else "did not learn"
        rows.append([f"`{arm}`", *matches, f"**{mean(elos(trials)):+.0f}**", verdict])
    return markdown(rows)


def puzzle_table(arms: Arms) -> list[str]:
    """Tabulate the puzzles solved and the work done, as means over the seeds."""
    kinds = arms[CONTROL][0]["puzzles"]
    counts = ["generations", "promoted", "games", "endgames"]
    names = ["{proof} in {depth}".format(**kind).capitalize() for kind in kinds]
    rows = [["Arm", *names, "Generations", "Promoted", "Games", "Endgames"]]
    for arm, trials in arms.items():
        solved = [
            mean(trial["puzzles"][place]["solved"] / kind["count"] for trial in trials)
            for place, kind in enumerate(kinds)
        ]
        work = [f"{mean(trial[count] for trial in trials):,.0f}" for count in counts]
        rows.append([f"`{arm}`", *(f"{share:.0%}" for share in solved), *work])
    return markdown(rows)


def markdown(rows: list[list[str]]) -> list[str]:
    """Lay out a table whose first row is its heading."""
    rule = ["---", *["--:"] * (len(rows[0]) - 1)]
    return [f"| {' | '.join(row)} |" for row in [rows[0], rule, *rows[1:]]]


def draw(arms: Arms, path: Path) -> None:
    """Plot a line for each run: its own validation loss, and its losses on the shared set."""
    panels = [
        ("validation", "loss", "Kept loss on the run's own validation set"),
        ("sample", "policy", "Policy loss on the shared sample set"),
        ("sample", "value", "Value loss on the shared sample set"),
    ]
    figure = Figure(figsize=(13, 4.6), layout="constrained")
    for place, (curve, loss, title) in enumerate(panels, start=1):
        axes = figure.add_subplot(1, len(panels), place, title=title, xlabel="CPU minutes")
        axes.grid(alpha=0.25)
        for (arm, trials), colour in zip(arms.items(), COLOURS, strict=False):
            for trial in trials:
                times, losses = ([at[key] for at in trial[curve]] for key in ("cpu_minutes", loss))
                label = arm if place == 1 and trial is trials[0] else None
                axes.plot(times, losses, color=colour, linewidth=1.1, label=label)
    figure.legend(loc="outside lower center", ncols=len(arms), frameon=False)
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "fixed"}):
        figure.savefig(path, metadata={"Date": None})


def publish(trials: list[Json], folder: Path) -> None:
    """Write the three files into the folder."""
    arms: Arms = {}
    for trial in trials:
        arms.setdefault(trial["arm"], []).append(trial)
    rounded = json.loads(json.dumps(trials), parse_float=lambda number: round(float(number), 4))
    (folder / "results.jsonl").write_text("".join(json.dumps(trial) + "\n" for trial in rounded))
    draw(arms, folder / "curves.svg")

    tables = [*strength_table(arms), "", *puzzle_table(arms), ""]
    (folder / "tables.md").write_text("\n".join(tables), encoding="utf-8")
