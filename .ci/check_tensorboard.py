"""Check that TensorBoard's own reader finds in a run what metrics.jsonl says.

Usage: python .ci/check_tensorboard.py RUN_DIR    (needs `pip install tensorboard`)
"""

import argparse
import json
import math
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tensorboard.backend.event_processing import (  # type: ignore[import-untyped]
    event_accumulator,
)

Event = dict[str, Any]
Curve = list[tuple[int, float]]


def losses(point: Event) -> Iterator[tuple[str, float | None]]:
    """Yield the tags and values of a validation point."""
    yield "loss/followed", point["followed"]
    for split in ("training", "validation"):
        for source, heads in point[split].items():
            for head, loss in heads.items():
                yield f"{head}_loss/{source}/{split}", loss


def results(summary: Event) -> Iterator[tuple[str, float | None]]:
    """Yield the tags and values of a generation's summary."""
    yield "selfplay/mean_turns", summary["mean_turns"]
    yield "selfplay/plague_score", summary["first_seat_score"]
    for tag, count, seconds in (
        ("selfplay_games", summary["games"], summary["selfplay_seconds"]),
        ("train_samples", summary["trained_samples"], summary["train_seconds"]),
    ):
        if count and seconds:
            yield f"throughput/{tag}_per_s", count / seconds
    for group in ("strength", "gate"):
        if summary[group]:
            for field in ("score", "elo", "elo_low", "elo_high"):
                yield f"{group}/{field}", summary[group][field]


def expected_curves(run: Path) -> dict[str, Curve]:
    """Work out each tag's curve from metrics.jsonl."""
    curves: dict[str, Curve] = defaultdict(list)
    last_step = -1
    for line in (run / "metrics.jsonl").read_text(encoding="utf-8").splitlines():
        event = json.loads(line)
        if event["event"] == "validation":
            if event["step"] <= last_step:
                continue
            last_step = event["step"]
            step, values = last_step, dict(losses(event))
        elif event["event"] == "kept":
            step, values = event["generation"], {"loss/kept": event["loss"]}
        else:
            step, values = event["generation"], dict(results(event))
        for tag, value in values.items():
            if value is not None:
                curves[tag].append((step, value))
    return curves


def loaded_curves(run: Path) -> dict[str, Curve]:
    """Load each tag's whole curve with TensorBoard."""
    reader = event_accumulator.EventAccumulator(
        str(run / "tensorboard"), size_guidance={"scalars": 0}
    ).Reload()
    return {
        tag: [(point.step, point.value) for point in reader.Scalars(tag)]
        for tag in reader.Tags()["scalars"]
    }


def agree(expected: Curve, loaded: Curve) -> bool:
    """Compare two curves, to the precision of a 32-bit float."""
    return len(expected) == len(loaded) and all(
        a[0] == b[0] and math.isclose(a[1], b[1], rel_tol=1e-6)
        for a, b in zip(expected, loaded, strict=True)
    )


def main() -> None:
    """Exit with a message unless the two agree."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, metavar="RUN_DIR")
    run = parser.parse_args().run
    expected, loaded = expected_curves(run), loaded_curves(run)
    if not expected:
        sys.exit(f"{run}: metrics.jsonl holds nothing to compare")
    tags = sorted(expected.keys() | loaded.keys())
    wrong = [t for t in tags if not agree(expected.get(t, []), loaded.get(t, []))]
    if wrong:
        sys.exit(f"{run}: TensorBoard differs from metrics.jsonl in {', '.join(wrong)}")
    points = sum(map(len, loaded.values()))
    print(f"TensorBoard agrees with metrics.jsonl on {points} values, {len(tags)} tags")


if __name__ == "__main__":
    main()
