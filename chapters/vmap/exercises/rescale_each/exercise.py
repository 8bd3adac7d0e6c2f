from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard, no_loop


def _rescale(values: np.ndarray) -> np.ndarray:
    return (values - values.min()) / (values.max() - values.min())


def _rescale_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(signals=np.array([[0.0, 1.0, 4.0], [10.0, 30.0, 20.0]])))
    yield Case(
        signals=np.array([[1.0, 2.0, 5.0], [-3.0, 1.0, 0.0], [8.0, 6.0, 7.0]]),
        think="This batch is square. The signals are still its rows.",
    )
    yield Case(signals=rng.normal(size=(1, 257)))
    yield Case(signals=rng.normal(size=(257, 20)))
    yield hard.vary(
        first,
        {"signals": np.array([[5.0, 2.0, 5.0], [0.0, 0.0, 3.0]])},
        "Here a signal's largest or smallest value occurs twice.",
    )
    yield from hard.negatives(first, "signals")
    yield from hard.scales(first, "signals", power=0)
    yield hard.vary(
        first,
        {"signals": first.args["signals"] * np.array([[2.0**-20], [2.0**20]])},
        "Here one signal is very faint and the other very loud. Each must still reach from 0 to 1.",
    )
    yield from hard.offset(first, "signals")
    yield hard.vary(
        first,
        {"signals": 2.0**20 + np.array([[0.0, 1.0, 3.0], [2.0, 0.0, 7.0]])},
        "Here each signal varies by only a few parts in a million. It is not constant. float32 has about "
        "seven digits, so subtract such numbers from one another before you divide them.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        `signals` has shape (b, n). Shift and stretch each signal so that its own smallest value
        becomes 0 and its own largest becomes 1, and return shape (b, n). No signal is constant.
        Write the function for one signal first.
    """,
    hints=[
        "If you had only one signal, of shape (n,), what would you write?",
        "For one signal it is `(signal - signal.min()) / (signal.max() - signal.min())`.",
        "Put that in a function `rescale(signal)`, and return `jax.vmap(rescale)(signals)`.",
    ],
    values=[
        Values(
            _rescale_cases,
            lambda signals: np.array([_rescale(signal) for signal in signals]),
            think="Each row becomes (row − its smallest) / (its largest − its smallest).",
            mistakes=[
                Mistake(
                    _rescale,
                    "That is rescaled by the smallest and largest value of the whole batch, but each signal "
                    "needs its own. Do `min` and `max` see one signal, or all of `signals`?",
                ),
                Mistake(
                    lambda signals: np.array([_rescale(column) for column in signals.T]).T,
                    "In that result each column goes from 0 to 1. The signals are the rows.",
                ),
            ],
        )
    ],
    techniques=[no_loop("signals", lambda b: [floats(b, 6)], think="Let `vmap` do the looping.")],
)
