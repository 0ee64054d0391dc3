"""Pathogen as a PettingZoo environment, one decision at a time.

It needs the extra: `pip install "pathozero[pettingzoo]"`.

The agents are "plague" and "doctor". An agent takes several steps in a row, since a turn is up to
twelve decisions. The 61 actions are those of `pathozero.Turn`. The winner gets 1 and the loser -1.

An observation is a dictionary with an "action_mask", which is all zeros for the agent that is not
to move, and an "observation" of 6 by 6 by 24 small integers, from the observer's side. It is
indexed [column, row, plane], and the panel is in the first five columns and rows.

| Planes | Content |
|---|---|
| 0 | the white cells |
| 1, 2 | its markers and the opponent's as the turn began, where 6 is a settlement |
| 3, 4 | its pieces and the opponent's, likewise |
| 5, 6 | its token and the opponent's, likewise |
| 7, 8 | all ones if it is the Plague; if it is to move |
| 9 | everywhere, the turns left before the limit, up to 127 |
| 10 to 17 | all ones for the kind of decision that is due, in the order of `PHASES` |
| 18 to 22 | this turn's cells so far, counted: token, rotation, piece, steps and markers |
| 23 | where that piece has got to |
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from ._native import Position, Record, Turn

if TYPE_CHECKING:
    from ._native import _Side

__all__ = ["PHASES", "env", "raw_env"]

PHASES = (
    "setup_marker",
    "setup_piece",
    "setup_token",
    "panel",
    "rotation",
    "piece",
    "step",
    "marker",
)
ACTIONS, BOARD_CELLS, PLANES = 61, 36, 24
FIRST_PHASE, FIRST_DECISION, WALKER = 10, 18, 23
MOST = np.iinfo(np.int8).max

Observation = dict[str, NDArray[np.int8]]


def env(
    *, play_setup: bool = False, render_mode: str | None = None
) -> AECEnv[str, Observation, int]:
    """Make the environment, wrapped as PettingZoo's own board games are: an illegal action loses.

    Args:
        play_setup: Whether the agents make the nine set-up choices, which are otherwise random.
        render_mode: "ansi" makes `render` return the board, and "human" prints it after each move.
    """
    bare = raw_env(play_setup=play_setup, render_mode=render_mode)
    strict = wrappers.TerminateIllegalWrapper(bare, illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(strict))


class raw_env(AECEnv[str, Observation, int]):
    """The environment without wrappers, in which an illegal action is a ValueError.

    `record` is the game so far, as a `pathozero.Player` takes it. `reset` takes the option
    "position", for a start of your own.
    """

    metadata = {  # noqa: RUF012
        "name": "pathogen_v0",
        "render_modes": ["human", "ansi"],
        "is_parallelizable": False,
    }
    action_spaces: dict[str, spaces.Space[Any]]
    observation_spaces: dict[str, spaces.Space[Any]]

    def __init__(self, *, play_setup: bool = False, render_mode: str | None = None) -> None:
        if render_mode not in [None, *self.metadata["render_modes"]]:
            raise ValueError(f"there is no render mode {render_mode!r}")
        self.render_mode = render_mode
        self.possible_agents = ["plague", "doctor"]
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, MOST, (6, 6, PLANES), np.int8),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._new_start = Position.bare if play_setup else Position.start
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        start = (options or {}).get("position") or self._new_start(int(self._rng.integers(2**63)))
        if start.is_over:
            raise ValueError("the game is over in that position")
        self.record = Record(start)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._begin_move()

    def step(self, action: int) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        assert self._turn is not None
        phase = self._turn.phase
        self._turn.decide(action)
        if self._turn.move is None:
            self._show_decision(phase, action)
            return
        self.record.play(self._turn.move)
        self._begin_move()
        if self.record.position.is_over:
            self.terminations = dict.fromkeys(self.agents, True)
            if winner := self.record.winner:
                self.rewards = {agent: 1.0 if agent == winner else -1.0 for agent in self.agents}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        planes, mask = self._planes.copy(), np.zeros(ACTIONS, np.int8)
        if agent == "doctor":
            planes[..., 1:7] = planes[..., [2, 1, 4, 3, 6, 5]]
        planes[..., 7] = agent == "plague"
        if self._turn is not None:
            planes[..., FIRST_PHASE + PHASES.index(self._turn.phase)] = 1
            if agent == self._turn.position.mover:
                planes[..., 8] = 1
                mask[self._turn.legal_actions()] = 1
        return {"observation": planes, "action_mask": mask}

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.record.position)
        return str(self.record.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass

    def _begin_move(self) -> None:
        """Draw the position from the Plague's side."""
        position = self.record.position
        self.agent_selection = position.mover
        self._turn = None if position.is_over else Turn(position)
        self._planes = planes = np.zeros((6, 6, PLANES), np.int8)
        planes[..., 0] = position.white
        planes[..., 9] = min(position.turn_limit - position.turns, MOST)
        sides: list[tuple[_Side, int]] = [("plague", 1), ("doctor", -1)]
        for place, (side, sign) in enumerate(sides):
            planes[..., 1 + place] = np.maximum(sign * position.stacks, 0)
            for cell in position.pieces(side):
                planes[_column_and_row(cell, "a")][3 + place] = 1
            if token := position.token(side):
                planes[_column_and_row(token, "g")][5 + place] = 1

    def _show_decision(self, phase: str, action: int) -> None:
        cell = divmod(action, 6) if action < BOARD_CELLS else divmod(action - BOARD_CELLS, 5)
        self._planes[cell][FIRST_DECISION + PHASES.index(phase) - PHASES.index("panel")] += 1
        if phase in ("piece", "step"):
            self._planes[..., WALKER] = 0
            self._planes[cell][WALKER] = 1


def _column_and_row(cell: str, first_letter: str) -> tuple[int, int]:
    return ord(cell[0]) - ord(first_letter), ord(cell[1]) - ord(first_letter)
