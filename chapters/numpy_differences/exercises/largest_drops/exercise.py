from collections.abc import Iterator
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.core import ClosedJaxpr, JaxprEqn, jaxpr_as_fun

from jaxbook.checking import (
    Case,
    Exercise,
    Mistake,
    Technique,
    Values,
    floats,
    hard,
    ints,
    no_large_intermediate,
    no_loop,
    require,
)
from jaxbook.programs import measure_jaxpr


def _largest_drops(volumes: np.ndarray, cells: np.ndarray, n: int) -> np.ndarray:
    winners = np.full(n, -1)
    for drop, cell in enumerate(cells):
        if 0 <= cell < n and (winners[cell] < 0 or volumes[drop] > volumes[winners[cell]]):
            winners[cell] = drop
    return winners


def _last_largest_drops(volumes: np.ndarray, cells: np.ndarray, n: int) -> np.ndarray:
    winners = _largest_drops(volumes[::-1], cells[::-1], n)
    return np.where(winners < 0, -1, len(cells) - 1 - winners)


def _wrapped(cells: np.ndarray, n: int) -> np.ndarray:
    return np.where(cells < 0, cells + n, cells)


def _largest_volumes(volumes: np.ndarray, cells: np.ndarray, n: int, dry: float, wrap: bool) -> np.ndarray:
    winners = _largest_drops(volumes, _wrapped(cells, n) if wrap else cells, n)
    return np.where(winners < 0, dry, volumes[winners])


def _drop_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(volumes=np.array([0.2, 0.5, 0.7, 0.1]), cells=np.array([0, 2, 0, 2]), n=3))
    yield Case(volumes=np.array([0.1, 0.4, 0.4, 0.4]), cells=np.array([0, 1, 0, 0]), n=3)
    yield Case(volumes=np.array([0.9, 0.3, 0.8, 0.3]), cells=np.array([-1, 2, 3, -3]), n=3)
    for _ in range(4):
        yield Case(volumes=rng.integers(1, 3, 4) / 8, cells=rng.integers(-1, 4, 4), n=3)
    yield Case(volumes=np.array([0.3, 0.6, 0.2, 0.9]), cells=np.array([2, 2, 2, -1]), n=3)
    for cell in (4, 0, -1, 5):
        yield Case(
            volumes=np.array([0.3]),
            cells=np.array([cell]),
            n=5,
            think="Here there are five cells and only one drop, which may miss the strip.",
        )
    yield hard.vary(
        first, {"cells": np.array([3, -1, 2**31 - 1, -(2**31)])}, "Here every drop misses the strip."
    )
    yield hard.vary(
        first,
        {"volumes": np.full(4, 0.5), "cells": np.array([-1, 3, 2, 0])},
        "Here all the drops have one volume, but the first two miss the strip.",
    )
    yield hard.vary(
        first,
        {"volumes": 1 + 2.0**-23 * np.array([0, 2, 1, 3])},
        "These volumes look equal, but drop 2 is larger than drop 0, and drop 3 than drop 1, by the least "
        "that float32 can hold. Only volumes that are exactly equal tie.",
    )
    yield from hard.scales(first, "volumes", power=0, factors=(2.0**-80, 2.0**80))
    yield Case(
        volumes=rng.integers(1, 5, 1200) / 8,
        cells=rng.integers(-9, 409, 1200),
        n=400,
        think="Here there are 1,200 drops, and the largest in a cell may have any number up to 1,199. Many "
        "tie, and some miss the strip.",
    )


def _call_with_cells(answer: Any, volumes: Any, cells: Any, strip: Any) -> Any:
    return answer(volumes, cells, len(strip))  # A length stays static while the arguments are traced.


def _scatter_backwards(scatter: JaxprEqn, target: Any, indices: Any, updates: Any) -> Any:
    """What a `.set` gives if the device makes its writes in the opposite order."""
    layout = scatter.params["dimension_numbers"]
    update_axes = [axis for axis in range(updates.ndim) if axis not in layout.update_window_dims]
    for index_axis, update_axis in enumerate(update_axes):
        if index_axis not in layout.scatter_indices_batching_dims:
            indices, updates = jnp.flip(indices, index_axis), jnp.flip(updates, update_axis)
    return scatter.primitive.bind(target, indices, updates, **scatter.params | {"indices_are_sorted": False})


def _with_writes_reversed(program: Any) -> Any:
    """A closed jaxpr with every `.set` run backwards, in inner programs too. Anything else is unchanged."""
    if type(program) is tuple:  # The branches of a `cond`.
        return tuple(map(_with_writes_reversed, program))
    if not isinstance(program, ClosedJaxpr):
        return program
    equations = []
    for equation in program.eqns:
        if equation.primitive.name == "scatter":
            backwards = jax.jit(partial(_scatter_backwards, equation))
            (call,) = jax.make_jaxpr(backwards)(*(variable.aval for variable in equation.invars)).eqns
            equations.append(call.replace(invars=equation.invars, outvars=equation.outvars))
        else:
            inner = {name: _with_writes_reversed(value) for name, value in equation.params.items()}
            equations.append(equation.replace(params=inner))
    return ClosedJaxpr(program.jaxpr.replace(eqns=equations), program.consts)


def _ignores_write_order(answer: Any, _: np.random.Generator) -> None:
    """Any order of writes is one that JAX allows, so this never fails an answer that is well defined."""
    volumes, cells, n = [0.5, 0.25, 0.5, 0.75, 0.5], [0, 0, 0, 1, 1], 3
    args = jnp.array(volumes), jnp.array(cells)

    def call(volumes: Any, cells: Any) -> Any:
        return answer(volumes, cells, n)

    if "scatter" not in measure_jaxpr(call, *args).primitives:
        return
    (result,) = jax.jit(jaxpr_as_fun(_with_writes_reversed(jax.make_jaxpr(call)(*args))))(*args)
    expected = _largest_drops(np.array(volumes), np.array(cells), n)
    require(
        np.array_equal(result, expected),
        "The values are right on this device, but they depend on which write of a `.set` wins.\n\n"
        f"With volumes = {volumes}, cells = {cells} and n = {n}, and the writes made in the opposite "
        f"order, it returned {result.tolist()}, expected {expected.tolist()}.\n\n"
        "JAX promises no order, and a GPU may use any. Which methods give one result in every order?",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Rain falls on a strip of n cells, numbered from 0. Drop k has the positive volume `volumes[k]`, and
        lands in `cells[k]`. If that is negative, or n or more, it misses the strip. There is at least one
        drop. For each cell, return the *number* k of its largest drop: the lowest k if several tie, and −1
        if the cell stays dry. The result has shape (n,).
    """,
    hints=[
        "Start with an easier question: what is the largest *volume* in each cell?",
        "Read those volumes back at `cells`, and each drop can tell whether it is a largest one. Several "
        "may be, so `.set` cannot choose among them. Which method can?",
        "Use `.at[cells].max(volumes)`, and then `.at[cells].min` of the drops' numbers, with a number that "
        "is too high in place of each loser's. Give both updates `wrap_negative_indices=False`.",
    ],
    values=[
        Values(
            _drop_cases,
            _largest_drops,
            static=["n"],
            think="Entry c is the lowest k among the largest drops in cell c, or −1 if none lands there. "
            "A drop whose cell is not from 0 to n − 1 lands nowhere.",
            mistakes=[
                *(
                    Mistake(
                        partial(_largest_volumes, dry=dry, wrap=wrap),
                        "These are the largest volumes, which is a good first step. Now find the number k "
                        "of the drop that has each.",
                    )
                    for dry in (0, -1, -np.inf)
                    for wrap in (False, True)
                ),
                Mistake(
                    lambda volumes, cells, n: np.full(n, -1),
                    "Every cell came back as −1. Do you take a minimum that starts from −1? No drop's number "
                    "can beat that. A minimum must start from a number that is too high.",
                ),
                Mistake(
                    _last_largest_drops,
                    "Among drops that tie, the result has the last, and the task asks for the first. Which "
                    "method keeps the lowest number, whatever the order of the updates?",
                ),
                Mistake(
                    lambda volumes, cells, n: _largest_drops(volumes, _wrapped(cells, n), n),
                    "A drop with a negative cell counted from the end of the strip. It should miss.",
                ),
            ],
        )
    ],
    techniques=[
        no_loop("drops", lambda m: [floats(m), ints(m), floats(5)], call=_call_with_cells),
        no_loop("cells", lambda n: [floats(9), ints(9), floats(n)], call=_call_with_cells),
        no_large_intermediate(
            "an array of a million entries or more for 20,000 drops and 5,000 cells",
            lambda: [floats(20_000), ints(20_000), floats(5_000)],
            elements=1_000_000,
            call=_call_with_cells,
            think="Is every drop compared with every cell, or with every other drop? That makes a table. An "
            "update with `.at[cells]` visits each drop once.",
        ),
        Technique(
            "Where a `.set` writes to one place twice, the result does not depend on which write wins.",
            _ignores_write_order,
        ),
    ],
)
