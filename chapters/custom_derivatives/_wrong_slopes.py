"""Compare reverse mode with finite differences, one entry of the Jacobian at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.flatten_util import ravel_pytree

from .._shared.arguments import is_traced

# A backward rule that ignores its cotangent, squares it or drops its sign is right for a weight of 1.
_WEIGHT = -0.75


class WrongSlope(NamedTuple):
    """An entry of a Jacobian on which reverse mode and finite differences disagree.

    >>> print(WrongSlope("result", "args[0][2]", 0.0, 0.5))
    d result / d args[0][2]: autodiff gives 0, finite differences give 0.5
    """

    output: str
    input: str
    autodiff: float
    differences: float

    def __str__(self) -> str:
        return (
            f"d {self.output} / d {self.input}: autodiff gives {self.autodiff:.4g}, "
            f"finite differences give {self.differences:.4g}"
        )


def wrong_slopes(
    fn: Callable[..., Any], *args: Any, step: float = 1e-5, rtol: float = 1e-4, atol: float | None = None
) -> list[WrongSlope]:
    """Each entry of the Jacobian of `fn(*args)` that reverse mode gets wrong, worst first.

    The arguments and the result are pytrees, and only their floats count. `fn` must work under `jit`, and
    is run in float64 whatever the setting, so a loop in it must not start from a float32 constant.
    Each input x moves to each side by `step` and by `step` · abs(x), and the better estimate counts.
    A slope may be off by `rtol` of its size, plus `atol`, plus the differences' own uncertainty. By default
    `atol` is 1e-8, and less in proportion where all the slopes are small.
    At a corner, the differences give the mean of the slopes on its two sides.

    It makes eight calls for each input and a backward pass for each output, so keep the example small.
    It empties JAX's caches, so jitted functions compile again afterwards.

    >>> wrong_slopes(jnp.sin, jnp.arange(3.0))
    []
    >>> print(*wrong_slopes(lambda p: p["a"] * jax.lax.stop_gradient(p["b"]), {"a": 2.0, "b": 3.0}))
    d result / d args[0]['b']: autodiff gives 0, finite differences give 2
    """
    if is_traced(args):
        raise TypeError("wrong_slopes reads values, so call it outside jit, grad and vmap.")
    if not (step > 0 and rtol >= 0 and (atol is None or atol >= 0)):
        raise ValueError(
            f"step must be positive, and the tolerances not negative: got {step}, {rtol} and {atol}."
        )
    inputs = _float_entries("args", args)
    with _in_float64():
        leaves, structure = jax.tree.flatten(args)
        x, unravel = ravel_pytree(
            [jnp.asarray(np.asarray(leaf, float)) for leaf in leaves if _is_float(leaf)]
        )

        def call(x: jax.Array) -> Any:
            floats = iter(unravel(x))
            return fn(*jax.tree.unflatten(structure, [next(floats) if _is_float(a) else a for a in leaves]))

        @jax.jit
        def flat(x: jax.Array) -> jax.Array:
            results = [jnp.ravel(leaf) for leaf in jax.tree.leaves(call(x)) if _is_float(leaf)]
            if narrow := [result.dtype for result in results if result.dtype != jnp.float64]:
                raise TypeError(
                    f"fn returned {narrow[0]} for float64 arguments. Remove its casts, and if a loop starts "
                    "from an array that was made outside fn, pass that array as an argument."
                )
            return jnp.concatenate(results)

        outputs = _float_entries("result", jax.eval_shape(call, x))
        pull_back = jax.jit(lambda x, weights: jax.vjp(flat, x)[1](weights)[0])
        rows = np.array([pull_back(x, _WEIGHT * row) for row in np.eye(len(outputs))]) / _WEIGHT
        point = np.asarray(x)
        columns = [_differences(flat, point, index, step, name) for index, name in enumerate(inputs)]
    slopes, doubt, coarse = np.moveaxis(np.array(columns), 0, -1)
    reach = np.maximum(1, np.abs(point))
    effect = np.abs(slopes * reach).max(where=doubt < 1e-4 * np.abs(slopes), initial=0)
    slack = 1e-8 * np.minimum(1, (effect or np.inf) / reach) if atol is None else atol
    error = np.nan_to_num(np.abs(rows - slopes), nan=np.inf, posinf=np.inf)
    confirmed = np.abs(rows - coarse) < rtol * np.abs(
        coarse
    )  # A short step can drown in `fn`'s own rounding.
    wrong = np.argwhere((error > rtol * np.abs(slopes) + slack + doubt) & ~confirmed)
    return [
        WrongSlope(outputs[i], inputs[j], float(rows[i, j]) + 0.0, float(slopes[i, j]))  # + 0.0 clears −0.
        for i, j in sorted(wrong, key=lambda index: -error[tuple(index)])
    ]


@contextmanager
def _in_float64() -> Iterator[None]:
    # While a cached trace holds a NumPy constant, JAX reuses it at that precision, and dtypes then clash.
    jax.clear_caches()
    try:
        with jax.enable_x64():
            yield
    finally:
        jax.clear_caches()


def _is_float(leaf: Any) -> bool:
    dtype = getattr(leaf, "dtype", None)
    return isinstance(leaf, float) if dtype is None else jnp.issubdtype(dtype, jnp.floating)


def _float_entries(root: str, tree: Any) -> list[str]:
    """How Python would spell each float in the tree, such as `args[0]['w'][1, 2]`."""
    names = []
    for path, leaf in jax.tree.leaves_with_path(tree):
        name = root + jax.tree_util.keystr(path)
        if isinstance(leaf, complex) or jnp.issubdtype(getattr(leaf, "dtype", float), jnp.complexfloating):
            raise TypeError(f"{name} is complex. Split it into its real and imaginary parts.")
        if _is_float(leaf):
            names += [name + (str(list(index)) if index else "") for index in np.ndindex(np.shape(leaf))]
    if not names:
        raise ValueError(f"There is no float in {root}, so there is no slope to check.")
    return names


def _differences(
    fn: Callable[[Any], Any], x: np.ndarray, index: int, step: float, name: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A column of the Jacobian by central differences, its uncertainty, and the longer step's estimate."""
    estimates, size = [], abs(x[index])
    for scale in sorted({1.0, size or 1.0}):
        h = (
            size + max(step * scale, 1000 * np.spacing(size))
        ) - size  # A step that rounding does not change.
        nudge = np.where(np.arange(len(x)) == index, h, 0.0)
        values = np.array([fn(x + count * nudge) for count in (-2, -1, 1, 2)])
        if np.isfinite(values).all():
            near, far = (values[2] - values[1]) / (2 * h), (values[3] - values[0]) / (4 * h)
            rounding = 10 * np.finfo(float).eps * (np.abs(values).max(axis=0) + np.abs(near) * size) / h
            estimates.append((near, np.abs(near - far) + rounding, np.ptp(values, axis=0) == 0))
        elif not estimates:
            raise ValueError(
                f"fn is not finite within {2 * h:g} of {name} = {x[index]:g}. "
                "Check at another point, or with a smaller step."
            )
    (fine, fine_doubt, unmoved), (coarse, coarse_doubt, _) = estimates[0], estimates[-1]
    # A long step rounds less, but may jump over a whole feature. So the short one must agree with it.
    better = unmoved | ((coarse_doubt < fine_doubt) & (np.abs(coarse - fine) <= fine_doubt + coarse_doubt))
    return np.where(better, coarse, fine), np.where(better, coarse_doubt, fine_doubt), coarse
