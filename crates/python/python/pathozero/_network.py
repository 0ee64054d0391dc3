"""Your own network."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _native
from ._native import Encoding, Model, Move, Position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]
    # The outputs are whatever numpy makes an array of, such as tensors on the CPU.
    Function = Callable[[Floats, Floats], Any]


class Network:
    """Your own network, as a function from a batch of inputs to a batch of outputs.

    `function(planes, globals)` gets float32 arrays of the shapes (N, 6, 6, encoding.planes) and
    (N, encoding.globals), which it may keep. It returns the policy vectors, of the shape
    (N, encoding.policy_len), and the N values: each mover's expected result, from -1 to 1.
    N varies from 1 to `batch_size`.

    It runs on the thread that called Pathozero, one call at a time, while other threads advance
    the games. If it raises an exception, so does that call, and no game that it touched is kept.
    """

    def __init__(
        self,
        function: Function,
        *,
        batch_size: int = 256,
        name: str | None = None,
        encoding: Encoding | None = None,
    ) -> None:
        if not callable(function):
            raise TypeError(f"a network must be callable, and {function!r} is not")
        if batch_size < 1:
            raise ValueError("`batch_size` must be at least 1")
        self.function = function
        self.batch_size = batch_size
        self.name: str = name or str(getattr(function, "__name__", type(function).__name__))
        self.encoding: Encoding = encoding or (
            function.encoding if isinstance(function, Model | Network) else Encoding()
        )

    def __call__(self, planes: Floats, globals: Floats) -> tuple[Floats, Floats]:
        """Call the function, and check the shapes of what it returns."""
        import numpy as np

        count, outputs = len(planes), self.function(planes, globals)
        if not isinstance(outputs, tuple | list) or len(outputs) != 2:
            raise TypeError(f"{self.name} must return a pair: the policy vectors and the values")
        policy, value = (np.ascontiguousarray(np.asarray(part), np.float32) for part in outputs)
        wanted = (count, self.encoding.policy_len)
        if policy.shape != wanted or value.shape not in [(count,), (count, 1)]:
            raise ValueError(
                f"{self.name} must return the shapes {wanted} and {(count,)}, "
                f"not {policy.shape} and {value.shape}"
            )
        return policy, value.reshape(count)

    def predict(self, position: Position) -> tuple[dict[Move, float], float]:
        """Give each legal move's probability and the mover's expected result, with no search."""
        return _native.predict(self, position)

    def __repr__(self) -> str:
        return f"<Network {self.name}>"


def as_judge(network: Model | Network | Function) -> Model | Network:
    """Wrap a bare function."""
    return network if isinstance(network, Model | Network) else Network(network)


def name_of(judge: Model | Network) -> str:
    """Say what results call a network."""
    return judge.name if isinstance(judge, Network) else "model"
