"""Files and folders, as callers name them."""

import os
from collections.abc import Iterable

StrPath = str | os.PathLike[str]


def listed(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    """Make a list of one path or of several."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)
