from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, constant_size, floats, hard

_ONE_PRICE = (
    "Every hour pays the same price. Is the hour a Python number? A loop's body is traced, and not called "
    "for each hour, so such a number is frozen into the program."
)


def _cost_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(energy=np.array([1.0, 2.0, 1.0]), prices=np.array([10.0, 20.0, 40.0])))
    yield Case(energy=np.array([1.0, 2.0, 1.0, 3.0, 1.0]), prices=np.array([10.0, 20.0]))
    yield Case(energy=rng.uniform(0, 2, 1), prices=rng.uniform(1, 3, 5))
    yield Case(energy=rng.uniform(0, 2, 257), prices=rng.uniform(1, 3, 24))
    yield from hard.zeros(first, "energy")
    yield from hard.zeros(first, "prices")
    signed = {"energy": np.array([1.5, 2.0, -0.5]), "prices": np.array([0.5, -1.5, 2.5])}
    yield hard.vary(first, signed, "Here a price and an amount of energy are negative, so the total falls.")
    yield from hard.scales(first, "energy", "prices", power=2)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        A pump uses `energy[h]` in hour h. The `prices` of a unit, one for each hour, start again when they
        run out. Return the total cost so far at the end of each hour, with the shape of `energy`. The starter
        is right under `jax.disable_jit()`, and wrong without it. Repair it.
    """,
    hints=[
        "Put `print(hour)` in `pay`. How many lines do you get with `disable_jit`, and how many without?",
        "`pay` is traced, not called for each hour, so a Python counter is frozen into the program.",
        "Scan over `(jnp.arange(len(energy)), energy)`, or keep the hour in the carry.",
    ],
    values=[
        Values(
            _cost_cases,
            lambda energy, prices: np.cumsum([e * prices[h % len(prices)] for h, e in enumerate(energy)]),
            think="Hour h costs `energy[h] * prices[h % len(prices)]`, and entry h is the sum of the costs "
            "up to it.",
            mistakes=[
                Mistake(lambda energy, prices: np.cumsum(energy * prices[0]), _ONE_PRICE),
                Mistake(lambda energy, prices: np.cumsum(energy * prices[1]), _ONE_PRICE),
                Mistake(
                    lambda energy, prices: np.cumsum(energy * prices.take(range(len(energy)), mode="clip")),
                    "In these totals, the hours past the end of `prices` keep paying the last one. The "
                    "prices should start again.",
                ),
                Mistake(
                    lambda energy, prices: np.cumsum(energy * np.resize(np.roll(prices, -1), len(energy))),
                    "Each hour pays the next hour's price. The first hour is hour 0.",
                ),
            ],
        )
    ],
    techniques=[constant_size("hours", lambda n: [floats(n), floats(3)])],
)
