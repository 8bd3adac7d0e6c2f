"""Train a model and judge it honestly: folds, a compiled training loop, and ways to study its mistakes."""

from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import ArrayLike

from .._shared.arguments import as_count, count_rows, is_traced
from .._shared.precision import is_wide, on_host, require_held, unit_of

__all__ = ["accuracy_interval", "confusion_matrix", "gradient_norms", "stratified_folds", "train_epochs"]


def stratified_folds(key: jax.Array, labels: ArrayLike, count: int) -> jax.Array:
    """A random fold, from 0 to `count` − 1, for each of the integer `labels` (n,). `count` is static.

    The folds differ in size by at most one, and so do their shares of each class.

    >>> folds = stratified_folds(jax.random.key(0), [7, 7, 7, 2, 2, 2], 3)
    >>> sorted(folds[:3].tolist()), sorted(folds[3:].tolist())
    ([0, 1, 2], [0, 1, 2])
    """
    ids, count = _as_integers("labels", labels), as_count("count", count, least=2)
    if count > len(ids):
        raise ValueError(f"{len(ids)} examples cannot fill {count} folds. Ask for fewer.")
    if is_wide(ids):  # Only their order matters, and 64-bit labels might wrap round onto each other.
        ids = np.unique(ids, return_inverse=True)[1]
    ids, shuffled = jnp.asarray(ids), jax.random.permutation(key, len(ids))
    pack = shuffled[jnp.argsort(ids[shuffled], stable=True)]
    return jnp.argsort(pack) % count


def train_epochs(
    key: jax.Array,
    loss: Callable[[Any, jax.Array, Any], jax.Array],
    params: Any,
    data: Any,
    optimiser: optax.GradientTransformation,
    epochs: int,
    batch_size: int,
    mask: ArrayLike | None = None,
    monitor: Callable[[Any], Any] | None = None,
) -> tuple[Any, Any]:
    """The trained `params`, and a stack of `monitor(params)` after each epoch, or None with no monitor.

    `data` is a pytree of arrays (n, ...), and `loss(params, key, example)` is the scalar loss of one row,
    which gets a fresh key at every visit. An epoch shuffles the rows and takes n // `batch_size` steps,
    so a different remainder sits out each time. `epochs` and `batch_size` are static.

    Only rows where the boolean `mask` (n,) is true are learnt from, and the others may hold anything.
    They keep their places in the batches, so `vmap` can go over masks. A batch with no true row has a
    gradient of zero, and the optimiser still takes its step.

    >>> def loss(slope, key, example):
    ...     x, y = example
    ...     return (slope * x - y) ** 2
    >>> x = jnp.linspace(-1, 1, 8)
    >>> slope, _ = train_epochs(jax.random.key(0), loss, 0.0, (x, 3 * x), optax.sgd(0.5), 20, batch_size=4)
    >>> round(float(slope), 2)
    3.0
    """
    n = count_rows(data)
    epochs, batch_size = as_count("epochs", epochs), as_count("batch_size", batch_size, least=1)
    if batch_size > n:
        raise ValueError(f"batch_size is {batch_size}, but data has only {n} rows.")
    used, steps = _as_mask(mask, n), n // batch_size
    seen = (
        data
        if mask is None or is_traced(mask)
        else jax.tree.map(lambda leaf: leaf[np.asarray(mask)] if is_wide(leaf) else None, data)
    )
    require_held("data", seen, differences=True)
    require_held("params", params)
    data = jax.tree.map(jnp.asarray, data)
    # A NaN in a hidden row would reach the gradient even through `where`, so a used row stands in for it.
    source = jnp.where(used, jnp.arange(n), used.argmax())

    def batch_loss(params: Any, keys: jax.Array, rows: jax.Array) -> jax.Array:
        batch = jax.tree.map(lambda leaf: leaf[source[rows]], data)
        losses = jax.vmap(loss, in_axes=(None, 0, 0))(params, keys, batch)
        if losses.ndim != 1:
            raise ValueError(f"loss must return one number for one example, got shape {losses.shape[1:]}.")
        return jnp.where(used[rows], losses, 0).sum() / jnp.maximum(used[rows].sum(), 1)

    def step(carry: Any, batch: tuple[jax.Array, jax.Array]) -> tuple[Any, None]:
        params, state = carry
        updates, state = optimiser.update(jax.grad(batch_loss)(params, *batch), state, params)
        return (optax.apply_updates(params, updates), state), None

    def epoch(carry: Any, key: jax.Array) -> tuple[Any, Any]:
        order_key, loss_key = jax.random.split(key)
        rows = jax.random.permutation(order_key, n)[: steps * batch_size].reshape(steps, batch_size)
        carry, _ = jax.lax.scan(step, carry, (jax.random.split(loss_key, rows.shape), rows))
        return carry, None if monitor is None else monitor(carry[0])

    (params, _), history = jax.lax.scan(
        epoch, (params, optimiser.init(params)), jax.random.split(key, epochs)
    )
    return params, history


def gradient_norms(
    loss: Callable[[Any, Any], jax.Array], params: Any, data: Any, batch_size: int = 256
) -> jax.Array:
    """For each row of `data`, the Euclidean length of the gradient of `loss(params, example)`: shape (n,).

    `params` is any pytree of floats, and `data` a pytree of arrays (n, ...). Only `batch_size` gradients,
    a static number, are held at once.

    >>> gradient_norms(lambda w, x: w @ x, jnp.ones(2), jnp.array([[3.0, 4.0], [0.0, 1.0]])).tolist()
    [5.0, 1.0]
    """
    require_held("data", data, differences=True)
    require_held("params", params)
    data, n = jax.tree.map(jnp.asarray, data), count_rows(data)
    if not jax.tree.leaves(params):
        raise ValueError("params has no leaves, so there is nothing to differentiate with respect to.")

    def norm(example: Any) -> jax.Array:
        leaves = jax.tree.leaves(jax.grad(loss)(params, example))
        # The square of a float16 overflows from 256.
        wide = [leaf.astype(jnp.promote_types(leaf.dtype, jnp.float32)) for leaf in leaves]
        unit = unit_of(jnp.stack([jnp.abs(leaf).max(initial=0) for leaf in wide]))
        return unit * jnp.sqrt(sum(jnp.sum(jnp.abs(leaf / unit) ** 2) for leaf in wide))

    return jax.lax.map(norm, data, batch_size=min(n, as_count("batch_size", batch_size, least=1)))


def confusion_matrix(labels: ArrayLike, guesses: ArrayLike, count: int) -> jax.Array:
    """Entry [i, j] counts the examples of class i that were taken for class j: shape (count, count).

    `labels` and `guesses` are integers (n,), and `count` is static. A value outside 0 … count − 1 is a
    ValueError; if it is traced, every entry is −1 instead.

    >>> confusion_matrix([0, 0, 1, 1], [0, 1, 1, 1], 2).tolist()
    [[1, 1], [0, 2]]
    """
    count = as_count("count", count, least=1)
    rows, columns = _as_integers("labels", labels), _as_integers("guesses", guesses)
    if rows.shape != columns.shape:
        raise ValueError(f"Expected one guess for each label, got shapes {rows.shape} and {columns.shape}.")
    for name, given in (("labels", labels), ("guesses", guesses)):
        if not is_traced(given) and (outside := np.setdiff1d(given, np.arange(count))).size:
            raise ValueError(
                f"With {count} classes, {name} run from 0 to {count - 1}, but one is {outside[0]}."
            )
    rows, columns = jnp.asarray(rows), jnp.asarray(columns)
    valid = jnp.all((jnp.minimum(rows, columns) >= 0) & (jnp.maximum(rows, columns) < count))
    return jnp.where(valid, jnp.zeros((count, count), int).at[rows, columns].add(1), -1)


def accuracy_interval(right: int, total: int, confidence: float = 0.95) -> tuple[float, float]:
    """Wilson's interval for the true accuracy, given `right` answers on `total` independent examples.

    Unlike the score ± two standard errors, it stays between 0 and 1, and keeps a width at a perfect
    score. It is for reports, and takes no traced values.

    >>> [round(end, 3) for end in accuracy_interval(50, 50)]
    [0.929, 1.0]
    """
    right, total = as_count("right", right), as_count("total", total, least=1)
    if right > total:
        raise ValueError(f"right cannot exceed total, got {right} of {total}.")
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must lie between 0 and 1, such as 0.95, got {confidence}.")
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    middle, reach = right + z**2 / 2, z * (right * (total - right) / total + z**2 / 4) ** 0.5
    low, high = (middle - reach) / (total + z**2), (middle + reach) / (total + z**2)
    return 0.0 if right == 0 else low, 1.0 if right == total else high


def _as_integers(name: str, values: ArrayLike) -> Any:
    array = on_host(values)
    if array.ndim != 1:
        raise ValueError(
            f"Expected {name} of shape (n,), got {array.shape}. For scores or one-hot rows, pass .argmax(-1)."
        )
    if not jnp.issubdtype(array.dtype, jnp.integer):
        raise TypeError(f"{name} must be integers, got {array.dtype}. Convert them with .astype(int).")
    return array.astype(int)  # A narrow type might not hold the number of classes.


def _as_mask(mask: ArrayLike | None, n: int) -> jax.Array:
    if mask is None:
        return jnp.ones(n, bool)
    used = jnp.asarray(mask)
    if used.shape != (n,) or used.dtype != bool:
        raise ValueError(f"Expected a boolean mask of shape ({n},), got {used.dtype} of shape {used.shape}.")
    if not is_traced(mask) and not np.asarray(mask).any():
        raise ValueError("The mask is false everywhere, so there is nothing to learn from.")
    return used
