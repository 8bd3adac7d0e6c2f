"""What several of the chapter's exercises use."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from flax import nnx

from jaxbook.checking import require

Arrays = dict[str, Any]

KEEP_THE_BOX = "An assignment without `[...]` replaces the variable itself by a bare array."


def linear_from(kernel: Any, bias: Any = None) -> nnx.Linear:
    """A layer with these weights. Drawing random ones first would cost a compilation."""
    inits: Arrays = {"kernel_init": lambda *_: kernel, "bias_init": lambda *_: bias}
    return nnx.Linear(*kernel.shape, use_bias=bias is not None, rngs=nnx.Rngs(0), **inits)


def arrays_of(model: Any, which: Any = nnx.Param) -> Arrays:
    """The selected variables' arrays, by dotted path."""
    return {".".join(map(str, path)): each[...] for path, each in nnx.to_flat_state(nnx.state(model, which))}


def require_shapes(what: str, found: Arrays, wanted: Arrays, advice: str) -> None:
    """Fail the answer unless both have the same names and shapes."""
    actual, expected = (
        ", ".join(f"`{name}` {np.shape(each[name])}" for name in sorted(each)) or "none"
        for each in (found, wanted)
    )
    require(actual == expected, f"{what}: {actual}.", f"Expected: {expected}.", advice=advice)


def gradients(loss: Callable[[Arrays], float], arrays: Arrays, names: Iterable[str]) -> Arrays:
    """The gradient with respect to each named array, by central differences."""
    result = {name: np.zeros(arrays[name].shape) for name in names}
    for name, gradient in result.items():
        for index in np.ndindex(gradient.shape):
            nudge = np.zeros(gradient.shape)
            nudge[index] = 1e-6
            above, below = (loss(arrays | {name: arrays[name] + sign * nudge}) for sign in (1, -1))
            gradient[index] = (above - below) / 2e-6
    return result
