"""What several of the chapter's exercises use."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental.sparse import BCOO

from jaxbook.checking import (
    Arg,
    Case,
    Raised,
    Technique,
    describe,
    floats,
    hard,
    ints,
    listing,
    no_large_intermediate,
    require,
)


@dataclass(frozen=True)
class Stored:
    """A BCOO as a reference sees it. Unlike a dense array, it remembers duplicates and padding."""

    data: np.ndarray
    indices: np.ndarray
    shape: tuple[int, ...]

    def entries(self) -> Iterator[tuple[tuple[int, ...], float]]:
        """The position and value of each stored entry that is not padding."""
        for slot in np.ndindex(self.data.shape):
            position = (*slot[:-1], *self.indices[slot])
            if np.less(position, self.shape).all():
                yield position, float(self.data[slot])

    def dense(self) -> np.ndarray:
        dense = np.zeros(self.shape)
        for position, value in self.entries():
            dense[position] += value
        return dense

    def padding(self) -> np.ndarray:
        """Which slots of a single matrix are padding."""
        return np.asarray((self.indices >= self.shape).any(axis=1))


def stored_matrix(data: Any, indices: Any, shape: tuple[int, ...]) -> Arg:
    stored = Stored(np.array(data, np.float32).astype(float), np.array(indices, np.int32), shape)
    lines = [f"a BCOO of shape {shape}"]
    if stored.data.size <= 8:
        values = " ".join(describe(stored.data).split())
        lines += [f"data    {values}", f"indices {stored.indices.tolist()}"]
    lines += ["which means", describe(stored.dense()).replace("\n\n", "\n")]
    return Arg(
        BCOO((jnp.array(stored.data), jnp.array(stored.indices)), shape=shape), stored, "\n".join(lines)
    )


def random_matrix(
    rng: np.random.Generator, shape: tuple[int, int], nse: int, *, repeats: bool, low: float = 0.5
) -> Arg:
    positions = rng.choice(shape[0] * shape[1], nse, replace=repeats)
    return stored_matrix(rng.uniform(low, 2, nse), np.stack(np.divmod(positions, shape[1]), axis=1), shape)


def with_entries(case: Case, data: Any, indices: Any, think: str, scale: float | None = None) -> Case:
    """A hard case, in which the first argument is another matrix of the same shape."""
    name, matrix = next(iter(case.args.items()))
    changed = stored_matrix(data, indices, matrix.for_reference.shape)
    return hard.vary(case, {name: changed}, think, scale=scale)


def stored_scales(
    case: Case, *, power: int, factors: Sequence[float] = (2.0**-40, 2.0**40)
) -> Iterator[Case]:
    """As `hard.scales`, for the stored values of the first argument."""
    stored = next(iter(case.args.values())).for_reference
    for factor in factors:
        think = (
            f"Here the stored values are very {'small' if factor < 1 else 'large'}, as they are in some "
            "units. A fixed epsilon, threshold or limit suits only numbers of one size."
        )
        yield with_entries(case, stored.data * factor, stored.indices, think, scale=factor**power)


def search_matrices(
    rng: np.random.Generator, shape: tuple[int, ...], nse: int, *, repeats: bool, padding: bool, low: float
) -> Iterator[Arg]:
    """Many matrices of one shape, for the search for holes. Any axes before the last two are a batch."""
    *batch, rows, columns = shape
    for beyond in [0, 0, 0, 0, *[1, 1, 3, 3] * padding]:
        positions = rng.choice((rows + beyond) * (columns + beyond), (*batch, nse), replace=repeats)
        indices = np.stack(np.divmod(positions, columns + beyond), axis=-1)
        yield stored_matrix(rng.uniform(low, 2, positions.shape), indices, shape)


def stays_sparse(think: str, *others: Callable[[], Any], static: tuple[Any, ...] = ()) -> Technique:
    """The rule against dense intermediates, for an answer whose first argument is a matrix."""

    def call(answer: Any, data: Any, indices: Any, *rest: Any) -> Any:
        return answer(BCOO((data, indices), shape=(3000, 2000)), *rest, *static)

    return no_large_intermediate(
        "an array of dense size (4 million entries or more, for a 3,000 × 2,000 matrix that stores 10,000)",
        lambda: [floats(10_000), ints(10_000, 2), *(other() for other in others)],
        elements=4_000_000,
        call=call,
        think=think,
    )


UNCHANGED = "The BCOO that it is given is left unchanged."

SPARSE_SUMS = {
    Raised.matching(
        r"NotImplementedError.* sparse |requires ndarray or scalar arguments.*BCOO"
    ): "An operation was given a BCOO that it cannot handle. Is that BCOO a sum, such as "
    "`matrix.sum(axis=1)`? Such a sum is a *sparse* vector. It is small, so call `.todense()` on it before "
    "you divide by it, compare it or pass it to `jax.numpy`."
}


def call_on_a_copy(answer: Any, matrix: BCOO, *rest: Any) -> Any:
    """The answer's result, unless it changes its argument. The copy keeps the case fit to use again."""
    given = jax.tree.map(lambda leaf: leaf, matrix)
    result = answer(given, *rest)
    # Under `jit`, no change can reach the caller. That holds too for an answer whose own `jit` is disabled.
    if isinstance(matrix.data, jax.core.Tracer) or jax.config.values["jax_disable_jit"]:
        return result
    for name in ("data", "indices", "shape"):
        before, after = getattr(matrix, name), getattr(given, name)
        require(
            np.array_equal(before, after),
            f"Your function changed the `{name}` of the BCOO that it was given.",
            listing({"before": describe(before), "after": describe(after)}),
            advice="A JAX array cannot change, but a BCOO is a Python object, and assigning to its "
            "attribute overwrites the caller's matrix. Build a new one with `BCOO((data, indices), "
            "shape=...)`.",
        )
    return result
