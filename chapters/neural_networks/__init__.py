"""See which variables of a Flax NNX model have changed, and load weights into one safely."""

from collections.abc import Iterator, Mapping
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.extras import require

require("flax.nnx")

from flax import nnx

__all__ = ["changed_variables", "load_weights"]


def changed_variables(before: Any, after: Any, which: Any = ...) -> list[str]:
    """The dotted paths of the variables whose shape, dtype or bits differ between two NNX models.

    Optimisers and states work too. `which` is an NNX filter. Make `before` with `nnx.clone`: a state
    shares its variables with its model, and so could never differ from it.

    >>> layer = nnx.Linear(2, 3, rngs=nnx.Rngs(0))
    >>> before = nnx.clone(layer)
    >>> layer.bias[...] += 1
    >>> changed_variables(before, layer)
    ['bias']
    """
    old, new = (
        {_dotted(path): variable for path, variable in _select(model, which)} for model in (before, after)
    )
    if unmatched := sorted(old.keys() ^ new.keys()):
        raise ValueError(
            f"Expected two models with the same variables, but only one has {_some(unmatched)}. "
            "Pass a filter that selects what they have in common."
        )
    if shared := [name for name in old if isinstance(old[name], nnx.Variable) and old[name] is new[name]]:
        raise ValueError(
            f"Both models hold the very same variable at {_some(shared)}, so no change could show. "
            "Take the snapshot with `nnx.clone(model)`, before the change."
        )
    return [name for name in old if _contents(old[name]) != _contents(new[name])]


def load_weights(model: Any, weights: Mapping[Any, Any], which: Any = nnx.Param) -> None:
    """Put `weights` into an NNX model, or raise and change nothing if a name or a shape does not fit.

    `weights` holds one array for each variable that the filter `which` selects, in nested dicts or under
    dotted names. Each takes the dtype and the sharding of the array that it replaces. The model may be an
    abstract one, from `nnx.eval_shape`.

    >>> layer = nnx.Linear(2, 1, rngs=nnx.Rngs(0))
    >>> load_weights(layer, {"kernel": np.array([[1.0], [2.0]]), "bias": np.array([0.5])})
    >>> layer(jnp.ones(2)).tolist()
    [3.5]
    """
    if not isinstance(weights, Mapping):
        raise TypeError(f"Expected the weights as a dict of arrays, got {type(weights).__name__}.")
    selected = _select(model, which)
    held = {_dotted(path): _unboxed(variable) for path, variable in selected}
    given = dict(_named_arrays(weights))
    faults = [f"{name} is missing" for name in held if name not in given]
    faults += [f"{name} is not among the selected variables" for name in given if name not in held]
    faults += [
        f"{name} has shape {np.shape(given[name])}, expected {np.shape(old)}"
        for name, old in held.items()
        if name in given and np.shape(given[name]) != np.shape(old)
    ]
    if faults:
        raise ValueError(f"The weights do not fit the model: {_some(faults, '; ')}.")
    arrays = {path: _like(held[_dotted(path)], given[_dotted(path)]) for path, _ in selected}
    nnx.update(model, nnx.from_flat_state(arrays))


def _select(model: Any, which: Any) -> list[tuple[tuple[Any, ...], Any]]:
    if not isinstance(model, nnx.Pytree | nnx.State):
        raise TypeError(f"Expected an NNX module, optimiser or state, got {type(model).__name__}.")
    selected = list(nnx.to_flat_state(nnx.state(model, which)))
    if not selected:
        raise ValueError(f"The filter {which!r} selects no variable of this {type(model).__name__}.")
    return selected


def _named_arrays(weights: Mapping[Any, Any], path: tuple[Any, ...] = ()) -> Iterator[tuple[str, Any]]:
    for name, value in weights.items():
        if isinstance(value, Mapping):
            yield from _named_arrays(value, (*path, name))
        else:
            yield _dotted((*path, name)), _unboxed(value)


def _like(old: Any, new: Any) -> jax.Array:
    array = jnp.array(new, getattr(old, "dtype", None))
    sharding = getattr(old, "sharding", None)
    on_a_mesh = isinstance(getattr(sharding, "mesh", None), jax.sharding.Mesh)
    return jax.device_put(array, sharding) if on_a_mesh else array


def _contents(variable: Any) -> list[tuple[Any, ...]]:
    """Bits as JAX would hold them: a lasting NaN is no change, nor is `jit`'s rounding of a float64."""
    leaves = (jax.random.key_data(leaf) if _is_key(leaf) else leaf for leaf in jax.tree.leaves(variable))
    arrays = (np.asarray(leaf, jax.dtypes.canonicalize_dtype(np.asarray(leaf).dtype)) for leaf in leaves)
    return [(array.shape, array.dtype, array.tobytes()) for array in arrays]


def _is_key(leaf: Any) -> bool:
    return isinstance(leaf, jax.Array) and jax.dtypes.issubdtype(leaf.dtype, jax.dtypes.prng_key)


def _unboxed(value: Any) -> Any:
    return value.get_value() if isinstance(value, nnx.Variable) else value


def _dotted(path: tuple[Any, ...]) -> str:
    return ".".join(map(str, path))


def _some(items: list[str], separator: str = ", ") -> str:
    return separator.join(items[:5]) + (f"{separator}and {len(items) - 5} more" if len(items) > 5 else "")
