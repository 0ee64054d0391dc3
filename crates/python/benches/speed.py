"""Measure self-play through a callback against self-play in Rust, and the loader's rate.

cargo build --release --example batched
python crates/python/benches/speed.py target/release/examples/batched
"""

import argparse
import os
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import pathozero as pz

Floats = NDArray[np.float32]
BATCH_SIZE, SIMULATIONS = 256, 32
SAMPLE_DATA = Path(__file__).parents[3] / "datasets" / "sample"


def rates(work: Callable[[], int]) -> tuple[float, float]:
    """Give the units of work for each second of the clock, and of processor time."""

    def clocks() -> tuple[float, float]:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime

    before, units, after = clocks(), work(), clocks()
    return units / (after[0] - before[0]), units / (after[1] - before[1])


def leaves_in_rust(example: Path, games: int, threads: int) -> int:
    with tempfile.TemporaryDirectory() as out:
        command = [str(example), "--out", out, "--games", str(games)]
        environment = {**os.environ, "RAYON_NUM_THREADS": str(threads)}
        return int(subprocess.check_output(command, env=environment).split()[0])


def leaves_in_python(games: int, threads: int) -> int:
    policy = np.zeros((BATCH_SIZE, pz.Encoding().policy_len), np.float32)
    value, sizes = np.zeros(BATCH_SIZE, np.float32), []

    def free(planes: Floats, globals: Floats) -> tuple[Floats, Floats]:
        sizes.append(len(planes))
        return policy[: len(planes)], value[: len(planes)]

    player = pz.Player(pz.Network(free, batch_size=BATCH_SIZE), nodes=SIMULATIONS + 1)
    with tempfile.TemporaryDirectory() as out:
        pz.selfplay(player, out, games=games, threads=threads, progress=False)
    return sum(sizes)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the cost of going through Python.")
    parser.add_argument("example", type=Path, help="the Rust library's example `batched`")
    parser.add_argument("--data", type=Path, default=SAMPLE_DATA, help="shards for the loader")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    games, threads = options.games, options.threads
    loader = pz.Loader(options.data, steps=800, batch_size=BATCH_SIZE, threads=threads)
    works: dict[str, Callable[[], int]] = {
        "leaves in Rust": lambda: leaves_in_rust(options.example, games, threads),
        "leaves in Python": lambda: leaves_in_python(games, threads),
        "loader's samples": lambda: sum(len(batch["value"]) for batch in loader),
    }
    rounds = [[rates(work) for work in works.values()] for _ in range(options.rounds)]

    print(f"{'median of the rounds':22}{'a second':>12}{'a CPU second':>14}")
    for place, name in enumerate(works):
        wall, cpu = (statistics.median(row[place][clock] for row in rounds) for clock in (0, 1))
        print(f"{name:22}{wall:12,.0f}{cpu:14,.0f}")
    wall, cpu = (statistics.median(row[1][c] / row[0][c] for row in rounds) for c in (0, 1))
    print(f"{'Python against Rust':22}{wall:12.0%}{cpu:14.0%}")


if __name__ == "__main__":
    main()
