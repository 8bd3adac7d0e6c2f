from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard, logarithmic_size

from ..shared import LOOP_ADVICE, USE_SCAN


def _smooth(xs: np.ndarray, alpha: float, before: float | None = None) -> np.ndarray:
    ys = [xs[0] if before is None else alpha * xs[0] + (1 - alpha) * before]
    for x in xs[1:]:
        ys.append(alpha * x + (1 - alpha) * ys[-1])
    return np.array(ys)


def _average_cases(rng: np.random.Generator) -> Iterator[Case]:
    xs = np.array([16.0, 32.0, 4.0, 12.0])
    yield (first := Case(xs=xs, alpha=np.float64(0.25)))
    yield Case(xs=xs, alpha=np.float64(0), think="With α = 0, every y is x₀.")
    yield Case(xs=xs, alpha=np.float64(1), think="With α = 1, every y equals its x, and 1 − α is 0.")
    yield Case(xs=rng.uniform(10, 25, 4), alpha=np.float64(0.6))
    yield Case(xs=np.array([7.0]), alpha=np.float64(0.5), think="With one reading, the result is [x₀].")
    long = rng.uniform(10, 25, 257)
    yield Case(
        xs=long,
        alpha=np.float64(0.95),
        think="Each y is α·x + (1 − α)·(the y before). In a series this long, high powers of 1 − α round "
        "to 0 in float32.",
    )
    yield Case(xs=long, alpha=np.float64(0.01), think="With so small an α, even the oldest readings count.")
    yield Case(xs=long, alpha=np.float64(2.0**-14), think="With a tiny α, every y stays close to x₀.")
    yield Case(
        xs=rng.uniform(10, 25, 4200),
        alpha=np.float64(2.0**-12),
        think="Here there are thousands of readings, and α is so small that x₀ still counts at the end.",
    )
    yield next(hard.zeros(first, "xs"))
    yield hard.vary(
        first,
        {"xs": np.array([1.0, -3.0, 2.0, -2.5])},
        "Here some readings are negative, and y₁ is exactly 0. That is an average like any other.",
    )
    yield from hard.scales(first, "xs", power=1, factors=[2.0**-34, 2.0**20])


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        A thermostat smooths its noisy readings `xs`, of shape (n,), with n ≥ 1. Return all n values of their
        exponential moving average: y₀ = x₀, and then yₜ = α·xₜ + (1 − α)·yₜ₋₁. `alpha` is traced, and 0 ≤ α ≤
        1.
    """,
    hints=[
        "What does one step need from the step before, and what should it record?",
        "The latest y is both the carry and the output. Which starting carry makes y₀ come out as x₀?",
        "Scan over all of `xs`, starting from `xs[0]`, with a body that ends in `return y, y`.",
    ],
    values=[
        Values(
            _average_cases,
            _smooth,
            think="There is one y for each x: y₀ = x₀, and each later y is α·x + (1 − α)·(the y before).",
            mistakes=[
                Mistake(
                    lambda xs, alpha: _smooth(xs, alpha, before=0),
                    "This average starts from 0, so its first value is α·x₀. Which start makes it x₀?",
                ),
                Mistake(
                    lambda xs, alpha: _smooth(xs, 1 - alpha),
                    "In this average the weights are swapped. Does α multiply the new reading, and 1 − α "
                    "the old average?",
                ),
                Mistake(
                    lambda xs, alpha: _smooth(xs, alpha)[1:],
                    "y₀ is missing. Is it only your starting carry? `scan` stacks what the steps output, "
                    "and nothing else.",
                ),
                Mistake(
                    lambda xs, alpha: np.append(xs[0], _smooth(xs, alpha)[:-1]),
                    "These values are one step late. Does each step output the new average, or the one "
                    "that came in?",
                ),
                Mistake(
                    lambda xs, alpha: _smooth(xs, alpha)[1:][-1],  # One reading proves nothing.
                    "That is only the last y. Did you return only the last carry? The outputs of all the "
                    "steps are the second result of `scan`.",
                ),
            ],
        )
    ],
    advice=LOOP_ADVICE,
    techniques=[logarithmic_size("readings", lambda n: [floats(n), floats()], think=USE_SCAN)],
)
