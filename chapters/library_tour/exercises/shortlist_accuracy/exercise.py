from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Values, floats, hard, ints, no_loop


def _on_shortlist(scores: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    return np.array([label in np.argsort(-row)[:k] for row, label in zip(scores, labels, strict=True)])


def _shortlist_cases(rng: np.random.Generator) -> Iterator[Case]:
    scores_by_hand = np.array([[9.0, 5.0, 1.0], [2.0, 7.0, 4.0], [3.0, 6.0, 8.0], [1.0, 9.0, 5.0]])
    yield Case(scores=scores_by_hand, labels=np.array([0, 2, 0, 1]), k=2)
    for n, classes, k in [(31, 4, 1), (601, 12, 7), (1, 1, 1)]:
        ranks = rng.permuted(np.tile(np.arange(classes), (n, 1)), axis=1)  # So that no row has a tie.
        scores = -ranks - rng.uniform(1, 1.9, (n, classes))
        yield Case(scores=scores, labels=rng.integers(classes, size=n), k=k)
    # Every label comes second, and then every label comes third, so that no two errors can cancel.
    for labels in ([1, 2, 1, 2], [2, 0, 0, 0]):
        close = Case(scores=scores_by_hand, labels=np.array(labels), k=2)
        yield from hard.scales(close, "scores", power=0, factors=(2.0**-40, 2.0**20))
        think = "Here some scores are 0 or negative. Only their order within a row matters."
        yield hard.vary(close, {"scores": scores_by_hand - [[5], [4], [6], [9]]}, think)
        far = "Here the scores are large and close together. Only their order within a row matters."
        yield hard.vary(close, {"scores": scores_by_hand + 1e6}, far)


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        A clerk can settle a doubtful digit quickly if the right one is on a shortlist. `scores` has shape
        (n, classes), and has no ties in a row. `labels` has shape (n,). Return the fraction of rows whose
        label is among their `k` highest-scoring classes, where 1 ≤ k ≤ classes.
    """,
    hints=[
        "`lax.top_k` returns two arrays. Which of them can you compare with a label?",
        "The indices have shape (n, k). Give `labels` a second axis, so that it broadcasts against them.",
        "A row is a hit if `any` of its k comparisons is true. Take the mean of the hits.",
    ],
    values=[
        Values(
            _shortlist_cases,
            lambda scores, labels, k: _on_shortlist(scores, labels, k).mean(),
            static=["k"],
            think="Row i is a hit if fewer than k of its scores exceed `scores[i, labels[i]]`. "
            "Return hits / n.",
            mistakes=[
                Mistake(
                    lambda scores, labels, k: _on_shortlist(scores, labels, k).sum(),
                    "This is the number of hits. Return their fraction of the rows.",
                ),
                Mistake(
                    lambda scores, labels, k: _on_shortlist(scores, labels, k).mean() / k,
                    "This is the right answer divided by k. Did you average over all n × k comparisons? "
                    "Reduce each row to one hit or miss first.",
                ),
                Mistake(
                    lambda scores, labels, k: _on_shortlist(-scores, labels, k).mean(),
                    "This is the fraction for the k *lowest* scores. Do you take the wrong end of a sorted "
                    "row?",
                ),
                Mistake(
                    lambda scores, labels, k: _on_shortlist(scores, labels, 1).mean(),
                    "This is the fraction of rows whose label has the single highest score. Any of the k "
                    "highest counts.",
                ),
            ],
        )
    ],
    techniques=[no_loop("rows", lambda n: [floats(n, 5), ints(n)], call=lambda f, x, y: f(x, y, 2))],
)
