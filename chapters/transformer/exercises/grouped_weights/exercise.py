from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard, no_loop

from ..shared import extreme_scores, softmax


def _scores(queries: np.ndarray, keys: np.ndarray, in_turn: bool = False) -> np.ndarray:
    heads, groups = queries.shape[1], keys.shape[1]
    chosen = [head % groups if in_turn else head // (heads // groups) for head in range(heads)]
    dots = [queries[:, head] @ keys[:, group].T for head, group in enumerate(chosen)]
    return np.array(dots) / np.sqrt(queries.shape[2])


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (drawn := Case(queries=rng.normal(size=(2, 6, 4)), keys=rng.normal(size=(3, 2, 4))))
    yield Case(queries=rng.normal(size=(1, 2, 3)), keys=rng.normal(size=(5, 1, 3)))
    yield Case(queries=rng.normal(size=(4, 3, 1)), keys=rng.normal(size=(2, 3, 1)))
    yield Case(queries=rng.normal(size=(2, 1, 3)), keys=rng.normal(size=(1, 1, 3)))
    yield from hard.zeros(drawn, "queries")
    yield from hard.ties(drawn, "keys")
    yield from extreme_scores(drawn, rng)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        To save memory, many large models let several heads share their keys. This is *grouped-query
        attention*. `queries` has shape (q, h, d), and `keys` has shape (k, g, d), where g divides h. The
        first h / g heads use `keys[:, 0]`, the next h / g use `keys[:, 1]`, and so on. Return the weights of
        scaled dot-product attention, with no mask, in shape (h, q, k). The scores lie between −200 and 200.
    """,
    hints=[
        "With 6 heads and 2 groups, which group does each of the heads 0 to 5 use?",
        "Split the heads' axis in two with `reshape`: the group, and then the head within its group. The "
        "keys have only the first of those axes.",
        'Reshape the queries to (q, g, h // g, d), and use `"qgnd,kgd->gnqk"`. Join the first two axes '
        "of the result, divide by √d, and take the softmax.",
    ],
    values=[
        Values(
            _cases,
            lambda queries, keys: softmax(_scores(queries, keys)),
            think="For head i, the scores are `queries[:, i] @ keys[:, i // (h // g)].T` divided by √d.",
            mistakes=[
                Mistake(
                    lambda queries, keys: softmax(_scores(queries, keys, in_turn=True)),
                    "Your heads use the groups in turn: 0, 1, 0, 1 and so on. Neighbouring heads should "
                    "share a group.",
                ),
                Mistake(
                    lambda queries, keys: softmax(_scores(queries, keys) * np.sqrt(keys.shape[2])),
                    "These scores were not scaled. Divide them by √d before the softmax.",
                ),
                Mistake(
                    lambda queries, keys: softmax(_scores(queries, keys) / np.sqrt(keys.shape[2])),
                    "These scores were divided by d. Divide them by its square root.",
                ),
                Mistake(
                    lambda queries, keys: softmax(_scores(queries, keys), axis=1),
                    "These weights add up to 1 over the queries. Take the softmax over the keys.",
                ),
                Mistake(_scores, "These are the scores. A softmax turns them into weights."),
            ],
        )
    ],
    advice={
        Raised.matching("Size of label"): "One letter of `einsum` stands for axes of one length. The queries "
        "have h heads and the keys have g, so split the first or repeat the second."
    },
    techniques=[no_loop("heads", lambda n: [floats(2, 2 * n, 4), floats(3, n, 4)])],
)
