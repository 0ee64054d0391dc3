"""Run an exported network on exported samples, and recover its move probabilities.

pathozero export onnx net --out net.onnx
pathozero export npz datasets/sample --out arrays --model net
python examples/run_onnx.py net.onnx arrays/000000.npz
"""

import argparse
from typing import Any

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]
Floats = NDArray[np.float32]


def move_logits(outputs: Floats, part: Arrays, sample: int) -> Floats:
    """Give a logit for each legal move of a sample, from its policy vector."""
    first, end = part["move_offsets"][sample : sample + 2]
    bounds = part["index_offsets"][first : end + 1]
    places = part["indices"][bounds[0] : bounds[-1]]
    return np.add.reduceat(outputs[places], bounds[:-1] - bounds[0])


def move_probabilities(outputs: Floats, part: Arrays, sample: int) -> Floats:
    """Give the softmax of a sample's move logits."""
    logits = move_logits(outputs, part, sample)
    weights = np.exp(logits - logits.max())
    return np.asarray(weights / weights.sum(), np.float32)


def main() -> None:
    """Print what the network thinks of the first samples."""
    parser = argparse.ArgumentParser(description="Run an ONNX network on an .npz file.")
    parser.add_argument("model", metavar="ONNX")
    parser.add_argument("part", metavar="NPZ")
    arguments = parser.parse_args()

    part: Arrays = dict(np.load(arguments.part))
    session = onnxruntime.InferenceSession(arguments.model, providers=["CPUExecutionProvider"])
    inputs = {name: part[name] for name in ("planes", "globals")}
    policy, value = session.run(["policy", "value"], inputs)
    moves = [move_probabilities(outputs, part, n) for n, outputs in enumerate(policy)]

    for n, shares in enumerate(moves[:3]):
        best = f"move {shares.argmax()} of {len(shares)} has {shares.max():.1%}"
        print(f"sample {n}: value {value[n]:+.3f}; {best}")
    if "model_policy" in part:
        gap = np.abs(np.concatenate(moves) - part["model_policy"]).max()
        print(f"{len(moves)} samples: within {gap:.1e} of Pathozero's own probabilities")


if __name__ == "__main__":
    main()
