"""Time Pathozero beside PyTorch on a GPU, for networks of three sizes.

PyTorch runs eagerly with TF32, and at its best, as a bfloat16 CUDA graph. See docs/gpu.md.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch.nn import functional

from experiments.speed.compare import Figures, Pathozero
from experiments.speed.rivals import DENSITY, MOVES, Timer, forward, read_weights

SIZES = ("4x32", "6x64", "10x128")

Step = Callable[[], object]


def graphed(step: Step) -> Step:
    """The same work as one launch of a CUDA graph."""
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    replay: Step = graph.replay
    return replay


def steps(model: Path, batch: int, device: str, at_best: bool) -> tuple[Step, Step]:
    """An evaluation with both copies, and a training step on a batch that is on the device."""
    stored, encoding = read_weights(model)
    kind = torch.bfloat16 if at_best else torch.float32
    weights = {name: tensor.to(device) for name, tensor in stored.items()}
    for name, tensor in weights.items():
        if tensor.dim() == 4:
            weights[name] = tensor.contiguous(memory_format=torch.channels_last)
    player = {name: tensor.to(kind, copy=True) for name, tensor in weights.items()}
    parameters = [tensor.requires_grad_() for tensor in weights.values()]
    average = [parameter.detach().clone() for parameter in parameters]
    update_average = torch.optim.swa_utils.get_ema_multi_avg_fn(0.99)
    optimiser = torch.optim.AdamW(parameters, lr=1e-4, fused=True, capturable=at_best)

    pinned = device == "cuda"
    shapes = [(encoding["height"], encoding["width"], encoding["planes"]), (encoding["globals"],)]
    host = [(torch.rand(batch, *shape) < DENSITY).to(kind) for shape in shapes]
    host = [tensor.pin_memory() if pinned else tensor for tensor in host]
    cells, globals_ = (tensor.to(device, copy=True) for tensor in host)
    planes = cells.permute(0, 3, 1, 2)
    width = sum(part.shape[1] for part in forward(player, planes, globals_))
    answers = torch.empty(batch, width, dtype=kind, pin_memory=pinned)
    moves = torch.randint(width - 1, (batch, MOVES), device=device)
    policy = torch.rand(batch, MOVES, device=device).softmax(1)

    def evaluate() -> None:
        cells.copy_(host[0], non_blocking=True)
        globals_.copy_(host[1], non_blocking=True)
        answers.copy_(torch.cat(forward(player, planes, globals_), 1), non_blocking=True)

    def train() -> None:
        with torch.autocast(device, torch.bfloat16, at_best, cache_enabled=False):
            outputs = torch.cat(forward(weights, planes, globals_), 1).float()
        loss = functional.cross_entropy(outputs.gather(1, moves), policy)
        loss = loss + functional.binary_cross_entropy_with_logits(outputs[:, -1], policy[:, 0])
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 5.0, foreach=True)
        optimiser.step()
        update_average(average, parameters, None)

    return (graphed(evaluate), graphed(train)) if at_best else (evaluate, train)


def rate(step: Step, batch: int, device: str, seconds: float, wait_for_each: bool) -> float:
    """Positions a second, after a warm-up. An evaluation's caller needs each answer."""
    wait: Step = torch.cuda.synchronize if device == "cuda" else lambda: None
    for _ in range(5):
        step()
    wait()
    count, started = 0, time.perf_counter()
    while time.perf_counter() - started < seconds:
        step()
        if wait_for_each:
            wait()
        count += batch
    wait()
    return count / (time.perf_counter() - started)


def measure(binary: str, size: str, batch: int, device: str, seconds: float) -> Figures:
    """Both sides' figures for an untrained network of one size."""
    blocks, channels = size.split("x")
    with tempfile.TemporaryDirectory() as folder:
        recipe, run = Path(folder, "recipe.toml"), Path(folder, "run")
        recipe.write_text(f"network = {{ blocks = {blocks}, channels = {channels}, hidden = 128 }}")
        untrained = run / "networks/generation-0000.safetensors"
        ours = Pathozero(binary, untrained, Timer(seconds, False))
        ours.run("run", recipe, "--out", run, "--minutes", 1e-6, "--device", "cpu")
        common = ["--model", ours.model, "--seconds", seconds, "--json"]
        common += ["--device", "gpu" if device == "cuda" else "cpu"]
        figures: Figures = {}
        for only in ("evals", "selfplay", "train"):
            sized = ["--batch-size", batch] if only == "train" else []
            found = json.loads(ours.run("bench", "--only", only, *common, *sized))
            figures |= {name: value for name, value in found.items() if value is not None}
        for name in ("eager", "graph") if device == "cuda" else ("eager",):
            evaluate, train = steps(ours.model, batch, device, at_best=name == "graph")
            figures[f"pytorch_{name}_evals_per_s"] = rate(evaluate, batch, device, seconds, True)
            figures[f"pytorch_{name}_train_per_s"] = rate(train, batch, device, seconds, False)
    return figures


def main() -> None:
    """Measure, print the figures, and write them as JSON."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the JSON file to write")
    parser.add_argument("--binary", default="pathozero", help="a build with a GPU feature")
    parser.add_argument("--sizes", nargs="+", default=SIZES, help="blocks x channels")
    parser.add_argument("--batch-size", type=int, default=512, help="PyTorch's, and our training's")
    parser.add_argument("--seconds", type=float, default=3, help="for each rate")
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda", help="for both sides")
    options = parser.parse_args()
    if options.device == "cuda" and not torch.cuda.is_available():
        parser.error("PyTorch finds no CUDA device")
    torch.backends.cudnn.benchmark = True
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = True

    results = {}
    for size in options.sizes:
        figures = measure(options.binary, size, options.batch_size, options.device, options.seconds)
        results[size] = figures
        for name, value in figures.items():
            print(f"{size:8}{name:32}{value:12,.0f}", flush=True)
    name = torch.cuda.get_device_name() if options.device == "cuda" else "CPU"
    summary = {"device": name, "PyTorch": str(torch.__version__), "sizes": results}
    options.out.parent.mkdir(parents=True, exist_ok=True)
    options.out.write_text(json.dumps(summary, indent=1) + "\n")


if __name__ == "__main__":
    main()
