"""Time Pathozero beside onnxruntime and PyTorch, and write the medians of interleaved rounds.

It takes about four minutes, and wants an idle machine. See docs/speed.md for the method.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import median

from experiments.speed import rivals
from experiments.speed.rivals import Timer

RECIPE = "[network]\nblocks = 4\nchannels = 32\n"
# Enough for self-play's games to be about as long, and as wide, as those of a trained network.
GENERATIONS = 6
INFERENCE_BATCHES = (1, 4, 8, 16, 32, 64, 128, 256)
TRAINING_BATCHES = (32, 64, 128, 256, 512)
# Ten times the first is more than training holds in memory at once.
DATA_GAMES = (3_000, 30_000)

Figures = dict[str, float]

# Each ratio's name, and the figures above and below its line.
RATIOS = [
    ("forward passes, against onnxruntime", "forward_passes_per_s", "onnxruntime_per_s"),
    ("whole evaluations, against onnxruntime", "evals_per_s", "onnxruntime_per_s"),
    ("training, against PyTorch", "best_batch_train_samples_per_s", "pytorch_per_s"),
    ("training at batch 64, against PyTorch", "train_samples_per_s", "pytorch_per_s"),
    ("training on ten times the data", "much_data_samples_per_s", "little_data_samples_per_s"),
]


@dataclass(frozen=True)
class Pathozero:
    """The program, and the network that both sides run."""

    binary: str
    model: Path
    timer: Timer

    def run(self, *arguments: object, kernels: str = "") -> str:
        """The standard output of one command."""
        command = [self.binary, *map(str, arguments)]
        environment = os.environ | {"PATHOZERO_KERNELS": kernels}
        done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
        if done.returncode != 0:
            raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
        return done.stdout

    def bench(self, only: str, *options: object, kernels: str = "") -> Figures:
        """The figures of one measurement."""
        timing = ["--seconds", self.timer.seconds, *["--cpu-time"] * self.timer.cpu_time]
        common = ["--model", self.model, "--device", "cpu", *timing, "--json"]
        figures = json.loads(self.run("bench", "--only", only, *common, *options, kernels=kernels))
        prefix = f"{kernels}_" if kernels else ""
        return {prefix + name: value for name, value in figures.items() if value is not None}

    def train(self, *options: object) -> float:
        """Training samples a second."""
        return self.bench("train", *options)["train_samples_per_s"]


def fastest(settings: list[tuple[int, ...]], rate: Callable[..., float]) -> tuple[int, ...]:
    """The setting with the highest rate, in the better of two passes."""
    return max((rate(*setting), setting) for setting in settings * 2)[1]


def processor() -> str:
    """The name of this machine's processor."""
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = (line.split(":", 1)[1].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.machine())}, {os.cpu_count()} cores"


def measure(ours: Pathozero, scratch: Path, rounds: int) -> tuple[dict[str, int], list[Figures]]:
    """Find each side's best settings, and then let the sides take turns."""
    onnx, timer = scratch / "model.onnx", ours.timer
    ours.run("export", "onnx", ours.model, "--out", onnx)
    little, much = folders = [scratch / f"games-{games}" for games in DATA_GAMES]
    for games, folder in zip(DATA_GAMES, folders, strict=True):
        ours.run("selfplay", "--player", "random", "--games", games, "--out", folder)

    brief = replace(timer, seconds=timer.seconds / 4)
    inference = partial(rivals.inference, onnx)
    training = partial(rivals.training, ours.model)
    (onnx_batch,) = fastest(
        [(batch,) for batch in INFERENCE_BATCHES], lambda batch: brief.rate(inference(batch))
    )
    torch_batch, channels_last = fastest(
        [(batch, layout) for batch in TRAINING_BATCHES for layout in (False, True)],
        lambda batch, layout: brief.rate(training(batch, layout)),
    )
    (our_batch,) = fastest(
        [(batch,) for batch in TRAINING_BATCHES],
        lambda batch: replace(ours, timer=brief).train("--batch-size", batch),
    )

    def one_round(number: int) -> Figures:
        print(f"round {number} of {rounds}", file=sys.stderr)
        return {
            **ours.bench("random"),
            **ours.bench("evals"),
            "onnxruntime_per_s": timer.rate(inference(onnx_batch)),
            **ours.bench("train"),
            "pytorch_per_s": timer.rate(training(torch_batch, bool(channels_last))),
            "best_batch_train_samples_per_s": ours.train("--batch-size", our_batch),
            "little_data_samples_per_s": ours.train("--data", little),
            "much_data_samples_per_s": ours.train("--data", much),
            **ours.bench("selfplay"),
            **ours.bench("threads"),
            **replace(ours, timer=brief).bench("evals", kernels="portable"),
            **replace(ours, timer=brief).bench("train", kernels="portable"),
        }

    settings = {
        "onnxruntime_batch": onnx_batch,
        "pytorch_batch": torch_batch,
        "pytorch_channels_last": channels_last,
        "pathozero_best_batch": our_batch,
    }
    return settings, [one_round(number + 1) for number in range(rounds)]


def main() -> None:
    """Measure, write every round as JSON, and print the medians."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the JSON file to write")
    parser.add_argument("--binary", default="pathozero", help="the program to time")
    parser.add_argument("--model", type=Path, help="weights, in place of a briefly trained 4x32")
    parser.add_argument("--rounds", type=int, default=5, help="turns that each side takes")
    parser.add_argument("--seconds", type=float, default=1.5, help="for each rate in each round")
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is not idle")
    options = parser.parse_args()
    if options.rounds < 1 or not 0.01 <= options.seconds <= 3600:
        parser.error("--rounds must be at least 1, and --seconds from 0.01 to 3600")
    options.out.parent.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as folder:
        scratch, timer = Path(folder), Timer(options.seconds, options.cpu_time)
        ours = Pathozero(options.binary, options.model or scratch / "run/best.safetensors", timer)
        if not options.model:
            (recipe := scratch / "recipe.toml").write_text(RECIPE)
            ours.run("run", recipe, "--out", scratch / "run", "--generations", GENERATIONS)
        settings, rounds = measure(ours, scratch, options.rounds)

    medians = {name: median(each[name] for each in rounds) for name in rounds[0]}
    ratios = {
        name: median(each[above] / each[below] for each in rounds) for name, above, below in RATIOS
    }
    summary = {
        "processor": processor(),
        "clock": "processor" if options.cpu_time else "wall",
        **rivals.VERSIONS,
        **settings,
        **{name: round(value, 2) for name, value in (medians | ratios).items()},
    }
    options.out.write_text(json.dumps({"summary": summary, "rounds": rounds}, indent=1) + "\n")
    for name, value in summary.items():
        print(f"{name:42}{value}")


if __name__ == "__main__":
    main()
