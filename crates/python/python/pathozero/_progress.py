"""The progress bar of a long call."""

from __future__ import annotations

import logging
import sys
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

_log = logging.getLogger("pathozero")


class Job:
    """How many threads a call has, and whether it shows its progress or only logs its notes."""

    def __init__(self, threads: int | None, progress: bool) -> None:
        self.threads = threads
        self._is_shown = progress
        self._stage = ("", 0)
        self._bar: tqdm[NoReturn] | None = None

    def __enter__(self) -> Job:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def show(self, stage: str, done: int, total: int, notes: list[str]) -> None:
        """Hear where the work stands, and what it has said since the last call."""
        if not self._is_shown:
            for note in notes:
                _log.info("%s", note)
            return
        from tqdm.auto import tqdm

        for note in notes:
            tqdm.write(note, file=sys.stderr)
        if not stage:
            return
        if self._bar is None:
            self._bar = tqdm(desc=stage, total=total, leave=False)
        elif self._stage != (stage, total) or done < self._bar.n:
            self._bar.set_description(stage, refresh=False)
            self._bar.reset(total)
        self._stage = (stage, total)
        self._bar.update(done - self._bar.n)
