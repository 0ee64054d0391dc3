"""Your own network: an MLP-Mixer in PyTorch learns Pathogen from nothing, and plays a match.

Pathozero plays the games and draws the batches. The network, its loss and its optimiser are here.

pip install ./crates/python torch
python examples/own_network.py --out runs/mixer --minutes 10
"""

import argparse
import copy
import itertools
import math
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.clip_grad import clip_grad_norm_

import pathozero as pz

SIZES = pz.Encoding()
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
CELLS, WIDTH, BLOCKS = 36, 48, 2
SELFPLAY_NODES, MATCH_NODES = 17, 100
STEPS, BATCH_SIZE, STEPS_BETWEEN_CHECKS = 120, 128, 40
LEARNING_RATE = 4e-3


class Block(nn.Module):
    """Mixes the cells with each other, and then each cell's channels."""

    def __init__(self) -> None:
        super().__init__()
        self.cells = nn.Parameter(torch.zeros(CELLS, CELLS))
        self.channels = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH))

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.cells @ x
        mixed: Tensor = x + self.channels(x)
        return mixed


class Mixer(nn.Module):
    """Gives the policy vector, and the logit of the mover's expected score."""

    def __init__(self) -> None:
        super().__init__()
        self.from_planes = nn.Linear(SIZES.planes, WIDTH)
        self.from_globals = nn.Linear(SIZES.globals, WIDTH)
        self.blocks = nn.Sequential(*(Block() for _ in range(BLOCKS)))
        self.to_cells = nn.Linear(WIDTH, SIZES.cell_outputs)
        self.to_globals = nn.Sequential(
            nn.Linear(WIDTH + SIZES.globals, 64), nn.ReLU(), nn.Linear(64, SIZES.global_outputs + 1)
        )

    def forward(self, planes: Tensor, globals: Tensor) -> tuple[Tensor, Tensor]:
        x = self.from_planes(planes.flatten(1, 2)) + self.from_globals(globals)[:, None]
        x = self.blocks(x.relu())
        rest = self.to_globals(torch.cat([x.mean(1), globals], 1))
        return torch.cat([self.to_cells(x).flatten(1), rest[:, :-1]], 1), rest[:, -1]

    def judge(self, planes: NDArray[np.float32], globals: NDArray[np.float32]) -> list[Tensor]:
        """This is all that Pathozero's search needs of a network."""
        with torch.no_grad():
            policy, logit = self(tensor(planes), tensor(globals))
            return [policy.cpu(), (logit / 2).tanh().cpu()]


def tensor(array: NDArray[Any]) -> Tensor:
    return torch.as_tensor(array, device=DEVICE)


def loss_of(network: Mixer, batch: pz.Batch) -> Tensor:
    """Add the losses of the policy, the value and the forecasts of who holds each cell."""
    policy, logit = network(tensor(batch["planes"]), tensor(batch["globals"]))
    outputs = policy.flatten()

    # A move's logit is a sum of outputs. Each sample's moves then go in a row of their own.
    places, starts = tensor(batch["flat_indices"]), tensor(batch["index_offsets"][:-1])
    logits = functional.embedding_bag(places, outputs[:, None], starts, mode="sum")[:, 0]
    counts = np.diff(batch["move_offsets"])
    is_move = tensor(np.arange(counts.max()) < counts[:, None])
    rows = torch.full(is_move.shape, -math.inf, device=DEVICE).masked_scatter(is_move, logits)
    policy_loss = -(rows.log_softmax(1)[is_move] * tensor(batch["policy"])).sum() / len(counts)

    cross_entropy = functional.binary_cross_entropy_with_logits
    value_loss = cross_entropy(logit, tensor((batch["value"] + 1) / 2))
    forecasts = outputs[tensor(batch["flat_forecast_indices"])]
    loss: Tensor = policy_loss + value_loss + cross_entropy(forecasts, tensor(batch["forecast"]))
    return loss


def fit(network: Mixer, optimiser: torch.optim.Optimizer, loader: pz.Loader) -> tuple[Mixer, float]:
    """Train on the batches, and return a copy of the network at its validation minimum."""
    held_out = loader.validation(max_samples=1000)

    def checkpoint() -> tuple[Mixer, float]:
        with torch.no_grad():
            sums = [loss_of(network, batch).item() * len(batch["value"]) for batch in held_out]
        return copy.deepcopy(network), sum(sums) / sum(len(batch["value"]) for batch in held_out)

    checkpoints = [checkpoint()]
    for step, batch in enumerate(loader, 1):
        optimiser.zero_grad()
        torch.autograd.backward(loss_of(network, batch))
        clip_grad_norm_(network.parameters(), 5.0)
        optimiser.step()
        if step % STEPS_BETWEEN_CHECKS == 0:
            checkpoints.append(checkpoint())
    return min(checkpoints, key=lambda kept: kept[1])


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a PyTorch network by self-play.")
    parser.add_argument("--out", type=Path, required=True, help="a new folder for the games")
    parser.add_argument("--minutes", type=float, default=10, help="how long to train")
    parser.add_argument("--games", type=int, default=400, help="games in each generation")
    parser.add_argument("--pairs", type=int, default=200, help="pairs of games in the match")
    options = parser.parse_args()

    torch.manual_seed(0)
    best = network = Mixer().to(DEVICE)
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, betas=(0.9, 0.99))
    folders: list[Path] = []
    started = time.monotonic()
    for generation in itertools.count(1):
        spent = (time.monotonic() - started) / (60 * options.minutes)
        if spent >= 1:
            break
        folders.append(options.out / f"games-{generation:04}")
        player = pz.Player(best.judge, nodes=SELFPLAY_NODES)
        pz.selfplay(player, folders[-1], games=options.games, seed=generation, progress=False)

        # The newest third of the games, at a rate that falls as the time runs out.
        window = pz.Source(folders[2 * len(folders) // 3 :])
        loader = pz.Loader(window, steps=STEPS, batch_size=BATCH_SIZE, seed=generation)
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - 0.9 * spent)
        best, loss = fit(network, optimiser, loader)
        torch.save(best.state_dict(), options.out / f"generation-{generation:04}.pt")
        print(f"generation {generation}: validation loss {loss:.3f}", flush=True)

    print(f"trained with {time.process_time() / 60:.1f} minutes of processor time")
    player = pz.Player(best.judge, name="mixer", nodes=MATCH_NODES)
    print(pz.match(player, "alphabeta:depth=2", pairs=options.pairs, book="random"))


if __name__ == "__main__":
    main()
