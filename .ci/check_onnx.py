"""Check an exported model, and that onnxruntime gives what Pathozero's own evaluator gave.

Usage: PYTHONPATH=examples python .ci/check_onnx.py ONNX NPZ    (an .npz made with --model)
"""

import argparse
import json
import sys

import numpy as np
import onnx
import onnxruntime  # type: ignore[import-untyped]
from run_onnx import Arrays, move_probabilities

TOLERANCE = 1e-4
BATCHES = (1, 64)


def check_model(path: str, part: Arrays) -> None:
    """Exit unless the model is valid, and describes the encoding that the samples have."""
    model = onnx.load(path)
    onnx.checker.check_model(model, full_check=True)
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    encoding = json.loads(metadata["encoding"])
    described = [encoding[key] for key in ("version", "height", "width", "planes", "globals")]
    actual = [part["encoding_version"], *part["planes"].shape[1:], *part["globals"].shape[1:]]
    if described != actual:
        sys.exit(f"{path}: the metadata says {described}, and the samples have {actual}")


def predictions(path: str, part: Arrays, batch: int) -> Arrays:
    """Work out the `model_*` arrays with onnxruntime, `batch` samples at a time."""
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    results = [
        session.run(None, {name: part[name][n : n + batch] for name in ("planes", "globals")})
        for n in range(0, len(part["planes"]), batch)
    ]
    policy, value = map(np.concatenate, zip(*results, strict=True))
    moves = [move_probabilities(outputs, part, n) for n, outputs in enumerate(policy)]
    return {"model_outputs": policy, "model_value": value, "model_policy": np.concatenate(moves)}


def main() -> None:
    """Exit with a message unless the two agree."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", metavar="ONNX")
    parser.add_argument("part", metavar="NPZ")
    arguments = parser.parse_args()
    part: Arrays = dict(np.load(arguments.part))
    check_model(arguments.model, part)
    if len(part["planes"]) < max(BATCHES) or part["model_value"].std() < 0.1:
        sys.exit("too few samples, or a network with too few opinions, to tell anything")
    for batch in BATCHES:
        for name, theirs in predictions(arguments.model, part, batch).items():
            gap = np.abs(theirs - part[name]).max()
            print(f"batch {batch:2}: {name} {theirs.shape} differs by at most {gap:.1e}")
            if theirs.shape != part[name].shape or not gap <= TOLERANCE:
                sys.exit(f"onnxruntime is not within {TOLERANCE} of our evaluator")


if __name__ == "__main__":
    main()
