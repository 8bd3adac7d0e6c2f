from collections.abc import Callable, Iterator
from typing import Any

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Values, floats, hard, no_loop


def _rolling_cases(rng: np.random.Generator) -> Iterator[Case]:
    def rise(window: Any) -> Any:
        return window[-1] - window[0]

    def weighted(window: Any) -> Any:
        return window[0] + 2 * window[1] + 4 * window[2] + 8 * window[3]

    signals = np.array([[0.0, 1.0, 4.0, 9.0, 16.0], [5.0, 3.0, 8.0, 1.0, 2.0]])
    first = Case(f=Arg(rise, rise, "lambda window: window[-1] - window[0]"), signals=signals, width=3)
    yield first
    yield Case(f=Arg(jnp.max, np.max, "jnp.max"), signals=rng.normal(size=(257, 1)), width=1)
    f = Arg(weighted, weighted, "lambda w: w[0] + 2 * w[1] + 4 * w[2] + 8 * w[3]")
    yield Case(f=f, signals=rng.normal(size=(1, 4)), width=4)
    yield Case(f=Arg(jnp.median, np.median, "jnp.median"), signals=rng.normal(size=(2, 262)), width=6)
    yield from hard.scales(first, "signals", power=1)
    yield from hard.not_finite(first, "signals", [np.nan])


def _rolling(f: Callable[[np.ndarray], float], signals: np.ndarray, width: int) -> np.ndarray:
    starts = range(signals.shape[1] - width + 1)
    return np.array([[f(signal[start : start + width]) for start in starts] for signal in signals])


def _rolling_max(answer: Any, signals: Any) -> Any:
    return answer(jnp.max, signals, 3)


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        `f` turns one window, of shape (width,), into one number, and knows nothing about batches.
        Apply it to every window of every one of `signals`, of shape (b, n), and return shape
        (b, n − width + 1). For example, `rolling(jnp.median, signals, 5)` is a median filter. A signal may
        hold NaN, which `f` must see only in the windows that contain it.
    """,
    hints=[
        "Write the function that gives one number of the result. What does it need to be told?",
        "It needs a signal and a start. The start will be traced, so cut out the window with "
        "`signal[start + jnp.arange(width)]`.",
        "Map that function over `jnp.arange(n - width + 1)` with the signal shared, then over the signals.",
    ],
    values=[
        Values(
            _rolling_cases,
            _rolling,
            static=["f", "width"],
            think="Entry [i, j] is `f(signals[i, j : j + width])`. Does `f` get one window each time?",
            mistakes=[
                Mistake(
                    lambda f, signals, width: _rolling(f, signals, width)[:, :-1],
                    "The last window is missing. It starts at n − width, so there are n − width + 1.",
                ),
                Mistake(
                    lambda f, signals, width: _rolling(f, signals, width).T,
                    "The axes are swapped: the rows should go with the signals. If you nest two `vmap`s, "
                    "the outer one makes axis 0.",
                ),
            ],
        )
    ],
    techniques=[
        no_loop("signals", lambda b: [floats(b, 7)], call=_rolling_max),
        no_loop(
            "windows",
            lambda count: [floats(2, count + 2)],
            call=_rolling_max,
            think="`vmap` can go over the windows' starts, if you put them in an array.",
        ),
    ],
)
