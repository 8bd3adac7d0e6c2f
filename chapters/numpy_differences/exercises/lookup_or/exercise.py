from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, hard, require
from jaxbook.errors import summarise_error


def _look_up(table: np.ndarray, indices: np.ndarray, default: float) -> np.ndarray:
    return np.array([table[i] if 0 <= i < len(table) else default for i in indices])


def _from_the_end(table: np.ndarray, indices: np.ndarray) -> np.ndarray:
    return np.where(indices < 0, indices + len(table), indices)


_NEVER_THE_DEFAULT = (
    "An index past the end read the last entry, and no index gave the default. JAX raises no error for an "
    "index outside the table. Do you test the indices yourself?"
)


def _lookup_cases(rng: np.random.Generator) -> Iterator[Case]:
    table = np.array([10.0, 20.0, 30.0])
    yield (first := Case(table=table, indices=np.array([2, 0, 3, 7]), default=0.5))
    yield Case(
        table=table,
        indices=np.array([-1, 1, -3, -4]),
        default=-2.5,
        think="Here every negative index is outside the table.",
    )
    for index in (1, 0, -1):
        yield Case(
            table=np.array([20_000_001]),
            indices=np.array([index]),
            default=-20_000_003,
            think="Here there is one index, and the table and the default are integers. An integer cannot "
            "be NaN, and float32 cannot hold either of these numbers exactly.",
        )
    indices = np.r_[rng.integers(-300, 300, 40), -258, -257, -1, 0, 255, 256, 257, 258]
    yield Case(table=rng.normal(size=257), indices=rng.permutation(indices), default=99.0)
    yield hard.vary(
        first, {"indices": np.array([1, 1, 0, 1])}, "Here every index is inside, and one repeats."
    )
    yield hard.vary(
        first,
        {"indices": np.array([2**31 - 1, -(2**31), 2**16 + 1, 1])},
        "Here three of the indices are very far outside the table.",
    )
    for value in (0.0, -1.0, 1e30, np.nan, np.inf, -np.inf):
        yield hard.vary(
            first,
            {"default": value},
            f"Here `default` is {value:g}. It is the result for each index outside the table, and must not "
            "change the result for any other.",
        )
        yield hard.vary(
            first,
            {"table": np.array([value, 20.0, value]), "indices": np.array([0, 1, 3, -1])},
            f"Here the table holds {value:g}. That is an entry like any other: it is the result for its own "
            "index, and must not change the result for any other.",
        )
    yield from hard.scales(first, "table", "default", power=1)


def _explain_fill_value(answer: Any, table: Any, indices: Any, default: Any) -> Any:
    """Call the answer. JAX's errors for a traced `fill_value` do not all name it, so say what happened."""
    try:
        return answer(table, indices, default)
    except (TypeError, ValueError) as error:
        traced = isinstance(default, jax.core.Tracer)
        require(
            not (traced and any(sign in str(error) for sign in ("fill_value", "hashable"))),
            f"Under `jit`, `lookup_or` raised {summarise_error(error)}\n\n"
            f"The input was a table of shape {table.shape}, indices of shape {indices.shape} and a traced "
            "default.\n\n"
            "Did you pass `default` as `fill_value=`, or as a static argument? Those are written into the "
            "compiled program as constants, so JAX must know them while it traces. Here `default` is "
            "traced: it has no value until the program runs. Choose it with `jnp.where`, whose arguments "
            "may all be traced.",
        )
        raise


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        For each i in the integer vector `indices`, return `table[i]` if 0 ≤ i < `len(table)`, and
        `default` if not. So a negative index gives the default. `table` is a vector, and is not empty.
        It and the single number `default` are either both floats or both integers, and integers must come
        back exactly. A float may be NaN or infinite. Under `jit`, `default` is traced like the other two
        arguments.
    """,
    hints=[
        "`table[indices]` raises no error. Which of its entries can you trust?",
        "Make a boolean array that says which indices are inside. `fill_value=` cannot help you, because "
        "it must be known while JAX traces.",
        "With `inside = (indices >= 0) & (indices < len(table))`, use `jnp.where` to choose between "
        "`table[indices]` and `default`.",
    ],
    values=[
        Values(
            _lookup_cases,
            _look_up,
            call=_explain_fill_value,
            think="The indices inside the table are 0 to `len(table) - 1`. Every other gives `default`.",
            mistakes=[
                Mistake(lambda table, indices, default: table.take(indices, mode="clip"), _NEVER_THE_DEFAULT),
                Mistake(
                    lambda table, indices, default: table.take(_from_the_end(table, indices), mode="clip"),
                    _NEVER_THE_DEFAULT,
                ),
                Mistake(
                    lambda table, indices, default: _look_up(np.append(table, table[-1]), indices, default),
                    "The index `len(table)` read the last entry, but it is outside the table. Is a "
                    "comparison off by one?",
                ),
                Mistake(
                    lambda table, indices, default: _look_up(table, _from_the_end(table, indices), default),
                    'Negative indices counted from the end, as they do even with `mode="fill"`. Here they '
                    "must give the default.",
                ),
            ],
        )
    ],
)
