import traceback
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values, hard, require

from ..shared import in_numpy


def _lopsided(x: Any, y: Any) -> np.ndarray:
    return np.asarray(x) - 2 * np.asarray(y)


def _batch_cases(rng: np.random.Generator) -> Iterator[Case]:
    op = Arg(_lopsided, _lopsided, "lambda x, y: x - 2 * y")
    square, pair = np.array([[1.0, 2.0], [3.0, 4.0]]), np.array([10.0, 20.0])
    yield (first := Case(op=op, x=square, x_axis=0, y=pair, y_axis=None))
    yield Case(op=op, x=square, x_axis=1, y=pair, y_axis=None)
    yield Case(op=op, x=square, x_axis=0, y=pair, y_axis=0)
    yield Case(op=op, x=np.arange(8.0).reshape(2, 2, 2), x_axis=2, y=pair, y_axis=0)
    for one, other in [
        (((3,), 0), ((2, 3), None)),
        (((2, 1, 3), None), ((3, 4), 1)),
        (((2, 3, 4), 2), ((3, 4), 1)),
        (((5,), 0), ((2, 5, 1, 3), 1)),
        (((), None), ((4,), 0)),
        (((3,), 0), ((3,), 0)),
        (((2, 3, 2, 4), 3), ((3, 1, 4), 2)),
        (((1, 3), 0), ((2, 1), None)),
        (((3, 1), 1), ((2, 1, 1), 2)),
    ]:
        for (x_shape, x_axis), (y_shape, y_axis) in [(one, other), (other, one)]:
            yield Case(
                op=op, x=rng.normal(size=x_shape), x_axis=x_axis, y=rng.normal(size=y_shape), y_axis=y_axis
            )
    yield from hard.not_finite(first, "x", (np.nan, np.inf))
    yield from hard.scales(first, "x", "y", power=1)


def _with_axes_swapped(op: Any, x: np.ndarray, x_axis: Any, y: np.ndarray, y_axis: Any) -> np.ndarray:
    def swapped(array: np.ndarray, axis: Any) -> tuple[np.ndarray, Any]:
        return (array, None) if axis is None else (array.swapaxes(0, axis), 0)

    return _by_example(op, *swapped(x, x_axis), *swapped(y, y_axis))


def _by_example(op: Any, x: np.ndarray, x_axis: Any, y: np.ndarray, y_axis: Any) -> np.ndarray:
    def example(array: np.ndarray, axis: Any, index: int) -> np.ndarray:
        return array if axis is None else array.take(index, axis)

    size = y.shape[y_axis] if x_axis is None else x.shape[x_axis]
    return np.array([op(example(x, x_axis, i), example(y, y_axis, i)) for i in range(size)])


def _batch_counted(answer: Any, op: Any, x: Any, x_axis: Any, y: Any, y_axis: Any) -> Any:
    calls: list[None] = []

    def counted(x: Any, y: Any) -> Any:
        calls.append(None)
        return op(x, y)

    x, y = in_numpy(x, y)
    result = answer(counted, x, x_axis, y, y_axis)
    require(
        len(calls) == 1,
        f"`batch_elementwise` called `op` {len(calls)} times for one batch.",
        advice="A batching rule arranges the arrays so that one call does every example.",
    )
    return result


def _converts_a_tracer(failure: Raised) -> bool:
    """Whether NumPy was given a tracer, of JAX's or of the chapter's own engine."""
    raised_in = traceback.extract_tb(failure.error.__traceback__)[-1].name
    return isinstance(failure.error, jax.errors.TracerArrayConversionError) or raised_in == "__array__"


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Write a batching rule for an engine that has no `broadcast` primitive to lean on. `op(x, y)` is an
        elementwise NumPy function, which broadcasts and accepts no tracers. `x` and `y` are NumPy arrays,
        which may hold NaN or infinity. `x_axis` ≥ 0 says which axis of `x` is the batch, or is None if `x` is
        shared, and likewise `y_axis`. At least one is not None. One example of `x` broadcasts with one of
        `y`, but their numbers of axes may differ. Return what `op` gives for each example, stacked along axis
        0.
    """,
    hints=[
        "NumPy lines shapes up from the right. If `x` is a batch of numbers and `y` a shared vector, what "
        "does the batch axis meet?",
        "Move each batch axis to the front with `np.moveaxis`. Then it must stick out to the left of every "
        "axis of both examples.",
        "Find the larger number of axes of one example. In each batched array, insert axes of length 1 "
        "straight after the batch axis until its example has that many.",
    ],
    values=[
        Values(
            _batch_cases,
            _by_example,
            call=_batch_counted,
            jit=False,
            rule="It calls `op` exactly once.",
            think="Entry i is `op` of example i of `x` and example i of `y`. A batch axis must line up only "
            "with the other batch axis, and each example must keep its axes in their order.",
            mistakes=[
                Mistake(
                    lambda op, x, x_axis, y, y_axis: op(
                        np.moveaxis(x, x_axis, 0) if x_axis else x, np.moveaxis(y, y_axis, 0) if y_axis else y
                    ),
                    "In this result, the batch axis of the smaller example met an ordinary axis of the "
                    "larger one. It needs axes of length 1 after it.",
                ),
                Mistake(
                    lambda op, x, x_axis, y, y_axis: op(x, y),
                    "That is `op` of the arrays as they were given, with the batch axis where it was. Move "
                    "it to the front.",
                ),
                Mistake(
                    _with_axes_swapped,
                    "The batch axis is in front, but an example's own axes are in another order. Do you use "
                    "`swapaxes`? It sends axis 0 to where the batch was, and `np.moveaxis` keeps the other "
                    "axes in order.",
                ),
            ],
        )
    ],
    advice={
        Raised.where(_converts_a_tracer): (
            "NumPy was given a tracer. `op` accepts none, so `vmap` cannot do this for you. You are writing "
            "the rule that it would use."
        ),
        Raised.matching("could not be broadcast"): (
            "NumPy lines shapes up from the right. In the shapes that it was given, does a batch axis meet "
            "only the other batch axis? And does each example still have its own axes, in their order?"
        ),
    },
)
