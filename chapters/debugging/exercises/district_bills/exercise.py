from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, constant_size, hard, ints


def _bills(litres: np.ndarray, districts: np.ndarray, prices: np.ndarray, share: float = 0.5) -> np.ndarray:
    bills = np.zeros(len(prices))
    for used, district in zip(litres, districts, strict=True):
        bills[district - 1] += used / 1000 * prices[district - 1] * (share if district == 1 else 1)
    return bills


def _billed_to_the_next(litres: np.ndarray, districts: np.ndarray, prices: np.ndarray) -> np.ndarray:
    kept = districts < len(prices)
    return _bills(litres[kept], districts[kept] + 1, prices)


def _bill_cases(rng: np.random.Generator) -> Iterator[Case]:
    prices = np.array([200, 100, 300])
    yield (
        first := Case(
            litres=np.array([2000, 1000, 8000, 4500]), districts=np.array([1, 3, 2, 3]), prices=prices
        )
    )
    overflow = " is over 2.1 billion, the most that an int32 holds. Is every large number a float?"
    yield hard.vary(
        first,
        {"litres": np.array([1000, 2000, 4500, 9_000_000]), "districts": np.array([1, 1, 2, 3])},
        "Here one meter's litres times its price" + overflow,
    )
    yield Case(
        litres=rng.integers(900_000_000, 1_000_000_000, 300),
        districts=rng.permutation(np.resize([2, 4, 2, 1, 257], 300)),
        prices=2 * rng.integers(50, 200, 257),
        think="Here the sum of one district's litres" + overflow,
    )
    yield hard.vary(
        first,
        {"litres": np.array([7, 333, 1, 0]), "prices": np.array([125, 310, 99])},
        "Here the bills are not whole numbers of cents, and the task asks for them unrounded.",
    )
    yield hard.vary(
        first,
        {"districts": np.array([2, 2, 2, 2])},
        "Here the first and the last district have no meter, so their bills are 0.",
    )
    yield from hard.zeros(first, "prices")
    yield Case(
        litres=np.array([2500]),
        districts=np.array([1]),
        prices=np.array([120]),
        think="Here there is one meter and one district, so the result has one entry.",
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Meter i measured `litres[i]`, from 0 to a billion, in district `districts[i]`. Districts are numbered
        from 1, and `prices` holds each one's cents for 1,000 litres. All three are integer vectors, and there
        are at most a thousand meters. Return each district's bill in cents, unrounded. District 1 pays half.
        The starter has three silent bugs: give `diagnose` inputs that bring them out, and repair them.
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
                    "In these bills, District 1 pays in full. If you halve it with `.at[]`, do you keep the "
                    "result? That returns a new array, and leaves the old one alone.",
                ),
                Mistake(
                    lambda litres, districts, prices: _bills(litres // 1000 * 1000, districts, prices),
                    "These bills leave out each meter's odd litres, beyond a whole thousand. Do you divide "
                    "with `//` in place of `/`?",
                ),
                Mistake(
                    _billed_to_the_next,
                    "Each meter is billed to the next district, and those of the last district to nobody. "
                    "District d is at position d − 1.",
                ),
            ],
        )
    ],
    techniques=[constant_size("meters", lambda n: [ints(n), ints(n), ints(3)])],
)
