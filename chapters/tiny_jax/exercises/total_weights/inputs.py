from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Arg, Case


def draw(rng: np.random.Generator) -> Iterator[Case]:
    """Graphs in any order, of which any name may be the output."""
    for count in rng.integers(1, 12, 60):
        names = [f"v{number}" for number in rng.permutation(count)]
        uses = {
            name: [
                (names[rng.integers(i)], float(rng.integers(-2, 3)))
                for _ in range(rng.integers(4) if i else 0)
            ]
            for i, name in enumerate(names)
        }
        graph = dict(sorted(uses.items()))
        yield Case(graph=Arg(graph, graph), output=names[rng.integers(count)], weight=rng.normal())
