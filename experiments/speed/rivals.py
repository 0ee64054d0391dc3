"""The same network in onnxruntime and in PyTorch, each on one thread."""

# mypy: disable-error-code="import-not-found, import-untyped"

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from torch.nn import functional

# About the mean number of legal moves in self-play.
MOVES = 44
# About the share of the inputs that are 1.
DENSITY = 0.15

Tensor = Any
Work = Callable[[], int]
VERSIONS = {"onnxruntime": onnxruntime.__version__, "PyTorch": str(torch.__version__)}

torch.set_num_threads(1)
torch.set_num_interop_threads(1)
torch.set_flush_denormal(True)
torch.manual_seed(0)


@dataclass(frozen=True)
class Timer:
    """Counts as `pathozero bench` does."""

    seconds: float
    cpu_time: bool

    def rate(self, work: Work) -> float:
        """The units that `work` returns, a second, after it has warmed up."""
        clock = time.process_time if self.cpu_time else time.perf_counter
        for _ in range(3):
            work()
        units, deadline, started = 0, time.perf_counter() + self.seconds, clock()
        while time.perf_counter() < deadline:
            units += work()
        return units / (clock() - started)


def inference(model: Path, batch: int) -> Work:
    """Forward passes of an exported model, on inputs that are ready."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    rng = np.random.default_rng(0)
    inputs = {
        node.name: (rng.random((batch, *node.shape[1:])) < DENSITY).astype(np.float32)
        for node in session.get_inputs()
    }

    def work() -> int:
        session.run(None, inputs)
        return batch

    return work


def read_weights(path: Path) -> tuple[dict[str, Tensor], dict[str, int]]:
    """A weights file's tensors with their outputs first, as PyTorch has them, and its encoding."""
    content = path.read_bytes()
    start = 8 + int.from_bytes(content[:8], "little")
    header = json.loads(content[8:start])
    encoding = json.loads(header.pop("__metadata__")["pathozero"])["network"]["encoding"]
    tensors = {}
    for name, entry in header.items():
        begin, end = entry["data_offsets"]
        values = np.frombuffer(content[start + begin : start + end], "<f4").reshape(entry["shape"])
        tensors[name] = torch.from_numpy(np.moveaxis(values, -1, 0).copy())
    return tensors, encoding


def forward(weights: dict[str, Tensor], planes: Tensor, globals_: Tensor) -> tuple[Tensor, Tensor]:
    """The outputs of the cells, and those of no cell, which end with the value's logit."""

    def dense(name: str, rows: Tensor) -> Tensor:
        return functional.linear(rows, weights[f"{name}.weight"], weights[f"{name}.bias"])

    def convolve(name: str, boards: Tensor) -> Tensor:
        bias = weights.get(f"{name}.bias")
        return functional.conv2d(boards, weights[f"{name}.weight"], bias, padding=1)

    trunk = convolve("stem", planes).add_(dense("stem_bias", globals_)[:, :, None, None]).relu_()
    for block in range(sum(name.endswith(".0.weight") for name in weights)):
        inner = convolve(f"blocks.{block}.0", trunk).relu_()
        trunk = convolve(f"blocks.{block}.1", inner).add_(trunk).relu_()
    pooled = [trunk.mean((2, 3)), functional.adaptive_max_pool2d(trunk, 1).flatten(1)]
    hidden = dense("hidden", torch.cat([*pooled, globals_], 1)).relu_()
    return dense("policy", trunk.permute(0, 2, 3, 1)).flatten(1), dense("output", hidden)


def training(model: Path, batch: int, channels_last: bool) -> Work:
    """Steps like ours: both losses, a clipped gradient, AdamW and a moving average.

    PyTorch is spared some work. Its batch is ready, and a move's logit is a single output.
    """
    weights, encoding = read_weights(model)
    layout = torch.channels_last if channels_last else torch.contiguous_format
    for name, tensor in weights.items():
        laid_out = tensor.contiguous(memory_format=layout) if tensor.dim() == 4 else tensor
        weights[name] = laid_out.requires_grad_()
    parameters = list(weights.values())
    average = [parameter.detach().clone() for parameter in parameters]
    update_average = torch.optim.swa_utils.get_ema_multi_avg_fn(0.99)
    optimiser = torch.optim.AdamW(parameters, lr=1e-4, betas=(0.9, 0.99), fused=True)

    shape = (batch, encoding["planes"], encoding["height"], encoding["width"])
    planes = (torch.rand(shape) < DENSITY).float().contiguous(memory_format=layout)
    globals_ = (torch.rand(batch, encoding["globals"]) < DENSITY).float()
    moves = torch.randint(forward(weights, planes, globals_)[0].shape[1], (batch, MOVES))
    policy, score = torch.rand(batch, MOVES).softmax(1), torch.rand(batch)

    def work() -> int:
        of_cells, of_no_cell = forward(weights, planes, globals_)
        loss = functional.cross_entropy(of_cells.gather(1, moves), policy)
        loss = loss + functional.binary_cross_entropy_with_logits(of_no_cell[:, -1], score)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 5.0, foreach=True)
        optimiser.step()
        update_average(average, parameters, None)
        return batch

    return work
