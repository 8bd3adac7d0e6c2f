from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case


def draw(rng: np.random.Generator) -> Iterator[Case]:
    """Programs of any length, whose steps have up to four arguments."""
    for count in rng.integers(2, 40, 60):
        names = [f"v{number}" for number in rng.permutation(count)]
        steps = [
            (names[i], "op", [names[j] for j in rng.integers(i, size=rng.integers(1, 5))])
            for i in range(1, count)
        ]
        yield Case(steps=steps, outputs=[names[j] for j in rng.integers(count, size=rng.integers(4))])
