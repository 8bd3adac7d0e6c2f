from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, constant_size, ints


def _bills(litres: np.ndarray, districts: np.ndarray, prices: np.ndarray, share: float = 0.5) -> np.ndarray:
    bills = np.zeros(len(prices))
    for used, district in zip(litres, districts, strict=True):
        bills[district - 1] += used / 1000 * prices[district - 1] * (share if district == 1 else 1)
    return bills


def _bill_cases(rng: np.random.Generator) -> Iterator[Case]:
    prices = np.array([100, 200, 300])
    yield Case(litres=np.array([1000, 2000, 4500, 8000]), districts=np.array([1, 3, 2, 3]), prices=prices)
    overflow = "An int32 holds up to about 2.1 billion, and then wraps round. Change to floats before "
    yield Case(
        litres=np.array([1000, 2000, 4500, 9_000_000]),
        districts=np.array([1, 1, 2, 3]),
        prices=prices,
        think=overflow + "you multiply.",
    )
    yield Case(
        litres=rng.integers(800_000_000, 1_000_000_000, 9),
        districts=np.array([2, 4, 2, 1, 2, 4, 2, 5, 2]),
        prices=rng.integers(100, 400, 5),
        think=overflow + "you add up the meters.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Meter i measured `litres[i]`, at most a billion, in district `districts[i]`. Districts are numbered
        from 1, and `prices` holds each one's cents for 1,000 litres. All three are integer vectors. Return
        each district's bill in cents, unrounded. District 1 pays half. The starter has three silent bugs:
        give `diagnose` inputs that bring them out, and repair them.
    """,
    hints=[
        "Does your test input have a meter in the last district? Does it have one near a billion litres?",
        "One write falls off the end, one result is thrown away, and the integers can overflow.",
        "Add `litres / 1000` into float totals at `districts - 1`, and return what `multiply` returns.",
    ],
    values=[
        Values(
            _bill_cases,
            _bills,
            think="District d is at position d − 1, and only the first bill is halved.",
            mistakes=[
                Mistake(
                    lambda litres, districts, prices: _bills(litres, districts, prices, share=1),
                    "District 1 pays in full. `.at[]` returns a new array, and leaves the old one alone.",
                ),
                Mistake(
                    lambda litres, districts, prices: _bills(litres // 1000 * 1000, districts, prices),
                    "`//` rounds away the odd litres. Divide with `/`.",
                ),
            ],
        )
    ],
    techniques=[constant_size("meters", lambda n: [ints(n), ints(n), ints(3)])],
)
